//! Writing a replay while its match is played.

use std::io::{self, Write};

use hitstop_core::{
    Content, Digest, FrameHasher, Input, MAX_STATE_BYTES, Player, Setup, Simulation, SimulationExt,
};

use crate::format::{ChainWriter, End, MAX_NOTES, PendingFrames, kind, pack, pack_content};
use crate::{Ending, Header, Note, Rejection};

const SECONDS_PER_STATE: u32 = 10;

/// The settings of a recording that has not started.
#[derive(Clone, Debug)]
#[must_use]
pub struct Recording<'a> {
    content: &'a Content,
    setup: &'a Setup,
    names: Vec<String>,
    declared_start: bool,
    every_state: bool,
}

impl<'a> Recording<'a> {
    /// A recording of the match that this content and setup give.
    pub fn new(content: &'a Content, setup: &'a Setup) -> Self {
        Self { content, setup, names: Vec::new(), declared_start: false, every_state: false }
    }

    /// Names the players, in slot order. One without a name is `Player N`.
    pub fn with_names(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.names = names.into_iter().map(Into::into).collect();
        self
    }

    /// Declares that the game is not at the start that its setup gives, as after loading a state
    /// or taking over a replay. Verifying reports it.
    pub fn with_declared_start(mut self, declared: bool) -> Self {
        self.declared_start = declared;
        self
    }

    /// Stores every frame's state, so that a divergence names its fields on its very first frame.
    /// The file grows by the size of the state a frame.
    pub fn with_every_state(mut self, every_state: bool) -> Self {
        self.every_state = every_state;
        self
    }

    /// Writes the header, the content and the present state of `game`, which was built from
    /// `rules`. As with every later write, a failure is kept in [`Recorder::error`].
    pub fn start<G: Simulation, W: Write>(
        self,
        out: W,
        rules: &G::Rules,
        game: &G,
    ) -> Recorder<G, W> {
        let header = self.header::<G>(rules);
        let state = game.state_bytes();
        let mut file = File {
            out: Some(out),
            chain: ChainWriter::new(),
            frames_per_state: match self.every_state {
                true => 1,
                false => header.tick_rate.saturating_mul(SECONDS_PER_STATE),
            },
            header,
            pending: PendingFrames::default(),
            frames: 0,
            hash: Digest::of(&state),
            state,
            stored_at: None,
            notes: 0,
            error: None,
        };
        file.attempt(|file| file.open(self.content));
        Recorder { file, hasher: None }
    }

    fn header<G: Simulation>(&self, rules: &G::Rules) -> Header {
        let name = |player: Player| match self.names.get(player.index()) {
            Some(name) if !name.is_empty() => name.clone(),
            _ => format!("Player {}", player.number()),
        };
        Header {
            game: G::NAME.into(),
            game_version: G::VERSION,
            behaviour: G::behaviour(rules).unwrap_or(self.content.behaviour()),
            rules_id: G::rules_id(rules),
            tick_rate: G::tick_rate(rules),
            input_bytes: G::Input::BYTES,
            players: Player::all(G::players(rules)).map(name).collect(),
            setup: self.setup.clone(),
            declared_start: self.declared_start,
        }
    }
}

/// Appends final frames to a replay. Start one with [`Recording`].
///
/// Each second of frames is written and flushed as one block, so a process that is killed loses
/// at most that, and `W` needs no buffer. Recording never stops a match: after a failure, such as
/// a full disk, the recorder keeps the [error](Self::error) and writes nothing more. Dropping it
/// writes the frames that it holds, and leaves the replay incomplete.
pub struct Recorder<G: Simulation, W: Write> {
    file: File<W>,
    /// Made on first use, since netplay brings its own hashes.
    hasher: Option<FrameHasher<G>>,
}

impl<G: Simulation, W: Write> Recorder<G, W> {
    /// Records the frame that `game` has just stepped with `inputs`, and returns its hash.
    ///
    /// # Panics
    /// If there is not one input for each player.
    pub fn record(&mut self, inputs: &[G::Input], game: &G) -> Digest {
        let hasher = self.hasher.get_or_insert_default();
        let hash = hasher.hash_live(game);
        self.file.record(inputs, hash, hasher.bytes());
        hash
    }

    /// Records a frame that is no longer live, from what a [`FrameHasher`] made of its snapshot.
    ///
    /// # Panics
    /// If there is not one input for each player.
    pub fn record_hashed(&mut self, inputs: &[G::Input], hash: Digest, state: &[u8]) {
        self.file.record(inputs, hash, state);
    }

    /// Notes that a player left a match that goes on, or came back. A replay keeps its first
    /// 10,000 notes.
    pub fn note(&mut self, note: Note) {
        self.file.attempt(|file| file.seal_note(note));
    }

    /// Writes the frames that are waiting for their second to fill, at a cost of about 60 bytes.
    /// Call it when the match pauses or stalls.
    pub fn flush(&mut self) {
        self.file.attempt(File::seal_frames);
    }

    /// Writes the last state and the end record, and returns the writer or the first failure.
    /// [`Ending::Result`] verifies only if the last recorded frame has an outcome.
    pub fn finish(mut self, ending: Ending) -> io::Result<W> {
        self.file.attempt(|file| file.close(ending));
        let out = self.file.out.take().expect(HAS_WRITER);
        self.file.error.take().map_or(Ok(out), Err)
    }

