//! Frames of inputs as bytes. Each is a mask of the players whose input changed, then the bits that
//! changed for each of them, all as varints. A frame in which nothing changes takes one byte.

use hitstop_core::Player;

const MAX_PLAYERS: usize = Player::MAX_COUNT as usize;

/// The most bytes that one frame of that many players takes.
pub(crate) const fn max_frame_bytes(players: usize) -> usize {
    5 + 10 * players
}

/// The frame written or read last, which starts blank.
#[derive(Clone, Debug)]
pub(super) struct Delta {
    last: [u64; MAX_PLAYERS],
    players: usize,
}

impl Delta {
    pub(super) fn new(players: usize) -> Self {
        Self { last: [0; MAX_PLAYERS], players }
    }

    pub(super) fn write(&mut self, frame: impl Iterator<Item = u64> + Clone, out: &mut Vec<u8>) {
        let changed = frame.clone().zip(&self.last).map(|(bits, &last)| u64::from(bits != last));
        put(changed.zip(0..).map(|(bit, slot)| bit << slot).sum(), out);
        for (bits, last) in frame.zip(&mut self.last).filter(|(bits, last)| bits != *last) {
            put(bits ^ *last, out);
            *last = bits;
        }
    }

    /// Takes a frame off the front of `bytes`. If there is no whole one, nothing changes.
    pub(super) fn read(&mut self, bytes: &mut &[u8]) -> Option<&[u64]> {
        let mut rest = *bytes;
        let changed = take(&mut rest).filter(|mask| mask >> self.players == 0)?;
        let mut ahead = rest;
        (0..changed.count_ones()).try_for_each(|_| take(&mut ahead).map(drop))?;
        for slot in (0..self.players).filter(|slot| changed >> slot & 1 == 1) {
            self.last[slot] ^= take(&mut rest)?;
        }
        *bytes = rest;
        Some(&self.last[..self.players])
    }
}

#[inline]
fn put(value: u64, out: &mut Vec<u8>) {
    *out = postcard::to_extend(&value, std::mem::take(out)).expect("a vector takes any number");
}

#[inline]
fn take(bytes: &mut &[u8]) -> Option<u64> {
    let (value, rest) = postcard::take_from_bytes(bytes).ok()?;
    *bytes = rest;
    Some(value)
}
