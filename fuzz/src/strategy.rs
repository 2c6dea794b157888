//! [proptest](https://docs.rs/proptest/1) strategies for a game's own properties.
//!
//! Inputs shrink towards fewer frames and fewer buttons, and cases also towards fewer rollbacks.

use std::ops::RangeInclusive;

use hitstop_core::{Input, Setup, Simulation};
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;

use crate::Case;
use crate::case::{Frame, Rollback, Target, typed};

/// The longest that a row of inputs is held.
const HOLD_FRAMES: RangeInclusive<usize> = 1..=12;
const ROLLBACK_DEPTH: RangeInclusive<usize> = 0..=8;

/// One input: nothing, one button, a chord, or any bits.
pub fn input<I: Input>() -> impl Strategy<Value = I> + Clone {
    bits::<I>().prop_map(I::from_bits)
}

/// Up to `max_frames` frames of inputs, tapped and held, each with one input a player.
pub fn inputs<G: Simulation>(
    rules: &G::Rules,
    max_frames: usize,
) -> impl Strategy<Value = Vec<Vec<G::Input>>> + use<G> {
    let frame = row::<G>(rules).prop_map(Frame::new);
    frames(frame, max_frames).prop_map(|all| all.iter().map(|frame| typed(&frame.inputs)).collect())
}

/// A setup with any seed, and any of the game's [choices](Simulation::choices) for each player.
pub fn setup<G: Simulation>(rules: &G::Rules) -> impl Strategy<Value = Setup> + use<G> {
    let choices = G::choices(rules);
    let players = if choices.is_empty() { 0 } else { G::players(rules).into() };
    (any::<u64>(), vec(0..choices.len().max(1), players)).prop_map(move |(seed, picks)| {
        Setup::new(seed).with_picks(picks.into_iter().map(|pick| &choices[pick]))
    })
}

/// A match of up to `max_frames` frames with wrong predictions, rollbacks and decodings, for
/// [`Fuzzer::check`](crate::Fuzzer::check).
pub fn case<G: Simulation>(
    rules: &G::Rules,
    max_frames: usize,
) -> impl Strategy<Value = Case> + use<G> {
    let target = prop::sample::select(&[Target::Used, Target::Fresh][..]);
    let rollback = (vec(row::<G>(rules), ROLLBACK_DEPTH), target.clone())
        .prop_map(|(predicted, into)| Rollback { predicted, into });
    let frame =
        (row::<G>(rules), option::weighted(0.4, rollback), option::weighted(0.2, target)).prop_map(
            |(inputs, rollback, decode_into)| Frame { rollback, decode_into, ..Frame::new(inputs) },
        );
    (setup::<G>(rules), frames(frame, max_frames))
        .prop_map(|(setup, frames)| Case::new::<G>(setup, frames))
}

/// Each drawn frame is followed by a few that hold its inputs.
fn frames(frame: impl Strategy<Value = Frame>, most: usize) -> impl Strategy<Value = Vec<Frame>> {
    let span = (frame, prop_oneof![Just(1), HOLD_FRAMES]);
    vec(span, 0..=most.div_ceil(3)).prop_map(move |spans| {
        let held = spans.into_iter().flat_map(|(frame, length)| {
            let rest = std::iter::repeat_n(Frame::new(frame.inputs.clone()), length - 1);
            std::iter::once(frame).chain(rest)
        });
        held.take(most).collect()
    })
}

fn row<G: Simulation>(rules: &G::Rules) -> impl Strategy<Value = Vec<u64>> + use<G> {
    vec(bits::<G::Input>(), usize::from(G::players(rules)))
}

fn bits<I: Input>() -> impl Strategy<Value = u64> + Clone {
    let button = prop_oneof![0..8u32, 0..I::BYTES as u32 * 8].prop_map(|bit| 1u64 << bit);
    prop_oneof![
        2 => Just(0),
        5 => button.clone(),
        2 => (button.clone(), button).prop_map(|(first, second)| first | second),
        1 => prop::bits::u64::ANY.prop_map(|bits| I::from_bits(bits).to_bits()),
    ]
}
