//! What a match is started with.

use std::time::Duration;

use hitstop_core::{Player, Setup};
use hitstop_replay::Identity;
use hitstop_rollback::{Conditions, Settings};

use crate::records::Code;
use crate::{Error, Result};

/// Far past any clock's reading, and far short of overflowing a `Duration`.
const MAX_SECONDS: f64 = 1e12;

/// A time from a language that counts seconds in floats.
pub fn seconds(seconds: f64) -> Result<Duration> {
    if (0.0..=MAX_SECONDS).contains(&seconds) {
        return Ok(Duration::from_secs_f64(seconds));
    }
    Err(Error::new(Code::Argument, format!("{seconds} is not from 0 to {MAX_SECONDS} seconds")))
}

/// How to start a match. Name the fields that differ, and end with `..Options::default()`. `None`
/// takes the default of [`Settings`].
#[derive(Clone, Debug, Default)]
#[expect(clippy::exhaustive_structs, reason = "each binding must be made to pass on a new field")]
pub struct Options {
    /// Seeds every random draw. Online, that of player 0's machine counts.
    pub seed: u64,
    /// Each player's character, or team such as `ember+briar`. Online, each machine picks for its own players.
    pub picks: Vec<String>,
    /// Each player's name in the replay.
    pub names: Vec<String>,
    /// Settings that the game defines, by name.
    pub game_options: Vec<(String, String)>,
    /// What every machine and the replay should know, and play does not, such as a ladder's ticket.
    pub labels: Vec<(String, String)>,
    /// Play on for ever.
    pub endless: bool,
    /// Ends a session after this many frames.
    pub frame_limit: Option<u32>,
    /// A [state](crate::Match::state) to start from.
    pub start_state: Option<Vec<u8>>,
    /// How long a local input waits before it acts.
    pub delay_ticks: Option<u32>,
    /// The deepest rollback.
    pub window_ticks: Option<u32>,
    /// The input bits that are not buttons, such as those of an axis or a target.
    pub analogue_bits: u64,
    /// Shuts out whoever lacks the same secret.
    pub secret: Vec<u8>,
    /// Streams the match to spectators.
    pub spectators: bool,
    /// For a spectator, lifts the limits on the work and memory of what it is sent.
    pub trusted_host: bool,
    /// Waits in the [lobby](crate::Lobby) until every machine is ready, and stays connected after
    /// the match, for a [rematch](crate::Match::rematch).
    pub lobby: bool,
    /// The key by which the others know this machine, and with which it signs. Without one, each
    /// session makes its own.
    pub identity: Option<Identity>,
    /// Keeps the place of a machine that has gone quiet for this long, and lets a session with the
    /// same identity take its own back.
    pub rejoin: Option<Duration>,
    /// How long to wait for a machine that has never answered.
    pub connect_timeout: Option<Duration>,
    /// How long to wait for a machine that has gone quiet.
    pub timeout: Option<Duration>,
    /// For testing, delays each datagram that arrives.
    pub simulated_latency: Duration,
    /// For testing, delays each by up to this much more.
    pub simulated_jitter: Duration,
    /// For testing, drops this many in a hundred.
    pub simulated_loss_percent: f64,
}

impl Options {
    pub(crate) fn setup(&self) -> Setup {
        let mut setup = Setup::new(self.seed).with_picks(&self.picks).with_endless(self.endless);
        setup.options.extend(self.game_options.iter().cloned());
        setup.labels.extend(self.labels.iter().cloned());
        setup
    }

    pub(crate) fn settings(&self) -> Settings {
        let mut settings = Settings::new()
            .with_latched_bits(!self.analogue_bits)
            .with_secret(self.secret.as_slice())
            .with_spectators(self.spectators)
            .with_trusted_host(self.trusted_host)
            .with_lobby(self.lobby);
        for (player, name) in Player::all(Player::MAX_COUNT).zip(&self.names) {
            settings = settings.with_name(player, name);
        }
        settings = self.frame_limit.into_iter().fold(settings, Settings::with_frame_limit);
        settings = self.start_state.clone().into_iter().fold(settings, Settings::with_start_state);
        settings = self.delay_ticks.into_iter().fold(settings, Settings::with_delay_ticks);
        settings = self.window_ticks.into_iter().fold(settings, Settings::with_window_ticks);
        settings = self.identity.clone().into_iter().fold(settings, Settings::with_identity);
        settings = self.rejoin.into_iter().fold(settings, Settings::with_rejoin);
        settings = self.connect_timeout.into_iter().fold(settings, Settings::with_connect_timeout);
        self.timeout.into_iter().fold(settings, Settings::with_timeout)
    }

    pub(crate) fn conditions(&self) -> Result<Conditions> {
        let loss = self.simulated_loss_percent;
        if !(0.0..=100.0).contains(&loss) {
            return Err(Error::new(
                Code::Argument,
                format!("a loss of {loss}% is not from 0 to 100"),
            ));
        }
        Ok(Conditions::new()
            .with_latency(self.simulated_latency)
            .with_jitter(self.simulated_jitter)
            .with_loss_percent(loss))
    }
}
