//! Equal and mirrored inputs, which make the exact ties that independent players never do.

use hitstop_core::{Input, Rng, Simulation};

use super::one_of;

/// How the other players copy the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reflection {
    /// Bit for bit.
    Same,
    /// Through the game's own mirror.
    Declared,
    /// Every second player has each bit of `low` exchanged with the one `apart` places above it.
    Guessed { low: u64, apart: u32 },
}

impl Reflection {
    pub(crate) fn draw<G: Simulation>(rng: &mut Rng) -> Self {
        if rng.chance(1, 4) {
            return Self::Same;
        }
        if G::mirror().is_some() {
            return Self::Declared;
        }
        // A stick is four bits, with opposites side by side or else going round the compass.
        let (low, apart) =
            one_of(rng, &[(1, 1), (1, 1), (4, 1), (5, 1), (5, 1), (1, 2), (2, 2), (3, 2)]);
        let place = if rng.chance(1, 4) { 4 * rng.below(G::Input::BYTES as u32 * 2) } else { 0 };
        Self::Guessed { low: low << place, apart }
    }

    /// What each player would press to copy the first, who presses `bits`.
    pub(crate) fn images<G: Simulation>(self, bits: u64, players: usize) -> Vec<u64> {
        let mut row = vec![G::Input::from_bits(bits); players];
        match self {
            Self::Same => {}
            Self::Declared => G::mirror().into_iter().for_each(|mirror| mirror.inputs(&mut row)),
            Self::Guessed { low, apart } => {
                let unequal = (bits ^ bits >> apart) & low;
                let image = G::Input::from_bits(bits ^ unequal ^ unequal << apart);
                row.iter_mut().skip(1).step_by(2).for_each(|input| *input = image);
            }
        }
        row.into_iter().map(Input::to_bits).collect()
    }
}
