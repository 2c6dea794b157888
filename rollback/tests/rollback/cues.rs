//! Player 2 presses buttons, and player 1 learns of it late.

use std::collections::BTreeMap;

use hitstop_core::CuePhase::{self, Active, Executed, Removed, WhileActive};
use hitstop_rollback::CueAction::{self, Cancelled, Confirmed, Play};
use hitstop_rollback::CueEvent;

use crate::brawl::{self, Brawl, FLARE, GUARD, PLAYERS, SAVED, STRIKE};
use crate::table::{Pair, Table, lag};

/// Plays 60 frames in which each player holds `script(slot, frame)`.
fn play(tolerance: u32, script: impl Fn(usize, u32) -> u16) -> Pair<Brawl> {
    play_with("", tolerance, script)
}

fn play_with(rules: &str, tolerance: u32, script: impl Fn(usize, u32) -> u16) -> Pair<Brawl> {
    let table = Table::new(&brawl::content(rules, "")).frames(60).link(lag(90));
    let mut pair = table
        .settings(|it| it.with_delay_ticks(0).with_window_ticks(12).with_latched_bits(0))
        .settings(|it| it.with_cue_tolerance_ticks(tolerance))
        .start();
    while !pair.machines.iter().all(|machine| machine.is_over()) {
        for (slot, machine) in pair.machines.iter_mut().enumerate() {
            machine.session.set_input(PLAYERS[slot], script(slot, machine.session.stats().frames));
        }
        pair.step();
    }
    pair.assert_sound();
    pair
}

fn heard<'a>(pair: &'a Pair<Brawl>, name: &str) -> impl Iterator<Item = &'a CueEvent> {
    let tag = pair.machines[0].session.game().unwrap().tag(name);
    pair.machines[0].cues.iter().filter(move |event| event.cue.tag == tag)
}

fn sparks(pair: &Pair<Brawl>) -> Vec<(CueAction, u32)> {
    let mut sparks: Vec<_> =
        heard(pair, "Spark").map(|event| (event.action, event.frame)).collect();
    // A heavy hit has two.
    sparks.dedup();
    sparks
}

fn held(button: u16, frames: std::ops::Range<u32>, frame: u32) -> u16 {
    if frames.contains(&frame) { button } else { 0 }
}

#[test]
fn a_predicted_cue_plays_at_once_and_is_confirmed_later() {
    let pair = play(2, |slot, frame| [held(STRIKE, 20..21, frame), 0][slot]);
    assert_eq!(sparks(&pair), [(Play, 20), (Confirmed, 20)]);
    let ages: Vec<_> = heard(&pair, "Spark").map(|event| event.age_ticks).collect();
    assert!(ages[0] == 0 && ages[ages.len() - 1] >= 4, "{ages:?}");
}

#[test]
fn a_cue_that_a_rollback_reveals_plays_late_with_its_age() {
    let pair = play(2, |slot, frame| [0, held(STRIKE, 20..21, frame)][slot]);
    assert_eq!(sparks(&pair), [(Play, 20), (Confirmed, 20)]);
    assert!((4..=8).contains(&heard(&pair, "Spark").next().unwrap().age_ticks));
}

#[test]
fn a_cue_that_never_happened_is_cancelled() {
    let pair =
        play(2, |slot, frame| [held(STRIKE, 20..21, frame), held(GUARD, 19..22, frame)][slot]);
    assert_eq!(sparks(&pair), [(Play, 20), (Cancelled, 20)]);
}

#[test]
fn a_cue_that_moves_within_the_tolerance_is_not_played_again() {
    let script = |slot, frame| [held(STRIKE, 20..23, frame), held(GUARD, 20..22, frame)][slot];
    assert_eq!(sparks(&play(2, script)), [(Play, 20), (Confirmed, 22)]);
    let mut strict = sparks(&play(1, script));
    strict.sort();
    assert_eq!(strict, [(Play, 20), (Play, 22), (Confirmed, 22), (Cancelled, 20)]);
}

#[test]
fn a_lasting_cue_that_was_mispredicted_is_removed() {
    let pair = play(2, |slot, frame| [0, held(FLARE, 20..22, frame)][slot]);
    let life: Vec<(CueAction, CuePhase)> =
        heard(&pair, "Burn").map(|event| (event.action, event.cue.phase)).collect();
    assert_eq!(life, [(Play, Active), (Play, WhileActive), (Confirmed, Active), (Play, Removed)]);
    assert!(heard(&pair, "Burn").last().unwrap().frame < 32);
}

