//! `hitstop verify` on a folder, from the start of the process to its end.

use std::process::Command;

use hitstop::Content;
use hitstop::fighter::Kit;
use tempfile::TempDir;

use crate::{Cell, Match};

pub(crate) const NAMES: [&str; 2] = ["verify_folder_1_job", "verify_folder_2_jobs"];
const MATCHES: u64 = 100;

pub(crate) struct Folder {
    directory: TempDir,
    frames: u32,
}

impl Folder {
    pub(crate) fn record(content: &Content, kit: &Kit) -> Self {
        let mut folder = Self { directory: TempDir::new().expect("a temporary folder"), frames: 0 };
        for seed in 0..MATCHES {
            let played = Match::play(content, kit, seed);
            let path = folder.directory.path().join(format!("{seed}.hsr"));
            std::fs::write(path, played.replay).expect("the folder can be written");
            folder.frames += played.inputs.len() as u32;
        }
        folder
    }

    pub(crate) fn cells(&self) -> Vec<Cell<'_>> {
        let cell = |(name, jobs)| Cell(name, Box::new(move || self.verify(jobs)));
        NAMES.into_iter().zip(["1", "2"]).map(cell).collect()
    }

    fn verify(&self, jobs: &str) -> u32 {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hitstop"));
        command.args(["verify", "--jobs", jobs]).arg(self.directory.path());
        let output = command.output().expect("cargo has built the binary");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
        self.frames
    }
}
