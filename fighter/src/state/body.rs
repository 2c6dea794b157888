//! A body's place, motion and move.

use bytemuck::{Pod, Zeroable};
use hitstop_core::{DecodeError, Decoder, Encoder, Field, Num, Vec2};

use super::mirror;
use crate::def::Connection;
use crate::input::History;

/// A body. Flags are 0 or 1, and directions are -1 for left and 1 for right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct BodyState {
    pub(crate) position: Vec2,
    pub(crate) velocity: Vec2,
    /// The speed at which contact is still pushing it.
    pub(crate) pushback: Num,
    pub(crate) input: History,
    /// A bit for each of the move's hits that is spent.
    pub(crate) spent_hits: u32,
    /// The number of its move, or 0: see `Compiled::numbered`.
    pub(crate) move_number: u16,
    pub(crate) frame: u16,
    /// This and `won_round` are kept by the first member of a team.
    pub(crate) wins: u16,
    pub(crate) facing: i8,
    /// Which way the opponent is. It outlasts a moment in which one is right above the other.
    pub(crate) toward: i8,
    pub(crate) crouching: u8,
    /// The ticks until it leaves the ground, and which way it then goes.
    pub(crate) jump_ticks: u8,
    pub(crate) jump_direction: i8,
    pub(crate) connection: u8,
    /// How many hits the move's armour has taken.
    pub(crate) absorbed: u8,
    /// How many hits it has taken since it was launched.
    pub(crate) juggles: u8,
    /// The ticks in which the opponent can still break its throw.
    pub(crate) grab_ticks: u8,
    /// Whether its clock stands still in this tick.
    pub(crate) frozen: u8,
    /// Whether pushback that a wall stops moves the opponent.
    pub(crate) returns_pushback: u8,
    pub(crate) won_round: u8,
    /// In training, the ticks since it was last stunned.
    pub(crate) rest_ticks: u16,
    pub(crate) more: More,
}

/// The part of a body that takes no bytes in the encoding while it is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct More {
    /// For how many ticks of its own clock it has been in `shown_state`.
    pub(crate) state_frame: u32,
    /// How often its move has gone back to repeat frames.
    pub(crate) laps: u16,
    /// How often it has been spawned, which tells one life from the next.
    pub(crate) life: u16,
    /// The ticks since it was spawned, or for a member of a team since its KO.
    pub(crate) age: u16,
    /// The input bits that its abilities see as down.
    pub(crate) ability_input: u16,
    /// The state that it was in as the last tick ended. Play never reads this or its frame.
    pub(crate) shown_state: u8,
    /// Whether those two are in the encoding, which they are not under behaviour 1.
    pub(crate) encodes_state: u8,
    role: u8,
    /// Whether it is a member of a team that has been knocked out.
    pub(crate) out: u8,
    /// Whether it is a projectile that now fights for the other side.
    pub(crate) reflected: u8,
    /// How many contacts and clashes a spawned body has had.
    pub(crate) contacts: u8,
    /// While this is above 0, it is recovering from a landing.
    pub(crate) landing: u8,
    /// Whether it has a `Grip`, and whether another body's holds it.
    pub(crate) gripping: u8,
    pub(crate) carried: u8,
    /// Whether a step has set its position, and its velocity, in this tick.
    pub(crate) moved: u8,
    pub(crate) steered: u8,
    /// Whether a step has told a spawned body to go.
    pub(crate) leaving: u8,
    /// Whether the jump that it is about to make has cancelled a move.
    pub(crate) jump_cancels: u8,
    /// A cache: the slot of the player that it fights for.
    pub(crate) side: u8,
    padding: [u8; 6],
}

/// What a body is to its player at present.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// The fighter that the player controls.
    Point,
    /// A partner who has been called in for one move.
    Assist,
    Spawned,
    /// A partner who waits, or a body that has not been spawned.
    Away,
}

impl BodyState {
    pub(crate) fn role(&self) -> Role {
        match self.more.role {
            0 => Role::Point,
            1 => Role::Assist,
            2 => Role::Spawned,
            _ => Role::Away,
        }
    }

