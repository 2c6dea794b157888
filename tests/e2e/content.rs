//! `new`, `check`, `test` and `schema`.

use std::collections::BTreeSet;
use std::fs;

use serde_json::{Value, json};

use crate::harness::{Sandbox, repository};

const CASES: [(&str, usize); 4] =
    [("attributes", 7), ("modifiers", 11), ("stacking", 9), ("tags_and_abilities", 9)];

fn case(name: &str) -> String {
    repository(&format!("tests/cases/{name}.toml"))
}

#[test]
fn every_conformance_case_passes() {
    for (name, count) in CASES {
        Sandbox::new()
            .run(&["test", &case(name)])
            .exits(0)
            .prints(&format!("{count} passed, 0 failed"));
    }
}

#[test]
fn content_that_names_no_players_can_be_fuzzed() {
    let arguments = ["fuzz", "--content", &case("modifiers"), "--runs", "2", "--run-frames", "200"];
    Sandbox::new().run(&arguments).exits(0);
}

#[test]
fn a_wrong_expectation_exits_1_and_shows_the_values() {
    let sandbox = Sandbox::new();
    let text = fs::read_to_string(case("modifiers")).unwrap();
    sandbox.write("wrong.toml", text.replace("a.X == 550", "a.X == 551"));
    let run = sandbox.run(&["test", "wrong.toml", &case("stacking")]).exits(1);
    run.prints("wrong.toml:76:14")
        .prints("a.X = 550")
        .prints("10 passed, 1 failed")
        .prints("9 passed");

    let results =
        sandbox.run(&["test", "wrong.toml", "--json", "--filter", "offsets"]).exits(1).json();
    assert_eq!((results.len(), &results[0]["passed"]), (1, &json!(false)));
    assert_eq!(results[0]["failure"]["notes"], json!(["a.X = 550"]));
}

#[test]
fn the_fighter_starter_passes_its_scenarios_and_bots_play_it() {
    let sandbox = Sandbox::new();
    sandbox.run(&["new", "--fighter", "dojo"]).exits(0).prints("rookie.toml");
    sandbox.run(&["test", "dojo"]).exits(0).prints("3 passed");
    sandbox.run(&["record", "--content", "dojo", "-o", "dojo.hsr"]).exits(0).prints("KO");
}

#[test]
fn the_starter_passes_check_test_and_fuzz_and_is_never_overwritten() {
    let sandbox = Sandbox::new();
    sandbox.run(&["new", "games/duel"]).exits(0);
    sandbox.run(&["check", "games/duel"]).exits(0).prints("0 errors, 0 warnings");
    sandbox.run(&["test", "games/duel"]).exits(0).prints("2 passed");
    sandbox
        .run(&["fuzz", "--content", "games/duel", "--runs", "2", "--run-frames", "400"])
        .exits(0);

    sandbox.write("games/duel/game.toml", "mine");
    sandbox.run(&["new", "games/duel"]).exits(2).complains("not empty");
    assert_eq!(sandbox.read("games/duel/game.toml"), b"mine");
}

#[test]
fn any_content_records_a_replay_that_verifies_without_its_files() {
    let sandbox = Sandbox::new();
    sandbox.write("set/a.toml", fs::read(case("attributes")).unwrap());
    sandbox.write("set/b.csv", b"D\xe9g\xe2ts;;\r\n;1;2\r\nIce;0,5;1,5\r\n");
    sandbox.run(&["record", "--content", "set", "--frames", "300", "-o", "a.hsr"]).exits(0);
    let id = sandbox.run(&["check", "set", "--json"]).json().pop().unwrap()["rules_id"].clone();
    fs::remove_dir_all(sandbox.path("set")).unwrap();
    assert_eq!(sandbox.run(&["verify", "a.hsr", "--json"]).exits(0).json()[0]["rules_id"], id);
}

