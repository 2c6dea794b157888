//! Cleaning, motions and the buffer.

use hitstop_fighter::Stance;
use hitstop_fighter::input::{DOWN, LEFT, RIGHT, UP};

use crate::duel::on_both_sides;

#[track_caller]
fn assert_starts(settings: &str, inputs: &str, moves: &[&str]) {
    on_both_sides(settings, 600, |duel| {
        assert_eq!(duel.play(inputs, "").wait(30).moves(), moves, "{inputs}");
    });
}

#[test]
fn opposite_directions_are_cleaned_by_the_setting() {
    for (rule, travel, stance) in [
        ("neutral", 4, Stance::Standing),
        ("last_wins", 4 - 3 * 5, Stance::Crouching),
        ("up_wins", 4, Stance::Airborne),
    ] {
        on_both_sides(&format!("opposites = \"{rule}\""), 200, |duel| {
            duel.step(RIGHT, 0);
            (0..5).for_each(|_| duel.step(LEFT | RIGHT, 0));
            assert_eq!(duel.places()[0], -100 + travel, "{rule}");
            // Up comes first while a move keeps it from jumping.
            duel.play("5A 8", "");
            (0..25).for_each(|_| duel.step(UP | DOWN, 0));
            assert_eq!(duel.me().stance(), stance, "{rule}");
        });
    }
}

#[test]
fn opposites_pressed_together_favour_neither() {
    on_both_sides("opposites = \"last_wins\"", 200, |duel| {
        (0..5).for_each(|_| duel.step(LEFT | RIGHT, 0));
        assert_eq!(duel.places(), [-100, 100]);
    });
}

#[test]
fn bits_past_the_buttons_are_ignored() {
    on_both_sides("", 200, |duel| {
        duel.step(0xff00 | RIGHT, 0);
        assert_eq!((duel.me().input() & 0xfff0, duel.places()[0]), (0, -96));
    });
}

#[test]
fn the_direction_picks_the_normal() {
    for (inputs, name) in
        [("5A", "jab"), ("4A", "jab"), ("6A", "overhead"), ("1A", "low"), ("3B", "launcher")]
    {
        assert_starts("", inputs, &[name]);
    }
    assert_starts("", "8*6 5A", &["air"]);
}

#[test]
fn each_step_of_a_motion_has_a_window() {
    assert_starts("", "236A", &["shot"]);
    assert_starts("", "2*60 3*10 6*10 5A", &["shot"]);
    assert_starts("", "2 3*11 6A", &["overhead"]);
    assert_starts("", "2 3 6*11 6A", &["overhead"]);
    assert_starts("", "2 6A", &["overhead"]);
    assert_starts("motion_window = 11", "2 3*11 6A", &["shot"]);
}

#[test]
fn priority_settles_an_input_that_is_two_motions() {
    assert_starts("", "623A", &["reversal"]);
    assert_starts("", "6236A", &["reversal"]);
}

#[test]
fn a_dash_takes_two_quick_taps() {
    assert_starts("", "6 5*3 6", &["dash"]);
    assert_starts("", "6 5*12 6", &[]);
    assert_starts("", "6*30 5 6", &[]);
    assert_starts("", "6 3 6", &[]);
}

#[test]
fn a_dash_waits_in_the_buffer_once_the_stick_is_let_go() {
    // The jab takes ticks 1 to 15.
    assert_starts("", "5A 5*8 6 5 6", &["jab", "dash"]);
    assert_starts("", "5A 5*7 6 5 6", &["jab"]);
    assert_starts("buffer = 60", "66", &["dash"]);
}

#[test]
fn a_charge_must_be_held_long_enough_and_used_soon() {
    assert_starts("", "4*40 6B", &["charge"]);
    assert_starts("", "1*25 4*15 5*4 6B", &["charge"]);
    assert_starts("", "1*400 6B", &["charge"]);
    assert_starts("", "4*39 6B", &["long"]);
    assert_starts("", "4*20 5 4*20 6B", &["long"]);
    assert_starts("", "4*40 5*12 6B", &["long"]);
}

#[test]
fn a_pair_beats_its_buttons_and_may_be_a_little_late() {
    assert_starts("", "5A+B", &["grab"]);
    assert_starts("", "5A*2 5A+B", &["jab", "grab"]);
    assert_starts("", "5A*3 5A+B", &["jab"]);
}

#[test]
fn a_release_starts_its_move_when_the_button_comes_up() {
    on_both_sides("", 600, |duel| {
        assert_eq!(duel.play("5D*20 5", "").starts, [(21, "release".into())]);
    });
}

#[test]
fn a_press_waits_in_the_buffer_and_is_used_once() {
    // The jab takes ticks 1 to 15.
    assert_starts("", "5A 5*10 5B", &["jab", "long"]);
    assert_starts("", "5A 5*9 5B", &["jab"]);
    assert_starts("buffer = 60", "5A*100", &["jab"]);
}

#[test]
fn motions_are_relative_to_facing() {
    on_both_sides("", 60, |duel| {
        assert!(duel.play("9*4 5*45", "").has_turned());
        assert_eq!(duel.play("214A", "").moves(), ["shot"]);
    });
}

#[test]
fn charge_builds_through_hitstop() {
    on_both_sides("charge = 22", 60, |duel| {
        // The jab and its hitstop take 23 ticks, of which only 15 are on its owner's clock.
        assert_eq!(duel.play("5A 4*22 6B", "").moves(), ["jab", "charge"]);
    });
}
