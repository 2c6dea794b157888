//! Further applications of a stacking effect, and the ends of its stacks.

use super::World;
use super::cue::CueParts;
use super::records::{Instance, NEVER, StackEnd};
use crate::def::{Expiry, StackDuration};
use crate::rules::Tables;
use crate::rules::tables::{Effect, Stacking};
use crate::spec::{Details, SpecRef};
use crate::{CuePhase, EffectHandle, Event, Fault, Num, Refusal};

impl World {
    /// The place of the instance that an application would join.
    #[inline]
    pub(super) fn stack_place(
        &self,
        effect: &Effect,
        spec: &SpecRef<'_>,
        slot: usize,
    ) -> Option<usize> {
        let by_source = effect.stacking.as_ref()?.by_source;
        let joins = |held: &Instance| {
            held.effect == spec.effect && (!by_source || held.source == spec.source)
        };
        self.actors[slot].instances.iter().position(joins).filter(|_| !self.actors[slot].is_gone())
    }

    pub(super) fn test_overflow(
        &mut self,
        rules: &Tables,
        stacking: &Stacking,
        spec: &SpecRef<'_>,
        slot: usize,
    ) -> Result<(), Refusal> {
        let Some(place) = self.stack_place(&rules.effects[spec.effect.index()], spec, slot) else {
            return Ok(());
        };
        let Instance { serial, stacks, .. } = self.actors[slot].instances[place];
        if stacks < stacking.limit {
            return Ok(());
        }
        let overflow = &stacking.overflow;
        self.follow(rules, slot, spec, &overflow.apply);
        if let Some(tag) = overflow.cue {
            self.raise(rules, slot, CuePhase::Executed, CueParts::of(tag, spec, stacks.into()));
        }
        if overflow.clear {
            self.remove_stacks(rules, slot, serial, None);
        }
        if overflow.clear || overflow.deny { Err(Refusal::Overflow) } else { Ok(()) }
    }

    /// Adds an application to the instance at `place`, whose spec it replaces.
    pub(super) fn join(
        &mut self,
        rules: &Tables,
        slot: usize,
        place: usize,
        spec: &SpecRef<'_>,
    ) -> Result<u32, Refusal> {
        let (old, effect) =
            (self.actors[slot].instances[place], &rules.effects[spec.effect.index()]);
        let stacks = old.stacks.saturating_add(spec.stacks).min(effect.limit());
        if effect.has_stack_ends() && stacks > rules.capacity.stacks {
            return Err(self.fault(slot, Fault::Capacity).into());
        }
        let mut new = self.describe_application(rules, effect, &SpecRef { stacks, ..*spec }, slot);
        (new.serial, new.inhibited, new.granting) = (old.serial, old.inhibited, old.granting);
        if !effect.cues.is_empty() {
            new.keep_cue_source(old.cue_source());
        }
        self.join_timers(slot, effect, &old, &mut new, spec.stacks);

        self.announce(spec, slot);
        self.edit(slot).instances[place] = new;
        let old_details = self.edit(slot).replace_details(old.serial, spec.details);
        if !new.inhibited.get() {
            let [before, after] = [old_details.as_ref().unwrap_or(Details::EMPTY), spec.details()]
                .map(|d| d.granted_tags);
            if before != after {
                self.count_tags(slot, after.as_slice(), true);
                self.count_tags(slot, before.as_slice(), false);
            }
        }
        self.restacked(rules, slot, &new, old.stacks);
        if effect.stacking.as_ref().is_some_and(|stacking| stacking.repeat_cues)
            && !new.inhibited.get()
        {
            for cue in &effect.cues {
                let parts = CueParts::of_effect(cue, spec, Num::from(stacks));
                self.raise(rules, slot, CuePhase::Executed, parts);
            }
        }
        if !new.inhibited.get() {
            self.cancel_among(rules, slot, &effect.cancels, None);
        }
        Ok(old.serial)
    }

