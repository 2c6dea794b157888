//! A compiled move.

use hitstop_core::{AbilityId, AttributeId, EffectId, Tag};

use super::Hit;
use crate::def::{self, Connection, MoveKind, Origin, Presentation};
use crate::input::Command;
use crate::state::BodyState;

/// One of a character's moves.
#[derive(Debug)]
pub struct Move {
    pub(super) name: String,
    pub(crate) def: def::Move,
    /// Its character's place in the cast, and its own in that one's list.
    pub(crate) home: usize,
    pub(crate) place: usize,
    pub(super) ability: AbilityId,
    /// Each way to enter each of its inputs, and a bit for each state from which that starts it.
    pub(crate) commands: Vec<(Command, u8)>,
    /// What the body's own boxes do.
    pub(crate) hits: Vec<Hit>,
    /// What its projectile does, and the effect that it carries.
    pub(crate) shot: Option<(Hit, Option<EffectId>)>,
    /// One for each of its `cancel`.
    pub(super) cancels: Vec<Cancel>,
    /// For each of its `spawn`: the body's place in the cast, and the move that it starts.
    pub(crate) spawns: Vec<(usize, Option<AbilityId>)>,
    /// Likewise, for each of its `order`.
    pub(crate) orders: Vec<(usize, AbilityId)>,
    /// The attributes that its cost changes.
    pub(crate) paid_from: Vec<AttributeId>,
    /// Its cooldown, and the tags that it adds to that.
    pub(crate) cooldown: Option<(EffectId, Vec<Tag>)>,
}

#[derive(Debug)]
pub(super) struct Cancel {
    /// A bit for the place of each of the same character's moves that can follow.
    pub(super) targets: u128,
    /// Those of them that follow by themselves.
    pub(super) automatic: u128,
    pub(super) jumps: bool,
}

/// One way in which input can start one move.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Candidate {
    pub(crate) edges: u32,
    pub(crate) number: u16,
    /// Its place among the move's commands.
    pub(crate) command: u16,
    /// The same for those of the same priority and difficulty.
    pub(crate) rank: u32,
    /// Whether a pair of buttons could replace the move.
    pub(crate) replaceable: bool,
}

impl Move {
    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its input in numpad notation: the first of several, and empty if it has none.
    pub fn input(&self) -> &str {
        &self.def.input
    }

    /// What sort of move it is.
    pub fn kind(&self) -> MoveKind {
        self.def.kind
    }

    /// Its ability.
    pub fn ability(&self) -> AbilityId {
        self.ability
    }

    /// Its table, with all that it inherits.
    pub fn definition(&self) -> &def::Move {
        &self.def
    }

    /// What its table holds for a renderer.
    pub fn presentation(&self) -> &Presentation {
        &self.def.presentation
    }

    /// Whether it has a hitbox, a throwbox or a projectile.
    pub fn attacks(&self) -> bool {
        self.def.attacks()
    }

    /// The part of the move that a frame is in.
    pub fn phase(&self, frame: u16) -> MovePhase {
        match frame {
            _ if frame < self.def.startup => MovePhase::Startup,
            _ if frame <= self.def.last_active() => MovePhase::Active,
            _ => MovePhase::Recovery,
        }
    }

    /// For each of its inputs: the direction to charge first, if any, and the shortest run of
    /// [inputs](crate::input) that performs it for a body that faces right.
    pub fn performances(&self) -> Vec<(Option<u16>, Vec<u16>)> {
        let whole = self.commands.iter().filter(|(command, _)| command.is_whole());
        whole.map(|(command, _)| (command.charge, command.inputs())).collect()
    }

    /// A bit for each state from which input can start it.
    pub(crate) fn origins(&self) -> u8 {
        self.commands.iter().fold(0, |all, (_, origins)| all | origins)
    }

    /// Whether it is only ever started in the air, so that landing ends it.
    pub(crate) fn is_aerial(&self) -> bool {
        let in_air = |(command, _): &(Command, u8)| command.in_air;
        self.def.from == [Origin::Air]
            || !self.commands.is_empty() && self.commands.iter().all(in_air)
    }

    pub(crate) fn repeats(&self) -> bool {
        self.def.hold.is_some() || self.def.r#loop.is_some()
    }

    pub(crate) fn throws(&self) -> bool {
        self.def.throwbox.is_some()
    }

    /// Whether its buttons break a throw.
    pub(crate) fn techs(&self) -> bool {
        self.throws() && self.def.tech
    }

    /// A bit for each of its cancels that is open now.
    pub(crate) fn open_cancels(&self, body: &BodyState) -> u32 {
        let usual = [self.def.startup, self.def.last_active().saturating_add(2)];
        let is_open = |cancel: &def::Cancel| {
            covers(cancel.frames.or(Some(usual)), body.frame)
                && match cancel.on[..] {
                    [] => !body.has_connected(Connection::Whiff),
                    _ => cancel.on.iter().any(|&how| body.has_connected(how)),
                }
        };
        self.def.cancel.iter().rev().fold(0, |open, cancel| open << 1 | u32::from(is_open(cancel)))
    }

    /// Whether one of the `open` cancels lets `next` cut it short.
    pub(crate) fn cancels_into(&self, open: u32, next: &Self) -> bool {
        let mut all = self.cancels.iter().zip(&self.def.cancel).enumerate();
        all.any(|(place, (own, written))| {
            open >> place & 1 == 1
                && match next.home == self.home {
                    true => own.targets >> next.place & 1 == 1,
                    false => written.admits(&next.name, next.def.kind),
                }
        })
    }

    /// A bit for the place of each of its character's moves that follows by itself.
    pub(crate) fn automatic_followers(&self, body: &BodyState) -> u128 {
        self.open_where(body, |cancel| cancel.automatic != 0).fold(0, |all, it| all | it.automatic)
    }

    pub(crate) fn cancels_into_jump(&self, body: &BodyState) -> bool {
        self.open_where(body, |cancel| cancel.jumps).next().is_some()
    }

    fn open_where(
        &self,
        body: &BodyState,
        wanted: impl Fn(&Cancel) -> bool,
    ) -> impl Iterator<Item = &Cancel> {
        let all = self.cancels.iter().enumerate();
        all.filter(move |(place, own)| wanted(own) && self.open_cancels(body) >> place & 1 == 1)
            .map(|(_, own)| own)
    }
}

impl def::Cancel {
    /// Whether it lists a move by its name or its kind.
    pub(super) fn admits(&self, name: &str, kind: MoveKind) -> bool {
        self.names(name) || self.names(kind.word())
    }

    pub(super) fn names(&self, word: &str) -> bool {
        self.into.iter().any(|into| into.eq_ignore_ascii_case(word))
    }
}

/// The part of a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(clippy::exhaustive_enums, reason = "a frame is before, among or after the active ones")]
pub enum MovePhase {
    /// Before the active frames.
    Startup,
    /// The active frames.
    Active,
    /// After them.
    Recovery,
}

/// Whether a frame is in a range, where no range is the whole move.
pub(crate) fn covers(frames: Option<[u16; 2]>, frame: u16) -> bool {
    frames.is_none_or(|[first, last]| (first..=last).contains(&frame))
}

pub(crate) const fn origin_bit(origin: Origin) -> u8 {
    1 << origin as u8
}
