//! Prints what this build makes of the golden files, which must be what `expected.txt` says.
//! With `record`, it first records those that are missing.

#[cfg(test)]
mod coverage;
#[path = "../../../examples/dungeon/game.rs"]
mod dungeon;
#[cfg(feature = "fuzz")]
mod record;
mod summary;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::summary::summary;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    match env::args().nth(1).as_deref() {
        None => {}
        #[cfg(feature = "fuzz")]
        Some("record") => {
            record::record(&path("files"))?;
            fs::write(path("expected.txt"), summaries()?)?;
        }
        Some(other) => return Err(format!("unknown argument `{other}`; try `record`").into()),
    }
    print!("{}", summaries()?);
    Ok(())
}

fn summaries() -> Result<String> {
    let mut names = Vec::new();
    for entry in fs::read_dir(path("files"))? {
        let file = entry?.file_name().to_string_lossy().into_owned();
        names.extend(file.strip_suffix(".hsr").map(str::to_owned));
    }
    names.sort();
    let line = |name: &String| {
        let read = |kind| fs::read(path(&format!("files/{name}.{kind}")));
        Ok(format!("{name}: {}\n", summary(&read("hsr")?, &read("state")?)))
    };
    names.iter().map(line).collect()
}

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn this_build_agrees_with_every_golden_file() {
        let (actual, expected) = (summaries().unwrap(), fs::read_to_string(path("expected.txt")));
        assert!(
            actual == expected.unwrap() && !actual.is_empty() && !actual.contains("FAILED"),
            "play or its encoding has changed, which takes a new behaviour version:\n{actual}"
        );
    }

    #[test]
    fn another_match_s_state_does_not_pass() {
        let read = |name| fs::read(path("files").join(name)).unwrap();
        let summary = summary(&read("dungeon-1.hsr"), &read("dungeon-2.state"));
        assert!(summary.starts_with("FAILED: the saved state plays on to "), "{summary}");
    }
}
