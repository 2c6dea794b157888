//! Watching a replay, forwards and backwards.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;
use std::time::Duration;

use hitstop::Simulation;
use hitstop::fighter::Fighter;
use hitstop::replay::{Playback, ReadError, Rejection, Replay};
use macroquad::prelude::{KeyCode, Rect, Vec2, vec2};

use super::Mode;
use super::clock::Clock;
use crate::draw::theme::{BAD, GOLD, INK, MUTED, PAPER, TRACK};
use crate::draw::{self, Canvas, Layers, PAGE, Style, fade, grow, hint};
use crate::failure::Failure;
use crate::input::Bindings;
use crate::show::Show;

const BAR: Rect = Rect { x: 150.0, y: 674.0, w: 930.0, h: 6.0 };
/// In quarters of the real speed.
const SPEEDS: [u32; 5] = [1, 2, 4, 8, 16];
const JUMP_SECONDS: u32 = 5;
/// A seek plays this much before its goal, so that sparks and banners are as they were then.
const RUN_UP_SECONDS: u32 = 2;

pub(super) struct Viewer {
    playback: Playback<Fighter>,
    show: Show,
    clock: Clock,
    /// Time that has passed and has not yet made a whole frame.
    owed: Duration,
    speed: usize,
    layers: Layers,
    /// What is wrong with the file.
    warning: Option<String>,
}

impl Viewer {
    pub(super) fn open(path: &Path, frame: Option<u32>) -> Result<Self, Failure> {
        let name = path.display();
        let unreadable =
            |error| Failure::could_not_run(format_args!("cannot read {name}: {error}"));
        let refused = |why: Rejection| Failure::finding(format_args!("{name}: {}", why.message()));
        let file = BufReader::new(File::open(path).map_err(unreadable)?);
        let (replay, damage) = Replay::salvage(file).map_err(|error| match error {
            ReadError::Io(error) => unreadable(error),
            error => Failure::finding(format_args!("{name}: {error}")),
        })?;
        if let Some(frame) = frame.filter(|&frame| frame >= replay.frames()) {
            let frames = replay.frames();
            let cause = format!("there is no frame {frame}: {name} has {frames}, counted from 0");
            return Err(Failure::could_not_run(cause));
        }
        let cut_short = replay.ending().is_none().then(|| "The file is cut short".to_owned());
        let warning = damage.map(|why| format!("The rest is damaged: {}", why.message()));
        let playback = Playback::new(replay).map_err(refused)?;
        let mut viewer = Self {
            show: Show::new(playback.game(), &[]),
            playback,
            clock: Clock::default(),
            owed: Duration::ZERO,
            speed: 2,
            layers: Layers::default(),
            warning: warning.or(cut_short),
        };
        viewer.clock.paused = frame.is_some();
        viewer.seek(frame.map_or(0, |frame| frame + 1));
        Ok(viewer)
    }

    fn tick_rate(&self) -> u32 {
        self.playback.replay().header().tick_rate
    }

    fn frames(&self) -> u32 {
        self.playback.replay().frames()
    }

    fn seek(&mut self, position: u32) {
        let position = position.min(self.frames());
        let start = position.saturating_sub(RUN_UP_SECONDS * self.tick_rate());
        if let Err(why) = self.playback.seek(start) {
            return self.give_up(&why);
        }
        self.show = Show::new(self.playback.game(), &self.playback.lasting_cues());
        while self.playback.position() < position && self.step() {}
    }

    /// Plays one frame, and says whether there was one. Every frame of a replay is final.
    fn step(&mut self) -> bool {
        let stepped = self.playback.step().map_err(|why| self.give_up(&why)) == Ok(true);
        let game = self.playback.game();
        self.show.advance(game, 1.0 / self.tick_rate() as f32);
        self.show.set_outcome(game.outcome());
        if stepped {
            game.cues().iter().for_each(|cue| self.show.play(cue, 0, 0));
            self.show.sync(&self.playback.lasting_cues());
            if let (Some(frame), false) = (self.playback.frame(), self.playback.matches()) {
                self.warning.get_or_insert(format!("Frame {frame} is not as it was recorded"));
            }
        }
        stepped
    }

    fn give_up(&mut self, why: &Rejection) {
        self.warning = Some(why.message().into());
        self.clock.paused = true;
    }

    fn draw_bar(&self, canvas: &Canvas) {
        let (position, rate) = (self.playback.position(), self.tick_rate());
        canvas.rect(Rect::new(0.0, BAR.y - 12.0, PAGE.x, 28.0), fade(INK, 0.9));
        let played = Rect { w: BAR.w * position as f32 / self.frames().max(1) as f32, ..BAR };
        canvas.rounded(BAR, 3.0, TRACK);
        canvas.rounded(played, 3.0, GOLD);
        let middle = BAR.center().y;
        canvas.circle(vec2(played.right(), middle), 7.0, PAPER);
        let time = |frames: u32| format!("{}:{:02}", frames / rate / 60, frames / rate % 60);
        let times = format!("{} / {}", time(position), time(self.frames()));
        canvas.text(&times, vec2(BAR.x - 20.0, middle), Style::mono(14.0, PAPER).flush_right(true));
        let frame = self.playback.frame().map_or("start".into(), |frame| format!("frame {frame}"));
        let speed = format!("×{}", SPEEDS[self.speed] as f32 / 4.0);
        let status = format!("{frame}  {}", if self.clock.paused { "paused" } else { &speed });
        canvas.text(&status, vec2(BAR.right() + 20.0, middle), Style::mono(14.0, MUTED));
    }
}

