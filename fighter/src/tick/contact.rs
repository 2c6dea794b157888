//! Finding every contact of a tick, and what each amounts to, before any is applied.

use hitstop_core::{Expression, Num, RecordHandle, Spec, Vec2};

use super::Tick;
use crate::Impact;
use crate::boxes::meeting;
use crate::def::{AttackClass, Guard, Response};
use crate::input::{BACK, DOWN, relative};
use crate::kit::{Blow, Hit, Move, MovePhase, covers};
use crate::state::{Role, State, Surroundings, direction};

/// An attack that has reached a body of the other side.
#[derive(Clone, Copy, Debug)]
pub(super) struct Contact {
    pub(super) attack: Attack,
    /// The attacker's, from before a reflection can change it.
    pub(super) side: usize,
    pub(super) impact: Impact,
    pub(super) blow: Blow,
    /// Whether the defender was down.
    pub(super) on_the_ground: bool,
    pub(super) damage: Spec,
    /// The attacker's, from before the other half of a trade can change it.
    pub(super) stun_bonus: Num,
    /// The effect that a projectile carries.
    pub(super) carried: Option<Spec>,
}

/// A box of one body's that overlaps another.
#[derive(Clone, Copy, Debug)]
pub(super) struct Attack {
    pub(super) attacker: usize,
    pub(super) defender: usize,
    pub(super) move_number: u16,
    pub(super) by: Weapon,
    pub(super) point: Vec2,
    /// Which way it pushes.
    pub(super) direction: i8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Weapon {
    /// The hit at this place in the move.
    Body(usize),
    Projectile(RecordHandle),
}

impl<'a> Tick<'a> {
    pub(super) fn resolve_contacts(&mut self) {
        let thrower = self.points.into_iter().find(|&seat| self.bodies[seat].grab_ticks > 0);
        let changed = match thrower {
            Some(thrower) => self.hold(thrower),
            None => {
                self.all().for_each(|seat| self.find_strikes(seat));
                self.find_throws()
            }
        };
        if changed || !self.buffers.contacts.is_empty() {
            let mut contacts = std::mem::take(&mut self.buffers.contacts);
            self.apply_contacts(&contacts);
            contacts.clear();
            self.buffers.contacts = contacts;
            self.follow_moves();
            self.separate();
        }
    }

    fn find_strikes(&mut self, seat: usize) {
        let body = &self.bodies[seat];
        if body.move_number != 0 && !body.is_frozen() && self.pose(seat).attacks().next().is_some()
        {
            for defender in self.all() {
                if let Some(attack) = self.reach(seat, defender) {
                    self.add_contact(attack);
                }
            }
        }
        let mut place = 0;
        while let Some(flying) = self.nth_projectile(seat, place).filter(|_| self.round.paused == 0)
        {
            place += 1;
            for defender in self.all() {
                if !flying.frozen
                    && self.is_target(seat, defender)
                    && let Some(point) = self.pose(defender).touched_by(flying.rect, flying.travel)
                {
                    let (move_number, by, direction) =
                        (flying.move_number, flying.by, flying.facing);
                    self.add_contact(Attack {
                        attacker: seat,
                        defender,
                        move_number,
                        by,
                        point,
                        direction,
                    });
                }
            }
        }
    }

    fn is_target(&self, attacker: usize, seat: usize) -> bool {
        let body = &self.bodies[seat];
        body.side() != self.bodies[attacker].side()
            && match body.role() {
                Role::Point | Role::Assist => true,
                Role::Spawned => self.character(seat).def.vulnerable,
                Role::Away => false,
            }
    }

    /// The first of a body's hits that touches another.
    fn reach(&self, seat: usize, defender: usize) -> Option<Attack> {
        let pose = self.pose(seat);
        let now = pose.now.filter(|_| self.is_target(seat, defender))?;
        let (target, travel) = (self.pose(defender), self.sweep_of(seat));
        let (place, point) = pose.attacks().find_map(|(place, _, rect)| match now.throws() {
            // The fighters' own throws can be broken, and are found apart.
            true if self.is_point(seat) || !self.is_point(defender) => None,
            true => Some((place, meeting(rect, target.frame_box())?)),
            false => Some((place, target.touched_by(rect, travel)?)),
        })?;
        Some(self.attack(seat, defender, place, point))
    }

