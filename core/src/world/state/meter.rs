//! The limits that keep a tick finite, whatever the content.
//!
//! Steps are what the content's `budget` counts. Fuel is a finer measure, which stops a few very
//! heavy steps from taking for ever.

use crate::rules::Tables;
use crate::world::fuel::{self, Fuel};

/// How deep applications can nest, and how deep abilities can.
pub(crate) const MAX_DEPTH: u8 = 16;
/// How deep reactions can nest. This bounds the stack where removals cause each other.
const MAX_REACTION_DEPTH: u8 = 48;
const STEPS_PER_ACTOR: u64 = 100;

/// What one tick may use, and has used.
#[derive(Debug)]
pub(crate) struct Meter {
    allowed_steps: u64,
    allowed_fuel: Fuel,
    steps: u64,
    fuel: Fuel,
    ran_out: bool,
    depths: [u8; 3],
}

/// What nests.
#[derive(Clone, Copy)]
pub(crate) enum Nesting {
    Application,
    Ability,
    Reaction,
}

impl Meter {
    pub(crate) fn new(rules: &Tables, actors: usize) -> Self {
        let mut meter = Self {
            allowed_steps: 0,
            allowed_fuel: Fuel::NONE,
            steps: 0,
            fuel: Fuel::NONE,
            ran_out: false,
            depths: [0; 3],
        };
        meter.allow(u64::from(rules.capacity.budget) + STEPS_PER_ACTOR * actors as u64);
        meter
    }

    /// Adds one more actor's share to the budget.
    pub(crate) fn allow_actor(&mut self) {
        self.allow(STEPS_PER_ACTOR);
    }

    fn allow(&mut self, steps: u64) {
        self.allowed_steps += steps;
        let steps = usize::try_from(self.allowed_steps).unwrap_or(usize::MAX);
        self.allowed_fuel = (fuel::ALLOWED_PER_STEP * steps).min(fuel::ALLOWED_AT_MOST);
    }

    /// Takes a step from the budget, if there is one.
    #[inline]
    pub(crate) fn take_step(&mut self) -> bool {
        let allowed = self.steps < self.allowed_steps;
        self.steps += u64::from(allowed);
        allowed
    }

    #[inline]
    pub(crate) fn charge(&mut self, fuel: Fuel) {
        self.fuel += fuel;
    }

    #[inline]
    pub(crate) fn has_fuel_for(&self, fuel: Fuel) -> bool {
        self.fuel + fuel <= self.allowed_fuel
    }

    /// Notes that the fuel has run out, and says whether that is news in this tick.
    pub(crate) fn run_out(&mut self) -> bool {
        debug_assert!(!self.has_fuel_for(Fuel::NONE));
        !std::mem::replace(&mut self.ran_out, true)
    }

    /// Goes one level deeper, unless that is too deep.
    #[inline]
    pub(crate) fn enter(&mut self, what: Nesting) -> bool {
        let most = if matches!(what, Nesting::Reaction) { MAX_REACTION_DEPTH } else { MAX_DEPTH };
        if self.depths[what as usize] >= most {
            return false;
        }
        self.depths[what as usize] += 1;
        true
    }

    #[inline]
    pub(crate) fn leave(&mut self, what: Nesting) {
        debug_assert!(self.depths[what as usize] > 0, "it leaves a level that it never entered");
        self.depths[what as usize] -= 1;
    }

    #[inline]
    pub(crate) fn is_nested(&self) -> bool {
        self.depths != [0; 3]
    }

    /// The work so far, in a world with this many actors and events.
    pub(crate) fn work(&self, records: usize) -> u64 {
        1 + self.steps + (self.fuel + fuel::WORK_RECORD * records).in_units_of(fuel::WORK_UNIT)
    }
}
