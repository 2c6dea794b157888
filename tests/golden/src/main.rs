//! Prints what this build makes of the golden files, which must be what `expected.txt` says.
//! With `record`, it first records those that are missing.

#[cfg(test)]
mod coverage;
#[path = "../../../examples/dungeon/game.rs"]
mod dungeon;
#[cfg(test)]
mod reach;
#[cfg(feature = "fuzz")]
mod record;
mod skirmish;
#[cfg(feature = "fuzz")]
mod starve;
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
            let (known, all) = (fs::read_to_string(path("expected.txt"))?, summaries()?);
            if let Some(lost) = known.lines().find(|line| !all.contains(&format!("{line}\n"))) {
                return Err(format!("this build does not agree with `{lost}`").into());
            }
            fs::write(path("expected.txt"), all)?;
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
        let actual = summaries().unwrap();
        let expected = fs::read_to_string(path("expected.txt")).unwrap();
        let entries = actual.split_inclusive('\n').fold(Vec::<String>::new(), |mut all, line| {
            match all.last_mut().filter(|_| line.starts_with(' ')) {
                Some(entry) => entry.push_str(line),
                None => all.push(line.to_owned()),
            }
            all
        });
        let changed: String = entries.into_iter().filter(|one| !expected.contains(one)).collect();
        assert!(
            actual == expected && !actual.is_empty() && !actual.contains("FAILED"),
            "play, its cost or its encoding has changed, which takes a new behaviour version. \
             These differ from expected.txt:\n{changed}"
        );
    }

    #[test]
    fn another_match_s_state_does_not_pass() {
        let read = |name| fs::read(path("files").join(name)).unwrap();
        let summary = summary(&read("dungeon-1.hsr"), &read("dungeon-2.state"));
        assert!(summary.starts_with("FAILED: the saved state plays on to "), "{summary}");
    }
}
