use hitstop::{Setup, Simulation};

use super::*;

/// Ember's fireball hits Briar and sets him alight. Returns once it has hit.
fn after_a_fireball() -> (Fighter, Vec<Cue>) {
    let kit = Fighter::load(&Fighter::default_content()).unwrap();
    let mut game = Fighter::new(&kit, &Setup::new(1).with_picks(["ember", "briar"])).unwrap();
    let hit = kit.rules().tag("GameplayCue.Hit").unwrap();
    for input in kit.inputs("5*90 236L 5*90").unwrap() {
        game.step(&[input, 0]);
        if game.cues().iter().any(|cue| cue.tag == hit) {
            let cues = game.cues().to_vec();
            return (game, cues);
        }
    }
    panic!("the fireball missed");
}

#[test]
fn sparks_and_auras_come_from_cues_and_not_from_the_state() {
    let (game, cues) = after_a_fireball();
    let mut show = Show::new(&game, &[]);
    show.advance(&game, 0.01);
    assert!(show.effects.sparks.is_empty() && show.effects.auras.is_empty());
    assert_eq!(show.effects.view.fighters[1].badges[0].name, "burn");

    cues.iter().for_each(|cue| show.play(cue, 1, 0));
    assert!(!show.effects.sparks.is_empty());
    assert_eq!(show.effects.auras.len(), 1);
    show.sync(&[]);
    assert!(show.effects.auras.is_empty());
}

#[test]
fn a_late_spark_starts_part_way_and_a_cancelled_one_goes() {
    let (game, cues) = after_a_fireball();
    let (mut show, briar) = (Show::new(&game, &[]), game.body(PLAYERS[1]).actor());
    cues.iter().for_each(|cue| show.play(cue, 7, 3));
    assert!(show.effects.sparks.iter().all(|spark| spark.age == 0.05));
    show.cancel(6);
    assert!(show.effects.flash(briar) > 0.0);
    show.cancel(7);
    assert_eq!((show.effects.sparks.len(), show.effects.flash(briar)), (0, 0.0));
}

#[test]
fn the_banner_follows_a_final_only_cue_and_nothing_else() {
    let kit = Fighter::load(&hitstop::Content::new().with_file("duel.toml", crate::tests::DUEL));
    let mut game = Fighter::new(&kit.unwrap(), &Setup::new(1)).unwrap();
    let (mut show, mut held_back) = (Show::new(&game, &[]), Vec::new());
    for input in game.kit().inputs("5P 5*8").unwrap() {
        game.step(&[input, 0]);
        show.advance(&game, 0.016);
        let (waiting, predicted): (Vec<_>, Vec<_>) =
            game.cues().iter().cloned().partition(|cue| cue.final_only);
        predicted.iter().for_each(|cue| show.play(cue, 0, 0));
        held_back.extend(waiting);
    }
    assert!(show.effects.view.fighters[1].health == 0.0 && show.effects.banner.is_none());
    held_back.iter().for_each(|cue| show.play(cue, 0, 0));
    assert!(show.effects.banner.is_some());
}
