//! Steering: looking for states that have something new, for the runs to go through.
//!
//! Playing a case for every check is slow, and playing on from a snapshot is quick. So a scout
//! tries many short bursts, and a steered run then takes the way to the most that is new.

mod frontier;
mod lanes;
mod routes;

use std::time::Duration;

use hitstop_core::{Rng, Simulation, SimulationExt};

use self::frontier::{Frontier, Gain, LadderId, Spot};
pub(crate) use self::lanes::Lanes;
use self::routes::{Routes, Start};
use crate::case::Frame;
use crate::draw::{Deck, Hands, Recording, Reflection, index, one_of};
use crate::trial::{Pad, Stop, Trial};
use crate::watch::SharedCase;
use crate::{Case, Check};

/// A run's scouting has a burst for every so many frames that a run may have,
const FRAMES_PER_BURST: u32 = 20;
/// within these bounds.
const BURSTS: [u32; 2] = [8, 180];
/// It also ends once it has read this many fields, since a large state is slow to name.
const MAX_FIELDS_READ: usize = 100_000;
/// The bursts in a row that may fail before the scout goes elsewhere.
const PATIENCE: u32 = 8;
/// Two features make a pair if they are at most this many frames apart.
const PAIR_FRAMES: usize = 8;

/// What has been reached so far, and how. One run has it at a time.
#[derive(Default)]
pub(crate) struct Scout {
    frontier: Frontier,
    routes: Routes,
}

impl Scout {
    /// Explores for a while, and returns the inputs that the run should start with. `case` follows
    /// along, in case the game panics or hangs.
    pub(crate) fn explore<G: Simulation>(
        &mut self,
        deck: &Deck,
        trial: &Trial<'_, G>,
        case: &SharedCase,
        rng: &mut Rng,
    ) -> Result<Option<Recording>, Stop> {
        if self.routes.is_full() {
            *self = Self::default();
        }
        let bursts = (deck.max_frames / FRAMES_PER_BURST).clamp(BURSTS[0], BURSTS[1]);
        let mut left = Allowance { bursts, fields: MAX_FIELDS_READ };
        while left.has_some() {
            let target = self.frontier.choose(rng).filter(|_| rng.chance(7, 8));
            let spot =
                target.map_or_else(|| self.open(deck, trial, case, rng), |(_, to)| Ok(to))?;
            let mut visit = Visit::travel(self, spot, deck, trial, case)?;
            if visit.play_on(target.map(|(ladder, _)| ladder), &mut left, rng).is_err() {
                return Ok(Some(Recording::of(&case.read())));
            }
        }
        Ok(self.routes.take_newest())
    }

    /// The start of a new match.
    fn open<G: Simulation>(
        &mut self,
        deck: &Deck,
        trial: &Trial<'_, G>,
        case: &SharedCase,
        rng: &mut Rng,
    ) -> Result<Spot, Stop> {
        let tie = rng.chance(1, 4).then(|| Reflection::draw::<G>(rng));
        let setup = deck.draw_setup(trial, tie.is_some(), rng);
        deck.start(setup, trial, case, rng)?;
        let setup = case.read().setup.clone();
        Ok(Spot { leg: self.routes.open(Start { setup, tie }), frames: 0 })
    }
}

/// What one run's scouting may still do.
struct Allowance {
    bursts: u32,
    fields: usize,
}

impl Allowance {
    fn has_some(&self) -> bool {
        self.bursts > 0 && self.fields > 0
    }
}

/// The game has shown a fault or broken an invariant, which the run is to find again.
struct Alarm;

/// A match that stands at a kept state.
struct Visit<'a, G: Simulation> {
    scout: &'a mut Scout,
    trial: &'a Trial<'a, G>,
    case: &'a SharedCase,
    max_frames: usize,
    game: G,
    pad: Pad<G::Input>,
    spot: Spot,
}

impl<'a, G: Simulation> Visit<'a, G> {
    /// Plays the way to `spot` from the start, so that no snapshot has to be kept or trusted.
    fn travel(
        scout: &'a mut Scout,
        spot: Spot,
        deck: &Deck,
        trial: &'a Trial<'a, G>,
        case: &'a SharedCase,
    ) -> Result<Self, Stop> {
        let Recording { setup, inputs } = scout.routes.recording(spot.leg);
        trial.probe.begin(Check::Invariant, Duration::ZERO);
        let frames = inputs.iter().cloned().map(Frame::new).collect();
        *case.write() = Case::new::<G>(setup.clone(), frames);
        let (mut game, mut pad) = (trial.build(&trial.subject.rules, &setup)?, Pad::default());
        for (frame, row) in inputs.iter().enumerate() {
            trial.probe.enter(frame);
            game.step(pad.load(row));
        }
        Ok(Self { scout, trial, case, max_frames: deck.max_frames as usize, game, pad, spot })
    }

