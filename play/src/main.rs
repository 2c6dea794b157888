//! A window for Hitstop's fighting game, and a model of how to present a game under rollback.
//!
//! Start reading at `mode/bout.rs`, which joins a session to the presentation in `show/`.

#![forbid(unsafe_code)]

mod app;
mod content;
mod draw;
mod failure;
mod flags;
mod input;
mod menu;
mod mode;
mod recording;
mod show;
#[cfg(test)]
mod tests;
mod view;
mod window;

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

use crate::app::App;
use crate::failure::{Failure, printable};
use crate::flags::Flags;

fn main() -> ExitCode {
    let Flags { start, options, screen } = Flags::parse();
    let checked = window::require_display().map_err(Failure::could_not_run);
    match checked.and_then(|()| App::new(start, options)) {
        Ok(app) => window::run(app, &screen),
        Err(failure) => {
            eprintln!("{failure}");
            ExitCode::from(failure.exit_code)
        }
    }
}

/// Writes a line to standard output. A match goes on even if nobody reads it.
fn report(line: impl Display) {
    if !cfg!(test) {
        _ = writeln!(io::stdout(), "{}", printable(line));
    }
}
