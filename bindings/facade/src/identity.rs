//! The keys by which machines know each other, kept as the text of an identity file.

use hitstop_replay::Identity;

use crate::records::Code;
use crate::{Error, Result};

/// A new identity, from the system's randomness or a browser's.
pub fn new_identity() -> Result<Identity> {
    let mut secret = [0; 32];
    getrandom::fill(&mut secret).map_err(|cause| {
        Error::new(Code::Io, format!("the system gives no random numbers for keys: {cause}"))
    })?;
    Ok(Identity::from_secret(secret))
}

/// The identity that [`Identity::to_secret_text`] or `hitstop identity` wrote.
pub fn read_identity(text: &str) -> Result<Identity> {
    Identity::read(text.as_bytes()).map_err(|cause| Error::new(Code::Argument, cause))
}
