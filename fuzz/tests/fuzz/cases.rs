//! Saved cases: writing them, playing them again, and refusing bad ones.

use std::fs::{self, File};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::Command;
use std::{env, thread};

use hitstop_fuzz::{Case, Check};

use crate::planted::Archery;
use crate::toy::{Game, failure, fuzzer};

/// As version 1 wrote it. Every later version must go on reading it.
const VERSION_1: &str = r#"{
  "hitstop_fuzz_case": 1,
  "game": "archery",
  "setup": {"seed":0,"picks":[],"endless":false,"options":{}},
  "frames": [
    {"pause_ms":1,"decode_into":"fresh","inputs":[1,0]},
    {"rollback":{"predicted":[[1,0],[1,0]],"into":"used"},"inputs":[0,0]}
  ]
}
"#;

#[test]
fn a_saved_case_fails_until_the_game_is_mended() {
    let folder = tempfile::tempdir().unwrap();
    let found = failure(&fuzzer::<Archery<false>>());
    let saved = found.save(folder.path().join("new")).unwrap();
    assert_eq!(&Case::read(&saved.case).unwrap(), found.case());

    let cases = saved.case.parent().unwrap();
    let again = failure(&fuzzer::<Archery<false>>().with_runs(0).with_cases(cases).unwrap());
    assert_eq!(again.case_file(), Some(saved.case.as_path()));
    assert_eq!((again.frame(), again.fields()), (found.frame(), found.fields()));
    let mended = fuzzer::<Archery<true>>().with_runs(0).with_cases(cases).unwrap().run().unwrap();
    assert!(mended.to_string().starts_with("No failure in 1 saved case."), "{mended}");

    let replay = File::open(saved.replay.unwrap()).unwrap();
    let verified = hitstop_replay::verify::<Game<Archery<false>>>(replay).unwrap();
    assert!(verified.is_valid());
    assert_eq!(verified.frames, found.case().frames());
}

#[test]
fn the_first_version_of_the_file_is_read_and_told() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n"))).unwrap();
    let case = Case::read(&file).unwrap();
    assert_eq!(case.to_json(), VERSION_1);
    let failure = fuzzer::<Archery<false>>().check(&case).unwrap().unwrap();
    assert_eq!(failure.check(), Check::Rollback);
    let expected = "\
The rollback check failed at frame 1: the state differs
  arrows[0]: 0 in the straight run, 1 with rollbacks
Look for a field that `save` leaves out, or a cache that `restore` keeps.

The case, of 2 frames:
  match seed 0
  wait 1 ms
  encode, and decode into a new match
  frame 0: 0x1 | 0x0
  save
    predict frame 1: 0x1 | 0x0
    predict frame 2: 0x1 | 0x0
  restore
  frame 1: 0x0 | 0x0";
    assert_eq!(failure.to_string(), expected);
}

#[test]
fn a_bad_case_is_refused_with_its_name_and_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("bad.json");
    let refusal = || fuzzer::<Archery<true>>().with_cases(folder.path()).err().unwrap().to_string();
    assert!(refusal().ends_with("the folder has no .json file"));
    for (from, to, cause) in [
        ("\"hitstop_fuzz_case\": 1", "\"hitstop_fuzz_case\": 2", "its format is version 2"),
        ("\"hitstop_fuzz_case\": 1,", "", "not a fuzzer's case"),
        ("archery", "chess", "the case is for the game \"chess\""),
        ("\"inputs\":[0,0]", "\"inputs\":[0]", "frame 1 has 1 inputs for 2 players"),
        ("[[1,0],", "[[256,0],", "frame 1: 256 is too large"),
        ("\"pause_ms\":1", "\"pause_ms\":4000000000", "past the limit of 5000 ms"),
        ("decode_into", "decode", "unknown field `decode`"),
        ("]\n}", "", "EOF while parsing"),
    ] {
        fs::write(&path, VERSION_1.replace(from, to)).unwrap();
        let error = refusal();
        assert!(error.contains("bad.json: ") && error.contains(cause), "{error}");
    }
}

#[test]
fn a_failing_test_prints_a_command_that_plays_its_case() {
    const VARIABLE: &str = "HITSTOP_FUZZ_CASE";
    let folder = tempfile::tempdir().unwrap();
    let test = || fuzzer::<Archery<false>>().with_output_folder(folder.path().join("a b"));
    if env::var_os(VARIABLE).is_some() {
        test().assert_passes();
        return;
    }
    let panic = catch_unwind(AssertUnwindSafe(|| test().assert_passes())).unwrap_err();
    let text = panic.downcast::<String>().unwrap();
    let line = text.lines().find_map(|line| line.strip_prefix("Rerun:  ")).unwrap();
    let words = shlex::split(line).unwrap();
    let name = thread::current().name().unwrap().to_owned();
    assert_eq!(words[1..], ["cargo", "test", "-p", "hitstop-fuzz", "--", "--exact", &name]);

    let case = words[0].strip_prefix("HITSTOP_FUZZ_CASE=").unwrap();
    let mut command = Command::new(env::current_exe().unwrap());
    let output = command.env(VARIABLE, case).args(&words[6..]).output().unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(!output.status.success() && printed.contains(&format!("The case {case}")), "{printed}");
}
