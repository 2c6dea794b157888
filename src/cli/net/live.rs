//! What `peer` and `watch` share: running a session on the real clock while writing its replay.

use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use clap::builder::NonEmptyStringValueParser;
use clap::{Args, value_parser};

use crate::Simulation;
use crate::cli::{Console, Failure, OutputFile};
use crate::rollback::{Address, Session, Settings};

/// Short enough to add nothing that matters to the ping.
const POLL: Duration = Duration::from_millis(2);
/// How long spectators get to fetch the end of a match.
const LINGER: Duration = Duration::from_secs(3);

#[derive(Args)]
pub(super) struct LiveArgs {
    /// The replay to write
    #[arg(short, long, value_name = "FILE")]
    pub(super) out: PathBuf,
    /// Ignore everyone who was not given the same secret
    #[arg(long, value_name = "TEXT", value_parser = NonEmptyStringValueParser::new())]
    secret: Option<String>,
    /// How long to wait for a first answer
    #[arg(long, value_name = "SECONDS", default_value_t = 20, value_parser = value_parser!(u32).range(1..))]
    wait: u32,
}

impl LiveArgs {
    pub(super) fn settings(&self) -> Settings {
        Settings::new()
            .with_secret(self.secret.as_deref().unwrap_or_default())
            .with_connect_timeout(Duration::from_secs(self.wait.into()))
    }
}

/// Where a replay will go. No file is made before the match begins, so that interrupting the wait
/// leaves nothing behind.
pub(super) struct Destination {
    path: PathBuf,
    /// A pipe or a device, which must be opened only once.
    stream: Option<OutputFile>,
}

impl Destination {
    /// Fails now if it cannot be written.
    pub(super) fn check(path: &Path, console: &Console) -> Result<Self, Failure> {
        let is_stream = path.metadata().is_ok_and(|found| !found.is_file());
        let file = OutputFile::create(path)?;
        console.make_way_for(&file);
        Ok(Self { path: path.to_owned(), stream: is_stream.then_some(file) })
    }

    fn open(&mut self) -> Result<OutputFile, Failure> {
        self.stream.take().map_or_else(|| OutputFile::create(&self.path), Ok)
    }
}

pub(super) struct Live<G: Simulation> {
    pub(super) session: Session<G>,
    clock: Instant,
}

impl<G: Simulation> Live<G> {
    pub(super) fn new(session: Session<G>) -> Self {
        Self { session, clock: Instant::now() }
    }

    /// Runs until there is a game, or the session is over without one.
    pub(super) fn connect(&mut self, remote: Address, console: &Console) {
        let _progress = console.spinner().with_message(format!("waiting for {remote}"));
        while self.session.game().is_none() && self.session.end().is_none() {
            self.update();
        }
    }

    /// Runs to the end whatever becomes of the file, and says whether it could be written.
    pub(super) fn play(&mut self, out: &mut Destination, console: &Console) -> Result<(), Failure> {
        let written = self.start_recording(out);
        let progress = console.spinner();
        while self.session.end().is_none() {
            self.update();
            if !progress.is_hidden() && !self.session.final_frames().is_empty() {
                let stats = self.session.stats();
                let ping = stats.ping.map(|ping| format!(", ping {} ms", ping.as_millis()));
                progress.set_message(format!("frame {}{}", stats.frames, ping.unwrap_or_default()));
            }
        }
        let file = written?;
        match self.session.record_error() {
            Some(error) => Err(Failure::io("write", file.path(), error)),
            None => file.commit(),
        }
    }

    pub(super) fn see_spectators_off(&mut self) {
        let until = Instant::now() + LINGER;
        while self.session.is_serving_spectators() && Instant::now() < until {
            self.update();
        }
    }

    fn start_recording(&mut self, out: &mut Destination) -> Result<OutputFile, Failure> {
        let mut file = out.open()?;
        self.session.record_to(file.handle()?);
        if self.session.record_error().is_none() {
            file.show_if_new()?;
        }
        Ok(file)
    }

    fn update(&mut self) {
        thread::sleep(POLL);
        self.session.update(self.clock.elapsed());
    }
}
