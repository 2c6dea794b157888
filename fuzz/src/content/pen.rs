//! Drawing values and writing them as TOML.

use std::fmt::{self, Display};

use hitstop_core::{Behaviour, Rng};

use super::STATES;
use crate::draw::one_of;

/// The random source, and the shape of the content set that it is writing.
pub(super) struct Pen {
    rng: Rng,
    pub effects: u32,
    pub abilities: u32,
    /// Whether to risk loops, divisions by zero and values at the ends of the range.
    pub wild: bool,
    /// Whether it may write what the first release cannot read. Without that, it draws as that did.
    pub modern: bool,
    /// Scales the chance of every optional key, in percent, so that some sets are plain and some
    /// are tangled.
    density: u32,
}

impl Pen {
    pub(super) fn new(seed: u64, behaviour: Behaviour) -> Self {
        let mut rng = Rng::stream(seed, 0);
        Self {
            effects: 6 + rng.below(14),
            abilities: 4 + rng.below(8),
            wild: rng.chance(1, 3),
            modern: behaviour > Behaviour::FIRST,
            density: one_of(&mut rng, &[60, 100, 100, 150]),
            rng,
        }
    }

    pub(super) fn percent(&mut self, chance: u32) -> bool {
        self.rng.chance(chance, 100)
    }

    /// True now and then, in wild content only.
    pub(super) fn dares(&mut self, chance: u32) -> bool {
        self.wild && self.percent(chance)
    }

    pub(super) fn between(&mut self, least: u32, most: u32) -> u32 {
        least + self.rng.below(most - least + 1)
    }

    pub(super) fn one_of<T: Copy>(&mut self, items: &[T]) -> T {
        one_of(&mut self.rng, items)
    }

    /// From 0.01 to 20, with up to four places.
    pub(super) fn decimal(&mut self) -> String {
        match self.between(0, 3) {
            0 => format!("{}.{:02}", self.between(0, 19), self.between(1, 99)),
            1 => format!("{}.{:04}", self.between(1, 5), self.between(0, 9999)),
            _ => self.between(1, 20).to_string(),
        }
    }

    pub(super) fn word(&mut self, words: &[&str]) -> String {
        quote(self.one_of(words))
    }

    /// A list of from one to `most` different words.
    pub(super) fn words(&mut self, words: &[&str], most: u32) -> String {
        let mut drawn: Vec<_> = (0..self.between(1, most)).map(|_| self.word(words)).collect();
        drawn.sort();
        drawn.dedup();
        list(drawn)
    }

    /// A list of from one to `most` items.
    pub(super) fn some<T: Display>(
        &mut self,
        most: u32,
        mut item: impl FnMut(&mut Self) -> T,
    ) -> String {
        list((0..self.between(1, most)).map(|_| item(self)))
    }

    pub(super) fn any_effect(&mut self) -> String {
        format!("e{}", self.rng.below(self.effects))
    }

    pub(super) fn any_ability(&mut self) -> String {
        format!("a{}", self.rng.below(self.abilities))
    }

    /// A number above `index` and below `count`, so that chains end; or, daringly, any below it.
    pub(super) fn after(&mut self, index: u32, count: u32) -> Option<u32> {
        let least = if self.dares(25) { 0 } else { index + 1 };
        (least < count).then(|| self.between(least, count - 1))
    }

    /// A query that an actor without tags fails.
    pub(super) fn presence(&mut self, tags: &[&str]) -> String {
        let mut query = match self.between(0, 4) {
            0 => return self.word(tags),
            1 => Table::with("tag", self.word(tags)),
            2 => Table::with("all", self.words(tags, 2)),
            3 => Table::with("any", self.words(tags, 3)),
            _ => Table::with("any", self.some(2, |pen| pen.presence(tags))),
        };
        query.maybe(self, 15, "none", |pen| pen.words(STATES, 1));
        query.maybe(self, 15, "exact", |_| true);
        query.to_string()
    }

    /// A query of an actor's tags that holds more often than not.
    pub(super) fn requirement(&mut self) -> String {
        match self.between(0, 4) {
            0 => self.presence(STATES),
            1 => Table::with("none", list([self.presence(STATES)])).to_string(),
            _ => Table::with("none", self.words(STATES, 1)).to_string(),
        }
    }
}

/// A TOML table. It displays inline.
#[derive(Default)]
pub(super) struct Table(Vec<String>);

impl Table {
    pub(super) fn with(key: &str, value: impl Display) -> Self {
        let mut table = Self::default();
        table.set(key, value);
        table
    }

    pub(super) fn set(&mut self, key: &str, value: impl Display) {
        let key = if key.contains('.') { quote(key) } else { key.to_owned() };
        self.0.push(format!("{key} = {value}"));
    }

    /// Sets a key that it may have already.
    pub(super) fn replace(&mut self, key: &str, value: impl Display) {
        self.0.retain(|entry| !entry.starts_with(&format!("{key} = ")));
        self.set(key, value);
    }

    pub(super) fn when(&mut self, wanted: bool, key: &str, value: impl Display) {
        if wanted {
            self.set(key, value);
        }
    }

    /// Sets a key with that chance in percent, at the usual density, and says whether it did.
    pub(super) fn maybe<T: Display>(
        &mut self,
        pen: &mut Pen,
        chance: u32,
        key: &str,
        value: impl FnOnce(&mut Pen) -> T,
    ) -> bool {
        let wanted = pen.percent(chance * pen.density / 100);
        if wanted {
            self.set(key, value(pen));
        }
        wanted
    }

    /// As [`maybe`](Self::maybe), for a key that only [modern](Pen::modern) content has.
    pub(super) fn lately<T: Display>(
        &mut self,
        pen: &mut Pen,
        chance: u32,
        key: &str,
        value: impl FnOnce(&mut Pen) -> T,
    ) -> bool {
        pen.modern && self.maybe(pen, chance, key, value)
    }

    /// The body of a `[section]`.
    pub(super) fn lines(&self) -> String {
        self.0.iter().map(|entry| format!("{entry}\n")).collect()
    }
}

impl Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{{ {} }}", self.0.join(", "))
    }
}

pub(super) fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    format!("[{}]", items.join(", "))
}

/// For text that has no quotes or backslashes of its own.
pub(super) fn quote(text: impl Display) -> String {
    format!("\"{text}\"")
}
