//! Boxes, trades, guard, hitstop, throws, invulnerability and armour.

use hitstop_core::Simulation;
use hitstop_core::view::ShapeKind;
use hitstop_fighter::Impact::{Absorbed, Blocked, Counter, Hit, Thrown};
use hitstop_fighter::{Activity, Impact, MovePhase};

use crate::duel::on_both_sides;

#[track_caller]
fn assert_impacts(mine: &str, theirs: &str, impacts: &[(bool, Impact)]) {
    on_both_sides("", 60, |duel| {
        assert_eq!(duel.play(mine, theirs).wait(60).impacts(), impacts, "{mine} against {theirs}");
    });
}

#[test]
fn a_hit_lands_once_on_its_first_active_frame_and_only_in_reach() {
    on_both_sides("", 129, |duel| {
        assert_eq!(duel.play("5B 5*2", "").me().phase(), Some(MovePhase::Startup));
        assert_eq!(duel.wait(60).contacts, [(4, true, Hit, 100)]);
        assert!(duel.saw("Hit"));
    });
    on_both_sides("", 130, |duel| assert_eq!(duel.play("5B 5*60", "").contacts, []));
}

#[test]
fn the_scene_shows_the_box_that_hit_through_hitstop() {
    on_both_sides("", 60, |duel| {
        let scene = duel.play("5A 5*6", "").game.scene().unwrap();
        let hits: Vec<_> =
            scene.shapes.iter().filter(|shape| shape.kind == ShapeKind::Hit).collect();
        assert_eq!((hits.len(), hits[0].owner), (1, Some(duel.me)));
        assert_eq!(Some(hits[0].rect), duel.me().aim());
    });
}

#[test]
fn each_of_several_hits_lands_once() {
    on_both_sides("", 60, |duel| {
        let ticks: Vec<_> =
            duel.play("5C 5*60", "").contacts.iter().map(|contact| contact.0).collect();
        assert_eq!(ticks, [4, 6, 8, 10, 12, 14, 16, 18, 20, 22]);
    });
}

#[test]
fn a_move_has_its_own_hurtboxes_on_their_frames() {
    assert_impacts("5*15 5A", "1C", &[]);
    assert_impacts("5*16 5A", "1C", &[(true, Hit)]);
}

#[test]
fn a_trade_hits_both_alike() {
    on_both_sides("", 60, |duel| {
        duel.play("5A 5*60", "5A");
        assert_eq!(duel.contacts, [(4, true, Counter, 120), (4, false, Counter, 120)]);
        assert_eq!(duel.places(), [-51, 51]);
    });
}

#[test]
fn guard_must_be_at_the_right_height() {
    for (attack, standing, crouching) in
        [("5A", Blocked, Blocked), ("2A", Hit, Blocked), ("6A", Blocked, Hit)]
    {
        assert_impacts(attack, "4*10", &[(true, standing)]);
        assert_impacts(attack, "1*10", &[(true, crouching)]);
    }
    assert_impacts("5A", "2*10", &[(true, Hit)]);
    assert_impacts("5A", "7*10", &[(true, Hit)]);
}

#[test]
fn a_block_takes_chip_damage() {
    on_both_sides("", 60, |duel| {
        assert_eq!(duel.play("5A", "1*5").healths(), [1000, 995]);
        assert!(duel.foe().activity() == Activity::Blockstun && duel.saw("Block"));
    });
}

#[test]
fn a_cross_up_is_blocked_the_other_way() {
    assert_impacts("9 5*27 5A", "5*28 4*12", &[(true, Hit)]);
    assert_impacts("9 5*27 5A", "5*28 6*12", &[(true, Blocked)]);
}

#[test]
fn a_counter_hit_adds_damage_and_stun() {
    let recovers = |theirs: &'static str, impact, damage, tick| {
        on_both_sides("", 60, |duel| {
            assert_eq!(duel.play("5A 5*3", theirs).contacts, [(4, true, impact, damage)]);
            assert_eq!(duel.until(|duel| duel.foe().can_act()), tick);
        });
    };
    recovers("", Hit, 100, 4 + 8 + 20 + 1);
    recovers("5 5A", Counter, 120, 4 + 8 + 20 + 1 + 3);
}

