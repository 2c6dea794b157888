//! The rules of the ability system. Those that a scenario can state are in `../scenarios`.

#![allow(
    clippy::disallowed_types,
    clippy::disallowed_methods,
    reason = "tests are not simulation: they compare with floats, and set up threads and soaks"
)]

mod actors;
mod asking;
mod capacity;
mod cues;
mod driver;
mod events;
mod extensions;
mod limits;
mod play;
mod properties;
mod scenarios;
mod specs;
mod tasks;
