//! The game, and a ring of the frames that are not yet final.

use std::fmt;

use hitstop_core::{Cue, Digest, FrameHasher, Outcome, Simulation};

use crate::cues::CueTracker;

/// A frame that no rollback can change.
#[non_exhaustive]
pub struct FinalFrame<G: Simulation> {
    /// Its number, from 0.
    pub number: u32,
    /// One input for each player.
    pub inputs: Vec<G::Input>,
    /// The hash of the state after it.
    pub hash: Digest,
    /// What happened in it.
    pub events: Vec<G::Event>,
}

impl<G: Simulation> Clone for FinalFrame<G> {
    fn clone(&self) -> Self {
        Self { inputs: self.inputs.clone(), events: self.events.clone(), ..*self }
    }
}

impl<G: Simulation> fmt::Debug for FinalFrame<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FinalFrame")
            .field("number", &self.number)
            .field("inputs", &self.inputs)
            .field("hash", &self.hash)
            .field("events", &self.events)
            .finish()
    }
}

/// What one update has for the game.
pub(crate) struct Output<G: Simulation> {
    pub(crate) cues: CueTracker,
    pub(crate) frames: Vec<FinalFrame<G>>,
}

/// A final state, as the replay and the other machines need it.
pub(crate) struct FinalState<'a> {
    pub(crate) hash: Digest,
    pub(crate) bytes: &'a [u8],
    pub(crate) is_last: bool,
    pub(crate) is_decided: bool,
    pub(crate) outcome: Option<&'a Outcome>,
}

/// A state, and the frame that led to it. Running that frame again overwrites it.
struct Slot<G: Simulation> {
    snapshot: G::Snapshot,
    inputs: Vec<G::Input>,
    events: Vec<G::Event>,
    cues: Vec<Cue>,
    lasting: Vec<Cue>,
    outcome: Option<Outcome>,
    is_decided: bool,
}

pub(crate) struct Timeline<G: Simulation> {
    game: G,
    hasher: FrameHasher<G>,
    /// Indexed by the number of frames run.
    ring: Vec<Slot<G>>,
    frames: u32,
    final_frames: u32,
    frame_limit: u32,
    /// The first frame that has run since the last [`settle`](Self::settle).
    first_fresh: u32,
    lasting: Vec<Cue>,
}

impl<G: Simulation> Timeline<G> {
    /// With room for that many frames that are not final.
    pub(crate) fn new(game: G, open_frames: u32, frame_limit: u32) -> Self {
        // The last final state, the open ones, and the one that a tick adds before it settles.
        let ring = (0..open_frames + 2).map(|_| Slot::new()).collect();
        let mut timeline = Self {
            game,
            hasher: FrameHasher::new(),
            ring,
            frames: 0,
            final_frames: 0,
            frame_limit,
            first_fresh: 0,
            lasting: Vec::new(),
        };
        timeline.ring[0].save(&timeline.game);
        timeline
    }

    pub(crate) fn game(&self) -> &G {
        &self.game
    }

    pub(crate) fn frames(&self) -> u32 {
        self.frames
    }

    pub(crate) fn final_frames(&self) -> u32 {
        self.final_frames
    }

    /// Whether another frame can run before more become final.
    pub(crate) fn has_room(&self) -> bool {
        (self.frames - self.final_frames) as usize + 2 <= self.ring.len()
    }

    /// Whether any frame has run since the last [`settle`](Self::settle).
    pub(crate) fn has_run(&self) -> bool {
        self.first_fresh < self.frames
    }

    /// How many frames have run again since the last [`settle`](Self::settle), if `before` had run
    /// by then.
    pub(crate) fn rollback_depth(&self, before: u32) -> u32 {
        before.saturating_sub(self.first_fresh)
    }

    /// The final outcome.
    pub(crate) fn outcome(&self) -> Option<&Outcome> {
        self.slot(self.final_frames).outcome.as_ref()
    }

    /// Whether the match's last frame is final.
    pub(crate) fn is_finished(&self) -> bool {
        self.ends_at(self.final_frames)
    }

    /// Returns to the state before `frame`.
    pub(crate) fn rewind(&mut self, frame: u32) {
        assert!(frame >= self.final_frames, "a final frame is never run again");
        self.game.restore(&self.ring[self.index(frame)].snapshot);
        self.frames = frame;
        self.first_fresh = self.first_fresh.min(frame);
    }

    pub(crate) fn step(&mut self, inputs: impl Iterator<Item = G::Input>) {
        self.frames += 1;
        let index = self.index(self.frames);
        let slot = &mut self.ring[index];
        slot.inputs.clear();
        slot.inputs.extend(inputs);
        self.game.step(&slot.inputs);
        self.game.events().clone_into(&mut slot.events);
        self.game.cues().clone_into(&mut slot.cues);
        slot.save(&self.game);
    }

