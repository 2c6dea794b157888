//! Training: a match without an end that can be paused, stepped, saved, lagged and edited.
//!
//! A replay has one set of rules and one start. So loading a state, changing the lag and reloading
//! content each end the session, and start another with a file of its own.

mod advantage;
mod dummy;
mod history;
mod rig;

use std::time::Duration;

use hitstop::fighter::Fighter;
use hitstop::rollback::{Session, Settings};
use hitstop::{Content, Setup, Simulation, SimulationExt};
use macroquad::prelude::{KeyCode, vec2};

use self::advantage::Advantage;
use self::dummy::Dummy;
use self::history::History;
use self::rig::{DUMMY, Lag, Rig, TURN, YOU};
use super::bout::Bout;
use super::clock::Clock;
use super::{Mode, setup};
use crate::content::{self, Watcher};
use crate::draw::theme::{BAD, GOLD, GOOD};
use crate::draw::{self, Canvas, Layers, PAGE, hint, panels};
use crate::failure::Failure;
use crate::flags::Options;
use crate::input::{Bindings, Pads, Seat};
use crate::recording::Replays;

const NOTICE: Duration = Duration::from_millis(2500);
const BOTTOM: f32 = draw::key_bar_top(2);

pub(super) struct Training {
    plan: Plan,
    take: Take,
    watcher: Option<Watcher>,
    saved: Option<Vec<u8>>,
    dummy: Dummy,
    held: u16,
    layers: Layers,
    now: Duration,
    /// With the time until which it is shown.
    notice: Option<(String, Duration)>,
    /// What is wrong with the content as it is saved.
    error: Option<Failure>,
}

/// What a take starts from, apart from a state.
#[derive(Clone)]
struct Plan {
    content: Content,
    setup: Setup,
    /// A place in [`Lag::LEVELS`].
    lag: usize,
    replays: Replays,
}

/// One session, and what has been measured in it.
struct Take {
    bout: Bout,
    far: Option<Session<Fighter>>,
    clock: Clock,
    histories: [History; 2],
    advantage: Advantage,
}

impl Training {
    pub(super) fn new(options: &Options) -> Result<Self, Failure> {
        let (content, _) = content::load(options.content.as_deref())?;
        let watcher = options.content.as_deref().map(|path| Watcher::new(path, &content));
        let setup = setup(options).with_option(Fighter::TRAINING, "true");
        let plan = Plan { content, setup, lag: 0, replays: Replays::new(&options.out) };
        Ok(Self {
            take: Take::new(&plan, None)?,
            plan,
            watcher,
            saved: None,
            dummy: Dummy::Stand,
            held: 0,
            layers: Layers { boxes: true, you: Some(YOU), ..Layers::default() },
            now: Duration::ZERO,
            notice: None,
            error: None,
        })
    }

    /// Changes nothing if it fails.
    fn restart(&mut self, plan: Plan, state: Option<Vec<u8>>) -> Result<(), Failure> {
        let mut take = Take::new(&plan, state)?;
        take.clock.paused = self.take.clock.paused;
        take.bout.session.set_input(YOU, self.held);
        (self.plan, self.take) = (plan, take);
        self.hand_over_dummy();
        self.take.run_to(self.take.clock.time(), self.dummy);
        Ok(())
    }

    fn restart_from(&mut self, plan: Plan, state: Option<Vec<u8>>, done: impl Into<String>) {
        let notice = self.restart(plan, state).map_or_else(|it| it.to_string(), |()| done.into());
        self.tell(notice);
    }

    fn reload(&mut self) {
        let Some(watcher) = &self.watcher else { return };
        let reloaded = content::load(Some(watcher.path())).and_then(|(content, rules)| {
            if content == self.plan.content {
                return Ok("The content is as it was");
            }
            let same_rules = Fighter::load(&self.plan.content)
                .is_ok_and(|old| Fighter::rules_id(&old) == Fighter::rules_id(&rules));
            self.restart(Plan { content, ..self.plan.clone() }, None)?;
            // A state is numbers that mean something only under its own rules.
            let lost = self.saved.take_if(|_| !same_rules).is_some();
            Ok(if lost { "Reloaded. The saved state went with the old rules" } else { "Reloaded" })
        });
        self.error = reloaded.map(|notice| self.tell(notice)).err();
        self.error.iter().for_each(|error| eprintln!("{error}"));
    }

    fn state(&self) -> Option<Vec<u8>> {
        self.take.bout.session.game().map(SimulationExt::state_bytes)
    }

    fn hand_over_dummy(&mut self) {
        if self.dummy == Dummy::Bot {
            let session = self.take.far.as_mut().unwrap_or(&mut self.take.bout.session);
            session.set_bot(DUMMY, self.plan.setup.seed);
        }
    }

    fn tell(&mut self, notice: impl Into<String>) {
        self.notice = Some((notice.into(), self.now + NOTICE));
    }

    fn draw_keys(&self, canvas: &Canvas, bindings: &Bindings) {
        let lag = Lag::LEVELS[self.plan.lag]
            .map_or("none".into(), |it| format!("{} ms", it.round_trip_ms));
        let buttons = self.take.bout.buttons();
        let mut first = bindings.hints(Seat::Alone, buttons);
        let pause = bindings.pause_hint(&[Seat::Alone], buttons.len());
        first.extend([pause, hint(".", "step"), hint("Esc", "menu")]);
        let second = vec![
            hint("F1", "moves"),
            hint("F2", "boxes"),
            hint("F3", "actors"),
            hint("F4", format!("dummy: {}", self.dummy.name())),
            hint("F5", "save state"),
            hint("F6", "load state"),
            hint("F7", format!("lag: {lag}")),
            hint("F8", "reset"),
        ];
        draw::key_bar(canvas, &[first, second]);
    }
}

