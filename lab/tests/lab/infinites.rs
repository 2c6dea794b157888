//! Contents with a planted infinite, each with a twin that just fails to loop.

use hitstop_content::Checked;
use hitstop_fighter::Fighter;
use hitstop_lab::{Combo, ComboSearch, Place};
use hitstop_replay::VerifyOptions;

use crate::{attack, content, game, kit, soak};

/// A small part of the default, which a soak multiplies.
const EFFORT: u64 = 1500;
const NO_METER: &str = "meter = 0";

/// Searches, and checks that every finding passes as a scenario.
fn search(text: &str, effort: u64) -> Vec<Combo> {
    let kit = kit(text);
    let combos = ComboSearch::new(&kit).with_effort(effort * soak()).run(|_, _| {}).unwrap().combos;
    let scenarios: String = combos.iter().map(|combo| combo.scenario(&kit)).collect();
    let beside = content(text).with_file("combos.toml", &scenarios);
    let checked = Checked::<Fighter>::new(&beside);
    assert_eq!(checked.scenarios().count(), combos.len(), "{}", checked.diagnostics());
    checked.scenarios().for_each(|one| one.run().unwrap_or_else(|failure| panic!("{failure}")));
    combos
}

/// `text` makes a content of a value. Returns the planted one's infinites and its twin's combos.
fn planted(text: impl Fn(&str) -> String, values: [&str; 2]) -> [Vec<Combo>; 2] {
    planted_with(EFFORT, text, values)
}

fn planted_with(effort: u64, text: impl Fn(&str) -> String, values: [&str; 2]) -> [Vec<Combo>; 2] {
    let [mut infinites, twin] = values.map(|value| search(&text(value), effort));
    assert!(infinites.iter().any(|combo| combo.infinite), "{infinites:#?}");
    assert!(!twin.is_empty() && twin.iter().all(|combo| !combo.infinite), "{twin:#?}");
    infinites.retain(|combo| combo.infinite);
    [infinites, twin]
}

fn round(combo: &Combo) -> &str {
    &combo.repeats.as_ref().unwrap()[1]
}

/// The twin lasts up to the KO, so no count of hits tells it from an infinite.
fn assert_kills(twin: &[Combo]) {
    assert!(twin.iter().any(|combo| combo.damage == 1000.into()), "{twin:#?}");
}

#[test]
fn a_link() {
    let text = |stun: &str| game("", NO_METER, &[&attack("jab", &format!("hitstun = {stun}"))]);
    let [found, twin] = planted_with(4000, text, ["7", "6"]);
    let places: Vec<_> = found.iter().map(|combo| (combo.place, &*combo.starter)).collect();
    assert_eq!(places, [(Place::MidScreen, "jab"), (Place::Corner, "jab")]);
    assert_eq!((found[0].hits, round(&found[0])), (31, "5*5 5A 5*2"));
    assert!(twin.iter().all(|combo| combo.hits == 1) && twin[1].complete, "{twin:#?}");
}

#[test]
fn a_ring_of_cancels() {
    let text = |back: &str| {
        let jab = attack("jab", "recovery = 9; cancel = [{ into = ['kick'] }]");
        let keys =
            format!("input = 'B'; recovery = 9; cancel = [{{ into = ['jab'], on = ['{back}'] }}]");
        game("", NO_METER, &[&jab, &attack("kick", &keys)])
    };
    let [found, twin] = planted(text, ["hit", "block"]);
    assert_eq!(found[0].moves[..4], ["jab", "kick", "jab", "kick"]);
    assert_eq!(twin[0].moves, ["jab", "kick"]);
}

#[test]
fn a_link_that_must_be_delayed() {
    // The first two ticks in which the jab could start are too soon, since the victim is a ghost.
    let text = |ticks: &str| {
        let ghost =
            format!("[effect.ghost]\nduration = {ticks}\ngranted_tags = ['State.Invulnerable']");
        game("", NO_METER, &[&attack("jab", "hitstun = 12; on_hit = ['ghost']"), &ghost])
    };
    planted(text, ["12", "13"]);
}

