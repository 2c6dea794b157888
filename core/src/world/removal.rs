//! Ending instances.

use super::World;
use super::records::Instance;
use crate::rules::Tables;
use crate::spec::Details;
use crate::{ActorId, EffectHandle, EffectId, Event, TagQuery};

/// Which of an actor's instances to remove.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Which<'a> {
    /// All of them.
    All,
    /// Those of an effect.
    Effect(EffectId),
    /// Those whose asset and granted tags satisfy a query, inhibited or not.
    Tagged(&'a TagQuery),
    /// Those whose newest application came from an actor.
    Source(ActorId),
}

/// An instance that is out of its pool, and whose consequences are still to come.
#[derive(Debug)]
pub(super) struct Ended {
    instance: Instance,
    details: Option<Details>,
    expired: bool,
}

impl Ended {
    #[inline]
    pub(super) fn new(instance: Instance, expired: bool) -> Self {
        Self { instance, details: None, expired }
    }
}

impl World {
    /// Removes an instance, whole or `stacks` of it. Returns whether it was there.
    pub fn remove(&mut self, handle: EffectHandle, stacks: Option<u32>) -> bool {
        self.act(handle.actor, |world, rules, slot| {
            world.remove_stacks(rules, slot, handle.serial, stacks)
        }) == Some(true)
    }

    /// Removes instances, oldest first, whole or `stacks` of each. It picks them before it removes
    /// any, and returns how many it reached.
    pub fn remove_effects(&mut self, actor: ActorId, which: Which<'_>, stacks: Option<u32>) -> u32 {
        self.act(actor, |world, rules, slot| world.remove_all(rules, slot, which, stacks, None))
            .unwrap_or(0)
    }

    pub(super) fn remove_all(
        &mut self,
        rules: &Tables,
        slot: usize,
        which: Which<'_>,
        stacks: Option<u32>,
        except: Option<EffectId>,
    ) -> u32 {
        let cost = if let Which::Tagged(query) = which { query.cost } else { 1 };
        self.meter.burn(u64::from(cost) * self.actors[slot].instances.len() as u64);
        let pick = |world: &Self, serials: &mut Vec<u32>| {
            let picked = |held: &&Instance| {
                Some(held.effect) != except && world.is_picked(rules, slot, held, which)
            };
            serials
                .extend(world.actors[slot].instances.iter().filter(picked).map(|held| held.serial));
        };
        let mut reached = 0;
        self.for_each_serial(pick, |world, serial| {
            reached += u32::from(world.remove_stacks(rules, slot, serial, stacks))
        });
        reached
    }

    fn is_picked(
        &self,
        rules: &Tables,
        slot: usize,
        instance: &Instance,
        which: Which<'_>,
    ) -> bool {
        match which {
            Which::All => true,
            Which::Effect(effect) => instance.effect == effect,
            Which::Source(source) => instance.source == source,
            Which::Tagged(query) => {
                let effect = &rules.effects[instance.effect.index()];
                let extra = self.actors[slot].details_of(instance.serial).unwrap_or(Details::EMPTY);
                let lists = [
                    &effect.asset_tags,
                    &effect.granted_tags,
                    extra.asset_tags.as_slice(),
                    extra.granted_tags.as_slice(),
                ];
                query.holds(|range| lists.iter().any(|tags| range.meets(tags)))
            }
        }
    }

    pub(super) fn remove_stacks(
        &mut self,
        rules: &Tables,
        slot: usize,
        serial: u32,
        stacks: Option<u32>,
    ) -> bool {
        let Some(place) = self.actors[slot].instance_place(serial) else { return false };
        self.reacting(rules, |world| {
            world.lose_stacks(rules, slot, place, stacks.unwrap_or(u32::MAX), false)
        });
        true
    }

    #[inline]
    pub(super) fn end_instance(
        &mut self,
        rules: &Tables,
        slot: usize,
        place: usize,
        expired: bool,
    ) {
        let mut ended = Ended::new(self.actors[slot].instances[place], expired);
        self.reacting(rules, |world| {
            world.detach(rules, slot, place, &mut ended);
            world.finish_settling(rules, slot);
            // Its abilities go before anything that watches the actor can wake them.
            if std::mem::take(&mut ended.instance.granting).get() {
                world.release_abilities(rules, slot, &ended.instance, true);
            }
        });
        _ = self.nested(slot, super::meter::Nesting::Reaction, |world| {
            world.follow_end(rules, slot, &ended)
        });
    }

    /// Takes an instance out of its pool, with everything that it holds but its abilities. Its
    /// details go into `ended`, which is too large to pass by value.
    #[inline]
    pub(super) fn detach(&mut self, rules: &Tables, slot: usize, place: usize, ended: &mut Ended) {
        let (actor, expired) = (self.edit(slot), ended.expired);
        let instance = actor.instances.remove(place);
        if !actor.details.is_empty() {
            ended.details = actor.replace_details(instance.serial, None);
        }
        if !actor.stack_ends.is_empty() {
            self.drop_stack_ends(slot, instance.serial, u32::MAX);
        }
        let handle = EffectHandle { actor: self.id(slot), serial: instance.serial };
        self.emit(Event::Removed { effect: instance.effect, handle, expired });
        if instance.inhibited.get() {
            self.recompute(rules, slot, &[], super::Part::Current, true);
        } else {
            let details = ended.details.as_ref().unwrap_or(Details::EMPTY);
            self.switch(rules, slot, &instance, details, false);
        }
    }

    #[inline]
    pub(super) fn follow_end(&mut self, rules: &Tables, slot: usize, ended: &Ended) {
        let effect = &rules.effects[ended.instance.effect.index()];
        if ended.instance.granting.get() {
            self.release_abilities(rules, slot, &ended.instance, true);
        }
        let spec = ended.instance.spec(ended.details.as_ref());
        self.follow(
            rules,
            slot,
            &spec,
            if ended.expired { &effect.on_expired } else { &effect.on_removed },
        );
        self.follow(rules, slot, &spec, &effect.on_ended);
    }
}
