//! Projectiles.

use hitstop_fighter::Impact;

use crate::duel::on_both_sides;

#[test]
fn a_projectile_travels_and_freezes_only_its_victim() {
    on_both_sides("", 120, |duel| {
        // It appears on tick 6 with its front 30 short of the opponent's.
        assert_eq!(duel.play("236A 5*11", "").contacts, [(13, true, Impact::Hit, 100)]);
        assert!(duel.foe().is_frozen() && !duel.me().is_frozen());
        assert_eq!((duel.healths(), duel.game.projectiles().count()), ([1000, 890], 0));
    });
}

#[test]
fn a_projectile_keeps_the_specs_of_its_launch() {
    on_both_sides("", 340, |duel| {
        assert_eq!(duel.play("236A 5*16 22B 5*90", "").healths(), [1000, 890]);
        assert_eq!(duel.moves(), ["shot", "power"]);
        assert_eq!(duel.play("236A 5*90", "").healths(), [1000, 890 - 220]);
    });
}

#[test]
fn a_projectile_ends_with_its_lifetime_or_past_the_wall() {
    on_both_sides("", 700, |duel| {
        duel.play("236A 5*3", "");
        assert_eq!(duel.until(|duel| duel.game.projectiles().count() == 0), 6 + 60);
    });
    on_both_sides("stage_width = 400", 200, |duel| {
        duel.play("236B 5*3", "5*16 8");
        assert_eq!(duel.until(|duel| duel.game.projectiles().count() == 0), 6 + 52);
        assert_eq!(duel.contacts, []);
    });
}

#[test]
fn at_its_cap_the_input_falls_to_the_next_move() {
    on_both_sides("", 700, |duel| {
        assert_eq!(duel.play("236A 5*20 236A 5*60 236A", "").moves(), ["shot", "overhead", "shot"]);
    });
    on_both_sides("", 700, |duel| {
        assert_eq!(duel.play(&"236B 5*20 ".repeat(3), "").moves(), ["beam", "beam", "long"]);
    });
}

#[test]
fn projectiles_clash_hit_for_hit() {
    on_both_sides("", 300, |duel| {
        duel.play("236A 5*90", "236A");
        assert!(duel.contacts.is_empty() && duel.saw("Clash"));
    });
    on_both_sides("", 300, |duel| {
        assert_eq!(duel.play("236B 5*90", "236A").impacts(), [(true, Impact::Hit)]);
    });
    on_both_sides("", 300, |duel| assert_eq!(duel.play("236B 5*90", "").contacts.len(), 2));
}

#[test]
fn a_projectile_in_hitstop_still_stops_another() {
    let quick = r#"
        [character.sparrer.move.quick]
        input = "4B"
        hitstop = 0
        projectile = { hitbox = { y = 60, width = 20, height = 20 }, velocity = { x = 8 }, hits = 2 }"#;
    on_both_sides(quick, 300, |duel| {
        duel.play("4B 5*30", "236B");
        assert_eq!((duel.game.projectiles().count(), duel.impacts()), (0, vec![]));
    });
}

#[test]
fn a_falling_projectile_ends_under_the_floor() {
    let drop = r#"
        [character.sparrer.move.drop]
        input = "4B"
        projectile = { hitbox = { y = 60, width = 20, height = 20 }, velocity = { y = -8 } }"#;
    on_both_sides(drop, 300, |duel| {
        assert_eq!(duel.play("4B", "").until(|duel| duel.game.projectiles().count() == 0), 11);
    });
}

#[test]
fn a_frozen_body_can_be_hit() {
    on_both_sides("", 100, |duel| {
        // My jab's hitstop holds me from tick 8 on, and their projectile arrives during it.
        duel.play("5*3 5A 5*8", "236A");
        assert_eq!(
            duel.contacts,
            [(7, true, Impact::Counter, 120), (9, false, Impact::Counter, 120)]
        );
    });
}
