//! What can be found about a file.

use std::{fmt, io};

/// What a replay is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// Every frame's hash matches, and the end record is there.
    Valid,
    /// It is cut short, and every whole block matches.
    Incomplete,
    /// It is intact, and a frame's hash differs.
    Diverged,
    /// It is damaged, or not a replay.
    Corrupt,
    /// It is of another game or game version, or not of the pinned rules.
    OtherRules,
    /// It needs a newer build, or is past a limit of size or of work.
    Unsupported,
}

impl Verdict {
    /// The verdict as it is printed, such as `other_rules`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Valid => "valid",
            Self::Incomplete => "incomplete",
            Self::Diverged => "diverged",
            Self::Corrupt => "corrupt",
            Self::OtherRules => "other_rules",
            Self::Unsupported => "unsupported",
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl serde::Serialize for Verdict {
    /// As its [name](Self::name).
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// Why a replay cannot be read or played any further.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{verdict}: {message}")]
pub struct Rejection {
    verdict: Verdict,
    message: String,
}

impl Rejection {
    /// The verdict that this amounts to.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// The place and the cause. It may quote the file, so escape it for a terminal or a page.
    pub fn message(&self) -> &str {
        &self.message
    }

    pub(crate) fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        Self { verdict, message: message.into() }
    }

    pub(crate) fn corrupt(message: impl Into<String>) -> Self {
        Self::new(Verdict::Corrupt, message)
    }

    pub(crate) fn unsupported(message: impl Into<String>) -> Self {
        Self::new(Verdict::Unsupported, message)
    }

    pub(crate) fn other_rules(message: impl Into<String>) -> Self {
        Self::new(Verdict::OtherRules, message)
    }

    /// Adds where in the file the block starts.
    pub(crate) fn in_block_at(self, offset: u64) -> Self {
        Self::new(self.verdict, format!("the block at byte {offset}: {}", self.message))
    }
}

/// A failure to read a replay from a [`Read`](io::Read).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The source failed, which says nothing about the replay.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The bytes are not a replay that this build can read.
    #[error(transparent)]
    Rejected(#[from] Rejection),
}
