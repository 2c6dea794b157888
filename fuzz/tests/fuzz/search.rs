//! Limits, threads, generators and the closing report.

use std::fs;
use std::num::NonZero;
use std::time::Duration;

use hitstop_core::{Bot, Content, Rng, Setup, Simulation};
use hitstop_fuzz::{Check, Error};
use hitstop_replay::{Ending, Recording};

use crate::canaries::{Counter, counter};
use crate::planted::Archery;
use crate::toy::{A, B, Game, Toy, Turn, failure, fuzzer};

fn jobs(count: usize) -> NonZero<usize> {
    NonZero::new(count).unwrap()
}

#[test]
fn the_report_does_not_depend_on_the_number_of_threads() {
    // Several runs fail, but none of the first few.
    counter!(Rare, |state, turn| {
        state.count = if turn.inputs == [A, B] { state.count + 1 } else { 0 };
        assert!(state.count < 2)
    });
    let text = |count| fuzzer::<Rare>().with_jobs(jobs(count)).run().unwrap();
    let report = text(1);
    assert!(report.failure.is_some() && report.runs > 3, "{report}");
    for count in [2, 7] {
        let other = text(count);
        assert_eq!((other.runs, other.frames), (report.runs, report.frames));
        assert_eq!(other.to_string(), report.to_string());
    }
}

#[test]
fn a_limit_in_frames_stops_at_the_same_run_on_any_number_of_threads() {
    let search = |count| {
        let fuzzer = fuzzer::<Archery<true>>().with_total_frames(1000).with_jobs(jobs(count));
        fuzzer.run().map(|report| (report.runs, report.frames)).unwrap()
    };
    // No frame after a match's 60 counts.
    assert_eq!([search(1), search(5)], [(17, 1020); 2]);
}

#[test]
fn a_time_limit_ends_a_search_without_another() {
    let mut heard = Vec::new();
    let fuzzer = fuzzer::<Archery<true>>().with_time_limit(Duration::ZERO);
    let report = fuzzer.run_with_progress(|progress| heard.push(progress.runs)).unwrap();
    assert!(report.runs > 0 && heard.is_sorted());
    assert_eq!(heard.last(), Some(&report.runs));
}

#[test]
fn another_seed_gives_other_runs() {
    let case = |seed| {
        let fuzzer = fuzzer::<Archery<false>>().with_shrink_time(Duration::ZERO);
        failure(&fuzzer.with_seed(seed)).case().clone()
    };
    assert_eq!(case(5), case(5));
    assert_ne!(case(5), case(6));
}

#[test]
fn the_report_lists_what_no_run_reached() {
    counter!(
        Spells,
        |_state, turn| turn.events.extend(turn.holding(A).map(|_| "ability jab")),
        const FEATURES: &'static [&'static str] = &["ability jab", "effect doom"];
    );
    let report = fuzzer::<Spells>().with_runs(10).run().unwrap();
    assert_eq!(report.unreached, ["effect doom"]);
    assert!(report.to_string().ends_with("No run reached:\n  effect doom"), "{report}");
}

#[test]
fn a_setup_that_the_game_refuses_is_an_error() {
    let fuzzer = fuzzer::<Archery<true>>().with_setup(Setup::new(0).with_option("refuse", "yes"));
    assert!(matches!(fuzzer.run(), Err(Error::Build(_))));
}

/// The right input for each tick of a password that no generator could guess.
fn password(tick: u32) -> u8 {
    Rng::new(tick.into()).next_u64() as u8
}

fn enter_password(state: &mut Counter, turn: &Turn<'_>) -> bool {
    state.count += u64::from(turn.inputs[0] == password(turn.tick));
    state.count >= 12 && state.count + 1 >= u64::from(turn.tick)
}

#[test]
fn the_games_own_bots_play() {
    struct Burglar;
    impl Bot<Game<Safe>> for Burglar {
        fn input(&mut self, game: &Game<Safe>) -> u8 {
            password(game.saved.tick + 1)
        }
    }
    counter!(
        Safe,
        |state, turn| assert!(!enter_password(state, &turn)),
        fn bot() -> Option<Box<dyn Bot<Game<Self>>>> {
            Some(Box::new(Burglar))
        }
    );
    assert_eq!(failure(&fuzzer::<Safe>()).check(), Check::Panic);
}

#[test]
fn mutations_of_a_replay_find_what_lies_next_to_it() {
    counter!(Safe, |state, turn| assert!(!enter_password(state, &turn) || turn.inputs[1] == 0));
    let (content, setup) = (Content::new(), Setup::new(9));
    let mut game = Game::<Safe>::new(&content, &setup).unwrap();
    let mut recorder = Recording::new(&content, &setup).start(Vec::new(), &content, &game);
    for inputs in (1..=40).map(|tick| [password(tick), 0]) {
        game.step(&inputs);
        recorder.record(&inputs, &game);
    }
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.hsr"), recorder.finish(Ending::Stopped).unwrap()).unwrap();

    assert!(fuzzer::<Safe>().with_runs(50).run().unwrap().failure.is_none());
    let failure = failure(&fuzzer::<Safe>().with_runs(50).with_replays(folder.path()).unwrap());
    assert_eq!((failure.check(), failure.case().frames()), (Check::Panic, 12), "{failure}");

    let error = fuzzer::<Archery<true>>().with_replays(folder.path()).err().unwrap();
    assert!(error.to_string().ends_with("a replay of \"toy\", not of \"archery\""), "{error}");
}
