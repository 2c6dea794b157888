//! Finding every contact of a tick, and what each amounts to, before any is applied.

use hitstop_core::{Num, RecordHandle, Spec, Vec2, Which};

use super::Tick;
use crate::boxes::{HALF, meeting};
use crate::def::{AttackClass, Guard};
use crate::input::{BACK, DOWN, relative};
use crate::kit::{Hit, Move, MovePhase, covers};
use crate::state::along;
use crate::{FightEvent, Impact};

/// An attack that has reached the other side.
#[derive(Clone, Copy, Debug)]
pub(super) struct Contact {
    pub(super) attacker: usize,
    pub(super) move_number: u16,
    pub(super) by: Weapon,
    pub(super) impact: Impact,
    pub(super) point: Vec2,
    /// Which way it pushes.
    pub(super) direction: i8,
    pub(super) damage: Spec,
    /// The attacker's, from before the other half of a trade can change it.
    pub(super) stun_bonus: Num,
    /// The effect that a projectile carries.
    pub(super) carried: Option<Spec>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Weapon {
    /// The hit at this place in the move.
    Body(usize),
    Projectile(RecordHandle),
}

impl Tick<'_> {
    pub(super) fn resolve_contacts(&mut self) {
        let mut contacts = std::mem::take(&mut self.buffers.contacts);
        let changed = match (0..2).find(|&side| self.bodies[side].grab_ticks > 0) {
            Some(thrower) => self.hold(thrower, &mut contacts),
            None => {
                self.seats
                    .order
                    .into_iter()
                    .for_each(|side| self.find_strikes(side, &mut contacts));
                self.find_throws(&mut contacts)
            }
        };
        if changed || !contacts.is_empty() {
            // A later stun replaces an earlier one, and a block must not undo a hit.
            contacts.sort_by_key(|contact| contact.impact.lands());
            self.apply_contacts(&contacts);
            self.seats.order.into_iter().for_each(|side| self.follow_move(side));
            self.separate();
        }
        contacts.clear();
        self.buffers.contacts = contacts;
    }

    fn find_strikes(&self, side: usize, contacts: &mut Vec<Contact>) {
        let (body, target) = (&self.bodies[side], self.pose(1 - side));
        // Armour that one contact of this tick uses up is gone for the next.
        let mut absorbed = target.body.absorbed;
        let mut impact = |hit: &Hit| {
            let impact = self.impact(1 - side, hit, absorbed);
            absorbed = absorbed.saturating_add((impact == Impact::Absorbed).into());
            impact
        };
        if let Some(now) = self.current_move(side).filter(|now| !now.throws() && !body.is_frozen())
            && let Some((place, hit, point)) = self.reach(side)
            && self.is_exposed(1 - side, AttackClass::Strike)
            && (!body.is_airborne() || self.is_exposed(1 - side, AttackClass::Air))
        {
            contacts.push(self.contact(side, now, place, impact(hit), point));
        }
        for flying in self.flying(side).filter(|flying| !flying.frozen && self.round.paused == 0) {
            if let Some(point) = target.touched_by(flying.rect)
                && self.is_exposed(1 - side, AttackClass::Projectile)
                && let Some(state) = self.world.record(self.kit.projectiles, flying.handle)
            {
                contacts.push(Contact {
                    attacker: side,
                    move_number: flying.from.number,
                    by: Weapon::Projectile(flying.handle),
                    impact: impact(flying.hit),
                    point,
                    direction: state.facing,
                    damage: state.damage,
                    stun_bonus: self.world.current(self.actor(side), self.kit.ids.stun_bonus),
                    carried: flying
                        .from
                        .shot
                        .as_ref()
                        .and_then(|shot| shot.1)
                        .map(|_| state.effect),
                });
            }
        }
    }

    /// The first of a body's hits that touches the other, and where.
    fn reach(&self, side: usize) -> Option<(usize, &Hit, Vec2)> {
        let target = self.pose(1 - side);
        let mut attacks = self.pose(side).attacks();
        attacks.find_map(|(place, hit, rect)| Some((place, hit, target.touched_by(rect)?)))
    }

    fn contact(
        &self,
        side: usize,
        now: &Move,
        place: usize,
        impact: Impact,
        point: Vec2,
    ) -> Contact {
        Contact {
            attacker: side,
            move_number: now.number,
            by: Weapon::Body(place),
            impact,
            point,
            direction: self.bodies[side].toward,
            damage: self.world.spec(self.kit.ids.damage, self.actor(side)),
            stun_bonus: self.world.current(self.actor(side), self.kit.ids.stun_bonus),
            carried: None,
        }
    }

