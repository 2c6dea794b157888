use std::io::{Read, Write};
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use hitstop_online::{Cause, Entry, Error, Room, State};
use hitstop_rollback::{Address, Transport};
use hitstop_signal::ToMember;
use serde_json::json;
use socket2::{Domain, Socket, Type};
use tungstenite::Message;

use crate::bench::{Proxy, Puppet, Server, await_some, await_true, enter, impostor};

const OFFER: &str = "v=0\r\nm=application 9 UDP/DTLS/SCTP webrtc-datachannel\r\na=mid:data\r\n\
    a=ice-ufrag:abcd\r\na=ice-pwd:abcdefghijklmnopqrstuv\r\na=setup:actpass\r\n\
    a=fingerprint:sha-256 00:00:00:00:00:00:00:00:00:00:00:00:00:00:00:00:\
    00:00:00:00:00:00:00:00:00:00:00:00:00:00:00:00\r\n";

fn failure(url: &str, entry: &Entry) -> Error {
    let room = Room::enter(url, entry).unwrap();
    let error = room.wait().unwrap_err();
    assert_eq!((room.state(), room.code()), (State::Failed(error.clone()), None));
    error
}

#[track_caller]
fn assert_says(error: impl ToString, words: &str) {
    let text = error.to_string();
    assert!(text.contains(words) && !text.contains(char::is_control), "{text:?}");
}

#[test]
fn a_wrong_code_and_a_full_room_are_refused_by_name() {
    let server = Server::start();
    let _players = [(); 2].map(|()| enter(&server.url, &Entry::open("a").with_players(2)));
    for (entry, cause) in [
        (Entry::join("b"), Cause::NoRoom),
        (Entry::watch("b"), Cause::NoRoom),
        (Entry::join("a"), Cause::RoomFull),
        (Entry::open("a"), Cause::RoomFull),
    ] {
        let error = failure(&server.url, &entry);
        assert!(matches!(&error, Error::Refused(it) if it.code == cause), "{error}");
    }
    assert_says(Room::enter(&server.url, &Entry::join("a/b")).unwrap_err(), "not '/'");
}

#[test]
fn an_absent_server_is_named() {
    let silent = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
    silent.bind(&SocketAddr::from(([127, 0, 0, 1], 0)).into()).unwrap();
    let url = format!("ws://{}", silent.local_addr().unwrap().as_socket().unwrap());
    assert_says(failure(&url, &Entry::make()), &format!("cannot reach the server at {url}: "));
}

#[test]
fn what_is_no_server_of_rooms_is_told_apart() {
    let page = impostor(|mut stream| {
        let _ = stream.read(&mut [0; 4096]);
        stream.write_all(b"HTTP/1.1 404 Not Found\r\ncontent-length: 0\r\n\r\n").unwrap();
    });
    assert_says(failure(&page, &Entry::make()), "HTTP 404");
    for (answer, words) in [
        (Message::text("{\"type\":\"welcome\"}"), "malformed message: missing field"),
        (Message::text("\u{1b}[2J"), "malformed message"),
        (Message::text("x".repeat(100_000)), "too long"),
        (Message::Close(None), "closed the connection"),
    ] {
        let url = impostor(|stream| {
            let mut socket = tungstenite::accept(stream).unwrap();
            let _ = (socket.read(), socket.send(answer), socket.read());
        });
        assert_says(failure(&url, &Entry::make()), words);
    }
}

#[test]
fn without_the_server_a_send_says_why_it_fails() {
    let server = Server::start();
    let proxy = Proxy::new(&server.url, 1);
    let _host = enter(&server.url, &Entry::open("a"));
    let mut guest = enter(&proxy.url, &Entry::join("a"));
    assert_says(guest.send(Duration::ZERO, Address::Id(5), b"").unwrap_err(), "not in the room");
    proxy.cut();
    await_true(|| guest.paths().is_empty());
    assert_says(guest.send(Duration::ZERO, Address::Id(0), b"").unwrap_err(), "lost the server");
}

#[test]
fn malformed_signalling_is_a_warning_and_a_good_offer_is_still_answered() {
    let server = Server::start();
    let room = enter(&server.url, &Entry::open("a"));
    let mut puppet = Puppet::enter(&server.url, "a");
    let mut complaint = |signal, words| {
        puppet.signal(signal);
        let warning = await_some(|| room.take_warning());
        assert_says(&warning, "malformed signalling from machine 1: ");
        assert_says(&warning, words);
    };
    complaint(json!(7), "expected an object with a type");
    complaint(json!({"type": "offer", "attempt": 1}), "missing field `sdp`");
    complaint(json!({"type": "offer", "attempt": -1, "sdp": OFFER}), "-1");
    complaint(json!({"type": "offer", "attempt": 1, "sdp": "\u{1b}"}), "no data channel");

    puppet.signal(json!({"type": "of a later version"}));
    puppet.signal(json!({"type": "offer", "attempt": 2, "sdp": OFFER}));
    let answer = puppet.next_signal();
    assert_eq!((&answer["type"], &answer["attempt"]), (&json!("answer"), &json!(2)));
    let sdp = answer["sdp"].as_str().unwrap();
    assert!(sdp.contains("a=mid:data\r\n") && sdp.contains("a=setup:active\r\n"), "{sdp}");
    assert!(!sdp.contains("hitstop-plain"), "{sdp}");

    let candidate = |text: &str| json!({"type": "candidate", "attempt": 2, "candidate": text});
    for ordinary in ["", "candidate:1 1 udp 9 a-b.local 9 typ host generation 0"] {
        puppet.signal(candidate(ordinary));
    }
    for (signal, words) in [
        (candidate("candidate:1 1 udp 9 \u{7}nowhere 9 typ host"), "nowhere"),
        (json!({"type": "answer", "attempt": 2, "sdp": OFFER}), "no offer was open"),
    ] {
        puppet.signal(signal);
        assert_says(await_some(|| room.take_warning()), words);
    }
    assert_eq!(room.state(), State::Entered);
}

#[test]
fn a_flood_of_offers_gets_few_answers_and_puts_nobody_out() {
    let server = Server::start();
    let room = enter(&server.url, &Entry::open("a"));
    let mut puppet = Puppet::enter(&server.url, "a");
    let start = Instant::now();
    for attempt in 1..=500 {
        puppet.signal(json!({"type": "offer", "attempt": attempt, "sdp": OFFER}));
    }
    // Its warning shows that all before it have been dealt with.
    puppet.signal(json!(7));
    assert_says(await_some(|| room.take_warning()), "expected an object with a type");
    assert_eq!(room.state(), State::Entered);
    drop(room);
    let mut answers = 0;
    while let ToMember::Signal { data, .. } = puppet.next_message() {
        answers += u64::from(data["type"] == "answer");
    }
    assert!((1..=1 + start.elapsed().as_secs() / 4).contains(&answers), "{answers}");
}

#[test]
fn a_guest_has_its_seat_again_after_a_restart_of_the_server() {
    let (first, second) = (Server::start(), Server::start());
    let proxy = Proxy::new(&first.url, 100);
    let hosts = [&first, &second].map(|server| enter(&server.url, &Entry::open("a")));
    drop(enter(&first.url, &Entry::watch("a")));
    let guest = enter(&proxy.url, &Entry::join("a"));
    proxy.switch_to(&second);
    await_true(|| hosts[1].paths().iter().any(|&(address, _)| address == Address::Id(2)));
    await_true(|| guest.state() == State::Entered);
}
