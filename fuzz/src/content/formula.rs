//! Random formulas that are valid where they stand.

use super::pen::{Pen, quote};
use super::{ATTRIBUTES, CURVES, DATA, ROWS, STATES};

/// How many different snapshots one effect takes at most.
const SNAPSHOTS: u32 = 3;

/// Where a formula stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    Effect,
    /// In a held modifier of the attribute with this index.
    Held(usize),
    Ability,
    /// In an ability's condition.
    Check,
}

/// What the formulas of one effect or ability can read.
pub(super) struct Scope {
    pub place: Place,
    pub locals: Vec<&'static str>,
    snapshots_left: u32,
}

impl Scope {
    pub(super) fn new(place: Place) -> Self {
        let in_effect = place == Place::Effect;
        Self { place, locals: Vec::new(), snapshots_left: if in_effect { SNAPSHOTS } else { 0 } }
    }

    /// Runs `write` for formulas that stand in another place of the same effect or ability.
    pub(super) fn at<T>(&mut self, place: Place, write: impl FnOnce(&mut Self) -> T) -> T {
        let usual = std::mem::replace(&mut self.place, place);
        let written = write(self);
        self.place = usual;
        written
    }

    /// A TOML value of either sign, mostly within a few tens.
    pub(super) fn amount(&mut self, pen: &mut Pen) -> String {
        let sign = pen.one_of(&["", "-"]);
        match pen.between(0, 4) {
            0 | 1 => format!("{sign}{}", pen.decimal()),
            2 => quote(format!("{sign}clamp({}, -40, 40)", self.expression(pen, 2))),
            _ => quote(format!("{sign}({})", self.expression(pen, 2))),
        }
    }

    /// A TOML value near 1.
    pub(super) fn factor(&mut self, pen: &mut Pen) -> String {
        match pen.between(0, 3) {
            _ if pen.dares(15) => pen.one_of(&["0", "-1", "1000", "0.0001"]).to_owned(),
            0 => quote(format!("1 + clamp({}, -50, 50) / 100", self.expression(pen, 1))),
            _ => pen.one_of(&["0.5", "0.7", "0.8", "1.1", "1.25", "1.5", "2"]).to_owned(),
        }
    }

    /// A TOML value of up to about `most` ticks.
    pub(super) fn time(&mut self, pen: &mut Pen, most: u32) -> String {
        match pen.between(0, 6) {
            _ if pen.dares(5) => quote(self.expression(pen, 1)),
            0 => quote(format!("clamp({}, 1, {most})", self.expression(pen, 1))),
            1 => quote(format!("{}ms", pen.between(1, most) * 16)),
            2 if most >= 60 => quote(pen.one_of(&["0.5s", "1s"])),
            _ => pen.between(1, most).to_string(),
        }
    }

    /// A TOML value from 1 to 3.
    pub(super) fn count(&mut self, pen: &mut Pen) -> String {
        match pen.between(0, 2) {
            _ if pen.dares(10) => quote(self.expression(pen, 1)),
            0 => quote(format!("clamp({}, 1, 3)", self.expression(pen, 1))),
            _ => pen.between(1, 3).to_string(),
        }
    }

    /// A TOML value that is true or false.
    pub(super) fn condition(&mut self, pen: &mut Pen) -> String {
        quote(self.test(pen, 1))
    }

    fn test(&mut self, pen: &mut Pen, depth: u32) -> String {
        let inner = depth.saturating_sub(1);
        match pen.between(0, if depth == 0 { 3 } else { 6 }) {
            0 => {
                let function = pen.one_of(&["has", "has_exact"]);
                format!("{function}({}, {})", self.actor(pen), pen.one_of(STATES))
            }
            1..=3 => {
                let operator = pen.one_of(&["<", "<=", ">", ">=", ">", "!=", "=="]);
                format!("{} {operator} {}", self.expression(pen, inner), self.value(pen))
            }
            4 => format!("not ({})", self.test(pen, inner)),
            _ => {
                let operator = pen.one_of(&["and", "or", "or"]);
                format!("({} {operator} {})", self.test(pen, inner), self.test(pen, inner))
            }
        }
    }