    fn is_exposed(&self, side: usize, class: AttackClass) -> bool {
        let (ids, body) = (&self.kit.ids, &self.bodies[side]);
        let tag = match class {
            AttackClass::Strike => ids.invulnerable_to_strikes,
            AttackClass::Air => ids.invulnerable_to_air,
            AttackClass::Throw => ids.invulnerable_to_throws,
            AttackClass::Projectile => ids.invulnerable_to_projectiles,
        };
        let mut windows = self.current_move(side).into_iter().flat_map(|now| &now.def.invulnerable);
        let protected = self.has(side, tag)
            || self.world.tag_count(self.actor(side), ids.invulnerable) > 0
            || self.has(side, ids.is_down)
            || (self.has(side, ids.is_launched) && body.juggles >= self.kit.settings.juggle_limit)
            || windows.any(|window| {
                covers(window.frames, body.frame)
                    && (window.to.is_empty() || window.to.contains(&class))
            });
        !protected
    }

    fn impact(&self, defender: usize, hit: &Hit, absorbed: u8) -> Impact {
        let frame = self.bodies[defender].frame;
        let Some(now) = self.current_move(defender) else {
            return if self.guards(defender, hit.guard) { Impact::Blocked } else { Impact::Hit };
        };
        match &now.def.armour {
            Some(armour) if covers(armour.frames, frame) && absorbed < armour.hits => {
                Impact::Absorbed
            }
            _ if now.attacks() && now.phase(frame) != MovePhase::Recovery => Impact::Counter,
            _ => Impact::Hit,
        }
    }

    /// Back is away from the opponent's body, not from where the defender faces: a cross-up.
    fn guards(&self, side: usize, guard: Guard) -> bool {
        let (ids, body) = (&self.kit.ids, &self.bodies[side]);
        let stick = relative(body.input.direction(), body.toward);
        let right_height = match guard {
            Guard::High => true,
            Guard::Low => stick & DOWN != 0,
            Guard::Overhead => stick & DOWN == 0,
            Guard::Unblockable => false,
        };
        stick & BACK != 0
            && right_height
            && !body.is_airborne()
            && body.jump_ticks == 0
            && (self.has(side, ids.in_blockstun) || !self.has(side, ids.stunned))
    }

    /// Settles throws, which lose to any strike of the same tick. Says whether one was broken.
    fn find_throws(&mut self, contacts: &mut Vec<Contact>) -> bool {
        let grabs = [0, 1].map(|side| {
            let now = self.current_move(side).filter(|now| now.throws())?;
            let (body, target) = (&self.bodies[side], &self.bodies[1 - side]);
            let holds = contacts.is_empty()
                && !body.is_frozen()
                && body.is_airborne() == target.is_airborne()
                && !self.has(1 - side, self.kit.ids.in_hitstun)
                && !self.has(1 - side, self.kit.ids.in_blockstun)
                && self.is_exposed(1 - side, AttackClass::Throw);
            // It takes the body itself, and not a limb that a move sticks out.
            let (_, _, grasp) = self.pose(side).attacks().next().filter(|_| holds)?;
            Some((side, now, meeting(grasp, self.pose(1 - side).frame_box())?))
        });
        let (side, now, point) = match grabs {
            [Some(_), Some(_)] => {
                self.break_throw();
                return true;
            }
            [Some(grab), None] | [None, Some(grab)] => grab,
            [None, None] => return false,
        };
        let window = self.kit.settings.tech_window;
        let (breakable, frame) = (now.def.tech && window > 0, self.bodies[1 - side].frame);
        match self.current_move(1 - side) {
            None if breakable => {
                self.bodies[side].grab_ticks = window;
                for target in self.seats.order {
                    self.apply_for(self.kit.ids.hitstop, side, target, window.into());
                }
            }
            // The press that would break the throw came just before it, and is used up.
            Some(own) if breakable && own.techs() && own.phase(frame) != MovePhase::Recovery => {
                self.break_throw();
                return true;
            }
            _ => contacts.push(self.contact(side, now, 0, Impact::Thrown, point)),
        }
        false
    }

    /// Runs a tick of a throw that can still be broken, in which nothing else touches either side.
    /// Says whether it was broken.
    fn hold(&mut self, side: usize, contacts: &mut Vec<Contact>) -> bool {
        let pressed = self.bodies[1 - side].input.live();
        let mut throws = self.characters[1 - side].moves().iter();
        if throws.any(|own| own.techs() && own.command.edges() & !pressed == 0) {
            self.break_throw();
            return true;
        }
        self.bodies[side].grab_ticks -= 1;
        if let Some(now) = self.current_move(side).filter(|_| self.bodies[side].grab_ticks == 0) {
            contacts.push(self.contact(side, now, 0, Impact::Thrown, self.chest(1 - side)));
        }
        false
    }

    fn break_throw(&mut self) {
        const STUN_TICKS: u32 = 14;
        let (ids, between) = (&self.kit.ids, (self.chest(0) + self.chest(1)) * HALF);
        self.emit(FightEvent::ThrowBroken);
        for side in self.seats.order {
            self.world.remove_effects(self.actor(side), Which::Effect(ids.hitstop), None);
            self.apply_for(ids.blockstun, 1 - side, side, STUN_TICKS);
            self.cue(ids.break_cue, side, between, Num::ZERO);
            let body = &mut self.bodies[side];
            body.input.consume(!0);
            body.pushback = along(body.toward, -self.kit.settings.friction * 10.into());
            (body.grab_ticks, body.returns_pushback) = (0, 1);
        }
    }
}
