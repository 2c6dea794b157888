//! Time: the first three phases of a tick, and each actor's clock.

use super::World;
use super::meter::Meter;
use super::records::{Instance, NEVER};
use crate::ActorId;
use crate::rules::Tables;
use crate::rules::tables::Effect;

impl World {
    /// Starts the next tick: runs the periodic executions that are due, then the expiries, then the
    /// abilities whose wait is over. Input and the game's own step follow.
    ///
    /// # Panics
    /// If it is called from an extension.
    pub fn advance(&mut self) {
        // The last tick stays short of `NEVER`, so that a timer set from it is never due.
        self.head.tick = (self.head.tick + 1).min(NEVER - 1);
        if self.head.gone > 0 {
            self.forget_vanished();
        }
        self.start_afresh();
        let tick = self.head.tick;
        let due = self.wakes.iter().enumerate().filter(|&(_, &wake)| wake <= tick);
        self.scratch.due.extend(due.map(|(slot, _)| slot));
        if !self.scratch.due.is_empty() {
            self.with_rules(Self::run_due);
        }
    }

    /// Stands in for [`advance`](Self::advance) in a step where time stands still, such as once the
    /// match is over. It empties the events and cues, and leaves the state as it is.
    ///
    /// # Panics
    /// If it is called from an extension.
    pub fn rest(&mut self) {
        self.start_afresh();
    }

    /// An actor's own clock: the ticks for which it has not been frozen. 0 if it is not there.
    pub fn clock(&self, actor: ActorId) -> u32 {
        self.live(actor).map_or(0, |actor| actor.now(self.head.tick))
    }

    /// Whether an effect holds an actor's clock, so that it will not move on the next tick.
    pub fn is_frozen(&self, actor: ActorId) -> bool {
        self.live(actor).is_some_and(|actor| actor.head.freezes > 0)
    }

    /// Empties the tick's output and refills its budget.
    pub(super) fn start_afresh(&mut self) {
        assert!(
            !self.meter.is_nested(),
            "an extension may not advance, restore or decode the world"
        );
        self.events.clear();
        self.cues.clear();
        self.meter = Meter::new(self.tables(), self.actors.len() - self.head.gone as usize);
    }

    /// No phase makes another actor due, since every new timer is at least one tick away.
    fn run_due(&mut self, rules: &Tables) {
        let count = self.scratch.due.len();
        for index in 0..count {
            let actor = &self.actors[self.scratch.due[index]];
            actor.prefetch();
            if actor.head.behind.get() {
                self.catch_up(rules, self.scratch.due[index]);
            }
        }
        for index in 0..count {
            self.each_due(
                rules,
                self.scratch.due[index],
                |instance| instance.executes,
                Self::tick_period,
            );
        }
        for index in 0..count {
            self.each_due(rules, self.scratch.due[index], |instance| instance.ends, Self::expire);
        }
        for index in 0..count {
            self.wake_scripts(rules, self.scratch.due[index]);
        }
        for index in 0..count {
            self.reschedule(rules, self.scratch.due[index]);
        }
        self.scratch.due.clear();
    }

    /// Runs `body` on the place of each instance whose `timer` is due when its turn comes.
    #[inline]
    fn each_due(
        &mut self,
        rules: &Tables,
        slot: usize,
        timer: impl Fn(&Instance) -> u32,
        body: impl Fn(&mut Self, &Tables, usize, usize),
    ) {
        let mut done = 0;
        while !self.actors[slot].is_gone() {
            // No clock is ahead of the world's, which rules out most instances at a glance.
            let is_due = |instance: &Instance| {
                timer(instance) <= self.head.tick
                    && instance.serial > done
                    && timer(instance)
                        <= self.now_for(slot, &rules.effects[instance.effect.index()])
            };
            let Some(place) = self.actors[slot].instances.iter().position(is_due) else { return };
            done = self.actors[slot].instances[place].serial;
            self.reacting(rules, |world| body(world, rules, slot, place));
        }
    }

    fn tick_period(&mut self, rules: &Tables, slot: usize, place: usize) {
        self.restart_period(rules, slot, place);
        self.execute_instance(rules, slot, place);
    }

    /// Puts an instance's next execution a full period from now.
    #[inline(always)]
    pub(super) fn restart_period(&mut self, rules: &Tables, slot: usize, place: usize) {
        let Instance { effect, period, .. } = self.actors[slot].instances[place];
        self.edit(slot).instances[place].executes =
            self.timer(slot, &rules.effects[effect.index()], period);
    }

    /// The time on the clock that an effect runs on.
    #[inline]
    pub(super) fn now_for(&self, slot: usize, effect: &Effect) -> u32 {
        if effect.world_clock { self.head.tick } else { self.actors[slot].now(self.head.tick) }
    }

    /// Starts a timer of an effect, `ticks` from now; 0 ticks is no timer.
    #[inline]
    pub(super) fn timer(&mut self, slot: usize, effect: &Effect, ticks: u32) -> u32 {
        if ticks == 0 {
            return NEVER;
        }
        // An actor's clock is never faster than the world's, so this is early enough for either.
        self.wake_within(slot, ticks);
        self.now_for(slot, effect).saturating_add(ticks)
    }

    #[inline]
    pub(super) fn wake_within(&mut self, slot: usize, ticks: u32) {
        self.wakes[slot] = self.wakes[slot].min(self.head.tick.saturating_add(ticks));
    }

    /// Works out exactly when an actor next has something due.
    pub(super) fn reschedule(&mut self, rules: &Tables, slot: usize) {
        let actor = &self.actors[slot];
        let mut own = actor.threads.iter().map(|thread| thread.wakes).min().unwrap_or(NEVER);
        let mut world = if actor.head.behind.get() { 0 } else { NEVER };
        // The two clocks differ only once the actor has been frozen.
        let apart = actor.head.freezes > 0 || actor.head.clock > 0;
        for instance in &actor.instances {
            let next = instance.ends.min(instance.executes);
            if apart && !rules.effects[instance.effect.index()].world_clock {
                own = own.min(next);
            } else {
                world = world.min(next);
            }
        }
        self.wakes[slot] =
            if actor.is_gone() { NEVER } else { world.min(actor.due_at(own, self.head.tick)) };
    }

    /// Adds or takes away one hold on an actor's clock.
    pub(super) fn freeze(&mut self, rules: &Tables, slot: usize, on: bool) {
        let tick = self.head.tick;
        let head = &mut self.edit(slot).head;
        let was_frozen = head.freezes > 0;
        head.freezes = if on { head.freezes + 1 } else { head.freezes - 1 };
        if was_frozen != (head.freezes > 0) {
            // The clock's reading and its lag add up to the world's tick.
            head.clock = tick - head.clock;
            self.reschedule(rules, slot);
        }
    }
}
