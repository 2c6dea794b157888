//! The fuzzer as one call in a `#[test]`.

use std::path::{self, Path};
use std::{env, thread};

use hitstop_core::Simulation;

use crate::trial::{is_second_process, serve_if_asked};
use crate::{Case, Error, Failure, Fuzzer, Report, SecondProcess};

/// Names a saved case to play instead of searching.
const CASE_VARIABLE: &str = "HITSTOP_FUZZ_CASE";

/// Fuzzes a game's default content with every default. See [`Fuzzer::assert_passes`].
///
/// # Panics
/// If the game fails a check, or cannot be fuzzed.
#[track_caller]
pub fn assert_deterministic<G: Simulation>() -> Report {
    match Fuzzer::<G>::new(G::default_content()) {
        Ok(fuzzer) => fuzzer.assert_passes(),
        Err(error) => panic!("the fuzzer could not run: {error}"),
    }
}

impl<G: Simulation> Fuzzer<G> {
    /// Runs the search in a test, and prints and returns the report.
    ///
    /// The second process is [this test](SecondProcess::this_test), unless another was given. If
    /// the environment variable `HITSTOP_FUZZ_CASE` names a saved case of this game, only that
    /// case is played.
    ///
    /// # Panics
    /// If the game fails a check, after saving the failure; or if it cannot be fuzzed.
    #[track_caller]
    pub fn assert_passes(mut self) -> Report {
        serve_if_asked::<G>();
        // The copy of a test that fuzzes several games is on its way to a later one.
        if is_second_process() {
            return Report::default();
        }
        self.second_process = self.second_process.or_else(SecondProcess::this_test);
        let out = self.out.clone();
        match self.narrowed().and_then(|fuzzer| fuzzer.run()) {
            Ok(Report { failure: Some(failure), .. }) => {
                panic!("\n{failure}\n\n{}\n", save(&failure, &out))
            }
            Ok(report) => {
                println!("{report}");
                report
            }
            Err(error) => panic!("the fuzzer could not run: {error}"),
        }
    }

    fn narrowed(mut self) -> Result<Self, Error> {
        match env::var_os(CASE_VARIABLE) {
            Some(path) if !path.is_empty() && Case::read(&path)?.game == G::NAME => {
                self.cases.clear();
                self.with_runs(0).with_cases(path)
            }
            _ => Ok(self),
        }
    }
}

/// Saves a failure, and says where it is and how to play it again.
fn save(failure: &Failure, folder: &Path) -> String {
    // A test runs in its package's folder, which need not be the one that cargo was run from.
    let saved = match failure.save(path::absolute(folder).as_deref().unwrap_or(folder)) {
        Ok(saved) => saved,
        Err(error) => {
            return format!("It could not be saved: {error}\n{}", failure.case().to_json());
        }
    };
    let mut command =
        format!("{CASE_VARIABLE}={} cargo test", quote(&saved.case.to_string_lossy()));
    if let Ok(package) = env::var("CARGO_PKG_NAME") {
        command += &format!(" -p {}", quote(&package));
    }
    if let Some(test) = thread::current().name().filter(|&name| name != "main") {
        command += &format!(" -- --exact {}", quote(test));
    }
    let replay = saved.replay.map(|path| format!("\nReplay: {}", path.display()));
    format!("Rerun:  {command}{}", replay.unwrap_or_default())
}

fn quote(word: &str) -> String {
    shlex::try_quote(word).map_or_else(|_| word.to_owned(), Into::into)
}