#[test]
fn walking_between_hits() {
    // A hit pushes 10 away, and leaves three ticks to walk in.
    let text = |speed: &str| {
        let jab = attack("jab", "hitstun = 10; pushback = 4; damage = 150");
        game("", &format!("meter = 0; walk = {speed}"), &[&jab])
    };
    let [found, twin] = planted_with(5000, text, ["3.4", "3.3"]);
    assert!(round(&found[0]).contains("6*3"), "{found:#?}");
    assert_kills(&twin);
}

#[test]
fn a_dash_cancel() {
    let text = |recovery: &str| {
        let jab = attack(
            "jab",
            "recovery = 20; hitstun = 8; pushback = 4; cancel = [{ into = ['dash'] }]",
        );
        let dash = format!(
            "[character.hero.move.dash]\ninput = '66'\nrecovery = {recovery}\nvelocity = [{{ x = 6 }}]"
        );
        game("", NO_METER, &[&jab, &dash]).replace("hitstop = 1", "hitstop = 3")
    };
    planted(text, ["4", "5"]);
}

#[test]
fn jumping_again_and_again() {
    let text = |stun: &str| {
        let kick = attack("kick", &format!("input = 'j.A'; hitstun = {stun}; recovery = 20"));
        game("", "meter = 0; jump = { x = 2, y = 3 }; jump_startup = 1", &[&kick])
    };
    let [found, _] = planted(text, ["8", "7"]);
    assert!(round(&found[0]).contains(['7', '8', '9']), "{found:#?}");
}

#[test]
fn a_projectile_in_the_corner() {
    let text = |stun: &str| {
        let shot = "{ hitbox = { x = 20, y = 0, width = 15, height = 99 }, lifetime = 2 }";
        let keys = format!("hitbox = none; projectile = {shot}; pushback = 9; hitstun = {stun}");
        game("", NO_METER, &[&attack("spark", &keys)])
    };
    let [found, _] = planted(text, ["6", "5"]);
    assert!(found.iter().all(|combo| combo.place == Place::Corner), "{found:#?}");
}

#[test]
fn a_juggle_whose_count_is_reset() {
    let text = |effects: &str| {
        let pop =
            attack("pop", &format!("launch = {{ y = 3 }}; recovery = 3; on_hit = [{effects}]"));
        let float = "[effect.float]\nduration = 8\ngranted_tags = ['State.Stunned']\n\
                     removes = { tag = 'State.Stunned.Hit.Launched' }";
        game("juggle_limit = 100", NO_METER, &[&pop, float])
    };
    assert_kills(&planted(text, ["'float'", ""])[1]);
}

#[test]
fn meter_that_pays_for_itself() {
    let text = |gain: &str| {
        let cost = "[effect.cost]\nmodifiers = [{ attribute = 'Meter', magnitude = -1 }]";
        game("", "", &[&attack("jab", &format!("cost = 'cost'; meter_gain = {gain}")), cost])
    };
    let [found, twin] = planted(text, ["1", "0.9999"]);
    assert!(found.iter().all(|combo| combo.full_meter && combo.meter == 31.into()), "{found:#?}");
    assert_kills(&twin);
}

#[test]
fn hitstun_decay_that_stops_too_soon() {
    let text = |limit: &str| {
        let decay = format!(
            "[effect.decay]\nduration = 60\nstacking = {{ limit = {limit} }}\n\
             modifiers = [{{ attribute = 'StunBonus', magnitude = -0.01 }}]\n\
             [effect.tire]\non_applied = [{{ effect = 'decay', to = 'source' }}]"
        );
        game("", NO_METER, &[&attack("jab", "hitstun = 9; on_hit = ['tire']"), &decay])
    };
    assert_kills(&planted(text, ["200", "300"])[1]);
}

