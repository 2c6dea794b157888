//! Opening a replay to look inside it.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use clap::Args;

use super::report::first_line;
use crate::Simulation;
use crate::cli::{Console, Failure, Status, escape};
use crate::replay::{Playback, ReadError, Rejection, Replay, Report, VerifyOptions};

#[derive(Args, Clone, Copy, Debug)]
pub(super) struct Trust {
    /// Lift the limits that stop content which is made to be slow or large
    #[arg(long, display_order = 800)]
    pub(super) trusted: bool,
}

/// A replay file, up to its first bad block.
pub(super) struct Opened {
    pub(super) path: PathBuf,
    pub(super) replay: Replay,
    /// All that was read, since a pipe cannot be read again.
    pub(super) bytes: Vec<u8>,
    damage: Option<Rejection>,
    trust: Trust,
}

impl Opened {
    pub(super) fn new(path: &Path, trust: Trust) -> Result<Self, Failure> {
        let cannot_read = |error| Failure::io("read", path, &error);
        let mut source = Tee::new(File::open(path).map_err(cannot_read)?);
        let (replay, damage) = Replay::salvage(&mut source).map_err(|error| match error {
            ReadError::Io(error) => cannot_read(error),
            rejection => finding(path, rejection),
        })?;
        Ok(Self { path: path.to_owned(), replay, bytes: source.seen, damage, trust })
    }

    pub(super) fn game_name(&self) -> String {
        self.replay.header().game.clone()
    }

    /// Warns if part of the file was bad, for a command that does not verify it.
    pub(super) fn note_damage(&self, console: &Console) -> Status {
        if let Some(damage) = &self.damage {
            let (path, frames) = (escape(self.path.display()), self.replay.frames());
            let damage = escape(damage);
            console.note(format_args!("warning: {path}: {damage}; using its {frames} good frames"));
        }
        Status::finding_if(self.damage.is_some())
    }

    pub(super) fn verify<G: Simulation>(&self) -> Report {
        let options = VerifyOptions::<G>::new().with_trusted(self.trust.trusted);
        options.verify(&self.bytes[..]).expect("memory can be read")
    }

    pub(super) fn playback<G: Simulation>(&self) -> Result<Playback<G>, Failure> {
        let start = if self.trust.trusted { Playback::trusted } else { Playback::new };
        start(self.replay.clone()).map_err(|why| self.reject(why))
    }

    pub(super) fn reject(&self, rejection: Rejection) -> Failure {
        finding(&self.path, rejection.into())
    }
}

fn finding(path: &Path, error: ReadError) -> Failure {
    let cause = escape(first_line(&error.to_string()));
    Failure::finding(format_args!("{}: {cause}", escape(path.display())))
}

/// A reader that keeps what passes through it.
pub(super) struct Tee<R> {
    source: R,
    seen: Vec<u8>,
}

impl<R: Read> Tee<R> {
    pub(super) fn new(source: R) -> Self {
        Self { source, seen: Vec::new() }
    }

    /// The source, from its start again.
    pub(super) fn rewind(self) -> impl Read {
        io::Cursor::new(self.seen).chain(self.source)
    }
}

impl<R: Read> Read for Tee<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        self.seen.extend_from_slice(&buffer[..count]);
        Ok(count)
    }
}
