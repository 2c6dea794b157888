//! The versions of how Hitstop plays, and the one table of what differs between them.

use std::fmt;

/// The version of how Hitstop plays. Any change to play takes a new one, and a replay runs under
/// the one that recorded it.
///
/// Code never compares versions. It asks whether its version [has](Self::has) a [`Fix`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Behaviour(u32);

impl Behaviour {
    /// The version that has no [`Fix`].
    pub const FIRST: Self = Self(1);
    /// The version that new matches use.
    pub const LATEST: Self = Self(2);

    /// The version with this number, or `None` if this build cannot play it.
    pub fn new(number: u32) -> Option<Self> {
        (Self::FIRST.0..=Self::LATEST.0).contains(&number).then_some(Self(number))
    }

    /// The version's number.
    pub fn number(self) -> u32 {
        self.0
    }

    /// Whether this version plays with `fix`.
    #[inline]
    pub fn has(self, fix: Fix) -> bool {
        self >= fix.since()
    }
}

impl Default for Behaviour {
    fn default() -> Self {
        Self::LATEST
    }
}

impl fmt::Display for Behaviour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

macro_rules! fixes {
    ($($(#[doc = $doc:literal])+ $fix:ident since $since:literal,)*) => {
        /// One difference between a [`Behaviour`] version and the one before it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Fix {
            $($(#[doc = $doc])+ $fix,)*
        }

        impl Fix {
            /// Every fix.
            pub const ALL: &[Self] = &[$(Self::$fix),*];

            /// The first version that has it.
            #[inline]
            pub fn since(self) -> Behaviour {
                match self {
                    $(Self::$fix => Behaviour($since),)*
                }
            }
        }
    };
}

// Each fix also has a row in the manual's `behaviours.md`, which a test holds to this table.
fixes! {
    // Content and the rules id.
    /// The rules id hashes what names and formulas resolve to, and not how they are spelt.
    CompiledRulesId since 2,
    /// A formula costs fuel by what it computes, and not by its tokens.
    CompiledFormulaCost since 2,
    /// Tables are read as teams have them: Unreal's exports, and several in a sheet or of a kind.
    TablesAsExported since 2,
    /// An arena game may not bind an input that its players cannot press.
    ArenaInputsInRange since 2,

    // Scripts, targets and pools.
    /// What a search finds belongs to its branch and loop, and has `[game.capacity] targets` of room.
    BranchTargets since 2,
    /// Despawned actors leave all of `[game.capacity] actors` to the living.
    RoomForTheLiving since 2,
    /// A cost that takes from an attribute which the actor lacks cannot be paid.
    CostOfMissingAttribute since 2,
    /// `can_activate` does not depend on how much of the tick's budget is left.
    UnmeteredCanActivate since 2,

    // The fighting kit.
    /// Input reaches the abilities that are bound to it.
    AbilitiesHearInput since 2,
    /// A move that another character has been granted is a whole move.
    BorrowedMovesPlay since 2,
    /// The kit sends its gameplay events also to content that declares their tags itself.
    FightsSendEvents since 2,
    /// The first step of a motion without a button may be held for any time.
    FirstStepIsHeld since 2,
    /// A hit's cues and effects are told where it was and which move made it.
    HitsHaveAContext since 2,
    /// Health that has reached 0 stays there for the round.
    NoHealthIsAKnockout since 2,
    /// A pair of buttons replaces a move as if that had never started.
    PairsReplaceWholly since 2,
    /// A projectile that is beyond a wall lives if it is flying in.
    ProjectilesFlyIn since 2,
    /// A fast projectile meets what it steps over.
    ProjectilesSweep since 2,
    /// A `knockdown` effect that content defines lasts its own duration.
    ReplacedKnockdownLasts since 2,
    /// Nothing that was set off in one round acts in the next.
    RoundsEndEverything since 2,
    /// The frame count of a body's state is part of the encoding.
    StateFramesAreSaved since 2,
    /// A stunned or grabbed body does nothing that its state does not allow.
    StunnedBodiesDoNothing since 2,
}
