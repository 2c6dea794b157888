//! The abilities that an actor has: given, taken back, and started by its tags.

use super::World;
use super::ability::Activation;
use super::records::{Grant, InputBit, Instance};
use crate::def::OnEffectEnd;
use crate::rules::{Tables, tables};
use crate::{AbilityHandle, AbilityId, ActorId, Num};

/// How an ability is granted. The default takes the actor's level and the ability's own input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GrantOptions {
    level: Option<Num>,
    input: Option<u8>,
    start: bool,
}

impl GrantOptions {
    /// The default.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives it a level of its own.
    #[must_use]
    pub fn with_level(self, level: impl Into<Num>) -> Self {
        Self { level: Some(level.into()), ..self }
    }

    /// Binds it to an input bit, from 0 to 63.
    #[must_use]
    pub fn with_input(self, bit: u8) -> Self {
        Self { input: Some(bit), ..self }
    }

    /// Starts it at once.
    #[must_use]
    pub fn starting(self) -> Self {
        Self { start: true, ..self }
    }

    pub(super) fn of(grant: &tables::Grant, level: Option<Num>) -> Self {
        Self { level: grant.level.or(level), input: grant.input, start: grant.start }
    }
}

impl World {
    /// Gives an actor an ability, unless its pool is full.
    pub fn grant(
        &mut self,
        actor: ActorId,
        ability: AbilityId,
        options: GrantOptions,
    ) -> Option<AbilityHandle> {
        self.tables().abilities.get(ability.index())?;
        let serial =
            self.act(actor, |world, rules, slot| world.give(rules, slot, ability, options, None))??;
        Some(AbilityHandle { actor, serial })
    }

    /// Cancels a granted ability and takes it away.
    pub fn revoke(&mut self, handle: AbilityHandle) {
        self.act(handle.actor, |world, rules, slot| {
            world.take_back(rules, slot, handle.serial, true)
        });
    }

    /// Cancels all of an actor's abilities and takes them away.
    pub fn revoke_all(&mut self, actor: ActorId) {
        self.act(actor, |world, rules, slot| {
            world.for_each_grant(
                slot,
                |_| true,
                |world, serial| world.take_back(rules, slot, serial, true),
            );
        });
    }

    /// The abilities that an actor can start, oldest first.
    pub fn abilities(&self, actor: ActorId) -> impl Iterator<Item = (AbilityHandle, AbilityId)> {
        let grants = self.live(actor).into_iter().flat_map(|actor| &actor.grants);
        grants
            .filter(|grant| !grant.leaving.get())
            .map(move |grant| (AbilityHandle { actor, serial: grant.serial }, grant.ability))
    }

