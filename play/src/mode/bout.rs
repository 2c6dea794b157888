//! A session with its presentation and its replay file: the heart of every mode but playback.

use std::path::PathBuf;
use std::time::Duration;

use hitstop::Simulation;
use hitstop::fighter::Fighter;
use hitstop::rollback::{CueAction, Session, SessionEnd};
use macroquad::prelude::vec2;

use crate::draw::theme::{BAD, MUTED};
use crate::draw::{Canvas, Layers, PAGE, Style, clip};
use crate::failure::printable;
use crate::recording::Replays;
use crate::report;
use crate::show::Show;

pub(super) struct Bout {
    pub(super) session: Session<Fighter>,
    /// From the moment when there is a game.
    pub(super) show: Option<Show>,
    replays: Replays,
    mode: &'static str,
    /// Its replay's file, or why there is none.
    file: Option<Result<PathBuf, String>>,
    now: Option<Duration>,
    has_reported: bool,
}

impl Bout {
    pub(super) fn new(session: Session<Fighter>, replays: &Replays, mode: &'static str) -> Self {
        let replays = replays.clone();
        Self { session, show: None, replays, mode, file: None, now: None, has_reported: false }
    }

    /// Runs the ticks that are due, and hands what they raised to the presentation.
    pub(super) fn update(&mut self, now: Duration) {
        let passed = now.saturating_sub(self.now.replace(now).unwrap_or(now));
        self.session.update(now);
        if let Some(game) = self.session.game() {
            let lasting = || self.session.lasting_cues().cloned().collect::<Vec<_>>();
            let show = self.show.get_or_insert_with(|| Show::new(game, &lasting()));
            show.advance(game, passed.as_secs_f32());
            for event in self.session.cue_events() {
                match event.action {
                    CueAction::Play => show.play(&event.cue, event.id, event.age_ticks),
                    CueAction::Cancelled => show.cancel(event.id),
                    CueAction::Confirmed => {}
                }
            }
            // The game's own outcome may be a prediction.
            show.set_outcome(self.session.outcome());
            self.record();
        }
        self.report_end();
    }

    /// Goes back to the lobby after a match, if the session has one.
    pub(super) fn rematch(&mut self) -> bool {
        let can = self.session.game().is_some() && self.session.rematch();
        if can {
            (self.show, self.file, self.has_reported) = (None, None, false);
        }
        can
    }

    /// Whether it ran to its end, and the replay is safely written.
    pub(super) fn went_well(&self) -> bool {
        let finished = match self.session.end() {
            Some(SessionEnd::Watched(report)) => report.is_valid(),
            end => end == Some(&SessionEnd::Finished),
        };
        finished && matches!(self.file, Some(Ok(_)))
    }

    /// The time of the last update.
    pub(super) fn now(&self) -> Option<Duration> {
        self.now
    }

    pub(super) fn buttons(&self) -> &[String] {
        self.show.as_ref().map_or(&[], Show::buttons)
    }

    pub(super) fn tick(&self) -> Duration {
        let rate = self.session.game().map_or(60, |game| Fighter::tick_rate(game.kit()));
        Duration::from_secs(1) / rate
    }

    /// `bottom` is where the key bar begins.
    pub(super) fn draw(&self, canvas: &Canvas, layers: Layers, bottom: f32) {
        let (Some(show), Some(game)) = (&self.show, self.session.game()) else { return };
        show.draw(canvas, game, layers);
        let (text, color) = match &self.file {
            Some(Ok(path)) => {
                (format!("● {}", path.file_name().unwrap_or_default().display()), MUTED)
            }
            Some(Err(cause)) => (format!("Not recorded: {cause}"), BAD),
            None => return,
        };
        let style = Style::plain(13.0, color).flush_right(true);
        canvas.text(&clip(&text, 160), vec2(PAGE.x - 14.0, bottom - 14.0), style);
    }

    /// The file is made only once there is a game, so a match that never starts leaves none.
    fn record(&mut self) {
        match (&self.file, self.session.record_error()) {
            (None, _) => match self.replays.create(self.mode) {
                Ok((path, file)) => {
                    report(format_args!("recording {}", path.display()));
                    self.session.record_to(file);
                    self.file = Some(Ok(path));
                }
                Err(error) => {
                    self.stop_recording(format!(
                        "cannot write in {}: {error}",
                        self.replays.folder().display()
                    ));
                }
            },
            (Some(Ok(path)), Some(error)) => {
                self.stop_recording(format!("cannot write {}: {error}", path.display()));
            }
            _ => {}
        }
    }

    fn stop_recording(&mut self, cause: String) {
        eprintln!("error: {}", printable(&cause));
        self.file = Some(Err(cause));
    }

    fn report_end(&mut self) {
        let Some(end) = self.session.end().filter(|_| !self.has_reported) else { return };
        let how = self.session.outcome().map_or_else(|| end.to_string(), |it| it.to_string());
        match &self.file {
            Some(Ok(path)) => {
                let frames = self.session.stats().final_frames;
                report(format_args!("{}: {frames} frames, {how}", path.display()));
            }
            _ => report(how),
        }
        self.has_reported = true;
    }
}

impl Drop for Bout {
    fn drop(&mut self) {
        if !std::thread::panicking() && self.file.is_some() {
            self.session.leave();
            self.record();
            self.report_end();
        }
    }
}
