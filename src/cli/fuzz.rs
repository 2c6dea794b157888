//! `fuzz`.

use std::env;
use std::ffi::{OsStr, OsString};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Subcommand};
use indicatif::ProgressStyle;
use serde_json::{Value, json};

use super::{Console, Failure, Games, Job, MatchArgs, Status};
use crate::fuzz::{self, Check, Fuzzer, Progress, Report, Saved, SecondProcess};
use crate::{Content, Simulation};

#[derive(Subcommand)]
pub(super) enum Command {
    /// Search for inputs and rollbacks under which the game is not deterministic
    #[command(after_help = "Without a limit, there are 100 runs. A failure is shrunk and saved.

Example:
  hitstop fuzz --seed 7 --seconds 60
  hitstop fuzz --against \"qemu-arm path/to/another/build\"")]
    Fuzz(FuzzArgs),
}

#[derive(Args)]
pub(super) struct FuzzArgs {
    /// Decides every run
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// A folder or a file of content, instead of the built-in game
    #[arg(long, value_name = "PATH")]
    content: Option<PathBuf>,
    /// Each player's character, in order, instead of a draw for each run
    #[arg(long, value_name = "A,B", value_delimiter = ',', num_args = 1..)]
    characters: Vec<String>,
    /// Stop after this many runs
    #[arg(long, value_name = "N")]
    runs: Option<NonZero<u64>>,
    /// Start no further run after this many seconds
    #[arg(long, value_name = "N")]
    seconds: Option<NonZero<u64>>,
    /// Stop after this many frames of live play in all
    #[arg(long, value_name = "N")]
    total_frames: Option<NonZero<u64>>,
    /// The most frames in one run [default: 3600]
    #[arg(long, value_name = "N")]
    run_frames: Option<NonZero<u32>>,
    /// Play a saved case, or a folder of them; runs follow only if a limit is given
    #[arg(long, value_name = "PATH")]
    case: Vec<PathBuf>,
    /// Also play mutations of a replay, or of a folder of them
    #[arg(long, value_name = "PATH")]
    replay: Vec<PathBuf>,
    /// Compare every run with another build of this program, which this command line starts
    #[arg(long, value_name = "COMMAND")]
    against: Option<String>,
    /// Checks to leave out
    #[arg(long, value_name = "CHECK", value_delimiter = ',', value_parser = optional_checks())]
    skip: Vec<Check>,
    /// How many seconds a call into the game may take [default: 10]
    #[arg(long, value_name = "N")]
    hang_seconds: Option<NonZero<u64>>,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Where to save a failure
    #[arg(long, value_name = "DIR", default_value = "fuzz-failures")]
    out: PathBuf,
}

fn optional_checks() -> impl TypedValueParser<Value = Check> {
    let optional = Check::ALL.iter().filter(|check| !matches!(check, Check::Panic | Check::Hang));
    PossibleValuesParser::new(optional.map(|check| check.name())).try_map(|name| name.parse())
}

impl Command {
    pub(super) fn run<S: Games>(self, console: &Console) -> Result<Status, Failure> {
        let Self::Fuzz(args) = self;
        let content = args.start().content::<S>()?;
        let report = S::for_content(&content, Search { args: &args, content: &content, console })?;
        match &report.failure {
            None => console.result(&to_json(&report, None), &report),
            Some(failure) => args.tell_failure(&report, failure, console),
        }
        Ok(Status::finding_if(report.failure.is_some()))
    }
}

struct Search<'a> {
    args: &'a FuzzArgs,
    content: &'a Content,
    console: &'a Console,
}

impl Job for Search<'_> {
    type Output = Result<Report, Failure>;

    fn run<G: Simulation>(self) -> Self::Output {
        let fuzzer = self.args.fuzzer::<G>(self.content)?;
        if fuzzer.behaviour() != self.content.behaviour() {
            let shared = fuzzer.behaviour();
            self.console.note(format_args!(
                "note: both builds play behaviour {shared}, the other's latest"
            ));
        }
        let style = ProgressStyle::with_template("{spinner} {elapsed} {msg}");
        let bar = self.console.progress(0, "").with_style(style.expect("the template is valid"));
        let show = |Progress { runs, frames, shrinking, .. }| {
            let of = self.args.runs.map(|most| format!(" of {most}")).unwrap_or_default();
            let doing = if shrinking { "; shrinking a failure" } else { "" };
            bar.set_message(format!("{runs}{of} runs, {frames} frames{doing}"));
        };
        bar.enable_steady_tick(Duration::from_millis(120));
        fuzzer.run_with_progress(show).map_err(Failure::could_not_run)
    }
}

impl FuzzArgs {
    fn start(&self) -> MatchArgs {
        let (content, characters) = (self.content.clone(), self.characters.clone());
        MatchArgs { seed: self.seed, content, characters, frames: None, labels: Vec::new() }
    }

