use super::{DecodeError, Decoder, Encoder, unzigzag};
use crate::{Num, Vec2};

/// A value that can be part of the state. [`fields!`](crate::fields) implements it for a struct.
///
/// Floats and `usize` leave it out on purpose: they differ between machines.
pub trait Field: Sized {
    /// Writes the value.
    fn encode(&self, out: &mut Encoder);

    /// Reads the value back.
    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError>;
}

/// Implements [`Field`] for a struct. Leaving a field out is a compile error, so the hash covers
/// all of it.
///
/// ```
/// use hitstop_core::{Num, Vec2, fields};
///
/// struct Ball {
///     position: Vec2,
///     spin: Num,
/// }
/// fields!(Ball { position, spin });
/// ```
#[macro_export]
macro_rules! fields {
    ($type:ty { $($field:ident),* $(,)? }) => {
        impl $crate::Field for $type {
            #[inline]
            fn encode(&self, _out: &mut $crate::Encoder) {
                let Self { $($field),* } = self;
                $(_out.field(stringify!($field), $field);)*
            }

            fn decode(
                _input: &mut $crate::Decoder<'_>,
            ) -> ::core::result::Result<Self, $crate::DecodeError> {
                Ok(Self { $($field: _input.field()?),* })
            }
        }
    };
}

macro_rules! integers {
    ($write:ident, $read:expr, $($type:ty),*) => {$(
        impl Field for $type {
            #[inline]
            fn encode(&self, out: &mut Encoder) {
                out.$write((*self).into());
            }

            fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
                let value = $read(input.varint()?);
                Self::try_from(value)
                    .map_err(|_| input.error(format!("{value} does not fit in {}", stringify!($type))))
            }
        }
    )*};
}

integers!(unsigned, std::convert::identity, u8, u16, u32, u64);
integers!(signed, unzigzag, i8, i16, i32, i64);

impl Field for bool {
    #[inline]
    fn encode(&self, out: &mut Encoder) {
        out.unsigned((*self).into());
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        Ok(input.count(1)? == 1)
    }
}

impl Field for Num {
    #[inline]
    fn encode(&self, out: &mut Encoder) {
        out.num(*self);
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        input.num()
    }
}

impl<T: Field> Field for Option<T> {
    fn encode(&self, out: &mut Encoder) {
        out.shape("present", self.is_some().into());
        if let Some(value) = self {
            value.encode(out);
        }
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        input.field::<bool>()?.then(|| input.field()).transpose()
    }
}

impl<T: Field, const N: usize> Field for [T; N] {
    #[inline]
    fn encode(&self, out: &mut Encoder) {
        encode_items(self, out);
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        let items = (0..N).map(|_| input.field()).collect::<Result<Vec<T>, _>>()?;
        items.try_into().map_err(|_| input.error("an array is short"))
    }
}

impl<T: Field> Field for Vec<T> {
    fn encode(&self, out: &mut Encoder) {
        out.shape("length", self.len() as u64);
        encode_items(self, out);
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        (0..input.count(input.remaining())?).map(|_| input.field()).collect()
    }
}

#[inline]
fn encode_items<T: Field>(items: &[T], out: &mut Encoder) {
    for (index, item) in items.iter().enumerate() {
        out.field(format_args!("[{index}]"), item);
    }
}

fields!(Vec2 { x, y });
