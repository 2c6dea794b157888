//! Rounds: starting them, deciding them, and the end of the match.

use hitstop_core::{Num, Player, Vec2};

use super::Tick;
use crate::boxes::HALF;
use crate::state::{BodyState, along};
use crate::{FightEvent, RoundPhase};

/// In training, how long after its last stun a body's health comes back.
const REFILL_TICKS: u16 = 90;

impl Tick<'_> {
    /// Puts the fighters on their marks for the next round. They keep their meter.
    pub(crate) fn set_up_round(&mut self) {
        if self.round.number > 0 {
            self.clear_stage(true);
            self.seats.order.into_iter().for_each(|side| self.refill(side));
        }
        self.round.enter(RoundPhase::Intro);
        self.round.number = self.round.number.saturating_add(1);
        self.round.timed_out = 0;
        for body in &mut self.bodies {
            *body = BodyState { input: body.input, wins: body.wins, ..BodyState::default() };
        }
        self.place(self.seats.start_distance);
    }

    fn place(&mut self, distance: Num) {
        for (body, toward) in self.bodies.iter_mut().zip([1, -1]) {
            (body.facing, body.toward) = (toward, toward);
            body.position.x = along(toward, -(distance * HALF).min(self.seats.wall));
        }
        if let Some(side) = self.seats.corner {
            let (toward, wall) = (self.bodies[side].toward, self.seats.wall);
            self.bodies[side].position.x = along(toward, -wall);
            self.bodies[1 - side].position.x = along(toward, (distance - wall).min(wall));
        }
        self.separate();
    }

    fn refill(&mut self, side: usize) {
        let (actor, ids) = (self.actor(side), &self.kit.ids);
        self.world.set_base(actor, ids.health, self.world.current(actor, ids.max_health));
    }

    /// Removes projectiles and every effect that would end by itself. With `wholly`, moves and
    /// stun go too; without, they play out.
    fn clear_stage(&mut self, wholly: bool) {
        let ids = &self.kit.ids;
        for side in self.seats.order {
            while let Some(handle) = self.nth_projectile(side, 0) {
                self.world.remove_record(self.kit.projectiles, handle);
            }
            self.bodies[side].grab_ticks = 0;
            if let Some(now) = self.current_move(side).filter(|_| wholly) {
                self.world.cancel(self.actor(side), now.ability());
            }
            let own = [ids.hitstop, ids.hitstun, ids.blockstun, ids.launched, ids.knockdown];
            let goes = self.world.effects(self.seats.actors[side]).filter(|held| {
                if own.contains(&held.effect) { wholly } else { held.duration_ticks.is_some() }
            });
            self.buffers.effects.extend(goes.map(|held| held.handle));
            for handle in self.buffers.effects.drain(..) {
                self.world.remove(handle, None);
            }
        }
    }

    pub(super) fn start_round_if_due(&mut self) {
        let round = &mut self.round;
        if round.phase() == RoundPhase::Intro && round.ticks >= u32::from(self.kit.settings.intro) {
            round.enter(RoundPhase::Fight);
            self.emit(FightEvent::RoundStarted { number: self.round.number.into() });
        }
    }

    pub(super) fn judge_round(&mut self) {
        self.round.ticks = self.round.ticks.saturating_add((self.round.paused == 0).into());
        for side in self.seats.order {
            let (actor, combo) = (self.actor(side), self.kit.ids.combo);
            if self.world.base(actor, combo) != Num::ZERO && !self.is_reeling(side) {
                self.world.set_base(actor, combo, 0);
            }
        }
        match self.round.phase() {
            RoundPhase::Fight if self.seats.training => self.train(),
            RoundPhase::Fight => self.decide_round(),
            RoundPhase::Outro if self.round.ticks >= u32::from(self.kit.settings.outro) => {
                let needed = u16::from(self.kit.settings.rounds);
                match !self.seats.endless && self.bodies.iter().any(|body| body.wins >= needed) {
                    true => self.round.enter(RoundPhase::Over),
                    false => self.set_up_round(),
                }
            }
            _ => {}
        }
    }

    fn train(&mut self) {
        let ids = &self.kit.ids;
        for side in self.seats.order {
            let (actor, stunned) = (self.actor(side), self.has(side, ids.stunned));
            let rest = &mut self.bodies[side].rest_ticks;
            *rest = if stunned { 0 } else { (*rest % REFILL_TICKS) + 1 };
            if *rest == REFILL_TICKS {
                self.refill(side);
            }
            let full = self.world.current(actor, ids.max_meter);
            if self.bodies[side].move_number == 0 && self.world.base(actor, ids.meter) != full {
                self.world.set_base(actor, ids.meter, full);
            }
        }
    }

    fn decide_round(&mut self) {
        let ids = &self.kit.ids;
        let health = self.seats.actors.map(|actor| self.world.current(actor, ids.health));
        let standing = health.map(|health| health > Num::ZERO);
        let timed_out = standing == [true; 2];
        if timed_out && self.seats.round_ticks.is_none_or(|limit| self.round.ticks < limit) {
            return;
        }
        let share =
            |side: usize| health[side] / self.world.current(self.actor(side), ids.max_health);
        // A draw counts for both.
        let won = [0, 1].map(|side| match timed_out {
            true => share(side) >= share(1 - side),
            false => !standing[1 - side],
        });
        self.round.enter(RoundPhase::Outro);
        self.round.timed_out = timed_out.into();
        self.clear_stage(false);
        for side in self.seats.order {
            let body = &mut self.bodies[side];
            body.won_round = won[side].into();
            body.wins = body.wins.saturating_add(won[side].into());
            if !standing[side] {
                self.knock_out(side);
            }
        }
        self.separate();
        let winner = (won[0] != won[1]).then(|| Player::from_index(won[1].into()));
        self.emit(FightEvent::RoundEnded { winner, timed_out });
    }

    fn knock_out(&mut self, side: usize) {
        self.cue(self.kit.ids.knockout_cue, side, self.chest(side), Num::ZERO);
        if !self.has(side, self.kit.ids.is_launched) {
            let launch = &self.kit.settings.air_launch;
            let x = along(self.bodies[side].toward, -launch.x);
            self.send_flying(side, Vec2 { x, y: launch.y });
        }
        self.follow_move(side);
    }
}
