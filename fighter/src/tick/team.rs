//! Teams: tags, assists, and the next fighter coming in after a KO.

use hitstop_core::{Num, Player, Vec2, Which};

use super::Tick;
use crate::FightEvent;
use crate::kit::Move;
use crate::state::{Role, along};

impl Tick<'_> {
    /// The fighters of a point's team who are not out, from the one after it round to the one before.
    fn partners(&self, seat: usize) -> impl Iterator<Item = usize> {
        let team = &self.seats.teams[self.bodies[seat].side()];
        let after = team.iter().cycle().skip_while(move |&&member| member != seat).skip(1);
        after.take(team.len() - 1).copied().filter(|&member| self.bodies[member].more.out == 0)
    }

    /// A partner by number, if that one is waiting to be called.
    fn partner(&self, seat: usize, number: u8) -> Option<usize> {
        let found =
            self.is_point(seat).then(|| self.partners(seat).nth(usize::from(number) - 1))?;
        found.filter(|&partner| self.bodies[partner].is_away())
    }

    pub(super) fn has_partners_for(&self, seat: usize, next: &Move) -> bool {
        let can_assist = |partner| {
            let (actor, aim) = (self.actor(partner), self.aim(seat));
            let assist = self.character(partner).assist;
            assist.is_some_and(|ability| self.world.can_activate(actor, ability, &aim).is_ok())
        };
        next.def.tag.is_none_or(|number| self.partner(seat, number).is_some())
            && next
                .def
                .assist
                .is_none_or(|number| self.partner(seat, number).is_some_and(can_assist))
    }

    pub(super) fn call_partners(&mut self, seat: usize, now: &Move) {
        if let Some(partner) = now.def.assist.and_then(|number| self.partner(seat, number)) {
            // It comes in behind the caller.
            let behind = along(self.bodies[seat].toward, -self.character(seat).def.width);
            self.bring_on(partner, Role::Assist, seat, behind);
            self.enter(partner, self.character(partner).assist);
        }
        if let Some(partner) = now.def.tag.and_then(|number| self.partner(seat, number)) {
            self.hand_over(seat, partner);
        }
    }

    /// Puts a waiting partner on the floor, some way from where `beside` is.
    fn bring_on(&mut self, seat: usize, role: Role, beside: usize, offset: Num) {
        let (other, wall) = (self.bodies[beside], self.seats.wall);
        let body = &mut self.bodies[seat];
        *body = body.recast(role);
        body.position = Vec2::new((other.position.x + offset).clamp(-wall, wall), 0);
        (body.facing, body.toward, body.input) = (other.toward, other.toward, other.input);
        body.input.consume(!0);
    }

    /// Makes a waiting partner the fighter that the player controls. The meter is the team's.
    fn hand_over(&mut self, seat: usize, partner: usize) {
        let side = self.bodies[seat].side();
        self.bring_on(partner, Role::Point, seat, Num::ZERO);
        self.pass_meter(seat, partner);
        self.bench(seat);
        self.set_point(side, partner);
        self.emit(FightEvent::Tagged { player: Player::from_index(side as u8) });
        if let Some(cue) = self.kit.extras.tag_cue {
            self.cue(cue, partner, self.chest(partner), Num::ZERO);
        }
        self.enter(partner, self.character(partner).entrance);
    }

    pub(super) fn set_point(&mut self, side: usize, seat: usize) {
        self.points[side] = seat;
        self.world.world_data_mut(self.kit.keys.surroundings).points[side] = self.actor(seat);
    }

    pub(super) fn pass_meter(&mut self, from: usize, to: usize) {
        let (meter, [from, to]) = (self.kit.ids.meter, [from, to].map(|seat| self.actor(seat)));
        self.run(|world| world.set_base(to, meter, world.base(from, meter)));
    }

    /// Takes a fighter off the stage. Its own effects run on there, but for stuns and freezes.
    pub(super) fn bench(&mut self, seat: usize) {
        let (actor, kit) = (self.actor(seat), self.kit);
        self.cut_move(seat);
        self.run(|world| {
            world.interrupt_timeline(actor);
            world.remove_effects(actor, Which::Tagged(&kit.any_stun), None);
            world.remove_effects(actor, Which::Effect(kit.ids.hitstop), None);
            world.remove_effects(actor, Which::Effect(kit.ids.super_freeze), None);
        });
        self.send_away(seat);
    }

    /// An assist leaves as soon as it could act again on the ground.
    pub(super) fn retire_assist(&mut self, seat: usize) {
        let body = &self.bodies[seat];
        if self.status(seat).0.steers() || body.more.out != 0 && !body.is_airborne() {
            self.bench(seat);
        }
    }

    /// In a team that still stands: knocks out each fighter who has no health left, and brings in
    /// the next once the one that the player controlled has been out for long enough.
    pub(super) fn relieve(&mut self, side: usize) {
        for &seat in &self.seats.teams[side] {
            if self.bodies[seat].more.out == 0 && self.health(seat) <= Num::ZERO {
                self.bodies[seat].more.out = 1;
                self.emit(FightEvent::MemberOut { player: Player::from_index(side as u8) });
                if !self.bodies[seat].is_away() {
                    self.knock_out(seat);
                    self.bodies[self.points[1 - side]].grab_ticks = 0;
                }
                for spawned in
                    self.all().filter(|&it| it != seat && self.seats.all[it].owner == seat)
                {
                    self.bodies[spawned].more.leaving = (!self.bodies[spawned].is_away()).into();
                }
            }
        }
        let seat = self.points[side];
        let more = &mut self.bodies[seat].more;
        more.age = more.age.saturating_add(more.out.into());
        let is_due = more.out != 0 && more.age > self.kit.settings.relief;
        let next = self.partners(seat).next();
        if let Some(next) = next.filter(|_| is_due) {
            self.bench(next);
            self.hand_over(seat, next);
        }
        self.separate();
    }
}
