//! Why a match is not ranked.

use std::fmt;

use serde::{Serialize, Serializer};

/// A condition of ranking that has failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// The verdict is not valid.
    Invalid,
    /// Playing it reaches no [decision](hitstop_core::Simulation::decision).
    Undecided,
    /// A machine has not signed up to the decision, or there are not two machines.
    Unsigned,
    /// A signature or the seal is false, or the seal is missing.
    Forged,
    /// It starts from a declared state.
    DeclaredStart,
    /// It was played under another behaviour version than the content's.
    Behaviour,
    /// A pick is not legal.
    Pick,
    /// The setup has an option that is not allowed.
    Option,
    /// Every machine signed two different versions of the match.
    Disputed,
}

impl Reason {
    /// One word for it, such as `declared_start`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Invalid => "invalid",
            Self::Undecided => "undecided",
            Self::Unsigned => "unsigned",
            Self::Forged => "forged",
            Self::DeclaredStart => "declared_start",
            Self::Behaviour => "behaviour",
            Self::Pick => "pick",
            Self::Option => "option",
            Self::Disputed => "disputed",
        }
    }
}

impl Serialize for Reason {
    /// As its [name](Self::name).
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// One thing that keeps a match from being ranked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Refusal {
    /// Which condition failed.
    pub reason: Reason,
    /// How. It may quote the file, so escape it for a terminal or a page.
    pub message: String,
}

impl Refusal {
    pub(super) fn new(reason: Reason, message: impl Into<String>) -> Self {
        Self { reason, message: message.into() }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}
