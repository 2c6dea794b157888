//! Where the layers meet: definitions and the game's code go in, and rules come out.

use std::sync::Arc;

use crate::def::{Definitions, Fingerprint, Meaning, Resolutions};
use crate::extend::Registry;
use crate::names::{Names, TableNotes};
use crate::rules::compile::{self, Host};
use crate::{Behaviour, Digest, Fix, Problems, Rules};

/// Gathers definitions and the game's own code, and compiles them into [`Rules`].
///
/// The game's code is registered under names that content refers to; see [`extend`](crate::extend).
#[derive(Debug, Default)]
pub struct RulesBuilder {
    definitions: Definitions,
    behaviour: Option<Behaviour>,
    included: Vec<Included>,
    notes: TableNotes,
    memory_limit: Option<u64>,
    pub(crate) registry: Registry,
}

/// Some of the game's own tables, hashed both ways, since the version may be chosen later.
#[derive(Debug)]
struct Included {
    name: String,
    spelling: Digest,
    meaning: Digest,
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

    /// For a loader of untrusted content: refuses capacities under which a world could take more
    /// than this many bytes. The limit is 1 GiB unless set, and never under 64 MiB.
    pub fn limit_memory(&mut self, bytes: u64) -> &mut Self {
        self.memory_limit = Some(bytes);
        self
    }

    /// The behaviour version that the rules will play under, for declarations that depend on it.
    pub fn plays_under(&self) -> Behaviour {
        let kept = self.definitions.game.behaviour.and_then(Behaviour::new);
        kept.into_iter().chain(self.behaviour).min().unwrap_or(Behaviour::FIRST)
    }

    /// Makes the game's own tables part of the rules id. Set the tick rate first.
    ///
    /// The compiler does not see them, so their text counts as it is written, except for the case of
    /// the names that are defined so far. Where two spellings mean the same to the game, include one
    /// form of them. If the game looks up a name that content may lack, include whether it is there.
    pub fn include(&mut self, name: &str, tables: &impl Meaning) -> &mut Self {
        let tick_rate = self.definitions.game.tick_rate;
        let [spelling, meaning] =
            [None, Some(Resolutions::default().with_names(declared(&self.definitions)))].map(
                |resolved| {
                    let mut fingerprint = Fingerprint::new(tick_rate, resolved);
                    tables.write(&mut fingerprint);
                    fingerprint.digest()
                },
            );
        self.included.push(Included { name: name.to_owned(), spelling, meaning });
        self
    }

    /// For a loader of tables: gives a curve another name, unless a curve has that name already.
    pub fn alias_curve(&mut self, alias: &str, curve: &str) -> &mut Self {
        self.notes.curve_aliases.push((alias.to_owned(), curve.to_owned()));
        self
    }

    /// For a loader of tables: gives some columns of a row another name, unless a row has that
    /// name already.
    pub fn alias_row(&mut self, alias: &str, row: &str, columns: Vec<String>) -> &mut Self {
        self.notes.row_aliases.push((alias.to_owned(), row.to_owned(), columns));
        self
    }

    /// For a loader of tables: makes `why` the error for whatever reads a cell that has no number.
    pub fn unreadable_cell(&mut self, row: &str, column: &str, why: &str) -> &mut Self {
        self.notes.unreadable.push((row.to_owned(), column.to_owned(), why.to_owned()));
        self
    }

    /// Resolves every name, checks every definition and compiles them, or reports every problem.
    pub fn build(self) -> Result<Rules, Problems> {
        let behaviour = self.plays_under();
        let Self { mut definitions, included, notes, memory_limit, registry, .. } = self;
        let host = Host {
            calculators: registry.calculator_names(),
            functions: registry.functions.clone(),
            bind: |names: &_, report: &mut _| registry.bind(names, report),
            state_bytes: crate::world::reachable_bytes,
            memory_limit,
        };
        let (mut tables, resolved) = compile::tables(&definitions, &notes, behaviour, host)?;
        tables.id = rules_id(&mut definitions, &tables.names, resolved, &included);
        Ok(Rules(Arc::new(tables)))
    }
}

/// The names that a reference must spell exactly.
fn declared(definitions: &Definitions) -> impl Iterator<Item = &String> {
    let Definitions { attributes, actor, effect, ability, .. } = definitions;
    let sets = attributes.iter().flat_map(|(set, all)| all.keys().chain([set]));
    sets.chain(actor.keys()).chain(effect.keys()).chain(ability.keys())
}

fn rules_id(
    definitions: &mut Definitions,
    names: &Names,
    resolved: Resolutions,
    included: &[Included],
) -> Digest {
    // The id has the version that is played, however that was chosen.
    definitions.game.behaviour = None;
    // Declaring an ancestor that is implied anyway changes nothing.
    let tags = &names.tags;
    definitions.tags = tags.iter().map(|tag| tags.name(tag).to_ascii_lowercase()).collect();

    let resolved = resolved.with_names(declared(definitions));
    let by_meaning = names.behaviour.has(Fix::CompiledRulesId);
    let mut fingerprint = Fingerprint::new(names.tick_rate, by_meaning.then_some(resolved));
    names.behaviour.number().write(&mut fingerprint);
    definitions.write(&mut fingerprint);
    let line = |tables: &Included| {
        format!("{} {}", tables.name, if by_meaning { tables.meaning } else { tables.spelling })
    };
    fingerprint.set("game tables", &included.iter().map(line).collect::<Vec<_>>());
    fingerprint.digest()
}
