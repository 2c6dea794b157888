//! Hitstop's world alone, driven as the peers are.

use std::hint::black_box;

use ggrs::GameStateCell;
use hitstop::{FrameHasher, Simulation, Snapshot};

use super::plaza::{self, Edition, Plaza};
use super::sync_test::{Game, WINDOW};
use super::workload::{Crowd, Sums};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Hashing {
    /// As in a match: the one frame that no later rollback reaches.
    Final,
    /// As the peers do.
    EverySave,
}

pub(super) struct Ours {
    game: Plaza,
    snapshots: [Snapshot; WINDOW],
    hasher: FrameHasher<Plaza>,
    hashing: Hashing,
}

impl Ours {
    pub(super) fn new(crowd: Crowd, hashing: Hashing, edition: Edition) -> Self {
        let content = plaza::content(crowd, edition);
        let rules = Plaza::load(&content).unwrap_or_else(|error| panic!("{error}"));
        let game = Plaza::new(&rules, &plaza::setup(crowd)).expect("any crowd will do");
        Self { game, snapshots: Default::default(), hasher: FrameHasher::new(), hashing }
    }

    fn checksum(&mut self, frame: usize) -> u128 {
        let hash = self.hasher.hash(&self.game, &self.snapshots[frame % WINDOW]);
        u128::from_le_bytes(std::array::from_fn(|index| hash.as_bytes()[index]))
    }
}

impl Game for Ours {
    type Saved = ();

    fn save(&mut self, frame: usize) -> (Option<()>, Option<u128>) {
        self.game.save(&mut self.snapshots[frame % WINDOW]);
        (None, (self.hashing == Hashing::EverySave).then(|| self.checksum(frame)))
    }

    fn load(&mut self, frame: usize, _: &GameStateCell<()>) {
        if self.hashing == Hashing::Final {
            black_box(self.checksum(frame));
        }
        self.game.restore(&self.snapshots[frame % WINDOW]);
    }

    fn step(&mut self) {
        self.game.step(&[0, 0]);
    }

    fn sums(&self) -> Sums {
        self.game.sums()
    }
}