    /// The body at rest in another role, with only what outlasts one.
    pub(crate) fn recast(&self, role: Role) -> Self {
        let More { life, ability_input, encodes_state, out, side, reflected, .. } = self.more;
        let (role, side) = (role as u8, side ^ reflected);
        let more = More { life, ability_input, encodes_state, out, side, role, ..More::default() };
        let Self { input, wins, won_round, .. } = *self;
        Self { input, wins, won_round, facing: 1, toward: 1, more, ..Self::default() }
    }

    pub(crate) fn is_away(&self) -> bool {
        self.role() == Role::Away
    }

    pub(crate) fn side(&self) -> usize {
        usize::from(self.more.side & 1)
    }

    pub(crate) fn is_airborne(&self) -> bool {
        self.position.y > Num::ZERO || self.velocity.y > Num::ZERO
    }

    pub(crate) fn is_frozen(&self) -> bool {
        self.frozen != 0
    }

    pub(crate) fn has_connected(&self, how: Connection) -> bool {
        self.connection == how as u8
    }

    /// Whether its flags are 0 or 1, and its choices among those that exist.
    pub(crate) fn is_in_range(&self) -> bool {
        let More { encodes_state, out, reflected, gripping, carried, .. } = self.more;
        let More { moved, steered, leaving, jump_cancels, role, .. } = self.more;
        let flags =
            [self.crouching, self.frozen, self.returns_pushback, self.won_round, jump_cancels];
        let more = [encodes_state, out, reflected, gripping, carried, moved, steered, leaving];
        flags.iter().chain(&more).all(|&flag| flag <= 1)
            && matches!(self.jump_direction, -1..=1)
            && role <= Role::Away as u8
    }

    /// The body as it is in the mirrored match. One that is away has no place to mirror.
    pub(crate) fn mirrored(self) -> Self {
        let (input, more) = (self.input.mirrored(), More { side: self.more.side ^ 1, ..self.more });
        if self.is_away() {
            return Self { input, more, ..self };
        }
        Self {
            position: mirror(self.position),
            velocity: mirror(self.velocity),
            pushback: -self.pushback,
            facing: self.facing.wrapping_neg(),
            toward: self.toward.wrapping_neg(),
            jump_direction: self.jump_direction.wrapping_neg(),
            input,
            more,
            ..self
        }
    }
}

/// Writes the first fields always, and then `rest_ticks` with a bit above it for each of the others
/// that follows. So a field that is added at the end leaves earlier encodings as they were.
macro_rules! encoding {
    ($type:ident { $($always:ident,)* } and { $($sparse:ident,)* }) => {
        impl Field for $type {
            #[inline]
            fn encode(&self, out: &mut Encoder) {
                let Self { $($always,)* rest_ticks, more } = self;
                $(out.field(stringify!($always), $always);)*
                let mut more = *more;
                if more.encodes_state == 0 {
                    (more.shown_state, more.state_frame) = (0, 0);
                }
                let More { $($sparse,)* side: _, padding: _ } = more;
                let used = [$($sparse != 0),*];
                let mask = used.iter().rev().fold(0, |mask, &used| mask << 1 | u64::from(used));
                out.choice("rest_ticks", mask << u16::BITS | u64::from(*rest_ticks), rest_ticks);
                $(if $sparse != 0 {
                    out.field(stringify!($sparse), &$sparse);
                })*
            }

            fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
                let mut body = Self { $($always: input.field()?,)* ..Self::default() };
                let word: u64 = input.field()?;
                let mut mask = word >> u16::BITS;
                body.rest_ticks = word as u16;
                $(
                    if mask & 1 == 1 {
                        body.more.$sparse = input.field()?;
                    }
                    mask >>= 1;
                )*
                input.require(mask == 0, "a body has unknown fields")?;
                Ok(body)
            }
        }
    };
}

encoding!(BodyState {
    position, velocity, pushback, input, spent_hits, move_number, frame, wins, facing, toward,
    crouching, jump_ticks, jump_direction, connection, absorbed, juggles, grab_ticks, frozen,
    returns_pushback, won_round,
} and {
    encodes_state, shown_state, state_frame, role, life, age, laps, ability_input, out, reflected,
    contacts, landing, gripping, carried, moved, steered, leaving, jump_cancels,
});
