//! What a hit does, and the reactions that change it.

use hitstop_core::def::Formula;
use hitstop_core::{Num, definition, keywords};

use super::written::{Written, written};
use super::{Area, Velocity};

/// Declares a table that has some keys of its own, and then any of the keys of a hit.
macro_rules! with_hit_keys {
    ($(#[doc = $doc:literal])* $name:ident { $($own:tt)* }) => {
        definition! {
            $(#[doc = $doc])*
            pub struct $name with written: Written {
                $($own)*
                /// The damage of a hit.
                opt damage: Num,
                /// The damage when it is blocked.
                opt chip: Num,
                /// The ticks of stun on hit.
                opt hitstun: u16,
                /// The ticks of stun on block.
                opt blockstun: u16,
                /// The ticks for which contact freezes both sides.
                opt hitstop: u16,
                /// How it is blocked.
                opt guard: Guard,
                /// The speed at which contact pushes the defender away.
                opt pushback: Num,
                /// The velocity with which a hit sends the defender into the air.
                opt launch: Velocity,
                /// Whether a hit knocks the defender down.
                opt knockdown: bool,
                /// Effects for a defender that is hit.
                opt on_hit: Vec<String>,
                /// Effects for a defender that blocks.
                opt on_block: Vec<String>,
                /// The velocity with which a launched defender comes off a wall, once.
                opt wall_bounce: Velocity,
                /// The velocity with which a launched defender comes off the floor, once.
                opt ground_bounce: Velocity,
                /// Whether it can hit a body that is down.
                opt otg: bool,
                /// The ticks after which a launched defender can recover.
                opt air_recovery: u16,
                /// For how many ticks a defender that it knocks down stays down.
                opt down_time: u16,
                /// The meter that a hit gives.
                opt meter_gain: Num,
            }
        }

        written!($name {
            damage, chip, hitstun, blockstun, hitstop, pushback, meter_gain, air_recovery, down_time
        });
    };
}

with_hit_keys! {
    /// One of a move's hits, which lands at most once.
    Hit {
        /// The first and the last frame, among the active ones; by default all of those.
        opt frames: [u16; 2],
        /// Where it strikes.
        opt hitbox: Area,
        /// Changes to its keys, by the first whose `when` is true.
        opt reactions: Vec<Reaction>,
    }
}

with_hit_keys! {
    /// Keys that replace a hit's own. In its formulas `target` is the defender.
    Reaction {
        /// When it applies; by default always.
        opt when: Formula,
        /// What comes of the contact, whatever the defender is doing.
        opt impact: Response,
    }
}

impl Hit {
    /// The keys that it gives itself.
    pub(crate) fn hit_keys(&self) -> Reaction {
        let own = self.clone();
        Reaction {
            damage: own.damage,
            chip: own.chip,
            hitstun: own.hitstun,
            blockstun: own.blockstun,
            hitstop: own.hitstop,
            guard: own.guard,
            pushback: own.pushback,
            launch: own.launch,
            knockdown: own.knockdown,
            on_hit: own.on_hit,
            on_block: own.on_block,
            wall_bounce: own.wall_bounce,
            ground_bounce: own.ground_bounce,
            otg: own.otg,
            air_recovery: own.air_recovery,
            down_time: own.down_time,
            meter_gain: own.meter_gain,
            written: own.written,
            ..Reaction::new()
        }
    }
}

keywords! {
    /// What a reaction makes of a contact.
    pub enum Response {
        /// A plain hit, through any guard or armour.
        Hit = "hit",
        /// A counter hit.
        Counter = "counter",
        /// A block.
        Block = "block",
        /// The damage and the hitstop, but no stun.
        Armour = "armour",
        /// The hitstop alone.
        Parry = "parry",
        /// A parry that sends a projectile back as the defender's own.
        Reflect = "reflect",
        /// No contact at all.
        Miss = "miss",
    }
}

keywords! {
    /// How an attack is blocked.
    pub enum Guard {
        /// Standing or crouching.
        High = "high",
        /// Crouching only.
        Low = "low",
        /// Standing only.
        Overhead = "overhead",
        /// Not at all.
        Unblockable = "unblockable",
    }
}
