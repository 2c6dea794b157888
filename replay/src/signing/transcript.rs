//! What is signed: the terms of a match, and its inputs and hash so far.

use std::collections::VecDeque;

use hitstop_core::Digest;

use crate::Header;
use crate::format::Roster;

/// How far back a file's signatures may reach from where they stand.
pub(super) const WINDOW_SECONDS: u32 = 60;

/// The same on every machine of a match, however each cuts its frames into blocks.
pub(super) struct Transcript {
    /// Has had the terms, and the inputs up to the latest mark.
    hasher: blake3::Hasher,
    /// The inputs since, because BLAKE3 is slow in small pieces.
    inputs: Vec<u8>,
    input_bytes: usize,
    position: u32,
    /// The recent positions that can be signed, in order, with their statements.
    marks: VecDeque<(u32, Digest)>,
    window_frames: u32,
}

impl Transcript {
    /// Starts from the terms: all that the machines agreed before the first input.
    pub(super) fn new(header: &Header, roster: &Roster, start_hash: Digest) -> Self {
        let mut terms = Vec::new();
        header.write(&mut terms);
        header.write_labels(&mut terms);
        roster.write(&mut terms);
        let mut hasher = blake3::Hasher::new();
        hasher.update(&terms).update(start_hash.as_bytes());
        Self {
            hasher,
            inputs: Vec::new(),
            input_bytes: header.input_bytes,
            position: 0,
            marks: VecDeque::new(),
            window_frames: WINDOW_SECONDS * header.tick_rate,
        }
    }

    /// Adds a frame, with one input for each player.
    #[inline]
    pub(super) fn push(&mut self, inputs: impl Iterator<Item = u64>) {
        inputs.for_each(|bits| self.inputs.extend(&bits.to_le_bytes()[..self.input_bytes]));
        self.position += 1;
    }

    /// Gives the statement for the present position, whose state has this hash, and remembers it.
    pub(super) fn mark(&mut self, hash: Digest) -> Digest {
        if let Some(statement) = self.statement(self.position) {
            return statement;
        }
        self.hasher.update(&self.inputs);
        self.inputs.clear();
        let so_far = self.hasher.finalize();
        let statement: [u8; 32] = blake3::Hasher::new()
            .update(so_far.as_bytes())
            .update(&self.position.to_le_bytes())
            .update(hash.as_bytes())
            .finalize()
            .into();
        let oldest = self.position.saturating_sub(self.window_frames);
        self.marks.drain(..self.marks.partition_point(|&(position, _)| position < oldest));
        self.marks.push_back((self.position, Digest::from_bytes(statement)));
        Digest::from_bytes(statement)
    }

    /// The statement of a recent [mark](Self::mark).
    pub(super) fn statement(&self, position: u32) -> Option<Digest> {
        let found = self.marks.binary_search_by_key(&position, |&(position, _)| position);
        found.ok().map(|index| self.marks[index].1)
    }

    /// How many frames it has.
    pub(super) fn position(&self) -> u32 {
        self.position
    }
}