    fn expression(&mut self, pen: &mut Pen, depth: u32) -> String {
        let Some(inner) = depth.checked_sub(1) else { return self.value(pen) };
        let first = self.expression(pen, inner);
        match pen.between(0, 11) {
            0..=2 => {
                let operator = pen.one_of(&["+", "-"]);
                format!("({first} {operator} {})", self.expression(pen, inner))
            }
            3 => format!("{first} * {}", pen.one_of(&["0.1", "0.35", "1.5", "-0.7", "level"])),
            4 if pen.dares(50) => format!("{first} / ({})", self.expression(pen, inner)),
            4 => format!("{first} / (1 + abs({}))", self.expression(pen, inner)),
            5 => format!("{}({first})", pen.one_of(&["abs", "floor", "ceil", "round"])),
            6 => format!("{}({first}, {})", pen.one_of(&["min", "max"]), self.value(pen)),
            7 => format!("if({}, {first}, {})", self.test(pen, inner), self.value(pen)),
            8 if pen.dares(50) => format!("{}({first})", pen.one_of(&["sqrt", "ln"])),
            8 => format!("{}(1 + abs({first}))", pen.one_of(&["sqrt", "ln"])),
            9 if pen.dares(50) => format!("pow({first}, {})", self.value(pen)),
            9 => format!("pow(1 + abs({first}), {})", pen.one_of(&["0.5", "0.75", "-1"])),
            10 => format!("curve({}, {first})", pen.one_of(CURVES)),
            _ => first,
        }
    }

    fn value(&mut self, pen: &mut Pen) -> String {
        let in_effect = matches!(self.place, Place::Effect | Place::Held(_));
        match pen.between(0, 17) {
            _ if pen.dares(2) => pen.one_of(&["2000000000", "0.0001", "0"]).to_owned(),
            0..=4 => self.read(pen),
            5 | 6 if self.snapshots_left > 0 => {
                self.snapshots_left -= 1;
                format!("snapshot({})", self.at(Place::Effect, |scope| scope.read(pen)))
            }
            7 | 8 if !self.locals.is_empty() => pen.one_of(&self.locals).to_owned(),
            9 => format!("curve({})", pen.one_of(CURVES)),
            10 => format!("cell({}, {})", pen.one_of(ROWS), pen.one_of(DATA)),
            11 if in_effect => format!("caller({}, {})", pen.one_of(DATA), pen.decimal()),
            12 if in_effect => pen.one_of(&["level", "stacks"]).to_owned(),
            11 | 12 => pen.one_of(&["level", "magnitude", "magnitude", "cancelled"]).to_owned(),
            13 if matches!(self.place, Place::Effect | Place::Ability) => "random() * 9".to_owned(),
            14 => format!("context({})", pen.one_of(DATA)),
            15 if pen.percent(25) => pen.one_of(&["hit.x", "normal.y", "true"]).to_owned(),
            _ => pen.decimal(),
        }
    }

    /// Something about an actor.
    fn read(&self, pen: &mut Pen) -> String {
        let actor = self.actor(pen);
        let held = matches!(self.place, Place::Held(_));
        let readable = match self.place {
            // A loop through the source is not certain, so it loads, and is cut in play.
            Place::Held(index) if actor == "target" || !pen.dares(50) => &ATTRIBUTES[..index],
            _ => &ATTRIBUTES[..],
        };
        match pen.between(0, 9) {
            0 => format!("stacks({actor}, {})", pen.any_effect()),
            1 if !held => format!("min(remaining({actor}, {}), 60)", pen.any_effect()),
            2 if !held => format!("active({actor}, {})", pen.any_ability()),
            _ if readable.is_empty() => format!("has({actor}, {})", pen.one_of(STATES)),
            3 => format!("base({actor}.{})", pen.one_of(readable)),
            4 => format!("bonus({actor}.{})", pen.one_of(readable)),
            _ => format!("{actor}.{}", pen.one_of(readable)),
        }
    }

    fn actor(&self, pen: &mut Pen) -> &'static str {
        match self.place {
            Place::Effect | Place::Held(_) => pen.one_of(&["target", "source"]),
            Place::Ability | Place::Check => {
                pen.one_of(&["target", "source", "self", "instigator"])
            }
        }
    }
}
