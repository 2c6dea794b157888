//! The best combo against that of a search which tries every input on every tick.

use std::collections::{BTreeMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use hitstop_core::{Num, Player, Setup, Simulation, SimulationExt};
use hitstop_fighter::{FightEvent, Fighter, Kit, input};
use hitstop_lab::{ComboSearch, Place};

use crate::{attack, game, kit};

/// The first hit must come this soon.
const OPENING_TICKS: u32 = 6;
/// Without a buffer, no earlier input than the last matters.
const SETTINGS: &str = "buffer = 1; juggle_limit = 1";

/// The most damage from each starter in mid-screen.
fn exhaustive(kit: &Kit, inputs: &str) -> BTreeMap<String, Num> {
    let setup =
        Setup::new(0).with_option(Fighter::DISTANCE, "0").with_option(Fighter::INTRO, "false");
    let mut game = Fighter::new(kit, &setup).unwrap();
    let (inputs, victim) = (kit.inputs(inputs).unwrap(), Player::from_index(1));
    let (mut best, mut seen) = (BTreeMap::new(), HashSet::new());
    let mut open = vec![(game.snapshot(), None, 0)];
    while let Some((snapshot, starter, ticks)) = open.pop() {
        for &input in &inputs {
            game.restore(&snapshot);
            let before = game.body(victim).combo();
            game.step(&[input, if starter.is_some() { input::RIGHT } else { 0 }]);
            let hit = game.events().iter().find_map(|event| match *event {
                FightEvent::Contact { ability, .. } => Some(ability),
                _ => None,
            });
            let body = game.body(victim);
            let goes_on = match starter {
                Some(_) => body.combo() == before + u32::from(hit.is_some()),
                None => ticks < OPENING_TICKS,
            };
            if !goes_on {
                continue;
            }
            let starter = starter.or(hit);
            if let Some(starter) = starter {
                let name = kit.rules().ability_name(starter).replace("hero.", "");
                let most = best.entry(name).or_insert(Num::ZERO);
                *most = (body.max_health() - body.health()).max(*most);
            }
            let mut hasher = DefaultHasher::new();
            game.hash_bodies(&mut hasher);
            for actor in game.world().actors() {
                game.world()
                    .effects(actor)
                    .for_each(|it| (it.effect, it.remaining_ticks).hash(&mut hasher));
            }
            let clock = starter.is_none().then_some(ticks);
            if seen.insert((
                hasher.finish(),
                starter,
                clock,
                input & !15,
                body.health(),
                body.combo(),
            )) {
                open.push((game.snapshot(), starter, ticks + 1));
            }
        }
    }
    best
}

fn assert_equal(text: &str, inputs: &str, least_hits: u32, effort: u64) {
    let kit = kit(text);
    let mut combos = ComboSearch::new(&kit).with_effort(effort).run(|_, _| {}).unwrap().combos;
    combos.retain(|combo| combo.place == Place::MidScreen);
    let found = combos.iter().map(|combo| (combo.starter.clone(), combo.damage)).collect();
    assert_eq!(exhaustive(&kit, inputs), found, "{combos:#?}");
    assert!(combos.iter().any(|combo| combo.hits >= least_hits), "{combos:#?}");
}

#[test]
fn where_the_strongest_next_hit_is_the_wrong_one() {
    let moves = [
        attack("jab", "recovery = 9; damage = 10; cancel = [{ into = ['kick', 'sweep'] }]"),
        attack("kick", "input = 'B'; recovery = 9; damage = 20; cancel = [{ into = ['sweep'] }]"),
        attack("sweep", "input = 'C'; damage = 90; knockdown = true"),
    ];
    let text = game(SETTINGS, "meter = 0; walk_back = 0", &[&moves.concat()]);
    assert_equal(&text, "5 6 5A 5B 5C", 3, 2000);
}

#[test]
fn where_walking_buys_more_links() {
    let reach = "hitbox = { x = 20, y = 0, width = 24, height = 99 }";
    let moves = [
        attack("jab", &format!("hitstun = 9; pushback = 4; damage = 30; {reach}")),
        attack("slam", "input = 'B'; startup = 4; damage = 140; knockdown = true"),
    ];
    assert_equal(
        &game(SETTINGS, "meter = 0; walk = 3", &[&moves.concat()]),
        "5 6 4 5A 5B",
        4,
        30_000,
    );
}

#[test]
fn where_a_juggle_must_wait() {
    let low = "hitbox = { x = 20, y = 0, width = 40, height = 9 }";
    let moves = [
        attack("lift", "launch = { y = 7 }; recovery = 2; damage = 20"),
        attack("stomp", &format!("input = 'B'; damage = 100; hitstun = 1; {low}")),
    ];
    let settings = format!("{SETTINGS}; air_launch = {{ y = 1 }}");
    let text = game(&settings, "meter = 0; walk_back = 0; walk = 0", &[&moves.concat()]);
    assert_equal(&text, "5 5A 5B", 2, 4000);
}
