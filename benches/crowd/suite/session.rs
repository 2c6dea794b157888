//! Hitstop as a game runs it: two online sessions, which record, sign their datagrams and compare
//! hashes, on a link in memory.

use std::time::Duration;

use hitstop::Player;
use hitstop::rollback::{Conditions, Link, MemoryNetwork, Session, Settings};

use super::Contender;
use super::plaza::{self, Edition, Plaza};
use super::sync_test::DISTANCE;
use super::workload::{Crowd, Sums};

const TICK: Duration = Duration::from_nanos(1_000_000_000 / 60);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Predictions {
    /// Each input differs from the one before, so every frame rolls back as far as the link is long.
    Wrong,
    Right,
}

pub(super) struct Pair {
    sessions: [Session<Plaza>; 2],
    predictions: Predictions,
    now: Duration,
    frames: u32,
    /// The frames and the rolled-back frames of both together, when they were last checked.
    checked: Option<(u64, u64)>,
}

impl Pair {
    pub(super) fn new(crowd: Crowd, predictions: Predictions) -> Self {
        let (content, setup) = (plaza::content(crowd, Edition::Staged), plaza::setup(crowd));
        // The window has room to spare, so that neither machine stalls.
        let settings = Settings::new()
            .with_delay_ticks(0)
            .with_window_ticks(DISTANCE as u32 + 2)
            .with_latched_bits(0);
        let network = MemoryNetwork::new();
        let ends = [network.join(), network.join()];
        let sessions = [0, 1].map(|slot| {
            // The first is updated first, so it takes a tick to notice what the second has sent.
            let latency = TICK * (DISTANCE + slot - 1) as u32;
            let link = Link::new(ends[slot].clone(), Conditions::new().with_latency(latency), 0);
            let (remote, player) = (ends[1 - slot].address(), Player::from_index(slot as u8));
            Session::online(&content, &setup, &settings, link, remote, &[player])
                .unwrap_or_else(|error| panic!("{error}"))
        });
        Self { sessions, predictions, now: Duration::ZERO, frames: 0, checked: None }
    }

    /// Makes sure that what was timed is what the figure claims.
    fn check_rollbacks(&mut self) {
        let depth = if self.predictions == Predictions::Wrong { DISTANCE as u64 } else { 0 };
        let stats = self.sessions.each_ref().map(Session::stats);
        let frames = stats.iter().map(|stats| u64::from(stats.frames)).sum();
        let undone = stats.iter().map(|stats| stats.rolled_back_frames).sum();
        if let Some(before) = self.checked.replace((frames, undone)) {
            assert_eq!(undone - before.1, (frames - before.0) * depth, "{stats:?}");
        }
        let is_compared = |frames: u32| frames + 4 * DISTANCE as u32 >= self.frames;
        assert!(stats.iter().all(|stats| is_compared(stats.verified_frames)), "{stats:?}");
    }
}

impl Contender for Pair {
    fn frame(&mut self) {
        self.frames += 1;
        while ticks(&self.sessions[0]) < self.frames {
            self.now += TICK;
            for (session, player) in self.sessions.iter_mut().zip(Player::all(2)) {
                if self.predictions == Predictions::Wrong {
                    session.set_input(player, ticks(session) as u8);
                }
                session.update(self.now);
                assert!(session.end().is_none(), "{:?}", session.end());
            }
        }
    }

    fn machines(&self) -> u32 {
        self.sessions.len() as u32
    }

    fn sums(&mut self) -> Sums {
        self.check_rollbacks();
        self.sessions[0].game().expect("it has begun").sums()
    }
}

fn ticks(session: &Session<Plaza>) -> u32 {
    session.game().map_or(0, Plaza::ticks)
}
