//! Rooms by code for peer-to-peer games: signalling, STUN, TURN and a relay over WebSocket.
//!
//! This is `hitstop-server` as a library, for tests and for programs that carry their own.
//!
//! ```
//! use hitstop_server::{Config, Server};
//!
//! let server = Server::start(Config::new("127.0.0.1:0".parse()?))?;
//! assert!(server.url().starts_with("ws://127.0.0.1:"));
//! drop(server); // Tells every member, and waits for the threads.
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

mod config;
mod connection;
mod http;
mod hub;
mod ice;
mod outbox;
mod random;
mod rate;
mod rooms;
mod server;
mod turnstile;
mod udp;

pub use config::{Config, Coturn, Limits};
pub use server::{Server, StartError};
