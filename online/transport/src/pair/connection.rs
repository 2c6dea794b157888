//! One attempt at a connection: a path, and the way that datagrams are put on it.

use std::mem;
use std::sync::Arc;
use std::time::{Duration, Instant};

use mio::Registry;
use rtc_ice::crypto::{self, RTCCryptoProvider};

use super::Network;
use super::channel::{Certificate, Channel};
use super::ice::{Found, Ice};
use super::signal::{Description, Setup};
use crate::{Error, Path};

/// The first byte of a plain datagram, in the range that RFC 7983 leaves free.
const PLAIN: u8 = 0xF0;
/// How long datagrams may go unanswered before the relay carries them too.
const DOUBT_AFTER: Duration = Duration::from_millis(500);

/// What all of a room's connections share.
pub(crate) struct Equipment {
    pub(super) crypto: Arc<dyn RTCCryptoProvider>,
    pub(super) certificate: Certificate,
    pub(crate) networks: Vec<Network>,
}

impl Equipment {
    pub(crate) fn new() -> Result<Self, Error> {
        let crypto = crypto::default_provider().map_err(Error::system)?;
        let certificate = Certificate::generate(&*crypto)?;
        Ok(Self { crypto, certificate, networks: Vec::new() })
    }
}

pub(super) struct Connection {
    ice: Ice,
    framing: Framing,
    has_carried: bool,
    /// When the first datagram was sent since one was last heard.
    unanswered_since: Option<Instant>,
}

enum Framing {
    /// The offer has no answer yet.
    Unknown,
    /// Between native machines. SCTP would hold datagrams back after a loss, and a session
    /// authenticates its own.
    Plain,
    /// With a browser.
    Channel(Box<Channel>),
}

impl Connection {
    pub(super) fn new(
        now: Instant,
        equipment: &Equipment,
        registry: &Registry,
    ) -> Result<Self, Error> {
        let ice = Ice::new(now, equipment, registry)?;
        Ok(Self { ice, framing: Framing::Unknown, has_carried: false, unanswered_since: None })
    }

    pub(super) fn offer(&self, equipment: &Equipment) -> Description {
        let credentials = self.ice.credentials();
        Description {
            mid: "0".into(),
            ufrag: credentials.ufrag,
            password: credentials.pwd,
            fingerprint: equipment.certificate.fingerprint,
            setup: Setup::Either,
            is_plain: true,
            candidates: Vec::new(),
        }
    }

    pub(super) fn answer(
        &mut self,
        now: Instant,
        offer: &Description,
        equipment: &Equipment,
    ) -> Result<Description, String> {
        self.start(now, offer, false, equipment)?;
        let setup = if offer.setup == Setup::Active { Setup::Passive } else { Setup::Active };
        Ok(Description {
            mid: offer.mid.clone(),
            setup,
            is_plain: offer.is_plain,
            ..self.offer(equipment)
        })
    }

    pub(super) fn accept(
        &mut self,
        now: Instant,
        answer: &Description,
        equipment: &Equipment,
    ) -> Result<(), String> {
        match self.framing {
            Framing::Unknown => self.start(now, answer, true, equipment),
            _ => Err("it answered where no offer was open".into()),
        }
    }

    pub(super) fn add_candidate(&mut self, candidate: &str) -> Result<(), String> {
        self.ice.add_remote(candidate)
    }

    pub(super) fn path(&self) -> Option<Path> {
        self.ice.path()
    }

    pub(super) fn is_up(&self, now: Instant) -> bool {
        self.ice.is_up(now) && !matches!(&self.framing, Framing::Channel(it) if !it.is_open())
    }

    /// Whether a datagram has ever come by it.
    pub(super) fn has_carried(&self) -> bool {
        self.has_carried
    }

    /// Whether it is enough to send by it alone.
    pub(super) fn is_trusted(&self, now: Instant) -> bool {
        let is_heard = self.unanswered_since.is_none_or(|since| now - since < DOUBT_AFTER);
        self.has_carried && is_heard && self.is_up(now)
    }

    /// Says whether the datagram is on its way.
    pub(super) fn send(&mut self, now: Instant, datagram: &[u8]) -> bool {
        self.unanswered_since.get_or_insert(now);
        match &mut self.framing {
            Framing::Unknown => false,
            Framing::Plain => self.ice.send(now, &[&[PLAIN], datagram].concat()),
            Framing::Channel(channel) => {
                let is_sent = channel.send(now, datagram);
                channel.packets().for_each(|packet| _ = self.ice.send(now, &packet));
                is_sent
            }
        }
    }

    pub(super) fn advance(&mut self, now: Instant) -> Found {
        let mut found = self.ice.advance(now);
        let packets = mem::take(&mut found.datagrams);
        match &mut self.framing {
            Framing::Plain => {
                let datagrams = packets.iter().filter_map(|it| it.strip_prefix(&[PLAIN]));
                found.datagrams.extend(datagrams.map(<[u8]>::to_vec));
            }
            // The handshake's timers start when there is a path.
            Framing::Channel(channel) if self.ice.path().is_some() => {
                found.datagrams = channel.advance(now, &packets);
                channel.packets().for_each(|packet| _ = self.ice.send(now, &packet));
            }
            _ => {}
        }
        if !found.datagrams.is_empty() {
            (self.has_carried, self.unanswered_since) = (true, None);
        }
        found
    }

    fn start(
        &mut self,
        now: Instant,
        other: &Description,
        is_offerer: bool,
        equipment: &Equipment,
    ) -> Result<(), String> {
        self.framing = if other.is_plain {
            Framing::Plain
        } else {
            let channel = Channel::new(equipment, other.fingerprint, other.setup != Setup::Active);
            Framing::Channel(Box::new(channel.map_err(|error| error.to_string())?))
        };
        self.ice.start(now, other, is_offerer)
    }
}
