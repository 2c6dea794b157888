//! Verifying bytes as they arrive, one frame at a time.

use std::sync::Arc;

use hitstop_core::{Digest, Simulation};

use super::run::Playthrough;
use super::{Report, VerifyOptions};
use crate::format::{Item, Reader, Roster};
use crate::signing::Audit;
use crate::{Ending, Header, Note, Rejection, Verdict};

/// Verifies a replay whose bytes are still arriving, as a spectator does: [`push`](Self::push)
/// bytes in pieces of any size, [`step`](Self::step) at any pace, and [`finish`](Self::finish).
pub struct Verifier<G: Simulation> {
    options: VerifyOptions<G>,
    reader: Reader,
    run: Option<Playthrough<G>>,
    ending: Option<Ending>,
    rejection: Option<Rejection>,
}

/// A frame that has just been played, and has matched.
#[non_exhaustive]
pub struct Frame<'a, G: Simulation> {
    /// Its number, from 0.
    pub number: u32,
    /// One input for each player.
    pub inputs: &'a [G::Input],
    /// The hash of the state after it.
    pub hash: Digest,
    /// The game after it, with its events and cues.
    pub game: &'a G,
}

impl<G: Simulation> Verifier<G> {
    /// A verifier with the default [options](VerifyOptions).
    pub fn new() -> Self {
        Self::with_options(VerifyOptions::new())
    }

    pub(super) fn with_options(options: VerifyOptions<G>) -> Self {
        Self { options, reader: Reader::default(), run: None, ending: None, rejection: None }
    }

    /// Takes the next bytes of the file, and holds them until they are played.
    pub fn push(&mut self, bytes: &[u8]) {
        if self.rejection.is_none() {
            self.reader.push(bytes);
        }
    }

