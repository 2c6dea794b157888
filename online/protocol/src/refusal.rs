//! What the server says when it will not do something.

use serde::{Deserialize, Serialize};

/// A cause for programs, and a sentence for people.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{}", text.replace(char::is_control, " "))]
#[non_exhaustive]
pub struct Refusal {
    /// The cause.
    pub code: Cause,
    /// What to show. `Display` gives it without control characters.
    pub text: String,
    /// Whether the server now closes the connection.
    pub closing: bool,
}

impl Refusal {
    /// A refusal that ends the connection.
    pub fn closing(code: Cause, text: impl Into<String>) -> Self {
        Self { code, text: text.into(), closing: true }
    }

    /// A refusal after which the member is still in its room.
    pub fn passing(code: Cause, text: impl Into<String>) -> Self {
        Self { code, text: text.into(), closing: false }
    }
}

/// Why the server refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Cause {
    /// The server speaks another version.
    Version,
    /// The message is not part of the protocol, or came out of turn.
    Malformed,
    /// The path holds no [`RoomCode`](crate::RoomCode).
    BadCode,
    /// No room has this code.
    NoRoom,
    /// The room has all its players, or all its spectators.
    RoomFull,
    /// The server has all the rooms or members that it allows.
    ServerFull,
    /// The message or the datagram is too large.
    TooLarge,
    /// Too many messages, joins or connections came from this member or its address.
    TooMany,
    /// The relay is dropping this member's datagrams, which are over its limit.
    RelayLimit,
    /// The member did not join, answer or read in time.
    TimedOut,
    /// The same key has joined again.
    Replaced,
    /// The room was idle for too long.
    Expired,
    /// The server is stopping.
    ShuttingDown,
    /// A cause that a later server has added.
    #[serde(other)]
    Unknown,
}
