use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket};
use std::time::Duration;

use super::{Address, Transport};

/// Windows reports a refused or oversized datagram as an error on a later read.
const MAX_ERRORS_IN_A_ROW: usize = 16;
const MALFORMED: &str = "write a host and a port, as in 127.0.0.1:7001 or [::1]:7001";

/// A UDP socket on IPv4 or IPv6.
#[derive(Debug)]
pub struct UdpTransport {
    socket: UdpSocket,
    local: SocketAddr,
}

impl UdpTransport {
    /// Listens on an address such as `0.0.0.0:7000`, `[::1]:7000` or `localhost:7000`. Port 0 takes
    /// any free port. `[::]` takes IPv4 too, on every system.
    pub fn bind(address: impl ToSocketAddrs) -> io::Result<Self> {
        let candidates = ipv4_first(address)?;
        Self::from_socket(match candidates[..] {
            #[cfg(not(target_family = "wasm"))]
            [local] if local.ip() == Ipv6Addr::UNSPECIFIED => bind_both_families(local)?,
            _ => UdpSocket::bind(candidates.as_slice())?,
        })
    }

    /// Takes any free port from which `remote` can be reached, as a spectator does, and returns
    /// `remote`'s address too.
    pub fn bind_towards(remote: impl ToSocketAddrs) -> io::Result<(Self, Address)> {
        let candidates = ipv4_first(remote)?;
        let local: IpAddr = match candidates.first().map(SocketAddr::ip) {
            Some(ip) if ip == Ipv4Addr::LOCALHOST || ip == Ipv6Addr::LOCALHOST => ip,
            Some(IpAddr::V6(_)) => Ipv6Addr::UNSPECIFIED.into(),
            _ => Ipv4Addr::UNSPECIFIED.into(),
        };
        let transport = Self::bind((local, 0))?;
        let remote = transport.resolve(candidates.as_slice())?;
        Ok((transport, remote))
    }

    /// Takes over a socket, such as one that has been through NAT traversal.
    pub fn from_socket(socket: UdpSocket) -> io::Result<Self> {
        socket.set_nonblocking(true)?;
        Ok(Self { local: socket.local_addr()?, socket })
    }

    /// The address that it listens on.
    pub fn local_address(&self) -> SocketAddr {
        self.local
    }

    /// Looks up `host:port`, and picks an address that this socket can reach. A name can take as
    /// long as the system's resolver does.
    pub fn resolve(&self, remote: impl ToSocketAddrs) -> io::Result<Address> {
        let candidates = ipv4_first(remote)?;
        let same_family = candidates.iter().find(|found| found.is_ipv4() == self.local.is_ipv4());
        let both_families = self.local.ip() == Ipv6Addr::UNSPECIFIED;
        let found = candidates.first().filter(|_| both_families).or(same_family);
        let refuse = |cause: &str| Err(io::Error::new(ErrorKind::InvalidInput, cause));
        match found {
            None if self.local.is_ipv4() => refuse("it has no IPv4 address; bind to [::] instead"),
            None => refuse("it has no IPv6 address; bind to 0.0.0.0 instead"),
            Some(found) if found.ip().is_unspecified() || found.port() == 0 => {
                refuse("give the other machine's own address and port")
            }
            Some(&found) => Ok(found.into()),
        }
    }
}

impl Transport for UdpTransport {
    fn send(&mut self, _now: Duration, to: Address, datagram: &[u8]) -> io::Result<()> {
        let to = match to {
            Address::Socket(SocketAddr::V4(to)) if self.local.is_ipv6() => {
                (to.ip().to_ipv6_mapped(), to.port()).into()
            }
            Address::Socket(to) => to,
            _ => return Err(io::Error::new(ErrorKind::InvalidInput, "it is not an IP address")),
        };
        self.socket.send_to(datagram, to).map(drop)
    }

    fn receive(&mut self, _now: Duration, buffer: &mut [u8]) -> Option<(Address, usize)> {
        for _ in 0..MAX_ERRORS_IN_A_ROW {
            match self.socket.recv_from(buffer) {
                Ok((length, from)) => return Some((canonical(from).into(), length)),
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                Err(error) => tracing::debug!(%error, "cannot read a datagram"),
            }
        }
        None
    }
}

/// Windows, and Linux if it is set so, would take only IPv6.
#[cfg(not(target_family = "wasm"))]
fn bind_both_families(local: SocketAddr) -> io::Result<UdpSocket> {
    let socket = socket2::Socket::new(socket2::Domain::IPV6, socket2::Type::DGRAM, None)?;
    socket.set_only_v6(false)?;
    socket.bind(&local.into())?;
    Ok(socket.into())
}

/// One order on every system, so that two machines given the same name pick the same family.
fn ipv4_first(address: impl ToSocketAddrs) -> io::Result<Vec<SocketAddr>> {
    let found = address.to_socket_addrs().map_err(|error| match error.kind() {
        ErrorKind::InvalidInput => io::Error::new(error.kind(), MALFORMED),
        _ => error,
    });
    let mut found: Vec<_> = found?.map(canonical).collect();
    found.sort_by_key(SocketAddr::is_ipv6);
    Ok(found)
}

/// A socket on `[::]` sees an IPv4 sender as `::ffff:a.b.c.d`.
fn canonical(mut address: SocketAddr) -> SocketAddr {
    address.set_ip(address.ip().to_canonical());
    address
}
