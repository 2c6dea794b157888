//! What `peer` and `watch` share: running a session on the real clock while writing its replay.

use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant};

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
    #[arg(long, value_name = "TEXT")]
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

    /// Runs to the end, and says whether the replay could be written.
    pub(super) fn play(&mut self, mut file: OutputFile, console: &Console) -> Result<(), Failure> {
        self.session.record_to(file.handle()?);
        if self.session.record_error().is_none() {
            file.show_if_new()?;
        }
        let progress = console.spinner();
        while self.session.end().is_none() {
            self.update();
            if !progress.is_hidden() && !self.session.final_frames().is_empty() {
                let stats = self.session.stats();
                let ping = stats.ping.map(|ping| format!(", ping {} ms", ping.as_millis()));
                progress.set_message(format!("frame {}{}", stats.frames, ping.unwrap_or_default()));
            }
        }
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

    fn update(&mut self) {
        thread::sleep(POLL);
        self.session.update(self.clock.elapsed());
    }
}
