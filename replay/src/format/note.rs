//! Notes of players who left a match that went on, and who came back.

use std::fmt;

use hitstop_core::Player;
use serde::{Serialize, Serializer};

use super::{Cursor, put};

/// The most notes that a replay keeps.
pub(crate) const MAX_NOTES: usize = 10_000;

/// What a [`Note`] says of its player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NoteKind {
    /// The player said goodbye.
    Left = 0,
    /// The player was no longer heard.
    TimedOut = 1,
    /// The player came back.
    Rejoined = 2,
}

impl NoteKind {
    /// One word for it: `left`, `timed_out` or `rejoined`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Left => "left",
            Self::TimedOut => "timed_out",
            Self::Rejoined => "rejoined",
        }
    }
}

impl Serialize for NoteKind {
    /// As its [name](Self::name).
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// A player left a match that went on, or came back. It is the recording machine's word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Note {
    /// What happened.
    pub kind: NoteKind,
    /// To whom.
    pub player: Player,
    /// The first frame without the player's input, or the first with it again.
    pub frame: u32,
}

impl Note {
    /// A note for [`Recorder::note`](crate::Recorder::note).
    pub fn new(kind: NoteKind, player: Player, frame: u32) -> Self {
        Self { kind, player, frame }
    }

    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        put(out, &(self.kind as u8, self.player.number(), self.frame));
    }

    pub(super) fn decode(payload: &[u8], players: usize) -> Option<Self> {
        let (code, number, frame): (u8, u32, u32) = Cursor::whole(payload)?;
        let kinds = [NoteKind::Left, NoteKind::TimedOut, NoteKind::Rejoined];
        let kind = kinds.into_iter().find(|&kind| kind as u8 == code)?;
        let player = Player::all(players as u8).find(|player| player.number() == number)?;
        Some(Self { kind, player, frame })
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} at frame {}", self.player, self.kind.name().replace('_', " "), self.frame)
    }
}
