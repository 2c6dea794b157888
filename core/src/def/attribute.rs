use super::Formula;
use crate::{Num, definition, keywords};

definition! {
    /// A number on an actor, with a base value and a current one.
    pub struct Attribute short initial {
        /// The base value at first.
        val initial: Num,
        /// The least value: a number, or another attribute's name.
        opt min: Formula,
        /// The greatest value: a number, or another attribute's name.
        opt max: Formula,
        /// What the base does when `max` moves.
        val on_max_change: OnMaxChange,
        /// Makes this a meta attribute: it rests at 0, and what is written to it is taken from
        /// each of these in turn.
        list drains: String,
        /// Of the held modifiers that lower it, count only the strongest in each channel.
        val strongest_only: bool,
        /// Reactions to its current value crossing a line.
        list thresholds: Threshold,
    }
}

impl From<i32> for Attribute {
    fn from(initial: i32) -> Self {
        Self::new().initial(initial)
    }
}

keywords! {
    /// What an attribute's base does when its `max` moves.
    pub enum OnMaxChange {
        /// It is only clamped.
        Clamp = "clamp",
        /// It is scaled by new max / old max.
        KeepRatio = "keep_ratio",
    }
}

definition! {
    /// A reaction, once for each crossing. Its source is whoever caused the change.
    pub struct Threshold {
        /// React when the value comes down to this or below.
        opt falls_to: Num,
        /// React when the value comes up to this or above.
        opt rises_to: Num,
        /// Effects to apply to the actor.
        list apply: String,
        /// A gameplay event to send to the actor, with the new value as its magnitude.
        opt send: String,
    }
}
