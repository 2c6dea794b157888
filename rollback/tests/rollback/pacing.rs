//! Speed, and staying level.

use hitstop_rollback::Settings;

use crate::brawl::{self, Brawl};
use crate::table::{Pair, TICK, lag, ms};

fn frames(pair: &Pair<Brawl>) -> [u32; 2] {
    pair.machines.each_ref().map(|machine| machine.session.stats().frames)
}

/// The frames that player 1 runs, and how many of them stall, in ten seconds of steady play.
fn ten_seconds(settings: impl Fn(Settings) -> Settings, latency_ms: u32) -> (u32, u32) {
    let mut pair = brawl::table().frames(5000).link(lag(latency_ms)).settings(settings).start();
    pair.run_for(ms(5000));
    let before = pair.machines[0].session.stats();
    pair.run_for(600 * TICK);
    let after = pair.machines[0].session.stats();
    (after.frames - before.frames, after.stalls - before.stalls)
}

#[test]
fn lockstep_runs_at_full_speed_once_its_delay_covers_the_latency() {
    let lockstep = |delay| move |it: Settings| it.with_window_ticks(0).with_delay_ticks(delay);
    for (latency_ms, delay) in [(33, 2), (33, 3), (80, 6), (150, 10)] {
        let (frames, _) = ten_seconds(lockstep(delay), latency_ms);
        assert!(frames >= 599, "{frames} frames at {latency_ms} ms and delay {delay}");
    }
    assert!(ten_seconds(lockstep(2), 150).0 < 300);
}

#[test]
fn rollback_runs_at_full_speed_once_its_window_and_delay_cover_the_latency() {
    assert_eq!(ten_seconds(|settings| settings, 80), (600, 0));
    assert_eq!(ten_seconds(|settings| settings.with_window_ticks(12), 150), (600, 0));
}

#[test]
fn the_machine_that_is_ahead_slows_down_without_skipping() {
    let table = brawl::table().frames(5000).link(lag(30));
    let mut pair = table.settings(|settings| settings.with_window_ticks(30)).start();
    pair.run_for(ms(1000));
    // Player 2's machine hangs, and makes up only part of that.
    pair.machines[1].is_dead = true;
    pair.run_for(ms(450));
    pair.machines[1].is_dead = false;
    pair.step();
    assert!(frames(&pair)[0] >= frames(&pair)[1] + 10);
    for _ in 0..100 {
        let before = frames(&pair)[0];
        pair.run_for(6 * TICK);
        assert!((5..=7).contains(&(frames(&pair)[0] - before)));
    }
    assert!(frames(&pair)[0].abs_diff(frames(&pair)[1]) <= 2, "{:?}", frames(&pair));
    assert_eq!(pair.machines[0].session.stats().stalls, 0);
}

#[test]
fn a_clock_that_runs_fast_does_not_get_away() {
    let mut pair = brawl::table().frames(5000).link(lag(50)).start();
    for _ in 0..3600 {
        pair.now += TICK / 2;
        pair.machines[0].update(pair.now * 101 / 100);
        pair.machines[1].update(pair.now);
    }
    assert!(frames(&pair)[0].abs_diff(frames(&pair)[1]) <= 3, "{:?}", frames(&pair));
    assert_eq!(pair.machines[0].session.stats().stalls, 0);
}

#[test]
fn the_ping_is_the_round_trip_in_the_sessions_own_time() {
    let mut pair = brawl::table().link(lag(80)).start();
    assert_eq!(pair.machines[0].session.stats().ping, None);
    pair.run_for(ms(2000));
    let ping = pair.machines[0].session.stats().ping.unwrap();
    assert!((ms(160)..ms(180)).contains(&ping), "{ping:?}");
}

#[test]
fn two_stalled_machines_resume_as_soon_as_the_link_does() {
    let link = lag(20).with_partition(ms(1000)..ms(2000));
    let mut pair = brawl::table().frames(600).link(link).start();
    pair.run_for(ms(2000));
    let stalled = frames(&pair);
    pair.run_for(ms(60));
    assert!(frames(&pair)[0] > stalled[0] && frames(&pair)[1] > stalled[1]);
}
