//! The WebSocket to the server, which is opened again when it drops.

mod call;
mod url;

use std::io::ErrorKind;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use hitstop_signal::{Cause, Member, MemberId, Relayed, Seat, ToMember, ToServer};
use mio::{Interest, Registry};
use tungstenite::Message;

use self::call::{ANSWER_WITHIN, Socket, describe, stream_of};
pub(crate) use self::call::{Arrival, Ticket};
pub(crate) use self::url::ServerUrl;
use crate::Error;
use crate::driver::READY;
use crate::error::quote;

const PING_INTERVAL: Duration = Duration::from_secs(3);
const SILENCE_LIMIT: Duration = Duration::from_secs(10);
/// The pause before the first call after a loss. It doubles up to [`LONGEST_PAUSE`].
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(8);
const CALL_AGAIN_FOR: Duration = Duration::from_secs(60);
/// So that a flood cannot starve the direct paths.
const MAX_MESSAGES_PER_TURN: usize = 512;

pub(crate) enum Event {
    Entered(Box<Arrival>),
    Message(ToMember),
    Relayed(MemberId, Vec<u8>),
    /// The first call has failed, or the connection has.
    Lost(Error),
}

pub(crate) struct Server {
    ticket: Ticket,
    line: Line,
    /// This machine, as of the last welcome.
    me: Option<Member>,
    lost_at: Instant,
}

enum Line {
    Pausing { until: Instant },
    Calling { answer: Receiver<Result<(Socket, Arrival), Error>>, until: Instant },
    Open(Box<Open>),
    Dead,
}

struct Open {
    socket: Socket,
    heard_at: Instant,
    pinged_at: Instant,
    /// Whether the system would not take all that was last written.
    is_backed_up: bool,
}

impl Server {
    pub(crate) fn new(ticket: Ticket, now: Instant) -> Self {
        Self { ticket, line: Line::Pausing { until: now }, me: None, lost_at: now }
    }

    /// This machine's id, while it is in the room.
    pub(crate) fn id(&self) -> Option<MemberId> {
        self.me.filter(|_| matches!(self.line, Line::Open(_))).map(|me| me.id)
    }

    pub(crate) fn advance(&mut self, now: Instant, registry: &Registry) -> Vec<Event> {
        let mut events = Vec::new();
        let was_open = matches!(self.line, Line::Open(_));
        let outcome = match &mut self.line {
            Line::Pausing { until } if now >= *until => self.call(now),
            Line::Calling { answer, until } => match answer.try_recv() {
                Ok(answer) => answer.and_then(|it| self.open(now, it, registry, &mut events)),
                Err(_) if now >= *until => Err(self.ticket.unanswered()),
                Err(_) => Ok(()),
            },
            Line::Open(open) => open.advance(now, &mut events),
            Line::Pausing { .. } | Line::Dead => Ok(()),
        };
        if let Err(error) = outcome {
            tracing::debug!(%error, "there is no server");
            if was_open {
                self.lost_at = now;
            }
            self.line = self.after_failure(now, &error);
            if was_open || self.me.is_none() {
                events.push(Event::Lost(error));
            }
        }
        events
    }

    pub(crate) fn signal(&mut self, to: MemberId, data: serde_json::Value) {
        if let Line::Open(open) = &mut self.line {
            open.write(encode(&ToServer::Signal { to, data }));
        }
    }

    /// Drops the datagram if it could only wait in a queue.
    pub(crate) fn relay(&mut self, member: MemberId, datagram: &[u8]) {
        if let Line::Open(open) = &mut self.line
            && !open.is_backed_up
        {
            open.write(Message::binary(Relayed { member, datagram }.encode()));
        }
    }

    pub(crate) fn flush(&mut self) {
        if let Line::Open(open) = &mut self.line {
            open.is_backed_up = open.socket.flush().is_err();
        }
    }

    /// Closes the connection, and says whether that is done.
    pub(crate) fn leave(&mut self) -> bool {
        let Line::Open(open) = &mut self.line else { return true };
        let _ = open.socket.close(None);
        let end = (0..MAX_MESSAGES_PER_TURN).find_map(|_| open.socket.read().err());
        end.is_some_and(|error| !would_block(&error))
    }

