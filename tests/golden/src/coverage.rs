//! Holds generated content to the schema, so that a new key cannot go unfuzzed.

use std::collections::BTreeSet;
use std::fs::{self, File};

use hitstop::Content;
use hitstop::content::{arena::Arena, schema};
use hitstop::replay::Replay;
use serde_json::Value;

/// Scenarios are not played, rows come from CSV, a replay's header has its behaviour version, and
/// the rest need Rust, as the dungeon has.
const EXEMPT: [&str; 6] =
    ["file.scenario", "file.row", "Game.behaviour", "Step.call", "Step.with", "Execution.call"];

const FUNCTIONS: &str = "abs active base bonus caller ceil cell clamp context curve floor has \
    has_exact if ln max min pow random remaining round snapshot sqrt stacks";

/// Each behaviour version, and how many keys and keywords it came with, but for the exempt ones.
const KEYS: [(u32, usize); 2] = [(1, 258), (2, 297)];

#[test]
#[cfg(feature = "fuzz")]
fn the_generator_uses_every_key_keyword_and_function() {
    let text = |seed| game_file(&hitstop::fuzz::random_content(seed));
    let texts: Vec<_> = (0..40).filter_map(text).collect();
    let schema = schema::<Arena>();
    let walk = Walk::over(&schema, &texts);
    let unused_keys = walk.offered.difference(&walk.used).map(String::as_str);
    let unused: Vec<_> =
        unused_keys.filter(|key| !EXEMPT.contains(key)).chain(uncalled(&texts)).collect();
    assert!(walk.used.len() >= KEYS[1].1, "the walk lost its way: {:?}", walk.used);
    assert!(unused.is_empty(), "teach `random_content` {unused:?}");
}

#[test]
#[cfg(feature = "fuzz")]
fn the_fighter_generator_uses_every_key_and_keyword_of_the_kit() {
    use hitstop::fighter::Fighter;
    use hitstop::{Behaviour, Simulation};

    let schema = schema::<Fighter>();
    let content = |seed| hitstop::fuzz::random_fighter_content(seed, Behaviour::LATEST);
    let sets: Vec<_> = (0..20).map(content).collect();
    for set in &sets {
        Fighter::load(set).unwrap_or_else(|error| panic!("{error}"));
    }
    let walk = Walk::over(&schema, &sets.iter().filter_map(game_file).collect::<Vec<_>>());
    // The ability system's own tables are the arena generator's to cover.
    let shared = hitstop::content::schema::<Arena>();
    let is_the_kit_s = |key: &&String| {
        key.split_once('.')
            .is_some_and(|(table, _)| table != "file" && shared["definitions"].get(table).is_none())
    };
    assert!(walk.used.iter().filter(is_the_kit_s).count() > 100, "the walk lost its way");
    let unused = walk.offered.difference(&walk.used).filter(is_the_kit_s);
    let unused: Vec<_> = unused.filter(|key| !EXEMPT.contains(&key.as_str())).collect();
    assert!(unused.is_empty(), "teach `random_fighter_content` {unused:?}");
}

#[test]
fn the_recorded_content_uses_every_released_key_keyword_and_function() {
    let schema = schema::<Arena>();
    for (behaviour, keys) in KEYS {
        let texts = recorded_texts(behaviour);
        let Walk { used, offered, .. } = Walk::over(&schema, &texts);
        let unused: Vec<_> = offered.difference(&used).collect();
        assert!(used.len() >= keys, "behaviour {behaviour} has {}, and not {unused:?}", used.len());
        assert_eq!(uncalled(&texts).next(), None);
    }
}

fn uncalled(texts: &[String]) -> impl Iterator<Item = &str> {
    let is_called = |name: &str| texts.iter().any(|text| text.contains(&format!("{name}(")));
    FUNCTIONS.split(' ').filter(move |name| !is_called(name))
}

fn recorded_texts(behaviour: u32) -> Vec<String> {
    let paths = fs::read_dir(crate::path("files")).unwrap().map(|entry| entry.unwrap().path());
    let replays = paths.filter(|path| path.extension().is_some_and(|kind| kind == "hsr"));
    let replays = replays.map(|path| Replay::read(File::open(path).unwrap()).unwrap());
    let of_the_arena = replays.filter(|replay| replay.header().game == "arena");
    let of_the_version =
        of_the_arena.filter(|replay| replay.header().behaviour.number() == behaviour);
    of_the_version.filter_map(|replay| game_file(replay.content())).collect()
}

fn game_file(content: &Content) -> Option<String> {
    content.files().find(|&(name, _)| name == "game.toml").map(|(_, text)| text.to_owned())
}

/// Follows content down the schema. Keys and keywords are named as `Effect.duration`.
struct Walk<'a> {
    schema: &'a Value,
    offered: BTreeSet<String>,
    used: BTreeSet<String>,
}

impl<'a> Walk<'a> {
    fn over(schema: &'a Value, texts: &[String]) -> Self {
        let mut walk = Self { schema, offered: BTreeSet::new(), used: BTreeSet::new() };
        texts.iter().for_each(|text| walk.visit("file", schema, &toml::from_str(text).unwrap()));
        walk
    }

    fn visit(&mut self, table: &str, node: &Value, value: &Value) {
        if let Some(name) = node["$ref"].as_str().and_then(|path| path.rsplit('/').next()) {
            return self.visit(name, &self.schema["definitions"][name], value);
        }
        for part in ["allOf", "anyOf", "oneOf"].iter().flat_map(|key| items(&node[key])) {
            self.visit(table, part, value);
        }
        for keyword in items(&node["enum"]).chain(node.get("const")).filter_map(Value::as_str) {
            self.note(table, keyword, value == keyword);
        }
        for (key, inner) in entries(&node["properties"]) {
            self.note(table, key, value.get(key).is_some());
            value.get(key).inspect(|value| self.visit(table, inner, value));
        }
        entries(value)
            .for_each(|(_, value)| self.descend(table, &node["additionalProperties"], value));
        items(value).for_each(|value| self.descend(table, &node["items"], value));
    }

    fn descend(&mut self, table: &str, node: &Value, value: &Value) {
        if node.is_object() {
            self.visit(table, node, value);
        }
    }

    fn note(&mut self, table: &str, word: &str, used: bool) {
        let name = format!("{table}.{word}");
        self.used.extend(used.then(|| name.clone()));
        self.offered.insert(name);
    }
}

fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}
