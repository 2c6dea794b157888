//! What a tick reports.

use std::fmt;

use crate::{
    AbilityId, ActorId, AttributeId, Context, CuePhase, EffectHandle, EffectId, Limit, Num, Tag,
};

/// Something that happened in a [`World`](crate::World). Reading events never changes the state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// An actor came into being.
    #[non_exhaustive]
    Spawned {
        /// The actor.
        actor: ActorId,
    },
    /// An actor was despawned.
    #[non_exhaustive]
    Despawned {
        /// The actor.
        actor: ActorId,
    },
    /// An effect passed every check.
    #[non_exhaustive]
    Applied {
        /// The effect.
        effect: EffectId,
        /// Whom it came from.
        source: ActorId,
        /// Whom it is on.
        target: ActorId,
    },
    /// An effect failed a check.
    #[non_exhaustive]
    Refused {
        /// The effect.
        effect: EffectId,
        /// Whom it came from.
        source: ActorId,
        /// Whom it was for.
        target: ActorId,
        /// The first check that failed.
        reason: Refusal,
    },
    /// An immunity stopped an effect. [`Refused`](Self::Refused) follows.
    #[non_exhaustive]
    Immune {
        /// The effect that was stopped.
        effect: EffectId,
        /// Whom it came from.
        source: ActorId,
        /// Who is immune.
        target: ActorId,
        /// The effect that gives the immunity.
        by: EffectId,
    },
    /// An effect is executing. The changes that it makes follow.
    #[non_exhaustive]
    Executed {
        /// The effect, unless it was assembled at run time.
        effect: Option<EffectId>,
        /// Whom it came from.
        source: ActorId,
        /// Whom it is on.
        target: ActorId,
    },
    /// An instance's stack count changed.
    #[non_exhaustive]
    Stacked {
        /// The effect.
        effect: EffectId,
        /// The instance.
        handle: EffectHandle,
        /// The new count.
        stacks: u32,
    },
    /// An instance was switched off or on again.
    #[non_exhaustive]
    Inhibited {
        /// The effect.
        effect: EffectId,
        /// The instance.
        handle: EffectHandle,
        /// Whether it is now off.
        inhibited: bool,
    },
    /// An instance ended.
    #[non_exhaustive]
    Removed {
        /// The effect.
        effect: EffectId,
        /// The instance.
        handle: EffectHandle,
        /// Whether it ran out, and was not taken off early.
        expired: bool,
    },
    /// An attribute's current value changed.
    #[non_exhaustive]
    AttributeChanged {
        /// Whose.
        actor: ActorId,
        /// The attribute.
        attribute: AttributeId,
        /// The value before.
        old: Num,
        /// The value now.
        new: Num,
    },
    /// The count of an exact tag changed.
    #[non_exhaustive]
    TagChanged {
        /// Whose.
        actor: ActorId,
        /// The tag.
        tag: Tag,
        /// How many times it is now held.
        count: u32,
    },
    /// An ability passed every check.
    #[non_exhaustive]
    AbilityStarted {
        /// The owner.
        actor: ActorId,
        /// The ability.
        ability: AbilityId,
    },
    /// An ability failed a check, at its start or at a manual commit.
    #[non_exhaustive]
    AbilityRefused {
        /// The owner.
        actor: ActorId,
        /// The ability.
        ability: AbilityId,
        /// The first check that failed.
        reason: Refusal,
    },
    /// An ability stopped running. Each start has exactly one of these.
    #[non_exhaustive]
    AbilityEnded {
        /// The owner.
        actor: ActorId,
        /// The ability.
        ability: AbilityId,
        /// Whether it was cut short.
        cancelled: bool,
    },
    /// A gameplay event reached an actor.
    #[non_exhaustive]
    Sent {
        /// Who got it.
        actor: ActorId,
        /// Its tag.
        tag: Tag,
        /// Its magnitude.
        magnitude: Num,
    },
    /// A cue was raised.
    #[non_exhaustive]
    Cue {
        /// Whom it is on.
        target: ActorId,
        /// Its tag.
        tag: Tag,
        /// Its phase.
        phase: CuePhase,
        /// Its place in [`World::cues`](crate::World::cues), which has its parameters.
        index: u32,
    },
    /// Something was skipped, the same way on every machine.
    #[non_exhaustive]
    Fault {
        /// The actor that it happened to, if any.
        actor: Option<ActorId>,
        /// Why.
        fault: Fault,
        /// What ran out, in a `capacity` or a `budget` fault.
        limit: Option<Limit>,
    },
}

