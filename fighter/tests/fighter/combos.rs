//! Cancels, scaling, juggles and knockdowns.

use hitstop_fighter::{Activity, Impact, Stance};

use crate::duel::on_both_sides;

#[test]
fn a_cancel_entered_during_hitstop_is_performed_after_it() {
    on_both_sides("buffer = 1", 60, |duel| {
        duel.play("5A 5*3 236A 5*20", "");
        assert_eq!(duel.starts, [(1, "jab".into()), (13, "shot".into())]);
        assert_eq!(duel.foe().combo(), 2);
    });
}

#[test]
fn a_cancel_needs_its_frames_its_connection_and_its_move() {
    for (distance, theirs, mine, follows) in [
        (60, "1*30", "5*4 236A", Some("shot")),
        (60, "", "5*4 6A", Some("overhead")),
        (60, "1*30", "5*4 6A", None),
        (60, "", "5*4 5B", None),
        (60, "", "5*11 236A", Some("shot")),
        (60, "", "5*12 236A", None),
        (300, "", "5*2 236A", None),
        (300, "", "5*6 2A", Some("low")),
        (300, "", "5*5 2A", None),
        (60, "", "5*14 2A", None),
    ] {
        on_both_sides("buffer = 1\nmotion_window = 3", distance, |duel| {
            duel.play(&format!("5A {mine} 5*10"), theirs);
            assert_eq!(duel.moves().get(1).copied(), follows, "{mine} against {theirs:?}");
        });
    }
}

#[test]
fn a_combo_is_counted_and_scaled_down_to_a_floor() {
    on_both_sides("", 60, |duel| {
        let damage: Vec<_> = duel.play("5C 5*25", "").contacts.iter().map(|hit| hit.3).collect();
        assert_eq!(damage, [100, 90, 80, 70, 60, 50, 40, 30, 30, 30]);
        assert_eq!(duel.foe().combo(), 10);
        assert_eq!(duel.wait(30).foe().combo(), 0);
        assert_eq!(duel.play("5A 5*5", "").contacts[10].3, 100);
    });
}

#[test]
fn a_launched_body_takes_only_so_many_juggles_and_then_goes_down() {
    on_both_sides("juggle_limit = 2", 60, |duel| {
        duel.play(&"3B 5*6 ".repeat(6), "");
        assert_eq!((duel.moves().len(), duel.foe().combo()), (6, 3));
        assert_eq!(
            (duel.foe().stance(), duel.foe().activity()),
            (Stance::Airborne, Activity::Hitstun)
        );
        duel.until(|duel| duel.foe().stance() != Stance::Airborne);
        assert_eq!(duel.foe().activity(), Activity::KnockedDown);
    });
}

#[test]
fn a_hit_in_the_air_sends_the_body_flying() {
    on_both_sides("", 60, |duel| {
        duel.play("5A 5*4", "8");
        assert_eq!((duel.foe().activity(), duel.foe().velocity().y), (Activity::Hitstun, 9.into()));
    });
}

#[test]
fn a_body_that_is_down_cannot_be_hit_and_gets_up_safe_from_throws() {
    on_both_sides("", 60, |duel| {
        assert_eq!(duel.play("2B 5*25 2A 5*8", "").contacts.len(), 1);
        assert_eq!(duel.foe().stance(), Stance::Down);
        assert_eq!(duel.until(|duel| duel.foe().can_act()), 4 + 8 + 36);
    });
    for (wait, thrown) in [(45, false), (46, true)] {
        on_both_sides("", 60, |duel| {
            duel.play(&format!("2B 5*{wait} 5A+B 5*20"), "");
            assert_eq!(duel.impacts().contains(&(true, Impact::Thrown)), thrown, "after {wait}");
        });
    }
}
