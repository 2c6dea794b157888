//! When to roll back, decode and pause.
//!
//! Rates vary widely between runs, because a busy schedule can wipe out a stale value before it
//! has had time to matter.

use hitstop_core::{Rng, Simulation};

use super::hands::Buttons;
use super::{index, one_of};
use crate::case::{Frame, Rollback, Target};

/// Long enough for a clock that counts seconds to move.
pub(crate) const LONG_PAUSE_MS: u32 = 1010;
const SHORT_PAUSE_MS: u32 = 40;

/// How many frames either side of a steered run's goal get a busy schedule.
const FOCUS_FRAMES: usize = 8;

pub(super) fn draw<G: Simulation>(
    frames: &mut [Frame],
    run: u64,
    goal: Option<usize>,
    rng: &mut Rng,
) {
    let buttons = Buttons::draw::<G::Input>(rng);
    let rollback_odds = one_of(rng, &[2, 8, 8, 32, 128]);
    let max_depth = one_of(rng, &[2, 8, 8, 16]);
    let decode_odds = one_of(rng, &[4, 16, 64]);
    for at in 0..frames.len() {
        let is_near_goal = goal.is_some_and(|goal| goal.abs_diff(at) <= FOCUS_FRAMES);
        let odds = |usual| if is_near_goal { 2 } else { usual };
        if rng.chance(1, odds(rollback_odds)) {
            let predicted = predict(frames, at, 1 + index(rng, max_depth), &buttons, rng);
            let into = if rng.chance(1, 8) { Target::Fresh } else { Target::Used };
            frames[at].rollback = Some(Rollback { predicted, into });
        }
        if rng.chance(1, odds(decode_odds)) {
            frames[at].decode_into = Some(one_of(rng, &[Target::Fresh, Target::Used]));
        }
    }
    // Pauses cost real time, so only a few runs have one, however many there are.
    let (at, pause_ms) = match run {
        1..=3 => (index(rng, frames.len()), SHORT_PAUSE_MS),
        LONG_PAUSE_RUN => (0, LONG_PAUSE_MS),
        _ => return,
    };
    if let Some(frame) = frames.get_mut(at) {
        frame.pause_ms = pause_ms;
    }
}

/// Late enough that a short search, and most failing ones, never wait for it.
const LONG_PAUSE_RUN: u64 = 50;

/// Inputs for `depth` frames from `at`. Each player's are right, or wrong in one of three ways.
fn predict(
    frames: &[Frame],
    at: usize,
    depth: usize,
    buttons: &Buttons,
    rng: &mut Rng,
) -> Vec<Vec<u64>> {
    let mut rows = vec![frames[at].inputs.clone(); depth];
    for player in 0..frames[at].inputs.len() {
        let input = |frame: usize| frames.get(frame).map_or(0, |frame| frame.inputs[player]);
        let (way, elsewhere) = (rng.below(4), index(rng, frames.len()));
        for (ahead, row) in rows.iter_mut().enumerate() {
            row[player] = match way {
                0 => input(at + ahead),
                1 => at.checked_sub(1).map_or(0, input),
                2 => input(elsewhere + ahead),
                _ => buttons.chord(rng),
            };
        }
    }
    rows
}
