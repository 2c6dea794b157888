use std::collections::VecDeque;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::{Address, Transport, copy_into};

/// Like a socket's buffer, an inbox that nobody reads drops what does not fit.
const MAX_WAITING: usize = 4096;

type Inbox = VecDeque<(Address, Vec<u8>)>;

/// A perfect network inside one process. Wrap its transports in a [`Link`](super::Link) to spoil
/// it.
#[derive(Clone, Debug, Default)]
pub struct MemoryNetwork {
    inboxes: Arc<Mutex<Vec<Inbox>>>,
}

/// One machine on a [`MemoryNetwork`]. Clones share its address.
#[derive(Clone, Debug)]
pub struct MemoryTransport {
    network: MemoryNetwork,
    index: usize,
}

impl MemoryNetwork {
    /// A network with no machines.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a machine.
    pub fn join(&self) -> MemoryTransport {
        let mut inboxes = self.inboxes();
        inboxes.push(Inbox::new());
        MemoryTransport { network: self.clone(), index: inboxes.len() - 1 }
    }

    fn inboxes(&self) -> MutexGuard<'_, Vec<Inbox>> {
        self.inboxes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl MemoryTransport {
    /// Where the others reach it.
    pub fn address(&self) -> Address {
        Address::Id(self.index as u64)
    }
}

impl Transport for MemoryTransport {
    fn send(&mut self, _now: Duration, to: Address, datagram: &[u8]) -> io::Result<()> {
        let mut inboxes = self.network.inboxes();
        let index = if let Address::Id(id) = to { usize::try_from(id).ok() } else { None };
        let inbox = index.and_then(|index| inboxes.get_mut(index));
        let inbox = inbox.ok_or(io::ErrorKind::HostUnreachable)?;
        if inbox.len() < MAX_WAITING {
            inbox.push_back((self.address(), datagram.to_vec()));
        }
        Ok(())
    }

    fn receive(&mut self, _now: Duration, buffer: &mut [u8]) -> Option<(Address, usize)> {
        let (from, datagram) = self.network.inboxes()[self.index].pop_front()?;
        Some((from, copy_into(buffer, &datagram)))
    }
}
