//! `record`, `verify`, `inspect`, `diff` and `view`.

mod diff;
mod inspect;
mod open;
mod record;
mod report;
mod span;
mod verify;
mod view;

use clap::Subcommand;

pub(super) use self::report::{ReportJson, clock, count, verdict_text};
use super::{Console, Failure, Games, Status};

#[derive(Subcommand)]
pub(super) enum Command {
    /// Record an offline match between bots
    #[command(after_help = "Example:\n  hitstop record -o match.hsr --seed 7")]
    Record(record::Arguments),
    /// Play replays again, and check every frame's hash
    #[command(after_help = "\
Verdicts: valid, incomplete, diverged, corrupt, other_rules, unsupported. Any but valid exits 1.

Example:
  hitstop verify match.hsr
  hitstop verify uploads/ --content season-3/ --ranked --json")]
    Verify(verify::Arguments),
    /// Show a replay's summary, one frame, its events or its inputs
    #[command(after_help = "\
Example:
  hitstop inspect match.hsr
  hitstop inspect match.hsr --frame 300
  hitstop inspect match.hsr --events 240..360
  hitstop inspect match.hsr --inputs > inputs.csv")]
    Inspect(inspect::Arguments),
    /// Find the first frame where two replays differ, and the fields
    #[command(after_help = "Example:\n  hitstop diff p1.hsr p2.hsr")]
    Diff(diff::Arguments),
    /// Write a replay as one web page that works offline
    #[command(after_help = "Example:\n  hitstop view match.hsr -o match.html")]
    View(view::Arguments),
}

impl Command {
    pub(super) fn run<S: Games>(self, console: &Console) -> Result<Status, Failure> {
        match self {
            Self::Record(arguments) => arguments.run::<S>(console),
            Self::Verify(arguments) => arguments.run::<S>(console),
            Self::Inspect(arguments) => arguments.run::<S>(console),
            Self::Diff(arguments) => arguments.run::<S>(console),
            Self::View(arguments) => arguments.run::<S>(console),
        }
    }
}
