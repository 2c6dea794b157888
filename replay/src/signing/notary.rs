//! Signing a match while it is recorded, and collecting the other machines' signatures.

use std::collections::{BTreeMap, VecDeque};

use hitstop_core::Digest;

use super::transcript::{Transcript, WINDOW_SECONDS};
use super::{FRAMES_CONTEXT, SEAL_CONTEXT};
use crate::format::{Roster, Seal, SignatureGroup};
use crate::{Header, Identity, PublicKey, Rejection};

/// How many of a machine's signatures wait for frames that are not recorded yet.
const MAX_EARLY: usize = 64;
/// How many of this machine's signatures wait to be taken. Later ones cover those that are dropped.
const MAX_OUTGOING: usize = 8;

/// Who signs a [recording](crate::Recording::with_signing).
#[derive(Clone, Debug)]
pub struct Signing {
    identity: Identity,
    roster: Roster,
}

impl Signing {
    /// This machine's identity, the match's nonce, and the key of each player's machine in slot
    /// order. Every machine must give the same nonce and keys, and each should have added
    /// randomness of its own to the nonce, so that no signature of another match fits this one.
    pub fn new(
        identity: Identity,
        nonce: [u8; 32],
        keys: impl IntoIterator<Item = PublicKey>,
    ) -> Self {
        Self { identity, roster: Roster { nonce, keys: keys.into_iter().collect() } }
    }
}

/// One machine's signature of a match so far, on its way to the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FrameSignature {
    position: u32,
    signature: [u8; 64],
}

impl FrameSignature {
    /// The size of [`to_bytes`](Self::to_bytes).
    pub const BYTES: usize = 68;

    /// How many frames it covers.
    pub fn frames(&self) -> u32 {
        self.position
    }

    /// The message to send.
    pub fn to_bytes(&self) -> [u8; Self::BYTES] {
        let mut bytes = [0; Self::BYTES];
        bytes[..4].copy_from_slice(&self.position.to_le_bytes());
        bytes[4..].copy_from_slice(&self.signature);
        bytes
    }

    /// Reads a message, unless its size is wrong.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (position, signature) = bytes.split_first_chunk()?;
        Some(Self {
            position: u32::from_le_bytes(*position),
            signature: signature.try_into().ok()?,
        })
    }
}

/// A recorder's signatures. It passes on only those that it has checked, so that no other machine
/// can spoil this one's replay.
pub(crate) struct Notary {
    identity: Identity,
    roster: Roster,
    transcript: Transcript,
    tick_rate: u32,
    machines: Vec<Machine>,
    /// This machine's place among them.
    own: usize,
    outgoing: VecDeque<FrameSignature>,
    /// Good signatures by position. They wait for each other, since a block costs 24 bytes.
    unwritten: BTreeMap<u32, SignatureGroup>,
}

struct Machine {
    key: PublicKey,
    /// The position of its latest good signature.
    signed: u32,
    early: BTreeMap<u32, [u8; 64]>,
}

impl Notary {
    pub(crate) fn new(
        Signing { identity, roster }: Signing,
        header: &Header,
        start_hash: Digest,
    ) -> Result<Self, Rejection> {
        let (keys, players) = (roster.keys.len(), header.players.len());
        if keys != players {
            return Err(Rejection::corrupt(format!("{keys} keys sign for {players} players")));
        }
        let machines = roster.machines();
        let own = machines.iter().position(|&key| key == identity.public_key());
        let machine = |key| Machine { key, signed: 0, early: BTreeMap::new() };
        Ok(Self {
            own: own.ok_or_else(|| Rejection::corrupt("no player has this machine's key"))?,
            transcript: Transcript::new(header, &roster, start_hash),
            tick_rate: header.tick_rate,
            machines: machines.into_iter().map(machine).collect(),
            outgoing: VecDeque::with_capacity(MAX_OUTGOING),
            unwritten: BTreeMap::new(),
            identity,
            roster,
        })
    }

