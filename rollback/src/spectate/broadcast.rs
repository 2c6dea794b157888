//! The players' side. It only ever answers, within a budget, and waits for nobody.

use std::collections::BTreeMap;
use std::time::Duration;

use super::Message;
use crate::Address;
use crate::wire::{Channel, Chunk, Datagram, Key, Nonce, Port};

const MAX_SPECTATORS: usize = 64;
/// For all spectators together, so that they cannot fill the players' uplink.
const BYTES_PER_SECOND: u64 = 128 << 10;
const MAX_BURST_BYTES: u64 = 16 << 10;
/// Headers, ticket and tag.
const BYTES_PER_DATAGRAM: u64 = 96;
const FORGET_AFTER: Duration = Duration::from_secs(3);

pub(crate) struct Broadcast {
    key: Key,
    ticket_key: Key,
    spectators: BTreeMap<Address, Seen>,
    now: Duration,
    budget_bytes: u64,
}

struct Seen {
    at: Duration,
    bytes: u64,
}

impl Broadcast {
    pub(crate) fn new(key: Key) -> Self {
        let ticket_key = key.for_match(Nonce::fresh(), Nonce::fresh());
        let spectators = BTreeMap::new();
        Self { key, ticket_key, spectators, now: Duration::ZERO, budget_bytes: MAX_BURST_BYTES }
    }

    pub(crate) fn advance(&mut self, now: Duration) {
        let earned = |time: Duration| time.as_millis() * u128::from(BYTES_PER_SECOND) / 1000;
        let budget = u128::from(self.budget_bytes) + earned(now) - earned(self.now);
        self.budget_bytes = budget.min(MAX_BURST_BYTES.into()) as u64;
        self.now = now;
        self.spectators.retain(|_, seen| now - seen.at < FORGET_AFTER);
    }

    pub(crate) fn answer(&mut self, datagram: &Datagram<'_>, replay: &[u8], port: &mut Port) {
        let Some(Message::Want(shown, offsets)) = datagram.open(&self.key) else { return };
        let (to, ticket) =
            (datagram.from, self.ticket_key.tag(datagram.from.to_string().as_bytes()));
        let is_full = self.spectators.len() >= MAX_SPECTATORS && !self.spectators.contains_key(&to);
        let Some(&bytes) = offsets.first().filter(|_| !is_full) else { return };
        if shown != ticket {
            return self.send(to, &Message::Ticket(ticket), 0, port);
        }
        self.spectators.insert(to, Seen { at: self.now, bytes });
        for (index, &offset) in offsets.iter().take(Chunk::MAX_PER_REQUEST).enumerate() {
            // Half of the budget is kept for first chunks, so that one spectator's catching up
            // does not starve those who are live.
            if index == 0 || self.budget_bytes > MAX_BURST_BYTES / 2 {
                let chunk = Chunk::of(replay, offset);
                let length = chunk.len() as u64;
                self.send(to, &Message::Replay(ticket, chunk), length, port);
            }
        }
    }

    pub(crate) fn spectators(&self) -> u32 {
        self.spectators.len() as u32
    }

    /// Whether any spectator lacks part of `replay`.
    pub(crate) fn is_serving(&self, replay: &[u8]) -> bool {
        self.spectators.values().any(|seen| seen.bytes < replay.len() as u64)
    }

    fn send(&mut self, to: Address, message: &Message<'_>, payload_bytes: u64, port: &mut Port) {
        if let Some(left) = self.budget_bytes.checked_sub(payload_bytes + BYTES_PER_DATAGRAM) {
            self.budget_bytes = left;
            port.send(self.now, to, (Channel::Spectators, &self.key), message);
        }
    }
}
