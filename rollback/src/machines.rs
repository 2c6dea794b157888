//! The machines of a match, by their places in it.

use std::ops::{BitAnd, BitOr, Index, IndexMut, Sub};

use serde::{Deserialize, Serialize};

pub(crate) const MAX_MACHINES: usize = 8;

/// A machine's place. The host gives them out, and has the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "u8")]
pub(crate) struct Machine(u8);

impl Machine {
    pub(crate) const HOST: Self = Self(0);
    pub(crate) const FIRST_GUEST: Self = Self(1);

    pub(crate) fn index(self) -> usize {
        self.0.into()
    }
}

impl TryFrom<u8> for Machine {
    type Error = &'static str;

    fn try_from(index: u8) -> Result<Self, Self::Error> {
        if usize::from(index) < MAX_MACHINES { Ok(Self(index)) } else { Err("no such machine") }
    }
}

/// A set of machines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Machines(u8);

impl Machines {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const ALL: Self = Self(u8::MAX);

    /// The first `count` places.
    pub(crate) fn first(count: usize) -> Self {
        Self::ALL.iter().take(count).collect()
    }

    pub(crate) fn contains(self, machine: Machine) -> bool {
        self.0 >> machine.0 & 1 == 1
    }

    pub(crate) fn with(self, machine: Machine) -> Self {
        Self(self.0 | 1 << machine.0)
    }

    pub(crate) fn without(self, machine: Machine) -> Self {
        Self(self.0 & !(1 << machine.0))
    }

    pub(crate) fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub(crate) fn is_empty(self) -> bool {
        self == Self::NONE
    }

    pub(crate) fn lowest(self) -> Option<Machine> {
        (!self.is_empty()).then(|| Machine(self.0.trailing_zeros() as u8))
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = Machine> + Clone {
        let mut rest = self;
        std::iter::from_fn(move || rest.lowest().inspect(|&next| rest = rest.without(next)))
    }

    pub(crate) fn filter(self, mut keep: impl FnMut(Machine) -> bool) -> Self {
        self.iter().filter(|&machine| keep(machine)).collect()
    }
}

impl FromIterator<Machine> for Machines {
    fn from_iter<I: IntoIterator<Item = Machine>>(machines: I) -> Self {
        machines.into_iter().fold(Self::NONE, Self::with)
    }
}

impl BitOr for Machines {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Machines {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for Machines {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

/// A value for every place, taken or not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct PerMachine<T>([T; MAX_MACHINES]);

impl<T> Index<Machine> for PerMachine<T> {
    type Output = T;

    fn index(&self, machine: Machine) -> &T {
        &self.0[machine.index()]
    }
}

impl<T> IndexMut<Machine> for PerMachine<T> {
    fn index_mut(&mut self, machine: Machine) -> &mut T {
        &mut self.0[machine.index()]
    }
}
