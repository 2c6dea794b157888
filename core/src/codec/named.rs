//! A state as a list of named values, for reports.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

/// Every field of a state, by name, in encoding order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NamedState {
    values: Vec<(String, String)>,
    shapes: Vec<(String, String)>,
}

/// A field on which two states disagree. It displays as
/// `player 2, Health, base: 412 here, 411 there`.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// The field's name.
    pub field: String,
    /// Its value in the first state, if it has the field.
    pub here: Option<String>,
    /// Its value in the second state, if it has the field.
    pub there: Option<String>,
}

impl NamedState {
    /// Each field's name and value.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.values.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// The fields on which `self` (here) and `other` (there) disagree.
    pub fn diff(&self, other: &Self) -> Vec<Difference> {
        let values = differences(&self.values, &other.values);
        if values.is_empty() { differences(&self.shapes, &other.shapes) } else { values }
    }
}

impl Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [here, there] = [&self.here, &self.there].map(|v| v.as_deref().unwrap_or("absent"));
        write!(f, "{}: {here} here, {there} there", self.field)
    }
}

fn differences(here: &[(String, String)], there: &[(String, String)]) -> Vec<Difference> {
    let mut unmatched: BTreeMap<_, _> = there.iter().map(|(name, value)| (name, value)).collect();
    let mut found = Vec::new();
    for (name, value) in here {
        let other = unmatched.remove(name);
        if other != Some(value) {
            let (here, there) = (Some(value.clone()), other.cloned());
            found.push(Difference { field: name.clone(), here, there });
        }
    }
    let only_there = there.iter().filter(|(name, _)| unmatched.contains_key(name));
    found.extend(only_there.map(|(name, value)| Difference {
        field: name.clone(),
        here: None,
        there: Some(value.clone()),
    }));
    found
}

/// Collects names while an encoder walks a state.
#[derive(Debug, Default)]
pub(super) struct Namer {
    path: Vec<String>,
    uses: BTreeMap<String, u32>,
    state: NamedState,
}

impl Namer {
    #[cold]
    #[inline(never)]
    pub(super) fn enter(&mut self, name: impl Display) {
        self.path.push(name.to_string());
    }

    #[cold]
    pub(super) fn leave(&mut self) {
        self.path.pop();
    }

    #[cold]
    #[inline(never)]
    pub(super) fn value(&mut self, value: impl Display) {
        let name = self.unique_name();
        self.state.values.push((name, value.to_string()));
    }

    #[cold]
    #[inline(never)]
    pub(super) fn choice(&mut self, name: impl Display, meaning: impl Display) {
        self.enter(name);
        self.value(meaning);
        self.leave();
    }

    #[cold]
    pub(super) fn shape(&mut self, name: &str, value: u64) {
        self.enter(name);
        let name = self.unique_name();
        self.state.shapes.push((name, value.to_string()));
        self.leave();
    }

    pub(super) fn finish(self) -> NamedState {
        self.state
    }

    fn unique_name(&mut self) -> String {
        let name = self.path.join(", ").replace(", [", "[");
        let uses = self.uses.entry(name.clone()).or_default();
        *uses += 1;
        if *uses == 1 { name } else { format!("{name} ({uses})") }
    }
}
