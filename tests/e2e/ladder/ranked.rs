//! `verify --content` and `verify --ranked`.

use hitstop::content::arena::Arena;
use hitstop::fighter::Fighter;
use hitstop::replay::{Ending, Identity, Recording, Signing, Verdict, VerifyOptions};
use hitstop::{Behaviour, Content, Player, Setup, Simulation, SimulationExt};
use serde_json::{Value, json};

use crate::harness::Sandbox;

const DUEL: &str = r#"
game.players = ["hero", "rival"]
attributes.V.Health = 100
row."1.1".Damage = 1
row."1.10".Damage = 50
actor.hero = { attributes = ["V"], abilities = ["jab"] }
actor.rival = { attributes = ["V"], abilities = ["slash"] }
actor.giant = { attributes = ["V"], abilities = ["slash"], initial = { Health = 99999 } }
ability.jab.script = [{ apply = "jab" }]
ability.slash.script = [{ apply = "slash" }]
effect.jab.modifiers = [{ attribute = "Health", magnitude = "-cell(1.1, Damage)" }]
effect.slash.modifiers = [{ attribute = "Health", magnitude = -10 }]
"#;

/// One blow wins.
const SPAR: &str = r#"
[fighter]
buttons = ["A"]
rounds = 1
intro = 0

[character.kid]
health = 1

[character.kid.move.poke]
input = "5A"
startup = 2
active = 2
recovery = 2
damage = 5
hitstun = 9
blockstun = 5
hitbox = { x = 0, y = 0, width = 900, height = 200 }
"#;

fn content(text: &str) -> Content {
    Content::new().with_file("game.toml", text)
}

fn identity(slot: u8) -> Identity {
    Identity::from_secret([slot; 32])
}

/// Both machines' files of a match between bots that ends as soon as `is_over`.
fn signed<G: Simulation>(
    content: &Content,
    setup: &Setup,
    is_over: impl Fn(&G) -> bool,
) -> [Vec<u8>; 2] {
    let rules = G::load(content).unwrap();
    let mut game = G::new(&rules, setup).unwrap();
    let keys = [0, 1].map(|slot| identity(slot).public_key());
    let mut machines = [0, 1].map(|slot| {
        let signing = Signing::new(identity(slot), [7; 32], keys);
        Recording::new(content, setup).with_signing(signing).start(Vec::new(), &rules, &game)
    });
    let mut bots = [0, 1].map(|slot| game.bot_or_masher(Player::from_index(slot), 1));
    while !is_over(&game) {
        let inputs = bots.each_mut().map(|bot| bot.input(&game));
        game.step(&inputs);
        machines.iter_mut().for_each(|machine| _ = machine.record(&inputs, &game));
        for from in [0, 1] {
            while let Some(signature) = machines[from].take_signature() {
                machines[1 - from].add_signature(keys[from], signature);
            }
        }
    }
    let ending = game.outcome().map_or(Ending::Left(Player::from_index(1)), |_| Ending::Result);
    machines.map(|machine| machine.finish(ending).unwrap())
}

fn whole<G: Simulation>(text: &str, setup: &Setup) -> [Vec<u8>; 2] {
    signed::<G>(&content(text), setup, |game| game.outcome().is_some())
}

/// Ranks the folder `in` by `game.toml`, and gives each match's object.
#[track_caller]
fn rank(sandbox: &Sandbox, flags: &[&str], code: i32) -> Vec<Value> {
    let command = ["verify", "in", "--ranked", "--content", "game.toml", "--json"];
    sandbox.run(&[&command, flags].concat()).exits(code).json()
}

fn reasons(ruling: &Value) -> Vec<&str> {
    let refusals = ruling["refusals"].as_array().unwrap().iter();
    refusals.map(|refusal| refusal["reason"].as_str().unwrap()).collect()
}

#[test]
fn both_uploads_of_a_signed_match_are_one_result() {
    let sandbox = Sandbox::new();
    let [first, second] = whole::<Arena>(DUEL, &Setup::new(1).with_label("ticket", "t\x1b17"));
    sandbox.write("game.toml", DUEL).write("in/1.hsr", &first).write("in/2.hsr", second);
    let [ruling] = &rank(&sandbox, &[], 0)[..] else { panic!("it is one match") };
    let signer = |slot| json!({ "key": identity(slot).public_key(), "frames": ruling["frames"] });
    assert_eq!(ruling["signers"], json!([signer(0), signer(1)]));
    assert_eq!(ruling["labels"], json!({ "ticket": "t\x1b17" }));
    assert_eq!((&ruling["ranked"], &ruling["disagree"]), (&json!(true), &json!(false)));
    assert_eq!(ruling["uploads"][1]["file"], "in/2.hsr");

    let plain = sandbox.run(&["verify", "in", "--json"]).exits(0).json();
    assert!(plain.len() == 2 && plain.iter().all(|it| it["match_id"] == ruling["match_id"]));
    let key = identity(1).public_key().to_string();
    sandbox.run(&["inspect", "in/1.hsr"]).exits(0).prints(&key).prints("ticket = t\\u{1b}17");
    sandbox.run(&["verify", "in", "--ranked"]).exits(2).complains("--content");

    // Only the first machine's key is needed to write this, and it proves nothing of the second.
    let [other, _] = signed::<Arena>(&content(DUEL), &Setup::new(2), |_| true);
    sandbox.write("in/0.hsr", other);
    let run = sandbox.run(&["verify", "in", "--ranked", "--content", "game.toml"]).exits(1);
    run.prints("1.hsr: ranked: player").prints("0.hsr disagrees").prints("3 replays of 1 match");
}

