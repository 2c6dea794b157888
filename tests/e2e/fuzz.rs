//! `fuzz`, and the fuzzer on the real games.

use hitstop::Simulation;
use hitstop::content::{self, arena::Arena};
use hitstop::fighter::Fighter;
use hitstop::fuzz::{Check, Fuzzer, random_content, strategy};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};

use crate::dungeon_game::Dungeon;
use crate::harness::Sandbox;

/// Dividing by the charges is a fault once they have run out, on the third press.
const WAND: &str = r#"
[game]
players = ["mage", "mage"]

[attributes.Wand]
Charges = 2
Heat = 0

[actor.mage]
attributes = ["Wand"]
abilities = ["zap"]

[ability.zap]
input = 0
script = [{ apply = "zap", to = "self" }]

[effect.zap]
modifiers = [
  { attribute = "Heat", op = "add", magnitude = "10 / target.Charges" },
  { attribute = "Charges", op = "add", magnitude = -1 },
]

[effect.forgotten]
duration = 5
"#;

/// How many times the usual amount of work to do.
fn soak() -> u64 {
    std::env::var("HITSTOP_SOAK").map_or(1, |factor| factor.parse().expect("a whole number"))
}

fn stock<G: Simulation>() -> Fuzzer<G> {
    Fuzzer::new(G::default_content()).unwrap()
}

/// Generated content is meant to fill pools and divide by zero.
fn generated(seed: u64) -> Fuzzer<Arena> {
    let fuzzer = Fuzzer::new(random_content(seed));
    fuzzer.unwrap_or_else(|error| panic!("content {seed}: {error}")).without(Check::Fault)
}

#[test]
fn the_built_in_game_passes_every_check_on_any_number_of_threads() {
    let sandbox = Sandbox::new();
    let search = ["fuzz", "--json", "--runs", "9", "--run-frames", "100", "--jobs"];
    let report = |jobs| sandbox.run(&[&search[..], &[jobs]].concat()).exits(0).json().remove(0);
    let one = report("1");
    assert_eq!(one, report("3"));
    assert_eq!((&one["runs"], &one["failure"]), (&json!(9), &Value::Null));
    assert_eq!(one["checks"], json!(Check::ALL));
    assert!(!sandbox.path("fuzz-failures").exists());
}

#[test]
fn a_failure_is_shrunk_and_saved_and_its_command_plays_it_again() {
    let sandbox = Sandbox::new();
    sandbox.write("my wand.toml", WAND);
    let run = sandbox.run(&["fuzz", "--content", "my wand.toml", "--out", "it's", "--json"]);
    let failure = run.exits(1).json().remove(0)["failure"].take();
    assert_eq!(
        [&failure["check"], &failure["frame"], &failure["frames"]],
        [&json!("fault"), &json!(4), &json!(5)]
    );

    let replay = failure["replay"].as_str().unwrap();
    assert_eq!(sandbox.run(&["verify", "--json", replay]).exits(0).json()[0]["frames"], 5);

    let words = shlex::split(failure["rerun"].as_str().unwrap()).unwrap();
    let rerun: Vec<_> = words[1..].iter().map(String::as_str).collect();
    sandbox.run(&rerun).exits(1).prints("The fault check failed at frame 4").prints("zero");
    sandbox.write("my wand.toml", WAND.replace("target.Charges", "max(target.Charges, 1)"));
    sandbox.run(&rerun).exits(0).prints("No failure in 1 saved case.");
}

#[test]
fn the_report_closes_with_what_no_run_reached() {
    let sandbox = Sandbox::new();
    sandbox.write("wand.toml", WAND);
    let search = ["fuzz", "--content=wand.toml", "--skip=fault", "--runs=6", "--run-frames=60"];
    let run = sandbox.run(&search).exits(0).prints("Not checked: fault");
    assert!(run.stdout.ends_with("No run reached:\n  effect forgotten\n"), "{}", run.stdout);
}

#[test]
fn a_case_that_cannot_be_saved_is_printed() {
    let sandbox = Sandbox::new();
    sandbox.write("wand.toml", WAND).write("taken", "a file");
    let run = sandbox.run(&["fuzz", "--content", "wand.toml", "--out", "taken"]).exits(1);
    run.prints("The fault check failed").complains("cannot save").complains("hitstop_fuzz_case");
    assert_eq!(sandbox.read("taken"), b"a file");
}