impl Mode for Training {
    fn hold(&mut self, pads: &Pads) {
        self.held = pads.input(Seat::Alone, self.take.bout.buttons().len());
        self.take.bout.session.set_input(YOU, self.held);
    }

    fn plays_with(&self, bindings: &Bindings, key: KeyCode) -> bool {
        bindings.uses(&[Seat::Alone], self.take.bout.buttons().len(), key)
    }

    fn press(&mut self, key: KeyCode, repeats: bool) {
        match key {
            KeyCode::Period => self.take.step(self.dummy),
            _ if repeats => {}
            KeyCode::Space | KeyCode::Enter => self.take.clock.paused ^= true,
            KeyCode::F4 => {
                self.dummy = self.dummy.next();
                self.hand_over_dummy();
            }
            KeyCode::F5 => {
                self.saved = self.state();
                self.tell("State saved");
            }
            KeyCode::F6 if self.saved.is_none() => {
                self.tell("There is no saved state: F5 saves one")
            }
            KeyCode::F6 => self.restart_from(self.plan.clone(), self.saved.clone(), "State loaded"),
            KeyCode::F7 => {
                let lag = (self.plan.lag + 1) % Lag::LEVELS.len();
                let done =
                    if lag == 0 { "No lag" } else { "The dummy is now on a distant machine" };
                self.restart_from(Plan { lag, ..self.plan.clone() }, self.state(), done);
            }
            KeyCode::F8 => self.restart_from(self.plan.clone(), None, "Reset"),
            _ => self.layers.toggle(key),
        }
    }

    fn update(&mut self, now: Duration) {
        self.now = now;
        self.notice.take_if(|(_, until)| *until <= now);
        if self.watcher.as_mut().is_some_and(|watcher| watcher.has_changed(now)) {
            self.reload();
        }
        let time = self.take.clock.read(now);
        self.take.run_to(time, self.dummy);
    }

    fn draw(&self, canvas: &Canvas, bindings: &Bindings) {
        let Take { bout, far, clock, histories, advantage } = &self.take;
        bout.draw(canvas, self.layers, BOTTOM);
        if !self.layers.moves && !self.layers.actors {
            (0..2).for_each(|slot| histories[slot].draw(canvas, slot, bout.buttons()));
        }
        advantage.draw(canvas);
        if far.is_some() {
            panels::network(canvas, &bout.session.stats(), false, BOTTOM);
        }
        if clock.paused {
            let text = format!("Paused on frame {}", bout.session.stats().frames.saturating_sub(1));
            draw::pill(canvas, &text, vec2(PAGE.x / 2.0, 178.0), GOLD);
        }
        if let Some((notice, _)) = &self.notice {
            draw::pill(canvas, notice, vec2(PAGE.x / 2.0, 210.0), GOOD);
        }
        match (&self.error, bout.session.end()) {
            (Some(error), _) => draw::message(
                canvas,
                "Still playing by the last good rules",
                &error.to_string(),
                BAD,
            ),
            (_, Some(end)) => draw::message(canvas, "F8 starts again", &end.to_string(), BAD),
            _ => {}
        }
        self.draw_keys(canvas, bindings);
    }

    fn end(&self) -> Option<bool> {
        None
    }
}

impl Take {
    fn new(plan: &Plan, state: Option<Vec<u8>>) -> Result<Self, Failure> {
        let settings = state.clone().into_iter().fold(Settings::new(), Settings::with_start_state);
        let advantage = Advantage::new(&plan.content, &plan.setup, state.as_deref())?;
        let Rig { near, far, now } =
            Rig::new(&plan.content, &plan.setup, settings, Lag::LEVELS[plan.lag])
                .map_err(Failure::could_not_run)?;
        let mut clock = Clock::default();
        clock.skip_to(now);
        let bout = Bout::new(near, &plan.replays, "training");
        let mut take = Self { bout, far, clock, histories: Default::default(), advantage };
        take.measure();
        Ok(take)
    }

    fn step(&mut self, dummy: Dummy) {
        self.clock.paused = true;
        let next = self.bout.session.next_tick_at().filter(|&next| next > self.clock.time());
        self.clock.skip_to(next.unwrap_or(self.clock.time() + self.bout.tick()));
        self.run_to(self.clock.time(), dummy);
    }

    /// In short turns, so that the dummy sees every tick whatever the display rate.
    fn run_to(&mut self, time: Duration, dummy: Dummy) {
        let turn = if self.far.is_some() { TURN } else { self.bout.tick() };
        loop {
            let now = self.bout.now().map_or(time, |last| time.min(last + turn));
            dummy.play(self.far.as_mut().unwrap_or(&mut self.bout.session));
            self.far.iter_mut().for_each(|far| far.update(now));
            self.bout.update(now);
            self.measure();
            if now == time {
                return;
            }
        }
    }

    /// Only final frames are measured, so lag changes no figure.
    fn measure(&mut self) {
        for frame in self.bout.session.final_frames() {
            self.histories
                .iter_mut()
                .zip(&frame.inputs)
                .for_each(|(history, &input)| history.push(input));
            self.advantage.step(&frame.inputs);
        }
    }
}
