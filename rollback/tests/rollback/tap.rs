//! A transport that keeps a copy of what is sent, and can be muted.

use std::io;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use hitstop_core::Simulation;
use hitstop_rollback::{Address, MemoryNetwork, MemoryTransport, Transport};

use crate::table::{Pair, Table};

#[derive(Clone)]
pub(crate) struct Tap {
    transport: MemoryTransport,
    log: Arc<Mutex<Log>>,
}

#[derive(Default)]
struct Log {
    sent: Vec<(Address, Vec<u8>)>,
    is_muted: bool,
}

impl Tap {
    pub(crate) fn new(transport: MemoryTransport) -> Self {
        Self { transport, log: Arc::default() }
    }

    /// Starts a match with a tap on each machine.
    pub(crate) fn start<G: Simulation>(table: &Table<G>) -> (Pair<G>, [Self; 2]) {
        let network = MemoryNetwork::new();
        let taps = [network.join(), network.join()].map(Self::new);
        let addresses = taps.each_ref().map(|tap| tap.transport.address());
        let machines = [0, 1].map(|me| table.sides[me].start(taps[me].clone(), addresses[1 - me]));
        (Pair { machines, network, addresses, now: Duration::ZERO }, taps)
    }

    /// Everything sent to an address, muted or not.
    pub(crate) fn sent_to(&self, address: Address) -> Vec<Vec<u8>> {
        let log = self.log.lock().unwrap();
        log.sent.iter().filter(|(to, _)| *to == address).map(|(_, bytes)| bytes.clone()).collect()
    }

    pub(crate) fn mute(&self, is_muted: bool) {
        self.log.lock().unwrap().is_muted = is_muted;
    }

    /// Sends from this machine's address, behind its back.
    pub(crate) fn inject(&self, to: Address, datagram: &[u8]) {
        self.transport.clone().send(Duration::ZERO, to, datagram).unwrap();
    }
}

impl Transport for Tap {
    fn send(&mut self, now: Duration, to: Address, datagram: &[u8]) -> io::Result<()> {
        let mut log = self.log.lock().unwrap();
        log.sent.push((to, datagram.to_vec()));
        if log.is_muted { Ok(()) } else { self.transport.send(now, to, datagram) }
    }

    fn receive(&mut self, now: Duration, buffer: &mut [u8]) -> Option<(Address, usize)> {
        self.transport.receive(now, buffer)
    }
}
