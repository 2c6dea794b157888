//! Writing a replay while its match is played.

mod file;
mod portable;

use std::borrow::Cow;
use std::io::{self, Write};

use hitstop_core::{
    Behaviour, Content, Digest, FrameHasher, Input, Player, Setup, Simulation, SimulationExt,
};

use self::file::File;
use crate::{Ending, FrameSignature, Header, Note, PublicKey, Signing};

/// The settings of a recording that has not started.
#[derive(Clone, Debug)]
#[must_use]
pub struct Recording<'a> {
    content: &'a Content,
    setup: &'a Setup,
    names: Vec<String>,
    declared_start: bool,
    every_state: bool,
    signing: Option<Signing>,
}

impl<'a> Recording<'a> {
    /// A recording of the match that this content and setup give.
    pub fn new(content: &'a Content, setup: &'a Setup) -> Self {
        Self {
            content,
            setup,
            names: Vec::new(),
            declared_start: false,
            every_state: false,
            signing: None,
        }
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

    /// Signs the match each second, at its decision and at its end, and seals the file. Every
    /// machine must record the same names, setup and frames, and pass what
    /// [`Recorder::take_signature`] gives to the others' [`Recorder::add_signature`]. Netplay
    /// sessions do all this.
    pub fn with_signing(mut self, signing: Signing) -> Self {
        self.signing = Some(signing);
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
        let mut file =
            File::new(out, self.header::<G>(rules), game.state_bytes(), self.every_state);
        let content = match G::behaviour(rules) {
            Some(Behaviour::FIRST) => portable::without_behaviour_key(self.content),
            _ => Cow::Borrowed(self.content),
        };
        file.attempt(|file| file.open(&content, self.signing));
        Recorder { file, hasher: None, decided: false }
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
    decided: bool,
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
        if self.file.notary.is_some() && !self.decided && game.decision().is_some() {
            self.decide();
        }
        hash
    }

    /// Records a frame that is no longer live, from what a [`FrameHasher`] made of its snapshot.
    /// If the match is decided by then, call [`decide`](Self::decide) next.
    ///
    /// # Panics
    /// If there is not one input for each player.
    pub fn record_hashed(&mut self, inputs: &[G::Input], hash: Digest, state: &[u8]) {
        self.file.record(inputs, hash, state);
    }

    /// Signs the frames so far, if the recording is [signed](Recording::with_signing). Before
    /// [`finish`](Self::finish), call it and wait a little for the others' last signatures.
    pub fn sign(&mut self) {
        self.file.attempt(File::sign);
    }

    /// Says that the game has a [decision](Simulation::decision). The first call [signs](Self::sign).
    pub fn decide(&mut self) {
        if !std::mem::replace(&mut self.decided, true) {
            self.sign();
        }
    }

    /// Stops or resumes this machine's signing, for while it records frames that it has only been told
    /// of. Meanwhile signatures are still [taken](Self::add_signature), its own earlier ones too. On
    /// resuming, it signs at the latest place where it would have.
    pub fn withhold_signatures(&mut self, is_withheld: bool) {
        self.file.notary.iter_mut().for_each(|notary| notary.withhold(is_withheld));
    }

    /// The next of this machine's signatures to send to all the others. Losing one does no harm if
    /// a later one arrives.
    pub fn take_signature(&mut self) -> Option<FrameSignature> {
        self.file.notary.as_mut()?.take_outgoing()
    }

    /// Takes a signature from the machine with this key. It is written once it has proved true of
    /// frames that this machine has recorded, and is otherwise dropped.
    pub fn add_signature(&mut self, from: PublicKey, signature: FrameSignature) {
        let Some(notary) = &mut self.file.notary else { return };
        notary.receive(from, signature);
        self.file.attempt(File::seal_due_signatures);
    }

    /// How many frames the machine with this key is known to have signed.
    pub fn signed_frames(&self, key: PublicKey) -> u32 {
        self.signature(key).map_or(0, |signature| signature.frames())
    }

    /// The latest true signature of the machine with this key, which may be this one.
    pub fn signature(&self, key: PublicKey) -> Option<FrameSignature> {
        self.file.notary.as_ref()?.latest(key)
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
