//! Throws between the two fighters, and breaking them.

use hitstop_core::{Fix, Num, Which};

use super::Tick;
use crate::FightEvent;
use crate::boxes::{HALF, meeting};
use crate::def::AttackClass;
use crate::kit::{Move, MovePhase};
use crate::state::{State, along};

impl Tick<'_> {
    /// Settles throws, which lose to any strike of the same tick. Says whether one was broken.
    pub(super) fn find_throws(&mut self) -> bool {
        let grabs = self.points.map(|seat| {
            let now = self.current_move(seat).filter(|now| now.throws())?;
            let victim = self.foe(seat);
            let holds = !self.buffers.contacts.iter().any(|it| self.is_point(it.attack.defender))
                && !self.bodies[seat].is_frozen()
                && self.can_throw(seat, victim);
            // It takes the body itself, and not a limb that a move sticks out.
            let (_, _, grasp) = self.pose(seat).attacks().next().filter(|_| holds)?;
            Some((seat, now, meeting(grasp, self.pose(victim).frame_box())?))
        });
        let (seat, now, point) = match grabs {
            [Some(_), Some(_)] => return self.break_throw(),
            [Some(grab), None] | [None, Some(grab)] => grab,
            [None, None] => return false,
        };
        let (victim, window) = (self.foe(seat), self.kit.settings.tech_window);
        let (breakable, frame) = (now.def.tech && window > 0, self.bodies[victim].frame);
        let state = self.status(victim).0;
        match self.current_move(victim) {
            None if breakable && self.can_tech(state) => {
                self.bodies[seat].grab_ticks = window;
                for side in self.seats.order {
                    self.apply_for(self.kit.ids.hitstop, seat, self.points[side], window.into());
                }
            }
            // The press that would break the throw came just before it, and is used up.
            Some(own) if breakable && own.techs() && own.phase(frame) != MovePhase::Recovery => {
                return self.break_throw();
            }
            _ => self.judge(self.attack(seat, victim, 0, point), state),
        }
        false
    }

    pub(super) fn can_throw(&self, seat: usize, victim: usize) -> bool {
        let is_level = self.bodies[seat].is_airborne() == self.bodies[victim].is_airborne();
        (is_level || !self.is_point(seat))
            && self.status(victim).0.can_be_thrown()
            && self.is_exposed(victim, AttackClass::Throw)
    }

    fn can_tech(&self, state: State) -> bool {
        state.techs() || state.is_stunned() && !self.kit.has(Fix::StunnedBodiesDoNothing)
    }

    /// Runs a tick of a throw that can still be broken, in which nothing else touches anybody.
    /// Says whether it was broken.
    pub(super) fn hold(&mut self, seat: usize) -> bool {
        let victim = self.foe(seat);
        let (pressed, state) = (self.bodies[victim].input.live(), self.status(victim).0);
        let character = self.character(victim);
        let breaks =
            |own: &Move| own.techs() && (own.home == character.place || self.owns(victim, own));
        let mut entered = character.candidates.iter().filter(|it| it.edges & !pressed == 0);
        if entered.any(|it| self.kit.numbered(character, it.number).is_some_and(breaks))
            && (state == State::Move || self.can_tech(state))
        {
            return self.break_throw();
        }
        self.bodies[seat].grab_ticks -= 1;
        if self.bodies[seat].grab_ticks == 0 {
            self.judge(self.attack(seat, victim, 0, self.chest(victim)), state);
        }
        false
    }

    fn owns(&self, seat: usize, own: &Move) -> bool {
        self.world.abilities(self.actor(seat)).any(|(_, ability)| ability == own.ability())
    }

    /// Always true, for the callers that say whether a throw was broken.
    fn break_throw(&mut self) -> bool {
        const STUN_TICKS: u32 = 14;
        let ids = &self.kit.ids;
        let between = (self.chest(self.points[0]) + self.chest(self.points[1])) * HALF;
        self.emit(FightEvent::ThrowBroken);
        for seat in self.seats.order.map(|side| self.points[side]) {
            let actor = self.actor(seat);
            self.run(|world| world.remove_effects(actor, Which::Effect(ids.hitstop), None));
            self.apply_for(ids.blockstun, self.foe(seat), seat, STUN_TICKS);
            self.cue(ids.break_cue, seat, between, Num::ZERO);
            let body = &mut self.bodies[seat];
            body.input.consume(!0);
            body.pushback = along(body.toward, -self.kit.settings.friction * 10.into());
            (body.grab_ticks, body.returns_pushback) = (0, 1);
        }
        true
    }
}
