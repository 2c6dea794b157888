//! Numbers, state and the gameplay ability system of Hitstop.

#![forbid(unsafe_code)]
#![deny(clippy::float_arithmetic)]

#[cfg(target_endian = "big")]
compile_error!("payloads are hashed as their bytes, so every machine must be little-endian");

mod codec;
mod context;
mod cue;
pub mod def;
mod formula;
mod id;
mod num;
mod rng;
mod sim;
mod tag;
mod values;

pub use codec::{DecodeError, Decoder, Difference, Digest, Encoder, Field, NamedState};
pub use context::Context;
pub use cue::{Cue, CuePhase, LastingKey};
pub use formula::FormulaError;
pub use id::{AbilityId, ActorId, AttributeId, EffectId, Tag, TemplateId};
pub use num::{Num, ParseNumError, Vec2};
pub use rng::Rng;
pub use sim::{
    Behaviour, Bot, BuildError, Content, FrameHasher, Input, Mirror, Outcome, Player, Setup,
    Simulation, SimulationExt, view,
};
pub use tag::{TagError, TagSet, Tags};
pub use values::Values;

/// The most bytes of state, in memory or encoded.
pub const MAX_STATE_BYTES: usize = 64 << 20;
