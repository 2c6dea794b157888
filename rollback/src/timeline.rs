//! The game, and a ring of the frames that are not yet final.
//!
//! A state needs a snapshot only to become final or to be rolled back to. A prediction that will
//! probably be thrown away can [run unsaved](Timeline::step_unsaved). If it is needed after all, the
//! frames since the last snapshot run again, so the caller's guess affects nothing but speed.

use std::{fmt, mem};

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
    /// The buffers of a frame that has been reported.
    spare: (Vec<G::Input>, Vec<G::Event>),
}

impl<G: Simulation> Output<G> {
    pub(crate) fn new(cue_tolerance_ticks: u32) -> Self {
        let cues = CueTracker::new(cue_tolerance_ticks);
        Self { cues, frames: Vec::new(), spare: Default::default() }
    }

    pub(crate) fn clear(&mut self) {
        self.cues.clear_events();
        for frame in self.frames.drain(..) {
            self.spare = (frame.inputs, frame.events);
        }
    }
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
    inputs: Vec<G::Input>,
    cues: Vec<Cue>,
    outcome: Option<Outcome>,
    is_decided: bool,
    // These are filled only if the state is saved.
    snapshot: G::Snapshot,
    events: Vec<G::Event>,
    lasting: Vec<Cue>,
}

pub(crate) struct Timeline<G: Simulation> {
    game: G,
    hasher: FrameHasher<G>,
    /// Indexed by the number of frames run.
    ring: Vec<Slot<G>>,
    frames: u32,
    final_frames: u32,
    /// The states from the last final one up to this are saved, and no later one is.
    saved_frames: u32,
    frame_limit: u32,
    /// The first frame that has run since the last [`settle`](Self::settle).
    first_fresh: u32,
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
            saved_frames: 0,
            frame_limit,
            first_fresh: 0,
        };
        timeline.ring[0].save(&timeline.game);
        timeline.ring[0].note_result(&timeline.game);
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
        self.first_fresh = self.first_fresh.min(frame);
        self.return_to(frame);
    }

    /// Runs a frame, and saves its state.
    pub(crate) fn step(&mut self, inputs: impl Iterator<Item = G::Input>) {
        self.save_all();
        self.set_next_inputs(inputs);
        self.run_next(true);
    }

    /// Runs a frame that is expected to be rolled back.
    pub(crate) fn step_unsaved(&mut self, inputs: impl Iterator<Item = G::Input>) {
        self.set_next_inputs(inputs);
        self.run_next(false);
    }

    /// Reports what the frames just run predict, then hashes each frame below `final_frames` and
    /// hands it to `keep`. Nothing after the match's last frame is reported.
    pub(crate) fn settle(
        &mut self,
        final_frames: u32,
        output: &mut Output<G>,
        mut keep: impl FnMut(&[G::Input], FinalState<'_>),
    ) {
        if final_frames > self.saved_frames {
            self.save_all();
        }
        let has_cues = |&frame: &u32| !self.slot(frame + 1).cues.is_empty() && !self.ends_at(frame);
        let fresh = (self.first_fresh..self.frames).filter(has_cues);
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

    fn set_next_inputs(&mut self, inputs: impl Iterator<Item = G::Input>) {
        let index = self.index(self.frames + 1);
        self.ring[index].inputs.clear();
        self.ring[index].inputs.extend(inputs);
    }

    /// Runs the next frame with the inputs in its slot.
    fn run_next(&mut self, saves: bool) {
        self.frames += 1;
        let index = self.index(self.frames);
        let slot = &mut self.ring[index];
        self.game.step(&slot.inputs);
        self.game.cues().clone_into(&mut slot.cues);
        slot.note_result(&self.game);
        if saves {
            self.game.events().clone_into(&mut slot.events);
            slot.save(&self.game);
            self.saved_frames = self.frames;
        }
    }

    /// Gives every state a snapshot.
    fn save_all(&mut self) {
        if self.saved_frames < self.frames {
            self.return_to(self.frames);
        }
    }

    /// Restores the nearest snapshot, and runs and saves the frames from there to `frame`.
    fn return_to(&mut self, frame: u32) {
        self.saved_frames = self.saved_frames.min(frame);
        self.frames = self.saved_frames;
        self.game.restore(&self.ring[self.index(self.frames)].snapshot);
        while self.frames < frame {
            self.run_next(true);
        }
    }

    fn finalize(
        &mut self,
        output: &mut Output<G>,
        keep: &mut impl FnMut(&[G::Input], FinalState<'_>),
    ) {
        let number = self.final_frames;
        self.final_frames += 1;
        let (index, (mut inputs, mut events)) =
            (self.index(self.final_frames), mem::take(&mut output.spare));
        mem::swap(&mut inputs, &mut self.ring[index].inputs);
        mem::swap(&mut events, &mut self.ring[index].events);
        let state = self.final_state();
        let hash = state.hash;
        keep(&inputs, state);
        output.frames.push(FinalFrame { number, inputs, hash, events });
    }

    fn follow_lasting_cues(&mut self, cues: &mut CueTracker) {
        if self.saved_frames < self.frames {
            let index = self.index(self.frames);
            self.ring[index].list_lasting_cues(&self.game);
        }
        let predicted = self.slot(self.frames).lasting.iter().filter(|cue| !cue.final_only);
        let certain = self.slot(self.final_frames).lasting.iter().filter(|cue| cue.final_only);
        cues.follow_state(predicted.chain(certain));
    }

    fn ends_at(&self, frames: u32) -> bool {
        frames >= self.frame_limit || self.slot(frames).outcome.is_some()
    }

    fn slot(&self, frames: u32) -> &Slot<G> {
        &self.ring[self.index(frames)]
    }

    fn index(&self, frames: u32) -> usize {
        (frames % self.ring.len() as u32) as usize
    }
}

impl<G: Simulation> Slot<G> {
    fn new() -> Self {
        let (snapshot, inputs, events, cues, lasting) = Default::default();
        Self { snapshot, inputs, events, cues, lasting, outcome: None, is_decided: false }
    }

    fn note_result(&mut self, game: &G) {
        (self.outcome, self.is_decided) = (game.outcome(), game.decision().is_some());
    }

    fn save(&mut self, game: &G) {
        game.save(&mut self.snapshot);
        self.list_lasting_cues(game);
    }

    fn list_lasting_cues(&mut self, game: &G) {
        self.lasting.clear();
        game.lasting_cues(&mut self.lasting);
    }
}
