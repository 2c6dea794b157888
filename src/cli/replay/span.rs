//! A range of frames on the command line.

use std::ops::Range;
use std::str::FromStr;

use crate::cli::Failure;

/// `A..B` with both ends included, `A..`, `..B`, `..` or a single frame.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Span {
    first: Option<u32>,
    last: Option<u32>,
}

impl Span {
    pub(super) fn single(frame: u32) -> Self {
        Self { first: Some(frame), last: Some(frame) }
    }

    /// The part of it that a replay of `frames` frames has. It must start inside the replay.
    pub(super) fn within(self, frames: u32) -> Result<Range<u32>, Failure> {
        if let Some(first) = self.first.filter(|&first| first >= frames) {
            return Err(Failure::could_not_run(match frames.checked_sub(1) {
                Some(last) => format!("there is no frame {first}: the frames are 0 to {last}"),
                None => format!("there is no frame {first}: the replay has no frames"),
            }));
        }
        let end = self.last.map_or(frames, |last| last.saturating_add(1).min(frames));
        Ok(self.first.unwrap_or(0)..end)
    }
}

impl FromStr for Span {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (first, last) = text.split_once("..").unwrap_or((text, text));
        let bound = |text: &str| {
            let number = (!text.is_empty()).then(|| text.parse()).transpose();
            number.map_err(|_| "expected frames such as 120..180, 120.. or 120")
        };
        match (bound(first)?, bound(last.strip_prefix('=').unwrap_or(last))?) {
            (Some(first), Some(last)) if first > last => Err("the first frame is after the last"),
            (first, last) => Ok(Self { first, last }),
        }
    }
}
