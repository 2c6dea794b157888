//! Offline, rollback and lockstep play of any [`Simulation`](hitstop_core::Simulation), on GGRS.
//!
//! A [`Session`] is one match. It paces the ticks, predicts and rolls back, plays each cue once,
//! compares every frame's hash with the other machines', and records a replay. Up to eight machines
//! meet in a [`Lobby`], play on when one leaves, and take it back when it returns.
//!
//! ```
//! use std::time::Instant;
//!
//! use hitstop_core::{Content, Cue, Player, Setup, Simulation};
//! use hitstop_rollback::{Session, Settings, UdpTransport};
//!
//! # fn read_pad<I: Default>() -> I { I::default() }
//! # fn show(_: &Cue) {}
//! # fn draw<G>(_: Option<&G>) {}
//! fn play<G: Simulation>(content: &Content, me: Player) -> Result<(), Box<dyn std::error::Error>> {
//!     let socket = UdpTransport::bind("127.0.0.1:7001")?;
//!     let remote = socket.resolve("localhost:7002")?;
//!     let (setup, settings) = (Setup::new(1), Settings::new());
//!     let mut session = Session::<G>::online(content, &setup, &settings, socket, remote, &[me])?;
//!     let clock = Instant::now();
//!     while session.end().is_none() {
//!         session.set_input(me, read_pad());
//!         session.update(clock.elapsed());
//!         session.cues().for_each(show);
//!         draw(session.game());
//!     }
//!     Ok(std::fs::write("match.hsr", session.replay())?)
//! }
//! ```
//!
//! Time is an argument, so over a [`MemoryNetwork`] and a seeded [`Link`] a match runs as fast as
//! the processor allows, and the same way every time.

#![forbid(unsafe_code)]

mod controls;
mod cues;
mod desync;
mod engine;
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub mod fuzzing;
mod inputs;
mod lobby;
mod machines;
mod mesh;
mod offline;
mod pacer;
mod party;
mod peer;
mod run;
mod session;
mod settings;
mod shared;
mod spectate;
mod status;
mod tape;
mod timeline;
mod transport;
mod wire;

pub use cues::{CueAction, CueEvent};
pub use desync::Desync;
pub use engine::{SyncTestError, sync_test};
pub use lobby::{Lobby, LobbyMessage, Member, SendError};
pub use session::Session;
pub use settings::Settings;
pub use status::{Mismatch, Phase, SessionEnd, StartError, Stats, Waiting};
pub use timeline::FinalFrame;
pub use transport::{
    Address, Conditions, Link, MAX_DATAGRAM_BYTES, MemoryNetwork, MemoryTransport, Transport,
    UdpTransport,
};
