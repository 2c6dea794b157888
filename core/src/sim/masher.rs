use super::{Bot, Input, Player, Simulation};
use crate::Rng;

/// Stands in where a game has no bots: it holds random bits for a few frames at a time.
pub(super) struct Masher {
    rng: Rng,
    held: u64,
}

impl Masher {
    pub(super) fn new(player: Player, seed: u64) -> Self {
        Self { rng: Rng::stream(seed, player.number().into()), held: 0 }
    }
}

impl<G: Simulation> Bot<G> for Masher {
    fn input(&mut self, _: &G) -> G::Input {
        if self.rng.chance(1, 8) {
            self.held = self.rng.next_u64();
        }
        G::Input::from_bits(self.held)
    }
}
