//! What a body has only now and then, as records in its actor's pools. All but a projectile are
//! relative to the body's facing.

use bytemuck::{Pod, Zeroable};
use hitstop_core::{AbilityId, ActorId, Num, Spec, Vec2, fields};

/// Each body's share of the projectile pool.
pub(crate) const MAX_PROJECTILES: usize = 8;
/// How many uses of moves with `air_uses` a body can have counted at once.
pub(crate) const MAX_AIR_USES: usize = 64;
/// How many of the attributes that a cost changes are given back when a pair replaces its move.
pub(crate) const MAX_REFUNDS: usize = 8;

/// A projectile, in its owner's share of the pool.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ProjectileState {
    /// Where its owner would stand for the move's hitbox to be where it is.
    pub(crate) origin: Vec2,
    pub(crate) move_number: u16,
    pub(crate) age: u16,
    pub(crate) hitstop: u16,
    pub(crate) hits_left: u8,
    pub(crate) facing: i8,
    /// Both are made at launch. The second is empty unless the projectile has an `effect`.
    pub(crate) damage: Spec,
    pub(crate) effect: Spec,
}

fields!(ProjectileState { origin, move_number, age, hitstop, hits_left, facing, damage, effect });

/// What the hit that launched a body still has in store for it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Flight {
    /// The velocity off a wall, where x is away from it; 0 for no bounce.
    pub(crate) wall_bounce: Vec2,
    /// The velocity off the floor; 0 for no bounce.
    pub(crate) ground_bounce: Vec2,
    /// It counts down to 1, at which the body can recover; 0 if it never can.
    pub(crate) recovery: u32,
    /// For how long it will stay down; 0 for the usual time.
    pub(crate) down_ticks: u32,
}

fields!(Flight { wall_bounce, ground_bounce, recovery, down_ticks });

/// A body's hold on one that it carries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Grip {
    /// Where the victim is from the carrier, and where it will be in `ticks`.
    pub(crate) offset: Vec2,
    pub(crate) goal: Vec2,
    pub(crate) victim: ActorId,
    /// The hold ends with this.
    pub(crate) ability: AbilityId,
    pub(crate) ticks: u16,
}

fields!(Grip { offset, goal, victim, ability, ticks });

/// How the present move began, for as long as a pair of buttons may replace it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Start {
    /// What it took from each of the attributes of its cost.
    pub(crate) paid: [Num; MAX_REFUNDS],
    /// The move that it cut short or 0, and a bit for each of that move's cancels that was open.
    pub(crate) open_cancels: u32,
    pub(crate) earlier_move: u16,
    /// The bit of the state that it started from.
    pub(crate) origin: u16,
}

fields!(Start { paid, open_cancels, earlier_move, origin });
