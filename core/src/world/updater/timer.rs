//! Setting timers, and holding an actor's clock.

use crate::rules::tables::Effect;
use crate::world::access::Updater;
use crate::world::state::actors::Slot;
use crate::world::state::list::Place;
use crate::world::state::records::{Instance, NEVER};

impl Updater<'_> {
    /// Puts an instance's next execution a full period from now.
    #[inline(always)]
    pub(crate) fn restart_period(&mut self, slot: Slot, place: Place<Instance>) {
        let Instance { effect, period, .. } = self.actor(slot).instances[place];
        self.edit(slot).instances[place].executes =
            self.timer(slot, &self.rules.effects[effect.index()], period);
    }

    /// Starts a timer of an effect, `ticks` from now; 0 ticks is no timer.
    #[inline]
    pub(crate) fn timer(&mut self, slot: Slot, effect: &Effect, ticks: u32) -> u32 {
        if ticks == 0 {
            return NEVER;
        }
        // An actor's clock is never faster than the world's, so this is early enough for either.
        self.wake_within(slot, ticks);
        self.actor(slot).now_for(effect, self.tick()).saturating_add(ticks)
    }

    #[inline]
    pub(crate) fn wake_within(&mut self, slot: Slot, ticks: u32) {
        let tick = self.tick().saturating_add(ticks);
        self.actors_mut().wake_by(slot, tick);
    }

    /// Works out exactly when an actor next has something due.
    #[inline]
    pub(crate) fn reschedule(&mut self, slot: Slot) {
        let (rules, tick) = (self.rules, self.tick());
        self.actors_mut().reschedule(rules, slot, tick);
    }

    /// Adds or takes away one hold on an actor's clock.
    pub(super) fn freeze(&mut self, slot: Slot, on: bool) {
        let tick = self.tick();
        if self.edit(slot).count_freeze(on, tick) {
            self.reschedule(slot);
        }
    }
}
