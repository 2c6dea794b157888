//! A move's table.

use hitstop_core::def::{Formula, Notify, Query, Step, Window};
use hitstop_core::{Num, definition, keywords};

use super::written::{Written, written};
use super::{Area, Guard, Hit, Presentation, Reaction, TimedArea, TimedVelocity, Velocity};

definition! {
    /// A move: an ability with an input, frames and boxes. Its target is the opponent.
    pub struct Move with written: Written {
        /// What starts it, in numpad notation: `5P`, `j.K`, `236P`, `[4]6P`, `66`, `P+K`, `]P[`.
        /// It may be a list. Without one, only a script or another move starts it.
        val input: String,
        /// The states in which its input starts it; by default the ground, or with `j.` the air.
        set from: Origin,
        /// How often its input can start it in the air before the body lands.
        opt air_uses: u8,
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
        /// The velocity with which a launched defender comes off a wall, once.
        opt wall_bounce: Velocity,
        /// The velocity with which a launched defender comes off the floor, once.
        opt ground_bounce: Velocity,
        /// Whether it can hit a body that is down.
        val otg: bool,
        /// The ticks after which a launched defender can recover; by default it cannot.
        opt air_recovery: u16,
        /// For how many ticks a defender that it knocks down stays down; by default the game's.
        opt down_time: u16,
        /// Changes to the keys of a hit, by the first whose `when` is true.
        list reactions: Reaction,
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
        /// A frame on which it waits.
        opt hold: Hold,
        /// Frames that it plays again and again.
        opt r#loop: Loop,
        /// The move that follows when it has played to its end.
        opt next: String,
        /// Landing ends it, and the body can then do nothing for this many ticks.
        opt landing: u8,
        /// The path along which it carries an opponent that it has hit.
        list carry: Waypoint,
        /// The bodies that it spawns.
        list spawn: Spawn,
        /// The moves that it has its fighter's spawned bodies start.
        list order: Order,
        /// The partner, 1 or 2, who takes the fighter's place on the first active frame.
        opt tag: u8,
        /// The partner, 1 or 2, who comes in on the first active frame to do its `assist`.
        opt assist: u8,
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
        /// Anything for a renderer. It is outside the rules id.
        val presentation: Presentation,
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
        /// A way out of a launch, which waits for the hit's `air_recovery`.
        Recovery = "recovery",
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
        /// A name that the projectiles of several moves share, so that `limit` counts them all.
        opt group: String,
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
        /// The moves that can follow, by name or by kind, or `jump`. A move without an input
        /// that is named here follows by itself.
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

keywords! {
    /// A state from which a move can start.
    pub enum Origin {
        /// Free on the ground, or in a move there that cancels into it.
        Ground = "ground",
        /// Likewise, in the air.
        Air = "air",
        /// In hitstun.
        Hitstun = "hitstun",
        /// In blockstun.
        Blockstun = "blockstun",
        /// In flight after a hit.
        Launched = "launched",
        /// Knocked down.
        Down = "down",
    }
}

definition! {
    /// A frame on which a move waits.
    pub struct Hold {
        /// The frame.
        val frame: u16 = 1u16,
        /// It waits while this is true; by default while the move's input is held.
        opt r#while: Formula,
        /// The most ticks that the frame lasts.
        opt ticks: u16,
    }
}

definition! {
    /// Frames that a move plays again and again. The hits among them can land each time.
    pub struct Loop {
        /// The first and the last frame; by default the active ones.
        opt frames: [u16; 2],
        /// They play again if this is true as they end.
        opt r#while: Formula,
        /// The most times that they play.
        opt times: u16,
    }
}

definition! {
    /// Where a carried body is on one frame, from the feet of the body that carries it.
    pub struct Waypoint {
        /// The frame.
        val frame: u16 = 1u16,
        /// Forward.
        val x: Num,
        /// Upward.
        val y: Num,
    }
}

definition! {
    /// A body that a move spawns.
    pub struct Spawn short body {
        /// Its name in the `body` table.
        val body: String,
        /// The frame; by default the first active one.
        opt frame: u16,
        /// How far ahead it appears.
        val x: Num,
        /// How far up it appears.
        val y: Num,
        /// Its first velocity.
        val velocity: Velocity,
        /// The move that it starts; by default its `entrance`.
        opt r#move: String,
    }
}

definition! {
    /// A move that a fighter's spawned bodies start, unless they are stunned.
    pub struct Order {
        /// Their name in the `body` table.
        val body: String,
        /// Their move.
        val r#move: String,
        /// The frame; by default the first active one.
        opt frame: u16,
    }
}

written!(Move {
    damage, chip, hitstun, blockstun, hitstop, pushback, meter_gain, air_recovery, down_time
} and input);

impl Move {
    /// Each of its inputs: `input`, and the rest of a list.
    pub fn inputs(&self) -> impl Iterator<Item = &str> {
        let is_given = !self.input.is_empty() || self.written.has("input");
        let first = is_given.then_some(&self.input);
        first.into_iter().chain(&self.written.inputs).map(String::as_str)
    }

    /// Adds an input after `input`.
    #[must_use]
    pub fn or_input(mut self, input: impl Into<String>) -> Self {
        self.written.inputs.push(input.into());
        self
    }

    pub(crate) fn respell_inputs(&mut self, respell: impl Fn(&str) -> String) {
        let all = std::iter::once(&mut self.input).chain(&mut self.written.inputs);
        all.for_each(|input| *input = respell(input));
    }

    pub(crate) fn attacks(&self) -> bool {
        let has_box = self.hitbox.is_some() || self.throwbox.is_some();
        has_box || !self.hits.is_empty() || self.projectile.is_some()
    }

    pub(crate) fn last_active(&self) -> u16 {
        self.startup.saturating_add(self.active).saturating_sub(1)
    }

    pub(crate) fn last_frame(&self) -> u16 {
        self.last_active().saturating_add(self.recovery)
    }

    /// The first and the last frame of its `loop`.
    pub(crate) fn looped(&self) -> Option<[u16; 2]> {
        self.r#loop.as_ref().map(|own| own.frames.unwrap_or([self.startup, self.last_active()]))
    }

    /// Whether it can start from a stun.
    pub(crate) fn escapes(&self) -> bool {
        self.from.iter().any(|origin| !matches!(origin, Origin::Ground | Origin::Air))
    }

    /// The keys that its hits take from it.
    pub(crate) fn hit_keys(&self) -> Reaction {
        Reaction {
            damage: Some(self.damage),
            chip: Some(self.chip),
            hitstun: Some(self.hitstun),
            blockstun: Some(self.blockstun),
            hitstop: Some(self.hitstop),
            guard: Some(self.guard),
            pushback: Some(self.pushback),
            launch: self.launch.clone(),
            knockdown: Some(self.knockdown),
            wall_bounce: self.wall_bounce.clone(),
            ground_bounce: self.ground_bounce.clone(),
            otg: Some(self.otg),
            air_recovery: self.air_recovery,
            down_time: self.down_time,
            meter_gain: Some(self.meter_gain),
            on_hit: Some(self.on_hit.clone()),
            on_block: Some(self.on_block.clone()),
            written: self.written.clone(),
            ..Reaction::new()
        }
    }
}
