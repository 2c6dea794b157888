//! The dungeon example.

use std::collections::BTreeSet;

use hitstop::content::{Checked, read};
use hitstop::{Player, Setup, Simulation};

use crate::dungeon_game::Dungeon;
use crate::harness::repository;

#[test]
fn its_content_is_clean_and_its_scenarios_pass() {
    let content = read(repository("examples/dungeon")).unwrap();
    let checked = Checked::<Dungeon>::new(&content);
    assert_eq!(checked.diagnostics().to_string(), "");
    let results: Vec<_> =
        checked.scenarios().map(|one| one.run().map_err(|why| why.to_string())).collect();
    assert_eq!(results, vec![Ok(()); 6]);

    let built_in = Dungeon::load(&Dungeon::default_content()).unwrap();
    assert_eq!(Dungeon::rules_id(&built_in), Dungeon::rules_id(checked.rules().unwrap()));
}

#[test]
fn bots_use_all_of_it_without_a_fault_and_both_sides_can_win() {
    let rules = Dungeon::load(&Dungeon::default_content()).unwrap();
    let mut unreached: BTreeSet<_> = Dungeon::features(&rules).into_iter().collect();
    let (mut winners, mut blocked, mut critical) = (BTreeSet::new(), false, false);
    for seed in 0..6 {
        let mut game = Dungeon::new(&rules, &Setup::new(seed)).unwrap();
        let tag = |name| rules.as_ref().tag(name).unwrap();
        let mut bots: Vec<_> =
            Player::all(4).map(|player| game.bot(player, seed).unwrap()).collect();
        while game.outcome().is_none() {
            for event in game.events().iter().map(|event| game.describe(event)) {
                assert!(!event.fault, "{}", event.text);
                unreached.remove(&event.reaches.unwrap_or_default());
            }
            for cue in game.cues() {
                blocked |= cue.tag == tag("GameplayCue.Hit.Blocked");
                critical |= cue.context.value(tag("Hit.Critical")) == 1.into();
            }
            let inputs: Vec<_> = bots.iter_mut().map(|bot| bot.input(&game)).collect();
            game.step(&inputs);
        }
        winners.insert(game.outcome().unwrap().winners().count());
    }
    assert_eq!(unreached, BTreeSet::new());
    assert_eq!((winners, blocked, critical), (BTreeSet::from([0, 4]), true, true));
}
