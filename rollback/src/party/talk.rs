//! What machines say during a match. Each status makes all earlier ones needless, so nothing is
//! resent on a timer.

use serde::{Deserialize, Serialize};

use super::ledger::{Mark, Marks};
use super::membership::{Change, Suspicion, ViewId};
use super::signatures::Signed;
use crate::machines::Machines;
use crate::wire::Chunk;

#[derive(Serialize, Deserialize)]
pub(crate) struct Talk<'a> {
    /// Which of the connection's matches it is about.
    pub(super) round: u32,
    #[serde(borrow)]
    pub(super) body: Body<'a>,
}

#[derive(Serialize, Deserialize)]
#[expect(clippy::large_enum_variant, reason = "boxing would allocate for every datagram")]
pub(super) enum Body<'a> {
    #[serde(borrow)]
    Status(Status<'a>),
    /// After a desync, asks for the other machine's state at these offsets.
    WantState(Vec<u64>),
    State(Chunk<'a>),
    WantJournal(Vec<u64>),
    /// With the sender's view, all of whose changes the receiver must know before it runs a frame.
    Journal(ViewId, Chunk<'a>),
}

#[derive(Serialize, Deserialize)]
pub(super) struct Status<'a> {
    pub(super) report: Report,
    /// The changes that follow the receiver's view, if it is behind.
    pub(super) changes: Vec<Change>,
    /// The sender's inputs from that frame on.
    #[serde(borrow)]
    pub(super) inputs: (u32, &'a [u8]),
    #[serde(borrow)]
    pub(super) marks: Marks<'a>,
    pub(super) signed: Signed,
}

/// How things stand for the sender.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Report {
    pub(super) stance: Stance,
    pub(super) view: ViewId,
    pub(super) members: Machines,
    pub(super) suspicion: Option<Suspicion>,
    /// It has everybody's inputs before this frame.
    pub(super) acknowledged: u32,
    /// It has the receiver's inputs before this frame.
    pub(super) received: u32,
    /// How far those are ahead of its own frame.
    pub(super) advantage: Option<i16>,
    /// After a desync, whether it has the state that it asked for.
    pub(super) has_state: bool,
    /// It has the receiver's true signature of this many frames.
    pub(super) signed: u32,
    /// It has returned, and signs nothing until it is shown what it signed before.
    pub(super) wants_own_signature: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Stance {
    Playing,
    /// It is not a member, and has run the frames that it acknowledges.
    Away {
        is_ready: bool,
    },
    /// A goodbye, with the last state's mark if the match finished.
    Over(Option<Mark>),
}
