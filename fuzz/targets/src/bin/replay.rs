//! A replay's blocks, given good checksums: verified, read and sought in.

#![no_main]

use std::sync::LazyLock;

use hitstop::Simulation;
use hitstop::content::arena::Arena;
use hitstop::replay::{Playback, Replay, VerifyOptions, raw};

/// It keeps the compiled content, so that most runs go to the other blocks.
static OPTIONS: LazyLock<VerifyOptions<Arena>> = LazyLock::new(VerifyOptions::new);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // As they are, the bytes test the framing.
    drop(OPTIONS.verify(bytes).expect("a slice can be read"));

    let file = raw::join(&hitstop_fuzz_targets::read_blocks(bytes));
    let report = OPTIONS.verify(file.as_slice()).expect("a slice can be read");
    let Ok((replay, rejection)) = Replay::salvage(file.as_slice()) else {
        return assert!(!report.is_valid(), "a valid replay can be read");
    };
    assert!(rejection.is_none() || !report.is_valid(), "a valid replay is read whole");
    let frames = replay.frames();
    let Ok(mut playback) = Playback::<Arena>::new(replay) else {
        return assert!(!report.is_valid(), "a valid replay can be played");
    };
    for position in [frames, frames / 2, 0] {
        let sought = playback.seek(position);
        assert!(sought.is_ok() || !report.is_valid(), "a valid replay can be sought in");
        drop(playback.game().actors());
    }
});
