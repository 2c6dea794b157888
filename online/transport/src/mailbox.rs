//! What the game's thread and the room's thread share.

use std::collections::VecDeque;
use std::io;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use hitstop_rollback::Address;
use hitstop_signal::{RoomCode, Seat};
use mio::Waker;

use crate::{Error, Path, State};

const MAX_WAITING_DATAGRAMS: usize = 1024;
const MAX_WARNINGS: usize = 16;

pub(crate) struct Mailbox {
    contents: Mutex<Contents>,
    state_changed: Condvar,
    waker: Waker,
}

pub(crate) struct Contents {
    pub(crate) state: State,
    pub(crate) place: Option<Place>,
    /// In the order of their seats.
    pub(crate) others: Vec<Other>,
    pub(crate) warnings: VecDeque<Error>,
    pub(crate) incoming: Datagrams,
    pub(crate) outgoing: Datagrams,
    pub(crate) is_leaving: bool,
}

/// Where this machine is.
pub(crate) struct Place {
    pub(crate) code: RoomCode,
    pub(crate) seat: Seat,
}

/// A machine that can be reached.
pub(crate) struct Other {
    pub(crate) seat: Seat,
    pub(crate) is_spectator: bool,
    pub(crate) path: Path,
}

/// A queue that drops its oldest when it is full, since those are of least use to a session.
#[derive(Default)]
pub(crate) struct Datagrams(VecDeque<(Seat, Vec<u8>)>);

impl Mailbox {
    pub(crate) fn new(waker: Waker) -> Self {
        let contents = Contents {
            state: State::Entering,
            place: None,
            others: Vec::new(),
            warnings: VecDeque::new(),
            incoming: Datagrams::default(),
            outgoing: Datagrams::default(),
            is_leaving: false,
        };
        Self { contents: Mutex::new(contents), state_changed: Condvar::new(), waker }
    }

    pub(crate) fn lock(&self) -> MutexGuard<'_, Contents> {
        self.contents.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Wakes the room's thread.
    pub(crate) fn wake(&self) -> io::Result<()> {
        self.waker.wake()
    }

    pub(crate) fn set_state(&self, state: State) {
        self.lock().state = state;
        self.state_changed.notify_all();
    }

    /// Says that there is no server, be it the first call or a later one.
    pub(crate) fn lose_server(&self, error: Error) {
        let was_in = self.lock().place.is_some();
        self.set_state(if was_in { State::Lost(error) } else { State::Failed(error) });
    }

    pub(crate) fn wait_for_entry(&self) -> State {
        let waited = self.state_changed.wait_while(self.lock(), |it| it.state == State::Entering);
        waited.unwrap_or_else(PoisonError::into_inner).state.clone()
    }

    pub(crate) fn warn(&self, warning: Error) {
        tracing::warn!(%warning);
        let warnings = &mut self.lock().warnings;
        if warnings.len() < MAX_WARNINGS && !warnings.contains(&warning) {
            warnings.push_back(warning);
        }
    }
}

impl Datagrams {
    pub(crate) fn push(&mut self, datagram: (Seat, Vec<u8>)) {
        if self.0.len() == MAX_WAITING_DATAGRAMS {
            self.0.pop_front();
        }
        self.0.push_back(datagram);
    }

    pub(crate) fn pop(&mut self) -> Option<(Seat, Vec<u8>)> {
        self.0.pop_front()
    }
}

/// A seat outlasts a connection, so a machine that comes back has its old address.
pub(crate) fn address_of(seat: Seat) -> Address {
    Address::Id(seat.0.into())
}

pub(crate) fn seat_of(address: Address) -> Option<Seat> {
    let Address::Id(id) = address else { return None };
    id.try_into().ok().map(Seat)
}
