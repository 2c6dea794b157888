//! The messages between `hitstop-server` and the members of its rooms.
//!
//! A member opens one WebSocket at [`path`], sends a [`Join`] and is answered by a [`Welcome`] or a
//! [`Refusal`]. Text messages are the JSON of [`ToServer`] and [`ToMember`], and each binary message
//! is one [`Relayed`] datagram.
//!
//! ```
//! use hitstop_signal::{Join, RoomCode, ToServer, path};
//!
//! let code: RoomCode = "friday".parse()?;
//! assert_eq!(path(Some(&code)), "/rooms/FRIDAY");
//! let join = serde_json::to_string(&ToServer::Join(Join::opening()))?;
//! assert_eq!(join, r#"{"type":"join","version":1,"open":true,"spectator":false}"#);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

mod code;
mod message;
mod refusal;
mod relayed;

pub use code::{BadCode, RoomCode, path};
pub use message::{IceServer, Join, Member, MemberId, Seat, ToMember, ToServer, Welcome};
pub use refusal::{Cause, Refusal};
pub use relayed::Relayed;

/// The version of the protocol that these types describe.
pub const VERSION: u32 = 1;

/// The most bytes in one text message to the server.
pub const MAX_MESSAGE_BYTES: usize = 16 * 1024;

/// The most bytes in one relayed datagram.
pub const MAX_DATAGRAM_BYTES: usize = 2048;

/// The most players in a room. Spectators are counted apart.
pub const MAX_PLAYERS: u8 = 8;
