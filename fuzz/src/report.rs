use std::fmt;

use crate::failure::plural;
use crate::unreached::summary;
use crate::{Check, Failure};

/// How far a search has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The runs that are done.
    pub runs: u64,
    /// Their frames of live play.
    pub frames: u64,
    /// Whether a run has failed and is being shrunk.
    pub shrinking: bool,
}

/// What a search did and found. It displays as text of several lines.
///
/// Unless a time limit ended the search, it depends on the seed and not on the number of threads.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The seed that decided every run.
    pub seed: u64,
    /// How many saved cases were played, a failing one included.
    pub cases: u64,
    /// How many runs were played, a failing one included.
    pub runs: u64,
    /// The frames of the runs that passed. Each counts once, however many checks played it again,
    /// and none counts that came after its match had ended.
    pub frames: u64,
    /// The checks in force. Those that were skipped, or that cannot be made, are missing.
    pub checks: Vec<Check>,
    /// The game's [features](hitstop_core::Simulation::features) that no run reached. The text
    /// sums up a long list.
    pub unreached: Vec<String>,
    /// The first failure.
    pub failure: Option<Failure>,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(failure) = &self.failure {
            return failure.fmt(f);
        }
        let cases = plural(self.cases, "saved case");
        let runs = format!(
            "{} of seed {} ({} of live play)",
            plural(self.runs, "run"),
            self.seed,
            plural(self.frames, "frame")
        );
        match (self.cases, self.runs) {
            (0, _) => write!(f, "No failure in {runs}.")?,
            (_, 0) => write!(f, "No failure in {cases}.")?,
            _ => write!(f, "No failure in {cases} and {runs}.")?,
        }
        let others: Vec<_> =
            Check::ALL.iter().copied().filter(|check| !self.checks.contains(check)).collect();
        let names = |checks: &[Check]| checks.iter().map(|c| c.name()).collect::<Vec<_>>();
        write!(f, "\nChecked: {}", names(&self.checks).join(", "))?;
        if !others.is_empty() {
            write!(f, "\nNot checked: {}", names(&others).join(", "))?;
        }
        if !self.unreached.is_empty() {
            write!(f, "\nNo run reached:")?;
        }
        summary(&self.unreached).iter().try_for_each(|line| write!(f, "\n  {line}"))
    }
}
