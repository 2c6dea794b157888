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
    /// The folder for p1.hsr, p2.hsr and so on
    #[arg(short, long, value_name = "DIR", default_value = ".")]
    out: PathBuf,
    /// How many machines play, from 2 to 8; the game needs a player for each
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = super::machine_count())]
    machines: u8,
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
        let Arguments { out, machines, latency_ms, loss, start } = &self.arguments;
        let (rules, setup) = start.load::<G>(self.content)?;
        let mut sessions = self.connect::<G>(&rules, &setup)?;
        fs::create_dir_all(out).map_err(|error| Failure::io("make", out, &error))?;
        let paths: Vec<_> =
            (1..=*machines).map(|it| tidy(out.join(format!("p{it}.hsr")))).collect();
        let files =
            paths.iter().map(|path| OutputFile::create(path)).collect::<Result<Vec<_>, _>>()?;

        let sessions_text = if *machines == 2 { "two".into() } else { machines.to_string() };
        self.console.text(format_args!(
            "Bots play over {sessions_text} GGRS sessions on loopback UDP, with {latency_ms} ms each \
             way and {loss}% loss.\n"
        ));
        let started = Instant::now();
        self.play(&mut sessions);
        let took = started.elapsed();
        let is_absent = |it: &Session<G>| matches!(it.end(), Some(SessionEnd::Absent(_)));
        if sessions.iter().any(is_absent) {
            return Err(Failure::finding("the peers never reached each other: lower --loss"));
        }

        let played = || sessions.iter().zip(&paths);
        let summaries: Vec<_> =
            played().map(|(it, path)| Summary::new(it, path)).collect::<Result<_, _>>()?;
        for (file, session) in files.into_iter().zip(&sessions) {
            file.commit_with(session.replay())?;
        }
        let options = VerifyOptions::<G>::new().with_trusted(true);
        let reports: Vec<_> =
            paths.iter().map(|path| verify(&options, path)).collect::<Result<_, _>>()?;
        let end = |report: &Report| (report.frames, report.final_hash);
        let is_same = reports.iter().all(|it| it.is_valid() && end(it) == end(&reports[0]));
        self.print_match(&summaries, G::tick_rate(&rules), took);
        self.print_replays(&summaries, &reports, is_same);
        // All are judged, so that each writes its report of a desync.
        let judged: Vec<_> =
            played().map(|(session, path)| require_finished(session, path)).collect();
        judged.into_iter().collect::<Result<(), _>>().map(|()| Status::finding_if(!is_same))
    }
}

impl Demo<'_> {
    fn connect<G: Simulation>(
        &self,
        rules: &G::Rules,
        setup: &Setup,
    ) -> Result<Vec<Session<G>>, Failure> {
        let Arguments { machines, latency_ms, loss, start, .. } = &self.arguments;
        let players: Vec<_> = Player::all(G::players(rules)).collect();
        let (count, machine_count) = (players.len(), usize::from(*machines));
        if count < machine_count {
            return Err(Failure::could_not_run(format_args!(
                "{machines} machines need a player each, and the game has only {count}; give \
                 --content of a game with more"
            )));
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
        let sockets = Loopback::group(*machines).map_err(|error| {
            Failure::could_not_run(format_args!("cannot open a UDP socket on loopback: {error}"))
        })?;
        let host = sockets[0].address();
        let seat = |(index, socket)| {
            let locals =
                &players[count * index / machine_count..count * (index + 1) / machine_count];
            let link = Link::new(socket, conditions.clone(), rng.next_u64());
            let session = match index {
                0 => Session::host(self.content, setup, &settings, link, *machines, locals),
                _ => Session::join(self.content, setup, &settings, link, host, locals),
            };
            let mut session = session.map_err(Failure::could_not_run)?;
            locals.iter().for_each(|&player| session.set_bot(player, setup.seed));
            Ok(session)
        };
        sockets.into_iter().enumerate().map(seat).collect()
    }

    fn play<G: Simulation>(&self, sessions: &mut [Session<G>]) {
        let progress = self.console.spinner();
        let mut now = Duration::ZERO;
        while sessions.iter().any(|session| session.end().is_none()) {
            sessions.iter_mut().for_each(|session| session.update(now));
            now += STEP;
            if now.subsec_nanos() == 0 {
                progress.set_message(format!("frame {}", sessions[0].stats().frames));
            }
        }
    }

    fn print_match(&self, summaries: &[Summary], tick_rate: u32, took: Duration) {
        let first = &summaries[0];
        let peer =
            |(number, it): (u8, &Summary)| format!("peer {number}   {}\n", it.network_text());
        self.console.text(format_args!(
            "result   {}\nlength   {}: {} of play in {:.2} s\n{}",
            first.result_text(),
            count(first.frames.into(), "frame"),
            clock(first.frames, tick_rate),
            took.as_secs_f32(),
            (1..).zip(summaries).map(peer).collect::<String>(),
        ));
    }

    fn print_replays(&self, summaries: &[Summary], reports: &[Report], is_same: bool) {
        let (first, files) = (&summaries[0], || summaries.iter().map(|it| &it.file).zip(reports));
        let replays: Vec<_> =
            files().map(|(file, it)| ReportJson::new(Path::new(file), it)).collect();
        let object = json!({
            "result": first.result, "frames": first.frames, "final_hash": first.final_hash,
            "rollbacks": summaries.iter().map(|it| it.rollbacks).sum::<u32>(), "agree": is_same,
            "peers": summaries, "replays": replays,
        });
        let line = |(file, report)| format!("{}   {}\n", escape(file), verdict_text(report));
        let verdict = match is_same {
            true => format!(
                "{} replays are valid and end on the same hash.\nTo watch the match: {} view {} -o match.html",
                if reports.len() == 2 { "Both" } else { "All" },
                escape(program()),
                escape(&first.file),
            ),
            false => "The replays do not show the same valid match.".into(),
        };
        self.console
            .result(&object, format_args!("{}\n{verdict}", files().map(line).collect::<String>()));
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
