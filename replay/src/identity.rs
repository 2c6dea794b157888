//! The Ed25519 keys by which machines know each other and sign their matches.

use std::fmt;
use std::io::{self, Read};
use std::str::FromStr;

use ed25519_dalek::{Signature, Signer, SigningKey, VerifyingKey};
use hitstop_core::Digest;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Starts an identity file, so that nobody takes it for a public key.
const FILE_PREFIX: &str = "hitstop-secret-key";
/// Far more than the file's one line.
const MAX_FILE_BYTES: u64 = 1024;

/// A machine's secret key. Whoever has it can play and sign as that machine.
#[derive(Clone)]
pub struct Identity(SigningKey);

impl Identity {
    /// A new identity, from the operating system's randomness. WebAssembly has none: use
    /// [`from_secret`](Self::from_secret) there.
    #[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
    pub fn generate() -> io::Result<Self> {
        let mut secret = [0; 32];
        getrandom::fill(&mut secret)?;
        Ok(Self::from_secret(secret))
    }

    /// The identity of an RFC 8032 secret key, which must be random and stay secret.
    pub fn from_secret(secret: [u8; 32]) -> Self {
        Self(SigningKey::from_bytes(&secret))
    }

    /// Reads what [`to_secret_text`](Self::to_secret_text) gave. An error never quotes the text.
    pub fn read(source: impl Read) -> io::Result<Self> {
        let text = io::read_to_string(source.take(MAX_FILE_BYTES))?;
        let digits = text.trim_start_matches('\u{feff}').trim().strip_prefix(FILE_PREFIX);
        let secret = digits.and_then(|digits| from_hex(digits.trim_start())).ok_or_else(|| {
            let cause = format!("an identity is `{FILE_PREFIX}` and 64 hexadecimal digits");
            io::Error::new(io::ErrorKind::InvalidData, cause)
        })?;
        Ok(Self::from_secret(secret))
    }

    /// The one line of an identity file. It holds the secret key, unencrypted.
    pub fn to_secret_text(&self) -> String {
        format!("{FILE_PREFIX} {}\n", Digest::from_bytes(self.0.to_bytes()))
    }

    /// The key by which others know this identity.
    pub fn public_key(&self) -> PublicKey {
        PublicKey(self.0.verifying_key().to_bytes())
    }

    /// Signs a message. `context` is a constant that names the purpose, such as
    /// `"my-game login 1"`, so that a signature made for one purpose serves no other.
    pub fn sign(&self, context: &str, message: &[u8]) -> [u8; 64] {
        self.0.sign(&blake3::derive_key(context, message)).to_bytes()
    }
}

impl fmt::Debug for Identity {
    /// Shows only the public key.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Identity").field(&self.public_key()).finish()
    }
}

/// The public half of an [`Identity`]. It displays as 64 hexadecimal digits, or as many as the
/// precision asks for (`{:.16}`).
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PublicKey([u8; 32]);

impl PublicKey {
    /// A key from its RFC 8032 encoding. Bytes that are no sound key verify nothing.
    pub const fn from_bytes(bytes: [u8; 32]) -> Self {
        Self(bytes)
    }

    /// The key's RFC 8032 encoding.
    pub const fn as_bytes(&self) -> &[u8; 32] {
        &self.0
    }

    /// Whether this key's identity [signed](Identity::sign) the message in this context.
    #[must_use]
    pub fn verify(&self, context: &str, message: &[u8], signature: &[u8; 64]) -> bool {
        let (message, signature) =
            (blake3::derive_key(context, message), Signature::from_bytes(signature));
        // The strict check refuses weak keys, for which one signature fits every message.
        VerifyingKey::from_bytes(&self.0)
            .is_ok_and(|key| key.verify_strict(&message, &signature).is_ok())
    }
}

impl fmt::Display for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&Digest::from_bytes(self.0), f)
    }
}

impl fmt::Debug for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Text that is not a [`PublicKey`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a public key is 64 hexadecimal digits")]
#[non_exhaustive]
pub struct ParseKeyError;

impl FromStr for PublicKey {
    type Err = ParseKeyError;

    fn from_str(text: &str) -> Result<Self, ParseKeyError> {
        from_hex(text).map(Self).ok_or(ParseKeyError)
    }
}

impl Serialize for PublicKey {
    /// As hexadecimal text in a format for people, and otherwise as 32 bytes.
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match serializer.is_human_readable() {
            true => serializer.collect_str(self),
            false => self.0.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for PublicKey {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match deserializer.is_human_readable() {
            true => String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom),
            false => Deserialize::deserialize(deserializer).map(Self),
        }
    }
}

fn from_hex(digits: &str) -> Option<[u8; 32]> {
    blake3::Hash::from_hex(digits).ok().map(Into::into)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_signature_fits_one_key_context_and_message() {
        let [ours, other] = [1, 2].map(|byte| Identity::from_secret([byte; 32]));
        let signature = ours.sign("a", b"text");
        assert!(ours.public_key().verify("a", b"text", &signature));
        assert!(!ours.public_key().verify("b", b"text", &signature));
        assert!(!ours.public_key().verify("a", b"test", &signature));
        assert!(!other.public_key().verify("a", b"text", &signature));
    }

    #[test]
    fn a_weak_key_verifies_nothing() {
        // With the neutral point as the key, this satisfies the equation for any message.
        let (mut neutral, mut signature) = ([0; 32], [0; 64]);
        (neutral[0], signature[0]) = (1, 1);
        assert!(!PublicKey::from_bytes(neutral).verify("a", b"text", &signature));
    }

    #[test]
    fn a_file_survives_an_editor_and_its_secret_is_never_shown() {
        let identity = Identity::generate().unwrap();
        let (text, key) = (identity.to_secret_text(), identity.public_key());
        assert_ne!(key, Identity::generate().unwrap().public_key());
        for text in [text.clone(), format!("\u{feff}{}\r\n\r\n", text.trim())] {
            assert_eq!(Identity::read(text.as_bytes()).unwrap().public_key(), key);
        }
        assert_eq!(format!("{identity:?}"), format!("Identity({key})"));
        assert_eq!(key.to_string().parse(), Ok(key));
        for text in [&text[..text.len() - 2], &text.repeat(2), &key.to_string(), ""] {
            assert!(Identity::read(text.as_bytes()).is_err());
        }
        assert!(Identity::read(io::repeat(b' ')).is_err());
    }
}
