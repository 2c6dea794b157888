//! What can go wrong with a room.

use std::fmt::Display;

use hitstop_rollback::Address;
use hitstop_signal::{BadCode, Refusal};

/// The most characters that are kept of a text from elsewhere.
const MAX_QUOTED_CHARS: usize = 200;

/// Why a room cannot be entered, or what has gone wrong in it. The text is fit to show to a player.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The server's URL is not one.
    #[error("{0}; write it as ws://host:port or wss://host")]
    BadUrl(String),
    /// The room's code is not one.
    #[error(transparent)]
    BadCode(#[from] BadCode),
    /// Nothing answers at the URL, or what does is not a server of rooms.
    #[error("cannot reach the server at {server}: {cause}")]
    #[non_exhaustive]
    Unreachable {
        /// Its URL.
        server: String,
        /// What happened.
        cause: String,
    },
    /// The server says no, as to a wrong code or a full room.
    #[error("the server refused: {0}")]
    Refused(Refusal),
    /// The connection to the server has ended.
    #[error("lost the server: {0}")]
    Lost(String),
    /// Another machine's signal makes no sense, so that pair may stay on the server's relay.
    #[error("malformed signalling from {from}: {cause}")]
    #[non_exhaustive]
    BadSignal {
        /// Who sent it.
        from: Address,
        /// What is wrong with it.
        cause: String,
    },
    /// The TURN server that the server named cannot be used.
    #[error("the TURN server refused: {0}")]
    Turn(String),
    /// This machine has no thread, socket or randomness to give.
    #[error("cannot use the network: {0}")]
    System(String),
}

impl Error {
    pub(crate) fn system(cause: impl Display) -> Self {
        Self::System(quote(cause))
    }
}

/// Makes a text that may come from another machine short and harmless to a terminal.
pub(crate) fn quote(text: impl Display) -> String {
    let printable = |c: char| if c.is_control() { ' ' } else { c };
    text.to_string().chars().take(MAX_QUOTED_CHARS).map(printable).collect()
}
