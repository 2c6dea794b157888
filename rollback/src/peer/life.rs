//! The states of a machine's life online.
//!
//! ```text
//! Calling ──► Gathering ──► Playing ──► Closing ──► Over ──► Gathering (a rematch)
//!    │          │  │          ▲ │          │         ▲
//!    │          │  │          │ ▼          │         │
//!    ├──────────┼──┴──────► CatchingUp ◄───┘         │
//!    └──────────┴─────────► Refusing ────────────────┘
//! ```
//!
//! A host starts in `Gathering`. Any state can go straight to `Over`.

use std::time::Duration;

use hitstop_core::Simulation;

use super::contest::{Contest, Live};
use crate::Mismatch;

pub(super) enum Life<G: Simulation> {
    /// It calls an address, and has no place yet.
    Calling,
    /// It is in the lobby. It still answers for the match before, whose end others may have missed.
    Gathering(Option<Box<Contest<G>>>),
    /// There will be no match. It waits until the others have all that they need to say why.
    Refusing(Mismatch),
    /// It is not a member of the match, and runs the frames that it has missed.
    CatchingUp(Box<Live<G>>),
    Playing(Box<Live<G>>),
    /// It runs no more frames, and is confirming how the match ended.
    Closing(Box<Live<G>>),
    /// With its match, if there was one.
    Over(Option<Box<Contest<G>>>),
}

impl<G: Simulation> Life<G> {
    /// The match that is being played.
    pub(super) fn live(&self) -> Option<&Contest<G>> {
        match self {
            Self::CatchingUp(live) | Self::Playing(live) | Self::Closing(live) => {
                Some(&live.contest)
            }
            Self::Calling | Self::Gathering(_) | Self::Refusing(_) | Self::Over(_) => None,
        }
    }

    /// The match that the game sees: the one that is being played, or has just been.
    pub(super) fn shown(&self) -> Option<&Contest<G>> {
        if let Self::Over(contest) = self { contest.as_deref() } else { self.live() }
    }

    /// The match that the others may still talk about, and whether it is over.
    pub(super) fn latest(&mut self) -> Option<(&mut Contest<G>, bool)> {
        match self {
            Self::CatchingUp(live) | Self::Playing(live) | Self::Closing(live) => {
                Some((&mut live.contest, false))
            }
            Self::Gathering(contest) | Self::Over(contest) => Some((contest.as_deref_mut()?, true)),
            Self::Calling | Self::Refusing(_) => None,
        }
    }

    /// Whether it has yet to start a match.
    pub(super) fn is_waiting(&self) -> bool {
        matches!(self, Self::Calling | Self::Gathering(_))
    }
}

/// When the present wait began. The session's clock is not known before its first update.
#[derive(Default)]
pub(super) struct Stopwatch(Option<Duration>);

impl Stopwatch {
    pub(super) fn elapsed(&mut self, now: Duration) -> Duration {
        now - *self.0.get_or_insert(now)
    }

    pub(super) fn restart(&mut self) {
        self.0 = None;
    }
}
