//! `verify`.

use std::any::Any;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::num::NonZeroUsize;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError, mpsc};
use std::thread;

use clap::Args;

use super::open::{Tee, Trust};
use super::report::{ReportJson, count, verdict_text};
use crate::cli::{Console, Failure, Games, Job, Status, escape, read_content};
use crate::replay::{Ending, Header, ReadError, Report, Verdict, VerifyOptions};
use crate::{BuildError, Content, Digest, Simulation};

/// As much as a main thread has, since content may nest deeply.
const STACK_BYTES: usize = 8 << 20;

#[derive(Args)]
pub(in crate::cli) struct Arguments {
    /// Replays, and folders to search for .hsr files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Accept only replays that were played under this content's rules
    #[arg(long, value_name = "PATH")]
    content: Option<PathBuf>,
    /// Also fail a match that was abandoned, desynced or begun from a declared state
    #[arg(long)]
    require_result: bool,
    /// How many files to verify at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    trust: Trust,
}

impl Arguments {
    pub(super) fn run<S: Games>(self, console: &Console) -> Result<Status, Failure> {
        let checker = Checker {
            pin: self.content.as_deref().map(pin::<S>).transpose()?,
            trust: self.trust,
            options: Mutex::default(),
        };
        let mut tally = Tally { require_result: self.require_result, ..Tally::default() };
        let mut files = Vec::new();
        for path in &self.paths {
            for (path, error) in find_replays(path, &mut files) {
                tally.add(console, &path, Err(error));
            }
        }
        let progress = console.progress(files.len() as u64, "replays");
        let jobs = self.jobs.or(thread::available_parallelism().ok()).map_or(1, usize::from);
        let print = |path: &Path, checked| {
            progress.suspend(|| tally.add(console, path, checked));
            progress.inc(1);
        };
        in_order(&files, jobs, |path| checker.check::<S>(path), print)?;
        drop(progress);
        Ok(tally.finish(console))
    }
}

/// The game and rules id of `--content`.
fn pin<S: Games>(path: &Path) -> Result<(&'static str, Digest), Failure> {
    struct Pin<'a>(&'a Content);
    impl Job for Pin<'_> {
        type Output = Result<(&'static str, Digest), BuildError>;
        fn run<G: Simulation>(self) -> Self::Output {
            G::load(self.0).map(|rules| (G::NAME, G::rules_id(&rules)))
        }
    }
    let content = read_content(path)?;
    S::for_content(&content, Pin(&content)).map_err(Failure::finding)
}

/// Adds `path`, or the replays under it in name order, and returns what could not be searched.
fn find_replays(path: &Path, files: &mut Vec<PathBuf>) -> Vec<(PathBuf, io::Error)> {
    if !path.is_dir() {
        files.push(path.to_owned());
        return Vec::new();
    }
    let (mut folders, mut found, mut errors) = (vec![path.to_owned()], Vec::new(), Vec::new());
    while let Some(folder) = folders.pop() {
        if let Err(error) = list(&folder, &mut folders, &mut found) {
            errors.push((folder, error));
        }
    }
    if found.is_empty() && errors.is_empty() {
        errors.push((path.to_owned(), io::Error::other("the folder has no .hsr files")));
    }
    found.sort();
    files.append(&mut found);
    errors
}

/// Links to folders are not followed, so that a loop ends, and pipes are left out, as opening one
/// can wait for ever. A broken link stays in, to be reported.
fn list(folder: &Path, folders: &mut Vec<PathBuf>, found: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let path = entry.path();
        if entry.file_type()?.is_dir() {
            folders.push(path);
        } else if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("hsr"))
            && (path.is_file() || !path.exists())
        {
            found.push(path);
        }
    }
    Ok(())
}

/// Runs `work` on up to `jobs` threads, and hands each result to `take` in the files' order.
fn in_order<T: Send>(
    files: &[PathBuf],
    jobs: usize,
    work: impl Fn(&Path) -> T + Sync,
    mut take: impl FnMut(&Path, T),
) -> Result<(), Failure> {
    if jobs.min(files.len()) <= 1 {
        files.iter().for_each(|file| take(file, work(file)));
        return Ok(());
    }
    let next = AtomicUsize::new(0);
    let claim = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&index| index < files.len());
    thread::scope(|scope| {
        let (sender, results) = mpsc::channel();
        for started in 0..jobs.min(files.len()) {
            let (sender, work) = (sender.clone(), &work);
            let worker = move || {
                std::iter::from_fn(claim).all(|at| sender.send((at, work(&files[at]))).is_ok())
            };
            match thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, worker) {
                Ok(_) => {}
                Err(_) if started > 0 => break,
                Err(error) => return Err(Failure::could_not_run(format!("no thread: {error}"))),
            }
        }
        drop(sender);
        let (mut early, mut due) = (BTreeMap::new(), 0);
        for (index, result) in results {
            early.insert(index, result);
            while let Some(result) = early.remove(&due) {
                take(&files[due], result);
                due += 1;
            }
        }
        Ok(())
    })
}

