//! The proptest strategies.

use hitstop_core::Content;
use hitstop_fuzz::{Case, strategy};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestError, TestRunner};

use crate::planted::Archery;
use crate::toy::{A, Game, Toy, fuzzer};

fn runner() -> TestRunner {
    let rng_seed = RngSeed::Fixed(1);
    TestRunner::new(Config {
        cases: 32,
        max_shrink_iters: 2000,
        rng_seed,
        failure_persistence: None,
        ..Config::default()
    })
}

fn failing_case<T: Toy>() -> Option<Case> {
    let fuzzer = fuzzer::<T>();
    let result = runner().run(&strategy::case::<Game<T>>(fuzzer.rules(), 30), |case| {
        prop_assert!(case.frames() <= 30);
        prop_assert!(fuzzer.check(&case)?.is_none());
        Ok(())
    });
    result.err().map(|error| match error {
        TestError::Fail(_, case) => case,
        TestError::Abort(why) => panic!("{why}"),
    })
}

#[test]
fn cases_pass_a_sound_game_and_shrink_on_a_faulty_one() {
    assert_eq!(failing_case::<Archery<true>>(), None);
    let case = failing_case::<Archery<false>>().unwrap();
    assert!(case.frames() + case.predicted_frames() <= 12, "{case:?}");
}

#[test]
fn inputs_shrink_to_the_fewest_frames_and_buttons() {
    let inputs = strategy::inputs::<Game<Archery<true>>>(&Content::new(), 50);
    let result = runner().run(&inputs, |frames| {
        prop_assert!(frames.iter().all(|frame| frame[1] & A == 0));
        Ok(())
    });
    let Err(TestError::Fail(_, frames)) = result else { panic!("missed") };
    assert_eq!(frames, [[0, A]]);
}
