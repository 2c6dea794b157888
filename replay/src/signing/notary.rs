//! Signing a match while it is recorded, and collecting the other machines' signatures.

use std::collections::{BTreeMap, VecDeque};

use hitstop_core::Digest;
use serde::{Deserialize, Serialize};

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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FrameSignature {
    position: u32,
    /// In halves, since serde takes no longer array.
    halves: [[u8; 32]; 2],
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
        bytes[4..].copy_from_slice(&self.signature());
        bytes
    }

    /// Reads a message, unless its size is wrong.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (position, signature) = bytes.split_first_chunk()?;
        Some(Self::new(u32::from_le_bytes(*position), signature.try_into().ok()?))
    }

    fn new(position: u32, signature: [u8; 64]) -> Self {
        let halves = [0, 32].map(|start| std::array::from_fn(|index| signature[start + index]));
        Self { position, halves }
    }

    fn signature(&self) -> [u8; 64] {
        std::array::from_fn(|index| self.halves.as_flattened()[index])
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
    /// The latest position that can be signed.
    marked: u32,
    is_withheld: bool,
    outgoing: VecDeque<FrameSignature>,
    /// Good signatures by position. They wait for each other, since a block costs 24 bytes.
    unwritten: BTreeMap<u32, SignatureGroup>,
}

struct Machine {
    key: PublicKey,
    /// Its latest good signature.
    latest: Option<FrameSignature>,
    early: BTreeMap<u32, FrameSignature>,
}

impl Machine {
    fn signed(&self) -> u32 {
        self.latest.map_or(0, |signature| signature.position)
    }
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
        let machine = |key| Machine { key, latest: None, early: BTreeMap::new() };
        Ok(Self {
            own: own.ok_or_else(|| Rejection::corrupt("no player has this machine's key"))?,
            transcript: Transcript::new(header, &roster, start_hash),
            tick_rate: header.tick_rate,
            marked: 0,
            is_withheld: false,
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
        self.transcript.mark(hash);
        self.marked = position;
        self.sign_mark();
        for machine in 0..self.machines.len() {
            let early = &mut self.machines[machine].early;
            let due = early.remove(&position);
            early.retain(|&at, _| at > position);
            if let Some(signature) = due {
                self.check(machine, signature);
            }
        }
    }

    pub(crate) fn withhold(&mut self, is_withheld: bool) {
        self.is_withheld = is_withheld;
        self.sign_mark();
    }

    pub(crate) fn take_outgoing(&mut self) -> Option<FrameSignature> {
        self.outgoing.pop_front()
    }

    /// Takes a signature that came from the machine with this key.
    pub(crate) fn receive(&mut self, from: PublicKey, incoming: FrameSignature) {
        let Some(machine) = self.machines.iter().position(|it| it.key == from) else { return };
        if incoming.position <= self.marked {
            return self.check(machine, incoming);
        }
        let early = &mut self.machines[machine].early;
        early.insert(incoming.position, incoming);
        if early.len() > MAX_EARLY {
            early.pop_last();
        }
    }

    /// The latest good signature of the machine with this key.
    pub(crate) fn latest(&self, key: PublicKey) -> Option<FrameSignature> {
        self.machines.iter().find(|machine| machine.key == key)?.latest
    }

    /// The latest position whose signatures should wait no longer: every machine has signed it, or
    /// it is a second old.
    pub(crate) fn due(&self) -> u32 {
        let by_all = self.machines.iter().map(Machine::signed).min().unwrap_or(0);
        by_all.max(self.marked.saturating_sub(self.tick_rate))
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

    fn sign_mark(&mut self) {
        let is_due = !self.is_withheld && self.marked > self.machines[self.own].signed();
        let Some(statement) = is_due.then(|| self.transcript.statement(self.marked)).flatten()
        else {
            return;
        };
        let signature = self.identity.sign(FRAMES_CONTEXT, statement.as_bytes());
        let signature = FrameSignature::new(self.marked, signature);
        self.keep(self.own, signature);
        if self.outgoing.len() == MAX_OUTGOING {
            self.outgoing.pop_front();
        }
        self.outgoing.push_back(signature);
    }

    fn check(&mut self, machine: usize, signature: FrameSignature) {
        let (signer, position) = (&self.machines[machine], signature.position);
        // Half of a reader's window, which leaves time to write it.
        let recent = self.transcript.position() - position <= WINDOW_SECONDS / 2 * self.tick_rate;
        if position > signer.signed()
            && recent
            && let Some(statement) = self.transcript.statement(position)
            && signer.key.verify(FRAMES_CONTEXT, statement.as_bytes(), &signature.signature())
        {
            self.keep(machine, signature);
        }
    }

    fn keep(&mut self, machine: usize, signature: FrameSignature) {
        let position = signature.position;
        self.machines[machine].latest = Some(signature);
        let group = self.unwritten.entry(position).or_insert_with(|| SignatureGroup::new(position));
        group.signatures.insert(machine, signature.signature());
    }
}
