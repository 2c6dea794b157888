//! When the next tick is due.

use std::time::Duration;

/// After a longer hitch, the rest of the time is lost rather than caught up.
const MAX_DEBT: Duration = Duration::from_millis(250);
/// A machine stretches its tick by a fiftieth for each frame that it is ahead, up to a fifth.
const STRETCH_PARTS: u32 = 50;
const MAX_STRETCH_PARTS: i32 = 10;

#[derive(Debug)]
pub(crate) struct Pacer {
    tick: Duration,
    next: Duration,
}

impl Pacer {
    pub(crate) fn new(tick_rate: u32, now: Duration) -> Self {
        Self { tick: Duration::from_secs(1) / tick_rate.max(1), next: now }
    }

    pub(crate) fn next(&self) -> Duration {
        self.next
    }

    pub(crate) fn is_due(&mut self, now: Duration) -> bool {
        self.next = self.next.max(now.saturating_sub(MAX_DEBT));
        self.next <= now
    }

    pub(crate) fn ticked(&mut self, frames_ahead: i32) {
        let stretch = self.tick * frames_ahead.clamp(0, MAX_STRETCH_PARTS) as u32 / STRETCH_PARTS;
        self.next += self.tick + stretch;
    }

    /// Time spent waiting is not made up, or the machine would run straight into the next stall.
    pub(crate) fn wait_until(&mut self, time: Duration) {
        self.next = time;
    }
}
