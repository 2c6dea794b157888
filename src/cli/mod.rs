//! The command line, for the stock binary and for a game's own.
//!
//! Exit 0 means that all is well, 1 is a finding, and 2 means that the command could not run.

mod console;
mod content;
mod failure;
mod frames;
mod fuzz;
mod games;
mod identity;
mod kit;
mod lab;
mod net;
mod output_file;
mod replay;
mod start;
mod stock;
mod table;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use self::console::{Console, escape};
use self::failure::{Failure, Status};
use self::games::{AuthoredJob, Games, Job, OneAuthoredGame, OneFighterGame, OneGame};
use self::output_file::OutputFile;
use self::start::{MatchArgs, read_content};
use crate::Simulation;
use crate::content::Authored;
use crate::fighter::FighterGame;

/// Runs the command line for a game. It is the whole of that game's `main`.
pub fn run<G: Simulation>() -> ExitCode {
    main::<OneGame<G>>()
}

/// As [`run`], for a game whose content is Hitstop's tables. It adds `schema` and `test`, and
/// `check` gives warnings too.
pub fn run_authored<G: Authored>() -> ExitCode {
    main::<OneAuthoredGame<G>>()
}

/// As [`run_authored`], for a game that extends the fighting kit. It adds the commands that only
/// a fighting game has, such as `frames`.
pub fn run_fighter<G: FighterGame>() -> ExitCode {
    main::<OneFighterGame<G>>()
}

/// Runs the `hitstop` command, whose games are the fighter and the plain arena.
pub fn run_stock() -> ExitCode {
    main::<stock::Stock>()
}

/// Deterministic abilities, rollback netplay and verifiable replays.
#[derive(Parser)]
#[command(version, arg_required_else_help = true)]
#[command(after_help = "Exit status: 0 all is well, 1 a finding, 2 the command could not run.

Example:
  hitstop demo")]
struct Arguments {
    /// Print results as one JSON object a line
    #[arg(long, global = true, display_order = 900)]
    json: bool,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Net(net::Command),
    #[command(flatten)]
    Identity(identity::Command),
    #[command(flatten)]
    Replay(replay::Command),
    #[command(flatten)]
    Fuzz(fuzz::Command),
    #[command(flatten)]
    Content(content::Command),
    #[command(flatten)]
    Frames(frames::Command),
    #[command(flatten)]
    Lab(lab::Command),
}

impl Command {
    fn run<S: Games>(self, console: &Console) -> Result<Status, Failure> {
        match self {
            Self::Net(command) => command.run::<S>(console),
            Self::Identity(command) => command.run(console),
            Self::Replay(command) => command.run::<S>(console),
            Self::Fuzz(command) => command.run::<S>(console),
            Self::Content(command) => command.run::<S>(console),
            Self::Frames(command) => command.run::<S>(console),
            Self::Lab(command) => command.run::<S>(console),
        }
    }
}

fn main<S: Games>() -> ExitCode {
    let arguments = match parse::<S>() {
        Ok(arguments) => arguments,
        Err(error) => {
            // A closed pipe is the only way to fail here, and the reader has then had enough.
            let _ = error.print();
            return ExitCode::from(if error.use_stderr() { 2 } else { 0 });
        }
    };
    let console = Console::new(arguments.json);
    let ended = arguments.command.run::<S>(&console);
    match ended.and_then(|status| console.finish().map(|()| status)) {
        Ok(status) => status.exit_code(),
        Err(failure) => failure.report(&console).exit_code(),
    }
}

fn parse<S: Games>() -> Result<Arguments, clap::Error> {
    let fit = |command: clap::Command| {
        let hidden = !S::offers(command.get_name());
        name_examples(command, S::PROGRAM).hide(hidden)
    };
    let command = name_examples(Arguments::command(), S::PROGRAM);
    let matches = command.name(S::PROGRAM).mut_subcommands(fit).try_get_matches()?;
    Arguments::from_arg_matches(&matches)
}

/// Makes the examples in a command's help start with the game's own program.
fn name_examples(command: clap::Command, program: &str) -> clap::Command {
    match command.get_after_help().map(ToString::to_string) {
        Some(help) => command.after_help(help.replace("  hitstop ", &format!("  {program} "))),
        None => command,
    }
}
