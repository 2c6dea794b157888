//! Runs each file in `../scenarios`, as `hitstop test` does.

use std::fs;

use hitstop_content::Checked;
use hitstop_content::arena::Arena;

#[test]
fn every_scenario_passes() {
    let mut failures = String::new();
    for file in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/scenarios")).unwrap() {
        let path = file.unwrap().path();
        let content = hitstop_content::read(&path).unwrap();
        let checked = Checked::<Arena>::new(&content);
        assert!(checked.rules().is_some(), "{}", checked.diagnostics());

        let written: usize =
            content.files().map(|(_, text)| text.matches("[[scenario]]").count()).sum();
        assert_eq!(checked.scenarios().count(), written, "{}", path.display());
        for scenario in checked.scenarios() {
            if let Err(failure) = scenario.run() {
                failures += &format!("{}:\n{failure}\n", scenario.name());
            }
        }
    }
    assert!(failures.is_empty(), "{failures}");
}
