//! Hashing, exporting and importing the state of any [`Simulation`].

use super::masher::Masher;
use super::{Bot, Player, Simulation};
use crate::{DecodeError, Decoder, Digest, Encoder, NamedState};

/// Room for any small game's state, so that a busier frame does not allocate.
const INITIAL_BYTES: usize = 16 << 10;

/// Saving, encoding and hashing this much state takes about as long as a unit of a game's work.
const BYTES_PER_WORK_UNIT: usize = 16;
/// So does making, saving and checking this many records that take no bytes.
const IMPLIED_PER_WORK_UNIT: usize = 4;

/// Encodes and hashes frames in reused buffers. Of a [`World`](crate::World), it encodes only the
/// actors that have changed since the frame that it hashed last.
pub struct FrameHasher<G: Simulation> {
    encoder: Encoder,
    live: G::Snapshot,
}

impl<G: Simulation> FrameHasher<G> {
    /// A hasher that has seen no frame.
    pub fn new() -> Self {
        Self { encoder: Encoder::reusing(INITIAL_BYTES), live: G::Snapshot::default() }
    }

    /// The hash of a saved frame: BLAKE3 of its canonical encoding.
    pub fn hash(&mut self, game: &G, snapshot: &G::Snapshot) -> Digest {
        Digest::of(self.encode(game, snapshot))
    }

    /// The hash of the game's present state.
    pub fn hash_live(&mut self, game: &G) -> Digest {
        game.save(&mut self.live);
        Digest::of(Self::write(&mut self.encoder, game, &self.live))
    }

    /// The canonical encoding of a saved frame, for when no hash is needed.
    pub fn encode(&mut self, game: &G, snapshot: &G::Snapshot) -> &[u8] {
        Self::write(&mut self.encoder, game, snapshot)
    }

    /// The canonical encoding of the frame hashed last.
    pub fn bytes(&self) -> &[u8] {
        self.encoder.bytes()
    }

    /// The work that the state of the frame hashed last stands for, in the units of
    /// [`Simulation::work`]: its bytes, and the records that take none, such as the template's
    /// abilities of each actor that has spawned or changed since the frame before.
    pub fn work(&self) -> u64 {
        let implied = self.encoder.implied_count() / IMPLIED_PER_WORK_UNIT;
        (self.bytes().len() / BYTES_PER_WORK_UNIT + implied) as u64
    }

    fn write<'a>(encoder: &'a mut Encoder, game: &G, snapshot: &G::Snapshot) -> &'a [u8] {
        encoder.clear();
        game.encode(snapshot, encoder);
        encoder.bytes()
    }
}

impl<G: Simulation> Default for FrameHasher<G> {
    fn default() -> Self {
        Self::new()
    }
}

/// Conveniences on every [`Simulation`]. They allocate; a hot loop uses a [`FrameHasher`].
pub trait SimulationExt: Simulation {
    /// A new snapshot of the present state.
    fn snapshot(&self) -> Self::Snapshot {
        let mut snapshot = Self::Snapshot::default();
        self.save(&mut snapshot);
        snapshot
    }

    /// The canonical encoding of the present state.
    fn state_bytes(&self) -> Vec<u8> {
        let mut encoder = Encoder::new();
        self.encode(&self.snapshot(), &mut encoder);
        encoder.bytes().to_vec()
    }

    /// The hash of the present state.
    fn state_hash(&self) -> Digest {
        Digest::of(&self.state_bytes())
    }

    /// The present state, field by field.
    fn named_state(&self) -> NamedState {
        Encoder::named(|out| self.encode(&self.snapshot(), out))
    }

    /// The game's [bot](Simulation::bot) or, if it has none, one that holds random buttons.
    fn bot_or_masher(&self, player: Player, seed: u64) -> Box<dyn Bot<Self>> {
        self.bot(player, seed).unwrap_or_else(|| Box::new(Masher::new(player, seed)))
    }

    /// Replaces the state with a canonical encoding. Bytes that would not encode back to
    /// themselves are refused, and a refusal changes nothing.
    fn load_state(&mut self, bytes: &[u8]) -> Result<(), DecodeError> {
        let mut input = Decoder::new(bytes);
        input.require(bytes.len() <= crate::MAX_STATE_BYTES, "it is past the limit of 64 MiB")?;
        let before = self.snapshot();
        self.decode(&mut input)
            .and_then(|()| {
                input.require(self.state_bytes() == bytes, "it does not encode back to itself")
            })
            .inspect_err(|_| self.restore(&before))
    }
}

impl<G: Simulation> SimulationExt for G {}