#[test]
fn a_new_hit_replaces_the_stun_left() {
    on_both_sides("", 60, |duel| {
        // The third hit gives 12 ticks of stun where 17 were left.
        duel.play("5B 5*30 5B 5*30 2A 5*3", "");
        assert_eq!((duel.contacts[2].0, duel.foe().combo()), (66, 3));
        assert_eq!(duel.until(|duel| duel.foe().can_act()), 66 + 8 + 12 + 1);
    });
}

#[test]
fn hitstop_freezes_both_clocks() {
    on_both_sides("", 60, |duel| {
        duel.play("5A 5*11", "");
        assert!(duel.me().is_frozen() && duel.foe().is_frozen());
        assert_eq!((duel.me().frame(), duel.places()), (4, [-30, 30]));
        assert_eq!((duel.wait(1).me().frame(), duel.places()), (5, [-30, 36]));
        assert_eq!(duel.until(|duel| duel.me().can_act()), 1 + 15 + 8);
    });
}

#[test]
fn a_super_freezes_everything_but_its_owner() {
    on_both_sides("round_seconds = 10", 400, |duel| {
        duel.play("5*18 236C", "236A 5*15 6*3");
        let still = |duel: &crate::duel::Duel| {
            (duel.places(), duel.game.projectiles().next().unwrap().rect, duel.game.round().ticks)
        };
        let before = still(duel);
        assert_eq!(still(duel.play("", "6*20")), before);
        assert!(duel.me().frame() == 21 && duel.saw("Super"));
        let after = still(duel.play("", "6"));
        assert!(after.0 != before.0 && after.1 != before.1 && after.2 != before.2);
    });
}

#[test]
fn two_supers_on_one_tick_freeze_each_other_and_then_both_go_on() {
    on_both_sides("", 60, |duel| {
        duel.play("236C 5*60", "236C");
        assert_eq!(duel.contacts, [(46, true, Counter, 120), (46, false, Counter, 120)]);
    });
}

#[test]
fn a_throw_beats_guard_and_loses_to_a_strike() {
    assert_impacts("5A+B", "1*30", &[(true, Thrown)]);
    assert_impacts("5A+B", "5A", &[(false, Counter)]);
    assert_impacts("5A+B", "5 5A", &[(true, Thrown)]);
}

#[test]
fn a_throw_misses_the_airborne_and_the_stunned() {
    assert_impacts("5A+B", "8", &[]);
    assert_impacts("5B 5*30 5A+B", "", &[(true, Hit)]);
}

#[test]
fn two_throws_break() {
    for theirs in ["5*2 5A+B", "214B"] {
        on_both_sides("", 60, |duel| {
            duel.play("5*2 5A+B 5*60", theirs);
            assert!(duel.contacts.is_empty() && duel.saw("ThrowBreak"));
            assert!(duel.places()[0] < -60 && duel.me().can_act() && duel.foe().can_act());
        });
    }
}

#[test]
fn a_throw_can_be_teched_within_its_window_but_a_command_throw_cannot() {
    // It grabs on tick 4.
    assert_impacts("5A+B", "5*11 5A+B", &[]);
    assert_impacts("5A+B", "5*12 5A+B", &[(true, Thrown)]);
    assert_impacts("214B", "5*6 5A+B", &[(true, Thrown)]);
}

#[test]
fn invulnerability_is_by_class_and_by_frame() {
    assert_impacts("623A", "5*2 5A", &[(true, Hit)]);
    assert_impacts("623A", "5*2 5A+B", &[(false, Thrown)]);
    on_both_sides("", 300, |duel| {
        assert_eq!(duel.play("5*40 623A 5*20", "236A").impacts(), [(false, Counter)]);
    });
    // My reversal strikes while theirs is protected, and theirs once mine no longer is.
    on_both_sides("", 60, |duel| {
        duel.play("623A 5*30", "5*5 623A");
        assert_eq!(duel.contacts, [(15, false, Hit, 100)]);
    });
}

#[test]
fn armour_takes_one_hit_with_its_damage_and_no_throw() {
    on_both_sides("", 60, |duel| {
        duel.play("4C 5*60", "5A");
        assert_eq!(duel.contacts, [(4, false, Absorbed, 100), (48, true, Hit, 100)]);
    });
    on_both_sides("", 60, |duel| {
        assert_eq!(duel.play("4C 5*5", "5C").impacts(), [(false, Absorbed), (false, Counter)]);
    });
    assert_impacts("4C", "5A+B", &[(false, Thrown)]);
}
