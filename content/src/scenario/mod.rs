//! Tests that designers write as data.

mod cues;
mod plan;
mod run;
mod stage;

use hitstop_core::def::Formula;
use hitstop_core::{Fault, Num, definition, keywords};

pub(crate) use plan::Plan;
pub(crate) use run::{Failure, run};
pub use stage::Stage;

use self::cues::ExpectedCue;
use crate::Keys;
use crate::document::{Reader, keys_of};
use crate::tree::Node;

definition! {
    /// A test of the content.
    pub(crate) struct Header {
        /// What it shows.
        val name: String,
        /// The actors, by name. They spawn in name order.
        map actors: ScenarioActor,
        /// Seeds the random draws.
        val seed: u64,
    }
}

definition! {
    /// An actor of a scenario.
    pub(crate) struct ScenarioActor short template {
        /// Its template.
        val template: String,
        /// Base values that replace the template's.
        map initial: Num,
        /// Its level; by default the template's.
        opt level: Num,
    }
}

definition! {
    /// Moves to a tick, takes at most one action, and then tests `expect`.
    pub(crate) struct ScenarioStep {
        /// A tick or a time; by default the previous step's.
        opt at: Formula,
        /// Action: apply this effect to `target`. Options: `source`, `level`, `stacks`, `set`.
        opt apply: String,
        /// Action: remove the oldest instance of this effect from `target`. Option: `stacks`.
        opt remove: String,
        /// Action: start this ability of `source`. Options: `target`, `level`.
        opt activate: String,
        /// Action: send this gameplay event to `target`. Options: `source`, `magnitude`.
        opt send: String,
        /// Action: press this input bit of `source`. Option: `target`.
        opt press: u8,
        /// Action: release this input bit of `source`.
        opt release: u8,
        /// The actor that acts.
        opt source: String,
        /// The actor that is acted on.
        opt target: String,
        /// The effect's or the ability's level.
        opt level: Num,
        /// How many stacks to apply or remove.
        opt stacks: u32,
        /// Caller values, by tag: numbers or times.
        map set: Formula,
        /// The event's magnitude.
        opt magnitude: Num,
        /// The reason for which the action must be refused.
        opt refused: Reason,
        /// The fault that must occur, in the action or on the way to its tick.
        opt fault: Fault,
        /// A formula over the actors' names that must be true.
        opt expect: Formula,
        /// The cues that must be raised, in the action or on the way to its tick.
        list expect_cues: ExpectedCue,
    }
}

keywords! {
    /// Why an action is refused.
    pub(crate) enum Reason {
        /// The target is immune.
        Immune = "immune",
        /// The effect's tag requirements fail.
        Requirements = "requirements",
        /// The condition is false.
        Condition = "condition",
        /// The chance did not come up.
        Chance = "chance",
        /// The stack is full.
        Overflow = "overflow",
        /// The instance that the effect would join refuses its level or its source.
        Stacking = "stacking",
        /// The ability's tag requirements fail, or it is blocked.
        Tags = "tags",
        /// The ability is cooling down.
        Cooldown = "cooldown",
        /// The owner cannot pay.
        Cost = "cost",
        /// The ability is running already.
        Active = "active",
        /// The actor does not have the ability.
        Absent = "absent",
    }
}

/// A scenario as it is written, with a game's options `O` and actions `A`.
pub(crate) struct Written<O, A> {
    pub(crate) header: Header,
    pub(crate) options: O,
    pub(crate) steps: Vec<(ScenarioStep, Option<A>)>,
}

impl<O: Keys, A: Keys> Written<O, A> {
    pub(crate) fn read(reader: &Reader<'_>, node: &Node) -> Option<Self> {
        let keys = [keys_of::<Header>(), keys_of::<O>(), &["steps"]].concat();
        let (header, options) = (reader.read(node, &keys)?, reader.read(node, &keys)?);
        let keys = [keys_of::<ScenarioStep>(), keys_of::<A>()].concat();
        let step = |node: &Node| {
            let (step, action) = (reader.read(node, &keys)?, reader.read(node, &keys)?);
            Some((step, keys_of::<A>().iter().any(|key| node.get(key).is_some()).then_some(action)))
        };
        let steps = reader.list(node, "steps").filter_map(step).collect();
        Some(Self { header, options, steps })
    }
}
