//! What belongs to the whole match.

use bytemuck::{Pod, Zeroable};
use hitstop_core::{ActorId, DecodeError, Decoder, Encoder, Field, Num, fields};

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

/// What the kit's functions and steps must know, although all that they see is the world. It follows
/// from the setup and the bodies, so it takes no bytes in the encoding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Surroundings {
    /// How far from the middle a body's centre can be.
    pub(crate) wall: Num,
    /// By slot, the fighter that each player controls.
    pub(crate) points: [ActorId; 2],
    /// These four tell of the hit whose formulas are being read, and are 0 at all other times.
    /// This one is the value that the key in hand has so far.
    pub(crate) listed: Num,
    pub(crate) blocked: u16,
    pub(crate) countered: u16,
    pub(crate) by_projectile: u16,
    /// Whether health can come back from 0: in training, and while the kit refills it.
    pub(crate) revives: u16,
}

impl Field for Surroundings {
    fn encode(&self, _: &mut Encoder) {}

    fn decode(_: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        Ok(Self::default())
    }
}
