//! Framing: the magic, then blocks whose checksums each cover the one before.

use std::ops::Range;

use hitstop_core::{Content, Digest, MAX_STATE_BYTES};

use super::{kind, require, within};
use crate::Rejection;

/// As PNG's does, it shows a transfer in text mode at once.
const MAGIC: [u8; 8] = *b"\x89HSR\r\n\x1a\n";
const HEAD_BYTES: usize = 8;
const CHECKSUM_BYTES: usize = 16;

type Checksum = [u8; CHECKSUM_BYTES];

/// A block's kind and length. They have a check of their own, so that a damaged length is not
/// taken for a file that is cut short.
fn head(kind: u8, length: u32) -> [u8; HEAD_BYTES] {
    let mut head = [kind; HEAD_BYTES];
    head[1..5].copy_from_slice(&length.to_le_bytes());
    let check = blake3::hash(&head[..5]);
    head[5..].copy_from_slice(&check.as_bytes()[..3]);
    head
}

fn checksum(previous: &Checksum, head_and_payload: &[u8]) -> Checksum {
    let hash = blake3::Hasher::new().update(previous).update(head_and_payload).finalize();
    std::array::from_fn(|index| hash.as_bytes()[index])
}

fn check_length(kind: u8, length: usize) -> Result<(), Rejection> {
    // Deflate makes what it cannot compress slightly longer.
    const SLACK: usize = 2 << 20;
    match kind {
        kind::HEADER => within(length, 64 << 10, "a header"),
        kind::CONTENT => within(length, Content::MAX_TOTAL_BYTES + SLACK, "packed content"),
        kind::STATE => within(length, MAX_STATE_BYTES + SLACK, "a packed state"),
        kind::FRAMES | kind::END => within(length, 1 << 20, "a block"),
        _ => within(length, 16 << 20, "a block"),
    }
}

/// What a seal signs: all of Hitstop's blocks, in order. It leaves out those of games and tools, so
/// that they can be added later. It is off for a replay that is not signed.
#[derive(Clone, Debug)]
pub(crate) struct FileDigest(Option<Box<blake3::Hasher>>);

impl Default for FileDigest {
    fn default() -> Self {
        Self(Some(Box::default()))
    }
}

impl FileDigest {
    pub(crate) fn turn_off(&mut self) {
        self.0 = None;
    }

    pub(crate) fn get(&self) -> Option<Digest> {
        self.0.as_ref().map(|hasher| Digest::from_bytes(hasher.finalize().into()))
    }

    /// What it will be after a seal and this end record.
    pub(crate) fn once_sealed(&self, end: &[u8]) -> Option<Digest> {
        let mut digest = self.clone();
        digest.add(&[kind::SEAL]);
        digest.add(&[&head(kind::END, end.len() as u32), end].concat());
        digest.get()
    }

    fn add(&mut self, head_and_payload: &[u8]) {
        let Some(hasher) = &mut self.0 else { return };
        match head_and_payload[0] {
            kind::FIRST_FREE.. => {}
            kind::SEAL => _ = hasher.update(&[kind::SEAL]),
            _ => _ = hasher.update(head_and_payload),
        }
    }
}

/// Turns payloads into a file's bytes.
#[derive(Debug)]
pub(crate) struct ChainWriter {
    previous: Checksum,
    /// What has been sealed and not yet taken away.
    pub(crate) bytes: Vec<u8>,
    pub(crate) digest: FileDigest,
}

impl ChainWriter {
    pub(crate) fn new() -> Self {
        Self { previous: Checksum::default(), bytes: MAGIC.to_vec(), digest: FileDigest::default() }
    }

    /// Adds the block whose payload `fill` appends. It is refused if a reader would refuse its
    /// length, but is added all the same.
    pub(crate) fn seal(
        &mut self,
        kind: u8,
        fill: impl FnOnce(&mut Vec<u8>),
    ) -> Result<(), Rejection> {
        let start = self.bytes.len();
        self.bytes.extend([0; HEAD_BYTES]);
        fill(&mut self.bytes);
        let block = &mut self.bytes[start..];
        let length = block.len() - HEAD_BYTES;
        block[..HEAD_BYTES].copy_from_slice(&head(kind, length.try_into().unwrap_or(u32::MAX)));
        self.previous = checksum(&self.previous, block);
        self.digest.add(block);
        self.bytes.extend(self.previous);
        check_length(kind, length)
    }
}

