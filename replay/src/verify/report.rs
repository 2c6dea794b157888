//! What verifying found.

use hitstop_core::{Digest, Outcome};

use crate::signing::Trail;
use crate::{Divergence, Ending, Header, Note, PublicKey, Rejection, Signer, Verdict};

/// What verifying a replay found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// What the replay is worth.
    pub verdict: Verdict,
    /// Why it is not valid. It may quote the file, so escape it for a terminal or a page.
    pub message: Option<String>,
    /// The header, if it could be read.
    pub header: Option<Header>,
    /// How many frames matched, from the start.
    pub frames: u32,
    /// The hash of the state after those frames, if even the start state matched.
    pub final_hash: Option<Digest>,
    /// Why the file says that it ended.
    pub ending: Option<Ending>,
    /// The outcome, or else the [decision](hitstop_core::Simulation::decision), that playing a
    /// valid or incomplete replay reached.
    pub result: Option<Outcome>,
    /// The frame that decided it.
    pub decided_frame: Option<u32>,
    /// Where playing it left the recording: *here* is this machine, and *there* is the file.
    pub divergence: Option<Divergence>,
    /// The id of a signed match, which is the same in every machine's replay of it.
    pub match_id: Option<Digest>,
    /// For a signed match that could be started, each player's key in slot order.
    pub signers: Vec<Signer>,
    /// The machine that recorded and finished this file, if nothing has been changed since.
    pub sealed_by: Option<PublicKey>,
    /// Who the file says left while the match went on, and who came back.
    pub notes: Vec<Note>,
    /// Whether the decision came before the outcome.
    pub(crate) has_outro: bool,
    pub(crate) trail: Trail,
}

impl Report {
    /// Whether the verdict is [`Verdict::Valid`].
    pub fn is_valid(&self) -> bool {
        self.verdict == Verdict::Valid
    }

    /// The result of a valid match that was played from its true start to its end, or into its
    /// outro: one that was not abandoned, desynced or begun from a declared state. Anyone can make
    /// such a file, so judge strangers' uploads with a [`Ladder`](crate::Ladder).
    pub fn rankable_result(&self) -> Option<&Outcome> {
        let from_start = self.header.as_ref().is_some_and(|header| !header.declared_start);
        let played_out = match self.ending? {
            Ending::Result => true,
            Ending::Desync => false,
            Ending::Stopped | Ending::Left(_) | Ending::TimedOut(_) => self.has_outro,
        };
        self.result.as_ref().filter(|_| self.is_valid() && from_start && played_out)
    }

    /// Whether it is signed, and has a false signature or has ended without a true seal.
    pub fn was_changed(&self) -> bool {
        let unsealed = self.is_valid() && self.match_id.is_some() && self.sealed_by.is_none();
        unsealed || self.trail.has_false_signature
    }
}

impl From<Rejection> for Report {
    /// The report on a file of which nothing could be read.
    fn from(rejection: Rejection) -> Self {
        Self {
            verdict: rejection.verdict(),
            message: Some(rejection.message().into()),
            header: None,
            frames: 0,
            final_hash: None,
            ending: None,
            result: None,
            decided_frame: None,
            divergence: None,
            match_id: None,
            signers: Vec::new(),
            sealed_by: None,
            notes: Vec::new(),
            has_outro: false,
            trail: Trail::default(),
        }
    }
}
