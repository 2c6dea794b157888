//! Games as large as real ones, and one that is only made to be slow.

use hitstop::content::arena::Arena;
use hitstop::fighter::Fighter;
use hitstop::replay::{Ending, Recording, Verdict, VerifyOptions, needs_pinning, verify};
use hitstop::{Content, FrameHasher, Rng, Setup, Simulation};

use crate::harness::Sandbox;

fn lines(count: u32, line: impl FnMut(u32) -> String) -> String {
    (0..count).map(line).collect()
}

/// 30 characters of 80 moves, each with three hurtboxes, a velocity and a cancel.
fn roster() -> Content {
    let motions = "5 2 j. 6 4 3 236 214 623 421 [4]6 [2]8 j.236 j.214";
    let inputs =
        motions.split(' ').flat_map(|it| "ABCDEF".chars().map(move |b| format!("{it}{b}")));
    let inputs: Vec<_> = inputs.collect();
    let hurtbox = |first, last| {
        format!("{{ frames = [{first}, {last}], x = -30, y = 0, width = 100, height = 140 }}")
    };
    let hurtboxes = [hurtbox(1, 9), hurtbox(10, 12), hurtbox(13, 28)].join(", ");
    let settings = "[fighter]\nbuttons = ['A', 'B', 'C', 'D', 'E', 'F']\n";
    (0..30).fold(Content::new().with_file("fighter.toml", settings), |content, character| {
        let moves = lines(80, |number| {
            let (input, kind) = (&inputs[number as usize], ["normal", "special"][number as usize / 40]);
            format!(
                "\n[character.c{character}.move.m{number}]\ninput = '{input}'\nkind = '{kind}'\n\
                 startup = 10\nactive = 3\nrecovery = 16\ndamage = 100\nhitstun = 18\n\
                 blockstun = 12\nmeter_gain = 4\n\
                 hitbox = {{ x = 20, y = 50, width = 100, height = 36 }}\nhurtboxes = [{hurtboxes}]\n\
                 velocity = [{{ frames = [1, 10], x = 2 }}]\ncancel = [{{ into = ['special'] }}]\n"
            )
        });
        let text = format!("[character.c{character}]\nhealth = 1000\n{moves}");
        content.with_file(format!("c{character}.toml"), text)
    })
}

/// A role-playing game of 100 attributes and four players, with ten effects for each ability.
fn rpg(abilities: u32, enemies: u32) -> Content {
    let (mut rng, effects, states) = (Rng::new(1), 9 * abilities, 4 * abilities);
    let tags = lines(states, |n| format!("'State.T{n}',\n"))
        + &lines(abilities, |n| format!("'Cooldown.A{n}', 'GameplayCue.C{n}',\n"));
    let seats = |count| lines(count, |n| format!("'class{}', ", n % 2));
    let mut game = format!(
        "tags = [{tags}]\ngame.players = [{}]\narena = {{ enemies = [{}], time_limit = '300s' }}\n\
         [attributes.Stats]\nHealth = 50000\nDamage = {{ drains = ['Health'] }}\n",
        seats(4),
        seats(enemies),
    );
    game += &lines(96, |n| format!("Stat{n} = {}\n", 100 + n));
    game += &lines(2, |class| {
        let known = lines(20, |n| format!("'a{}', ", 20 * class + n));
        format!("[actor.class{class}]\nattributes = ['Stats']\nabilities = [{known}]\n")
    });
    game += &lines(abilities, |n| {
        let [first, second] = [(); 2].map(|()| rng.below(effects));
        format!(
            "[ability.a{n}]\ncooldown = 'cd{n}'\n\
             script = [{{ wait = '0.3s' }}, {{ apply = 'e{first}' }}, {{ apply = 'e{second}' }}]\n\
             [effect.cd{n}]\nduration = '12s'\ngranted_tags = ['Cooldown.A{n}']\n"
        )
    });
    (0..effects / 50).fold(Content::new().with_file("game.toml", game), |content, file| {
        let text = lines(50, |n| {
            let (stat, state, cue) = (rng.below(48), rng.below(states), rng.below(abilities));
            format!(
                "[effect.e{}]\nduration = '8s'\nperiod = '1s'\ngranted_tags = ['State.T{state}']\n\
                 asset_tags = ['State.T{state}']\nrequires = {{ none = ['State.T0'] }}\n\
                 modifiers = [{{ attribute = 'Damage', op = 'add', magnitude = \
                 'snapshot(source.Stat{stat}) * 0.1' }}]\n\
                 stacking = {{ by = 'target', limit = 3 }}\ncues = ['GameplayCue.C{cue}']\n",
                50 * file + n
            )
        });
        content.with_file(format!("effects{file}.toml"), text)
    })
}

