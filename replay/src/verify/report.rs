//! What verifying found.

use hitstop_core::{Digest, Outcome};

use crate::{Divergence, Ending, Header, Rejection, Verdict};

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
    /// Where playing it left the recording: *here* is this machine, and *there* is the file.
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
            divergence: None,
        }
    }
}
