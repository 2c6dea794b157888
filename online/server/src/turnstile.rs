//! Limits on how many are in at once.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex};

use crate::hub::lock;
use crate::rate::household;

/// Counts who is in, in all and by address.
pub(crate) struct Turnstile {
    most: u32,
    most_per_address: u32,
    counts: Arc<Mutex<Counts>>,
}

#[derive(Default)]
struct Counts {
    all: u32,
    by_address: HashMap<IpAddr, u32>,
}

/// Which limit has been reached.
#[derive(Debug, PartialEq)]
pub(crate) enum Full {
    Server,
    Address,
}

/// One place, until it is dropped.
pub(crate) struct Admission {
    counts: Arc<Mutex<Counts>>,
    address: IpAddr,
}

impl Turnstile {
    pub(crate) fn new(most: u32, most_per_address: u32) -> Self {
        Self { most, most_per_address, counts: Arc::default() }
    }

    pub(crate) fn admit(&self, address: IpAddr) -> Result<Admission, Full> {
        let (address, mut counts) = (household(address), lock(&self.counts));
        if counts.all >= self.most {
            return Err(Full::Server);
        }
        let here = counts.by_address.get(&address).copied().unwrap_or(0);
        if here >= self.most_per_address {
            return Err(Full::Address);
        }
        counts.all += 1;
        counts.by_address.insert(address, here + 1);
        Ok(Admission { counts: self.counts.clone(), address })
    }
}

impl Drop for Admission {
    fn drop(&mut self) {
        let mut counts = lock(&self.counts);
        counts.all -= 1;
        if let Some(here @ 2..) = counts.by_address.remove(&self.address) {
            counts.by_address.insert(self.address, here - 1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_is_given_back_and_nothing_is_kept_of_who_had_it() {
        let turnstile = Turnstile::new(3, 2);
        let admit = |host| turnstile.admit([192, 0, 2, host].into());
        let mut places = vec![admit(1).unwrap(), admit(1).unwrap()];
        assert_eq!(admit(1).err(), Some(Full::Address));
        places.push(admit(2).unwrap());
        assert_eq!(admit(3).err(), Some(Full::Server));
        places.remove(0);
        assert!(admit(1).is_ok());
        drop(places);
        assert!(lock(&turnstile.counts).by_address.is_empty());
    }
}
