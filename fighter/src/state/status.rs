//! The one state that a body is in, and the table of what each state allows.

use hitstop_core::{ActorId, Fix, Num, Tag, World};

use super::{BodyState, along};
use crate::def::Origin;

/// Which moves its player's input can start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Acts {
    Never,
    /// Those for the ground or the air, wherever it is. In a move, only that move's cancels.
    Freely,
    /// Those that list this in `from`.
    From(Origin),
}

const STEERS: u8 = 1;
const GUARDS: u8 = 2;
const TECHS: u8 = 4;
const STRUCK: u8 = 8;
const THROWN: u8 = 16;
const COMBO: u8 = 32;
const STUN: u8 = 64;
const FREE: u8 = STEERS | GUARDS | TECHS | STRUCK | THROWN;

macro_rules! states {
    ($($(#[$doc:meta])* $state:ident $word:literal: $acts:expr, $allows:expr;)*) => {
        /// What a body is doing. It is in exactly one of these, which decides what it may do and what
        /// can be done to it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum State {
            $($(#[$doc])* $state,)*
        }

        impl State {
            /// Every state. Each one's place here is its value `as usize`.
            pub const ALL: &[Self] = &[$(Self::$state),*];

            /// Its name, as `in_state` in a formula spells it.
            pub fn word(self) -> &'static str {
                match self {
                    $(Self::$state => $word,)*
                }
            }

            pub(crate) fn acts(self) -> Acts {
                use Acts::{Freely, From, Never};
                match self {
                    $(Self::$state => $acts,)*
                }
            }

            fn allows(self, what: u8) -> bool {
                [$($allows),*][self as usize] & what != 0
            }
        }
    };
}

states! {
    /// Upright and still.
    Standing "standing": Freely, FREE;
    /// Low and still.
    Crouching "crouching": Freely, FREE;
    /// Walking the way that it faces.
    WalkingForward "walking_forward": Freely, FREE;
    /// Walking the other way.
    WalkingBack "walking_back": Freely, FREE;
    /// About to leave the ground.
    JumpSquat "jump_squat": Freely, FREE & !GUARDS;
    /// Free in the air. It guards only with `air_guard`.
    Airborne "airborne": Freely, FREE & !STEERS;
    /// Recovering from a move's `landing`.
    Landing "landing": Never, STRUCK | THROWN;
    /// In a move.
    Move "move": Freely, STRUCK | THROWN;
    /// In a throw that has grabbed, and can still be broken.
    Throwing "throwing": Never, 0;
    /// Held by such a throw.
    Grabbed "grabbed": Never, TECHS;
    /// Recovering from a block.
    Blockstun "blockstun": From(Origin::Blockstun), STUN | GUARDS | STRUCK;
    /// Reeling from a hit.
    Hitstun "hitstun": From(Origin::Hitstun), STUN | STRUCK | COMBO;
    /// Stunned by one of the content's own effects.
    Stunned "stunned": Never, STUN | STRUCK | THROWN | COMBO;
    /// In flight after a hit.
    Launched "launched": From(Origin::Launched), STUN | STRUCK | COMBO;
    /// Held on the path of another body's move.
    Carried "carried": Never, STUN | STRUCK | COMBO;
    /// Lying on the ground, where only an `otg` hit reaches it.
    Down "down": From(Origin::Down), STUN | COMBO;
    /// Out of health.
    KnockedOut "knocked_out": Never, STUN;
    /// Not on the stage: a partner who waits, or a body that has not been spawned.
    Away "away": Never, 0;
}

impl State {
    /// Whether it walks, crouches, jumps and turns to face the opponent.
    pub(crate) fn steers(self) -> bool {
        self.allows(STEERS)
    }

    pub(crate) fn guards(self) -> bool {
        self.allows(GUARDS)
    }

    /// Whether it can break a throw that grabs it.
    pub(crate) fn techs(self) -> bool {
        self.allows(TECHS)
    }

    /// Whether strikes and projectiles touch it.
    pub(crate) fn can_be_struck(self) -> bool {
        self.allows(STRUCK)
    }

    pub(crate) fn can_be_thrown(self) -> bool {
        self.allows(THROWN)
    }

    /// Whether a hit on it goes on with a combo.
    pub(crate) fn is_in_combo(self) -> bool {
        self.allows(COMBO)
    }

    /// Whether something other than its own move keeps it from acting.
    pub(crate) fn is_stunned(self) -> bool {
        self.allows(STUN)
    }

    /// The state of a body with these stuns, which a throw may hold.
    #[inline]
    pub(crate) fn of(body: &BodyState, stuns: Stuns, grabbed: bool) -> Self {
        match stuns.worst {
            _ if body.is_away() => Self::Away,
            _ if body.more.out != 0 => Self::KnockedOut,
            Some(_) if body.more.carried != 0 => Self::Carried,
            Some(stun) => stun,
            None if grabbed => Self::Grabbed,
            None if body.grab_ticks > 0 => Self::Throwing,
            None if body.move_number != 0 => Self::Move,
            None if body.is_airborne() => Self::Airborne,
            None if body.more.landing > 0 => Self::Landing,
            None if body.jump_ticks > 0 => Self::JumpSquat,
            None if body.velocity.x == Num::ZERO && body.crouching != 0 => Self::Crouching,
            None if body.velocity.x == Num::ZERO => Self::Standing,
            None if along(body.facing, body.velocity.x).is_negative() => Self::WalkingBack,
            None => Self::WalkingForward,
        }
    }
}

/// What an actor's tags under `State.Stunned` say. Content's own effects can give it several.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Stuns {
    /// The one that decides its state.
    pub(crate) worst: Option<State>,
    pub(crate) launched: bool,
    /// Whether it has blockstun, and no stun that counts for more.
    pub(crate) blocking: bool,
    /// Whether it has one of the content's own, which no move gets out of.
    pub(crate) helpless: bool,
}

/// The tags that stun.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StunTags {
    pub(crate) any: Tag,
    hit: Tag,
    launched: Tag,
    block: Tag,
    down: Tag,
}

