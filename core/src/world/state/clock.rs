//! An actor's own clock, which stands still while an effect freezes it.

use super::actor::Actor;
use super::records::{Instance, NEVER};
use crate::rules::Tables;
use crate::rules::tables::Effect;

impl Actor {
    /// Its own clock at the world's `tick`.
    #[inline]
    pub(crate) fn now(&self, tick: u32) -> u32 {
        if self.head.freezes > 0 { self.head.clock } else { tick - self.head.clock }
    }

    /// The time on the clock that an effect runs on.
    #[inline]
    pub(crate) fn now_for(&self, effect: &Effect, tick: u32) -> u32 {
        if effect.world_clock { tick } else { self.now(tick) }
    }

    /// The ticks until an instance's last stack ends, unless it is infinite.
    pub(crate) fn remaining(&self, rules: &Tables, instance: &Instance, tick: u32) -> Option<u32> {
        let last_stack = self.stack_ends[self.stack_ends_of(instance.serial)].last();
        let ends = last_stack.map_or(instance.ends, |last| last.ends);
        let now = self.now_for(&rules.effects[instance.effect.index()], tick);
        (ends != NEVER).then(|| ends.saturating_sub(now))
    }

    /// Adds or takes away one hold on the clock, and says whether that stopped or started it.
    pub(crate) fn count_freeze(&mut self, add: bool, tick: u32) -> bool {
        let head = &mut self.head;
        let was_frozen = head.freezes > 0;
        debug_assert!(add || was_frozen, "a freeze ends that never began");
        head.freezes = if add { head.freezes + 1 } else { head.freezes - 1 };
        let switched = was_frozen != (head.freezes > 0);
        if switched {
            // The clock's reading and its lag add up to the world's tick.
            head.clock = tick - head.clock;
        }
        switched
    }

    /// The world's tick at which it next has something due, as things stand at `tick`.
    pub(super) fn next_wake(&self, rules: &Tables, tick: u32) -> u32 {
        let mut own = self.tasks.iter().map(|task| task.wakes).min().unwrap_or(NEVER);
        let mut world = if self.head.behind.get() { 0 } else { NEVER };
        // The two clocks differ only once the actor has been frozen.
        let apart = self.head.freezes > 0 || self.head.clock > 0;
        for instance in &self.instances {
            let next = instance.ends.min(instance.executes);
            if apart && !rules.effects[instance.effect.index()].world_clock {
                own = own.min(next);
            } else {
                world = world.min(next);
            }
        }
        if self.is_despawned() { NEVER } else { world.min(self.due_at(own, tick)) }
    }

    /// The world's tick at which a timer on its own clock is due, as things stand at `tick`.
    #[inline]
    fn due_at(&self, timer: u32, tick: u32) -> u32 {
        match self.head.freezes {
            0 => timer.saturating_add(self.head.clock),
            _ if timer <= self.head.clock => tick,
            _ => NEVER,
        }
    }
}
