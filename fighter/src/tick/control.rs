//! From a player's input to moves, walking and jumping, as far as the body's state allows.

use hitstop_core::{Num, Vec2};

use super::Tick;
use crate::def::Origin;
use crate::input::{BACK, DOWN, FORWARD, UP, relative};
use crate::state::{Acts, Role, State, Stuns, along};

impl Tick<'_> {
    /// Lets a body that is not frozen do what its player asks.
    pub(super) fn control(&mut self, seat: usize, fighting: bool) {
        let landing = &mut self.bodies[seat].more.landing;
        *landing = landing.saturating_sub(1);
        let (state, stuns) = self.status(seat);
        self.bodies[seat].more.jump_cancels &= u8::from(state == State::JumpSquat);
        if state.is_stunned() {
            return self.wait_out_stun(seat, (state, stuns), fighting);
        }
        let body = &mut self.bodies[seat];
        body.juggles = 0;
        if state.steers() || state == State::Airborne && body.role() == Role::Spawned {
            body.facing = body.toward;
        }
        if state.acts() != Acts::Freely {
            return;
        }
        let origin = if body.is_airborne() { Origin::Air } else { Origin::Ground };
        if fighting {
            let started = self.bodies[seat].input.live() != 0 && self.start_move(seat, origin);
            if !started && state == State::Move {
                self.cancel_without_input(seat);
            }
        }
        let body = &self.bodies[seat];
        if body.move_number == 0 && !body.is_airborne() {
            let steers = fighting && body.role() == Role::Point;
            self.walk(seat, if steers { relative(body.input.direction(), body.facing) } else { 0 });
        }
    }

    fn wait_out_stun(&mut self, seat: usize, (state, stuns): (State, Stuns), fighting: bool) {
        let body = &mut self.bodies[seat];
        (body.jump_ticks, body.jump_direction, body.more.landing) = (0, 0, 0);
        if stuns.blocking {
            body.crouching = (body.input.direction() & DOWN != 0).into();
        }
        if state == State::Launched && fighting {
            self.near_recovery(seat);
        }
        if let Acts::From(origin) = state.acts()
            && fighting
            && !stuns.helpless
            && self.bodies[seat].input.live() != 0
        {
            self.start_move(seat, origin);
        }
    }

    /// Follows a move's cancels into a move that has no input, or into a jump.
    fn cancel_without_input(&mut self, seat: usize) {
        let Some(now) = self.current_move(seat) else { return };
        let mut followers = now.automatic_followers(&self.bodies[seat]);
        while followers != 0 {
            let next = &self.kit.cast[now.home].moves()[followers.trailing_zeros() as usize];
            if self.has_room(seat, next) && self.perform(seat, next.ability()) {
                return;
            }
            followers &= followers - 1;
        }
        let body = &self.bodies[seat];
        if body.input.direction() & UP != 0
            && !body.is_airborne()
            && self.is_point(seat)
            && now.cancels_into_jump(body)
        {
            self.cut_move(seat);
            self.follow_move(seat);
            self.bodies[seat].more.jump_cancels = 1;
        }
    }

    /// Passes input on to the abilities that are bound to it, in which right is forward. A release
    /// always goes through, and a press only if the body may act.
    pub(super) fn press_abilities(&mut self, seat: usize, earlier: u16, fighting: bool) {
        let body = &self.bodies[seat];
        let (held, before) = (body.input.held(body.facing), body.more.ability_input);
        let pressed = held & !earlier & self.kit.bound_inputs;
        let acts = pressed != 0
            && fighting
            && self.obeys(seat)
            && self.status(seat).0.acts() == Acts::Freely
            && self.is_commanded(seat);
        let bits = before & held | if acts { pressed } else { 0 };
        if bits != before {
            let (actor, aim) = (self.actor(seat), self.aim(seat));
            self.bodies[seat].more.ability_input = bits;
            self.run(|world| world.input(actor, bits.into(), &aim));
        }
    }

    /// Whether it is a fighter, or else the fighter that it belongs to is in a state to direct it.
    pub(super) fn is_commanded(&self, seat: usize) -> bool {
        let owner = self.seats.all[seat].owner;
        owner == seat
            || self.is_point(owner) && !self.status(owner).0.is_stunned() && !self.is_grabbed(owner)
    }

    fn walk(&mut self, seat: usize, stick: u16) {
        let character = self.character(seat);
        let def = &character.def;
        let heading = i8::from(stick & FORWARD != 0) - i8::from(stick & BACK != 0);
        let speed = match heading != 0 || self.bodies[seat].jump_direction != 0 {
            true => self.world.current(self.actor(seat), self.kit.ids.speed),
            false => Num::ZERO,
        };
        let body = &mut self.bodies[seat];
        if body.more.steered != 0 {
            return;
        }
        body.velocity.x = Num::ZERO;
        if stick & UP != 0 {
            body.jump_direction = if body.facing < 0 { -heading } else { heading };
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
                if character.taps_up {
                    body.input.consume_tap_up();
                }
            }
        } else if body.crouching == 0 && heading != 0 {
            let pace = if heading > 0 { def.walk } else { -def.walk_back };
            body.velocity.x = along(body.facing, pace * speed);
        }
    }
}
