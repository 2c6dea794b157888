//! The bytes of a replay, with no knowledge of any game. `docs/formats.md` specifies them.

mod chain;
mod end;
mod frames;
mod header;
mod note;
mod packed;
pub mod raw;
mod reader;
mod signatures;

use std::io::{self, Read};
use std::ops::ControlFlow;

use postcard::ser_flavors::Size;
use serde::{Deserialize, Serialize};

pub(crate) use chain::ChainWriter;
pub(crate) use end::End;
pub use end::Ending;
pub(crate) use frames::{Frames, PendingFrames, ShortHash, digest_of, short};
pub use header::Header;
pub(crate) use note::MAX_NOTES;
pub use note::{Note, NoteKind};
pub(crate) use packed::{Packed, pack, pack_content};
pub(crate) use reader::{Item, Reader};
pub(crate) use signatures::{Roster, Seal, SignatureGroup};

use crate::Rejection;

/// The first byte of a block.
pub(crate) mod kind {
    pub(crate) const HEADER: u8 = 1;
    pub(crate) const CONTENT: u8 = 2;
    pub(crate) const STATE: u8 = 3;
    pub(crate) const FRAMES: u8 = 4;
    pub(crate) const END: u8 = 5;
    /// A reader skips the kinds from here up that it does not know.
    pub(crate) const FIRST_OPTIONAL: u8 = 0x80;
    pub(crate) const LABELS: u8 = 0xa0;
    pub(crate) const NOTE: u8 = 0xa1;
    pub(crate) const KEYS: u8 = 0xa2;
    pub(crate) const SIGNATURES: u8 = 0xa3;
    pub(crate) const SEAL: u8 = 0xa4;
    /// The kinds from here up belong to games and tools.
    pub(crate) const FIRST_FREE: u8 = 0xc0;
}

/// Hands `source` to `take` piece by piece, until it ends or `take` breaks.
pub(crate) fn pump(
    mut source: impl Read,
    mut take: impl FnMut(&[u8]) -> ControlFlow<()>,
) -> io::Result<()> {
    let mut piece = [0; 16 << 10];
    loop {
        match source.read(&mut piece) {
            Ok(0) => return Ok(()),
            Ok(count) if take(&piece[..count]).is_break() => return Ok(()),
            Err(error) if error.kind() != io::ErrorKind::Interrupted => return Err(error),
            _ => {}
        }
    }
}

/// Appends a value in postcard's wire format.
fn put(out: &mut Vec<u8>, value: &impl Serialize) {
    postcard::to_io(value, out).expect("plain values always fit in a vector");
}

/// The unread part of a payload.
struct Cursor<'a>(&'a [u8]);

impl<'a> Cursor<'a> {
    /// Reads a value in postcard's wire format, in its shortest form only, so that no two readers
    /// disagree on what is valid.
    fn value<T: Deserialize<'a> + Serialize>(&mut self, what: &str) -> Result<T, Rejection> {
        let (value, rest) = postcard::take_from_bytes(self.0).map_err(|_| Self::malformed(what))?;
        let shortest = postcard::serialize_with_flavor(&value, Size::default());
        if shortest != Ok(self.0.len() - rest.len()) {
            return Err(Self::malformed(what));
        }
        self.0 = rest;
        Ok(value)
    }

    /// The one value in an optional block. A block that is anything else is skipped, so that the
    /// verdict is that of a reader which does not know its kind.
    fn whole<T: Deserialize<'a> + Serialize>(payload: &'a [u8]) -> Option<T> {
        let mut cursor = Self(payload);
        cursor.value("").ok().filter(|_| cursor.0.is_empty())
    }

    fn bytes(&mut self, count: usize, what: &str) -> Result<&'a [u8], Rejection> {
        self.0.split_off(..count).ok_or_else(|| Self::malformed(what))
    }

    fn finish(self) -> Result<(), Rejection> {
        require(self.0.is_empty(), "it has bytes left over")
    }

    fn malformed(what: &str) -> Rejection {
        Rejection::corrupt(format!("cannot read {what}"))
    }
}

fn require(holds: bool, cause: &str) -> Result<(), Rejection> {
    if holds { Ok(()) } else { Err(Rejection::corrupt(cause)) }
}

/// Refuses `size` bytes of `what` if they are more than `limit`.
fn within(size: usize, limit: usize, what: &str) -> Result<(), Rejection> {
    if size <= limit {
        return Ok(());
    }
    let limit = match limit >> 20 {
        0 => format!("{} KiB", limit >> 10),
        mebibytes => format!("{mebibytes} MiB"),
    };
    Err(Rejection::unsupported(format!("{what} of {size} bytes is past the limit of {limit}")))
}
