//! Comparing with another build. Here that is this test's own program, in which a game plays
//! differently. `.ci/checks/fuzz-against` compares with a real 32-bit build.

use std::ffi::OsString;
use std::{env, thread};

use hitstop_fuzz::{Check, Error};

use crate::canaries::{Counter, counter};
use crate::toy::{self, A, Toy, Turn, failure, fuzzer};

/// A word that the test harness ignores, and the game looks for.
const NARROW: &str = "--skip=narrow";

fn this_test(more: &[&str]) -> Vec<OsString> {
    let name = thread::current().name().unwrap().to_owned();
    let arguments = [&name, "--exact", "--nocapture"].into_iter().chain(more.iter().copied());
    [env::current_exe().unwrap().into()].into_iter().chain(arguments.map(Into::into)).collect()
}

counter!(Doubling, |state, turn| if turn.inputs[0] & A != 0 {
    let bits = if env::args().any(|word| word == NARROW) { 32 } else { 63 };
    state.count = (state.count << 12 | 1) % (1 << bits);
});

#[test]
fn a_difference_is_shrunk_and_its_field_is_named() {
    let fuzzer = fuzzer::<Doubling>().with_other_build(this_test(&[NARROW])).unwrap();
    let failure = failure(&fuzzer);
    assert_eq!((failure.check(), toy::fields(&failure)), (Check::Against, vec!["count"]));
    assert_eq!(failure.case().inputs::<u8>().collect::<Vec<_>>(), [[A, 0]; 4]);
    assert!(failure.to_string().contains("16781313 in the other build"), "{failure}");
}

#[test]
fn a_build_that_agrees_passes() {
    let fuzzer = fuzzer::<Doubling>().with_other_build(this_test(&[])).unwrap();
    let report = fuzzer.with_runs(8).run().unwrap();
    assert!(report.failure.is_none() && report.checks.contains(&Check::Against), "{report}");
}

#[test]
fn a_command_that_leads_to_no_fuzzer_is_an_error() {
    for (command, cause) in [
        (Vec::new(), "is empty"),
        (vec!["no such program".into()], "\"no such program\", did not reach a fuzzer"),
        (this_test(&["--list"]), "it ended with"),
    ] {
        let error = fuzzer::<Doubling>().with_other_build(command).err().unwrap();
        assert!(matches!(&error, Error::Start(text) if text.contains(cause)), "{error}");
    }
}
