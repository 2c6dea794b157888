//! The keys that the first release lacks. Each function adds to a table that has only released ones.

use super::moves::{frames, impact};
use super::{signed, upward, whole_numbers};
use crate::content::pen::{Pen, Table, list, quote};

const TESTS: &[&str] = &[
    "airborne(target)",
    "crouching(target) or height(source) > 40",
    "blocked()",
    "countered()",
    "by_projectile()",
    "distance() < 90",
    "to_wall(target) < 30",
    "has(target, State.Hot)",
    "in_state(target, down)",
    "holding(target, S)",
    "target.Combo >= 2",
];
/// Tests that a move's own script can make.
const WHILE: &[&str] = &[
    "holding(self, L)",
    "airborne(self) and laps(self) < 30",
    "opponent_x(self) > 80 and laps(self) < 20",
    "bodies(self, orb) > 0",
    "not has_hit(self) and frame(self) + laps(self) < 12",
];
const AMOUNTS: &[&str] = &[
    "listed() * 1.5",
    "listed() - 2 * target.Combo",
    "distance() / 7",
    "10 + laps(self)",
    "abs(velocity_x(source) - velocity_y(target))",
    "100 / target.Combo",
];
const STEPS: &[(&str, &str)] = &[
    (
        "set_velocity",
        "x = \"clamp(opponent_x(self), -9, 9)\", y = \"clamp(opponent_y(self), -7, 7)\"",
    ),
    ("set_velocity", "y = 11.5"),
    ("set_target_velocity", "x = -7, y = 6"),
    ("set_position", "x = \"distance() + 45\""),
    ("set_position", "x = -333.3, y = 60"),
    ("push", "speed = 13"),
    ("carry", "x = -20, y = 90, ticks = 7"),
    ("turn", ""),
    ("face", ""),
    ("release", ""),
    ("vanish", ""),
];
pub(super) const BODIES: [&str; 3] = ["orb", "mine", "doll"];
const ORIGINS: &[&str] = &["ground", "air", "hitstun", "blockstun", "launched", "down"];

pub(super) fn settings(pen: &mut Pen, table: &mut Table) {
    let leniency = ["newest_motion", "diagonal_taps", "skip_diagonals"];
    table.maybe(pen, 60, "leniency", |pen| pen.words(&leniency, 3));
    table.maybe(pen, 50, "air_guard", |_| true);
    table.maybe(pen, 70, "relief", |pen| pen.between(0, 20));
    table.maybe(pen, 40, "reactions", reactions);
    table.set("ranked_team", 2);
}

pub(super) fn character(pen: &mut Pen, table: &mut Table) {
    table.replace(
        "abilities",
        pen.one_of(&["[\"fuse\", \"ears\"]", "[\"fuse\", \"spite\", \"twitch\"]"]),
    );
    table.maybe(pen, 40, "weight", |pen| pen.one_of(&["0.6", "1", "1.7"]));
    table.maybe(pen, 40, "reactions", reactions);
    table.maybe(pen, 60, "entrance", |pen| pen.word(&["jab", "sequel"]));
    table.maybe(pen, 90, "assist", |pen| pen.word(&["jab", "sequel"]));
    table.maybe(pen, 30, "presentation", |_| "{ colour = \"red\", scale = 1.5 }");
}

/// The sections for a third character, the bodies, and the abilities that [`character`] names.
pub(super) fn sections(pen: &mut Pen) -> Vec<(String, Table)> {
    let mut heir = Table::with("extends", pen.word(&super::CHARACTERS));
    heir.set("move", format!("{{ jab = {} }}", Table::with("damage", pen.word(AMOUNTS))));
    let events = [
        "Landed",
        "Wall",
        "Hit",
        "WasHit",
        "Blocked",
        "WasBlocked",
        "Parried",
        "Entered",
        "RoundStart",
        "RoundEnd",
    ];
    let trigger =
        |pen: &mut Pen| Table::with("event", quote(format!("Event.Fight.{}", pen.one_of(&events))));
    let mut ears = Table::with("triggers", pen.some(4, trigger));
    ears.set("script", pen.some(2, step));
    let mut twitch = Table::with("input", pen.between(0, 7));
    twitch.set("script", list(["{ wait_input = \"release\" }".to_owned(), step(pen)]));
    let mut heavy = Table::with("duration", 40);
    heavy.set("modifiers", "[{ attribute = \"Gravity\", magnitude = \"0.3 + target.Combo / 4\" }]");
    let named = [
        ("character.yew", heir),
        ("ability.ears", ears),
        ("ability.twitch", twitch),
        ("effect.heavy", heavy),
    ];
    let mut sections: Vec<_> =
        named.into_iter().map(|(name, table)| (name.to_owned(), table)).collect();
    for name in BODIES {
        sections.push((format!("body.{name}"), body(pen, name)));
    }
    sections
}

fn body(pen: &mut Pen, name: &str) -> Table {
    let mut table = Table::with("entrance", quote("jab"));
    table.when(name == "orb", "projectile", true);
    table.when(name == "doll", "controlled", true);
    table.maybe(pen, if name == "doll" { 90 } else { 25 }, "vulnerable", |_| true);
    table.maybe(pen, 30, "gravity", |pen| pen.one_of(&["0", "0.4"]));
    table.maybe(pen, 30, "abilities", |_| "[\"ears\", \"fuse\"]");
    table.maybe(pen, 20, "effects", super::effect::some);
    let keys = [
        ("lifetime", 70, 5, 200),
        ("limit", 50, 1, 3),
        ("hits", 50, 1, 3),
        ("health", 70, 20, 150),
        ("width", 60, 10, 60),
    ];
    whole_numbers(pen, &mut table, &keys);
    table
}

