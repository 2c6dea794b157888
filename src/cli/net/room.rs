//! `--server` and `--room`: meeting by a code instead of an address.

use std::mem;

use crate::cli::{Console, Failure, escape};
use crate::online::{Entry, Error, Path, Room, State};
use crate::replay::Identity;
use crate::rollback::{Address, Transport};

/// A stay in a room, and what the user has been told of it.
#[derive(Clone)]
pub(super) struct Visit {
    room: Room,
    state: State,
    paths: Vec<(Address, Path)>,
}

impl Visit {
    pub(super) fn as_player(
        server: &str,
        code: Option<&str>,
        (machines, identity): (u8, Option<&Identity>),
        console: &Console,
    ) -> Result<Self, Failure> {
        let entry = code.map_or_else(Entry::make, Entry::open).with_players(machines);
        Self::enter(server, &identity.into_iter().fold(entry, Entry::with_identity), console)
    }

    pub(super) fn as_spectator(
        server: &str,
        code: &str,
        console: &Console,
    ) -> Result<Self, Failure> {
        Self::enter(server, &Entry::watch(code), console)
    }

    fn enter(server: &str, entry: &Entry, console: &Console) -> Result<Self, Failure> {
        let room = Room::enter(server, entry).map_err(|it| Failure::could_not_run(escape(it)))?;
        console.note(format_args!("calling {}", escape(server)));
        match room.wait() {
            Ok(()) => Ok(Self { room, state: State::Entered, paths: Vec::new() }),
            Err(refusal @ Error::Refused(_)) => Err(Failure::finding(escape(refusal))),
            Err(error) => Err(Failure::could_not_run(escape(error))),
        }
    }

    pub(super) fn transport(&self) -> Box<dyn Transport> {
        Box::new(self.room.clone())
    }

    pub(super) fn code(&self) -> String {
        self.room.code().unwrap_or_default()
    }

    /// Whom to call, unless this machine is the host.
    pub(super) fn host(&self) -> Option<Address> {
        self.room.host()
    }

    /// What has changed since this was last asked, a line for each.
    pub(super) fn news(&mut self) -> Vec<String> {
        let mut lines =
            Vec::from_iter(self.room.take_warning().map(|it| format!("warning: {}", escape(it))));
        let earlier = mem::replace(&mut self.state, self.room.state());
        match &self.state {
            now if *now == earlier => {}
            State::Lost(error) => lines.push(format!("warning: {}", escape(error))),
            _ => lines.push("back in the room".into()),
        }
        let earlier = mem::replace(&mut self.paths, self.room.paths());
        let changed = self.paths.iter().filter(|path| !earlier.contains(path));
        lines.extend(changed.map(|(address, path)| format!("{address}: {path}")));
        lines
    }

    /// Fails if the server is gone and nobody can be reached without it.
    pub(super) fn require_a_way(&self) -> Result<(), Failure> {
        match self.room.state() {
            State::Lost(error) if self.room.paths().is_empty() => {
                Err(Failure::finding(escape(error)))
            }
            _ => Ok(()),
        }
    }
}
