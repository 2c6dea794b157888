//! A replay as a list of blocks, for tools that add an optional block and for tests that must get
//! past the checksums.

use super::chain::{ChainReader, ChainWriter};
use crate::Rejection;

/// A block without its framing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(clippy::exhaustive_structs, reason = "the framing is the same in every format version")]
pub struct Block {
    /// What it holds. Readers skip the kinds from 128 up that they do not know. Those from 192 up
    /// are for games and tools, and Hitstop will never give them a meaning.
    pub kind: u8,
    /// Its bytes.
    pub payload: Vec<u8>,
}

/// The whole blocks of a file, with their checksums checked and their meaning not.
pub fn split(file: &[u8]) -> Result<Vec<Block>, Rejection> {
    let mut reader = ChainReader::default();
    reader.push(file);
    let mut blocks = Vec::new();
    while let Some(link) = reader.next()? {
        blocks.push(Block { kind: link.kind, payload: reader.payload(&link).to_vec() });
    }
    Ok(blocks)
}

/// A file of these blocks with good checksums, whether or not they make sense.
pub fn join(blocks: &[Block]) -> Vec<u8> {
    let mut writer = ChainWriter::new();
    for block in blocks {
        _ = writer.seal(block.kind, |out| out.extend_from_slice(&block.payload));
    }
    writer.bytes
}
