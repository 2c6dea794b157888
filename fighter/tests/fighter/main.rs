//! The fighting-game kit, driven through its public API.

mod bots;
mod combos;
mod contact;
mod content;
mod duel;
mod extension;
mod fairness;
mod frames;
mod inputs;
mod movement;
mod projectiles;
mod rounds;
mod scenarios;
mod state;

/// How many times more than usual to run the random tests.
#[expect(clippy::disallowed_methods, reason = "it sizes a test, not a simulation")]
fn soak() -> u64 {
    std::env::var("HITSTOP_SOAK").map_or(1, |factor| factor.parse().expect("a whole number"))
}
