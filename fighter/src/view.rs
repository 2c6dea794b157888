//! What a renderer or a bot reads of a match.

use std::hash::{Hash, Hasher};

use hitstop_core::view::{Rect, ShapeKind};
use hitstop_core::{ActorId, AttributeId, Num, Player, Tag, Vec2};

use crate::boxes::{HALF, Pose, place};
use crate::state::BodyState;
use crate::{Character, Fighter, Move, MovePhase, RoundPhase};

impl Fighter {
    /// A player's fighter. Any player past the first is taken for the second.
    pub fn body(&self, player: Player) -> Body<'_> {
        const ABSENT: &BodyState = &bytemuck::zeroed();
        let side = player.index().min(1);
        let character = &self.kit.characters()[self.seats.characters[side]];
        let body = self.world.data(self.kit.0.body, self.seats.actors[side]).unwrap_or(ABSENT);
        Body { game: self, side, pose: Pose { character, body } }
    }

    /// The projectiles in flight, player 1's first.
    pub fn projectiles(&self) -> impl Iterator<Item = Projectile<'_>> {
        Player::all(2).flat_map(move |owner| {
            let body = self.body(owner);
            self.world.records(self.kit.0.projectiles, body.actor()).filter_map(
                move |(_, state)| {
                    let from = body.character().numbered(state.move_number)?;
                    let rect = place(&from.shot.as_ref()?.0.area, state.origin, state.facing);
                    let (faces_left, age_ticks) = (state.facing < 0, state.age.into());
                    Some(Projectile { owner, from, rect, faces_left, age_ticks })
                },
            )
        })
    }

    /// Feeds `hasher` all that the kit keeps about bodies and projectiles, but for input and for
    /// counts that only rise. With the world's effects and attributes, it tells situations apart.
    pub fn hash_bodies(&self, hasher: &mut impl Hasher) {
        for body in Player::all(2).map(|player| self.body(player)) {
            let state = BodyState { input: Default::default(), rest_ticks: 0, ..*body.pose.body };
            hasher.write(bytemuck::bytes_of(&state));
            for (_, shot) in self.world.records(self.kit.0.projectiles, body.actor()) {
                (shot.origin, shot.move_number, shot.age).hash(hasher);
                (shot.hitstop, shot.hits_left, shot.facing).hash(hasher);
            }
        }
    }

    /// Where the match stands.
    pub fn round(&self) -> Round {
        let state = self.world.world_data(self.kit.0.round);
        let (phase, timed_out) = (state.phase(), state.timed_out != 0);
        let left = self.seats.round_ticks.and_then(|limit| match phase {
            RoundPhase::Intro => Some(limit),
            RoundPhase::Fight => Some(limit.saturating_sub(state.ticks)),
            _ => timed_out.then_some(0),
        });
        let won = [0, 1].map(|slot| self.body(Player::from_index(slot)).pose.body.won_round != 0);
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
        let top = Player::all(2).map(|player| {
            let def = &self.body(player).character().def;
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

/// How a body holds itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stance {
    /// Upright on the ground.
    Standing,
    /// Low on the ground.
    Crouching,
    /// In the air.
    Airborne,
    /// Lying on the ground.
    Down,
}

/// What a fighter is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Activity {
    /// Nothing.
    Idle,
    /// Walking, either way.
    Walking,
    /// Jumping, or about to leave the ground.
    Jumping,
    /// A move.
    Move,
    /// Held by a throw that it can still break.
    Grabbed,
    /// Recovering from a block.
    Blockstun,
    /// Reeling from a hit or in flight after one, or stunned by an effect.
    Hitstun,
    /// Knocked down.
    KnockedDown,
    /// Out of health.
    KnockedOut,
}

/// A look at one fighter. Positions are on the stage: x is right of its middle, y above its floor.
#[derive(Clone, Copy, Debug)]
pub struct Body<'a> {
    game: &'a Fighter,
    side: usize,
    pub(crate) pose: Pose<'a>,
}

