//! The game's handle on a room.

use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;
use std::{fmt, io};

use hitstop_rollback::{Address, MAX_DATAGRAM_BYTES, Transport};
use hitstop_signal::Seat;

use crate::driver::Driver;
use crate::mailbox::{Mailbox, address_of, seat_of};
use crate::{Entry, Error};

/// This machine's place in a room, and a [`Transport`] to the others there.
///
/// Give a clone to the session, and keep one to ask. Dropping the last leaves the room, which takes
/// one trip to the server and at most half a second.
#[derive(Clone)]
pub struct Room(Arc<Running>);

/// How a [`Room`] stands with its server.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum State {
    /// It is calling, for up to 10 seconds.
    Entering,
    /// It is in.
    Entered,
    /// It was in. Direct paths go on, and it calls again for a minute unless it was put out.
    Lost(Error),
    /// It never got in.
    Failed(Error),
}

/// The way that datagrams take to another machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Path {
    /// Straight there, by UDP.
    Direct,
    /// Through a TURN server, by UDP.
    Turn,
    /// Through the room's server, by WebSocket.
    Server,
}

impl Room {
    /// Starts to enter a room of the server at a `ws://`, `wss://`, `http://` or `https://` URL,
    /// and returns at once. Follow it with [`state`](Self::state) or [`wait`](Self::wait).
    pub fn enter(server: &str, entry: &Entry) -> Result<Self, Error> {
        let driver = Driver::new(entry.ticket(server)?)?;
        let mailbox = driver.mailbox();
        let thread = thread::Builder::new().name("hitstop room".into()).spawn(|| driver.run());
        Ok(Self(Arc::new(Running { mailbox, thread: Some(thread.map_err(Error::system)?) })))
    }

    /// How it stands with its server.
    pub fn state(&self) -> State {
        self.0.mailbox.lock().state.clone()
    }

    /// Blocks until it is in, or has failed.
    pub fn wait(&self) -> Result<(), Error> {
        match self.0.mailbox.wait_for_entry() {
            State::Failed(error) => Err(error),
            _ => Ok(()),
        }
    }

    /// The code to give to the others, once it is in.
    pub fn code(&self) -> Option<String> {
        self.0.mailbox.lock().place.as_ref().map(|place| place.code.to_string())
    }

    /// Whom to [join](hitstop_rollback::Session::join) or [watch](hitstop_rollback::Session::watch),
    /// or `None` if this machine is to [host](hitstop_rollback::Session::host). Ask once it is in.
    ///
    /// While the host is away it is another player, through whom a match can be rejoined.
    pub fn host(&self) -> Option<Address> {
        let contents = self.0.mailbox.lock();
        if contents.place.as_ref().is_some_and(|place| place.seat == Seat::HOST) {
            return None;
        }
        let first_player = contents.others.iter().find(|other| !other.is_spectator);
        Some(address_of(first_player.map_or(Seat::HOST, |other| other.seat)))
    }

    /// The other machines that can be reached, spectators too, and how.
    pub fn paths(&self) -> Vec<(Address, Path)> {
        self.0.mailbox.lock().others.iter().map(|it| (address_of(it.seat), it.path)).collect()
    }

    /// The next thing that went wrong without ending the room. The first 16 wait to be taken.
    pub fn take_warning(&self) -> Option<Error> {
        self.0.mailbox.lock().warnings.pop_front()
    }
}

impl Transport for Room {
    fn send(&mut self, _now: Duration, to: Address, datagram: &[u8]) -> io::Result<()> {
        if datagram.len() > MAX_DATAGRAM_BYTES {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "the datagram is too long"));
        }
        let mut contents = self.0.mailbox.lock();
        let seat = seat_of(to).filter(|&seat| contents.others.iter().any(|it| it.seat == seat));
        let Some(seat) = seat else {
            return Err(match &contents.state {
                State::Lost(error) | State::Failed(error) => io::Error::other(error.clone()),
                _ => io::Error::new(io::ErrorKind::NotConnected, "it is not in the room"),
            });
        };
        contents.outgoing.push((seat, datagram.to_vec()));
        drop(contents);
        self.0.mailbox.wake()
    }

    fn receive(&mut self, _now: Duration, buffer: &mut [u8]) -> Option<(Address, usize)> {
        let (seat, datagram) = self.0.mailbox.lock().incoming.pop()?;
        let length = datagram.len().min(buffer.len());
        buffer[..length].copy_from_slice(&datagram[..length]);
        Some((address_of(seat), length))
    }
}

impl fmt::Debug for Room {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Room").field("state", &self.state()).field("paths", &self.paths()).finish()
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Direct => "direct",
            Self::Turn => "relayed by TURN",
            Self::Server => "relayed by the server",
        })
    }
}

struct Running {
    mailbox: Arc<Mailbox>,
    thread: Option<JoinHandle<()>>,
}

impl Drop for Running {
    /// Waits for the thread, so that a session's goodbye is sent before the process ends.
    fn drop(&mut self) {
        self.mailbox.lock().is_leaving = true;
        let _ = self.mailbox.wake();
        let _ = self.thread.take().map(JoinHandle::join);
    }
}
