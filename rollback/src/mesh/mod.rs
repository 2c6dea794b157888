//! This machine's links to the others. It knows nothing of lobbies or matches.
//!
//! A link is known by its keys, so it follows a machine from address to address. When two machines
//! cannot reach each other, the first that reaches both passes their datagrams on.

mod credential;
mod door;
mod link;
mod pulse;
mod stream;

use std::collections::VecDeque;
use std::mem;
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub(crate) use self::credential::{Credential, Incarnation, Keys};
pub(crate) use self::door::{Admission, Door, Knock, Refusal, Role};
use self::link::{Body, Outlook, Seat};
pub(crate) use self::link::{Link, LinkId};
use crate::Address;
use crate::machines::{MAX_MACHINES, Machine, Machines};
use crate::wire::{Channel, Datagram, MAX_SENT_BYTES, Port};

/// How long a link goes without a datagram, to keep pings fresh and to get through losses.
pub(crate) const MAX_SEND_INTERVAL: Duration = Duration::from_millis(50);
/// How often a direct path is tried that does not seem to work.
const PROBE_INTERVAL: Duration = Duration::from_millis(100);
const PROBE_AFTER: Duration = Duration::from_secs(3);
/// Of links without a place. A new one pushes out the oldest.
const MAX_UNSEATED: usize = 2 * MAX_MACHINES;
const MAX_RETIRED: usize = 1024;
/// The most that a link's header and tag add to what it carries.
const MAX_ENVELOPE_BYTES: usize = 76;

/// Something that a machine with a place has said once.
pub(crate) struct Heard<T> {
    pub(crate) from: Machine,
    pub(crate) incarnation: Incarnation,
    /// Higher in whatever that session says later.
    pub(crate) sequence: u64,
    pub(crate) talk: T,
}

pub(crate) struct Mesh {
    pub(crate) port: Port,
    pub(crate) keys: Keys,
    /// Datagrams from a link's address that had a bad tag or bad contents.
    pub(crate) rejected: u64,
    links: Vec<Link>,
    /// Sessions whose links have ended. Their old datagrams must not start another.
    retired: VecDeque<Incarnation>,
    /// The places that a new session has taken over since this was last asked.
    renewed: Machines,
    made_links: u64,
    has_left: bool,
    now: Duration,
    timeout: Duration,
    buffers: [Vec<u8>; 3],
}

impl Mesh {
    pub(crate) fn new(port: Port, keys: Keys, timeout: Duration) -> Self {
        Self {
            port,
            keys,
            rejected: 0,
            links: Vec::new(),
            retired: VecDeque::new(),
            renewed: Machines::NONE,
            made_links: 0,
            has_left: false,
            now: Duration::ZERO,
            timeout,
            buffers: Default::default(),
        }
    }

    /// Sets the time, and ends the links that have waited in vain for a place.
    pub(crate) fn advance(&mut self, now: Duration) {
        self.now = now;
        let timeout = self.timeout;
        let has_expired = |link: &&Link| match link.seat {
            Seat::None => link.has_left() || link.pulse.silence(now) >= timeout,
            Seat::Expected(_) => link.pulse.silence(now) >= timeout.saturating_mul(12),
            Seat::Taken(_) => false,
        };
        while let Some(link) = self.links.iter().find(has_expired) {
            self.remove(link.id);
        }
    }

    pub(crate) fn now(&self) -> Duration {
        self.now
    }

    pub(crate) fn links(&self) -> impl Iterator<Item = &Link> {
        self.links.iter()
    }

    pub(crate) fn link(&mut self, id: LinkId) -> Option<&mut Link> {
        self.links.iter_mut().find(|link| link.id == id)
    }

    /// The link to whoever has that place.
    pub(crate) fn to(&self, machine: Machine) -> Option<&Link> {
        self.links.iter().find(|link| link.seat == Seat::Taken(machine))
    }

    /// The places that have a link.
    pub(crate) fn seated(&self) -> Machines {
        self.links.iter().filter_map(Link::machine).collect()
    }

