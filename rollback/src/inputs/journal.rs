//! Every final frame's inputs, for a machine that comes back. The bytes are the same on all
//! machines, so it can fetch any part of them from any other.

use std::time::Duration;

use super::delta::Delta;
use crate::wire::{Chunk, Download};

/// Past 24 hours of the busiest inputs that a replay could hold.
const MAX_BYTES: u64 = 1 << 30;
/// With eight chunks to a request, about 400 KiB a second.
const REQUEST_INTERVAL: Duration = Duration::from_millis(20);

#[derive(Debug)]
pub(crate) struct Journal {
    bytes: Vec<u8>,
    delta: Delta,
    frames: u32,
}

impl Journal {
    pub(crate) fn new(players: usize) -> Self {
        Self { bytes: Vec::new(), delta: Delta::new(players), frames: 0 }
    }

    pub(crate) fn add(&mut self, frame: impl Iterator<Item = u64> + Clone) {
        self.delta.write(frame, &mut self.bytes);
        self.frames += 1;
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Starts to fetch what follows this journal in another machine's.
    pub(crate) fn sequel(&self) -> Sequel {
        Sequel {
            download: Download::new(MAX_BYTES).starting_at(self.bytes.len() as u64),
            unread: Vec::new(),
            position: 0,
            delta: self.delta.clone(),
            frames: self.frames,
            next_request: Duration::ZERO,
        }
    }
}

/// The frames that this machine has missed, as they arrive.
#[derive(Debug)]
pub(crate) struct Sequel {
    download: Download,
    unread: Vec<u8>,
    position: usize,
    delta: Delta,
    frames: u32,
    next_request: Duration,
}

impl Sequel {
    /// The offsets to ask for now.
    pub(crate) fn wants(&mut self, now: Duration) -> Vec<u64> {
        if now < self.next_request {
            return Vec::new();
        }
        self.next_request = now + REQUEST_INTERVAL;
        self.download.wants(now)
    }

    pub(crate) fn accept(&mut self, chunk: &Chunk<'_>) {
        self.download.accept(chunk);
        self.unread.drain(..std::mem::take(&mut self.position));
        self.unread.append(&mut self.download.take());
    }

    /// The number of the next frame.
    pub(crate) fn frames(&self) -> u32 {
        self.frames
    }

    /// The next frame's inputs, if they have arrived.
    pub(crate) fn next(&mut self) -> Option<&[u64]> {
        let mut rest = &self.unread[self.position..];
        let frame = self.delta.read(&mut rest)?;
        self.position = self.unread.len() - rest.len();
        self.frames += 1;
        Some(frame)
    }

    /// Whether it has given every frame that another machine was last known to have.
    pub(crate) fn is_spent(&self) -> bool {
        self.download.is_caught_up() && self.position == self.unread.len()
    }
}
