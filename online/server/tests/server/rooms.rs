use hitstop_server::Coturn;
use hitstop_signal::{Cause, Join, MemberId, Relayed, ToMember, ToServer};
use serde_json::json;

use crate::client::{Client, start};

#[test]
fn two_members_meet_by_a_made_code_and_signal_and_relay_to_nobody_else() {
    let server = start(|_| {});
    let mut strangers = [(); 2].map(|()| Client::enter(&server, "other").0);
    let mut host = Client::open(server.address(), "/rooms", &[("origin", "https://a.example")]);
    let made = host.join(Join::opening()).unwrap();
    let (mut guest, welcome) = Client::enter(&server, &made.room.as_str().to_lowercase());
    assert_eq!(welcome.members, [made.you]);
    assert_eq!(host.hear(), ToMember::Joined { member: welcome.you });

    let data = json!({"sdp": "v=0\r\n", "é": [1, null]});
    host.say(&ToServer::Signal { to: MemberId(99), data: json!("for nobody") });
    host.say(&ToServer::Signal { to: welcome.you.id, data: data.clone() });
    assert_eq!(guest.hear(), ToMember::Signal { from: made.you.id, data });
    for datagram in [&[][..], &[7; 2048]] {
        host.send(Relayed { member: welcome.you.id, datagram }.encode());
        assert_eq!(guest.read().into_data(), Relayed { member: made.you.id, datagram }.encode());
    }
    strangers[1].assert_quiet();

    drop(guest);
    assert_eq!(host.hear(), ToMember::Left { member: welcome.you });
}

#[test]
fn a_member_that_comes_back_puts_its_old_connection_out() {
    let (server, mut join) = (start(|_| {}), Join::opening());
    join.key = Some("sixteen bytes ok".into());
    let [mut old, mut new] = [(); 2].map(|()| Client::open(server.address(), "/rooms/a", &[]));
    let (before, after) = (old.join(join.clone()).unwrap(), new.join(join).unwrap());
    assert!(after.you.is_host() && after.you.id != before.you.id && after.members.is_empty());
    assert_eq!(old.last_word().code, Cause::Replaced);
    new.assert_quiet();
}

#[test]
fn ice_servers_are_named_as_the_member_reached_the_server_unless_told_otherwise() {
    let urls = |server: &hitstop_server::Server| {
        let mut client = Client::open(server.address(), "/rooms", &[("host", "play.example:443")]);
        let servers = client.join(Join::opening()).unwrap().ice_servers;
        servers.into_iter().flat_map(|it| it.urls).collect::<Vec<_>>().join(" ")
    };
    let server = start(|_| {});
    let here = format!("play.example:{}", server.udp_address().port());
    assert_eq!(urls(&server), format!("stun:{here} turn:{here}?transport=udp"));

    let public = Some("192.0.2.1:7000".parse().unwrap());
    let server = start(|it| (it.udp_public, it.turn) = (public, false));
    assert_eq!(urls(&server), "stun:192.0.2.1:7000");
    let coturn = Some(Coturn::new(vec!["turn:turn.example:3478".into()], "secret"));
    let server = start(|it| (it.udp_public, it.coturn) = (public, coturn));
    assert_eq!(urls(&server), "stun:192.0.2.1:7000 turn:turn.example:3478");
}

#[test]
fn an_idle_room_closes_by_itself() {
    let server = start(|it| it.limits.idle_room_life = std::time::Duration::ZERO);
    assert_eq!(Client::enter(&server, "a").0.last_word().code, Cause::Expired);
}
