//! The game's own code and data inside the ability system.
//!
//! Code is registered on a [`RulesBuilder`](crate::RulesBuilder) in two stages. The outer closure
//! runs once, when every name is known, and looks up what it needs; a name that the content lacks
//! is a load error. It returns the closure that runs in play. That one is `Fn`, so it has nowhere
//! to keep state but the [`World`], where snapshots and hashes cover it.
//!
//! ```
//! use hitstop_core::def::{Attribute, Definitions, Effect, Execution, Op, Side};
//! use hitstop_core::extend::ExecutionCall;
//! use hitstop_core::{Num, RulesBuilder};
//!
//! let stats = [("Health", 100), ("Armor", 5)].map(|(name, value)| (name.into(), Attribute::from(value)));
//! let strike = Effect::new().executions([Execution::new().call("damage").with("power", 20)]);
//! let mut builder = RulesBuilder::new(Definitions::new().attributes("Stats", stats).effect("strike", strike));
//! builder.execution("damage", |lookup| {
//!     let (health, armor) = (lookup.attribute("Health"), lookup.attribute("Armor"));
//!     let power = lookup.argument("power");
//!     move |call: &mut ExecutionCall| {
//!         let damage = (call.argument(power) - call.current(Side::Target, armor)).max(Num::ZERO);
//!         call.write(Side::Target, health, Op::Add, -damage);
//!     }
//! });
//! builder.build()?;
//! # Ok::<(), hitstop_core::Problems>(())
//! ```

mod data;
mod lookup;
mod registry;

pub use data::{ActorData, Data, Pool, WorldData};
pub(crate) use data::{view, view_mut};
pub use lookup::{Argument, Lookup};
pub(crate) use registry::{Registry, TaskState};

use crate::def::Op;

pub use crate::names::Operand;
pub use crate::world::{Calculation, ExecutionCall, StepCall, Targeting};
use crate::{ActorId, AttributeId, Context, EffectId, Num, Tag, World};

/// What a task does next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Progress {
    /// It has finished, and the script goes on.
    Done,
    /// Run it again after this many ticks of the owner's clock, at least one.
    Sleep(u32),
    /// Run it again when this gameplay event, or a descendant, reaches the owner.
    AwaitEvent(Tag),
}

/// The game's say in how one attribute changes. Every method leaves things alone by default.
pub trait Hooks: Send + Sync + 'static {
    /// Gives the current value to use in place of `value`. It is clamped afterwards.
    fn before_current(&self, _world: &World, _actor: ActorId, value: Num) -> Num {
        value
    }

    /// Gives the base to write in place of `value`. It is clamped afterwards.
    fn before_base(&self, _world: &World, _actor: ActorId, value: Num) -> Num {
        value
    }

    /// Runs before a modifier executes on the attribute. It may alter the change's `op` and
    /// `magnitude`, or return false to veto it.
    fn before_execution(&self, _world: &World, _change: &mut Change) -> bool {
        true
    }

    /// Runs after a modifier has executed on the attribute.
    fn after_execution(&self, _world: &mut World, _change: &Change) {}
}

/// A modifier that is executing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// Its effect, unless that was assembled at run time.
    pub effect: Option<EffectId>,
    /// Whom it comes from.
    pub source: ActorId,
    /// Whom it changes.
    pub target: ActorId,
    /// What it changes.
    pub attribute: AttributeId,
    /// How.
    pub op: Op,
    /// How much, with stacks counted.
    pub magnitude: Num,
    /// The circumstances.
    pub context: Context,
}
