//! Matches in a room of a server, which is entered by its code.

use std::time::Duration;

use hitstop::online::{Entry, Room, State};
use hitstop::rollback::{Phase, Session};
use macroquad::prelude::{KeyCode, Rect, vec2};

use super::Mode;
use super::online::{self, Plan};
use super::versus::Versus;
use crate::draw::theme::{BAD, GOLD, ICE, MUTED, PAPER};
use crate::draw::{self, Canvas, PAGE, Style, clip, hint};
use crate::failure::Failure;
use crate::flags::{Online, Options};
use crate::input::{Bindings, Pads};
use crate::report;

/// Long enough to send a friend the code.
const WAIT_SECONDS: u32 = 15 * 60;
const WARNING: Duration = Duration::from_secs(8);

pub(super) struct Visit {
    room: Room,
    server: String,
    /// A spectator has none.
    plan: Option<Plan>,
    options: Options,
    stage: Stage,
    /// With the time until which it is shown.
    warning: Option<(String, Duration)>,
}

enum Stage {
    Entering,
    Inside(Box<Versus>),
    Failed(Failure),
}

impl Visit {
    pub(super) fn play(online: &Online, options: &Options) -> Result<Self, Failure> {
        let entry = match &online.room {
            Some(code) if online.only_joins => Entry::join(code),
            Some(code) => Entry::open(code),
            None => Entry::make(),
        };
        let entry = online::identity(options)?.iter().fold(entry, Entry::with_identity);
        let options = patient(options);
        let mut plan = Plan::new(online, &options)?;
        // The lobby keeps the connection for a rematch, and whoever has the code may watch.
        plan.settings = plan.settings.with_lobby(true).with_spectators(true);
        Self::enter(&entry.with_players(2), Some(plan), options)
    }

    pub(super) fn watch(code: &str, options: &Options) -> Result<Self, Failure> {
        Self::enter(&Entry::watch(code), None, patient(options))
    }

    fn enter(entry: &Entry, plan: Option<Plan>, options: Options) -> Result<Self, Failure> {
        let Some(server) = options.server.clone() else {
            let cause = "name a room's server with --server, or an address with --bind or --remote";
            return Err(Failure::could_not_run(cause));
        };
        let room = Room::enter(&server, entry).map_err(Failure::could_not_run)?;
        Ok(Self { room, server, plan, options, stage: Stage::Entering, warning: None })
    }

    /// What follows from how the room stands.
    fn step_in(&self) -> Result<Stage, Failure> {
        match self.room.state() {
            State::Entering => return Ok(Stage::Entering),
            State::Failed(error) => return Err(Failure::finding(error)),
            _ => report(format_args!("room {}", self.code())),
        }
        let (room, host, options) = (self.room.clone(), self.room.host(), &self.options);
        let waiting = ("Connecting…", String::new());
        let versus = match (&self.plan, host) {
            (Some(plan), _) => Versus::online(plan.start(room, host)?, options, waiting),
            (None, Some(host)) => {
                let session = Session::watch(&online::network_settings(options), room, host);
                Versus::watching(session, options, waiting)
            }
            (None, None) => return Err(Failure::finding("the server made a spectator the host")),
        };
        Ok(Stage::Inside(Box::new(versus)))
    }

    fn code(&self) -> String {
        self.room.code().unwrap_or_default()
    }

