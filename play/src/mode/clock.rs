//! A match's own time.

use std::time::Duration;

/// A session makes up no more than this after a hitch, so nothing else should either.
const LONGEST_JUMP: Duration = Duration::from_millis(250);

/// Follows the real clock, except while paused.
#[derive(Debug, Default)]
pub(super) struct Clock {
    pub(super) paused: bool,
    time: Duration,
    real: Option<Duration>,
}

impl Clock {
    pub(super) fn read(&mut self, real: Duration) -> Duration {
        let passed = real.saturating_sub(self.real.replace(real).unwrap_or(real));
        if !self.paused {
            self.time += passed.min(LONGEST_JUMP);
        }
        self.time
    }

    pub(super) fn time(&self) -> Duration {
        self.time
    }

    pub(super) fn skip_to(&mut self, time: Duration) {
        self.time = self.time.max(time);
    }
}
