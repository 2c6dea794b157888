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
        let (min, max) = (hits[0].rect.min, hits[0].rect.max);
        assert_eq!(
            [min.x, max.x, min.y, max.y].map(|at| at.to_i32()),
            match duel.me.index() {
                0 => [-10, 70, 20, 80],
                _ => [-70, 10, 20, 80],
            }
        );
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
fn a_trade_is_even_when_being_hit_ends_a_bonus() {
    let poise = r#"
        [effect.poise]
        duration = "infinite"
        ongoing = { none = ["State.Stunned"] }
        modifiers = [{ attribute = "StunBonus", op = "add", magnitude = 10 }]
        [character.sparrer.move.focus]
        input = "4B"
        notifies = [{ frame = 1, steps = [{ apply = "poise", to = "self" }] }]"#;
    on_both_sides(poise, 60, |duel| {
        duel.play("4B 5A 5*4", "4B 5A");
        let first = duel.until(|duel| duel.me().can_act() || duel.foe().can_act());
        assert_eq!(first, 5 + 8 + 20 + 1 + 3 + 10);
        assert!(duel.me().can_act() && duel.foe().can_act());
    });
}

#[test]
fn a_block_does_not_undo_a_hit_of_the_same_tick() {
    let both = r#"
        [character.sparrer.move.both]
        input = "4B"
        hits = [{ guard = "low", hitbox = { width = 80, height = 30 } }]
        projectile = { hitbox = { y = 60, width = 80, height = 30 } }"#;
    on_both_sides(both, 60, |duel| {
        assert_eq!(duel.play("4B", "4").impacts(), [(true, Blocked), (true, Hit)]);
        assert_eq!((duel.foe().activity(), duel.foe().combo()), (Activity::Hitstun, 1));
    });
}

#[test]
fn a_hit_and_a_block_each_have_their_own_effects() {
    let stinger = r#"
        [character.sparrer.move.stinger]
        input = "4B"
        hitbox = { width = 80, height = 30 }
        on_hit = ["sting", "sting", "knockdown"]
        on_block = ["sting"]"#;
    on_both_sides(stinger, 60, |duel| assert_eq!(duel.play("4B", "4").healths(), [1000, 990]));
    on_both_sides(stinger, 60, |duel| {
        assert_eq!(duel.play("4B", "").healths(), [1000, 980]);
        assert_eq!(duel.until(|duel| duel.foe().can_act()), 1 + 8 + 36);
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
fn a_super_that_is_hit_as_it_starts_freezes_nobody() {
    on_both_sides("", 60, |duel| {
        assert_eq!(duel.play("5 236C", "5A").contacts, [(4, false, Counter, 120)]);
        assert_eq!(duel.until(|duel| duel.foe().can_act()), 1 + 15 + 8);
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
fn a_throw_is_teched_however_the_two_presses_fall() {
    for late in 1..=11 {
        assert_impacts("5A+B", &format!("5*{late} 5A+B"), &[]);
    }
    assert_impacts("214B", "5*3 5A+B", &[(true, Thrown)]);
}

#[test]
fn a_throw_that_missed_is_punished_by_a_throw() {
    // Their throw is in its recovery by the time that I am in reach.
    on_both_sides("", 150, |duel| {
        duel.play("6*6 5A+B 5*40", "5A+B 5*10 5A+B");
        assert_eq!(duel.impacts(), [(true, Thrown)]);
    });
}

#[test]
fn a_throw_takes_the_body_whatever_its_hurtboxes() {
    assert_impacts("5A+B", "1C", &[(true, Thrown)]);
    let limb = "[character.sparrer.move.point]\ninput = \"4B\"\nrecovery = 30\n\
        hurtboxes = [{ y = 40, width = 200, height = 20 }]";
    for (mine, contacts) in [("5A+B", 0), ("5A", 1)] {
        on_both_sides(limb, 200, |duel| {
            assert_eq!(duel.play(mine, "4B").wait(30).contacts.len(), contacts, "{mine}");
        });
    }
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
fn a_tag_protects_from_its_class_and_the_parent_from_all() {
    let attacks = ["5A", "8*4 5A", "5A+B", "236A"];
    for (tag, lands) in [
        (".Strike", [false, false, true, true]),
        (".Air", [true, false, true, true]),
        (".Throw", [true, true, false, true]),
        (".Projectile", [true, true, true, false]),
        ("", [false; 4]),
    ] {
        let ward = format!(
            "[character.sparrer.move.ward]\ninput = \"4B\"\nrecovery = 60\n\
            owned_tags = [\"State.Invulnerable{tag}\"]"
        );
        for (attack, lands) in attacks.into_iter().zip(lands) {
            on_both_sides(&ward, 60, |duel| {
                let landed = !duel.play(attack, "4B").wait(40).contacts.is_empty();
                assert_eq!(landed, lands, "{attack} against {tag}");
            });
        }
    }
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
