//! A formula, in the place that its first byte picks: compiled, and then evaluated in play.

#![no_main]

use hitstop::Content;
use hitstop_fuzz_targets::{STAGE, load_and_play};

const APPLY: &str = "script = [{ apply = 'hit' }]";

/// The keys of an effect and of an ability, where `@` is the formula.
const PLACES: [(&str, &str); 8] = [
    ("modifiers = [{ attribute = 'Damage', op = 'add', magnitude = @ }]", APPLY),
    ("duration = 9\nmodifiers = [{ attribute = 'Health', op = 'add', magnitude = @ }]", APPLY),
    ("duration = @\nperiod = @\nstacking = { limit = 3, duration = 'extend' }", APPLY),
    ("chance = @\ncondition = @", APPLY),
    ("executions = [{ with = { x = 2 }, steps = [{ attribute = 'Power', value = @ }] }]", APPLY),
    ("", "condition = @"),
    ("", "variables = { x = 2 }\nscript = [{ assign = { x = @ } }, { wait = @ }]"),
    ("duration = 9\nstacking = {}", "script = [{ apply = 'hit', stacks = @, level = @ }]"),
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&choice, formula)) = bytes.split_first() else { return };
    let Ok(formula) = str::from_utf8(formula) else { return };
    let escape = |c: char| match c.is_control() || c == '"' || c == '\\' {
        true => format!("\\u{:04x}", u32::from(c)),
        false => c.to_string(),
    };
    let quoted = format!("\"{}\"", formula.chars().map(escape).collect::<String>());
    let (effect, ability) = PLACES[usize::from(choice) % PLACES.len()];
    let tables = format!("[effect.hit]\n{effect}\n[ability.act]\ninput = 0\n{ability}\n");
    let text = format!("{STAGE}[row.light]\nPower = 3\n{}", tables.replace('@', &quoted));
    load_and_play(&Content::new().with_file("game.toml", text));
});
