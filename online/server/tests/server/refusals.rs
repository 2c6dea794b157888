use std::io::{Read, Write};
use std::time::Duration;

use hitstop_signal::{Cause, Join, ToMember, ToServer};
use tokio_tungstenite::tungstenite::Message;

use crate::client::{Client, connect, start};

#[test]
fn a_bad_first_message_is_refused_with_its_cause() {
    let server = start(|_| {});
    let join = |rest: &str| Message::text(format!(r#"{{"type":"join","version":{rest}}}"#));
    for (path, message, cause, words) in [
        ("/rooms/typo", join("1"), Cause::NoRoom, "no room has the code TYPO"),
        ("/rooms/a%20b", join("1"), Cause::BadCode, "not '%'"),
        ("/rooms/", join("1"), Cause::BadCode, "1 to 32 characters"),
        ("/rooms", join("2"), Cause::Version, "version 1, and this game 2"),
        ("/rooms", join(r#"1,"key":"short""#), Cause::Malformed, "16 to 128 bytes"),
        ("/rooms", join(r#"1,"players":9"#), Cause::Malformed, "2 to 8 players"),
        ("/rooms", join("null"), Cause::Malformed, "invalid type: null"),
        ("/rooms", "hello".into(), Cause::Malformed, "line 1 column 1"),
        ("/rooms", r#"{"type":"ping"}"#.into(), Cause::Malformed, "must be a `join`"),
        ("/rooms", vec![0; 8].into(), Cause::Malformed, "must be a `join`"),
    ] {
        let mut client = Client::open(server.address(), path, &[]);
        client.send(message);
        let refusal = client.last_word();
        assert!(refusal.code == cause && refusal.text.contains(words), "{words}: {refusal:?}");
    }
}

#[test]
fn a_bad_later_message_puts_only_its_sender_out() {
    let server = start(|_| {});
    let (mut host, _) = Client::enter(&server, "a");
    let nested = format!(r#"{{"type":"signal","to":1,"data":{}}}"#, "[".repeat(10_000));
    let swelling = format!(r#"{{"type":"signal","to":1,"data":[{}0]}}"#, "9e15,".repeat(1000));
    for (message, cause) in [
        (Message::text(r#"{"type":"join","version":1}"#), Cause::Malformed),
        (swelling.into(), Cause::TooLarge),
        (Message::text(r#"{"type":"signal","to":-1,"data":0}"#), Cause::Malformed),
        (nested.into(), Cause::Malformed),
        (vec![0; 3].into(), Cause::Malformed),
        (vec![0; 4 + 2049].into(), Cause::TooLarge),
        (" ".repeat(16 * 1024 + 1).into(), Cause::TooLarge),
        (" ".repeat(100_000).into(), Cause::TooLarge),
    ] {
        let (mut guest, welcome) = Client::enter(&server, "a");
        guest.send(message);
        assert_eq!(guest.last_word().code, cause);
        let member = welcome.you;
        assert_eq!(
            [host.hear(), host.hear()],
            [ToMember::Joined { member }, ToMember::Left { member }]
        );
    }
    let (mut guest, _) = Client::enter(&server, "b");
    guest.0.get_mut().write_all(b"not a frame").unwrap();
    assert_eq!(guest.last_word().code, Cause::Malformed);
}

#[test]
fn a_member_that_signals_too_much_is_put_out() {
    let server = start(|_| {});
    let (mut client, welcome) = Client::enter(&server, "a");
    let signal = ToServer::Signal { to: welcome.you.id, data: "x".repeat(16_000).into() };
    let is_refused = |_: &u32| {
        client.say(&signal);
        matches!(client.hear(), ToMember::Refused(it) if it.code == Cause::TooMany)
    };
    assert!((0..1000).find(is_refused).unwrap() >= 16);
}

#[test]
fn each_limit_on_members_has_its_refusal() {
    let try_from = |server: &hitstop_server::Server, address: &str| {
        let forwarded = format!("198.51.100.9, {address}");
        let mut client =
            Client::open(server.address(), "/rooms", &[("x-forwarded-for", &forwarded)]);
        (client.join(Join::opening()).err(), client)
    };
    let server = start(|it| {
        (it.behind_proxy, it.limits.members, it.limits.members_per_address) = (true, 2, 1);
    });
    let tries =
        ["192.0.2.1", "192.0.2.1", "192.0.2.2", "192.0.2.3"].map(|it| try_from(&server, it));
    assert_eq!(tries.map(|it| it.0), [None, Some(Cause::TooMany), None, Some(Cause::ServerFull)]);

    // Without a proxy the header is anyone's to write.
    let server = start(|it| it.limits.joins_per_minute = 1);
    assert_eq!(try_from(&server, "192.0.2.1").0, None);
    assert_eq!(try_from(&server, "192.0.2.2").0, Some(Cause::TooMany));
}

#[test]
fn silence_ends_a_connection_at_every_stage() {
    let server = start(|it| it.limits.join_timeout = Duration::from_secs(2));
    let mut mute = connect(server.address());
    assert_eq!(Client::open(server.address(), "/rooms", &[]).last_word().code, Cause::TimedOut);
    mute.read_to_end(&mut Vec::new()).expect("the server closes it");

    let server = start(|it| it.limits.silence_timeout = Duration::from_millis(100));
    let (mut client, mut rest) = (Client::open(server.address(), "/rooms", &[]), Vec::new());
    client.say(&ToServer::Join(Join::opening()));
    // Reading beneath the WebSocket answers no ping.
    client.0.get_mut().read_to_end(&mut rest).unwrap();
    assert!(String::from_utf8_lossy(&rest).contains("timed_out"));
}
