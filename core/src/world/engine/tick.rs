//! The phases of a tick that belong to the world.

use crate::formula::Part;
use crate::world::access::Engine;
use crate::world::fuel::{self, Fuel};
use crate::world::state::actors::Slot;
use crate::world::state::list::Place;
use crate::world::state::records::Instance;

/// A world with fewer actors due than this is small enough to stay in the cache.
const PREFETCH_FROM: usize = 16;

impl Engine<'_> {
    /// No phase makes another actor due, since every new timer is at least one tick away.
    pub(crate) fn run_phases(&mut self, due: &[Slot]) {
        if due.len() >= PREFETCH_FROM {
            due.iter().for_each(|&slot| self.actor(slot).prefetch());
        }
        for &slot in due {
            if self.actor(slot).head.behind.get() {
                self.catch_up(slot);
            }
        }
        for &slot in due {
            self.each_due(slot, |instance| instance.executes, Self::execute_period);
        }
        for &slot in due {
            self.each_due(slot, |instance| instance.ends, Self::expire);
        }
        for &slot in due {
            self.wake_due_tasks(slot);
        }
        for &slot in due {
            self.updater.reschedule(slot);
        }
    }

    /// Works out from scratch the values and inhibitions of an actor that has fallen behind.
    #[cold]
    fn catch_up(&mut self, slot: Slot) {
        if self.actor(slot).is_despawned() || !self.meter().has_fuel_for(Fuel::NONE) {
            return;
        }
        self.edit(slot).head.behind = false.into();
        let attributes = &self.rules.templates[self.actor(slot).head.template.index()].attributes;
        self.charge(fuel::CATCH_UP_ATTRIBUTE * attributes.len());
        self.reacting(|engine| {
            engine.updater.recompute(slot, attributes, Part::Base, false);
            engine.updater.finish_reconciling(slot);
        });
    }

    /// Runs `body` on the place of each instance whose `timer` is due when its turn comes.
    #[inline]
    fn each_due(
        &mut self,
        slot: Slot,
        timer: impl Fn(&Instance) -> u32,
        body: impl Fn(&mut Self, Slot, Place<Instance>),
    ) {
        let (rules, tick) = (self.rules, self.tick());
        let mut start = Place::FIRST;
        loop {
            let actor = self.actor(slot);
            // No clock is ahead of the world's, which rules out most instances at a glance.
            let is_due = |instance: &Instance| {
                timer(instance) <= tick
                    && !actor.is_despawned()
                    && timer(instance)
                        <= actor.now_for(&rules.effects[instance.effect.index()], tick)
            };
            let Some(place) = actor.instances.place_from(start, is_due) else { return };
            let serial = actor.instances[place].serial;
            self.reacting(|engine| body(engine, slot, place));
            start = self.actor(slot).instances.place_after(serial, place);
        }
    }

    fn execute_period(&mut self, slot: Slot, place: Place<Instance>) {
        self.updater.restart_period(slot, place);
        self.execute_instance(slot, place);
    }
}