    /// `giver` is an instance's serial, and the place in its effect's list.
    pub(super) fn give(
        &mut self,
        rules: &Tables,
        slot: usize,
        id: AbilityId,
        options: GrantOptions,
        giver: Option<(u32, u8)>,
    ) -> Option<u32> {
        if self.actors[slot].is_gone() {
            return None;
        }
        let serial = self.claim(slot, self.actors[slot].grants.len(), self.room.grants).ok()?;
        let (ability, (giver, place)) = (&rules.abilities[id.index()], giver.unwrap_or_default());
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
            _ = self.start(rules, slot, serial, &Activation::new());
        }
        Some(serial)
    }

    fn take_back(&mut self, rules: &Tables, slot: usize, serial: u32, cancel: bool) {
        let Some(place) = self.actors[slot].grant_place(serial) else { return };
        let grant = &mut self.edit(slot).grants[place];
        (grant.leaving, grant.giver, grant.place) = (true.into(), 0, 0);
        if cancel {
            self.cancel_where(rules, slot, |run| run.grant == serial);
        }
        self.drop_if_finished(slot, serial);
    }

    /// Removes a grant that is leaving once it has no run, and with the last of an ability's, the
    /// variables that it kept.
    pub(super) fn drop_if_finished(&mut self, slot: usize, serial: u32) {
        let actor = &self.actors[slot];
        let Some(place) =
            actor.grant_place(serial).filter(|&place| actor.grants[place].leaving.get())
        else {
            return;
        };
        if actor.runs.iter().all(|run| run.grant != serial) {
            let actor = self.edit(slot);
            let ability = actor.grants.remove(place).ability;
            if actor.grants.iter().all(|grant| grant.ability != ability) {
                actor.variables.retain(|variables| variables.ability != ability);
            }
        }
    }

    /// Makes an instance's abilities agree with whether it is inhibited.
    pub(super) fn switch_abilities(&mut self, rules: &Tables, slot: usize, serial: u32) {
        let Some(place) = self.actors[slot].instance_place(serial) else { return };
        let instance = self.actors[slot].instances[place];
        let (effect, on) = (&rules.effects[instance.effect.index()], !instance.inhibited.get());
        if instance.granting.get() == on {
            return;
        }
        self.edit(slot).instances[place].granting = on.into();
        if !on {
            return self.release_abilities(rules, slot, &instance, false);
        }
        self.cancel_among(rules, slot, &effect.cancels, None);
        for (grant, index) in effect.granted_abilities.iter().zip(0..=u8::MAX) {
            let actor = &self.actors[slot];
            if actor
                .instance_place(serial)
                .is_some_and(|place| actor.instances[place].granting.get())
            {
                self.give(
                    rules,
                    slot,
                    grant.ability,
                    GrantOptions::of(grant, Some(instance.level)),
                    Some((serial, index)),
                );
            }
        }
    }

    /// Lets go of the abilities that an instance gave. Only its end, not inhibition, lets one be kept.
    pub(super) fn release_abilities(
        &mut self,
        rules: &Tables,
        slot: usize,
        instance: &Instance,
        ended: bool,
    ) {
        let given = &rules.effects[instance.effect.index()].granted_abilities;
        self.for_each_grant(
            slot,
            |grant| grant.giver == instance.serial,
            |world, serial| {
                let Some(place) = world.actors[slot].grant_place(serial) else { return };
                let grant = &mut world.edit(slot).grants[place];
                match given
                    .get(usize::from(grant.place))
                    .map(|given| given.on_end)
                    .unwrap_or_default()
                {
                    OnEffectEnd::Keep if ended => (grant.giver, grant.place) = (0, 0),
                    OnEffectEnd::Finish if ended => world.take_back(rules, slot, serial, false),
                    _ => world.take_back(rules, slot, serial, true),
                }
            },
        );
    }

    /// Starts and cancels the abilities whose trigger tags have come or gone.
    pub(super) fn pull_tag_triggers(&mut self, rules: &Tables, slot: usize) {
        if !rules.uses.tag_triggers {
            return;
        }
        let triggered =
            |grant: &Grant| !rules.abilities[grant.ability.index()].tag_triggers.is_empty();
        self.for_each_grant(slot, triggered, |world, serial| {
            let Some(place) = world.actors[slot].grant_place(serial) else { return };
            let Grant { ability, present: before, .. } = world.actors[slot].grants[place];
            let ability = &rules.abilities[ability.index()];
            let present = world.present_triggers(ability, slot);
            if present == before {
                return;
            }
            world.edit(slot).grants[place].present = present;
            let holding = ability.while_present_mask();
            if before & holding != 0 && present & holding == 0 {
                world.cancel_where(rules, slot, |run| run.grant == serial);
            }
            if present & !before != 0 {
                _ = world.start(rules, slot, serial, &Activation::new());
            }
        });
    }

    fn present_triggers(&mut self, ability: &tables::Ability, slot: usize) -> u16 {
        self.meter.burn(8 * ability.tag_triggers.len() as u64);
        let triggers = ability.tag_triggers.iter().rev();
        triggers.fold(0, |present, trigger| {
            present << 1 | u16::from(self.actors[slot].has(trigger.tag))
        })
    }

    /// Runs `body` on the serial of each grant that `pick` likes now, oldest first.
    pub(super) fn for_each_grant(
        &mut self,
        slot: usize,
        pick: impl Fn(&Grant) -> bool,
        body: impl FnMut(&mut Self, u32),
    ) {
        self.meter.burn(self.actors[slot].grants.len() as u64);
        let collect = |world: &Self, serials: &mut Vec<u32>| {
            serials.extend(
                world.actors[slot]
                    .grants
                    .iter()
                    .filter(|grant| pick(grant))
                    .map(|grant| grant.serial),
            );
        };
        self.for_each_serial(collect, body);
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