    /// Gives a link a place, and ends the one that had it.
    pub(crate) fn seat(&mut self, id: LinkId, machine: Machine) {
        if let Some(old) = self.to(machine).map(|link| link.id).filter(|&old| old != id) {
            self.remove(old);
            self.renewed = self.renewed.with(machine);
        }
        if let Some(link) = self.link(id) {
            (link.seat, link.speaks_first) = (Seat::Taken(machine), true);
        }
    }

    pub(crate) fn unseat_all(&mut self) {
        self.links.iter_mut().for_each(|link| link.seat = Seat::None);
    }

    /// Links to a machine on another's word. If the place is taken, it changes hands only when the
    /// new session is heard, so that stale news does no harm.
    pub(crate) fn introduce(&mut self, machine: Machine, credential: Credential, address: Address) {
        let is_free = self.to(machine).is_none();
        let Some(link) = self.connect(credential, address) else { return };
        if is_free || link.pulse.has_heard() {
            let id = link.id;
            self.seat(id, machine);
        } else if link.seat == Seat::None {
            (link.seat, link.speaks_first) = (Seat::Expected(machine), true);
        }
    }

    pub(crate) fn take_renewed(&mut self) -> Machines {
        mem::take(&mut self.renewed)
    }

    pub(crate) fn remove(&mut self, id: LinkId) {
        for link in self.links.extract_if(.., |link| link.id == id) {
            if link.pulse.has_heard() {
                self.retired.truncate(MAX_RETIRED - 1);
                self.retired.push_front(link.credential.incarnation());
            }
        }
    }

    /// Takes a datagram of the link channel.
    pub(crate) fn receive<'a, T: Deserialize<'a>>(
        &mut self,
        datagram: &Datagram<'a>,
    ) -> Option<Heard<T>> {
        let now = self.now;
        let opened = self.links.iter_mut().find_map(|link| Some((link.open(datagram)?, link)));
        let Some((packet, link)) = opened else {
            // A relay can pass on a machine's datagram before the news of that machine.
            if !datagram.is_on(Channel::Relayed) {
                self.reject(datagram.from);
            }
            return None;
        };
        if !link.hear(now, datagram, &packet) {
            return None;
        }
        if let Body::Stream(offset, piece) = packet.body {
            link.stream.hear(now, offset, piece);
        }
        let (id, incarnation) = (link.id, link.credential.incarnation());
        let from = match link.seat {
            Seat::None => return None,
            Seat::Taken(machine) => machine,
            Seat::Expected(machine) => {
                self.seat(id, machine);
                machine
            }
        };
        match packet.body {
            Body::Talk(talk) => {
                return Some(Heard { from, incarnation, sequence: packet.stamp.sequence, talk });
            }
            Body::Relay(to, inner) => {
                let address = self.to(to).map(Link::address);
                if let Some(address) =
                    address.filter(|_| inner.first() == Some(&(Channel::Relayed as u8)))
                {
                    self.port.send_sealed(now, address, inner);
                }
            }
            Body::Idle | Body::Stream(..) => {}
        }
        None
    }

    /// Counts a bad datagram, unless it is a stranger's.
    pub(crate) fn reject(&mut self, from: Address) {
        let is_known = |link: &Link| link.machine().is_some() && link.address() == from;
        self.rejected += u64::from(self.links.iter().any(is_known));
    }

    /// The next message that was [posted](Link::post) to this machine.
    pub(crate) fn next_message(&mut self) -> Option<(LinkId, Vec<u8>)> {
        self.links.iter_mut().find_map(|link| Some((link.id, link.stream.next_message()?)))
    }

    /// Queues a message for each of those machines that has a link.
    pub(crate) fn post(&mut self, machines: Machines, message: &impl Serialize) {
        let is_meant = |link: &&mut Link| link.machine().is_some_and(|it| machines.contains(it));
        self.links.iter_mut().filter(is_meant).for_each(|link| link.post(message));
    }

    /// Sends one datagram, which may be lost.
    pub(crate) fn send(&mut self, to: Machine, talk: &impl Serialize) {
        if let Some(index) = self.links.iter().position(|link| link.seat == Seat::Taken(to)) {
            self.transmit(index, || Body::Talk(talk));
        }
    }

