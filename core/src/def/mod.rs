//! Definitions, as content spells them. Each struct is a TOML table with the same keys, so whatever
//! content can say, Rust can say too. A [`RulesBuilder`](crate::RulesBuilder) checks and compiles them.
//!
//! ```
//! use hitstop_core::def::{Effect, Modifier, Op};
//!
//! let poison = Effect::new()
//!     .duration("10s")
//!     .period("2s")
//!     .modifiers([Modifier::of("Health", Op::Add, -15)]);
//! assert_eq!(poison.modifiers.len(), 1);
//! ```

mod ability;
mod attribute;
mod effect;
mod formula;
mod game;
pub(crate) mod lexer;
mod macros;
mod meaning;
mod script;
#[doc(hidden)]
#[allow(missing_docs)]
pub mod support;

pub use ability::{Ability, Commit, Instancing, Recharge, Trigger};
pub use attribute::{Attribute, OnMaxChange, Threshold};
pub use effect::{
    CalculationStep, Clock, Effect, EffectCue, Execution, Expiry, FollowOn, Grant, Immunity,
    Modifier, OnEffectEnd, OnUninhibit, Op, Overflow, Replaces, ScopedModifier, SentEvent, Side,
    StackBy, StackDuration, StackLevel, StackPeriod, StackSource, StackThreshold, Stacking,
};
pub use formula::Formula;
pub use game::{Actor, Capacity, Curve, Definitions, Game, Interpolation, Multiply, Query};
pub use meaning::{Fingerprint, Meaning};
pub(crate) use meaning::{Path, Resolutions, Text};
pub use script::{InputEdge, Notify, Step, Timeline, Whom, Window};
