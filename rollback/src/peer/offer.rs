//! The match that a machine asks for, and whether two such offers fit.

use hitstop_core::{Content, Digest, Player, Setup, Simulation};
use serde::{Deserialize, Serialize};

use crate::engine::Timing;
use crate::{Mismatch, Settings};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Offer {
    game: String,
    game_version: u32,
    behaviour: u32,
    rules_id: [u8; 32],
    /// Only that of player 1's machine is used.
    pub(crate) seed: u64,
    endless: bool,
    frame_limit: Option<u32>,
    options: [u8; 32],
    start_state: Option<[u8; 32]>,
    pub(crate) timing: Timing,
    pub(crate) seats: Vec<Seat>,
}

/// One player's own part of the setup.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Seat {
    pub(crate) slot: u8,
    pub(crate) pick: String,
    pub(crate) name: String,
}

impl Offer {
    pub(crate) fn new<G: Simulation>(
        (content, rules): (&Content, &G::Rules),
        setup: &Setup,
        settings: &Settings,
        locals: &[Player],
    ) -> Self {
        let seat = |&player: &Player| Seat {
            slot: player.index() as u8,
            pick: setup.pick(player).unwrap_or_default().into(),
            name: settings.name(player).into(),
        };
        let hash = |bytes: &[u8]| *Digest::of(bytes).as_bytes();
        Self {
            game: G::NAME.into(),
            game_version: G::VERSION,
            behaviour: content.behaviour().number(),
            rules_id: *G::rules_id(rules).as_bytes(),
            seed: setup.seed,
            endless: setup.endless,
            frame_limit: settings.frame_limit,
            options: hash(&postcard::to_stdvec(&setup.options).expect("they are plain text")),
            start_state: settings.start_state.as_deref().map(hash),
            timing: settings.online_timing(),
            seats: locals.iter().map(seat).collect(),
        }
    }

    /// Checks the other machine's offer, which is untrusted, for a game of that many players.
    pub(crate) fn check(&self, there: &Self, players: u8) -> Result<(), Mismatch> {
        self.check_rules(there)?;
        self.check_seats(there, players)?;
        self.check_setup(there).map_err(Mismatch::Setup)
    }

    fn check_rules(&self, there: &Self) -> Result<(), Mismatch> {
        let [ours, theirs] = [self, there].map(Self::program);
        let [here_id, there_id] = [self, there].map(|offer| Digest::from_bytes(offer.rules_id));
        if self.game != there.game {
            let remedy = "give both the same program and the same content";
            Err(Mismatch::Program(format!(
                "the games are different: {ours} here, {theirs} there; {remedy}"
            )))
        } else if ours != theirs {
            let remedy = "update the older one";
            Err(Mismatch::Program(format!("{ours} here, but {theirs} there; {remedy}")))
        } else if here_id != there_id {
            Err(Mismatch::Content(format!(
                "the content is different: rules {here_id:.16} here, {there_id:.16} there; \
                 give both machines the same content"
            )))
        } else {
            Ok(())
        }
    }

    fn check_seats(&self, there: &Self, players: u8) -> Result<(), Mismatch> {
        let seats = || self.seats.iter().chain(&there.seats);
        let refuse = |cause: String| {
            Err(Mismatch::Players(format!("{cause}; each player must be on one machine")))
        };
        let claims = |player: Player| seats().filter(move |seat| seat.player() == player).count();
        if let Some(player) = Player::all(players).find(|&player| claims(player) > 1) {
            return refuse(format!("both machines are {player}"));
        }
        if let Some(player) = Player::all(players).find(|&player| claims(player) == 0) {
            return refuse(format!("neither machine is {player}"));
        }
        match seats().find(|seat| seat.slot >= players) {
            Some(seat) => refuse(format!("the game has no {}", seat.player())),
            None => Ok(()),
        }
    }

    fn check_setup(&self, there: &Self) -> Result<(), String> {
        let [ours, theirs] = [self, there].map(Self::length);
        if ours != theirs {
            Err(format!("the match lasts {ours} here, but {theirs} there; give both the same"))
        } else if self.options != there.options {
            Err("the game's options differ; give both machines the same".into())
        } else if self.start_state != there.start_state {
            Err("the start states differ; give both machines the same, or none".into())
        } else if !there.timing.is_within_limits() {
            Err("the other machine's delay or window is past the limit".into())
        } else {
            Ok(())
        }
    }

    fn program(&self) -> String {
        let Self { game, game_version, behaviour, .. } = self;
        format!("`{}` version {game_version} (behaviour {behaviour})", game.escape_debug())
    }

    fn length(&self) -> String {
        match (self.frame_limit, self.endless) {
            (Some(frames), true) => format!("{frames} frames"),
            (Some(frames), false) => format!("at most {frames} frames"),
            (None, true) => "for ever".into(),
            (None, false) => "until its result".into(),
        }
    }
}

impl Seat {
    pub(crate) fn player(&self) -> Player {
        Player::from_index(self.slot)
    }
}
