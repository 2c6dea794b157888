//! Keeping a body in line with the timeline that its actor plays. Content can start and stop a
//! move's ability too, so the timeline has the last word.

use hitstop_core::{AbilityId, Fix, Num, Which};

use super::Tick;
use crate::kit::{FIRST_FRAME, LAPS, Move};

impl<'a> Tick<'a> {
    pub(super) fn follow_move(&mut self, seat: usize) {
        let Some((now, frame, laps)) = self.playing(seat) else { return self.leave_move(seat) };
        let number = self.character(seat).number_of(now);
        let body = &mut self.bodies[seat];
        if number != body.move_number || (laps, frame) < (body.more.laps, body.frame) {
            return self.enter_move(seat, now, frame);
        }
        if laps > body.more.laps {
            let again = now.hits.iter().enumerate().filter(|(_, hit)| hit.frames[0] >= frame);
            body.spent_hits &= !again.fold(0, |bits, (place, _)| bits | 1 << place);
        }
        (body.frame, body.more.laps) = (frame, laps);
    }

    pub(super) fn follow_moves(&mut self) {
        self.ran = false;
        for seat in self.all() {
            if !self.bodies[seat].is_away() {
                self.follow_move(seat);
            }
        }
    }

    /// Follows whatever the content that has run since did to anybody's move. Says whether any has.
    #[inline]
    pub(super) fn catch_up(&mut self) -> bool {
        let is_behind = self.ran && self.kit.has(Fix::StunnedBodiesDoNothing);
        if is_behind {
            self.follow_moves();
        }
        is_behind
    }

    /// The move whose timeline is playing, its frame and its laps.
    #[inline]
    fn playing(&self, seat: usize) -> Option<(&'a Move, u16, u16)> {
        let actor = self.actor(seat);
        let (ability, frame) = self.world.timeline(actor)?;
        let is_own = |now: &&Move| now.home == self.seats.all[seat].character;
        let now = self
            .kit
            .move_of(ability)
            .filter(|now| is_own(now) || self.kit.has(Fix::BorrowedMovesPlay))?;
        if !now.repeats() {
            return Some((now, frame as u16, 0));
        }
        let variable = |name| self.world.variable(actor, ability, name).map_or(0, Num::to_i32);
        let frame = frame.saturating_add_signed(variable(FIRST_FRAME).saturating_sub(1));
        let laps = variable(LAPS).clamp(0, u16::MAX.into());
        Some((now, frame.min(now.def.last_frame().into()) as u16, laps as u16))
    }

    /// Starts a move's ability, whatever move the body is in. Says whether it started.
    pub(super) fn perform(&mut self, seat: usize, ability: AbilityId) -> bool {
        let (actor, aim) = (self.actor(seat), self.aim(seat));
        let started = self.run(|world| {
            world.can_activate(actor, ability, &aim).is_ok()
                && world.activate(actor, ability, &aim).is_ok()
        });
        if started {
            self.leave_move(seat);
            self.follow_move(seat);
        }
        started
    }

    /// Cancels the move that a body is in.
    pub(super) fn cut_move(&mut self, seat: usize) {
        if let Some(now) = self.current_move(seat) {
            let actor = self.actor(seat);
            self.run(|world| world.cancel(actor, now.ability()));
        }
    }

    #[inline]
    fn leave_move(&mut self, seat: usize) {
        if self.bodies[seat].move_number != 0 {
            self.empty(self.kit.keys.starts, seat);
        }
        let body = &mut self.bodies[seat];
        (body.move_number, body.frame, body.spent_hits, body.more.laps) = (0, 0, 0, 0);
        (body.connection, body.absorbed, body.grab_ticks) = (0, 0, 0);
    }

    fn enter_move(&mut self, seat: usize, now: &Move, frame: u16) {
        self.leave_move(seat);
        let (character, stays) = (self.character(seat), self.bodies[seat].more.steered != 0);
        let body = &mut self.bodies[seat];
        (body.move_number, body.frame) = (character.number_of(now), frame);
        (body.jump_ticks, body.jump_direction, body.more.landing) = (0, 0, 0);
        if !body.is_airborne() && !character.def.projectile {
            body.crouching = now.commands.first().is_some_and(|(it, _)| it.crouches()).into();
            body.velocity.x = if stays { body.velocity.x } else { Num::ZERO };
        }
        if now.def.escapes() {
            (body.pushback, body.returns_pushback, body.juggles) = (Num::ZERO, 0, 0);
            self.empty(self.kit.keys.flights, seat);
        }
        if now.def.freeze > 0 {
            self.freeze_others(seat, now);
        }
    }

    fn freeze_others(&mut self, seat: usize, now: &Move) {
        let (ids, ticks) = (&self.kit.ids, u32::from(now.def.freeze));
        for other in self.all() {
            if other != seat && !self.bodies[other].is_away() {
                self.apply_for(ids.super_freeze, seat, other, ticks);
            }
        }
        let (shown, about) = ((self.chest(seat), ticks.into()), self.about(seat, now));
        self.cue_of(ids.super_cue, [self.foe(seat), seat], shown, about);
    }

    /// Takes back the freeze of a super that has come to nothing.
    pub(super) fn thaw_others(&mut self, seat: usize) {
        for other in self.all().filter(|&other| other != seat) {
            if self.has(other, self.kit.ids.super_frozen) {
                let (actor, freeze) = (self.actor(other), Which::Effect(self.kit.ids.super_freeze));
                self.run(|world| world.remove_effects(actor, freeze, None));
            }
        }
    }
}
