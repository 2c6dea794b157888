//! What can be wrong with the kit's tables.

mod cast;
mod hits;
mod moves;

use std::collections::BTreeSet;
use std::fmt::Display;
use std::ops::RangeInclusive;

use hitstop_core::def::{Definitions, Formula};
use hitstop_core::{Behaviour, Num, Problem, Rules, Segment, nearest};

use super::blow::{ACTORS, MAX_TICKS as MAX_FRAMES};
use super::uses::Uses;
use crate::bodies::MAX_LENGTH;
use crate::def::{Area, Settings, Tables, Velocity};
use crate::kit::HALF;

pub(super) const MAX_CHARACTERS: usize = 256;
/// The most entries in each of a move's lists, which a tick may search.
const MAX_ENTRIES: usize = 32;
const TINY: Num = Num::ratio(1, 10_000).settle();
const MAX_PROBLEMS: usize = 200;

/// The formulas of hits with their paths, which can be checked only once there are rules.
pub(super) struct Formulas(Vec<(Vec<Segment>, Formula)>);

/// Reports every problem with the tables, given the ability system's definitions.
pub(super) fn check(
    tables: &Tables,
    (definitions, behaviour): (&Definitions, Behaviour),
    uses: &Uses,
    problems: &mut Vec<Problem>,
) -> Formulas {
    let grants = definitions.effect.values().flat_map(|effect| &effect.granted_abilities);
    let mut checker = Checker {
        tables,
        settings: &tables.fighter,
        definitions,
        behaviour,
        granted: grants.map(|grant| grant.ability.as_str()).collect(),
        started: cast::started_moves(tables, uses),
        path: Vec::new(),
        formulas: Vec::new(),
        problems,
    };
    checker.within("fighter", Checker::settings);
    if tables.character.is_empty() {
        checker.error("fighter", "a fighting game needs a character; add a `[character.NAME]`");
    }
    for (key, table) in [("character", &tables.character), ("body", &tables.body)] {
        checker.limit(key, table.len(), MAX_CHARACTERS);
        for (name, own) in table.iter().take(MAX_CHARACTERS) {
            checker.within(key, |c| c.named(name, |c| c.character(name, own, key == "body")));
        }
    }
    Formulas(checker.formulas)
}

impl Formulas {
    pub(super) fn check(self, rules: &Rules, problems: &mut Vec<Problem>) {
        let errors = self.0.into_iter().filter_map(|(path, formula)| {
            let error = rules.expression(formula.text(), &ACTORS).err()?;
            let mut problem = Problem::error(path, error.message);
            (problem.span, problem.nearest) = (Some(error.span), error.nearest);
            Some(problem)
        });
        problems.extend(errors.take(MAX_PROBLEMS));
    }
}

struct Checker<'a> {
    tables: &'a Tables,
    settings: &'a Settings,
    definitions: &'a Definitions,
    behaviour: Behaviour,
    /// The abilities that some effect grants.
    granted: BTreeSet<&'a str>,
    /// The abilities that something other than input starts.
    started: BTreeSet<String>,
    path: Vec<Segment>,
    formulas: Vec<(Vec<Segment>, Formula)>,
    problems: &'a mut Vec<Problem>,
}