#[test]
fn a_stun_from_an_effect_that_fades_over_thousands_of_hits() {
    let text = |least: &str| {
        let daze = format!(
            "[effect.daze]\nduration = 'max(9 - floor(target.Combo / 5000), {least})'\n\
             granted_tags = ['State.Stunned']"
        );
        game("", NO_METER, &[&attack("jab", "hitstun = 2; on_hit = ['daze']"), &daze])
    };
    assert_kills(&planted(text, ["8", "7"])[1]);
}

#[test]
fn a_power_up_that_never_ends() {
    let text = |duration: &str| {
        let focus = format!(
            "[character.hero.move.focus]\ninput = 'B'\nrecovery = 9\n\
             notifies = [{{ frame = 5, steps = [{{ apply = 'focus', to = 'self' }}] }}]\n\
             [effect.focus]\nduration = '{duration}'\nstacking = {{ limit = 1 }}\n\
             modifiers = [{{ attribute = 'StunBonus', magnitude = 1 }}]"
        );
        game("", NO_METER, &[&attack("jab", "hitstun = 6"), &focus])
    };
    let [found, twin] = planted(text, ["infinite", "40s"]);
    assert!(found[0].inputs.starts_with("5B"), "{found:#?}");
    assert_kills(&twin);
}

/// A quick attack, and a move for getting away from it.
fn juggle(pop: &str, escape: &str) -> String {
    let pop = attack("pop", &format!("{pop}; recovery = 3"));
    let escape =
        format!("[character.hero.move.escape]\ninput = 'C'\n{}", escape.replace("; ", "\n"));
    let effects = "[effect.spent]\nduration = 600\ngranted_tags = ['State.Invulnerable.Air']";
    game("buffer = 1", NO_METER, &[&pop, &escape, effects])
}

#[test]
fn a_link_that_only_a_burst_with_a_cooldown_breaks() {
    let text = |price: &str| juggle("hitstun = 7", &format!("from = ['hitstun']; {price}"));
    planted(text, ["cooldown = 'spent'", ""]);
}

#[test]
fn the_defender_recovers_on_the_first_tick_even_without_a_buffer() {
    let hits = |pop: &str, escape: &str| search(&juggle(pop, escape), EFFORT)[1].hits;
    // The next hit comes on the sixth tick of the flight.
    for (ticks, expected) in [(4, 1), (5, 1), (7, 4)] {
        let pop = format!("launch = {{ y = 5 }}; air_recovery = {ticks}");
        assert_eq!(hits(&pop, "kind = 'recovery'; from = ['launched']"), expected, "{ticks}");
    }
    let stomp = "knockdown = true; otg = true";
    let with = |from: &str| juggle(stomp, from).replace("knockdown = 2", "knockdown = 9");
    assert_eq!(search(&with("from = ['down']"), EFFORT)[1].hits, 1);
    assert_eq!(search(&with("from = ['air']"), EFFORT)[1].hits, 4);
}

#[test]
fn a_move_is_held_for_as_long_as_it_loops() {
    let keys = "recovery = 9; loop = { frames = [1, 5], while = 'holding(self, A)', times = 6 }";
    let found = search(&game("", NO_METER, &[&attack("drill", keys)]), EFFORT);
    assert!(found[0].hits == 6 && !found[0].infinite, "{found:#?}");
}

#[test]
fn a_finding_is_a_replay_that_verifies() {
    let text = game("", "", &[&attack("jab", "damage = 400")]);
    let combo = search(&text, EFFORT).pop().unwrap();
    let replay = combo.replay::<Fighter>(&content(&text), &kit(&text)).unwrap();
    assert!(VerifyOptions::<Fighter>::new().verify(&replay[..]).unwrap().is_valid());
}

#[test]
fn a_team_is_refused_and_not_taken_for_its_first_member() {
    let kit = kit(&game("", "", &[]));
    let search = ComboSearch::new(&kit);
    for search in [search.clone().with_character("hero+hero"), search.with_defender("hero+hero")] {
        assert!(search.run(|_, _| {}).unwrap_err().to_string().contains("is a team"));
    }
}
