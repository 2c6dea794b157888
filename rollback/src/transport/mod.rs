//! How datagrams reach another machine.

mod link;
mod memory;
mod udp;

use std::net::SocketAddr;
use std::time::Duration;
use std::{fmt, io};

pub use link::{Conditions, Link};
pub use memory::{MemoryNetwork, MemoryTransport};
pub use udp::UdpTransport;

/// The most bytes in a datagram. It fits IPv6's smallest MTU.
pub const MAX_DATAGRAM_BYTES: usize = 1200;

/// The most datagrams read in one update, so that a flood cannot hold up a frame.
pub(crate) const MAX_DATAGRAMS_PER_UPDATE: usize = 256;

/// Unreliable, unordered datagrams. Neither call may block.
///
/// `now` is the time given to [`Session::update`](crate::Session::update). Only a simulated
/// network needs it.
pub trait Transport: Send + Sync + 'static {
    /// Sends up to [`MAX_DATAGRAM_BYTES`]. A session takes an error for a lost datagram.
    fn send(&mut self, now: Duration, to: Address, datagram: &[u8]) -> io::Result<()>;

    /// Copies the next waiting datagram into `buffer`, and returns its sender and length. A longer
    /// datagram may be cut or dropped.
    fn receive(&mut self, now: Duration, buffer: &mut [u8]) -> Option<(Address, usize)>;
}

impl Transport for Box<dyn Transport> {
    fn send(&mut self, now: Duration, to: Address, datagram: &[u8]) -> io::Result<()> {
        (**self).send(now, to, datagram)
    }

    fn receive(&mut self, now: Duration, buffer: &mut [u8]) -> Option<(Address, usize)> {
        (**self).receive(now, buffer)
    }
}

/// Another machine, as a [`Transport`] names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Address {
    /// An IP address and a port.
    Socket(SocketAddr),
    /// Whatever number a transport knows it by, such as a platform's account id.
    Id(u64),
}

impl From<SocketAddr> for Address {
    fn from(address: SocketAddr) -> Self {
        Self::Socket(address)
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Socket(address) => address.fmt(f),
            Self::Id(id) => write!(f, "machine {id}"),
        }
    }
}

fn copy_into(buffer: &mut [u8], datagram: &[u8]) -> usize {
    let length = datagram.len().min(buffer.len());
    buffer[..length].copy_from_slice(&datagram[..length]);
    length
}
