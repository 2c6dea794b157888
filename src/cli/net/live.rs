//! What `peer` and `watch` share: running a session on the real clock while writing its replay.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{process, thread};

use clap::builder::NonEmptyStringValueParser;
use clap::{Args, value_parser};

use super::room::Visit;
use crate::Simulation;
use crate::cli::{Console, Failure, OutputFile};
use crate::rollback::{Phase, Session, Settings};

/// Short enough to add nothing that matters to the ping.
const POLL: Duration = Duration::from_millis(2);
/// How long spectators that are still asking get to fetch the end of a match.
const LINGER: Duration = Duration::from_secs(60);

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

#[derive(Args)]
pub(super) struct LiveArgs {
    /// The replay to write
    #[arg(short, long, value_name = "FILE")]
    pub(super) out: PathBuf,
    /// Ignore everyone who was not given the same secret
    #[arg(long, value_name = "TEXT", value_parser = NonEmptyStringValueParser::new())]
    secret: Option<String>,
    /// How long to wait for a first answer, or for the next guest [default: 20, or 300 in a room]
    #[arg(long, value_name = "SECONDS", value_parser = value_parser!(u32).range(1..))]
    wait: Option<u32>,
    /// Meet in a room of this hitstop-server, such as ws://host:7000 or wss://host
    #[arg(long, value_name = "URL")]
    pub(super) server: Option<String>,
    /// The room's code. The first peer to name it is the host [default: the server makes one]
    #[arg(long, value_name = "CODE", requires = "server")]
    pub(super) room: Option<String>,
}

impl LiveArgs {
    pub(super) fn settings(&self) -> Settings {
        Settings::new()
            .with_secret(self.secret.as_deref().unwrap_or_default())
            .with_connect_timeout(self.wait())
    }

    pub(super) fn wait(&self) -> Duration {
        // A code has to be passed on by hand.
        let usual = if self.server.is_some() { 300 } else { 20 };
        Duration::from_secs(self.wait.unwrap_or(usual).into())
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
    visit: Option<Visit>,
    clock: Instant,
}

impl<G: Simulation> Live<G> {
    /// From now on Ctrl-C leaves the session, and a second one ends the process.
    pub(super) fn new(session: Session<G>, visit: Option<Visit>) -> Self {
        // It fails if there is a handler already, which is then this one or the game's own.
        let _ = ctrlc::set_handler(|| {
            if IS_INTERRUPTED.swap(true, Ordering::Relaxed) {
                process::exit(130);
            }
        });
        Self { session, visit, clock: Instant::now() }
    }

    /// Runs until there is a game, or the session is over without one. After each update, `attend`
    /// may act in the lobby, and says what is being waited for.
    pub(super) fn connect(
        &mut self,
        console: &Console,
        mut attend: impl FnMut(&mut Session<G>) -> Result<String, Failure>,
    ) -> Result<(), Failure> {
        let progress = console.spinner();
        while self.session.game().is_none() && self.session.end().is_none() {
            self.visit.iter().try_for_each(Visit::require_a_way)?;
            self.news().for_each(|line| progress.suspend(|| console.note(line)));
            progress.set_message(attend(&mut self.session)?);
            self.update();
        }
        Ok(())
    }

    /// Runs to the end whatever becomes of the file, and says whether it could be written.
    pub(super) fn play(&mut self, out: &mut Destination, console: &Console) -> Result<(), Failure> {
        let mut written = out.open().and_then(|file| {
            self.session.record_to(file.handle()?);
            Ok((file.handle()?, file))
        });
        let (progress, mut is_shown) = (console.spinner(), false);
        while self.session.end().is_none() {
            self.update();
            if let (Ok((handle, file)), false) = (&mut written, is_shown) {
                is_shown = handle.metadata().is_ok_and(|so_far| so_far.len() > 0);
                is_shown.then(|| file.show_if_new()).transpose()?;
            }
            self.session.notes().iter().for_each(|note| progress.suspend(|| console.note(note)));
            self.news().for_each(|line| progress.suspend(|| console.note(line)));
            if !progress.is_hidden() {
                progress.set_message(self.activity());
            }
        }
        let (_, file) = written?;
        match self.session.record_error() {
            Some(error) => file.commit_after(error, self.session.replay()),
            None => file.commit(),
        }
    }

    pub(super) fn see_spectators_off(&mut self) {
        let until = Instant::now() + LINGER;
        let is_patient = || Instant::now() < until && !IS_INTERRUPTED.load(Ordering::Relaxed);
        while self.session.is_serving_spectators() && is_patient() {
            self.update();
        }
    }

    fn news(&mut self) -> impl Iterator<Item = String> {
        self.visit.iter_mut().flat_map(Visit::news)
    }

    fn activity(&self) -> String {
        let stats = self.session.stats();
        let detail = match (self.session.waiting(), stats.ping) {
            _ if self.session.phase() == Phase::CatchingUp => ", catching up".into(),
            (Some(it), _) => format!(", waiting {} s for {}", it.remaining.as_secs(), it.player),
            (None, Some(ping)) => format!(", ping {} ms", ping.as_millis()),
            (None, None) => String::new(),
        };
        format!("frame {}{detail}", stats.frames)
    }

    fn update(&mut self) {
        thread::sleep(POLL);
        match IS_INTERRUPTED.load(Ordering::Relaxed) {
            true => self.session.leave(),
            false => self.session.update(self.clock.elapsed()),
        }
    }
}