#[test]
fn an_offline_win_is_not_ranked() {
    let sandbox = Sandbox::new();
    sandbox.write("game.toml", DUEL).write("in/.keep", "");
    sandbox.run(&["record", "--content", "game.toml", "-o", "in/a.hsr", "--name", "Ada"]).exits(0);
    let ruling = &rank(&sandbox, &[], 1)[0];
    assert_eq!((reasons(ruling), &ruling["verdict"]), (vec!["unsigned"], &json!("valid")));
}

#[test]
fn an_option_or_a_template_that_is_no_players_needs_its_flag() {
    let sandbox = Sandbox::new();
    let far = Setup::new(1).with_option("distance", "700");
    sandbox.write("game.toml", SPAR).write("in/a.hsr", &whole::<Fighter>(SPAR, &far)[0]);
    assert_eq!(reasons(&rank(&sandbox, &["--allow-option", "distance=70"], 1)[0]), ["option"]);
    rank(&sandbox, &["--allow-option", "distance=700"], 0);

    let picking = |picks| whole::<Arena>(DUEL, &Setup::new(1).with_picks(picks))[0].clone();
    sandbox.write("game.toml", DUEL).write("in/a.hsr", picking(["rival", "rival"]));
    rank(&sandbox, &[], 0);
    sandbox.write("in/a.hsr", picking(["giant", "hero"]));
    assert_eq!(reasons(&rank(&sandbox, &[], 1)[0]), ["pick"]);
    rank(&sandbox, &["--allow-pick", "giant"], 0);
}

#[test]
fn a_match_of_an_earlier_behaviour_is_valid_but_not_ranked() {
    let (sandbox, old) = (Sandbox::new(), content(DUEL).with_behaviour(Behaviour::FIRST));
    let [file, _] = signed::<Arena>(&old, &Setup::new(1), |game| game.outcome().is_some());
    sandbox.write("game.toml", DUEL).write("in/a.hsr", &file);
    sandbox.run(&["verify", "in", "--content", "game.toml"]).exits(0);
    assert_eq!(reasons(&rank(&sandbox, &[], 1)[0]), ["behaviour"]);
    sandbox.write("game.toml", format!("game.behaviour = 1{DUEL}"));
    rank(&sandbox, &[], 0);

    for (text, verdict) in
        [(DUEL, Verdict::Valid), (&DUEL.replace("-10", "-9"), Verdict::OtherRules)]
    {
        let today = <Arena>::rules_id(&<Arena>::load(&content(text)).unwrap());
        let options = VerifyOptions::<Arena>::new().with_rules_id(today);
        assert_eq!(options.verify(&file[..]).unwrap().verdict, verdict);
    }
}

#[test]
fn other_content_with_the_pinned_id_is_not_what_is_played() {
    let (sandbox, honest) = (Sandbox::new(), format!("game.behaviour = 1{DUEL}"));
    sandbox.write("a.toml", &honest).write("b.toml", honest.replace("(1.1,", "(1.10,"));
    let id =
        |file| sandbox.run(&["check", file, "--json"]).json().pop().unwrap()["rules_id"].take();
    assert!(id("a.toml").is_string() && id("a.toml") == id("b.toml"));
    sandbox.run(&["record", "--content", "b.toml", "-o", "b.hsr"]).exits(0);
    sandbox.run(&["verify", "b.hsr", "--content", "b.toml"]).exits(0);
    sandbox.run(&["verify", "b.hsr", "--content", "a.toml"]).exits(1).prints("diverged");
}

#[test]
fn a_fight_counts_from_its_deciding_blow() {
    let (sandbox, setup) = (Sandbox::new(), Setup::new(1));
    let [left, _] = signed::<Fighter>(&content(SPAR), &setup, |game| game.decision().is_some());
    sandbox.write("game.toml", SPAR).write("in/a.hsr", left);
    let early = rank(&sandbox, &[], 0).remove(0);
    sandbox.run(&["verify", "in", "--require-result"]).exits(0);
    sandbox.write("in/a.hsr", &whole::<Fighter>(SPAR, &setup)[0]);
    let whole = rank(&sandbox, &[], 0).remove(0);
    assert_eq!((&early["ended"], &early["result"]), (&json!("left"), &whole["result"]));
    assert_eq!(early["frames"].as_u64().unwrap() + 90, whole["frames"]);
}
