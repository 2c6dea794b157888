//! A fighting game's compiled content.

mod check;
mod compile;
mod declare;

use std::sync::Arc;

use hitstop_core::extend::{ActorData, Pool, WorldData};
use hitstop_core::{AbilityId, EffectId, Num, Rules, TemplateId};

pub(crate) use self::compile::compile;
pub(crate) use self::declare::Ids;
use crate::Body;
use crate::def::{self, Area, Connection, Guard, MoveKind, Settings, Velocity};
use crate::input::{self, Command};
use crate::state::{BodyState, ProjectileState, RoundState};

/// A fighting game's rules: the ability system's, with the settings and the characters. Cloning
/// shares them.
#[derive(Clone, Debug)]
pub struct Kit(pub(crate) Arc<Compiled>);

#[derive(Debug)]
pub(crate) struct Compiled {
    pub(crate) rules: Rules,
    pub(crate) settings: Settings,
    pub(crate) characters: Vec<Character>,
    pub(crate) ids: Ids,
    pub(crate) body: ActorData<BodyState>,
    pub(crate) round: WorldData<RoundState>,
    pub(crate) projectiles: Pool<ProjectileState>,
}

impl Kit {
    /// The ability system's rules.
    pub fn rules(&self) -> &Rules {
        &self.0.rules
    }

    /// The `[fighter]` table.
    pub fn settings(&self) -> &Settings {
        &self.0.settings
    }

    /// The names of the buttons, in the order of their [bits](input::button).
    pub fn buttons(&self) -> &[String] {
        &self.0.settings.buttons
    }

    /// The characters, in name order. There is at least one.
    pub fn characters(&self) -> &[Character] {
        &self.0.characters
    }

    /// Reads inputs in numpad notation, such as `2MK 5*8 236P`, for a body that faces right. A
    /// direction takes one tick, and `*` holds the last for that many.
    pub fn inputs(&self, text: &str) -> Result<Vec<u16>, NotationError> {
        input::sequence(text, self.buttons()).map_err(NotationError)
    }
}

impl AsRef<Rules> for Kit {
    fn as_ref(&self) -> &Rules {
        self.rules()
    }
}

/// Text that is not numpad notation.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct NotationError(String);

/// A character.
#[derive(Debug)]
pub struct Character {
    name: String,
    /// Its table, without the moves.
    pub(crate) def: def::Character,
    pub(crate) template: TemplateId,
    pub(crate) half_width: Num,
    moves: Vec<Move>,
    /// Places in `moves`, the first to be tried first.
    pub(crate) by_priority: Vec<usize>,
    /// Every edge of the input that some move needs.
    pub(crate) heard_edges: u32,
}

impl Character {
    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its moves, in name order.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Its table, but for the moves, which are in [`moves`](Self::moves).
    pub fn definition(&self) -> &def::Character {
        &self.def
    }

    pub(crate) fn numbered(&self, number: u16) -> Option<&Move> {
        self.moves.get(usize::from(number).wrapping_sub(1))
    }
}

/// One of a character's moves.
#[derive(Debug)]
pub struct Move {
    name: String,
    pub(crate) def: def::Move,
    /// Its place in the character's list, plus one.
    pub(crate) number: u16,
    ability: AbilityId,
    pub(crate) command: Command,
    /// What the body's own boxes do.
    pub(crate) hits: Vec<Hit>,
    /// What its projectile does, and the effect that it carries.
    pub(crate) shot: Option<(Hit, Option<EffectId>)>,
    /// For each of its cancels, a bit for the place of each move that can follow.
    cancel_targets: Vec<u128>,
}

impl Move {
    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its input, in numpad notation.
    pub fn input(&self) -> &str {
        &self.def.input
    }

    /// For each of its inputs: the direction to charge first, if any, and then the fewest ticks
    /// that perform it, for a body that faces right.
    pub fn performances(&self) -> Vec<(Option<u16>, Vec<u16>)> {
        vec![(self.command.charge, self.command.inputs())]
    }

    /// Whether it is a move for the state that `body` is in, such as on the ground or in the air.
    pub fn starts_from(&self, body: Body<'_>) -> bool {
        !body.is_stunned() && self.command.in_air == body.pose.body.is_airborne()
    }

    /// What sort of move it is.
    pub fn kind(&self) -> MoveKind {
        self.def.kind
    }

    /// Its ability.
    pub fn ability(&self) -> AbilityId {
        self.ability
    }

    /// Its table.
    pub fn definition(&self) -> &def::Move {
        &self.def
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

    pub(crate) fn throws(&self) -> bool {
        self.def.throwbox.is_some()
    }

    /// Whether its buttons break a throw.
    pub(crate) fn techs(&self) -> bool {
        self.throws() && self.def.tech
    }

    /// A bit for the place of each move that can cut this one short now.
    pub(crate) fn followers(&self, body: &BodyState) -> u128 {
        let usual = [self.def.startup, self.def.last_active().saturating_add(2)];
        let is_open = |cancel: &def::Cancel| {
            covers(cancel.frames.or(Some(usual)), body.frame)
                && match cancel.on[..] {
                    [] => !body.has_connected(Connection::Whiff),
                    _ => cancel.on.iter().any(|&how| body.has_connected(how)),
                }
        };
        let open = self.def.cancel.iter().zip(&self.cancel_targets).filter(|(c, _)| is_open(c));
        open.fold(0, |all, (_, targets)| all | targets)
    }

    pub(crate) fn is_among(&self, moves: u128) -> bool {
        moves >> (self.number - 1) & 1 == 1
    }
}

impl def::Move {
    pub(crate) fn attacks(&self) -> bool {
        let has_box = self.hitbox.is_some() || self.throwbox.is_some();
        has_box || !self.hits.is_empty() || self.projectile.is_some()
    }

    pub(crate) fn last_active(&self) -> u16 {
        self.startup.saturating_add(self.active).saturating_sub(1)
    }

    pub(crate) fn last_frame(&self) -> u16 {
        self.last_active().saturating_add(self.recovery)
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

/// One hit, with everything that it takes from its move filled in.
#[derive(Debug)]
pub(crate) struct Hit {
    pub(crate) frames: [u16; 2],
    pub(crate) area: Area,
    pub(crate) damage: Num,
    pub(crate) chip: Num,
    pub(crate) hitstun: u16,
    pub(crate) blockstun: u16,
    pub(crate) hitstop: u16,
    pub(crate) guard: Guard,
    pub(crate) pushback: Num,
    pub(crate) launch: Option<Velocity>,
    pub(crate) knockdown: bool,
    pub(crate) on_hit: Vec<EffectId>,
    pub(crate) on_block: Vec<EffectId>,
}

/// Whether a frame is in a range, where no range is the whole move.
pub(crate) fn covers(frames: Option<[u16; 2]>, frame: u16) -> bool {
    frames.is_none_or(|[first, last]| (first..=last).contains(&frame))
}
