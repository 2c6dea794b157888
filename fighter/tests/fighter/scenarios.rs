//! The files of scenarios beside these tests.

use std::path::Path;

use hitstop_content::Checked;
use hitstop_core::{Behaviour, Content, Simulation};
use hitstop_fighter::Fighter;

/// Each file of a folder as content of its own, by name.
fn files(folder: &str) -> Vec<(String, Content)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(folder);
    let read = |entry: std::io::Result<std::fs::DirEntry>| {
        let (name, path) =
            entry.map(|it| (it.file_name().into_string().unwrap(), it.path())).unwrap();
        (name.clone(), Content::new().with_file(name, std::fs::read_to_string(path).unwrap()))
    };
    std::fs::read_dir(folder).unwrap().map(read).collect()
}

/// Each scenario's name, and how it failed.
fn results(content: &Content) -> Vec<(String, Option<String>)> {
    let checked = Checked::<Fighter>::new(content);
    assert!(!checked.diagnostics().has_errors(), "{}", checked.diagnostics());
    let run = |it: hitstop_content::Scenario<'_, Fighter>| {
        (it.name().to_owned(), it.run().err().map(|why| why.to_string()))
    };
    checked.scenarios().map(run).collect()
}

fn assert_all_pass(files: &[(String, Content)]) {
    let results: Vec<_> = files.iter().flat_map(|(_, content)| results(content)).collect();
    assert_pass(&results, 20);
}

fn assert_pass(results: &[(String, Option<String>)], least: usize) {
    let failures: Vec<_> = results
        .iter()
        .filter_map(|(name, why)| Some(format!("{name}\n{}", why.as_ref()?)))
        .collect();
    assert!(results.len() > least && failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
fn the_mechanisms_do_what_their_scenarios_say() {
    assert_all_pass(&files("scenarios"));
}

#[test]
fn the_built_in_characters_do_what_their_scenarios_say() {
    let scenarios = include_str!("../../content/scenarios.toml");
    assert_pass(&results(&Fighter::default_content().with_file("scenarios.toml", scenarios)), 10);
}

#[test]
fn each_fix_gives_the_right_result() {
    assert_all_pass(&files("fixes"));
}

#[test]
fn behaviour_1_has_none_of_the_fixes() {
    for (file, content) in files("fixes") {
        let results = results(&content.with_behaviour(Behaviour::FIRST));
        assert!(results.iter().any(|(_, failure)| failure.is_some()), "{file}");
    }
}
