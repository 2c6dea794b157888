use std::fmt;
use std::time::Duration;

use hitstop_core::Player;
use hitstop_replay::Identity;
use serde::{Deserialize, Serialize};

use crate::StartError;

/// How a [`Session`](crate::Session) runs. The machines may differ in everything but the frame
/// limit, the start state and the secret.
#[derive(Clone, Debug)]
#[must_use]
pub struct Settings {
    delay_ticks: Option<u32>,
    window_ticks: u32,
    pub(crate) cue_tolerance_ticks: u32,
    pub(crate) latched_bits: u64,
    pub(crate) frame_limit: Option<u32>,
    pub(crate) start_state: Option<Vec<u8>>,
    names: Vec<String>,
    pub(crate) every_state: bool,
    pub(crate) secret: Secret,
    pub(crate) serves_spectators: bool,
    pub(crate) trusted_host: bool,
    pub(crate) connect_timeout: Duration,
    pub(crate) timeout: Duration,
    pub(crate) identity: Option<Identity>,
    pub(crate) rejoin: Option<Duration>,
    pub(crate) has_lobby: bool,
}

/// How long a match waits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    /// For a silent machine, if it can go on without it.
    pub(crate) timeout: Duration,
    /// If it cannot.
    pub(crate) patience: Duration,
    /// For any progress, however much the others talk.
    pub(crate) standstill: Duration,
}

/// One machine's input delay and prediction window.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Timing {
    pub(crate) delay_ticks: u32,
    pub(crate) window_ticks: u32,
}

#[derive(Clone, Default)]
pub(crate) struct Secret(pub(crate) Vec<u8>);

impl Settings {
    /// The most machines in a match.
    pub const MAX_MACHINES: u8 = crate::machines::MAX_MACHINES as u8;
    /// The longest input delay.
    pub const MAX_DELAY_TICKS: u32 = 30;
    /// The widest prediction window, and the widest cue tolerance.
    pub const MAX_WINDOW_TICKS: u32 = 30;

    /// The defaults.
    pub fn new() -> Self {
        Self {
            delay_ticks: None,
            window_ticks: 8,
            cue_tolerance_ticks: 2,
            latched_bits: u64::MAX,
            frame_limit: None,
            start_state: None,
            names: Vec::new(),
            every_state: false,
            secret: Secret::default(),
            serves_spectators: false,
            trusted_host: false,
            connect_timeout: Duration::from_secs(20),
            timeout: Duration::from_secs(5),
            identity: None,
            rejoin: None,
            has_lobby: false,
        }
    }

    /// How long a local input waits before it acts: 2 online and 0 offline, unless set.
    pub fn with_delay_ticks(self, delay_ticks: u32) -> Self {
        Self { delay_ticks: Some(delay_ticks), ..self }
    }

    /// The deepest rollback; 8 unless set. Further ahead, the session stalls. 0 is lockstep.
    pub fn with_window_ticks(self, window_ticks: u32) -> Self {
        Self { window_ticks, ..self }
    }

    /// How far a rollback may move a cue without its being played again; 2 unless set.
    pub fn with_cue_tolerance_ticks(self, cue_tolerance_ticks: u32) -> Self {
        Self { cue_tolerance_ticks, ..self }
    }

    /// The input bits that are buttons, whose press is kept until a frame takes it. They all are,
    /// unless set: leave out those of an analogue axis or a number.
    pub fn with_latched_bits(self, latched_bits: u64) -> Self {
        Self { latched_bits, ..self }
    }

    /// Ends the match after this many frames, if it has no outcome by then. None passes 24 hours.
    pub fn with_frame_limit(self, frames: u32) -> Self {
        Self { frame_limit: Some(frames), ..self }
    }

    /// Starts from a [canonical state](hitstop_core::SimulationExt::state_bytes), which the replay
    /// declares.
    pub fn with_start_state(self, state: impl Into<Vec<u8>>) -> Self {
        Self { start_state: Some(state.into()), ..self }
    }

