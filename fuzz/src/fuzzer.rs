//! The settings of a search, and its course: saved cases, runs, shrinking.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use hitstop_core::{Behaviour, Content, Input, Setup, Simulation};
use hitstop_replay::Replay;

use crate::draw::{Deck, Recording};
use crate::failure::{Origin, story};
use crate::search::{Limits, Search};
use crate::shrink::{Evidence, diagnose, shrink};
use crate::trial::{Checks, Program, Subject, Trial, is_second_process, record, serve_if_asked};
use crate::watch::{catch, watched};
use crate::{Case, Check, Error, Failure, Progress, Report, SecondProcess};

/// The runs of a search that has no other limit.
const DEFAULT_RUNS: u64 = 100;

/// A search for inputs and schedules under which a game is not deterministic.
///
/// In a test, end with [`assert_passes`](Self::assert_passes). Elsewhere, [`run`](Self::run) it.
#[must_use]
pub struct Fuzzer<G: Simulation> {
    subject: Arc<Subject<G>>,
    deck: Deck,
    limits: Limits,
    jobs: Option<NonZero<usize>>,
    skipped: Vec<Check>,
    pub(crate) second_process: Option<SecondProcess>,
    other_build: Option<Program>,
    pub(crate) cases: Vec<(PathBuf, Case)>,
    pub(crate) out: PathBuf,
    hang_timeout: Duration,
    shrink_time: Duration,
}

impl<G: Simulation> Fuzzer<G> {
    /// A fuzzer for this content, with every default.
    pub fn new(content: Content) -> Result<Self, Error> {
        Ok(Self {
            subject: Arc::new(Subject::load(content)?),
            deck: Deck { seed: 1, setup: Setup::default(), max_frames: 3600, recordings: vec![] },
            limits: Limits::default(),
            jobs: None,
            skipped: Vec::new(),
            second_process: None,
            other_build: None,
            cases: Vec::new(),
            out: "fuzz-failures".into(),
            hang_timeout: Duration::from_secs(10),
            shrink_time: Duration::from_secs(60),
        })
    }

