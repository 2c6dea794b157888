//! Random content for the fighting kit.
//!
//! Under [`Behaviour::FIRST`] the first release must be able to load the result, since its replays
//! of it are checked against every later build. So a later key is written only under a later
//! behaviour, and nothing here draws on the arena's effects or scripts.

mod effect;
mod later;
mod moves;

use hitstop_core::{Behaviour, Content};

use super::pen::{Pen, Table, list, quote};
use moves::{LATER_MOVES, MOVES};

const BUTTONS: [&str; 4] = ["L", "M", "H", "S"];
const CHARACTERS: [&str; 2] = ["ash", "oak"];

/// Valid content for the fighting kit, drawn from a seed: characters with moves of every sort,
/// bodies for them to spawn and effects for them to apply. It plays under `behaviour`, and uses only the keys that the
/// release with that version had.
///
/// Between them, a few seeds use every key of the kit. The content is not balanced, may load with
/// warnings, and may cause faults. A seed may give other content in a later version.
pub fn random_fighter_content(seed: u64, behaviour: Behaviour) -> Content {
    let pen = &mut Pen::new(seed, behaviour);
    let mut text = format!("tags = {}\n", list(effect::TAGS.iter().map(quote)));
    let mut section = |name: &str, table: Table| text += &format!("\n[{name}]\n{}", table.lines());
    section("fighter", settings(pen));
    section("attributes.Extra", Table::with("Rage", pen.between(0, 5)));
    for (name, table) in effect::all(pen) {
        section(&name, table);
    }
    for name in CHARACTERS {
        section(&format!("character.{name}"), character(pen));
        for sort in MOVES.iter().chain(if pen.modern { LATER_MOVES } else { &[] }) {
            if sort.is_always_had() || pen.percent(70) {
                section(&format!("character.{name}.move.{}", sort.name), moves::draw(pen, sort));
            }
        }
    }
    if pen.modern {
        later::sections(pen).into_iter().for_each(|(name, table)| section(&name, table));
        for body in later::BODIES {
            for sort in MOVES.iter().chain(LATER_MOVES).filter(|sort| sort.suits_a_body()) {
                section(&format!("body.{body}.move.{}", sort.name), moves::draw(pen, sort));
            }
        }
    }
    Content::new().with_file("game.toml", text).with_behaviour(behaviour)
}

fn settings(pen: &mut Pen) -> Table {
    let mut settings = Table::with("buttons", list(BUTTONS.map(quote)));
    settings.maybe(pen, 70, "opposites", |pen| pen.word(&["neutral", "last_wins", "up_wins"]));
    settings.maybe(pen, 50, "stun_includes_contact", |_| true);
    settings.maybe(pen, 40, "air_launch", upward);
    settings.maybe(pen, 30, "friction", |pen| pen.one_of(&["0.25", "0.7", "3"]));
    settings.maybe(pen, 30, "counter_damage", |pen| pen.one_of(&["1", "1.33", "2"]));
    settings.maybe(pen, 30, "combo_scaling", |pen| pen.one_of(&["0", "0.07", "0.5"]));
    settings.maybe(pen, 30, "combo_floor", |pen| pen.one_of(&["0", "0.55", "1"]));
    // Close quarters and short rounds, so that a few seconds of play see contact, walls and KOs.
    whole_numbers(
        pen,
        &mut settings,
        &[
            ("stage_width", 80, 600, 900),
            ("max_distance", 50, 300, 600),
            ("start_distance", 90, 0, 150),
            ("round_seconds", 40, 0, 4),
            ("rounds", 40, 1, 3),
            ("intro", 30, 0, 10),
            ("outro", 90, 0, 30),
            ("buffer", 30, 1, 12),
            ("motion_window", 30, 3, 20),
            ("charge", 70, 2, 20),
            ("pair_window", 30, 0, 5),
            ("tech_window", 30, 0, 14),
            ("counter_stun", 30, 0, 10),
            ("juggle_limit", 30, 0, 5),
            ("knockdown", 70, 1, 25),
            ("wake_up", 30, 0, 10),
        ],
    );
    if pen.modern {
        later::settings(pen, &mut settings);
    }
    settings
}

fn character(pen: &mut Pen) -> Table {
    let mut character = Table::with("attributes", "[\"Extra\"]");
    character.set("abilities", pen.one_of(&["[\"fuse\"]", "[\"fuse\", \"spite\"]"]));
    character.maybe(pen, 70, "initial", |pen| Table::with("Meter", pen.between(0, 100)));
    character.maybe(pen, 30, "effects", effect::some);
    character.maybe(pen, 20, "tags", |pen| pen.words(effect::STATES, 1));
    character.maybe(pen, 50, "jump", upward);
    character.maybe(pen, 40, "gravity", |pen| pen.one_of(&["0.8", "1.5", "2"]));
    character.maybe(pen, 50, "walk", Pen::decimal);
    character.maybe(pen, 50, "walk_back", |pen| pen.one_of(&["0", "1.25", "4"]));
    whole_numbers(
        pen,
        &mut character,
        &[
            ("health", 80, 80, 500),
            ("meter", 30, 0, 150),
            ("width", 50, 21, 100),
            ("height", 40, 100, 200),
            ("crouch_height", 40, 40, 100),
            ("jump_startup", 40, 0, 6),
        ],
    );
    if pen.modern {
        later::character(pen, &mut character);
    }
    character
}

/// Sets each key with its chance in percent, to a number from its least to its most.
fn whole_numbers(pen: &mut Pen, table: &mut Table, keys: &[(&str, u32, u32, u32)]) {
    for &(key, chance, least, most) in keys {
        table.maybe(pen, chance, key, |pen| pen.between(least, most));
    }
}

fn upward(pen: &mut Pen) -> Table {
    let mut velocity = Table::with("x", signed(pen, 3, 9));
    velocity.set("y", format!("{}.5", pen.between(3, 18)));
    velocity
}

/// From `-back` to `forward`.
fn signed(pen: &mut Pen, back: u32, forward: u32) -> i64 {
    i64::from(pen.between(0, back + forward)) - i64::from(back)
}
