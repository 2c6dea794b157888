//! What a renderer or a bot reads of a match.

mod body;

use std::hash::Hasher;

use hitstop_core::extend::{Data, Pool};
use hitstop_core::view::Rect;
use hitstop_core::{ActorId, Num, Player, Vec2};

pub use self::body::{Activity, Body, Stance};
use crate::boxes::{HALF, Pose, place};
use crate::state::{BodyState, ProjectileState};
use crate::{Fighter, Move, RoundPhase};

impl Fighter {
    /// The fighter that a player controls. Any player past the first is taken for the second.
    pub fn body(&self, player: Player) -> Body<'_> {
        self.body_at(
            self.seats.point(player.index().min(1), |seat| Some(self.state_of(seat).role())),
        )
    }

    /// Every body on the stage: each player's fighter, and then any assists and spawned bodies.
    pub fn bodies(&self) -> impl Iterator<Item = Body<'_>> {
        let others = (0..self.seats.all.len()).map(|seat| self.body_at(seat));
        let others = others.filter(|body| !body.is_point() && !body.pose.body.is_away());
        Player::all(2).map(|player| self.body(player)).chain(others)
    }

    /// A player's fighters in the order of its pick, whether they are on the stage or not.
    pub fn team(&self, player: Player) -> impl Iterator<Item = Body<'_>> {
        self.seats.teams[player.index().min(1)].iter().map(|&seat| self.body_at(seat))
    }

    /// The body that an actor of the [world](Self::world) is, whether it is on the stage or not.
    pub fn body_of(&self, actor: ActorId) -> Option<Body<'_>> {
        self.seats.all.iter().position(|seat| seat.actor == actor).map(|seat| self.body_at(seat))
    }

    pub(crate) fn body_at(&self, seat: usize) -> Body<'_> {
        let (kit, body) = (&*self.kit.0, self.state_of(seat));
        let character = &kit.cast[self.seats.all[seat].character];
        Body::new(
            self,
            seat,
            Pose { character, body, now: kit.numbered(character, body.move_number) },
        )
    }

    /// The seats by player and then in the order of the picks, which owes nothing to the lot.
    pub(crate) fn seats_by_player(&self) -> impl Iterator<Item = usize> {
        let all = &self.seats.all;
        (0..2).flat_map(move |side| (0..all.len()).filter(move |&seat| all[seat].side == side))
    }

    /// The moves' plain projectiles in flight, player 1's first. One that is a body of its own is
    /// among the [`bodies`](Self::bodies).
    pub fn projectiles(&self) -> impl Iterator<Item = Projectile<'_>> {
        self.seats_by_player().flat_map(move |seat| {
            let (kit, body) = (&*self.kit.0, self.body_at(seat));
            self.world.records(kit.keys.projectiles, body.actor()).filter_map(
                move |(handle, state)| {
                    let from = kit.numbered(body.character(), state.move_number)?;
                    Some(Projectile {
                        id: 1 << 52
                            | u64::from(body.actor().serial()) << 32
                            | u64::from(handle.serial()),
                        owner: body.player(),
                        from,
                        rect: place(&from.shot.as_ref()?.0.area, state.origin, state.facing),
                        faces_left: state.facing < 0,
                        age_ticks: state.age.into(),
                    })
                },
            )
        })
    }

    /// Feeds a hasher all that the kit itself keeps of every body and projectile, for a search that
    /// wants to know a position again. It leaves out the history of input, the projectiles' specs,
    /// and counters that play never reads. The hash is not the same on all machines.
    pub fn hash_bodies(&self, hasher: &mut impl Hasher) {
        let keys = self.kit.0.keys;
        for seat in self.seats_by_player() {
            let (actor, mut body) =
                (self.seats.all[seat].actor, BodyState { rest_ticks: 0, ..*self.state_of(seat) });
            let more = &mut body.more;
            (body.input, more.state_frame, more.shown_state, more.life) = Default::default();
            hasher.write(bytemuck::bytes_of(&body));
            for (_, &flying) in self.world.records(keys.projectiles, actor) {
                let ProjectileState {
                    origin, move_number, age, hitstop, hits_left, facing, ..
                } = flying;
                hasher.write(bytemuck::bytes_of(&origin));
                hasher.write(bytemuck::bytes_of(&[
                    move_number,
                    age,
                    hitstop,
                    hits_left.into(),
                    facing as u16,
                ]));
            }
            self.hash_records(keys.flights, actor, hasher);
            self.hash_records(keys.grips, actor, hasher);
            self.hash_records(keys.starts, actor, hasher);
            self.hash_records(keys.air_uses, actor, hasher);
        }
    }

    fn hash_records<T: Data>(&self, pool: Pool<T>, actor: ActorId, hasher: &mut impl Hasher) {
        self.world
            .records(pool, actor)
            .for_each(|(_, record)| hasher.write(bytemuck::bytes_of(record)));
    }

    /// Where the match stands.
    pub fn round(&self) -> Round {
        let state = self.world.world_data(self.kit.0.keys.round);
        let (phase, timed_out) = (state.phase(), state.timed_out != 0);
        let left = self.seats.round_ticks.and_then(|limit| match phase {
            RoundPhase::Intro => Some(limit),
            RoundPhase::Fight => Some(limit.saturating_sub(state.ticks)),
            _ => timed_out.then_some(0),
        });
        let won = [0, 1].map(|side| self.captain(side).won_round != 0);
        Round {
            number: state.number.into(),
            phase,
            ticks: state.ticks,
            seconds_left: left.map(|ticks| ticks.div_ceil(self.kit.rules().tick_rate())),
            winner: (won[0] != won[1]).then(|| Player::from_index(won[1].into())),
            timed_out,
        }
    }

    /// The stage from wall to wall, and from the floor to above a jump.
    pub fn stage(&self) -> Rect {
        let top = Player::all(2).flat_map(|player| self.team(player)).map(|body| {
            let def = &body.character().def;
            def.height + def.jump.y * (def.jump.y / def.gravity + Num::ONE) * HALF
        });
        let half = self.kit.settings().stage_width * HALF;
        Rect { min: Vec2::new(-half, 0), max: Vec2::new(half, top.max().unwrap_or_default()) }
    }
}

/// Where a match stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Round {
    /// Which round it is, from 1 up to 255.
    pub number: u32,
    /// The part of the round.
    pub phase: RoundPhase,
    /// The ticks of this phase so far.
    pub ticks: u32,
    /// The timer, unless there is none or a KO has stopped it.
    pub seconds_left: Option<u32>,
    /// Who won this round, once it is decided and unless it is a draw.
    pub winner: Option<Player>,
    /// Whether the timer decided it.
    pub timed_out: bool,
}

/// A projectile in flight.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Projectile<'a> {
    /// What tells it from every other body and projectile of the match. It is below 2⁵³.
    pub id: u64,
    /// Who launched it.
    pub owner: Player,
    /// With which move.
    pub from: &'a Move,
    /// Its hitbox.
    pub rect: Rect,
    /// Whether forward is left for it.
    pub faces_left: bool,
    /// For how many ticks it has travelled.
    pub age_ticks: u32,
}