    fn fuzzer<G: Simulation>(&self, content: &Content) -> Result<Fuzzer<G>, Failure> {
        let (_, setup) = self.start().load::<G>(content)?;
        let mut fuzzer = Fuzzer::new(content.clone())
            .map_err(Failure::finding)?
            .with_seed(self.seed)
            .with_setup(setup)
            .with_second_process(SecondProcess::this_program());
        fuzzer = self.skip.iter().fold(self.limit(fuzzer), |fuzzer, &check| fuzzer.without(check));
        if let Some(jobs) = self.jobs.and_then(|jobs| NonZero::new(jobs.into())) {
            fuzzer = fuzzer.with_jobs(jobs);
        }
        if let Some(line) = &self.against {
            let command = self.other_build(line)?;
            fuzzer = fuzzer.with_other_build(command).map_err(Failure::could_not_run)?;
        }
        (self.case.iter().try_fold(fuzzer, Fuzzer::with_cases))
            .and_then(|fuzzer| self.replay.iter().try_fold(fuzzer, Fuzzer::with_replays))
            .map_err(Failure::could_not_run)
    }

    /// The words of `--against`, and then those that lead the other build to the same fuzzer.
    fn other_build(&self, line: &str) -> Result<Vec<OsString>, Failure> {
        let unreadable =
            || Failure::could_not_run("--against needs a command line whose quotes are closed");
        let words = shlex::split(line).filter(|words| !words.is_empty()).ok_or_else(unreadable)?;
        let mut command: Vec<OsString> = words.into_iter().map(Into::into).collect();
        // A build of some other game searches instead of answering, and is to be done soon.
        command.extend(["fuzz", "--runs=1", "--run-frames=1"].map(OsString::from));
        if let Some(path) = &self.content {
            command.push([OsStr::new("--content="), path.as_os_str()].into_iter().collect());
        }
        Ok(command)
    }

    fn limit<G: Simulation>(&self, mut fuzzer: Fuzzer<G>) -> Fuzzer<G> {
        if !self.case.is_empty() && self.runs.or(self.seconds).or(self.total_frames).is_none() {
            fuzzer = fuzzer.with_runs(0);
        }
        if let Some(runs) = self.runs {
            fuzzer = fuzzer.with_runs(runs.get());
        }
        if let Some(seconds) = self.seconds {
            fuzzer = fuzzer.with_time_limit(Duration::from_secs(seconds.get()));
        }
        if let Some(frames) = self.total_frames {
            fuzzer = fuzzer.with_total_frames(frames.get());
        }
        if let Some(frames) = self.run_frames {
            fuzzer = fuzzer.with_run_frames(frames.get());
        }
        if let Some(seconds) = self.hang_seconds {
            fuzzer = fuzzer.with_hang_timeout(Duration::from_secs(seconds.get()));
        }
        fuzzer
    }

    /// Saves a new failure. One that cannot be saved is printed whole, so that it is not lost.
    fn tell_failure(&self, report: &Report, failure: &fuzz::Failure, console: &Console) {
        if failure.case_file().is_some() {
            return console.result(&to_json(report, None), failure);
        }
        let saved = match failure.save(&self.out) {
            Ok(saved) => saved,
            Err(error) => {
                console.result(&to_json(report, None), failure);
                let case = failure.case().to_json();
                return console.note(format_args!("error: cannot save this case: {error}\n{case}"));
            }
        };
        let rerun = self.rerun_command(&saved.case);
        let mut text = format!("{failure}\n\nRerun: {rerun}");
        if let Some(replay) = &saved.replay {
            let page = replay.with_extension("html");
            text += &format!("\nView:  {} view {} -o {}", program(), quote(replay), quote(page));
        }
        console.result(&to_json(report, Some((&saved, &rerun))), text);
    }

    fn rerun_command(&self, case: &Path) -> String {
        let mut words = vec![program(), "fuzz".to_owned()];
        words.extend(self.content.iter().map(|path| format!("--content={}", quote(path))));
        words.extend(self.against.iter().map(|line| format!("--against={}", quote(line))));
        words.extend(self.skip.iter().map(|check| format!("--skip={check}")));
        words.extend(self.hang_seconds.map(|seconds| format!("--hang-seconds={seconds}")));
        words.push(format!("--case={}", quote(case)));
        words.join(" ")
    }
}

/// This program, as it was called.
fn program() -> String {
    quote(env::args_os().next().unwrap_or_default())
}

fn quote(word: impl AsRef<OsStr>) -> String {
    let word = word.as_ref().to_string_lossy();
    shlex::try_quote(&word).map_or_else(|_| word.to_string(), Into::into)
}

fn to_json(report: &Report, saved: Option<(&Saved, &str)>) -> Value {
    let failure = report.failure.as_ref().map(|failure| {
        let case = saved.map(|(saved, _)| saved.case.as_path()).or(failure.case_file());
        let replay = saved.and_then(|(saved, _)| saved.replay.as_deref());
        json!({
            "check": failure.check(),
            "frame": failure.frame(),
            "message": failure.message(),
            "fields": failure.fields(),
            "frames": failure.case().frames(),
            "case": case.map(Path::to_string_lossy),
            "replay": replay.map(Path::to_string_lossy),
            "rerun": saved.map(|(_, rerun)| rerun),
        })
    });
    json!({
        "seed": report.seed,
        "cases": report.cases,
        "runs": report.runs,
        "frames": report.frames,
        "checks": report.checks,
        "unreached": report.unreached,
        "failure": failure,
    })
}
