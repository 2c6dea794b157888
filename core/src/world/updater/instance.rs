//! Putting on and taking off what instances hold, until all agree with the tags.

use super::reactions::Reaction;
use crate::def::OnUninhibit;
use crate::formula::Part;
use crate::rules::tables::Effect;
use crate::serial::InstanceSerial;
use crate::spec::Details;
use crate::world::access::Updater;
use crate::world::evaluator::formula::Tally;
use crate::world::fuel;
use crate::world::state::actors::Slot;
use crate::world::state::list::Place;
use crate::world::state::records::Instance;
use crate::{AttributeId, EffectHandle, Event};

/// What becomes of the attributes that an instance gives, as it goes on or off.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Attributes {
    Switched,
    /// The instance that it replaces gave them, so they keep their values.
    Kept,
}

impl Updater<'_> {
    /// Brings a new instance, which is in its pool, into effect.
    #[inline]
    pub(crate) fn start_instance(&mut self, slot: Slot, instance: &Instance, details: &Details) {
        self.put_on(slot, instance, details, Attributes::Switched);
        self.finish_reconciling(slot);
    }

    /// As [`start_instance`](Self::start_instance), for one that takes the place of an instance
    /// which has been [taken out](Self::take_out). What both hold never goes off, and never counts twice.
    pub(crate) fn start_in_place_of(
        &mut self,
        slot: Slot,
        instance: &Instance,
        details: &Details,
        old: Ended,
    ) {
        let (was, was_details) = (old.instance, old.details);
        self.queue(slot, Reaction::End(old));
        let attributes = if was.inhibited.get() { Attributes::Switched } else { Attributes::Kept };
        self.put_on(slot, instance, details, attributes);
        if !was.inhibited.get() {
            let details = was_details.as_ref().unwrap_or(Details::EMPTY);
            self.switch_holdings(slot, &was, details, false, Attributes::Switched);
        }
        self.finish_reconciling(slot);
    }

    #[inline(always)]
    fn put_on(
        &mut self,
        slot: Slot,
        instance: &Instance,
        details: &Details,
        attributes: Attributes,
    ) {
        if instance.inhibited.get() {
            let handle = EffectHandle { actor: self.id(slot), serial: instance.serial };
            self.emit(Event::Inhibited { effect: instance.effect, handle, inhibited: true });
            return self.recompute(slot, &[], Part::Current, true);
        }
        self.switch_holdings(slot, instance, details, true, attributes);
        self.switch_cues(slot, instance, details, true);
        self.queue_switch(slot, &self.rules.effects[instance.effect.index()], instance.serial);
    }

    /// Puts on, or takes off, all that an instance holds but its abilities. The pool already shows
    /// it as holding them, or not.
    #[inline]
    fn switch_instance(&mut self, slot: Slot, instance: &Instance, details: &Details, on: bool) {
        self.switch_holdings(slot, instance, details, on, Attributes::Switched);
        self.switch_cues(slot, instance, details, on);
    }

    /// Switches an instance's tags, freeze, attributes and modifiers, all together.
    #[inline]
    fn switch_holdings(
        &mut self,
        slot: Slot,
        instance: &Instance,
        details: &Details,
        on: bool,
        attributes: Attributes,
    ) {
        let effect = &self.rules.effects[instance.effect.index()];
        self.count_tags(slot, &effect.granted_tags, on);
        self.count_tags(slot, details.granted_tags.as_slice(), on);
        if effect.freezes {
            self.freeze(slot, on);
        }
        if effect.granted_attributes.is_empty() || attributes == Attributes::Kept {
            self.recompute(slot, &effect.held_attributes, Part::Current, true);
        } else {
            match on {
                true => self.add_attributes(slot, &effect.granted_attributes),
                false => self.remove_attributes(slot, &effect.granted_attributes),
            }
            self.recompute_in_order(slot, &effect.held_attributes, Part::Current, true);
        }
        if effect.stacking.is_some() {
            let stacks = instance.stacks;
            self.queue_stack_thresholds(slot, instance, if on { [0, stacks] } else { [stacks, 0] });
        }
    }

    /// Queues each stack threshold that lies between two counts of an instance.
    pub(crate) fn queue_stack_thresholds(
        &mut self,
        slot: Slot,
        instance: &Instance,
        [old, new]: [u32; 2],
    ) {
        let Instance { source, level, .. } = *instance;
        for &(stacks, effect) in self.rules.effects[instance.effect.index()].stack_thresholds() {
            if (old >= stacks) != (new >= stacks) && self.try_charge(slot, fuel::THRESHOLD).is_ok()
            {
                self.queue(
                    slot,
                    Reaction::StackThreshold { effect, reached: new >= stacks, source, level },
                );
            }
        }
    }

    #[inline(always)]
    pub(crate) fn switch_cues(
        &mut self,
        slot: Slot,
        instance: &Instance,
        details: &Details,
        on: bool,
    ) {
        if !self.rules.effects[instance.effect.index()].cues.is_empty() {
            self.switch_each_cue(slot, instance, details, on);
        }
    }

    #[inline(never)]
    fn switch_each_cue(&mut self, slot: Slot, instance: &Instance, details: &Details, on: bool) {
        let effect = &self.rules.effects[instance.effect.index()];
        for cue in &effect.cues {
            // The modifiers report their own faults, so only the fuel counts here.
            let mut tally = Tally::default();
            let parts = self.evaluator().lasting_parts(slot, cue, instance, details, &mut tally);
            self.charge(tally.fuel + fuel::CUE_MODIFIER * effect.held.len());
            self.switch_cue(slot, parts, on);
        }
    }

    #[inline]
    fn queue_switch(&mut self, slot: Slot, effect: &Effect, serial: InstanceSerial) {
        if !effect.granted_abilities.is_empty() || !effect.cancels.is_empty() {
            self.queue(slot, Reaction::Switch { serial });
        }
    }

    /// Takes an instance out of its pool, and leaves on what it holds. Its details go into `ended`,
    /// which is too large to pass by value.
    #[inline(always)]
    pub(crate) fn take_out(&mut self, slot: Slot, place: Place<Instance>, ended: &mut Ended) {
        let (actor, expired) = (self.edit(slot), ended.expired);
        let instance = actor.instances.remove(place);
        if !actor.details.is_empty() {
            ended.details = actor.replace_details(instance.serial, None);
        }
        if !actor.stack_ends.is_empty() {
            actor.drop_stack_ends(instance.serial, u32::MAX);
        }
        if !actor.spilled.is_empty() {
            let (spills, actor) = self.spills_and_actor(slot);
            spills.detach(actor, instance.serial);
        }
        let handle = EffectHandle { actor: self.id(slot), serial: instance.serial };
        self.emit(Event::Removed { effect: instance.effect, handle, expired });
    }

    /// [Takes out](Self::take_out) an instance, with everything that it holds but its abilities.
    #[inline(always)]
    pub(crate) fn detach(&mut self, slot: Slot, place: Place<Instance>, ended: &mut Ended) {
        self.take_out(slot, place, ended);
        let instance = ended.instance;
        if instance.inhibited.get() {
            self.recompute(slot, &[], Part::Current, true);
        } else {
            let details = ended.details.as_ref().unwrap_or(Details::EMPTY);
            self.switch_instance(slot, &instance, details, false);
        }
    }

    /// Brings an actor into agreement after its tags or instances changed, and with them the held
    /// modifiers on `attributes`.
    #[inline]
    pub(crate) fn reconcile(&mut self, slot: Slot, attributes: &[AttributeId]) {
        self.recompute(slot, attributes, Part::Current, true);
        self.finish_reconciling(slot);
    }

    #[inline(always)]
    pub(crate) fn finish_reconciling(&mut self, slot: Slot) {
        if self.rules.uses.retests {
            self.retest(slot);
        }
        self.queue_change(slot);
    }

    pub(super) fn toggle_inhibition(&mut self, slot: Slot, place: Place<Instance>) {
        let instance = &mut self.edit(slot).instances[place];
        let inhibited = !instance.inhibited.get();
        instance.inhibited = inhibited.into();
        let instance = *instance;
        let (effect, serial) = (&self.rules.effects[instance.effect.index()], instance.serial);
        let handle = EffectHandle { actor: self.id(slot), serial };
        self.emit(Event::Inhibited { effect: instance.effect, handle, inhibited });

        let details = self.actor(slot).details_of(serial).copied();
        self.switch_instance(
            slot,
            &instance,
            details.as_ref().unwrap_or(Details::EMPTY),
            !inhibited,
        );
        self.queue_switch(slot, effect, serial);
        if !inhibited && effect.on_uninhibit != OnUninhibit::Continue {
            self.restart_period(slot, place);
            if effect.on_uninhibit == OnUninhibit::ExecuteAndReset {
                self.queue(slot, Reaction::Resumption { serial });
            }
        }
    }
}

/// An instance that is out of its pool, and whose consequences are still to come.
#[derive(Debug)]
pub(crate) struct Ended {
    pub(crate) instance: Instance,
    pub(crate) details: Option<Details>,
    pub(crate) expired: bool,
}

impl Ended {
    #[inline]
    pub(crate) fn new(instance: Instance, expired: bool) -> Self {
        Self { instance, details: None, expired }
    }
}
