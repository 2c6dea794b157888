//! UDP on loopback, and the simulated link.

use std::net::{SocketAddr, UdpSocket};
use std::time::Duration;

use hitstop_rollback::{
    Address, Conditions, Link, MemoryNetwork, MemoryTransport, Session, Settings, Transport,
    UdpTransport,
};

use crate::brawl::{self, Brawl};
use crate::table::{Machine, Pair, lag, ms};

/// Sends 1,000 numbered datagrams a millisecond apart, and returns each arrival and its time.
fn arrivals(conditions: Conditions, seed: u64) -> Vec<(u32, u32)> {
    let network = MemoryNetwork::new();
    let (mut sender, receiver) = (network.join(), network.join());
    let (to, mut link) = (receiver.address(), Link::new(receiver, conditions, seed));
    let (mut arrivals, mut buffer) = (Vec::new(), [0; 4]);
    for now in 0..2000u32 {
        if now < 1000 {
            sender.send(ms(now), to, &now.to_le_bytes()).unwrap();
        }
        while link.receive(ms(now), &mut buffer).is_some() {
            arrivals.push((u32::from_le_bytes(buffer), now));
        }
    }
    arrivals
}

#[test]
fn a_link_delays_reorders_duplicates_drops_and_partitions() {
    assert!(arrivals(lag(80), 1).into_iter().eq((0..1000).map(|sent| (sent, sent + 80))));
    let jittered = arrivals(lag(80).with_jitter(ms(20)), 1);
    assert!(jittered.iter().all(|(sent, came)| (80..=100).contains(&(came - sent))));
    assert!(jittered.len() == 1000 && !jittered.is_sorted());
    assert!((1060..1140).contains(&arrivals(lag(0).with_duplicate_percent(10), 1).len()));
    assert!((650..750).contains(&arrivals(lag(0).with_loss_percent(30), 1).len()));
    let cut = arrivals(lag(0).with_partition(ms(100)..ms(900)), 1);
    assert!(cut.iter().map(|(sent, _)| *sent).eq((0..100).chain(900..1000)));
}

#[test]
fn a_links_seed_decides_its_faults() {
    let bad = || lag(10).with_jitter(ms(20)).with_loss_percent(30);
    assert_eq!(arrivals(bad(), 1), arrivals(bad(), 1));
    assert_ne!(arrivals(bad(), 1), arrivals(bad(), 2));
}

/// A match and a spectator on real sockets. Time is simulated, and waits for a slow kernel.
fn play_on(bind: &str, host: &str) {
    let sockets = [(); 2].map(|()| UdpTransport::bind(bind).unwrap());
    let ports = sockets.each_ref().map(|socket| socket.local_address().port());
    let addresses = ports.map(|port| sockets[0].resolve(format!("{host}:{port}")).unwrap());
    let patient =
        |settings: Settings| settings.with_timeout(ms(600_000)).with_connect_timeout(ms(600_000));
    let table = brawl::table().frames(90).settings(patient).settings(|it| it.with_spectators(true));
    let [first, second] = sockets;
    let machines: [Machine<Brawl>; 2] =
        [table.sides[0].start(first, addresses[1]), table.sides[1].start(second, addresses[0])];
    let mut pair = Pair { machines, network: MemoryNetwork::new(), addresses, now: Duration::ZERO };
    let (socket, address) = UdpTransport::bind_towards(format!("{host}:{}", ports[0])).unwrap();
    let mut spectator =
        Machine::<Brawl>::new(Session::watch(&patient(Settings::new()), socket, address));
    while !spectator.is_over() || !pair.machines.iter().all(Machine::is_over) {
        pair.step();
        spectator.update(pair.now);
        std::thread::sleep(Duration::from_micros(100));
    }
    pair.assert_sound();
    assert_eq!(spectator.session.replay(), pair.machines[0].session.replay());
}

#[test]
fn one_port_carries_a_match_and_its_spectators_on_ipv4_and_by_name() {
    play_on("127.0.0.1:0", "127.0.0.1");
    play_on("localhost:0", "localhost");
}

#[test]
fn the_same_goes_for_ipv6() {
    if UdpSocket::bind("[::1]:0").is_err() {
        // Containers often have no IPv6. The socket must then say so, rather than fall back.
        return assert!(UdpTransport::bind("[::1]:0").is_err());
    }
    play_on("[::1]:0", "[::1]");
}

/// Like a wildcard socket, it is called at one address and answers from another.
struct TwoFaced([MemoryTransport; 2]);

impl Transport for TwoFaced {
    fn send(&mut self, now: Duration, to: Address, datagram: &[u8]) -> std::io::Result<()> {
        self.0[1].send(now, to, datagram)
    }

    fn receive(&mut self, now: Duration, buffer: &mut [u8]) -> Option<(Address, usize)> {
        self.0.iter_mut().find_map(|face| face.receive(now, buffer))
    }
}

#[test]
fn a_machine_that_answers_from_another_of_its_addresses_is_played_and_watched() {
    let (table, network) =
        (brawl::table().frames(90).settings(|it| it.with_spectators(true)), MemoryNetwork::new());
    let sockets = [(); 2].map(|()| TwoFaced([network.join(), network.join()]));
    let addresses = sockets.each_ref().map(|socket| socket.0[0].address());
    let [first, second] = sockets;
    let machines =
        [table.sides[0].start(first, addresses[1]), table.sides[1].start(second, addresses[0])];
    let mut spectator =
        Machine::<Brawl>::new(Session::watch(&Settings::new(), network.join(), addresses[0]));
    let mut pair = Pair::<Brawl> { machines, network, addresses, now: Duration::ZERO };
    while !spectator.is_over() {
        pair.step();
        spectator.update(pair.now);
    }
    pair.assert_sound();
    assert_eq!(spectator.session.replay(), pair.machines[0].session.replay());
}

#[test]
fn an_address_that_cannot_be_reached_is_refused_with_the_reason() {
    let socket = UdpTransport::bind("127.0.0.1:0").unwrap();
    let error = |remote: &str| socket.resolve(remote).unwrap_err().to_string();
    assert_eq!(error("[::1]:7000"), "it has no IPv4 address; bind to [::] instead");
    assert_eq!(error("0.0.0.0:7000"), error("127.0.0.1:0"));
    let plain = Address::from("127.0.0.1:7000".parse::<SocketAddr>().unwrap());
    assert_eq!(socket.resolve("[::ffff:127.0.0.1]:7000").unwrap(), plain);
}

/// GGRS's `sync-send` feature asks this of sockets, and a game's loop may live on any thread.
#[test]
fn transports_and_sessions_can_be_shared() {
    fn is_shareable<T: Send + Sync>() {}
    is_shareable::<Link<UdpTransport>>();
    is_shareable::<Box<dyn Transport>>();
    is_shareable::<Session<Brawl>>();
}
