//! Each batch goes through a whole match, since saving, restoring or hashing one state again and
//! again would find nothing to do.

use std::hint::black_box;

use hitstop::fighter::Fighter;
use hitstop::replay::VerifyOptions;
use hitstop::{Digest, FrameHasher, Simulation, SimulationExt, Snapshot};

use crate::{Cell, Match};

const ROLLBACK_FRAMES: usize = 8;
const RING: usize = ROLLBACK_FRAMES + 1;

pub(crate) fn all(played: &Match) -> Vec<Cell<'_>> {
    vec![
        Cell("tick", Box::new(ticks(played, false))),
        Cell("tick_and_save", Box::new(ticks(played, true))),
        Cell("restore", Box::new(restores(played))),
        Cell("hash", Box::new(hashes(played))),
        Cell("rollback_8", Box::new(rollbacks(played))),
        Cell("verify", Box::new(verifies(played))),
        Cell("blake3_1024_bytes", Box::new(reference_hashes)),
    ]
}

fn ticks(played: &Match, saving: bool) -> impl FnMut() -> u32 {
    let mut game = played.start();
    let (start, mut ring) = (game.snapshot(), <[Snapshot; RING]>::default());
    move || {
        game.restore(&start);
        for (frame, inputs) in played.inputs.iter().enumerate() {
            game.step(inputs);
            if saving {
                game.save(&mut ring[frame % RING]);
            }
        }
        finished(played, &game)
    }
}

fn restores(played: &Match) -> impl FnMut() -> u32 {
    let (mut game, frames) = every_frame(played);
    move || {
        frames.iter().for_each(|frame| game.restore(frame));
        finished(played, &game)
    }
}

fn hashes(played: &Match) -> impl FnMut() -> u32 {
    let ((game, frames), mut hasher) = (every_frame(played), FrameHasher::new());
    move || {
        frames.iter().for_each(|frame| _ = black_box(hasher.hash(&game, frame)));
        finished(played, &game)
    }
}

/// The worst displayed frame: 1 restore, 9 ticks, 8 saves, and the hash of the final frame.
fn rollbacks(played: &Match) -> impl FnMut() -> u32 {
    let (mut game, mut hasher) = (played.start(), FrameHasher::new());
    let (start, mut ring) = (game.snapshot(), <[Snapshot; RING]>::default());
    move || {
        game.restore(&start);
        game.save(&mut ring[0]);
        for (first, window) in played.inputs.windows(ROLLBACK_FRAMES + 1).enumerate() {
            black_box(hasher.hash(&game, &ring[first % RING]));
            game.restore(&ring[first % RING]);
            for (frame, inputs) in (first..).zip(window) {
                if frame > first {
                    game.save(&mut ring[frame % RING]);
                }
                game.step(inputs);
            }
        }
        finished(played, &game) - ROLLBACK_FRAMES as u32
    }
}

/// The whole file, from its header to its end record. The options keep the compiled content.
fn verifies(played: &Match) -> impl FnMut() -> u32 {
    let options = VerifyOptions::<Fighter>::new();
    move || {
        let report = options.verify(&played.replay[..]).expect("memory can be read");
        assert!(report.rankable_result().is_some(), "{:?}", report.message);
        report.frames
    }
}

fn reference_hashes() -> u32 {
    const COUNT: u32 = 4096;
    (0..COUNT).for_each(|_| _ = black_box(Digest::of(black_box(&[7; 1024]))));
    COUNT
}

fn every_frame(played: &Match) -> (Fighter, Vec<Snapshot>) {
    let mut game = played.start();
    let frames = played.inputs.iter().map(|inputs| {
        game.step(inputs);
        game.snapshot()
    });
    let frames = frames.collect();
    (game, frames)
}

/// Checks that a batch reached the result, and gives its count of frames.
fn finished(played: &Match, game: &Fighter) -> u32 {
    assert!(game.outcome().is_some(), "the match came out differently");
    played.inputs.len() as u32
}
