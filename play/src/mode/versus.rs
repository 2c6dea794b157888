//! A whole match: against a bot, on one keyboard, online, or watched.

use std::time::Duration;

use hitstop::fighter::Fighter;
use hitstop::rollback::{Phase, Session, SessionEnd, Settings};
use hitstop::{Player, Setup};
use macroquad::prelude::{KeyCode, vec2};

use super::bout::Bout;
use super::clock::Clock;
use super::{Mode, setup};
use crate::content;
use crate::draw::theme::{BAD, GOLD, ICE};
use crate::draw::{self, Canvas, Hint, Layers, PAGE, hint, panels};
use crate::failure::Failure;
use crate::flags::Options;
use crate::input::{Bindings, Pads, Seat};
use crate::recording::Replays;
use crate::view::PLAYERS;

const FIRST: Player = PLAYERS[0];
const SECOND: Player = PLAYERS[1];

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

    /// `waiting` is the heading and the text to show until the other machine answers.
    pub(super) fn online(
        session: Session<Fighter>,
        options: &Options,
        waiting: (&'static str, String),
    ) -> Self {
        Self::new(session, options, "online", vec![FIRST], Place::Remote(waiting.0, waiting.1))
    }

    pub(super) fn watching(
        session: Session<Fighter>,
        options: &Options,
        waiting: (&'static str, String),
    ) -> Self {
        Self::new(session, options, "watch", Vec::new(), Place::Remote(waiting.0, waiting.1))
    }

    pub(super) fn session(&self) -> &Session<Fighter> {
        &self.bout.session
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

    fn seats(&self) -> &'static [Seat] {
        Seat::for_people(self.people.len())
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
    fn keys(&self, bindings: &Bindings) -> Vec<Vec<Hint>> {
        let menu = hint("Esc", "menu");
        if self.end().is_some() {
            return vec![vec![hint("Enter", "again"), menu]];
        } else if self.bout.show.is_none() {
            return vec![vec![menu]];
        }
        let (seats, buttons) = (self.seats(), self.bout.buttons());
        let mut rows: Vec<_> = seats.iter().map(|&seat| bindings.hints(seat, buttons)).collect();
        rows.resize_with(rows.len().max(1), Vec::new);
        rows[0].extend([hint("F1", "moves"), hint("F2", "boxes")]);
        let last = rows.len() - 1;
        let pause = || bindings.pause_hint(seats, buttons.len());
        rows[last].extend(matches!(self.place, Place::Offline(_)).then(pause));
        rows[last].push(menu);
        rows
    }
}

impl Mode for Versus {
    fn hold(&mut self, pads: &Pads) {
        for (&person, &seat) in self.people.iter().zip(self.seats()) {
            let input = pads.input(seat, self.bout.buttons().len());
            // Online, it is not known before the match which player this machine has.
            let is_remote = matches!(self.place, Place::Remote(..));
            for player in PLAYERS.into_iter().filter(|&player| is_remote || player == person) {
                self.bout.session.set_input(player, input);
            }
        }
    }

    fn plays_with(&self, bindings: &Bindings, key: KeyCode) -> bool {
        bindings.uses(self.seats(), self.bout.buttons().len(), key)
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
        // The character was picked before connecting, so there is nothing to do in a lobby.
        let is_gathering = self.bout.session.phase() == Phase::Lobby;
        if let Some(lobby) = self.bout.session.lobby_mut().filter(|_| is_gathering) {
            lobby.set_ready(true);
        }
        if let (Place::Remote(..), &[me]) = (&self.place, self.bout.session.local_players()) {
            (self.people[0], self.layers.you) = (me, Some(me));
        }
    }

    fn draw(&self, canvas: &Canvas, bindings: &Bindings) {
        let session = &self.bout.session;
        if session.game().is_none() {
            draw::empty_stage(canvas);
        }
        let keys = self.keys(bindings);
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

    fn play_again(&mut self) -> bool {
        self.bout.rematch()
    }
}
