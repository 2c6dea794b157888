//! Playing one case: straight first, then once more for each check.

mod disturb;
mod process;
mod replay;
mod straight;

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use hitstop_core::{BuildError, Content, Input, Setup, Simulation};

pub use process::SecondProcess;
pub(crate) use process::{Program, is_second_process, serve_if_asked};
pub(crate) use replay::record;
pub(crate) use straight::{Straight, Trace};

use crate::failure::Finding;
use crate::watch::{Probe, catch};
use crate::{Case, Check, Error};

/// A game under test, and what is asked of it. Every thread shares one.
pub(crate) struct Subject<G: Simulation> {
    pub content: Content,
    pub rules: G::Rules,
    /// The same content loaded again, because a loader can be nondeterministic too.
    pub rules_again: G::Rules,
    pub players: usize,
}

impl<G: Simulation> Subject<G> {
    pub(crate) fn load(content: Content) -> Result<Self, BuildError> {
        let (rules, rules_again) = (G::load(&content)?, G::load(&content)?);
        Ok(Self { players: G::players(&rules).into(), content, rules, rules_again })
    }
}

/// The checks in force.
#[derive(Clone, Debug, Default)]
pub(crate) struct Checks {
    /// In the order of [`Check::EVERY`].
    pub enabled: Vec<Check>,
    /// What to start for the checks that need another process.
    pub programs: BTreeMap<Check, Program>,
}

/// Why a trial ended early.
#[derive(Debug)]
pub(crate) enum Stop {
    Found(Finding),
    Unable(Error),
}

impl From<Finding> for Stop {
    fn from(finding: Finding) -> Self {
        Self::Found(finding)
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Unable(error)
    }
}

/// One thread's means of playing cases.
pub(crate) struct Trial<'a, G: Simulation> {
    pub subject: &'a Subject<G>,
    pub checks: &'a Checks,
    pub probe: &'a Probe,
    children: BTreeMap<Check, process::Child>,
}

impl<'a, G: Simulation> Trial<'a, G> {
    pub(crate) fn new(subject: &'a Subject<G>, checks: &'a Checks, probe: &'a Probe) -> Self {
        Self { subject, checks, probe, children: BTreeMap::new() }
    }

    /// Plays `case` straight, then for each of `checks`.
    pub(crate) fn examine(&mut self, case: &Case, checks: &[Check]) -> Result<Trace<G>, Stop> {
        let started = Instant::now();
        let mut trace = self.guarded(|trial| {
            let mut straight = Straight::start(trial, &case.setup)?;
            case.frames.iter().try_for_each(|frame| straight.step(&frame.inputs))?;
            Ok(straight.finish())
        })?;
        self.compare(case, &mut trace, checks, started.elapsed())?;
        Ok(trace)
    }

    /// Plays `case` for each of `checks`, against a straight run that took `straight_time`.
    pub(crate) fn compare(
        &mut self,
        case: &Case,
        trace: &mut Trace<G>,
        checks: &[Check],
        straight_time: Duration,
    ) -> Result<(), Stop> {
        for &check in checks.iter().filter(|check| check.plays_again()) {
            let extra = match check {
                // These play a whole match between two signs of life.
                Check::Process | Check::Against | Check::Replay => straight_time * 50,
                Check::SecondRun => Duration::from_millis(case.pause_ms()),
                _ => Duration::ZERO,
            };
            self.probe.begin(check, extra);
            self.guarded(|trial| trial.play_again(check, case, trace))?;
        }
        Ok(())
    }

    fn play_again(&mut self, check: Check, case: &Case, trace: &mut Trace<G>) -> Result<(), Stop> {
        match check {
            Check::SecondRun => Ok(self.second_run(case, trace)?),
            Check::Observer => Ok(self.observers(case, trace)?),
            Check::Rollback => Ok(self.rollbacks(case, trace)?),
            Check::Encoding => Ok(self.decodings(case, trace)?),
            Check::Thread => self.other_thread(case, trace),
            Check::Process | Check::Against => self.other_process(check, case, trace),
            Check::Replay => Ok(self.replay(case, trace)?),
            Check::Symmetry => Ok(self.mirrored(case)?),
            Check::Panic | Check::Hang | Check::Fault | Check::Invariant => Ok(()),
        }
    }

    /// Runs `body`, and makes a finding of a panic.
    pub(crate) fn guarded<T>(
        &mut self,
        body: impl FnOnce(&mut Self) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        catch(|| body(self)).unwrap_or_else(|text| {
            let message = format!("it panicked {}: {text}", self.probe.during().setting());
            Err(self.probe.finding(Check::Panic, message).into())
        })
    }

    /// A finding of the check that is under way.
    fn finding(&self, message: impl Into<String>) -> Finding {
        self.probe.finding(self.probe.during(), message)
    }

    /// Builds a match from a setup that the straight run has accepted.
    pub(crate) fn build(&self, rules: &G::Rules, setup: &Setup) -> Result<G, Finding> {
        G::new(rules, setup).map_err(|error| self.finding(format!("the setup is refused: {error}")))
    }
}

/// Steps a game without allocating for its inputs.
#[derive(Default)]
pub(crate) struct Pad<I>(Vec<I>);

impl<I: Input> Pad<I> {
    pub(crate) fn load(&mut self, row: &[u64]) -> &mut [I] {
        self.0.clear();
        self.0.extend(row.iter().map(|&bits| I::from_bits(bits)));
        &mut self.0
    }
}
