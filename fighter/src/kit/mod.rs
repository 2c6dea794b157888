//! A fighting game's compiled content.
//!
//! The tables go through `inherit`, then `declare` (with `script`, `uses` and `vocabulary`), `check`
//! and `compile`.

mod blow;
mod check;
mod compile;
mod declare;
mod identity;
mod inherit;
mod moves;
mod script;
mod uses;
mod vocabulary;

use std::fmt;
use std::sync::Arc;

use hitstop_core::{
    AbilityId, ActorId, EffectId, Fix, GrantOptions, Num, Rules, TagQuery, TemplateId, World,
};

pub use self::blow::Blow;
pub(crate) use self::blow::{Hit, Reaction};
pub(crate) use self::compile::compile;
pub(crate) use self::declare::{Extras, Ids};
pub(crate) use self::moves::{Candidate, covers, origin_bit};
pub use self::moves::{Move, MovePhase};
pub(crate) use self::script::{FIRST_FRAME, LAPS};
use crate::def::{self, Presentation, Settings};
use crate::input;
use crate::state::{Keys, StunTags};

pub(crate) const HALF: Num = Num::ratio(1, 2);

/// The most moves that a character has. The numbers of other characters' moves start above it.
const MAX_MOVES: usize = 128;

/// A fighting game's rules: the ability system's, with the settings and the characters. Cloning
/// shares them.
#[derive(Clone, Debug)]
pub struct Kit(pub(crate) Arc<Compiled>);

#[derive(Debug)]
pub(crate) struct Compiled {
    pub(crate) rules: Rules,
    pub(crate) settings: Settings,
    /// The characters, and then the bodies that moves spawn.
    pub(crate) cast: Vec<Character>,
    /// How many of those are characters.
    playable: usize,
    /// By ability: the place in `cast` and the place in that one's list, if it is a move.
    homes: Vec<Option<(usize, usize)>>,
    /// By ability: whether it starts by itself and is meant to keep running.
    passives: Vec<bool>,
    pub(crate) ids: Ids,
    pub(crate) extras: Extras,
    pub(crate) stun_tags: StunTags,
    pub(crate) any_stun: TagQuery,
    pub(crate) keys: Keys,
    /// The game's reactions.
    pub(crate) reactions: Vec<Reaction>,
    /// The lists that a [`Blow`] names by their place.
    pub(crate) effect_lists: Vec<Vec<EffectId>>,
    /// The input bits that some ability is bound to.
    pub(crate) bound_inputs: u16,
    /// Whether content or the game's code can see or move bodies while the ability system runs.
    pub(crate) scripted: bool,
    /// Whether some hit can reach a body that is down.
    pub(crate) has_otg: bool,
    pub(crate) extension: Option<Box<dyn Extension>>,
}

/// A game's own code, as the tick calls it.
pub(crate) trait Extension: Send + Sync {
    fn contact(&self, world: &World, attacker: ActorId, defender: ActorId, blow: &mut Blow);

    fn step(&self, world: &mut World, fighters: [ActorId; 2]);
}

impl fmt::Debug for dyn Extension {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Extension")
    }
}

impl Compiled {
    #[inline]
    pub(crate) fn has(&self, fix: Fix) -> bool {
        self.rules.behaviour().has(fix)
    }

    /// The move that has this number for a character. Its own count from 1 in name order, and
    /// anybody else's follow, in the order of their abilities.
    #[inline]
    pub(crate) fn numbered<'a>(&'a self, of: &'a Character, number: u16) -> Option<&'a Move> {
        let place = usize::from(number).checked_sub(1)?;
        match place.checked_sub(MAX_MOVES) {
            None => of.moves.get(place),
            Some(ability) => self.move_at(ability),
        }
    }

    /// The move that an ability plays, if it is one.
    pub(crate) fn move_of(&self, ability: AbilityId) -> Option<&Move> {
        self.move_at(ability.index())
    }

    fn move_at(&self, ability: usize) -> Option<&Move> {
        let (character, place) = (*self.homes.get(ability)?)?;
        Some(&self.cast[character].moves[place])
    }

    pub(crate) fn is_passive(&self, ability: AbilityId) -> bool {
        self.passives.get(ability.index()) == Some(&true)
    }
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
        &self.0.cast[..self.0.playable]
    }

    /// The bodies that moves can spawn, in name order.
    pub fn bodies(&self) -> &[Character] {
        &self.0.cast[self.0.playable..]
    }

    /// The move that an ability plays, such as the one in a cue's context.
    pub fn move_of(&self, ability: AbilityId) -> Option<&Move> {
        self.0.move_of(ability)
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

/// A character, or a kind of body that moves spawn.
#[derive(Debug)]
pub struct Character {
    name: String,
    /// Its place in the cast.
    pub(crate) place: usize,
    /// Its table, without the moves.
    pub(crate) def: def::Character,
    pub(crate) template: TemplateId,
    pub(crate) half_width: Num,
    moves: Vec<Move>,
    /// Each way in which input can start a move that it has or may be granted, the first to be
    /// tried first.
    pub(crate) candidates: Vec<Candidate>,
    /// Every edge of the input that some move needs.
    pub(crate) heard_edges: u32,
    /// A bit for each state from which input can start some move.
    pub(crate) origins: u8,
    /// Whether the tap that starts a jump would also enter one of its moves in the air.
    pub(crate) taps_up: bool,
    /// Whether it has a move to recover in the air with, and so does not recover by itself.
    pub(crate) recovers_by_move: bool,
    pub(crate) reactions: Vec<Reaction>,
    pub(crate) entrance: Option<AbilityId>,
    pub(crate) assist: Option<AbilityId>,
    /// The places in the cast of the bodies that it, or one of those, can spawn.
    pub(crate) spawns: Vec<usize>,
    /// For a body: what it is given each time that it is spawned.
    pub(crate) grants: Vec<(AbilityId, GrantOptions)>,
    pub(crate) effects: Vec<EffectId>,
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

    /// Its table with all that it inherits, but for the moves, which are in [`moves`](Self::moves).
    pub fn definition(&self) -> &def::Character {
        &self.def
    }

    /// What its table holds for a renderer.
    pub fn presentation(&self) -> &Presentation {
        &self.def.presentation
    }

    /// The number that a move has for it: see [`Compiled::numbered`].
    pub(crate) fn number_of(&self, of: &Move) -> u16 {
        let place = if of.home == self.place { of.place } else { MAX_MOVES + of.ability().index() };
        place as u16 + 1
    }

    /// For a body: how many of it each fighter can have out.
    pub(crate) fn limit(&self) -> usize {
        self.def.limit.map_or(1, usize::from)
    }
}
