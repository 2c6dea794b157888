use std::hash::{BuildHasher, RandomState};

use serde::{Deserialize, Serialize};

pub(crate) const TAG_BYTES: usize = 16;

/// A value that no other match has used. It is the only thing in a session that no seed decides,
/// and it never affects play.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Nonce([u8; 16]);

impl Nonce {
    pub(crate) fn fresh() -> Self {
        // The standard library keys this with 128 bits from the operating system.
        let keyed = RandomState::new();
        let [low, high] = [0u8, 1].map(|half| u128::from(keyed.hash_one(half)));
        Self((high << 64 | low).to_le_bytes())
    }
}

/// Makes and checks tags.
#[derive(Clone)]
pub(crate) struct Key([u8; 32]);

impl Key {
    /// The key for handshakes and spectators. Every version must derive it alike, or it could not
    /// tell another that they differ.
    pub(crate) fn from_secret(secret: &[u8]) -> Self {
        Self(blake3::derive_key("hitstop netplay secret", secret))
    }

    /// The key for one direction of one match.
    pub(crate) fn for_match(&self, sender: Nonce, receiver: Nonce) -> Self {
        let material = [&self.0[..], &sender.0, &receiver.0].concat();
        Self(blake3::derive_key("hitstop netplay match", &material))
    }

    pub(crate) fn tag(&self, bytes: &[u8]) -> [u8; TAG_BYTES] {
        let hash = blake3::keyed_hash(&self.0, bytes);
        std::array::from_fn(|index| hash.as_bytes()[index])
    }

    /// The bytes before the tag, if the tag is good.
    pub(crate) fn open<'a>(&self, datagram: &'a [u8]) -> Option<&'a [u8]> {
        let (bytes, tag) = datagram.split_last_chunk::<TAG_BYTES>()?;
        // Compared as one number, so that the time taken tells nothing.
        (u128::from_le_bytes(self.tag(bytes)) == u128::from_le_bytes(*tag)).then_some(bytes)
    }
}
