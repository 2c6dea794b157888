//! The game's data of all actors, side by side.
//!
//! A game writes some of it, such as a position, for most actors on every tick. So it has revisions
//! of its own, and writing it costs no copy or encoding of an actor's pools.

use std::ops::Range;

use super::roster::Slot;
use crate::revisions::{Reviser, Revisions};

#[derive(Debug)]
pub(super) struct DataColumn {
    /// The words of one actor. If there are none, there are no revisions either.
    width: usize,
    words: Vec<u64>,
    revisions: Reviser,
}

/// What a snapshot keeps of a [`DataColumn`].
#[derive(Clone, Debug, Default)]
pub(super) struct SavedData {
    width: usize,
    words: Vec<u64>,
    revisions: Revisions,
}

impl DataColumn {
    pub(super) fn new(width: usize) -> Self {
        Self { width, words: Vec::new(), revisions: Reviser::new() }
    }

    #[inline]
    pub(super) fn get(&self, slot: Slot) -> &[u64] {
        &self.words[slot.index() * self.width..][..self.width]
    }

    /// An actor's words to change, which take a new revision.
    #[inline]
    pub(super) fn edit(&mut self, slot: Slot) -> &mut [u64] {
        if self.width > 0 {
            self.revisions.revise(slot.index());
        }
        &mut self.words[slot.index() * self.width..][..self.width]
    }

    pub(super) fn resize(&mut self, slots: usize) {
        self.words.resize(slots * self.width, 0);
        self.revisions.resize(if self.width > 0 { slots } else { 0 });
    }

    /// Copies the data that may differ from that in `saved`.
    #[inline]
    pub(super) fn save(&self, saved: &mut SavedData) {
        saved.width = self.width;
        saved.words.resize(self.words.len(), 0);
        saved.revisions.catch_up(self.revisions.current(), |slots| {
            copy(&mut saved.words, &self.words, slots, self.width);
        });
    }

    /// Copies back the data that may differ, of as many slots.
    #[inline]
    pub(super) fn restore(&mut self, saved: &SavedData) {
        self.revisions.restore(&saved.revisions, |slots| {
            copy(&mut self.words, &saved.words, slots, self.width);
        });
    }
}

impl SavedData {
    #[inline]
    pub(super) fn get(&self, slot: Slot) -> &[u64] {
        &self.words[slot.index() * self.width..][..self.width]
    }

    #[inline]
    pub(super) fn revision(&self, slot: Slot) -> u64 {
        self.revisions.numbers().get(slot.index()).copied().unwrap_or(0)
    }
}

#[inline]
fn copy(to: &mut [u64], from: &[u64], slots: Range<usize>, width: usize) {
    let words = slots.start * width..slots.end * width;
    to[words.clone()].copy_from_slice(&from[words]);
}
