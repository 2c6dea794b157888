//! Applying an effect: the checks in order, then an execution or an instance, then what follows.

use super::World;
use super::meter::Nesting;
use super::records::Instance;
use super::removal::Which;
use crate::def::Side;
use crate::formula::{truth, whole_ticks};
use crate::rules::Tables;
use crate::rules::tables::{Duration, Effect, FollowOn};
use crate::spec::{Details, SpecRef};
use crate::{ActorId, Context, EffectHandle, EffectId, Event, Fault, Num, Refusal, Spec};

/// The serial of the instance that was made or joined, if the effect lasts.
pub(super) type Applied = Result<Option<u32>, Refusal>;

impl World {
    /// Makes a spec at level 1, taking the effect's snapshots of `source` now.
    pub fn spec(&self, effect: EffectId, source: ActorId) -> Spec {
        let mut spec = Spec { effect, source, stacks: 1, level: Num::ONE, ..Spec::default() };
        if let Some(effect) = self.tables().effects.get(effect.index()) {
            self.capture(self.tables(), effect, Side::Source, source, &mut spec.details);
        }
        spec
    }

    /// Applies a spec. For a lasting effect it gives the instance that was made or joined, which
    /// what followed may already have removed.
    pub fn apply(&mut self, spec: &Spec, target: ActorId) -> Result<Option<EffectHandle>, Refusal> {
        let applied = self.act(target, |world, rules, slot| world.apply_spec(rules, spec, slot));
        Ok(applied.ok_or(Refusal::Absent)??.map(|serial| EffectHandle { actor: target, serial }))
    }

    /// Applies an effect at level 1, with nothing else in its spec.
    pub fn apply_effect(
        &mut self,
        effect: EffectId,
        source: ActorId,
        target: ActorId,
    ) -> Result<Option<EffectHandle>, Refusal> {
        self.apply(&self.spec(effect, source), target)
    }

    pub(super) fn apply_spec(&mut self, rules: &Tables, spec: &Spec, slot: usize) -> Applied {
        // A spec can come out of the game's own data, which decoding cannot check.
        let declared = |tag: &crate::Tag| tag.index() < self.room.tags;
        if spec.effect.index() >= rules.effects.len()
            || !spec.details.granted_tags.as_slice().iter().all(declared)
        {
            return Err(Refusal::Absent);
        }
        if spec.overfull != 0 {
            return Err(self.fault(slot, Fault::Capacity).into());
        }
        self.apply_to(rules, SpecRef::of(spec), slot)
    }

    /// Applies an effect with no caller values, taking its snapshots now.
    #[inline]
    pub(super) fn apply_plain(
        &mut self,
        rules: &Tables,
        id: EffectId,
        source: ActorId,
        level: Num,
        context: Option<&Context>,
        slot: usize,
    ) -> Applied {
        let spec = SpecRef { effect: id, source, stacks: 1, duration: 0, level, details: None };
        let effect = &rules.effects[id.index()];
        if context.is_none() && effect.captures.is_empty() {
            return self.apply_to(rules, spec, slot);
        }
        let mut details =
            Details { context: context.copied().unwrap_or_default(), ..Details::default() };
        self.capture(rules, effect, Side::Source, source, &mut details);
        self.apply_to(rules, SpecRef { details: details.some(), ..spec }, slot)
    }

    fn apply_to(&mut self, rules: &Tables, mut spec: SpecRef<'_>, slot: usize) -> Applied {
        if self.actors[slot].is_gone() {
            return Err(Refusal::Absent);
        }
        let effect = &rules.effects[spec.effect.index()];
        if effect.stacking.is_none() {
            spec.stacks = 1;
        }
        let applied = self.nested(slot, Nesting::Application, |world| {
            world.spend(slot)?;
            world.with_target_captures(rules, slot, spec, |world, spec| {
                world.admit(rules, effect, spec, slot)
            })?;
            world.with_target_captures(rules, slot, spec, |world, spec| {
                world.take_effect(rules, effect, spec, slot)
            })
        })?;
        if let Err(reason) = applied
            && !matches!(reason, Refusal::Fault(_) | Refusal::Absent)
        {
            let (effect, source, target) = (spec.effect, spec.source, self.id(slot));
            self.emit(Event::Refused { effect, source, target, reason });
        }
        applied
    }

