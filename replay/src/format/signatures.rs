//! The blocks of a signed replay: its keys, its signatures and its seal.

use std::collections::BTreeMap;

use hitstop_core::Digest;

use super::{Cursor, put};
use crate::PublicKey;

/// Who signs a match.
#[derive(Clone, Debug)]
pub(crate) struct Roster {
    /// Tells this match from every other between the same keys.
    pub(crate) nonce: [u8; 32],
    /// The key of each player's machine, in slot order.
    pub(crate) keys: Vec<PublicKey>,
}

impl Roster {
    /// The distinct keys, in the order of their first players.
    pub(crate) fn machines(&self) -> Vec<PublicKey> {
        let is_first = |&(slot, key): &(usize, &PublicKey)| !self.keys[..slot].contains(key);
        self.keys.iter().enumerate().filter(is_first).map(|(_, &key)| key).collect()
    }

    /// It covers the keys, so that strangers cannot sign a match with the id of this one.
    pub(crate) fn match_id(&self) -> Digest {
        let mut payload = Vec::new();
        self.write(&mut payload);
        Digest::of(&payload)
    }

    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        out.extend(self.nonce);
        out.extend(self.keys.iter().flat_map(PublicKey::as_bytes));
    }

    pub(super) fn decode(payload: &[u8], players: usize) -> Option<Self> {
        let ([nonce, keys @ ..], []) = payload.as_chunks() else { return None };
        (keys.len() == players).then(|| Self {
            nonce: *nonce,
            keys: keys.iter().copied().map(PublicKey::from_bytes).collect(),
        })
    }
}

/// Signatures of one position.
pub(crate) struct SignatureGroup {
    position: u32,
    /// By the machine's place in [`Roster::machines`].
    pub(crate) signatures: BTreeMap<usize, [u8; 64]>,
}

impl SignatureGroup {
    pub(crate) fn new(position: u32) -> Self {
        Self { position, signatures: BTreeMap::new() }
    }

    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        let mask = self.signatures.keys().fold(0u32, |mask, machine| mask | 1 << machine);
        put(out, &(self.position, mask));
        out.extend(self.signatures.values().flatten());
    }

    /// Hands each position, machine and signature of a block to `take`. It stops with `None` if
    /// the block is malformed or `take` gives `None`.
    pub(crate) fn read_all(
        payload: &[u8],
        mut take: impl FnMut(u32, usize, [u8; 64]) -> Option<()>,
    ) -> Option<()> {
        let mut cursor = Cursor(payload);
        while !cursor.0.is_empty() {
            let (position, mask): (u32, u32) = cursor.value("a group").ok()?;
            for machine in (0..32).filter(|machine| mask >> machine & 1 == 1) {
                take(position, machine, cursor.bytes(64, "a signature").ok()?.try_into().ok()?)?;
            }
        }
        Some(())
    }
}

/// The recording machine's signature of its file.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Seal {
    /// Its place in [`Roster::machines`].
    pub(crate) machine: usize,
    pub(crate) signature: [u8; 64],
}

impl Seal {
    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        out.push(self.machine as u8);
        out.extend(self.signature);
    }

    pub(super) fn decode(payload: &[u8]) -> Option<Self> {
        let (&machine, signature) = payload.split_first()?;
        Some(Self { machine: machine.into(), signature: signature.try_into().ok()? })
    }
}
