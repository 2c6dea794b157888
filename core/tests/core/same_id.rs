//! Contents with one rules id play alike, and spellings of one meaning have one id.

use hitstop_content::arena::Arena;
use hitstop_content::load_rules;
use hitstop_core::{Behaviour, Content, Digest, Outcome, Rng, Setup, Simulation, SimulationExt};
use hitstop_fuzz::random_content;
use proptest::prelude::*;

use crate::seeded;

/// A duel in which each `<a|b>` is a choice between spellings, some of which change the winner.
const DUEL: &str = r#"
tags = ["<State.Hot|state.hot>", "State.Wet", "Data.Power"]
game.players = ["hero", "rival"]
attributes.Vitals.LIFE = 100
row."1.1".Harm = 1
row."1.10".<Harm|HARM> = 50
actor.hero = { attributes = ["Vitals"], abilities = ["jab"], tags = ["<State.Hot|STATE.HOT>"] }
actor.rival = { attributes = ["Vitals"], abilities = ["slash"] }
effect.jab.modifiers = [{ attribute = "LIFE", magnitude = "-cell(<1.1|1.10|'1.10'>, harm) * level" }]
effect.slash.modifiers = [{ attribute = "LIFE", magnitude = <-10|"-10.0"|"(-10)"> }]
ability.slash.script = [{ apply = "slash"<|, to = "target"> }]
[ability.jab]
requires.any = [<"State.Hot", "State.Wet"|"State.Wet", "State.Hot">]
variables.Level = 20
script = [{ apply = "jab", level = "<Level|level|(Level)>" }]
"#;

/// Takes one side of each choice, as the digits of `choices` say.
fn duel(mut choices: usize, behaviour: Behaviour) -> Content {
    let mut choose = |sides: &str| {
        let sides: Vec<_> = sides.split('|').collect();
        let chosen = sides[choices % sides.len()].to_owned();
        choices /= sides.len();
        chosen
    };
    let life = choose("Health|health");
    let parts = DUEL.split(['<', '>']).enumerate();
    let text: String = parts
        .map(|(index, part)| if index % 2 == 1 { choose(part) } else { part.into() })
        .collect();
    file(&text.replace("LIFE", &life)).with_behaviour(behaviour)
}

fn file(text: &str) -> Content {
    Content::new().with_file("game.toml", text)
}

/// A frame's hash, work and outcome.
type Frame = (Digest, u64, Option<Outcome>);

/// The rules id, and each frame under the same input.
fn play(content: &Content, frames: u32) -> Option<(Digest, Vec<Frame>)> {
    let rules = <Arena>::load(content).ok()?;
    let mut game = <Arena>::new(&rules, &Setup::new(1)).ok()?;
    let mut rng = Rng::new(5);
    let frame = |_| {
        let inputs: Vec<_> = (0..<Arena>::players(&rules)).map(|_| rng.below(256).into()).collect();
        game.step(&inputs);
        (game.state_hash(), game.work(), game.outcome())
    };
    Some((<Arena>::rules_id(&rules), (0..frames).map(frame).collect()))
}

/// How many ids some of the duel's spellings have, and whether two that share one play apart.
fn ids_and_collision(behaviour: Behaviour) -> (usize, bool) {
    let mut seen = std::collections::BTreeMap::new();
    let collisions = (0..1728).step_by(29).filter(|&choices| {
        let (id, frames) = play(&duel(choices, behaviour), 16).unwrap();
        *seen.entry(id).or_insert(frames.clone()) != frames
    });
    let collides = collisions.count() > 0;
    (seen.len(), collides)
}

#[test]
fn only_the_spellings_that_change_the_winner_change_the_id() {
    // Two lives, two rows and two levels.
    assert_eq!(ids_and_collision(Behaviour::LATEST), (8, false));
    assert!(ids_and_collision(Behaviour::FIRST).1, "the check no longer sees a collision");
}

/// Edits the case of a word, the spelling of a number or a formula, or the order of two items.
fn edit(text: &str, rng: &mut Rng) -> String {
    let is_word = |c: char| c.is_alphanumeric() || c == '.' || c == '_';
    let mut pick = |places: Vec<(usize, &str)>| {
        let (at, found) = places[rng.below(places.len() as u32) as usize];
        (at..at + found.len(), found.to_owned(), rng.below(4))
    };
    let place = |part: &'_ str| part.as_ptr().addr() - text.as_ptr().addr();
    let words = text.split(|c| !is_word(c)).filter(|word| !word.is_empty());
    let (at, word, how) = pick(words.map(|word| (place(word), word)).collect());
    let mut edited = text.to_owned();
    match how {
        0 if word.parse::<u32>().is_ok() => edited.replace_range(at, &format!("{word}.0")),
        0 => edited.replace_range(at, &word.to_uppercase()),
        1 => edited = text.replace(&word, &word.to_lowercase()),
        2 => {
            let quoted = text.split('"').skip(1).step_by(2).filter(|text| text.contains('('));
            let (at, formula, _) = pick(quoted.map(|text| (place(text), text)).collect());
            edited.replace_range(at, &format!("+( {formula} )"));
        }
        _ => {
            let lists = text.split('[').filter_map(|rest| Some(rest.split_once(']')?.0));
            let flat = lists.filter(|list| list.contains(", ") && !list.contains('{'));
            let (at, list, _) = pick(flat.map(|list| (place(list), list)).collect());
            edited.replace_range(at, &list.rsplit(", ").collect::<Vec<_>>().join(", "));
        }
    }
    edited
}

