//! The UDP port: STUN for anyone, and TURN between the members of a room.

mod accounts;
mod allocations;

use std::convert::Infallible;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant};

use hitstop_signal::MAX_DATAGRAM_BYTES;
use rtc_shared::TransportContext;
use rtc_stun::error_code::CODE_INSUFFICIENT_CAPACITY;
use rtc_turn::server::{AllocationId, Event, Server, ServerConfig};
use tokio::net::UdpSocket;

pub(crate) use self::accounts::Accounts;
use self::allocations::Allocations;
use crate::hub::Hub;
use crate::rate::{AddressRates, Rate};

/// For each address, so that forged requests cannot make the server flood anyone.
const REQUEST_RATE: Rate = Rate { units: 500, period: Duration::from_secs(5) };
/// A member has one for each other member and each of its own networks.
const ALLOCATIONS_PER_MEMBER: usize = 32;
const SWEEP_INTERVAL: Duration = Duration::from_secs(5);

pub(crate) struct Port {
    hub: Arc<Hub>,
    socket: UdpSocket,
    turn: Server,
    allocations: Allocations,
    requests: AddressRates,
}

impl Port {
    pub(crate) fn new(hub: Arc<Hub>, socket: UdpSocket) -> rtc_shared::error::Result<Self> {
        let config = ServerConfig {
            realm: "hitstop".into(),
            max_allocations: 2 * hub.config.limits.members as usize + ALLOCATIONS_PER_MEMBER,
            max_allocations_per_user: ALLOCATIONS_PER_MEMBER,
            max_replay_entries: 1 << 16,
            max_request_bytes: 1024,
            ..ServerConfig::default()
        };
        let crypto = hub.accounts.crypto.clone();
        let turn = Server::new(config, hub.accounts.clone(), crypto, Instant::now())?;
        let (allocations, requests) =
            (Allocations::new(hub.udp.ip()), AddressRates::new(REQUEST_RATE));
        Ok(Self { hub, socket, turn, allocations, requests })
    }

    pub(crate) async fn run(mut self) -> Infallible {
        let mut buffer = vec![0; 2 * MAX_DATAGRAM_BYTES];
        let mut sweeps = tokio::time::interval(SWEEP_INTERVAL);
        loop {
            tokio::select! {
                // An error is about some earlier datagram, and the socket still works.
                received = self.socket.recv_from(&mut buffer) => if let Ok((length, from)) = received {
                    self.receive(from, &buffer[..length]);
                },
                _ = sweeps.tick() => self.sweep(),
            }
            while let Some(event) = self.turn.poll_event() {
                self.carry_out(event).await;
            }
        }
    }

    fn receive(&mut self, from: SocketAddr, datagram: &[u8]) {
        let now = Instant::now();
        // ChannelData and Send indications are never answered, and count against the relay's limits.
        let is_data = matches!(datagram, [0x40..=0x7f, ..] | [0x00, 0x16, ..]);
        if is_data || self.requests.take(now, from.ip()) {
            let peer_addr = SocketAddr::new(from.ip().to_canonical(), from.port());
            let context =
                TransportContext { local_addr: self.hub.udp, peer_addr, ..Default::default() };
            let _ = self.turn.handle_datagram(now, context, datagram);
        }
    }

    /// Ends the allocations that have run out, and those of members who have left.
    fn sweep(&mut self) {
        let _ = self.turn.handle_timeout(Instant::now());
        for allocation in self.allocations.iter() {
            if !self.hub.accounts.is_open(&allocation.account) {
                self.turn.close_allocation(allocation.id);
            }
        }
    }

    async fn carry_out(&mut self, event: Event) {
        match event {
            Event::AllocateRelay { allocation_id, .. } => self.allocate(allocation_id),
            Event::ReleaseRelay { allocation_id } => self.allocations.remove(allocation_id),
            Event::SendToPeer { allocation_id, peer, data } => {
                self.pass(allocation_id, peer, &data)
            }
            Event::SendToClient { transport, data } => {
                let mut to = transport.peer_addr;
                if let (IpAddr::V4(ip), true) = (to.ip(), self.hub.udp.is_ipv6()) {
                    to.set_ip(ip.to_ipv6_mapped().into());
                }
                let _ = self.socket.send_to(&data, to).await;
            }
            _ => {}
        }
    }

    fn allocate(&mut self, id: AllocationId) {
        let account = self.hub.accounts.take_last_asked();
        let address = account.and_then(|account| self.allocations.add(id, account).ok());
        let address = address.ok_or(CODE_INSUFFICIENT_CAPACITY);
        if self.turn.complete_allocate(Instant::now(), id, address).is_err() {
            self.allocations.remove(id);
        }
    }

    fn pass(&mut self, from: AllocationId, to: SocketAddr, datagram: &[u8]) {
        let Some([sender, receiver]) = self.allocations.route(from, to) else { return };
        let (now, from, to) = (Instant::now(), &sender.account.badge, &receiver.account.badge);
        if datagram.len() <= MAX_DATAGRAM_BYTES
            && self.hub.rooms().pass(now, from, to, datagram.len())
        {
            let _ = self.turn.handle_peer_data(now, receiver.id, sender.address, datagram);
        }
    }
}
