use std::time::Duration;

/// Bytes that are earned at a steady rate, and saved up to a limit. It starts full.
#[derive(Clone, Debug)]
pub(crate) struct Budget {
    bytes_per_second: u64,
    max_bytes: u64,
    bytes: u64,
    now: Duration,
}

impl Budget {
    pub(crate) fn new(bytes_per_second: u64, max_bytes: u64) -> Self {
        Self { bytes_per_second, max_bytes, bytes: max_bytes, now: Duration::ZERO }
    }

    pub(crate) fn advance(&mut self, now: Duration) {
        let earned = |time: Duration| time.as_millis() * u128::from(self.bytes_per_second) / 1000;
        let bytes = u128::from(self.bytes) + earned(now) - earned(self.now);
        (self.bytes, self.now) = (bytes.min(self.max_bytes.into()) as u64, now);
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Says whether there was that much.
    pub(crate) fn spend(&mut self, bytes: usize) -> bool {
        self.bytes.checked_sub(bytes as u64).map(|left| self.bytes = left).is_some()
    }
}
