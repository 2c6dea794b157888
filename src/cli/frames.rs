//! `frames`.

use std::path::PathBuf;

use clap::Subcommand;

use super::{Console, Failure, Games, Status, escape, kit, table};
use crate::fighter::{Fighter, FrameData};
use crate::{Num, Simulation};

#[derive(Subcommand)]
pub(super) enum Command {
    /// Measure each move's frame data by playing it
    #[command(after_help = "Startup includes the first active frame. Advantage is how many ticks \
        sooner the attacker can act.\n\nExample:\n  hitstop frames\n  hitstop frames my-game \
        --character ember --distance 300")]
    Frames {
        /// A folder or a file of content, instead of the built-in game
        path: Option<PathBuf>,
        /// Only this character
        #[arg(long, value_name = "NAME")]
        character: Option<String>,
        /// The distance between the bodies' centres; by default they touch
        #[arg(long, value_name = "N")]
        distance: Option<Num>,
    },
}

impl Command {
    pub(super) fn run<S: Games>(self, console: &Console) -> Result<Status, Failure> {
        let Self::Frames { path, character, distance } = self;
        let (_, kit) = kit::load::<S>(path.as_deref(), "frames", "frame data")?;
        let mut all =
            kit.frame_data(distance.unwrap_or_default()).map_err(Failure::could_not_run)?;
        if let Some(name) = character {
            let picked = crate::Setup::new(0).with_picks([&name]);
            Fighter::new(&kit, &picked).map_err(Failure::could_not_run)?;
            all.retain(|data| data.character.eq_ignore_ascii_case(&name));
        }
        let lines = table(&all);
        console.text(&lines[0]);
        all.iter().zip(&lines[1..]).for_each(|(data, line)| console.result(data, line));
        Ok(Status::Well)
    }
}

/// The header, and a line for each move.
fn table(all: &[FrameData]) -> Vec<String> {
    const TEXT_COLUMNS: usize = 3;
    let header = [
        "character",
        "move",
        "input",
        "startup",
        "active",
        "recovery",
        "total",
        "on hit",
        "on block",
    ];
    let rows = std::iter::once(header.map(String::from)).chain(all.iter().map(row));
    table::lines(&rows.map(Vec::from).collect::<Vec<_>>(), |column| column >= TEXT_COLUMNS)
}

fn row(data: &FrameData) -> [String; 9] {
    let count = |ticks: Option<u32>| ticks.map_or("-".into(), |ticks| ticks.to_string());
    let signed = |ticks: Option<i32>| ticks.map_or("-".into(), |ticks| format!("{ticks:+}"));
    [
        escape(&data.character),
        escape(&data.name),
        escape(&data.input),
        count(data.startup),
        count(data.active),
        count(data.recovery),
        count(data.total),
        signed(data.on_hit),
        signed(data.on_block),
    ]
}
