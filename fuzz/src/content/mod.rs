//! Random content for the plain arena, to fuzz the ability system itself.

mod ability;
mod effect;
mod fighter;
mod formula;
mod pen;

use std::fmt::Write;

use hitstop_core::{Behaviour, Content};

pub use fighter::random_fighter_content;
use pen::{Pen, Table, list, quote};

/// Each may be bounded by, or follow in a held modifier, only those before it, so that no
/// dependency loop is certain.
const ATTRIBUTES: [&str; 8] =
    ["Power", "Speed", "Armor", "MaxHealth", "MaxMana", "Health", "Mana", "Shield"];
const META: &str = "Damage";

const STATES: &[&str] = &["State.A", "State.A.X", "State.B", "State.C", "State.C.Y", "State.D"];
const EFFECT_TAGS: &[&str] = &["Effect.Buff", "Effect.Debuff", "Effect.Debuff.Fire"];
const ABILITY_TAGS: &[&str] = &["Ability.Melee", "Ability.Spell", "Ability.Spell.Fire"];
const EVENTS: &[&str] = &["Event.Hit", "Event.Hit.Crit", "Event.Low"];
const COOLDOWNS: &[&str] = &["Cooldown.A", "Cooldown.B", "Cooldown.C"];
const DATA: &[&str] = &["Data.Power", "Data.Time"];
/// More caller values than a spec holds, which sort before those that are read.
const BALLAST: &[&str] = &["Data.A", "Data.B", "Data.C", "Data.D", "Data.E", "Data.F", "Data.G"];
const CUES: &[&str] =
    &["GameplayCue.Hit", "GameplayCue.Hit.Crit", "GameplayCue.Aura", "GameplayCue.End"];
const CURVES: &[&str] = &["Ramp", "Stairs", "Sheet"];
const ROWS: &[&str] = &["light", "heavy"];
const TEMPLATES: &[&str] = &["hero", "brute"];

/// Valid content for the plain arena, drawn from a seed: tags, attributes, curves, tables, effects
/// and abilities, for two to four players who use input bits 0 to 7.
///
/// Between them, a few seeds use every key and every function that needs no Rust code. The content
/// makes no sense as a game, may load with warnings, and may cause faults. A seed may give other
/// content in a later version.
pub fn random_content(seed: u64) -> Content {
    random_arena_content(seed, Behaviour::LATEST)
}

/// As [`random_content`], with only the keys and sizes that were there when `behaviour` was the
/// latest version. The content does not name that version.
pub fn random_arena_content(seed: u64, behaviour: Behaviour) -> Content {
    let pen = &mut Pen::new(seed, behaviour);
    let mut text = format!("tags = {}\n", tags(pen));
    let mut section = |name: &str, table: Table| {
        let _ = write!(text, "\n[{name}]\n{}", table.lines());
    };
    section("game", game(pen));
    section("arena", arena(pen));
    section("attributes.Stats", stats(pen));
    section("attributes.Vitals", vitals(pen));
    section("curve.Ramp", curve(pen, "linear"));
    section("curve.Stairs", curve(pen, "step"));
    for (index, name) in TEMPLATES.iter().enumerate() {
        section(&format!("actor.{name}"), actor(pen, index == 0));
    }
    section("effect.cost", effect::cost(pen));
    section("effect.cooldown", effect::cooldown(pen));
    if pen.modern {
        section("effect.pause", effect::pause(pen));
    }
    for index in 0..pen.effects {
        section(&format!("effect.e{index}"), effect::effect(pen, index));
    }
    for index in 0..pen.abilities {
        section(&format!("ability.a{index}"), ability::ability(pen, index));
    }
    Content::new()
        .with_file("game.toml", text)
        .with_file("curves.csv", curve_table(pen))
        .with_file("rows.csv", data_table(pen))
}

fn tags(pen: &mut Pen) -> String {
    let ballast = if pen.modern { BALLAST } else { &[] };
    let used = [STATES, EFFECT_TAGS, ABILITY_TAGS, EVENTS, COOLDOWNS, DATA, CUES, ballast].concat();
    // These sort first, and push the others' ids past a word or a byte.
    let filler = (0..pen.one_of(&[0, 0, 50, 260])).map(|index| format!("A.T{index}"));
    list(used.into_iter().map(quote).chain(filler.map(quote)))
}