struct Checker {
    pin: Option<(&'static str, Digest)>,
    trust: Trust,
    /// Each game's [`VerifyOptions`], shared so that the same content is compiled once.
    options: Mutex<BTreeMap<&'static str, Box<dyn Any + Send>>>,
}

impl Checker {
    fn check<S: Games>(&self, path: &Path) -> io::Result<Report> {
        let mut source = Tee::new(File::open(path)?);
        let header = match Header::read(&mut source) {
            Ok(header) => header,
            Err(ReadError::Rejected(rejection)) => return Ok(rejection.into()),
            Err(error) => return Err(io::Error::other(error)),
        };
        let game = self.pin.map_or(header.game.as_str(), |(game, _)| game);
        let job = Check { checker: self, source: &mut source.rewind() };
        let checked = panic::catch_unwind(AssertUnwindSafe(|| S::for_name(game, job)));
        checked.unwrap_or_else(|_| Err(io::Error::other("the game panicked while playing it")))
    }

    fn options<G: Simulation>(&self) -> VerifyOptions<G> {
        let mut games = self.options.lock().unwrap_or_else(PoisonError::into_inner);
        let options = games.entry(G::NAME).or_insert_with(|| {
            let options = VerifyOptions::<G>::new().with_trusted(self.trust.trusted);
            Box::new(self.pin.into_iter().fold(options, |it, (_, id)| it.with_rules_id(id)))
        });
        options.downcast_ref::<VerifyOptions<G>>().expect("games have distinct names").clone()
    }
}

struct Check<'a> {
    checker: &'a Checker,
    source: &'a mut dyn Read,
}

impl Job for Check<'_> {
    type Output = io::Result<Report>;

    fn run<G: Simulation>(self) -> Self::Output {
        self.checker.options::<G>().verify(self.source)
    }
}

/// Prints each file's line, and counts for the summary.
#[derive(Default)]
struct Tally {
    require_result: bool,
    verdicts: BTreeMap<Verdict, u64>,
    unrankable: u64,
    unread: u64,
    frames: u64,
}

impl Tally {
    fn add(&mut self, console: &Console, path: &Path, checked: io::Result<Report>) {
        let name = escape(path.display());
        let report = match checked {
            Ok(report) => report,
            Err(error) => {
                self.unread += 1;
                return console.note(format_args!("error: cannot read {name}: {error}"));
            }
        };
        *self.verdicts.entry(report.verdict).or_default() += 1;
        self.frames += u64::from(report.frames);
        let (mut object, mut text) = (ReportJson::new(path, &report), verdict_text(&report));
        if self.require_result && report.is_valid() && report.rankable_result().is_none() {
            self.unrankable += 1;
            let cause = match report.ending {
                Some(ending) if ending != Ending::Result => ending.to_string(),
                _ => "it starts from a declared state".into(),
            };
            let message = object.message.insert(format!("it has no result to rank: {cause}"));
            text += &format!("\n  {message}");
        }
        console.result(&object, format_args!("{name}: {text}"));
    }

    fn finish(self, console: &Console) -> Status {
        let files = self.verdicts.values().sum::<u64>() + self.unread;
        if files > 1 {
            let verdicts = self.verdicts.iter().map(|(verdict, &files)| (files, verdict.name()));
            let others = [(self.unread, "unreadable"), (self.unrankable, "with no result to rank")];
            let parts = verdicts.chain(others).filter(|&(files, _)| files > 0);
            let parts: Vec<_> = parts.map(|(files, what)| format!("{files} {what}")).collect();
            let frames = count(self.frames, "frame");
            console.text(format_args!("{files} replays, {frames}: {}", parts.join(", ")));
        }
        let all_valid = self.verdicts.keys().all(|&verdict| verdict == Verdict::Valid);
        match self.unread {
            0 => Status::finding_if(!all_valid || self.unrankable > 0),
            _ => Status::CouldNotRun,
        }
    }
}
