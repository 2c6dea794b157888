//! What GGRS may see of the other machine's messages. GGRS trusts them: a bad one can make it
//! panic or abort.

use super::Timing;
use super::packet::{InputPacket, Layout};

/// Why a message was kept from GGRS.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Rejection {
    #[error("only inputs may be sent")]
    NotInput,
    #[error("it ends early")]
    Cut,
    #[error("it is not for these players")]
    WrongShape,
    #[error("it has a disconnect flag")]
    Disconnect,
    #[error("it has more frames than GGRS can hold")]
    TooLong,
    #[error("its frames do not follow those received")]
    OutOfOrder,
    #[error("it is further ahead than its window allows")]
    TooFarAhead,
}

/// Follows what each side has of the other's inputs.
#[derive(Debug)]
pub(super) struct Guard {
    layout: Layout,
    remote: Timing,
    /// One past the last frame received; 0 if there is none.
    received: u32,
    /// The same for the other machine.
    acknowledged: u32,
}

impl Guard {
    pub(super) fn new(layout: Layout, remote: Timing) -> Self {
        Self { layout, remote, received: 0, acknowledged: 0 }
    }

    pub(super) fn received(&self) -> u32 {
        self.received
    }

    pub(super) fn acknowledged(&self) -> u32 {
        self.acknowledged
    }

    /// Checks a message against `sent`, one past the last frame that this machine has sent, and
    /// returns only its new frames. GGRS would drop the lot if it had forgotten the first, which
    /// in lockstep it nearly always has.
    pub(super) fn admit(&mut self, bytes: &[u8], sent: u32) -> Result<InputPacket, Rejection> {
        let mut packet = InputPacket::parse(bytes, self.layout)?;
        // The frames before the delay are blank, and never sent.
        let next = self.received.max(self.remote.delay_ticks);
        if !(self.remote.delay_ticks..=next).contains(&packet.start) || packet.acknowledged > sent {
            return Err(Rejection::OutOfOrder);
        }
        // An honest machine stalls here. That bounds both of GGRS's queues.
        if packet.end() > packet.acknowledged + self.remote.lead_ticks() {
            return Err(Rejection::TooFarAhead);
        }
        self.acknowledged = self.acknowledged.max(packet.acknowledged);
        if packet.end() > next {
            self.received = packet.end();
        }
        packet.drop_before(next);
        // A late message can have no new frames, and start before the next.
        packet.start = next;
        Ok(packet)
    }
}
