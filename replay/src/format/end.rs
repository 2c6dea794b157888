//! The last block.

use std::fmt;

use hitstop_core::{Digest, Player};

use super::{Cursor, put, require};
use crate::Rejection;

/// Why a recording ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// The match reached its outcome. The file does not hold the outcome: only playing it does.
    Result,
    /// It was stopped, such as at a limit of frames.
    Stopped,
    /// A player said goodbye.
    Left(Player),
    /// A player was no longer heard.
    TimedOut(Player),
    /// The peers' states differed.
    Desync,
}

impl Ending {
    /// One word for it: `result`, `stopped`, `left`, `timed_out` or `desync`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Result => "result",
            Self::Stopped => "stopped",
            Self::Left(_) => "left",
            Self::TimedOut(_) => "timed_out",
            Self::Desync => "desync",
        }
    }

    /// The player who left or timed out.
    pub fn player(self) -> Option<Player> {
        match self {
            Self::Left(player) | Self::TimedOut(player) => Some(player),
            Self::Result | Self::Stopped | Self::Desync => None,
        }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Result => f.write_str("the match reached its result"),
            Self::Stopped => f.write_str("the recording was stopped"),
            Self::Left(player) => write!(f, "{player} left"),
            Self::TimedOut(player) => write!(f, "{player} timed out"),
            Self::Desync => f.write_str("the peers desynced"),
        }
    }
}

/// The end record.
#[derive(Clone, Copy, Debug)]
pub(crate) struct End {
    pub(crate) ending: Ending,
    pub(crate) frames: u32,
    pub(crate) final_hash: Digest,
}

impl End {
    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        let reason: u8 = match self.ending {
            Ending::Result => 0,
            Ending::Stopped => 1,
            Ending::Left(_) => 2,
            Ending::TimedOut(_) => 3,
            Ending::Desync => 4,
        };
        let player = self.ending.player().map_or(0, Player::number);
        put(out, &(reason, player, self.frames, self.final_hash.as_bytes()));
    }

    pub(super) fn decode(payload: &[u8], players: usize) -> Result<Self, Rejection> {
        let mut cursor = Cursor(payload);
        let (reason, number, frames, hash): (u8, u32, _, _) = cursor.value("the end record")?;
        cursor.finish()?;
        let player = Player::all(players as u8).find(|player| player.number() == number);
        let player = player.ok_or_else(|| Rejection::corrupt("the end record names no player"));
        let ending = match reason {
            0 => Ending::Result,
            1 => Ending::Stopped,
            2 => Ending::Left(player?),
            3 => Ending::TimedOut(player?),
            4 => Ending::Desync,
            _ => return Err(Rejection::unsupported(format!("{reason} is not a known ending"))),
        };
        require(number == 0 || ending.player().is_some(), "this ending has no player")?;
        Ok(Self { ending, frames, final_hash: Digest::from_bytes(hash) })
    }
}
