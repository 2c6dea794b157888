//! What a tick of a fight reports.

use hitstop_core::{AbilityId, Event, Num, Player};

/// Something that happened in a fight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FightEvent {
    /// Something in the ability system, such as the start of a move.
    World(Event),
    /// An attack reached one of the other player's bodies.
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
    /// A member of a team was knocked out, and others are left.
    #[non_exhaustive]
    MemberOut {
        /// Whose team.
        player: Player,
    },
    /// Another member of a team took over.
    #[non_exhaustive]
    Tagged {
        /// Whose team.
        player: Player,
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
    /// A reaction parried it.
    Parried,
    /// A reaction sent a projectile back.
    Reflected,
}

impl Impact {
    /// Whether the defender takes the whole of the attack.
    pub fn lands(self) -> bool {
        matches!(self, Self::Hit | Self::Counter | Self::Thrown)
    }
}

/// A gameplay event that the kit sends to a body, if content listens for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Signal {
    Landed,
    Wall,
    Hit,
    WasHit,
    Blocked,
    WasBlocked,
    Parried,
    Entered,
    RoundStart,
    RoundEnd,
}

impl Signal {
    /// The parent of their tags.
    pub(crate) const FAMILY: &str = "Event.Fight";
    /// Their tags, in order.
    pub(crate) const TAGS: [&str; 10] = [
        "Event.Fight.Landed",
        "Event.Fight.Wall",
        "Event.Fight.Hit",
        "Event.Fight.WasHit",
        "Event.Fight.Blocked",
        "Event.Fight.WasBlocked",
        "Event.Fight.Parried",
        "Event.Fight.Entered",
        "Event.Fight.RoundStart",
        "Event.Fight.RoundEnd",
    ];
}
