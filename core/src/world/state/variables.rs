//! An ability's variables. They take no room until one is written.

use super::actor::Actor;
use super::records::{Run, Variables};
use crate::rules::Tables;
use crate::serial::{RunSerial, Serial};
use crate::{AbilityId, Num};

impl Actor {
    pub(crate) fn variables_of<'a>(&'a self, rules: &'a Tables, run: &Run) -> &'a [Num] {
        match self.variables_place(run.ability, owner(rules, run)) {
            Ok(place) => &self.variables[place].values,
            Err(_) => &rules.abilities[run.ability.index()].variables,
        }
    }

    /// Sets a variable, unless the run is over.
    pub(crate) fn set_variable(&mut self, rules: &Tables, run: RunSerial, index: u8, value: Num) {
        let Some(run) = self.run(run) else { return };
        let (ability, run) = (run.ability, owner(rules, run));
        let place = self.variables_place(ability, run).unwrap_or_else(|place| {
            let values = rules.abilities[ability.index()].variables;
            self.variables.insert(place, Variables { run, ability, padding: 0, values });
            place
        });
        self.variables[place].values[usize::from(index)] = value.settle();
    }

    /// Where they are, or would go.
    fn variables_place(&self, ability: AbilityId, run: RunSerial) -> Result<usize, usize> {
        self.variables.binary_search_by_key(&(ability, run), |held| (held.ability, held.run))
    }
}

/// The run that the variables belong to, or none if they last between runs.
fn owner(rules: &Tables, run: &Run) -> RunSerial {
    if rules.abilities[run.ability.index()].per_execution { run.serial } else { RunSerial::NONE }
}
