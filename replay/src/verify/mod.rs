//! Playing a replay again from its start, and believing nothing that it says.

mod report;
mod run;
mod verifier;

use std::io::{self, Read};
use std::ops::ControlFlow;
use std::sync::Arc;

use hitstop_core::{Digest, Simulation};

pub use report::Report;
pub use verifier::{Frame, Verifier};

use crate::budget::Budget;
use crate::format::pump;
use crate::rules::RulesCache;

/// Verifies a replay under the rules inside it, in constant memory. It fails only if `source` does.
pub fn verify<G: Simulation>(source: impl Read) -> io::Result<Report> {
    VerifyOptions::<G>::new().verify(source)
}

/// How to verify. Share one between files and threads: replays that embed the same content then
/// compile it once.
#[must_use]
pub struct VerifyOptions<G: Simulation> {
    pinned: Option<Digest>,
    budget: Budget,
    cache: Arc<RulesCache<G>>,
}

impl<G: Simulation> VerifyOptions<G> {
    /// Accepts whatever rules a replay holds, within the limits on work and memory.
    pub fn new() -> Self {
        Self { pinned: None, budget: Budget::new(false), cache: Arc::new(RulesCache::new()) }
    }

    /// Pins the rules: a replay with another [rules id](Simulation::rules_id) is
    /// [`OtherRules`](crate::Verdict::OtherRules). Whoever ranks results needs this.
    pub fn with_rules_id(mut self, rules_id: Digest) -> Self {
        self.pinned = Some(rules_id);
        self
    }

    /// Lifts the limits on work and on the content's memory, for files that are trusted.
    pub fn with_trusted(mut self, trusted: bool) -> Self {
        self.budget = Budget::new(trusted);
        // A clone must not find here what its own limits would refuse.
        self.cache = Arc::new(RulesCache::new());
        self
    }

    /// Verifies a replay, in constant memory. It fails only if `source` does.
    pub fn verify(&self, source: impl Read) -> io::Result<Report> {
        let mut verifier = self.verifier();
        pump(source, |piece| {
            verifier.push(piece);
            verifier.catch_up();
            if verifier.is_rejected() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        Ok(verifier.finish())
    }

    /// A verifier for bytes that have yet to arrive.
    pub fn verifier(&self) -> Verifier<G> {
        Verifier::with_options(self.clone())
    }
}

impl<G: Simulation> Clone for VerifyOptions<G> {
    fn clone(&self) -> Self {
        Self { pinned: self.pinned, budget: self.budget.clone(), cache: Arc::clone(&self.cache) }
    }
}

impl<G: Simulation> Default for VerifyOptions<G> {
    fn default() -> Self {
        Self::new()
    }
}
