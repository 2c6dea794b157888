//! A tournament whose winner is known.

use std::num::NonZero;

use hitstop_lab::Tournament;

use crate::{attack, game, kit};

#[test]
fn a_character_who_cannot_attack_loses_on_both_sides() {
    let jab = attack("jab", "damage = 500; hitbox = { x = 0, y = 0, width = 400, height = 400 }");
    let settings = "rounds = 1; outro = 1; round_seconds = 5; combo_scaling = 0";
    let kit = kit(&game(settings, "", &[&jab, "[character.dummy]"]));
    let tournament = Tournament::new(&kit).with_matches(NonZero::new(4).unwrap());
    let mut balance = tournament.run(|_, total| assert_eq!(total, 16)).unwrap();
    let [dummy, hero] = &balance.characters[..] else { panic!("{balance:#?}") };

    let (won, lost) = (hero.overall.unwrap(), dummy.matchups[1].record);
    assert_eq!((won.wins, won.losses, lost.wins, lost.losses), (8, 0, 0, 8));
    assert!(won.is_uneven() && won == hero.matchups[0].record);
    assert_eq!(dummy.matchups[0].record.draws, 4);
    let jab = &hero.moves[0];
    assert_eq!((&*jab.name, jab.damage_share), ("jab", 1.0));
    assert!(jab.uses_per_match >= jab.hits_per_match && jab.hits_per_match > 1.0, "{jab:?}");

    balance.characters[0].character = "<b>&".to_owned();
    let page = balance.page();
    assert!(
        page.contains("&lt;b&gt;&amp;") && !page.contains("<b>") && page.contains("bots' results")
    );
}
