//! Raising cues, and the lasting cues that a state implies.

use super::World;
use super::eval::{Scope, Tally};
use super::meter::MAX_CUES;
use super::modifier::stacked;
use super::records::{Instance, ManualCue};
use crate::rules::Tables;
use crate::rules::tables::EffectCue;
use crate::spec::{Details, SpecRef};
use crate::{ActorId, Context, Cue, CueHandle, CuePhase, Event, Fault, Num, Tag, TagSet};

/// A cue that the game raises itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CueParams {
    tag: Tag,
    source: ActorId,
    magnitude: Num,
    context: Context,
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

/// What a cue has of its own, before the world adds the rest.
#[derive(Clone, Copy)]
pub(super) struct CueParts {
    params: CueParams,
    level: Num,
    normalized: Num,
}

impl CueParts {
    pub(super) fn of(tag: Tag, spec: &SpecRef<'_>, magnitude: Num) -> Self {
        let params =
            CueParams { tag, source: spec.source, magnitude, context: spec.details().context };
        Self { level: spec.level, ..params.into() }
    }

    pub(super) fn of_effect(cue: &EffectCue, spec: &SpecRef<'_>, magnitude: Num) -> Self {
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
        Self { params, level: Num::ONE, normalized: Num::ONE }
    }
}

impl From<&ManualCue> for CueParts {
    fn from(&ManualCue { tag, source, magnitude, context, .. }: &ManualCue) -> Self {
        CueParams { tag, source, magnitude, context }.into()
    }
}

impl World {
    /// Raises a one-shot cue on an actor.
    pub fn cue(&mut self, target: ActorId, cue: impl Into<CueParams>) {
        let parts = cue.into().into();
        self.act(target, |world, rules, slot| world.raise(rules, slot, CuePhase::Executed, parts));
    }

    /// Starts a lasting cue on an actor, unless its pool is full.
    pub fn add_cue(&mut self, target: ActorId, cue: impl Into<CueParams>) -> Option<CueHandle> {
        let cue = cue.into();
        let serial =
            self.act(target, |world, rules, slot| world.add_manual_cue(rules, slot, cue, 0))??;
        Some(CueHandle { actor: target, serial })
    }

    /// Stops one manual cue, if it is still there.
    pub fn remove_cue(&mut self, handle: CueHandle) {
        self.act(handle.actor, |world, rules, slot| {
            world.remove_manual_cues(rules, slot, |cue| cue.serial == handle.serial)
        });
    }

    /// Stops all of an actor's manual cues.
    pub fn remove_cues(&mut self, actor: ActorId) {
        self.act(actor, |world, rules, slot| world.remove_manual_cues(rules, slot, |_| true));
    }

    /// Silences all of an actor's cues, or lets them be heard again.
    pub fn suppress_cues(&mut self, actor: ActorId, suppress: bool) {
        self.act(actor, |world, rules, slot| world.set_suppressed(rules, slot, suppress));
    }

    /// Appends the cues that should be playing now, each in the while-active phase: what a late
    /// joiner, a seek or a rollback needs.
    pub fn lasting_cues(&self, out: &mut Vec<Cue>) {
        (0..self.actors.len()).for_each(|slot| self.lasting_cues_of(self.tables(), slot, out));
    }

    pub(super) fn set_suppressed(&mut self, rules: &Tables, slot: usize, suppress: bool) {
        if self.actors[slot].head.suppress_cues.get() == suppress {
            return;
        }
        self.edit(slot).head.suppress_cues = false.into();
        let (mut cues, phase) = (
            std::mem::take(&mut self.cues),
            if suppress { CuePhase::Removed } else { CuePhase::WhileActive },
        );
        let start = cues.len();
        self.lasting_cues_of(rules, slot, &mut cues);
        for (cue, index) in cues[start..].iter_mut().zip(start as u32..) {
            cue.phase = phase;
            self.emit(Event::Cue { target: cue.target, tag: cue.tag, phase, index });
        }
        self.cues = cues;
        self.edit(slot).head.suppress_cues = suppress.into();
    }

    fn lasting_cues_of(&self, rules: &Tables, slot: usize, out: &mut Vec<Cue>) {
        let (actor, start) = (&self.actors[slot], out.len());
        if self.is_silent(slot) {
            return;
        }
        let of_effects = actor.uninhibited().flat_map(|instance| {
            let cues = rules.effects[instance.effect.index()].cues.iter();
            cues.map(|cue| {
                self.lasting_parts(
                    rules,
                    slot,
                    cue,
                    instance,
                    actor.details_of(instance.serial).unwrap_or(Details::EMPTY),
                    &mut Tally::unmetered(),
                )
            })
        });
        for parts in of_effects.chain(actor.cues.iter().map(CueParts::from)) {
            let mut cue = self.build_cue(rules, slot, CuePhase::WhileActive, &parts);
            let twin = out[start..]
                .iter()
                .rfind(|other| other.tag == cue.tag && other.source == cue.source);
            cue.ordinal = twin.map_or(0, |twin| twin.ordinal + 1);
            out.push(cue);
        }
    }