    /// Reports what the frames just run predict, then hashes each frame below `final_frames` and
    /// hands it to `keep`. Nothing after the match's last frame is reported.
    pub(crate) fn settle(
        &mut self,
        final_frames: u32,
        output: &mut Output<G>,
        mut keep: impl FnMut(&[G::Input], FinalState<'_>),
    ) {
        let fresh = (self.first_fresh..self.frames).filter(|&frame| !self.ends_at(frame));
        let cues = |frame| self.slot(frame + 1).cues.iter().map(move |cue| (frame, cue));
        output.cues.set_present(self.frames.saturating_sub(1));
        output.cues.predict(self.first_fresh, fresh.flat_map(cues));
        self.first_fresh = self.frames;
        while self.final_frames < final_frames && !self.is_finished() {
            output.cues.finalize(self.final_frames, &self.slot(self.final_frames + 1).cues);
            self.finalize(output, &mut keep);
        }
        if self.is_finished() {
            self.return_to_final();
        }
        self.follow_lasting_cues(&mut output.cues);
    }

    /// Runs a frame that is final already, and long past. None of its cues is played. There must be
    /// no predictions, and the caller [settles](Self::settle) after the last such frame.
    pub(crate) fn skip(
        &mut self,
        inputs: impl Iterator<Item = G::Input>,
        output: &mut Output<G>,
        mut keep: impl FnMut(&[G::Input], FinalState<'_>),
    ) {
        output.cues.predict(self.frames, std::iter::empty());
        output.cues.finalize(self.frames, &[]);
        self.step(inputs);
        self.first_fresh = self.frames;
        self.finalize(output, &mut keep);
    }

    /// Hashes the last final state.
    pub(crate) fn final_state(&mut self) -> FinalState<'_> {
        let is_last = self.is_finished();
        let slot = &self.ring[self.index(self.final_frames)];
        let hash = self.hasher.hash(&self.game, &slot.snapshot);
        let (is_decided, outcome) = (slot.is_decided, slot.outcome.as_ref());
        FinalState { hash, bytes: self.hasher.bytes(), is_last, is_decided, outcome }
    }

    /// Drops every prediction.
    pub(crate) fn return_to_final(&mut self) {
        if self.frames > self.final_frames {
            self.rewind(self.final_frames);
        }
    }

    /// Lends the game for looking at other states, and then returns it to the last final one.
    pub(crate) fn inspect<T>(&mut self, look: impl FnOnce(&mut G) -> T) -> T {
        let seen = look(&mut self.game);
        self.rewind(self.final_frames);
        seen
    }

    fn finalize(
        &mut self,
        output: &mut Output<G>,
        keep: &mut impl FnMut(&[G::Input], FinalState<'_>),
    ) {
        let number = self.final_frames;
        self.final_frames += 1;
        let slot = self.slot(self.final_frames);
        let (inputs, events) = (slot.inputs.clone(), slot.events.clone());
        let state = self.final_state();
        let hash = state.hash;
        keep(&inputs, state);
        output.frames.push(FinalFrame { number, inputs, hash, events });
    }

    fn follow_lasting_cues(&mut self, cues: &mut CueTracker) {
        let predicted = self.ring[self.index(self.frames)].lasting.iter();
        let certain = self.ring[self.index(self.final_frames)].lasting.iter();
        self.lasting.clear();
        self.lasting.extend(predicted.filter(|cue| !cue.final_only).cloned());
        self.lasting.extend(certain.filter(|cue| cue.final_only).cloned());
        cues.follow_state(&mut self.lasting);
    }

    fn ends_at(&self, frames: u32) -> bool {
        frames >= self.frame_limit || self.slot(frames).outcome.is_some()
    }

    fn slot(&self, frames: u32) -> &Slot<G> {
        &self.ring[self.index(frames)]
    }

    fn index(&self, frames: u32) -> usize {
        frames as usize % self.ring.len()
    }
}

impl<G: Simulation> Slot<G> {
    fn new() -> Self {
        let (snapshot, inputs, events, cues, lasting) = Default::default();
        Self { snapshot, inputs, events, cues, lasting, outcome: None, is_decided: false }
    }

    fn save(&mut self, game: &G) {
        game.save(&mut self.snapshot);
        self.lasting.clear();
        game.lasting_cues(&mut self.lasting);
        self.outcome = game.outcome();
        self.is_decided = game.decision().is_some();
    }
}
