//! The serial numbers that name an actor's records.
//!
//! All come from one counter of the actor's, so none is used twice and a stale one finds nothing.

use std::fmt;

use bytemuck::{Pod, Zeroable};

use crate::{DecodeError, Decoder, Encoder, Field};

/// The serial of one kind of record.
pub(crate) trait Serial: Copy + Ord + fmt::Display {
    /// Names no record. It is less than any other serial.
    const NONE: Self;

    fn new(number: u32) -> Self;

    fn number(self) -> u32;
}

macro_rules! serials {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
        #[repr(transparent)]
        pub(crate) struct $name(u32);

        impl Serial for $name {
            const NONE: Self = Self(0);

            #[inline(always)]
            fn new(number: u32) -> Self {
                Self(number)
            }

            #[inline(always)]
            fn number(self) -> u32 {
                self.0
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Debug::fmt(&self.0, f)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(&self.0, f)
            }
        }

        impl Field for $name {
            #[inline]
            fn encode(&self, out: &mut Encoder) {
                self.0.encode(out);
            }

            fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
                input.field().map(Self)
            }
        }
    )*};
}

serials! {
    /// An instance of a lasting effect.
    InstanceSerial;
    /// A granted ability.
    GrantSerial;
    /// One activation of an ability.
    RunSerial;
    /// One branch of a run's script.
    TaskSerial;
    /// A manual lasting cue.
    CueSerial;
    /// A record in one of the game's pools.
    GameRecordSerial;
}
