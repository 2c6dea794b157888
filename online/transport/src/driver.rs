//! The room's thread, which moves datagrams between the mailbox, the server and the pairs.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{io, mem};

use hitstop_rollback::MAX_DATAGRAM_BYTES;
use hitstop_signal::{Member, MemberId, Seat, ToMember};
use mio::{Events, Poll, Token, Waker};

use crate::mailbox::{Mailbox, Place};
use crate::pair::{Context, Equipment, Pair};
use crate::server::{Arrival, Event, Server, Ticket};
use crate::{Error, State};

/// Every source has this token. There are few of them, so all are read at each waking.
pub(crate) const READY: Token = Token(0);
/// How often timers are looked at. A datagram never waits for it.
const TICK: Duration = Duration::from_millis(20);
/// How long a goodbye may take to get to the server.
const LEAVE_WITHIN: Duration = Duration::from_millis(500);
/// Far above what a server allows in a room.
const MAX_PAIRS: usize = 256;

pub(crate) struct Driver {
    poll: Poll,
    mailbox: Arc<Mailbox>,
    server: Server,
    equipment: Equipment,
    pairs: BTreeMap<Seat, Pair>,
    received: Vec<(Seat, Vec<u8>)>,
}

impl Driver {
    pub(crate) fn new(ticket: Ticket) -> Result<Self, Error> {
        let poll = Poll::new().map_err(Error::system)?;
        let waker = Waker::new(poll.registry(), READY).map_err(Error::system)?;
        Ok(Self {
            poll,
            mailbox: Arc::new(Mailbox::new(waker)),
            server: Server::new(ticket, Instant::now()),
            equipment: Equipment::new()?,
            pairs: BTreeMap::new(),
            received: Vec::new(),
        })
    }

    pub(crate) fn mailbox(&self) -> Arc<Mailbox> {
        self.mailbox.clone()
    }

    pub(crate) fn run(mut self) {
        let mut events = Events::with_capacity(64);
        while self.turn(Instant::now()) {
            match self.poll.poll(&mut events, Some(TICK)) {
                Err(error) if error.kind() != io::ErrorKind::Interrupted => return,
                _ => {}
            }
        }
        self.pairs.clear();
        let until = Instant::now() + LEAVE_WITHIN;
        while !self.server.leave() && Instant::now() < until {
            let _ = self.poll.poll(&mut events, Some(TICK));
        }
    }

    /// Does all that there is to do, and says whether the game still wants the room.
    fn turn(&mut self, now: Instant) -> bool {
        let mut contents = self.mailbox.lock();
        let (mut outgoing, is_leaving) = (mem::take(&mut contents.outgoing), contents.is_leaving);
        drop(contents);
        while let Some((seat, datagram)) = outgoing.pop() {
            let (pairs, mut context) = self.split(now);
            pairs.get_mut(&seat).into_iter().for_each(|pair| pair.send(&datagram, &mut context));
        }
        for event in self.server.advance(now, self.poll.registry()) {
            self.hear(now, event);
        }
        let (pairs, mut context) = self.split(now);
        pairs.retain(|_, pair| {
            pair.advance(&mut context);
            !pair.is_gone(now)
        });
        self.server.flush();
        self.publish(now);
        !is_leaving
    }

    fn hear(&mut self, now: Instant, event: Event) {
        match event {
            Event::Entered(arrival) => self.settle(now, *arrival),
            Event::Lost(error) => {
                self.pairs.values_mut().for_each(Pair::part);
                self.mailbox.lose_server(error);
            }
            Event::Relayed(from, datagram) => {
                self.with_pair(now, from, |pair, context| pair.hear_relayed(datagram, context));
            }
            Event::Message(ToMember::Signal { from, data }) => {
                self.with_pair(now, from, |pair, context| pair.hear_signal(data, context));
            }
            Event::Message(ToMember::Joined { member }) => self.meet(now, member),
            Event::Message(ToMember::Left { member }) => {
                self.with_pair(now, member.id, |pair, _| pair.part());
            }
            Event::Message(ToMember::Refused(refusal)) => {
                self.mailbox.warn(Error::Refused(refusal))
            }
            Event::Message(_) => {}
        }
    }

    fn settle(&mut self, now: Instant, Arrival { welcome, networks }: Arrival) {
        self.equipment.networks = networks;
        welcome.members.into_iter().for_each(|member| self.meet(now, member));
        self.mailbox.lock().place = Some(Place { code: welcome.room, seat: welcome.you.seat });
        self.publish(now);
        self.mailbox.set_state(State::Entered);
    }

    fn meet(&mut self, now: Instant, member: Member) {
        if self.pairs.len() < MAX_PAIRS || self.pairs.contains_key(&member.seat) {
            self.pairs.entry(member.seat).or_insert_with(|| Pair::new(member, now)).meet(member);
        }
    }

    /// Gives the game its datagrams, together with the news that their senders can be answered.
    fn publish(&mut self, now: Instant) {
        let mut contents = self.mailbox.lock();
        contents.others.clear();
        contents.others.extend(self.pairs.values().filter_map(|pair| pair.as_other(now)));
        let received = self.received.drain(..).filter(|(_, it)| it.len() <= MAX_DATAGRAM_BYTES);
        received.for_each(|datagram| contents.incoming.push(datagram));
    }

    fn with_pair(&mut self, now: Instant, id: MemberId, act: impl FnOnce(&mut Pair, &mut Context)) {
        let (pairs, mut context) = self.split(now);
        if let Some(pair) = pairs.values_mut().find(|pair| pair.id() == Some(id)) {
            act(pair, &mut context);
        }
    }

    fn split(&mut self, now: Instant) -> (&mut BTreeMap<Seat, Pair>, Context<'_>) {
        let Self { poll, mailbox, server, equipment, pairs, received } = self;
        (pairs, Context { now, registry: poll.registry(), equipment, server, mailbox, received })
    }
}

impl Drop for Driver {
    /// Whatever ends the thread, nobody is left waiting for it.
    fn drop(&mut self) {
        self.mailbox.lock().others.clear();
        self.mailbox.lose_server(Error::system("the room's thread has ended"));
    }
}
