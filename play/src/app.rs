//! What is in the window: the menu, or a mode.

use std::time::Duration;

use macroquad::prelude::KeyCode;

use crate::draw::Canvas;
use crate::failure::Failure;
use crate::flags::{Options, Start};
use crate::input::{Bindings, Event, Pads, spread};
use crate::menu::{Choice, Menu};
use crate::mode::{self, Mode};

/// With `--once`, long enough to read the result, and for spectators to fetch the end.
const LINGER: Duration = Duration::from_secs(3);

pub(crate) struct App {
    options: Options,
    menu: Menu,
    running: Option<Running>,
    pads: Pads,
    now: Duration,
    /// Set once the window should close.
    exit_code: Option<u8>,
}

struct Running {
    start: Start,
    mode: Box<dyn Mode>,
    ended_at: Option<Duration>,
}

impl App {
    /// Whatever is wrong with the flags is found here, before there is a window.
    pub(crate) fn new(start: Option<Start>, options: Options) -> Result<Self, Failure> {
        let (menu, pads) =
            (Menu::new(&options)?, Pads::new(Bindings::load(options.keys.as_deref())?));
        let mut app =
            Self { options, menu, running: None, pads, now: Duration::ZERO, exit_code: None };
        start.map(|start| app.open(start)).transpose()?;
        Ok(app)
    }

    /// Plays up to `now`, with the events that came since the last call.
    pub(crate) fn advance(&mut self, events: &[Event], now: Duration) {
        for (time, event) in spread(events, self.now, now) {
            self.update(time);
            self.handle(event);
        }
        self.update(now);
    }

    pub(crate) fn draw(&self, canvas: &Canvas) {
        match &self.running {
            Some(running) => running.mode.draw(canvas, &self.pads.bindings),
            None => self.menu.draw(canvas, &self.pads.bindings, self.now.as_secs_f32()),
        }
    }

    pub(crate) fn text_to_copy(&self) -> Option<String> {
        self.running.as_ref()?.mode.text_to_copy()
    }

    pub(crate) fn is_typing(&self) -> bool {
        self.running.is_none() && self.menu.is_typing()
    }

    pub(crate) fn paste(&mut self, text: &str) {
        text.chars().for_each(|character| self.handle(Event::Typed(character)));
    }

    pub(crate) fn is_done(&self) -> bool {
        self.exit_code.is_some()
    }

    /// Leaves the match, which ends its replay, and returns the exit code.
    pub(crate) fn close(mut self) -> u8 {
        self.leave();
        self.exit_code.unwrap_or(0)
    }

    fn update(&mut self, now: Duration) {
        // Only time runs a tick, so events that share a time reach the same one.
        if now <= self.now {
            return;
        }
        self.now = now;
        let Some(Running { mode, ended_at, .. }) = &mut self.running else { return };
        mode.update(now);
        *ended_at = mode.end().map(|_| ended_at.unwrap_or(now));
        if self.options.once && ended_at.is_some_and(|time| now >= time + LINGER) {
            self.leave();
        }
    }

    fn handle(&mut self, event: Event) {
        let from_gamepad = self.pads.menu_key(event).map(Event::Press);
        self.pads.apply(event);
        let Some(Running { mode, .. }) = &mut self.running else {
            return self.browse(from_gamepad.unwrap_or(event));
        };
        mode.hold(&self.pads);
        match event {
            Event::Press(KeyCode::Escape) => self.leave(),
            Event::Press(KeyCode::Enter) if mode.end().is_some() => self.play_again(),
            Event::Press(key) | Event::Repeat(key) if mode.plays_with(&self.pads.bindings, key) => {
            }
            Event::Press(key) => mode.press(key, false),
            Event::Repeat(key) => mode.press(key, true),
            Event::Drag(at) => mode.drag(at),
            _ => {}
        }
    }

    fn browse(&mut self, event: Event) {
        match self.menu.handle(event, &mut self.pads.bindings) {
            Some(Choice::Quit) => self.exit_code = Some(0),
            Some(Choice::Start(start)) => {
                self.options.characters = self.menu.picks_for(&start);
                self.options.server = Some(self.menu.server().into());
                self.open_or_explain(start);
            }
            None => {}
        }
    }

    fn play_again(&mut self) {
        let Some(Running { start, mode, .. }) = &mut self.running else { return };
        if !mode.play_again() {
            let start = start.clone();
            self.open_or_explain(start);
        }
    }

    fn open(&mut self, start: Start) -> Result<(), Failure> {
        // A rematch needs the port that the last match holds.
        self.running = None;
        let mode = mode::open(&start, &self.options)?;
        self.running = Some(Running { start, mode, ended_at: None });
        Ok(())
    }

    fn open_or_explain(&mut self, start: Start) {
        if let Err(failure) = self.open(start) {
            self.menu.explain(failure);
        }
    }

    fn leave(&mut self) {
        if let (Some(running), true) = (self.running.take(), self.options.once) {
            self.exit_code = Some(u8::from(running.mode.end() != Some(true)));
        }
    }
}
