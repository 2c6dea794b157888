//! The limits on the work and the memory that a replay may ask for, unless it is trusted.

use hitstop_core::Content;

use crate::Rejection;

/// What a match may average a frame.
const UNITS_PER_FRAME: u64 = 500;
/// How far a busy stretch may run ahead of that average.
const RESERVE_UNITS: u64 = 2_000_000;
/// What a whole replay may take.
const TOTAL_UNITS: u64 = 500_000_000;
/// Saving, encoding and hashing this much state takes about as long as a unit of the game's work.
const STATE_BYTES_PER_UNIT: usize = 16;

/// What loading the content may take.
const CONTENT_MEMORY_BYTES: u64 = 96 << 20;

/// A token bucket and a total. Quiet frames cannot save up more than the reserve, so content that
/// is made to be slow is refused soon after it turns slow, however long the replay is.
#[derive(Clone, Debug)]
pub(crate) struct Budget {
    limited: bool,
    reserve: u64,
    total: u64,
}

impl Budget {
    pub(crate) const fn new(trusted: bool) -> Self {
        Self { limited: !trusted, reserve: RESERVE_UNITS, total: TOTAL_UNITS }
    }

    /// The content, held to the limit on memory.
    pub(crate) fn limit(&self, content: Content) -> Content {
        if self.limited { content.with_memory_limit(CONTENT_MEMORY_BYTES) } else { content }
    }

    /// Pays for one frame.
    #[inline]
    pub(crate) fn spend(&mut self, work: u64, state_bytes: usize) -> Result<(), Rejection> {
        let cost = work.saturating_add((state_bytes / STATE_BYTES_PER_UNIT) as u64);
        match ((self.reserve + UNITS_PER_FRAME).checked_sub(cost), self.total.checked_sub(cost)) {
            (Some(left), Some(total)) => {
                (self.reserve, self.total) = (left.min(RESERVE_UNITS), total)
            }
            _ if self.limited => return Err(exhausted()),
            _ => {}
        }
        Ok(())
    }

    /// Starts the total again, so that playing the same frames over and over does not use it up.
    pub(crate) fn renew(&mut self) {
        self.total = TOTAL_UNITS;
    }
}

#[cold]
fn exhausted() -> Rejection {
    Rejection::unsupported(format!(
        "playing it is past the limit on work ({UNITS_PER_FRAME} units a frame, {RESERVE_UNITS} in \
         reserve, {TOTAL_UNITS} in all); for a file that you trust, lift it with `--trusted` or \
         `with_trusted`"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many frames of this cost are paid for.
    fn frames(budget: &mut Budget, work: u64, state_bytes: usize) -> usize {
        (0..).take_while(|_| budget.spend(work, state_bytes).is_ok()).count()
    }

    #[test]
    fn quiet_frames_save_up_no_more_than_the_reserve() {
        let mut budget = Budget::new(false);
        (0..100_000).for_each(|_| budget.spend(1, 0).unwrap());
        assert_eq!(frames(&mut budget, 10_500, 0), 200);
    }

    #[test]
    fn a_large_state_is_work_too() {
        assert_eq!(frames(&mut Budget::new(false), 500, 16_000), 2000);
    }

    #[test]
    fn staying_just_within_the_average_ends_at_the_total() {
        assert_eq!(frames(&mut Budget::new(false), 500, 0), 1_000_000);
    }
}
