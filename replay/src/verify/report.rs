//! What verifying found.

use std::fmt;

use hitstop_core::{Difference, Digest, Outcome};

use crate::{Ending, Header, Refusal, Verdict};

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
    /// The outcome that playing a valid or incomplete replay reached.
    pub result: Option<Outcome>,
    /// Where playing it left the recording.
    pub divergence: Option<Divergence>,
}

impl Report {
    /// Whether the verdict is [`Verdict::Valid`].
    pub fn is_valid(&self) -> bool {
        self.verdict == Verdict::Valid
    }

    /// The result of a valid match that was played from its true start to its end: one that was
    /// not abandoned, desynced or begun from a declared state.
    pub fn rankable_result(&self) -> Option<&Outcome> {
        let from_start = self.header.as_ref().is_some_and(|header| !header.declared_start);
        let whole = self.is_valid() && from_start && self.ending == Some(Ending::Result);
        self.result.as_ref().filter(|_| whole)
    }
}

impl From<Refusal> for Report {
    /// The report on a file of which nothing could be read.
    fn from(refusal: Refusal) -> Self {
        Self {
            verdict: refusal.verdict(),
            message: Some(refusal.message().into()),
            header: None,
            frames: 0,
            final_hash: None,
            ending: None,
            result: None,
            divergence: None,
        }
    }
}

/// Where playing a replay left what was recorded. It displays as one line, without the fields.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Divergence {
    /// The first frame that differs. It is 0 if even the start state does.
    pub frame: u32,
    /// The position (the number of frames played) of the first stored state from there on, if
    /// the file has one.
    pub stored_position: Option<u32>,
    /// The fields that differ at that state: *here* is this machine, and *there* is the file.
    pub fields: Vec<Difference>,
    pub(super) cause: String,
}

impl Divergence {
    pub(super) fn new(frame: u32, cause: String) -> Self {
        Self { frame, stored_position: None, fields: Vec::new(), cause }
    }
}

impl fmt::Display for Divergence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cause)
    }
}