    pub(crate) fn roster(&self) -> &Roster {
        &self.roster
    }

    /// Adds a frame.
    pub(crate) fn push(&mut self, inputs: impl Iterator<Item = u64>) {
        self.transcript.push(inputs);
    }

    /// Signs the frames so far, which must end a block, and checks what had waited for them.
    pub(crate) fn sign(&mut self, hash: Digest) {
        let position = self.transcript.position();
        if position == self.machines[self.own].signed {
            return;
        }
        let signature = self.identity.sign(FRAMES_CONTEXT, self.transcript.mark(hash).as_bytes());
        self.keep(self.own, position, signature);
        if self.outgoing.len() == MAX_OUTGOING {
            self.outgoing.pop_front();
        }
        self.outgoing.push_back(FrameSignature { position, signature });
        for machine in 0..self.machines.len() {
            let early = &mut self.machines[machine].early;
            let due = early.remove(&position);
            early.retain(|&at, _| at > position);
            if let Some(signature) = due {
                self.check(machine, position, signature);
            }
        }
    }

    pub(crate) fn take_outgoing(&mut self) -> Option<FrameSignature> {
        self.outgoing.pop_front()
    }

    /// Takes a signature that came from the machine with this key.
    pub(crate) fn receive(&mut self, from: PublicKey, incoming: FrameSignature) {
        let Some(machine) = self.machines.iter().position(|it| it.key == from) else { return };
        let FrameSignature { position, signature } = incoming;
        if position <= self.machines[self.own].signed {
            return self.check(machine, position, signature);
        }
        let early = &mut self.machines[machine].early;
        early.insert(position, signature);
        if early.len() > MAX_EARLY {
            early.pop_last();
        }
    }

    /// How many frames the machine with this key has signed.
    pub(crate) fn signed(&self, key: PublicKey) -> u32 {
        self.machines.iter().find(|machine| machine.key == key).map_or(0, |it| it.signed)
    }

    /// The latest position whose signatures should wait no longer: every machine has signed it, or
    /// it is a second old.
    pub(crate) fn due(&self) -> u32 {
        let by_all = self.machines.iter().map(|machine| machine.signed).min().unwrap_or(0);
        by_all.max(self.machines[self.own].signed.saturating_sub(self.tick_rate))
    }

    pub(crate) fn has_unwritten(&self, up_to: u32) -> bool {
        self.unwritten.first_key_value().is_some_and(|(&position, _)| position <= up_to)
    }

    /// Appends the payload of a block of the signatures up to a position.
    pub(crate) fn write(&mut self, up_to: u32, out: &mut Vec<u8>) {
        while let Some(group) = self.unwritten.first_entry().filter(|it| *it.key() <= up_to) {
            group.remove().write(out);
        }
    }

    /// Signs the digest of this machine's file.
    pub(crate) fn seal(&self, file: Digest) -> Seal {
        Seal { machine: self.own, signature: self.identity.sign(SEAL_CONTEXT, file.as_bytes()) }
    }

    fn check(&mut self, machine: usize, position: u32, signature: [u8; 64]) {
        let Machine { key, signed, .. } = self.machines[machine];
        // Half of a reader's window, which leaves time to write it.
        let recent = self.transcript.position() - position <= WINDOW_SECONDS / 2 * self.tick_rate;
        if position > signed
            && recent
            && let Some(statement) = self.transcript.statement(position)
            && key.verify(FRAMES_CONTEXT, statement.as_bytes(), &signature)
        {
            self.keep(machine, position, signature);
        }
    }

    fn keep(&mut self, machine: usize, position: u32, signature: [u8; 64]) {
        self.machines[machine].signed = position;
        let group = self.unwritten.entry(position).or_insert_with(|| SignatureGroup::new(position));
        group.signatures.insert(machine, signature);
    }
}
