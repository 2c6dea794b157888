//! What a player has lately done with the stick and the buttons.

use bytemuck::{Pod, Zeroable};
use hitstop_core::{DecodeError, Decoder, Encoder, Field};

use super::{DOWN, LEFT, MAX_BUTTONS, RIGHT, STICK, UP, mirror, relative};
use crate::def::{Opposites, Settings};

/// An edge is a press of each button, then a release of each, then a new direction. Letting the
/// stick go is none, so the last tap of a dash waits in the buffer as a press does.
const EDGES: usize = 2 * MAX_BUTTONS + 1;
pub(super) const STICK_EDGE: u32 = 1 << (EDGES - 1);
const RUNS: usize = 16;

/// The stick's last directions, and the edges that can still start a move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct History {
    /// Four bits for each run of one cleaned direction, the newest lowest.
    directions: u64,
    /// A byte for each run: how many ticks it lasted, or 0 if there is no such run.
    lengths: [u64; 2],
    /// A bit for each edge that is unused and still in the buffer.
    live: u32,
    raw: u16,
    /// For each live edge: how many ticks ago it came, and how many unfrozen ticks it has left.
    ages: [u8; EDGES],
    lives: [u8; EDGES],
}

/// A time for which the stick stayed in one direction.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stretch {
    pub(super) direction: u16,
    /// How many ticks ago its first and its last tick were.
    pub(super) began: u32,
    pub(super) ended: u32,
}

impl History {
    /// Takes in a tick's input. Only the edges in `heard` are kept.
    pub(crate) fn record(&mut self, input: u16, heard: u32, settings: &Settings) {
        for edge in bits(self.live) {
            self.ages[edge] = self.ages[edge].saturating_add(1);
        }
        let direction = self.clean(input, settings.opposites);
        let turned = direction != self.direction();
        if turned {
            self.directions = self.directions << 4 | u64::from(direction);
            self.lengths = [self.lengths[0] << 8, self.lengths[1] << 8 | self.lengths[0] >> 56];
        }
        self.lengths[0] += u64::from(self.lengths[0] as u8 != u8::MAX);

        let buttons = |bits: u16| u32::from((bits >> 4) as u8);
        let (pressed, released) = (buttons(input & !self.raw), buttons(self.raw & !input));
        let tapped = u32::from(turned && direction != 0) * STICK_EDGE;
        let edges = (pressed | released << MAX_BUTTONS | tapped) & heard;
        for edge in bits(edges) {
            (self.ages[edge], self.lives[edge]) = (0, settings.buffer);
        }
        self.live |= edges;
        self.raw = input;
    }

    fn clean(&self, input: u16, opposites: Opposites) -> u16 {
        let axis = |both: u16| match opposites {
            _ if input & both != both => input & both,
            Opposites::Neutral => 0,
            Opposites::UpWins => both & UP,
            Opposites::LastWins => match self.raw & both {
                0 => 0,
                before if before == both => self.direction() & both,
                before => both & !before,
            },
        };
        axis(LEFT | RIGHT) | axis(UP | DOWN)
    }

    /// Ends a tick in which the body was not frozen.
    pub(crate) fn drain(&mut self) {
        for edge in bits(self.live) {
            self.lives[edge] = self.lives[edge].saturating_sub(1);
            if self.lives[edge] == 0 {
                self.consume(1 << edge);
            }
        }
    }

    /// Forgets edges, so that each is used once.
    pub(crate) fn consume(&mut self, edges: u32) {
        for edge in bits(edges & self.live) {
            (self.ages[edge], self.lives[edge]) = (0, 0);
        }
        self.live &= !edges;
    }

    /// Forgets the stick's edge if it was a tap upward.
    pub(crate) fn consume_tap_up(&mut self) {
        let age = self.age(STICK_EDGE);
        if self.runs(1).find(|run| run.began >= age).is_some_and(|run| run.direction & UP != 0) {
            self.consume(STICK_EDGE);
        }
    }

    /// The stick, cleaned and relative to a facing, and the buttons.
    pub(crate) fn held(&self, facing: i8) -> u16 {
        relative(self.direction(), facing) | self.raw & !STICK
    }

    pub(crate) fn live(&self) -> u32 {
        self.live
    }

    pub(crate) fn raw(&self) -> u16 {
        self.raw
    }

    /// The stick now, cleaned.
    pub(crate) fn direction(&self) -> u16 {
        self.directions as u16 & STICK
    }

    /// How many ticks ago the newest of these live edges came.
    pub(super) fn age(&self, edges: u32) -> u32 {
        bits(edges & self.live).map(|edge| self.ages[edge].into()).min().unwrap_or(0)
    }

    /// The runs, newest first, relative to a facing.
    pub(super) fn runs(&self, facing: i8) -> impl Iterator<Item = Stretch> {
        let mut ended = 0;
        (0..RUNS).map_while(move |place| {
            let length = u32::from((self.lengths[place / 8] >> (place % 8 * 8)) as u8);
            let direction = relative((self.directions >> (4 * place)) as u16 & STICK, facing);
            let run = Stretch { direction, began: ended + length.checked_sub(1)?, ended };
            ended += length;
            Some(run)
        })
    }

    pub(crate) fn mirrored(self) -> Self {
        const LEFTS: u64 = 0x1111_1111_1111_1111;
        let (lefts, rights) = (self.directions & LEFTS, self.directions & LEFTS << 1);
        let directions = self.directions & !(LEFTS * 3) | lefts << 1 | rights >> 1;
        Self { directions, raw: mirror(self.raw), ..self }
    }
}

impl Field for History {
    fn encode(&self, out: &mut Encoder) {
        out.field("held", &self.raw);
        out.field("directions", &self.directions);
        out.field("lengths", &self.lengths);
        out.field("buffered", &self.live);
        for edge in bits(self.live) {
            out.field(format_args!("edge {edge}"), &[self.ages[edge], self.lives[edge]]);
        }
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        let (raw, directions, lengths) = (input.field()?, input.field()?, input.field()?);
        let live = input.count((1 << EDGES) - 1)? as u32;
        let mut history = Self { raw, directions, lengths, live, ..Self::default() };
        for edge in bits(live) {
            [history.ages[edge], history.lives[edge]] = input.field()?;
        }
        Ok(history)
    }
}

/// The places of the set bits.
fn bits(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(place)
    })
}
