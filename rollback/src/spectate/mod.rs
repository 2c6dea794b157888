//! Spectators fetch the replay while it is written, and verify it as they play it.

mod broadcast;
mod spectator;

use serde::{Deserialize, Serialize};

pub(crate) use self::broadcast::Broadcast;
pub(crate) use self::spectator::Spectator;
use crate::wire::{Chunk, TAG_BYTES};

/// Proves that a spectator receives at its address, so that a forged request cannot aim the stream
/// at someone else. It differs from match to match.
type Ticket = [u8; TAG_BYTES];

/// Chosen by a spectator and repeated in answers, which may come from any of the host's addresses.
type Nonce = [u8; 8];

#[derive(Serialize, Deserialize)]
enum Message<'a> {
    /// Asks for the replay at these offsets. A spectator that has it all asks for its end.
    Want(Nonce, Ticket, Vec<u64>),
    /// Answers a request that had the wrong ticket, and is no longer than it.
    Ticket(Nonce, Ticket),
    /// There is no room for another spectator.
    Full(Nonce),
    /// The request was heard, but others have used up the budget for now.
    Busy(Ticket),
    Replay(Ticket, #[serde(borrow)] Chunk<'a>),
}