impl<'a> Body<'a> {
    /// Its character.
    pub fn character(self) -> &'a Character {
        self.pose.character
    }

    /// Its actor in the [world](Fighter::world), which has its effects, tags and cooldowns.
    pub fn actor(self) -> ActorId {
        self.game.seats.actors[self.side]
    }

    /// The other fighter.
    pub fn opponent(self) -> Self {
        self.game.body(Player::from_index(1 - self.side as u8))
    }

    /// The point between its feet.
    pub fn position(self) -> Vec2 {
        self.pose.body.position
    }

    /// Its travel in a tick, without pushback.
    pub fn velocity(self) -> Vec2 {
        self.pose.body.velocity
    }

    /// Whether it faces left.
    pub fn faces_left(self) -> bool {
        self.pose.body.facing < 0
    }

    /// Whether the opponent is on its left, which makes left the `6` of a scenario's inputs.
    pub fn opponent_is_left(self) -> bool {
        self.pose.body.toward < 0
    }

    /// How it holds itself.
    pub fn stance(self) -> Stance {
        match self.activity() {
            _ if self.pose.body.is_airborne() => Stance::Airborne,
            Activity::KnockedDown | Activity::KnockedOut => Stance::Down,
            _ if self.pose.body.crouching != 0 => Stance::Crouching,
            _ => Stance::Standing,
        }
    }

    /// What it is doing.
    pub fn activity(self) -> Activity {
        let (ids, body) = (&self.game.kit.0.ids, self.pose.body);
        match () {
            () if self.health() <= Num::ZERO && !self.game.seats.training => Activity::KnockedOut,
            () if self.has(ids.is_down) => Activity::KnockedDown,
            () if self.has(ids.in_blockstun) => Activity::Blockstun,
            () if self.has(ids.stunned) => Activity::Hitstun,
            () if self.opponent().pose.body.grab_ticks > 0 => Activity::Grabbed,
            () if body.move_number != 0 => Activity::Move,
            () if body.is_airborne() || body.jump_ticks > 0 => Activity::Jumping,
            () if body.velocity.x != Num::ZERO => Activity::Walking,
            () => Activity::Idle,
        }
    }

    /// The move that it is doing.
    pub fn current_move(self) -> Option<&'a Move> {
        self.pose.current_move()
    }

    /// The frame of that move, from 1; 0 without one.
    pub fn frame(self) -> u16 {
        self.pose.body.frame
    }

    /// The part of that move.
    pub fn phase(self) -> Option<MovePhase> {
        self.current_move().map(|now| now.phase(self.frame()))
    }

    /// Whether it was free to start any move in the last tick, and did not. The difference between
    /// the ticks on which this turns true for the two fighters is the frame advantage.
    pub fn can_act(self) -> bool {
        matches!(self.activity(), Activity::Idle | Activity::Walking | Activity::Jumping)
            && !self.is_frozen()
            && self.game.world.world_data(self.game.kit.0.round).phase() == RoundPhase::Fight
    }

    /// Whether hitstop or a super held it still in the last tick.
    pub fn is_frozen(self) -> bool {
        self.pose.body.is_frozen()
    }

    /// Its `Health`.
    pub fn health(self) -> Num {
        self.value(self.game.kit.0.ids.health)
    }

    /// Its `MaxHealth`.
    pub fn max_health(self) -> Num {
        self.value(self.game.kit.0.ids.max_health)
    }

    /// Its `Shield`, which takes damage before health does.
    pub fn shield(self) -> Num {
        self.value(self.game.kit.0.ids.shield)
    }

    /// Its `Meter`.
    pub fn meter(self) -> Num {
        self.value(self.game.kit.0.ids.meter)
    }

    /// Its `MaxMeter`.
    pub fn max_meter(self) -> Num {
        self.value(self.game.kit.0.ids.max_meter)
    }

    /// How many hits it has taken in the present combo.
    pub fn combo(self) -> u32 {
        self.value(self.game.kit.0.ids.combo).to_i32().max(0) as u32
    }

    /// How many rounds it has won or drawn.
    pub fn rounds_won(self) -> u32 {
        self.pose.body.wins.into()
    }

    /// Its player's [input](crate::input) in the last tick.
    pub fn input(self) -> u16 {
        self.pose.body.input.raw()
    }

    /// The room that its figure takes: lower when it crouches, and long when it is down.
    pub fn bounds(self) -> Rect {
        let (def, at) = (&self.character().def, self.position());
        match self.stance() {
            Stance::Down => Rect {
                min: at - Vec2::new(def.height * HALF, 0),
                max: at + Vec2::new(def.height * HALF, def.width * HALF),
            },
            _ => self.pose.frame_box(),
        }
    }

    /// Its push, hurt, hit and throw boxes. A hit keeps its box after it has landed.
    pub fn boxes(self) -> impl Iterator<Item = (ShapeKind, Rect)> {
        let throws = self.current_move().is_some_and(Move::throws);
        let attack = if throws { ShapeKind::Throw } else { ShapeKind::Hit };
        let exposed = self.stance() != Stance::Down;
        std::iter::once((ShapeKind::Push, self.pose.pushbox()))
            .chain(
                self.pose.hurtboxes().filter(move |_| exposed).map(|rect| (ShapeKind::Hurt, rect)),
            )
            .chain(self.pose.active_hits().map(move |(_, _, rect)| (attack, rect)))
    }

    pub(crate) fn is_stunned(self) -> bool {
        self.has(self.game.kit.0.ids.stunned)
    }

    fn has(self, tag: Tag) -> bool {
        self.game.world.has_tag(self.actor(), tag)
    }

    fn value(self, attribute: AttributeId) -> Num {
        self.game.world.current(self.actor(), attribute)
    }
}
