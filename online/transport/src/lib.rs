//! Rooms by code for [`hitstop_rollback`]'s sessions, across home routers and with browsers.
//!
//! A [`Room`] is a [`Transport`](hitstop_rollback::Transport) to the others who gave the same code
//! to the same `hitstop-server`. Each pair talks directly where it can, through TURN where the
//! server offers that, and else through the server. The room has a thread of its own, so the game
//! needs no async runtime.
//!
//! ```
//! use hitstop_core::{Content, Setup, Simulation};
//! use hitstop_online::{Entry, Room};
//! use hitstop_rollback::{Session, Settings};
//!
//! fn meet<G: Simulation>(content: &Content) -> Result<Session<G>, Box<dyn std::error::Error>> {
//!     let room = Room::enter("wss://play.example", &Entry::open("friday").with_players(2))?;
//!     room.wait()?;
//!     let (setup, settings) = (Setup::new(1), Settings::new());
//!     Ok(match room.host() {
//!         None => Session::host(content, &setup, &settings, room, 2, &[])?,
//!         Some(host) => Session::join(content, &setup, &settings, room, host, &[])?,
//!     })
//! }
//! ```

#![forbid(unsafe_code)]

mod driver;
mod entry;
mod error;
mod mailbox;
mod pair;
mod room;
mod server;

pub use entry::Entry;
pub use error::Error;
pub use hitstop_signal::{BadCode, Cause, Refusal};
pub use room::{Path, Room, State};
