//! The top of a content set, and the small tables that stand by themselves.

use std::collections::BTreeMap;

use super::{Ability, Attribute, Effect, Grant};
use crate::{Num, definition, keywords};

definition! {
    /// A whole content set.
    pub struct Definitions {
        /// Settings for the whole game.
        val game: Game,
        /// Declared tags. `A.B` declares `A` too, and case is ignored.
        set tags: String,
        /// Attribute sets, each a table of attributes.
        map attributes: BTreeMap<String, Attribute>,
        /// Actor templates.
        map actor: Actor,
        /// Curves. Case is ignored in their names.
        map curve: Curve,
        /// Data-table rows, each a table of numbers by column. Case is ignored in both names.
        map row: BTreeMap<String, Num>,
        /// Effects.
        map effect: Effect,
        /// Abilities.
        map ability: Ability,
    }
}

definition! {
    /// Settings for the whole game.
    pub struct Game {
        /// Ticks a second, from 1 to 1,000.
        val tick_rate: u32 = 60u32,
        /// How held `multiply` and `divide` modifiers combine.
        val multiply: Multiply,
        /// In the plain arena, each player's actor template.
        list players: String,
        /// Cues, with their descendants, that are held back until their frame is final.
        set final_only: String,
        /// The sizes of the pools.
        val capacity: Capacity,
        /// The behaviour version to keep playing under. Without it, content takes the latest.
        opt behaviour: u32,
    }
}

keywords! {
    /// How held `multiply` and `divide` modifiers combine.
    pub enum Multiply {
        /// Their offsets from 1 add up: two of 1.5 give 2, and two of 0.5 give 0.
        Sum = "sum",
        /// They multiply: two of 1.5 give 2.25.
        Product = "product",
    }
}

definition! {
    /// The sizes of the pools. What does not fit is skipped with a `capacity` fault.
    pub struct Capacity {
        /// Actors at once.
        val actors: u32 = 256u32,
        /// Effect instances on each actor.
        val instances: u32 = 64u32,
        /// Stacks of one instance under `expiry = "each"`.
        val stacks: u32 = 16u32,
        /// Abilities granted to each actor.
        val abilities: u32 = 128u32,
        /// Running abilities on each actor.
        val running: u32 = 32u32,
        /// Branches of scripts on each actor: one for each running ability, and one for each
        /// branch of a `together` or a `race`.
        val tasks: u32 = 64u32,
        /// Manual lasting cues on each actor.
        val cues: u32 = 16u32,
        /// Targets that each actor's scripts have found and still hold. Behaviour 1 has 16 for each
        /// running ability.
        val targets: u32 = 256u32,
        /// Caller values that a script or an ability's row gives one effect.
        val caller_values: u32 = 32u32,
        /// Variables of one ability.
        val variables: u32 = 64u32,
        /// Items in one list of a definition, such as a script's steps.
        val list: u32 = 256u32,
        /// Declared tags.
        val tags: u32 = 4096u32,
        /// Applications and script steps in a tick, before the 100 that each actor adds.
        val budget: u32 = 10_000u32,
    }
}

definition! {
    /// What an actor starts with.
    pub struct Actor {
        /// Its attribute sets.
        set attributes: String,
        /// Base values that replace the sets' own.
        map initial: Num,
        /// Its abilities.
        list abilities: Grant,
        /// Effects that it applies to itself as it spawns.
        list effects: String,
        /// Its loose tags.
        set tags: String,
        /// Its level, which its abilities and starting effects take.
        val level: Num = 1,
        /// Whether it raises no cues.
        val suppress_cues: bool,
    }
}

definition! {
    /// A value for each level, flat beyond the first and last keys.
    pub struct Curve {
        /// Pairs of level and value, with rising levels.
        list keys: [Num; 2],
        /// What lies between two keys.
        val interpolation: Interpolation,
    }
}

keywords! {
    /// What lies between two keys of a curve.
    pub enum Interpolation {
        /// A straight line.
        Linear = "linear",
        /// The earlier key's value.
        Step = "step",
    }
}

definition! {
    /// A test of tags. Every part that is given must hold, so the empty query always does.
    pub struct Query short tag {
        /// This tag is held.
        opt tag: String,
        /// Each of these holds.
        set all: Query,
        /// At least one of these holds.
        opt_set any: Query,
        /// None of these holds.
        set none: Query,
        /// Here and in nested queries, a descendant does not count as its ancestor.
        val exact: bool,
    }
}

impl Query {
    /// Holds if at least one of `parts` does.
    pub fn any_of(parts: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self::new().any(parts.into_iter().map(Into::into).collect::<Vec<_>>())
    }
}

impl From<&str> for Query {
    fn from(tag: &str) -> Self {
        Self::new().tag(tag)
    }
}
