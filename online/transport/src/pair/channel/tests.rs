use std::collections::VecDeque;

use super::*;

const TICK: Duration = Duration::from_millis(10);
const LATENCY: Duration = Duration::from_millis(30);

/// Two channels on a link in made-up time.
struct Bench {
    ends: [Channel; 2],
    on_the_way: [VecDeque<(Instant, Vec<u8>)>; 2],
    start: Instant,
    elapsed: Duration,
    loss_percent: u64,
    random: u64,
}

/// A datagram that arrived: at which end, when it was sent, and how long it took.
struct Arrived(usize, Duration, Duration);

impl Bench {
    fn new(
        seed: u64,
        loss_percent: u64,
        spoil: impl Fn(usize, Fingerprint) -> Fingerprint,
    ) -> Self {
        let equipment = [Equipment::new().unwrap(), Equipment::new().unwrap()];
        let ends = [0, 1].map(|end| {
            let other = spoil(end, equipment[1 - end].certificate.fingerprint);
            Channel::new(&equipment[end], other, end == 0).unwrap()
        });
        let (on_the_way, start) = (Default::default(), Instant::now());
        Self { ends, on_the_way, start, elapsed: Duration::ZERO, loss_percent, random: seed }
    }

    /// Each end sends the time in a datagram of a status's size, at every tick.
    fn run(&mut self, seconds: u32) -> Vec<Arrived> {
        let mut arrived = Vec::new();
        for end in [0, 1].into_iter().cycle().take(seconds as usize * 200) {
            self.elapsed += TICK / 2;
            let now = self.start + self.elapsed;
            let due = self.on_the_way[end].iter().take_while(|(at, _)| *at <= now).count();
            let packets: Vec<_> = self.on_the_way[end].drain(..due).map(|it| it.1).collect();
            for datagram in self.ends[end].advance(now, &packets) {
                let sent =
                    Duration::from_millis(u64::from_le_bytes(*datagram.first_chunk().unwrap()));
                arrived.push(Arrived(end, sent, self.elapsed - sent));
            }
            self.ends[end].send(now, &(self.elapsed.as_millis() as u64).to_le_bytes().repeat(8));
            for packet in self.ends[end].packets() {
                self.random =
                    self.random.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
                if (self.random >> 33) % 100 >= self.loss_percent {
                    self.on_the_way[1 - end].push_back((now + LATENCY, packet.into()));
                }
            }
        }
        arrived
    }
}

#[test]
fn a_lossy_channel_opens_and_repeats_nothing_in_either_direction() {
    for seed in 0..4 {
        let mut bench = Bench::new(seed, 10, |_, fingerprint| fingerprint);
        bench.run(4);
        let arrived = bench.run(6);
        for end in [0, 1] {
            let took = || arrived.iter().filter(|it| it.0 == end).map(|it| it.2);
            assert!((480..580).contains(&took().count()), "seed {seed}: {}", took().count());
            let latest = took().max().unwrap();
            assert!(latest <= LATENCY + Duration::from_millis(100), "seed {seed}: {latest:?}");
        }
    }
}

#[test]
fn a_second_after_an_outage_datagrams_are_on_time() {
    let mut bench = Bench::new(0, 0, |_, fingerprint| fingerprint);
    bench.run(2);
    bench.loss_percent = 100;
    bench.run(3);
    bench.loss_percent = 0;
    let arrived = bench.run(2);
    let later: Vec<_> = arrived.iter().filter(|it| it.1 >= Duration::from_secs(6)).collect();
    assert!(later.len() >= 190, "{}", later.len());
    assert!(later.iter().all(|it| it.2 <= LATENCY + TICK));
}

#[test]
fn neither_end_takes_a_certificate_that_was_not_announced() {
    for doubter in [0, 1] {
        let mut bench = Bench::new(0, 0, |end, it| if end == doubter { [0; 32] } else { it });
        assert!(bench.run(3).is_empty());
        assert!(!bench.ends.iter().any(Channel::is_open));
    }
}