    fn call(&mut self, now: Instant) -> Result<(), Error> {
        let (ticket, (sender, answer)) = (self.ticket.clone(), mpsc::channel());
        let call = move || drop(sender.send(ticket.call()));
        thread::Builder::new().name("hitstop call".into()).spawn(call).map_err(Error::system)?;
        self.line = Line::Calling { answer, until: now + ANSWER_WITHIN };
        Ok(())
    }

    fn open(
        &mut self,
        now: Instant,
        (mut socket, arrival): (Socket, Arrival),
        registry: &Registry,
        events: &mut Vec<Event>,
    ) -> Result<(), Error> {
        let me = arrival.welcome.you;
        if self.me.is_some_and(|earlier| earlier.seat != me.seat) {
            // The session's addresses are seats, so it cannot go on from another.
            self.line = Line::Dead;
            let cause = "someone else took this machine's seat meanwhile";
            events.push(Event::Lost(Error::Lost(cause.into())));
            return Ok(());
        }
        let interest = Interest::READABLE | Interest::WRITABLE;
        registry.register(stream_of(&mut socket)?, READY, interest).map_err(Error::system)?;
        // After a restart of the server, it is for the host to open the room again.
        self.ticket.join.open = me.seat == Seat::HOST;
        self.ticket.join.seat = Some(me.seat);
        self.ticket.code = Some(arrival.welcome.room.clone());
        self.me = Some(me);
        let open = Open { socket, heard_at: now, pinged_at: now, is_backed_up: false };
        self.line = Line::Open(Box::new(open));
        events.push(Event::Entered(Box::new(arrival)));
        Ok(())
    }

    fn after_failure(&self, now: Instant, error: &Error) -> Line {
        let may_pass = match error {
            Error::Refused(refusal) => matches!(
                refusal.code,
                Cause::NoRoom | Cause::ShuttingDown | Cause::TimedOut | Cause::TooMany
            ),
            _ => true,
        };
        let lost_for = now - self.lost_at;
        match may_pass && self.me.is_some() && lost_for < CALL_AGAIN_FOR {
            true => Line::Pausing { until: now + lost_for.clamp(FIRST_PAUSE, LONGEST_PAUSE) },
            false => Line::Dead,
        }
    }
}

impl Open {
    fn advance(&mut self, now: Instant, events: &mut Vec<Event>) -> Result<(), Error> {
        for _ in 0..MAX_MESSAGES_PER_TURN {
            match self.socket.read() {
                Ok(message) => events.extend(interpret(message)?),
                Err(error) if would_block(&error) => break,
                Err(error) => return Err(Error::Lost(describe(&error))),
            }
            self.heard_at = now;
        }
        if now - self.heard_at >= SILENCE_LIMIT {
            return Err(Error::Lost(format!("it was silent for {} s", SILENCE_LIMIT.as_secs())));
        }
        if now - self.heard_at.max(self.pinged_at) >= PING_INTERVAL {
            self.pinged_at = now;
            self.write(Message::Ping(Default::default()));
        }
        Ok(())
    }

    /// A broken socket is found by the next read.
    fn write(&mut self, message: Message) {
        self.is_backed_up |= self.socket.write(message).is_err();
    }
}

fn interpret(message: Message) -> Result<Option<Event>, Error> {
    Ok(match message {
        Message::Text(text) => match decode(&text).map_err(Error::Lost)? {
            ToMember::Refused(refusal) if refusal.closing => return Err(Error::Refused(refusal)),
            message => Some(Event::Message(message)),
        },
        Message::Binary(bytes) => {
            Relayed::decode(&bytes).map(|it| Event::Relayed(it.member, it.datagram.to_vec()))
        }
        _ => None,
    })
}

fn would_block(error: &tungstenite::Error) -> bool {
    matches!(error, tungstenite::Error::Io(error) if error.kind() == ErrorKind::WouldBlock)
}

fn encode(message: &ToServer) -> Message {
    Message::text(serde_json::to_string(message).expect("messages are plain data"))
}

fn decode(text: &str) -> Result<ToMember, String> {
    serde_json::from_str(text)
        .map_err(|error| quote(format_args!("it sent a malformed message: {error}")))
}
