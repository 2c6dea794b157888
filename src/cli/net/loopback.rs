//! UDP sockets on which simulated time cannot outrun the kernel.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};
use std::{io, thread};

use crate::rollback::{Address, Transport, UdpTransport};

/// A datagram that takes longer than this has been dropped.
const PATIENCE: Duration = Duration::from_millis(500);

/// A socket that waits for what the others have sent. Without that, a busy kernel's delay of a
/// millisecond would be a second of silence in a match that runs a thousand times real time.
pub(super) struct Loopback {
    socket: UdpTransport,
    /// How many datagrams are on their way to each socket.
    on_the_way: Arc<BTreeMap<Address, AtomicU32>>,
}

impl Loopback {
    pub(super) fn group(count: u8) -> io::Result<Vec<Self>> {
        let bind = |_| UdpTransport::bind("127.0.0.1:0").or_else(|_| UdpTransport::bind("[::1]:0"));
        let sockets = (0..count).map(bind).collect::<io::Result<Vec<_>>>()?;
        let addresses = sockets.iter().map(|socket| Address::from(socket.local_address()));
        let on_the_way = Arc::new(addresses.map(|address| (address, AtomicU32::new(0))).collect());
        Ok(sockets
            .into_iter()
            .map(|socket| Self { socket, on_the_way: Arc::clone(&on_the_way) })
            .collect())
    }

    pub(super) fn address(&self) -> Address {
        self.socket.local_address().into()
    }
}

impl Transport for Loopback {
    fn send(&mut self, now: Duration, to: Address, datagram: &[u8]) -> io::Result<()> {
        let outgoing = self.on_the_way.get(&to).ok_or(io::ErrorKind::HostUnreachable)?;
        self.socket.send(now, to, datagram)?;
        outgoing.fetch_add(1, Ordering::Relaxed);
        Ok(())
    }

    fn receive(&mut self, now: Duration, buffer: &mut [u8]) -> Option<(Address, usize)> {
        let (start, incoming) = (Instant::now(), &self.on_the_way[&self.address()]);
        while incoming.load(Ordering::Relaxed) > 0 {
            match self.socket.receive(now, buffer) {
                Some(received @ (from, _)) if self.on_the_way.contains_key(&from) => {
                    incoming.fetch_sub(1, Ordering::Relaxed);
                    return Some(received);
                }
                _ if start.elapsed() > PATIENCE => incoming.store(0, Ordering::Relaxed),
                _ => thread::sleep(Duration::from_micros(50)),
            }
        }
        None
    }
}
