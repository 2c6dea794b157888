//! Datagrams: a channel byte, a postcard message, and a keyed BLAKE3 tag over both.

mod budget;
mod download;
mod key;
mod port;

pub(crate) use budget::Budget;
pub(crate) use download::{Chunk, Download};
pub(crate) use key::{Key, TAG_BYTES, random};
pub(crate) use port::{Datagram, Port, seal};

/// The most bytes that this version puts in a datagram, so that one fits a single fragment of a
/// WebRTC data channel.
pub(crate) const MAX_SENT_BYTES: usize = 1100;

/// Who a datagram is for. One port carries them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Channel {
    Handshake = 0,
    Link = 1,
    Spectators = 2,
    /// A link's datagram that goes through a third machine, whose address it then comes from.
    Relayed = 3,
}
