//! Replays of the real games: their size, their rules, and content that is made to be slow.

use hitstop::content::arena::Arena;
use hitstop::fighter::Fighter;
use hitstop::replay::{Ending, Playback, Recording, Replay, Verdict, raw, verify};
use hitstop::{Digest, Player, Rng, Setup, Simulation, SimulationExt};
use serde_json::Value;

use crate::dungeon_game::Dungeon;
use crate::harness::{Sandbox, repository};

const DUEL: &str = r#"
tags = ["Cooldown"]

[game]
players = ["mage", "mage"]

[attributes.Vitals]
Health = { initial = 100, min = 0 }
Armour = { initial = 10 }

[actor.mage]
attributes = ["Vitals"]
abilities = ["bolt"]
effects = ["robe"]

[ability.bolt]
input = 0
cooldown = "rest"
script = [{ apply = "hurt" }]

[effect.hurt]
modifiers = [{ attribute = "Health", op = "add", magnitude = -7 }]

[effect.rest]
duration = "1s"
granted_tags = ["Cooldown"]

[effect.robe]
duration = "infinite"
modifiers = [{ attribute = "Armour", op = "add", magnitude = 5 }]
"#;

/// Each tick, an effect applies itself three times over until the tick's budget is spent.
pub(crate) const FURNACE: &str = r#"
[game]
players = ["furnace", "furnace"]

[actor.furnace]
effects = ["stoke"]

[effect.stoke]
duration = 1
on_applied = ["flare"]
on_expired = ["again"]

[effect.again]
on_applied = ["stoke"]

[effect.flare]
on_applied = ["flare", "flare", "flare"]
"#;

/// A match between bots, and the hash at each of its positions. `claim` may change the inputs that
/// the file holds.
fn bot_match<G: Simulation>(
    frames: u32,
    claim: impl Fn(u32, &mut [G::Input]),
) -> (Vec<u8>, Vec<Digest>) {
    let (content, setup) = (G::default_content(), Setup::new(4).with_endless(true));
    let rules = G::load(&content).unwrap();
    let mut game = G::new(&rules, &setup).unwrap();
    let mut bots: Vec<_> = Player::all(G::players(&rules)).flat_map(|it| game.bot(it, 4)).collect();
    let mut recorder = Recording::new(&content, &setup).start(Vec::new(), &rules, &game);
    let mut hashes = vec![game.state_hash()];
    for frame in 0..frames {
        let mut inputs: Vec<_> = bots.iter_mut().map(|bot| bot.input(&game)).collect();
        game.step(&inputs);
        claim(frame, &mut inputs);
        hashes.push(recorder.record(&inputs, &game));
    }
    (recorder.finish(Ending::Stopped).unwrap(), hashes)
}

fn open<G: Simulation>(file: &[u8]) -> Playback<G> {
    Playback::new(Replay::read(file).unwrap()).unwrap()
}

fn seeking_gives_the_straight_run<G: Simulation>() {
    let (file, hashes) = bot_match::<G>(1900, |_, _| {});
    let (mut playback, mut rng) = (open::<G>(&file), Rng::new(1));
    let mut cues = vec![playback.lasting_cues()];
    while playback.step().unwrap() {
        cues.push(playback.lasting_cues());
    }
    assert!(cues.iter().any(|playing| !playing.is_empty()));
    for position in (0..40).map(|_| rng.below(1901)).chain([601, 600, 0]) {
        playback.seek(position).unwrap();
        assert_eq!(playback.hash(), hashes[position as usize]);
        assert_eq!(playback.lasting_cues(), cues[position as usize]);
    }
}

#[test]
fn seeking_in_any_order_gives_the_straight_run() {
    seeking_gives_the_straight_run::<Fighter>();
    seeking_gives_the_straight_run::<Dungeon>();
}

#[test]
fn one_changed_input_diverges_at_the_first_frame_whose_state_differs() {
    let change = |frame, inputs: &mut [_]| inputs[0] ^= if frame == 333 { 0xff } else { 0 };
    let (file, honest) = bot_match::<Fighter>(700, change);
    let mut playback = open::<Fighter>(&file);
    while playback.hash() == honest[playback.position() as usize] {
        assert!(playback.step().unwrap(), "the change had no effect");
    }
    let report = verify::<Fighter>(&file[..]).unwrap();
    assert_eq!(report.verdict, Verdict::Diverged);
    assert_eq!(report.divergence.map(|found| found.frame), playback.frame());
}