    /// Names a local player in the replay.
    pub fn with_name(mut self, player: Player, name: impl Into<String>) -> Self {
        self.names.resize(self.names.len().max(player.index() + 1), String::new());
        self.names[player.index()] = name.into();
        self
    }

    /// Stores [every frame's state](hitstop_replay::Recording::with_every_state) in the replay.
    pub fn with_every_state(self, every_state: bool) -> Self {
        Self { every_state, ..self }
    }

    /// Drops every datagram from a machine or spectator without the same secret. It is not
    /// stretched, so make it long and random. Nothing is encrypted.
    pub fn with_secret(self, secret: impl Into<Vec<u8>>) -> Self {
        Self { secret: Secret(secret.into()), ..self }
    }

    /// Streams the replay to [spectators](crate::Session::watch) who ask at this machine's port.
    pub fn with_spectators(self, serves_spectators: bool) -> Self {
        Self { serves_spectators, ..self }
    }

    /// For a spectator who trusts the host, lifts the
    /// [limits on work and memory](hitstop_replay::VerifyOptions::with_trusted), which a game with
    /// hundreds of actors passes honestly.
    pub fn with_trusted_host(self, trusted_host: bool) -> Self {
        Self { trusted_host, ..self }
    }

    /// How long to wait for a machine that has never answered; 20 seconds unless set.
    pub fn with_connect_timeout(self, connect_timeout: Duration) -> Self {
        Self { connect_timeout, ..self }
    }

    /// How long to wait for a machine that has gone quiet; 5 seconds unless set.
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// The key by which the other machines know this one, and with which it signs its matches.
    /// Without it, each session makes its own, and cannot take its place back after a crash.
    pub fn with_identity(self, identity: Identity) -> Self {
        Self { identity: Some(identity), ..self }
    }

    /// Keeps the place of a machine that has gone quiet for this long, and lets this one take back
    /// its own. A new session with the same [identity](Self::with_identity) does so too, from any
    /// address. Two machines pause meanwhile, and more play on.
    pub fn with_rejoin(self, rejoin: Duration) -> Self {
        Self { rejoin: Some(rejoin), ..self }
    }

    /// Waits in the [lobby](crate::Lobby) until the game says that it is ready, and stays connected
    /// after the match, for a [rematch](crate::Session::rematch).
    pub fn with_lobby(self, has_lobby: bool) -> Self {
        Self { has_lobby, ..self }
    }

    pub(crate) fn limits(&self) -> Limits {
        let (timeout, rejoin) = (self.timeout, self.rejoin.unwrap_or_default());
        let standstill = timeout.saturating_mul(3).saturating_add(rejoin);
        Limits { timeout, patience: timeout.max(rejoin), standstill }
    }

    pub(crate) fn name(&self, player: Player) -> &str {
        self.names.get(player.index()).map_or("", String::as_str)
    }

    pub(crate) fn online_timing(&self) -> Timing {
        Timing { delay_ticks: self.delay_ticks.unwrap_or(2), window_ticks: self.window_ticks }
    }

    pub(crate) fn offline_timing(&self) -> Timing {
        Timing { delay_ticks: self.delay_ticks.unwrap_or(0), window_ticks: 0 }
    }

    pub(crate) fn check(&self) -> Result<(), StartError> {
        let limits = [
            ("an input delay", self.delay_ticks.unwrap_or(0), Self::MAX_DELAY_TICKS),
            ("a window", self.window_ticks, Self::MAX_WINDOW_TICKS),
            ("a cue tolerance", self.cue_tolerance_ticks, Self::MAX_WINDOW_TICKS),
        ];
        match limits.into_iter().find(|(_, ticks, most)| ticks > most) {
            Some((what, ticks, most)) => Err(StartError::Settings(format!(
                "{what} of {ticks} ticks is past the limit of {most}"
            ))),
            None => Ok(()),
        }
    }
}

impl Timing {
    pub(crate) fn is_within_limits(self) -> bool {
        self.delay_ticks <= Settings::MAX_DELAY_TICKS
            && self.window_ticks <= Settings::MAX_WINDOW_TICKS
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.0.is_empty() { "none" } else { "hidden" })
    }
}
