//! The signatures by which each machine vouches for a match. `docs/formats.md` specifies them.
//!
//! Every machine keeps the same [`Transcript`](transcript::Transcript) and signs it as it grows. A
//! [`Notary`] collects those signatures for a recording, and an [`Audit`] checks them in a file.
//! A signature covers all that came before it, so only each machine's last needs checking.

mod audit;
mod notary;
mod transcript;

pub use audit::Signer;
pub(crate) use audit::{Audit, Trail};
pub(crate) use notary::Notary;
pub use notary::{FrameSignature, Signing};

/// The context of a machine's signature of the match so far.
const FRAMES_CONTEXT: &str = "hitstop replay 1 frames";
/// The context of the recording machine's signature of its own file.
const SEAL_CONTEXT: &str = "hitstop replay 1 seal";
