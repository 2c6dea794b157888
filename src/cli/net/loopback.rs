//! Two UDP sockets on which simulated time cannot outrun the kernel.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};
use std::{io, thread};

use crate::rollback::{Address, Transport, UdpTransport};

/// A datagram that takes longer than this has been dropped.
const PATIENCE: Duration = Duration::from_millis(500);

/// A socket that waits for what its twin has sent. Without that, a busy kernel's delay of a
/// millisecond would be a second of silence in a match that runs a thousand times real time.
pub(super) struct Loopback {
    socket: UdpTransport,
    twin: Address,
    outgoing: Arc<AtomicU32>,
    incoming: Arc<AtomicU32>,
}

impl Loopback {
    pub(super) fn pair() -> io::Result<[Self; 2]> {
        let bind = || UdpTransport::bind("127.0.0.1:0").or_else(|_| UdpTransport::bind("[::1]:0"));
        let (first, second) = (bind()?, bind()?);
        let addresses = [first.local_address(), second.local_address()];
        let on_the_way: [Arc<AtomicU32>; 2] = Default::default();
        Ok([(first, 0), (second, 1)].map(|(socket, index)| Self {
            socket,
            twin: addresses[1 - index].into(),
            outgoing: Arc::clone(&on_the_way[1 - index]),
            incoming: Arc::clone(&on_the_way[index]),
        }))
    }

    pub(super) fn twin(&self) -> Address {
        self.twin
    }
}

impl Transport for Loopback {
    fn send(&mut self, now: Duration, to: Address, datagram: &[u8]) -> io::Result<()> {
        self.socket.send(now, to, datagram)?;
        self.outgoing.fetch_add(1, Ordering::Relaxed);
        Ok(())
    }

    fn receive(&mut self, now: Duration, buffer: &mut [u8]) -> Option<(Address, usize)> {
        let start = Instant::now();
        while self.incoming.load(Ordering::Relaxed) > 0 {
            match self.socket.receive(now, buffer) {
                Some(received @ (from, _)) if from == self.twin => {
                    self.incoming.fetch_sub(1, Ordering::Relaxed);
                    return Some(received);
                }
                _ if start.elapsed() > PATIENCE => self.incoming.store(0, Ordering::Relaxed),
                _ => thread::sleep(Duration::from_micros(50)),
            }
        }
        None
    }
}
