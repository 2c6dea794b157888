//! A whole replay in memory.

use std::io::Read;
use std::ops::ControlFlow;
use std::sync::Arc;

use hitstop_core::{Content, Digest, Input};

use crate::format::{End, Item, Packed, Reader, ShortHash, pump, short};
use crate::{Ending, Header, Note, ReadError, Rejection, Verdict};

/// Runs of inputs take more room in memory than in the file.
const MAX_INPUT_BYTES: usize = 128 << 20;

/// A replay that has been read but not played: its checksums are good, and nothing more is known.
/// It takes a little more memory than its file, and its clones share that.
#[derive(Clone, Debug)]
pub struct Replay {
    header: Header,
    content: Arc<Content>,
    body: Arc<Body>,
}

#[derive(Debug, Default)]
struct Body {
    /// Little-endian, frame by frame, and player by player within a frame.
    inputs: Vec<u8>,
    hashes: Vec<ShortHash>,
    /// In order, the first being the start state.
    states: Vec<StoredState>,
    notes: Vec<Note>,
    end: Option<End>,
}

#[derive(Debug)]
struct StoredState {
    position: u32,
    payload: Box<[u8]>,
    offset: u64,
}

impl Replay {
    /// Reads a replay. One that is cut short gives its whole blocks, and has no
    /// [ending](Self::ending).
    pub fn read(source: impl Read) -> Result<Self, ReadError> {
        match Self::salvage(source)? {
            (_, Some(damage)) => Err(damage.into()),
            (replay, None) => Ok(replay),
        }
    }

    /// Reads a replay up to its first bad block, and says what is wrong with that. It fails only
    /// if there is not even a start state.
    pub fn salvage(source: impl Read) -> Result<(Self, Option<Rejection>), ReadError> {
        let mut loader = Loader::default();
        let mut damage = None;
        pump(source, |piece| {
            damage = loader.push(piece).err();
            if damage.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        let Loader { reader, content, mut body } = loader;
        body.notes = reader.notes().to_vec();
        match (reader.header(), content) {
            (Some(header), Some(content)) if !body.states.is_empty() => {
                let (content, body) = (Arc::new(content), Arc::new(body));
                Ok((Self { header: header.clone(), content, body }, damage))
            }
            _ => Err(damage.unwrap_or_else(|| reader.cut_short()).into()),
        }
    }

    /// What it says about itself.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// The content inside it.
    pub fn content(&self) -> &Content {
        &self.content
    }

    /// How many frames it holds.
    pub fn frames(&self) -> u32 {
        self.body.hashes.len() as u32
    }

    /// Why it says it ended, unless it is cut short.
    pub fn ending(&self) -> Option<Ending> {
        self.body.end.map(|end| end.ending)
    }

    /// Who it says left while the match went on, and who came back, in the order noted.
    pub fn notes(&self) -> &[Note] {
        &self.body.notes
    }

    /// The hash that it says it ends on, unless it is cut short.
    pub fn final_hash(&self) -> Option<Digest> {
        self.body.end.map(|end| end.final_hash)
    }

    /// One frame's inputs in slot order, or none past the last frame. `u64` suits any game.
    pub fn inputs<I: Input>(&self, frame: u32) -> impl ExactSizeIterator<Item = I> {
        let width = self.header.input_bytes;
        let stride = width * self.header.players.len();
        let row = self.body.inputs.chunks(stride.max(1)).nth(frame as usize).unwrap_or_default();
        let bits = |bytes: &[u8]| bytes.iter().rev().fold(0, |all, &b| all << 8 | u64::from(b));
        row.chunks(width).map(move |bytes| I::from_bits(bits(bytes)))
    }

    /// The first four bytes of a frame's hash, as recorded.
    pub fn short_hash(&self, frame: u32) -> Option<[u8; 4]> {
        self.body.hashes.get(frame as usize).copied()
    }

    /// The positions that have a stored state, in order. A position is a number of frames played,
    /// so the first is 0.
    pub fn stored_positions(&self) -> impl DoubleEndedIterator<Item = u32> + ExactSizeIterator {
        self.body.states.iter().map(|state| state.position)
    }

    /// The latest position up to `position` that has a stored state.
    pub(crate) fn stored_up_to(&self, position: u32) -> u32 {
        let states = &self.body.states;
        states[states.partition_point(|state| state.position <= position) - 1].position
    }

    /// The state stored at one of the [positions](Self::stored_positions), if it has the hash
    /// that was recorded there.
    pub(crate) fn stored_state(&self, position: u32) -> Result<Vec<u8>, Rejection> {
        let states = &self.body.states;
        let stored = &states[states.partition_point(|state| state.position < position)];
        let state = Packed { payload: &stored.payload, offset: stored.offset }.state()?;
        let recorded = position.checked_sub(1).and_then(|frame| self.short_hash(frame));
        if recorded.is_some_and(|recorded| recorded != short(&Digest::of(&state))) {
            let why = Rejection::new(Verdict::Diverged, "its state does not have its frame's hash");
            return Err(why.in_block_at(stored.offset));
        }
        Ok(state)
    }
}

#[derive(Default)]
struct Loader {
    reader: Reader,
    content: Option<Content>,
    body: Body,
}

impl Loader {
    fn push(&mut self, piece: &[u8]) -> Result<(), Rejection> {
        self.reader.push(piece);
        loop {
            let width = self.reader.header().map_or(0, |header| header.input_bytes);
            let body = &mut self.body;
            match self.reader.next()? {
                None => return Ok(()),
                Some(Item::Header(_) | Item::Signatures(_)) => {}
                Some(Item::Content(header, packed)) => {
                    self.content = Some(packed.content(header.behaviour)?);
                }
                Some(Item::State(Packed { payload, offset })) => {
                    let position = body.hashes.len() as u32;
                    body.states.push(StoredState { position, payload: payload.into(), offset });
                }
                Some(Item::Frames(frames)) => {
                    if body.inputs.len() + frames.inputs.len() * width > MAX_INPUT_BYTES {
                        let message = "its inputs are past the limit of 128 MiB in memory";
                        return Err(Rejection::unsupported(message));
                    }
                    for bits in &frames.inputs {
                        body.inputs.extend(&bits.to_le_bytes()[..width]);
                    }
                    body.hashes.extend(&frames.hashes);
                }
                Some(Item::End(end)) => body.end = Some(end),
            }
        }
    }
}
