//! Random abilities and their scripts.

use super::formula::{Place, Scope};
use super::pen::{Pen, Table, list, quote};
use super::{
    ABILITY_TAGS, ATTRIBUTES, BALLAST, COOLDOWNS, CUES, DATA, EFFECT_TAGS, EVENTS, ROWS, STATES,
};

const WHOM: &[&str] = &["self", "self", "target", "target", "instigator"];
const VARIABLES: [&str; 2] = ["x", "y"];
/// How deep steps nest.
const DEPTH: u32 = 2;

pub(super) fn ability(pen: &mut Pen, index: u32) -> Table {
    let mut ability = Table::default();
    let mut writer = Writer { pen, index, scope: Scope::new(Place::Ability) };
    writer.instancing(&mut ability);
    writer.starts(&mut ability);
    writer.checks(&mut ability);
    let manual = writer.price(&mut ability);
    let mut script: Vec<_> = (0..writer.pen.between(2, 6)).map(|_| writer.step(DEPTH)).collect();
    if manual {
        let place = writer.pen.between(0, 2) as usize;
        script.insert(place, Table::with("commit", true));
    }
    ability.set(
        "script",
        format!("[\n{}]", script.iter().map(|s| format!("  {s},\n")).collect::<String>()),
    );
    if writer.pen.percent(25) {
        ability.set("on_end", writer.instant_steps());
    }
    ability
}

struct Writer<'a> {
    pen: &'a mut Pen,
    index: u32,
    scope: Scope,
}

