use super::{Formula, Query, Step};
use crate::{Num, definition, keywords};

definition! {
    /// Something that an actor can do. In its formulas `source` is the owner.
    pub struct Ability {
        /// Tags that describe the ability itself.
        set asset_tags: String,
        /// What the owner's tags must satisfy.
        val requires: Query,
        /// What the tags of a triggering event's source must satisfy.
        val source_requires: Query,
        /// What the target's tags must satisfy, when a target is given.
        val target_requires: Query,
        /// A formula that must be true.
        opt condition: Formula,
        /// Tags that the owner holds while it runs.
        set owned_tags: String,
        /// Running abilities, by asset tag, that it cancels as it starts; never itself.
        set cancels: String,
        /// Abilities, by asset tag, that cannot start while it runs.
        set blocks: String,
        /// An instant effect that the owner must be able to pay.
        opt cost: String,
        /// A lasting effect whose granted tags keep the ability from starting.
        opt cooldown: String,
        /// Tags added to those that the cooldown grants.
        set cooldown_tags: String,
        /// Further cooldowns, such as one that all abilities share. Each keeps it from starting.
        list cooldowns: String,
        /// How many instances of `cooldown` it takes to keep it from starting.
        opt charges: Formula,
        /// With `charges`: how spent ones come back.
        val recharge: Recharge,
        /// When cooldown and cost are applied.
        val commit: Commit,
        /// Caller values for the cost and the cooldown, by tag, read once before the checks.
        map set: Formula,
        /// A data-table row. Its columns that are named as tags are caller values for the cost,
        /// the cooldown and the script's effects.
        opt row: String,
        /// The input bit that starts it, from 0 to 63.
        opt input: u8,
        /// Start it as soon as it is granted.
        val start_on_grant: bool,
        /// What else starts it.
        list triggers: Trigger,
        /// How many can run at once, and how long variables last.
        val instancing: Instancing,
        /// Starting it while it runs cancels the earlier run and is not refused.
        val retrigger: bool,
        /// The script's variables, with their first values.
        map variables: Num,
        /// What it does. Running off the end ends the ability.
        list script: Step,
        /// Steps to run once it has ended or been cancelled. They cannot wait.
        list on_end: Step,
    }
}

keywords! {
    /// How an ability's spent charges come back.
    pub enum Recharge {
        /// Each one's cooldown begins when that of the one before has ended.
        InTurn = "in_turn",
        /// Each one's cooldown begins as it is spent.
        Together = "together",
    }
}

keywords! {
    /// When an ability's cooldown and cost are applied.
    pub enum Commit {
        /// As it starts.
        Auto = "auto",
        /// At a `commit` step, which checks both again.
        Manual = "manual",
    }
}

keywords! {
    /// How many runs of an ability an actor can have, and how long its variables last.
    pub enum Instancing {
        /// One at a time, and variables last from one run to the next.
        PerActor = "per_actor",
        /// Any number, each with fresh variables.
        PerExecution = "per_execution",
        /// One at a time, with no variables.
        Stateless = "stateless",
    }
}

definition! {
    /// What starts an ability. It has exactly one key.
    pub struct Trigger {
        /// A gameplay event with this tag or a descendant.
        opt event: String,
        /// The owner gains this tag.
        opt tag_gained: String,
        /// The owner has this tag. Losing it cancels the ability.
        opt tag_present: String,
    }
}