impl Mode for Viewer {
    fn press(&mut self, key: KeyCode, repeats: bool) {
        let (position, jump) = (self.playback.position(), JUMP_SECONDS * self.tick_rate());
        self.clock.paused |= matches!(key, KeyCode::Comma | KeyCode::Period);
        match key {
            KeyCode::Left => self.seek(position.saturating_sub(jump)),
            KeyCode::Right => self.seek(position.saturating_add(jump)),
            KeyCode::Comma => self.seek(position.saturating_sub(1)),
            KeyCode::Period => _ = self.step(),
            _ if repeats => {}
            KeyCode::Home => self.seek(0),
            KeyCode::End => self.seek(u32::MAX),
            KeyCode::Up => self.speed = (self.speed + 1).min(SPEEDS.len() - 1),
            KeyCode::Down => self.speed = self.speed.saturating_sub(1),
            KeyCode::Space | KeyCode::Enter => self.clock.paused ^= true,
            _ => self.layers.toggle(key),
        }
    }

    fn drag(&mut self, at: Vec2) {
        let position = ((at.x - BAR.x) / BAR.w * self.frames() as f32) as u32;
        if grow(BAR, 24.0).contains(at) && position != self.playback.position() {
            self.seek(position);
        }
    }

    fn update(&mut self, now: Duration) {
        let before = self.clock.time();
        self.owed += (self.clock.read(now) - before) * SPEEDS[self.speed] / 4;
        while let Some(rest) = self.owed.checked_sub(Duration::from_secs(1) / self.tick_rate()) {
            self.owed = rest;
            self.step();
        }
    }

    fn draw(&self, canvas: &Canvas, _: &Bindings) {
        self.show.draw(canvas, self.playback.game(), self.layers);
        if let Some(warning) = &self.warning {
            draw::pill(canvas, warning, vec2(PAGE.x / 2.0, BAR.y - 34.0), BAD);
        }
        self.draw_bar(canvas);
        let keys = [
            ("Space", "pause"),
            ("← →", "5 seconds"),
            (", .", "one frame"),
            ("↑ ↓", "speed"),
            ("Home End", "or drag the bar"),
            ("F1", "moves"),
            ("F2", "boxes"),
            ("F3", "actors"),
            ("Esc", "menu"),
        ];
        draw::key_bar(canvas, &[keys.map(|(key, action)| hint(key, action)).into()]);
    }

    fn end(&self) -> Option<bool> {
        (self.playback.position() == self.frames()).then_some(self.warning.is_none())
    }
}

#[cfg(test)]
mod tests {
    use hitstop::rollback::{Session, Settings};
    use hitstop::{Content, Setup};

    use super::*;

    /// Twelve seconds in which nobody moves, less `cut` bytes.
    fn viewer(cut: usize, frame: Option<u32>) -> Result<Viewer, Failure> {
        let content = Content::new().with_file("duel.toml", crate::tests::DUEL);
        let settings = Settings::new().with_frame_limit(720);
        let mut session = Session::<Fighter>::offline(&content, &Setup::new(1), &settings).unwrap();
        (0..130).for_each(|tenth| session.update(Duration::from_millis(100) * tenth));
        let (file, bytes) = (tempfile::NamedTempFile::new().unwrap(), session.replay());
        std::fs::write(&file, &bytes[..bytes.len().saturating_sub(cut)]).unwrap();
        Viewer::open(file.path(), frame)
    }

    #[test]
    fn keys_and_the_bar_seek_within_the_replay() {
        use KeyCode::{Comma, End, Home, Left, Period, Right};
        let mut viewer = viewer(0, Some(99)).unwrap();
        let positions = [Right, Comma, Period, End, Right, Period, Left, Home, Comma].map(|key| {
            viewer.press(key, false);
            viewer.playback.position()
        });
        assert_eq!(positions, [400, 399, 400, 720, 720, 720, 420, 0, 0]);
        viewer.drag(BAR.center());
        assert_eq!((viewer.playback.position(), viewer.warning), (360, None));
    }

    #[test]
    fn it_plays_at_the_speed_chosen() {
        let mut viewer = viewer(0, None).unwrap();
        viewer.press(KeyCode::Up, false);
        (0..=10).for_each(|tenth| viewer.update(Duration::from_millis(100) * tenth));
        assert_eq!(viewer.playback.position(), 120);
    }

    #[test]
    fn a_cut_file_plays_with_a_warning_and_an_empty_one_is_refused() {
        assert!(viewer(10, None).unwrap().warning.is_some());
        assert_eq!(viewer(usize::MAX, None).err().unwrap().exit_code, 1);
        assert!(viewer(0, Some(720)).err().unwrap().to_string().contains("no frame 720"));
    }
}
