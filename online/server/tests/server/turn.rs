use std::net::{SocketAddr, UdpSocket};

use hitstop_server::Server;
use hitstop_signal::{ToMember, Welcome};
use rtc_stun::attributes::{ATTR_DATA, ATTR_NONCE, ATTR_REALM, ATTR_USERNAME};
use rtc_stun::integrity::MessageIntegrity;
use rtc_stun::message::*;
use rtc_stun::xoraddr::XorMappedAddress;
use rtc_turn::proto::PROTO_UDP;
use rtc_turn::proto::peeraddr::PeerAddress;
use rtc_turn::proto::relayaddr::RelayedAddress;
use rtc_turn::proto::reqtrans::RequestedTransport;

use crate::client::{Client, PATIENCE, start};

/// A member's UDP socket.
struct Port {
    socket: UdpSocket,
    login: (String, String),
    nonce: Vec<u8>,
}

impl Port {
    fn new(server: &Server, welcome: &Welcome) -> Self {
        let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
        socket.connect(server.udp_address()).unwrap();
        socket.set_read_timeout(Some(PATIENCE)).unwrap();
        let turn = welcome.ice_servers[1].clone();
        let login = (turn.username.unwrap(), turn.credential.unwrap());
        let mut port = Self { socket, login, nonce: Vec::new() };
        port.send(&message(METHOD_ALLOCATE, CLASS_REQUEST));
        port.nonce = port.receive().get(ATTR_NONCE).unwrap();
        port
    }

    fn allocate(&self) -> Option<SocketAddr> {
        let answer = self.ask(METHOD_ALLOCATE, &RequestedTransport { protocol: PROTO_UDP })?;
        let mut address = RelayedAddress::default();
        address.get_from(&answer).unwrap();
        Some(SocketAddr::new(address.ip, address.port))
    }

    fn permit(&self, peer: SocketAddr) {
        self.ask(METHOD_CREATE_PERMISSION, &PeerAddress { ip: peer.ip(), port: peer.port() })
            .unwrap();
    }

    fn send_to(&self, peer: SocketAddr, data: &[u8]) {
        let mut indication = message(METHOD_SEND, CLASS_INDICATION);
        PeerAddress { ip: peer.ip(), port: peer.port() }.add_to(&mut indication).unwrap();
        indication.add(ATTR_DATA, data);
        self.send(&indication);
    }

    /// The server takes datagrams in turn, so all that were sent before have been dealt with.
    fn assert_nothing_came(&self) {
        self.send(&message(METHOD_BINDING, CLASS_REQUEST));
        let mut mapped = XorMappedAddress::default();
        mapped.get_from(&self.receive()).expect("the next datagram is STUN's answer");
        assert_eq!(SocketAddr::new(mapped.ip, mapped.port), self.socket.local_addr().unwrap());
    }

    fn ask(&self, method: Method, attribute: &dyn Setter) -> Option<Message> {
        let (mut request, (name, password)) = (message(method, CLASS_REQUEST), self.login.clone());
        attribute.add_to(&mut request).unwrap();
        request.add(ATTR_USERNAME, name.as_bytes());
        request.add(ATTR_REALM, b"hitstop");
        request.add(ATTR_NONCE, &self.nonce);
        let provider = rtc_turn::crypto::default_provider().unwrap();
        let sign = MessageIntegrity::new_long_term_integrity_with_provider;
        sign(name, "hitstop".into(), password, provider.crypto())
            .unwrap()
            .add_to(&mut request)
            .unwrap();
        self.send(&request);
        Some(self.receive()).filter(|answer| answer.typ.class == CLASS_SUCCESS_RESPONSE)
    }

    fn send(&self, message: &Message) {
        self.socket.send(&message.raw).unwrap();
    }

    fn receive(&self) -> Message {
        let (mut buffer, mut message) = ([0; 4096], Message::new());
        let length = self.socket.recv(&mut buffer).unwrap();
        message.unmarshal_binary(&buffer[..length]).unwrap();
        message
    }
}

fn message(method: Method, class: MessageClass) -> Message {
    let mut message = Message::new();
    message.set_type(MessageType::new(method, class));
    message.transaction_id = TransactionId::new();
    message.write_header();
    message
}

#[test]
fn turn_carries_datagrams_between_the_members_of_a_room_and_nowhere_else() {
    let server = start(|_| {});
    let mut members = Vec::from(["a", "a", "b", "b", "b"].map(|code| Client::enter(&server, code)));
    let ports: Vec<_> = members.iter().map(|(_, welcome)| Port::new(&server, welcome)).collect();
    let addresses: Vec<_> = ports.iter().map(|port| port.allocate().unwrap()).collect();
    ports.iter().for_each(|port| port.permit(addresses[0]));

    ports[0].send_to(addresses[1], b"hello");
    let (data, mut from) = (ports[1].receive(), PeerAddress::default());
    from.get_from(&data).unwrap();
    assert_eq!((data.get(ATTR_DATA).unwrap(), from.port), (b"hello".to_vec(), addresses[0].port()));

    // To another room, to a member's own socket, and too large. Then from outside.
    ports[0].send_to(addresses[4], b"no");
    ports[0].send_to(ports[1].socket.local_addr().unwrap(), b"no");
    ports[0].send_to(addresses[1], &[0; 2049]);
    let outsider = UdpSocket::bind("127.0.0.1:0").unwrap();
    ports[0].send_to(outsider.local_addr().unwrap(), b"no");
    outsider.send_to(b"no", addresses[1]).unwrap();
    ports.iter().for_each(Port::assert_nothing_came);
    outsider.set_nonblocking(true).unwrap();
    assert!(outsider.recv(&mut [0; 8]).is_err());

    drop(members.remove(0));
    assert!(matches!(members[0].0.hear(), ToMember::Left { .. }));
    ports[0].send_to(addresses[1], b"no");
    ports[..2].iter().for_each(Port::assert_nothing_came);
}

#[test]
fn a_login_works_only_with_its_password_and_while_its_member_is_in() {
    let server = start(|_| {});
    let ((guest, welcome), (mut host, _)) =
        (Client::enter(&server, "a"), Client::enter(&server, "a"));
    let mut wrong = Port::new(&server, &welcome);
    wrong.login.1.push('x');
    assert_eq!(wrong.allocate(), None);
    assert!(Port::new(&server, &welcome).allocate().is_some());
    drop(guest);
    assert!(matches!(host.hear(), ToMember::Left { .. }));
    assert_eq!(Port::new(&server, &welcome).allocate(), None);
}

#[test]
fn damaged_datagrams_do_not_stop_the_port() {
    let server = start(|_| {});
    let (_member, welcome) = Client::enter(&server, "a");
    let (port, noisy) = (Port::new(&server, &welcome), Port::new(&server, &welcome));
    let address = noisy.allocate().unwrap();
    noisy.permit(address);
    let mut whole = message(METHOD_SEND, CLASS_INDICATION);
    PeerAddress { ip: address.ip(), port: address.port() }.add_to(&mut whole).unwrap();
    whole.add(ATTR_DATA, b"data");
    for index in 0..whole.raw.len() {
        noisy.socket.send(&whole.raw[..index]).unwrap();
        for byte in [0, 1, 2, 4, 0x40, 0xff] {
            let mut damaged = whole.raw.clone();
            damaged[index] = byte;
            noisy.socket.send(&damaged).unwrap();
        }
        port.assert_nothing_came();
    }
}