#[test]
fn a_lasting_cue_that_updates_plays_again_when_a_rollback_changes_it() {
    let script = |slot, frame| [held(STRIKE, 20..21, frame), held(GUARD, 19..22, frame)][slot];
    let pair = play_with("wounds=100", 2, script);
    let life = |target| -> Vec<_> {
        let events: Vec<_> =
            heard(&pair, "Wounds").filter(|it| it.cue.target.serial() == target).collect();
        assert!(events.iter().all(|it| (it.action, it.id) == (Play, events[0].id)));
        events.iter().map(|it| (it.cue.phase, it.cue.stacks > 0)).collect()
    };
    assert_eq!(life(1), [(WhileActive, false), (Removed, false)]);
    // The hit that was predicted turns out to have been guarded.
    let undone = [(WhileActive, false), (WhileActive, true), (WhileActive, false)];
    assert_eq!(life(2), [&undone[..], &[(Removed, false)]].concat());
}

/// The unused bits of an input make every prediction wrong, as a moving stick does.
fn with_noise(buttons: u16, frame: u32) -> u16 {
    buttons | (frame as u16) << 3
}

#[test]
fn predictions_that_keep_failing_are_not_saved() {
    SAVED.set(0);
    let pair = play(2, |_, frame| with_noise(STRIKE, frame));
    let stats = pair.machines.each_ref().map(|machine| machine.session.stats());
    let steps: u64 = stats.iter().map(|it| u64::from(it.frames) + it.rolled_back_frames).sum();
    let saves = u64::from(SAVED.get());
    assert!(saves < steps / 2 + 2 * 60, "{saves} saves in {steps} steps");
}

#[test]
fn an_unsaved_prediction_that_proves_right_has_its_cues_events_and_hash() {
    for calm_from in 5..12 {
        let script = |slot: usize, frame: u32| {
            let buttons = [STRIKE, STRIKE | FLARE][slot];
            if frame % 16 < calm_from { with_noise(buttons, frame) } else { buttons }
        };
        assert!(play_with("wounds=100", 2, script).machines[0].count(Confirmed) > 10);
    }
}

#[test]
fn final_only_cues_wait_for_their_frame() {
    let mut pair = brawl::table().link(lag(100)).start();
    let mut lowest_final_health = i32::MAX;
    while !pair.machines.iter().all(|machine| machine.is_over()) {
        pair.step();
        let machine = &pair.machines[0];
        for event in machine.session.cue_events().iter().filter(|event| event.cue.final_only) {
            if event.cue.phase == Executed {
                assert!(machine.session.outcome().is_some());
            } else if event.cue.phase == WhileActive {
                lowest_final_health = lowest_final_health.min(final_health(machine, event));
                assert!(final_health(machine, event) < 30);
            }
        }
    }
    assert!(lowest_final_health < 30, "nobody was ever in danger");
    assert_eq!(
        heard(&pair, "Knockout").map(|event| event.action).collect::<Vec<_>>(),
        [Play, Confirmed]
    );
}

/// The health of a cue's target, going by final events alone.
fn final_health(machine: &crate::table::Machine<Brawl>, event: &CueEvent) -> i32 {
    let prefix = format!("{} hits for ", 2 - event.cue.target.serial());
    let events = machine.frames.iter().flat_map(|frame| &frame.events);
    100 - events.filter_map(|text| text.strip_prefix(&prefix)?.parse::<i32>().ok()).sum::<i32>()
}

#[test]
fn no_identity_is_played_twice_however_often_rollbacks_undo_and_redo_it() {
    let mut cancelled = 0;
    for seed in [1, 2, 3, 5, 6, 7] {
        let table = brawl::table().shuffled(seed);
        let pair = table.settings(|settings| settings.with_cue_tolerance_ticks(0)).play();
        let mut lives = BTreeMap::<_, Vec<_>>::new();
        for event in heard(&pair, "Spark") {
            lives.entry((event.frame, event.cue.target)).or_default().push(event.action);
        }
        // Up to two sparks share a frame and a target, and differ by their ordinal.
        let plays = |life: &[CueAction]| life.iter().filter(|&&action| action == Play).count();
        for life in lives.values() {
            assert!(plays(life) <= 2, "{life:?}");
            assert!(
                life.iter().skip_while(|&&it| it != Cancelled).all(|&it| it != Play),
                "{life:?}"
            );
        }
        cancelled += pair.machines[0].count(Cancelled);
    }
    assert!(cancelled > 10);
}
