//! Where two runs of a match part.

use std::fmt;

use hitstop_core::Difference;

/// Where two runs of a match first have different states. It displays as one line, without the
/// fields.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Divergence {
    /// The first frame that differs. It is 0 if even the start state does.
    pub frame: u32,
    /// The first position (the number of frames played) from there on at which both states are
    /// known. A file stores one every ten seconds and at its end.
    pub fields_position: Option<u32>,
    /// The fields that differ at that position.
    pub fields: Vec<Difference>,
    pub(crate) cause: String,
}

impl Divergence {
    pub(crate) fn new(frame: u32, cause: String) -> Self {
        Self { frame, fields_position: None, fields: Vec::new(), cause }
    }

    pub(crate) fn at_start() -> Self {
        Self::new(0, "the start state differs, before frame 0".into())
    }
}

impl fmt::Display for Divergence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cause)
    }
}
