//! Content that is too large, and content that is noise.

use hitstop_content::arena::Arena;
use hitstop_content::{Checked, Diagnostic, Files, load_rules};
use hitstop_core::{BuildError, Content, Severity};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::harness::{BASICS, assert_reports, content, id_of};

#[track_caller]
fn assert_past_limit(content: &Content, limit: &str) {
    let error = BuildError::from(load_rules(content).unwrap_err());
    assert!(error.is_past_limit() && error.to_string().contains(limit), "{error}");
    assert!(error.to_string().len() < 2_000);
}

#[test]
fn a_file_has_at_most_4_mib() {
    let full = "#".repeat(Content::MAX_FILE_BYTES);
    assert!(load_rules(&content(&full)).is_ok());
    let over = full + "#";
    assert_past_limit(&content(&over), "4 MiB");
    assert_reports(&id_of(&[("a.toml", over.as_bytes())]).unwrap_err(), &[("a.toml", "4 MiB")]);
}

#[test]
fn all_files_have_at_most_32_mib() {
    let full = "#".repeat(Content::MAX_FILE_BYTES);
    let files = (0..9).fold(Content::new(), |all, n| all.with_file(format!("{n}.toml"), &full));
    assert_past_limit(&files, "32 MiB");
}

#[test]
fn checking_refuses_more_files_than_a_replay_holds() {
    let files =
        |count| (0..count).fold(Content::new(), |all, n| all.with_file(format!("{n}.toml"), ""));
    let found = |content: &Content| Checked::<Arena>::new(content).diagnostics().to_string();
    assert_eq!(found(&files(Content::MAX_FILES)), "");
    assert!(
        found(&files(Content::MAX_FILES + 1)).contains("10001 files are past the limit of 10000")
    );
}

#[test]
fn the_number_of_values_is_limited() {
    assert_past_limit(&Content::new().with_file("a.csv", ",1".repeat(1 << 20)), "2000000 values");
}

#[test]
fn nesting_stops_at_64() {
    let query = |depth| {
        let (open, close) = ("{ all = [".repeat(depth), "] }".repeat(depth));
        content(&format!("effect.x.requires = {open}'State'{close}"))
    };
    assert!(load_rules(&query(30)).is_ok());
    assert_past_limit(&query(31), "64 levels");
    let dotted = format!("{{ {}a = ", "a.".repeat(70));
    for text in ["x = ".to_owned() + &"[".repeat(100_000), "x = ".to_owned() + &dotted.repeat(70)] {
        assert_past_limit(&content(&text), "64 levels");
    }
    let formula = format!("effect.x.condition = '{}1{}'", "(".repeat(65), ")".repeat(65));
    assert_reports(&load_rules(&content(&formula)).unwrap_err(), &[("a.toml:1:88", "64")]);
}

#[test]
fn a_flood_of_errors_is_cut_short() {
    let text: String = (0..5_000).map(|n| format!("effect.e{n}.duration = true\n")).collect();
    let errors = load_rules(&content(&text)).unwrap_err();
    assert_eq!(errors.iter().len(), 500);
    assert!(errors.to_string().contains("only 500 are listed"));
}

const TOML: &str = r#"
[effect.burn]
duration = "2s"
period = 30
modifiers = [{ attribute = "Health", op = "add", magnitude = "-1.5 * curve(Fire)" }]
stacking = { by = "target", limit = 3 }
[ability.cast]
requires = { none = ["State.Stunned"] }
script = [{ wait = 12 }, { apply = "burn", to = "target" }]
"#;
const CSV: &str = "Title;;\nName;1;5\n\"Fire\";1,5;1.250\nIce;;2\n";
const JSON: &str =
    "[{\"Name\": \"A1\", \"X\": 1.5, \"Y\": \"a\"},\n{\"Name\": \"A2\", \"X\": true}]";
const SHEETS: &str = "#,1,2\nA,1,2\n\nName,X\nB,3\n\nId,Name,Y\n1,C,4\n---,1,2\nD,5\n";

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(3), failure_persistence: None, cases: 500, ..Config::default() })]

    #[test]
    fn damaged_files_never_panic_and_every_error_has_a_place(
        edits in prop::collection::vec((0..4usize, 0..400usize, 0..4usize, "[\\[\\]{}\"'.,;=#\n\t é0a-]{0,3}"), 1..4),
    ) {
        let mut texts = [TOML, CSV, JSON, SHEETS].map(|text| text.as_bytes().to_vec());
        for (file, at, cut, new) in edits {
            let text = &mut texts[file];
            let at = at % text.len();
            text.splice(at..text.len().min(at + cut), new.bytes());
        }
        let mut files = Files::default();
        for (name, bytes) in [("a.toml", &texts[0][..]), ("b.toml", BASICS.as_bytes()), ("c.csv", &texts[1]), ("d.json", &texts[2]), ("e.csv", &texts[3])] {
            files.add(name, bytes);
        }
        let errors = files.report(load_rules(files.draft().unwrap()).err().as_ref());
        let placed = |one: &Diagnostic| one.position().is_some() || one.severity() == Severity::Warning;
        prop_assert!(errors.iter().all(placed), "{errors}");
        prop_assert_eq!(errors.to_string().matches("-->").count(), errors.iter().len());
    }
}
