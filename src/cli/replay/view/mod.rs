//! `view`: the match is played here, and the page only draws what that gave.

mod page;
mod timeline;
mod tracks;

use std::path::PathBuf;

use clap::Args;
use serde::Serialize;
use serde_json::json;

use self::timeline::Timeline;
use super::open::{Opened, Trust};
use super::report::{ReportJson, count, verdict_text};
use super::span::Span;
use crate::Simulation;
use crate::cli::{Console, Failure, Games, Job, OutputFile, Status, escape};
use crate::replay::{Note, Playback};

/// Browsers cannot hold much more in one string.
const MAX_DATA_BYTES: usize = 128 << 20;

#[derive(Args)]
pub(in crate::cli) struct Arguments {
    /// The replay
    file: PathBuf,
    /// The page to write
    #[arg(short, long, value_name = "PAGE.html")]
    out: PathBuf,
    /// Only these frames, with both ends included
    #[arg(long, value_name = "A..B")]
    frames: Option<Span>,
    #[command(flatten)]
    trust: Trust,
}

impl Arguments {
    pub(super) fn run<S: Games>(self, console: &Console) -> Result<Status, Failure> {
        let opened = Opened::new(&self.file, self.trust)?;
        S::for_name(&opened.game_name(), View { arguments: self, opened, console })
    }
}

/// All that the page knows.
#[derive(Serialize)]
struct Data<'a> {
    report: ReportJson<'a>,
    /// Why the replay ends.
    ending: String,
    /// All of the replay's frames, of which the timeline may be a part.
    replay_frames: u32,
    /// Who left, and who came back.
    notes: &'a [Note],
    tick_rate: u32,
    /// The words for no input, which the lanes leave blank.
    idle_input: String,
    timeline: Timeline,
}

struct View<'a> {
    arguments: Arguments,
    opened: Opened,
    console: &'a Console,
}

impl Job for View<'_> {
    type Output = Result<Status, Failure>;

    fn run<G: Simulation>(self) -> Self::Output {
        let (opened, out) = (&self.opened, &self.arguments.out);
        let file = OutputFile::create_sparing(out, &opened.path, "the replay")?;
        let mut playback = opened.playback::<G>()?;
        let timeline = self.timeline(&mut playback)?;
        let report = opened.verify::<G>();
        let frames = timeline.frames();
        let ending = report.ending.map(|ending| ending.to_string()).unwrap_or_default();
        let page = page::assemble(&Data {
            // A page gets passed around, so it does not tell where its replay was kept.
            report: ReportJson::new(opened.path.file_name().unwrap_or_default().as_ref(), &report),
            ending,
            replay_frames: opened.replay.frames(),
            notes: opened.replay.notes(),
            tick_rate: opened.replay.header().tick_rate,
            idle_input: playback.game().describe_input(G::Input::default()),
            timeline,
        });
        self.console.make_way_for(&file);
        file.commit_with(page.as_bytes())?;

        let (name, bytes) = (out.display().to_string(), page.len());
        let object =
            json!({ "file": name, "frames": frames, "bytes": bytes, "verdict": report.verdict });
        let length = count(frames.into(), "frame");
        let line = format!("{}: {length}, {bytes} bytes", escape(&name));
        self.console.result(&object, line);
        if !report.is_valid() {
            self.console.note(format_args!("warning: the replay is {}", verdict_text(&report)));
        }
        Ok(Status::finding_if(!report.is_valid()))
    }
}

impl View<'_> {
    fn timeline<G: Simulation>(&self, playback: &mut Playback<G>) -> Result<Timeline, Failure> {
        let opened = &self.opened;
        let frames = self.arguments.frames.unwrap_or_default().within(opened.replay.frames())?;
        if frames.is_empty() {
            return Err(Failure::finding("the replay has no frames to show"));
        }
        let mut timeline = Timeline::new(frames.start, playback.game().actors());
        playback.seek(frames.start).map_err(|why| opened.reject(why))?;
        let progress = self.console.progress(frames.len() as u64, "frames");
        for frame in frames.clone() {
            playback.step().map_err(|why| opened.reject(why))?;
            timeline.add(playback);
            if timeline.bytes() > MAX_DATA_BYTES {
                return Err(Failure::could_not_run(format_args!(
                    "a page is limited to {} MiB of data; choose fewer frames, as with --frames \
                     {}..{}",
                    MAX_DATA_BYTES >> 20,
                    frames.start,
                    frames.start.midpoint(frame)
                )));
            }
            progress.inc(1);
        }
        Ok(timeline)
    }
}
