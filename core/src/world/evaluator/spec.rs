//! Making specs, and testing their source and target.

use crate::def::Side;
use crate::rules::tables::Effect;
use crate::spec::{Details, SpecRef, Spill};
use crate::tag::TagRange;
use crate::world::access::Evaluator;
use crate::world::state::actors::Slot;
use crate::world::state::records::Run;
use crate::{ActorId, Context, EffectId, Num, Spec, Tag, TagQuery};

impl Evaluator<'_> {
    /// A spec at level 1, with the effect's snapshots of `source`.
    #[inline]
    pub(crate) fn new_spec(self, effect: EffectId, source: ActorId) -> Spec {
        let mut spec = Spec { effect, source, stacks: 1, level: Num::ONE, ..Spec::default() };
        if let Some(effect) = self.rules.effects.get(effect.index()) {
            self.capture(effect, Side::Source, source, &mut spec.details);
        }
        spec
    }

    pub(crate) fn capture(self, effect: &Effect, side: Side, actor: ActorId, into: &mut Details) {
        for (&(whose, read), capture) in effect.captures.iter().zip(&mut into.captures) {
            if whose == side {
                *capture = self.read(actor, read);
            }
        }
    }

    /// The bits of the gates whose requirements fail.
    #[inline]
    pub(crate) fn test_gates(self, effect: &Effect, source: ActorId, slot: Slot) -> u32 {
        effect.gates.iter().rev().fold(0, |closed, [of_target, of_source]| {
            closed << 1
                | u32::from(
                    !self.actor(slot).satisfies(of_target)
                        || !self.remembered_satisfies(source, of_source),
                )
        })
    }

    #[inline]
    pub(crate) fn end_slot(self, slot: Slot, spec: &SpecRef<'_>, side: Side) -> Option<Slot> {
        match side {
            Side::Target => Some(slot),
            Side::Source => self.actors().slot(spec.source),
        }
    }

    /// A spec with a run's level and context, and no caller values yet.
    #[inline]
    pub(crate) fn run_spec(self, slot: Slot, run: &Run, effect: EffectId) -> Spec {
        let mut spec = self.new_spec(effect, self.id(slot));
        (spec.level, spec.details.context) = (run.level, self.run_context(slot, run));
        spec
    }

    /// A caller value that a scope's spec has no room for.
    #[inline]
    pub(crate) fn spilled(self, slot: Slot, spill: Spill, tag: Tag) -> Option<Num> {
        if spill == Spill::None { None } else { self.spills().get(self.actor(slot), spill, tag) }
    }

    pub(crate) fn run_context(self, slot: Slot, run: &Run) -> Context {
        run.context.with_instigator(self.id(slot)).with_ability(run.ability, run.level)
    }

    /// Tests the tags of an actor that may have despawned, or been forgotten and so have none.
    #[inline]
    pub(crate) fn remembered_satisfies(self, actor: ActorId, query: &TagQuery) -> bool {
        query.holds(|range: TagRange| {
            self.actors().remembered(actor).is_some_and(|actor| actor.has(range))
        })
    }
}
