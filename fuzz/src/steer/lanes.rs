//! Handing scouts from run to run, in an order that does not depend on the threads.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, PoisonError};

use super::Scout;
use crate::watch::POLL;

/// The first runs are not steered: most bugs need no steering, and are found sooner without.
const FIRST_STEERED_RUN: u64 = 5;
/// A short search has one scout, which gets furthest. Another joins after each so many runs,
const RUNS_PER_LANE: u64 = 128;
/// up to this many, so that a long search keeps many cores busy.
const MAX_LANES: u64 = 16;

/// The scouts that are between runs, by the run that had each last.
#[derive(Default)]
pub(crate) struct Lanes {
    resting: Mutex<BTreeMap<u64, Scout>>,
    returned: Condvar,
}

impl Lanes {
    pub(crate) fn steers(run: u64) -> bool {
        lane(run).is_some()
    }

    /// Waits for a steered run's scout, for as long as `is_wanted` says so.
    pub(crate) fn take(&self, run: u64, is_wanted: impl Fn() -> bool) -> Option<Scout> {
        let mut earlier = (run.saturating_sub(RUNS_PER_LANE)..run).rev();
        let Some(previous) = earlier.find(|&earlier| lane(earlier) == lane(run)) else {
            return Some(Scout::default());
        };
        let mut resting = self.resting.lock().unwrap_or_else(PoisonError::into_inner);
        while !resting.contains_key(&previous) && is_wanted() {
            let woken = self.returned.wait_timeout(resting, POLL);
            resting = woken.unwrap_or_else(PoisonError::into_inner).0;
        }
        resting.remove(&previous)
    }

    pub(crate) fn give_back(&self, run: u64, scout: Scout) {
        self.resting.lock().unwrap_or_else(PoisonError::into_inner).insert(run, scout);
        self.returned.notify_all();
    }
}

/// Every second run is steered, by the scouts in turn.
fn lane(run: u64) -> Option<u64> {
    let lanes = (1 + run / RUNS_PER_LANE).min(MAX_LANES);
    (run >= FIRST_STEERED_RUN && run % 2 == 1).then(|| run / 2 % lanes)
}
