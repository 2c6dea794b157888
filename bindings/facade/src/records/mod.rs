//! The plain data that crosses into other languages.
//!
//! The C header and the C# and TypeScript types are generated from these files, so a field is a
//! number, a `bool` or another record, and its documentation suits every language. Players count
//! from 0. A player or the id of a name is -1 where there is none, and an actor is 0.

mod actor;
mod happening;
mod stage;
mod status;

pub use actor::{ActiveEffect, Actor, AttributeValue, GrantedAbility, TagCount};
pub use happening::{Cue, CueAction, CuePhase, EventKind, GameEvent};
pub use stage::{Area, Body, BodyKind, Point, Round, RoundPhase, Shape, ShapeKind};
pub use status::{Code, End, NameKind, Phase, Status, Summary, Verdict};

use hitstop_core::{Num, Outcome, Player};

/// A simulation's number as the records hold it.
pub fn number(value: Num) -> f64 {
    const ONE: f64 = Num::ONE.to_bits() as f64;
    value.to_bits() as f64 / ONE
}

pub(crate) fn player(player: Option<Player>) -> i32 {
    player.map_or(-1, |player| player.index() as i32)
}

pub(crate) fn winners(outcome: Option<&Outcome>) -> u32 {
    outcome.iter().flat_map(|it| it.winners()).fold(0, |bits, player| bits | 1 << player.index())
}

/// A span of ticks, or -1 if it has no end.
pub(crate) fn ticks(span: Option<u32>) -> i32 {
    span.and_then(|ticks| ticks.try_into().ok()).unwrap_or(-1)
}
