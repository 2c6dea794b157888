//! The replay file, on a small game of its own.

mod damage;
mod diff;
mod forgery;
mod format;
mod game;
mod ladder;
mod limits;
mod memory;
mod notes;
mod playback;
mod recorder;
mod signed;
mod verdicts;

/// How many times more than usual to run the random and the long tests.
fn soak() -> u32 {
    std::env::var("HITSTOP_SOAK").map_or(1, |factor| factor.parse().expect("a whole number"))
}

/// Seeded settings for a property test.
fn cases(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases: cases * soak(),
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}
