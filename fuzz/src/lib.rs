//! A determinism fuzzer for any [`Simulation`](hitstop_core::Simulation).
//!
//! It plays generated inputs straight, then again under each [`Check`]: with rollbacks, through
//! the encoding, on another thread, in another process or another build. It steers towards states
//! that it has not seen. On a difference it shrinks the inputs and the schedule, and names the
//! first frame and the fields.
//!
//! ```
//! use hitstop_core::Simulation;
//! use hitstop_fuzz::{Error, Fuzzer};
//!
//! // Either of these is the whole body of a `#[test]`.
//! fn with_every_default<MyGame: Simulation>() {
//!     hitstop_fuzz::assert_deterministic::<MyGame>();
//! }
//!
//! fn with_saved_cases<MyGame: Simulation>() -> Result<(), Error> {
//!     let fuzzer = Fuzzer::<MyGame>::new(MyGame::default_content())?;
//!     fuzzer.with_cases("tests/fuzz-cases")?.with_runs(500).assert_passes();
//!     Ok(())
//! }
//! ```
//!
//! The first search installs a panic hook. It hides the panics that the fuzzer catches, and hands
//! every other to the hook that was there before.

#![forbid(unsafe_code)]

mod case;
mod check;
mod content;
mod draw;
mod error;
mod failure;
mod fuzzer;
mod report;
mod search;
mod shrink;
mod steer;
pub mod strategy;
mod testing;
mod trial;
mod unreached;
mod watch;

pub use case::Case;
pub use check::{Check, UnknownCheck};
pub use content::{random_arena_content, random_content, random_fighter_content};
pub use error::Error;
pub use failure::{Failure, Saved};
pub use fuzzer::Fuzzer;
pub use report::{Progress, Report};
pub use testing::assert_deterministic;
pub use trial::SecondProcess;