/// A block whose checksum is good.
pub(super) struct Link {
    pub(super) kind: u8,
    /// Where it starts in the file.
    pub(super) offset: u64,
    payload: Range<usize>,
}

/// Cuts bytes into blocks as they arrive. Its buffer grows with the bytes that it is given,
/// never with a length that they claim.
#[derive(Debug, Default)]
pub(super) struct ChainReader {
    buffer: Vec<u8>,
    /// How much of the buffer has been read.
    used: usize,
    /// How much of the file has been read.
    offset: u64,
    previous: Checksum,
    pub(super) digest: FileDigest,
}

impl ChainReader {
    pub(super) fn push(&mut self, bytes: &[u8]) {
        if self.used >= self.unread().len() {
            self.buffer.drain(..self.used);
            self.used = 0;
        }
        // Doubling would let the largest block take twice its size.
        if self.buffer.capacity() - self.buffer.len() < bytes.len() {
            self.buffer.reserve_exact(bytes.len().max(self.buffer.len() / 4));
        }
        self.buffer.extend_from_slice(bytes);
    }

    /// The next block, once all of it is here.
    pub(super) fn next(&mut self) -> Result<Option<Link>, Rejection> {
        if self.offset == 0 && !self.skip_magic()? {
            return Ok(None);
        }
        let offset = self.offset;
        self.block().map_err(|rejection| rejection.in_block_at(offset))
    }

    /// The payload of the block that [`next`](Self::next) has just returned.
    pub(super) fn payload(&self, link: &Link) -> &[u8] {
        &self.buffer[link.payload.clone()]
    }

    pub(super) fn unread(&self) -> &[u8] {
        &self.buffer[self.used..]
    }

    pub(super) fn offset(&self) -> u64 {
        self.offset
    }

    /// The kind of the next block, unchecked, once its first byte is here.
    pub(super) fn next_kind(&self) -> Option<u8> {
        self.unread().first().copied()
    }

    /// The kind and payload of each whole block that is waiting, unchecked.
    pub(super) fn waiting(&self) -> impl Iterator<Item = (u8, &[u8])> {
        let magic = if self.offset == 0 { MAGIC.len() } else { 0 };
        let mut rest = self.unread().get(magic..).unwrap_or_default();
        std::iter::from_fn(move || {
            let (kind, length) = kind_and_length(rest.first_chunk()?);
            let payload = rest[HEAD_BYTES..].get(..length as usize)?;
            rest = rest.get(HEAD_BYTES + payload.len() + CHECKSUM_BYTES..)?;
            Some((kind, payload))
        })
    }

    fn skip_magic(&mut self) -> Result<bool, Rejection> {
        let agrees = self.unread().iter().zip(MAGIC).all(|(&found, wanted)| found == wanted);
        require(agrees, "it is not a Hitstop replay: it does not start with the magic bytes")?;
        let whole = self.unread().len() >= MAGIC.len();
        if whole {
            self.advance(MAGIC.len());
        }
        Ok(whole)
    }

    fn block(&mut self) -> Result<Option<Link>, Rejection> {
        let Some(found) = self.unread().first_chunk() else { return Ok(None) };
        let (kind, length) = kind_and_length(found);
        require(*found == head(kind, length), "its kind or length is damaged")?;
        check_length(kind, length as usize)?;
        let end = HEAD_BYTES + length as usize;
        let Some(stored) = self.unread().get(end..end + CHECKSUM_BYTES) else { return Ok(None) };
        let computed = checksum(&self.previous, &self.unread()[..end]);
        require(stored == computed, "its checksum is wrong, so it is damaged or out of place")?;
        self.previous = computed;
        self.digest.add(&self.buffer[self.used..self.used + end]);
        let payload = self.used + HEAD_BYTES..self.used + end;
        let link = Link { kind, offset: self.offset, payload };
        self.advance(end + CHECKSUM_BYTES);
        Ok(Some(link))
    }

    fn advance(&mut self, count: usize) {
        self.used += count;
        self.offset += count as u64;
    }
}

fn kind_and_length(&[kind, a, b, c, d, ..]: &[u8; HEAD_BYTES]) -> (u8, u32) {
    (kind, u32::from_le_bytes([a, b, c, d]))
}
