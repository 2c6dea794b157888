//! A game's own tables get the same errors as Hitstop's, also when they are derived.

use std::collections::BTreeMap;

use hitstop_content::{Diagnostics, build, load_with};
use hitstop_core::def::Effect;
use hitstop_core::{Num, Problem, Rules, RulesBuilder};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::harness::{assert_reports, content};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
struct Tables {
    potion: BTreeMap<String, Potion>,
}

#[derive(Deserialize, JsonSchema)]
struct Potion {
    seconds: Num,
    colour: Option<Colour>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Colour {
    Green,
    Red,
}

fn load(text: &str) -> Result<Rules, Diagnostics> {
    load_with(&content(text), |mut builder: RulesBuilder, tables: Tables, problems| {
        for (name, Potion { seconds, colour }) in tables.potion {
            if matches!(colour, Some(Colour::Green)) {
                problems.push(Problem::error(["potion", &name, "colour"], "green is poison"));
            }
            let effect = Effect::new().duration(format!("{seconds}s"));
            builder.definitions_mut().effect.insert(name, effect);
        }
        build(builder, problems)
    })
}

#[test]
fn a_games_tables_become_definitions() {
    let rules = load("potion.haste = { seconds = 1.5, colour = 'red' }").unwrap();
    assert_eq!(rules.id(), load("effect.haste.duration = 90").unwrap().id());
}

#[test]
fn a_games_tables_get_every_error_in_one_run() {
    let text = "potion.a = { secnds = 1, colour = 'rde' }
potion.b = { seconds = true }
potion.c = { colour = 'red' }
potion.d = { seconds = 1, colour = 'green' }
potoin = 1";
    assert_reports(
        &load(text).unwrap_err(),
        &[
            ("a.toml:1:14", "(seconds?)"),
            ("a.toml:1:35", "(red?)"),
            ("a.toml:2:24", "expected a number, found true"),
            ("a.toml:3:12", "needs the key `seconds`"),
            ("a.toml:4:36", "green is poison"),
            ("a.toml:5:1", "(potion?)"),
        ],
    );
}
