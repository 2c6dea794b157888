//! Drawing a run from its seed: the setup, the inputs and the schedule.

mod hands;
mod mutate;
mod schedule;
mod ties;

use std::sync::Arc;

use hitstop_core::{Rng, Setup, Simulation};

pub(crate) use hands::Hands;
pub(crate) use mutate::Recording;
pub(crate) use schedule::LONG_PAUSE_MS;
pub(crate) use ties::Reflection;

use crate::case::Frame;
use crate::trial::{Stop, Straight, Trace, Trial};
use crate::watch::SharedCase;
use crate::{Case, Error};

/// A run is cut short when its straight run's record is this large.
const MAX_TRACE_BYTES: usize = 256 << 20;
/// The most frames after a match's end, which show whether it stays over.
const AFTERMATH_FRAMES: u32 = 20;
/// The fewest frames that a steered run plays on from its goal.
const FOLLOW_FRAMES: usize = 60;
/// In one run of this many, every player copies the first from the start.
const TIE_STRIDE: u64 = 6;

/// What runs are drawn from.
#[derive(Clone)]
pub(crate) struct Deck {
    pub seed: u64,
    pub setup: Setup,
    pub max_frames: u32,
    pub recordings: Vec<Arc<Recording>>,
}

impl Deck {
    /// Draws run number `run` into `case` while playing it straight, since bots need to see the
    /// game. A steered run starts with its `route`.
    pub(crate) fn play<G: Simulation>(
        &self,
        run: u64,
        route: Option<Recording>,
        trial: &Trial<'_, G>,
        case: &SharedCase,
    ) -> Result<Trace<G>, Stop> {
        let rng = &mut Rng::stream(self.seed, run);
        let goal = route.as_ref().map(|route| route.inputs.len());
        let opening = route.or_else(|| self.draw_mutation::<G>(rng));
        let is_tied = opening.is_none() && run % TIE_STRIDE == TIE_STRIDE - 2;
        let mut tie = is_tied.then(|| Reflection::draw::<G>(rng));
        let Recording { setup, inputs } = opening.unwrap_or_else(|| Recording {
            setup: self.draw_setup(trial, is_tied, rng),
            inputs: Vec::new(),
        });
        let mut straight = self.start(setup, trial, case, rng)?;

        let mut script = inputs.into_iter();
        let least = script.len() + goal.map_or(0, |_| FOLLOW_FRAMES);
        let length = self.draw_length(rng).max(least).min(self.max_frames as usize);
        let mut hands = Hands::new(straight.game(), trial.subject.players, rng);
        let mut aftermath = rng.below(AFTERMATH_FRAMES + 1);
        for _ in 0..length {
            if straight.bytes() > MAX_TRACE_BYTES || straight.has_ended() && aftermath == 0 {
                break;
            }
            aftermath -= u32::from(straight.has_ended());
            // About a third of the ties come apart, which tries the states that are nearly tied.
            tie.take_if(|_| rng.chance(1, (length as u32).saturating_mul(2)));
            let inputs = script.next().unwrap_or_else(|| hands.inputs(straight.game(), tie, rng));
            case.write().frames.push(Frame::new(inputs.clone()));
            straight.step(&inputs)?;
        }
        schedule::draw::<G>(&mut case.write().frames, run, goal, rng);
        Ok(straight.finish())
    }

    /// Starts a match and its `case`, with another setup if the game refuses this one's picks.
    pub(crate) fn start<'a, G: Simulation>(
        &self,
        setup: Setup,
        trial: &'a Trial<'a, G>,
        case: &SharedCase,
        rng: &mut Rng,
    ) -> Result<Straight<'a, G>, Stop> {
        let start = |setup: Setup| {
            *case.write() = Case::new::<G>(setup.clone(), Vec::new());
            Straight::start(trial, &setup)
        };
        match start(setup) {
            Err(Stop::Unable(Error::Build(_))) => start(self.seeded_setup(rng)),
            started => started,
        }
    }

    /// Players who are to tie get the same pick.
    pub(crate) fn draw_setup<G: Simulation>(
        &self,
        trial: &Trial<'_, G>,
        is_tied: bool,
        rng: &mut Rng,
    ) -> Setup {
        let mut setup = self.seeded_setup(rng);
        setup.endless |= rng.chance(1, 4);
        let choices = G::choices(&trial.subject.rules);
        if setup.picks.is_empty() {
            let picks = (0..trial.subject.players).filter_map(|_| rng.pick(&choices).cloned());
            setup.picks = picks.collect();
            if is_tied && let Some(first) = setup.picks.first().cloned() {
                setup.picks.fill(first);
            }
        }
        setup
    }

    fn draw_mutation<G: Simulation>(&self, rng: &mut Rng) -> Option<Recording> {
        let recording = rng.chance(1, 3).then(|| rng.pick(&self.recordings)).flatten()?;
        Some(Recording { setup: recording.setup.clone(), inputs: recording.mutated::<G>(rng) })
    }

    fn seeded_setup(&self, rng: &mut Rng) -> Setup {
        let mut setup = self.setup.clone();
        // Short enough to type, and for any JSON reader to hold exactly.
        setup.seed = rng.next_u64() >> 32;
        setup
    }

    /// Short runs try many mixes and openings; long ones reach the end of a match.
    fn draw_length(&self, rng: &mut Rng) -> usize {
        let most = self.max_frames.div_ceil(one_of(rng, &[1, 1, 4, 16]));
        (most - rng.below(most / 2)) as usize
    }
}

pub(crate) fn one_of<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    *rng.pick(items).expect("there is a choice")
}

/// An index into something of that length, or 0 if it is empty.
pub(crate) fn index(rng: &mut Rng, length: usize) -> usize {
    rng.below(length as u32) as usize
}
