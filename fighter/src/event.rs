//! What a tick of a fight reports.

use hitstop_core::{AbilityId, Event, Num, Player};

/// Something that happened in a fight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FightEvent {
    /// Something in the ability system, such as the start of a move.
    World(Event),
    /// An attack reached the other fighter.
    #[non_exhaustive]
    Contact {
        /// Whose attack.
        attacker: Player,
        /// The ability of its move.
        ability: AbilityId,
        /// What came of it.
        impact: Impact,
        /// The health and shield that it took.
        damage: Num,
    },
    /// A throw was broken, or met another.
    #[non_exhaustive]
    ThrowBroken,
    /// Two projectiles met.
    #[non_exhaustive]
    Clash,
    /// The fighters can act.
    #[non_exhaustive]
    RoundStarted {
        /// The round, from 1.
        number: u32,
    },
    /// A round was decided.
    #[non_exhaustive]
    RoundEnded {
        /// Who won, unless it is a draw.
        winner: Option<Player>,
        /// Whether the timer ran out.
        timed_out: bool,
    },
}

/// What came of a contact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Impact {
    /// It hit.
    Hit,
    /// It hit a fighter who was starting an attack.
    Counter,
    /// It was blocked.
    Blocked,
    /// Armour took it.
    Absorbed,
    /// A throw landed.
    Thrown,
}

impl Impact {
    /// Whether the defender takes the whole of the attack.
    pub fn lands(self) -> bool {
        !matches!(self, Self::Blocked | Self::Absorbed)
    }
}
