//! Results, goodbyes and time-outs.

use hitstop_replay::Ending;
use hitstop_rollback::{Phase, SessionEnd, Settings};

use crate::brawl::{self, Brawl, GUARD, PLAYERS, STRIKE, content};
use crate::table::{Machine, Table, lag, ms};
use crate::tap::Tap;

#[track_caller]
fn assert_recorded(machine: &Machine<Brawl>, ending: Ending) {
    let report = machine.verify();
    assert!(report.is_valid(), "{report:?}");
    assert_eq!(report.ending, Some(ending));
    machine.assert_matches_straight_run();
}

#[test]
fn a_match_ends_on_its_outcome_or_its_frame_limit() {
    let knockout = brawl::table().link(lag(80)).play();
    assert_recorded(&knockout.machines[0], Ending::Result);
    let limited = brawl::table().frames(50).link(lag(80)).play();
    assert_recorded(&limited.machines[0], Ending::Stopped);
    assert_eq!(limited.machines[1].frames.len(), 50);
    brawl::table().frames(0).play().assert_sound();
}

#[test]
fn a_predicted_knockout_is_not_announced() {
    let table = Table::<Brawl>::new(&content("health=1", "")).link(lag(100));
    let mut pair = table.settings(|it| it.with_frame_limit(120).with_delay_ticks(0)).start();
    pair.machines[0].session.set_input(PLAYERS[0], STRIKE);
    pair.machines[1].session.set_input(PLAYERS[1], GUARD);
    let mut was_predicted = false;
    while !pair.machines.iter().all(Machine::is_over) {
        pair.step();
        let session = &pair.machines[0].session;
        was_predicted |= session.game().and_then(hitstop_core::Simulation::outcome).is_some();
        assert_eq!(session.outcome(), None);
    }
    assert!(was_predicted);
    pair.assert_sound();
    let knockout = pair.machines[0].session.game().unwrap().tag("Knockout");
    assert!(pair.machines[0].cues.iter().all(|event| event.cue.tag != knockout));
}

#[test]
fn a_session_goes_through_its_phases_in_order() {
    let mut pair = brawl::table().link(lag(80)).start();
    let mut phases = Vec::new();
    while phases.last() != Some(&Phase::Over) {
        pair.step();
        phases.push(pair.machines[0].session.phase());
    }
    phases.dedup();
    assert_eq!(phases, [Phase::Connecting, Phase::Playing, Phase::Closing, Phase::Over]);
}

#[test]
fn a_goodbye_ends_the_match_at_once_even_when_both_are_caught_up() {
    for (latency_ms, window) in [(0, 8), (0, 0), (80, 8)] {
        let table = brawl::table().frames(600).link(lag(latency_ms));
        let mut pair = table.settings(|it| it.with_window_ticks(window)).start();
        pair.run_for(ms(1500));
        pair.machines[1].leave();
        pair.run_for(ms(200));
        assert_eq!(pair.ends(), [&SessionEnd::Left(PLAYERS[1]), &SessionEnd::Stopped]);
        pair.machines.iter().for_each(|machine| assert_recorded(machine, Ending::Left(PLAYERS[1])));
    }
}

#[test]
fn dropping_a_session_says_goodbye() {
    let mut pair = brawl::table().start();
    pair.run_for(ms(500));
    let [mut stayer, leaver] = pair.machines;
    drop(leaver);
    (1..10).for_each(|tick| stayer.update(pair.now + ms(17 * tick)));
    assert_eq!(stayer.session.end(), Some(&SessionEnd::Left(PLAYERS[1])));
}

