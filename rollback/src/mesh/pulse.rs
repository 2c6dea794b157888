//! Which of a link's datagrams are new, how long they take, and whether they get through at all.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// Heads every datagram of a link.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Stamp {
    pub(super) sequence: u64,
    /// The sender's clock.
    sent_at_us: u64,
    /// The receiver's latest `sent_at_us`, and how long the sender has had it.
    echo_us: Option<(u64, u64)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Age {
    Newest,
    /// Overtaken on the way.
    Late,
    /// Doubled or replayed, a moment after it was first heard.
    Repeated,
    /// Too old to tell.
    Stale,
}

#[derive(Debug)]
pub(crate) struct Pulse {
    sent: u64,
    newest: Option<Stamp>,
    /// Bit N is for the datagram N before the newest.
    seen: u128,
    heard_at: Duration,
    /// When the latest datagram that is known to have arrived was sent.
    reached_at: Duration,
    /// Since when no more than `max_gap` has passed without one.
    steady_since: Duration,
    max_gap: Duration,
    ping: Option<Duration>,
}

impl Pulse {
    pub(super) fn new(now: Duration, timeout: Duration) -> Self {
        Self {
            sent: 0,
            newest: None,
            seen: 0,
            heard_at: now,
            reached_at: now,
            steady_since: now,
            max_gap: timeout / 2,
            ping: None,
        }
    }

    pub(super) fn stamp(&mut self, now: Duration) -> Stamp {
        self.sent += 1;
        let echo_us = self.newest.map(|newest| (newest.sent_at_us, micros(now - self.heard_at)));
        Stamp { sequence: self.sent, sent_at_us: micros(now), echo_us }
    }

    pub(super) fn hear(&mut self, now: Duration, stamp: Stamp) -> Age {
        let bit = |places: u64| u32::try_from(places).ok().filter(|&places| places < u128::BITS);
        let newest = self.newest.map_or(0, |newest| newest.sequence);
        if let Some(behind) = newest.checked_sub(stamp.sequence) {
            let Some(mask) = bit(behind).map(|places| 1 << places) else { return Age::Stale };
            let was_seen = self.seen & mask != 0;
            self.seen |= mask;
            return if was_seen { Age::Repeated } else { Age::Late };
        }
        self.seen = bit(stamp.sequence - newest).map_or(0, |places| self.seen << places) | 1;
        (self.newest, self.heard_at) = (Some(stamp), now);
        if let Some((sent_at_us, held_us)) = stamp.echo_us {
            self.hear_echo(now, Duration::from_micros(sent_at_us), Duration::from_micros(held_us));
        }
        Age::Newest
    }

    pub(crate) fn has_heard(&self) -> bool {
        self.newest.is_some()
    }

    /// How long ago the other machine was last heard. An old datagram is no sign of life.
    pub(crate) fn silence(&self, now: Duration) -> Duration {
        now - self.heard_at
    }

    /// How long ago the link last worked in both directions.
    pub(crate) fn outage(&self, now: Duration) -> Duration {
        now - self.reached_at
    }

    /// Whether the link has worked in both directions for a good part of the time-out.
    pub(crate) fn is_steady(&self, now: Duration) -> bool {
        self.outage(now) < self.max_gap && now - self.steady_since >= self.max_gap / 2
    }

    pub(crate) fn ping(&self) -> Option<Duration> {
        self.ping
    }

    fn hear_echo(&mut self, now: Duration, sent_at: Duration, held: Duration) {
        let Some(trip) = now.checked_sub(sent_at) else { return };
        if self.outage(now) >= self.max_gap {
            self.steady_since = now;
        }
        self.reached_at = self.reached_at.max(sent_at);
        // A datagram that waited out a pause in a socket's buffer says nothing of the link.
        if let Some(trip) = trip.checked_sub(held).filter(|&trip| trip < self.max_gap * 2) {
            self.ping = Some(self.ping.map_or(trip, |ping| (ping * 7 + trip) / 8));
        }
    }
}

fn micros(time: Duration) -> u64 {
    time.as_micros() as u64
}
