//! Ending instances.

use crate::rules::Tables;
use crate::serial::InstanceSerial;
use crate::spec::Details;
use crate::world::access::Engine;
use crate::world::fuel;
use crate::world::state::actor::Actor;
use crate::world::state::actors::Slot;
use crate::world::state::list::Place;
use crate::world::state::meter::Nesting;
use crate::world::state::records::Instance;
use crate::world::updater::instance::Ended;
use crate::{EffectId, Which};

impl Engine<'_> {
    pub(crate) fn remove_all(
        &mut self,
        slot: Slot,
        which: Which<'_>,
        stacks: Option<u32>,
        except: Option<EffectId>,
    ) -> u32 {
        let rules = self.rules;
        let test =
            if let Which::Tagged(query) = which { fuel::query(query) } else { fuel::REMOVAL_TEST };
        self.charge(test * self.actor(slot).instances.len());
        let picked = |actor: &Actor, held: &Instance| {
            Some(held.effect) != except && which.picks(rules, actor, held)
        };
        let mut reached = 0;
        self.for_each_record(slot, picked, |engine, serial| {
            reached += u32::from(engine.remove_stacks(slot, serial, stacks))
        });
        reached
    }

    pub(crate) fn remove_stacks(
        &mut self,
        slot: Slot,
        serial: InstanceSerial,
        stacks: Option<u32>,
    ) -> bool {
        let Some(place) = self.actor(slot).instance_place(serial) else { return false };
        self.reacting(|engine| engine.lose_stacks(slot, place, stacks.unwrap_or(u32::MAX), false));
        true
    }

    #[inline]
    pub(super) fn end_instance(&mut self, slot: Slot, place: Place<Instance>, expired: bool) {
        let mut ended = Ended::new(self.actor(slot).instances[place], expired);
        self.reacting(|engine| {
            engine.updater.detach(slot, place, &mut ended);
            engine.updater.finish_reconciling(slot);
            // Its abilities go before anything that watches the actor can wake them.
            if std::mem::take(&mut ended.instance.granting).get() {
                engine.release_abilities(slot, &ended.instance, true);
            }
        });
        _ = self.nested(slot, Nesting::Reaction, |engine| engine.follow_end(slot, &ended));
    }

    #[inline]
    pub(crate) fn follow_end(&mut self, slot: Slot, ended: &Ended) {
        let effect = &self.rules.effects[ended.instance.effect.index()];
        if ended.instance.granting.get() {
            self.release_abilities(slot, &ended.instance, true);
        }
        let spec = ended.instance.spec(ended.details.as_ref());
        self.apply_follow_ons(
            slot,
            &spec,
            if ended.expired { &effect.on_expired } else { &effect.on_removed },
        );
        self.apply_follow_ons(slot, &spec, &effect.on_ended);
        self.updater.release_spill(slot, spec.spill);
    }
}

impl Which<'_> {
    fn picks(self, rules: &Tables, actor: &Actor, instance: &Instance) -> bool {
        match self {
            Which::All => true,
            Which::Effect(effect) => instance.effect == effect,
            Which::Source(source) => instance.source == source,
            Which::Tagged(query) => {
                let effect = &rules.effects[instance.effect.index()];
                let extra = actor.details_of(instance.serial).unwrap_or(Details::EMPTY);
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
}
