//! From a player's input to moves, walking and jumping.

use hitstop_core::{Activation, Num, Vec2};

use super::Tick;
use crate::input::{BACK, DOWN, FORWARD, UP, relative};
use crate::kit::Move;
use crate::state::along;

impl<'a> Tick<'a> {
    /// Brings the body in line with the timeline that its actor plays. Content can start and stop
    /// a move's ability too, so the timeline has the last word.
    pub(super) fn follow_move(&mut self, side: usize) {
        let playing = self.world.timeline(self.actor(side)).and_then(|(ability, frame)| {
            let is_it = |each: &&Move| each.ability() == ability;
            let known = self.current_move(side).filter(is_it);
            let now = known.or_else(|| self.characters[side].moves().iter().find(is_it))?;
            Some((now, frame as u16))
        });
        let body = &mut self.bodies[side];
        match playing {
            Some((now, frame)) if now.number == body.move_number && frame >= body.frame => {
                body.frame = frame;
            }
            Some((now, frame)) => self.enter_move(side, now, frame),
            None => self.leave_move(side),
        }
    }

    fn leave_move(&mut self, side: usize) {
        let body = &mut self.bodies[side];
        (body.move_number, body.frame, body.spent_hits) = (0, 0, 0);
        (body.connection, body.absorbed, body.grab_ticks) = (0, 0, 0);
    }

    fn enter_move(&mut self, side: usize, now: &Move, frame: u16) {
        self.leave_move(side);
        let body = &mut self.bodies[side];
        (body.move_number, body.frame) = (now.number, frame);
        (body.jump_ticks, body.jump_direction) = (0, 0);
        if !body.is_airborne() {
            body.crouching = now.command.crouches().into();
            body.velocity.x = Num::ZERO;
        }
        if now.def.freeze > 0 {
            let ids = &self.kit.ids;
            self.apply_for(ids.super_freeze, side, 1 - side, now.def.freeze.into());
            self.cue(ids.super_cue, side, self.chest(side), u32::from(now.def.freeze).into());
        }
    }

    /// Lets a body that is not frozen do what its player asks.
    pub(super) fn control(&mut self, side: usize, fighting: bool) {
        if self.has(side, self.kit.ids.stunned) {
            return self.endure(side);
        }
        let body = &mut self.bodies[side];
        body.juggles = 0;
        if body.move_number == 0 && !body.is_airborne() {
            body.facing = body.toward;
        }
        if fighting && body.input.live() != 0 && body.grab_ticks == 0 {
            self.start_move(side);
        }
        let body = &self.bodies[side];
        if body.move_number == 0 && !body.is_airborne() {
            let stick = if fighting { relative(body.input.direction(), body.facing) } else { 0 };
            self.walk(side, stick);
        }
    }

    fn endure(&mut self, side: usize) {
        let guarding = self.has(side, self.kit.ids.in_blockstun);
        let body = &mut self.bodies[side];
        (body.jump_ticks, body.jump_direction) = (0, 0);
        if guarding {
            body.crouching = (body.input.direction() & DOWN != 0).into();
        }
    }

    fn start_move(&mut self, side: usize) {
        let (character, actor) = (self.characters[side], self.actor(side));
        let activation = Activation::new().with_target(self.actor(1 - side));
        let followers = self.current_move(side).map_or(!0, |now| now.followers(&self.bodies[side]));
        for next in character.by_priority.iter().map(|&place| &character.moves()[place]) {
            if self.is_asked_for(side, next, followers)
                && self.has_room_for_projectile(side, next)
                && self.world.can_activate(actor, next.ability(), &activation).is_ok()
                && self.world.activate(actor, next.ability(), &activation).is_ok()
            {
                self.bodies[side].input.consume(next.command.edges());
                self.leave_move(side);
                return self.follow_move(side);
            }
        }
    }

    fn is_asked_for(&self, side: usize, next: &Move, followers: u128) -> bool {
        let (body, edges) = (&self.bodies[side], next.command.edges());
        let missing = edges & !body.input.live();
        let allowed = match missing {
            0 => next.is_among(followers),
            _ => missing != edges && self.completes_pair(side, missing),
        };
        allowed
            && next.command.in_air == body.is_airborne()
            && next.command.motion_matches(&body.input, body.facing, &self.kit.settings)
    }

    /// Whether the presses that a pair lacks have only just started the present move.
    fn completes_pair(&self, side: usize, missing: u32) -> bool {
        let frame = self.bodies[side].frame;
        self.current_move(side).is_some_and(|now| {
            now.command.edges() == missing
                && frame <= now.def.startup.min(u16::from(self.kit.settings.pair_window) + 1)
        })
    }

    fn walk(&mut self, side: usize, stick: u16) {
        let def = &self.characters[side].def;
        let heading = i8::from(stick & FORWARD != 0) - i8::from(stick & BACK != 0);
        let speed = match heading != 0 || self.bodies[side].jump_direction != 0 {
            true => self.world.current(self.actor(side), self.kit.ids.speed),
            false => Num::ZERO,
        };
        let body = &mut self.bodies[side];
        body.velocity.x = Num::ZERO;
        if stick & UP != 0 {
            body.jump_direction = along_sign(body.facing, heading);
            if body.jump_ticks == 0 {
                body.jump_ticks = def.jump_startup.saturating_add(1);
            }
        }
        body.crouching = (stick & DOWN != 0 && body.jump_ticks == 0).into();
        if body.jump_ticks > 0 {
            body.jump_ticks -= 1;
            if body.jump_ticks == 0 {
                let direction = Num::from(i32::from(std::mem::take(&mut body.jump_direction)));
                body.velocity = Vec2 { x: def.jump.x * speed * direction, y: def.jump.y };
            }
        } else if body.crouching == 0 && heading != 0 {
            let pace = if heading > 0 { def.walk } else { -def.walk_back };
            body.velocity.x = along(body.facing, pace * speed);
        }
    }
}

fn along_sign(direction: i8, sign: i8) -> i8 {
    if direction < 0 { -sign } else { sign }
}