    /// A lasting cue's magnitude is the sum of the instance's held magnitudes on its attribute.
    pub(super) fn lasting_parts(
        &self,
        rules: &Tables,
        slot: usize,
        cue: &EffectCue,
        instance: &Instance,
        details: &Details,
        tally: &mut Tally,
    ) -> CueParts {
        let (effect, spec) =
            (&rules.effects[instance.effect.index()], instance.spec(Some(details)));
        let scope: Scope<'_> = self.spec_scope(slot, &spec);

        let held = effect
            .held
            .iter()
            .filter(|held| Some(held.attribute) == cue.attribute && instance.counts(held));
        let magnitude = held.fold(Num::ZERO, |sum, held| {
            let magnitude = self.measure(rules, &scope, &held.magnitude, tally);
            sum + stacked(rules, effect, held.op, magnitude, instance.stacks)
        });
        CueParts::of_effect(
            cue,
            &SpecRef { source: instance.cue_source(), ..spec },
            magnitude.settle(),
        )
    }

    pub(super) fn add_manual_cue(
        &mut self,
        rules: &Tables,
        slot: usize,
        cue: CueParams,
        run: u32,
    ) -> Option<u32> {
        let CueParams { tag, source, magnitude, context } = cue;
        if tag.index() >= self.room.tags {
            return None;
        }
        let serial = self.claim(slot, self.actors[slot].cues.len(), self.room.cues).ok()?;
        self.edit(slot).cues.push(ManualCue {
            serial,
            run,
            source,
            tag,
            padding: 0,
            magnitude,
            context,
        });
        self.switch_cue(rules, slot, cue.into(), true);
        Some(serial)
    }

    pub(super) fn remove_manual_cues(
        &mut self,
        rules: &Tables,
        slot: usize,
        which: impl Fn(&ManualCue) -> bool,
    ) {
        while let Some(place) = self.actors[slot].cues.iter().position(&which) {
            let cue = self.edit(slot).cues.remove(place);
            self.switch_cue(rules, slot, (&cue).into(), false);
        }
    }

    /// Reports that a lasting cue has started or stopped. The state already shows it so.
    pub(super) fn switch_cue(&mut self, rules: &Tables, slot: usize, parts: CueParts, on: bool) {
        let (actor, CueParams { tag, source, .. }) = (&self.actors[slot], parts.params);
        let has_it = |held: &&Instance| {
            held.cue_source() == source
                && rules.effects[held.effect.index()].cues.iter().any(|cue| cue.tag == tag)
        };
        let manual = actor.cues.iter().filter(|cue| cue.tag == tag && cue.source == source).count();
        let twins = (actor.uninhibited().filter(has_it).count() + manual) as u32;
        self.meter.burn((actor.instances.len() + actor.cues.len()) as u64);
        // Twins are numbered from 0 without gaps, so the highest number comes and goes.
        if on {
            self.raise_numbered(rules, slot, CuePhase::Active, &parts, twins - 1);
            self.raise_numbered(rules, slot, CuePhase::WhileActive, &parts, twins - 1);
        } else {
            self.raise_numbered(rules, slot, CuePhase::Removed, &parts, twins);
        }
    }

    pub(super) fn raise(&mut self, rules: &Tables, slot: usize, phase: CuePhase, parts: CueParts) {
        self.raise_numbered(rules, slot, phase, &parts, 0);
    }

    fn raise_numbered(
        &mut self,
        rules: &Tables,
        slot: usize,
        phase: CuePhase,
        parts: &CueParts,
        ordinal: u32,
    ) {
        if self.is_silent(slot) {
            return;
        }
        if self.cues.len() >= MAX_CUES {
            self.fault(slot, Fault::Budget);
            return;
        }
        let cue = Cue { ordinal, ..self.build_cue(rules, slot, phase, parts) };
        let tags = |actor| self.remembered(actor).map_or(0, |actor| actor.tags.len() as u64);
        self.meter.burn(64 + 8 * (tags(cue.target) + tags(parts.params.source)));
        self.emit(Event::Cue {
            target: cue.target,
            tag: cue.tag,
            phase,
            index: self.cues.len() as u32,
        });
        self.cues.push(cue);
    }

    fn is_silent(&self, slot: usize) -> bool {
        self.actors[slot].head.suppress_cues.get()
    }

    fn build_cue(&self, rules: &Tables, slot: usize, phase: CuePhase, parts: &CueParts) -> Cue {
        let CueParts { params: CueParams { tag, source, magnitude, context }, level, normalized } =
            *parts;
        let tags_of = |actor| {
            let mut set = TagSet::default();
            for held in self.remembered(actor).into_iter().flat_map(|actor| &actor.tags) {
                set.insert(&rules.names.tags, held.tag);
            }
            set
        };
        let target = self.id(slot);
        Cue {
            tag,
            phase,
            tick: self.head.tick,
            source: source.some(),
            target,
            ordinal: 0,
            final_only: rules.final_only.iter().any(|range| range.contains(tag)),
            magnitude,
            normalized,
            level,
            source_tags: tags_of(source),
            target_tags: tags_of(target),
            context,
        }
    }
}
