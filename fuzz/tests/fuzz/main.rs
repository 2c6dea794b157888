//! The fuzzer, on small games that each have one known fault.

mod against;
mod canaries;
mod cases;
mod planted;
mod rare;
mod search;
mod strategies;
mod toy;

/// How many times the usual amount of work to do.
fn soak() -> u64 {
    std::env::var("HITSTOP_SOAK")
        .map_or(1, |factor| factor.parse().expect("HITSTOP_SOAK is a number"))
}
