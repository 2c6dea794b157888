//! Comparing two replays.

use std::collections::BTreeSet;

use hitstop_core::Simulation;

use crate::{Divergence, Playback, Rejection, Replay};

/// How many of each file's stored states are tried for naming the fields.
const STORED_STATES_TRIED: usize = 2;

/// Where two replays differ, within the frames that both have.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diff {
    /// How many frames both have.
    pub common_frames: u32,
    /// The first frame whose inputs differ.
    pub input_frame: Option<u32>,
    /// Where the recorded states first differ.
    pub divergence: Option<Divergence>,
}

impl Diff {
    /// The first frame whose inputs or state differ.
    pub fn frame(&self) -> Option<u32> {
        self.input_frame.into_iter().chain(self.divergence.as_ref().map(|found| found.frame)).min()
    }
}

/// Compares what two replays recorded, and leaves both at any position.
///
/// The fields are those that the recording machines had. If this machine cannot reproduce one of
/// them, as after a desync, they come from the next stored state.
pub fn diff<G: Simulation>(
    here: &mut Playback<G>,
    there: &mut Playback<G>,
) -> Result<Diff, Rejection> {
    let (a, b) = (here.replay(), there.replay());
    let common_frames = a.frames().min(b.frames());
    let input_frame = (0..common_frames).find(|&at| !a.inputs::<u64>(at).eq(b.inputs::<u64>(at)));
    let Some(first) = first_differing_position(a, b)? else {
        return Ok(Diff { common_frames, input_frame, divergence: None });
    };
    let mut found = match first.checked_sub(1) {
        Some(frame) => Divergence::new(frame, format!("the states first differ at frame {frame}")),
        None => Divergence::at_start(),
    };
    let mut candidates = BTreeSet::from([first]);
    for replay in [a, b] {
        let later = replay.stored_positions().filter(|at| (first..=common_frames).contains(at));
        candidates.extend(later.take(STORED_STATES_TRIED));
    }
    for position in candidates {
        if let Some(ours) = here.recorded_state(position)?
            && let Some(theirs) = there.recorded_state(position)?
        {
            (found.fields_position, found.fields) = (Some(position), ours.diff(&theirs));
            break;
        }
    }
    Ok(Diff { common_frames, input_frame, divergence: Some(found) })
}

fn first_differing_position(a: &Replay, b: &Replay) -> Result<Option<u32>, Rejection> {
    if a.stored_state(0)? != b.stored_state(0)? {
        return Ok(Some(0));
    }
    let frame = (0..a.frames().min(b.frames())).find(|&at| a.short_hash(at) != b.short_hash(at));
    let ends_differ = a.frames() == b.frames()
        && a.final_hash().zip(b.final_hash()).is_some_and(|(ours, theirs)| ours != theirs);
    Ok(frame.map(|frame| frame + 1).or(ends_differ.then_some(a.frames())))
}
