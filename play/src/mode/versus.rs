//! A whole match: against a bot, on one keyboard, online, or watched.

use std::time::Duration;

use hitstop::fighter::Fighter;
use hitstop::rollback::{Session, SessionEnd, Settings, UdpTransport};
use hitstop::{Player, Setup};
use macroquad::prelude::{KeyCode, vec2};

use super::bout::Bout;
use super::clock::Clock;
use super::{Mode, setup};
use crate::content;
use crate::draw::theme::{BAD, GOLD, ICE};
use crate::draw::{self, Canvas, Hint, Layers, PAGE, hint, panels};
use crate::failure::Failure;
use crate::flags::{Online, Options};
use crate::input::{Pads, Seats};
use crate::recording::Replays;
use crate::view::PLAYERS;

const FIRST: Player = PLAYERS[0];
const SECOND: Player = PLAYERS[1];
/// Both machines must give the same limit, and this is the one of `hitstop peer`.
const ONLINE_SECONDS: u32 = 15 * 60;

pub(super) struct Versus {
    bout: Bout,
    /// The players at this keyboard, by seat.
    people: Vec<Player>,
    place: Place,
    layers: Layers,
    began: Option<Duration>,
}

enum Place {
    /// The only place where a match can be paused.
    Offline(Clock),
    /// With what to say until the other machine answers.
    Remote(String),
}

impl Versus {
    pub(super) fn against_bot(options: &Options) -> Result<Self, Failure> {
        let setup = setup(options);
        let mut versus = Self::offline(options, &setup, "bot", vec![FIRST])?;
        versus.bout.session.set_bot(SECOND, setup.seed);
        Ok(versus)
    }

    pub(super) fn local(options: &Options) -> Result<Self, Failure> {
        Self::offline(options, &setup(options), "local", vec![FIRST, SECOND])
    }

    pub(super) fn online(online: &Online, options: &Options) -> Result<Self, Failure> {
        let Online { bind, remote, .. } = online;
        let (content, kit) = content::load(options.content.as_deref())?;
        let me = Player::from_index(online.player - 1);
        let mut setup = setup(options);
        if let (SECOND, [_]) = (me, &setup.picks[..]) {
            setup.picks.insert(0, String::new());
        }
        let settings = network_settings(options)
            .with_frame_limit(ONLINE_SECONDS * kit.rules().tick_rate())
            .with_delay_ticks(online.delay)
            .with_window_ticks(online.window)
            .with_spectators(online.spectators);
        let socket = UdpTransport::bind(bind).map_err(cannot("listen on", bind))?;
        let address = socket.resolve(remote).map_err(cannot("reach", remote))?;
        let session = Session::online(&content, &setup, &settings, socket, address, &[me])
            .map_err(Failure::could_not_run)?;
        let other = 3 - online.player;
        let waiting =
            format!("You are {me}, listening on {bind}.\nPlayer {other} should be at {remote}.");
        Ok(Self::new(session, options, "online", vec![me], Place::Remote(waiting)))
    }

    pub(super) fn watch(host: &str, options: &Options) -> Result<Self, Failure> {
        let (socket, address) = UdpTransport::bind_towards(host).map_err(cannot("reach", host))?;
        let session = Session::watch(&network_settings(options), socket, address);
        let waiting = format!("Asking {host} for its match.");
        Ok(Self::new(session, options, "watch", Vec::new(), Place::Remote(waiting)))
    }

    fn offline(
        options: &Options,
        setup: &Setup,
        mode: &'static str,
        people: Vec<Player>,
    ) -> Result<Self, Failure> {
        let (content, _) = content::load(options.content.as_deref())?;
        let session =
            Session::offline(&content, setup, &Settings::new()).map_err(Failure::could_not_run)?;
        Ok(Self::new(session, options, mode, people, Place::Offline(Clock::default())))
    }

