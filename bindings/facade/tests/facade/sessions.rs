use std::net::UdpSocket;

use hitstop_facade::records::{Code, End, EventKind, Verdict};
use hitstop_facade::{Games, Match, Options, Port, Route};

use crate::{TICK, code, confirmed, fighter, lossy, pair, play_back};

#[test]
fn both_machines_and_a_playback_report_the_same_cues_and_events() {
    let mut heard: [(Vec<_>, Vec<_>); 3] = Default::default();
    let mut hear = |place: usize, from: &Match| {
        heard[place].0.extend(confirmed(&from.frame().cues));
        heard[place].1.extend_from_slice(&from.frame().events);
    };
    let mut machines = pair(&lossy(600))
        .play(|all| all.iter().enumerate().for_each(|(place, one)| hear(place, one)));
    let replay = machines[0].replay().unwrap().to_vec();
    play_back(&replay, |playback| hear(2, playback));

    assert!(machines[0].frame().status.rollbacks > 0);
    assert!(!heard[0].0.is_empty() && heard[0].1.iter().any(|it| it.kind == EventKind::Hit));
    assert_eq!(heard[0], heard[1]);
    assert_eq!(heard[0], heard[2]);
    let report = fighter().verify(&replay).unwrap();
    assert_eq!(
        (report.summary().verdict, report.final_hash()),
        (Verdict::Valid, machines[1].hash().ok())
    );
}

#[test]
fn a_spectator_gets_the_content_and_ends_on_the_same_hash() {
    let mut room =
        pair(&Options { frame_limit: Some(130), spectators: true, ..Options::default() });
    let mut spectator = fighter().watch(&Options::default(), Route::Pumped { remote: 0 }).unwrap();
    assert_eq!(code(spectator.game()), Code::NotReady);
    assert_eq!(code(spectator.set_input(0, 0)), Code::Argument);
    room.machines.push(spectator);
    let machines = room.play(|_| {});
    assert_eq!(machines[2].lineup().unwrap(), machines[0].lineup().unwrap());
    assert_eq!(machines[2].frame().status.end, End::Finished);
    assert_eq!(machines[2].hash().unwrap(), machines[0].hash().unwrap());
    assert_eq!(machines[2].game().unwrap().rules_id(), fighter().rules_id());
}

#[test]
fn machines_that_ask_for_different_matches_say_why() {
    let mut room = pair(&Options::default());
    room.machines[1] = pair(&Options { endless: true, ..Options::default() }).machines.remove(1);
    let machines = room.play(|_| {});
    assert_eq!(machines[0].frame().status.end, End::Refused);
    assert!(machines[0].end_message().unwrap().contains("refused"));
}

#[test]
fn a_udp_route_speaks_to_its_remote_address() {
    let other = UdpSocket::bind("127.0.0.1:0").unwrap();
    other.set_read_timeout(Some(TICK * 3600)).unwrap();
    let remote = other.local_addr().unwrap().to_string();
    let route = Route::Udp { bind: Some("127.0.0.1:0"), remote: &remote };
    let mut machine = fighter().join(&Options::default(), route, &[0]).unwrap();
    machine.update(TICK).unwrap();
    assert!(other.recv(&mut [0; 2048]).unwrap() > 0);
    assert_eq!(code(machine.outgoing()), Code::Unsupported);

    let host = fighter().host(&Options::default(), Port::Udp(&remote), 2, &[]);
    assert_eq!(code(host), Code::Io);
    let taken = Route::Udp { bind: Some(&remote), remote: &remote };
    assert_eq!(code(fighter().join(&Options::default(), taken, &[0])), Code::Io);
}

#[test]
fn an_offline_match_is_valid_and_not_ranked() {
    let mut bout = fighter().offline(&Options::default()).unwrap();
    bout.update(TICK).unwrap();
    assert_eq!(bout.leave().unwrap().status.end, End::Stopped);
    let replay = bout.replay().unwrap();
    assert_eq!(Games::stock().verify(replay).unwrap().summary().verdict, Verdict::Valid);
    let rulings = fighter().rank(&[("mine.hsr", replay)], &Default::default()).unwrap();
    assert!(!rulings[0].is_ranked() && rulings[0].to_json().contains("\"unsigned\""));
}

#[test]
fn a_match_can_be_shared_between_threads() {
    let bout = fighter().offline(&Options::default()).unwrap();
    let there = std::thread::scope(|scope| scope.spawn(|| bout.hash().unwrap()).join().unwrap());
    assert_eq!(there, bout.hash().unwrap());
}
