//! The players' side. It only ever answers, within a budget, and waits for nobody.

use std::collections::BTreeMap;
use std::time::Duration;

use super::Message;
use crate::Address;
use crate::mesh::Keys;
use crate::wire::{Budget, Channel, Chunk, Datagram, Key, Port};

const MAX_SPECTATORS: usize = 64;
/// For all spectators together, so that they cannot fill the players' uplink.
const BYTES_PER_SECOND: u64 = 128 << 10;
const MAX_BURST_BYTES: u64 = 16 << 10;
/// Headers, ticket and tag.
const BYTES_PER_DATAGRAM: usize = 96;
const FORGET_AFTER: Duration = Duration::from_secs(3);
/// A spectator that has had no answer for this long is told to wait.
const BUSY_AFTER: Duration = Duration::from_millis(400);

pub(crate) struct Broadcast {
    key: Key,
    ticket_key: Key,
    spectators: BTreeMap<Address, Seen>,
    now: Duration,
    budget: Budget,
}

struct Seen {
    at: Duration,
    answered_at: Duration,
    bytes: u64,
}

impl Broadcast {
    /// For the match with that number on the connection.
    pub(crate) fn new(keys: &Keys, round: u32) -> Self {
        Self {
            key: keys.shared.clone(),
            ticket_key: keys.private.derive("hitstop netplay ticket", &[&round.to_le_bytes()]),
            spectators: BTreeMap::new(),
            now: Duration::ZERO,
            budget: Budget::new(BYTES_PER_SECOND, MAX_BURST_BYTES),
        }
    }

    pub(crate) fn advance(&mut self, now: Duration) {
        self.budget.advance(now);
        self.now = now;
        self.spectators.retain(|_, seen| now - seen.at < FORGET_AFTER);
    }

    pub(crate) fn answer(&mut self, datagram: &Datagram<'_>, replay: &[u8], port: &mut Port) {
        let Some(Message::Want(nonce, shown, offsets)) = datagram.open(&self.key) else { return };
        let Some(&bytes) = offsets.first() else { return };
        let (now, to) = (self.now, datagram.from);
        let ticket = self.ticket_key.tag(to.to_string().as_bytes());
        let mut send = |message| port.send(now, to, (Channel::Spectators, &self.key), &message);
        // These answers are no longer than their requests, and so need no budget.
        if self.spectators.len() >= MAX_SPECTATORS && !self.spectators.contains_key(&to) {
            return send(Message::Full(nonce));
        }
        if shown != ticket {
            return send(Message::Ticket(nonce, ticket));
        }
        let seen = self.spectators.entry(to).or_insert(Seen { at: now, answered_at: now, bytes });
        (seen.at, seen.bytes) = (now, bytes);
        for (index, &offset) in offsets.iter().take(Chunk::MAX_PER_REQUEST).enumerate() {
            // Half of the budget is kept for first chunks, so that one spectator's catching up
            // does not starve those who are live.
            let (chunk, has_share) =
                (Chunk::of(replay, offset), self.budget.bytes() > MAX_BURST_BYTES / 2);
            if (index == 0 || has_share) && self.budget.spend(chunk.len() + BYTES_PER_DATAGRAM) {
                send(Message::Replay(ticket, chunk));
                seen.answered_at = now;
            }
        }
        if now - seen.answered_at >= BUSY_AFTER {
            send(Message::Busy(ticket));
            seen.answered_at = now;
        }
    }

    pub(crate) fn spectators(&self) -> u32 {
        self.spectators.len() as u32
    }

    /// Whether any spectator lacks part of `replay`.
    pub(crate) fn is_serving(&self, replay: &[u8]) -> bool {
        self.spectators.values().any(|seen| seen.bytes < replay.len() as u64)
    }
}
