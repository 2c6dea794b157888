//! Random moves.

use super::{effect, later, signed, upward, whole_numbers};
use crate::content::pen::{Pen, Table, list, quote};

/// A place in a character's move list.
pub(super) struct Sort {
    pub(super) name: &'static str,
    kind: &'static str,
    inputs: &'static [&'static str],
    weapon: Weapon,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Weapon {
    Strike,
    Throw,
    Projectile,
    None,
}

pub(super) const MOVES: &[Sort] = &[
    Sort { name: "jab", kind: "normal", inputs: &["L", "5L"], weapon: Weapon::Strike },
    Sort { name: "poke", kind: "normal", inputs: &["2M", "3M", "M"], weapon: Weapon::Strike },
    Sort { name: "dive", kind: "normal", inputs: &["j.L", "j.H", "j.2M"], weapon: Weapon::Strike },
    Sort { name: "grab", kind: "throw", inputs: &["L+M", "6H", "j.S"], weapon: Weapon::Throw },
    Sort {
        name: "rush",
        kind: "special",
        inputs: &["[4]6M", "623M", "]H["],
        weapon: Weapon::Strike,
    },
    Sort { name: "shot", kind: "special", inputs: &["236L", "H"], weapon: Weapon::Projectile },
    Sort { name: "storm", kind: "super", inputs: &["236L+H", "2S"], weapon: Weapon::Projectile },
    Sort { name: "dash", kind: "movement", inputs: &["66", "44", "j.66"], weapon: Weapon::None },
    Sort { name: "focus", kind: "special", inputs: &["5S", "22"], weapon: Weapon::None },
    Sort { name: "secret", kind: "super", inputs: &["6S", "M+H"], weapon: Weapon::Strike },
];

pub(super) const LATER_MOVES: &[Sort] = &[
    Sort { name: "sequel", kind: "special", inputs: &[], weapon: Weapon::Strike },
    Sort { name: "escape", kind: "special", inputs: &["S", "M+S"], weapon: Weapon::Strike },
    Sort { name: "tech", kind: "recovery", inputs: &["L", "8"], weapon: Weapon::None },
    Sort { name: "swap", kind: "special", inputs: &["4S", "4H"], weapon: Weapon::None },
    Sort { name: "call", kind: "special", inputs: &["6L", "4L"], weapon: Weapon::None },
];

impl Sort {
    pub(super) fn suits_a_body(&self) -> bool {
        matches!(self.name, "jab" | "sequel" | "shot" | "grab")
    }

    /// Whether other content names it.
    pub(super) fn is_always_had(&self) -> bool {
        matches!(self.name, "jab" | "secret" | "sequel")
    }
}

/// A move's first active frame, its last active frame and its last frame.
#[derive(Clone, Copy)]
struct Timing {
    startup: u32,
    last_active: u32,
    last: u32,
}

pub(super) fn draw(pen: &mut Pen, sort: &Sort) -> Table {
    let (startup, active, recovery) = (pen.between(1, 9), pen.between(1, 5), pen.between(0, 14));
    let last_active = startup + active - 1;
    let timing = Timing { startup, last_active, last: last_active + recovery };

    let mut table = Table::default();
    if !sort.inputs.is_empty() {
        table.set("input", pen.word(sort.inputs));
    }
    table.set("kind", quote(sort.kind));
    table.set("startup", startup);
    table.set("active", active);
    table.set("recovery", recovery);
    table.when(sort.name == "secret", "granted", true);
    table.maybe(pen, 15, "priority", |pen| signed(pen, 2, 2));
    table.maybe(pen, if sort.kind == "super" { 60 } else { 3 }, "freeze", |pen| pen.between(1, 12));
    attack(pen, &mut table, sort.weapon, timing);
    body(pen, &mut table, timing.last);
    ability(pen, &mut table, timing.last);
    if pen.modern {
        later::any_move(pen, &mut table, timing.last);
        if !sort.inputs.is_empty() {
            later::input(pen, &mut table, sort.name);
        }
        if sort.weapon != Weapon::None {
            later::hit(pen, &mut table);
        }
    }
    table
}

fn attack(pen: &mut Pen, table: &mut Table, weapon: Weapon, timing: Timing) {
    match weapon {
        Weapon::None => return,
        Weapon::Projectile => table.set("projectile", projectile(pen)),
        Weapon::Throw => {
            table.set("throwbox", area(pen));
            table.maybe(pen, 25, "tech", |_| false);
        }
        Weapon::Strike => {
            table.set("hitbox", area(pen));
            table.maybe(pen, 30, "hits", |pen| {
                pen.some(3, |pen| {
                    let mut hit = Table::default();
                    hit.maybe(pen, 80, "frames", |pen| {
                        frames(pen, timing.startup, timing.last_active)
                    });
                    hit.maybe(pen, 40, "hitbox", area);
                    impact(pen, &mut hit);
                    if pen.modern {
                        later::hit(pen, &mut hit);
                    }
                    hit
                })
            });
        }
    }
    impact(pen, table);
    table.maybe(pen, 60, "meter_gain", Pen::decimal);
}

