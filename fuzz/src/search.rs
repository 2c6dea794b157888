//! Playing runs on every core, and adding them up in the order of their numbers, so that the
//! result does not depend on how many cores there are.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::mpsc::{self, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use hitstop_core::{Rng, Setup, Simulation};

use crate::draw::{Deck, Recording};
use crate::shrink::Evidence;
use crate::steer::Lanes;
use crate::trial::{Checks, Stop, Subject, Trial};
use crate::watch::{POLL, Probe, SharedCase, Watchdog, game_thread};
use crate::{Case, Check, Error, Progress};

/// This many runs get every check. Later ones get those that depend most on the state, and the
/// rest take turns: most of what they find shows in any replaying, and is named when it is shrunk.
const THOROUGH_RUNS: u64 = 4;
/// After this many runs, only one in [`LATE_STRIDE`] is anyone's turn.
const EARLY_RUNS: u64 = 100;
const LATE_STRIDE: u64 = 4;
const EVERY_RUN: [Check; 4] = [Check::Rollback, Check::Encoding, Check::Symmetry, Check::Against];

/// When to stop. The first limit that is reached counts.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Limits {
    pub runs: Option<u64>,
    pub frames: Option<u64>,
    pub time: Option<Duration>,
}

/// The sum of the runs from 0 up to a limit or the first failure.
#[derive(Default)]
pub(crate) struct Tally {
    pub runs: u64,
    pub frames: u64,
    pub reached: BTreeSet<String>,
    pub failure: Option<Evidence>,
}

pub(crate) struct Search<G: Simulation> {
    pub subject: Arc<Subject<G>>,
    pub checks: Checks,
    pub deck: Deck,
    pub limits: Limits,
    pub jobs: usize,
    pub hang_timeout: Duration,
}

struct Shared<G: Simulation> {
    search: Search<G>,
    next_run: AtomicU64,
    /// No run with this number or a higher one is needed.
    horizon: AtomicU64,
    lanes: Lanes,
}

/// What a worker is playing.
struct Desk {
    probe: Probe,
    run: AtomicU64,
    case: SharedCase,
}

struct Worker {
    desk: Arc<Desk>,
    watchdog: Watchdog,
    thread: JoinHandle<()>,
}

enum Played {
    Passed { frames: u64, reached: BTreeSet<String> },
    Failed(Evidence),
    Unable(Error),
}

impl<G: Simulation> Search<G> {
    pub(crate) fn run(self, progress: &mut dyn FnMut(Progress)) -> Result<Tally, Error> {
        let horizon = self.limits.runs.unwrap_or(u64::MAX);
        let jobs = horizon.min(self.jobs as u64);
        let (next_run, lanes) = (0.into(), Lanes::default());
        let shared = Arc::new(Shared { search: self, next_run, horizon: horizon.into(), lanes });
        let result = shared.supervise(jobs, progress);
        shared.horizon.store(0, SeqCst);
        result
    }
}