impl Checker<'_> {
    fn effects(&mut self, key: &str, names: &[String]) {
        self.each(key, names, |c, name| c.effect(name));
    }

    fn effect(&mut self, name: &str) {
        let effects = &self.definitions.effect;
        if !effects.contains_key(name) {
            self.unknown("effect", name, effects.keys().map(String::as_str));
        }
    }

    fn frames(&mut self, frames: Option<[u16; 2]>, range: RangeInclusive<u16>, what: &str) {
        let Some([first, last]) = frames else { return };
        if first > last || !range.contains(&first) || !range.contains(&last) {
            let (start, end) = range.into_inner();
            self.error(
                "frames",
                format!("must be a first and a last frame of {what}, {start} to {end}"),
            );
        }
    }

    fn area(&mut self, area: &Area) {
        self.point(area.x, area.y);
        self.positive("width", area.width);
        self.positive("height", area.height);
    }

    /// Two pushboxes that pass this can always be put side by side.
    fn fits_stage(&mut self, key: &str, reach: Num) {
        let most = (self.settings.stage_width * HALF).min(self.settings.max_distance) * HALF;
        if reach > most && most > Num::ZERO {
            let cause = "raise `[fighter] stage_width` and `max_distance`";
            self.error(
                key,
                format!("a pushbox can reach {most} from the centre, not {reach}; {cause}"),
            );
        }
    }

    fn frame(&mut self, frame: Option<u16>, last: u16) {
        self.range("frame", frame.unwrap_or(1), 1..=last.max(1));
    }

    /// A velocity that is no part of a hit.
    fn plain(&mut self, velocity: &Velocity) {
        self.point(velocity.x, velocity.y);
        for key in ["x", "y"].into_iter().filter(|key| velocity.formula(key).is_some()) {
            self.error(key, "expected a number; only the numbers of a hit can be formulas");
        }
    }

    fn upward(&mut self, velocity: &Velocity) {
        match velocity.y > Num::ZERO || velocity.formula("y").is_some() {
            true => self.plain(velocity),
            false => self.positive("y", velocity.y),
        }
    }

    /// Refuses each of the keys that is used, for the same reason.
    fn forbid(&mut self, keys: &[(&str, bool)], why: &str) {
        for (key, _) in keys.iter().filter(|(_, used)| *used) {
            let mut problem = Problem::error(self.at(*key), format!("`{key}` {why}"));
            problem.in_key = true;
            self.report(problem);
        }
    }

    fn point(&mut self, x: Num, y: Num) {
        self.range("x", x, -MAX_LENGTH..=MAX_LENGTH);
        self.range("y", y, -MAX_LENGTH..=MAX_LENGTH);
    }

    fn amount(&mut self, key: &str, value: Num) {
        self.range(key, value, Num::ZERO..=MAX_LENGTH);
    }

    fn positive(&mut self, key: &str, value: Num) {
        if value <= Num::ZERO || value > MAX_LENGTH {
            self.error(
                key,
                format!("`{key}` must be above 0 and at most {MAX_LENGTH}, not {value}"),
            );
        }
    }

    fn range<T: PartialOrd + Display>(&mut self, key: &str, value: T, range: RangeInclusive<T>) {
        if !range.contains(&value) {
            let (least, most) = range.into_inner();
            self.error(key, format!("`{key}` must be from {least} to {most}, not {value}"));
        }
    }

    fn limit(&mut self, key: &str, count: usize, most: usize) {
        if count > most {
            let message = format!("{count} entries in `{key}` is past the limit of {most}");
            let mut problem = Problem::error(self.at(key), message);
            problem.past_limit = true;
            self.report(problem);
        }
    }

    fn named(&mut self, name: &str, body: impl FnOnce(&mut Self)) {
        if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-') {
            let mut problem =
                Problem::error(self.at(name), "a name has letters, digits, `_` and `-` only");
            problem.in_key = true;
            self.report(problem);
        }
        self.within(name, body);
    }

    fn each<T>(&mut self, key: &str, items: &[T], mut body: impl FnMut(&mut Self, &T)) {
        self.limit(key, items.len(), MAX_ENTRIES);
        for (place, item) in items.iter().enumerate().take(MAX_ENTRIES) {
            self.within(key, |c| c.within(place, |c| body(c, item)));
        }
    }

    fn optional<T>(&mut self, key: &str, value: &Option<T>, body: impl FnOnce(&mut Self, &T)) {
        if let Some(value) = value {
            self.within(key, |c| body(c, value));
        }
    }

    fn within(&mut self, segment: impl Into<Segment>, body: impl FnOnce(&mut Self)) {
        if self.problems.len() < MAX_PROBLEMS || self.problems.iter().all(is_warning) {
            self.path.push(segment.into());
            body(self);
            self.path.pop();
        }
    }

    fn unknown<'n>(&mut self, what: &str, name: &str, known: impl Iterator<Item = &'n str>) {
        let message = format!("unknown {what} `{}`", name.escape_debug());
        let mut problem = Problem::error(self.path.clone(), message);
        problem.nearest = nearest(name, known).map(str::to_owned);
        self.report(problem);
    }

    fn error(&mut self, key: impl Into<Segment>, message: impl Into<String>) {
        self.report(Problem::error(self.at(key), message));
    }

    fn report(&mut self, problem: Problem) {
        if self.problems.len() < MAX_PROBLEMS || !is_warning(&problem) {
            self.problems.push(problem);
        }
    }

    fn at(&self, key: impl Into<Segment>) -> Vec<Segment> {
        self.path.iter().cloned().chain([key.into()]).collect()
    }
}

pub(super) fn is_warning(problem: &Problem) -> bool {
    problem.severity == hitstop_core::Severity::Warning
}
