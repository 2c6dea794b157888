use std::net::SocketAddr;

use serde::{Deserialize, Serialize};

use super::offer::MAX_OFFER_BYTES;
use super::{Charter, Offer};
use crate::Address;
use crate::machines::{MAX_MACHINES, Machine};
use crate::mesh::{Credential, Link};

/// What machines say to each other once and in order, before, during and after a match.
#[derive(Serialize, Deserialize)]
pub(crate) enum Message {
    /// The sender's own, sent again whenever it changes. The first on a link asks for a place.
    Offer(Offer),
    /// Comes before a refusal with the host's offer, so that a guest can say what differs.
    Terms(Offer),
    Refusal(String),
    /// Gives a guest its place in the lobby.
    Welcome {
        place: Machine,
        machines: u8,
        round: u32,
    },
    /// Who has a place now, and where the sender hears it.
    Introduction(Machine, Credential, Whereabouts),
    /// A guest has left the lobby.
    Vacancy(Machine),
    Start(Charter),
    /// Gives a machine that has come back the match that is being played.
    Resume(Charter),
    /// The game's own.
    Game(Vec<u8>),
}

/// An [`Address`] on the wire.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Whereabouts {
    Socket(SocketAddr),
    Id(u64),
}

impl Message {
    /// Reads untrusted bytes.
    pub(crate) fn read(bytes: &[u8]) -> Option<Self> {
        let limit = |message: &Self| match message {
            Self::Start(_) | Self::Resume(_) => MAX_MACHINES * (MAX_OFFER_BYTES + 64),
            _ => MAX_OFFER_BYTES,
        };
        postcard::from_bytes(bytes).ok().filter(|message| bytes.len() <= limit(message))
    }

    pub(crate) fn introducing(machine: Machine, link: &Link) -> Self {
        let whereabouts = match link.address() {
            Address::Socket(socket) => Whereabouts::Socket(socket),
            Address::Id(id) => Whereabouts::Id(id),
        };
        Self::Introduction(machine, link.credential, whereabouts)
    }
}

impl From<Whereabouts> for Address {
    fn from(whereabouts: Whereabouts) -> Self {
        match whereabouts {
            Whereabouts::Socket(socket) => Self::Socket(socket),
            Whereabouts::Id(id) => Self::Id(id),
        }
    }
}
