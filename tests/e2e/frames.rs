//! `frames`, and the fighter's content and scenarios through the command line.

use std::fs;

use hitstop::fighter::Fighter;
use hitstop::{Player, Setup, Simulation};
use serde_json::{Value, json};

use crate::harness::{Sandbox, repository};

const COUNTED: &str = "tests/cases/frame_data/contact_counted.toml";
const NOT_COUNTED: &str = "tests/cases/frame_data/contact_not_counted.toml";

/// Each move of a case as its file lists it: its own timings, and the advantage in its comment.
fn listed(text: &str) -> Vec<Value> {
    let one = |table: &str| {
        let number = |before: &str| {
            let rest = table.split_once(before).unwrap().1;
            rest.split_whitespace().next().unwrap().parse::<i64>().unwrap()
        };
        json!({
            "move": table.split_once(']').unwrap().0,
            "startup": number("startup = "),
            "active": number("active = "),
            "recovery": number("recovery = "),
            "on_hit": number("listed: "),
            "on_block": number("on hit, "),
        })
    };
    text.split("[character.reference.move.").skip(1).map(one).collect()
}

#[test]
fn measures_the_listed_frame_data_of_both_cases() {
    for (case, moves) in [(COUNTED, 5), (NOT_COUNTED, 3)] {
        let path = repository(case);
        let measured = Sandbox::new().run(&["frames", &path, "--json"]).exits(0).json();
        let listed = listed(&fs::read_to_string(&path).unwrap());
        assert_eq!((listed.len(), measured.len()), (moves, moves));
        for expected in listed {
            let found = measured.iter().find(|line| line["move"] == expected["move"]).unwrap();
            assert_eq!(found["character"], "reference");
            for (key, value) in expected.as_object().unwrap() {
                assert_eq!(&found[key], value, "{key} of {}", expected["move"]);
            }
        }
    }
}

/// On how many ticks a press of `second` makes a combo of the first case's `stand_medium`.
fn link_window(settings: &str, second: &str) -> usize {
    let text = fs::read_to_string(repository(COUNTED)).unwrap();
    let text = text.replace("[fighter]", &format!("[fighter]\n{settings}"));
    let kit = Fighter::load(&hitstop::Content::new().with_file("case.toml", text)).unwrap();
    let links = |wait: &u32| {
        let mut game =
            Fighter::new(&kit, &Setup::new(1).with_option(Fighter::DISTANCE, "0")).unwrap();
        kit.inputs(&format!("5MP 5*{wait} {second} 5*20")).unwrap().into_iter().any(|input| {
            game.step(&[input, 0]);
            game.body(Player::from_index(1)).combo() == 2
        })
    };
    (1..60).filter(links).count()
}

#[test]
fn the_listed_link_works_on_two_ticks_and_the_other_on_none() {
    assert_eq!(link_window("buffer = 1", "2MP"), 2);
    assert_eq!(link_window("buffer = 1", "2MK"), 0);
    assert_eq!(link_window("", "2MP"), 6);
    assert_eq!(link_window("", "2MK"), 0);
}

#[test]
fn prints_the_built_in_game_as_a_table() {
    let run = Sandbox::new().run(&["frames", "--character", "ember"]).exits(0);
    let words = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
    let lines: Vec<_> = run.stdout.lines().map(words).collect();
    assert_eq!(lines[0], "character move input startup active recovery total on hit on block");
    assert!(lines.contains(&"ember jab 5L 4 2 8 13 +5 +1".into()), "{lines:#?}");
    assert!(lines.contains(&"ember dash 66 - - - 16 - -".into()), "{lines:#?}");
    assert!(lines[1..].iter().all(|line| line.starts_with("ember ")));
}

#[test]
fn says_why_it_cannot_measure() {
    let sandbox = Sandbox::new();
    sandbox.run(&["frames", "missing"]).exits(2).complains("missing");
    sandbox.run(&["frames", "--character", "embr"]).exits(2).complains("did you mean `ember`");
    sandbox.run(&["frames", "--distance", "9000"]).exits(2).complains("from 0 to 700");
    sandbox.run(&["new", "duel"]).exits(0);
    sandbox.run(&["frames", "duel"]).exits(2).complains("`[fighter]`");
    sandbox.write("bad.toml", "[fighter]\n[character.a.move.jab]\ninput = \"5P\"");
    let run = sandbox.run(&["frames", "bad.toml"]).exits(1);
    assert!((run.stdout + &run.stderr).contains("bad.toml:3"));
}

#[test]
fn the_built_in_characters_pass_their_scenarios() {
    Sandbox::new().run(&["test", &repository("fighter/content")]).exits(0).prints("passed");
}

#[test]
fn the_manuals_character_works_alone_and_beside_the_built_in_ones() {
    let page = fs::read_to_string(repository("docs/fighter.md")).unwrap();
    let example = page.split_once("```toml\n").unwrap().1.split_once("```").unwrap().0;
    let sandbox = Sandbox::new();
    sandbox.write("dojo/dojo.toml", example);
    sandbox.run(&["check", "dojo"]).exits(0).prints("0 warnings");
    sandbox.run(&["test", "dojo"]).exits(0).prints("1 passed");
    sandbox.run(&["record", "--content", "dojo", "-o", "dojo.hsr"]).exits(0).prints("KO");

    for (name, text) in Fighter::default_content().files() {
        sandbox.write(&format!("all/{name}"), text);
    }
    let settings = "[fighter]\nbuttons = [\"L\", \"M\", \"H\", \"S\"]\n";
    sandbox.write("all/frost.toml", example.replace(settings, ""));
    sandbox.run(&["frames", "all"]).exits(0).prints("icicle").prints("fireball");
}
