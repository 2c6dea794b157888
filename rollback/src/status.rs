//! What a session says about itself.

use std::fmt;
use std::time::Duration;

use hitstop_core::{BuildError, DecodeError, Player};
use hitstop_replay::Report;

use crate::Desync;

/// Why a session could not be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum StartError {
    /// The content does not load, or the setup makes no match of it.
    #[error(transparent)]
    Build(#[from] BuildError),
    /// The start state is not one of this match.
    #[error("cannot start from that state: {0}")]
    StartState(#[from] DecodeError),
    /// A setting, or the choice of local players, is out of range.
    #[error("{0}")]
    Settings(String),
}

/// Where a session is in its life.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    /// There is no game yet.
    Connecting,
    /// It is in the [lobby](crate::Lobby), and there is no game yet. Only a session
    /// [with a lobby](crate::Settings::with_lobby) stops here.
    Lobby,
    /// It has been away, and is running the frames that it missed.
    CatchingUp,
    /// Frames are running.
    Playing,
    /// The last frame has run, and the machines are confirming how it ended.
    Closing,
    /// It has an [end](crate::Session::end).
    Over,
}

/// Why a session is over. It displays as a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SessionEnd {
    /// The match reached its outcome or its frame limit. Online, the machines that are still in it
    /// agree on every frame's hash, on the last frame and on the outcome.
    Finished,
    /// This machine [left](crate::Session::leave).
    Stopped,
    /// The machine of this player said goodbye, and no other was left to play against.
    Left(Player),
    /// The machine of this player went quiet or stopped playing, and too few were left to play on.
    /// If the player is local, the others have gone on without this machine.
    TimedOut(Player),
    /// The machines' states differed.
    Desync(Box<Desync>),
    /// The other machine never answered, or stopped before the match began. The text says what to
    /// check.
    Absent(String),
    /// The machines cannot play each other.
    Refused(Mismatch),
    /// A spectator's stream is over. It is valid if it arrived whole and every hash matched.
    Watched(Box<Report>),
}

/// Why two machines cannot play each other. Each text gives both sides, and the remedy.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Mismatch {
    /// They run different programs, or different versions of one.
    #[error("{0}")]
    Program(String),
    /// Their content gives different rules.
    #[error("{0}")]
    Content(String),
    /// Some player is on two machines or on none, or the match has no place for this machine.
    #[error("{0}")]
    Players(String),
    /// They ask for different matches, or for one that cannot start.
    #[error("{0}")]
    Setup(String),
}

/// A machine without which the match cannot go on for now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Waiting {
    /// Its first player.
    pub player: Player,
    /// How much longer it will be waited for, if it stays silent.
    pub remaining: Duration,
}

/// Figures for an overlay or a log. Counts run from the start of the match. Of several other
/// machines, the worst is given.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Frames run, predicted ones included.
    pub frames: u32,
    /// Frames that no rollback can change.
    pub final_frames: u32,
    /// Frames whose hashes match the other machines'. Offline, every final frame.
    pub verified_frames: u32,
    /// Frames that every machine is known to have signed. Offline and for a spectator, none.
    pub signed_frames: u32,
    /// The smoothed round trip, once there has been one.
    pub ping: Option<Duration>,
    /// How long ago the other machine was last heard.
    pub silence: Duration,
    /// How far this machine runs ahead of the other. Above 0, it slows down a little. For a
    /// spectator, it is minus the frames that have arrived and not been played.
    pub frames_ahead: i32,
    /// Wrong predictions that were mended.
    pub rollbacks: u32,
    /// Frames run again, in all rollbacks together.
    pub rolled_back_frames: u64,
    /// Frames run again in the latest rollback.
    pub last_rollback_frames: u32,
    /// Frames run again in the deepest rollback.
    pub max_rollback_frames: u32,
    /// Frames that had to wait for the other machine.
    pub stalls: u32,
    /// Datagrams from another machine's address that were dropped for a bad tag or bad contents.
    pub rejected_datagrams: u64,
    /// Spectators being served.
    pub spectators: u32,
}

impl fmt::Display for SessionEnd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Finished => f.write_str("the match finished"),
            Self::Stopped => f.write_str("this machine left"),
            Self::Left(player) => write!(f, "{player} left the match"),
            Self::TimedOut(player) => write!(f, "{player} stopped answering and timed out"),
            Self::Desync(desync) => desync.fmt(f),
            Self::Absent(cause) => f.write_str(cause),
            Self::Refused(mismatch) => write!(f, "the match was refused: {mismatch}"),
            Self::Watched(report) => match (&report.message, report.ending) {
                (Some(message), _) => write!(f, "the stream is {}: {message}", report.verdict),
                (None, Some(ending)) => ending.fmt(f),
                (None, None) => f.write_str("the stream ended"),
            },
        }
    }
}
