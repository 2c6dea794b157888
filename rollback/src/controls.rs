//! Where each local player's next input comes from.

use std::sync::{Mutex, PoisonError};

use hitstop_core::{Bot, Input, Player, Simulation, SimulationExt};

pub(crate) struct Controls<G: Simulation> {
    sources: Vec<Source<G>>,
    latched_bits: u64,
}

enum Source<G: Simulation> {
    Person(Buttons),
    /// Made on first use, because online there is no game until the handshake is over.
    Bot {
        seed: u64,
        /// Never locked: the mutex only lets a session be shared although a bot cannot be.
        bot: Option<Mutex<Box<dyn Bot<G>>>>,
    },
}

#[derive(Clone, Copy, Default)]
struct Buttons {
    held: u64,
    /// Those that have gone down, and that no frame has taken.
    pressed: u64,
    /// The last frame's input.
    taken: u64,
}

impl<G: Simulation> Controls<G> {
    pub(crate) fn new(latched_bits: u64) -> Self {
        let idle = |_| Source::Person(Buttons::default());
        Self { sources: Player::all(Player::MAX_COUNT).map(idle).collect(), latched_bits }
    }

    pub(crate) fn set_input(&mut self, player: Player, input: G::Input) {
        let Some(source) = self.sources.get_mut(player.index()) else { return };
        let before =
            if let Source::Person(buttons) = *source { buttons } else { Buttons::default() };
        let held = input.to_bits();
        let pressed = (before.pressed | held & !before.held) & self.latched_bits;
        *source = Source::Person(Buttons { held, pressed, ..before });
    }

    pub(crate) fn set_bot(&mut self, player: Player, seed: u64) {
        if let Some(source) = self.sources.get_mut(player.index()) {
            *source = Source::Bot { seed, bot: None };
        }
    }

    /// Makes each bot start afresh, for another match.
    pub(crate) fn restart_bots(&mut self) {
        for source in &mut self.sources {
            if let Source::Bot { bot, .. } = source {
                *bot = None;
            }
        }
    }

    pub(crate) fn take(&mut self, player: Player, game: &G) -> G::Input {
        match &mut self.sources[player.index()] {
            Source::Person(buttons) => G::Input::from_bits(buttons.take()),
            Source::Bot { seed, bot } => {
                let bot = bot.get_or_insert_with(|| game.bot_or_masher(player, *seed).into());
                bot.get_mut().unwrap_or_else(PoisonError::into_inner).input(game)
            }
        }
    }
}

impl Buttons {
    /// A button that the last frame had, and that has been pressed again, is up for one frame
    /// first. Otherwise the game would see one long press.
    fn take(&mut self) -> u64 {
        let again = self.pressed & self.taken;
        self.taken = (self.held | self.pressed) & !again;
        self.pressed = again;
        self.taken
    }
}
