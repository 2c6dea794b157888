//! Saving and restoring, for rollback. Both copy only the actors that may differ.

use crate::World;
use crate::world::state::actors::SavedActors;

/// A copy of a [`World`]'s state, for rollback. It holds live records only, and reuses its buffers.
///
/// The snapshots of one world share the actors that did not change between them. The default
/// is a world of any rules with no actors, at tick 0 and with seed 0.
#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    pub(super) seed: u64,
    pub(super) tick: u32,
    pub(super) data: Vec<u64>,
    pub(super) actors: SavedActors,
}

impl World {
    /// Copies the state into `snapshot`, whatever that held.
    pub fn save(&self, snapshot: &mut Snapshot) {
        (snapshot.seed, snapshot.tick) = (self.seed, self.tick);
        snapshot.data.clone_from(&self.data);
        self.actors.save(&mut snapshot.actors);
    }

    /// Returns to a state that a world of the same rules saved, and empties the tick's events.
    ///
    /// # Panics
    /// If it is called from an extension.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        (self.seed, self.tick) = (snapshot.seed, snapshot.tick);
        if snapshot.data.is_empty() {
            self.data.fill(0);
        } else {
            self.data.clone_from(&snapshot.data);
        }
        let before = self.actors.slot_count();
        self.actors.restore(&snapshot.actors);
        if self.actors.slot_count() > before {
            self.fit_working_memory();
        }
        self.reset_tick();
    }
}
