//! An effect that is ready to apply.

use bytemuck::{Pod, Zeroable};

use crate::codec::sparse_fields;
use crate::formula::MAX_CAPTURES;
use crate::serial::InstanceSerial;
use crate::values::ExtraTags;
use crate::{ActorId, Context, EffectId, Num, Tag, Values};

/// An effect with its source, level, context and values, made by [`World::spec`](crate::World::spec).
///
/// It is plain data: a projectile can carry one across ticks and rollbacks. It has room for seven
/// caller values and seven extra tags of each kind; a spec that was given more is refused with a
/// `capacity` fault.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Spec {
    pub(crate) effect: EffectId,
    pub(crate) overfull: u16,
    pub(crate) source: ActorId,
    pub(crate) stacks: u32,
    /// Replaces the effect's own duration, unless it is 0.
    pub(crate) duration: u32,
    pub(crate) level: Num,
    pub(crate) details: Details,
}

sparse_fields!(Spec { effect, source, stacks, level, details, duration, overfull });

/// The large part of a spec, which most applications leave empty and then never store.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Details {
    pub(crate) values: Values,
    pub(crate) context: Context,
    pub(crate) captures: [Num; MAX_CAPTURES],
    pub(crate) asset_tags: ExtraTags,
    pub(crate) granted_tags: ExtraTags,
}

sparse_fields!(Details { values, context, captures, asset_tags, granted_tags });

impl Details {
    pub(crate) const EMPTY: &'static Self = &bytemuck::zeroed();

    /// `None` if it is empty.
    pub(crate) fn some(&self) -> Option<&Self> {
        (bytemuck::bytes_of(self) != bytemuck::bytes_of(Self::EMPTY)).then_some(self)
    }
}

impl Spec {
    /// Sets the level, which is 1 at first.
    #[must_use]
    pub fn with_level(self, level: impl Into<Num>) -> Self {
        Self { level: level.into(), ..self }
    }

    /// Sets how many stacks it adds, at least 1. An effect without stacking ignores this.
    #[must_use]
    pub fn with_stacks(self, stacks: u32) -> Self {
        Self { stacks, ..self }
    }

    /// Replaces a lasting effect's duration. It is at least 1.
    #[must_use]
    pub fn with_duration(self, ticks: u32) -> Self {
        Self { duration: ticks.clamp(1, i32::MAX as u32), ..self }
    }

    /// Sets the circumstances.
    #[must_use]
    pub fn with_context(mut self, context: Context) -> Self {
        self.details.context = context;
        self
    }

    /// Sets a caller value.
    #[must_use]
    pub fn with_value(mut self, tag: Tag, value: impl Into<Num>) -> Self {
        self.overfull |= u16::from(!self.details.values.set(tag, value.into()));
        self
    }

    /// Adds to the effect's asset tags.
    #[must_use]
    pub fn with_asset_tag(mut self, tag: Tag) -> Self {
        self.overfull |= u16::from(!self.details.asset_tags.insert(tag));
        self
    }

    /// Adds to a lasting effect's granted tags.
    #[must_use]
    pub fn with_granted_tag(mut self, tag: Tag) -> Self {
        self.overfull |= u16::from(!self.details.granted_tags.insert(tag));
        self
    }

    /// The effect.
    pub fn effect(&self) -> EffectId {
        self.effect
    }

    /// Whom it comes from.
    pub fn source(&self) -> ActorId {
        self.source
    }

    /// The level.
    pub fn level(&self) -> Num {
        self.level
    }

    /// The circumstances.
    pub fn context(&self) -> &Context {
        &self.details.context
    }

    /// A caller value, if it is set.
    pub fn value(&self, tag: Tag) -> Option<Num> {
        self.details.values.get(tag)
    }
}

/// Where to find the caller values that a spec has no room for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Spill {
    None,
    /// They belong to an application or an execution in progress.
    Pending(u32),
    /// They belong to this instance, if it has any.
    Instance(InstanceSerial),
}

/// A spec as the engine passes it around, without copying or building its details.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SpecRef<'a> {
    pub(crate) effect: EffectId,
    pub(crate) source: ActorId,
    pub(crate) stacks: u32,
    pub(crate) duration: u32,
    pub(crate) level: Num,
    pub(crate) details: Option<&'a Details>,
    pub(crate) spill: Spill,
}

impl<'a> SpecRef<'a> {
    pub(crate) fn of(spec: &'a Spec) -> Self {
        let Spec { effect, source, duration, level, .. } = *spec;
        let stacks = spec.stacks.clamp(1, i32::MAX as u32);
        Self {
            effect,
            source,
            stacks,
            duration,
            level,
            details: spec.details.some(),
            spill: Spill::None,
        }
    }

    #[inline]
    pub(crate) fn details(&self) -> &'a Details {
        self.details.unwrap_or(Details::EMPTY)
    }
}
