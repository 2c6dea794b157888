//! Checking a file's signatures against the match that playing it gives.

use hitstop_core::Digest;
use serde::Serialize;

use super::transcript::Transcript;
use super::{FRAMES_CONTEXT, SEAL_CONTEXT};
use crate::format::{Roster, Seal, SignatureGroup};
use crate::{Header, PublicKey};

/// A player's key, and how much of the match it has signed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Signer {
    /// The key of the player's machine.
    pub key: PublicKey,
    /// How many frames its last signature in the file covers, or 0 if that signature is false.
    pub frames: u32,
}

/// Follows a verifier through a signed file.
pub(crate) struct Audit {
    roster: Roster,
    machines: Vec<PublicKey>,
    transcript: Transcript,
    tick_rate: u32,
    /// Each machine's latest signature so far, unchecked.
    latest: Vec<Option<Claim>>,
    trail: Trail,
}

#[derive(Clone, Copy)]
struct Claim {
    position: u32,
    statement: Digest,
    signature: [u8; 64],
}

/// Enough of a signed match to compare two uploads of it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Trail {
    /// The start of the statement at each whole second, from 0. Each covers all before it.
    seconds: Vec<[u8; 8]>,
    frames: u32,
    /// The position of the decision, and the statement there.
    decision: Option<(u32, Digest)>,
    /// Whether a signature or the seal is false, malformed or out of place.
    pub(crate) has_false_signature: bool,
}

impl Trail {
    /// Whether both tell the same match, as far as both go.
    pub(crate) fn agrees_with(&self, other: &Self) -> bool {
        let fits = |one: &Self, other: &Self| {
            one.decision.is_none_or(|(at, _)| other.frames < at || other.decision == one.decision)
        };
        let same_seconds = self.seconds.iter().zip(&other.seconds).all(|(a, b)| a == b);
        same_seconds && fits(self, other) && fits(other, self)
    }

    /// The position of its decision, and a statement that only the same match up to there has.
    pub(crate) fn decision(&self) -> Option<(u32, [u8; 32])> {
        self.decision.map(|(position, statement)| (position, *statement.as_bytes()))
    }
}

impl Audit {
    pub(crate) fn new(header: &Header, roster: &Roster, start_hash: Digest) -> Self {
        let machines = roster.machines();
        let mut audit = Self {
            roster: roster.clone(),
            latest: vec![None; machines.len()],
            machines,
            transcript: Transcript::new(header, roster, start_hash),
            tick_rate: header.tick_rate,
            trail: Trail::default(),
        };
        audit.mark_second(start_hash);
        audit
    }

    /// Adds a frame that has matched. Only one that ends a block can have been signed.
    #[inline]
    pub(crate) fn push(
        &mut self,
        inputs: impl Iterator<Item = u64>,
        hash: Digest,
        ends_block: bool,
    ) {
        self.transcript.push(inputs);
        if self.transcript.position().is_multiple_of(self.tick_rate) {
            self.mark_second(hash);
        } else if ends_block {
            self.transcript.mark(hash);
        }
    }

    /// The latest frame decided the match.
    pub(crate) fn decide(&mut self, hash: Digest) {
        self.trail.decision = Some((self.transcript.position(), self.transcript.mark(hash)));
    }

    /// Takes a block of signatures.
    pub(crate) fn read(&mut self, payload: &[u8]) {
        let read = SignatureGroup::read_all(payload, |position, machine, signature| {
            let statement = self.transcript.statement(position)?;
            let latest = self.latest.get_mut(machine)?;
            if latest.is_none_or(|claim| claim.position < position) {
                *latest = Some(Claim { position, statement, signature });
            }
            Some(())
        });
        self.trail.has_false_signature |= read.is_none();
    }

    /// Each player's signer, the key that sealed the file, and the trail. `seal` comes with the
    /// digest that it should sign.
    pub(crate) fn finish(
        mut self,
        seal: Option<(Seal, Digest)>,
    ) -> (Vec<Signer>, Option<PublicKey>, Trail) {
        let mut signers: Vec<_> =
            self.roster.keys.iter().map(|&key| Signer { key, frames: 0 }).collect();
        for (key, claim) in self.machines.iter().zip(self.latest) {
            let Some(Claim { position, statement, signature }) = claim else { continue };
            if key.verify(FRAMES_CONTEXT, statement.as_bytes(), &signature) {
                signers.iter_mut().filter(|it| it.key == *key).for_each(|it| it.frames = position);
            } else {
                self.trail.has_false_signature = true;
            }
        }
        let sealed_by = seal.as_ref().and_then(|(seal, file)| {
            let key = *self.machines.get(seal.machine)?;
            key.verify(SEAL_CONTEXT, file.as_bytes(), &seal.signature).then_some(key)
        });
        self.trail.has_false_signature |= seal.is_some() && sealed_by.is_none();
        self.trail.frames = self.transcript.position();
        (signers, sealed_by, self.trail)
    }

    fn mark_second(&mut self, hash: Digest) {
        let statement = self.transcript.mark(hash);
        self.trail.seconds.extend(statement.as_bytes().first_chunk());
    }
}
