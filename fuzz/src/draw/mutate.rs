//! Variations on recorded matches, which reach what generated inputs do not.

use hitstop_core::{Rng, Setup, Simulation};

use super::hands::Buttons;
use super::{index, one_of};
use crate::Case;

/// The setup and inputs of a replay, or of the way to a state.
pub(crate) struct Recording {
    pub setup: Setup,
    pub inputs: Vec<Vec<u64>>,
}

impl Recording {
    pub(crate) fn of(case: &Case) -> Self {
        let inputs = case.frames.iter().map(|frame| frame.inputs.clone()).collect();
        Self { setup: case.setup.clone(), inputs }
    }

    /// The inputs with a few changes. One early change makes the rest another match, so they
    /// start from a drawn frame, up to which the recording plays as it was.
    pub(super) fn mutated<G: Simulation>(&self, rng: &mut Rng) -> Vec<Vec<u64>> {
        let mut rows = self.inputs.clone();
        let buttons = Buttons::draw::<G::Input>(rng);
        let from = index(rng, rows.len());
        for _ in 0..one_of(rng, &[0, 1, 1, 2, 4, 16]) {
            if from < rows.len() {
                mutate(&mut rows, from, &buttons, rng);
            }
        }
        rows
    }
}

fn mutate(rows: &mut Vec<Vec<u64>>, from: usize, buttons: &Buttons, rng: &mut Rng) {
    let reach = one_of(rng, &[8, 60, usize::MAX]).min(rows.len() - from);
    let start = from + index(rng, reach);
    let length = one_of(rng, &[1, 1, 4, 30]);
    let end = rows.len().min(start + 1 + index(rng, length));
    let player = index(rng, rows[start].len());
    match rng.below(7) {
        0 | 1 => {
            let button = buttons.one(rng);
            column(&mut rows[start..end], player).for_each(|bits| *bits ^= button);
        }
        2 => {
            let chord = buttons.chord(rng);
            column(&mut rows[start..end], player).for_each(|bits| *bits = chord);
        }
        // One player is late from here on.
        3 => {
            for _ in start..end {
                let mut carried = 0;
                column(&mut rows[start..], player)
                    .for_each(|bits| std::mem::swap(bits, &mut carried));
            }
        }
        4 => drop(rows.drain(start..end)),
        // A passage from elsewhere in the match.
        5 => {
            let source = index(rng, rows.len());
            let passage: Vec<_> = rows[source..].iter().take(end - start).cloned().collect();
            rows.splice(start..start, passage);
        }
        // The other generators take over.
        _ => rows.truncate(start),
    }
}

fn column(rows: &mut [Vec<u64>], player: usize) -> impl Iterator<Item = &mut u64> {
    rows.iter_mut().filter_map(move |row| row.get_mut(player))
}
