//! Fetching bytes over datagrams: a desynced state, or a replay or journal that is still growing.
//!
//! The receiver asks for each chunk and asks again for what is lost, so the sender keeps no state.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// It leaves room for a second header, when a machine relays the chunk.
const CHUNK_BYTES: u64 = 896;
/// How far past the first gap to ask.
const WINDOW_CHUNKS: usize = 128;
const ASK_AGAIN_AFTER: Duration = Duration::from_millis(250);

/// The bytes from an offset up to the next multiple of the chunk size, or to the end.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Chunk<'a> {
    /// How many bytes the sender has in all.
    total: u64,
    offset: u64,
    bytes: &'a [u8],
}

impl<'a> Chunk<'a> {
    /// The most chunks that one request asks for, and gets.
    pub(crate) const MAX_PER_REQUEST: usize = 8;

    /// The answer to a request for `offset`.
    pub(crate) fn of(all: &'a [u8], offset: u64) -> Self {
        let total = all.len() as u64;
        let offset = offset.min(total);
        Self { total, offset, bytes: &all[offset as usize..chunk_end(offset, total) as usize] }
    }

    pub(crate) fn len(&self) -> usize {
        self.bytes.len()
    }
}

/// The receiving side.
#[derive(Debug)]
pub(crate) struct Download {
    bytes: Vec<u8>,
    taken: u64,
    max_bytes: u64,
    total: Option<u64>,
    early: BTreeMap<u64, Vec<u8>>,
    asked_at: BTreeMap<u64, Duration>,
}

impl Download {
    pub(crate) fn new(max_bytes: u64) -> Self {
        let (early, asked_at) = Default::default();
        Self { bytes: Vec::new(), taken: 0, max_bytes, total: None, early, asked_at }
    }

    /// For a receiver that has the bytes before `offset` already.
    pub(crate) fn starting_at(self, offset: u64) -> Self {
        Self { taken: offset, ..self }
    }

    /// Everything before the first gap that has not been taken.
    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub(crate) fn take(&mut self) -> Vec<u8> {
        self.taken += self.bytes.len() as u64;
        std::mem::take(&mut self.bytes)
    }

    /// Whether it has all that the sender had when last heard.
    pub(crate) fn is_caught_up(&self) -> bool {
        self.total == Some(self.len())
    }

    /// The offsets to ask for now. The first gap, or the end, is always asked for in time.
    pub(crate) fn wants(&mut self, now: Duration) -> Vec<u64> {
        let (start, total) = (self.len(), self.total.unwrap_or(0));
        self.asked_at = self.asked_at.split_off(&start);
        let later = (start / CHUNK_BYTES + 1..).map(|index| index * CHUNK_BYTES);
        let offsets = [start].into_iter().chain(later.take_while(|&offset| offset < total));
        let is_due = |offset: &u64| {
            let asked = self.asked_at.get(offset).is_some_and(|&at| now < at + ASK_AGAIN_AFTER);
            !asked && !self.early.contains_key(offset)
        };
        let wanted: Vec<_> =
            offsets.take(WINDOW_CHUNKS).filter(is_due).take(Chunk::MAX_PER_REQUEST).collect();
        self.asked_at.extend(wanted.iter().map(|&offset| (offset, now)));
        wanted
    }

    /// Takes a chunk if it was asked for, and says whether it brought anything new.
    pub(crate) fn accept(&mut self, chunk: &Chunk<'_>) -> bool {
        let Chunk { total, offset, bytes } = *chunk;
        let asked = offset >= self.len() && self.asked_at.contains_key(&offset);
        if !asked
            || !(offset..=self.max_bytes).contains(&total)
            || offset + bytes.len() as u64 != chunk_end(offset, total)
        {
            return false;
        }
        self.total = self.total.max(Some(total));
        let is_new = !bytes.is_empty() && self.early.insert(offset, bytes.to_vec()).is_none();
        while let Some(next) = self.early.remove(&self.len()) {
            self.bytes.extend(next);
        }
        is_new
    }

    /// Where the first gap is.
    pub(crate) fn len(&self) -> u64 {
        self.taken + self.bytes.len() as u64
    }
}

fn chunk_end(offset: u64, total: u64) -> u64 {
    ((offset / CHUNK_BYTES + 1) * CHUNK_BYTES).min(total)
}