#[test]
fn check_reports_every_file_in_one_run() {
    let sandbox = Sandbox::new();
    sandbox.write("set/a.toml", "[effect.a]\nchance = 'curve(Luk)'");
    sandbox.write("set/tables/b.csv", "Name;1\nLuck;1.250");
    let run = sandbox.run(&["check", "set"]).exits(1);
    run.prints("a.toml:2:17").prints("did you mean `Luck`?").prints("b.csv:2:6").prints("2 errors");

    let found = sandbox.run(&["check", "set/a.toml", "--json"]).exits(1).json();
    let error = json!({
        "severity": "error", "message": "unknown curve `Luk`", "file": "set/a.toml",
        "line": 2, "column": 17, "source": "chance = 'curve(Luk)'",
    });
    let summary = json!({ "path": "set/a.toml", "errors": 1, "warnings": 0, "rules_id": null });
    assert_eq!(found, [error, summary]);
    sandbox.run(&["test", "set"]).exits(1).prints("2 errors");
}

#[test]
fn warnings_exit_0_and_an_unreadable_path_exits_2_after_the_others() {
    let sandbox = Sandbox::new();
    sandbox.run(&["check", &case("modifiers")]).exits(0).prints("warning: ");
    sandbox.run(&["check", "missing", &case("stacking")]).exits(2).prints("0 errors");
}

#[test]
fn check_warns_of_a_fighter_who_cannot_be_knocked_out() {
    let game = "fighter.buttons = ['P']
        effect.hardy = { duration = '5s', modifiers = [{ attribute = 'Health', magnitude = 40 }] }
        character.a.health = 100";
    let run = Sandbox::new().write("game.toml", game).run(&["check", "game.toml"]);
    run.exits(0)
        .prints("game.toml:2:")
        .prints("can never be taken")
        .prints("hold only its maximum");
}

#[test]
fn the_schema_is_written_to_a_file_as_utf_8() {
    let sandbox = Sandbox::new();
    sandbox.run(&["schema", "-o", "schema.json"]).exits(0).prints("wrote schema.json");
    let written: Value = serde_json::from_slice(&sandbox.read("schema.json")).unwrap();
    assert_eq!(written, sandbox.run(&["schema", "--json"]).json().remove(0));
}

#[test]
fn a_match_names_the_files_of_content_that_does_not_load() {
    let sandbox = Sandbox::new();
    sandbox.write("set/a.toml", "[effect.a]\nduraton = 1");
    sandbox.run(&["record", "--content", "set", "-o", "a.hsr"]).exits(1).complains("a.toml:2:1");
    assert!(!sandbox.path("a.hsr").exists());
}

/// Every key, word and reference in a schema.
fn gather<'a>(
    schema: &'a Value,
    words: &mut BTreeSet<&'a str>,
    references: &mut BTreeSet<&'a str>,
) {
    let properties = schema["properties"].as_object().into_iter().flat_map(|keys| keys.keys());
    words.extend(properties.map(String::as_str).chain(schema["const"].as_str()));
    references.extend(schema["$ref"].as_str());
    let entries = schema.as_object().into_iter().flat_map(|entries| entries.values());
    for child in entries.chain(schema.as_array().into_iter().flatten()) {
        gather(child, words, references);
    }
}

#[test]
fn the_schema_is_whole_and_the_manual_names_all_of_it() {
    let schema = Sandbox::new().run(&["schema", "--json"]).exits(0).json().remove(0);
    assert_eq!(schema["additionalProperties"], json!(false));
    let (mut words, mut references) = Default::default();
    gather(&schema, &mut words, &mut references);
    assert!(references.iter().all(|reference| schema.pointer(&reference[1..]).is_some()));
    assert!(
        ["on_max_change", "remove_one", "expect", "time_limit"]
            .iter()
            .all(|word| words.contains(word))
    );

    let arena = hitstop::content::schema::<hitstop::content::arena::Arena>();
    let mut words = BTreeSet::new();
    gather(&arena, &mut words, &mut BTreeSet::new());
    let pages = ["content", "scenarios", "arena"];
    let manual = pages
        .map(|page| fs::read_to_string(repository(&format!("docs/{page}.md"))).unwrap())
        .concat();
    let spelt: BTreeSet<_> = manual.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
    assert_eq!(words.difference(&spelt).collect::<Vec<_>>(), [&""; 0]);
}
