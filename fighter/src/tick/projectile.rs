//! Launching projectiles, moving them, their clashes and sending them back. A projectile is a move's
//! plain `projectile`, which is a record of its owner's, or a spawned body that counts as one.

use hitstop_core::view::Rect;
use hitstop_core::{Fix, Num, RecordHandle, Spec, Vec2};

use super::Tick;
use super::contact::{Contact, Weapon};
use crate::FightEvent;
use crate::boxes::{HALF, leaps, place, swept_meeting};
use crate::kit::Move;
use crate::state::{MAX_PROJECTILES, ProjectileState, Role, along};

/// A projectile, with the box that its definitions give it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Flying {
    seat: usize,
    pub(super) by: Weapon,
    pub(super) move_number: u16,
    pub(super) rect: Rect,
    /// What it has just covered, for the sake of what it may have stepped over.
    pub(super) travel: Vec2,
    pub(super) facing: i8,
    hitstop: u16,
    /// In hitstop it can be met, but touches nothing itself.
    pub(super) frozen: bool,
}

/// A projectile that was used up in this tick, as it last was.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spent {
    pub(crate) seat: usize,
    pub(crate) side: usize,
    pub(crate) move_number: u16,
    pub(crate) rect: Rect,
    pub(crate) facing: i8,
}

