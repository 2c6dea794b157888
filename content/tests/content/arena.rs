//! Matches in the plain arena.

use hitstop_content::arena::Arena;
use hitstop_core::{Content, Num, Player, Setup, Simulation, SimulationExt};

use crate::harness::content;

const RULES: &str = "
effect.hit.modifiers = [{ attribute = 'Health', magnitude = -50 }]
ability.jab.script = [{ apply = 'hit' }]
ability.aim.script = [{ wait_targets = 'others', confirm = true, then = [{ apply = 'hit' }] }]
actor.boxer = { attributes = ['Vitals'], abilities = ['jab', 'aim'] }
";
const DUEL: &str = "game.players = ['boxer', 'boxer']";
const JAB: u64 = 1;

fn start(settings: &str, setup: &Setup) -> Arena {
    let rules = <Arena>::load(&content(&format!("{RULES}{settings}"))).unwrap();
    Arena::new(&rules, setup).unwrap()
}

/// Presses for a tick, then lets go for one.
fn tap(arena: &mut Arena, inputs: &[u64]) {
    arena.step(inputs);
    arena.step(&vec![0; inputs.len()]);
}

fn health(arena: &Arena) -> Vec<i32> {
    let health = arena.world().rules().attribute("Health").unwrap();
    arena
        .seats()
        .iter()
        .map(|seat| arena.world().current(seat.actor(), health))
        .map(Num::to_i32)
        .collect()
}

fn result(arena: &Arena) -> Option<String> {
    arena.outcome().map(|outcome| outcome.to_string())
}

#[test]
fn the_last_player_in_wins_and_then_nothing_changes() {
    let mut arena = start(DUEL, &Setup::new(1));
    tap(&mut arena, &[0, JAB]);
    assert_eq!((health(&arena), result(&arena)), (vec![50, 100], None));
    arena.step(&[0, JAB]);
    assert_eq!(result(&arena).unwrap(), "player 2 wins (KO)");

    let hash = arena.state_hash();
    arena.step(&[u64::MAX, 0]);
    assert_eq!((arena.state_hash(), arena.events().len()), (hash, 0));
}

#[test]
fn two_last_blows_are_a_draw() {
    let mut arena = start(DUEL, &Setup::new(1));
    (0..2).for_each(|_| tap(&mut arena, &[JAB, JAB]));
    assert_eq!(result(&arena).unwrap(), "nobody wins (KO)");
}

#[test]
fn time_favours_whoever_alone_has_the_most_life() {
    for (inputs, expected) in
        [([JAB, 0], "player 1 wins (time)"), ([JAB, JAB], "nobody wins (time)")]
    {
        let mut arena = start(&format!("{DUEL}\narena.time_limit = 2"), &Setup::new(1));
        tap(&mut arena, &inputs);
        assert_eq!(result(&arena).unwrap(), expected);
    }
}

#[test]
fn an_endless_match_starts_round_after_round() {
    let mut arena =
        start(&format!("{DUEL}\ngame.capacity.actors = 2"), &Setup::new(1).with_endless(true));
    (0..21).for_each(|_| tap(&mut arena, &[JAB, 0]));
    assert_eq!((health(&arena), result(&arena)), (vec![100, 50], None));
}

#[test]
fn input_can_aim_and_confirm_and_otherwise_aims_at_the_next_foe() {
    let mut arena = start("game.players = ['boxer', 'boxer', 'boxer']", &Setup::new(1));
    tap(&mut arena, &[JAB | 3 << 32, 0, JAB]);
    assert_eq!(health(&arena), [50, 100, 50]);
    tap(&mut arena, &[0, 2, 0]);
    assert_eq!(health(&arena), [50, 100, 50]);
    tap(&mut arena, &[0, 1 << 40, 0]);
    assert_eq!(health(&arena), [0, 100, 50]);
}

#[test]
fn against_enemies_the_players_win_or_lose_together() {
    let raid = format!("{DUEL}\narena.enemies = ['boxer']");
    let mut arena = start(&raid, &Setup::new(1));
    tap(&mut arena, &[JAB, JAB]);
    assert_eq!(result(&arena).unwrap(), "players 1, 2 win (KO)");

    let mut idle = start(&raid, &Setup::new(1));
    (0..3_000).for_each(|_| idle.step(&[0, 0]));
    assert_eq!(
        (health(&idle), result(&idle).unwrap()),
        (vec![0, 0, 100], "nobody wins (KO)".into())
    );
}

#[test]
fn only_content_without_players_lets_input_apply_effects() {
    for (settings, expected) in [("", [100, 50]), (DUEL, [100, 100])] {
        let mut arena = start(settings, &Setup::new(1));
        arena.step(&[1 << 48, 0]);
        assert_eq!(health(&arena), expected);
    }
}

#[test]
fn a_match_that_cannot_start_says_why() {
    let refusal = |content: &Content, setup: &Setup| {
        <Arena>::new(&<Arena>::load(content).unwrap(), setup).err().unwrap().to_string()
    };
    let usual = Setup::new(1);
    assert!(refusal(&Content::new(), &usual).contains("no `[actor.NAME]`"));
    assert!(refusal(&content("game.capacity.actors = 1"), &usual).contains("no room"));
    assert!(refusal(&content(""), &usual.with_picks(["her"])).contains("did you mean `hero`?"));
}

#[test]
fn bots_finish_the_starter_duel_and_every_state_survives_encoding() {
    let rules = <Arena>::load(&<Arena>::default_content()).unwrap();
    let [mut arena, mut copy] = [0; 2].map(|_| <Arena>::new(&rules, &Setup::new(5)).unwrap());
    let mut bots: Vec<_> = Player::all(2).map(|player| arena.bot(player, 5).unwrap()).collect();
    while arena.outcome().is_none() {
        let inputs: Vec<_> = bots.iter_mut().map(|bot| bot.input(&arena)).collect();
        copy.load_state(&arena.state_bytes()).unwrap();
        arena.step(&inputs);
        copy.step(&inputs);
        assert_eq!(copy.state_hash(), arena.state_hash());
    }
    assert_eq!(arena.outcome().unwrap().reason(), "KO");
}
