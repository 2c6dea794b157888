//! What recording a match and playing it again must agree on.

use hitstop::{Digest, Outcome};

/// How many of a replay's frames have been played in its saved state.
pub(crate) fn saved_position(frames: u32) -> u32 {
    frames / 2
}

/// A match's two lines in `expected.txt`, without its name, given the work of each frame.
///
/// A fuel charge reaches the state only on a tick that runs dry, but it always reaches the work.
/// Two changes can cancel in the sum, and so there is a hash as well.
pub(crate) fn entry(result: Option<Outcome>, final_hash: Digest, work: &[u64]) -> String {
    let result = result.map_or("no result".to_owned(), |result| result.to_string());
    let bytes: Vec<u8> = work.iter().flat_map(|work| work.to_le_bytes()).collect();
    let (sum, hash) = (work.iter().sum::<u64>(), Digest::of(&bytes).to_string());
    format!("{} frames, {result}, {final_hash}\n  work {sum}, {hash:.16}", work.len())
}
