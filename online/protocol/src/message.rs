//! The text messages.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Refusal, RoomCode, VERSION};

/// One connection to a room. No two connections to a room ever have the same id, so nothing that
/// was meant for a member before it reloaded can reach it afterwards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[expect(clippy::exhaustive_structs, reason = "the wire format fixes it")]
pub struct MemberId(pub u32);

impl fmt::Display for MemberId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A place in a room, which a member gets back when it returns with the same [`Join::key`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[expect(clippy::exhaustive_structs, reason = "the wire format fixes it")]
pub struct Seat(pub u32);

impl Seat {
    /// The seat of whoever opened the room.
    pub const HOST: Self = Self(0);
}

/// Someone who is in a room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Member {
    /// Where signals and datagrams for it are sent.
    pub id: MemberId,
    /// Its place.
    pub seat: Seat,
    /// Whether it only watches.
    pub spectator: bool,
}

impl Member {
    /// A member with these parts.
    pub fn new(id: MemberId, seat: Seat, spectator: bool) -> Self {
        Self { id, seat, spectator }
    }

    /// Whether it has the host's seat.
    pub fn is_host(&self) -> bool {
        self.seat == Seat::HOST
    }
}

/// A member's first message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Join {
    /// The protocol's [`VERSION`].
    pub version: u32,
    /// Whether to open the room if there is none, and to take the host's seat if that is free.
    #[serde(default)]
    pub open: bool,
    /// Whether it only watches. A spectator never opens a room.
    #[serde(default)]
    pub spectator: bool,
    /// A secret of its own choice, of 16 to 128 bytes. Joining again with it gives the same seat,
    /// and ends the earlier connection.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    /// From the host, how many players the room holds: [`MAX_PLAYERS`](crate::MAX_PLAYERS) unless given.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub players: Option<u8>,
    /// The seat that it had before the server restarted, which it gets if that is free.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seat: Option<Seat>,
}

impl Join {
    /// A player who is refused unless the room is there.
    pub fn guest() -> Self {
        Self {
            version: VERSION,
            open: false,
            spectator: false,
            key: None,
            players: None,
            seat: None,
        }
    }

    /// A player who opens the room unless it is there.
    pub fn opening() -> Self {
        Self { open: true, ..Self::guest() }
    }

    /// A spectator.
    pub fn watching() -> Self {
        Self { spectator: true, ..Self::guest() }
    }
}

/// A STUN or TURN server, in the shape of WebRTC's `RTCIceServer`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct IceServer {
    /// Such as `stun:play.example:7000` or `turn:play.example:3478?transport=udp`.
    pub urls: Vec<String>,
    /// TURN's user name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub username: Option<String>,
    /// TURN's password.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub credential: Option<String>,
}

impl IceServer {
    /// A server that asks for no credentials.
    pub fn stun(url: String) -> Self {
        Self { urls: vec![url], username: None, credential: None }
    }

    /// A server that asks for these.
    pub fn turn(urls: Vec<String>, username: String, credential: String) -> Self {
        Self { urls, username: Some(username), credential: Some(credential) }
    }
}

/// The answer to a [`Join`] that was granted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Welcome {
    /// The room's code.
    pub room: RoomCode,
    /// The member who joined.
    pub you: Member,
    /// The others who are there.
    pub members: Vec<Member>,
    /// What to give to WebRTC. The credentials are this member's own, and expire.
    pub ice_servers: Vec<IceServer>,
}

impl Welcome {
    /// A welcome with these parts.
    pub fn new(
        room: RoomCode,
        you: Member,
        members: Vec<Member>,
        ice_servers: Vec<IceServer>,
    ) -> Self {
        Self { room, you, members, ice_servers }
    }
}

/// A text message from a member.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum ToServer {
    /// Asks to come in. It is the first message, and is sent once.
    Join(Join),
    /// Passes something on, in order. It is dropped if that member has left.
    Signal {
        /// A member of the same room.
        to: MemberId,
        /// Any JSON, which the server does not look at.
        data: Value,
    },
    /// Asks for a [`ToMember::Pong`], since a browser cannot send WebSocket's own ping.
    Ping,
}

/// A text message from the server.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum ToMember {
    /// The member is in.
    Welcome(Welcome),
    /// Another has come in.
    Joined {
        /// Who.
        member: Member,
    },
    /// Another's connection to the server has ended. A direct link to it may still work.
    Left {
        /// Who.
        member: Member,
    },
    /// Another has sent something.
    Signal {
        /// Who, as the server knows it.
        from: MemberId,
        /// What it sent.
        data: Value,
    },
    /// The answer to a [`ToServer::Ping`].
    Pong,
    /// The server will not do something.
    Refused(Refusal),
    /// A message of a later server, to be ignored.
    #[serde(other)]
    Unknown,
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::Cause;

    #[test]
    fn the_json_is_what_the_manual_shows() {
        let host = Member::new(MemberId(1), Seat::HOST, false);
        let host_json = json!({"id": 1, "seat": 0, "spectator": false});
        let stun = vec![IceServer::stun("stun:h:1".into())];
        for (message, expected) in [
            (
                ToMember::Welcome(Welcome::new("ab".parse().unwrap(), host, vec![], stun)),
                json!({"type": "welcome", "room": "AB", "you": host_json, "members": [],
                       "ice_servers": [{"urls": ["stun:h:1"]}]}),
            ),
            (ToMember::Left { member: host }, json!({"type": "left", "member": host_json})),
            (
                ToMember::Signal { from: host.id, data: json!([1]) },
                json!({"type": "signal", "from": 1, "data": [1]}),
            ),
            (
                ToMember::Refused(Refusal::closing(Cause::NoRoom, "no")),
                json!({"type": "refused", "code": "no_room", "text": "no", "closing": true}),
            ),
        ] {
            assert_eq!(serde_json::to_value(&message).unwrap(), expected);
            assert_eq!(serde_json::from_value::<ToMember>(expected).unwrap(), message);
        }
        let join = serde_json::from_value::<ToServer>(json!({"type": "join", "version": 1}));
        assert_eq!(join.unwrap(), ToServer::Join(Join::guest()));
    }

    #[test]
    fn what_a_later_server_adds_is_still_read() {
        let read = |value| serde_json::from_value::<ToMember>(value).unwrap();
        assert_eq!(read(json!({"type": "news", "of": 1})), ToMember::Unknown);
        assert_eq!(
            read(json!({"type": "refused", "code": "new", "text": "t", "closing": true, "x": 1})),
            ToMember::Refused(Refusal::closing(Cause::Unknown, "t"))
        );
    }
}
