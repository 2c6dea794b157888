//! The cues that a game raises itself.

use crate::serial::{RunSerial, Serial};
use crate::{ActorId, Context, Cue, CueHandle, CuePhase, Num, Tag, World};

/// A cue that the game raises itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CueParams {
    pub(crate) tag: Tag,
    pub(crate) source: ActorId,
    pub(crate) magnitude: Num,
    pub(crate) context: Context,
}

impl CueParams {
    /// A cue with no source and no parameters.
    pub fn new(tag: Tag) -> Self {
        Self { tag, source: ActorId::default(), magnitude: Num::ZERO, context: Context::new() }
    }

    /// Says who caused it.
    #[must_use]
    pub fn with_source(self, source: ActorId) -> Self {
        Self { source, ..self }
    }

    /// Says how much.
    #[must_use]
    pub fn with_magnitude(self, magnitude: impl Into<Num>) -> Self {
        Self { magnitude: magnitude.into(), ..self }
    }

    /// Gives its location and other circumstances.
    #[must_use]
    pub fn with_context(self, context: Context) -> Self {
        Self { context, ..self }
    }
}

impl From<Tag> for CueParams {
    fn from(tag: Tag) -> Self {
        Self::new(tag)
    }
}

impl World {
    /// Raises a one-shot cue on an actor.
    pub fn cue(&mut self, target: ActorId, cue: impl Into<CueParams>) {
        let parts = cue.into().into();
        self.with_actor(target, |engine, slot| {
            engine.updater.raise(slot, CuePhase::Executed, parts)
        });
    }

    /// Starts a lasting cue on an actor, unless its pool is full.
    pub fn add_cue(&mut self, target: ActorId, cue: impl Into<CueParams>) -> Option<CueHandle> {
        let cue = cue.into();
        let serial = self.with_actor(target, |engine, slot| {
            engine.updater.add_manual_cue(slot, cue, RunSerial::NONE)
        })??;
        Some(CueHandle { actor: target, serial })
    }

    /// Stops one manual cue, if it is still there.
    pub fn remove_cue(&mut self, handle: CueHandle) {
        self.with_actor(handle.actor, |engine, slot| {
            engine.updater.remove_manual_cues(slot, |cue| cue.serial == handle.serial)
        });
    }

    /// Stops all of an actor's manual cues.
    pub fn remove_cues(&mut self, actor: ActorId) {
        self.with_actor(actor, |engine, slot| engine.updater.remove_manual_cues(slot, |_| true));
    }

    /// Silences all of an actor's cues, or lets them be heard again.
    pub fn suppress_cues(&mut self, actor: ActorId, suppress: bool) {
        self.with_actor(actor, |engine, slot| engine.updater.set_suppressed(slot, suppress));
    }

    /// Appends the cues that should be playing now, each in the while-active phase: what a late
    /// joiner, a seek or a rollback needs.
    pub fn lasting_cues(&self, out: &mut Vec<Cue>) {
        let of_effects = self.tables().uses.lasting_cues;
        for slot in self.actors.slots() {
            if of_effects || !self.actors[slot].cues.is_empty() {
                self.evaluator().lasting_cues_of(slot, out);
            }
        }
    }
}
