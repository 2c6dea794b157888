//! `demo`.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::{Args, value_parser};
use serde_json::json;

use super::loopback::Loopback;
use super::summary::{Summary, require_finished};
use crate::cli::replay::{ReportJson, clock, count, verdict_text};
use crate::cli::{Console, Failure, Games, Job, MatchArgs, OutputFile, Status, escape};
use crate::replay::{Report, VerifyOptions};
use crate::rollback::{Conditions, Link, Session, SessionEnd, Settings};
use crate::{Content, Player, Rng, Setup, Simulation};

/// How often, in simulated time, each session is updated.
const STEP: Duration = Duration::from_millis(2);

#[derive(Args)]
pub(in crate::cli) struct Arguments {
    /// The folder for p1.hsr and p2.hsr
    #[arg(short, long, value_name = "DIR", default_value = ".")]
    out: PathBuf,
    /// The delay each way, in simulated time
    #[arg(long, value_name = "N", default_value_t = 80, value_parser = value_parser!(u32).range(..=1000))]
    latency_ms: u32,
    /// How many datagrams in a hundred are lost
    #[arg(long, value_name = "PERCENT", default_value = "5", value_parser = percent)]
    loss: f64,
    #[command(flatten)]
    start: MatchArgs,
}

impl Arguments {
    pub(super) fn run<S: Games>(self, console: &Console) -> Result<Status, Failure> {
        let content = self.start.content::<S>()?;
        S::for_content(&content, Demo { arguments: self, content: &content, console })
    }
}

struct Demo<'a> {
    arguments: Arguments,
    content: &'a Content,
    console: &'a Console,
}

impl Job for Demo<'_> {
    type Output = Result<Status, Failure>;

    fn run<G: Simulation>(self) -> Self::Output {
        let Arguments { out, latency_ms, loss, start } = &self.arguments;
        let (rules, setup) = start.load::<G>(self.content)?;
        let sessions = self.connect::<G>(&rules, &setup)?;
        fs::create_dir_all(out).map_err(|error| Failure::io("make", out, &error))?;
        let paths = ["p1.hsr", "p2.hsr"].map(|name| tidy(out.join(name)));
        let files = [OutputFile::create(&paths[0])?, OutputFile::create(&paths[1])?];

        self.console.text(format_args!(
            "Bots play over two GGRS sessions on loopback UDP, with {latency_ms} ms each way and \
             {loss}% loss.\n"
        ));
        let started = Instant::now();
        let sessions = self.play(sessions);
        let took = started.elapsed();
        let is_absent = |it: &Session<G>| matches!(it.end(), Some(SessionEnd::Absent(_)));
        if sessions.iter().any(is_absent) {
            return Err(Failure::finding("the peers never reached each other: lower --loss"));
        }

        let summaries =
            [Summary::new(&sessions[0], &paths[0])?, Summary::new(&sessions[1], &paths[1])?];
        for (file, session) in files.into_iter().zip(&sessions) {
            file.commit_with(session.replay())?;
        }
        let options = VerifyOptions::<G>::new().with_trusted(true);
        let reports = [verify(&options, &paths[0])?, verify(&options, &paths[1])?];
        let is_same = reports.iter().all(Report::is_valid)
            && (reports[0].frames, reports[0].final_hash)
                == (reports[1].frames, reports[1].final_hash);
        self.print_match(&summaries, G::tick_rate(&rules), took);
        self.print_replays(&summaries, &reports, is_same);
        // Both are judged, so that each writes its report of a desync.
        let [first, second] = [0, 1].map(|index| require_finished(&sessions[index], &paths[index]));
        first.and(second).map(|()| Status::finding_if(!is_same))
    }
}

