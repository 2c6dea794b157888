//! Messages that arrive once and in order. They travel as one stream of bytes, each after its
//! length, and whatever has not been acknowledged is sent again.

use std::time::Duration;

use crate::wire::Budget;

pub(super) const MAX_MESSAGE_BYTES: usize = u16::MAX as usize;
const PIECE_BYTES: usize = 896;
const WINDOW_BYTES: usize = 8 * PIECE_BYTES;
const MIN_RESEND_INTERVAL: Duration = Duration::from_millis(50);
/// A sender that is faster than this is made to wait.
const TAKEN_BYTES_PER_SECOND: u64 = 16 << 10;

#[derive(Debug)]
pub(super) struct Stream {
    unacknowledged: Vec<u8>,
    acknowledged: u64,
    /// How much of it has been sent since the last resend began.
    sent: usize,
    resend_at: Duration,
    unread: Vec<u8>,
    received: u64,
    owes_acknowledgement: bool,
    budget: Budget,
}

impl Stream {
    pub(super) fn new() -> Self {
        Self {
            unacknowledged: Vec::new(),
            acknowledged: 0,
            sent: 0,
            resend_at: Duration::ZERO,
            unread: Vec::new(),
            received: 0,
            owes_acknowledgement: false,
            budget: Budget::new(TAKEN_BYTES_PER_SECOND, MAX_MESSAGE_BYTES as u64),
        }
    }

    pub(super) fn post(&mut self, message: &[u8]) {
        let length = u16::try_from(message.len()).expect("every message has a smaller limit");
        self.unacknowledged.extend(length.to_le_bytes());
        self.unacknowledged.extend(message);
    }

    /// Copies the next piece that is due into `out`, and returns its offset.
    pub(super) fn next_piece(
        &mut self,
        now: Duration,
        ping: Option<Duration>,
        out: &mut Vec<u8>,
    ) -> Option<u64> {
        if now >= self.resend_at || self.sent == 0 {
            self.sent = 0;
            self.resend_at = now + (ping.unwrap_or_default() / 2).max(MIN_RESEND_INTERVAL);
        }
        let (start, length) = (self.sent, self.unacknowledged.len());
        self.sent = length.min(start + PIECE_BYTES).min(WINDOW_BYTES);
        self.unacknowledged[start..self.sent].clone_into(out);
        (start < self.sent).then(|| self.acknowledged + start as u64)
    }

    /// Makes everything that has not been acknowledged due.
    pub(super) fn hurry(&mut self) {
        self.sent = 0;
    }

    pub(super) fn acknowledge(&mut self, received: u64) {
        let new = received.saturating_sub(self.acknowledged).min(self.unacknowledged.len() as u64);
        self.unacknowledged.drain(..new as usize);
        self.acknowledged += new;
        self.sent = self.sent.saturating_sub(new as usize);
    }

    pub(super) fn is_delivered(&self) -> bool {
        self.unacknowledged.is_empty()
    }

    pub(super) fn hear(&mut self, now: Duration, offset: u64, piece: &[u8]) {
        self.owes_acknowledgement = true;
        self.budget.advance(now);
        let known = self.received.checked_sub(offset).and_then(|known| usize::try_from(known).ok());
        let new = known.and_then(|known| piece.get(known..)).unwrap_or_default();
        if self.unread.len() < MAX_MESSAGE_BYTES + 2 && self.budget.spend(new.len()) {
            self.unread.extend(new);
            self.received += new.len() as u64;
        }
    }

    pub(super) fn owes_acknowledgement(&self) -> bool {
        self.owes_acknowledgement
    }

    /// How many bytes have arrived, for a datagram that is about to say so.
    pub(super) fn acknowledgement(&mut self) -> u64 {
        self.owes_acknowledgement = false;
        self.received
    }

    pub(super) fn next_message(&mut self) -> Option<Vec<u8>> {
        let (&length, rest) = self.unread.split_first_chunk()?;
        let message = rest.get(..u16::from_le_bytes(length).into())?.to_vec();
        self.unread.drain(..2 + message.len());
        Some(message)
    }
}
