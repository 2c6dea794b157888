//! Comparing every final state with the other machine's.
//!
//! States are counted by the frames before them, so state 0 is the start. Each has a mark: 8 bytes
//! of its hash. The last state's mark also covers the outcome and the fact that it is the last, so
//! machines that agree on every mark agree on how the match ended.

use std::collections::VecDeque;

use hitstop_core::Digest;
use serde::{Deserialize, Serialize};

use crate::timeline::FinalState;

const MAX_MARKS_PER_MESSAGE: usize = 64;
/// Marks travel with inputs, so an honest machine is never this far behind or ahead.
const MAX_BACKLOG: usize = 256;

type Mark = [u8; 8];

/// The marks that the other machine lacks, and how far this one has come with the other's.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Marks {
    first: u32,
    marks: Vec<Mark>,
    received: u32,
    verified: u32,
}

#[derive(Debug, Default)]
pub(super) struct Ledger {
    /// How many states are known to match.
    verified: u32,
    /// From the first unverified state on: ours with their encodings, and theirs.
    ours: VecDeque<(Mark, Vec<u8>)>,
    theirs: VecDeque<Mark>,
    /// Our marks that they have not acknowledged, and how many they have.
    unacknowledged: VecDeque<Mark>,
    acknowledged: u32,
    remote_verified: u32,
    has_last: bool,
    spare_buffers: Vec<Vec<u8>>,
}

impl Ledger {
    pub(super) fn add(&mut self, state: &FinalState<'_>) {
        let mut bytes = self.spare_buffers.pop().unwrap_or_default();
        state.bytes.clone_into(&mut bytes);
        self.ours.push_back((mark(state), bytes));
        self.unacknowledged.push_back(mark(state));
        self.has_last = state.is_last;
        self.compare();
    }

    pub(super) fn receive(&mut self, message: &Marks) {
        let acknowledged = message.received.saturating_sub(self.acknowledged) as usize;
        let acknowledged = acknowledged.min(self.unacknowledged.len());
        self.unacknowledged.drain(..acknowledged);
        self.acknowledged += acknowledged as u32;
        self.remote_verified = self.remote_verified.max(message.verified);
        if let Some(known) = self.received().checked_sub(message.first) {
            let room = MAX_BACKLOG - self.theirs.len();
            self.theirs.extend(message.marks.iter().skip(known as usize).take(room));
        }
        self.compare();
    }

    pub(super) fn message(&self) -> Marks {
        Marks {
            first: self.acknowledged,
            marks: self.unacknowledged.iter().copied().take(MAX_MARKS_PER_MESSAGE).collect(),
            received: self.received(),
            verified: self.verified,
        }
    }

    pub(super) fn verified_states(&self) -> u32 {
        self.verified
    }

    /// Our encoding of the first unverified state, if it is known to differ.
    pub(super) fn mismatch(&self) -> Option<&[u8]> {
        self.ours.front().filter(|_| !self.theirs.is_empty()).map(|(_, bytes)| bytes.as_slice())
    }

    /// Whether the whole match is known to be the same on both machines.
    pub(super) fn is_agreed(&self) -> bool {
        self.has_last && self.ours.is_empty()
    }

    /// Whether the other machine knows that too.
    pub(super) fn is_settled(&self) -> bool {
        self.is_agreed() && self.remote_verified >= self.verified
    }

    /// Whether play must wait for the other machine's marks, or for its acknowledgements.
    pub(super) fn is_full(&self) -> bool {
        self.ours.len().max(self.unacknowledged.len()) >= MAX_BACKLOG
    }

    fn received(&self) -> u32 {
        self.verified + self.theirs.len() as u32
    }

    fn compare(&mut self) {
        while let Some((_, bytes)) =
            self.ours.pop_front_if(|(mark, _)| self.theirs.front() == Some(&*mark))
        {
            self.theirs.pop_front();
            self.spare_buffers.push(bytes);
            self.verified += 1;
        }
    }
}

fn mark(state: &FinalState<'_>) -> Mark {
    let hash = match state.is_last {
        false => state.hash,
        true => {
            let end = (state.hash.as_bytes(), state.outcome);
            Digest::of(&postcard::to_stdvec(&end).expect("an outcome is plain data"))
        }
    };
    std::array::from_fn(|index| hash.as_bytes()[index])
}
