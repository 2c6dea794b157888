//! Rounds: starting them, deciding them, and the end of the match.

use hitstop_core::{EffectInfo, Fix, Num, Player, Which};

use super::Tick;
use crate::FightEvent;
use crate::boxes::HALF;
use crate::event::Signal;
use crate::state::{Role, RoundPhase, along};

/// In training, how long after its last stun a body's health comes back.
const REFILL_TICKS: u16 = 90;
/// How often the stage is cleared again of what clearing it set off.
const SWEEPS: usize = 4;

impl Tick<'_> {
    /// Sets up the first round.
    pub(crate) fn set_up_match(&mut self) {
        self.set_up_round();
        if !self.seats.intro {
            self.round.enter(RoundPhase::Fight);
            self.announce_round(Signal::RoundStart);
        }
        for side in self.seats.order {
            if let Some(meter) = self.seats.meter {
                let (actor, id) = (self.actor(self.points[side]), self.kit.ids.meter);
                self.run(|world| world.set_base(actor, id, meter[side]));
            }
        }
        self.separate();
    }

    /// Puts each team's first fighter on its mark for the next round. They keep their meter.
    fn set_up_round(&mut self) {
        if self.round.number > 0 {
            self.clear_stage(true);
            for side in self.seats.order {
                let (point, first) = (self.points[side], self.seats.teams[side][0]);
                if point != first {
                    self.pass_meter(point, first);
                    self.bodies[first].input = self.bodies[point].input;
                }
                self.seats.teams[side].iter().for_each(|&seat| self.refill(seat));
            }
        }
        self.round.enter(RoundPhase::Intro);
        self.round.number = self.round.number.saturating_add(1);
        self.round.timed_out = 0;
        for seat in self.all() {
            self.forget(seat);
            let body = &mut self.bodies[seat];
            *body = body.recast(if seat < 2 { Role::Point } else { Role::Away });
            (body.won_round, body.more.out) = (0, 0);
        }
        (0..2).for_each(|side| self.set_point(side, self.seats.teams[side][0]));
        self.place();
    }

    fn place(&mut self) {
        let (wall, distance) = (self.seats.wall, self.seats.start_distance);
        for (side, toward) in [1, -1].into_iter().enumerate() {
            let back = match self.seats.corner {
                None => (distance * HALF).min(wall),
                Some(cornered) if cornered == side => wall,
                Some(_) => (distance - wall).min(wall),
            };
            let body = &mut self.bodies[self.points[side]];
            (body.facing, body.toward, body.position.x) = (toward, toward, along(toward, -back));
        }
        self.separate();
    }

    fn refill(&mut self, seat: usize) {
        let (actor, ids) = (self.actor(seat), &self.kit.ids);
        self.reviving(|tick| {
            tick.run(|world| {
                world.set_base(actor, ids.health, world.current(actor, ids.max_health))
            });
        });
    }

    /// Runs `body` with health free to come back from 0.
    pub(super) fn reviving(&mut self, body: impl FnOnce(&mut Self)) {
        let key = self.kit.keys.surroundings;
        let before = std::mem::replace(&mut self.world.world_data_mut(key).revives, 1);
        body(self);
        self.world.world_data_mut(key).revives = before;
    }

    /// Removes projectiles, spawned bodies, scripts and every effect that would end by itself. With
    /// `wholly`, moves and stun go too; without, they play out.
    fn clear_stage(&mut self, wholly: bool) {
        let sweeps = if self.kit.has(Fix::RoundsEndEverything) { SWEEPS } else { 1 };
        for seat in (0..sweeps).flat_map(|_| 0..self.seats.all.len()) {
            self.empty(self.kit.keys.projectiles, seat);
            self.bodies[seat].grab_ticks = 0;
            if self.bodies[seat].role() == Role::Spawned {
                self.dismiss(seat);
            }
            if wholly {
                self.cut_move(seat);
            }
            if sweeps > 1 {
                self.stop_scripts(seat, wholly);
            }
            let ids = &self.kit.ids;
            let own = [ids.hitstop, ids.hitstun, ids.blockstun, ids.launched, ids.knockdown];
            self.remove_effects(seat, |held| match own.contains(&held.effect) {
                true => wholly,
                false => held.duration_ticks.is_some(),
            });
        }
    }

    /// Cancels all that runs on a body but its passives. With `wholly` that includes its move, and
    /// content's own stuns end too.
    fn stop_scripts(&mut self, seat: usize, wholly: bool) {
        let (actor, kit) = (self.actor(seat), self.kit);
        let stops = |&ability: &_| {
            if kit.move_of(ability).is_some() { wholly } else { !kit.is_passive(ability) }
        };
        self.buffers.abilities.extend(self.world.running(actor).filter(stops));
        while let Some(ability) = self.buffers.abilities.pop() {
            self.run(|world| world.cancel(actor, ability));
        }
        if wholly {
            self.run(|world| world.remove_effects(actor, Which::Tagged(&kit.any_stun), None));
        }
    }

    pub(super) fn remove_effects(&mut self, seat: usize, goes: impl Fn(&EffectInfo<'_>) -> bool) {
        let mut handles = std::mem::take(&mut self.buffers.effects);
        handles.extend(self.world.effects(self.actor(seat)).filter(goes).map(|held| held.handle));
        for handle in handles.drain(..) {
            self.run(|world| world.remove(handle, None));
        }
        self.buffers.effects = handles;
    }

    pub(super) fn start_round_if_due(&mut self) {
        let round = &mut self.round;
        if round.phase() == RoundPhase::Intro && round.ticks >= u32::from(self.kit.settings.intro) {
            round.enter(RoundPhase::Fight);
            self.emit(FightEvent::RoundStarted { number: self.round.number.into() });
            self.announce_round(Signal::RoundStart);
        }
    }

    /// Tells every fighter: the round's number as it starts, and as it ends whether its side won.
    fn announce_round(&mut self, signal: Signal) {
        for seat in self.all().filter(|&seat| self.seats.all[seat].owner == seat) {
            let first = &self.bodies[self.seats.teams[self.seats.all[seat].side][0]];
            let magnitude =
                if signal == Signal::RoundStart { self.round.number } else { first.won_round };
            self.signal(signal, seat, u32::from(magnitude).into());
        }
    }

    pub(super) fn judge_round(&mut self) {
        self.round.ticks = self.round.ticks.saturating_add((self.round.paused == 0).into());
        for seat in self.all() {
            let (actor, combo) = (self.actor(seat), self.kit.ids.combo);
            if self.world.base(actor, combo) != Num::ZERO && !self.is_in_combo(seat) {
                self.run(|world| world.set_base(actor, combo, 0));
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
        for seat in self.all().filter(|&seat| self.seats.all[seat].owner == seat) {
            let (actor, stunned) = (self.actor(seat), self.stuns(seat).worst.is_some());
            let rest = &mut self.bodies[seat].rest_ticks;
            *rest = if stunned { 0 } else { (*rest % REFILL_TICKS) + 1 };
            if *rest == REFILL_TICKS {
                self.refill(seat);
            }
            let full = self.world.current(actor, ids.max_meter);
            if self.bodies[seat].move_number == 0 && self.world.base(actor, ids.meter) != full {
                self.run(|world| world.set_base(actor, ids.meter, full));
            }
        }
    }

    fn decide_round(&mut self) {
        let teams = &self.seats.teams;
        let stands =
            |&seat: &usize| self.health(seat) > Num::ZERO && self.bodies[seat].more.out == 0;
        let standing = teams.each_ref().map(|team| team.iter().any(stands));
        let timed_out = standing == [true; 2];
        if timed_out && self.seats.round_ticks.is_none_or(|limit| self.round.ticks < limit) {
            let order = self.seats.order.into_iter();
            return order.filter(|&side| teams[side].len() > 1).for_each(|side| self.relieve(side));
        }
        let share = |side: usize| {
            let sum = |id| {
                let each = teams[side].iter().map(|&seat| self.world.current(self.actor(seat), id));
                each.fold(Num::ZERO, |sum, value| sum + value)
            };
            sum(self.kit.ids.health) / sum(self.kit.ids.max_health)
        };
        // A draw counts for both.
        let won = [0, 1].map(|side| match timed_out {
            true => share(side) >= share(1 - side),
            false => !standing[1 - side],
        });
        self.round.enter(RoundPhase::Outro);
        self.round.timed_out = timed_out.into();
        self.clear_stage(false);
        for side in self.seats.order {
            let first = &mut self.bodies[teams[side][0]];
            first.won_round = won[side].into();
            first.wins = first.wins.saturating_add(won[side].into());
            if !standing[side] {
                self.knock_out(self.points[side]);
            }
        }
        self.separate();
        let winner = (won[0] != won[1]).then(|| Player::from_index(won[1].into()));
        self.emit(FightEvent::RoundEnded { winner, timed_out });
        self.announce_round(Signal::RoundEnd);
    }
}
