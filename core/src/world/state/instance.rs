//! What follows from an instance alone.

use super::records::Instance;
use crate::rules::Tables;
use crate::rules::tables::Modifier;
use crate::spec::{Details, SpecRef, Spill};
use crate::{ActorId, Tag};

impl Instance {
    #[inline]
    pub(crate) fn spec<'a>(&self, details: Option<&'a Details>) -> SpecRef<'a> {
        let Self { effect, source, stacks, level, .. } = *self;
        SpecRef {
            effect,
            source,
            stacks,
            duration: 0,
            level,
            details,
            spill: Spill::Instance(self.serial),
        }
    }

    /// The source that identifies its lasting cues.
    pub(crate) fn cue_source(&self) -> ActorId {
        self.first_source.checked_sub(1).map_or(self.source, ActorId)
    }

    /// Whether one of its lasting cues has this tag and source.
    pub(crate) fn has_cue(&self, rules: &Tables, tag: Tag, source: ActorId) -> bool {
        self.cue_source() == source
            && rules.effects[self.effect.index()].cues.iter().any(|cue| cue.tag == tag)
    }

    pub(crate) fn keep_cue_source(&mut self, first: ActorId) {
        self.first_source = if first == self.source { 0 } else { first.0.wrapping_add(1) };
    }

    /// Whether a modifier's own requirements held at application.
    #[inline]
    pub(crate) fn counts(&self, modifier: &Modifier) -> bool {
        self.closed_gates & modifier.gate == 0
    }
}
