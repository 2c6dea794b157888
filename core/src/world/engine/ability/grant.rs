//! The abilities that an actor has: given, taken back, and started by its tags.

use crate::def::OnEffectEnd;
use crate::rules::tables;
use crate::serial::{GrantSerial, InstanceSerial, Serial};
use crate::world::access::Engine;
use crate::world::fuel;
use crate::world::state::actors::Slot;
use crate::world::state::records::{Grant, InputBit, Instance};
use crate::{AbilityId, Activation, GrantOptions};

impl Engine<'_> {
    /// `giver` is an instance's serial, and the place in its effect's list.
    pub(crate) fn add_grant(
        &mut self,
        slot: Slot,
        id: AbilityId,
        options: GrantOptions,
        giver: Option<(InstanceSerial, u8)>,
    ) -> Option<GrantSerial> {
        if self.actor(slot).is_despawned() {
            return None;
        }
        let serial = self.updater.new_serial::<Grant>(slot).ok()?;
        let (ability, (giver, place)) =
            (&self.rules.abilities[id.index()], giver.unwrap_or_default());
        let present = self.present_triggers(ability, slot);
        self.edit(slot).grants.push(Grant {
            serial,
            giver,
            level: options.level.unwrap_or_default(),
            ability: id,
            present,
            place,
            has_level: options.level.is_some().into(),
            input: InputBit::new(options.input.or(ability.input)),
            leaving: false.into(),
        });
        if options.start || ability.start_on_grant || present & ability.while_present_mask() != 0 {
            _ = self.start_grant(slot, serial, &Activation::new());
        }
        Some(serial)
    }

    pub(crate) fn revoke_grant(&mut self, slot: Slot, serial: GrantSerial, cancel: bool) {
        let Some(place) = self.actor(slot).grant_place(serial) else { return };
        let grant = &mut self.edit(slot).grants[place];
        (grant.leaving, grant.giver, grant.place) = (true.into(), InstanceSerial::NONE, 0);
        if cancel {
            self.cancel_where(slot, |run| run.grant == serial);
        }
        self.drop_if_finished(slot, serial);
    }

    /// Removes a grant that is leaving once it has no run, and with the last of an ability's, the
    /// variables that it kept.
    pub(super) fn drop_if_finished(&mut self, slot: Slot, serial: GrantSerial) {
        let actor = self.actor(slot);
        let Some(place) =
            actor.grant_place(serial).filter(|&place| actor.grants[place].leaving.get())
        else {
            return;
        };
        if actor.runs.iter().all(|run| run.grant != serial) {
            let (rules, actor) = (self.rules, self.edit(slot));
            let ability = actor.grants.remove(place).ability;
            if actor.grants.iter().all(|grant| grant.ability != ability) {
                actor.drop_variables(rules, |owner| owner.ability == ability);
            }
        }
    }

    /// Makes an instance's abilities agree with whether it is inhibited.
    pub(crate) fn switch_abilities(&mut self, slot: Slot, serial: InstanceSerial) {
        let Some(place) = self.actor(slot).instance_place(serial) else { return };
        let instance = self.actor(slot).instances[place];
        let (effect, on) =
            (&self.rules.effects[instance.effect.index()], !instance.inhibited.get());
        if instance.granting.get() == on {
            return;
        }
        self.edit(slot).instances[place].granting = on.into();
        if !on {
            return self.release_abilities(slot, &instance, false);
        }
        self.cancel_among(slot, &effect.cancels, None);
        for (grant, index) in effect.granted_abilities.iter().zip(0..=u8::MAX) {
            let actor = self.actor(slot);
            if actor
                .instance_place(serial)
                .is_some_and(|place| actor.instances[place].granting.get())
            {
                self.add_grant(
                    slot,
                    grant.ability,
                    GrantOptions::of(grant, Some(instance.level)),
                    Some((serial, index)),
                );
            }
        }
    }

    /// Lets go of the abilities that an instance gave. Only its end, not inhibition, lets one be kept.
    pub(crate) fn release_abilities(&mut self, slot: Slot, instance: &Instance, ended: bool) {
        let given = &self.rules.effects[instance.effect.index()].granted_abilities;
        self.for_each_grant(
            slot,
            |grant| grant.giver == instance.serial,
            |engine, serial| {
                let Some(place) = engine.actor(slot).grant_place(serial) else { return };
                let grant = &mut engine.edit(slot).grants[place];
                match given
                    .get(usize::from(grant.place))
                    .map(|given| given.on_end)
                    .unwrap_or_default()
                {
                    OnEffectEnd::Keep if ended => {
                        (grant.giver, grant.place) = (InstanceSerial::NONE, 0)
                    }
                    OnEffectEnd::Finish if ended => engine.revoke_grant(slot, serial, false),
                    _ => engine.revoke_grant(slot, serial, true),
                }
            },
        );
    }

    /// Starts and cancels the abilities whose trigger tags have come or gone.
    pub(crate) fn fire_tag_triggers(&mut self, slot: Slot) {
        let rules = self.rules;
        if !rules.uses.tag_triggers {
            return;
        }
        let triggered =
            |grant: &Grant| !rules.abilities[grant.ability.index()].tag_triggers.is_empty();
        self.for_each_grant(slot, triggered, |engine, serial| {
            let Some(place) = engine.actor(slot).grant_place(serial) else { return };
            let Grant { ability, present: before, .. } = engine.actor(slot).grants[place];
            let ability = &rules.abilities[ability.index()];
            let present = engine.present_triggers(ability, slot);
            if present == before {
                return;
            }
            engine.edit(slot).grants[place].present = present;
            let holding = ability.while_present_mask();
            if before & holding != 0 && present & holding == 0 {
                engine.cancel_where(slot, |run| run.grant == serial);
            }
            if present & !before != 0 {
                _ = engine.start_grant(slot, serial, &Activation::new());
            }
        });
    }

    fn present_triggers(&mut self, ability: &tables::Ability, slot: Slot) -> u16 {
        self.charge(fuel::TRIGGER_TEST * ability.tag_triggers.len());
        let triggers = ability.tag_triggers.iter().rev();
        triggers
            .fold(0, |present, trigger| present << 1 | u16::from(self.actor(slot).has(trigger.tag)))
    }

    /// Runs `body` on the serial of each grant that passes `test` now, oldest first.
    pub(crate) fn for_each_grant(
        &mut self,
        slot: Slot,
        test: impl Fn(&Grant) -> bool,
        body: impl FnMut(&mut Self, GrantSerial),
    ) {
        self.charge(fuel::GRANT_TEST * self.actor(slot).grants.len());
        self.for_each_record(slot, |_, grant| test(grant), body);
    }
}

impl tables::Ability {
    /// The bits of the tag triggers that keep it running.
    fn while_present_mask(&self) -> u16 {
        self.tag_triggers
            .iter()
            .rev()
            .fold(0, |mask, trigger| mask << 1 | u16::from(trigger.while_present))
    }
}
