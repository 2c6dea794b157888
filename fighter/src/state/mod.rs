//! What the kit keeps in the world beside the ability system's own state.

mod body;
mod records;
mod round;
mod status;

use hitstop_core::extend::{ActorData, Pool, WorldData};
use hitstop_core::{Num, RulesBuilder, Vec2};

pub(crate) use self::body::{BodyState, Role};
pub(crate) use self::records::{
    Flight, Grip, MAX_AIR_USES, MAX_PROJECTILES, MAX_REFUNDS, ProjectileState, Start,
};
pub use self::round::RoundPhase;
pub(crate) use self::round::{RoundState, Surroundings};
pub use self::status::State;
pub(crate) use self::status::{Acts, StunTags, Stuns};

/// The keys to all of it. A pool takes no bytes in the encoding while it is empty.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Keys {
    pub(crate) body: ActorData<BodyState>,
    pub(crate) round: WorldData<RoundState>,
    pub(crate) surroundings: WorldData<Surroundings>,
    pub(crate) projectiles: Pool<ProjectileState>,
    pub(crate) flights: Pool<Flight>,
    pub(crate) grips: Pool<Grip>,
    pub(crate) starts: Pool<Start>,
    /// The number of a move with `air_uses`, for each use since the body last landed.
    pub(crate) air_uses: Pool<u16>,
}

impl Keys {
    pub(crate) fn new(builder: &mut RulesBuilder) -> Self {
        Self {
            body: builder.actor_data("body"),
            round: builder.world_data("round"),
            surroundings: builder.world_data("surroundings"),
            projectiles: builder.pool("projectile", MAX_PROJECTILES as u16),
            flights: builder.pool("flight", 1),
            grips: builder.pool("grip", 1),
            starts: builder.pool("start", 1),
            air_uses: builder.pool("air use", MAX_AIR_USES as u16),
        }
    }
}

pub(crate) fn mirror(vector: Vec2) -> Vec2 {
    Vec2 { x: -vector.x, y: vector.y }
}

/// A length in a direction.
pub(crate) fn along(direction: i8, length: Num) -> Num {
    if direction < 0 { -length } else { length }
}

/// Which way `to` lies from `from`, or `otherwise` if they are level.
pub(crate) fn direction(from: Num, to: Num, otherwise: i8) -> i8 {
    match to.cmp(&from) as i8 {
        0 => otherwise,
        sign => sign,
    }
}
