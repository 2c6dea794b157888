//! Small typed names for definitions and for live records.

use bytemuck::{Pod, Zeroable};

use crate::serial::{CueSerial, GameRecordSerial, GrantSerial, InstanceSerial, Serial};
use crate::{DecodeError, Decoder, Encoder, Field};

macro_rules! id {
    ($(#[$doc:meta])* $name:ident($inner:ty)) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
        #[repr(transparent)]
        pub struct $name(pub(crate) $inner);

        impl Field for $name {
            #[inline]
            fn encode(&self, out: &mut Encoder) {
                self.0.encode(out);
            }

            fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
                input.field().map(Self)
            }
        }
    };
}

macro_rules! definition_id {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        id!($(#[$doc])* $name(u16));

        impl $name {
            /// Its place among the definitions of its kind, which follow sorted names.
            #[inline]
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

definition_id! {
    /// A declared tag.
    Tag;
    /// A declared attribute.
    AttributeId;
    /// An effect's definition.
    EffectId;
    /// An ability's definition.
    AbilityId;
    /// An actor template.
    TemplateId;
}

id! {
    /// An actor: a serial number that is never used again. The default names nobody.
    ActorId(u32)
}

impl ActorId {
    /// The actor with this serial number. A world counts from 1 in order of spawning; a game
    /// without one may number the targets of its cues as it likes.
    pub const fn from_serial(serial: u32) -> Self {
        Self(serial)
    }

    /// Its serial number.
    pub const fn serial(self) -> u32 {
        self.0
    }

    pub(crate) fn some(self) -> Option<Self> {
        (self.0 != 0).then_some(self)
    }
}

macro_rules! handle {
    ($($(#[$doc:meta])* $name:ident($serial:ty);)*) => {$(
        $(#[$doc])*
        ///
        /// It holds a serial number that the actor never uses again, so a stale handle finds nothing.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
        #[repr(C)]
        pub struct $name {
            pub(crate) actor: ActorId,
            pub(crate) serial: $serial,
        }

        crate::fields!($name { actor, serial });

        impl $name {
            /// The actor that it is on.
            pub fn actor(self) -> ActorId {
                self.actor
            }
        }
    )*};
}

handle! {
    /// An instance of a lasting effect.
    EffectHandle(InstanceSerial);
    /// An ability that was granted to an actor.
    AbilityHandle(GrantSerial);
    /// A manual lasting cue.
    CueHandle(CueSerial);
    /// A record in one of the game's [pools](crate::extend::Pool).
    RecordHandle(GameRecordSerial);
}

impl RecordHandle {
    /// Its serial number, which no other record of its actor ever has.
    pub fn serial(self) -> u32 {
        self.serial.number()
    }
}
