//! An ability's variables. They take no room until one is written.
//!
//! An actor keeps them as plain words: a [`VariablesOwner`], then one word for each variable of
//! that ability, in order of owner.

use std::ops::Range;

use super::actor::Actor;
use super::records::{Run, VariablesOwner};
use crate::rules::Tables;
use crate::serial::{RunSerial, Serial};
use crate::{AbilityId, Num};

impl VariablesOwner {
    pub(crate) fn new(ability: AbilityId, run: RunSerial) -> Self {
        Self { ability, padding: 0, run }
    }

    #[inline]
    fn of(rules: &Tables, run: &Run) -> Self {
        let per_execution = rules.abilities[run.ability.index()].per_execution;
        Self::new(run.ability, if per_execution { run.serial } else { RunSerial::NONE })
    }
}

/// Each owner in an actor's words, and its values.
pub(crate) fn variables<'a>(
    rules: &'a Tables,
    words: &'a [u64],
) -> impl Iterator<Item = (VariablesOwner, &'a [Num])> {
    spans(rules, words).map(|(owner, span)| (owner, bytemuck::cast_slice(&words[span])))
}

/// Each owner, and where its values lie.
#[inline]
fn spans<'a>(
    rules: &'a Tables,
    words: &'a [u64],
) -> impl Iterator<Item = (VariablesOwner, Range<usize>)> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let (owner, start): (VariablesOwner, _) = (bytemuck::cast(*words.get(next)?), next + 1);
        next = start + rules.abilities[owner.ability.index()].variables.len();
        Some((owner, start..next))
    })
}

impl Actor {
    #[inline]
    pub(crate) fn variables_of<'a>(&'a self, rules: &'a Tables, run: &Run) -> &'a [Num] {
        let initial = &rules.abilities[run.ability.index()].variables;
        if initial.is_empty() {
            return initial;
        }
        let wanted = VariablesOwner::of(rules, run);
        let found = variables(rules, &self.variables).find(|&(owner, _)| owner == wanted);
        found.map_or(initial, |(_, values)| values)
    }

    /// Sets a variable, unless the run is over.
    pub(crate) fn set_variable(&mut self, rules: &Tables, run: RunSerial, index: u8, value: Num) {
        let Some(wanted) = self.run(run).map(|run| VariablesOwner::of(rules, run)) else { return };
        let next = spans(rules, &self.variables).find(|&(owner, _)| owner >= wanted);
        let header = next.as_ref().map_or(self.variables.len(), |(_, span)| span.start - 1);
        if next.is_none_or(|(owner, _)| owner != wanted) {
            let initial = &rules.abilities[wanted.ability.index()].variables;
            self.push_variables(wanted, initial);
            self.variables[header..].rotate_right(1 + initial.len());
        }
        self.variables[header + 1 + usize::from(index)] = bytemuck::cast(value.settle());
    }

    pub(crate) fn push_variables(&mut self, owner: VariablesOwner, values: &[Num]) {
        self.variables.push(bytemuck::cast(owner));
        self.variables.extend_from_slice(bytemuck::cast_slice(values));
    }

    /// Drops the variables whose owner passes `test`.
    #[inline]
    pub(crate) fn drop_variables(&mut self, rules: &Tables, test: impl Fn(VariablesOwner) -> bool) {
        loop {
            let found = spans(rules, &self.variables).find(|&(owner, _)| test(owner));
            let Some((_, span)) = found else { return };
            self.variables.drain(span.start - 1..span.end);
        }
    }
}
