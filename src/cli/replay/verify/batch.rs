//! Finding replays, and working through them on every core.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::num::NonZeroUsize;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use clap::Args;

use crate::cli::{Console, Failure, escape};

/// As much as a main thread has, since content may nest deeply.
const STACK_BYTES: usize = 8 << 20;

#[derive(Args)]
pub(super) struct Batch {
    /// Replays, and folders to search for .hsr files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How many files to verify at once [default: one for each core]
    #[arg(short, long, value_name = "N", display_order = 700)]
    jobs: Option<NonZeroUsize>,
}

impl Batch {
    /// Runs `check` on each replay, and hands the results to `take` in name order. It reports the
    /// paths that cannot be read, and gives their number.
    pub(super) fn run<T: Send>(
        &self,
        console: &Console,
        check: impl Fn(&Path, File) -> io::Result<T> + Sync,
        mut take: impl FnMut(&Path, T),
    ) -> Result<u64, Failure> {
        let (mut files, mut unread) = (Vec::new(), 0);
        let mut complain = |path: &Path, error: io::Error| {
            unread += 1;
            console.note(format_args!("error: cannot read {}: {error}", escape(path.display())));
        };
        for path in &self.paths {
            for (path, error) in find_replays(path, &mut files) {
                complain(&path, error);
            }
        }
        let progress = console.progress(files.len() as u64, "replays");
        let jobs = self.jobs.or(thread::available_parallelism().ok()).map_or(1, usize::from);
        let work = |path: &Path| {
            let checked = panic::catch_unwind(AssertUnwindSafe(|| check(path, File::open(path)?)));
            checked.unwrap_or_else(|_| Err(io::Error::other("the game panicked while playing it")))
        };
        in_order(&files, jobs, work, |path, checked| {
            progress.suspend(|| match checked {
                Ok(found) => take(path, found),
                Err(error) => complain(path, error),
            });
            progress.inc(1);
        })?;
        Ok(unread)
    }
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