#[test]
fn an_hour_takes_at_most_10_bytes_a_frame() {
    let size = |frames| bot_match::<Fighter>(frames, |_, _| {}).0.len();
    let (once, three_minutes) = (size(0), size(10_800));
    let hour = once + 20 * (three_minutes - once);
    assert!(hour <= 10 * 216_000, "{hour} bytes");
}

#[test]
fn content_pins_the_rules_and_not_their_wording() {
    let sandbox = Sandbox::new();
    sandbox.write("season/duel.toml", DUEL).write("altered.toml", DUEL.replace("-7", "-70"));
    sandbox.write("reworded.toml", format!("# Season 3.{DUEL}").replace('\n', "\r\n"));
    for (content, code, verdict) in
        [("reworded.toml", 0, ": valid"), ("altered.toml", 1, ": other_rules")]
    {
        sandbox.run(&["record", "-o", "a.hsr", "--content", content, "--frames", "300"]).exits(0);
        std::fs::remove_file(sandbox.path(content)).unwrap();
        sandbox.run(&["verify", "a.hsr"]).exits(0);
        sandbox.run(&["verify", "a.hsr", "--content", "season"]).exits(code).prints(verdict);
    }
    sandbox.run(&["record", "-o", "fight.hsr", "--frames", "10"]).exits(0);
    sandbox.run(&["verify", "a.hsr", "fight.hsr"]).exits(0).prints("2 valid");
    sandbox.run(&["verify", "fight.hsr", "--content", "season"]).exits(1).prints("other_rules");
    sandbox.run(&["diff", "fight.hsr", "a.hsr"]).exits(1).prints("rules_id");
}

#[test]
fn inspect_explains_an_attribute_and_a_refusal() {
    let sandbox = Sandbox::new();
    sandbox.write("duel.toml", DUEL);
    sandbox.run(&["record", "-o", "a.hsr", "--content", "duel.toml", "--frames", "600"]).exits(0);
    let events = sandbox.run(&["inspect", "a.hsr", "--events", "--json"]).exits(0).json();
    let refusal: &Value = events.iter().find(|event| event["kind"] == "refused").unwrap();
    let run = sandbox.run(&["inspect", "a.hsr", "--frame", &refusal["frame"].to_string()]);
    let run = run.exits(0).prints(refusal["text"].as_str().unwrap()).prints("cooldown");
    run.prints("Armour = 15 (base 10)").prints("add 5: robe").prints("effect rest");
}