/// The keys that a move shares with each of its hits.
pub(super) fn impact(pen: &mut Pen, table: &mut Table) {
    let keys = [
        ("damage", 90, 0, 90),
        ("chip", 40, 0, 15),
        ("hitstun", 60, 0, 28),
        ("blockstun", 60, 0, 20),
        ("hitstop", 90, 0, 6),
    ];
    whole_numbers(pen, table, &keys);
    table.maybe(pen, 50, "guard", |pen| pen.word(&["high", "low", "overhead", "unblockable"]));
    table.maybe(pen, 40, "pushback", Pen::decimal);
    table.maybe(pen, 15, "launch", upward);
    table.maybe(pen, 15, "knockdown", |_| true);
    table.maybe(pen, 35, "on_hit", effect::some);
    table.maybe(pen, 35, "on_block", effect::some);
}

fn projectile(pen: &mut Pen) -> Table {
    let mut projectile = Table::with("hitbox", area(pen));
    let speed = pen.one_of(&["0", "2.5", "8", "14", "-6", "130"]);
    let mut velocity = Table::with("x", speed);
    velocity.maybe(pen, 25, "y", |pen| signed(pen, 4, 4));
    projectile.set("velocity", velocity);
    let keys = [("lifetime", 50, 1, 60), ("hits", 40, 1, 4), ("limit", 40, 1, 8)];
    whole_numbers(pen, &mut projectile, &keys);
    projectile.maybe(pen, 40, "effect", |pen| quote(pen.any_effect()));
    if pen.modern {
        projectile.maybe(pen, 40, "group", |_| quote("fireball"));
    }
    projectile
}

fn body(pen: &mut Pen, table: &mut Table, last: u32) {
    let timed = |pen: &mut Pen, mut entry: Table| {
        entry.maybe(pen, 70, "frames", |pen| frames(pen, 1, last));
        entry
    };
    let mut entries = |chance, key, entry: fn(&mut Pen) -> Table| {
        table.maybe(pen, chance, key, |pen| {
            pen.some(2, |pen| {
                let entry = entry(pen);
                timed(pen, entry)
            })
        });
    };
    entries(25, "hurtboxes", area);
    entries(25, "pushboxes", pushbox);
    entries(35, "velocity", velocity);
    entries(20, "invulnerable", invulnerability);
    entries(50, "cancel", cancel);
    table.maybe(pen, 15, "armour", |pen| {
        let armour = Table::with("hits", pen.between(1, 3));
        timed(pen, armour)
    });
}

fn ability(pen: &mut Pen, table: &mut Table, last: u32) {
    table.maybe(pen, 50, "asset_tags", |_| "[\"Ability.Attack\"]");
    table.maybe(pen, 20, "owned_tags", |pen| pen.words(effect::STATES, 1));
    table.maybe(pen, 10, "requires", |pen| Table::with("none", pen.words(effect::STATES, 1)));
    table.maybe(pen, 10, "condition", |_| quote("source.Health > target.Health / 2"));
    if table.maybe(pen, 20, "cost", |_| quote("pay")) {
        table.set("set", Table::with("Data.Meter", pen.between(1, 40)));
    }
    if table.maybe(pen, 15, "cooldown", |_| quote("rest")) {
        table.maybe(pen, 50, "cooldown_tags", |_| "[\"Cooldown.Own\"]");
    }
    table.maybe(pen, 15, "windows", |pen| {
        let mut window = Table::with("frames", frames(pen, 1, last));
        window.set("tags", pen.words(effect::GRANTED, 1));
        list([window])
    });
    table.maybe(pen, 35, "notifies", |pen| {
        let mut notify = Table::with("frame", pen.between(1, last));
        notify.set("steps", effect::steps(pen));
        list([notify])
    });
    table.maybe(pen, 15, "on_end", effect::steps);
}

fn area(pen: &mut Pen) -> Table {
    rectangle(
        [signed(pen, 40, 40), signed(pen, 20, 90)],
        [pen.between(20, 170), pen.between(10, 130)],
    )
}

/// Within 75 of the centre, which the narrowest stage allows.
fn pushbox(pen: &mut Pen) -> Table {
    rectangle([signed(pen, 50, 0), signed(pen, 0, 60)], [pen.between(0, 75), pen.between(0, 160)])
}

fn rectangle([x, y]: [i64; 2], [width, height]: [u32; 2]) -> Table {
    let mut area = Table::with("x", x);
    area.set("y", y);
    area.set("width", width);
    area.set("height", height);
    area
}

fn velocity(pen: &mut Pen) -> Table {
    let mut velocity = Table::default();
    velocity.maybe(pen, 80, "x", |pen| signed(pen, 8, 16));
    velocity.maybe(pen, 25, "y", |pen| signed(pen, 10, 12));
    velocity
}

fn invulnerability(pen: &mut Pen) -> Table {
    let mut window = Table::default();
    window.maybe(pen, 70, "to", |pen| pen.words(&["strike", "air", "throw", "projectile"], 2));
    window
}

fn cancel(pen: &mut Pen) -> Table {
    let into = ["jab", "normal", "throw", "special", "super", "movement"];
    let mut cancel = Table::with("into", pen.words(&into, 3));
    cancel.maybe(pen, 50, "on", |pen| pen.words(&["whiff", "hit", "block"], 3));
    cancel
}

pub(super) fn frames(pen: &mut Pen, least: u32, most: u32) -> String {
    let first = pen.between(least, most);
    list([first, pen.between(first, most)])
}
