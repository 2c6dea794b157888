//! Further applications of a stacking effect, and the ends of its stacks.

use crate::def::{Expiry, StackDuration, StackLevel, StackSource};
use crate::formula::Part;
use crate::rules::tables::{Effect, Stacking};
use crate::serial::InstanceSerial;
use crate::spec::{Details, SpecRef};
use crate::world::access::Engine;
use crate::world::evaluator::cue::CueParts;
use crate::world::fuel;
use crate::world::state::actors::Slot;
use crate::world::state::list::Place;
use crate::world::state::records::{Instance, NEVER};
use crate::{CuePhase, EffectHandle, Event, Limit, Num, Refusal};

impl Engine<'_> {
    /// The place of the instance that an application would join.
    #[inline]
    pub(super) fn stack_place(
        &self,
        effect: &Effect,
        spec: &SpecRef<'_>,
        slot: Slot,
    ) -> Option<Place<Instance>> {
        let Stacking { by_source, level, .. } = *effect.stacking.as_ref()?;
        let joins = |held: &Instance| {
            held.effect == spec.effect
                && (!by_source || held.source == spec.source)
                && (level != StackLevel::Separate || held.level == spec.level)
        };
        self.actor(slot).instances.place_of(joins).filter(|_| !self.actor(slot).is_despawned())
    }

    /// Whether the instance that an application would join takes it: its level and source, then its room.
    pub(super) fn test_stack(
        &mut self,
        stacking: &Stacking,
        spec: &SpecRef<'_>,
        slot: Slot,
    ) -> Result<(), Refusal> {
        let Some(place) = self.stack_place(&self.rules.effects[spec.effect.index()], spec, slot)
        else {
            return Ok(());
        };
        let Instance { serial, stacks, level, source, .. } = self.actor(slot).instances[place];
        if (stacking.level == StackLevel::RefuseLower && spec.level < level)
            || (stacking.source == StackSource::Refuse && spec.source != source)
        {
            return Err(Refusal::Stacking);
        }
        if stacks < stacking.limit {
            return Ok(());
        }
        let overflow = &stacking.overflow;
        self.apply_follow_ons(slot, spec, &overflow.apply);
        if let Some(tag) = overflow.cue {
            self.updater.raise(slot, CuePhase::Executed, CueParts::of(tag, spec, stacks.into()));
        }
        if overflow.clear {
            self.remove_stacks(slot, serial, None);
        }
        if overflow.clear || overflow.deny { Err(Refusal::Overflow) } else { Ok(()) }
    }

    /// Adds an application to the instance at `place`, which then executes if it asks to.
    #[inline]
    pub(super) fn join_instance(
        &mut self,
        effect: &Effect,
        spec: &SpecRef<'_>,
        slot: Slot,
        place: Place<Instance>,
    ) -> Result<InstanceSerial, Refusal> {
        let serial = self.reacting(|engine| engine.add_stacks(slot, place, spec))?;
        if effect.stacking.as_ref().is_some_and(|stacking| stacking.execute)
            && let Some(place) = self.actor(slot).instance_place(serial)
        {
            self.execute_instance(slot, place);
        }
        Ok(serial)
    }

    /// The instance takes the application's spec, but for what its stacking keeps.
    fn add_stacks(
        &mut self,
        slot: Slot,
        place: Place<Instance>,
        spec: &SpecRef<'_>,
    ) -> Result<InstanceSerial, Refusal> {
        let (old, effect) =
            (self.actor(slot).instances[place], &self.rules.effects[spec.effect.index()]);
        let stacks = old.stacks.saturating_add(spec.stacks).min(effect.limit());
        if effect.has_stack_ends() && stacks > self.rules.capacity.stacks {
            return Err(self.updater.exceeded(slot, Limit::Stacks).into());
        }
        let (levels, sources) =
            effect.stacking.as_ref().map(|it| (it.level, it.source)).unwrap_or_default();
        let level = match levels {
            StackLevel::Keep => old.level,
            StackLevel::Highest => old.level.max(spec.level),
            _ => spec.level,
        };
        let keeps_source = sources == StackSource::Keep && spec.source != old.source;
        let mut new = match keeps_source {
            false => self.new_instance(effect, &SpecRef { stacks, level, ..*spec }, slot),
            true => {
                let details = self.actor(slot).details_of(old.serial).copied();
                let kept = SpecRef {
                    stacks,
                    level,
                    duration: spec.duration,
                    ..old.spec(details.as_ref())
                };
                self.new_instance(effect, &kept, slot)
            }
        };
        (new.serial, new.inhibited, new.granting) = (old.serial, old.inhibited, old.granting);
        if !effect.cues.is_empty() {
            new.keep_cue_source(old.cue_source());
        }
        self.join_timers(slot, effect, &old, &mut new, spec.stacks);

        self.emit_applied(spec, slot);
        self.edit(slot).instances[place] = new;
        self.actors_mut().note_source(slot, new.source);
        if !keeps_source {
            self.take_details(slot, &new, spec);
        }
        self.report_stacks(slot, &new, old.stacks);
        if effect.stacking.as_ref().is_some_and(|stacking| stacking.repeat_cues)
            && !new.inhibited.get()
        {
            for cue in &effect.cues {
                let parts = CueParts::of_effect(cue, spec, Num::from(stacks));
                self.updater.raise(slot, CuePhase::Executed, parts);
            }
        }
        if !new.inhibited.get() {
            self.cancel_among(slot, &effect.cancels, None);
        }
        Ok(old.serial)
    }

    /// Gives an instance the details of an application that joins it.
    #[inline]
    fn take_details(&mut self, slot: Slot, instance: &Instance, spec: &SpecRef<'_>) {
        let old_details = self.edit(slot).replace_details(instance.serial, spec.details);
        self.updater.attach_spill(slot, instance.serial, spec.spill);
        if !instance.inhibited.get() {
            let [before, after] = [old_details.as_ref().unwrap_or(Details::EMPTY), spec.details()]
                .map(|d| d.granted_tags);
            if before != after {
                self.updater.count_tags(slot, after.as_slice(), true);
                self.updater.count_tags(slot, before.as_slice(), false);
            }
        }
    }

    fn join_timers(
        &mut self,
        slot: Slot,
        effect: &Effect,
        old: &Instance,
        new: &mut Instance,
        added: u32,
    ) {
        let Some(stacking) = &effect.stacking else { return };
        let fresh = self.updater.timer(slot, effect, new.duration);
        new.ends = match stacking.duration {
            _ if stacking.expiry == Expiry::Each => {
                let added = added.min(new.stacks);
                self.edit(slot).drop_stack_ends(old.serial, old.stacks + added - new.stacks);
                self.add_stack_ends(slot, old.serial, fresh, added)
            }
            StackDuration::Refresh => fresh,
            StackDuration::Keep => old.ends,
            StackDuration::Extend if fresh == NEVER => NEVER,
            StackDuration::Extend => old.ends.saturating_add(new.duration),
        };
        new.executes = if stacking.reset_period {
            self.updater.timer(slot, effect, new.period)
        } else {
            old.executes
        };
    }

    /// Deals with an instance whose duration has run out.
    #[inline]
    pub(crate) fn expire(&mut self, slot: Slot, place: Place<Instance>) {
        let instance = self.actor(slot).instances[place];
        let effect = &self.rules.effects[instance.effect.index()];
        let expiry = effect.stacking.as_ref().map_or(Expiry::Clear, |stacking| stacking.expiry);
        let lost = match expiry {
            Expiry::Clear => instance.stacks,
            Expiry::RemoveOne => 1,
            Expiry::Never => 0,
            Expiry::Each => {
                let actor = self.actor(slot);
                let now = actor.now_for(effect, self.tick());
                actor.stack_ends[actor.stack_ends_of(instance.serial)]
                    .partition_point(|end| end.ends <= now) as u32
            }
        };
        if lost < instance.stacks && expiry != Expiry::Each {
            self.edit(slot).instances[place].ends =
                self.updater.timer(slot, effect, instance.duration);
        }
        self.lose_stacks(slot, place, lost, true);
        // The duration that has just run out may have been overdue, and so longer than its formula.
        if lost == 0 && effect.live_duration {
            self.updater.finish_reconciling(slot);
        }
    }

    /// Takes stacks from the instance at `place`, and ends it with the last.
    #[inline]
    pub(super) fn lose_stacks(
        &mut self,
        slot: Slot,
        place: Place<Instance>,
        lost: u32,
        expired: bool,
    ) {
        let mut instance = self.actor(slot).instances[place];
        if lost >= instance.stacks {
            return self.end_instance(slot, place, expired);
        }
        if lost > 0 {
            instance.stacks -= lost;
            instance.ends =
                self.edit(slot).drop_stack_ends(instance.serial, lost).unwrap_or(instance.ends);
            self.edit(slot).instances[place] = instance;
            self.report_stacks(slot, &instance, instance.stacks + lost);
        }
    }

    fn report_stacks(&mut self, slot: Slot, instance: &Instance, old_stacks: u32) {
        if instance.stacks != old_stacks {
            let handle = EffectHandle { actor: self.id(slot), serial: instance.serial };
            self.emit(Event::Stacked { effect: instance.effect, handle, stacks: instance.stacks });
        }
        let attributes = &self.rules.effects[instance.effect.index()].held_attributes;
        self.updater.recompute(slot, attributes, Part::Current, true);
        if !instance.inhibited.get() {
            self.updater.queue_stack_thresholds(slot, instance, [old_stacks, instance.stacks]);
        }
        self.updater.update_cues(slot, instance, |_| true);
        self.updater.finish_reconciling(slot);
    }

    /// Gives the earliest end.
    pub(super) fn add_stack_ends(
        &mut self,
        slot: Slot,
        instance: InstanceSerial,
        ends: u32,
        count: u32,
    ) -> u32 {
        self.charge(
            fuel::STACK_END * count as usize
                + fuel::STACK_END_SHIFT * (self.actor(slot).stack_ends.len() / 4),
        );
        self.edit(slot).add_stack_ends(instance, ends, count)
    }
}
