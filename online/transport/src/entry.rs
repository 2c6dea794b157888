//! Which room to enter, and as what.

use hitstop_replay::Identity;
use hitstop_signal::{Join, RoomCode};

use crate::Error;
use crate::server::{ServerUrl, Ticket};

/// Which room to enter, and as what. A code is read in either case.
#[derive(Clone, Debug)]
#[must_use]
pub struct Entry {
    code: Option<String>,
    join: Join,
    identity: Option<Identity>,
}

impl Entry {
    /// Opens a room, whose [code](crate::Room::code) the server makes.
    pub fn make() -> Self {
        Self { code: None, join: Join::opening(), identity: None }
    }

    /// Joins the room as a player, and opens it if it is not there.
    pub fn open(code: impl Into<String>) -> Self {
        Self { code: Some(code.into()), ..Self::make() }
    }

    /// Joins the room as a player, or is refused if it is not there.
    pub fn join(code: impl Into<String>) -> Self {
        Self { join: Join::guest(), ..Self::open(code) }
    }

    /// Joins the room as a spectator, or is refused if it is not there.
    pub fn watch(code: impl Into<String>) -> Self {
        Self { join: Join::watching(), ..Self::open(code) }
    }

    /// How many machines may play in the room, if this one is its host: 8 unless set.
    pub fn with_players(mut self, machines: u8) -> Self {
        self.join.players = Some(machines);
        self
    }

    /// Takes the seat that this identity had in the room, as after a crash. Whoever is still in
    /// that seat is put out.
    pub fn with_identity(self, identity: &Identity) -> Self {
        Self { identity: Some(identity.clone()), ..self }
    }

    pub(crate) fn ticket(&self, server: &str) -> Result<Ticket, Error> {
        let server: ServerUrl = server.parse()?;
        let code = self.code.as_deref().map(str::parse::<RoomCode>).transpose()?;
        let identity = self.identity.clone().map_or_else(Identity::generate, Ok);
        // A signature is the same every time, and is of no use at another server.
        let proof = identity.map_err(Error::system)?.sign("hitstop seat", server.host().as_bytes());
        let mut join = self.join.clone();
        join.key = Some(proof[..32].iter().map(|byte| format!("{byte:02x}")).collect());
        Ok(Ticket { server, code, join })
    }
}
