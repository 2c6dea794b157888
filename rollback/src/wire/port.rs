use std::time::Duration;
use std::{io, mem};

use serde::{Deserialize, Serialize};

use super::{Channel, Key, MAX_SENT_BYTES};
use crate::{Address, MAX_DATAGRAM_BYTES, SessionEnd, Transport};

/// A transport that sends and receives tagged messages.
pub(crate) struct Port {
    /// `None` once it has been handed on.
    transport: Option<Box<dyn Transport>>,
    outgoing: Vec<u8>,
    send_error: Option<io::Error>,
}

/// Bytes from the network, of which nothing is known yet.
pub(crate) struct Datagram<'a> {
    pub(crate) from: Address,
    pub(crate) bytes: &'a [u8],
}

impl Port {
    pub(crate) fn new(transport: impl Transport) -> Self {
        Self { transport: Some(Box::new(transport)), outgoing: Vec::new(), send_error: None }
    }

    pub(crate) fn send(
        &mut self,
        now: Duration,
        to: Address,
        envelope: (Channel, &Key),
        message: &impl Serialize,
    ) {
        let mut bytes = mem::take(&mut self.outgoing);
        seal(envelope, message, &mut bytes);
        self.send_sealed(now, to, &bytes);
        self.outgoing = bytes;
    }

    pub(crate) fn send_sealed(&mut self, now: Duration, to: Address, datagram: &[u8]) {
        if let Some(transport) = &mut self.transport {
            self.send_error = transport.send(now, to, datagram).err();
        }
    }

    pub(crate) fn receive<'a>(
        &mut self,
        now: Duration,
        buffer: &'a mut [u8; MAX_DATAGRAM_BYTES],
    ) -> Option<Datagram<'a>> {
        let (from, length) = self.transport.as_mut()?.receive(now, buffer)?;
        Some(Datagram { from, bytes: buffer.get(..length).unwrap_or_default() })
    }

    /// The end of a session that waited in vain. A failure to send says more than `advice`.
    pub(crate) fn absent(&self, remote: Address, waited: Duration, advice: &str) -> SessionEnd {
        let failure = self.send_error.as_ref().map(|error| format!("cannot send to it: {error}"));
        let (seconds, advice) = (waited.as_secs(), failure.as_deref().unwrap_or(advice));
        SessionEnd::Absent(format!(
            "timed out after {seconds} s with no answer from {remote}: {advice}"
        ))
    }

    pub(crate) fn take_transport(&mut self) -> Option<Box<dyn Transport>> {
        self.transport.take()
    }
}

impl<'a> Datagram<'a> {
    pub(crate) fn is_on(&self, channel: Channel) -> bool {
        self.bytes.first() == Some(&(channel as u8))
    }

    /// The message, if its tag is good and it is well formed.
    pub(crate) fn open<T: Deserialize<'a>>(&self, key: &Key) -> Option<T> {
        postcard::from_bytes(key.open(self.bytes)?.get(1..)?).ok()
    }
}

/// Replaces `out` with a datagram.
pub(crate) fn seal((channel, key): (Channel, &Key), message: &impl Serialize, out: &mut Vec<u8>) {
    out.clear();
    out.push(channel as u8);
    *out = postcard::to_extend(message, mem::take(out)).expect("messages are plain data");
    out.extend(key.tag(out));
    debug_assert!(out.len() <= MAX_SENT_BYTES);
}
