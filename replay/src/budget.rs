//! The limit on the work that a replay may ask for.

use crate::Refusal;

/// What a match may average a frame, for as long as it lasts.
const UNITS_PER_FRAME: u64 = 500;
/// How far a busy stretch may run ahead of that average.
const RESERVE_UNITS: u64 = 8_000_000;
/// Saving, encoding and hashing this much state takes about as long as a unit of the game's work.
const STATE_BYTES_PER_UNIT: usize = 64;

/// A token bucket. Quiet frames cannot save up more than the reserve, so content that is made to
/// be slow is refused soon after it turns slow, however long the replay is.
#[derive(Clone, Debug)]
pub(crate) struct Budget {
    /// `None` if there is no limit.
    units: Option<u64>,
}

impl Budget {
    pub(crate) const LIMITED: Self = Self { units: Some(RESERVE_UNITS) };
    pub(crate) const UNLIMITED: Self = Self { units: None };

    /// Pays for one frame.
    #[inline]
    pub(crate) fn spend(&mut self, work: u64, state_bytes: usize) -> Result<(), Refusal> {
        let Some(units) = &mut self.units else { return Ok(()) };
        let cost = work.saturating_add((state_bytes / STATE_BYTES_PER_UNIT) as u64);
        let left = (*units + UNITS_PER_FRAME).checked_sub(cost).ok_or_else(exhausted)?;
        *units = left.min(RESERVE_UNITS);
        Ok(())
    }
}

#[cold]
fn exhausted() -> Refusal {
    Refusal::unsupported(format!(
        "playing it is past the limit on work, of {UNITS_PER_FRAME} units a frame with \
         {RESERVE_UNITS} in reserve; lift it for a file that you trust with `--trusted` or \
         `with_unlimited_work`"
    ))
}
