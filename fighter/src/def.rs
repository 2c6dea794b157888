//! The kit's tables, as content spells them.
//!
//! `x` is forward from a body's centre and `y` is up from its feet. Speeds are a tick's travel.
//! A move's frames count from 1, and a range of them includes both ends.

use hitstop_core::def::{Formula, Grant, Notify, Query, Step, Window};
use hitstop_core::{Num, definition, keywords};

definition! {
    /// What a fighting game adds to the top of a content set.
    pub struct Tables {
        /// Settings for the whole fight.
        val fighter: Settings,
        /// The characters.
        map character: Character,
    }
}

definition! {
    /// Settings for the whole fight.
    pub struct Settings {
        /// The names of up to 8 buttons, in letters alone.
        list buttons: String,
        /// What opposite directions mean when both are held.
        val opposites: Opposites,
        /// For how many ticks a press can start a move, its own included. Hitstop does not count.
        val buffer: u8 = 5u8,
        /// The most ticks from one step of a motion to the next.
        val motion_window: u8 = 10u8,
        /// For how many ticks a charge must be held.
        val charge: u8 = 40u8,
        /// How many ticks late the second button of a pair may be.
        val pair_window: u8 = 2u8,
        /// For how many ticks a throw can be broken.
        val tech_window: u8 = 8u8,
        /// Count the tick of contact as the first of stun, which makes every advantage one less.
        val stun_includes_contact: bool,
        /// From wall to wall.
        val stage_width: Num = 1200,
        /// The greatest distance between the bodies' centres.
        val max_distance: Num = 700,
        /// The distance between the bodies' centres as a round starts.
        val start_distance: Num = 240,
        /// The speed that sliding and pushback lose each tick.
        val friction: Num = 1,
        /// The ticks of stun that a counter hit adds.
        val counter_stun: u16 = 3u16,
        /// The factor on a counter hit's damage.
        val counter_damage: Num = Num::ratio(6, 5).settle(),
        /// The share of full damage that each earlier hit of a combo takes away.
        val combo_scaling: Num = Num::ratio(1, 10).settle(),
        /// The share of full damage that a hit keeps however long the combo.
        val combo_floor: Num = Num::ratio(3, 10).settle(),
        /// How many more times a launched body can be hit before it lands.
        val juggle_limit: u8 = 3u8,
        /// The velocity of a body that is hit in the air by a move without a `launch`.
        val air_launch: Velocity = Velocity::new().x(3).y(9),
        /// For how many ticks a body stays down.
        val knockdown: u16 = 36u16,
        /// For how many ticks a body cannot be thrown after it gets up.
        val wake_up: u16 = 4u16,
        /// How many rounds win the match.
        val rounds: u8 = 2u8,
        /// The length of a round; 0 is no limit.
        val round_seconds: u16 = 99u16,
        /// The ticks before a round in which nobody can act.
        val intro: u16,
        /// The ticks from the end of a round to the next, or to the result.
        val outro: u16 = 90u16,
    }
}

keywords! {
    /// What opposite directions mean when both are held.
    pub enum Opposites {
        /// Neither counts.
        Neutral = "neutral",
        /// The one pressed later counts; neither, if they were pressed together.
        LastWins = "last_wins",
        /// Up beats down; neither left nor right counts.
        UpWins = "up_wins",
    }
}

definition! {
    /// A character, which is also an actor template of the same name.
    pub struct Character {
        /// Its `MaxHealth`.
        val health: Num = 1000,
        /// Its `MaxMeter`.
        val meter: Num = 100,
        /// The body's width.
        val width: Num = 60,
        /// The body's height.
        val height: Num = 160,
        /// The body's height when crouching.
        val crouch_height: Num = 100,
        /// The speed of walking forward.
        val walk: Num = 4,
        /// The speed of walking back.
        val walk_back: Num = 3,
        /// The velocity of a forward jump.
        val jump: Velocity = Velocity::new().x(5).y(20),
        /// The ticks on the ground before a jump.
        val jump_startup: u8 = 3u8,
        /// The upward speed that it loses each tick in the air.
        val gravity: Num = 1,
        /// Attribute sets beside the kit's own.
        set attributes: String,
        /// Base values that replace the sets' own.
        map initial: Num,
        /// Abilities that are not moves, such as passives.
        list abilities: Grant,
        /// Effects that it applies to itself as the match starts.
        list effects: String,
        /// Its loose tags.
        set tags: String,
        /// Its moves. Each is an ability named `character.move`.
        map r#move: Move,
    }
}

