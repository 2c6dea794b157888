//! The compiler's part in the rules id. It records what each text resolves to, or, where the id
//! hashes spelling, warns of names through which content that plays otherwise can share it.

use std::collections::BTreeMap;

use super::Compiler;
use crate::def::{Definitions, Formula, Path, Text};
use crate::formula::{self, Compiled};
use crate::rules::NameList;
use crate::rules::extensions::Parameter;
use crate::{Fix, Segment};

impl Compiler<'_> {
    /// Has the text at the present path hashed as its `meaning`, or as a key left out for `None`.
    pub(super) fn record(&mut self, text: Text<'_>, meaning: impl FnOnce() -> Option<String>) {
        if self.names.behaviour.has(Fix::CompiledRulesId) {
            let mut path = Path::default();
            self.report.path.iter().for_each(|segment| match segment {
                Segment::Key(key) => path.push(key),
                Segment::Index(index) => path.push(index),
            });
            self.resolved.record(path, text, meaning());
        }
    }

    /// Records a name whose case means nothing.
    pub(super) fn record_caseless(&mut self, name: &str) {
        self.record(Text::Name(name), || Some(name.to_ascii_lowercase()));
    }

    /// Records the names of curves, rows and columns.
    pub(super) fn record_table_names(&mut self, from: &Definitions) {
        let key = |c: &mut Self, name: &String| c.at(name.as_str(), |c| c.record_caseless(name));
        self.at("curve", |c| from.curve.keys().for_each(|name| key(c, name)));
        self.at("row", |c| {
            for (name, cells) in &from.row {
                key(c, name);
                c.at(name.as_str(), |c| cells.keys().for_each(|column| key(c, column)));
            }
        });
    }

    /// Names that the id takes for one.
    pub(super) fn warn_of_twin_names(&mut self, from: &Definitions) {
        if self.names.behaviour.has(Fix::CompiledRulesId) {
            return;
        }
        self.twin_numbers("curve", from.curve.keys());
        self.twin_numbers("effect", from.effect.keys());
        self.twin_numbers("ability", from.ability.keys());
        self.twin_numbers("row", from.row.keys());
        self.at("row", |c| from.row.iter().for_each(|(row, all)| c.twin_numbers(row, all.keys())));
        let tags = &self.names.tags;
        if let Some((one, other)) = self.equal_numbers(tags.iter().map(|tag| tags.name(tag))).pop()
        {
            self.at("tags", |c| c.warn_of_twins(one, other));
        }

        let game = self.extensions;
        let built_in = ["all", "others"].map(String::from);
        let resolvers: Vec<_> = game.resolvers.names.iter().map(String::from).collect();
        let resolvers = NameList::new(resolvers.iter().chain(&built_in));
        for list in [&game.calculators.names, &game.executions.names, &game.steps.names, &resolvers]
        {
            for (one, other) in list.iter().zip(list.iter().skip(1)) {
                if one != other && one.eq_ignore_ascii_case(other) {
                    self.warn_of_twins(one, other);
                }
            }
        }
    }

    /// A variable or a local such as `Level`.
    pub(super) fn warn_of_twin_word(&mut self, name: &str) {
        let word = name.to_ascii_lowercase();
        if word != name && formula::is_reserved(&word) {
            self.warn_of_twins(name, &word);
        }
    }

    /// A value that would be the argument, but for its case.
    pub(super) fn warn_of_twin_argument(
        &mut self,
        wanted: &Parameter,
        given: &[(String, Compiled)],
    ) {
        for (name, _) in given {
            if *name != wanted.name && name.eq_ignore_ascii_case(&wanted.name) {
                self.warn_of_twins(name, &wanted.name);
            }
        }
    }

    fn twin_numbers<'n>(&mut self, table: &str, names: impl Iterator<Item = &'n String>) {
        for (one, other) in self.equal_numbers(names.map(String::as_str)) {
            self.at(table, |c| c.at(one, |c| c.warn_of_twins(one, other)));
        }
    }

    /// The pairs of names, such as `1.1` and `1.10`, that a formula would read as one number.
    fn equal_numbers<'n>(&self, names: impl Iterator<Item = &'n str>) -> Vec<(&'n str, &'n str)> {
        let mut seen = BTreeMap::new();
        let numeric =
            names.filter(|name| name.starts_with(|c: char| c.is_ascii_digit() || c == '.'));
        let twin = |name: &'n str| {
            let number = Formula::from(name).constant(self.names.tick_rate).ok()?;
            seen.insert(number, name).map(|other| (name, other))
        };
        numeric.filter_map(twin).collect()
    }

    fn warn_of_twins(&mut self, one: &str, other: &str) {
        if !self.names.behaviour.has(Fix::CompiledRulesId) {
            self.report.warn(format!(
                "under behaviour 1 the rules id cannot tell `{one}` from `{other}`, so content \
                 that plays otherwise can have the same id; rename it, or move to behaviour 2"
            ));
        }
    }
}
