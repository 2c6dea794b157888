//! This machine and one other: the offers between them, and the way that each datagram takes.

mod channel;
mod connection;
mod ice;
mod network;
mod port;
mod signal;

use std::time::{Duration, Instant};

use hitstop_signal::{Member, MemberId, Seat};
use mio::Registry;

use self::connection::Connection;
pub(crate) use self::connection::Equipment;
pub(crate) use self::network::Network;
use self::signal::{Description, Signal};
use crate::error::quote;
use crate::mailbox::{Mailbox, Other, address_of};
use crate::server::Server;
use crate::{Error, Path};

/// A pair that has passed a datagram this recently is worth a connection.
const IN_USE_FOR: Duration = Duration::from_secs(2);
/// How long the first connection may be down before another is offered. Each later one gets twice
/// as long, since a network that blocks UDP will go on doing so.
const OFFER_AGAIN_AFTER: Duration = Duration::from_secs(10);
/// An answer costs more than an offer, so answering each would let anyone take this machine over the
/// server's limit.
const ANSWER_AGAIN_AFTER: Duration = Duration::from_secs(4);
const MAX_DOUBLINGS: u32 = 5;
/// How long a connection may be down with nobody in its seat. Routers have forgotten it by then.
const FORGET_AFTER: Duration = Duration::from_secs(60);

/// What a pair may use.
pub(crate) struct Context<'a> {
    pub(crate) now: Instant,
    pub(crate) registry: &'a Registry,
    pub(crate) equipment: &'a Equipment,
    pub(crate) server: &'a mut Server,
    pub(crate) mailbox: &'a Mailbox,
    pub(crate) received: &'a mut Vec<(Seat, Vec<u8>)>,
}

pub(crate) struct Pair {
    other: Member,
    /// Whether both are at the server.
    is_present: bool,
    connection: Option<Connection>,
    /// The number of the last offer since they met, or 0.
    attempt: u32,
    attempted_at: Instant,
    /// When the connection was last up, or was begun.
    up_at: Instant,
    used_at: Option<Instant>,
}

impl Pair {
    pub(crate) fn new(other: Member, now: Instant) -> Self {
        Self {
            other,
            is_present: false,
            connection: None,
            attempt: 0,
            attempted_at: now,
            up_at: now,
            used_at: None,
        }
    }

    /// One of the two has come to the server. A connection from before is kept until it is replaced.
    pub(crate) fn meet(&mut self, other: Member) {
        (self.other, self.is_present, self.attempt) = (other, true, 0);
    }

    /// One of the two has lost the server.
    pub(crate) fn part(&mut self) {
        self.is_present = false;
    }

    pub(crate) fn id(&self) -> Option<MemberId> {
        self.is_present.then_some(self.other.id)
    }

    pub(crate) fn is_gone(&self, now: Instant) -> bool {
        let may_return = self.connection.as_ref().is_some_and(Connection::has_carried);
        !self.is_present && (!may_return || now - self.up_at >= FORGET_AFTER)
    }

    pub(crate) fn as_other(&self, now: Instant) -> Option<Other> {
        let connection =
            self.connection.as_ref().filter(|it| !self.is_present || it.is_trusted(now));
        let path = connection.and_then(Connection::path).or(self.id().map(|_| Path::Server))?;
        Some(Other { seat: self.other.seat, is_spectator: self.other.spectator, path })
    }

    /// Sends by the connection, and through the server as well unless the connection is trusted.
    pub(crate) fn send(&mut self, datagram: &[u8], context: &mut Context) {
        let now = context.now;
        self.used_at = Some(now);
        let connection = self.connection.as_mut();
        let is_sent = connection.is_some_and(|it| it.send(now, datagram) && it.is_trusted(now));
        if !is_sent && let Some(id) = self.id() {
            context.server.relay(id, datagram);
        }
    }

