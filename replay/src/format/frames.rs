//! A block of final frames: their inputs and hashes.

use hitstop_core::Digest;

use super::{Cursor, Header, put, require};
use crate::Rejection;

/// One second at the highest tick rate.
const MAX_FRAMES: usize = 1000;

/// The two ways to store one player's inputs. Runs suit people, and raw bytes bound the size of
/// noise.
const RAW: u8 = 0;
const RUNS: u8 = 1;

/// As much of a frame's hash as the file keeps: enough to find the first bad frame.
pub(crate) type ShortHash = [u8; 4];

#[inline]
pub(crate) fn short(hash: &Digest) -> ShortHash {
    let &[a, b, c, d, ..] = hash.as_bytes();
    [a, b, c, d]
}

/// The digest of a block's full hashes, which is what a forger would have to match.
pub(crate) fn digest_of(hashes: &[[u8; 32]]) -> Digest {
    Digest::of(hashes.as_flattened())
}

/// Frames on their way into a block.
#[derive(Debug, Default)]
pub(crate) struct PendingFrames {
    /// Frame by frame, and player by player within a frame.
    pub(crate) inputs: Vec<u64>,
    pub(crate) hashes: Vec<[u8; 32]>,
}

impl PendingFrames {
    /// Appends the block's payload, and starts the next block.
    pub(crate) fn drain_into(&mut self, header: &Header, out: &mut Vec<u8>) {
        put(out, &(self.hashes.len() as u32, digest_of(&self.hashes).as_bytes()));
        out.extend(self.hashes.iter().flat_map(|&hash| short(&Digest::from_bytes(hash))));
        let players = header.players.len();
        for player in 0..players {
            let column = self.inputs[player..].iter().step_by(players).copied();
            let start = out.len();
            write_runs(column.clone(), out);
            if out.len() - start > 1 + self.hashes.len() * header.input_bytes {
                out.truncate(start);
                out.push(RAW);
                column.for_each(|bits| out.extend(&bits.to_le_bytes()[..header.input_bytes]));
            }
        }
        self.inputs.clear();
        self.hashes.clear();
    }
}

fn write_runs(column: impl Iterator<Item = u64>, out: &mut Vec<u8>) {
    out.push(RUNS);
    let mut column = column.peekable();
    while let Some(bits) = column.next() {
        let repeats = std::iter::from_fn(|| column.next_if_eq(&bits)).count();
        put(out, &(1 + repeats as u32, bits));
    }
}

/// The frames of the block that was read last, in reused buffers.
#[derive(Debug, Default)]
pub(crate) struct Frames {
    /// Frame by frame, and player by player within a frame.
    pub(crate) inputs: Vec<u64>,
    pub(crate) hashes: Vec<ShortHash>,
    pub(crate) digest: Digest,
}

impl Frames {
    /// How many frames a payload claims.
    pub(super) fn count(payload: &[u8]) -> u32 {
        Cursor(payload).value("the number of frames").unwrap_or(0)
    }

    pub(super) fn decode(&mut self, payload: &[u8], header: &Header) -> Result<(), Rejection> {
        let mut cursor = Cursor(payload);
        let count = cursor.value::<u32>("the number of frames")? as usize;
        require((1..=MAX_FRAMES).contains(&count), "it does not hold 1 to 1,000 frames")?;
        self.digest = Digest::from_bytes(cursor.value("the digest")?);
        self.hashes.clear();
        self.hashes.extend(cursor.bytes(count * 4, "the hashes")?.as_chunks().0);
        let players = header.players.len();
        self.inputs.resize(count * players, 0);
        for player in 0..players {
            let column = self.inputs[player..].iter_mut().step_by(players);
            match cursor.value("the inputs")? {
                RAW => read_raw(&mut cursor, column, header.input_bytes)?,
                RUNS => read_runs(&mut cursor, column, header.input_bytes)?,
                _ => return Err(Cursor::malformed("the inputs")),
            }
        }
        cursor.finish()
    }
}

fn read_raw<'a>(
    cursor: &mut Cursor<'_>,
    column: impl Iterator<Item = &'a mut u64>,
    width: usize,
) -> Result<(), Rejection> {
    for slot in column {
        let bytes = cursor.bytes(width, "the inputs")?;
        *slot = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
    }
    Ok(())
}

fn read_runs<'a>(
    cursor: &mut Cursor<'_>,
    mut column: impl ExactSizeIterator<Item = &'a mut u64>,
    width: usize,
) -> Result<(), Rejection> {
    while column.len() > 0 {
        let (run, bits): (u32, u64) = cursor.value("the inputs")?;
        require((1..=column.len()).contains(&(run as usize)), "a run of inputs does not fit")?;
        require(bits <= u64::MAX >> (64 - 8 * width), "an input is too wide")?;
        column.by_ref().take(run as usize).for_each(|slot| *slot = bits);
    }
    Ok(())
}
