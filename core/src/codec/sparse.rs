//! Records that spend bytes only on the fields in use.

/// Implements [`Field`](crate::Field) as a mask of the fields that differ from the record's
/// default, followed by those fields. A field added at the end leaves earlier encodings as they were.
macro_rules! sparse_fields {
    ($type:ty { $($field:ident),* $(,)? } $(skip { $($skipped:ident),* })?) => {
        impl $crate::Field for $type {
            fn encode(&self, out: &mut $crate::Encoder) {
                let Self { $($field,)* $($($skipped: _,)*)? } = self;
                let default = Self::default();
                let used = [$(*$field != default.$field),*];
                let mask = used.iter().rev().fold(0, |mask, &used| mask << 1 | u64::from(used));
                out.shape("fields", mask);
                let mut used = used.into_iter();
                $(if used.next() == Some(true) {
                    out.field(stringify!($field), $field);
                })*
            }

            fn decode(input: &mut $crate::Decoder<'_>) -> Result<Self, $crate::DecodeError> {
                let mut record = Self::default();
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

pub(crate) use sparse_fields;
