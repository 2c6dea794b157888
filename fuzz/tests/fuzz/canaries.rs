//! A game for each detector that the planted bugs do not trip.

use std::hash::{BuildHasher, RandomState};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};
use std::thread;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use hitstop_core::{Content, DecodeError, Decoder, fields};
use hitstop_fuzz::{Check, Failure, Fuzzer, SecondProcess};

use crate::planted::SharedRng;
use crate::toy::{self, A, B, Game, Toy, Turn, failure, fuzzer};

#[derive(Clone, Default)]
pub(crate) struct Counter {
    pub(crate) count: u64,
}
fields!(Counter { count });

/// Declares a game whose state is a [`Counter`].
macro_rules! counter {
    ($name:ident, |$state:ident, $turn:ident| $step:expr $(, $item:item)*) => {
        #[derive(Default)]
        struct $name;

        impl Toy for $name {
            type State = Counter;

            fn step(&mut self, $state: &mut Counter, $turn: Turn<'_>) {
                $step;
            }

            $($item)*
        }
    };
}
pub(crate) use counter;

#[track_caller]
fn assert_failure(failure: &Failure, check: Check, frame: Option<u32>, message: &str) {
    assert_eq!((failure.check(), failure.frame()), (check, frame), "{failure}");
    assert!(failure.message().contains(message), "{failure}");
    assert_eq!(failure.case().frames(), frame.map_or(0, |frame| frame + 1), "{failure}");
}

fn presses(turn: &Turn<'_>) -> u64 {
    (turn.inputs[0] & A).into()
}

#[test]
fn a_panic_is_shrunk_and_gives_its_place() {
    counter!(Slots, |state, turn| {
        state.count += presses(&turn);
        assert!(state.count < 3, "no free slot")
    });
    let failure = failure(&fuzzer::<Slots>());
    assert_failure(&failure, Check::Panic, Some(2), "no free slot (at ");
    assert!(failure.message().contains("canaries.rs"), "{failure}");
    assert_eq!(failure.case().inputs::<u8>().collect::<Vec<_>>(), [[A, 0]; 3]);
}

#[test]
fn a_panic_while_decoding_says_so() {
    counter!(
        Brittle,
        |state, turn| state.count += presses(&turn),
        fn decode(&mut self, input: &mut Decoder<'_>) -> Result<Counter, DecodeError> {
            input.field().inspect(|state: &Counter| assert_eq!(state.count, 0))
        }
    );
    assert_failure(&failure(&fuzzer::<Brittle>()), Check::Panic, Some(1), "with the state decoded");
}

#[test]
fn a_hang_is_reported_with_the_inputs_that_lead_to_it() {
    counter!(Stuck, |state, turn| {
        state.count += presses(&turn);
        if state.count > 8 {
            thread::sleep(Duration::from_secs(600));
        }
    });
    let fuzzer = fuzzer::<Stuck>().with_hang_timeout(Duration::from_secs(2));
    let failure = failure(&fuzzer);
    assert_eq!(failure.check(), Check::Hang, "{failure}");
    let mut pressed = 0;
    let hangs_at = failure.case().inputs::<u8>().position(|row| {
        pressed += row[0] & A;
        pressed > 8
    });
    assert_failure(&failure, Check::Hang, Some(hangs_at.unwrap() as u32), "no answer for 2s");
    assert_eq!(fuzzer.check(failure.case()).unwrap().unwrap().check(), Check::Hang);
}

#[test]
fn a_fault_fails_unless_its_check_is_left_out() {
    counter!(Full, |_state, turn| turn.events.extend(turn.holding(B).map(|_| "fault: pool")));
    assert_failure(&failure(&fuzzer::<Full>()), Check::Fault, Some(0), "fault: pool");
    let report = fuzzer::<Full>().without(Check::Fault).with_runs(10).run().unwrap();
    assert!(report.failure.is_none() && !report.checks.contains(&Check::Fault), "{report}");
}

#[test]
fn a_broken_invariant_fails() {
    counter!(
        Overdraft,
        |state, turn| state.count += presses(&turn),
        fn invariants(state: &Counter) -> Result<(), String> {
            if state.count < 2 { Ok(()) } else { Err("overdrawn".to_owned()) }
        }
    );
    assert_failure(&failure(&fuzzer::<Overdraft>()), Check::Invariant, Some(1), "overdrawn");
}

#[test]
fn a_match_must_stay_over() {
    counter!(
        Undead,
        |state, turn| state.count = presses(&turn),
        fn is_over(state: &Counter, _: u32) -> bool {
            state.count > 0
        }
    );
    assert_failure(&failure(&fuzzer::<Undead>()), Check::Invariant, Some(1), "outcome changed");
}

#[test]
fn events_are_compared_as_well_as_states() {
    #[derive(Default)]
    struct Announcer {
        announced: bool,
    }
    impl Toy for Announcer {
        type State = Counter;

        fn step(&mut self, _: &mut Counter, turn: Turn<'_>) {
            if presses(&turn) > 0 && !std::mem::replace(&mut self.announced, true) {
                turn.events.push("first blood");
            }
        }
    }
    let failure = failure(&fuzzer::<Announcer>());
    assert_eq!(failure.check(), Check::Rollback, "{failure}");
    assert!(failure.message().contains("\"first blood\""), "{failure}");
}