    /// Plays and checks the next frame. It gives `None` if that needs more bytes, or if the
    /// verifier [is done](Self::is_done).
    #[inline]
    pub fn step(&mut self) -> Option<Frame<'_, G>> {
        if self.rejection.is_some() {
            return None;
        }
        match self.advance() {
            Ok(true) => {}
            Ok(false) => return None,
            Err(rejection) => {
                self.rejection = Some(rejection);
                return None;
            }
        }
        let run = self.run.as_ref()?;
        let (frames, hash) = run.matched?;
        Some(Frame { number: frames - 1, inputs: &run.inputs, hash, game: &run.game })
    }

    /// Plays all the frames that have arrived.
    pub fn catch_up(&mut self) {
        while self.step().is_some() {}
    }

    /// Whether no more frames will come, because the replay has ended, diverged or been refused.
    /// After a divergence, the bytes up to the next stored state still serve to name the fields.
    pub fn is_done(&self) -> bool {
        let diverged = self.run.as_ref().is_some_and(|run| run.divergence.is_some());
        diverged || self.is_rejected() || self.reader.has_ended()
    }

    /// The header, once [`step`](Self::step) has come to it.
    pub fn header(&self) -> Option<&Header> {
        self.reader.header()
    }

    /// The rules that it is played by, once [`step`](Self::step) has come to its content.
    pub fn rules(&self) -> Option<&Arc<G::Rules>> {
        self.run.as_ref().map(|run| &run.rules)
    }

    /// The game after the latest frame, from when the start state has matched until something
    /// does not.
    pub fn game(&self) -> Option<&G> {
        let run = self.run.as_ref().filter(|run| run.matched.is_some() && run.divergence.is_none());
        run.map(|run| &run.game)
    }

    /// The notes of leavers and rejoins that [`step`](Self::step) has come to.
    pub fn notes(&self) -> &[Note] {
        self.reader.notes()
    }

    /// How many frames have matched.
    pub fn frames(&self) -> u32 {
        self.run.as_ref().and_then(|run| run.matched).map_or(0, |(frames, _)| frames)
    }

    /// How many frames have arrived and not been played, for pacing.
    pub fn frames_waiting(&self) -> u32 {
        if self.is_done() {
            return 0;
        }
        (self.reader.frame_count() - self.frames()).saturating_add(self.reader.frames_waiting())
    }

    /// Plays what is left, and judges the file as if these were all its bytes.
    pub fn finish(mut self) -> Report {
        self.catch_up();
        let frames = self.frames();
        let divergence = self.run.as_mut().and_then(|run| run.divergence.take());
        let finding = match (self.rejection, &divergence) {
            // Only an intact file can be said to diverge.
            (Some(damage), Some(_)) if damage.verdict() == Verdict::Corrupt => Some(damage),
            (_, Some(found)) => Some(Rejection::new(Verdict::Diverged, found.to_string())),
            (Some(rejection), None) => Some(rejection),
            (None, None) => (!self.reader.has_ended()).then(|| self.reader.cut_short()),
        };
        let verdict = finding.as_ref().map_or(Verdict::Valid, Rejection::verdict);
        let audit = self.run.as_mut().and_then(|run| run.audit.take());
        let (signers, sealed_by, trail) =
            audit.map(|it| it.finish(self.reader.seal())).unwrap_or_default();
        let run = self.run.as_ref();
        let sound = run.filter(|_| matches!(verdict, Verdict::Valid | Verdict::Incomplete));
        let decided = sound.and_then(|run| run.decided);
        Report {
            verdict,
            message: finding.map(|finding| finding.message().into()),
            header: self.reader.header().cloned(),
            frames,
            final_hash: run.and_then(|run| run.matched).map(|(_, hash)| hash),
            ending: self.ending,
            result: sound.and_then(|run| run.game.outcome().or_else(|| run.game.decision())),
            decided_frame: decided.map(|decided| decided.frame),
            divergence,
            match_id: self.reader.roster().map(Roster::match_id),
            signers,
            sealed_by,
            notes: self.reader.notes().to_vec(),
            has_outro: decided.is_some_and(|decided| decided.has_outro),
            trail,
        }
    }

    pub(super) fn is_rejected(&self) -> bool {
        self.rejection.is_some()
    }

    /// Goes on until a frame matches or the bytes run out, and says whether one matched.
    #[inline]
    fn advance(&mut self) -> Result<bool, Rejection> {
        loop {
            let block_end = self.reader.frame_count();
            match &mut self.run {
                Some(run) if run.position < block_end && run.is_playing() => {
                    run.play(self.reader.frames(), block_end)?;
                    if run.divergence.is_none() {
                        return Ok(true);
                    }
                }
                _ => {
                    if !self.read_block()? {
                        return Ok(false);
                    }
                }
            }
        }
    }

    fn read_block(&mut self) -> Result<bool, Rejection> {
        let Some(item) = self.reader.next()? else { return Ok(false) };
        match (item, &mut self.run) {
            (Item::Header(header), _) => self.options.check_header(header)?,
            (Item::Content(header, content), run) => {
                let rules = self.options.rules(header, content)?;
                *run = Some(Playthrough::new(header, rules, self.options.budget(header))?);
            }
            (Item::State(state), Some(run)) => {
                run.check_state(state)?;
                if let (Some((0, hash)), Some(header), Some(roster)) =
                    (run.matched, self.reader.header(), self.reader.roster())
                {
                    run.audit.get_or_insert_with(|| Audit::new(header, roster, hash));
                }
            }
            (Item::Signatures(payload), Some(run)) => {
                run.audit.iter_mut().for_each(|audit| audit.read(payload));
            }
            (Item::End(end), Some(run)) => {
                run.check_end(&end)?;
                self.ending = Some(end.ending);
            }
            (Item::Frames(_), _) | (_, None) => {}
        }
        Ok(true)
    }
}

impl<G: Simulation> Default for Verifier<G> {
    fn default() -> Self {
        Self::new()
    }
}
