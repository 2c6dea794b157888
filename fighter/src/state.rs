//! What the kit keeps in the world beside the ability system's own state.

use bytemuck::{Pod, Zeroable};
use hitstop_core::{Num, Spec, Vec2, fields};

use crate::def::Connection;
use crate::input::History;

/// Each fighter's share of the projectile pool.
pub(crate) const MAX_PROJECTILES: usize = 8;

/// A fighter's body. Flags are 0 or 1, and directions are -1 for left and 1 for right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct BodyState {
    pub(crate) position: Vec2,
    pub(crate) velocity: Vec2,
    /// The speed at which contact is still pushing it.
    pub(crate) pushback: Num,
    pub(crate) input: History,
    /// A bit for each of the move's hits that is spent.
    pub(crate) spent_hits: u32,
    /// The move's place in the character's list plus one, or 0.
    pub(crate) move_number: u16,
    pub(crate) frame: u16,
    pub(crate) wins: u16,
    pub(crate) facing: i8,
    /// Which way the opponent is. It outlasts a moment in which one is right above the other.
    pub(crate) toward: i8,
    pub(crate) crouching: u8,
    /// The ticks until it leaves the ground, and which way it then goes.
    pub(crate) jump_ticks: u8,
    pub(crate) jump_direction: i8,
    pub(crate) connection: u8,
    /// How many hits the move's armour has taken.
    pub(crate) absorbed: u8,
    /// How many hits it has taken since it was launched.
    pub(crate) juggles: u8,
    /// The ticks in which the opponent can still break its throw.
    pub(crate) grab_ticks: u8,
    /// Whether its clock stands still in this tick.
    pub(crate) frozen: u8,
    /// Whether pushback that a wall stops moves the opponent.
    pub(crate) returns_pushback: u8,
    pub(crate) won_round: u8,
    /// In training, the ticks since it was last stunned.
    pub(crate) rest_ticks: u16,
}

fields!(BodyState {
    position,
    velocity,
    pushback,
    input,
    spent_hits,
    move_number,
    frame,
    wins,
    facing,
    toward,
    crouching,
    jump_ticks,
    jump_direction,
    connection,
    absorbed,
    juggles,
    grab_ticks,
    frozen,
    returns_pushback,
    won_round,
    rest_ticks,
});

impl BodyState {
    pub(crate) fn is_airborne(&self) -> bool {
        self.position.y > Num::ZERO || self.velocity.y > Num::ZERO
    }

    pub(crate) fn is_frozen(&self) -> bool {
        self.frozen != 0
    }

    pub(crate) fn has_connected(&self, how: Connection) -> bool {
        self.connection == how as u8
    }

    pub(crate) fn mirrored(self) -> Self {
        Self {
            position: mirror(self.position),
            velocity: mirror(self.velocity),
            pushback: -self.pushback,
            input: self.input.mirrored(),
            facing: self.facing.wrapping_neg(),
            toward: self.toward.wrapping_neg(),
            jump_direction: self.jump_direction.wrapping_neg(),
            ..self
        }
    }
}

/// A projectile, in its owner's share of the pool.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ProjectileState {
    /// Where its owner would stand for the move's hitbox to be where it is.
    pub(crate) origin: Vec2,
    pub(crate) move_number: u16,
    pub(crate) age: u16,
    pub(crate) hitstop: u16,
    pub(crate) hits_left: u8,
    pub(crate) facing: i8,
    /// Both are made at launch. The second is empty unless the projectile has an `effect`.
    pub(crate) damage: Spec,
    pub(crate) effect: Spec,
}

fields!(ProjectileState { origin, move_number, age, hitstop, hits_left, facing, damage, effect });

/// Where the match stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct RoundState {
    /// How many ticks of this phase have counted.
    pub(crate) ticks: u32,
    pub(crate) number: u8,
    phase: u8,
    pub(crate) timed_out: u8,
    /// Whether a super holds the timer and the projectiles in this tick.
    pub(crate) paused: u8,
}

fields!(RoundState { ticks, number, phase, timed_out, paused });

impl RoundState {
    pub(crate) fn phase(&self) -> RoundPhase {
        match self.phase {
            0 => RoundPhase::Intro,
            1 => RoundPhase::Fight,
            2 => RoundPhase::Outro,
            _ => RoundPhase::Over,
        }
    }

    pub(crate) fn enter(&mut self, phase: RoundPhase) {
        (self.phase, self.ticks) = (phase as u8, 0);
    }
}

/// The part of a round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RoundPhase {
    /// The fighters wait for the start.
    Intro,
    /// They fight.
    Fight,
    /// The round is decided.
    Outro,
    /// The match is over.
    Over,
}

pub(crate) fn mirror(vector: Vec2) -> Vec2 {
    Vec2 { x: -vector.x, y: vector.y }
}

/// A length in a direction.
pub(crate) fn along(direction: i8, length: Num) -> Num {
    if direction < 0 { -length } else { length }
}
