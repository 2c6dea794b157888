//! What an operator decides.

use std::fmt;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use hitstop_signal::RoomCode;

/// How a [`Server`](crate::Server) runs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Config {
    /// Where it listens for HTTP and WebSocket.
    pub bind: SocketAddr,
    /// Where it listens for STUN and TURN: `bind` unless set.
    pub udp_bind: Option<SocketAddr>,
    /// Where players reach that UDP port. Unless set, by the name that they reached the server by.
    pub udp_public: Option<SocketAddr>,
    /// A folder, all of which is served.
    pub site: Option<PathBuf>,
    /// Whether it offers its own TURN relay, when there is no `coturn`.
    pub turn: bool,
    /// A TURN server to offer instead of its own.
    pub coturn: Option<Coturn>,
    /// How the codes that it makes begin, so that a proxy can tell its rooms from other servers'.
    pub code_prefix: Option<RoomCode>,
    /// Whether a client's address is the last one in `X-Forwarded-For`.
    pub behind_proxy: bool,
    /// What it refuses.
    pub limits: Limits,
}

impl Config {
    /// The defaults, at this address.
    pub fn new(bind: SocketAddr) -> Self {
        Self {
            bind,
            udp_bind: None,
            udp_public: None,
            site: None,
            turn: true,
            coturn: None,
            code_prefix: None,
            behind_proxy: false,
            limits: Limits::default(),
        }
    }
}

/// A TURN server that checks credentials against a shared secret, as coturn's `use-auth-secret` does.
#[derive(Clone)]
pub struct Coturn {
    pub(crate) urls: Vec<String>,
    pub(crate) secret: Vec<u8>,
}

impl Coturn {
    /// The server at these `turn:` or `turns:` URLs, with its `static-auth-secret`.
    pub fn new(urls: Vec<String>, secret: impl Into<Vec<u8>>) -> Self {
        Self { urls, secret: secret.into() }
    }
}

impl fmt::Debug for Coturn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Coturn").field("urls", &self.urls).finish_non_exhaustive()
    }
}

/// The most that a server gives. An address is an IPv4 address, or an IPv6 network of 64 bits.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// Rooms at once.
    pub rooms: u32,
    /// Members at once, in all rooms.
    pub members: u32,
    /// Spectators in one room.
    pub spectators: u32,
    /// Members at once from one address.
    pub members_per_address: u32,
    /// Attempts to join from one address in a minute, which is also how fast it can guess codes.
    pub joins_per_minute: u32,
    /// Bytes a second that are relayed for one member.
    pub member_relay_rate: u64,
    /// Bytes a second that are relayed for everyone.
    pub server_relay_rate: u64,
    /// Bytes that are relayed in one room's whole life.
    pub room_relay_bytes: u64,
    /// How long a connection may take to send its request, and then its `join`.
    pub join_timeout: Duration,
    /// How long a member may leave pings unanswered, or messages unread.
    pub silence_timeout: Duration,
    /// How long a room outlasts its last member.
    pub empty_room_life: Duration,
    /// How long a room lasts in which nobody joins, leaves, signals or is relayed.
    pub idle_room_life: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            rooms: 10_000,
            members: 20_000,
            spectators: 32,
            members_per_address: 64,
            joins_per_minute: 120,
            member_relay_rate: 500_000,
            server_relay_rate: 50_000_000,
            room_relay_bytes: 4_000_000_000,
            join_timeout: Duration::from_secs(10),
            silence_timeout: Duration::from_secs(30),
            empty_room_life: Duration::from_secs(10 * 60),
            idle_room_life: Duration::from_secs(4 * 60 * 60),
        }
    }
}