impl<G: Simulation> Shared<G> {
    fn supervise(
        self: &Arc<Self>,
        jobs: u64,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<Tally, Error> {
        let started = Instant::now();
        let (sender, results) = mpsc::channel();
        let hired = (0..jobs).map(|_| self.hire(sender.clone()));
        let mut workers = hired.collect::<Result<Vec<_>, _>>()?;
        drop(sender);
        let (mut tally, mut waiting) = (Tally::default(), BTreeMap::new());
        let mut dismissed = false;
        while !dismissed {
            // The results of the last workers are still collected after they have gone.
            dismissed = workers.is_empty();
            waiting.extend((!dismissed).then(|| results.recv_timeout(POLL).ok()).flatten());
            waiting.extend(results.try_iter());
            waiting.extend(self.dismiss(&mut workers));
            self.add_up(&mut tally, &mut waiting)?;
            if self.search.limits.time.is_some_and(|limit| started.elapsed() >= limit) {
                self.horizon.fetch_min(self.next_run.load(SeqCst).max(1), SeqCst);
            }
            progress(Progress { runs: tally.runs, frames: tally.frames, shrinking: false });
        }
        Ok(tally)
    }

    fn hire(self: &Arc<Self>, results: Sender<(u64, Played)>) -> Result<Worker, Error> {
        let case = SharedCase::new(Case::new::<G>(Setup::default(), Vec::new()));
        let desk = Arc::new(Desk { probe: Probe::default(), run: 0.into(), case });
        let (shared, own_desk) = (Arc::clone(self), Arc::clone(&desk));
        let thread = game_thread().spawn(move || shared.work(&own_desk, &results));
        let watchdog = Watchdog::new(self.search.hang_timeout);
        Ok(Worker { desk, watchdog, thread: thread.map_err(Error::thread)? })
    }

    /// Lets go of the workers that have finished or hang, and returns the hangs.
    fn dismiss(&self, workers: &mut Vec<Worker>) -> Vec<(u64, Played)> {
        for worker in workers.extract_if(.., |worker| worker.thread.is_finished()) {
            worker.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
        let mut hangs = Vec::new();
        workers.retain_mut(|Worker { desk, watchdog, .. }| {
            let Some(finding) = watchdog.look(&desk.probe) else { return true };
            let run = desk.run.load(SeqCst);
            self.horizon.fetch_min(run + 1, SeqCst);
            hangs.push((run, Played::Failed(Evidence { case: desk.case.read().clone(), finding })));
            false
        });
        hangs
    }

    fn add_up(&self, tally: &mut Tally, waiting: &mut BTreeMap<u64, Played>) -> Result<(), Error> {
        while tally.runs < self.horizon.load(SeqCst)
            && let Some(played) = waiting.remove(&tally.runs)
        {
            tally.runs += 1;
            match played {
                Played::Passed { frames, reached } => {
                    tally.frames += frames;
                    tally.reached.extend(reached);
                }
                Played::Failed(evidence) => tally.failure = Some(evidence),
                Played::Unable(error) => return Err(error),
            }
            // A game that is over from the start has no live frames, and must still stop.
            if self.search.limits.frames.is_some_and(|most| tally.frames.max(tally.runs) >= most) {
                self.horizon.fetch_min(tally.runs, SeqCst);
            }
        }
        Ok(())
    }

    fn work(&self, desk: &Desk, results: &Sender<(u64, Played)>) {
        let mut trial = Trial::new(&self.search.subject, &self.search.checks, &desk.probe);
        loop {
            let run = self.next_run.fetch_add(1, SeqCst);
            if run >= self.horizon.load(SeqCst) {
                return;
            }
            desk.run.store(run, SeqCst);
            let played = self.play(run, &mut trial, desk).unwrap_or_else(|stop| {
                self.horizon.fetch_min(run + 1, SeqCst);
                match stop {
                    Stop::Found(finding) => {
                        Played::Failed(Evidence { case: desk.case.read().clone(), finding })
                    }
                    Stop::Unable(error) => Played::Unable(error),
                }
            });
            let _ = results.send((run, played));
        }
    }

    fn play(&self, run: u64, trial: &mut Trial<'_, G>, desk: &Desk) -> Result<Played, Stop> {
        let route = trial.guarded(|trial| self.steer(run, trial, desk))?;
        let (deck, started) = (&self.search.deck, Instant::now());
        let mut trace = trial.guarded(|trial| deck.play(run, route, trial, &desk.case))?;
        let case = desk.case.read();
        trial.compare(&case, &mut trace, &self.checks_for(run, &case), started.elapsed())?;
        Ok(Played::Passed { frames: trace.live_frames, reached: trace.reached })
    }

    /// The inputs that a run starts with, if it is steered and its scout has found something.
    fn steer(
        &self,
        run: u64,
        trial: &Trial<'_, G>,
        desk: &Desk,
    ) -> Result<Option<Recording>, Stop> {
        let is_wanted = || {
            desk.probe.beat();
            run < self.horizon.load(SeqCst)
        };
        let scout = Lanes::steers(run).then(|| self.lanes.take(run, is_wanted)).flatten();
        let Some(mut scout) = scout else { return Ok(None) };
        let rng = &mut Rng::stream(!self.search.deck.seed, run);
        let route = scout.explore(&self.search.deck, trial, &desk.case, rng)?;
        self.lanes.give_back(run, scout);
        Ok(route)
    }

    fn checks_for(&self, run: u64, case: &Case) -> Vec<Check> {
        let enabled = self.search.checks.enabled.iter().copied().filter(|c| c.plays_again());
        let rota: Vec<_> = enabled.clone().filter(|check| !EVERY_RUN.contains(check)).collect();
        let stride = if run < EARLY_RUNS { 1 } else { LATE_STRIDE };
        let turn = (run / stride).checked_rem(rota.len() as u64).map(|turn| rota[turn as usize]);
        let turn = turn.filter(|_| run.is_multiple_of(stride));
        let due = |check: &Check| {
            run < THOROUGH_RUNS
                || EVERY_RUN.contains(check)
                || turn == Some(*check)
                || *check == Check::SecondRun && case.pause_ms() > 0
        };
        enabled.filter(due).collect()
    }
}
