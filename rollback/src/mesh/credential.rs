//! Who a machine is, and the keys that two machines share.

use curve25519_dalek::MontgomeryPoint;
use hitstop_replay::{Identity, PublicKey};
use serde::{Deserialize, Serialize};

use crate::StartError;
use crate::wire::{Key, random};

const SIGNING_CONTEXT: &str = "hitstop netplay session key 1";

/// One session of a machine. After a crash, the same identity has another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Incarnation([u8; 16]);

/// An identity's word that an X25519 key is that of one of its sessions. It is public: only a
/// datagram on the link that it gives shows that its owner is there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Credential {
    pub(crate) key: PublicKey,
    exchange: [u8; 32],
    signature: [[u8; 32]; 2],
}

impl Credential {
    pub(crate) fn incarnation(&self) -> Incarnation {
        Incarnation(std::array::from_fn(|index| self.exchange[index]))
    }

    /// Any order on which two machines agree.
    pub(crate) fn comes_before(&self, other: &Self) -> bool {
        self.exchange < other.exchange
    }

    fn is_signed(&self) -> bool {
        let signature = std::array::from_fn(|index| self.signature.as_flattened()[index]);
        self.key.verify(SIGNING_CONTEXT, &self.exchange, &signature)
    }
}

/// This session's secrets.
pub(crate) struct Keys {
    /// From the settings' secret, which every machine and spectator has.
    pub(crate) shared: Key,
    /// Known to nobody else.
    pub(crate) private: Key,
    pub(crate) credential: Credential,
    exchange_secret: [u8; 32],
}

/// What two sessions, and nobody else, can derive.
pub(super) struct LinkKeys {
    /// Starts each datagram, so that the receiver knows which key to try.
    pub(super) id: [u8; 2],
    pub(super) send: Key,
    pub(super) receive: Key,
}

impl Keys {
    pub(crate) fn new(secret: &[u8], identity: &Identity) -> Result<Self, StartError> {
        let (shared, exchange_secret) = (Key::from_secret(secret), random()?);
        let exchange = MontgomeryPoint::mul_base_clamped(exchange_secret).to_bytes();
        let signature = identity.sign(SIGNING_CONTEXT, &exchange);
        let signature = [0, 32].map(|half| std::array::from_fn(|index| signature[half + index]));
        Ok(Self {
            private: shared.derive("hitstop netplay private", &[&exchange_secret]),
            shared,
            credential: Credential { key: identity.public_key(), exchange, signature },
            exchange_secret,
        })
    }

    /// `None` if the credential is forged, weak or this session's own.
    pub(super) fn link_to(&self, theirs: &Credential) -> Option<LinkKeys> {
        let ours = &self.credential;
        if theirs.exchange == ours.exchange || !theirs.is_signed() {
            return None;
        }
        let agreed = MontgomeryPoint(theirs.exchange).mul_clamped(self.exchange_secret).to_bytes();
        let direction = |from: &Credential, to: &Credential| {
            let parts: [&[u8]; 5] =
                [&agreed, from.key.as_bytes(), &from.exchange, to.key.as_bytes(), &to.exchange];
            self.shared.derive("hitstop netplay link", &parts)
        };
        (agreed != [0; 32]).then(|| LinkKeys {
            id: [0, 1].map(|index| ours.exchange[index] ^ theirs.exchange[index]),
            send: direction(ours, theirs),
            receive: direction(theirs, ours),
        })
    }
}
