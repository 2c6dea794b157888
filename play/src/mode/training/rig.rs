//! A training match, with or without simulated lag.

use std::time::Duration;

use hitstop::fighter::Fighter;
use hitstop::rollback::{Conditions, Link, MemoryNetwork, Session, Settings, StartError};
use hitstop::{Content, Player, Setup};

use crate::view::PLAYERS;

pub(super) const YOU: Player = PLAYERS[0];
pub(super) const DUMMY: Player = PLAYERS[1];
/// Two sessions in one process must take turns at least this often, or that adds to their ping.
pub(super) const TURN: Duration = Duration::from_millis(2);

/// A round trip and what goes with it on a real connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Lag {
    pub(super) round_trip_ms: u32,
    jitter_ms: u32,
    loss_percent: u8,
}

impl Lag {
    pub(super) const LEVELS: [Option<Self>; 4] = [
        None,
        Some(Self { round_trip_ms: 60, jitter_ms: 4, loss_percent: 0 }),
        Some(Self { round_trip_ms: 140, jitter_ms: 10, loss_percent: 2 }),
        Some(Self { round_trip_ms: 250, jitter_ms: 20, loss_percent: 5 }),
    ];

    fn conditions(self) -> Conditions {
        let ms = |count: u32| Duration::from_millis(count.into());
        Conditions::new()
            .with_latency(ms(self.round_trip_ms - self.jitter_ms) / 2)
            .with_jitter(ms(self.jitter_ms))
            .with_loss_percent(self.loss_percent)
    }
}

/// The session to draw. Under lag there is also the dummy's, as if on another machine.
pub(super) struct Rig {
    pub(super) near: Session<Fighter>,
    pub(super) far: Option<Session<Fighter>>,
    /// How much of the sessions' time the handshake took.
    pub(super) now: Duration,
}

impl Rig {
    pub(super) fn new(
        content: &Content,
        setup: &Setup,
        settings: Settings,
        lag: Option<Lag>,
    ) -> Result<Self, StartError> {
        let Some(lag) = lag else {
            let near = Session::offline(content, setup, &settings)?;
            return Ok(Self { near, far: None, now: Duration::ZERO });
        };
        let (network, settings) = (MemoryNetwork::new(), settings.with_window_ticks(12));
        let ends = [network.join(), network.join()];
        let machine = |player: Player| {
            let (slot, seed) = (player.index(), setup.seed ^ u64::from(player.number()));
            let link = Link::new(ends[slot].clone(), lag.conditions(), seed);
            Session::online(content, setup, &settings, link, ends[1 - slot].address(), &[player])
        };
        let (mut near, mut far, mut now) = (machine(YOU)?, machine(DUMMY)?, Duration::ZERO);
        // Time is made up here, so the handshake is over before the next picture.
        while near.game().is_none() && near.end().is_none() {
            now += TURN;
            far.update(now);
            near.update(now);
        }
        Ok(Self { near, far: Some(far), now })
    }
}
