//! Prints what this build makes of the golden files, which must be what `expected.txt` says.
//!
//! | arguments | what it does instead |
//! |---|---|
//! | `record` | First records the files that are missing. |
//! | `play FOLDER` | Prints the same for another folder's replays and saved states. |
//! | `fighters FOLDER BEHAVIOUR COUNT` | Writes generated fighter content for a release to record. |

#[cfg(test)]
mod coverage;
#[path = "../../../examples/dungeon/game.rs"]
mod dungeon;
mod entry;
#[cfg(test)]
mod limits;
#[cfg(feature = "fuzz")]
mod play;
#[cfg(test)]
mod reach;
#[cfg(feature = "fuzz")]
mod record;
#[cfg(feature = "fuzz")]
mod sets;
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
    let arguments: Vec<_> = env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] => print!("{}", summaries(&path("files"))?),
        ["play", folder] => print!("{}", summaries(Path::new(folder))?),
        #[cfg(feature = "fuzz")]
        ["record"] => {
            record::record(&path("files"))?;
            let known = fs::read_to_string(path("expected.txt"))?;
            let all = summaries(&path("files"))?;
            if let Some(lost) = entries(&known).find(|entry| !all.contains(entry)) {
                return Err(format!("this build does not agree with\n{lost}").into());
            }
            fs::write(path("expected.txt"), &all)?;
            print!("{all}");
        }
        #[cfg(feature = "fuzz")]
        ["fighters", folder, behaviour, count] => {
            let behaviour =
                hitstop::Behaviour::new(behaviour.parse()?).ok_or("no such behaviour")?;
            for seed in 0..count.parse()? {
                let content = hitstop::fuzz::random_fighter_content(seed, behaviour);
                sets::write(
                    &Path::new(folder).join(format!("generated-fighter-{seed}")),
                    &content,
                )?;
            }
        }
        _ => {
            return Err(
                "try no arguments, `record`, `play FOLDER` or `fighters FOLDER BEHAVIOUR COUNT`"
                    .into(),
            );
        }
    }
    Ok(())
}

/// Each match's two lines in a list of summaries.
#[cfg(any(test, feature = "fuzz"))]
fn entries(text: &str) -> impl Iterator<Item = String> {
    let mut lines = text.split_inclusive('\n');
    std::iter::from_fn(move || Some([lines.next()?, lines.next().unwrap_or("")].concat()))
}

fn summaries(folder: &Path) -> Result<String> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder)? {
        let file = entry?.file_name().to_string_lossy().into_owned();
        names.extend(file.strip_suffix(".hsr").map(str::to_owned));
    }
    names.sort();
    let line = |name: &String| {
        let read = |kind| fs::read(folder.join(format!("{name}.{kind}")));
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
        let actual = summaries(&path("files")).unwrap();
        let expected = fs::read_to_string(path("expected.txt")).unwrap();
        let changed: String = entries(&actual).filter(|entry| !expected.contains(entry)).collect();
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