impl StunTags {
    pub(crate) const NAMES: [&str; 5] = [
        "State.Stunned",
        "State.Stunned.Hit",
        "State.Stunned.Hit.Launched",
        "State.Stunned.Block",
        "State.Stunned.Down",
    ];

    pub(crate) fn new(find: impl FnMut(&'static str) -> Tag) -> Self {
        let [any, hit, launched, block, down] = Self::NAMES.map(find);
        Self { any, hit, launched, block, down }
    }

    #[inline]
    pub(crate) fn read(&self, world: &World, actor: ActorId) -> Stuns {
        if world.has_tag(actor, self.any) { self.read_each(world, actor) } else { Stuns::default() }
    }

    fn read_each(&self, world: &World, actor: ActorId) -> Stuns {
        let tags = world.rules().tags();
        let [mut launched, mut hit, mut block, mut down, mut helpless] = [false; 5];
        for (held, _) in world.tags(actor).filter(|&(held, _)| tags.satisfies(held, self.any)) {
            *match () {
                () if tags.satisfies(held, self.launched) => &mut launched,
                () if tags.satisfies(held, self.hit) => &mut hit,
                () if tags.satisfies(held, self.block) => &mut block,
                () if tags.satisfies(held, self.down) => &mut down,
                () => &mut helpless,
            } = true;
        }
        let outranked = launched || hit || down || helpless;
        let blocking =
            block && !(outranked && world.rules().behaviour().has(Fix::StunnedBodiesDoNothing));
        let worst = match () {
            () if down => State::Down,
            () if blocking => State::Blockstun,
            () if launched => State::Launched,
            () if hit => State::Hitstun,
            () => State::Stunned,
        };
        Stuns { worst: Some(worst), launched, blocking, helpless }
    }
}
