//! Moving about in a replay.

use std::collections::VecDeque;
use std::sync::Arc;

use hitstop_core::{Cue, Digest, FrameHasher, NamedState, Simulation, SimulationExt};

use crate::budget::{Budget, frame_work};
use crate::format::short;
use crate::{Rejection, Replay, rules};

/// A seek leaves a snapshot this often, so that a step backwards plays at most this many frames.
const FRAMES_PER_CHECKPOINT: u32 = 32;
/// Enough to cover the way from one stored state to the next at 60 frames a second.
const MAX_CHECKPOINTS: usize = 20;

/// Plays a replay forwards, backwards and from anywhere.
///
/// Its place is a *position*, the number of frames played: 0 is the start state, and position
/// N + 1 shows frame N. It always arrives by a step, so the game's events and cues are those of
/// the frame shown. Seeking starts from the states in the file, so only a replay that
/// [verifies](crate::verify()) is sure to look the same however a frame is reached.
pub struct Playback<G: Simulation> {
    replay: Replay,
    rules: Arc<G::Rules>,
    game: G,
    position: u32,
    inputs: Vec<G::Input>,
    hash: Digest,
    hasher: FrameHasher<G>,
    start: G::Snapshot,
    checkpoints: VecDeque<(u32, G::Snapshot)>,
    budget: Budget,
}

impl<G: Simulation> Playback<G> {
    /// Builds the game from the content inside the replay, at position 0.
    pub fn new(replay: Replay) -> Result<Self, Rejection> {
        Self::within(Budget::new(false), replay)
    }

    /// As [`new`](Self::new), with no limit on work or on the content's memory.
    pub fn trusted(replay: Replay) -> Result<Self, Rejection> {
        Self::within(Budget::new(true), replay)
    }

    fn within(budget: Budget, replay: Replay) -> Result<Self, Rejection> {
        let header = replay.header();
        rules::check_game::<G>(header)?;
        let rules = Arc::new(rules::compile::<G>(replay.content().clone(), &budget)?);
        let mut game = rules::new_game::<G>(header, &rules)?;
        if header.declared_start {
            rules::load_declared_start(&mut game, &replay.stored_state(0)?)?;
        }
        let mut hasher = FrameHasher::new();
        Ok(Self {
            replay,
            rules,
            position: 0,
            inputs: Vec::new(),
            hash: hasher.hash_live(&game),
            hasher,
            start: game.snapshot(),
            game,
            checkpoints: VecDeque::new(),
            budget,
        })
    }

    /// Plays the next frame, and says whether there was one. It fails past the limit on work.
    pub fn step(&mut self) -> Result<bool, Rejection> {
        if self.position == self.replay.frames() {
            return Ok(false);
        }
        self.inputs.clear();
        self.inputs.extend(self.replay.inputs::<G::Input>(self.position));
        self.game.step(&self.inputs);
        self.position += 1;
        self.hash = self.hasher.hash_live(&self.game);
        self.budget.spend(frame_work(&self.game, &self.hasher)).map(|()| true)
    }

    /// Goes back one frame, and says whether there was one.
    pub fn step_back(&mut self) -> Result<bool, Rejection> {
        match self.position.checked_sub(1) {
            Some(position) => self.seek(position).map(|()| true),
            None => Ok(false),
        }
    }

    /// Goes to a position, or to the end if that comes first.
    pub fn seek(&mut self, position: u32) -> Result<(), Rejection> {
        let target = position.min(self.replay.frames());
        if target == self.position {
            return Ok(());
        }
        self.budget.renew();
        self.jump_near(target.saturating_sub(1));
        while self.position < target {
            self.leave_checkpoint(target);
            self.step()?;
        }
        Ok(())
    }

    /// How many frames have been played.
    pub fn position(&self) -> u32 {
        self.position
    }

    /// The frame shown, unless that is the start state.
    pub fn frame(&self) -> Option<u32> {
        self.position.checked_sub(1)
    }

    /// The game at this position. At position 0 its events and cues mean nothing.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// The inputs of the frame shown: none at position 0.
    pub fn inputs(&self) -> &[G::Input] {
        &self.inputs
    }

    /// The hash of the state shown.
    pub fn hash(&self) -> Digest {
        self.hash
    }

    /// Whether the state shown is the one that was recorded here.
    pub fn matches(&self) -> bool {
        match self.frame() {
            Some(frame) => self.replay.short_hash(frame) == Some(short(&self.hash)),
            None => self.replay.stored_state(0).is_ok_and(|state| state == self.hasher.bytes()),
        }
    }

    /// The lasting cues that should be playing at this position, however it was reached.
    pub fn lasting_cues(&self) -> Vec<Cue> {
        let mut cues = Vec::new();
        self.game.lasting_cues(&mut cues);
        cues
    }

    /// A game of its own in the state shown, for a kill-cam or a takeover. Record it
    /// [with a declared start](crate::Recording::with_declared_start).
    pub fn fork(&self) -> Result<G, Rejection> {
        let mut game = rules::new_game::<G>(self.replay.header(), &self.rules)?;
        game.restore(&self.game.snapshot());
        Ok(game)
    }

    /// The replay, with its header and content.
    pub fn replay(&self) -> &Replay {
        &self.replay
    }

    /// The rules that its content compiled to.
    pub fn rules(&self) -> &Arc<G::Rules> {
        &self.rules
    }

    /// The state that the recording machine had at `position`, if the file stores it or this
    /// machine can reproduce it.
    pub(crate) fn recorded_state(
        &mut self,
        position: u32,
    ) -> Result<Option<NamedState>, Rejection> {
        if self.replay.stored_up_to(position) == position
            && let Ok(state) = self.replay.stored_state(position)
            && let mut scratch = self.fork()?
            && scratch.load_state(&state).is_ok()
        {
            return Ok(Some(scratch.named_state()));
        }
        self.seek(position)?;
        Ok(self.matches().then(|| self.game.named_state()))
    }

    /// Moves to the latest known state at or before `goal`, which may be the present one.
    fn jump_near(&mut self, goal: u32) {
        let checkpoints = self.checkpoints.iter().filter(|(position, _)| *position <= goal);
        let nearest = checkpoints.max_by_key(|(position, _)| position);
        let (position, snapshot) = nearest.map_or((0, &self.start), |(at, saved)| (*at, saved));
        if !(position..=goal).contains(&self.position) {
            self.game.restore(snapshot);
            self.position = position;
            self.inputs.clear();
            self.hash = self.hasher.hash_live(&self.game);
        }
        // A stored state is only a short cut, so a bad one is passed over.
        let stored = self.replay.stored_up_to(goal);
        if stored > self.position
            && let Ok(state) = self.replay.stored_state(stored)
            && self.game.load_state(&state).is_ok()
        {
            self.position = stored;
        }
    }

    fn leave_checkpoint(&mut self, target: u32) {
        let near = target - self.position <= FRAMES_PER_CHECKPOINT * MAX_CHECKPOINTS as u32;
        if !near
            || !self.position.is_multiple_of(FRAMES_PER_CHECKPOINT)
            || self.checkpoints.iter().any(|(position, _)| *position == self.position)
        {
            return;
        }
        let oldest = match self.checkpoints.len() {
            MAX_CHECKPOINTS => self.checkpoints.pop_front(),
            _ => None,
        };
        let (_, mut snapshot) = oldest.unwrap_or_default();
        self.game.save(&mut snapshot);
        self.checkpoints.push_back((self.position, snapshot));
    }
}