    pub(crate) fn hear_relayed(&mut self, datagram: Vec<u8>, context: &mut Context) {
        self.used_at = Some(context.now);
        context.received.push((self.other.seat, datagram));
    }

    pub(crate) fn hear_signal(&mut self, data: serde_json::Value, context: &mut Context) {
        let signal = serde_json::from_value(data).map_err(|error| error.to_string());
        if let Err(cause) = signal.and_then(|signal| self.obey(signal, context)) {
            let (from, cause) = (address_of(self.other.seat), quote(cause));
            context.mailbox.warn(Error::BadSignal { from, cause });
        }
    }

    pub(crate) fn advance(&mut self, context: &mut Context) {
        let now = context.now;
        if self.is_offer_due(context) {
            let attempt = self.attempt + 1;
            if let Some(sdp) = self.begin(attempt, context).map(|it| it.offer(context.equipment)) {
                self.signal(&Signal::Offer { attempt, sdp: sdp.to_string() }, context);
            }
        }
        let Some(connection) = &mut self.connection else { return };
        let found = connection.advance(now);
        if connection.is_up(now) {
            self.up_at = now;
        }
        context.received.extend(found.datagrams.into_iter().map(|it| (self.other.seat, it)));
        found.warnings.into_iter().for_each(|warning| context.mailbox.warn(warning));
        for candidate in found.candidates {
            self.signal(&Signal::Candidate { attempt: self.attempt, candidate }, context);
        }
    }

    fn is_offerer(&self, context: &Context) -> bool {
        context.server.id() > Some(self.other.id)
    }

    fn is_offer_due(&self, context: &Context) -> bool {
        let patience = match self.attempt {
            0 => Duration::ZERO,
            attempt => OFFER_AGAIN_AFTER * (1 << (attempt - 1).min(MAX_DOUBLINGS)),
        };
        self.is_present
            && self.is_offerer(context)
            && self.used_at.is_some_and(|at| context.now - at < IN_USE_FOR)
            && !self.connection.as_ref().is_some_and(|it| it.is_up(context.now))
            && context.now - self.up_at >= patience
    }

    fn obey(&mut self, signal: Signal, context: &mut Context) -> Result<(), String> {
        let (now, equipment, is_offerer) =
            (context.now, context.equipment, self.is_offerer(context));
        let may_answer = self.attempt == 0 || now - self.attempted_at >= ANSWER_AGAIN_AFTER;
        match (signal, &mut self.connection) {
            (Signal::Offer { .. }, _) if is_offerer => {
                Err("the earlier member made an offer".into())
            }
            (Signal::Offer { attempt, sdp }, _) if attempt > self.attempt && may_answer => {
                let offer: Description = sdp.parse()?;
                let Some(connection) = self.begin(attempt, context) else { return Ok(()) };
                let sdp = connection.answer(now, &offer, equipment)?.to_string();
                self.signal(&Signal::Answer { attempt, sdp }, context);
                Ok(())
            }
            (Signal::Answer { attempt, sdp }, Some(connection)) if attempt == self.attempt => {
                connection.accept(now, &sdp.parse()?, equipment)
            }
            (Signal::Candidate { attempt, candidate }, Some(connection))
                if attempt == self.attempt =>
            {
                connection.add_candidate(&candidate)
            }
            _ => Ok(()),
        }
    }

    /// Replaces the connection. If the system allows none, the pair stays on the relay.
    fn begin(&mut self, attempt: u32, context: &Context) -> Option<&mut Connection> {
        (self.attempt, self.attempted_at, self.up_at) = (attempt, context.now, context.now);
        let connection = Connection::new(context.now, context.equipment, context.registry);
        self.connection = connection.map_err(|error| context.mailbox.warn(error)).ok();
        self.connection.as_mut()
    }

    fn signal(&self, signal: &Signal, context: &mut Context) {
        let data = serde_json::to_value(signal).expect("signals are plain data");
        self.id().into_iter().for_each(|id| context.server.signal(id, data.clone()));
    }
}
