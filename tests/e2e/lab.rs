//! `combos` and `balance`.

use serde_json::json;

use crate::harness::Sandbox;

/// The jab links into itself, and each hit poisons.
const DOJO: &str = r#"
[fighter]
buttons = ["L", "H"]
intro = 9
rounds = 1
round_seconds = 2

[effect.poison]
duration = 60
period = 1
modifiers = [{ attribute = "Damage", magnitude = 0.25 }]
stacking = { limit = 1 }

[character.monk.move.jab]
input = "5L"
startup = 3
recovery = 4
damage = 40
hitstun = 7
hitstop = 1
pushback = 0
on_hit = ["poison"]
hitbox = { x = 20, y = 90, width = 40, height = 30 }

[character.monk.move.miss]
input = "5H"
hitbox = { y = 9000, width = 1, height = 1 }

[character.straw]
"#;

#[test]
fn an_infinite_exits_1_and_is_saved_as_a_scenario_and_a_replay() {
    let sandbox = Sandbox::new();
    sandbox.write("dojo/dojo.toml", DOJO);
    let search =
        ["combos", "dojo", "--effort=1000", "--scenarios=dojo/found.toml", "--replays=out"];
    let run = |more: &[&str]| sandbox.run(&[&search, more].concat());
    let lines = run(&["--json", "--jobs=1"]).exits(1).complains("a combo with monk.miss").json();
    assert_eq!(lines, run(&["--json", "--jobs=3"]).exits(1).json());
    let keys = ["character", "place", "starter", "hits", "meter", "infinite"];
    let found: Vec<_> = lines.iter().map(|line| json!(keys.map(|key| &line[key]))).collect();
    let expected = ["mid-screen", "corner"].map(|place| json!(["monk", place, "jab", 31, 0, true]));
    assert_eq!(found, expected);
    assert!(lines[0]["damage"].is_number() && lines[0]["inputs"].is_string(), "{}", lines[0]);

    assert_eq!(sandbox.run(&["test", "dojo", "--json"]).exits(0).json().len(), 2);
    sandbox.run(&["verify", "out/monk-corner-jab-infinite.hsr"]).exits(0);

    sandbox.write("dojo/dojo.toml", DOJO.replace("hitstun = 7", "hitstun = 6"));
    sandbox.run(&["test", "dojo"]).exits(1);
    run(&[]).exits(0).prints("No infinite was found.");
}

#[test]
fn a_search_says_where_it_was_cut_short() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "dojo.toml",
        DOJO.replace("hitstun = 7", "hitstun = 12").replace("back = 0", "back = 9"),
    );
    let run =
        sandbox.run(&["combos", "dojo.toml", "--character=MONK", "--defender=straw", "--effort=1"]);
    run.exits(0).prints(" ~").complains("a limit cut the search short");
}

#[test]
fn balance_is_a_table_an_object_and_a_page() {
    let sandbox = Sandbox::new();
    sandbox.write("dojo.toml", DOJO);
    let run =
        |more: &[&str]| sandbox.run(&[&["balance", "dojo.toml", "--matches=2"], more].concat());
    run(&["-o", "page.html"]).exits(0).prints("overall").prints("bots' results");
    assert!(String::from_utf8(sandbox.read("page.html")).unwrap().contains("class=\"heat\""));
    let balance = run(&["--json", "--jobs=1"]).exits(0).json();
    assert_eq!(balance, run(&["--json", "--jobs=3"]).json());
    assert_eq!(balance[0]["matches"], 8);
    assert_eq!(run(&["--json", "--characters=monk"]).json()[0]["matches"], 2);
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let sandbox = Sandbox::new();
    sandbox.write("dojo/dojo.toml", DOJO).write("arena.toml", "[actor.hero]");
    for (arguments, cause) in [
        (&["combos", "dojo", "--character=mnok"][..], "did you mean `monk`?"),
        (&["combos", "dojo", "--defender=nobody"], "unknown character"),
        (&["combos", "dojo", "--scenarios=dojo/dojo.toml"], "would replace the content"),
        (&["combos", "dojo", "--replays=arena.toml"], "cannot make"),
        (&["combos", "arena.toml"], "`[fighter]` table"),
        (&["balance", "dojo", "--characters=monk,nobody"], "unknown character"),
        (&["balance", "dojo/dojo.toml", "-o", "dojo/dojo.toml"], "would replace the content"),
        (&["balance", "--matches=0"], "--matches"),
    ] {
        sandbox.run(arguments).exits(2).complains(cause);
    }
    assert_eq!(sandbox.read("dojo/dojo.toml"), DOJO.as_bytes());
}
