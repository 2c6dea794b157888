//! What follows from a change, put off until the change is whole.
//!
//! A change first brings tags, attributes and inhibition into agreement, which runs no content
//! beyond formulas. Whatever else it sets off waits here, so that it never sees a half-made state.

use super::World;
use super::meter::Nesting;
use super::removal::Ended;
use crate::rules::Tables;
use crate::{ActorId, AttributeId, GameplayEvent, Num};

#[derive(Debug)]
pub(super) struct Reaction {
    pub(super) slot: usize,
    pub(super) to: Cause,
}

#[derive(Debug)]
#[expect(clippy::large_enum_variant, reason = "boxing would allocate in a step")]
pub(super) enum Cause {
    /// It has been dealt with.
    Nothing,
    /// Tags, attributes or instances changed, which scripts and triggers may be watching.
    Change,
    Crossing {
        attribute: AttributeId,
        threshold: usize,
        value: Num,
        source: ActorId,
    },
    /// An instance began or ceased to hold its abilities.
    Switch {
        serial: u32,
    },
    /// An instance's inhibition ended, and it executes.
    Resumption {
        serial: u32,
    },
    End(Ended),
}

impl World {
    /// Runs `body`, and then the reactions that it queued, in order.
    #[inline]
    pub(super) fn reacting<T>(&mut self, rules: &Tables, body: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.scratch.reactions.len();
        let outer = std::mem::replace(&mut self.scratch.first_reaction, start);
        let result = body(self);
        self.scratch.first_reaction = outer;
        if self.scratch.reactions.len() > start {
            self.react(rules, start);
        }
        result
    }

    #[inline]
    pub(super) fn queue(&mut self, slot: usize, to: Cause) {
        self.scratch.reactions.push(Reaction { slot, to });
    }

    /// Queues a look at what is watching an actor, if anything can be.
    #[inline]
    pub(super) fn queue_change(&mut self, rules: &Tables, slot: usize) {
        let repeats = |last: &Reaction| last.slot == slot && matches!(last.to, Cause::Change);
        let watched = rules.uses.tag_triggers || !self.actors[slot].threads.is_empty();
        // A look that an outer change has queued would come too late to see this one.
        if watched
            && !self.scratch.reactions[self.scratch.first_reaction..].last().is_some_and(repeats)
        {
            self.queue(slot, Cause::Change);
        }
    }

    /// Watchers look last, so that none wakes a script that the same change is about to cancel.
    fn react(&mut self, rules: &Tables, start: usize) {
        _ = self.nested(self.scratch.reactions[start].slot, Nesting::Reaction, |world| {
            let queued = start..world.scratch.reactions.len();
            for index in queued.clone() {
                let reaction = &mut world.scratch.reactions[index];
                if !matches!(reaction.to, Cause::Change) {
                    let (slot, cause) =
                        (reaction.slot, std::mem::replace(&mut reaction.to, Cause::Nothing));
                    world.reacting(rules, |world| world.react_to(rules, slot, &cause));
                }
            }
            for index in queued {
                if let Reaction { slot, to: Cause::Change } = world.scratch.reactions[index] {
                    world.reacting(rules, |world| world.react_to(rules, slot, &Cause::Change));
                }
            }
        });
        self.scratch.reactions.truncate(start);
    }

    fn react_to(&mut self, rules: &Tables, slot: usize, cause: &Cause) {
        match *cause {
            Cause::Nothing => {}
            Cause::Change => {
                self.wake_watchers(rules, slot);
                self.pull_tag_triggers(rules, slot);
            }
            Cause::Crossing { attribute, threshold, value, source } => {
                let threshold = &rules.attributes[attribute.index()].thresholds[threshold];
                let (target, level) = (self.id(slot), self.actors[slot].head.level);
                for &effect in &threshold.apply {
                    _ = self.apply_plain(rules, effect, source, level, None, slot);
                }
                if let Some(tag) = threshold.send {
                    let event = GameplayEvent::new(tag).with_source(source).with_target(target);
                    self.deliver(rules, slot, &event.with_magnitude(value));
                }
            }
            Cause::Switch { serial } => self.switch_abilities(rules, slot, serial),
            Cause::Resumption { serial } => {
                if let Some(place) = self.actors[slot].instance_place(serial) {
                    self.execute_instance(rules, slot, place);
                }
            }
            Cause::End(ref ended) => self.follow_end(rules, slot, ended),
        }
    }
}
