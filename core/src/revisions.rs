//! Telling which parts of two states differ, without looking at the parts.

use std::ops::Range;
use std::sync::Arc;

/// A number for each part of a state. A part takes a new number whenever it may change, and its
/// copies keep that number, so two parts with one origin, one place and one number are equal.
///
/// The numbers only save work. They are no part of the state.
#[derive(Clone, Debug, Default)]
pub(crate) struct Revisions {
    origin: Origin,
    numbers: Vec<u64>,
}

/// Stands for the [`Reviser`] that gave out some numbers, by its address.
#[derive(Clone, Debug, Default)]
pub(crate) struct Origin(Option<Arc<()>>);

impl PartialEq for Origin {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.0.as_ref().map(Arc::as_ptr) == other.0.as_ref().map(Arc::as_ptr)
    }
}

impl Revisions {
    #[inline]
    pub(crate) fn origin(&self) -> &Origin {
        &self.origin
    }

    #[inline]
    pub(crate) fn numbers(&self) -> &[u64] {
        &self.numbers
    }

    /// Copies `source`.
    #[inline]
    pub(crate) fn set(&mut self, source: &Self) {
        if self.origin != source.origin {
            self.origin = source.origin.clone();
        }
        self.numbers.clone_from(&source.numbers);
    }

    /// Copies `source`, and calls `copy` with each run of parts that may have differed.
    #[inline]
    pub(crate) fn catch_up(&mut self, source: &Self, mut copy: impl FnMut(Range<usize>)) {
        if self.origin != source.origin {
            self.origin = source.origin.clone();
            self.numbers.clear();
        }
        self.numbers.resize(source.numbers.len(), 0);
        let mut pairs = self.numbers.iter_mut().zip(&source.numbers).enumerate();
        while let Some((start, (own, &new))) = pairs.find(|(_, (own, new))| *own != *new) {
            *own = new;
            let same = pairs.find_map(|(part, (own, &new))| {
                (std::mem::replace(own, new) == new).then_some(part)
            });
            copy(start..same.unwrap_or(source.numbers.len()));
        }
    }
}

/// The revisions of a live state, and the source of new ones.
#[derive(Debug)]
pub(crate) struct Reviser {
    current: Revisions,
    /// It never goes back, whatever is restored. No part has the number 0.
    last_number: u64,
}

impl Reviser {
    pub(crate) fn new() -> Self {
        let current = Revisions { origin: Origin(Some(Arc::new(()))), numbers: Vec::new() };
        Self { current, last_number: 0 }
    }

    #[inline]
    pub(crate) fn current(&self) -> &Revisions {
        &self.current
    }

    /// A number that nothing has had.
    #[inline]
    pub(crate) fn next_number(&mut self) -> u64 {
        self.last_number += 1;
        self.last_number
    }

    /// Notes that a part may change.
    #[inline(always)]
    pub(crate) fn revise(&mut self, part: usize) {
        self.current.numbers[part] = self.next_number();
    }

    /// Drops the last parts, or adds new ones.
    pub(crate) fn resize(&mut self, parts: usize) {
        let old = self.current.numbers.len();
        self.current.numbers.resize(parts, 0);
        (old..parts).for_each(|part| self.revise(part));
    }

    /// Goes back to a saved state of as many parts, and calls `copy` with each run that may differ.
    #[inline]
    pub(crate) fn restore(&mut self, saved: &Revisions, mut copy: impl FnMut(Range<usize>)) {
        if self.current.origin == saved.origin {
            return self.current.catch_up(saved, copy);
        }
        (0..saved.numbers.len()).for_each(|part| self.revise(part));
        copy(0..saved.numbers.len());
    }
}