    #[inline]
    fn with_target_captures<T>(
        &mut self,
        rules: &Tables,
        slot: usize,
        spec: SpecRef<'_>,
        body: impl FnOnce(&mut Self, &SpecRef<'_>) -> T,
    ) -> T {
        let effect = &rules.effects[spec.effect.index()];
        if effect.captures.is_empty() {
            return body(self, &spec);
        }
        let mut details = *spec.details();
        self.capture(rules, effect, Side::Target, self.id(slot), &mut details);
        body(self, &SpecRef { details: details.some(), ..spec })
    }

    pub(super) fn capture(
        &self,
        rules: &Tables,
        effect: &Effect,
        side: Side,
        actor: ActorId,
        into: &mut Details,
    ) {
        for (&(whose, read), capture) in effect.captures.iter().zip(&mut into.captures) {
            if whose == side {
                *capture = self.read(rules, actor, read);
            }
        }
    }

    /// The checks, in order.
    #[inline]
    fn admit(
        &mut self,
        rules: &Tables,
        effect: &Effect,
        spec: &SpecRef<'_>,
        slot: usize,
    ) -> Result<(), Refusal> {
        if rules.uses.immunity {
            self.test_immunity(rules, effect, spec, slot)?;
        }
        let removed_when = effect.removed_when.as_ref();
        self.meter.burn(u64::from(
            effect.requires.cost + effect.source_requires.cost + removed_when.map_or(0, |q| q.cost),
        ));
        if !self.satisfies(slot, &effect.requires)
            || !self.remembered_satisfies(spec.source, &effect.source_requires)
            || removed_when.is_some_and(|query| self.satisfies(slot, query))
        {
            return Err(Refusal::Requirements);
        }
        if effect
            .condition
            .as_ref()
            .is_some_and(|test| !truth(self.compute(rules, slot, spec, test)))
        {
            return Err(Refusal::Condition);
        }
        if effect.chance.as_ref().is_some_and(|chance| {
            self.compute(rules, slot, spec, chance) <= self.draw(slot).fraction()
        }) {
            return Err(Refusal::Chance);
        }
        match &effect.stacking {
            Some(stacking) => self.test_overflow(rules, stacking, spec, slot),
            None => Ok(()),
        }
    }

    fn test_immunity(
        &mut self,
        rules: &Tables,
        effect: &Effect,
        spec: &SpecRef<'_>,
        slot: usize,
    ) -> Result<(), Refusal> {
        let (extra, mut fuel) = (spec.details().asset_tags.as_slice(), 0);
        let stops = |instance: &&Instance| {
            rules.effects[instance.effect.index()].immunity.as_ref().is_some_and(
                |[of_effect, of_source]| {
                    fuel += u64::from(of_effect.cost + of_source.cost);
                    of_effect.holds(|range| range.meets(&effect.asset_tags) || range.meets(extra))
                        && self.remembered_satisfies(spec.source, of_source)
                },
            )
        };
        let by = self.actors[slot].uninhibited().find(stops).map(|instance| instance.effect);
        self.meter.burn(fuel);
        let Some(by) = by else { return Ok(()) };
        self.emit(Event::Immune {
            effect: spec.effect,
            source: spec.source,
            target: self.id(slot),
            by,
        });
        Err(Refusal::Immune)
    }

    #[inline]
    fn take_effect(
        &mut self,
        rules: &Tables,
        effect: &Effect,
        spec: &SpecRef<'_>,
        slot: usize,
    ) -> Applied {
        let serial = if effect.is_instant() {
            self.announce(spec, slot);
            self.cancel_among(rules, slot, &effect.cancels, None);
            let closed_gates = self.closed_gates(effect, spec, slot);
            self.execute_spec(rules, slot, spec, closed_gates);
            None
        } else {
            let outer = self.scratch.cause.replace(spec.source);
            let serial = match self.stack_place(effect, spec, slot) {
                Some(place) => self.reacting(rules, |world| world.join(rules, slot, place, spec)),
                None => self.create(rules, effect, spec, slot),
            };
            self.scratch.cause = outer;
            Some(serial?)
        };
        if let Some(query) = &effect.removes {
            self.remove_all(rules, slot, Which::Tagged(query), None, Some(spec.effect));
        }
        self.follow(rules, slot, spec, &effect.on_applied);
        Ok(serial)
    }

    #[inline]
    fn create(
        &mut self,
        rules: &Tables,
        effect: &Effect,
        spec: &SpecRef<'_>,
        slot: usize,
    ) -> Result<u32, Refusal> {
        if self.actors[slot].is_gone() {
            return Err(Refusal::Absent);
        }
        let stacks = spec.stacks.min(effect.limit());
        if effect.has_stack_ends() && stacks > rules.capacity.stacks {
            return Err(self.fault(slot, Fault::Capacity).into());
        }
        let serial = self.claim(slot, self.actors[slot].instances.len(), self.room.instances)?;
        let mut instance =
            self.describe_application(rules, effect, &SpecRef { stacks, ..*spec }, slot);
        instance.serial = serial;
        instance.inhibited = (!self.satisfies(slot, &effect.ongoing)).into();
        instance.ends = self.timer(slot, effect, instance.duration);
        instance.executes = self.timer(slot, effect, instance.period);

        self.announce(spec, slot);
        let actor = self.edit(slot);
        actor.instances.push(instance);
        actor.replace_details(serial, spec.details);
        if effect.has_stack_ends() {
            self.add_stack_ends(slot, serial, instance.ends, stacks);
        }
        self.reacting(rules, |world| world.start_instance(rules, slot, &instance, spec.details()));
        if effect.execute_on_application
            && let Some(place) = self.actors[slot].instance_place(serial)
        {
            self.execute_instance(rules, slot, place);
        }
        Ok(serial)
    }

    /// The part of an instance that each application decides anew.
    #[inline(always)]
    pub(super) fn describe_application(
        &mut self,
        rules: &Tables,
        effect: &Effect,
        spec: &SpecRef<'_>,
        slot: usize,
    ) -> Instance {
        let duration = match &effect.duration {
            _ if spec.duration != 0 => spec.duration,
            _ if effect.plain_duration_ticks != 0 => effect.plain_duration_ticks,
            Duration::Ticks(ticks) => whole_ticks(self.compute(rules, slot, spec, ticks)),
            Duration::Instant | Duration::Infinite => 0,
        };
        Instance {
            effect: spec.effect,
            source: spec.source,
            level: spec.level,
            stacks: spec.stacks,
            closed_gates: self.closed_gates(effect, spec, slot),
            duration,
            period: effect
                .period
                .as_ref()
                .map_or(0, |period| whole_ticks(self.compute(rules, slot, spec, period))),
            ..Instance::default()
        }
    }

    #[inline]
    pub(super) fn announce(&mut self, spec: &SpecRef<'_>, slot: usize) {
        self.emit(Event::Applied {
            effect: spec.effect,
            source: spec.source,
            target: self.id(slot),
        });
    }

    #[inline]
    fn closed_gates(&mut self, effect: &Effect, spec: &SpecRef<'_>, slot: usize) -> u32 {
        self.meter.burn(effect.gates.iter().flatten().map(|query| u64::from(query.cost)).sum());
        self.test_gates(effect, spec.source, slot)
    }

    /// The bits of the gates whose requirements fail.
    #[inline]
    pub(super) fn test_gates(&self, effect: &Effect, source: ActorId, slot: usize) -> u32 {
        effect.gates.iter().rev().fold(0, |closed, [of_target, of_source]| {
            closed << 1
                | u32::from(
                    !self.satisfies(slot, of_target)
                        || !self.remembered_satisfies(source, of_source),
                )
        })
    }

    /// Applies the effects that follow `spec`.
    #[inline]
    pub(super) fn follow(
        &mut self,
        rules: &Tables,
        slot: usize,
        spec: &SpecRef<'_>,
        list: &[FollowOn],
    ) {
        for follow_on in list {
            if follow_on
                .condition
                .as_ref()
                .is_none_or(|test| truth(self.compute(rules, slot, spec, test)))
            {
                self.apply_further(rules, slot, spec, follow_on.to, follow_on.effect);
            }
        }
    }

    /// Applies an effect with the source, level and context of `spec`, to one of its ends.
    #[inline]
    pub(super) fn apply_further(
        &mut self,
        rules: &Tables,
        slot: usize,
        spec: &SpecRef<'_>,
        to: Side,
        effect: EffectId,
    ) {
        if let Some(slot) = self.end_slot(slot, spec, to) {
            _ = self.apply_plain(
                rules,
                effect,
                spec.source,
                spec.level,
                spec.details.map(|d| &d.context),
                slot,
            );
        }
    }

    #[inline]
    pub(super) fn end_slot(&self, slot: usize, spec: &SpecRef<'_>, side: Side) -> Option<usize> {
        match side {
            Side::Target => Some(slot),
            Side::Source => self.slot(spec.source),
        }
    }
}