#[test]
fn a_machine_killed_at_any_moment_is_missed_within_the_timeout() {
    let table = || brawl::table().frames(30).link(lag(40));
    let length = table().play().now;
    let mut seen = Vec::new();
    for moment in (10..length.as_millis() as u32).step_by(16) {
        let mut pair = table().start();
        pair.run_for(ms(moment));
        pair.machines[1].is_dead = true;
        pair.finish();
        assert!(pair.now < ms(moment + 5100));
        let survivor = &pair.machines[0];
        match survivor.session.end().unwrap() {
            SessionEnd::Absent(_) => assert!(survivor.session.replay().is_empty()),
            SessionEnd::Finished => assert_recorded(survivor, Ending::Stopped),
            end => {
                assert_eq!(end, &SessionEnd::TimedOut(PLAYERS[1]));
                assert_recorded(survivor, Ending::TimedOut(PLAYERS[1]));
            }
        }
        seen.push(std::mem::discriminant(survivor.session.end().unwrap()));
    }
    seen.dedup();
    assert_eq!(seen.len(), 3, "the moments cover the handshake, the match and its close");
}

#[test]
fn a_link_that_fails_in_one_direction_ends_both_sessions() {
    let cut = lag(20).with_partition(ms(1000)..ms(60_000));
    let pair = brawl::table().frames(600).side(0, |side| side.conditions = cut).play();
    assert_eq!(pair.ends(), [&SessionEnd::TimedOut(PLAYERS[1]), &SessionEnd::Left(PLAYERS[0])]);
}

#[test]
fn leaving_on_sight_of_a_defeat_does_not_hide_it() {
    let mut pair = brawl::table().link(lag(100)).start();
    pair.run_until(|pair| pair.machines.iter().any(|machine| machine.session.outcome().is_some()));
    let first = usize::from(pair.machines[0].session.outcome().is_none());
    pair.machines[first].leave();
    pair.finish();
    assert_eq!(pair.ends()[1 - first], &SessionEnd::Finished);
    assert_recorded(&pair.machines[1 - first], Ending::Result);
}

#[test]
fn leaving_before_a_defeat_is_final_is_recorded_beside_the_result() {
    let table = Table::<Brawl>::new(&content("health=1", "")).link(lag(100));
    let mut pair = table.settings(|it| it.with_delay_ticks(0)).start();
    pair.machines[0].session.set_input(PLAYERS[0], STRIKE);
    pair.machines[1].session.set_input(PLAYERS[1], 0);
    pair.run_until(|pair| pair.machines[1].session.game().is_some());
    pair.machines[1].leave();
    pair.finish();
    assert_recorded(&pair.machines[0], Ending::Left(PLAYERS[1]));
    let report = pair.machines[0].verify();
    assert!(report.result.is_some() && report.rankable_result().is_none());
}

#[test]
fn a_leaver_is_not_taken_for_dead_while_its_last_inputs_are_played() {
    let table = Table::<Brawl>::new(&content("tick_rate=4", "")).frames(600);
    let mut pair = table.settings(|it| it.with_delay_ticks(30)).start();
    pair.run_for(ms(1000));
    let left_on = pair.machines[1].session.stats().frames;
    pair.machines[1].leave();
    pair.finish();
    assert_recorded(&pair.machines[0], Ending::Left(PLAYERS[1]));
    assert_eq!(pair.machines[0].frames.len() as u32, left_on + 30);
}

#[test]
fn a_lost_last_word_does_not_spoil_an_agreed_result() {
    let (mut pair, taps) = Tap::start(&brawl::table().link(lag(40)));
    let is_agreed = |machine: &Machine<Brawl>| {
        let stats = machine.session.stats();
        machine.session.outcome().is_some() && stats.verified_frames == stats.frames
    };
    pair.run_until(|pair| pair.machines.iter().all(is_agreed));
    taps.iter().for_each(|tap| tap.mute(true));
    pair.finish();
    pair.assert_sound();
}

#[test]
fn sessions_that_are_over_fall_silent() {
    let (mut pair, [tap, _]) = Tap::start(&brawl::table().frames(30).link(lag(40)));
    pair.finish();
    pair.run_for(ms(500));
    let sent = tap.sent_to(pair.addresses[1]).len();
    pair.run_for(ms(2000));
    assert_eq!(tap.sent_to(pair.addresses[1]).len(), sent);
}

#[test]
fn a_partition_is_survived_for_as_long_as_the_timeout_says() {
    let table = brawl::table().link(lag(20).with_partition(ms(1000)..ms(21_000)));
    table.settings(|it: Settings| it.with_timeout(ms(21_000))).play().assert_sound();
}