fn game(pen: &mut Pen) -> Table {
    let players = (0..pen.one_of(&[2, 2, 2, 3, 4])).map(|slot| quote(TEMPLATES[slot % 2]));
    let mut game = Table::with("players", list(players));
    game.maybe(pen, 25, "tick_rate", |pen| pen.one_of(&[30, 50, 120]));
    game.maybe(pen, 50, "multiply", |pen| pen.word(&["sum", "product", "product"]));
    game.maybe(pen, 50, "final_only", |pen| pen.words(CUES, 2));
    // A loop without a wait spends the whole budget, so the default would make runs slow.
    let mut capacity = Table::with("budget", pen.one_of(&[20, 100, 300]));
    capacity.maybe(pen, 50, "instances", |pen| pen.one_of(&[4, 12, 24]));
    capacity.maybe(pen, 25, "actors", |_| 5);
    capacity.maybe(pen, 25, "stacks", |_| 5);
    capacity.maybe(pen, 25, "abilities", |pen| pen.abilities + 1);
    capacity.maybe(pen, 50, "running", |pen| pen.one_of(&[3, 8]));
    capacity.maybe(pen, 25, "tasks", |pen| pen.one_of(&[8, 16]));
    capacity.maybe(pen, 25, "cues", |_| 2);
    capacity.maybe(pen, 25, "tags", |_| 512);
    if pen.modern {
        capacity.maybe(pen, 40, "targets", |pen| pen.one_of(&[1, 4, 8]));
        capacity.maybe(pen, 25, "caller_values", |_| 10);
        capacity.maybe(pen, 25, "variables", |_| 20);
        capacity.maybe(pen, 25, "list", |_| 300);
    }
    game.set("capacity", capacity);
    game
}

fn arena(pen: &mut Pen) -> Table {
    // `MaxMana` never reaches 0, so that play goes on whatever the effects do.
    let mut arena = Table::with("life", pen.word(&["Health", "MaxMana", "MaxMana"]));
    arena.maybe(pen, 15, "enemies", |_| "[\"brute\"]");
    arena.maybe(pen, 25, "time_limit", |_| 700);
    arena
}

fn stats(pen: &mut Pen) -> Table {
    let mut set = Table::with("Power", pen.between(1, 20));
    let mut speed = Table::with("initial", pen.between(100, 600));
    speed.maybe(pen, 60, "strongest_only", |_| true);
    speed.maybe(pen, 50, "min", |pen| pen.one_of(&["0", "\"Power\""]));
    speed.maybe(pen, 50, "max", |_| 1000);
    set.set("Speed", speed);
    let mut armor = Table::with("initial", pen.decimal());
    armor.maybe(pen, 40, "thresholds", thresholds);
    set.set("Armor", armor);
    set
}

fn vitals(pen: &mut Pen) -> Table {
    let mut set = Table::with("MaxHealth", pen.between(50, 200));
    set.set("MaxMana", "{ initial = 60, min = 10, max = 500 }");
    for (name, max) in [("Health", "MaxHealth"), ("Mana", "MaxMana")] {
        let mut pool = Table::with("initial", pen.between(40, 120));
        pool.set("min", 0);
        pool.set("max", quote(max));
        pool.maybe(pen, 60, "on_max_change", |pen| pen.word(&["clamp", "keep_ratio"]));
        pool.maybe(pen, 60, "thresholds", thresholds);
        set.set(name, pool);
    }
    set.set("Shield", pen.one_of(&["5", "{ initial = 20, min = 2, max = \"Health\" }"]));
    set.set(META, "{ drains = [\"Shield\", \"Health\"] }");
    set
}

fn thresholds(pen: &mut Pen) -> String {
    pen.some(2, |pen| {
        let mut threshold = Table::with(pen.one_of(&["falls_to", "rises_to"]), pen.between(0, 50));
        let (applies, sends) = pen.one_of(&[(true, false), (false, true), (true, true)]);
        threshold.when(applies, "apply", list([quote(pen.any_effect())]));
        threshold.when(sends, "send", pen.word(EVENTS));
        threshold
    })
}

fn curve(pen: &mut Pen, interpolation: &str) -> Table {
    let keys: Vec<_> = [1, 2, 5, 40].map(|level| format!("[{level}, {}]", pen.decimal())).into();
    let mut curve = Table::with("keys", list(keys));
    curve.set("interpolation", quote(interpolation));
    curve
}

fn actor(pen: &mut Pen, has_everything: bool) -> Table {
    // An actor without a set shows what becomes of modifiers on attributes that it lacks.
    let lacks_stats = !has_everything && pen.percent(30);
    let sets = if lacks_stats { "[\"Vitals\"]" } else { "[\"Stats\", \"Vitals\"]" };
    let mut actor = Table::with("attributes", sets);
    let had: Vec<_> = (0..pen.abilities).filter(|_| has_everything || pen.percent(70)).collect();
    actor.set("abilities", list(had.into_iter().map(|index| effect::grant(pen, index, false))));
    actor.maybe(pen, 50, "initial", |pen| Table::with("Health", pen.between(10, 300)));
    actor.maybe(pen, 60, "effects", |pen| pen.some(2, |pen| quote(pen.any_effect())));
    actor.maybe(pen, 30, "tags", |pen| pen.words(STATES, 1));
    actor.maybe(pen, 50, "level", |pen| pen.one_of(&["2", "3.5", "7"]));
    actor.maybe(pen, if has_everything { 0 } else { 25 }, "suppress_cues", |_| true);
    actor
}

fn curve_table(pen: &mut Pen) -> String {
    format!("Name,1,2,4,8\nSheet,{},,{},{}\n", pen.decimal(), pen.decimal(), pen.decimal())
}

fn data_table(pen: &mut Pen) -> String {
    let row = |name| format!("{name},{},{}\n", pen.decimal(), pen.between(2, 30));
    format!("Name,{}\n{}", DATA.join(","), ROWS.iter().map(row).collect::<String>())
}
