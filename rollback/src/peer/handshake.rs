//! Finding the other machine. Each side repeats a hello until it sees its own nonce echoed, which
//! no datagram of an earlier match can do.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Offer;
use crate::wire::{Channel, Datagram, Key, Nonce, Port};
use crate::{Address, Mismatch, StartError};

/// Raise it with any change to the offer or to a later message.
const PROTOCOL: u32 = 1;
const HELLO_INTERVAL: Duration = Duration::from_millis(50);
const MAX_OFFER_BYTES: usize = 1100;

/// This layout never changes, so that any two versions can tell each other apart.
#[derive(Serialize, Deserialize)]
struct Hello<'a> {
    protocol: u32,
    nonce: Nonce,
    echo: Option<Nonce>,
    /// Whether the sender has seen its own nonce echoed.
    answered: bool,
    offer: &'a [u8],
}

pub(crate) struct Handshake {
    key: Key,
    nonce: Nonce,
    offer: Vec<u8>,
    echo: Option<Nonce>,
    is_answered: bool,
    remote_is_answered: bool,
    heard_at: Option<Duration>,
    next_hello: Duration,
    /// What the other machine offered, until it is taken.
    answer: Option<Result<Offer, Mismatch>>,
}

impl Handshake {
    pub(crate) fn new(key: Key, offer: &Offer) -> Result<Self, StartError> {
        let offer = postcard::to_stdvec(offer).expect("an offer is plain data");
        if offer.len() > MAX_OFFER_BYTES {
            let excess = offer.len() - MAX_OFFER_BYTES;
            return Err(StartError::Settings(format!(
                "the local players' names and picks are {excess} bytes too long for one datagram"
            )));
        }
        Ok(Self {
            key,
            nonce: Nonce::fresh(),
            offer,
            echo: None,
            is_answered: false,
            remote_is_answered: false,
            heard_at: None,
            next_hello: Duration::ZERO,
            answer: None,
        })
    }

    pub(crate) fn is_hello(&self, datagram: &Datagram<'_>) -> bool {
        datagram.is_on(Channel::Handshake) && datagram.open::<Hello<'_>>(&self.key).is_some()
    }

    /// Says whether the datagram was a hello with a good tag.
    pub(crate) fn receive(&mut self, now: Duration, datagram: &Datagram<'_>) -> bool {
        let Some(hello) = datagram.open::<Hello<'_>>(&self.key) else { return false };
        let is_echo = hello.echo == Some(self.nonce);
        let is_of_another_match = match self.is_answered {
            true => self.echo != Some(hello.nonce),
            false => hello.answered && !is_echo,
        };
        if is_of_another_match {
            return true;
        }
        if self.echo != Some(hello.nonce) || is_echo && !self.is_answered {
            self.next_hello = now;
        }
        if is_echo && !self.is_answered {
            self.answer = Some(read_offer(&hello, self.nonce));
        }
        self.echo = Some(hello.nonce);
        self.is_answered |= is_echo;
        self.remote_is_answered |= is_echo && hello.answered;
        self.heard_at = Some(now);
        true
    }

    pub(crate) fn send_if_due(&mut self, now: Duration, port: &mut Port, remote: Address) {
        if now >= self.next_hello {
            self.send(now, port, remote);
        }
    }

    pub(crate) fn send(&mut self, now: Duration, port: &mut Port, remote: Address) {
        let Self { nonce, echo, is_answered: answered, .. } = *self;
        let hello = Hello { protocol: PROTOCOL, nonce, echo, answered, offer: &self.offer };
        port.send(now, remote, (Channel::Handshake, &self.key), &hello);
        self.next_hello = now + HELLO_INTERVAL;
    }

    pub(crate) fn take_answer(&mut self) -> Option<Result<Offer, Mismatch>> {
        self.answer.take()
    }

    /// Whether the other machine has this one's offer.
    pub(crate) fn remote_is_answered(&self) -> bool {
        self.remote_is_answered
    }

    pub(crate) fn heard_at(&self) -> Option<Duration> {
        self.heard_at
    }

    /// The keys for sending and for receiving. The two nonces are the match's id.
    pub(crate) fn match_keys(&self) -> [Key; 2] {
        let (ours, theirs) = (self.nonce, self.echo.unwrap_or_default());
        [self.key.for_match(ours, theirs), self.key.for_match(theirs, ours)]
    }
}

fn read_offer(hello: &Hello<'_>, own_nonce: Nonce) -> Result<Offer, Mismatch> {
    if hello.nonce == own_nonce {
        let cause = "the remote address is this machine's own; give the other machine's";
        return Err(Mismatch::Players(cause.into()));
    }
    if hello.protocol != PROTOCOL {
        return Err(Mismatch::Program(format!(
            "netplay protocol {PROTOCOL} here, but {} there; update the older one",
            hello.protocol
        )));
    }
    postcard::from_bytes(hello.offer)
        .map_err(|_| Mismatch::Program("the other machine's offer cannot be read".into()))
}
