//! The first block: which game, which rules, who plays.

use std::io::Read;
use std::ops::ControlFlow;

use hitstop_core::{Behaviour, Digest, Player, Setup};
use serde::{Deserialize, Serialize};

use super::{Cursor, Reader, pump, put, require};
use crate::{ReadError, Rejection};

const FORMAT_VERSION: u32 = 1;

/// What a replay says about itself. Only verifying it shows that any of this is true, and nothing
/// shows that the names are.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Header {
    /// The game's [name](hitstop_core::Simulation::NAME).
    pub game: String,
    /// The game's [version](hitstop_core::Simulation::VERSION).
    pub game_version: u32,
    /// The behaviour version that it plays under.
    pub behaviour: Behaviour,
    /// The id of the rules that its content compiles to.
    pub rules_id: Digest,
    /// Frames a second.
    pub tick_rate: u32,
    /// The size of one player's input.
    pub input_bytes: usize,
    /// One name for each player, in slot order.
    pub players: Vec<String>,
    /// The match's setup.
    pub setup: Setup,
    /// Whether it starts from a state of its own choosing, as a takeover or training does.
    pub declared_start: bool,
}

/// The header after its version, in the file's order.
#[derive(Serialize, Deserialize)]
struct Wire {
    behaviour: u32,
    game: String,
    game_version: u32,
    rules_id: [u8; 32],
    tick_rate: u32,
    input_bytes: u8,
    players: Vec<String>,
    declared_start: bool,
    seed: u64,
    picks: Vec<String>,
    endless: bool,
    options: Vec<(String, String)>,
}

impl Header {
    /// The header at the start of a file, or `None` if more bytes are needed. It tells a program
    /// with several games which one to verify with. The setup has its labels if their block, which
    /// comes next, is whole too.
    pub fn parse(start_of_file: &[u8]) -> Result<Option<Self>, Rejection> {
        let mut reader = Reader::default();
        reader.push(start_of_file);
        reader.read_header()?;
        Ok(reader.header().cloned())
    }

    /// Reads the header at the start of `source`, and may read past it.
    pub fn read(source: impl Read) -> Result<Self, ReadError> {
        let mut reader = Reader::default();
        let mut found = Ok(false);
        pump(source, |piece| {
            reader.push(piece);
            found = reader.read_header();
            if found == Ok(false) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        found?;
        Ok(reader.header().cloned().ok_or_else(|| reader.cut_short())?)
    }

    /// The most frames that this replay may have: 24 hours.
    pub fn max_frames(&self) -> u32 {
        self.tick_rate.saturating_mul(24 * 60 * 60)
    }

    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        let wire = Wire {
            behaviour: self.behaviour.number(),
            game: self.game.clone(),
            game_version: self.game_version,
            rules_id: *self.rules_id.as_bytes(),
            tick_rate: self.tick_rate,
            input_bytes: self.input_bytes as u8,
            players: self.players.clone(),
            declared_start: self.declared_start,
            seed: self.setup.seed,
            picks: self.setup.picks.clone(),
            endless: self.setup.endless,
            options: self.setup.options.clone().into_iter().collect(),
        };
        put(out, &(FORMAT_VERSION, wire));
    }

    pub(super) fn decode(payload: &[u8]) -> Result<Self, Rejection> {
        let mut cursor = Cursor(payload);
        let version: u32 = cursor.value("the format version")?;
        if version != FORMAT_VERSION {
            return Err(too_new("format", version, FORMAT_VERSION));
        }
        let wire: Wire = cursor.value("the header")?;
        cursor.finish()?;
        require(names_rise(&wire.options), "the setup's options are repeated or out of order")?;
        let mut setup = Setup::new(wire.seed).with_picks(wire.picks).with_endless(wire.endless);
        setup.options.extend(wire.options);
        let header = Self {
            game: wire.game,
            game_version: wire.game_version,
            behaviour: Behaviour::new(wire.behaviour)
                .ok_or_else(|| too_new("behaviour", wire.behaviour, Behaviour::LATEST.number()))?,
            rules_id: Digest::from_bytes(wire.rules_id),
            tick_rate: wire.tick_rate,
            input_bytes: wire.input_bytes.into(),
            players: wire.players,
            setup,
            declared_start: wire.declared_start,
        };
        header.check().map(|()| header)
    }

    pub(crate) fn write_labels(&self, out: &mut Vec<u8>) {
        put(out, &self.setup.labels);
    }

    /// Takes the labels from their block, unless that is malformed.
    pub(super) fn read_labels(&mut self, payload: &[u8]) {
        // With room for the lengths. It is checked first, as a pair takes more memory than bytes.
        if payload.len() > 2 * Setup::MAX_LABEL_BYTES {
            return;
        }
        let pairs: Vec<(String, String)> = Cursor::whole(payload).unwrap_or_default();
        let in_order = names_rise(&pairs);
        self.setup.labels = pairs.into_iter().collect();
        if !in_order || self.setup.check_labels().is_err() {
            self.setup.labels.clear();
        }
    }

    pub(crate) fn check(&self) -> Result<(), Rejection> {
        require((1..=1000).contains(&self.tick_rate), "the tick rate is not from 1 to 1,000")?;
        require([1, 2, 4, 8].contains(&self.input_bytes), "an input is not 1, 2, 4 or 8 bytes")?;
        require(self.players.len() <= usize::from(Player::MAX_COUNT), "it has more than 32 players")
    }
}

fn names_rise(pairs: &[(String, String)]) -> bool {
    pairs.is_sorted_by(|(first, _), (second, _)| first < second)
}

fn too_new(what: &str, found: u32, latest: u32) -> Rejection {
    Rejection::unsupported(format!(
        "it has {what} version {found} and this build knows 1 to {latest}; try a newer build"
    ))
}