/// Why an effect was not applied, or an ability did not start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Refusal {
    /// The target is immune to the effect.
    Immune,
    /// The effect's tag requirements fail.
    Requirements,
    /// The effect's or the ability's condition is false.
    Condition,
    /// The effect's chance did not come up.
    Chance,
    /// The effect's stack is full.
    Overflow,
    /// The ability's tag requirements fail, or it is blocked.
    Tags,
    /// The ability is cooling down.
    Cooldown,
    /// The owner cannot pay for the ability.
    Cost,
    /// The ability is running already.
    Active,
    /// The actor is not there, or does not have the ability.
    Absent,
    /// It was skipped, with a fault event in place of a refusal event.
    Fault(Fault),
    /// The instance that the effect would join refuses its level or its source.
    Stacking,
}

impl Refusal {
    /// The reason as scenarios spell it.
    pub fn word(self) -> &'static str {
        match self {
            Self::Immune => "immune",
            Self::Requirements => "requirements",
            Self::Condition => "condition",
            Self::Chance => "chance",
            Self::Overflow => "overflow",
            Self::Stacking => "stacking",
            Self::Tags => "tags",
            Self::Cooldown => "cooldown",
            Self::Cost => "cost",
            Self::Active => "active",
            Self::Absent => "absent",
            Self::Fault(fault) => fault.word(),
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.word())
    }
}

impl std::error::Error for Refusal {}
impl std::error::Error for Fault {}

impl From<Fault> for Refusal {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

crate::keywords! {
    /// Something that a simulation could not do.
    pub enum Fault {
        /// A division by zero, or an undefined root, logarithm or power, gave 0.
        DivisionByZero = "division_by_zero",
        /// A caller value without a default was not set, and gave 0.
        CallerUnset = "caller_unset",
        /// Applications, abilities or dependencies nested beyond 16, or formed a loop.
        Depth = "depth",
        /// The tick has done too much work.
        Budget = "budget",
        /// A pool is full.
        Capacity = "capacity",
    }
}

/// A message to an actor's abilities: it triggers some, and ends the waits of others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GameplayEvent {
    /// What happened. Whatever listens for an ancestor hears it too.
    pub tag: Tag,
    /// Who caused it.
    pub source: Option<ActorId>,
    /// The target of the abilities that it triggers.
    pub target: Option<ActorId>,
    /// How much.
    pub magnitude: Num,
    /// The circumstances, which those abilities pass on to their effects.
    pub context: Context,
}

impl GameplayEvent {
    /// An event with an empty payload.
    pub fn new(tag: Tag) -> Self {
        Self { tag, source: None, target: None, magnitude: Num::ZERO, context: Context::new() }
    }

    /// Sets [`source`](Self::source).
    #[must_use]
    pub fn with_source(self, source: ActorId) -> Self {
        Self { source: Some(source), ..self }
    }

    /// Sets [`target`](Self::target).
    #[must_use]
    pub fn with_target(self, target: ActorId) -> Self {
        Self { target: Some(target), ..self }
    }

    /// Sets [`magnitude`](Self::magnitude).
    #[must_use]
    pub fn with_magnitude(self, magnitude: impl Into<Num>) -> Self {
        Self { magnitude: magnitude.into(), ..self }
    }

    /// Sets [`context`](Self::context).
    #[must_use]
    pub fn with_context(self, context: Context) -> Self {
        Self { context, ..self }
    }
}