#[expect(clippy::disallowed_methods, reason = "it sizes a test, and reaches no state")]
fn soak() -> u32 {
    std::env::var("HITSTOP_SOAK").map_or(1, |factor| factor.parse().expect("a whole number"))
}

proptest! {
    #![proptest_config(seeded(6 * soak()))]

    #[test]
    fn generated_contents_with_one_id_play_alike(seed: u64) {
        let original = random_content(seed);
        let (id, frames) = play(&original, 30).unwrap();
        let mut text = original.files().find(|file| file.0 == "game.toml").unwrap().1.to_owned();
        let (mut rng, mut kept) = (Rng::new(seed), 0);
        // Edits that keep the id pile up, so one playing of the result judges them all.
        for _ in 0..16 {
            let edited = edit(&text, &mut rng);
            let rules = <Arena>::load(&original.clone().with_file("game.toml", &edited));
            if edited != text && rules.is_ok_and(|rules| <Arena>::rules_id(&rules) == id) {
                (text, kept) = (edited, kept + 1);
            }
        }
        prop_assert!(kept > 0);
        prop_assert_eq!(play(&original.with_file("game.toml", text), 30), Some((id, frames)));
    }
}

const BASICS: &str = "
tags = ['A', 'B', 'GameplayCue.C']
attributes.Vitals.Health = 100
curve.Ramp.keys = [[1, 2]]
row.Axe.A = 3
effect.hit = {}
";

fn id(text: &str) -> Digest {
    <Arena>::rules_id(&<Arena>::load(&file(&format!("{BASICS}{text}"))).unwrap())
}

#[test]
fn a_default_that_is_written_out_leaves_the_id_alone() {
    for (short, long) in [
        ("apply = 'hit'", ", to = 'target', level = 'level', stacks = 1"),
        ("activate = 'go'", ", to = 'target', level = '(level)'"),
        ("cue = 'GameplayCue.C'", ", magnitude = 0"),
        ("wait_tag_lost = 'A'", ", on = 'self'"),
        ("wait_targets = 'all'", ", among = {}"),
    ] {
        let script = |keys: &str| id(&format!("ability.go.script = [{{ {keys} }}]"));
        assert_eq!(script(short), script(&format!("{short}{long}")), "{long}");
    }
    let sends = |event: &str| id(&format!("effect.x.sends = [{event}]"));
    assert_eq!(sends("'A'"), sends("{ event = 'a', magnitude = 0, to = 'target' }"));
    assert_eq!(id("arena = { life = 'Health', time_limit = 3600 }"), id(""));
    assert_ne!(
        id("ability.go.script = [{ remove = 'hit', stacks = 1 }]"),
        id("ability.go.script = [{ remove = 'hit' }]")
    );
}

#[test]
fn spellings_of_one_meaning_have_one_id() {
    for (one, other) in [
        ("condition = 'curve(Ramp)'", "condition = '(curve(RAMP, level))'"),
        ("condition = 'self.Health + 1 + 2'", "condition = '(source.Health + 1) + +2'"),
        ("condition = 'cell(axe, a)'", "condition = 3"),
        ("condition = 'has(self, A)'", "condition = \"has(self, 'a')\""),
        ("requires.any = ['A', { none = ['B'] }]", "requires.any = [{ none = ['b'] }, 'a', 'A']"),
        ("set.A = 1", "set.a = 1"),
        ("row = 'Axe'", "row = 'AXE'"),
        ("triggers = [{ event = 'A' }]", "triggers = [{ event = 'a' }]"),
    ] {
        let ability = |keys| id(&format!("[ability.go]\n{keys}"));
        assert_eq!(ability(one), ability(other), "{other}");
    }
    let named = |name| id(&format!("effect.{name} = {{}}\nability.go.cost = '{name}'"));
    assert_eq!(named("Pay"), named("pay"));
    assert_eq!(id("effect.x.duration = 'Infinite'"), id("effect.x.duration = 'infinite'"));
}

#[test]
fn behaviour_1_warns_of_each_collision() {
    for (text, twins) in [
        ("ability.go.variables.Level = 1", "`Level` from `level`"),
        (
            "effect.x.executions = [{ steps = [{ local = 'Stacks', value = 1 }] }]",
            "`Stacks` from `stacks`",
        ),
        ("row.'1.1'.a = 1\nrow.'1.10'.a = 2", "`1.10` from `1.1`"),
        ("row.x = { 1 = 1, 01 = 2 }", "`1` from `01`"),
        ("effect.60 = {}\neffect.1s = {}", "`60` from `1s`"),
        ("attributes.Vitals.health = 1", "`health` from `Health`"),
    ] {
        let warnings = |behaviour| {
            let content = file(text).with_behaviour(behaviour);
            hitstop_content::Checked::<Arena>::new(&content).diagnostics().to_string()
        };
        assert!(warnings(Behaviour::FIRST).contains(twins), "{}", warnings(Behaviour::FIRST));
        assert_eq!(warnings(Behaviour::LATEST), "");
    }
    assert!(
        load_rules(&file(BASICS).with_behaviour(Behaviour::FIRST)).unwrap().warnings().is_empty()
    );
}
