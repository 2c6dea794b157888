//! Whole matches over bad links.

use std::time::Duration;

use hitstop_rollback::Settings;

use crate::brawl::{self, Brawl, content};
use crate::schedule::assert_any_schedule_is_sound;
use crate::table::{Table, lag, ms, soak, soak_count};

#[test]
fn two_players_agree_over_any_link() {
    soak(soak_count(40), brawl::table);
}

#[test]
fn four_players_agree_over_any_link() {
    soak(soak_count(10), || Table::<Brawl>::new(&content("players=4", "")));
}

#[test]
fn any_schedule_of_wrong_predictions_ends_on_the_straight_runs_hashes() {
    assert_any_schedule_is_sound(40, brawl::table);
}

#[test]
fn the_machines_may_split_the_players_unevenly() {
    let mut table = Table::<Brawl>::new(&content("players=3", "")).shuffled(1);
    table.sides[0].players[0] =
        std::mem::replace(&mut table.sides[1].players[0], brawl::PLAYERS[0]);
    table.play().assert_sound();
}

#[test]
fn the_widest_settings_overflow_neither_a_queue_nor_a_datagram() {
    let widest = |settings: Settings| {
        settings
            .with_window_ticks(Settings::MAX_WINDOW_TICKS)
            .with_delay_ticks(Settings::MAX_DELAY_TICKS)
    };
    let cut = |from| lag(40).with_partition(ms(from)..ms(from + 3000));
    for players in ["players=2", "players=32"] {
        let table = Table::<Brawl>::new(&content(players, "")).frames(400).settings(widest);
        let table = table.link(cut(1000)).side(1, |side| side.conditions = cut(2500));
        table.play().assert_sound();
    }
}

#[test]
fn lockstep_and_rollback_can_play_each_other() {
    let lockstep = |settings: Settings| settings.with_window_ticks(0);
    let pair = brawl::table().link(lag(50)).side(0, |side| side.change(lockstep)).play();
    pair.assert_sound();
    assert_eq!(pair.machines[0].session.stats().rollbacks, 0);
}

#[test]
fn other_tick_rates_play_in_their_own_time() {
    for (rate, frames) in [(2, 20), (240, 2400)] {
        let table = Table::<Brawl>::new(&content(&format!("tick_rate={rate}"), ""));
        let pair = table.frames(frames).play();
        pair.assert_sound();
        assert!((ms(9400)..ms(10_600)).contains(&pair.now), "{:?}", pair.now);
    }
}

/// GGRS resends, pings and keeps alive every 200 ms of real time.
#[test]
fn the_real_clock_changes_nothing() {
    let play = |pause: Duration| {
        let mut pair = brawl::table().shuffled(3).start();
        for _ in 0..4 {
            pair.run_for(ms(900));
            std::thread::sleep(pause);
        }
        pair.finish();
        pair.assert_sound();
        (pair.now, pair.machines.each_ref().map(|one| (one.session.stats(), one.cues.clone())))
    };
    assert!(play(Duration::ZERO) == play(ms(210)));
}
