//! Applying a tick's contacts: damage, stun, hitstop, pushback, meter and the move's own effects.

use hitstop_core::def::Op;
use hitstop_core::{Context, Num, Player, Vec2, Which};

use super::Tick;
use super::contact::{Contact, Weapon};
use crate::boxes::HALF;
use crate::def::Connection;
use crate::kit::{Hit, Move};
use crate::state::along;
use crate::{FightEvent, Impact};

impl<'a> Tick<'a> {
    /// All damage comes before any move's own effects, so that a trade is even.
    pub(super) fn apply_contacts(&mut self, contacts: &[Contact]) {
        for phase in [Self::spend, Self::strike, Self::afflict] {
            for contact in contacts {
                if let Some((from, hit)) = self.source_of(contact) {
                    phase(self, contact, from, hit);
                }
            }
        }
    }

    fn source_of(&self, contact: &Contact) -> Option<(&'a Move, &'a Hit)> {
        let from = self.characters[contact.attacker].numbered(contact.move_number)?;
        match contact.by {
            Weapon::Body(place) => Some((from, from.hits.get(place)?)),
            Weapon::Projectile(_) => Some((from, &from.shot.as_ref()?.0)),
        }
    }

    /// The attacker's part.
    fn spend(&mut self, contact: &Contact, from: &Move, hit: &Hit) {
        let side = contact.attacker;
        let body = &mut self.bodies[side];
        if body.move_number == from.number {
            let how = if contact.impact.lands() { Connection::Hit } else { Connection::Block };
            body.connection = how as u8;
        }
        match contact.by {
            Weapon::Body(place) => {
                body.spent_hits |= 1 << place;
                self.apply_for(self.kit.ids.hitstop, side, side, hit.hitstop.into());
            }
            Weapon::Projectile(handle) => self.spend_projectile(handle, hit.hitstop),
        }
    }

    /// The defender's part.
    fn strike(&mut self, contact: &Contact, from: &Move, hit: &Hit) {
        let (ids, side, impact) = (&self.kit.ids, 1 - contact.attacker, contact.impact);
        let damage = self.hurt(contact, hit);
        let attacker = Player::from_index(contact.attacker as u8);
        self.emit(FightEvent::Contact { attacker, ability: from.ability(), impact, damage });
        let cue = match impact {
            Impact::Hit => ids.hit_cue,
            Impact::Counter => ids.counter_cue,
            Impact::Blocked => ids.block_cue,
            Impact::Absorbed => ids.armour_cue,
            Impact::Thrown => ids.throw_cue,
        };
        self.cue(cue, side, contact.point, damage);
        match impact {
            Impact::Absorbed => {
                self.bodies[side].absorbed = self.bodies[side].absorbed.saturating_add(1);
            }
            _ => self.stagger(contact, hit),
        }
        self.apply_for(ids.hitstop, contact.attacker, side, hit.hitstop.into());
        let gain = from.def.meter_gain * if impact.lands() { Num::ONE } else { HALF };
        self.gain_meter(contact.attacker, gain);
        self.gain_meter(side, gain * HALF);
    }

    /// Deals the damage, counts the combo, and gives the health and shield that were lost.
    fn hurt(&mut self, contact: &Contact, hit: &Hit) -> Num {
        let (ids, settings) = (&self.kit.ids, &self.kit.settings);
        let target = self.actor(1 - contact.attacker);
        let mut amount = if contact.impact == Impact::Blocked { hit.chip } else { hit.damage };
        if contact.impact.lands() {
            let continues = self.is_reeling(1 - contact.attacker);
            let earlier = if continues { self.world.base(target, ids.combo) } else { Num::ZERO };
            amount *= (Num::ONE - settings.combo_scaling * earlier).max(settings.combo_floor);
            self.world.set_base(target, ids.combo, earlier + Num::ONE);
        }
        if contact.impact == Impact::Counter {
            amount *= settings.counter_damage;
        }
        let left =
            |tick: &Self| tick.world.base(target, ids.health) + tick.world.base(target, ids.shield);
        let before = left(self);
        if amount > Num::ZERO {
            let normal = Vec2::new(-i32::from(contact.direction), 0);
            let spec = (contact.damage.with_value(ids.damage_value, amount.settle()))
                .with_context(Context::new().with_hit(contact.point, normal));
            _ = self.world.apply(&spec, target);
        }
        (before - left(self)).settle()
    }

