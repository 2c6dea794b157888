//! Input, gameplay events and the other things that a game tells its scripts.

use crate::{AbilityId, Activation, ActorId, GameplayEvent, World};

impl World {
    /// Gives an actor its input bits for this tick. From the lowest bit that changed, each press or
    /// release ends the waits for it, and a press that ended none starts the abilities bound to it.
    pub fn input(&mut self, actor: ActorId, bits: u64, activation: &Activation) {
        if self.actors.live(actor).is_none_or(|actor| actor.head.input == bits) {
            return;
        }
        self.with_actor(actor, |engine, slot| {
            let mut changed = engine.actor(slot).head.input ^ bits;
            while changed != 0 && !engine.actor(slot).is_despawned() {
                let bit = changed & changed.wrapping_neg();
                changed ^= bit;
                engine.input_edge(slot, bit, bits & bit != 0, activation);
            }
        });
    }

    /// Sends a gameplay event to an actor: it ends the waits for it, then triggers abilities.
    pub fn send(&mut self, actor: ActorId, event: &GameplayEvent) {
        self.with_actor(actor, |engine, slot| engine.deliver(slot, event));
    }

    /// Lets the scripts that wait for an actor to confirm their targets find them now.
    pub fn confirm_targets(&mut self, actor: ActorId) {
        self.with_actor(actor, |engine, slot| engine.answer_targeting(slot, true));
    }

    /// Tells the scripts that wait for an actor to confirm their targets that it will not.
    pub fn cancel_targets(&mut self, actor: ActorId) {
        self.with_actor(actor, |engine, slot| engine.answer_targeting(slot, false));
    }

    /// The ability whose timeline an actor is playing, and the frame, from 1.
    pub fn timeline(&self, actor: ActorId) -> Option<(AbilityId, u32)> {
        let actor = self.actors.live(actor)?;
        let task = actor.tasks.iter().rfind(|task| task.timeline != 0)?;
        Some((
            task.ability,
            actor.now(self.tick).saturating_sub(task.timeline_since).saturating_add(1),
        ))
    }

    /// Interrupts the timeline that an actor is playing.
    pub fn interrupt_timeline(&mut self, actor: ActorId) {
        self.with_actor(actor, |engine, slot| engine.interrupt_timelines(slot, None));
    }
}
