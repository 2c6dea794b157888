//! The replay file (`.hsr`) of any [`Simulation`](hitstop_core::Simulation): record it, verify it
//! by playing it again, seek in it, and compare two.
//!
//! | to | use |
//! |---|---|
//! | record | [`Recording`], then [`Recorder`] |
//! | verify a file | [`verify`], or [`VerifyOptions`] to pin the content |
//! | decide which uploads count | [`Ladder`], then [`Ruling`] |
//! | sign a match | an [`Identity`] and [`Recording::with_signing`] |
//! | verify bytes as they arrive | [`Verifier`] |
//! | read inputs without playing | [`Replay`] |
//! | step, seek and take over | [`Playback`] |
//! | find where two replays part | [`diff`] |
//!
//! Everything works on [`Read`](std::io::Read) and [`Write`](std::io::Write), with no file
//! system, clock or thread. A replay is untrusted, and so is the content inside it.

#![forbid(unsafe_code)]

mod budget;
mod diff;
mod divergence;
mod error;
mod format;
mod identity;
mod ladder;
mod playback;
mod record;
mod replay;
mod rules;
mod signing;
mod verify;

pub use budget::needs_pinning;
pub use diff::{Diff, diff};
pub use divergence::Divergence;
pub use error::{ReadError, Rejection, Verdict};
pub use format::{Ending, Header, Note, NoteKind, raw};
pub use identity::{Identity, ParseKeyError, PublicKey};
pub use ladder::{Ladder, Reason, Refusal, Ruling, Upload};
pub use playback::Playback;
pub use record::{Recorder, Recording};
pub use replay::Replay;
pub use signing::{FrameSignature, Signer, Signing};
pub use verify::{Frame, Report, Verifier, VerifyOptions, verify};