    fn draw_invitation(&self, canvas: &Canvas, versus: &Versus) {
        let is_full = versus.session().lobby().is_some_and(|lobby| lobby.is_full());
        let status = match (&self.plan, self.room.host()) {
            (None, _) => "Waiting for a match to watch…",
            _ if is_full => "Waiting until the other player is ready…",
            (_, None) => "Give your friend the server and this code.",
            (_, Some(_)) => "Calling the host…",
        };
        let (code, middle) = (self.code(), PAGE.x / 2.0);
        draw::panel(canvas, Rect::new(middle - 380.0, 170.0, 760.0, 250.0));
        let server = format!("A room of {}", clip(&self.server, 60));
        canvas.text(&server, vec2(middle, 212.0), Style::plain(18.0, MUTED).centred());
        let size = if code.len() > 16 { 34.0 } else { 68.0 };
        canvas.text(&code, vec2(middle, 292.0), Style::mono(size, GOLD).centred());
        canvas.text(status, vec2(middle, 376.0), Style::plain(21.0, PAPER).centred());
        draw::key_bar(canvas, &[vec![hint("Ctrl C", "copy the code"), hint("Esc", "menu")]]);
    }

    /// The room, and the way to the other machine, above the network's figures.
    fn draw_path(&self, canvas: &Canvas) {
        let path = self.room.paths().first().map(|(_, path)| format!(" · {path}"));
        let text = format!("room {}{}", self.code(), path.unwrap_or_default());
        canvas.text(&text, vec2(18.0, draw::key_bar_top(1) - 44.0), Style::mono(13.0, MUTED));
    }
}

impl Mode for Visit {
    fn hold(&mut self, pads: &Pads) {
        if let Stage::Inside(versus) = &mut self.stage {
            versus.hold(pads);
        }
    }

    fn press(&mut self, key: KeyCode, repeats: bool) {
        if let Stage::Inside(versus) = &mut self.stage {
            versus.press(key, repeats);
        }
    }

    fn update(&mut self, now: Duration) {
        if let Stage::Entering = self.stage {
            self.stage = self.step_in().unwrap_or_else(|failure| {
                eprintln!("{failure}");
                Stage::Failed(failure)
            });
        }
        if let Stage::Inside(versus) = &mut self.stage {
            versus.update(now);
        }
        let lost = if let State::Lost(error) = self.room.state() { Some(error) } else { None };
        let new = self.room.take_warning().map(|it| (it, now + WARNING));
        let new = new.or(lost.map(|it| (it, now))).map(|(it, until)| (it.to_string(), until));
        self.warning = self.warning.take().filter(|&(_, until)| now < until).or(new);
    }

    fn draw(&self, canvas: &Canvas, bindings: &Bindings) {
        let notice = |heading, text: &str, color, keys| {
            draw::empty_stage(canvas);
            draw::message(canvas, heading, text, color);
            draw::key_bar(canvas, &[keys]);
        };
        let menu = hint("Esc", "menu");
        match &self.stage {
            Stage::Entering => notice("Calling the server…", &self.server, ICE, vec![menu]),
            Stage::Failed(failure) => {
                notice("No room", &failure.to_string(), BAD, vec![hint("Enter", "again"), menu]);
            }
            Stage::Inside(it)
                if matches!(it.session().phase(), Phase::Connecting | Phase::Lobby) =>
            {
                draw::empty_stage(canvas);
                self.draw_invitation(canvas, it);
            }
            Stage::Inside(versus) => {
                versus.draw(canvas, bindings);
                self.draw_path(canvas);
            }
        }
        if let Some((warning, _)) = &self.warning {
            draw::pill(canvas, warning, vec2(PAGE.x / 2.0, 128.0), GOLD);
        }
    }

    fn end(&self) -> Option<bool> {
        match &self.stage {
            Stage::Entering => None,
            Stage::Inside(versus) => versus.end(),
            Stage::Failed(_) => Some(false),
        }
    }

    /// It stays in the room, whose code the other player has.
    fn play_again(&mut self) -> bool {
        let Stage::Inside(versus) = &mut self.stage else { return false };
        if !versus.play_again() {
            self.stage = Stage::Entering;
        }
        true
    }

    fn text_to_copy(&self) -> Option<String> {
        self.room.code()
    }
}

fn patient(options: &Options) -> Options {
    Options { wait: options.wait.or(Some(WAIT_SECONDS)), ..options.clone() }
}
