//! Moving bodies, and keeping them on the stage, in range and apart.

use hitstop_core::{Num, Vec2, Which};

use super::Tick;
use crate::boxes::HALF;
use crate::kit::covers;
use crate::state::along;

impl Tick<'_> {
    pub(super) fn move_bodies(&mut self) {
        let before = self.bodies.each_ref().map(|body| body.position.x);
        let mut returned = [Num::ZERO; 2];
        for side in self.seats.order {
            if !self.bodies[side].is_frozen() {
                returned[1 - side] = self.travel(side);
            }
        }
        let wall = self.seats.wall;
        for (body, returned) in self.bodies.iter_mut().zip(returned) {
            body.position.x = (body.position.x + returned).clamp(-wall, wall);
        }
        self.tether(before);
        self.separate();
    }

    /// Moves one body, and gives the pushback that a wall turns on the other.
    fn travel(&mut self, side: usize) -> Num {
        let (now, friction, wall) =
            (self.current_move(side), self.kit.settings.friction, self.seats.wall);
        let body = &mut self.bodies[side];
        for set in now.iter().flat_map(|now| &now.def.velocity) {
            if covers(set.frames, body.frame) {
                body.velocity.x = set.x.map_or(body.velocity.x, |x| along(body.facing, x));
                body.velocity.y = set.y.unwrap_or(body.velocity.y);
            }
        }
        let airborne = body.is_airborne();
        let walked = (body.position.x + body.velocity.x).clamp(-wall, wall);
        let pushed = walked + body.pushback;
        body.position.x = pushed.clamp(-wall, wall);
        let returned =
            if body.returns_pushback != 0 { body.position.x - pushed } else { Num::ZERO };
        body.pushback = slowed(body.pushback, friction);
        body.returns_pushback &= u8::from(body.pushback != Num::ZERO);
        if airborne {
            body.crouching = 0;
            body.position.y += body.velocity.y;
            body.velocity.y -= self.characters[side].def.gravity;
            if body.position.y <= Num::ZERO {
                self.land(side);
            }
        } else {
            body.velocity.y = Num::ZERO;
            // Walking sets the velocity anew on each tick, and a renderer reads it.
            if now.is_some() || self.world.has_tag(self.seats.actors[side], self.kit.ids.stunned) {
                body.velocity.x = slowed(body.velocity.x, friction);
                // Content can apply `launched` to a body that never leaves the ground.
                if now.is_none() && self.has(side, self.kit.ids.is_launched) {
                    self.land(side);
                }
            }
        }
        returned
    }

    fn land(&mut self, side: usize) {
        let body = &mut self.bodies[side];
        (body.position.y, body.velocity) = (Num::ZERO, Vec2::ZERO);
        if self.has(side, self.kit.ids.is_launched) {
            self.world.remove_effects(self.actor(side), Which::Effect(self.kit.ids.launched), None);
            self.knock_down(side);
        } else if let Some(now) = self.current_move(side).filter(|now| now.command.in_air) {
            self.world.end(self.actor(side), now.ability());
            self.follow_move(side);
        }
    }

    pub(super) fn knock_down(&mut self, side: usize) {
        self.bodies[side].crouching = 1;
        self.apply_for(self.kit.ids.knockdown, 1 - side, side, self.kit.settings.knockdown.into());
    }

    /// Takes back as much of this tick's retreat as goes past the greatest distance.
    fn tether(&mut self, before: [Num; 2]) {
        let [first, second] = self.bodies.each_ref().map(|body| body.position.x);
        let excess = (first - second).abs() - self.kit.settings.max_distance;
        if excess > Num::ZERO {
            let outward = if first < second { [-1, 1] } else { [1, -1] };
            let retreat = |side: usize, now: Num| along(outward[side], now - before[side]);
            let shares = share(excess, [retreat(0, first), retreat(1, second)]);
            for side in 0..2 {
                self.bodies[side].position.x -= along(outward[side], shares[side]);
            }
        }
    }

    /// Pushes the bodies apart. They change sides only while one is clear above the other.
    pub(super) fn separate(&mut self) {
        let boxes = [self.pose(0).pushbox(), self.pose(1).pushbox()];
        let [first, second] = self.bodies.each_ref().map(|body| body.position.x);
        if boxes[0].min.y.max(boxes[1].min.y) >= boxes[0].max.y.min(boxes[1].max.y) {
            if first != second {
                let toward = if first < second { 1 } else { -1 };
                (self.bodies[0].toward, self.bodies[1].toward) = (toward, -toward);
            }
            return;
        }
        let (left, right) = if self.bodies[0].toward > 0 { (0, 1) } else { (1, 0) };
        let overlap = boxes[left].max.x - boxes[right].min.x;
        if overlap > Num::ZERO {
            let wall = self.seats.wall;
            let room = [self.bodies[left].position.x + wall, wall - self.bodies[right].position.x];
            let [leftward, rightward] = share(overlap, room);
            self.bodies[left].position.x -= leftward;
            self.bodies[right].position.x += rightward;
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