impl Writer<'_> {
    fn instancing(&mut self, ability: &mut Table) {
        let pen = &mut *self.pen;
        let instancing = pen.one_of(&["per_actor", "per_actor", "per_execution", "stateless"]);
        ability.set("instancing", quote(instancing));
        ability
            .maybe(pen, if instancing == "per_execution" { 0 } else { 40 }, "retrigger", |_| true);
        if instancing != "stateless" {
            let mut variables = Table::with("x", 0);
            variables.set("y", pen.decimal());
            let unread = if pen.modern { pen.one_of(&[0, 1, 18]) } else { 0 };
            (0..unread).for_each(|index| variables.set(&format!("v{index}"), index));
            ability.set("variables", variables);
            self.scope.locals.extend(VARIABLES);
        }
    }

    fn starts(&mut self, ability: &mut Table) {
        let pen = &mut *self.pen;
        ability.when(self.index < 4 || pen.percent(70), "input", self.index % 8);
        ability.maybe(pen, 12, "start_on_grant", |_| true);
        ability.maybe(pen, 30, "triggers", |pen| {
            pen.some(2, |pen| match pen.between(0, 3) {
                0 => Table::with("tag_gained", pen.word(STATES)),
                1 => Table::with("tag_present", pen.word(STATES)),
                _ => Table::with("event", pen.word(EVENTS)),
            })
        });
    }

    fn checks(&mut self, ability: &mut Table) {
        let Self { pen, scope, .. } = self;
        ability.maybe(pen, 70, "asset_tags", |pen| pen.words(ABILITY_TAGS, 2));
        ability.maybe(pen, 15, "requires", Pen::requirement);
        ability.maybe(pen, 8, "source_requires", Pen::requirement);
        ability.maybe(pen, 8, "target_requires", Pen::requirement);
        ability.maybe(pen, 10, "condition", |pen| scope.at(Place::Check, |s| s.condition(pen)));
        ability.maybe(pen, 35, "owned_tags", |pen| pen.words(STATES, 2));
        ability.maybe(pen, 25, "cancels", |pen| pen.words(ABILITY_TAGS, 1));
        ability.maybe(pen, 10, "blocks", |pen| pen.words(ABILITY_TAGS, 1));
    }

    /// Returns whether the script must commit.
    fn price(&mut self, ability: &mut Table) -> bool {
        let Self { pen, scope, .. } = self;
        let costs = ability.maybe(pen, 25, "cost", |_| quote("cost"));
        let cools = ability.maybe(pen, 50, "cooldown", |_| quote("cooldown"));
        ability.when(cools, "cooldown_tags", pen.words(COOLDOWNS, 2));
        ability.lately(pen, 15, "cooldowns", |_| "[\"pause\"]");
        if cools
            && ability.lately(pen, 30, "charges", |pen| scope.at(Place::Check, |s| s.count(pen)))
        {
            ability.maybe(pen, 60, "recharge", |pen| pen.word(&["in_turn", "together"]));
        }
        let has_row = ability.maybe(pen, 30, "row", |pen| pen.word(ROWS));
        if (costs || cools) && (!has_row || pen.percent(30)) {
            let mut set = Table::with("Data.Power", pen.decimal());
            set.set("Data.Time", scope.at(Place::Check, |scope| scope.time(pen, 40)));
            ability.set("set", set);
        }
        let manual = (costs || cools) && ability.maybe(pen, 35, "commit", |_| quote("manual"));
        ability.maybe(pen, if manual { 0 } else { 10 }, "commit", |_| quote("auto"));
        manual
    }

    fn steps(&mut self, depth: u32) -> String {
        list((0..self.pen.between(1, 3)).map(|_| self.step(depth)))
    }

    fn instant_steps(&mut self) -> String {
        list((0..self.pen.between(1, 2)).map(|_| self.action()))
    }

    fn step(&mut self, depth: u32) -> Table {
        match self.pen.between(0, 9) {
            0..=2 if depth > 0 => self.structure(depth - 1),
            3 | 4 => self.wait(),
            _ => self.action(),
        }
    }

    /// A step that takes no time.
    fn action(&mut self) -> Table {
        let Self { pen, scope, .. } = self;
        let later = pen.after(self.index, pen.abilities);
        let (key, value, options): (_, _, &[&str]) = match (pen.between(0, 29), later) {
            (0 | 1, _) => ("remove", quote(pen.any_effect()), &["to", "stacks"]),
            (2, _) => ("remove_tagged", pen.presence(EFFECT_TAGS), &["to", "stacks"]),
            (3, _) => ("remove_tagged", pen.presence(STATES), &["to", "stacks"]),
            (4, _) => ("cue", pen.word(CUES), &["to", "magnitude"]),
            (5 | 6, _) => ("add_cue", pen.word(CUES), &["magnitude"]),
            (7, _) => ("remove_cue", pen.word(CUES), &[]),
            (8..=10, _) => ("send", pen.word(EVENTS), &["to", "magnitude"]),
            (11 | 12, Some(later)) => ("activate", quote(format!("a{later}")), &["to", "level"]),
            (13 | 14, _) if !scope.locals.is_empty() => {
                ("assign", Table::with(pen.one_of(&VARIABLES), scope.amount(pen)).to_string(), &[])
            }
            (15, _) => return self.early_end(),
            _ => ("apply", quote(pen.any_effect()), &["to", "level", "stacks", "set"]),
        };
        let mut step = Table::with(key, value);
        for &option in options {
            step.maybe(pen, if option == "to" { 60 } else { 25 }, option, |pen| match option {
                "to" => pen.word(WHOM),
                "magnitude" => scope.amount(pen),
                "set" => {
                    let mut set = Table::with(pen.one_of(DATA), scope.amount(pen));
                    if pen.modern && pen.percent(60) {
                        BALLAST.iter().for_each(|tag| set.set(tag, 1));
                    }
                    set.to_string()
                }
                _ => scope.count(pen),
            });
        }
        step
    }

    fn early_end(&mut self) -> Table {
        let mut step = Table::with("when", self.scope.condition(self.pen));
        step.set("then", list([Table::with(self.pen.one_of(&["end", "cancel"]), true)]));
        step
    }

    /// A wait, which mostly races a delay so that the ability does not stay stuck on it.
    fn wait(&mut self) -> Table {
        let delay = Table::with("wait", self.scope.time(self.pen, 30));
        match self.pen.between(0, 9) {
            0..=3 => delay,
            4 => self.watch(),
            _ => {
                let watch = list([self.watch(), self.action()]);
                Table::with("race", list([watch, list([delay])]))
            }
        }
    }

    fn watch(&mut self) -> Table {
        let Self { pen, scope, .. } = self;
        let (key, value, has_actor, has_result) = match pen.between(0, 8) {
            0 => ("wait_until", scope.condition(pen), false, false),
            1 => ("wait_event", pen.word(EVENTS), false, true),
            2 | 3 => ("wait_input", pen.word(&["press", "release"]), false, true),
            4 => ("wait_tag_gained", pen.word(STATES), true, false),
            5 => ("wait_tag_lost", pen.word(STATES), true, false),
            6 => ("wait_effect_ended", quote(pen.any_effect()), true, false),
            _ => ("wait_attribute", pen.word(&ATTRIBUTES), true, true),
        };
        let mut step = Table::with(key, value);
        if key == "wait_attribute" {
            let line = pen.one_of(&["falls_to", "rises_to"]);
            step.maybe(pen, 60, line, |pen| pen.between(5, 80));
        }
        step.maybe(pen, if has_actor { 50 } else { 0 }, "on", |pen| pen.word(WHOM));
        if has_result {
            self.keep_result(&mut step);
        }
        step
    }

    fn keep_result(&mut self, step: &mut Table) {
        let chance = if self.scope.locals.is_empty() { 0 } else { 60 };
        step.maybe(self.pen, chance, "into", |pen| pen.word(&VARIABLES));
    }

    /// A step with steps of its own.
    fn structure(&mut self, depth: u32) -> Table {
        let mut step = match self.pen.between(0, 7) {
            0 | 1 => Table::with("when", self.scope.condition(self.pen)),
            2 | 3 => Table::with("timeline", self.timeline()),
            4 => return self.targets(depth),
            5 | 6 => return self.repeat(depth),
            _ => {
                let branches: Vec<_> =
                    (0..self.pen.between(2, 3)).map(|_| self.steps(depth)).collect();
                return Table::with(
                    self.pen.one_of(&["together", "together", "race"]),
                    list(branches),
                );
            }
        };
        step.set("then", self.steps(depth));
        if self.pen.percent(50) {
            step.set("otherwise", self.steps(depth));
        }
        step
    }

    fn repeat(&mut self, depth: u32) -> Table {
        let mut body = vec![self.step(depth)];
        if !self.pen.dares(20) {
            body.push(Table::with("wait", self.scope.time(self.pen, 15)));
        }
        let Self { pen, scope, .. } = self;
        let mut step = Table::with("repeat", list(body));
        step.when(pen.percent(85), "times", scope.count(pen));
        step.maybe(pen, 35, "until", |pen| scope.condition(pen));
        step
    }

    fn targets(&mut self, depth: u32) -> Table {
        let mut step = Table::with("wait_targets", self.pen.word(&["all", "others"]));
        step.maybe(self.pen, 40, "among", Pen::requirement);
        self.keep_result(&mut step);
        let confirms = step.maybe(self.pen, 25, "confirm", |_| true);
        let mut then = vec![Table::with("for_each_target", self.steps(depth))];
        if self.pen.modern {
            // Steps before and after the loop have other targets, and a second loop has the same list.
            then.insert(self.pen.between(0, 1) as usize, self.step(depth));
            if depth > 0 && self.pen.percent(30) {
                then.push(Table::with("for_each_target", list([self.targets(0)])));
            }
        }
        step.set("then", list(then));
        if !confirms {
            return step;
        }
        step.set("otherwise", self.instant_steps());
        Table::with("race", list([list([step]), list([Table::with("wait", 20)])]))
    }

    fn timeline(&mut self) -> Table {
        let frames = self.pen.between(1, 30);
        let mut timeline = Table::with("frames", frames);
        timeline.maybe(self.pen, 70, "windows", |pen| {
            pen.some(3, |pen| {
                let first = pen.between(1, frames);
                let mut window = Table::with("frames", list([first, pen.between(first, frames)]));
                window.set("tags", pen.words(STATES, 2));
                window
            })
        });
        let notifies: Vec<_> = (0..self.pen.between(0, 2))
            .map(|_| {
                let mut notify = Table::with("frame", self.pen.between(1, frames));
                notify.set("steps", self.instant_steps());
                notify
            })
            .collect();
        timeline.when(!notifies.is_empty(), "notifies", list(notifies));
        timeline.maybe(self.pen, 40, "interrupted_by", |pen| pen.presence(STATES));
        timeline
    }
}
