//! Numbers, state and the gameplay ability system of Hitstop. It has no I/O, clock, thread or float.
//!
//! [Definitions](def) compile to [`Rules`], and a [`World`] plays by them. A game wraps its state in
//! a [`Simulation`], which is all that replays, netplay and the fuzzer need.
//!
//! ```
//! use hitstop_core::def::{Actor, Attribute, Definitions, Effect, Modifier, Op};
//! use hitstop_core::{Behaviour, Num, RulesBuilder, Snapshot, World};
//!
//! let slow = Effect::new().duration("2s").modifiers([Modifier::of("Speed", Op::Compound, "0.7")]);
//! let definitions = Definitions::new()
//!     .attributes("Movement", [("Speed".into(), Attribute::from(600))])
//!     .actor("hero", Actor::new().attributes(["Movement"]))
//!     .effect("slow", slow);
//! let rules = RulesBuilder::new(definitions).with_behaviour(Behaviour::LATEST).build()?;
//! let (speed, slow) = (rules.attribute("Speed").unwrap(), rules.effect("slow").unwrap());
//!
//! let mut world = World::new(&rules, 7);
//! let hero = world.spawn(rules.template("hero").unwrap()).unwrap();
//! let mut before = Snapshot::default();
//! world.save(&mut before);
//!
//! world.advance();
//! world.apply_effect(slow, hero, hero)?;
//! assert_eq!(world.current(hero, speed), Num::from(420));
//!
//! world.restore(&before);
//! assert_eq!(world.current(hero, speed), Num::from(600));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]
#![deny(clippy::float_arithmetic)]

#[cfg(target_endian = "big")]
compile_error!("payloads are hashed as their bytes, so every machine must be little-endian");

mod behaviour;
mod builder;
mod codec;
mod context;
mod cue;
pub mod def;
mod event;
pub mod extend;
mod formula;
mod id;
mod limit;
mod names;
mod num;
mod revisions;
mod rng;
mod rules;
mod serial;
mod sim;
mod spec;
mod spelling;
mod tag;
mod values;
mod world;

pub use behaviour::{Behaviour, Fix};
pub use builder::RulesBuilder;
pub use codec::{DecodeError, Decoder, Difference, Digest, Encoder, Field, NamedState};
pub use context::Context;
pub use cue::{Cue, CueInstance, CuePhase, Dispatcher, Handler, LastingKey};
pub use def::lexer::FormulaError;
pub use event::{Event, Fault, GameplayEvent, Refusal};
pub use id::{
    AbilityHandle, AbilityId, ActorId, AttributeId, CueHandle, EffectHandle, EffectId,
    RecordHandle, Tag, TemplateId,
};
pub use limit::Limit;
pub use num::{Num, ParseNumError, Vec2};
pub use rng::Rng;
pub use rules::tables::MAX_STATE_BYTES;
pub use rules::{Expression, Problem, Problems, Rules, Segment, Severity};
pub use sim::{
    Bot, BuildError, Content, FrameHasher, Input, Mirror, Outcome, Player, Setup, Simulation,
    SimulationExt, view,
};
pub use spec::Spec;
pub use spelling::nearest;
pub use tag::{TagError, TagQuery, TagSet, Tags};
pub(crate) use values::Values;
pub use world::{
    Activation, Cooldown, CueParams, EffectInfo, Evaluation, GrantOptions, Snapshot, Spawn, Which,
    World,
};
