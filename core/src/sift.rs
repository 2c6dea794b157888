//! Finding the few items of a list that pass a cheap test.
//!
//! Which ones pass is hard to predict, so a branch for each item costs more than the test does.
//! These test a batch without branching, and then visit only the passes.

/// How many items are tested in one go.
pub(crate) const BATCH: usize = 64;

/// The places of the true ones among at most [`BATCH`] results, in order.
#[inline(always)]
pub(crate) fn passes(results: impl DoubleEndedIterator<Item = bool>) -> Places {
    Places(results.rfold(0, |bits, passed| bits << 1 | u64::from(passed)))
}

pub(crate) struct Places(u64);

impl Iterator for Places {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let place = (self.0 != 0).then(|| self.0.trailing_zeros() as usize)?;
        self.0 &= self.0 - 1;
        Some(place)
    }
}