    /// Whether a hit on this side would go on with a combo.
    pub(super) fn is_reeling(&self, side: usize) -> bool {
        self.has(side, self.kit.ids.stunned) && !self.has(side, self.kit.ids.in_blockstun)
    }

    fn stagger(&mut self, contact: &Contact, hit: &Hit) {
        let (ids, settings, side) = (&self.kit.ids, &self.kit.settings, 1 - contact.attacker);
        // A super that is hit as it starts must not leave the attacker frozen for its owner.
        if self.has(contact.attacker, ids.super_frozen) {
            let freeze = Which::Effect(ids.super_freeze);
            self.world.remove_effects(self.actor(contact.attacker), freeze, None);
        }
        let juggled = self.has(side, ids.is_launched);
        let body = &mut self.bodies[side];
        let in_air = body.is_airborne().then_some(&settings.air_launch);
        (body.jump_ticks, body.jump_direction, body.velocity.x) = (0, 0, Num::ZERO);
        body.juggles = if juggled { body.juggles.saturating_add(1) } else { 0 };
        body.pushback = along(contact.direction, hit.pushback);
        body.returns_pushback = matches!(contact.by, Weapon::Body(_)).into();

        if contact.impact == Impact::Blocked {
            self.apply_for(ids.blockstun, 1 - side, side, self.stun_ticks(contact, hit.blockstun));
        } else if let Some(launch) = hit.launch.as_ref().or(in_air) {
            self.send_flying(side, Vec2 { x: along(contact.direction, launch.x), y: launch.y });
        } else if hit.knockdown {
            self.knock_down(side);
        } else {
            self.apply_for(ids.hitstun, 1 - side, side, self.stun_ticks(contact, hit.hitstun));
        }
    }

    pub(super) fn send_flying(&mut self, side: usize, velocity: Vec2) {
        let body = &mut self.bodies[side];
        (body.velocity, body.pushback) = (velocity, Num::ZERO);
        (body.crouching, body.returns_pushback) = (0, 0);
        _ = self.world.apply_effect(self.kit.ids.launched, self.actor(1 - side), self.actor(side));
    }

    /// The duration of a stun effect, which starts on the tick of contact.
    fn stun_ticks(&self, contact: &Contact, stun: u16) -> u32 {
        let settings = &self.kit.settings;
        let counter = if contact.impact == Impact::Counter { settings.counter_stun } else { 0 };
        let listed =
            u32::from(stun) + u32::from(counter) + u32::from(!settings.stun_includes_contact);
        listed.saturating_add_signed(contact.stun_bonus.to_i32()).max(1)
    }

    fn gain_meter(&mut self, side: usize, amount: Num) {
        if amount > Num::ZERO {
            let (actor, gain) = (self.actor(side), [(self.kit.ids.meter, Op::Add, amount)]);
            _ = self.world.execute(actor, actor, &gain, &Context::new());
        }
    }

    /// The effects that content attaches to the hit.
    fn afflict(&mut self, contact: &Contact, _: &Move, hit: &Hit) {
        let (source, target) = (self.actor(contact.attacker), self.actor(1 - contact.attacker));
        let effects = match contact.impact {
            Impact::Absorbed => return,
            Impact::Blocked => &hit.on_block,
            _ => &hit.on_hit,
        };
        if let Some(spec) = contact.carried.as_ref().filter(|_| contact.impact.lands()) {
            _ = self.world.apply(spec, target);
        }
        for &effect in effects {
            _ = self.world.apply_effect(effect, source, target);
        }
    }
}
