//! Snapshots, and the canonical encoding.

mod decode;
pub(super) mod encode;
pub(super) mod snapshot;
