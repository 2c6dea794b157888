//! The rules of the ability system. Those that a scenario can state are in `tests/scenarios`.

mod actors;
mod cues;
mod driver;
mod events;
mod extensions;
mod limits;
mod play;
mod properties;
mod specs;
mod tasks;

use crate::harness::{Sandbox, repository};

#[test]
fn every_scenario_passes() {
    let files = std::fs::read_dir(repository("tests/scenarios")).unwrap();
    let files: Vec<_> = files.map(|file| file.unwrap().path().display().to_string()).collect();
    let arguments: Vec<_> = ["test"].into_iter().chain(files.iter().map(String::as_str)).collect();
    let run = Sandbox::new().run(&arguments).exits(0);

    let written = |file| std::fs::read_to_string(file).unwrap().matches("[[scenario]]").count();
    let passed = run.stdout.lines().filter(|line| line.starts_with("ok ")).count();
    assert_eq!(passed, files.iter().map(written).sum::<usize>());
}
