//! The way to other machines: a socket, or queues that the program pumps.

use std::collections::VecDeque;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use hitstop_rollback::{Address, Conditions, Link, MAX_DATAGRAM_BYTES, Transport, UdpTransport};

use crate::records::Code;
use crate::{Error, Options, Result};

/// Like a socket's buffer, a queue that nobody empties drops what does not fit.
const MAX_WAITING: usize = 1024;

/// Where a session that hosts waits for its guests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Port<'a> {
    /// On a UDP socket of its own, at an address such as `0.0.0.0:7000`.
    Udp(&'a str),
    /// On queues that the program pumps, as for [`Route::Pumped`].
    Pumped,
}

/// How a session reaches the machine that it calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Route<'a> {
    /// Through a UDP socket of its own.
    Udp {
        /// The address to listen on, such as `0.0.0.0:7000`. Without one, any free port is taken.
        bind: Option<&'a str>,
        /// The other machine's address or host name, and port.
        remote: &'a str,
    },
    /// Through the program, which carries datagrams between [`outgoing`](crate::Match::outgoing)
    /// here and [`deliver`](crate::Match::deliver) there. They may be lost, repeated or reordered.
    Pumped {
        /// The number by which every machine of the match knows that one, such as a Steam id.
        remote: u64,
    },
}

/// The session's end of an open port and, if that is pumped, the program's.
pub(crate) struct Wire {
    pub(crate) transport: Box<dyn Transport>,
    pub(crate) pump: Option<Pump>,
}

impl Port<'_> {
    pub(crate) fn open(self, options: &Options) -> Result<Wire> {
        match self {
            Self::Udp(bind) => Wire::new(listen(bind)?, None, options),
            Self::Pumped => {
                let queues = Queues::default();
                Wire::new(queues.clone(), Some(Pump { queues, taken: Vec::new() }), options)
            }
        }
    }
}

impl Route<'_> {
    pub(crate) fn open(self, options: &Options) -> Result<(Wire, Address)> {
        let (bind, remote) = match self {
            Self::Udp { bind, remote } => (bind, remote),
            Self::Pumped { remote } => {
                return Ok((Port::Pumped.open(options)?, Address::Id(remote)));
            }
        };
        let reached = match bind.map(listen).transpose()? {
            Some(socket) => socket.resolve(remote).map(|address| (socket, address)),
            None => UdpTransport::bind_towards(remote),
        };
        let (socket, address) = reached.map_err(|cause| failed("reach", remote, &cause))?;
        Ok((Wire::new(socket, None, options)?, address))
    }
}

impl Wire {
    fn new(transport: impl Transport, pump: Option<Pump>, options: &Options) -> Result<Self> {
        let (mut transport, conditions): (Box<dyn Transport>, _) =
            (Box::new(transport), options.conditions()?);
        if conditions != Conditions::new() {
            transport = Box::new(Link::new(transport, conditions, options.seed));
        }
        Ok(Self { transport, pump })
    }
}

fn listen(bind: &str) -> Result<UdpTransport> {
    UdpTransport::bind(bind).map_err(|cause| failed("listen on", bind, &cause))
}

fn failed(what: &str, address: &str, cause: &io::Error) -> Error {
    Error::new(Code::Io, format!("cannot {what} `{}`: {cause}", address.escape_debug()))
}

/// The program's end of a pumped port.
pub(crate) struct Pump {
    queues: Queues,
    taken: Vec<u8>,
}

impl Pump {
    /// A datagram that is too long to be Hitstop's is dropped, as a socket would drop it.
    pub(crate) fn deliver(&mut self, from: u64, datagram: &[u8]) {
        self.queues.lock().incoming.push(from, datagram);
    }

    pub(crate) fn outgoing(&mut self) -> Option<(u64, &[u8])> {
        let to =
            self.queues.lock().outgoing.pop(|datagram| datagram.clone_into(&mut self.taken))?;
        Some((to, &self.taken))
    }
}

#[derive(Clone, Default)]
struct Queues(Arc<Mutex<BothWays>>);

#[derive(Default)]
struct BothWays {
    incoming: Queue,
    outgoing: Queue,
}

impl Queues {
    fn lock(&self) -> MutexGuard<'_, BothWays> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Transport for Queues {
    fn send(&mut self, _now: Duration, to: Address, datagram: &[u8]) -> io::Result<()> {
        let Address::Id(to) = to else { return Err(io::ErrorKind::HostUnreachable.into()) };
        self.lock().outgoing.push(to, datagram);
        Ok(())
    }

    fn receive(&mut self, _now: Duration, buffer: &mut [u8]) -> Option<(Address, usize)> {
        let mut length = 0;
        let from = self.lock().incoming.pop(|datagram| {
            length = datagram.len().min(buffer.len());
            buffer[..length].copy_from_slice(&datagram[..length]);
        })?;
        Some((Address::Id(from), length))
    }
}

/// Datagrams with the number of a machine, in buffers that are used again.
#[derive(Default)]
struct Queue {
    waiting: VecDeque<(u64, Vec<u8>)>,
    spare: Vec<Vec<u8>>,
}

impl Queue {
    fn push(&mut self, machine: u64, datagram: &[u8]) {
        if self.waiting.len() < MAX_WAITING && datagram.len() <= MAX_DATAGRAM_BYTES {
            let mut buffer = self.spare.pop().unwrap_or_default();
            datagram.clone_into(&mut buffer);
            self.waiting.push_back((machine, buffer));
        }
    }

    fn pop(&mut self, read: impl FnOnce(&[u8])) -> Option<u64> {
        let (machine, buffer) = self.waiting.pop_front()?;
        read(&buffer);
        self.spare.push(buffer);
        Some(machine)
    }
}
