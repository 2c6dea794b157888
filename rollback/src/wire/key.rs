use crate::StartError;

pub(crate) const TAG_BYTES: usize = 16;

/// Bytes from the operating system. They are the only thing in a session that no seed decides, and
/// they never affect play.
pub(crate) fn random<const N: usize>() -> Result<[u8; N], StartError> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map_err(|error| {
        StartError::Settings(format!("the system gives no random numbers for keys: {error}"))
    })?;
    Ok(bytes)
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

    /// A key that only someone with this one and all the parts can make. Each purpose has parts of
    /// fixed lengths.
    pub(crate) fn derive(&self, purpose: &str, parts: &[&[u8]]) -> Self {
        Self(blake3::derive_key(purpose, &[&self.0[..], &parts.concat()].concat()))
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
