//! Where the layers meet: definitions and the game's code go in, and rules come out.

use std::sync::Arc;

use crate::def::{Definitions, Fingerprint, Meaning};
use crate::extend::Registry;
use crate::rules::compile::{self, Host};
use crate::{Behaviour, Digest, Problems, Rules};

/// Gathers definitions and the game's own code, and compiles them into [`Rules`].
///
/// The game's code is registered under names that content refers to; see [`extend`](crate::extend).
#[derive(Debug, Default)]
pub struct RulesBuilder {
    definitions: Definitions,
    behaviour: Option<Behaviour>,
    included: Vec<(String, Digest)>,
    pub(crate) registry: Registry,
}

impl RulesBuilder {
    /// Starts from these definitions.
    ///
    /// Rules that are told no [behaviour](Self::with_behaviour) play under the first, so that a
    /// game which never passes a version on keeps its replays whichever release builds it.
    pub fn new(definitions: Definitions) -> Self {
        Self { definitions, ..Self::default() }
    }

    /// The definitions so far.
    pub fn definitions(&self) -> &Definitions {
        &self.definitions
    }

    /// The definitions so far, to add to.
    pub fn definitions_mut(&mut self) -> &mut Definitions {
        &mut self.definitions
    }

    /// Plays under this behaviour version, unless `[game] behaviour` names an earlier one. In
    /// [`Simulation::load`](crate::Simulation::load), pass that of the content.
    #[must_use]
    pub fn with_behaviour(mut self, behaviour: Behaviour) -> Self {
        self.behaviour(behaviour);
        self
    }

    /// [`with_behaviour`](Self::with_behaviour), in place.
    pub fn behaviour(&mut self, behaviour: Behaviour) -> &mut Self {
        self.behaviour = Some(behaviour);
        self
    }

    /// The behaviour version that the rules will play under, for declarations that depend on it.
    pub fn plays_under(&self) -> Behaviour {
        let kept = self.definitions.game.behaviour.and_then(Behaviour::new);
        kept.into_iter().chain(self.behaviour).min().unwrap_or(Behaviour::FIRST)
    }

    /// Makes the game's own tables part of the rules id. Set the tick rate first.
    pub fn include(&mut self, name: &str, tables: &impl Meaning) -> &mut Self {
        let mut fingerprint = Fingerprint::new(self.definitions.game.tick_rate);
        tables.write(&mut fingerprint);
        self.included.push((name.to_owned(), fingerprint.digest()));
        self
    }

    /// Resolves every name, checks every definition and compiles them, or reports every problem.
    pub fn build(mut self) -> Result<Rules, Problems> {
        let behaviour = self.plays_under();
        let host = Host {
            calculators: self.registry.calculator_names(),
            bind: |names: &_, report: &mut _| self.registry.bind(names, report),
            state_bytes: crate::world::reserved_bytes,
        };
        let mut tables = compile::tables(&self.definitions, behaviour, host)?;

        // The id has the version that is played, however that was chosen.
        self.definitions.game.behaviour = None;
        // Declaring an ancestor that is implied anyway changes nothing.
        let tags = &tables.names.tags;
        self.definitions.tags = tags.iter().map(|tag| tags.name(tag).to_owned()).collect();
        let mut fingerprint = Fingerprint::new(tables.names.tick_rate);
        behaviour.number().write(&mut fingerprint);
        self.definitions.write(&mut fingerprint);
        let included = self.included.iter().map(|(name, digest)| format!("{name} {digest}"));
        fingerprint.set("game tables", &included.collect::<Vec<_>>());
        tables.id = fingerprint.digest();
        Ok(Rules(Arc::new(tables)))
    }
}