#[test]
fn replays_are_mutated() {
    let sandbox = Sandbox::new();
    sandbox.run(&["record", "-o", "a.hsr", "--frames", "100"]).exits(0);
    let search = ["fuzz", "--json", "--runs=9", "--run-frames=100", "--skip=process"];
    let frames =
        |more: &[&str]| sandbox.run(&[&search, more].concat()).exits(0).json()[0]["frames"].take();
    assert_ne!(frames(&[]), frames(&["--replay", "a.hsr"]));
}

#[test]
fn another_build_is_started_by_its_command_line_and_named_in_the_rerun() {
    let sandbox = Sandbox::new();
    sandbox.write("wand.toml", WAND);
    let other = shlex::try_quote(env!("CARGO_BIN_EXE_hitstop")).unwrap();
    let search = ["fuzz", "--content=wand.toml", "--run-frames=60", "--against", &other];
    sandbox
        .run(&[&search[..], &["--skip=fault", "--runs=4"]].concat())
        .exits(0)
        .prints(", against\n");
    sandbox.run(&search).exits(1).prints(" --against=");
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let sandbox = Sandbox::new();
    sandbox.write("junk", "junk").write("bad.toml", "[effect.x]\nduraton = 1");
    for (flags, code, cause) in [
        (["--case", "missing.json"], 2, "missing.json"),
        (["--case", "junk"], 2, "junk: not a fuzzer's case"),
        (["--replay", "junk"], 2, "junk: corrupt"),
        (["--characters", "nobody"], 2, "nobody"),
        (["--skip", "panic"], 2, "possible values"),
        (["--against", "'open"], 2, "quotes"),
        (["--against", "./missing"], 2, "did not reach a fuzzer"),
        (["--runs", "0"], 2, "--runs"),
        (["--content", "bad.toml"], 1, "duraton"),
    ] {
        sandbox.run(&["fuzz", flags[0], flags[1]]).exits(code).complains(cause);
    }
}

fn assert_any_schedule_ends_as_the_straight_run<G: Simulation>(fuzzer: &Fuzzer<G>, cases: u64) {
    let config = Config {
        cases: (cases * soak()) as u32,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let result = TestRunner::new(config).run(&strategy::case::<G>(fuzzer.rules(), 150), |case| {
        let failure = fuzzer.check(&case)?;
        prop_assert!(failure.is_none(), "{}", failure.unwrap());
        Ok(())
    });
    result.unwrap_or_else(|error| panic!("{error}"));
}

fn rollbacks_only<G: Simulation>(fuzzer: Fuzzer<G>) -> Fuzzer<G> {
    let others = Check::ALL.iter().filter(|&&check| check != Check::Rollback);
    others.fold(fuzzer, |fuzzer, &check| fuzzer.without(check))
}

#[test]
fn any_schedule_of_wrong_predictions_and_rollbacks_ends_on_the_straight_runs_hashes() {
    assert_any_schedule_ends_as_the_straight_run(&rollbacks_only(stock::<Fighter>()), 16);
    assert_any_schedule_ends_as_the_straight_run(&rollbacks_only(stock::<Dungeon>()), 8);
    for seed in 100..104 {
        assert_any_schedule_ends_as_the_straight_run(&rollbacks_only(generated(seed)), 3);
    }
}

#[test]
fn generated_content_always_loads() {
    for seed in 0..20 * soak() {
        content::load::<Arena>(&random_content(seed)).unwrap_or_else(|e| panic!("{seed}: {e}"));
    }
}

#[test]
fn a_run_may_stop_between_the_deciding_blow_and_the_end() {
    let one_blow = "[fighter]\nbuttons = ['P']\nrounds = 1\nround_seconds = 1\n\
        [character.a]\nhealth = 1\n[character.a.move.p]\ninput = '5P'\ndamage = 1\n\
        hitbox = { x = 0, y = 0, width = 700, height = 200 }";
    let command = ["fuzz", "--content", "a.toml", "--runs", "8", "--run-frames", "150"];
    Sandbox::new().write("a.toml", one_blow).run(&command).exits(0);
}
