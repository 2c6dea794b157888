//! Limits on how fast something happens.

use std::hash::{BuildHasher, RandomState};
use std::net::{IpAddr, Ipv6Addr};
use std::time::{Duration, Instant};

/// So many units in each period, all of which may be spent at once.
#[derive(Clone, Copy)]
pub(crate) struct Rate {
    pub(crate) units: u64,
    pub(crate) period: Duration,
}

impl Rate {
    pub(crate) const fn per_second(units: u64) -> Self {
        Self { units, period: Duration::from_secs(1) }
    }
}

/// A token bucket, held as the time at which it will be full again.
#[derive(Clone, Copy, Default)]
pub(crate) struct Bucket(Option<Instant>);

impl Bucket {
    /// Spends `units`, if the bucket has them.
    pub(crate) fn take(&mut self, now: Instant, rate: Rate, units: u64) -> bool {
        if units > rate.units {
            return false;
        }
        let cost = rate.period.as_nanos() * u128::from(units) / u128::from(rate.units.max(1));
        let full_at = self.0.map_or(now, |at| at.max(now)) + Duration::from_nanos_u128(cost);
        let has_them = full_at <= now + rate.period;
        if has_them {
            self.0 = Some(full_at);
        }
        has_them
    }
}

/// A bucket for each address, in a table that forged addresses cannot grow. Nobody can choose
/// whose bucket to share, since the hash is keyed.
pub(crate) struct AddressRates {
    rate: Rate,
    hasher: RandomState,
    buckets: Vec<Bucket>,
}

impl AddressRates {
    pub(crate) fn new(rate: Rate) -> Self {
        Self { rate, hasher: RandomState::new(), buckets: vec![Bucket::default(); 1 << 16] }
    }

    pub(crate) fn take(&mut self, now: Instant, address: IpAddr) -> bool {
        let index = self.hasher.hash_one(household(address)) as usize % self.buckets.len();
        self.buckets[index].take(now, self.rate, 1)
    }
}

/// What is counted as one address: a home has a whole IPv6 network to choose from.
pub(crate) fn household(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bucket_gives_one_period_at_once_and_then_refills_evenly() {
        let (start, rate, mut bucket) = (Instant::now(), Rate::per_second(10), Bucket::default());
        let mut drain = |ms| {
            let now = start + Duration::from_millis(ms);
            (0..100).filter(|_| bucket.take(now, rate, 1)).count()
        };
        assert_eq!([drain(0), drain(99), drain(300), drain(60_000)], [10, 0, 3, 10]);
        assert!(!Bucket::default().take(start, Rate::per_second(0), 1));
    }

    #[test]
    fn a_household_is_an_ipv4_address_or_an_ipv6_network() {
        let of = |text: &str| household(text.parse().unwrap());
        assert_eq!(of("2001:db8:0:1::5"), of("2001:db8:0:1:ffff::6"));
        assert_ne!(of("2001:db8:0:1::5"), of("2001:db8:0:2::5"));
        assert_eq!(of("::ffff:192.0.2.1"), of("192.0.2.1"));
        assert_ne!(of("::ffff:192.0.2.1"), of("::ffff:192.0.2.2"));
    }
}
