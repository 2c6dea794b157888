//! Applying an effect: the checks in order, then an execution or an instance, then what follows.

use crate::def::{Replaces, Side};
use crate::formula::{truth, whole_ticks};
use crate::rules::tables::{Duration, Effect, LiveTests};
use crate::serial::InstanceSerial;
use crate::spec::{Details, SpecRef, Spill};
use crate::world::access::Engine;
use crate::world::evaluator::formula::Tally;
use crate::world::evaluator::live::Standing;
use crate::world::fuel::{self, Fuel};
use crate::world::state::actors::Slot;
use crate::world::state::list::Place;
use crate::world::state::meter::Nesting;
use crate::world::state::records::Instance;
use crate::world::updater::instance::Ended;
use crate::{ActorId, Context, EffectId, Event, Limit, Num, Refusal, Spec, Tag, Which};

/// The serial of the instance that was made or joined, if the effect lasts.
pub(crate) type Applied = Result<Option<InstanceSerial>, Refusal>;

impl Engine<'_> {
    pub(crate) fn apply_spec(&mut self, spec: &Spec, spill: Spill, slot: Slot) -> Applied {
        let rules = self.rules;
        // A spec can come out of the game's own data, which decoding cannot check.
        let declared = |tag: &Tag| tag.index() < self.sizes().tags;
        if spec.effect.index() >= rules.effects.len()
            || !spec.details.granted_tags.as_slice().iter().all(declared)
        {
            return Err(Refusal::Absent);
        }
        if spec.overfull != 0 {
            return Err(self.updater.exceeded(slot, Limit::Spec).into());
        }
        self.apply_to(SpecRef { spill, ..SpecRef::of(spec) }, slot)
    }

    /// Applies an effect with no caller values, taking its snapshots now.
    #[inline]
    pub(crate) fn apply_plain(
        &mut self,
        id: EffectId,
        source: ActorId,
        level: Num,
        context: Option<&Context>,
        slot: Slot,
    ) -> Applied {
        let spec = SpecRef {
            effect: id,
            source,
            stacks: 1,
            duration: 0,
            level,
            details: None,
            spill: Spill::None,
        };
        let effect = &self.rules.effects[id.index()];
        if context.is_none() && effect.captures.is_empty() {
            return self.apply_to(spec, slot);
        }
        let mut details =
            Details { context: context.copied().unwrap_or_default(), ..Details::default() };
        self.evaluator().capture(effect, Side::Source, source, &mut details);
        self.apply_to(SpecRef { details: details.some(), ..spec }, slot)
    }

    fn apply_to(&mut self, mut spec: SpecRef<'_>, slot: Slot) -> Applied {
        if self.actor(slot).is_despawned() {
            return Err(Refusal::Absent);
        }
        let effect = &self.rules.effects[spec.effect.index()];
        if effect.stacking.is_none() {
            spec.stacks = 1;
        }
        let applied = self.nested(slot, Nesting::Application, |engine| {
            engine.updater.take_step(slot)?;
            if effect.has_checks || engine.rules.uses.immunity {
                engine.with_target_captures((effect, slot), spec, |engine, spec| {
                    engine.check_application(effect, spec, slot)
                })?;
            }
            engine.with_target_captures((effect, slot), spec, |engine, spec| {
                engine.take_effect(effect, spec, slot)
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

    #[inline(always)]
    fn with_target_captures<T>(
        &mut self,
        (effect, slot): (&Effect, Slot),
        spec: SpecRef<'_>,
        body: impl FnOnce(&mut Self, &SpecRef<'_>) -> T,
    ) -> T {
        let (mut details, mut spec) = (None, spec);
        if !effect.captures.is_empty() {
            let details = details.insert(*spec.details());
            self.evaluator().capture(effect, Side::Target, self.id(slot), details);
            spec.details = details.some();
        }
        body(self, &spec)
    }

    /// The checks, in order.
    #[inline(never)]
    fn check_application(
        &mut self,
        effect: &Effect,
        spec: &SpecRef<'_>,
        slot: Slot,
    ) -> Result<(), Refusal> {
        if self.rules.uses.immunity {
            self.test_immunity(effect, spec, slot)?;
        }
        let removed_when = effect.removed_when.as_ref();
        self.charge(
            fuel::query(&effect.requires)
                + fuel::query(&effect.source_requires)
                + fuel::optional_query(removed_when),
        );
        if !self.actor(slot).satisfies(&effect.requires)
            || !self.evaluator().remembered_satisfies(spec.source, &effect.source_requires)
            || removed_when.is_some_and(|query| self.actor(slot).satisfies(query))
            || self.standing(effect, spec, slot) == Standing::Removed
        {
            return Err(Refusal::Requirements);
        }
        if effect
            .condition
            .as_ref()
            .is_some_and(|test| !truth(self.updater.compute(slot, spec, test)))
        {
            return Err(Refusal::Condition);
        }
        if effect.chance.as_ref().is_some_and(|chance| {
            self.updater.compute(slot, spec, chance) <= self.updater.draw(slot).fraction()
        }) {
            return Err(Refusal::Chance);
        }
        match &effect.stacking {
            Some(stacking) => self.test_stack(stacking, spec, slot),
            None => Ok(()),
        }
    }

    /// What an effect's live tests say of an application.
    #[inline(always)]
    fn standing(&mut self, effect: &Effect, spec: &SpecRef<'_>, slot: Slot) -> Standing {
        effect.live_tests.as_ref().map_or(Standing::On, |tests| self.test_live(tests, spec, slot))
    }

    #[inline(never)]
    fn test_live(&mut self, tests: &LiveTests, spec: &SpecRef<'_>, slot: Slot) -> Standing {
        let (evaluator, mut tally) = (self.evaluator(), Tally::default());
        let standing =
            evaluator.standing(tests, false, &evaluator.spec_scope(slot, spec), &mut tally);
        self.updater.apply_tally(slot, tally);
        standing
    }

    fn test_immunity(
        &mut self,
        effect: &Effect,
        spec: &SpecRef<'_>,
        slot: Slot,
    ) -> Result<(), Refusal> {
        let rules = self.rules;
        let (extra, mut fuel) = (spec.details().asset_tags.as_slice(), Fuel::NONE);
        let stops = |instance: &&Instance| {
            rules.effects[instance.effect.index()].immunity.as_ref().is_some_and(
                |[of_effect, of_source]| {
                    fuel += fuel::query(of_effect) + fuel::query(of_source);
                    of_effect.holds(|range| range.meets(&effect.asset_tags) || range.meets(extra))
                        && self.evaluator().remembered_satisfies(spec.source, of_source)
                },
            )
        };
        let by = self.actor(slot).uninhibited().find(stops).map(|instance| instance.effect);
        self.charge(fuel);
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
    fn take_effect(&mut self, effect: &Effect, spec: &SpecRef<'_>, slot: Slot) -> Applied {
        let serial = if effect.is_instant() {
            self.emit_applied(spec, slot);
            self.cancel_among(slot, &effect.cancels, None);
            let closed_gates = self.closed_gates(effect, spec, slot);
            self.execute_spec(slot, spec, closed_gates);
            None
        } else {
            let outer = self.reactions().source.replace(spec.source);
            let serial = match self.stack_place(effect, spec, slot) {
                Some(place) => self.join_instance(effect, spec, slot, place),
                None => self.add_instance(effect, spec, slot),
            };
            self.reactions().source = outer;
            Some(serial?)
        };
        if let Some(query) = &effect.removes {
            self.remove_all(slot, Which::Tagged(query), None, Some(spec.effect));
        }
        self.apply_follow_ons(slot, spec, &effect.on_applied);
        effect.sends.iter().for_each(|sent| self.send_event(slot, spec, sent));
        Ok(serial)
    }

    #[inline]
    fn add_instance(
        &mut self,
        effect: &Effect,
        spec: &SpecRef<'_>,
        slot: Slot,
    ) -> Result<InstanceSerial, Refusal> {
        if self.actor(slot).is_despawned() {
            return Err(Refusal::Absent);
        }
        let stacks = spec.stacks.min(effect.limit());
        if effect.has_stack_ends() && stacks > self.rules.capacity.stacks {
            return Err(self.updater.exceeded(slot, Limit::Stacks).into());
        }
        let replaced = effect.replaces.and_then(|which| {
            self.actor(slot).instances.place_of(|old| {
                old.effect == spec.effect && (which == Replaces::Any || old.source == spec.source)
            })
        });
        let serial = match replaced {
            Some(_) => self.updater.next_serial(slot)?,
            None => self.updater.new_serial::<Instance>(slot)?,
        };
        let mut instance = self.new_instance(effect, &SpecRef { stacks, ..*spec }, slot);
        instance.serial = serial;
        let is_on = self.actor(slot).satisfies(&effect.ongoing)
            && self.standing(effect, &SpecRef { stacks, ..*spec }, slot) == Standing::On;
        instance.inhibited = (!is_on).into();
        instance.ends = self.updater.timer(slot, effect, instance.duration);
        instance.executes = self.updater.timer(slot, effect, instance.period);

        self.emit_applied(spec, slot);
        match replaced {
            None => {
                self.push_instance(effect, spec, slot, &instance);
                self.reacting(|engine| {
                    engine.updater.start_instance(slot, &instance, spec.details())
                });
            }
            Some(place) => self.replace_instance(effect, spec, (slot, place), &instance),
        }
        if effect.execute_on_application
            && let Some(place) = self.actor(slot).instance_place(serial)
        {
            self.execute_instance(slot, place);
        }
        Ok(serial)
    }

    #[inline(always)]
    fn push_instance(
        &mut self,
        effect: &Effect,
        spec: &SpecRef<'_>,
        slot: Slot,
        instance: &Instance,
    ) {
        let Instance { serial, stacks, .. } = *instance;
        let actor = self.edit(slot);
        actor.instances.push(*instance);
        if spec.details.is_some() {
            actor.replace_details(serial, spec.details);
        }
        self.actors_mut().note_source(slot, instance.source);
        if spec.spill != Spill::None {
            self.updater.attach_spill(slot, serial, spec.spill);
        }
        if effect.has_stack_ends() {
            self.add_stack_ends(slot, serial, instance.ends, stacks);
        }
    }

    /// The old instance's cues stop before the new one's start, so that the two are never twins.
    #[inline(never)]
    fn replace_instance(
        &mut self,
        effect: &Effect,
        spec: &SpecRef<'_>,
        (slot, place): (Slot, Place<Instance>),
        instance: &Instance,
    ) {
        let mut old = Ended::new(self.actor(slot).instances[place], false);
        self.updater.take_out(slot, place, &mut old);
        if !old.instance.inhibited.get() {
            self.updater.switch_cues(
                slot,
                &old.instance,
                old.details.as_ref().unwrap_or(Details::EMPTY),
                false,
            );
        }
        self.push_instance(effect, spec, slot, instance);
        self.reacting(|engine| {
            engine.updater.start_in_place_of(slot, instance, spec.details(), old)
        });
    }

    /// The part of an instance that each application decides anew.
    #[inline(always)]
    pub(super) fn new_instance(
        &mut self,
        effect: &Effect,
        spec: &SpecRef<'_>,
        slot: Slot,
    ) -> Instance {
        let duration = match &effect.duration {
            _ if spec.duration != 0 && !effect.live_duration => spec.duration,
            _ if effect.plain_duration_ticks != 0 => effect.plain_duration_ticks,
            Duration::Ticks(ticks) => whole_ticks(self.updater.compute(slot, spec, ticks)),
            Duration::Instant | Duration::Infinite => 0,
        };
        Instance {
            effect: spec.effect,
            source: spec.source,
            level: spec.level,
            stacks: spec.stacks,
            closed_gates: self.closed_gates(effect, spec, slot),
            duration,
            period: match &effect.period {
                Some(period) => whole_ticks(self.updater.compute(slot, spec, period)),
                None => 0,
            },
            ..Instance::default()
        }
    }

    #[inline]
    pub(super) fn emit_applied(&mut self, spec: &SpecRef<'_>, slot: Slot) {
        self.emit(Event::Applied {
            effect: spec.effect,
            source: spec.source,
            target: self.id(slot),
        });
    }

    #[inline]
    fn closed_gates(&mut self, effect: &Effect, spec: &SpecRef<'_>, slot: Slot) -> u32 {
        if effect.gates.is_empty() {
            return 0;
        }
        self.charge(effect.gates.iter().flatten().map(fuel::query).sum());
        self.evaluator().test_gates(effect, spec.source, slot)
    }
}
