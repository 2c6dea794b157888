//! Moving bodies, and keeping them on the stage, in range and apart.

use hitstop_core::{Num, Vec2};

use super::Tick;
use crate::boxes::HALF;
use crate::event::Signal;
use crate::kit::covers;
use crate::state::{along, direction};

impl Tick<'_> {
    pub(super) fn move_bodies(&mut self) {
        let before = self.points.map(|seat| self.bodies[seat].position.x);
        let mut returned = [Num::ZERO; 2];
        for seat in self.all() {
            let body = &self.bodies[seat];
            if !body.is_frozen() && !body.is_away() && body.more.carried == 0 {
                let other = 1 - body.side();
                returned[other] += self.travel(seat);
            }
        }
        let wall = self.seats.wall;
        for (seat, returned) in self.points.into_iter().zip(returned) {
            let x = &mut self.bodies[seat].position.x;
            *x = (*x + returned).clamp(-wall, wall);
        }
        self.tether(before);
        self.carry_bodies();
        self.separate();
    }

    /// Moves one body, and gives the pushback that a wall turns on the other side's fighter.
    fn travel(&mut self, seat: usize) -> Num {
        let (now, def) = (self.current_move(seat), &self.character(seat).def);
        let (friction, wall) = (self.kit.settings.friction, self.seats.wall);
        let body = &mut self.bodies[seat];
        for set in now.iter().flat_map(|now| &now.def.velocity) {
            if covers(set.frames, body.frame) {
                body.velocity.x = set.x.map_or(body.velocity.x, |x| along(body.facing, x));
                body.velocity.y = set.y.unwrap_or(body.velocity.y);
            }
        }
        if def.projectile {
            body.position += body.velocity;
            self.fall(seat);
            return Num::ZERO;
        }
        let (airborne, from) = (body.is_airborne(), body.position.x);
        let heading = from + body.velocity.x;
        let pushed = heading.clamp(-wall, wall) + body.pushback;
        body.position.x = pushed.clamp(-wall, wall);
        let returned =
            if body.returns_pushback != 0 { body.position.x - pushed } else { Num::ZERO };
        body.pushback = slowed(body.pushback, friction);
        body.returns_pushback &= u8::from(body.pushback != Num::ZERO);
        if body.position.x.abs() == wall {
            self.meet_wall(seat, from);
        }
        let body = &mut self.bodies[seat];
        if airborne {
            body.crouching = 0;
            body.position.y += body.velocity.y;
            self.fall(seat);
            if self.bodies[seat].position.y <= Num::ZERO {
                self.land(seat);
            }
            return returned;
        }
        body.velocity.y = Num::ZERO;
        // Walking sets the velocity anew on each tick, and a renderer reads it.
        let stuns = now.is_none().then(|| self.stuns(seat));
        if stuns.is_none_or(|stuns| stuns.worst.is_some()) {
            let speed = &mut self.bodies[seat].velocity.x;
            *speed = slowed(*speed, friction);
            // A slam, or content's own `launched`, can find a body that never leaves the ground.
            if stuns.is_some_and(|stuns| stuns.launched) {
                self.land(seat);
            }
        }
        returned
    }

    fn fall(&mut self, seat: usize) {
        let gravity = self.kit.extras.gravity.map(|id| self.world.current(self.actor(seat), id));
        self.bodies[seat].velocity.y -= gravity.unwrap_or(self.character(seat).def.gravity);
    }

    /// A body is at a wall, and was at `from` before.
    fn meet_wall(&mut self, seat: usize, from: Num) {
        let body = &self.bodies[seat];
        let (x, speed) = (body.position.x, body.velocity.x.abs());
        if self.bounce_off_wall(seat, direction(Num::ZERO, x, 1)) || x != from {
            self.signal(Signal::Wall, seat, speed);
        }
    }

    fn land(&mut self, seat: usize) {
        let body = &mut self.bodies[seat];
        let speed = body.velocity.y.abs();
        (body.position.y, body.velocity) = (Num::ZERO, Vec2::ZERO);
        self.empty(self.kit.keys.air_uses, seat);
        let ends =
            self.current_move(seat).filter(|now| now.is_aerial() || now.def.landing.is_some());
        if self.stuns(seat).launched {
            self.crash(seat);
        } else if let Some(now) = ends {
            let actor = self.actor(seat);
            self.run(|world| world.end(actor, now.ability()));
            // The count runs down before the body next tries to act.
            self.bodies[seat].more.landing =
                now.def.landing.filter(|&it| it > 0).map_or(0, |it| it + 1);
            self.follow_move(seat);
        }
        self.signal(Signal::Landed, seat, speed);
    }

    /// Takes back as much of this tick's retreat as goes past the greatest distance.
    fn tether(&mut self, before: [Num; 2]) {
        let now = self.points.map(|seat| self.bodies[seat].position.x);
        let Some((excess, outward)) = self.excess() else { return };
        let shares =
            share(excess, [0, 1].map(|side| along(outward[side], now[side] - before[side])));
        for side in self.seats.order {
            let seat = self.points[side];
            self.bodies[seat].position.x -= along(outward[side], shares[side]);
            if shares[side] > Num::ZERO && self.bounce_off_wall(seat, outward[side]) {
                self.signal(Signal::Wall, seat, Num::ZERO);
            }
        }
    }

    /// By how much the fighters are too far apart, and which way is outward for each.
    #[inline]
    fn excess(&self) -> Option<(Num, [i8; 2])> {
        let [first, second] = self.points.map(|seat| self.bodies[seat].position.x);
        let excess = (first - second).abs() - self.kit.settings.max_distance;
        (excess > Num::ZERO).then_some((excess, if first < second { [-1, 1] } else { [1, -1] }))
    }

    /// Pushes the fighters apart. They change sides only while one is clear above the other, or
    /// when content puts one there.
    pub(super) fn separate(&mut self) {
        let [one, two] = self.points;
        let moved = self.points.map(|seat| self.bodies[seat].more.moved != 0);
        if moved != [false; 2] {
            self.bring_back(moved);
        }
        let boxes = [self.pose(one).pushbox(), self.pose(two).pushbox()];
        let is_clear = boxes[0].min.y.max(boxes[1].min.y) >= boxes[0].max.y.min(boxes[1].max.y)
            || self.bodies[one].more.carried | self.bodies[two].more.carried != 0;
        if is_clear || moved != [false; 2] {
            let (first, second) = (&self.bodies[one], &self.bodies[two]);
            let toward = direction(first.position.x, second.position.x, first.toward);
            (self.bodies[one].toward, self.bodies[two].toward) = (toward, -toward);
        }
        let (left, right) = if self.bodies[one].toward > 0 { (0, 1) } else { (1, 0) };
        let overlap = boxes[left].max.x - boxes[right].min.x;
        if !is_clear && overlap > Num::ZERO {
            let (wall, left, right) = (self.seats.wall, self.points[left], self.points[right]);
            let room = [self.bodies[left].position.x + wall, wall - self.bodies[right].position.x];
            let [leftward, rightward] = share(overlap, room);
            self.bodies[left].position.x -= leftward;
            self.bodies[right].position.x += rightward;
        }
        if self.has_company() {
            self.orient_others();
        }
    }

    /// Brings the fighters that content has `moved` back within the walls and the greatest distance.
    fn bring_back(&mut self, moved: [bool; 2]) {
        let wall = self.seats.wall;
        for seat in self.points {
            let body = &mut self.bodies[seat];
            (body.position.x, body.more.moved) = (body.position.x.clamp(-wall, wall), 0);
        }
        if let Some((excess, outward)) = self.excess() {
            let shares = share(excess, moved.map(|moved| if moved { excess } else { Num::ZERO }));
            for side in 0..2 {
                self.bodies[self.points[side]].position.x -= along(outward[side], shares[side]);
            }
        }
    }

    /// Every other body passes through the fighters, and only needs to know where its foe is.
    fn orient_others(&mut self) {
        for seat in self.all() {
            if !self.is_point(seat) && !self.bodies[seat].is_away() {
                let (foe, wall) = (self.bodies[self.foe(seat)].position.x, self.seats.wall);
                let flies = self.character(seat).def.projectile;
                let body = &mut self.bodies[seat];
                body.position.x =
                    if flies { body.position.x } else { body.position.x.clamp(-wall, wall) };
                (body.toward, body.more.moved) = (direction(body.position.x, foe, body.toward), 0);
            }
        }
    }
}

/// Splits a length as evenly as each side's room allows. An odd last bit goes to both.
fn share(length: Num, room: [Num; 2]) -> [Num; 2] {
    let room = room.map(|room| room.max(Num::ZERO));
    [0, 1].map(|side| (length * HALF).max(length - room[1 - side]).min(room[side]))
}

fn slowed(speed: Num, friction: Num) -> Num {
    speed - speed.clamp(-friction, friction)
}