definition! {
    /// A move: an ability with an input, frames and boxes. Its target is the opponent.
    pub struct Move {
        /// What starts it, in numpad notation: `5P`, `j.K`, `236P`, `[4]6P`, `66`, `P+K`, `]P[`.
        val input: String,
        /// What sort of move it is, for cancels and move lists.
        val kind: MoveKind,
        /// Of the moves whose input matches, the highest starts; then the one with the harder input.
        val priority: i16,
        /// The character lacks it until an effect grants it.
        val granted: bool,
        /// The first active frame.
        val startup: u16 = 1u16,
        /// How many frames are active.
        val active: u16 = 1u16,
        /// How many frames follow the active ones.
        val recovery: u16,
        /// Where it strikes on the active frames.
        opt hitbox: Area,
        /// Where it grabs on the active frames.
        opt throwbox: Area,
        /// Several hits in place of one. Each takes what it leaves out from the move.
        list hits: Hit,
        /// What it launches on the first active frame, which hits as the move would.
        opt projectile: Projectile,
        /// The damage of a hit.
        val damage: Num,
        /// The damage when it is blocked.
        val chip: Num,
        /// The ticks of stun on hit.
        val hitstun: u16 = 12u16,
        /// The ticks of stun on block.
        val blockstun: u16 = 9u16,
        /// The ticks for which contact freezes both sides.
        val hitstop: u16 = 8u16,
        /// How it is blocked.
        val guard: Guard,
        /// The speed at which contact pushes the defender away.
        val pushback: Num = 6,
        /// The velocity with which a hit sends the defender into the air.
        opt launch: Velocity,
        /// Whether a hit knocks the defender down.
        val knockdown: bool,
        /// Whether its throw can be broken after it grabs.
        val tech: bool = true,
        /// The meter that a hit gives. A block gives half, and the defender gets half of either.
        val meter_gain: Num,
        /// Effects for a defender that is hit.
        list on_hit: String,
        /// Effects for a defender that blocks.
        list on_block: String,
        /// Where the body can be hit, on the frames that have any.
        list hurtboxes: TimedArea,
        /// Where the body keeps the other out, on the frames that have one.
        list pushboxes: TimedArea,
        /// The body's velocity, by frame.
        list velocity: TimedVelocity,
        /// What cannot touch the body, by frame.
        list invulnerable: Invulnerability,
        /// Strikes and projectiles that the body takes without stun.
        opt armour: Armour,
        /// When other moves can cut it short.
        list cancel: Cancel,
        /// The ticks for which starting it freezes everything but its owner.
        val freeze: u16,
        /// Tags that describe its ability.
        set asset_tags: String,
        /// Tags that the owner holds while it runs.
        set owned_tags: String,
        /// What the owner's tags must satisfy.
        val requires: Query,
        /// A formula that must be true.
        opt condition: Formula,
        /// An instant effect that the owner must be able to pay.
        opt cost: String,
        /// A lasting effect whose granted tags keep the move from starting.
        opt cooldown: String,
        /// Tags added to those that the cooldown grants.
        set cooldown_tags: String,
        /// Caller values for the cost and the cooldown, by tag.
        map set: Formula,
        /// Ranges of frames in which the owner holds tags.
        list windows: Window,
        /// Script steps to run on given frames.
        list notifies: Notify,
        /// Script steps to run once it has ended or been cut short.
        list on_end: Step,
    }
}

keywords! {
    /// What sort of move it is.
    pub enum MoveKind {
        /// A plain attack.
        Normal = "normal",
        /// A plain throw.
        Throw = "throw",
        /// A special move.
        Special = "special",
        /// A super move.
        Super = "super",
        /// A way to get about, such as a dash.
        Movement = "movement",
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

definition! {
    /// A box, by its rear lower corner.
    pub struct Area {
        /// The rear edge.
        val x: Num,
        /// The lower edge.
        val y: Num,
        /// The width.
        val width: Num,
        /// The height.
        val height: Num,
    }
}

definition! {
    /// A box on some of a move's frames.
    pub struct TimedArea {
        /// The first and the last frame; by default the whole move.
        opt frames: [u16; 2],
        /// The rear edge.
        val x: Num,
        /// The lower edge.
        val y: Num,
        /// The width.
        val width: Num,
        /// The height.
        val height: Num,
    }
}

definition! {
    /// A tick's travel.
    pub struct Velocity {
        /// Forward.
        val x: Num,
        /// Upward.
        val y: Num,
    }
}

definition! {
    /// A velocity that a move sets on each of some frames. A part that is left out is left alone.
    pub struct TimedVelocity {
        /// The first and the last frame; by default the whole move.
        opt frames: [u16; 2],
        /// Forward.
        opt x: Num,
        /// Upward.
        opt y: Num,
    }
}

definition! {
    /// One of a move's hits, which lands at most once.
    pub struct Hit {
        /// The first and the last frame, among the active ones; by default all of those.
        opt frames: [u16; 2],
        /// Where it strikes.
        opt hitbox: Area,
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
    }
}

definition! {
    /// Something that a move launches.
    pub struct Projectile {
        /// Where it appears.
        val hitbox: Area,
        /// How it travels.
        val velocity: Velocity,
        /// For how many ticks it travels.
        val lifetime: u16 = 120u16,
        /// How many contacts or clashes it lasts for.
        val hits: u8 = 1u8,
        /// The move cannot start while this many of its projectiles are out.
        val limit: u8 = 1u8,
        /// An effect for a defender that is hit, whose spec is made at launch.
        opt effect: String,
    }
}

definition! {
    /// Frames on which attacks pass through the body.
    pub struct Invulnerability {
        /// The first and the last frame; by default the whole move.
        opt frames: [u16; 2],
        /// Which attacks; by default all.
        set to: AttackClass,
    }
}

keywords! {
    /// A class of attack.
    pub enum AttackClass {
        /// Any hitbox of a body.
        Strike = "strike",
        /// A hitbox of a body that is in the air.
        Air = "air",
        /// A throwbox.
        Throw = "throw",
        /// A projectile.
        Projectile = "projectile",
    }
}

definition! {
    /// Frames on which the body takes damage but no stun.
    pub struct Armour {
        /// The first and the last frame; by default the whole move.
        opt frames: [u16; 2],
        /// How many hits it absorbs.
        val hits: u8 = 1u8,
    }
}

definition! {
    /// Frames on which other moves can cut a move short.
    pub struct Cancel {
        /// The first and the last frame; by default the active ones and the next two.
        opt frames: [u16; 2],
        /// What the move must have done; by default `hit` or `block`.
        set on: Connection,
        /// The moves that can follow, by name or by kind.
        set into: String,
    }
}

keywords! {
    /// What a move has done so far.
    pub enum Connection {
        /// It has touched nothing.
        Whiff = "whiff",
        /// It has hit.
        Hit = "hit",
        /// It was blocked, or absorbed by armour.
        Block = "block",
    }
}
