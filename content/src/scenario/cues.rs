//! The cues that a step expects.

use hitstop_core::{ActorId, Cue, CuePhase, Num, Problem, Segment, Tag, Tags, definition};

definition! {
    /// A cue that must be raised, in the step's action or on the way to its tick.
    pub(crate) struct ExpectedCue short tag {
        /// Its tag, or an ancestor of that.
        val tag: String,
        /// The actor that it must be on.
        opt on: String,
        /// The magnitude that it must have.
        opt magnitude: Num,
        /// Exactly how many there must be, which may be 0; by default at least one.
        opt count: u32,
    }
}

/// An [`ExpectedCue`] with its names resolved. The actor is an index of the plan's.
pub(super) struct PlannedCue {
    pub(super) tag: Tag,
    pub(super) on: Option<usize>,
    pub(super) magnitude: Option<Num>,
    pub(super) count: Option<u32>,
}

/// The one-shots and the starts of lasting cues that a step has raised, and how often each.
#[derive(Default)]
pub(super) struct Raised(std::collections::BTreeMap<(Tag, ActorId, Num), u32>);

impl Raised {
    pub(super) fn add(&mut self, cues: &[Cue]) {
        for cue in
            cues.iter().filter(|cue| matches!(cue.phase, CuePhase::Executed | CuePhase::Active))
        {
            *self.0.entry((cue.tag, cue.target, cue.magnitude)).or_default() += 1;
        }
    }

    /// The first expectation that fails, and what was raised. The path starts at the step.
    pub(super) fn check(
        &self,
        expected: &[PlannedCue],
        tags: &Tags,
        (actors, names): (&[ActorId], &[String]),
    ) -> Option<(Problem, Vec<String>)> {
        const MAX_NOTES: usize = 8;
        let unmet = |(place, cue): (usize, &PlannedCue)| {
            let matching = self.0.iter().filter(|&(&(tag, on, magnitude), _)| {
                tags.satisfies(tag, cue.tag)
                    && cue.on.is_none_or(|actor| actors[actor] == on)
                    && cue.magnitude.is_none_or(|wanted| wanted.settle() == magnitude.settle())
            });
            let cause = match (matching.map(|(_, count)| count).sum::<u32>(), cue.count) {
                (0, None) => "this step raised no such cue".to_owned(),
                (found, Some(wanted)) if found != wanted => {
                    format!("this step raised {found} of this cue, not {wanted}")
                }
                _ => return None,
            };
            Some(Problem::error([Segment::from("expect_cues"), place.into()], cause))
        };
        let problem = expected.iter().enumerate().find_map(unmet)?;
        let note = |(&(tag, on, magnitude), count): (&(Tag, ActorId, Num), &u32)| {
            let name =
                actors.iter().position(|&actor| actor == on).map_or("another", |it| &names[it]);
            format!("it raised {count} of {} on {name}, with magnitude {magnitude}", tags.name(tag))
        };
        Some((problem, self.0.iter().take(MAX_NOTES).map(note).collect()))
    }
}
