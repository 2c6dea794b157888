//! What follows from a change, put off until the change is whole.

use std::ops::Range;

use super::instance::Ended;
use crate::serial::InstanceSerial;
use crate::world::access::Updater;
use crate::world::state::actors::Slot;
use crate::{ActorId, AttributeId, EffectId, Num};

/// Something for the engine to do, once the change that caused it is whole.
#[derive(Debug)]
#[expect(clippy::large_enum_variant, reason = "boxing would allocate in a step")]
pub(crate) enum Reaction {
    /// Tags, attributes or instances changed, which scripts and triggers may be watching.
    Change,
    /// A value crossed one of its attribute's thresholds.
    Crossing { attribute: AttributeId, threshold: usize, value: Num, source: ActorId },
    /// An instance began or ceased to hold its abilities.
    Switch { serial: InstanceSerial },
    /// An instance's inhibition ended, and it executes.
    Resumption { serial: InstanceSerial },
    /// The stacks that an instance holds, which are none while it is inhibited, passed a threshold.
    StackThreshold { effect: EffectId, reached: bool, source: ActorId, level: Num },
    /// A value changed, which may be because the magnitude of a lasting cue did.
    LiveCues { attribute: AttributeId },
    /// An instance was removed.
    End(Ended),
}

/// The reactions that wait. Changes nest, so it is a stack with one batch for each.
#[derive(Debug)]
pub(crate) struct Reactions {
    /// `None` once it has been taken.
    queue: Vec<(Slot, Option<Reaction>)>,
    /// Where the innermost batch starts.
    start: usize,
    /// The source of the application or execution in progress, which a crossing names.
    pub(crate) source: Option<ActorId>,
}

/// The reactions to one change.
#[must_use]
pub(crate) struct Batch {
    start: usize,
    outer_start: usize,
}

impl Reactions {
    pub(crate) fn new() -> Self {
        Self { queue: Vec::with_capacity(64), start: 0, source: None }
    }

    #[inline]
    pub(crate) fn open(&mut self) -> Batch {
        let start = self.queue.len();
        Batch { start, outer_start: std::mem::replace(&mut self.start, start) }
    }

    /// Ends a batch, and gives its entries, which stay until they are [discarded](Self::discard).
    #[inline]
    pub(crate) fn close(&mut self, batch: Batch) -> Range<usize> {
        debug_assert_eq!(self.start, batch.start, "batches close out of order");
        self.start = batch.outer_start;
        batch.start..self.queue.len()
    }

    #[inline]
    pub(crate) fn slot(&self, entry: usize) -> Slot {
        self.queue[entry].0
    }

    /// Takes an entry, unless it is a [`Reaction::Change`].
    #[inline]
    pub(crate) fn take_unless_change(&mut self, entry: usize) -> Option<Reaction> {
        self.queue[entry].1.take_if(|reaction| !matches!(reaction, Reaction::Change))
    }

    #[inline]
    pub(crate) fn is_change(&self, entry: usize) -> bool {
        matches!(self.queue[entry].1, Some(Reaction::Change))
    }

    #[inline]
    pub(crate) fn discard(&mut self, entries: Range<usize>) {
        debug_assert_eq!(entries.end, self.queue.len(), "a reaction was queued outside any batch");
        self.queue.truncate(entries.start);
    }

    /// Only the innermost batch counts: a look that an outer one has queued would come too late.
    #[inline]
    fn ends_with_change(&self, slot: Slot) -> bool {
        let last = self.queue[self.start..].last();
        matches!(last, Some(&(changed, Some(Reaction::Change))) if changed == slot)
    }
}

impl Updater<'_> {
    #[inline]
    pub(super) fn queue(&mut self, slot: Slot, reaction: Reaction) {
        self.reactions().queue.push((slot, Some(reaction)));
    }

    /// Queues a look at what is watching an actor, if anything can be.
    #[inline(always)]
    pub(super) fn queue_change(&mut self, slot: Slot) {
        let uses = &self.rules.uses;
        let watched =
            uses.tag_triggers || uses.live_tests.at_all() || !self.actor(slot).tasks.is_empty();
        if watched {
            self.queue_change_once(slot);
        }
    }

    fn queue_change_once(&mut self, slot: Slot) {
        if !self.reactions().ends_with_change(slot) {
            self.queue(slot, Reaction::Change);
        }
    }
}
