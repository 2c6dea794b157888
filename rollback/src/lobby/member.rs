//! What a game reads from the lobby.

use std::collections::BTreeMap;
use std::time::Duration;

use hitstop_core::Player;
use hitstop_replay::PublicKey;

use super::Offer;
use crate::machines::Machine;
use crate::mesh::Mesh;

/// A machine in the [`Lobby`](crate::Lobby). Its text is the other machine's: show it as text.
#[derive(Clone, Debug)]
pub struct Member {
    pub(super) machine: Machine,
    pub(super) key: PublicKey,
    pub(super) is_local: bool,
    pub(super) players: Vec<Player>,
    pub(super) offer: Offer,
    pub(super) is_ready: bool,
    pub(super) ping: Option<Duration>,
}

/// The game's own bytes, from another machine.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LobbyMessage {
    /// The sender's [number](Member::number).
    pub from: u8,
    /// What it [sent](crate::Lobby::send). It is untrusted.
    pub bytes: Vec<u8>,
}

/// Why a message was not [sent](crate::Lobby::send).
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SendError {
    /// It is past [`MAX_MESSAGE_BYTES`](crate::Lobby::MAX_MESSAGE_BYTES).
    #[error("a message holds at most 1,024 bytes; split it")]
    TooLong,
    /// It is past [`MESSAGE_BYTES_PER_SECOND`](crate::Lobby::MESSAGE_BYTES_PER_SECOND).
    #[error("messages are limited to 4 KiB a second; send it again later")]
    TooFast,
}

impl Member {
    /// Its place, from 1 for the host.
    pub fn number(&self) -> u8 {
        number(self.machine)
    }

    /// The public key of its identity. Another guest's is the host's word, until there is a
    /// [ping](Self::ping).
    pub fn key(&self) -> PublicKey {
        self.key
    }

    /// Whether it is this machine.
    pub fn is_local(&self) -> bool {
        self.is_local
    }

    /// The players that it claims or, if it claims none, its share of the rest as things stand.
    pub fn players(&self) -> &[Player] {
        &self.players
    }

    /// What it has picked for one of its players, or `None` for the default.
    pub fn pick(&self, player: Player) -> Option<&str> {
        self.offer.seat(player).map(|seat| seat.pick.as_str()).filter(|pick| !pick.is_empty())
    }

    /// What it calls one of its players, if anything.
    pub fn name(&self, player: Player) -> Option<&str> {
        self.offer.seat(player).map(|seat| seat.name.as_str()).filter(|name| !name.is_empty())
    }

    /// Its own [labels](crate::Lobby::set_label).
    pub fn labels(&self) -> &BTreeMap<String, String> {
        &self.offer.labels
    }

    /// Whether it is ready for the next match.
    pub fn is_ready(&self) -> bool {
        self.is_ready
    }

    /// The smoothed round trip to it, once there has been one.
    pub fn ping(&self) -> Option<Duration> {
        self.ping
    }

    pub(super) fn measure(&mut self, mesh: &Mesh) {
        self.ping = mesh.to(self.machine).and_then(|link| link.pulse.ping());
    }
}

pub(super) fn number(machine: Machine) -> u8 {
    machine.index() as u8 + 1
}