    /// Sets the seed that decides every run. The default is 1.
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.deck.seed = seed;
        self
    }

    /// Stops after this many runs. A search without any limit has 100.
    pub fn with_runs(mut self, runs: u64) -> Self {
        self.limits.runs = Some(runs);
        self
    }

    /// Stops with the run that brings the [frames of live play](Report::frames) to this many.
    pub fn with_total_frames(mut self, frames: u64) -> Self {
        self.limits.frames = Some(frames);
        self
    }

    /// Starts no further run after this long.
    pub fn with_time_limit(mut self, limit: Duration) -> Self {
        self.limits.time = Some(limit);
        self
    }

    /// Sets the most frames in one run. The default is 3,600.
    pub fn with_run_frames(mut self, frames: u32) -> Self {
        self.deck.max_frames = frames.max(1);
        self
    }

    /// Sets the number of threads. The default is one for each core.
    pub fn with_jobs(mut self, jobs: NonZero<usize>) -> Self {
        self.jobs = Some(jobs);
        self
    }

    /// Starts every match from this setup. Each run still draws its own seed, its picks if there
    /// are none, and now and then an endless match.
    pub fn with_setup(mut self, setup: Setup) -> Self {
        self.deck.setup = setup;
        self
    }

    /// Leaves a check out, such as [`Check::Fault`] for content that is meant to fill a pool. A
    /// panic or a hang is a failure all the same.
    pub fn without(mut self, check: Check) -> Self {
        self.skipped.push(check);
        self
    }

    /// Says how to start the second process, without which [`run`](Self::run) leaves out
    /// [`Check::Process`].
    pub fn with_second_process(mut self, how: SecondProcess) -> Self {
        self.second_process = Some(how);
        self
    }

    /// Adds [`Check::Against`]: every run is also played by another build of the game. `command`
    /// is a program and its arguments, and must lead to a call of this method or of
    /// [`run`](Self::run) on a fuzzer for the same game.
    ///
    /// It is started once now, with its standard error shown. If it is from before this fuzzer's
    /// [`behaviour`](Self::behaviour), both play under the latest that it knows.
    pub fn with_other_build(
        mut self,
        command: impl IntoIterator<Item = impl Into<OsString>>,
    ) -> Result<Self, Error> {
        serve_if_asked::<G>();
        if is_second_process() {
            return Ok(self);
        }
        let program = Program::other_build(command.into_iter().map(Into::into))?;
        let latest = program.latest_behaviour::<G>()?;
        if latest < self.behaviour() {
            let content = self.subject.content.clone().with_behaviour(latest);
            self.subject = Arc::new(Subject::load(content)?);
        }
        self.other_build = Some(program);
        Ok(self)
    }

    /// Sets how long a call into the game may take. The default is 10 seconds.
    pub fn with_hang_timeout(mut self, timeout: Duration) -> Self {
        self.hang_timeout = timeout;
        self
    }

    /// Sets how long shrinking may take. The default is a minute.
    pub fn with_shrink_time(mut self, limit: Duration) -> Self {
        self.shrink_time = limit;
        self
    }

    /// Sets the folder where [`assert_passes`](Self::assert_passes) saves a failure. The default
    /// is `fuzz-failures`.
    pub fn with_output_folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.out = folder.into();
        self
    }

    /// Adds a saved case, or every `.json` file in a folder, to be played before any run.
    pub fn with_cases(mut self, path: impl AsRef<Path>) -> Result<Self, Error> {
        for path in files(path.as_ref(), "json")? {
            let case = Case::read(&path)?;
            case.validate::<G>(self.subject.players).map_err(|cause| unusable(&path, cause))?;
            self.cases.push((path, case));
        }
        Ok(self)
    }

    /// Adds a replay, or every `.hsr` file in a folder. A third of the runs that are not steered
    /// then play mutations of their inputs, under this fuzzer's content.
    pub fn with_replays(mut self, path: impl AsRef<Path>) -> Result<Self, Error> {
        for path in files(path.as_ref(), "hsr")? {
            let file = File::open(&path).map_err(Error::file(&path))?;
            let replay = Replay::read(file).map_err(|cause| unusable(&path, cause))?;
            let recording = self.recording(&replay).map_err(|cause| unusable(&path, cause))?;
            self.deck.recordings.push(Arc::new(recording));
        }
        Ok(self)
    }

    /// The compiled content.
    pub fn rules(&self) -> &G::Rules {
        &self.subject.rules
    }

    /// The behaviour version that it plays under.
    pub fn behaviour(&self) -> Behaviour {
        self.subject.content.behaviour()
    }

    /// Plays the saved cases and then the runs, and shrinks the first failure. It writes no file.
    pub fn run(&self) -> Result<Report, Error> {
        self.run_with_progress(|_| {})
    }

    /// As [`run`](Self::run), and calls `progress` on this thread many times a second.
    pub fn run_with_progress(&self, mut progress: impl FnMut(Progress)) -> Result<Report, Error> {
        serve_if_asked::<G>();
        let checks = self.checks();
        let mut report =
            Report { seed: self.deck.seed, checks: checks.enabled.clone(), ..Report::default() };
        for (path, case) in &self.cases {
            report.cases += 1;
            let failure = self.play_case(case, Origin::File(path.clone()));
            report.failure = failure.map_err(|error| match error {
                Error::Build(cause) => unusable(path, cause),
                other => other,
            })?;
            if report.failure.is_some() {
                return Ok(report);
            }
        }
        let tally = self.search(checks).run(&mut progress)?;
        (report.runs, report.frames) = (tally.runs, tally.frames);
        if tally.runs > 0 {
            report.unreached = G::features(self.rules());
            report.unreached.retain(|feature| !tally.reached.contains(feature));
        }
        if let Some(evidence) = tally.failure {
            progress(Progress { runs: tally.runs, frames: tally.frames, shrinking: true });
            report.failure = Some(self.shrunk(evidence, tally.runs - 1)?);
        }
        Ok(report)
    }

    /// Plays one case for every check, and returns its failure, unshrunk, if it has one.
    pub fn check(&self, case: &Case) -> Result<Option<Failure>, Error> {
        serve_if_asked::<G>();
        case.validate::<G>(self.subject.players).map_err(Error::Unusable)?;
        self.play_case(case, Origin::Caller)
    }

    fn recording(&self, replay: &Replay) -> Result<Recording, String> {
        let header = replay.header();
        if header.game != G::NAME {
            return Err(format!("it is a replay of {:?}, not of {:?}", header.game, G::NAME));
        }
        let (players, expected) = (header.players.len(), self.subject.players);
        if players != expected {
            return Err(format!("it has {players} players, and the content has {expected}"));
        }
        let row = |frame| replay.inputs::<G::Input>(frame).map(Input::to_bits).collect();
        Ok(Recording {
            setup: header.setup.clone(),
            inputs: (0..replay.frames()).map(row).collect(),
        })
    }

    fn checks(&self) -> Checks {
        let second_process = self.second_process.clone().filter(|_| !is_second_process());
        let mut programs = BTreeMap::new();
        programs.extend(second_process.map(|how| (Check::Process, Program::Again(how))));
        programs.extend(self.other_build.clone().map(|program| (Check::Against, program)));
        let applies = |check: &Check| match check {
            Check::Panic | Check::Hang => true,
            Check::Process | Check::Against if !programs.contains_key(check) => false,
            Check::Symmetry if G::mirror().is_none() => false,
            _ => !self.skipped.contains(check),
        };
        Checks { enabled: Check::EVERY.iter().copied().filter(applies).collect(), programs }
    }

    fn search(&self, checks: Checks) -> Search<G> {
        let mut limits = self.limits;
        if limits.frames.is_none() && limits.time.is_none() {
            limits.runs.get_or_insert(DEFAULT_RUNS);
        }
        let jobs = self.jobs.or_else(|| thread::available_parallelism().ok());
        Search {
            subject: Arc::clone(&self.subject),
            checks,
            deck: self.deck.clone(),
            limits,
            jobs: jobs.map_or(1, NonZero::get),
            hang_timeout: self.hang_timeout,
        }
    }

    fn play_case(&self, case: &Case, origin: Origin) -> Result<Option<Failure>, Error> {
        let copy = case.clone();
        let finding = match self.on_trial(move |mut trial| diagnose(&mut trial, &copy))? {
            Ok(finding) => finding?,
            Err(hang) => Some(hang),
        };
        let evidence = finding.map(|finding| Evidence { case: case.clone(), finding });
        evidence.map(|evidence| self.failure(evidence, origin)).transpose()
    }

    fn shrunk(&self, evidence: Evidence, run: u64) -> Result<Failure, Error> {
        let frames = evidence.finding.frame.map_or(0, |frame| frame + 1);
        // Every attempt that hung would cost the time-out, and a thread that cannot be stopped.
        if evidence.finding.check == Check::Hang {
            return self.failure(evidence.trimmed(), Origin::Run { run, frames, repeatable: true });
        }
        let best = Arc::new(Mutex::new(evidence));
        let (shared, limit) = (Arc::clone(&best), self.shrink_time);
        let repeatable = self.on_trial(move |trial| shrink(trial, &shared, limit))?;
        let origin = Origin::Run { run, frames, repeatable: repeatable.unwrap_or(Ok(true))? };
        let best = best.lock().unwrap_or_else(PoisonError::into_inner).clone();
        self.failure(best.trimmed(), origin)
    }

    /// Adds what only the game can supply, as far as it is fit to.
    fn failure(&self, evidence: Evidence, origin: Origin) -> Result<Failure, Error> {
        let Evidence { case, finding } = evidence;
        let fatal = matches!(finding.check, Check::Panic | Check::Hang);
        let playable = match fatal && !finding.during.plays_again() {
            true => finding.frame,
            false => Some(case.frames.len()),
        };
        let copy = case.clone();
        let told = playable.map(|frames| {
            self.on_trial(move |Trial { subject, probe, .. }| {
                let replay = catch(|| record(subject, &copy.setup, &copy.frames[..frames], probe));
                let story =
                    catch(|| story(&copy, G::new(&subject.rules, &copy.setup).ok().as_ref()));
                (story.ok(), replay.ok().and_then(Result::ok))
            })
        });
        let (told, replay) = told.transpose()?.and_then(Result::ok).unwrap_or_default();
        let story = told.unwrap_or_else(|| story::<G>(&case, None));
        Ok(Failure { finding, case, origin, story, replay })
    }

    /// Runs `job` under a watchdog.
    fn on_trial<T: Send + 'static>(
        &self,
        job: impl FnOnce(Trial<'_, G>) -> T + Send + 'static,
    ) -> Result<Result<T, crate::failure::Finding>, Error> {
        let (subject, checks) = (Arc::clone(&self.subject), self.checks());
        watched(self.hang_timeout, move |probe| job(Trial::new(&subject, &checks, probe)))
    }
}

/// The file at `path`, or the folder's files of one kind in name order.
fn files(path: &Path, extension: &str) -> Result<Vec<PathBuf>, Error> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let entries = fs::read_dir(path).and_then(|all| all.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = entries.map_err(Error::file(path))?;
    paths.retain(|path| path.extension().is_some_and(|e| e.eq_ignore_ascii_case(extension)));
    paths.sort();
    match paths.is_empty() {
        true => Err(unusable(path, format!("the folder has no .{extension} file"))),
        false => Ok(paths),
    }
}

fn unusable(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::Unusable(format!("{}: {cause}", path.display()))
}
