//! Bots, and the built-in characters in their hands.

use std::collections::{BTreeMap, BTreeSet};

use hitstop_core::{Event, Player, Setup, Simulation, SimulationExt};
use hitstop_fighter::{FightEvent, Fighter, Impact, Kit, MovePhase};

use crate::duel::built_in;
use crate::soak;

/// Plays a match to its end, showing `watch` each tick and what the fighters were doing before it.
fn play(
    kit: &Kit,
    setup: &Setup,
    mut watch: impl FnMut(&Fighter, [Option<MovePhase>; 2]),
) -> Fighter {
    let mut game = Fighter::new(kit, setup).unwrap();
    let players = [0, 1].map(Player::from_index);
    let mut bots = players.map(|player| game.bot(player, setup.seed).unwrap());
    while game.outcome().is_none() {
        let before = players.map(|player| game.body(player).phase());
        let inputs = bots.each_mut().map(|bot| bot.input(&game));
        game.step(&inputs);
        watch(&game, before);
    }
    game
}

#[test]
fn over_a_hundred_matches_every_move_lands_and_both_characters_win() {
    let kit = built_in();
    let (mut started, mut landed) = (BTreeSet::new(), BTreeSet::new());
    let mut counts = BTreeMap::<String, u32>::new();
    let mut count = |what: &str, happened: bool| {
        if happened {
            *counts.entry(what.into()).or_default() += 1;
        }
    };
    for seed in 0..100 {
        let picks = if seed % 2 == 0 { ["briar", "ember"] } else { ["ember", "briar"] };
        let game = play(&kit, &Setup::new(seed).with_picks(picks), |game, before| {
            for event in game.events() {
                match *event {
                    FightEvent::World(Event::AbilityStarted { ability, .. }) => {
                        started.insert(ability);
                    }
                    FightEvent::World(Event::Fault { fault, .. }) => panic!("seed {seed}: {fault}"),
                    FightEvent::Contact { attacker, ability, impact, .. } => {
                        landed.extend(impact.lands().then_some(ability));
                        count("blocks", impact == Impact::Blocked);
                        count("absorbed", impact == Impact::Absorbed);
                        count("combos", game.body(attacker).opponent().combo() == 3);
                        count(
                            "punishes",
                            before[1 - attacker.index()] == Some(MovePhase::Recovery),
                        );
                    }
                    FightEvent::ThrowBroken { .. } => count("breaks", true),
                    _ => {}
                }
            }
        });
        let outcome = game.outcome().unwrap();
        outcome.winners().for_each(|winner| count(picks[winner.index()], true));
        count(outcome.reason(), true);
    }
    println!("{counts:?}");
    for each in kit.characters()[..2].iter().flat_map(|character| character.moves()) {
        let seen = if each.attacks() { &landed } else { &started };
        assert!(seen.contains(&each.ability()), "{}", kit.rules().ability_name(each.ability()));
    }
    let least = [
        ("briar", 20),
        ("ember", 20),
        ("KO", 90),
        ("blocks", 300),
        ("combos", 100),
        ("punishes", 200),
        ("absorbed", 1),
        ("breaks", 1),
    ];
    for (what, least) in least {
        assert!(counts.get(what) >= Some(&least), "too few {what}: {counts:?}");
    }
}

#[test]
fn gale_and_wick_use_every_move_alone_and_in_teams() {
    let kit = built_in();
    let picks = [["gale", "wick"], ["wick", "gale"], ["gale+wick", "wick+gale"]];
    let (mut started, mut wins) = (BTreeSet::new(), BTreeMap::<&str, u32>::new());
    for seed in 0..12 * soak() {
        let picks = picks[seed as usize % picks.len()];
        let game = play(&kit, &Setup::new(seed).with_picks(picks), |game, _| {
            for event in game.events() {
                match *event {
                    FightEvent::World(Event::AbilityStarted { ability, .. }) => {
                        _ = started.insert(ability)
                    }
                    FightEvent::World(Event::Fault { fault, .. }) => panic!("seed {seed}: {fault}"),
                    _ => {}
                }
            }
        });
        game.outcome()
            .unwrap()
            .winners()
            .for_each(|it| *wins.entry(picks[it.index()]).or_default() += 1);
    }
    println!("{wins:?}");
    let moves = kit.characters()[2..].iter().chain(kit.bodies()).flat_map(|it| it.moves());
    let unused = moves
        .filter(|it| !started.contains(&it.ability()))
        .map(|it| kit.rules().ability_name(it.ability()));
    assert_eq!(unused.collect::<Vec<_>>(), [""; 0]);
    assert!(wins.contains_key("gale") && wins.contains_key("wick"), "{wins:?}");
}

#[test]
fn a_seed_decides_the_match() {
    let kit = built_in();
    let end = |seed| play(&kit, &Setup::new(seed), |_, _| {}).state_hash();
    assert_eq!(end(1), end(1));
    assert_ne!(end(1), end(2));
}
