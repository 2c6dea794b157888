//! Playing a replay again from its start, and believing nothing that it says.

mod json;
mod report;
mod run;
mod source;
mod verifier;

use std::io::{self, Read};
use std::ops::ControlFlow;
use std::sync::Arc;

use hitstop_core::{Behaviour, BuildError, Content, Digest, Simulation};

pub use report::Report;
pub(crate) use source::PinnedContent;
use source::{EmbeddedContent, not_pinned};
pub use verifier::{Frame, Verifier};

use crate::budget::Budget;
use crate::format::{Packed, pump};
use crate::{Header, Rejection, rules};

/// Verifies a replay under the rules inside it, in constant memory. It fails only if `source` does.
pub fn verify<G: Simulation>(source: impl Read) -> io::Result<Report> {
    VerifyOptions::<G>::new().verify(source)
}

/// How to verify. Share one between files and threads, so that the same content is compiled once.
#[must_use]
pub struct VerifyOptions<G: Simulation> {
    pinned_id: Option<Digest>,
    pinned: Option<Arc<PinnedContent<G>>>,
    embedded: Arc<EmbeddedContent<G>>,
    trusted: bool,
}

impl<G: Simulation> VerifyOptions<G> {
    /// Accepts whatever rules a replay holds, within the limits on work and memory.
    pub fn new() -> Self {
        let embedded = Arc::new(EmbeddedContent::new());
        Self { pinned_id: None, pinned: None, embedded, trusted: false }
    }

    /// Pins the content: every replay is played by it, under the replay's behaviour version, and a
    /// replay's own content is never opened. One with another [rules id](Simulation::rules_id) is
    /// [`OtherRules`](crate::Verdict::OtherRules). The content may take any memory, and an hour's
    /// frames whatever work its rules allow.
    pub fn with_content(mut self, content: Content) -> Result<Self, BuildError> {
        self.pinned = Some(Arc::new(PinnedContent::new(content)?));
        Ok(self)
    }

    /// Accepts only a replay with this [rules id](Simulation::rules_id), or one of an earlier
    /// behaviour version whose content has this id today. It still plays the replay's own content,
    /// so prefer [`with_content`](Self::with_content) for uploads.
    pub fn with_rules_id(mut self, rules_id: Digest) -> Self {
        self.pinned_id = Some(rules_id);
        self
    }

    /// Lifts the limits on work and on the content's memory, for files that are trusted.
    pub fn with_trusted(mut self, trusted: bool) -> Self {
        self.trusted = trusted;
        // A clone must not find here what its own limits would refuse.
        self.embedded = Arc::new(EmbeddedContent::new());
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

    pub(crate) fn pinned(&self) -> Option<&PinnedContent<G>> {
        self.pinned.as_deref()
    }

    /// Refuses what the header alone rules out.
    fn check_header(&self, header: &Header) -> Result<(), Rejection> {
        rules::check_game::<G>(header)?;
        if let Some(pinned) = &self.pinned {
            pinned.rules_for(header)?;
        }
        match self.pinned_id {
            Some(id) if id != header.rules_id && header.behaviour == Behaviour::LATEST => {
                Err(not_pinned(header, id))
            }
            _ => Ok(()),
        }
    }

    /// The rules to play a replay by.
    fn rules(&self, header: &Header, content: Packed<'_>) -> Result<Arc<G::Rules>, Rejection> {
        let own = |behaviour| self.embedded.rules(content, behaviour, &self.budget(header));
        if let Some(id) = self.pinned_id.filter(|&id| id != header.rules_id) {
            let today = match &self.pinned {
                Some(pinned) => pinned.own().ok().map(|(rules, _)| rules),
                None => own(Behaviour::LATEST).ok(),
            };
            if today.is_none_or(|rules| G::rules_id(&rules) != id) {
                return Err(not_pinned(header, id));
            }
        }
        match &self.pinned {
            Some(pinned) => pinned.rules_for(header),
            None => own(header.behaviour),
        }
    }

    fn budget(&self, header: &Header) -> Budget {
        match self.pinned {
            Some(_) if !self.trusted => Budget::pinned(header.tick_rate),
            _ => Budget::new(self.trusted),
        }
    }
}

impl<G: Simulation> Clone for VerifyOptions<G> {
    fn clone(&self) -> Self {
        Self { pinned: self.pinned.clone(), embedded: Arc::clone(&self.embedded), ..*self }
    }
}

impl<G: Simulation> Default for VerifyOptions<G> {
    fn default() -> Self {
        Self::new()
    }
}
