use std::collections::BTreeMap;
use std::io;
use std::ops::Range;
use std::time::Duration;

use hitstop_core::Rng;

use super::{Address, MAX_DATAGRAMS_PER_UPDATE, Transport, copy_into};

/// Like a router, a link drops what it has no room to hold.
const MAX_IN_FLIGHT: usize = 8192;
/// Losses and duplicates are counted in this many datagrams.
const MILLION: u32 = 1_000_000;

/// How bad a [`Link`] is, in one direction. The default is perfect.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Conditions {
    latency: Duration,
    jitter: Duration,
    losses: u32,
    duplicates: u32,
    partitions: Vec<Range<Duration>>,
}

impl Conditions {
    /// A perfect link.
    pub fn new() -> Self {
        Self::default()
    }

    /// Delays every datagram.
    #[must_use]
    pub fn with_latency(self, latency: Duration) -> Self {
        Self { latency, ..self }
    }

    /// Delays each datagram by up to this much more, which also reorders them.
    #[must_use]
    pub fn with_jitter(self, jitter: Duration) -> Self {
        Self { jitter, ..self }
    }

    /// Drops this many datagrams in a hundred.
    #[must_use]
    pub fn with_loss_percent(self, percent: impl Into<f64>) -> Self {
        Self { losses: per_million(percent.into()), ..self }
    }

    /// Delivers this many datagrams in a hundred twice.
    #[must_use]
    pub fn with_duplicate_percent(self, percent: impl Into<f64>) -> Self {
        Self { duplicates: per_million(percent.into()), ..self }
    }

    /// Adds a span of time in which nothing gets through.
    #[must_use]
    pub fn with_partition(mut self, during: Range<Duration>) -> Self {
        self.partitions.push(during);
        self
    }
}

/// A simulated bad connection around any transport. It acts on what that transport receives, so
/// wrap both ends to spoil both directions.
#[derive(Debug)]
pub struct Link<T> {
    transport: T,
    conditions: Conditions,
    rng: Rng,
    /// By time of arrival, then order of sending.
    in_flight: BTreeMap<(Duration, u64), (Address, Vec<u8>)>,
    count: u64,
}

impl<T: Transport> Link<T> {
    /// The same seed and traffic give the same faults.
    pub fn new(transport: T, conditions: Conditions, seed: u64) -> Self {
        Self { transport, conditions, rng: Rng::new(seed), in_flight: BTreeMap::new(), count: 0 }
    }

    fn launch(&mut self, now: Duration, from: Address, datagram: &[u8]) {
        let Conditions { latency, jitter, losses, duplicates, .. } = self.conditions;
        let cut = self.conditions.partitions.iter().any(|span| span.contains(&now));
        if cut || self.rng.chance(losses, MILLION) || self.in_flight.len() >= MAX_IN_FLIGHT {
            return;
        }
        for _ in 0..=u32::from(self.rng.chance(duplicates, MILLION)) {
            let late = (jitter / 1000).saturating_mul(self.rng.below(1001));
            let arrival = now.saturating_add(latency).saturating_add(late);
            self.count += 1;
            self.in_flight.insert((arrival, self.count), (from, datagram.to_vec()));
        }
    }
}

impl<T: Transport> Transport for Link<T> {
    fn send(&mut self, now: Duration, to: Address, datagram: &[u8]) -> io::Result<()> {
        self.transport.send(now, to, datagram)
    }

    fn receive(&mut self, now: Duration, buffer: &mut [u8]) -> Option<(Address, usize)> {
        for _ in 0..MAX_DATAGRAMS_PER_UPDATE {
            let Some((from, length)) = self.transport.receive(now, buffer) else { break };
            self.launch(now, from, &buffer[..length]);
        }
        let arrived = self.in_flight.first_entry().filter(|first| first.key().0 <= now)?;
        let (from, datagram) = arrived.remove();
        Some((from, copy_into(buffer, &datagram)))
    }
}

fn per_million(percent: f64) -> u32 {
    (percent * f64::from(MILLION / 100)).round() as u32
}
