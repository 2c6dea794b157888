//! What the fuzzer found, in words and on disk.

use std::fmt;
use std::fs;
use std::path::{Path, PathBuf};

use hitstop_core::{Difference, Digest, Simulation};

use crate::case::{Target, typed};
use crate::{Case, Check, Error};

/// The most fields, and the most lines of a case, that a failure prints.
const SHOWN_FIELDS: usize = 12;
const SHOWN_LINES: usize = 40;

/// How one play of a case went wrong.
#[derive(Clone, Debug)]
pub(crate) struct Finding {
    pub check: Check,
    /// The check that was playing. It is another than `check` for a panic, a hang or a fault.
    pub during: Check,
    pub frame: Option<usize>,
    pub message: String,
    pub fields: Vec<Difference>,
}

/// A check that a game fails, with a case that shows it. It displays as a report of several lines.
#[derive(Clone, Debug)]
pub struct Failure {
    pub(crate) finding: Finding,
    pub(crate) case: Case,
    pub(crate) origin: Origin,
    /// The case in the game's own words.
    pub(crate) story: Vec<String>,
    pub(crate) replay: Option<Vec<u8>>,
}

/// Where a failure's case came from.
#[derive(Clone, Debug)]
pub(crate) enum Origin {
    /// A run that failed after `frames`. It is shrunk if it is `repeatable`.
    Run {
        run: u64,
        frames: usize,
        repeatable: bool,
    },
    File(PathBuf),
    Caller,
}

impl Failure {
    /// The check that failed.
    pub fn check(&self) -> Check {
        self.finding.check
    }

    /// The first frame that went wrong, or `None` if the match's start did or no frame is known.
    pub fn frame(&self) -> Option<u32> {
        self.finding.frame.map(|frame| frame as u32)
    }

    /// What went wrong. It may quote content, so escape it for a terminal or a page.
    pub fn message(&self) -> &str {
        &self.finding.message
    }

    /// The fields that differ: *here* is the straight run, and *there* is the check's.
    pub fn fields(&self) -> &[Difference] {
        &self.finding.fields
    }

    /// The smallest case that was found to fail.
    pub fn case(&self) -> &Case {
        &self.case
    }

    /// The file that the case was read from, if it is a saved one.
    pub fn case_file(&self) -> Option<&Path> {
        match &self.origin {
            Origin::File(path) => Some(path),
            Origin::Run { .. } | Origin::Caller => None,
        }
    }

    /// Writes the case and a replay of its straight run into `folder`, which is made if it is
    /// missing. They are named after the case's hash, so they replace no other case.
    pub fn save(&self, folder: impl AsRef<Path>) -> Result<Saved, Error> {
        let (folder, json) = (folder.as_ref(), self.case.to_json());
        fs::create_dir_all(folder).map_err(Error::file(folder))?;
        let stem = folder.join(format!("{}-{:.8}", self.check(), Digest::of(json.as_bytes())));
        let write = |extension, bytes: &[u8]| {
            let (path, draft) = (stem.with_extension(extension), stem.with_extension("tmp"));
            let written = fs::write(&draft, bytes).and_then(|()| fs::rename(&draft, &path));
            written.inspect_err(|_| drop(fs::remove_file(&draft))).map_err(Error::file(&path))?;
            Ok::<_, Error>(path)
        };
        let case = write("json", json.as_bytes())?;
        let replay = self.replay.as_deref().map(|bytes| write("hsr", bytes)).transpose()?;
        Ok(Saved { case, replay })
    }

