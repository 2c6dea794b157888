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
pub use stage::{
    Area, Body, BodyKind, MovePhase, Point, Round, RoundPhase, Shape, ShapeKind, Stance,
};
pub use status::{Code, End, Member, NameKind, Phase, Status, Summary, Verdict};

use std::time::Duration;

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
    outcome.map_or(0, |it| mask(it.winners()))
}

/// A bit for each player.
pub(crate) fn mask(players: impl IntoIterator<Item = Player>) -> u32 {
    players.into_iter().fold(0, |bits, player| bits | 1 << player.index())
}

/// A time, or -1 if there is none.
pub(crate) fn seconds(time: Option<Duration>) -> f64 {
    time.map_or(-1.0, |time| time.as_secs_f64())
}

/// A span of ticks, or -1 if it has no end.
pub(crate) fn ticks(span: Option<u32>) -> i32 {
    span.and_then(|ticks| ticks.try_into().ok()).unwrap_or(-1)
}
