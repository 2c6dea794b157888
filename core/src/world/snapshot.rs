//! Saving and restoring, for rollback. Both copy only the actors that may differ.

use super::store::Holding;
use super::{World, WorldHead};
use crate::revisions::Revisions;

/// A copy of a [`World`]'s state, for rollback. It holds live records only, and reuses its buffers.
///
/// The snapshots of one world share the actors that did not change between them.
#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    pub(super) head: WorldHead,
    pub(super) data: Vec<u64>,
    pub(super) revisions: Revisions,
    pub(super) actors: Holding,
    wakes: Vec<u32>,
}

impl World {
    /// Copies the state into `snapshot`, whatever that held.
    pub fn save(&self, snapshot: &mut Snapshot) {
        snapshot.head = self.head;
        snapshot.wakes.clone_from(&self.wakes);
        snapshot.data.clone_from(&self.data);
        let mut saved = snapshot.actors.write(&self.store, self.actors.len());
        snapshot.revisions.catch_up(self.revisions.current(), |slot, revision| {
            saved.put(slot, revision, &self.actors[slot]);
        });
    }

    /// Returns to a state that a world of the same rules saved, and empties the tick's events.
    ///
    /// # Panics
    /// If it is called from an extension.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        if self.actors.len() != snapshot.wakes.len() {
            self.resize(snapshot.wakes.len());
        }
        self.head = snapshot.head;
        self.wakes.copy_from_slice(&snapshot.wakes);
        self.data.clone_from(&snapshot.data);
        if let Some(mut saved) = snapshot.actors.read() {
            self.revisions.restore(&snapshot.revisions, |slot| {
                self.actors[slot].restore(saved.get(slot));
                saved.prefer(slot);
            });
        }
        self.start_afresh();
    }
}
