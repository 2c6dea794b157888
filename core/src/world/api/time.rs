//! Ticks and clocks.

use crate::world::state::records::NEVER;
use crate::{ActorId, World};

impl World {
    /// Starts the next tick: runs the periodic executions that are due, then the expiries, then the
    /// abilities whose wait is over. Input and the game's own step follow.
    ///
    /// # Panics
    /// If it is called from an extension.
    pub fn advance(&mut self) {
        // The last tick stays short of `NEVER`, so that a timer set from it is never due.
        self.tick = (self.tick + 1).min(NEVER - 1);
        self.actors.forget_despawned(&self.rules.0, self.tick);
        self.reset_tick();
        self.actors.list_due(self.tick, &mut self.due);
        if !self.due.is_empty() {
            let due = std::mem::take(&mut self.due);
            self.with_engine(|engine| engine.run_phases(&due));
            self.due = due;
        }
    }

    /// Stands in for [`advance`](Self::advance) in a step where time stands still, such as once the
    /// match is over. It empties the events and cues, and leaves the state as it is.
    ///
    /// # Panics
    /// If it is called from an extension.
    pub fn rest(&mut self) {
        self.reset_tick();
    }

    /// An actor's own clock: the ticks for which it has not been frozen. 0 if it is not there.
    pub fn clock(&self, actor: ActorId) -> u32 {
        self.actors.live(actor).map_or(0, |actor| actor.now(self.tick))
    }

    /// Whether an effect holds an actor's clock, so that it will not move on the next tick.
    pub fn is_frozen(&self, actor: ActorId) -> bool {
        self.actors.live(actor).is_some_and(|actor| actor.head.freezes > 0)
    }
}
