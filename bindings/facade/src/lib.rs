//! Hitstop's games behind one polled API with no type parameters. The C, C#, JavaScript and Bevy
//! bindings are skins over it.
//!
//! [`Games`] loads a [`Game`], which starts a [`Match`]. Each update leaves a [`Frame`] of plain
//! [records] to draw.
//!
//! ```
//! use std::time::Duration;
//!
//! use hitstop_facade::records::{NameKind, Phase};
//! use hitstop_facade::{Games, Options};
//!
//! let game = Games::stock().built_in()?;
//! let hit = game.find(NameKind::Tag, "GameplayCue.Hit")?;
//! let mut bout = game.offline(&Options { frame_limit: Some(600), ..Options::default() })?;
//! bout.set_bot(0, 1)?;
//! let (mut now, mut hits) = (Duration::ZERO, 0);
//! while bout.frame().status.phase != Phase::Over {
//!     now += Duration::from_secs(1) / 144;
//!     let frame = bout.update(now)?;
//!     hits += frame.cues.iter().filter(|cue| cue.tag == hit).count();
//! }
//! assert!(hits > 0);
//! # Ok::<(), hitstop_facade::Error>(())
//! ```
//!
//! A game with Rust of its own is added with [`Games::with`], and says what there is to draw by
//! implementing [`Exposed`].

#![forbid(unsafe_code)]

mod driver;
mod error;
mod exposed;
mod fighter;
mod frame;
mod game;
mod games;
mod identity;
mod lineup;
mod lobby;
mod matches;
mod names;
mod network;
mod observed;
mod options;
pub mod records;
mod report;

pub use error::{Error, Result};
pub use exposed::Exposed;
pub use frame::{Frame, Sheet};
pub use game::Game;
pub use games::Games;
pub use hitstop_content::{Diagnostic, Diagnostics, Files};
pub use hitstop_core::{Digest, Severity};
pub use hitstop_replay::{Identity, PublicKey};
pub use identity::{new_identity, read_identity};
pub use lineup::Lineup;
pub use lobby::Lobby;
pub use matches::Match;
pub use network::{Port, Route};
pub use options::{Options, seconds};
pub use report::{Allowances, Report};
