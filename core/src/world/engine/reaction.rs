//! Running the reactions that a change has queued, and the limit on how deep that can go.

use std::ops::Range;

use crate::world::access::Engine;
use crate::world::state::actors::Slot;
use crate::world::state::meter::Nesting;
use crate::world::updater::reactions::Reaction;
use crate::{Fault, GameplayEvent};

impl Engine<'_> {
    /// Runs `body`, and then the reactions that it queued, in order.
    #[inline]
    pub(crate) fn reacting<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let batch = self.reactions().open();
        let result = body(self);
        let entries = self.reactions().close(batch);
        if !entries.is_empty() {
            self.react(entries);
        }
        result
    }

    /// Runs `body` one level deeper, unless that is too deep.
    #[inline]
    pub(super) fn nested<T>(
        &mut self,
        slot: Slot,
        what: Nesting,
        body: impl FnOnce(&mut Self) -> T,
    ) -> Result<T, Fault> {
        if !self.meter().enter(what) {
            return Err(self.updater.fault(slot, Fault::Depth));
        }
        let result = body(self);
        self.meter().leave(what);
        Ok(result)
    }

    /// Watchers look last, so that none wakes a script that the same change is about to cancel.
    fn react(&mut self, entries: Range<usize>) {
        let first = self.reactions().slot(entries.start);
        _ = self.nested(first, Nesting::Reaction, |engine| {
            for entry in entries.clone() {
                if let Some(reaction) = &engine.reactions().take_unless_change(entry) {
                    let slot = engine.reactions().slot(entry);
                    engine.reacting(|engine| engine.react_to(slot, reaction));
                }
            }
            for entry in entries.clone() {
                if engine.reactions().is_change(entry) {
                    let slot = engine.reactions().slot(entry);
                    engine.reacting(|engine| engine.react_to(slot, &Reaction::Change));
                }
            }
        });
        self.reactions().discard(entries);
    }

    fn react_to(&mut self, slot: Slot, reaction: &Reaction) {
        match *reaction {
            Reaction::Change => {
                if self.rules.uses.live_tests.at_all() {
                    self.reacting(|engine| engine.updater.retest_followers(slot));
                }
                self.wake_watchers(slot);
                self.fire_tag_triggers(slot);
            }
            Reaction::Crossing { attribute, threshold, value, source } => {
                let threshold = &self.rules.attributes[attribute.index()].thresholds[threshold];
                let (target, level) = (self.id(slot), self.actor(slot).head.level);
                for &effect in &threshold.apply {
                    _ = self.apply_plain(effect, source, level, None, slot);
                }
                if let Some(tag) = threshold.send {
                    let event = GameplayEvent::new(tag).with_source(source).with_target(target);
                    self.deliver(slot, &event.with_magnitude(value));
                }
            }
            Reaction::Switch { serial } => self.switch_abilities(slot, serial),
            Reaction::Resumption { serial } => {
                if let Some(place) = self.actor(slot).instance_place(serial) {
                    self.execute_instance(slot, place);
                }
            }
            Reaction::StackThreshold { effect, reached, source, level } => {
                self.follow_stack_threshold(slot, effect, (source, level), reached)
            }
            Reaction::LiveCues { attribute } => self.updater.update_live_cues(slot, attribute),
            Reaction::End(ref ended) => self.follow_end(slot, ended),
        }
    }
}
