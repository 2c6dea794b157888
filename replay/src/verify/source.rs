//! Which rules a verifier plays a replay by: its own, or pinned ones.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use hitstop_core::{Behaviour, BuildError, Content, Digest, Simulation};

use crate::budget::Budget;
use crate::format::Packed;
use crate::{Header, Rejection, rules};

/// Content that the verifier's owner chose, compiled once for each behaviour version.
pub(crate) struct PinnedContent<G: Simulation> {
    content: Content,
    loaded: Mutex<BTreeMap<Behaviour, Loaded<G>>>,
}

type Loaded<G> = Result<Arc<<G as Simulation>::Rules>, BuildError>;

impl<G: Simulation> PinnedContent<G> {
    /// Fails only if it loads under no version, since it may be there for old replays alone.
    pub(super) fn new(content: Content) -> Result<Self, BuildError> {
        let pinned = Self { content, loaded: Mutex::default() };
        let mut earlier = (1..pinned.content.behaviour().number()).filter_map(Behaviour::new);
        match pinned.own() {
            Err(error) if earlier.all(|behaviour| pinned.load(behaviour).is_err()) => Err(error),
            _ => Ok(pinned),
        }
    }

    /// The rules that a new match of this content has, and their behaviour version.
    pub(crate) fn own(&self) -> Result<(Arc<G::Rules>, Behaviour), BuildError> {
        let rules = self.load(self.content.behaviour())?;
        let behaviour = G::behaviour(&rules).unwrap_or(self.content.behaviour());
        Ok((rules, behaviour))
    }

    /// The rules under a replay's version, if they are those that it was played by.
    pub(super) fn rules_for(&self, header: &Header) -> Result<Arc<G::Rules>, Rejection> {
        let rules = self.load(header.behaviour).map_err(|error| {
            Rejection::other_rules(format!(
                "it was played under behaviour {}, in which the pinned content does not load: {error}",
                header.behaviour
            ))
        })?;
        match G::rules_id(&rules) {
            pinned if pinned == header.rules_id => Ok(rules),
            pinned => Err(not_pinned(header, pinned)),
        }
    }

    fn load(&self, behaviour: Behaviour) -> Loaded<G> {
        let mut loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        let load = || G::load(&self.content.clone().with_behaviour(behaviour)).map(Arc::new);
        loaded.entry(behaviour).or_insert_with(load).clone()
    }
}

/// Compiles the content inside replays, and keeps the last rules of each behaviour version. A
/// folder of replays mostly embeds the same content, and compiling it can take as long as a match.
pub(super) struct EmbeddedContent<G: Simulation>(Mutex<BTreeMap<Behaviour, Compiled<G>>>);

/// The digest of a content block, and its rules.
type Compiled<G> = (Digest, Arc<<G as Simulation>::Rules>);

impl<G: Simulation> EmbeddedContent<G> {
    pub(super) fn new() -> Self {
        Self(Mutex::default())
    }

    pub(super) fn rules(
        &self,
        content: Packed<'_>,
        behaviour: Behaviour,
        budget: &Budget,
    ) -> Result<Arc<G::Rules>, Rejection> {
        let digest = Digest::of(content.payload);
        let kept = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, rules)) = kept().get(&behaviour).filter(|(cached, _)| *cached == digest) {
            return Ok(Arc::clone(rules));
        }
        let rules = Arc::new(rules::compile::<G>(content.content(behaviour)?, budget)?);
        kept().insert(behaviour, (digest, Arc::clone(&rules)));
        Ok(rules)
    }
}

pub(super) fn not_pinned(header: &Header, pinned: Digest) -> Rejection {
    Rejection::other_rules(format!(
        "it was played under rules {:.16}, and the pinned rules are {pinned:.16}",
        header.rules_id
    ))
}
