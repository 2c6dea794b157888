//! Everything that two machines say to each other, beside inputs.

mod connection;
mod desync;
mod handshake;
mod ledger;
mod offer;

pub(crate) use connection::Connection;
pub use desync::Desync;
pub(crate) use handshake::Handshake;
pub(crate) use offer::Offer;

/// How often a last word is sent, since nothing acknowledges it.
pub(crate) const LAST_WORD_COPIES: usize = 5;