    fn new(
        session: Session<Fighter>,
        options: &Options,
        mode: &'static str,
        people: Vec<Player>,
        place: Place,
    ) -> Self {
        let bout = Bout::new(session, &Replays::new(&options.out), mode);
        let you = if let [me] = people[..] { Some(me) } else { None };
        Self { bout, people, place, layers: Layers { you, ..Layers::default() }, began: None }
    }

    fn seats(&self) -> Seats {
        if self.people.len() == 2 { Seats::Two } else { Seats::One }
    }

    /// A row for each person, and then the window's own keys.
    fn keys(&self) -> Vec<Vec<Hint>> {
        let menu = hint("Esc", "menu");
        if self.end().is_some() {
            return vec![vec![hint("Enter", "again"), menu]];
        } else if self.bout.show.is_none() {
            return vec![vec![menu]];
        }
        let seat = |seat| self.seats().hints(seat, self.bout.buttons());
        let mut rows: Vec<_> = (0..self.people.len()).map(seat).collect();
        rows.resize_with(rows.len().max(1), Vec::new);
        rows[0].extend([hint("F1", "moves"), hint("F2", "boxes")]);
        let last = rows.len() - 1;
        rows[last].extend(matches!(self.place, Place::Offline(_)).then(|| hint("Space", "pause")));
        rows[last].push(menu);
        rows
    }
}

impl Mode for Versus {
    fn hold(&mut self, pads: &Pads) {
        let inputs = pads.inputs(self.seats(), self.bout.buttons().len());
        for (&player, input) in self.people.iter().zip(inputs) {
            self.bout.session.set_input(player, input);
        }
    }

    fn press(&mut self, key: KeyCode, repeats: bool) {
        match (key, &mut self.place) {
            _ if repeats => {}
            (KeyCode::Space | KeyCode::Enter, Place::Offline(clock)) => clock.paused ^= true,
            _ => self.layers.toggle(key),
        }
    }

    fn update(&mut self, now: Duration) {
        let time = match &mut self.place {
            Place::Offline(clock) => clock.read(now),
            Place::Remote(_) => now - *self.began.get_or_insert(now),
        };
        self.bout.update(time);
    }

    fn draw(&self, canvas: &Canvas) {
        let session = &self.bout.session;
        if session.game().is_none() {
            draw::empty_stage(canvas);
        }
        let keys = self.keys();
        let bottom = draw::key_bar_top(keys.len());
        self.bout.draw(canvas, self.layers, bottom);
        match (&self.place, session.end()) {
            (_, Some(end))
                if session.outcome().is_none() || matches!(end, SessionEnd::Desync(_)) =>
            {
                let heading =
                    if session.game().is_some() { "The match is over" } else { "No match" };
                draw::message(canvas, heading, &end.to_string(), BAD);
            }
            (Place::Remote(waiting), None) if session.game().is_none() => {
                draw::message(canvas, "Connecting…", waiting, ICE);
            }
            (Place::Offline(clock), None) if clock.paused => {
                draw::pill(canvas, "Paused", vec2(PAGE.x / 2.0, 128.0), GOLD);
            }
            _ => {}
        }
        if matches!(self.place, Place::Remote(_)) && session.game().is_some() {
            panels::network(canvas, &session.stats(), self.people.is_empty(), bottom);
        }
        draw::key_bar(canvas, &keys);
    }

    fn end(&self) -> Option<bool> {
        self.bout.session.end().map(|_| self.bout.went_well())
    }
}

fn network_settings(options: &Options) -> Settings {
    Settings::new()
        .with_secret(options.secret.as_deref().unwrap_or_default())
        .with_connect_timeout(Duration::from_secs(options.wait.into()))
        .with_timeout(Duration::from_secs(options.timeout.into()))
}

fn cannot(verb: &str, address: &str) -> impl FnOnce(std::io::Error) -> Failure {
    move |error| Failure::could_not_run(format_args!("cannot {verb} {address:?}: {error}"))
}
