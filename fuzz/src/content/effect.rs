//! Random effects.

use super::formula::{Place, Scope};
use super::pen::{Pen, Table, list, quote};
use super::{ABILITY_TAGS, ATTRIBUTES, CUES, DATA, EFFECT_TAGS, EVENTS, META, STATES};

const OPS: &[&str] =
    &["add", "add", "add", "add", "multiply", "divide", "compound", "add_final", "override"];
const SIDES: &[&str] = &["target", "source"];
/// A test that is read again and again may follow any attribute, and nothing that a held modifier cannot.
const LIVE: Place = Place::Held(ATTRIBUTES.len());

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Instant,
    Held,
    Periodic,
}

/// The cost that every ability shares.
pub(super) fn cost(pen: &mut Pen) -> Table {
    let (attribute, sign) = pen.one_of(&[("Mana", "-"), ("Mana", "-"), (META, "")]);
    let mut modifier = Table::with("attribute", quote(attribute));
    modifier.set("op", quote("add"));
    modifier.set("magnitude", quote(format!("{sign}caller(Data.Power) / 20")));
    Table::with("modifiers", list([modifier]))
}

/// The cooldown that every ability shares.
pub(super) fn cooldown(pen: &mut Pen) -> Table {
    let mut effect = Table::with("duration", quote("caller(Data.Time)"));
    effect.maybe(pen, 30, "clock", |_| quote("world"));
    effect
}

/// A further cooldown, which some abilities share.
pub(super) fn pause(pen: &mut Pen) -> Table {
    let mut effect = Table::with("duration", pen.between(2, 12));
    effect.set("granted_tags", pen.words(super::COOLDOWNS, 1));
    effect
}

pub(super) fn effect(pen: &mut Pen, index: u32) -> Table {
    let kind = pen.one_of(&[Kind::Instant, Kind::Held, Kind::Held, Kind::Periodic, Kind::Periodic]);
    let mut writer = Writer { pen, index, kind, scope: Scope::new(Place::Effect) };
    let mut effect = Table::default();
    if kind != Kind::Instant {
        writer.timers(&mut effect);
        writer.holdings(&mut effect);
    }
    writer.changes(&mut effect);
    writer.application(&mut effect);
    effect
}

/// Ability number `index`, as a template or an effect gives it.
pub(super) fn grant(pen: &mut Pen, index: u32, by_effect: bool) -> String {
    let name = quote(format!("a{index}"));
    if !by_effect && pen.percent(60) {
        return name;
    }
    let mut grant = Table::with("ability", name);
    grant.maybe(pen, 40, "level", |pen| pen.between(1, 6));
    grant.maybe(pen, 40, "input", |pen| pen.between(0, 7));
    grant.maybe(pen, if by_effect { 50 } else { 15 }, "start", |_| true);
    grant.when(by_effect, "on_end", pen.word(&["cancel", "cancel", "finish", "finish", "keep"]));
    grant.to_string()
}

struct Writer<'a> {
    pen: &'a mut Pen,
    index: u32,
    kind: Kind,
    scope: Scope,
}

