//! Meter, rounds, the timer and the result.

use hitstop_core::{Setup, Simulation, SimulationExt};
use hitstop_fighter::{Activity, Fighter, RoundPhase};

use crate::duel::{Duel, on_both_sides, on_both_sides_of, sparrer};

/// Two flurries take 1,160 of 1,000 health.
const KNOCK_OUT: &str = "6*60 5C 5*50 5C 5*25";

fn result(duel: &mut Duel) -> (Vec<bool>, String) {
    duel.until(|duel| duel.game.outcome().is_some());
    let outcome = duel.game.outcome().unwrap();
    (outcome.winners().map(|winner| winner == duel.me).collect(), outcome.reason().into())
}

#[test]
fn contact_builds_meter_and_a_cost_spends_it() {
    on_both_sides("", 60, |duel| {
        let meters = |duel: &Duel| [duel.me(), duel.foe()].map(|body| body.meter().to_string());
        assert_eq!(duel.play("6C 5*70", "4*70").moves(), ["flurry"]);
        assert_eq!(meters(duel.play("6*80 5A 5*40", "")), ["10", "5"]);
        assert_eq!(meters(duel.play("5A 5*40", "1*10")), ["15", "7.5"]);
        assert_eq!(meters(duel.play("6C", "")), ["5", "7.5"]);
    });
}

#[test]
fn two_knockouts_win_and_each_round_starts_afresh() {
    on_both_sides("intro = 10", 60, |duel| {
        assert_eq!(duel.play("6*10", "").places(), [-30, 30], "nobody moves in the intro");
        duel.play("5A 5*40", "").play(KNOCK_OUT, "");
        assert_eq!(
            (duel.game.round().phase, duel.game.round().winner),
            (RoundPhase::Outro, Some(duel.me))
        );
        assert_eq!(duel.foe().activity(), Activity::KnockedOut);
        duel.until(|duel| duel.game.round().phase == RoundPhase::Fight);
        assert_eq!((duel.places(), duel.healths()), ([-30, 30], [1000, 1000]));
        assert_eq!(
            (duel.game.round().number, duel.me().rounds_won(), duel.me().meter()),
            (2, 1, 10.into())
        );
        assert_eq!(result(duel.play(KNOCK_OUT, "")), (vec![true], "KO".into()));
    });
}

#[test]
fn the_knockout_cue_is_final_only() {
    on_both_sides("", 60, |duel| {
        duel.play("5C 5*50 5C", "").until(|duel| duel.saw("KO"));
        let held: Vec<_> = duel.game.cues().iter().filter(|cue| cue.final_only).collect();
        assert_eq!(held.len(), 1);
        assert_eq!(held[0].target, duel.foe().actor());
    });
}

#[test]
fn a_double_knockout_is_a_draw() {
    on_both_sides("rounds = 1\ncounter_damage = 10", 60, |duel| {
        assert_eq!(result(duel.play("5A", "5A")), (vec![], "double KO".into()));
    });
}

#[test]
fn a_time_out_goes_to_the_healthier_or_is_a_draw() {
    on_both_sides("rounds = 1\nround_seconds = 2", 60, |duel| {
        assert_eq!(duel.play("5*60", "5A").game.round().seconds_left, Some(1));
        assert_eq!(duel.until(|duel| duel.game.round().timed_out), 120);
        assert_eq!(result(duel), (vec![false], "time-out".into()));
    });
    on_both_sides("rounds = 1\nround_seconds = 2", 60, |duel| {
        assert_eq!(result(duel), (vec![], "time-out".into()));
    });
}

#[test]
fn once_over_it_stays_over_whatever_the_input() {
    on_both_sides("rounds = 1", 60, |duel| {
        let ended = result(duel.play(KNOCK_OUT, ""));
        let over = duel.game.snapshot();
        let quiet = duel.wait(300).game.state_hash();
        duel.game.restore(&over);
        (0..300u16).for_each(|tick| duel.step(tick.wrapping_mul(40_503), !tick));
        assert_eq!((duel.game.state_hash(), result(duel)), (quiet, ended));
    });
}

#[test]
fn an_endless_match_goes_on_to_further_rounds() {
    let kit = sparrer("rounds = 1\nround_seconds = 1\noutro = 10");
    on_both_sides_of(&kit, &Setup::new(1).with_endless(true), |duel| {
        assert_eq!((duel.wait(300).game.round().number, duel.game.outcome()), (5, None));
    });
}

#[test]
fn training_has_no_timer_or_knockout_and_refills() {
    let setup = Setup::new(1).with_option(Fighter::TRAINING, "true");
    on_both_sides_of(&sparrer("round_seconds = 1"), &setup, |duel| {
        assert_eq!(duel.play(KNOCK_OUT, "").healths(), [1000, 0]);
        assert_eq!(
            (duel.game.round().phase, duel.game.round().seconds_left),
            (RoundPhase::Fight, None)
        );
        assert_eq!((duel.wait(120).healths(), duel.me().meter()), ([1000, 1000], 100.into()));
    });
}
