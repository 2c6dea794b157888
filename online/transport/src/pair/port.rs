//! One UDP socket, with the addresses that STUN and TURN give it.

use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant};

use mio::net::UdpSocket;
use mio::{Interest, Registry};
use rtc_ice::crypto::RTCCryptoProvider;
use rtc_shared::{TaggedBytesMut, TransportContext, TransportProtocol};
use rtc_turn::client::{Client, ClientConfig, Event};
use sansio::Protocol;

use super::Network;
use crate::Error;
use crate::driver::READY;
use crate::error::quote;

/// More than any link's MTU.
const MAX_PACKET_BYTES: usize = 2048;
/// So that a flood at one port cannot starve the rest.
const MAX_PACKETS_PER_TURN: usize = 256;
/// Keeps the router's way to the TURN server open while no datagram takes it.
const TURN_REFRESH_INTERVAL: Duration = Duration::from_secs(20);

/// The two ends of a path. `local` is a socket's own address, or the one that TURN lends it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Route {
    pub(super) local: SocketAddr,
    pub(super) remote: SocketAddr,
}

pub(super) enum News {
    Packet(Route, Vec<u8>),
    /// The address that the outside sees.
    Reflexive(SocketAddr),
    Relayed(SocketAddr),
    Warning(Error),
}

pub(super) struct Port {
    socket: UdpSocket,
    local: SocketAddr,
    client: Client,
    servers: [Option<SocketAddr>; 2],
    relayed: Option<SocketAddr>,
    /// The addresses that the TURN server has been asked to let through.
    permitted: BTreeSet<IpAddr>,
}

impl Port {
    pub(super) fn open(
        now: Instant,
        network: &Network,
        crypto: Arc<dyn RTCCryptoProvider>,
        registry: &Registry,
    ) -> Result<Self, Error> {
        let mut socket = UdpSocket::bind((network.local, 0).into()).map_err(Error::system)?;
        registry.register(&mut socket, READY, Interest::READABLE).map_err(Error::system)?;
        let local = socket.local_addr().map_err(Error::system)?;
        let mut config = ClientConfig {
            local_addr: local,
            allocation_refresh_interval_cap: Some(TURN_REFRESH_INTERVAL),
            ..ClientConfig::default()
        };
        if let Some(turn) = network.turn.clone() {
            config.turn_serv_addr = turn.address.to_string();
            (config.username, config.password) = (turn.username, turn.password);
        }
        let mut client = Client::new(config, crypto).map_err(Error::system)?;
        if let Some(stun) = network.stun {
            client.send_binding_request_to(now, stun).map_err(Error::system)?;
        }
        if network.turn.is_some() {
            client.allocate(now).map_err(Error::system)?;
        }
        let servers = [network.stun, network.turn.as_ref().map(|turn| turn.address)];
        Ok(Self { socket, local, client, servers, relayed: None, permitted: BTreeSet::new() })
    }

    pub(super) fn local(&self) -> SocketAddr {
        self.local
    }

    /// Asks the TURN server to let that address through, once there is an allocation.
    pub(super) fn permit(&mut self, now: Instant, remote: SocketAddr) {
        if let Some(relayed) = self.relayed.filter(|it| it.is_ipv4() == remote.is_ipv4())
            && self.permitted.insert(remote.ip())
        {
            let _ = self.client.relay(relayed).and_then(|mut it| it.create_permission(now, remote));
        }
    }

    /// Does nothing if the route starts elsewhere. What cannot be sent is lost, like any datagram.
    pub(super) fn send(&mut self, now: Instant, Route { local, remote }: Route, packet: &[u8]) {
        if local == self.local {
            let _ = self.socket.send_to(packet, remote);
        } else if Some(local) == self.relayed {
            self.permit(now, remote);
            let _ = self.client.relay(local).and_then(|mut it| it.send_to(now, packet, remote));
            self.flush();
        }
    }

    pub(super) fn advance(&mut self, now: Instant) -> Vec<News> {
        let (mut news, mut buffer) = (Vec::new(), [0; MAX_PACKET_BYTES]);
        for _ in 0..MAX_PACKETS_PER_TURN {
            let (length, remote) = match self.socket.recv_from(&mut buffer) {
                Ok(received) => received,
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                // Windows reports an earlier datagram's refusal here.
                Err(_) => continue,
            };
            let (route, packet) = (Route { local: self.local, remote }, &buffer[..length]);
            if self.servers.contains(&Some(remote)) {
                let _ = self.client.handle_read(route.tag(now, packet));
            } else {
                news.push(News::Packet(route, packet.to_vec()));
            }
        }
        let _ = self.client.handle_timeout(now);
        while let Some(event) = self.client.poll_event() {
            news.extend(self.interpret(event));
        }
        self.flush();
        news
    }

    fn interpret(&mut self, event: Event) -> Option<News> {
        Some(match event {
            Event::BindingResponse(_, address) if address != self.local => News::Reflexive(address),
            Event::AllocateResponse(_, address) => News::Relayed(*self.relayed.insert(address)),
            Event::AllocateError(_, error) => News::Warning(Error::Turn(quote(error))),
            Event::DataIndicationOrChannelData(_, remote, packet) => {
                News::Packet(Route { local: self.relayed?, remote }, packet.into())
            }
            _ => return None,
        })
    }

    fn flush(&mut self) {
        while let Some(packet) = self.client.poll_write() {
            let _ = self.socket.send_to(&packet.message, packet.transport.peer_addr);
        }
    }
}

impl Drop for Port {
    /// Gives the TURN server its port back.
    fn drop(&mut self) {
        if let Some(relayed) = self.relayed {
            let _ = self.client.relay(relayed).and_then(|mut it| it.close(Instant::now()));
            self.flush();
        }
    }
}

impl Route {
    pub(super) fn context(self) -> TransportContext {
        TransportContext {
            local_addr: self.local,
            peer_addr: self.remote,
            transport_protocol: TransportProtocol::UDP,
            ecn: None,
        }
    }

    /// A packet that came this way, as the protocols take it.
    pub(super) fn tag(self, now: Instant, packet: &[u8]) -> TaggedBytesMut {
        TaggedBytesMut { now, transport: self.context(), message: packet.into() }
    }
}