impl Tick<'_> {
    pub(super) fn has_room_for_projectile(&self, seat: usize, next: &Move) -> bool {
        next.def.projectile.as_ref().is_none_or(|projectile| {
            let all = || self.world.records(self.kit.keys.projectiles, self.actor(seat));
            let is_alike = |other: &Move| {
                let group = other.def.projectile.as_ref().and_then(|it| it.group.as_ref());
                let both = group.zip(projectile.group.as_ref());
                other.ability() == next.ability()
                    || both.is_some_and(|(a, b)| a.eq_ignore_ascii_case(b))
            };
            let from = |number| self.kit.numbered(self.character(seat), number);
            let alike = all().filter(|(_, flying)| from(flying.move_number).is_some_and(is_alike));
            alike.count() < usize::from(projectile.limit) && all().count() < MAX_PROJECTILES
        })
    }

    pub(super) fn move_projectiles(&mut self) {
        let mut armed = [false; 2];
        for seat in self.all() {
            let mut place = 0;
            while let Some(handle) = self.nth_handle(seat, place) {
                place += usize::from(self.round.paused != 0 || self.fly(seat, handle));
            }
            let launched = self.launch(seat);
            armed[self.bodies[seat].side()] |=
                place > 0 || launched || self.flying_body(seat).is_some();
        }
        if self.round.paused == 0 && armed == [true; 2] {
            self.clash();
        }
    }

    #[inline]
    fn nth_handle(&self, seat: usize, place: usize) -> Option<RecordHandle> {
        let mut all = self.world.records(self.kit.keys.projectiles, self.actor(seat));
        all.nth(place).map(|(handle, _)| handle)
    }

    #[inline]
    pub(super) fn nth_projectile(&self, seat: usize, nth: usize) -> Option<Flying> {
        let (handle, state) =
            self.world.records(self.kit.keys.projectiles, self.actor(seat)).nth(nth)?;
        let from = self.kit.numbered(self.character(seat), state.move_number)?;
        let (def, (hit, _)) = from.def.projectile.as_ref().zip(from.shot.as_ref())?;
        let sweeps = state.age > 0 && self.kit.has(Fix::ProjectilesSweep);
        let travel = Vec2 { x: along(state.facing, def.velocity.x), y: def.velocity.y };
        Some(Flying {
            seat,
            by: Weapon::Projectile(handle),
            move_number: state.move_number,
            rect: place(&hit.area, state.origin, state.facing),
            travel: if sweeps { travel } else { Vec2::ZERO },
            facing: state.facing,
            hitstop: hit.blow.hitstop,
            frozen: state.hitstop > 0,
        })
    }

    /// A spawned body as a projectile, if it is one and has a hitbox out.
    #[inline]
    pub(super) fn flying_body(&self, seat: usize) -> Option<Flying> {
        let body = &self.bodies[seat];
        (body.role() == Role::Spawned && self.character(seat).def.projectile).then_some(())?;
        let (nth, hit, rect) = self.pose(seat).attacks().next()?;
        Some(Flying {
            seat,
            by: Weapon::Body(nth),
            move_number: body.move_number,
            rect,
            travel: self.sweep_of(seat),
            facing: body.facing,
            hitstop: hit.blow.hitstop,
            frozen: body.is_frozen(),
        })
    }

    /// What a body has just covered, if it is a projectile.
    pub(super) fn sweep_of(&self, seat: usize) -> Vec2 {
        if self.character(seat).def.projectile { self.bodies[seat].velocity } else { Vec2::ZERO }
    }

    /// Moves a projectile on, and says whether it is still there.
    fn fly(&mut self, seat: usize, handle: RecordHandle) -> bool {
        let (kit, character) = (self.kit, self.character(seat));
        let Some(flying) = self.world.record_mut(kit.keys.projectiles, handle) else {
            return false;
        };
        let def =
            kit.numbered(character, flying.move_number).and_then(|it| it.def.projectile.as_ref());
        if def.is_some() && flying.hitstop > 0 {
            flying.hitstop -= 1;
            return true;
        }
        let course = def.and_then(|def| {
            let travel = Vec2 { x: along(flying.facing, def.velocity.x), y: def.velocity.y };
            flying.age = flying.age.saturating_add(1);
            flying.origin += travel;
            (flying.age < def.lifetime)
                .then(|| (place(&def.hitbox, flying.origin, flying.facing), travel))
        });
        let stays = course.is_some_and(|(rect, travel)| !self.has_left(rect, travel));
        if !stays {
            self.world.remove_record(kit.keys.projectiles, handle);
        }
        stays
    }

    /// Whether a box that has just made this travel has gone past a wall or under the floor.
    pub(super) fn has_left(&self, mut rect: Rect, travel: Vec2) -> bool {
        if self.kit.has(Fix::ProjectilesSweep) && leaps(rect, travel) {
            // It has yet to meet what it stepped over.
            rect = Rect { min: rect.min - travel, max: rect.max - travel };
        }
        let edge = self.kit.settings.stage_width * HALF;
        let comes_in =
            |inward: i8| along(inward, travel.x) > Num::ZERO && self.kit.has(Fix::ProjectilesFlyIn);
        travel.y.is_negative() && rect.max.y <= Num::ZERO
            || rect.max.x <= -edge && !comes_in(1)
            || rect.min.x >= edge && !comes_in(-1)
    }

    /// Says whether the body's move launches one in this tick.
    fn launch(&mut self, seat: usize) -> bool {
        let body = &self.bodies[seat];
        let Some(now) = self.current_move(seat) else { return false };
        let Some(def) = now.def.projectile.as_ref() else { return false };
        let launches = body.frame == now.def.startup
            && !body.is_frozen()
            && (!now.repeats() || self.has_room_for_projectile(seat, now));
        if launches {
            let (origin, facing) = (body.position, body.facing);
            let flying =
                ProjectileState { origin, facing, hits_left: def.hits, ..self.made_by(seat, now) };
            self.world.add_record(self.kit.keys.projectiles, self.actor(seat), flying);
        }
        launches
    }

    /// A move's projectile with what it takes from the body that sends it off.
    fn made_by(&self, seat: usize, from: &Move) -> ProjectileState {
        let (actor, effect) =
            (self.actor(seat), from.shot.as_ref().and_then(|(_, effect)| *effect));
        ProjectileState {
            move_number: self.character(seat).number_of(from),
            damage: self.world.spec(self.kit.ids.damage, actor),
            effect: effect.map_or_else(Spec::default, |effect| self.world.spec(effect, actor)),
            ..ProjectileState::default()
        }
    }

    /// Each projectile that meets any of the other side's loses one hit.
    fn clash(&mut self) {
        let mut all = std::mem::take(&mut self.buffers.clashing);
        for seat in self.all() {
            let plain = (0..).map_while(|nth| self.nth_projectile(seat, nth));
            all.extend(plain.chain(self.flying_body(seat)).map(|flying| (flying, None)));
        }
        for place in 0..all.len() {
            let own = all[place].0;
            let side = self.bodies[own.seat].side();
            let others = all.iter().map(|(other, _)| other).filter(|other| {
                self.bodies[other.seat].side() != side && !(own.frozen && other.frozen)
            });
            let mut meetings = others.filter_map(|other| {
                let closing = own.travel - other.travel;
                // Each must find what the other does, and the smaller steps over more.
                let mirrored = swept_meeting(other.rect, other.travel - own.travel, own.rect);
                swept_meeting(own.rect, closing, other.rect).or(mirrored)
            });
            all[place].1 = meetings.next();
        }
        if all.iter().any(|(_, met)| met.is_some()) {
            self.emit(FightEvent::Clash);
        }
        for (own, point) in all.drain(..).filter_map(|(own, met)| Some((own, met?))) {
            let from = self.kit.numbered(self.character(own.seat), own.move_number);
            let about = from.map(|from| self.about(own.seat, from)).unwrap_or_default();
            match own.by {
                Weapon::Projectile(handle) => self.spend_projectile(own.seat, handle, own.hitstop),
                Weapon::Body(_) => {
                    self.spend_body(own.seat, own.hitstop);
                    self.bodies[own.seat].frozen = 1;
                }
            }
            let seats = [self.foe(own.seat), own.seat];
            self.cue_of(self.kit.ids.clash_cue, seats, (point, Num::ZERO), about);
        }
        self.buffers.clashing = all;
    }

    /// Gives a body the hitstop of its own contact, and counts that against a spawned one.
    pub(super) fn spend_body(&mut self, seat: usize, hitstop: u16) {
        let body = &mut self.bodies[seat];
        body.more.contacts =
            body.more.contacts.saturating_add((body.role() == Role::Spawned).into());
        self.apply_for(self.kit.ids.hitstop, seat, seat, hitstop.into());
    }

    pub(super) fn spend_projectile(&mut self, seat: usize, handle: RecordHandle, hitstop: u16) {
        let Some(flying) = self.world.record_mut(self.kit.keys.projectiles, handle) else { return };
        // The count runs down before the next test for contact, so this is `hitstop` idle ticks.
        flying.hitstop = hitstop + 1;
        flying.hits_left = flying.hits_left.saturating_sub(1);
        if flying.hits_left == 0 {
            let mut all = (0..).map_while(|nth| self.nth_projectile(seat, nth));
            let last = all.find(|flying| flying.by == Weapon::Projectile(handle));
            last.into_iter().for_each(|flying| self.note_spent(flying));
            self.world.remove_record(self.kit.keys.projectiles, handle);
        }
    }

    pub(super) fn note_spent(&mut self, flying: Flying) {
        let Flying { seat, move_number, rect, facing, .. } = flying;
        let side = self.bodies[seat].side();
        self.buffers.spent.push(Spent { seat, side, move_number, rect, facing });
    }

    /// Turns a projectile round, as the defender's own and with its whole lifetime before it.
    pub(super) fn reflect(&mut self, contact: &Contact) {
        let ([seat, defender], pool) =
            ([contact.attack.attacker, contact.attack.defender], self.kit.keys.projectiles);
        let Some((from, hit)) = self.source_of(&contact.attack) else { return };
        match contact.attack.by {
            Weapon::Projectile(handle) => {
                let Some(old) = self.world.remove_record(pool, handle) else { return };
                // Its box stays where it is.
                let across = along(old.facing, hit.area.x + hit.area.x + hit.area.width);
                let new = ProjectileState {
                    origin: old.origin + Vec2::new(across, 0),
                    facing: -old.facing,
                    hits_left: old.hits_left,
                    hitstop: contact.blow.hitstop + 1,
                    ..self.made_by(defender, from)
                };
                if self.nth_handle(defender, MAX_PROJECTILES - 1).is_none() {
                    self.world.add_record(pool, self.actor(defender), new);
                }
            }
            // Two defenders may both have sent it back.
            Weapon::Body(_) if self.bodies[seat].side() == contact.side => {
                let body = &mut self.bodies[seat];
                (body.facing, body.velocity.x, body.more.age) = (-body.facing, -body.velocity.x, 0);
                body.more.reflected ^= 1;
                body.more.side ^= 1;
                self.perform(seat, from.ability());
                self.apply_for(self.kit.ids.hitstop, seat, seat, contact.blow.hitstop.into());
            }
            Weapon::Body(_) => {}
        }
    }
}
