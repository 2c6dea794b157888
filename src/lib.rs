//! A deterministic gameplay ability system with rollback netplay and verifiable replays.
//!
//! | to | start at |
//! |---|---|
//! | load TOML and CSV | [`content`] |
//! | define rules in Rust, and add code to them | [`def`], [`RulesBuilder`], [`extend`] |
//! | play by them | [`World`] |
//! | make a game of that, or of anything else | [`Simulation`] |
//! | make a fighting game | [`fighter`] |
//! | search it for combos and infinites | `lab`, with the feature `lab` |
//! | record and verify it | [`replay`] |
//! | play it over a network | `rollback`, with the feature `netplay` |
//! | meet by a room code, across home routers | `online`, with the feature `online` |
//! | fuzz it | `fuzz`, with the feature `fuzz` |
//! | give it the whole command line | `cli`, with the feature `cli` |
//!
//! All four features are on by default. Without them the crate builds for WebAssembly.

#![forbid(unsafe_code)]

#[cfg(feature = "cli")]
pub mod cli;
#[cfg(all(doctest, feature = "cli"))]
mod manual;

pub use hitstop_content as content;
pub use hitstop_core::*;
pub use hitstop_fighter as fighter;
#[cfg(feature = "fuzz")]
pub use hitstop_fuzz as fuzz;
#[cfg(feature = "lab")]
pub use hitstop_lab as lab;
#[cfg(feature = "online")]
pub use hitstop_online as online;
pub use hitstop_replay as replay;
#[cfg(feature = "netplay")]
pub use hitstop_rollback as rollback;