impl Writer<'_> {
    fn timers(&mut self, effect: &mut Table) {
        let Self { pen, scope, .. } = self;
        // A long freeze would stop most of the play.
        let freezes = effect.maybe(pen, 10, "freezes", |_| true);
        let infinite = !freezes && pen.percent(15);
        let live = !freezes && !infinite && effect.lately(pen, 12, "live_duration", |_| true);
        let duration = match infinite {
            _ if live => quote(format!(
                "clamp({}.{} / 2, 2, 90)",
                pen.one_of(SIDES),
                pen.one_of(&ATTRIBUTES)
            )),
            true => quote("infinite"),
            false if freezes => pen.between(1, 5).to_string(),
            false => scope.time(pen, 90),
        };
        effect.set("duration", duration);
        effect.maybe(pen, 25, "clock", |pen| pen.word(&["world", "world", "actor"]));
        let ongoing = effect.maybe(pen, 30, "ongoing", Pen::requirement);
        effect.maybe(pen, 8, "source_ongoing", Pen::requirement);
        effect.lately(pen, 10, "ongoing_if", |pen| scope.at(LIVE, |scope| scope.condition(pen)));
        if self.kind == Kind::Periodic {
            effect.set("period", scope.time(pen, 24));
            effect.maybe(pen, 35, "execute_on_application", |_| true);
            let policy = pen.word(&["continue", "reset", "execute_and_reset"]);
            effect.when(ongoing, "on_uninhibit", policy);
        }
        if self.pen.percent(if infinite { 85 } else { 60 }) {
            effect.set("stacking", self.stacking(freezes || live));
        } else {
            effect.lately(self.pen, 40, "replaces", |pen| pen.word(&["any", "same_source"]));
        }
    }

    fn stacking(&mut self, plain_timer: bool) -> Table {
        let pen = &mut *self.pen;
        let by = pen.one_of(SIDES);
        let mut stacking = Table::with("by", quote(by));
        let levels = &["replace", "keep", "highest", "refuse_lower", "separate"];
        stacking.lately(pen, 40, "level", |pen| pen.word(levels));
        let sources = &["replace", "keep", "refuse"];
        stacking
            .lately(pen, if by == "target" { 40 } else { 0 }, "source", |pen| pen.word(sources));
        stacking.lately(pen, if self.kind == Kind::Periodic { 30 } else { 0 }, "execute", |_| true);
        let mut limit = 5;
        let limited = stacking.maybe(pen, 80, "limit", |pen| {
            limit = pen.between(1, limit);
            limit
        });
        if pen.modern
            && let Some(later) = pen.after(self.index, pen.effects)
        {
            stacking.lately(pen, 25, "thresholds", |pen| {
                let mut threshold = Table::with("stacks", pen.between(1, limit));
                threshold.set("apply", quote(format!("e{later}")));
                list([threshold])
            });
        }
        if !plain_timer {
            stacking.maybe(pen, 60, "duration", |pen| pen.word(&["refresh", "keep", "extend"]));
            let expiries = &["clear", "remove_one", "remove_one", "never", "each", "each"];
            stacking.maybe(pen, 70, "expiry", |pen| pen.word(expiries));
        }
        stacking.maybe(pen, 50, "period", |pen| pen.word(&["reset", "keep"]));
        let scalings = &["\"auto\"", "\"none\"", "1.2", "0.5"];
        stacking.maybe(pen, 50, "scaling", |pen| pen.one_of(scalings));
        stacking.maybe(pen, 30, "repeat_cues", |_| true);
        if limited && pen.percent(50) {
            let mut overflow = Table::default();
            overflow.maybe(pen, 35, "deny", |_| true);
            overflow.maybe(pen, 35, "clear", |_| true);
            overflow.maybe(pen, 35, "cue", |pen| pen.word(CUES));
            self.follow_on(&mut overflow, 50, "apply");
            stacking.set("overflow", overflow);
        }
        stacking
    }

    fn holdings(&mut self, effect: &mut Table) {
        let pen = &mut *self.pen;
        effect.maybe(pen, 55, "granted_tags", |pen| pen.words(STATES, 2));
        effect.maybe(pen, 15, "granted_abilities", |pen| {
            let index = pen.between(0, pen.abilities - 1);
            list([grant(pen, index, true)])
        });
        effect.lately(pen, 12, "granted_attributes", |_| "[\"Stats\"]");
        effect.maybe(pen, 10, "blocks", |pen| pen.words(ABILITY_TAGS, 1));
        effect.maybe(pen, 12, "immunity", |pen| {
            let mut immunity = Table::with("effect", pen.presence(EFFECT_TAGS));
            immunity.maybe(pen, 40, "source", Pen::requirement);
            immunity
        });
        for key in ["on_expired", "on_removed", "on_ended"] {
            self.follow_on(effect, 15, key);
        }
    }

    fn changes(&mut self, effect: &mut Table) {
        let modifiers: Vec<_> = (0..self.pen.between(0, 3)).map(|_| self.modifier()).collect();
        effect.when(!modifiers.is_empty(), "modifiers", list(modifiers));
        if self.kind != Kind::Held && self.pen.percent(35) {
            effect.set("executions", list([self.execution()]));
        }
        effect.maybe(self.pen, 40, "cues", |pen| {
            let first = pen.between(0, 2) as usize;
            let count = pen.between(1, 2) as usize;
            list(
                CUES[first..first + count]
                    .iter()
                    .map(|tag| cue(pen, tag, self.kind != Kind::Instant)),
            )
        });
    }

    fn application(&mut self, effect: &mut Table) {
        let Self { pen, scope, .. } = self;
        effect.maybe(pen, 60, "asset_tags", |pen| pen.words(EFFECT_TAGS, 2));
        effect.maybe(pen, 12, "requires", Pen::requirement);
        effect.maybe(pen, 8, "source_requires", Pen::requirement);
        effect.maybe(pen, 10, "condition", |pen| scope.condition(pen));
        let chances = &["0.5", "0.9", "\"0.3 + level / 10\""];
        effect.maybe(pen, 15, "chance", |pen| pen.one_of(chances));
        effect.maybe(pen, 15, "removed_when", |pen| pen.presence(STATES));
        effect.lately(pen, 6, "source_removed_when", |pen| pen.presence(STATES));
        effect.lately(pen, 6, "removed_if", |pen| scope.at(LIVE, |scope| scope.condition(pen)));
        effect.lately(pen, 12, "sends", |pen| {
            let event = pen.word(EVENTS);
            let mut sent = Table::with("event", &event);
            let sized = sent.maybe(pen, 50, "magnitude", |pen| scope.amount(pen));
            let tested = sent.maybe(pen, 30, "condition", |pen| scope.condition(pen));
            let aimed = sent.maybe(pen, 40, "to", |pen| pen.word(SIDES));
            list([if sized || tested || aimed { sent.to_string() } else { event }])
        });
        effect.maybe(pen, 15, "removes", |pen| pen.presence(&[EFFECT_TAGS, STATES].concat()));
        effect.maybe(pen, 10, "cancels", |pen| pen.words(ABILITY_TAGS, 1));
        self.follow_on(effect, 20, "on_applied");
    }

    fn modifier(&mut self) -> Table {
        let Self { pen, scope, .. } = self;
        let marked = self.kind == Kind::Periodic && pen.percent(30);
        let held = marked || self.kind == Kind::Held;
        let index = pen.between(0, ATTRIBUTES.len() as u32 - 1) as usize;
        let meta = pen.percent(if held { 3 } else { 20 });
        let mut modifier =
            Table::with("attribute", quote(if meta { META } else { ATTRIBUTES[index] }));
        let op = pen.one_of(OPS);
        modifier.set("op", quote(op));
        let place = if held { Place::Held(index) } else { Place::Effect };
        modifier.set("magnitude", scope.at(place, |scope| magnitude(pen, scope, op)));
        modifier.when(marked, "held", true);
        modifier.maybe(pen, if held { 25 } else { 0 }, "channel", |pen| pen.one_of(&[1, 1, 9]));
        let grouped = held && op != "override";
        modifier
            .lately(pen, if grouped { 30 } else { 0 }, "group", |pen| pen.word(&EFFECT_TAGS[..2]));
        modifier.maybe(pen, 10, "requires", Pen::requirement);
        modifier.maybe(pen, 8, "source_requires", Pen::requirement);
        modifier
    }

    fn execution(&mut self) -> Table {
        let Self { pen, scope, .. } = self;
        let mut execution = Table::default();
        let bonus = execution.maybe(pen, 40, "with", |pen| Table::with("boost", scope.amount(pen)));
        scope.locals.extend(bonus.then_some("boost"));
        let measures = execution
            .lately(pen, 40, "dealt", |pen| Table::with("lost", pen.word(&["Health", META])));
        scope.locals.extend(measures.then_some("lost"));
        execution.maybe(pen, 40, "scoped", |pen| {
            let op = pen.one_of(OPS);
            let mut scoped = Table::with("side", pen.word(SIDES));
            scoped.set("attribute", pen.word(&ATTRIBUTES));
            scoped.set("op", quote(op));
            scoped.set("magnitude", magnitude(pen, scope, op));
            list([scoped])
        });
        let mut first = Table::with("local", quote("raw"));
        first.set("value", scope.amount(pen));
        scope.locals.push("raw");
        let rest: Vec<_> = (0..self.pen.between(1, 3)).map(|_| self.calculation_step()).collect();
        execution.set("steps", list([first].into_iter().chain(rest)));
        self.scope.locals.clear();
        execution
    }

    fn calculation_step(&mut self) -> Table {
        let Self { pen, scope, .. } = self;
        let later = pen.after(self.index, pen.effects);
        let (mut step, op, has_side) = match (pen.between(0, 6 + u32::from(pen.modern)), later) {
            (0, Some(later)) => (Table::with("apply", quote(format!("e{later}"))), None, true),
            (1, _) => (Table::with("context", pen.word(DATA)), Some("add"), false),
            (2, _) => (Table::with("cue", pen.word(CUES)), Some("add"), false),
            (3, _) => (Table::with("attribute", quote(META)), Some("add"), true),
            (7, _) => (Table::with("send", pen.word(EVENTS)), Some("add"), true),
            _ => (Table::with("attribute", pen.word(&ATTRIBUTES)), Some(pen.one_of(OPS)), true),
        };
        if let Some(op) = op {
            let spelt_out = has_side && pen.percent(30);
            step.when(op != "add" || spelt_out, "op", quote(op));
            step.set("value", magnitude(pen, scope, op));
        }
        step.maybe(pen, if has_side { 40 } else { 0 }, "to", |pen| pen.word(SIDES));
        step.maybe(pen, 30, "when", |pen| scope.condition(pen));
        step
    }

    fn follow_on(&mut self, table: &mut Table, chance: u32, key: &str) {
        let Self { pen, scope, .. } = self;
        let Some(later) = pen.after(self.index, pen.effects) else { return };
        let name = quote(format!("e{later}"));
        table.maybe(pen, chance, key, |pen| {
            let mut long = Table::with("effect", &name);
            let tested = long.maybe(pen, 30, "condition", |pen| scope.condition(pen));
            let aimed = long.maybe(pen, 40, "to", |pen| pen.word(SIDES));
            list([if tested || aimed { long.to_string() } else { name }])
        });
    }
}

fn magnitude(pen: &mut Pen, scope: &mut Scope, op: &str) -> String {
    match op {
        "multiply" | "divide" | "compound" => scope.factor(pen),
        "override" if pen.percent(70) => pen.between(10, 90).to_string(),
        _ => scope.amount(pen),
    }
}

fn cue(pen: &mut Pen, tag: &str, lasts: bool) -> String {
    let mut cue = Table::with("tag", quote(tag));
    let measured = cue.maybe(pen, 50, "attribute", |pen| pen.word(&["Health", "Speed", META]));
    let ranged = cue.maybe(pen, 40, "levels", |_| "[1, 6]");
    let updates = lasts && cue.lately(pen, 30, "updates", |_| true);
    if measured || ranged || updates { cue.to_string() } else { quote(tag) }
}
