//! The part of a recorder that knows no game: which blocks are written, and when.

use std::io::{self, Write};

use hitstop_core::{Content, Digest, Input, MAX_STATE_BYTES, Player};

use crate::format::{ChainWriter, End, MAX_NOTES, PendingFrames, kind, pack, pack_content};
use crate::signing::Notary;
use crate::{Ending, Header, Note, Rejection, Signing};

const SECONDS_PER_STATE: u32 = 10;

pub(super) struct File<W: Write> {
    pub(super) out: Option<W>,
    chain: ChainWriter,
    pub(super) header: Header,
    frames_per_state: u32,
    pending: PendingFrames,
    pub(super) frames: u32,
    /// The latest frame's hash and state, since any frame may turn out to be the last.
    hash: Digest,
    state: Vec<u8>,
    /// The number of frames before the latest stored state.
    stored_at: Option<u32>,
    notes: usize,
    pub(super) notary: Option<Notary>,
    pub(super) error: Option<io::Error>,
}

impl<W: Write> File<W> {
    pub(super) fn new(out: W, header: Header, state: Vec<u8>, every_state: bool) -> Self {
        Self {
            out: Some(out),
            chain: ChainWriter::new(),
            frames_per_state: match every_state {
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
            notary: None,
            error: None,
        }
    }

    pub(super) fn record(&mut self, inputs: &[impl Input], hash: Digest, state: &[u8]) {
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
        if let Some(notary) = &mut self.notary {
            notary.push(inputs.iter().map(|input| input.to_bits()));
            if self.frames.is_multiple_of(self.header.tick_rate) {
                self.attempt(Self::sign);
            }
        }
    }

    /// Writes and flushes the blocks that `seal` makes, unless something has failed.
    pub(super) fn attempt(&mut self, seal: impl FnOnce(&mut Self) -> Result<(), Rejection>) {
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

    pub(super) fn open(
        &mut self,
        content: &Content,
        signing: Option<Signing>,
    ) -> Result<(), Rejection> {
        self.header.check()?;
        self.header.setup.check_labels().map_err(|why| Rejection::unsupported(why.to_string()))?;
        let content = pack_content(content)?;
        self.notary = signing.map(|it| Notary::new(it, &self.header, self.hash)).transpose()?;
        self.chain.seal(kind::HEADER, |out| self.header.write(out))?;
        if !self.header.setup.labels.is_empty() {
            self.chain.seal(kind::LABELS, |out| self.header.write_labels(out))?;
        }
        match &self.notary {
            Some(notary) => self.chain.seal(kind::KEYS, |out| notary.roster().write(out))?,
            None => self.chain.digest.turn_off(),
        }
        self.chain.seal(kind::CONTENT, |out| out.extend(content))?;
        self.seal_state()
    }

    pub(super) fn close(&mut self, ending: Ending) -> Result<(), Rejection> {
        self.seal_state()?;
        ending.player().map_or(Ok(()), |player| self.check_player(player))?;
        let mut end = Vec::new();
        End { ending, frames: self.frames, final_hash: self.hash }.write(&mut end);
        self.notary.iter_mut().for_each(|notary| notary.sign(self.hash));
        self.seal_signatures(u32::MAX)?;
        if let Some((notary, file)) = self.notary.take().zip(self.chain.digest.once_sealed(&end)) {
            self.chain.seal(kind::SEAL, |out| notary.seal(file).write(out))?;
        }
        self.chain.seal(kind::END, |out| out.extend(end))
    }

    /// Signs the frames so far, and ends their block so that a reader can check the signatures.
    pub(super) fn sign(&mut self) -> Result<(), Rejection> {
        let Some(notary) = &mut self.notary else { return Ok(()) };
        notary.sign(self.hash);
        self.seal_frames()?;
        self.seal_due_signatures()
    }

    pub(super) fn seal_due_signatures(&mut self) -> Result<(), Rejection> {
        self.seal_signatures(self.notary.as_ref().map_or(0, Notary::due))
    }

    fn seal_signatures(&mut self, up_to: u32) -> Result<(), Rejection> {
        match self.notary.as_mut().filter(|notary| notary.has_unwritten(up_to)) {
            Some(notary) => self.chain.seal(kind::SIGNATURES, |out| notary.write(up_to, out)),
            None => Ok(()),
        }
    }

    fn check_player(&self, player: Player) -> Result<(), Rejection> {
        match player.index() < self.header.players.len() {
            true => Ok(()),
            false => Err(Rejection::corrupt(format!("the match has no {player}"))),
        }
    }

    pub(super) fn seal_note(&mut self, note: Note) -> Result<(), Rejection> {
        self.check_player(note.player)?;
        if self.notes == MAX_NOTES {
            return Ok(());
        }
        self.notes += 1;
        self.chain.seal(kind::NOTE, |out| note.write(out))
    }

    pub(super) fn seal_frames(&mut self) -> Result<(), Rejection> {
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
        self.attempt(|file| file.seal_frames().and_then(|()| file.seal_signatures(u32::MAX)));
    }
}
