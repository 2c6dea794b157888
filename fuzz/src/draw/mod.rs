//! Drawing a run from its seed: the setup, the inputs and the schedule.

mod hands;
mod mutate;
mod schedule;

use std::sync::{Arc, PoisonError, RwLock};

use hitstop_core::{Rng, Setup, Simulation};

pub(crate) use mutate::Recording;
pub(crate) use schedule::LONG_PAUSE_MS;

use crate::case::Frame;
use crate::trial::{Stop, Straight, Trace, Trial};
use crate::{Case, Error};

/// A run is cut short when its straight run's record is this large.
const MAX_TRACE_BYTES: usize = 256 << 20;
/// The most frames after a match's end, which show whether it stays over.
const AFTERMATH_FRAMES: u32 = 20;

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
    /// game. The lock is never held during a call into the game, so a hang leaves it readable.
    pub(crate) fn play<G: Simulation>(
        &self,
        run: u64,
        trial: &Trial<'_, G>,
        case: &RwLock<Case>,
    ) -> Result<Trace<G>, Stop> {
        let write = || case.write().unwrap_or_else(PoisonError::into_inner);
        let rng = &mut Rng::stream(self.seed, run);
        let recording = rng.chance(1, 3).then(|| rng.pick(&self.recordings)).flatten();
        let start = |setup: Setup| {
            *write() = Case::new::<G>(setup.clone(), Vec::new());
            Straight::start(trial, &setup)
        };
        let setup = recording.map_or_else(|| self.draw_setup(trial, rng), |r| r.setup.clone());
        let mut straight = match start(setup) {
            // A game may refuse some combinations of picks.
            Err(Stop::Unable(Error::Build(_))) => start(self.seeded_setup(rng))?,
            started => started?,
        };

        let mut script = recording.map(|r| r.mutated::<G>(rng)).unwrap_or_default().into_iter();
        let length = self.draw_length(rng).max(script.len()).min(self.max_frames as usize);
        let mut hands = hands::Hands::new(straight.game(), trial.subject.players, rng);
        let mut aftermath = rng.below(AFTERMATH_FRAMES + 1);
        for _ in 0..length {
            if straight.bytes() > MAX_TRACE_BYTES || straight.has_ended() && aftermath == 0 {
                break;
            }
            aftermath -= u32::from(straight.has_ended());
            let inputs = script.next().unwrap_or_else(|| hands.inputs(straight.game(), rng));
            write().frames.push(Frame::new(inputs.clone()));
            straight.step(&inputs)?;
        }
        schedule::draw::<G>(&mut write().frames, run, rng);
        Ok(straight.finish())
    }

    fn draw_setup<G: Simulation>(&self, trial: &Trial<'_, G>, rng: &mut Rng) -> Setup {
        let mut setup = self.seeded_setup(rng);
        setup.endless |= rng.chance(1, 4);
        let choices = G::choices(&trial.subject.rules);
        if setup.picks.is_empty() {
            let picks = (0..trial.subject.players).filter_map(|_| rng.pick(&choices).cloned());
            setup.picks = picks.collect();
        }
        setup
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
