//! The binary messages.

use crate::MemberId;

/// A datagram that goes through the server: a member's id in 4 big-endian bytes, then the datagram.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(clippy::exhaustive_structs, reason = "the wire format fixes it")]
pub struct Relayed<'a> {
    /// The receiver on the way to the server, and the sender on the way from it.
    pub member: MemberId,
    /// At most [`MAX_DATAGRAM_BYTES`](crate::MAX_DATAGRAM_BYTES).
    pub datagram: &'a [u8],
}

impl<'a> Relayed<'a> {
    /// Reads a binary message, unless it is too short to name a member.
    pub fn decode(message: &'a [u8]) -> Option<Self> {
        let (id, datagram) = message.split_first_chunk()?;
        Some(Self { member: MemberId(u32::from_be_bytes(*id)), datagram })
    }

    /// The binary message.
    pub fn encode(&self) -> Vec<u8> {
        [&self.member.0.to_be_bytes(), self.datagram].concat()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_member_comes_first_in_big_endian() {
        let relayed = Relayed { member: MemberId(0x0102), datagram: &[9] };
        assert_eq!(relayed.encode(), [0, 0, 1, 2, 9]);
        assert_eq!(Relayed::decode(&[0, 0, 1, 2, 9]), Some(relayed));
        assert_eq!(Relayed::decode(&[0, 0, 1]), None);
    }
}
