//! Whether what a waiting script watches for has come.

use crate::ActorId;
use crate::rules::script::Watched;
use crate::world::access::Evaluator;
use crate::world::state::actors::Slot;
use crate::world::state::records::Task;

impl Evaluator<'_> {
    /// Whether a watch is over. It always is once the watched actor has despawned.
    pub(crate) fn is_met(self, watched: ActorId, condition: Watched, task: &Task) -> bool {
        self.actors().live(watched).is_none_or(|actor| match condition {
            Watched::Tag { tag, held } => actor.has(tag) == held,
            Watched::Attribute { attribute, line, .. } => {
                let value = actor.value(self.rules, attribute).current;
                line.map_or(value != task.watched, |line| line.is_reached_by(value))
            }
            Watched::EffectEnded(effect) => {
                actor.instances.iter().all(|instance| instance.effect != effect)
            }
        })
    }

    pub(crate) fn must_interrupt(self, slot: Slot, task: &Task) -> bool {
        task.timeline(self.rules)
            .and_then(|timeline| timeline.interrupted_by.as_ref())
            .is_some_and(|query| self.actor(slot).satisfies(query))
    }
}