impl Demo<'_> {
    fn connect<G: Simulation>(
        &self,
        rules: &G::Rules,
        setup: &Setup,
    ) -> Result<[Session<G>; 2], Failure> {
        let Arguments { latency_ms, loss, start, .. } = &self.arguments;
        let players: Vec<_> = Player::all(G::players(rules)).collect();
        if players.len() < 2 {
            return Err(Failure::could_not_run("netplay needs two players, and the game has one"));
        }
        let conditions = Conditions::new()
            .with_latency(Duration::from_millis((*latency_ms).into()))
            .with_loss_percent(*loss);
        // Wide enough for the latency and a few losses in a row.
        let window = (latency_ms * G::tick_rate(rules)).div_ceil(1000) + 3;
        let settings = Settings::new()
            .with_window_ticks(window.clamp(8, Settings::MAX_WINDOW_TICKS))
            .with_frame_limit(start.frame_limit(G::tick_rate(rules)));
        let mut rng = Rng::new(setup.seed);
        let mut seat = |socket: Loopback, locals: &[Player]| {
            let (twin, link) =
                (socket.twin(), Link::new(socket, conditions.clone(), rng.next_u64()));
            let mut session = Session::online(self.content, setup, &settings, link, twin, locals)
                .map_err(Failure::could_not_run)?;
            locals.iter().for_each(|&player| session.set_bot(player, setup.seed));
            Ok(session)
        };
        let [first, second] = Loopback::pair().map_err(|error| {
            Failure::could_not_run(format_args!("cannot open a UDP socket on loopback: {error}"))
        })?;
        let (near, far) = players.split_at(players.len() / 2);
        Ok([seat(first, near)?, seat(second, far)?])
    }

    fn play<G: Simulation>(&self, mut sessions: [Session<G>; 2]) -> [Session<G>; 2] {
        let progress = self.console.spinner();
        let mut now = Duration::ZERO;
        while sessions.iter().any(|session| session.end().is_none()) {
            sessions.iter_mut().for_each(|session| session.update(now));
            now += STEP;
            if now.subsec_nanos() == 0 {
                progress.set_message(format!("frame {}", sessions[0].stats().frames));
            }
        }
        sessions
    }

    fn print_match(&self, summaries: &[Summary; 2], tick_rate: u32, took: Duration) {
        let [first, second] = summaries;
        self.console.text(format_args!(
            "result   {}\nlength   {}: {} of play in {:.2} s\npeer 1   {}\npeer 2   {}\n",
            first.result_text(),
            count(first.frames.into(), "frame"),
            clock(first.frames, tick_rate),
            took.as_secs_f32(),
            first.network_text(),
            second.network_text(),
        ));
    }

    fn print_replays(&self, summaries: &[Summary; 2], reports: &[Report; 2], is_same: bool) {
        let files = summaries.each_ref().map(|summary| summary.file.as_str());
        let first = &summaries[0];
        let object = json!({
            "result": first.result, "frames": first.frames, "final_hash": first.final_hash,
            "rollbacks": first.rollbacks + summaries[1].rollbacks, "agree": is_same,
            "peers": summaries,
            "replays": ([0, 1].map(|index| ReportJson::new(Path::new(files[index]), &reports[index]))),
        });
        let [one, two] =
            [0, 1].map(|at| format!("{}   {}", escape(files[at]), verdict_text(&reports[at])));
        let verdict = match is_same {
            true => format!(
                "Both replays are valid and end on the same hash.\nTo watch the match: {} view {} -o match.html",
                escape(program()),
                escape(files[0]),
            ),
            false => "The replays do not show the same valid match.".into(),
        };
        self.console.result(&object, format_args!("{one}\n{two}\n\n{verdict}"));
    }
}

/// Reads the file back, rather than trust what was written.
fn verify<G: Simulation>(options: &VerifyOptions<G>, path: &Path) -> Result<Report, Failure> {
    let report = File::open(path).and_then(|file| options.verify(file));
    report.map_err(|error| Failure::io("read", path, &error))
}

/// As it was started, since under `cargo run` it is not on the path.
fn program() -> String {
    std::env::args_os().next().unwrap_or_default().display().to_string()
}

fn tidy(path: PathBuf) -> PathBuf {
    path.strip_prefix(".").map(Path::to_owned).unwrap_or(path)
}

fn percent(text: &str) -> Result<f64, &'static str> {
    let number = text.strip_suffix('%').unwrap_or(text).parse().ok();
    number.filter(|number| (0.0..=100.0).contains(number)).ok_or("give a number from 0 to 100")
}
