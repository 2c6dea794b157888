//! The conversation with one session of another machine, wherever its datagrams come from.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Role;
use super::credential::{Credential, LinkKeys};
use super::pulse::{Age, Pulse, Stamp};
use super::stream::Stream;
use crate::Address;
use crate::machines::{Machine, Machines};
use crate::wire::{Channel, Datagram, seal};

/// A path that has been quiet for this long is taken to have failed.
const PATH_TIMEOUT: Duration = Duration::from_millis(400);
/// How long the old address must have been quiet before a new one replaces it. Otherwise a copy
/// that outran its original could draw the match away.
const MOVE_AFTER: Duration = Duration::from_millis(100);

#[derive(Serialize, Deserialize)]
pub(super) struct Packet<'a, T> {
    link: [u8; 2],
    pub(super) stamp: Stamp,
    /// The machines with which the sender has a working direct path.
    reaches: Machines,
    flags: u8,
    /// How much of the receiver's stream has arrived.
    received: u64,
    #[serde(borrow)]
    pub(super) body: Body<'a, T>,
}

/// The receiver's datagrams reach the sender directly.
const HEARS_DIRECTLY: u8 = 1;
/// The sender's session has left.
const HAS_LEFT: u8 = 2;

#[derive(Serialize, Deserialize)]
pub(super) enum Body<'a, T> {
    Idle,
    /// Sent once, and perhaps lost.
    Talk(T),
    Stream(u64, &'a [u8]),
    /// Asks the receiver to pass on a datagram of another link.
    Relay(Machine, &'a [u8]),
}

/// Names a link for as long as it lasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct LinkId(pub(super) u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Seat {
    /// It has no place, or none yet.
    None,
    /// It is said to be a new session of this machine, and takes its place once it is heard.
    Expected(Machine),
    Taken(Machine),
}

/// What the sender of a datagram knows beyond the link.
#[derive(Clone, Copy)]
pub(super) struct Outlook {
    pub(super) now: Duration,
    pub(super) reaches: Machines,
    pub(super) has_left: bool,
}

pub(crate) struct Link {
    pub(crate) id: LinkId,
    pub(crate) credential: Credential,
    /// What it said in its hello. A machine that was introduced has none.
    pub(crate) role: Option<Role>,
    pub(crate) pulse: Pulse,
    pub(crate) made_at: Duration,
    pub(super) seat: Seat,
    /// Whether to send before anything is heard. Nothing is sent to a caller until it has shown
    /// that it has its key.
    pub(super) speaks_first: bool,
    /// Whether it has spoken since the last flush. A session that has left only answers.
    pub(super) is_owed_word: bool,
    pub(super) stream: Stream,
    pub(super) keys: LinkKeys,
    pub(super) sent_at: Option<Duration>,
    pub(super) sent_directly_at: Option<Duration>,
    address: Address,
    heard_at_address: Option<Duration>,
    /// From the newest datagram.
    flags: u8,
    reaches: Machines,
}

impl Link {
    pub(super) fn new(
        id: LinkId,
        (credential, keys): (Credential, LinkKeys),
        address: Address,
        now: Duration,
        timeout: Duration,
    ) -> Self {
        Self {
            id,
            credential,
            role: None,
            pulse: Pulse::new(now, timeout),
            made_at: now,
            seat: Seat::None,
            speaks_first: false,
            is_owed_word: false,
            stream: Stream::new(),
            keys,
            sent_at: None,
            sent_directly_at: None,
            address,
            heard_at_address: None,
            flags: 0,
            reaches: Machines::NONE,
        }
    }

    pub(crate) fn machine(&self) -> Option<Machine> {
        if let Seat::Taken(machine) = self.seat { Some(machine) } else { None }
    }

    pub(crate) fn address(&self) -> Address {
        self.address
    }

    pub(crate) fn has_left(&self) -> bool {
        self.flags & HAS_LEFT != 0
    }

    /// Queues a message that arrives once and in order.
    pub(crate) fn post(&mut self, message: &impl Serialize) {
        self.stream.post(&postcard::to_stdvec(message).expect("messages are plain data"));
    }

    /// Whether every message that was posted has arrived.
    pub(crate) fn is_delivered(&self) -> bool {
        self.stream.is_delivered()
    }

    /// Whether datagrams get through in both directions without a relay.
    pub(super) fn is_direct(&self, now: Duration) -> bool {
        self.hears_directly(now) && self.flags & HEARS_DIRECTLY != 0
    }

    pub(super) fn can_relay_to(&self, now: Duration, machine: Machine) -> bool {
        self.machine().is_some() && self.reaches.contains(machine) && self.is_direct(now)
    }

    /// Replaces `out` with a datagram.
    pub(super) fn seal<T: Serialize>(
        &mut self,
        Outlook { now, reaches, has_left }: Outlook,
        channel: Channel,
        body: Body<'_, T>,
        out: &mut Vec<u8>,
    ) {
        let flag = |is_set, flag| if is_set { flag } else { 0 };
        let packet = Packet {
            link: self.keys.id,
            stamp: self.pulse.stamp(now),
            reaches,
            flags: flag(self.hears_directly(now), HEARS_DIRECTLY) | flag(has_left, HAS_LEFT),
            received: self.stream.acknowledgement(),
            body,
        };
        seal((channel, &self.keys.send), &packet, out);
        self.sent_at = Some(now);
    }

    /// The datagram's contents, if it is of this link and well formed.
    pub(super) fn open<'a, T: Deserialize<'a>>(
        &self,
        datagram: &Datagram<'a>,
    ) -> Option<Packet<'a, T>> {
        datagram.bytes.get(1..3).filter(|&id| id == self.keys.id)?;
        datagram.open(&self.keys.receive)
    }

    /// Says whether the packet has not been heard before.
    pub(super) fn hear<T>(
        &mut self,
        now: Duration,
        datagram: &Datagram<'_>,
        packet: &Packet<'_, T>,
    ) -> bool {
        let from = datagram.from;
        let age = self.pulse.hear(now, packet.stamp);
        let is_quiet = self.heard_at_address.is_none_or(|at| now - at >= MOVE_AFTER);
        let is_at_home = from == self.address && age != Age::Stale;
        if datagram.is_on(Channel::Link) && (is_at_home || age == Age::Newest && is_quiet) {
            (self.address, self.heard_at_address) = (from, Some(now));
        }
        if age == Age::Newest {
            self.is_owed_word = true;
            (self.flags, self.reaches) = (packet.flags, packet.reaches);
            self.stream.acknowledge(packet.received);
        }
        matches!(age, Age::Newest | Age::Late)
    }

    fn hears_directly(&self, now: Duration) -> bool {
        self.heard_at_address.is_some_and(|at| now - at < PATH_TIMEOUT)
    }
}