    /// Sends the messages that are due, and a sign of life on each link that needs one.
    pub(crate) fn flush(&mut self) {
        let (now, mut piece) = (self.now, mem::take(&mut self.buffers[2]));
        for index in 0..self.links.len() {
            let link = &mut self.links[index];
            let is_awake = mem::take(&mut link.is_owed_word) || !self.has_left;
            if !is_awake || link.has_left() || !(link.speaks_first || link.pulse.has_heard()) {
                continue;
            }
            let ping = link.pulse.ping();
            while let Some(offset) = self.links[index].stream.next_piece(now, ping, &mut piece) {
                self.transmit::<()>(index, || Body::Stream(offset, &piece));
            }
            let link = &self.links[index];
            let is_due = link.sent_at.is_none_or(|at| now - at >= MAX_SEND_INTERVAL);
            if is_due || link.stream.owes_acknowledgement() {
                self.transmit::<()>(index, || Body::Idle);
            }
        }
        self.buffers[2] = piece;
    }

    /// Like [`flush`](Self::flush), but with everything due. If `is_leaving`, each datagram from now
    /// on says that this session has left.
    pub(crate) fn hurry(&mut self, is_leaving: bool) {
        self.has_left |= is_leaving;
        for link in &mut self.links {
            link.stream.hurry();
            (link.sent_at, link.sent_directly_at, link.is_owed_word) = (None, None, true);
        }
        self.flush();
    }

    pub(crate) fn has_left(&self) -> bool {
        self.has_left
    }

    #[cfg(feature = "fuzzing")]
    pub(crate) fn send_key(&self, id: &[u8]) -> Option<&crate::wire::Key> {
        self.links.iter().find(|link| link.keys.id == id).map(|link| &link.keys.send)
    }

    fn knows(&self, credential: &Credential) -> bool {
        self.links.iter().any(|link| link.credential == *credential)
            || self.retired.contains(&credential.incarnation())
    }

    /// The link to that session, which is made if there is none. It must not have ended before.
    fn connect(&mut self, credential: Credential, address: Address) -> Option<&mut Link> {
        if !self.knows(&credential) {
            let keys = self.keys.link_to(&credential)?;
            let unseated = || self.links.iter().filter(|link| link.machine().is_none());
            if unseated().count() >= MAX_UNSEATED {
                self.remove(unseated().min_by_key(|link| link.pulse.has_heard())?.id);
            }
            self.made_links += 1;
            let id = LinkId(self.made_links);
            self.links.push(Link::new(id, (credential, keys), address, self.now, self.timeout));
        }
        self.links.iter_mut().find(|link| link.credential == credential)
    }

    /// Sends directly if that works. If not, sends through a relay and probes the direct path.
    fn transmit<'a, T: Serialize>(&mut self, index: usize, body: impl Fn() -> Body<'a, T>) {
        let Self { links, port, buffers: [datagram, outer, _], now, has_left, .. } = self;
        let now = *now;
        let direct = links.iter().filter(|link| link.is_direct(now));
        let reaches = direct.filter_map(Link::machine).collect();
        let outlook = Outlook { now, reaches, has_left: *has_left };
        let relay = match links[index].seat {
            Seat::Taken(to) | Seat::Expected(to) if !links[index].is_direct(now) => {
                let able = (0..links.len()).filter(|&at| links[at].can_relay_to(now, to));
                able.min_by_key(|&at| links[at].machine()).map(|at| (at, to))
            }
            _ => None,
        };
        if let Some((via, to)) = relay {
            links[index].seal(outlook, Channel::Relayed, body(), datagram);
            debug_assert!(datagram.len() + MAX_ENVELOPE_BYTES <= MAX_SENT_BYTES);
            links[via].seal::<()>(outlook, Channel::Link, Body::Relay(to, datagram), outer);
            port.send_sealed(now, links[via].address(), outer);
        }
        let link = &mut links[index];
        let is_doubtful = relay.is_some() || link.pulse.silence(now) >= PROBE_AFTER;
        let may_probe =
            link.sent_directly_at.is_none_or(|at| at == now || now - at >= PROBE_INTERVAL);
        if !is_doubtful || may_probe {
            link.seal(outlook, Channel::Link, body(), datagram);
            link.sent_directly_at = Some(now);
            port.send_sealed(now, link.address(), datagram);
        }
    }
}
