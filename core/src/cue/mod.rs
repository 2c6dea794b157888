//! Output for sound and pictures. Nothing that handles a cue can reach the state.

mod dispatcher;

pub use dispatcher::{CueInstance, Dispatcher, Handler};

use crate::{ActorId, Context, Num, Tag, TagSet};

/// Something to show or sound.
///
/// Under rollback a cue is known by its tick, tag, source and target, and its place among the
/// cues that share those. A lasting cue is known by its [`LastingKey`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cue {
    /// What to show: a tag under `GameplayCue`.
    pub tag: Tag,
    /// Whether it is a one-shot, or which part of a lasting cue's life this is.
    pub phase: CuePhase,
    /// The game's tick when it was raised.
    pub tick: u32,
    /// Who caused it.
    pub source: Option<ActorId>,
    /// Whom it is on.
    pub target: ActorId,
    /// Tells apart lasting cues with the same tag, source and target: the oldest is 0.
    pub ordinal: u32,
    /// Whether to hold it back until its frame is final, as for a KO.
    pub final_only: bool,
    /// How much, such as the change to an attribute.
    pub magnitude: Num,
    /// The level's place in the cue's level range, from 0 to 1.
    pub normalized: Num,
    /// The effect's level. The ability's is in the context.
    pub level: Num,
    /// The effect's stack count.
    pub stacks: u32,
    /// Whether it is a lasting cue that is told when it [changes](Self::is_change_from).
    pub updates: bool,
    /// The source's tags.
    pub source_tags: TagSet,
    /// The target's tags.
    pub target_tags: TagSet,
    /// The location, the normal and the rest of the circumstances.
    pub context: Context,
}

/// The part of a cue's life.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(clippy::exhaustive_enums, reason = "handlers must cover a cue's whole life")]
pub enum CuePhase {
    /// A one-shot.
    Executed,
    /// A lasting cue has just started. One that is first seen later skips this.
    Active,
    /// A lasting cue is there. It comes once, however the cue was first seen, and then for each
    /// change to a cue that [updates](Cue::updates).
    WhileActive,
    /// A lasting cue is over.
    Removed,
}

/// What makes a lasting cue the same one from frame to frame, and across a rollback.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LastingKey(Tag, Option<ActorId>, ActorId, u32);

impl Cue {
    /// A one-shot at level 1, with no source and no parameters.
    pub fn new(tag: Tag, tick: u32, target: ActorId) -> Self {
        Self {
            tag,
            phase: CuePhase::Executed,
            tick,
            source: None,
            target,
            ordinal: 0,
            final_only: false,
            magnitude: Num::ZERO,
            normalized: Num::ONE,
            level: Num::ONE,
            stacks: 1,
            updates: false,
            source_tags: TagSet::default(),
            target_tags: TagSet::default(),
            context: Context::new(),
        }
    }

    /// The same cue in another phase.
    #[must_use]
    pub fn in_phase(self, phase: CuePhase) -> Self {
        Self { phase, ..self }
    }

    /// Whether it [updates](Self::updates), and has other stacks, another level or another magnitude
    /// than it had as `earlier`.
    pub fn is_change_from(&self, earlier: &Self) -> bool {
        let measures = |cue: &Self| (cue.stacks, cue.level, cue.magnitude);
        self.updates && measures(self) != measures(earlier)
    }

    /// Its identity as a lasting cue: tag, source, target and ordinal.
    pub fn lasting_key(&self) -> LastingKey {
        LastingKey(self.tag, self.source, self.target, self.ordinal)
    }
}
