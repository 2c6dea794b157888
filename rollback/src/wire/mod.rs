//! Datagrams: a channel byte, a postcard message, and a keyed BLAKE3 tag over both.

mod download;
mod key;
mod port;

pub(crate) use download::{Chunk, Download};
pub(crate) use key::{Key, Nonce, TAG_BYTES};
pub(crate) use port::{Datagram, Port};

/// Who a datagram is for. One port carries all three.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Channel {
    Handshake = 0,
    Match = 1,
    Spectators = 2,
}