    pub(super) fn attack(
        &self,
        attacker: usize,
        defender: usize,
        place: usize,
        point: Vec2,
    ) -> Attack {
        let body = &self.bodies[attacker];
        let direction = match () {
            () if self.character(attacker).def.projectile => body.facing,
            () if self.is_point(attacker) && self.is_point(defender) => body.toward,
            () => direction(body.position.x, self.bodies[defender].position.x, body.facing),
        };
        let (move_number, by) = (body.move_number, Weapon::Body(place));
        Attack { attacker, defender, move_number, by, point, direction }
    }

    pub(super) fn source_of(&self, attack: &Attack) -> Option<(&'a Move, &'a Hit)> {
        let from = self.kit.numbered(self.character(attack.attacker), attack.move_number)?;
        match attack.by {
            Weapon::Body(place) => Some((from, from.hits.get(place)?)),
            Weapon::Projectile(_) => Some((from, &from.shot.as_ref()?.0)),
        }
    }

    pub(super) fn is_by_projectile(&self, attack: &Attack) -> bool {
        matches!(attack.by, Weapon::Projectile(_)) || self.character(attack.attacker).def.projectile
    }

    /// Makes a contact of an attack, unless the defender's state or invulnerability rules it out.
    fn add_contact(&mut self, attack: Attack) {
        let Some((from, _)) = self.source_of(&attack) else { return };
        let (defender, (state, stuns)) = (attack.defender, self.status(attack.defender));
        let is_juggled = (stuns.launched || state == State::Down) && state != State::Carried;
        let is_open = match () {
            () if from.throws() => self.can_throw(attack.attacker, defender),
            () if is_juggled && self.bodies[defender].juggles >= self.kit.settings.juggle_limit => {
                false
            }
            () if !(state.can_be_struck() || state == State::Down && self.kit.has_otg) => false,
            () if self.is_by_projectile(&attack) => {
                self.is_exposed(defender, AttackClass::Projectile)
            }
            () => {
                let from_air = self.bodies[attack.attacker].is_airborne();
                self.is_exposed(defender, AttackClass::Strike)
                    && (!from_air || self.is_exposed(defender, AttackClass::Air))
            }
        };
        if is_open {
            self.judge(attack, state);
        }
    }

    /// Works out what comes of an attack on a body in this state, and notes the contact.
    pub(super) fn judge(&mut self, attack: Attack, state: State) {
        let Some((from, hit)) = self.source_of(&attack) else { return };
        let usual = |tick: &Self, blow: &Blow| match from.throws() {
            true => Impact::Thrown,
            false => tick.usual_impact(attack.defender, state, blow.guard),
        };
        let blow = self.read_blow(&attack, hit, usual);
        let on_the_ground = state == State::Down;
        let impact = match blow.impact.filter(|_| !from.throws()) {
            _ if on_the_ground && !blow.otg && !from.throws() => return,
            None => usual(self, &blow),
            Some(Response::Miss) => return,
            Some(Response::Hit) => Impact::Hit,
            Some(Response::Counter) => Impact::Counter,
            Some(Response::Block) => Impact::Blocked,
            Some(Response::Armour) => Impact::Absorbed,
            Some(Response::Reflect) if self.is_by_projectile(&attack) => Impact::Reflected,
            Some(Response::Parry | Response::Reflect) => Impact::Parried,
        };
        let (actor, ids) = (self.actor(attack.attacker), &self.kit.ids);
        let shot = match attack.by {
            Weapon::Projectile(handle) => self.world.record(self.kit.keys.projectiles, handle),
            Weapon::Body(_) => None,
        };
        let has_effect = from.shot.as_ref().is_some_and(|(_, effect)| effect.is_some());
        self.buffers.contacts.push(Contact {
            attack,
            side: self.bodies[attack.attacker].side(),
            impact,
            blow,
            on_the_ground,
            damage: shot.map_or_else(|| self.world.spec(ids.damage, actor), |shot| shot.damage),
            stun_bonus: self.world.current(actor, ids.stun_bonus),
            carried: shot.filter(|_| has_effect).map(|shot| shot.effect),
        });
    }

