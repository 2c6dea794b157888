//! Walking, jumping, walls and pushboxes.

use hitstop_fighter::{Activity, Stance};

use crate::duel::on_both_sides;

#[test]
fn a_body_walks_and_crouches() {
    on_both_sides("", 400, |duel| {
        assert_eq!(duel.play("6*10", "4*10").places(), [-160, 230]);
        assert_eq!(duel.me().activity(), Activity::Walking);
        assert_eq!(duel.play("3*10", "").places(), [-160, 230]);
        assert_eq!((duel.me().stance(), duel.me().bounds().max.y), (Stance::Crouching, 100.into()));
    });
}

#[test]
fn a_jump_leaves_after_its_startup_and_gravity_brings_it_back() {
    on_both_sides("", 600, |duel| {
        assert_eq!(duel.play("9 5*2", "").me().stance(), Stance::Standing);
        assert_eq!(duel.wait(20).me().position().y, 210.into());
        assert_eq!(duel.until(|duel| duel.me().stance() == Stance::Standing), 3 + 41);
        assert_eq!(duel.places()[0], -300 + 41 * 5);
    });
}

#[test]
fn landing_ends_an_air_move() {
    on_both_sides("", 600, |duel| {
        duel.play("8 5*35 5A", "");
        assert_eq!((duel.moves(), duel.me().activity()), (vec!["air"], Activity::Move));
        assert_eq!(duel.until(|duel| duel.me().can_act()), 44);
    });
}

#[test]
fn a_move_sets_velocity_by_frame_and_friction_ends_the_slide() {
    on_both_sides("", 600, |duel| {
        assert_eq!(duel.play("66", "").wait(30).places()[0], -300 + 4 + 5 * 10 + 45);
    });
}

#[test]
fn walls_and_the_greatest_distance_stop_a_retreat() {
    on_both_sides("stage_width = 600", 200, |duel| {
        assert_eq!(duel.play("4*100", "").places(), [-270, 100]);
    });
    on_both_sides("max_distance = 300", 200, |duel| {
        assert_eq!(duel.play("4*10", "4*10").places(), [-130, 130]);
        assert_eq!(duel.play("4*100", "").places(), [-170, 130], "nobody is dragged along");
    });
}

#[test]
fn bodies_push_each_other_evenly() {
    on_both_sides("", 60, |duel| {
        assert_eq!(duel.play("6*10", "6*10").places(), [-30, 30]);
        assert_eq!(duel.play("6*10", "").places(), [-10, 50]);
        assert_eq!(duel.play("3C 5*4", "").places(), [-30, 70], "a move's own pushbox");
    });
}

#[test]
fn a_body_turns_only_when_free_and_grounded() {
    on_both_sides("", 60, |duel| {
        let [me, foe] = duel.play("9 5*35", "5*10 4C").places();
        assert!(me > foe && !duel.has_turned());
        duel.wait(12);
        assert!(duel.has_turned());
        assert_eq!(duel.foe().faces_left(), duel.me().faces_left(), "it is still in its move");
        duel.until(|duel| duel.foe().can_act());
        assert_ne!(duel.foe().faces_left(), duel.me().faces_left());
    });
}

#[test]
fn nobody_can_jump_behind_a_cornered_opponent() {
    on_both_sides("stage_width = 600", 60, |duel| {
        assert_eq!(duel.play("6*130", "4*130").places(), [210, 270]);
        assert_eq!(duel.play("9 5*60", "").places(), [210, 270]);
        assert!(!duel.has_turned());
    });
}

#[test]
fn pushback_moves_the_defender_or_in_a_corner_the_attacker() {
    on_both_sides("stage_width = 600", 60, |duel| {
        assert_eq!(duel.play("5A 5*40", "").places(), [-30, 30 + 21]);
        assert_eq!(duel.play("6*130", "4*130").places(), [210, 270]);
        assert_eq!(duel.play("5A 5*40", "").places(), [210 - 21, 270]);
        assert_eq!(duel.play("236A 5*60", "").places(), [189, 270], "not for a projectile");
    });
}
