//! `inspect`.

mod frame;
mod summary;

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::open::{Opened, Trust};
use super::span::Span;
use crate::cli::{Console, Failure, Games, Job, Status, escape};
use crate::replay::{Playback, Replay};
use crate::{Input, Simulation};

#[derive(Args)]
pub(in crate::cli) struct Arguments {
    /// The replay
    file: PathBuf,
    /// Show every actor after this frame, and the frame's inputs and events
    #[arg(long, value_name = "N", group = "mode")]
    frame: Option<u32>,
    /// With --frame, also list every field of the state
    #[arg(long, requires = "frame")]
    fields: bool,
    /// List the events of all frames, or of A..B with both ends included
    #[arg(long, value_name = "A..B", group = "mode", num_args = 0..=1, default_missing_value = "..")]
    events: Option<Span>,
    /// Print the inputs of all frames, or of A..B, as CSV
    #[arg(long, value_name = "A..B", group = "mode", num_args = 0..=1, default_missing_value = "..")]
    inputs: Option<Span>,
    #[command(flatten)]
    trust: Trust,
}

impl Arguments {
    pub(super) fn run<S: Games>(self, console: &Console) -> Result<Status, Failure> {
        let opened = Opened::new(&self.file, self.trust)?;
        if let Some(span) = self.inputs {
            print_inputs(&opened.replay, span, console)?;
            return Ok(opened.note_damage(console));
        }
        S::for_name(&opened.game_name(), Inspect { arguments: self, opened, console })
    }
}

struct Inspect<'a> {
    arguments: Arguments,
    opened: Opened,
    console: &'a Console,
}

impl Job for Inspect<'_> {
    type Output = Result<Status, Failure>;

    fn run<G: Simulation>(self) -> Self::Output {
        let (arguments, console) = (&self.arguments, self.console);
        match (arguments.frame, arguments.events) {
            (Some(number), _) => self.play::<G>(Span::single(number), |number, playback| {
                frame::print(playback, number, arguments.fields, console);
            }),
            (_, Some(span)) => self.play::<G>(span, |number, playback| {
                frame::print_events(playback.game(), number, console);
            }),
            _ => Ok(summary::print(&self.opened, &self.opened.verify::<G>(), console)),
        }
    }
}

impl Inspect<'_> {
    /// Shows each frame of `span`, and warns if they are not what was recorded.
    fn play<G: Simulation>(
        &self,
        span: Span,
        mut show: impl FnMut(u32, &Playback<G>),
    ) -> Result<Status, Failure> {
        let damage = self.opened.note_damage(self.console);
        let frames = span.within(self.opened.replay.frames())?;
        let mut playback = self.opened.playback::<G>()?;
        playback.seek(frames.start).map_err(|why| self.opened.reject(why))?;
        let mut stray = None;
        for frame in frames {
            playback.step().map_err(|why| self.opened.reject(why))?;
            stray = stray.or((!playback.matches()).then_some(frame));
            show(frame, &playback);
        }
        if let Some(frame) = stray {
            self.console.note(format_args!(
                "warning: frame {frame} plays differently here than in {}; `verify` says where \
                 that starts",
                escape(self.opened.path.display())
            ));
        }
        Ok(damage.max(Status::finding_if(stray.is_some())))
    }
}

/// Numbers only, which need no game, and which no spreadsheet takes for a formula.
fn print_inputs(replay: &Replay, span: Span, console: &Console) -> Result<(), Failure> {
    let frames = span.within(replay.frames())?;
    let players = (1..=replay.header().players.len()).map(|number| format!(",player_{number}"));
    console.text(format_args!("frame{}", players.collect::<String>()));
    for frame in frames {
        let inputs: Vec<u64> = replay.inputs(frame).collect();
        let cells: String = inputs.iter().map(|bits| format!(",{bits}")).collect();
        console
            .result(&json!({ "frame": frame, "inputs": inputs }), format_args!("{frame}{cells}"));
    }
    Ok(())
}

/// An input in words and in bits, since words may hide bits that do nothing.
pub(super) fn input_text<G: Simulation>(game: &G, input: G::Input) -> String {
    let (words, bits) = (game.describe_input(input), format!("{:#x}", input.to_bits()));
    if words.is_empty() || words == bits { bits } else { format!("{words} ({bits})") }
}
