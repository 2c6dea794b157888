//! The engine's working memory, and going through records while content adds and removes them.

use super::script::signal::Wakeup;
use crate::serial::Serial;
use crate::world::access::Engine;
use crate::world::state::actor::{Actor, PoolSizes};
use crate::world::state::actors::Slot;
use crate::world::state::list::Record;
use crate::world::state::records::SHARED_TARGETS;
use crate::{ActorId, Num};

/// Each list is used as a stack, and is empty between calls.
#[derive(Debug)]
pub(crate) struct Scratch {
    pub(super) magnitudes: Vec<Num>,
    pub(super) wakeups: Vec<Wakeup>,
    /// What the search in progress has found.
    pub(super) found: Vec<ActorId>,

    serials: Vec<u32>,
}

impl Scratch {
    pub(crate) fn new(sizes: &PoolSizes) -> Self {
        Self {
            magnitudes: Vec::with_capacity(256),
            wakeups: Vec::with_capacity(128),
            found: Vec::with_capacity(sizes.targets.max(SHARED_TARGETS)),

            serials: Vec::with_capacity(256),
        }
    }
}

impl Engine<'_> {
    /// Runs `body` on the serial of each record that passes `test` now, oldest first.
    pub(super) fn for_each_record<R: Record>(
        &mut self,
        slot: Slot,
        test: impl Fn(&Actor, &R) -> bool,
        mut body: impl FnMut(&mut Self, R::Serial),
    ) {
        let (Scratch { serials, .. }, actor) = self.scratch_and_actor(slot);
        let start = serials.len();
        let picked = R::of(actor).iter().filter(|record| test(actor, record));
        serials.extend(picked.map(|record| record.serial().number()));
        for index in start..serials.len() {
            let serial = R::Serial::new(self.scratch().serials[index]);
            body(self, serial);
        }
        self.scratch().serials.truncate(start);
    }
}
