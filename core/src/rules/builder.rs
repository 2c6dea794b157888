use std::sync::Arc;

use super::{Problems, Rules, compile};
use crate::def::{Definitions, Fingerprint, Meaning};
use crate::extend::Registry;
use crate::{Behaviour, Digest};

/// Gathers definitions and the game's own code, and compiles them into [`Rules`].
///
/// The game's code is registered under names that content refers to; see [`extend`](crate::extend).
#[derive(Debug, Default)]
pub struct RulesBuilder {
    definitions: Definitions,
    behaviour: Behaviour,
    included: Vec<(String, Digest)>,
    pub(crate) registry: Registry,
}

impl RulesBuilder {
    /// Starts from these definitions, under the latest behaviour.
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

    /// Plays under another behaviour version.
    pub fn behaviour(&mut self, behaviour: Behaviour) -> &mut Self {
        self.behaviour = behaviour;
        self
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
        let mut tables = compile::tables(&self.definitions, self.registry)?;
        tables.behaviour = self.behaviour;

        // Declaring an ancestor that is implied anyway changes nothing.
        let tags = &tables.names.tags;
        self.definitions.tags = tags.iter().map(|tag| tags.name(tag).to_owned()).collect();
        let mut fingerprint = Fingerprint::new(tables.names.tick_rate);
        self.behaviour.number().write(&mut fingerprint);
        self.definitions.write(&mut fingerprint);
        let included = self.included.iter().map(|(name, digest)| format!("{name} {digest}"));
        fingerprint.set("game tables", &included.collect::<Vec<_>>());
        tables.id = fingerprint.digest();
        Ok(Rules(Arc::new(tables)))
    }
}
