//! A deterministic gameplay ability system with rollback netplay and verifiable replays.

#![forbid(unsafe_code)]

#[cfg(feature = "cli")]
pub mod cli;

pub use hitstop_content as content;
pub use hitstop_core::*;
pub use hitstop_fighter as fighter;
#[cfg(feature = "fuzz")]
pub use hitstop_fuzz as fuzz;
pub use hitstop_replay as replay;
#[cfg(feature = "netplay")]
pub use hitstop_rollback as rollback;
