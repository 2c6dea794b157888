//! Records that spend bytes only on the fields in use.

use super::{DecodeError, Decoder, Encoder};

/// A record written as a mask of the fields that differ from a usual record, followed by those
/// fields. A field added at the end leaves earlier encodings as they were.
pub(crate) trait Sparse: Sized {
    fn encode_over(&self, usual: &Self, out: &mut Encoder);

    /// Fields that are not written keep the values of `usual`.
    fn decode_over(usual: Self, input: &mut Decoder<'_>) -> Result<Self, DecodeError>;
}

/// Implements [`Sparse`]. Fields under `skip` are caches, padding, or written by the caller.
macro_rules! sparse {
    ($type:ty { $($field:ident),* $(,)? } $(skip { $($skipped:ident),* })?) => {
        impl $crate::codec::Sparse for $type {
            #[inline]
            fn encode_over(&self, usual: &Self, out: &mut $crate::Encoder) {
                let Self { $($field,)* $($($skipped: _,)*)? } = self;
                if $(*$field == usual.$field)&&* {
                    return out.shape("fields", 0);
                }
                let used = [$(*$field != usual.$field),*];
                let mask = used.iter().rev().fold(0, |mask, &used| mask << 1 | u64::from(used));
                out.shape("fields", mask);
                let mut used = used.into_iter();
                $(if used.next() == Some(true) {
                    out.field(stringify!($field), $field);
                })*
            }

            fn decode_over(
                mut record: Self,
                input: &mut $crate::Decoder<'_>,
            ) -> Result<Self, $crate::DecodeError> {
                let mut mask = input.field::<u64>()?;
                $(
                    if mask & 1 == 1 {
                        record.$field = input.field()?;
                    }
                    mask >>= 1;
                )*
                input.require(mask == 0, "a record has unknown fields")?;
                Ok(record)
            }
        }
    };
}

/// Implements [`Sparse`], and [`Field`](crate::Field) with the default as the usual record.
macro_rules! sparse_fields {
    ($type:ident $($fields:tt)*) => {
        $crate::codec::sparse!($type $($fields)*);

        impl $crate::Field for $type {
            fn encode(&self, out: &mut $crate::Encoder) {
                $crate::codec::Sparse::encode_over(self, &Self::default(), out);
            }

            fn decode(input: &mut $crate::Decoder<'_>) -> Result<Self, $crate::DecodeError> {
                $crate::codec::Sparse::decode_over(Self::default(), input)
            }
        }
    };
}

pub(crate) use {sparse, sparse_fields};