    fn join_timers(
        &mut self,
        slot: usize,
        effect: &Effect,
        old: &Instance,
        new: &mut Instance,
        added: u32,
    ) {
        let Some(stacking) = &effect.stacking else { return };
        let fresh = self.timer(slot, effect, new.duration);
        new.ends = match stacking.duration {
            _ if stacking.expiry == Expiry::Each => {
                let added = added.min(new.stacks);
                self.drop_stack_ends(slot, old.serial, old.stacks + added - new.stacks);
                self.add_stack_ends(slot, old.serial, fresh, added)
            }
            StackDuration::Refresh => fresh,
            StackDuration::Keep => old.ends,
            StackDuration::Extend if fresh == NEVER => NEVER,
            StackDuration::Extend => old.ends.saturating_add(new.duration),
        };
        new.executes =
            if stacking.reset_period { self.timer(slot, effect, new.period) } else { old.executes };
    }

    /// Deals with an instance whose duration has run out.
    #[inline]
    pub(super) fn expire(&mut self, rules: &Tables, slot: usize, place: usize) {
        let instance = self.actors[slot].instances[place];
        let effect = &rules.effects[instance.effect.index()];
        let expiry = effect.stacking.as_ref().map_or(Expiry::Clear, |stacking| stacking.expiry);
        let lost = match expiry {
            Expiry::Clear => instance.stacks,
            Expiry::RemoveOne => 1,
            Expiry::Never => 0,
            Expiry::Each => {
                let (actor, now) = (&self.actors[slot], self.now_for(slot, effect));
                actor.stack_ends[actor.stack_ends_of(instance.serial)]
                    .partition_point(|end| end.ends <= now) as u32
            }
        };
        if lost < instance.stacks && expiry != Expiry::Each {
            self.edit(slot).instances[place].ends = self.timer(slot, effect, instance.duration);
        }
        self.lose_stacks(rules, slot, place, lost, true);
    }

    /// Takes stacks from the instance at `place`, and ends it with the last.
    #[inline]
    pub(super) fn lose_stacks(
        &mut self,
        rules: &Tables,
        slot: usize,
        place: usize,
        lost: u32,
        expired: bool,
    ) {
        let mut instance = self.actors[slot].instances[place];
        if lost >= instance.stacks {
            return self.end_instance(rules, slot, place, expired);
        }
        if lost > 0 {
            instance.stacks -= lost;
            instance.ends =
                self.drop_stack_ends(slot, instance.serial, lost).unwrap_or(instance.ends);
            self.edit(slot).instances[place] = instance;
            self.restacked(rules, slot, &instance, instance.stacks + lost);
        }
    }

    fn restacked(&mut self, rules: &Tables, slot: usize, instance: &Instance, old_stacks: u32) {
        if instance.stacks != old_stacks {
            let handle = EffectHandle { actor: self.id(slot), serial: instance.serial };
            self.emit(Event::Stacked { effect: instance.effect, handle, stacks: instance.stacks });
        }
        self.settle(rules, slot, &rules.effects[instance.effect.index()].held_attributes);
    }

    /// Gives the earliest end.
    pub(super) fn add_stack_ends(
        &mut self,
        slot: usize,
        instance: u32,
        ends: u32,
        count: u32,
    ) -> u32 {
        self.meter.burn(u64::from(count) + self.actors[slot].stack_ends.len() as u64 / 4);
        let (new, actor) = (StackEnd { instance, ends }, self.edit(slot));
        let place = actor.stack_ends.partition_point(|held| *held <= new);
        actor.stack_ends.extend(std::iter::repeat_n(new, count as usize));
        actor.stack_ends[place..].rotate_right(count as usize);
        actor.stack_ends[actor.stack_ends_of(instance).start].ends
    }

    /// Drops the earliest ends, and gives the earliest that is left.
    pub(super) fn drop_stack_ends(
        &mut self,
        slot: usize,
        instance: u32,
        count: u32,
    ) -> Option<u32> {
        let actor = self.edit(slot);
        let all = actor.stack_ends_of(instance);
        let dropped = all.len().min(count as usize);
        actor.stack_ends.drain(all.start..all.start + dropped);
        (dropped < all.len()).then(|| actor.stack_ends[all.start].ends)
    }
}
