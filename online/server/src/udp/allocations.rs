//! The addresses that TURN lends to members.

use std::collections::HashMap;
use std::io;
use std::net::{IpAddr, SocketAddr, UdpSocket};
use std::sync::Arc;

use rtc_turn::server::AllocationId;

use super::accounts::Account;

/// A relayed address is only a name within one room: nothing is sent from it or read at it. So the
/// relay cannot be aimed at anyone else, and every room shares the same few ports.
pub(super) struct Allocations {
    bind: IpAddr,
    /// Held so that the checks which ICE sends to a relayed address reach no other program.
    ports: Vec<(u16, UdpSocket)>,
    by_id: HashMap<AllocationId, Allocation>,
    by_name: HashMap<(u64, SocketAddr), AllocationId>,
}

pub(super) struct Allocation {
    pub(super) id: AllocationId,
    pub(super) address: SocketAddr,
    pub(super) account: Arc<Account>,
}

impl Allocations {
    pub(super) fn new(bind: IpAddr) -> Self {
        Self { bind, ports: Vec::new(), by_id: HashMap::new(), by_name: HashMap::new() }
    }

    /// Gives the account an address that nobody in its room has.
    pub(super) fn add(
        &mut self,
        id: AllocationId,
        account: Arc<Account>,
    ) -> io::Result<SocketAddr> {
        let name = |port| (account.badge.room, SocketAddr::from((account.login.relay_ip, port)));
        let mut names = self.ports.iter().map(|&(port, _)| name(port));
        let (room, address) = match names.find(|it| !self.by_name.contains_key(it)) {
            Some(free) => free,
            None => name(self.hold_port()?),
        };
        self.by_name.insert((room, address), id);
        self.by_id.insert(id, Allocation { id, address, account });
        Ok(address)
    }

    pub(super) fn remove(&mut self, id: AllocationId) {
        if let Some(allocation) = self.by_id.remove(&id) {
            self.by_name.remove(&(allocation.account.badge.room, allocation.address));
        }
    }

    /// The sender, and whoever in its room has the address that it sends to.
    pub(super) fn route(&self, from: AllocationId, to: SocketAddr) -> Option<[&Allocation; 2]> {
        let sender = self.by_id.get(&from)?;
        let receiver = self.by_name.get(&(sender.account.badge.room, to))?;
        Some([sender, self.by_id.get(receiver)?])
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Allocation> {
        self.by_id.values()
    }

    fn hold_port(&mut self) -> io::Result<u16> {
        let socket = UdpSocket::bind((self.bind, 0))?;
        socket2::SockRef::from(&socket).set_recv_buffer_size(1)?;
        let port = socket.local_addr()?.port();
        self.ports.push((port, socket));
        Ok(port)
    }
}
