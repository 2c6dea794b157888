//! Where each local player's next input comes from.

use hitstop_core::{Bot, Input, Player, Simulation, SimulationExt};

pub(crate) struct Controls<G: Simulation> {
    sources: Vec<Source<G>>,
    latched_bits: u64,
}

enum Source<G: Simulation> {
    /// `pressed` has the bits that went down since a frame last took an input.
    Person { held: u64, pressed: u64 },
    /// Made on first use, because online there is no game until the handshake is over.
    Bot { seed: u64, bot: Option<Box<dyn Bot<G>>> },
}

impl<G: Simulation> Controls<G> {
    pub(crate) fn new(latched_bits: u64) -> Self {
        let idle = |_| Source::Person { held: 0, pressed: 0 };
        Self { sources: Player::all(Player::MAX_COUNT).map(idle).collect(), latched_bits }
    }

    pub(crate) fn set_input(&mut self, player: Player, input: G::Input) {
        let Some(source) = self.sources.get_mut(player.index()) else { return };
        let now = input.to_bits();
        let pressed = match *source {
            Source::Person { held, pressed } => pressed | now & !held,
            Source::Bot { .. } => now,
        };
        *source = Source::Person { held: now, pressed: pressed & self.latched_bits };
    }

    pub(crate) fn set_bot(&mut self, player: Player, seed: u64) {
        if let Some(source) = self.sources.get_mut(player.index()) {
            *source = Source::Bot { seed, bot: None };
        }
    }

    pub(crate) fn take(&mut self, player: Player, game: &G) -> G::Input {
        match &mut self.sources[player.index()] {
            Source::Person { held, pressed } => {
                G::Input::from_bits(*held | std::mem::take(pressed))
            }
            Source::Bot { seed, bot } => {
                bot.get_or_insert_with(|| game.bot_or_masher(player, *seed)).input(game)
            }
        }
    }
}