    /// Why the recording has stopped, if it has.
    pub fn error(&self) -> Option<&io::Error> {
        self.file.error.as_ref()
    }

    /// How many frames have been recorded.
    pub fn frames(&self) -> u32 {
        self.file.frames
    }

    /// The header that was written.
    pub fn header(&self) -> &Header {
        &self.file.header
    }

    /// The writer. Unless it has failed, it has been given whole blocks only.
    pub fn get_ref(&self) -> &W {
        self.file.out.as_ref().expect(HAS_WRITER)
    }

    /// The writer, such as to take away the bytes that it has collected.
    pub fn get_mut(&mut self) -> &mut W {
        self.file.out.as_mut().expect(HAS_WRITER)
    }
}

const HAS_WRITER: &str = "only `finish` takes the writer";

/// The part of a recorder that knows no game.
struct File<W: Write> {
    out: Option<W>,
    chain: ChainWriter,
    header: Header,
    frames_per_state: u32,
    pending: PendingFrames,
    frames: u32,
    /// The latest frame's hash and state, since any frame may turn out to be the last.
    hash: Digest,
    state: Vec<u8>,
    /// The number of frames before the latest stored state.
    stored_at: Option<u32>,
    notes: usize,
    error: Option<io::Error>,
}

impl<W: Write> File<W> {
    fn record(&mut self, inputs: &[impl Input], hash: Digest, state: &[u8]) {
        assert_eq!(inputs.len(), self.header.players.len(), "a frame has one input a player");
        if self.frames == self.header.max_frames() {
            self.attempt(|file| file.close(Ending::Stopped));
            self.error.get_or_insert_with(|| io::Error::other("a replay holds at most 24 hours"));
        }
        if self.error.is_some() {
            return;
        }
        self.pending.inputs.extend(inputs.iter().map(|input| input.to_bits()));
        self.pending.hashes.push(*hash.as_bytes());
        self.frames += 1;
        self.hash = hash;
        state.clone_into(&mut self.state);
        if self.frames.is_multiple_of(self.frames_per_state) {
            self.attempt(Self::seal_state);
        } else if self.pending.hashes.len() >= self.header.tick_rate as usize {
            self.attempt(Self::seal_frames);
        }
    }

    /// Writes and flushes the blocks that `seal` makes, unless something has failed.
    fn attempt(&mut self, seal: impl FnOnce(&mut Self) -> Result<(), Rejection>) {
        if self.error.is_some() {
            return;
        }
        let sealed = seal(self).map_err(|why| io::Error::other(why.message()));
        self.error = sealed.and_then(|()| self.write()).err();
    }

    fn write(&mut self) -> io::Result<()> {
        let Some(out) = self.out.as_mut().filter(|_| !self.chain.bytes.is_empty()) else {
            return Ok(());
        };
        // Taken first, so that if the writer panics, the drop does not repeat these bytes.
        let mut bytes = std::mem::take(&mut self.chain.bytes);
        out.write_all(&bytes)?;
        bytes.clear();
        self.chain.bytes = bytes;
        out.flush()
    }

    fn open(&mut self, content: &Content) -> Result<(), Rejection> {
        self.header.check()?;
        self.header.setup.check_labels().map_err(|why| Rejection::unsupported(why.to_string()))?;
        let content = pack_content(content)?;
        self.chain.seal(kind::HEADER, |out| self.header.write(out))?;
        if !self.header.setup.labels.is_empty() {
            self.chain.seal(kind::LABELS, |out| self.header.write_labels(out))?;
        }
        self.chain.seal(kind::CONTENT, |out| out.extend(content))?;
        self.seal_state()
    }

    fn close(&mut self, ending: Ending) -> Result<(), Rejection> {
        self.seal_state()?;
        ending.player().map_or(Ok(()), |player| self.check_player(player))?;
        let end = End { ending, frames: self.frames, final_hash: self.hash };
        self.chain.seal(kind::END, |out| end.write(out))
    }

    fn check_player(&self, player: Player) -> Result<(), Rejection> {
        match player.index() < self.header.players.len() {
            true => Ok(()),
            false => Err(Rejection::corrupt(format!("the match has no {player}"))),
        }
    }

    fn seal_note(&mut self, note: Note) -> Result<(), Rejection> {
        self.check_player(note.player)?;
        if self.notes == MAX_NOTES {
            return Ok(());
        }
        self.notes += 1;
        self.chain.seal(kind::NOTE, |out| note.write(out))
    }

    fn seal_frames(&mut self) -> Result<(), Rejection> {
        if self.pending.hashes.is_empty() {
            return Ok(());
        }
        self.chain.seal(kind::FRAMES, |out| self.pending.drain_into(&self.header, out))
    }

    fn seal_state(&mut self) -> Result<(), Rejection> {
        self.seal_frames()?;
        if self.stored_at.replace(self.frames) == Some(self.frames) {
            return Ok(());
        }
        if self.state.len() > MAX_STATE_BYTES {
            return Err(Rejection::unsupported("the state is past the limit of 64 MiB"));
        }
        self.chain.seal(kind::STATE, |out| pack(&self.state, out))
    }
}

impl<W: Write> Drop for File<W> {
    fn drop(&mut self) {
        self.attempt(Self::seal_frames);
    }
}