    /// Tries bursts, and moves on with each that climbs `ladder`.
    fn play_on(
        &mut self,
        ladder: Option<LadderId>,
        left: &mut Allowance,
        rng: &mut Rng,
    ) -> Result<(), Alarm> {
        let mut snapshot = self.game.snapshot();
        let mut failures = 0;
        while failures < PATIENCE && left.has_some() {
            left.bursts -= 1;
            let (rows, mut gain) = self.burst(ladder, rng)?;
            let end = self.next_spot(rows.len());
            if self.is_live(end.frames) {
                let state = self.game.named_state();
                left.fields = left.fields.saturating_sub(state.iter().count());
                self.scout.frontier.note_fields(&state, end, &mut gain);
            }
            if gain.is_kept {
                self.scout.routes.extend(self.spot.leg, rows, gain.worth);
            }
            if gain.climbed && self.is_live(end.frames) {
                (self.spot, failures) = (end, 0);
                self.game.save(&mut snapshot);
            } else {
                failures += 1;
                self.case.write().frames.truncate(self.spot.frames);
                self.game.restore(&snapshot);
            }
        }
        Ok(())
    }

    /// Plays a few frames, and notes the features that they reach.
    fn burst(
        &mut self,
        ladder: Option<LadderId>,
        rng: &mut Rng,
    ) -> Result<(Vec<Vec<u64>>, Gain), Alarm> {
        let longest = one_of(rng, &[1, 2, 4, 4, 16, 16, 64, 256]);
        let length = 1 + index(rng, longest);
        let mut script = self.script(length, rng).into_iter();
        let players = self.trial.subject.players;
        let tie = self.scout.routes.start(self.spot.leg).tie.filter(|_| rng.chance(7, 8));
        // Alone, a player cannot undo what another has built up.
        let soloist = (tie.is_none() && rng.chance(1, 3)).then(|| index(rng, players));
        let mut hands = Hands::new(&self.game, players, rng);

        let (mut rows, mut features) = (Vec::new(), Vec::new());
        while rows.len() < length && self.is_live(self.spot.frames + rows.len()) {
            let mut row = script.next().unwrap_or_else(|| hands.inputs(&self.game, tie, rng));
            for (player, bits) in row.iter_mut().enumerate() {
                *bits *= u64::from(soloist.is_none_or(|soloist| soloist == player));
            }
            self.step(&row, self.spot.frames + rows.len(), &mut features)?;
            rows.push(row);
        }

        let (end, mut gain) = (self.next_spot(rows.len()), Gain::aiming_at(ladder));
        for (place, &(frame, feature)) in features.iter().enumerate() {
            let earlier = features[..place].iter().rev();
            let near = earlier.take_while(|&&(then, _)| frame - then <= PAIR_FRAMES);
            let pairs = near.map(|&(then, other)| (other, then == frame));
            self.scout.frontier.note_feature(feature, pairs, end, &mut gain);
        }
        Ok((rows, gain))
    }

    /// Now and then, inputs to play again: the last held on, or those that led to a kept state.
    fn script(&self, length: usize, rng: &mut Rng) -> Vec<Vec<u64>> {
        let routes = &self.scout.routes;
        match (rng.below(8), self.scout.frontier.any(rng)) {
            (0, _) => routes.last_rows(self.spot.leg, 1).into_iter().cycle().take(length).collect(),
            (1, _) => routes.last_rows(self.spot.leg, length),
            (2, Some(elsewhere)) => routes.last_rows(elsewhere.leg, length),
            _ => Vec::new(),
        }
    }

    /// Plays one frame, and appends each feature that it reaches, once.
    fn step(
        &mut self,
        row: &[u64],
        frame: usize,
        features: &mut Vec<(usize, LadderId)>,
    ) -> Result<(), Alarm> {
        self.case.write().frames.push(Frame::new(row.to_vec()));
        self.trial.probe.enter(frame);
        self.game.step(self.pad.load(row));
        let (checks, first) = (&self.trial.checks.enabled, features.len());
        for event in self.game.events() {
            let view = self.game.describe(event);
            if view.fault && checks.contains(&Check::Fault) {
                return Err(Alarm);
            }
            let feature = self.scout.frontier.feature(view.reaches.as_deref().unwrap_or(view.kind));
            features.extend(
                feature.map(|id| (frame, id)).filter(|seen| !features[first..].contains(seen)),
            );
        }
        match checks.contains(&Check::Invariant) {
            true => self.game.check_invariants().map_err(|_| Alarm),
            false => Ok(()),
        }
    }

    /// Where a burst of that length ends, if it is kept.
    fn next_spot(&self, frames: usize) -> Spot {
        Spot { leg: self.scout.routes.next_leg(), frames: self.spot.frames + frames }
    }

    fn is_live(&self, frames: usize) -> bool {
        frames < self.max_frames && self.game.outcome().is_none()
    }
}
