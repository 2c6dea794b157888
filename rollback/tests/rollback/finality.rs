//! Which frames are final, and which inputs they take.

use hitstop_rollback::{Settings, StartError};

use crate::brawl::{self, Brawl, ENCODED, GUARD, PLAYERS, STRIKE, content};
use crate::table::{Pair, TICK, lag, ms};

fn inputs_of(pair: &Pair<Brawl>, slot: usize) -> Vec<u16> {
    pair.machines[0].frames.iter().map(|frame| frame.inputs[slot]).collect()
}

#[test]
fn frames_that_were_predicted_rightly_become_final_too() {
    let mut pair = brawl::table().frames(200).link(lag(60)).start();
    (0..2).for_each(|slot| pair.machines[slot].session.set_input(PLAYERS[slot], 0));
    pair.finish();
    pair.assert_sound();
    assert_eq!(
        (pair.machines[0].frames.len(), pair.machines[0].session.stats().rollbacks),
        (200, 0)
    );
}

#[test]
fn inputs_that_arrive_between_ticks_make_nothing_final_until_they_have_run() {
    let mut pair = brawl::table().link(lag(70).with_jitter(ms(30))).start();
    while !pair.machines.iter().all(|machine| machine.is_over()) {
        pair.now += ms(1);
        pair.machines.iter_mut().for_each(|machine| machine.update(pair.now));
    }
    pair.assert_sound();
    assert!(pair.machines[0].session.stats().rollbacks > 10);
}

#[test]
fn a_stall_on_frame_0_or_any_other_repeats_no_frame() {
    for window in [0, 1, 8] {
        let link = lag(20).with_partition(ms(70)..ms(600)).with_partition(ms(1500)..ms(2500));
        let table = brawl::table().frames(200).link(link);
        let pair = table.settings(|settings| settings.with_window_ticks(window)).play();
        pair.assert_sound();
        let stats = pair.machines[0].session.stats();
        assert!(stats.stalls >= 2 && stats.max_rollback_frames <= window, "{stats:?}");
    }
}

#[test]
fn the_window_is_the_deepest_rollback() {
    for window in [1, 2, 8] {
        let timing = |it: Settings| it.with_window_ticks(window).with_delay_ticks(0);
        let pair = brawl::table().frames(200).link(lag(200)).settings(timing).play();
        pair.assert_sound();
        assert_eq!(pair.machines[0].session.stats().max_rollback_frames, window);
    }
}

#[test]
fn a_press_during_a_stall_is_kept_for_the_next_frame() {
    let link = lag(20).with_partition(ms(500)..ms(1500));
    let mut pair = brawl::table().frames(120).link(link).start();
    pair.machines[0].session.set_input(PLAYERS[0], 0);
    pair.run_for(ms(1000));
    let stalled_on = pair.machines[0].session.stats().frames;
    for input in [STRIKE, 0, GUARD, 0] {
        pair.machines[0].session.set_input(PLAYERS[0], input);
        pair.run_for(3 * TICK);
    }
    assert_eq!(pair.machines[0].session.stats().frames, stalled_on);
    pair.finish();
    let mut expected = vec![0; 120];
    // The stalled frame had taken its input. Then comes the delay.
    expected[stalled_on as usize + 1 + 2] = STRIKE | GUARD;
    assert_eq!(inputs_of(&pair, 0), expected);
}

#[test]
fn a_second_press_during_a_stall_does_not_run_into_the_first() {
    let link = lag(20).with_partition(ms(500)..ms(1500));
    let mut pair = brawl::table().frames(120).link(link).start();
    pair.machines[0].session.set_input(PLAYERS[0], STRIKE | GUARD);
    pair.run_for(ms(1000));
    let next = pair.machines[0].session.stats().frames as usize + 1 + 2;
    for input in [GUARD, STRIKE | GUARD, GUARD] {
        pair.machines[0].session.set_input(PLAYERS[0], input);
        pair.run_for(3 * TICK);
    }
    pair.finish();
    let inputs = &inputs_of(&pair, 0)[next - 1..next + 3];
    assert_eq!(inputs, [STRIKE | GUARD, GUARD, STRIKE | GUARD, GUARD]);
}

#[test]
fn each_machine_has_its_own_delay() {
    let table = brawl::table().frames(12).link(lag(20));
    let mut pair = table.side(1, |side| side.change(|it| it.with_delay_ticks(7))).start();
    (0..2).for_each(|slot| pair.machines[slot].session.set_input(PLAYERS[slot], GUARD));
    pair.finish();
    let blank = |slot| inputs_of(&pair, slot).iter().filter(|&&input| input == 0).count();
    assert_eq!([blank(0), blank(1)], [2, 7]);
}

#[test]
fn each_frame_is_hashed_once_however_often_it_runs() {
    let mut pair = brawl::table().frames(300).link(lag(100)).start();
    pair.run_until(|pair| pair.machines.iter().all(|one| one.session.game().is_some()));
    let (encoded, hashed) =
        (ENCODED.get(), pair.machines[0].frames.len() + pair.machines[1].frames.len());
    pair.finish();
    assert!(pair.machines[0].session.stats().rolled_back_frames > 100);
    assert_eq!((ENCODED.get() - encoded) as usize, 2 * 300 - hashed);
}

#[test]
fn the_verified_mark_follows_the_final_frames_in_rollback_and_in_lockstep() {
    for (window, delay) in [(8, 2), (0, 5)] {
        let timing = |it: Settings| it.with_window_ticks(window).with_delay_ticks(delay);
        let mut pair = brawl::table().frames(600).link(lag(50)).settings(timing).start();
        pair.run_for(ms(3000));
        let stats = pair.machines[0].session.stats();
        assert!((1..=6).contains(&(stats.final_frames - stats.verified_frames)), "{stats:?}");
    }
}

#[test]
fn settings_that_ggrs_cannot_bear_are_refused() {
    let start = |settings: Settings| {
        let setup = hitstop_core::Setup::new(1);
        hitstop_rollback::Session::<Brawl>::offline(&content("", ""), &setup, &settings).err()
    };
    let refusal = |text: &str| Some(StartError::Settings(text.into()));
    assert_eq!(
        start(Settings::new().with_delay_ticks(127)),
        refusal("an input delay of 127 ticks is past the limit of 30")
    );
    assert_eq!(
        start(Settings::new().with_window_ticks(31)),
        refusal("a window of 31 ticks is past the limit of 30")
    );
}
