//! Effects and abilities that bear on a fight.

use super::CHARACTERS;
use crate::content::pen::{Pen, Table, list, quote};

pub(super) const STATES: &[&str] = &["State.Hot", "State.Cold"];
pub(super) const TAGS: &[&str] = &[
    "Ability.Attack",
    "Cooldown.Shared",
    "Cooldown.Own",
    "Data.Meter",
    "GameplayCue.Mark",
    "State.Cold",
    "State.Hot",
    "State.Stunned.Dizzy",
];
/// What an effect or a window can make of a fighter.
pub(super) const GRANTED: &[&str] = &[
    "State.Hot",
    "State.Cold",
    "State.Stunned.Dizzy",
    "State.Invulnerable.Strike",
    "State.Invulnerable.Throw",
];

/// Attributes that the kit reads, and what a held modifier does to each.
const HELD: &[(&str, &str, &str)] = &[
    ("Power", "multiply", "1.5"),
    ("Power", "add", "target.Rage / 10"),
    ("Vulnerability", "compound", "0.7"),
    ("Speed", "compound", "0.55"),
    ("StunBonus", "add", "4"),
    ("StunBonus", "add", "-6"),
    ("MaxHealth", "add", "-30"),
    ("Health", "add", "20"),
    ("Shield", "add", "15"),
];
const EXECUTED: &[(&str, &str, &str)] = &[
    ("Damage", "add", "3 + random() * 9"),
    ("Damage", "add", "40 * snapshot(source.Power)"),
    ("Health", "add", "5"),
    ("Shield", "add", "25"),
    ("Meter", "add", "12.5"),
    ("Rage", "add", "1 + hit.y / 100"),
];

/// The sections for every effect and ability that the moves can name.
pub(super) fn all(pen: &mut Pen) -> Vec<(String, Table)> {
    let mut sections: Vec<_> =
        (0..pen.effects).map(|index| (format!("effect.e{index}"), effect(pen))).collect();
    let mut add = |name: &str, table| sections.push((name.to_owned(), table));
    let pay = modifier(("Meter", "add", "-caller(Data.Meter)"));
    add("effect.pay", Table::with("modifiers", list([pay])));

    let mut rest = Table::with("duration", pen.between(5, 60));
    rest.set("granted_tags", "[\"Cooldown.Shared\"]");
    add("effect.rest", rest);

    let mut awake = Table::with("duration", pen.between(30, 200));
    awake.set("granted_abilities", list(CHARACTERS.map(|name| quote(format!("{name}.secret")))));
    add("effect.awake", awake);

    let delayed = [Table::with("wait", pen.between(1, 60)), apply(pen)];
    add("ability.fuse", Table::with("script", list(delayed)));

    let mut spite = Table::with("triggers", "[{ tag_gained = \"State.Stunned\" }]");
    spite.set("script", list([apply(pen)]));
    add("ability.spite", spite);

    if pen.percent(20) {
        let formula = "caller(Data.Damage) * source.Power + source.Rage";
        add(
            "effect.damage",
            Table::with("modifiers", list([modifier(("Damage", "add", formula))])),
        );
    }
    sections
}

/// A list of effects' names.
pub(super) fn some(pen: &mut Pen) -> String {
    pen.some(2, |pen| quote(pen.any_effect()))
}

/// Script steps that do not wait.
pub(super) fn steps(pen: &mut Pen) -> String {
    pen.some(2, |pen| match pen.between(0, 4) {
        0 => "{ activate = \"fuse\" }".to_owned(),
        1 => "{ apply = \"awake\", to = \"self\" }".to_owned(),
        2 => "{ cue = \"GameplayCue.Mark\" }".to_owned(),
        _ => apply(pen).to_string(),
    })
}

fn apply(pen: &mut Pen) -> Table {
    let mut step = Table::with("apply", quote(pen.any_effect()));
    step.set("to", pen.word(&["self", "target"]));
    step
}

fn effect(pen: &mut Pen) -> Table {
    let mut effect = Table::default();
    let (lasts, executes) = pen.one_of(&[(false, true), (true, false), (true, true)]);
    let choices = if executes { EXECUTED } else { HELD };
    effect.set("modifiers", pen.some(2, |pen| modifier(pen.one_of(choices))));
    effect.maybe(pen, 20, "chance", |_| "0.5");
    effect.maybe(pen, 30, "cues", |_| "[\"GameplayCue.Mark\"]");
    if lasts {
        let freezes = effect.maybe(pen, 8, "freezes", |_| true);
        effect.set("duration", pen.between(2, if freezes { 8 } else { 60 }));
        effect.when(executes, "period", pen.between(1, 20));
        effect.maybe(pen, 40, "granted_tags", |pen| pen.words(GRANTED, 1));
        effect.maybe(pen, 60, "stacking", |pen| Table::with("limit", pen.between(1, 3)));
        effect.maybe(pen, 20, "clock", |_| quote("world"));
        effect.maybe(pen, 10, "blocks", |_| "[\"Ability.Attack\"]");
    }
    effect.maybe(pen, 10, "cancels", |_| "[\"Ability.Attack\"]");
    effect
}

fn modifier((attribute, op, magnitude): (&str, &str, &str)) -> Table {
    let mut modifier = Table::with("attribute", quote(attribute));
    modifier.set("op", quote(op));
    modifier.set("magnitude", quote(magnitude));
    modifier
}