    fn write_origin(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let frames = plural(self.case.frames().into(), "frame");
        match &self.origin {
            Origin::Run { run, repeatable: false, .. } => write!(
                f,
                "Run {run} failed after {frames}, but not when it was played again. Something \
                 outside the state has a part, perhaps the matches on other threads:"
            ),
            Origin::Run { run, frames: before, .. } if *before > self.case.frames.len() => {
                write!(f, "Run {run}, shrunk from {before} frames to {}:", self.case.frames())
            }
            Origin::Run { run, .. } => write!(f, "Run {run}, of {frames}:"),
            Origin::File(path) => write!(f, "The case {}, of {frames}:", path.display()),
            Origin::Caller => write!(f, "The case, of {frames}:"),
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Finding { check, during, frame, message, fields } = &self.finding;
        write!(f, "The {check} check failed")?;
        frame.iter().try_for_each(|frame| write!(f, " at frame {frame}"))?;
        writeln!(f, ": {message}")?;
        for Difference { field, here, there, .. } in fields.iter().take(SHOWN_FIELDS) {
            let [here, there] = [here, there].map(|value| value.as_deref().unwrap_or("absent"));
            writeln!(f, "  {field}: {here} in the straight run, {there} {}", during.setting())?;
        }
        if fields.len() > SHOWN_FIELDS {
            writeln!(f, "  and {} more", fields.len() - SHOWN_FIELDS)?;
        }
        check.usual_cause().iter().try_for_each(|cause| writeln!(f, "Look for {cause}."))?;
        writeln!(f)?;
        self.write_origin(f)?;
        // The first line is the setup, and the last lines lead up to the failure.
        let hidden = self.story.len().saturating_sub(SHOWN_LINES);
        for (index, line) in self.story.iter().enumerate() {
            if index == 0 || index > hidden {
                write!(f, "\n  {line}")?;
            } else if index == hidden {
                write!(f, "\n  ({} left out)", plural(hidden as u64, "line"))?;
            }
        }
        Ok(())
    }
}

/// The files that [`Failure::save`] wrote.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Saved {
    /// The case, for [`Fuzzer::with_cases`](crate::Fuzzer::with_cases).
    pub case: PathBuf,
    /// The replay, unless the game could not be recorded.
    pub replay: Option<PathBuf>,
}

/// A case as lines of text, where frames with the same inputs share one.
pub(crate) fn story<G: Simulation>(case: &Case, game: Option<&G>) -> Vec<String> {
    let inputs = |row: &[u64]| {
        let words = typed::<G::Input>(row).into_iter().zip(row).map(|(input, bits)| match game {
            Some(game) => game.describe_input(input),
            None => format!("{bits:#x}"),
        });
        let words: Vec<_> = words.map(|w| if w.is_empty() { "-".to_owned() } else { w }).collect();
        words.join(" | ")
    };
    let into = |target| if target == Target::Fresh { " into a new match" } else { "" };
    let mut lines = vec![setup_line(case)];
    let mut at = 0;
    for span in case.frames.chunk_by(|a, b| *b == crate::case::Frame::new(a.inputs.clone())) {
        let frame = &span[0];
        if frame.pause_ms > 0 {
            lines.push(format!("wait {} ms", frame.pause_ms));
        }
        if let Some(rollback) = &frame.rollback {
            lines.push("save".to_owned());
            let predicted = rollback.predicted.iter().zip(at..);
            lines.extend(
                predicted.map(|(row, at)| format!("  predict frame {at}: {}", inputs(row))),
            );
            lines.push(format!("restore{}", into(rollback.into)));
        }
        lines.extend(frame.decode_into.map(|target| format!("encode, and decode{}", into(target))));
        lines.push(match span.len() {
            1 => format!("frame {at}: {}", inputs(&frame.inputs)),
            count => format!("frames {at} to {}: {}", at + count - 1, inputs(&frame.inputs)),
        });
        at += span.len();
    }
    lines
}

fn setup_line(case: &Case) -> String {
    let setup = &case.setup;
    let mut parts = vec![format!("match seed {}", setup.seed)];
    parts.extend((!setup.picks.is_empty()).then(|| format!("picks {}", setup.picks.join(" | "))));
    parts.extend(setup.endless.then(|| "endless".to_owned()));
    parts.extend(setup.options.iter().map(|(name, value)| format!("{name} = {value}")));
    parts.join(", ")
}

pub(crate) fn plural(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
