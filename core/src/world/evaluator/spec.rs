//! Making specs, and testing their source and target.

use crate::def::Side;
use crate::rules::tables::Effect;
use crate::spec::{Details, SpecRef};
use crate::tag::TagRange;
use crate::world::access::Evaluator;
use crate::world::state::actors::Slot;
use crate::world::state::records::Run;
use crate::{ActorId, Context, EffectId, Num, Spec, TagQuery};

impl Evaluator<'_> {
    /// A spec at level 1, with the effect's snapshots of `source`.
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

    /// The spec of a run's cost or cooldown.
    pub(crate) fn payment_spec(self, slot: Slot, run: &Run, effect: EffectId) -> Spec {
        run.values.iter().fold(self.run_spec(slot, run, effect), |spec, (tag, value)| {
            spec.with_value(tag, value)
        })
    }

    /// A spec with a run's level, context and row.
    pub(crate) fn run_spec(self, slot: Slot, run: &Run, effect: EffectId) -> Spec {
        let spec = self
            .new_spec(effect, self.id(slot))
            .with_level(run.level)
            .with_context(self.run_context(slot, run));
        let reads =
            |tag| self.rules.effects.get(effect.index()).is_some_and(|effect| effect.may_read(tag));
        let row =
            self.rules.abilities[run.ability.index()].row.iter().filter(|&&(tag, _)| reads(tag));
        row.fold(spec, |spec, &(tag, value)| spec.with_value(tag, value))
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
