//! A fighting-game kit on Hitstop's ability system. A move is an ability, stun and hitstop are
//! effects, health and meter are attributes, and a character is a TOML file.
//!
//! ```
//! use hitstop_core::{Player, Setup, Simulation};
//! use hitstop_fighter::Fighter;
//!
//! let kit = Fighter::load(&Fighter::default_content())?;
//! let mut game = Fighter::new(&kit, &Setup::new(1).with_picks(["ember", "briar"]))?;
//! for input in kit.inputs("5*60 236L 5*60")? {
//!     game.step(&[input, 0]);
//! }
//! let briar = game.body(Player::from_index(1));
//! assert!(briar.health() < briar.max_health());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]
#![deny(clippy::float_arithmetic)]

mod bodies;
mod bot;
mod boxes;
pub mod def;
mod event;
mod extend;
mod frames;
mod game;
pub mod input;
mod invariants;
mod kit;
mod mirror;
mod report;
mod scenario;
mod seats;
mod simulation;
mod state;
mod tick;
mod view;

pub use bodies::Bodies;
pub use event::{FightEvent, Impact};
pub use extend::{Extended, FighterGame};
pub use frames::FrameData;
pub use game::Fighter;
pub use kit::{Blow, Character, Kit, Move, MovePhase, NotationError};
pub use state::{RoundPhase, State};
pub use view::{Activity, Body, Projectile, Round, Stance};
