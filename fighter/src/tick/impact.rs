//! Applying a tick's contacts: damage, stun, hitstop, pushback, meter and the move's own effects.

use hitstop_core::def::Op;
use hitstop_core::{Context, EffectId, Fix, Num, Player, Vec2};

use super::Tick;
use super::contact::{Contact, Weapon};
use crate::boxes::HALF;
use crate::def::Connection;
use crate::event::Signal;
use crate::kit::Move;
use crate::state::along;
use crate::{FightEvent, Impact};

impl Tick<'_> {
    /// All damage comes before any move's own effects, so that a trade is even.
    pub(super) fn apply_contacts(&mut self, contacts: &[Contact]) {
        // A later stun replaces an earlier one, and a block must not undo a hit.
        let of_sort = |lands| contacts.iter().filter(move |it| it.impact.lands() == lands);
        for phase in [Self::spend, Self::strike, Self::add_effects, Self::announce] {
            for contact in of_sort(false).chain(of_sort(true)) {
                if let Some((from, _)) = self.source_of(&contact.attack) {
                    phase(self, contact, from);
                }
            }
        }
    }

    /// The attacker's part.
    fn spend(&mut self, contact: &Contact, _: &Move) {
        let (attack, hitstop) = (&contact.attack, contact.blow.hitstop);
        let (seat, flies) = (attack.attacker, self.is_by_projectile(attack));
        let body = &mut self.bodies[seat];
        if body.move_number == attack.move_number {
            let how = if contact.impact.lands() { Connection::Hit } else { Connection::Block };
            body.connection = how as u8;
        }
        match attack.by {
            _ if contact.impact == Impact::Reflected => self.reflect(contact),
            Weapon::Body(place) => {
                // A projectile hits again once its hitstop is over.
                body.spent_hits |= u32::from(!flies) << place;
                self.spend_body(seat, hitstop);
            }
            Weapon::Projectile(handle) => self.spend_projectile(seat, handle, hitstop),
        }
    }

    /// The defender's part.
    fn strike(&mut self, contact: &Contact, from: &Move) {
        let (ids, extras, impact) = (&self.kit.ids, &self.kit.extras, contact.impact);
        let [attacker, seat] = [contact.attack.attacker, contact.attack.defender];
        let is_turned_away = matches!(impact, Impact::Parried | Impact::Reflected);
        let damage = if is_turned_away { Num::ZERO } else { self.hurt(contact, from) };
        let player = Player::from_index(contact.side as u8);
        self.emit(FightEvent::Contact {
            attacker: player,
            ability: from.ability(),
            impact,
            damage,
        });
        let cue = match impact {
            Impact::Hit => Some(ids.hit_cue),
            Impact::Counter => Some(ids.counter_cue),
            Impact::Blocked => Some(ids.block_cue),
            Impact::Absorbed => Some(ids.armour_cue),
            Impact::Thrown => Some(ids.throw_cue),
            Impact::Parried => extras.parry_cue,
            Impact::Reflected => extras.reflect_cue,
        };
        if let Some(cue) = cue {
            let about = self.about(attacker, from);
            self.cue_of(cue, [attacker, seat], (contact.attack.point, damage), about);
        }
        match impact {
            Impact::Parried | Impact::Reflected => {}
            Impact::Absorbed => {
                self.bodies[seat].absorbed = self.bodies[seat].absorbed.saturating_add(1);
            }
            _ => self.stagger(contact, from),
        }
        if contact.blow.hitstop > 0 {
            self.inflict(ids.hitstop, Some(contact.blow.hitstop.into()), contact, from);
        }
        if !is_turned_away {
            let gain = contact.blow.meter_gain * if impact.lands() { Num::ONE } else { HALF };
            self.gain_meter(contact.side, gain);
            self.gain_meter(1 - contact.side, gain * HALF);
        }
    }

    /// Where a contact was and which way it came from, with the move behind it.
    fn context(&self, contact: &Contact, from: &Move) -> Context {
        let normal = Vec2::new(-i32::from(contact.attack.direction), 0);
        self.about(contact.attack.attacker, from).with_hit(contact.attack.point, normal)
    }

    /// Deals the damage, counts the combo, and gives the health and shield that were lost.
    fn hurt(&mut self, contact: &Contact, from: &Move) -> Num {
        let (ids, settings, blow) = (&self.kit.ids, &self.kit.settings, &contact.blow);
        let target = self.actor(contact.attack.defender);
        let mut amount = if contact.impact == Impact::Blocked { blow.chip } else { blow.damage };
        if contact.impact.lands() {
            let continues = self.is_in_combo(contact.attack.defender);
            let earlier = if continues { self.world.base(target, ids.combo) } else { Num::ZERO };
            amount *= (Num::ONE - settings.combo_scaling * earlier).max(settings.combo_floor);
            self.run(|world| world.set_base(target, ids.combo, earlier + Num::ONE));
        }
        if contact.impact == Impact::Counter {
            amount *= settings.counter_damage;
        }
        let left =
            |tick: &Self| tick.world.base(target, ids.health) + tick.world.base(target, ids.shield);
        let before = left(self);
        if amount > Num::ZERO {
            let spec = contact.damage.with_value(ids.damage_value, amount.settle());
            let spec = spec.with_context(self.context(contact, from));
            self.run(|world| _ = world.apply(&spec, target));
        }
        (before - left(self)).settle()
    }

    /// Whether a hit on this body would go on with a combo.
    pub(super) fn is_in_combo(&self, seat: usize) -> bool {
        let (state, stuns) = self.status(seat);
        state.is_in_combo() && !stuns.blocking
    }

    fn stagger(&mut self, contact: &Contact, from: &Move) {
        let (ids, blow, seat) = (&self.kit.ids, &contact.blow, contact.attack.defender);
        // A super that is hit as it starts must not leave the attacker frozen for its owner.
        if self.has(contact.attack.attacker, ids.super_frozen) {
            self.thaw_others(seat);
        }
        if self.bodies[seat].more.carried != 0 && contact.impact.lands() {
            // The launch waits for the carrier to let go.
            if blow.launch.y != Num::ZERO {
                self.aim_flight(contact, blow.launch);
            }
            return;
        }
        let juggled = self.stuns(seat).launched || contact.on_the_ground;
        let (launch, pushback) =
            (self.launch_of(contact), self.against_weight(seat, blow.pushback));
        let returns = matches!(contact.attack.by, Weapon::Body(_))
            && self.is_point(contact.attack.attacker)
            && self.is_point(seat);
        let body = &mut self.bodies[seat];
        (body.jump_ticks, body.jump_direction, body.velocity.x) = (0, 0, Num::ZERO);
        body.juggles = if juggled { body.juggles.saturating_add(1) } else { 0 };
        body.pushback = along(contact.attack.direction, pushback);
        (body.returns_pushback, body.more.state_frame) = (returns.into(), 0);

        if contact.impact == Impact::Blocked {
            self.inflict(
                ids.blockstun,
                Some(self.stun_ticks(contact, blow.blockstun)),
                contact,
                from,
            );
        } else if let Some(launch) = launch {
            self.aim_flight(contact, launch);
            self.inflict(ids.launched, None, contact, from);
        } else if blow.knockdown || contact.on_the_ground {
            self.bodies[seat].crouching = 1;
            let ticks = self.down_ticks(blow.down_time.map_or(0, u32::from));
            self.inflict(ids.knockdown, ticks, contact, from);
        } else {
            self.inflict(ids.hitstun, Some(self.stun_ticks(contact, blow.hitstun)), contact, from);
        }
    }

    /// Applies one of the kit's effects to the defender. Only one that content has replaced can
    /// make anything of the context, so the others are spared it.
    fn inflict(&mut self, effect: EffectId, ticks: Option<u32>, contact: &Contact, from: &Move) {
        let is_told =
            self.kit.extras.replaced.contains(&effect) && self.kit.has(Fix::HitsHaveAContext);
        let context = is_told.then(|| self.context(contact, from));
        self.apply(
            effect,
            [contact.attack.attacker, contact.attack.defender],
            ticks,
            context.as_ref(),
        );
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
            let (actor, gain) =
                (self.actor(self.points[side]), [(self.kit.ids.meter, Op::Add, amount)]);
            self.run(|world| _ = world.execute(actor, actor, &gain, &Context::new()));
        }
    }

    /// The effects that content attaches to the hit.
    fn add_effects(&mut self, contact: &Contact, from: &Move) {
        let list = match contact.impact {
            Impact::Blocked => contact.blow.on_block,
            impact if impact.lands() => contact.blow.on_hit,
            _ => return,
        };
        let (effects, seats) =
            (&self.kit.effect_lists[list], [contact.attack.attacker, contact.attack.defender]);
        let carried = contact.carried.as_ref().filter(|_| contact.impact.lands());
        let is_told =
            self.kit.has(Fix::HitsHaveAContext) && (carried.is_some() || !effects.is_empty());
        let context = is_told.then(|| self.context(contact, from));
        if let Some(spec) = carried {
            let (spec, target) =
                (context.map_or(*spec, |it| spec.with_context(it)), self.actor(seats[1]));
            self.run(|world| _ = world.apply(&spec, target));
        }
        for &effect in effects {
            self.apply(effect, seats, None, context.as_ref());
        }
    }

    /// Sends both bodies their gameplay events. A spawned body's fighter hears of its hits too.
    fn announce(&mut self, contact: &Contact, from: &Move) {
        let [attacker, defender] = [contact.attack.attacker, contact.attack.defender];
        let (given, taken, magnitude) = match contact.impact {
            Impact::Blocked => (Signal::WasBlocked, Signal::Blocked, contact.blow.chip),
            Impact::Parried | Impact::Reflected => {
                (Signal::WasBlocked, Signal::Parried, contact.blow.damage)
            }
            Impact::Absorbed => (Signal::WasBlocked, Signal::WasHit, contact.blow.damage),
            _ => (Signal::Hit, Signal::WasHit, contact.blow.damage),
        };
        if [given, taken].iter().any(|&it| self.kit.extras.signals[it as usize].is_some()) {
            let (context, owner) = (self.context(contact, from), self.seats.all[attacker].owner);
            self.signal_of(given, [defender, attacker], magnitude, context);
            if owner != attacker && self.seats.all[owner].side == contact.side {
                self.signal_of(given, [defender, owner], magnitude, context);
            }
            self.signal_of(taken, [attacker, defender], magnitude, context);
        }
    }
}
