//! A whole match: against a bot, on one keyboard, online, or watched.

use std::fs::File;
use std::time::Duration;

use hitstop::fighter::Fighter;
use hitstop::replay::Identity;
use hitstop::rollback::{Address, Phase, Session, SessionEnd, Settings, UdpTransport};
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
    /// With the heading and text to show until the other machine answers.
    Remote(&'static str, String),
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
        let (content, kit) = content::load(options.content.as_deref())?;
        let me: Vec<_> =
            online.player.iter().map(|number| Player::from_index(number - 1)).collect();
        let mut setup = setup(options);
        // Only the pick of this machine's player counts, whichever that turns out to be.
        if let [pick] = &setup.picks[..] {
            setup.picks = vec![pick.clone(); PLAYERS.len()];
        }
        let settings = player_settings(options)?
            .with_frame_limit(ONLINE_SECONDS * kit.rules().tick_rate())
            .with_delay_ticks(online.delay)
            .with_window_ticks(online.window)
            .with_spectators(online.spectators);
        let (socket, remote) = open(online)?;
        let local = socket.local_address();
        let (session, waiting) = match remote {
            Some(remote) => (
                Session::join(&content, &setup, &settings, socket, remote, &me),
                ("Connecting…", format!("Calling {remote}, from {local}.")),
            ),
            None => (
                Session::host(&content, &setup, &settings, socket, 2, &me),
                (
                    "Waiting for a guest…",
                    format!(
                        "Listening on {local}.\nYour guest needs this machine's address and that port."
                    ),
                ),
            ),
        };
        let session = session.map_err(Failure::could_not_run)?;
        Ok(Self::new(session, options, "online", vec![FIRST], Place::Remote(waiting.0, waiting.1)))
    }

    pub(super) fn watch(host: &str, options: &Options) -> Result<Self, Failure> {
        let (socket, address) = UdpTransport::bind_towards(host).map_err(cannot("reach", host))?;
        let session = Session::watch(&network_settings(options), socket, address);
        let waiting = format!("Asking {host} for its match.");
        Ok(Self::new(session, options, "watch", Vec::new(), Place::Remote("Connecting…", waiting)))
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

    /// What an online match is waiting for, as a heading and a text.
    fn notice(&self) -> Option<(String, String)> {
        let (Place::Remote(heading, text), session) = (&self.place, &self.bout.session) else {
            return None;
        };
        match session.phase() {
            Phase::Connecting => Some(((*heading).into(), text.clone())),
            Phase::CatchingUp => {
                let text = format!("Catching up with the match: frame {}.", session.stats().frames);
                Some(("Rejoining…".into(), text))
            }
            _ => session.waiting().map(|waiting| {
                let seconds = waiting.remaining.as_millis().div_ceil(1000);
                let text = format!("The match ends in {seconds} s, unless they come back.");
                (format!("Waiting for {}", waiting.player), text)
            }),
        }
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
        for (&person, input) in self.people.iter().zip(inputs) {
            // Online, it is not known before the match which player this machine has.
            let is_remote = matches!(self.place, Place::Remote(..));
            for player in PLAYERS.into_iter().filter(|&player| is_remote || player == person) {
                self.bout.session.set_input(player, input);
            }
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
            Place::Remote(..) => now - *self.began.get_or_insert(now),
        };
        self.bout.update(time);
        if let (Place::Remote(..), &[me]) = (&self.place, self.bout.session.local_players()) {
            (self.people[0], self.layers.you) = (me, Some(me));
        }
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
            (Place::Remote(..), None) => {
                if let Some((heading, text)) = self.notice() {
                    draw::message(canvas, &heading, &text, ICE);
                }
            }
            (Place::Offline(clock), None) if clock.paused => {
                draw::pill(canvas, "Paused", vec2(PAGE.x / 2.0, 128.0), GOLD);
            }
            _ => {}
        }
        if matches!(self.place, Place::Remote(..)) && session.game().is_some() {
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

fn player_settings(options: &Options) -> Result<Settings, Failure> {
    let mut settings = network_settings(options);
    if let Some(path) = &options.identity {
        let identity = File::open(path).and_then(Identity::read);
        let identity = identity.map_err(cannot("read the identity", &path.to_string_lossy()))?;
        settings = settings.with_identity(identity);
    }
    if let Some(seconds) = options.rejoin {
        settings = settings.with_rejoin(Duration::from_secs(seconds.into()));
    }
    Ok(settings)
}

/// The socket, and the address to call unless this machine is the host.
fn open(Online { bind, remote, .. }: &Online) -> Result<(UdpTransport, Option<Address>), Failure> {
    let Some(bind) = bind else {
        let remote = remote.as_deref().unwrap_or_default();
        let (socket, host) = UdpTransport::bind_towards(remote).map_err(cannot("reach", remote))?;
        return Ok((socket, Some(host)));
    };
    let socket = UdpTransport::bind(bind).map_err(cannot("listen on", bind))?;
    let resolve = |remote: &String| socket.resolve(remote).map_err(cannot("reach", remote));
    let remote = remote.as_ref().map(resolve).transpose()?;
    Ok((socket, remote))
}

fn cannot(verb: &str, address: &str) -> impl FnOnce(std::io::Error) -> Failure {
    move |error| Failure::could_not_run(format_args!("cannot {verb} {address:?}: {error}"))
}