#[test]
fn inspect_gives_a_cues_magnitude() {
    let sandbox = Sandbox::new();
    let duel = DUEL.replacen(r#""Cooldown""#, r#""Cooldown", "GameplayCue.Hurt""#, 1);
    let cues = r#"cues = [{ tag = "GameplayCue.Hurt", attribute = "Health" }]"#;
    sandbox.write("duel.toml", duel.replace("[effect.hurt]", &format!("[effect.hurt]\n{cues}")));
    sandbox.run(&["record", "-o", "a.hsr", "--content", "duel.toml", "--frames", "200"]).exits(0);
    sandbox.run(&["inspect", "a.hsr", "--events"]).exits(0).prints(", magnitude -7");
    let events = sandbox.run(&["inspect", "a.hsr", "--events", "--json"]).exits(0).json();
    assert!(events.iter().all(|event| (event["kind"] == "cue") == (event["magnitude"] == "-7")));
}

#[test]
fn the_specification_lists_each_records_fields_in_the_order_of_the_code() {
    let read = |path| std::fs::read_to_string(repository(path)).unwrap();
    let page = read("docs/formats.md");
    let files = ["core/src/world/state/records.rs", "core/src/context.rs", "core/src/spec.rs"];
    let kit =
        ["fighter/src/state/body.rs", "fighter/src/state/records.rs", "fighter/src/state/round.rs"];
    let code = files.map(read).concat() + &kit.map(read).concat();
    for (row, name) in [
        ("head", "Head"),
        ("instance", "Instance"),
        ("grant", "Grant"),
        ("run", "Run"),
        ("task", "Task"),
        ("cue", "ManualCue"),
        ("details", "Details"),
        ("context", "Context"),
        ("spec", "Spec"),
        ("round", "RoundState"),
        ("body", "BodyState"),
        ("projectile", "ProjectileState"),
        ("flight", "Flight"),
        ("grip", "Grip"),
        ("start", "Start"),
    ] {
        let list = code.split_once(&format!("!({name} {{")).expect(name).1;
        let list = list.split_once('}').unwrap().0.split(',').map(str::trim);
        let coded: Vec<_> = list.filter(|field| !field.is_empty()).collect();
        let line = page.lines().find(|line| line.starts_with(&format!("| {row} | `"))).expect(row);
        let quoted = line.split('`').skip(1).step_by(2);
        let listed: Vec<_> = quoted.filter(|word| !word.starts_with(char::is_uppercase)).collect();
        assert_eq!(listed, coded, "{row} in docs/formats.md");
    }
}

/// Runs `verify` with 256 MiB of address space.
#[cfg(target_os = "linux")]
fn verify_capped(sandbox: &Sandbox, path: &str) -> crate::harness::Run {
    let script = format!(r#"ulimit -v 262144 && exec "$0" verify {path} --jobs 2"#);
    sandbox.shell(&script).output().unwrap().into()
}

#[cfg(target_os = "linux")]
#[test]
fn hostile_files_are_refused_under_a_memory_cap() {
    let sandbox = Sandbox::new();
    sandbox.write("furnace.toml", FURNACE);
    let record = ["record", "-o", "slow.hsr", "--content", "furnace.toml", "--frames", "200"];
    sandbox.run(&record).exits(0);
    verify_capped(&sandbox, "slow.hsr").exits(1).prints("unsupported").prints("limit on work");

    // The sizes are 32 MiB and 2^63 - 1.
    let zeros = miniz_oxide::deflate::compress_to_vec(&vec![0; 32 << 20], 6);
    let sizes = [vec![0x80, 0x80, 0x80, 0x10], [vec![0xff; 8], vec![0x7f]].concat()];
    for (block, size) in [(1, 0), (1, 1), (2, 0), (2, 1)] {
        let mut blocks = raw::split(&sandbox.read("slow.hsr")).unwrap();
        blocks[block].payload = [&sizes[size][..], &zeros].concat();
        sandbox.write(&format!("bombs/{block}-{size}.hsr"), raw::join(&blocks));
    }
    verify_capped(&sandbox, "bombs").exits(1).prints("4 unsupported");
}

#[cfg(target_os = "linux")]
#[test]
fn content_that_is_made_to_fill_memory_is_refused_under_a_memory_cap() {
    let sandbox = Sandbox::new();
    sandbox.write("duel.toml", DUEL);
    sandbox.run(&["record", "-o", "a.hsr", "--content", "duel.toml", "--frames", "1"]).exits(0);
    let many = |count, line: fn(u32) -> String| (0..count).map(line).collect::<String>();
    let paddings = [
        ("a.toml", format!("x = [{}]", "{a=0},".repeat(40_000))),
        ("a.toml", many(30_000, |n| format!("[effect.e{n}]\n"))),
        ("a.toml", many(30_000, |n| format!("effect.e{n}.duration = 1\n"))),
        ("a.csv", many(40_000, |n| format!("r{n},1\n"))),
    ];
    let replay = Replay::read(&sandbox.read("a.hsr")[..]).unwrap();
    let rules = <Arena>::load(replay.content()).unwrap();
    let game = <Arena>::new(&rules, &replay.header().setup).unwrap();
    for (index, (name, text)) in paddings.into_iter().enumerate() {
        let content = replay.content().clone().with_file(name, text);
        let recorder =
            Recording::new(&content, &replay.header().setup).start(vec![], &rules, &game);
        sandbox.write(&format!("large/{index}.hsr"), recorder.finish(Ending::Stopped).unwrap());
    }
    verify_capped(&sandbox, "large").exits(1).prints("4 unsupported").prints("96 MiB of memory");
}

#[test]
fn trusted_content_may_take_any_memory() {
    let sandbox = Sandbox::new();
    let effects: String = (0..20_000).map(|n| format!("[effect.e{n}]\n")).collect();
    sandbox.write("large.toml", DUEL.to_owned() + &effects);
    sandbox.run(&["record", "-o", "a.hsr", "--content", "large.toml", "--frames", "1"]).exits(0);
    sandbox.run(&["verify", "a.hsr"]).exits(1).prints("not trusted").prints("`--trusted`");
    sandbox.run(&["verify", "a.hsr", "--trusted"]).exits(0);
}
