//! The match that a machine asks for, and whether two such offers fit.

use std::collections::BTreeMap;

use hitstop_core::{Digest, Player, Setup, Simulation};
use serde::{Deserialize, Serialize};

use crate::run::Plan;
use crate::settings::Timing;
use crate::{Mismatch, StartError};

/// Of a machine's names and picks together.
const MAX_SEAT_BYTES: usize = 1100;
/// Of a whole offer, so that eight fit one message.
pub(super) const MAX_OFFER_BYTES: usize = 7 << 10;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Offer {
    game: String,
    game_version: u32,
    behaviour: u32,
    rules_id: [u8; 32],
    options: [u8; 32],
    start_state: Option<[u8; 32]>,
    /// Only the host's length is used.
    pub(super) endless: bool,
    pub(super) frame_limit: Option<u32>,
    /// Only that of player 1's machine is used.
    pub(super) seed: u64,
    pub(super) labels: BTreeMap<String, String>,
    pub(crate) timing: Timing,
    pub(crate) allows_rejoining: bool,
    /// The slots that it asks for, in order. With none, it takes a share of those that are left.
    pub(super) claims: Vec<u8>,
    /// For those slots or, with none, for all.
    pub(super) seats: Vec<Seat>,
    /// The match that it is ready for, by its number on this connection.
    pub(super) ready_for: Option<u32>,
}

/// One player's own part of the setup.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Seat {
    pub(super) slot: u8,
    pub(super) pick: String,
    pub(super) name: String,
}

impl Offer {
    /// It claims no player, has no seat, and is not ready.
    pub(super) fn new<G: Simulation>(plan: &Plan<G>, setup: &Setup) -> Self {
        let Plan { content, rules, settings } = plan;
        let hash = |bytes: &[u8]| *Digest::of(bytes).as_bytes();
        Self {
            game: G::NAME.into(),
            game_version: G::VERSION,
            behaviour: content.behaviour().number(),
            rules_id: *G::rules_id(rules).as_bytes(),
            options: hash(&postcard::to_stdvec(&setup.options).expect("they are plain text")),
            start_state: settings.start_state.as_deref().map(hash),
            endless: setup.endless,
            frame_limit: settings.frame_limit,
            seed: setup.seed,
            labels: setup.labels.clone(),
            timing: settings.online_timing(),
            allows_rejoining: settings.rejoin.is_some(),
            claims: Vec::new(),
            seats: Vec::new(),
            ready_for: None,
        }
    }

    pub(super) fn seat(&self, player: Player) -> Option<&Seat> {
        self.seats.iter().find(|seat| usize::from(seat.slot) == player.index())
    }

    /// Checks this machine's own offer against the limits.
    pub(super) fn check_size(&self) -> Result<(), StartError> {
        let bytes = self.seats.iter().map(|seat| seat.pick.len() + seat.name.len()).sum::<usize>();
        if let Some(excess @ 1..) = bytes.checked_sub(MAX_SEAT_BYTES) {
            return Err(StartError::Settings(format!(
                "the local players' names and picks are {excess} bytes too long"
            )));
        }
        let mut setup = Setup::default();
        setup.labels.clone_from(&self.labels);
        Ok(setup.check_labels()?)
    }

    /// Checks that another machine, whose offer is untrusted, plays the same game.
    pub(super) fn check_game(&self, there: &Self) -> Result<(), Mismatch> {
        self.check_rules(there)?;
        let refuse = |cause: &str| Err(Mismatch::Setup(cause.into()));
        if self.options != there.options {
            refuse("the game's options differ; give both machines the same")
        } else if self.start_state != there.start_state {
            refuse("the start states differ; give both machines the same, or none")
        } else if !there.timing.is_within_limits() {
            refuse("the other machine's delay or window is past the limit")
        } else {
            Ok(())
        }
    }

    /// Checks that the two ask for matches of the same length.
    pub(super) fn check_length(&self, there: &Self) -> Result<(), Mismatch> {
        let [ours, theirs] = [self, there].map(Self::length);
        if ours == theirs {
            return Ok(());
        }
        Err(Mismatch::Setup(format!(
            "the match lasts {ours} here, but {theirs} there; give both the same"
        )))
    }

    /// Checks a host's offer. A guest takes the host's length, unless it asks for an exact one.
    pub(crate) fn check_host(&self, host: &Self) -> Result<(), Mismatch> {
        self.check_game(host)?;
        if self.endless { self.check_length(host) } else { Ok(()) }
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
