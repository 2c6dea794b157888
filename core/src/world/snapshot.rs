//! Saving and restoring, for rollback.

use super::actor::ActorRef;
use super::{World, WorldHead};

/// A copy of a [`World`]'s state, for rollback. It holds live records only, and reuses its buffers.
#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    pub(super) head: WorldHead,
    wakes: Vec<u32>,
    pub(super) data: Vec<u64>,
    words: Vec<u64>,
}

impl Snapshot {
    pub(super) fn actors(&self) -> impl ExactSizeIterator<Item = ActorRef<'_>> {
        let mut words = self.words.as_slice();
        (0..self.wakes.len()).map(move |_| ActorRef::take(&mut words))
    }
}

impl World {
    /// Copies the state into `snapshot`, whatever that held.
    pub fn save(&self, snapshot: &mut Snapshot) {
        snapshot.head = self.head;
        snapshot.wakes.clone_from(&self.wakes);
        snapshot.data.clone_from(&self.data);
        snapshot.words.clear();
        // Room for full pools costs only address space, and a busier frame then allocates nothing.
        snapshot.words.reserve(self.actors.len() * (self.room.bytes() / 8) as usize);
        for actor in &self.actors {
            actor.save(&mut snapshot.words);
        }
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
        for (actor, saved) in self.actors.iter_mut().zip(snapshot.actors()) {
            actor.restore(saved);
        }
        self.start_afresh();
    }
}
