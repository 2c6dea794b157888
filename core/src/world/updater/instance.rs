//! Putting on and taking off what instances hold, until all agree with the tags.

use super::reactions::Reaction;
use crate::def::OnUninhibit;
use crate::formula::Part;
use crate::rules::tables::Effect;
use crate::serial::InstanceSerial;
use crate::spec::Details;
use crate::world::access::Updater;
use crate::world::evaluator::formula::Tally;
use crate::world::fuel::{self, Fuel};
use crate::world::state::actors::Slot;
use crate::world::state::list::Place;
use crate::world::state::meter::MAX_DEPTH;
use crate::world::state::records::Instance;
use crate::{AttributeId, EffectHandle, Event, Fault};

impl Updater<'_> {
    /// Brings a new instance, which is in its pool, into effect.
    #[inline]
    pub(crate) fn start_instance(&mut self, slot: Slot, instance: &Instance, details: &Details) {
        if instance.inhibited.get() {
            let handle = EffectHandle { actor: self.id(slot), serial: instance.serial };
            self.emit(Event::Inhibited { effect: instance.effect, handle, inhibited: true });
            return self.reconcile(slot, &[]);
        }
        self.switch_instance(slot, instance, details, true);
        self.queue_switch(slot, &self.rules.effects[instance.effect.index()], instance.serial);
        self.finish_reconciling(slot);
    }

    /// Puts on, or takes off, an instance's tags, freeze, modifiers and cues, all together. The
    /// pool already shows it as holding them, or not.
    #[inline]
    fn switch_instance(&mut self, slot: Slot, instance: &Instance, details: &Details, on: bool) {
        let effect = &self.rules.effects[instance.effect.index()];
        self.count_tags(slot, &effect.granted_tags, on);
        self.count_tags(slot, details.granted_tags.as_slice(), on);
        if effect.freezes {
            self.freeze(slot, on);
        }
        self.recompute(slot, &effect.held_attributes, Part::Current, true);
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

    /// Takes an instance out of its pool, with everything that it holds but its abilities. Its
    /// details go into `ended`, which is too large to pass by value.
    #[inline]
    pub(crate) fn detach(&mut self, slot: Slot, place: Place<Instance>, ended: &mut Ended) {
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

    /// Changes the oldest instance that its `removed_when` or `ongoing` says must, until none must.
    fn retest(&mut self, slot: Slot) {
        let mut changes_left = usize::from(MAX_DEPTH) * self.actor(slot).instances.len();
        while let Ok(Some((place, remove))) = self.first_to_change(slot) {
            if changes_left == 0 {
                self.fault(slot, Fault::Depth);
                return;
            }
            changes_left -= 1;
            if remove {
                let mut ended = Ended::new(self.actor(slot).instances[place], false);
                self.detach(slot, place, &mut ended);
                self.queue(slot, Reaction::End(ended));
            } else {
                self.toggle_inhibition(slot, place);
            }
        }
    }

    /// An instance's place, and whether it is to be removed rather than switched.
    fn first_to_change(&mut self, slot: Slot) -> Result<Option<(Place<Instance>, bool)>, Fault> {
        let rules = self.rules;
        if self.actor(slot).is_despawned() {
            return Ok(None);
        }
        let (actor, mut fuel, mut remove) = (self.actor(slot), Fuel::NONE, false);
        let found = actor.instances.place_of(|instance| {
            let effect = &rules.effects[instance.effect.index()];
            let removed_when = effect.removed_when.as_ref();
            fuel +=
                fuel::RETEST + fuel::query(&effect.ongoing) + fuel::optional_query(removed_when);
            remove = removed_when.is_some_and(|query| actor.satisfies(query));
            remove || actor.satisfies(&effect.ongoing) == instance.inhibited.get()
        });
        self.try_charge(slot, fuel + fuel::RETEST_CHANGE * usize::from(found.is_some()))?;
        Ok(found.map(|place| (place, remove)))
    }

    fn toggle_inhibition(&mut self, slot: Slot, place: Place<Instance>) {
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
