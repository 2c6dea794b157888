//! A look at one body.

use hitstop_core::view::{Rect, ShapeKind};
use hitstop_core::{ActorId, AttributeId, Num, Player, Vec2};

use crate::boxes::{HALF, Pose};
use crate::def::Origin;
use crate::kit::origin_bit;
use crate::state::{Acts, Role};
use crate::{Character, Fighter, Move, MovePhase, RoundPhase, State};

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

/// A look at one body. Positions are on the stage: x is right of its middle, y above its floor.
#[derive(Clone, Copy, Debug)]
pub struct Body<'a> {
    game: &'a Fighter,
    seat: usize,
    pub(crate) pose: Pose<'a>,
}

impl<'a> Body<'a> {
    pub(super) fn new(game: &'a Fighter, seat: usize, pose: Pose<'a>) -> Self {
        Self { game, seat, pose }
    }

    /// What tells it from every other body and projectile of the match. A fighter keeps its id, and
    /// a spawned body has a new one in each life. It is below 2⁵³.
    pub fn id(self) -> u64 {
        u64::from(self.actor().serial()) << 32 | u64::from(self.pose.body.more.life)
    }

    /// The player that it fights for.
    pub fn player(self) -> Player {
        Player::from_index(self.pose.body.side() as u8)
    }

    /// Whether it is the fighter that its player controls.
    pub fn is_point(self) -> bool {
        self.pose.body.role() == Role::Point
    }

    /// Whether it is of a kind that moves spawn, and not one of the player's fighters.
    pub fn is_spawned(self) -> bool {
        self.game.seats.all[self.seat].owner != self.seat
    }

    /// Its character, or its kind of spawned body.
    pub fn character(self) -> &'a Character {
        self.pose.character
    }

    /// Its actor in the [world](Fighter::world), which has its effects, tags and cooldowns.
    pub fn actor(self) -> ActorId {
        self.game.seats.all[self.seat].actor
    }

    /// The fighter that the other player controls.
    pub fn opponent(self) -> Self {
        self.game.body(Player::from_index(1 - self.pose.body.side() as u8))
    }

    /// Whether the opponent is to its left. It stays as it was while one is right above the other.
    pub fn opponent_is_left(self) -> bool {
        self.pose.body.toward < 0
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

    /// How it holds itself.
    pub fn stance(self) -> Stance {
        match self.activity() {
            _ if self.pose.body.is_airborne() => Stance::Airborne,
            Activity::KnockedDown | Activity::KnockedOut => Stance::Down,
            _ if self.pose.body.crouching != 0 => Stance::Crouching,
            _ => Stance::Standing,
        }
    }

    /// The state that it is in.
    pub fn state(self) -> State {
        let kit = &self.game.kit.0;
        self.game.key().shown_state(&self.game.world, self.actor(), &kit.stun_tags, kit.ids.health)
    }

    /// The frame of that state to show, from 1. It stands still in hitstop, starts again with each
    /// hit and bounce, and in a move is the move's frame.
    pub fn state_frame(self) -> u32 {
        let (state, more) = (self.state(), &self.pose.body.more);
        match state {
            State::Move | State::Throwing => self.frame().into(),
            _ if more.shown_state == state as u8 => more.state_frame.max(1),
            _ => 1,
        }
    }

    /// What it is doing, more coarsely than [`state`](Self::state) says.
    pub fn activity(self) -> Activity {
        match self.state() {
            State::Standing | State::Crouching | State::Away => Activity::Idle,
            State::WalkingForward | State::WalkingBack => Activity::Walking,
            State::JumpSquat | State::Airborne => Activity::Jumping,
            State::Move | State::Throwing | State::Landing => Activity::Move,
            State::Grabbed => Activity::Grabbed,
            State::Blockstun => Activity::Blockstun,
            State::Hitstun | State::Stunned | State::Launched | State::Carried => Activity::Hitstun,
            State::Down => Activity::KnockedDown,
            State::KnockedOut => Activity::KnockedOut,
        }
    }

    /// The bit of the state that its input would start a move from, or 0.
    pub(crate) fn origin(self) -> u8 {
        match self.state().acts() {
            Acts::Never => 0,
            Acts::From(origin) => origin_bit(origin),
            Acts::Freely if self.pose.body.is_airborne() => origin_bit(Origin::Air),
            Acts::Freely => origin_bit(Origin::Ground),
        }
    }

    /// The move that it is doing.
    pub fn current_move(self) -> Option<&'a Move> {
        self.pose.now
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
            && !self.pose.body.is_away()
            && self.game.world.world_data(self.game.kit.0.keys.round).phase() == RoundPhase::Fight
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

    /// How many rounds its player has won or drawn.
    pub fn rounds_won(self) -> u32 {
        self.game.captain(self.pose.body.side()).wins.into()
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
        let can_be_hit = !self.is_spawned() || self.character().def.vulnerable;
        let is_otg = self.state() == State::Down && self.game.kit.0.has_otg;
        let exposed = can_be_hit && (self.stance() != Stance::Down || is_otg);
        let hurtboxes = self.pose.hurtboxes().filter(move |_| exposed);
        (self.is_point().then(|| (ShapeKind::Push, self.pose.pushbox())).into_iter())
            .chain(hurtboxes.map(|rect| (ShapeKind::Hurt, rect)))
            .chain(self.pose.active_hits().map(move |(_, _, rect)| (attack, rect)))
    }

    fn value(self, attribute: AttributeId) -> Num {
        self.game.world.current(self.actor(), attribute)
    }
}

impl Move {
    /// Whether its `from` allows the state that a body is in.
    pub fn starts_from(&self, body: Body<'_>) -> bool {
        self.origins() & body.origin() != 0
    }
}