    /// A hit's keys after its formulas, then the game's reactions, its character's and its own, and
    /// last the game's code.
    fn read_blow(
        &mut self,
        attack: &Attack,
        hit: &Hit,
        usual: impl Fn(&Self, &Blow) -> Impact,
    ) -> Blow {
        let (kit, mut blow) = (self.kit, hit.blow);
        let layers = [&kit.reactions, &self.character(attack.attacker).reactions, &hit.reactions];
        if hit.formulas.is_empty()
            && layers.iter().all(|it| it.is_empty())
            && kit.extension.is_none()
        {
            return blow;
        }
        self.publish();
        let (key, usual) = (kit.keys.surroundings, usual(self, &blow));
        let calm = *self.world.world_data(key);
        *self.world.world_data_mut(key) = Surroundings {
            blocked: (usual == Impact::Blocked).into(),
            countered: (usual == Impact::Counter).into(),
            by_projectile: self.is_by_projectile(attack).into(),
            ..calm
        };
        let actors = [attack.defender, attack.attacker, attack.attacker].map(|it| self.actor(it));
        let mut read = |formula: &Expression, listed| {
            self.world.world_data_mut(key).listed = listed;
            self.world.read_formula(formula, &actors)
        };
        hit.formulas.apply(&mut blow, &mut read);
        for layer in layers {
            let mut is_true = |when| read(when, Num::ZERO) != Num::ZERO;
            if let Some(reaction) =
                layer.iter().find(|it| it.when.as_ref().is_none_or(&mut is_true))
            {
                reaction.apply(&mut blow, &mut read);
            }
        }
        *self.world.world_data_mut(key) = calm;
        if let Some(extension) = &kit.extension {
            extension.contact(self.world, actors[1], actors[0], &mut blow);
        }
        blow.bounded()
    }

    /// Whether no tag and no window of its move protects a body from a class of attack.
    pub(super) fn is_exposed(&self, seat: usize, class: AttackClass) -> bool {
        let (ids, frame) = (&self.kit.ids, self.bodies[seat].frame);
        let tag = match class {
            AttackClass::Strike => ids.invulnerable_to_strikes,
            AttackClass::Air => ids.invulnerable_to_air,
            AttackClass::Throw => ids.invulnerable_to_throws,
            AttackClass::Projectile => ids.invulnerable_to_projectiles,
        };
        let mut windows = self.current_move(seat).into_iter().flat_map(|now| &now.def.invulnerable);
        let protected = self.has(seat, tag)
            || self.world.tag_count(self.actor(seat), ids.invulnerable) > 0
            || windows.any(|window| {
                covers(window.frames, frame) && (window.to.is_empty() || window.to.contains(&class))
            });
        !protected
    }

    /// What the defender's own guard, armour or attack makes of a strike.
    fn usual_impact(&self, seat: usize, state: State, guard: Guard) -> Impact {
        let body = &self.bodies[seat];
        let Some(now) = self.current_move(seat) else {
            return if self.guards(seat, state, guard) { Impact::Blocked } else { Impact::Hit };
        };
        // Armour that one contact of this tick uses up is gone for the next.
        let used = |it: &&Contact| it.attack.defender == seat && it.impact == Impact::Absorbed;
        let absorbed =
            usize::from(body.absorbed) + self.buffers.contacts.iter().filter(used).count();
        match &now.def.armour {
            Some(armour)
                if covers(armour.frames, body.frame) && absorbed < usize::from(armour.hits) =>
            {
                Impact::Absorbed
            }
            _ if now.attacks() && now.phase(body.frame) != MovePhase::Recovery => Impact::Counter,
            _ => Impact::Hit,
        }
    }

    /// Back is away from the opponent's body, not from where the defender faces: a cross-up.
    fn guards(&self, seat: usize, state: State, guard: Guard) -> bool {
        let body = &self.bodies[seat];
        let stick = relative(body.input.direction(), body.toward);
        let is_right = match guard {
            Guard::Unblockable => false,
            _ if body.is_airborne() => self.kit.settings.air_guard,
            Guard::High => true,
            Guard::Low => stick & DOWN != 0,
            Guard::Overhead => stick & DOWN == 0,
        };
        state.guards()
            && self.is_point(seat)
            && stick & BACK != 0
            && is_right
            && body.jump_ticks == 0
    }
}
