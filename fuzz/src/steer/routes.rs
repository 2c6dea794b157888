//! The inputs that lead to kept states, as a tree of legs.

use hitstop_core::Setup;

use crate::draw::{Recording, Reflection};

/// With this many frames in all, a scout starts afresh.
const MAX_FRAMES: usize = 500_000;

/// How a match begins.
pub(super) struct Start {
    pub setup: Setup,
    /// How its players copy the first, if they do.
    pub tie: Option<Reflection>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct LegId(usize);

struct Leg {
    /// An earlier leg, unless this one is the start of a match.
    parent: Option<LegId>,
    start: usize,
    rows: Vec<Vec<u64>>,
    /// What was new in it, until a run has gone through it.
    worth: u32,
}

#[derive(Default)]
pub(super) struct Routes {
    starts: Vec<Start>,
    legs: Vec<Leg>,
    frames: usize,
}

impl Routes {
    pub(super) fn is_full(&self) -> bool {
        self.frames + self.legs.len() > MAX_FRAMES
    }

    /// The id that the next leg will get.
    pub(super) fn next_leg(&self) -> LegId {
        LegId(self.legs.len())
    }

    pub(super) fn open(&mut self, start: Start) -> LegId {
        let id = self.next_leg();
        self.legs.push(Leg { parent: None, start: self.starts.len(), rows: Vec::new(), worth: 0 });
        self.starts.push(start);
        id
    }

    pub(super) fn extend(&mut self, parent: LegId, rows: Vec<Vec<u64>>, worth: u32) {
        self.frames += rows.len();
        let start = self.legs[parent.0].start;
        self.legs.push(Leg { parent: Some(parent), start, rows, worth });
    }

    pub(super) fn start(&self, leg: LegId) -> &Start {
        &self.starts[self.legs[leg.0].start]
    }

    /// The whole way to the end of a leg.
    pub(super) fn recording(&self, leg: LegId) -> Recording {
        Recording { setup: self.start(leg).setup.clone(), inputs: self.last_rows(leg, usize::MAX) }
    }

    /// Up to `count` of the frames before the end of a leg.
    pub(super) fn last_rows(&self, leg: LegId, count: usize) -> Vec<Vec<u64>> {
        let backwards = self.ancestry(leg).flat_map(|leg| self.legs[leg.0].rows.iter().rev());
        let mut rows: Vec<_> = backwards.take(count).cloned().collect();
        rows.reverse();
        rows
    }

    /// The way through the most that no run has been through yet.
    pub(super) fn take_newest(&mut self) -> Option<Recording> {
        let mut totals: Vec<u64> = Vec::with_capacity(self.legs.len());
        for leg in &self.legs {
            totals.push(leg.parent.map_or(0, |parent| totals[parent.0]) + u64::from(leg.worth));
        }
        let best = (0..totals.len()).filter(|&leg| totals[leg] > 0).max_by_key(|&leg| totals[leg]);
        let best = LegId(best?);
        for leg in self.ancestry(best).collect::<Vec<_>>() {
            self.legs[leg.0].worth = 0;
        }
        Some(self.recording(best))
    }

    fn ancestry(&self, leg: LegId) -> impl Iterator<Item = LegId> {
        std::iter::successors(Some(leg), |leg| self.legs[leg.0].parent)
    }
}
