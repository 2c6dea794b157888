use std::time::Duration;

use hitstop_online::{Cause, Entry, Error, Path, Room, State};
use hitstop_replay::Identity;
use hitstop_rollback::{Address, Transport};
use hitstop_signal::Relayed;
use serde_json::json;

use crate::bench::{Proxy, Puppet, Server, await_some, await_true, chat, enter};

#[test]
fn eight_machines_and_a_spectator_all_find_direct_paths() {
    let server = Server::start();
    let mut rooms = vec![enter(&server.url, &Entry::make())];
    let code = rooms[0].code().unwrap().to_lowercase();
    rooms.extend((1..8).map(|_| enter(&server.url, &Entry::join(&code))));
    rooms.push(enter(&server.url, &Entry::watch(&code)));
    assert_eq!(rooms[0].host(), None);
    assert!(rooms[1..].iter().all(|room| room.host() == Some(Address::Id(0))));
    chat(&mut rooms, Path::Direct);
    assert_eq!(rooms.iter().find_map(Room::take_warning), None);
}

#[test]
fn a_direct_path_outlives_the_server() {
    let server = Server::start();
    let proxy = Proxy::new(&server.url, 2);
    let mut rooms = [(); 2].map(|()| enter(&proxy.url, &Entry::open("a")));
    chat(&mut rooms, Path::Direct);
    proxy.cut();
    await_true(|| rooms.iter().all(|room| matches!(room.state(), State::Lost(Error::Lost(_)))));
    chat(&mut rooms, Path::Direct);
}

#[test]
fn dropped_connections_are_opened_again_in_the_same_seats() {
    let server = Server::start();
    let proxy = Proxy::new(&server.url, 8);
    let mut rooms = [(); 3].map(|()| enter(&proxy.url, &Entry::open("a")));
    proxy.cut();
    // No datagram has passed, so there is no path but through the server.
    chat(&mut rooms, Path::Direct);
    assert!(rooms.iter().all(|room| room.state() == State::Entered));
}

#[test]
fn an_identity_takes_its_seat_back_and_gets_a_new_path() {
    let server = Server::start();
    let entries = [(); 3].map(|()| Entry::open("a").with_identity(&Identity::generate().unwrap()));
    let mut rooms = entries.each_ref().map(|entry| enter(&server.url, entry));
    chat(&mut rooms, Path::Direct);
    for seat in [1, 0] {
        let old = std::mem::replace(&mut rooms[seat], enter(&server.url, &entries[seat]));
        let State::Lost(Error::Refused(refusal)) =
            await_some(|| Some(old.state()).filter(|state| *state != State::Entered))
        else {
            panic!("{old:?}");
        };
        assert_eq!(refusal.code, Cause::Replaced);
        assert_eq!(rooms[seat].host().is_none(), seat == 0);
        chat(&mut rooms, Path::Direct);
    }
}

#[test]
fn while_the_host_is_away_another_player_is_called() {
    let server = Server::start();
    let host = enter(&server.url, &Entry::open("a"));
    let _spectator = enter(&server.url, &Entry::watch("a"));
    let [first, second] = [(); 2].map(|()| enter(&server.url, &Entry::join("a")));
    drop(host);
    await_true(|| second.host() == Some(Address::Id(2)) && first.host() == Some(Address::Id(3)));
}

#[test]
fn a_member_that_never_answers_an_offer_is_reached_through_the_server() {
    let server = Server::start();
    let mut puppet = Puppet::enter(&server.url, "a");
    let mut room = enter(&server.url, &Entry::join("a"));
    room.send(Duration::ZERO, Address::Id(0), b"hello").unwrap();
    let relayed = await_some(|| Some(puppet.socket.read().unwrap()).filter(|it| it.is_binary()));
    assert_eq!(Relayed::decode(&relayed.clone().into_data()).unwrap().datagram, b"hello");

    let (offer, candidate) = (puppet.next_signal(), puppet.next_signal());
    assert_eq!((&offer["type"], &offer["attempt"]), (&json!("offer"), &json!(1)));
    assert!(candidate["candidate"].as_str().unwrap().contains(" 127.0.0.1 "), "{candidate}");

    puppet.socket.send(relayed).unwrap();
    assert_eq!(await_some(|| room.receive(Duration::ZERO, &mut [0; 9])), (Address::Id(0), 5));
    assert_eq!(room.paths(), [(Address::Id(0), Path::Server)]);
}
