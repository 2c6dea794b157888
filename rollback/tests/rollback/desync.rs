//! A machine with a planted fault.

use hitstop_replay::Ending;
use hitstop_rollback::{Desync, SessionEnd, Settings};

use crate::brawl::{self, Brawl, content};
use crate::table::{Pair, Table, lag, ms};

fn reports(pair: &Pair<Brawl>) -> [&Desync; 2] {
    pair.ends().map(|end| match end {
        SessionEnd::Desync(desync) => &**desync,
        end => panic!("{end}"),
    })
}

fn with_fault(table: Table<Brawl>, rules: &str, fault: &str) -> Pair<Brawl> {
    let table = table.side(0, |side| side.content = content(rules, ""));
    table.side(1, |side| side.content = content(rules, fault)).play()
}

#[track_caller]
fn assert_names_health(pair: &Pair<Brawl>, frame: Option<u32>) {
    let [first, second] = reports(pair);
    assert_eq!([first.frame, second.frame], [frame; 2]);
    assert_eq!(
        (first.hash_there, second.hash_there),
        (Some(second.hash_here), Some(first.hash_here))
    );
    let ([ours], [theirs]) = (&first.fields[..], &second.fields[..]) else { panic!("{first}") };
    assert_eq!([&ours.field, &theirs.field], ["player 2, health"; 2]);
    assert_eq!((&ours.here, &ours.there), (&theirs.there, &theirs.here));
    let value = |text: &Option<String>| text.as_ref().unwrap().parse::<i32>().unwrap();
    assert_eq!(value(&ours.here) ^ value(&ours.there), 1);
    assert_eq!(pair.machines[0].verify().ending, Some(Ending::Desync));
}

#[test]
fn one_bit_is_named_on_both_machines_on_the_first_frame_the_last_and_between() {
    for seed in 1..=8 {
        for frame in [0, 1, 77, 149] {
            let table = brawl::table().shuffled(seed).frames(150);
            assert_names_health(&with_fault(table, "", &format!("flip={frame}")), Some(frame));
        }
    }
}

#[test]
fn a_bit_on_the_frame_of_the_knockout_is_caught() {
    for window in [8, 0] {
        let table = || brawl::table().link(lag(60)).settings(|it| it.with_window_ticks(window));
        let last = table().play().machines[0].frames.last().unwrap().number;
        assert_names_health(&with_fault(table(), "", &format!("flip={last}")), Some(last));
    }
}

#[test]
fn a_start_that_differs_is_caught_before_frame_0() {
    let pair = with_fault(brawl::table().link(lag(60)), "", "flip_start=1");
    assert_names_health(&pair, None);
    let text = reports(&pair)[0].to_string();
    assert!(text.starts_with("desync before frame 0: hash "), "{text}");
    assert!(text.ends_with("there\n  player 2, health: 100 here, 101 there"), "{text}");
}

#[test]
fn a_state_of_many_datagrams_gets_across_a_bad_link() {
    let link = lag(150).with_jitter(ms(50)).with_loss_percent(30).with_duplicate_percent(10);
    let pair = with_fault(brawl::table().link(link), "ballast=20000", "flip=3");
    assert_names_health(&pair, Some(3));
}

#[test]
fn a_fault_in_a_frames_first_run_alone_is_caught() {
    // In lockstep every frame runs once.
    let table = brawl::table().settings(|settings: Settings| settings.with_window_ticks(0));
    assert_names_health(&with_fault(table, "", "first_run=20"), Some(20));
}

#[test]
fn outcomes_that_differ_over_equal_states_are_a_desync() {
    let pair = with_fault(brawl::table().link(lag(60)), "", "concede=30");
    for report in reports(&pair) {
        assert_eq!((report.frame, report.fields.len()), (Some(30), 0));
        assert!(report.note.as_ref().unwrap().contains("the outcomes are not"));
    }
}

#[test]
fn a_state_that_does_not_load_still_gives_the_frame() {
    let pair = with_fault(brawl::table(), "", "spoil=30");
    for (report, whose) in reports(&pair).into_iter().zip(["there", "here"]) {
        assert_eq!(report.frame, Some(30));
        assert!(report.to_string().contains(&format!("the one {whose} does not load")), "{report}");
    }
}

#[test]
fn a_machine_that_dies_before_the_swap_still_leaves_the_frame() {
    let mut pair =
        brawl::table().link(lag(60)).side(1, |it| it.content = content("", "flip=30")).start();
    pair.run_until(|pair| pair.machines[1].frames.len() > 31);
    pair.machines[1].is_dead = true;
    pair.finish();
    let Some(SessionEnd::Desync(report)) = pair.machines[0].session.end() else { panic!() };
    assert_eq!((report.frame, report.hash_there), (Some(30), None));
}
