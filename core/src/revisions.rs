//! Telling which parts of two states differ, without looking at the parts.

use std::sync::Arc;

/// A number for each part of a state. A part takes a new number whenever it may change, and its
/// copies keep that number, so two parts with one origin and one number are equal.
///
/// The numbers only save work. They are no part of the state.
#[derive(Clone, Debug, Default)]
pub(crate) struct Revisions {
    /// Stands for the [`Reviser`] that gave out the numbers, by its address.
    origin: Option<Arc<()>>,
    numbers: Vec<u64>,
}

impl Revisions {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.numbers.len()
    }

    /// For each part, whether it may differ from the one at its place in `other`.
    #[inline]
    pub(crate) fn differences(&self, other: &Self) -> impl Iterator<Item = bool> {
        let known = if self.shares_origin(other) { &other.numbers[..] } else { &[] };
        self.numbers.iter().enumerate().map(move |(part, number)| known.get(part) != Some(number))
    }

    /// Copies `source`, and calls `copy` with each part that may have differed, and its new number.
    #[inline]
    pub(crate) fn catch_up(&mut self, source: &Self, mut copy: impl FnMut(usize, u64)) {
        if !self.shares_origin(source) {
            self.origin.clone_from(&source.origin);
            self.numbers.clear();
        }
        self.numbers.resize(source.len(), 0);
        for (part, (number, &new)) in self.numbers.iter_mut().zip(&source.numbers).enumerate() {
            if *number != new {
                *number = new;
                copy(part, new);
            }
        }
    }

    #[inline]
    fn shares_origin(&self, other: &Self) -> bool {
        self.origin.as_ref().map(Arc::as_ptr) == other.origin.as_ref().map(Arc::as_ptr)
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
        let current = Revisions { origin: Some(Arc::new(())), numbers: Vec::new() };
        Self { current, last_number: 0 }
    }

    #[inline]
    pub(crate) fn current(&self) -> &Revisions {
        &self.current
    }

    pub(crate) fn number(&self, part: usize) -> u64 {
        self.current.numbers[part]
    }

    /// Notes that a part may change.
    #[inline]
    pub(crate) fn revise(&mut self, part: usize) {
        self.last_number += 1;
        self.current.numbers[part] = self.last_number;
    }

    /// Follows two parts that trade places.
    pub(crate) fn swap(&mut self, one: usize, other: usize) {
        self.current.numbers.swap(one, other);
    }

    /// Drops the last parts, or adds new ones.
    pub(crate) fn resize(&mut self, parts: usize) {
        let old = self.current.len();
        self.current.numbers.resize(parts, 0);
        (old..parts).for_each(|part| self.revise(part));
    }

    /// Goes back to a saved state of as many parts, and calls `copy` with each that may differ.
    #[inline]
    pub(crate) fn restore(&mut self, saved: &Revisions, mut copy: impl FnMut(usize)) {
        if self.current.shares_origin(saved) {
            return self.current.catch_up(saved, |part, _| copy(part));
        }
        for part in 0..saved.len() {
            self.revise(part);
            copy(part);
        }
    }
}
