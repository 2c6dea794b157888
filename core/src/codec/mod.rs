//! The canonical encoding: the one form in which state leaves the process.
//!
//! One walk over the state yields either its bytes or its named fields, so the two cannot drift.

mod decoder;
mod digest;
mod encoder;
mod field;
mod memo;
mod named;
mod sparse;

pub use decoder::{DecodeError, Decoder};
pub use digest::Digest;
pub use encoder::Encoder;
pub use field::Field;
pub(crate) use memo::{Part, Piece};
pub use named::{Difference, NamedState};
pub(crate) use sparse::{Sparse, sparse, sparse_fields};

/// The first byte of a [`Num`](crate::Num) that is neither whole nor settled; its bits follow.
const RAW_NUM: u64 = 0b11;

#[inline]
fn zigzag(value: i64) -> u64 {
    ((value << 1) ^ (value >> 63)) as u64
}

fn unzigzag(value: u64) -> i64 {
    (value >> 1) as i64 ^ -((value & 1) as i64)
}