/// A few idle frames.
fn record<G: Simulation>(content: &Content) -> Vec<u8> {
    let (rules, setup) = (G::load(content).unwrap(), Setup::new(1));
    let mut game = G::new(&rules, &setup).unwrap();
    let mut recorder = Recording::new(content, &setup).start(Vec::new(), &rules, &game);
    let inputs = vec![G::Input::default(); G::players(&rules).into()];
    for _ in 0..10 {
        game.step(&inputs);
        recorder.record(&inputs, &game);
    }
    recorder.finish(Ending::Stopped).unwrap()
}

#[test]
fn a_full_roster_needs_no_flag() {
    let report = verify::<Fighter>(&record::<Fighter>(&roster())[..]).unwrap();
    assert!(report.is_valid(), "{:?}", report.message);
}

#[test]
fn fourteen_busy_actors_need_no_flag() {
    let content = rpg(50, 10);
    assert_eq!(needs_pinning::<Arena>(&content, &<Arena>::load(&content).unwrap()), None);
}

#[test]
fn five_thousand_effects_pass_when_pinned_and_the_refusal_says_so() {
    let content = rpg(500, 4);
    let file = record::<Arena>(&content);
    let refused = verify::<Arena>(&file[..]).unwrap();
    assert_eq!(refused.verdict, Verdict::Unsupported);
    assert!(refused.message.unwrap().lines().next().unwrap().contains("`verify --content`"));
    let pinned = VerifyOptions::<Arena>::new().with_content(content).unwrap();
    assert!(pinned.verify(&file[..]).unwrap().is_valid());
}

#[test]
fn respawning_many_abilities_is_work_though_they_take_no_bytes() {
    let work = |abilities: u32| {
        let text = format!(
            "game.capacity.abilities = 256\n\
             game.players = [{0}]\narena = {{ time_limit = 1, enemies = [{0}] }}\n\
             actor.a.abilities = [{1}]\n{2}",
            "'a', ".repeat(32),
            lines(abilities, |n| format!("'b{n}', ")),
            lines(256, |n| format!("ability.b{n}.script = [{{ wait = 1 }}]\n")),
        );
        let rules = <Arena>::load(&Content::new().with_file("game.toml", text)).unwrap();
        let mut game = <Arena>::new(&rules, &Setup::new(1).with_endless(true)).unwrap();
        let mut hasher = FrameHasher::new();
        for _ in 0..3 {
            game.step(&[0; 32]);
            hasher.hash_live(&game);
        }
        hasher.work()
    };
    assert!(work(1) < 500 && work(256) > 4000, "{} and {}", work(1), work(256));
}

#[test]
fn check_warns_of_content_whose_replays_need_pinning() {
    let sandbox = Sandbox::new();
    sandbox.write("slow.toml", crate::replay_games::FURNACE);
    let lines = sandbox.run(&["check", "slow.toml", "--json"]).exits(0).json();
    let [.., warning, summary] = &lines[..] else { panic!("{lines:?}") };
    assert!(warning["message"].as_str().unwrap().contains("will need `verify --content`"));
    assert_eq!(summary["warnings"], lines.len() - 1);
}