#[test]
fn reading_the_events_must_change_nothing() {
    #[derive(Default)]
    struct Listener;
    impl Toy for Listener {
        type State = SharedRng;

        fn step(&mut self, _: &mut SharedRng, _: Turn<'_>) {}

        fn listen(state: &SharedRng) {
            state.roll();
        }
    }
    let failure = failure(&fuzzer::<Listener>());
    assert_failure(&failure, Check::Observer, Some(0), "when nobody reads the events");
}

#[test]
fn a_decoder_that_loses_a_field_is_named() {
    counter!(
        Lossy,
        |state, turn| state.count += presses(&turn),
        fn decode(&mut self, input: &mut Decoder<'_>) -> Result<Counter, DecodeError> {
            input.field().map(|state: Counter| Counter { count: state.count % 2 })
        }
    );
    let failure = failure(&fuzzer::<Lossy>());
    assert_failure(&failure, Check::Encoding, Some(2), "the decoded state is not");
    assert_eq!(failure.fields()[0].to_string(), "count: 2 here, 0 there");
}

#[test]
fn two_matches_must_not_share_a_static_that_each_resets() {
    static SCORE: AtomicU32 = AtomicU32::new(0);
    counter!(
        Singleton,
        |state, _turn| state.count = SCORE.fetch_add(1, Ordering::Relaxed).into(),
        fn start(&mut self, _: &mut Counter, _: &Content) {
            SCORE.store(0, Ordering::Relaxed);
        }
    );
    assert_failure(&failure(&fuzzer::<Singleton>()), Check::SecondRun, Some(0), "state differs");
}

#[test]
fn a_clock_that_counts_whole_seconds_is_caught() {
    counter!(
        Seconds,
        |state, turn| state.count += presses(&turn),
        fn start(&mut self, state: &mut Counter, _: &Content) {
            state.count = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs();
        }
    );
    let failure = failure(&fuzzer::<Seconds>().with_shrink_time(Duration::ZERO));
    assert_eq!((failure.check(), failure.frame()), (Check::SecondRun, None), "{failure}");
    assert_eq!(toy::fields(&failure), ["count"]);
}

#[test]
fn a_value_that_is_fixed_for_each_thread_is_caught() {
    thread_local!(static SALT: u64 = RandomState::new().hash_one(0));
    counter!(Salted, |state, turn| state.count = presses(&turn) * SALT.with(|salt| *salt));
    let failure = failure(&fuzzer::<Salted>());
    assert_failure(&failure, Check::Thread, Some(0), "the state differs");
    assert_eq!(toy::fields(&failure), ["count"]);
}

fn process_salt() -> u64 {
    static SALT: OnceLock<u64> = OnceLock::new();
    *SALT.get_or_init(|| RandomState::new().hash_one(0))
}

#[test]
fn a_value_that_is_fixed_for_each_process_is_caught() {
    counter!(Salted, |state, turn| state.count = presses(&turn) * process_salt());
    let failure =
        failure(&fuzzer::<Salted>().with_second_process(SecondProcess::this_test().unwrap()));
    assert_failure(&failure, Check::Process, Some(0), "the state differs");
    assert_eq!(toy::fields(&failure), ["count"]);

    let alone = fuzzer::<Salted>().with_runs(10).run().unwrap();
    assert!(alone.to_string().contains("Not checked: process, symmetry"), "{alone}");
}

#[test]
fn events_are_compared_between_processes() {
    counter!(Chatty, |_state, turn| turn.events.push(format!("{}", process_salt()).leak()));
    let fuzzer = fuzzer::<Chatty>().with_second_process(SecondProcess::this_test().unwrap());
    let failure = failure(&fuzzer.with_run_frames(4));
    assert_failure(&failure, Check::Process, Some(0), &process_salt().to_string());
}

#[test]
fn a_second_process_that_never_arrives_is_an_error() {
    counter!(Plain, |state, turn| state.count += presses(&turn));
    let no_such_test = thread::Builder::new().name("no such test".to_owned());
    let how = no_such_test.spawn(SecondProcess::this_test).unwrap().join().unwrap().unwrap();
    let error = fuzzer::<Plain>().with_second_process(how).run().unwrap_err();
    assert!(error.to_string().contains("did not reach the fuzzer"), "{error}");
}

#[test]
fn a_match_that_a_replay_cannot_hold_is_caught() {
    counter!(Plain, |state, turn| state.count += presses(&turn));
    let content = Content::new().with_file("big.toml", " ".repeat(Content::MAX_FILE_BYTES + 1));
    let fuzzer = Fuzzer::<Game<Plain>>::new(content).unwrap().with_run_frames(2);
    assert_failure(&failure(&fuzzer), Check::Replay, None, "recording failed");
}

#[test]
fn a_replay_that_does_not_verify_is_caught() {
    // Every match counts on, and the check that would say so first is left out.
    static MATCHES: AtomicU32 = AtomicU32::new(0);
    counter!(Drifting, |state, _turn| state.count = MATCHES.fetch_add(1, Ordering::Relaxed).into());
    let others = Check::ALL.iter().filter(|&&check| check != Check::Replay);
    let fuzzer = others.fold(fuzzer::<Drifting>(), |fuzzer, &check| fuzzer.without(check));
    let failure = failure(&fuzzer);
    assert_failure(&failure, Check::Replay, Some(0), "it is diverged");
    assert_eq!(toy::fields(&failure), ["count"]);
}
