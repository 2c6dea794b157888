//! Inhibiting and removing instances, and moving their ends, as what they test changes.

use super::instance::Ended;
use super::reactions::Reaction;
use crate::Fault;
use crate::formula::whole_ticks;
use crate::rules::tables::Duration;
use crate::world::access::Updater;
use crate::world::evaluator::formula::Tally;
use crate::world::evaluator::live::Standing;
use crate::world::fuel;
use crate::world::state::actors::Slot;
use crate::world::state::list::Place;
use crate::world::state::meter::MAX_DEPTH;
use crate::world::state::records::{Instance, NEVER};

impl Updater<'_> {
    /// Changes the oldest instance whose tests say that it must, until none must. Says whether any did.
    pub(super) fn retest(&mut self, slot: Slot) -> bool {
        let most = usize::from(MAX_DEPTH) * self.actor(slot).instances.len();
        let mut changes = 0;
        while let Ok(Some((place, remove))) = self.first_to_change(slot) {
            if changes == most {
                // Looking again would only go round the same loop.
                self.fault(slot, Fault::Depth);
                return false;
            }
            changes += 1;
            if remove {
                let mut ended = Ended::new(self.actor(slot).instances[place], false);
                self.detach(slot, place, &mut ended);
                self.queue(slot, Reaction::End(ended));
            } else {
                self.toggle_inhibition(slot, place);
            }
        }
        if self.rules.uses.live_tests.at_all() && !self.actor(slot).is_despawned() {
            self.actor(slot).instances.places().for_each(|place| self.follow_duration(slot, place));
        }
        changes > 0
    }

    /// Retests the instances that may follow the values or tags of an actor that has changed.
    pub(crate) fn retest_followers(&mut self, changed: Slot) {
        let followed = self.rules.uses.live_tests;
        let (rules, actor) = (self.rules, self.id(changed));
        let mut slots = if followed.as_source { self.actors().everyone() } else { changed.alone() };
        while let Some(slot) = self.actors().next(&mut slots) {
            let instances = &self.actor(slot).instances;
            let follows = instances.iter().any(|instance| {
                let effect = &rules.effects[instance.effect.index()];
                (slot == changed || instance.source == actor)
                    && (effect.live_tests.is_some() || effect.live_duration)
            });
            let search = fuel::READER_ACTOR + fuel::READER_INSTANCE * instances.len();
            if self.try_charge(slot, search).is_err() {
                return;
            }
            if follows && self.retest(slot) {
                self.queue_change(slot);
            }
        }
    }

    /// An instance's place, and whether it is to be removed rather than switched.
    fn first_to_change(&mut self, slot: Slot) -> Result<Option<(Place<Instance>, bool)>, Fault> {
        let (rules, evaluator) = (self.rules, self.evaluator());
        if self.actor(slot).is_despawned() {
            return Ok(None);
        }
        let (actor, mut tally, mut remove) = (self.actor(slot), Tally::default(), false);
        let found = actor.instances.place_of(|instance| {
            let effect = &rules.effects[instance.effect.index()];
            let removed_when = effect.removed_when.as_ref();
            tally.fuel +=
                fuel::RETEST + fuel::query(&effect.ongoing) + fuel::optional_query(removed_when);
            let standing = effect.live_tests.as_ref().map_or(Standing::On, |tests| {
                let scope = evaluator.instance_scope(slot, instance);
                evaluator.standing(tests, !instance.inhibited.get(), &scope, &mut tally)
            });
            remove = standing == Standing::Removed
                || removed_when.is_some_and(|query| actor.satisfies(query));
            let is_on = standing == Standing::On && actor.satisfies(&effect.ongoing);
            remove || is_on == instance.inhibited.get()
        });
        tally.fuel += fuel::RETEST_CHANGE * usize::from(found.is_some());
        self.try_apply_tally(slot, tally)?;
        Ok(found.map(|place| (place, remove)))
    }

    /// Moves an instance's end by as much as its live duration has changed.
    fn follow_duration(&mut self, slot: Slot, place: Place<Instance>) {
        let instance = self.actor(slot).instances[place];
        let effect = &self.rules.effects[instance.effect.index()];
        let (Duration::Ticks(formula), true) = (&effect.duration, effect.live_duration) else {
            return;
        };
        let (evaluator, mut tally) = (self.evaluator(), Tally::default());
        let duration =
            evaluator.value_of(&evaluator.instance_scope(slot, &instance), formula, &mut tally);
        if self.try_apply_tally(slot, tally).is_err() || instance.ends == NEVER {
            return;
        }
        // A timer that was not due cannot become so within the tick, so the end is a tick away at least.
        let now = self.actor(slot).now_for(effect, self.tick());
        let soonest = instance.ends.min(now.saturating_add(1));
        let began = i64::from(instance.ends) - i64::from(instance.duration);
        let ends = (began + i64::from(whole_ticks(duration)))
            .clamp(soonest.into(), (NEVER - 1).into()) as u32;
        if ends != instance.ends {
            self.wake_within(slot, ends.saturating_sub(now).max(1));
            let moved = &mut self.edit(slot).instances[place];
            (moved.ends, moved.duration) =
                (ends, u32::try_from(i64::from(ends) - began).unwrap_or(u32::MAX));
        }
    }
}
