//! What the server's tasks share.

use std::net::{IpAddr, SocketAddr};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use hitstop_signal::{Cause, Refusal};

use crate::Config;
use crate::rate::{AddressRates, Rate};
use crate::rooms::Rooms;
use crate::turnstile::{Admission, Full, Turnstile};
use crate::udp::Accounts;

/// No two of its locks are held at once, and none across an `await`.
pub(crate) struct Hub {
    pub(crate) config: Config,
    /// Where STUN and TURN listen.
    pub(crate) udp: SocketAddr,
    pub(crate) accounts: Arc<Accounts>,
    rooms: Mutex<Rooms>,
    joins: Mutex<AddressRates>,
    members: Turnstile,
}

impl Hub {
    pub(crate) fn new(config: Config, udp: SocketAddr, accounts: Arc<Accounts>) -> Self {
        let limits = config.limits;
        let joins = Rate { units: limits.joins_per_minute.into(), period: Duration::from_secs(60) };
        Self {
            udp,
            accounts,
            rooms: Mutex::new(Rooms::new(limits, config.code_prefix.as_ref())),
            joins: Mutex::new(AddressRates::new(joins)),
            members: Turnstile::new(limits.members, limits.members_per_address),
            config,
        }
    }

    pub(crate) fn rooms(&self) -> MutexGuard<'_, Rooms> {
        lock(&self.rooms)
    }

    /// Gives a would-be member one of the server's places, before any code is looked up.
    pub(crate) fn admit(&self, address: IpAddr) -> Result<Admission, Refusal> {
        let limits = &self.config.limits;
        if !lock(&self.joins).take(Instant::now(), address) {
            let most = limits.joins_per_minute;
            let text = format!("one address may join {most} times a minute; wait a little");
            return Err(Refusal::closing(Cause::TooMany, text));
        }
        self.members.admit(address).map_err(|full| match full {
            Full::Server => {
                let text = format!("the server is full: it holds {} members", limits.members);
                Refusal::closing(Cause::ServerFull, text)
            }
            Full::Address => {
                let most = limits.members_per_address;
                Refusal::closing(Cause::TooMany, format!("one address may have {most} members"))
            }
        })
    }
}

/// A panic in one connection's task must not stop every other.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
