//! What a `capacity` or a `budget` fault ran out of.

/// What ran out, in a [`Capacity`](crate::Fault::Capacity) or a [`Budget`](crate::Fault::Budget)
/// fault. [`World::describe`](crate::World::describe) puts it in words, with the remedy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// Living actors.
    Actors,
    /// Actors that have despawned and cannot be forgotten yet.
    Despawned,
    /// An actor's effect instances.
    Instances,
    /// The stacks of an instance under `expiry = "each"`.
    Stacks,
    /// An actor's granted abilities.
    Abilities,
    /// An actor's running abilities.
    Running,
    /// The branches of an actor's scripts.
    Tasks,
    /// An actor's manual lasting cues.
    Cues,
    /// The targets that an actor's scripts have found.
    Targets,
    /// The steps or the fuel of a tick.
    Budget,
    /// The events or the cues of a tick.
    Output,
    /// The caller values or extra tags that Rust code can put in a spec or an instance.
    Spec,
    /// The notes of a context.
    Notes,
    /// The count of one loose tag.
    LooseTag,
    /// The serial numbers of the world, or of an actor.
    Serials,
    /// An actor's share of one of the game's pools, numbered in the order of their registration.
    GamePool(u16),
}

impl Limit {
    /// The key of `[game.capacity]` that raises it, if one does.
    pub fn key(self) -> Option<&'static str> {
        Some(match self {
            Self::Actors | Self::Despawned => "actors",
            Self::Instances => "instances",
            Self::Stacks => "stacks",
            Self::Abilities => "abilities",
            Self::Running => "running",
            Self::Tasks => "tasks",
            Self::Cues => "cues",
            Self::Targets => "targets",
            Self::Budget => "budget",
            _ => return None,
        })
    }
}
