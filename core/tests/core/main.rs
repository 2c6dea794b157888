//! Numbers, tags, the canonical encoding and the rules id.

mod codec;
mod layers;
mod num;
mod rng;
mod rules_id;
mod same_id;
mod snapshots;
mod tags;
mod traps;

use proptest::test_runner::{Config, RngSeed};

/// Seeded, so that a failure is the same on every run.
fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn num(text: &str) -> hitstop_core::Num {
    text.parse().unwrap()
}
