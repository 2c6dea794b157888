//! A match that its host steps, saves and restores.

use std::collections::BTreeMap;

use hitstop_core::{Digest, FrameHasher, Outcome, Setup, Simulation, SimulationExt};
use hitstop_replay::{Ending, Recording};

use super::certain_cues::CertainCues;
use super::{Driver, State, Stepped, narrow};
use crate::observed::Observed;
use crate::records::{self, Code, End, Phase, Status};
use crate::{Error, Exposed, Frame, Game, Lineup, Options, Result};

/// Far more than any rollback needs. A host that numbers slots by frame, without wrapping, hears of
/// it long before memory runs out.
const MAX_SLOTS: u32 = 1024;

type Rules<G> = <Observed<G> as Simulation>::Rules;
type Snapshot<G> = <Observed<G> as Simulation>::Snapshot;

pub(crate) struct SteppedDriver<G: Exposed> {
    game: Observed<G>,
    history: History<G>,
    /// The frames from the start of the history to the present.
    frames: u32,
    slots: BTreeMap<u32, (u32, Snapshot<G>)>,
    hasher: FrameHasher<Observed<G>>,
    cues: CertainCues,
    inputs: Vec<G::Input>,
    replay: Vec<u8>,
}

/// All that it takes to play the match again. Only the host knows which frames are final, so
/// nothing is recorded until it asks.
struct History<G: Exposed> {
    rules: Rules<G>,
    setup: Setup,
    names: Vec<String>,
    start_state: Option<Vec<u8>>,
    /// Frame by frame. A step drops those that a restore has left in the future.
    inputs: Vec<G::Input>,
}

impl<G: Exposed> SteppedDriver<G> {
    pub(crate) fn new(game: &Game, options: &Options, frame: &mut Frame) -> Result<Self> {
        let history = History {
            rules: Observed::<G>::load(game.content())?,
            setup: options.setup(),
            names: options.names.clone(),
            start_state: options.start_state.clone(),
            inputs: Vec::new(),
        };
        let driver = Self {
            game: history.start()?,
            history,
            frames: 0,
            slots: BTreeMap::new(),
            hasher: FrameHasher::new(),
            cues: CertainCues::default(),
            inputs: Vec::new(),
            replay: Vec::new(),
        };
        frame.follow(&driver.game);
        frame.status = driver.status();
        Ok(driver)
    }

    fn status(&self) -> Status {
        let outcome = self.outcome();
        Status {
            phase: if outcome.is_some() { Phase::Over } else { Phase::Playing },
            end: if outcome.is_some() { End::Finished } else { End::NotYet },
            frames: self.frames,
            has_outcome: outcome.is_some(),
            winners: records::winners(outcome.as_ref()),
            ..Status::alone()
        }
    }

    fn cut(&self, frame: &mut Frame) {
        frame.begin();
        frame.cut_to(&self.game);
        frame.status = self.status();
    }
}

impl<G: Exposed> History<G> {
    fn start(&self) -> Result<Observed<G>> {
        let game = Observed::new(&self.rules, &self.setup);
        let mut game = game.map_err(|error| Error::new(Code::Setup, error))?;
        self.start_state.iter().try_for_each(|state| load(&mut game, state))?;
        Ok(game)
    }

    /// The replay of the first `frames`, which must lead to `hash`. It ends at an outcome.
    fn record(&self, frames: u32, hash: Digest) -> Result<Vec<u8>> {
        let mut game = self.start()?;
        let mut recorder = Recording::new(self.rules.1.content(), &self.setup)
            .with_names(&self.names)
            .with_declared_start(self.start_state.is_some())
            .start(Vec::new(), &self.rules, &game);
        for inputs in self.inputs.chunks(self.rules.1.players() as usize).take(frames as usize) {
            let was_over = game.outcome().is_some();
            game.step(inputs);
            if !was_over {
                recorder.record(inputs, &game);
            }
        }
        if game.state_hash() != hash {
            let cause = "the steps taken do not lead here: a slot was restored after the frames \
                         before it had been stepped again with other inputs";
            return Err(Error::new(Code::Replay, cause));
        }
        let ending = if game.outcome().is_some() { Ending::Result } else { Ending::Stopped };
        recorder.finish(ending).map_err(|cause| Error::new(Code::Replay, cause))
    }
}

fn load(game: &mut impl Simulation, state: &[u8]) -> Result<()> {
    let refused = |cause| Error::new(Code::State, format!("cannot load that state: {cause}"));
    game.load_state(state).map_err(refused)
}

impl<G: Exposed> Driver for SteppedDriver<G> {
    fn state(&self) -> Option<&dyn State> {
        Some(&self.game)
    }

    fn outcome(&self) -> Option<Outcome> {
        self.game.outcome()
    }

    fn end_message(&self) -> Option<String> {
        self.outcome().map(|_| Ending::Result.to_string())
    }

    fn replay(&mut self) -> Result<&[u8]> {
        self.replay = self.history.record(self.frames, self.hasher.hash_live(&self.game))?;
        Ok(&self.replay)
    }

    fn lineup(&self) -> Option<Lineup> {
        let History { setup, names, .. } = &self.history;
        Some(Lineup::new(self.game.game.players() as usize, setup, names))
    }

    fn hash(&mut self) -> Option<Digest> {
        Some(self.hasher.hash_live(&self.game))
    }

    fn stepped(&mut self) -> Result<&mut dyn Stepped> {
        Ok(self)
    }
}

impl<G: Exposed> Stepped for SteppedDriver<G> {
    fn step(&mut self, inputs: &[u64], frame: Option<&mut Frame>) -> Result<()> {
        let (players, given) = (self.game.game.players() as usize, inputs.len());
        if given != players {
            let message =
                format!("a step takes one input for each of {players} players, not {given}");
            return Err(Error::new(Code::Argument, message));
        }
        self.inputs.clear();
        for &bits in inputs {
            self.inputs.push(narrow(bits)?);
        }
        self.game.step(&self.inputs);
        self.history.inputs.truncate(self.frames as usize * players);
        self.history.inputs.extend(&self.inputs);
        let number = self.frames;
        self.frames = self.frames.saturating_add(1);
        if let Some(frame) = frame {
            frame.begin();
            frame.follow(&self.game);
            frame.status = self.status();
            frame.add_events::<G>(number, self.game.events());
            self.cues.play(&self.game, number, &mut frame.cues);
        }
        Ok(())
    }

    fn save(&mut self, slot: u32) -> Result<()> {
        if slot >= MAX_SLOTS {
            let message = format!("slot {slot} is past the last, {}", MAX_SLOTS - 1);
            return Err(Error::new(Code::Argument, message));
        }
        let (frames, snapshot) = self.slots.entry(slot).or_default();
        *frames = self.frames;
        self.game.save(snapshot);
        Ok(())
    }

    fn restore(&mut self, slot: u32, frame: &mut Frame) -> Result<()> {
        let empty = || Error::new(Code::NotFound, format!("nothing is saved in slot {slot}"));
        let (frames, snapshot) = self.slots.get(&slot).ok_or_else(empty)?;
        self.frames = *frames;
        self.game.restore(snapshot);
        self.cut(frame);
        Ok(())
    }

    fn load_state(&mut self, state: &[u8], frame: &mut Frame) -> Result<()> {
        load(&mut self.game, state)?;
        self.history.start_state = Some(state.to_vec());
        self.frames = 0;
        self.slots.clear();
        frame.forget_positions();
        self.cut(frame);
        Ok(())
    }
}