/// Adds to a move whose last frame is `last`.
pub(super) fn any_move(pen: &mut Pen, table: &mut Table, last: u32) {
    table.maybe(pen, 8, "air_uses", |pen| pen.between(1, 2));
    table.maybe(pen, 12, "landing", |pen| pen.between(0, 8));
    table.maybe(pen, 5, "next", |_| quote("sequel"));
    table.maybe(pen, 5, "presentation", |_| "{ sounds = [\"whoosh\"] }");
    if pen.percent(20) {
        let mut notify = Table::with("frame", pen.between(1, last));
        notify.set("steps", pen.some(2, step));
        table.replace("notifies", list([notify]));
    }
    if pen.percent(15) {
        table.replace(
            "cancel",
            list([Table::with("into", pen.words(&["jump", "sequel", "special"], 2))]),
        );
    }
    if !table.maybe(pen, 10, "hold", |pen| hold(pen, last)) {
        table.maybe(pen, 10, "loop", |pen| lap(pen, last));
    }
    table.maybe(pen, 15, "carry", |pen| {
        let first = pen.between(1, last);
        let mut points = vec![first, pen.between(first, last)];
        points.dedup();
        list(points.into_iter().map(|frame| {
            let mut point = Table::with("frame", frame);
            point.set("x", signed(pen, 90, 90));
            point.set("y", pen.between(0, 120));
            point
        }))
    });
    table.maybe(pen, 20, "spawn", |pen| pen.some(2, |pen| spawn(pen, last)));
    table.maybe(pen, 8, "order", |pen| {
        let mut order = Table::with("body", pen.word(&BODIES));
        order.set("move", pen.word(&["jab", "sequel"]));
        order.maybe(pen, 50, "frame", |pen| pen.between(1, last));
        list([order])
    });
}

/// Adds to a move of this name that has an input.
pub(super) fn input(pen: &mut Pen, table: &mut Table, name: &str) {
    let inputs = ["2(3)6H", "360S", "j.8", "28", "4M", "j.M", "L+H"];
    match name {
        "escape" => table.set("from", pen.words(ORIGINS, 4)),
        "swap" => table.set("tag", pen.between(1, 2)),
        "call" => table.set("assist", pen.between(1, 2)),
        "tech" => table.set("from", "[\"launched\"]"),
        _ if pen.percent(15) => table.replace("input", pen.words(&inputs, 3)),
        _ => {}
    }
}

fn hold(pen: &mut Pen, last: u32) -> Table {
    let mut hold = Table::with("frame", pen.between(1, last));
    hold.maybe(pen, 50, "while", |pen| pen.word(WHILE));
    hold.set("ticks", pen.between(1, 25));
    hold
}

fn lap(pen: &mut Pen, last: u32) -> Table {
    let mut lap = Table::with("times", pen.between(1, 4));
    lap.maybe(pen, 50, "frames", |pen| frames(pen, 1, last));
    lap.maybe(pen, 50, "while", |pen| pen.word(WHILE));
    lap
}

fn spawn(pen: &mut Pen, last: u32) -> Table {
    let mut spawn = Table::with("body", pen.word(&BODIES));
    spawn.maybe(pen, 50, "frame", |pen| pen.between(1, last));
    spawn.maybe(pen, 80, "x", |pen| signed(pen, 60, 120));
    spawn.maybe(pen, 50, "y", |pen| pen.between(0, 100));
    spawn.maybe(pen, 60, "velocity", |pen| Table::with("x", pen.one_of(&[-5, 4, 9, 120])));
    spawn.maybe(pen, 20, "move", |_| quote("sequel"));
    spawn
}

fn step(pen: &mut Pen) -> String {
    let (name, with) = pen.one_of(STEPS);
    format!("{{ call = \"{name}\", with = {{ {with} }} }}")
}

/// Adds to the keys of a move or a hit.
pub(super) fn hit(pen: &mut Pen, table: &mut Table) {
    bounces_and_formulas(pen, table);
    table.maybe(pen, 25, "reactions", reactions);
}

fn bounces_and_formulas(pen: &mut Pen, table: &mut Table) {
    table.maybe(pen, 15, "wall_bounce", upward);
    table.maybe(pen, 15, "ground_bounce", upward);
    table.maybe(pen, 20, "otg", |_| true);
    whole_numbers(pen, table, &[("air_recovery", 40, 0, 15), ("down_time", 20, 1, 20)]);
    for key in ["damage", "hitstun", "pushback", "meter_gain"] {
        if pen.percent(10) {
            table.replace(key, pen.word(AMOUNTS));
        }
    }
    if pen.percent(15) {
        let launches = [
            "{ x = 25, y = 9 }",
            "{ y = -12 }",
            "{ x = \"listed() + 2\", y = \"8 + target.Combo\" }",
        ];
        table.replace("launch", pen.one_of(&launches));
    }
    if pen.percent(10) {
        table.replace("on_hit", "[\"heavy\"]");
    }
}

fn reactions(pen: &mut Pen) -> String {
    pen.some(2, |pen| {
        let mut reaction = Table::with("when", pen.word(TESTS));
        let impacts = ["hit", "counter", "block", "armour", "parry", "reflect", "miss"];
        reaction.maybe(pen, 50, "impact", |pen| pen.word(&impacts));
        impact(pen, &mut reaction);
        bounces_and_formulas(pen, &mut reaction);
        reaction
    })
}
