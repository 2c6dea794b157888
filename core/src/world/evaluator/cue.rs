//! What goes into a cue, and the lasting cues that a state implies.

use super::formula::Tally;
use super::modifier::stacked;
use super::scope::Scope;
use crate::rules::tables::EffectCue;
use crate::spec::{Details, SpecRef};
use crate::world::access::Evaluator;
use crate::world::state::actors::Slot;
use crate::world::state::records::{Instance, ManualCue};
use crate::{Cue, CueParams, CuePhase, Num, Tag, TagSet};

/// What a cue has of its own, before the world adds the rest.
#[derive(Clone, Copy)]
pub(crate) struct CueParts {
    pub(crate) params: CueParams,
    level: Num,
    normalized: Num,
    stacks: u32,
    updates: bool,
}

impl CueParts {
    pub(crate) fn of(tag: Tag, spec: &SpecRef<'_>, magnitude: Num) -> Self {
        let params =
            CueParams { tag, source: spec.source, magnitude, context: spec.details().context };
        Self { level: spec.level, stacks: spec.stacks, ..params.into() }
    }

    pub(crate) fn of_effect(cue: &EffectCue, spec: &SpecRef<'_>, magnitude: Num) -> Self {
        let normalize = |[low, high]: [Num; 2]| {
            ((spec.level - low) / (high - low)).settle().clamp(Num::ZERO, Num::ONE)
        };
        Self {
            normalized: cue.levels.map_or(Num::ONE, normalize),
            ..Self::of(cue.tag, spec, magnitude)
        }
    }
}

impl From<CueParams> for CueParts {
    fn from(params: CueParams) -> Self {
        Self { params, level: Num::ONE, normalized: Num::ONE, stacks: 1, updates: false }
    }
}

impl From<&ManualCue> for CueParts {
    fn from(&ManualCue { tag, source, magnitude, context, .. }: &ManualCue) -> Self {
        CueParams { tag, source, magnitude, context }.into()
    }
}

impl Evaluator<'_> {
    pub(crate) fn lasting_cues_of(self, slot: Slot, out: &mut Vec<Cue>) {
        let (actor, start) = (self.actor(slot), out.len());
        if self.is_silent(slot) {
            return;
        }
        let of_effects = actor.uninhibited().flat_map(|instance| {
            let cues = self.rules.effects[instance.effect.index()].cues.iter();
            cues.map(|cue| {
                self.lasting_parts(
                    slot,
                    cue,
                    instance,
                    actor.details_of(instance.serial).unwrap_or(Details::EMPTY),
                    &mut Tally::unmetered(),
                )
            })
        });
        for parts in of_effects.chain(actor.cues.iter().map(CueParts::from)) {
            let mut cue = self.build_cue(slot, CuePhase::WhileActive, &parts);
            let twin = out[start..]
                .iter()
                .rfind(|other| other.tag == cue.tag && other.source == cue.source);
            cue.ordinal = twin.map_or(0, |twin| twin.ordinal + 1);
            out.push(cue);
        }
    }

    /// A lasting cue's magnitude is the sum of the instance's held magnitudes on its attribute.
    pub(crate) fn lasting_parts(
        self,
        slot: Slot,
        cue: &EffectCue,
        instance: &Instance,
        details: &Details,
        tally: &mut Tally,
    ) -> CueParts {
        let (effect, spec) =
            (&self.rules.effects[instance.effect.index()], instance.spec(Some(details)));
        let scope: Scope<'_> = self.spec_scope(slot, &spec);

        let held = effect
            .held
            .iter()
            .filter(|held| Some(held.attribute) == cue.attribute && instance.counts(held));
        let magnitude = held.fold(Num::ZERO, |sum, held| {
            let magnitude = self.value_of(&scope, &held.magnitude, tally);
            sum + stacked(self.rules, effect, held.op, magnitude, instance.stacks)
        });
        let spec = SpecRef { source: instance.cue_source(), ..spec };
        CueParts { updates: cue.updates, ..CueParts::of_effect(cue, &spec, magnitude.settle()) }
    }

    pub(crate) fn is_silent(self, slot: Slot) -> bool {
        self.actor(slot).head.suppress_cues.get()
    }

    pub(crate) fn build_cue(self, slot: Slot, phase: CuePhase, parts: &CueParts) -> Cue {
        let CueParts {
            params: CueParams { tag, source, magnitude, context },
            level,
            normalized,
            stacks,
            updates,
        } = *parts;
        let tags_of = |actor| {
            let mut set = TagSet::default();
            for held in self.actors().remembered(actor).into_iter().flat_map(|actor| &actor.tags) {
                set.insert(&self.rules.names.tags, held.tag);
            }
            set
        };
        let target = self.id(slot);
        Cue {
            tag,
            phase,
            tick: self.tick(),
            source: source.some(),
            target,
            ordinal: 0,
            final_only: self.rules.final_only.iter().any(|range| range.contains(tag)),
            magnitude,
            normalized,
            level,
            stacks,
            updates,
            source_tags: tags_of(source),
            target_tags: tags_of(target),
            context,
        }
    }
}
