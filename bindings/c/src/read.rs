//! The calls that only read a match.

use std::cell::RefCell;
use std::ffi::c_char;
use std::mem::MaybeUninit;

use hitstop_facade as facade;
use hitstop_facade::records::{
    ActiveEffect, Actor, AttributeValue, Body, Code, Cue, GameEvent, GrantedAbility, Member, Round,
    Shape, Status, TagCount,
};

use crate::call::{Texts, give, give_text};
use crate::handles::{open_game, with_match};
use crate::{Bytes, GameHandle, Hash, MatchHandle, Pair};

thread_local! {
    static LINEUP: RefCell<KeptLineup> = RefCell::default();
}

/// What to draw and sound. Its lists last until a call moves or frees the match.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
#[non_exhaustive]
pub struct Frame {
    /// Where the match stands.
    pub status: Status,
    /// Where its round stands.
    pub round: Round,
    /// Everything to draw. In the fighter, the first two are those that the players control.
    pub bodies: *const Body,
    /// How many bodies there are.
    pub body_count: usize,
    /// The members of teams who are off the stage.
    pub bench: *const Body,
    /// How many of those there are.
    pub bench_count: usize,
    /// The bodies' boxes.
    pub shapes: *const Shape,
    /// How many shapes there are.
    pub shape_count: usize,
    /// Every actor.
    pub actors: *const Actor,
    /// How many actors there are.
    pub actor_count: usize,
    /// What to start, stop or keep since the last frame, in order.
    pub cues: *const Cue,
    /// How many cues there are.
    pub cue_count: usize,
    /// What has happened since the last frame. A session reports it once it is final.
    pub events: *const GameEvent,
    /// How many events there are.
    pub event_count: usize,
    /// The machines on an online session's connection, from the host on.
    pub members: *const Member,
    /// How many members there are.
    pub member_count: usize,
}

/// The picks, names and labels of a match. Other machines wrote some of them. It lasts until this
/// thread asks for another.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
#[non_exhaustive]
pub struct Lineup {
    /// The seed, or 0 until the match has started.
    pub seed: u64,
    /// One for each player. An empty one is the game's default.
    pub picks: *const *const c_char,
    /// One for each player, which may be empty.
    pub names: *const *const c_char,
    /// How many players there are.
    pub player_count: usize,
    /// Every machine's labels.
    pub labels: *const Pair,
    /// How many labels there are.
    pub label_count: usize,
}

/// Everything on one actor. Its lists last until the match's next sheet is read, or it is freed.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
#[non_exhaustive]
pub struct Sheet {
    /// Its attributes, in id order.
    pub attributes: *const AttributeValue,
    /// How many attributes there are.
    pub attribute_count: usize,
    /// The exact tags that it holds.
    pub tags: *const TagCount,
    /// How many tags there are.
    pub tag_count: usize,
    /// Its effects, oldest first.
    pub effects: *const ActiveEffect,
    /// How many effects there are.
    pub effect_count: usize,
    /// Its abilities, with their cooldowns.
    pub abilities: *const GrantedAbility,
    /// How many abilities there are.
    pub ability_count: usize,
}

/// What the last call that moved the match left to draw.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_match_frame(
    handle: *mut MatchHandle,
    frame: Option<&mut MaybeUninit<Frame>>,
) -> Code {
    give(frame, || with_match(handle, |it| Ok(it.inner.frame().into())))
}

/// Everything on an actor.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_match_sheet(
    handle: *mut MatchHandle,
    actor: u32,
    sheet: Option<&mut MaybeUninit<Sheet>>,
) -> Code {
    give(sheet, || {
        with_match(handle, |it| {
            it.inner.read_sheet(actor, &mut it.sheet).map(|()| (&it.sheet).into())
        })
    })
}

/// An attribute's current value, or 0 if the actor lacks it.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_match_attribute(
    handle: *mut MatchHandle,
    actor: u32,
    attribute: i32,
    value: Option<&mut MaybeUninit<f64>>,
) -> Code {
    give(value, || with_match(handle, |it| it.inner.attribute(actor, attribute)))
}

/// Whether an actor holds a tag, or one below it.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_match_has_tag(
    handle: *mut MatchHandle,
    actor: u32,
    tag: i32,
    has_tag: Option<&mut MaybeUninit<bool>>,
) -> Code {
    give(has_tag, || with_match(handle, |it| it.inner.has_tag(actor, tag)))
}

/// A player's input in the last tick.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_match_input(
    handle: *mut MatchHandle,
    player: u32,
    input: Option<&mut MaybeUninit<u64>>,
) -> Code {
    give(input, || with_match(handle, |it| it.inner.input(player)))
}

/// The hash of the present state.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_match_hash(
    handle: *mut MatchHandle,
    hash: Option<&mut MaybeUninit<Hash>>,
) -> Code {
    give(hash, || with_match(handle, |it| Ok(it.inner.hash()?.into())))
}

/// The present state, as bytes that mean the same on every machine. They last until this is called
/// again, or the match is freed.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_match_state(
    handle: *mut MatchHandle,
    state: Option<&mut MaybeUninit<Bytes>>,
) -> Code {
    give(state, || {
        with_match(handle, |it| {
            it.state = it.inner.state()?;
            Ok(it.state.as_slice().into())
        })
    })
}

/// The replay so far, which is whole once the match is over. It lasts until this is called again,
/// or a call moves or frees the match.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_match_replay(
    handle: *mut MatchHandle,
    replay: Option<&mut MaybeUninit<Bytes>>,
) -> Code {
    give(replay, || with_match(handle, |it| Ok(it.inner.replay()?.into())))
}

/// A new handle to the content in play, for its names. Free it like any game.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_match_game(
    handle: *mut MatchHandle,
    game: Option<&mut MaybeUninit<*mut GameHandle>>,
) -> Code {
    give(game, || with_match(handle, |it| it.inner.game().map(open_game)))
}

/// What the game's bot would give as a player's next input. Ask once for each tick.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_match_bot_input(
    handle: *mut MatchHandle,
    player: u32,
    seed: u64,
    input: Option<&mut MaybeUninit<u64>>,
) -> Code {
    give(input, || with_match(handle, |it| it.inner.bot_input(player, seed)))
}

/// Who plays, and as what. In a lobby, it is the next match as things stand.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_match_lineup(
    handle: *mut MatchHandle,
    lineup: Option<&mut MaybeUninit<Lineup>>,
) -> Code {
    give(lineup, || {
        let found = with_match(handle, |it| it.inner.lineup())?;
        Ok(LINEUP.with_borrow_mut(|kept| kept.replace(&found)))
    })
}

/// Why the match is over, as a sentence, or null. It may quote another machine.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_match_end_message(
    handle: *mut MatchHandle,
    message: Option<&mut MaybeUninit<*const c_char>>,
) -> Code {
    give_text(message, || with_match(handle, |it| Ok(it.inner.end_message())))
}

/// What decided the match, such as `KO`, or null.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_match_outcome_reason(
    handle: *mut MatchHandle,
    reason: Option<&mut MaybeUninit<*const c_char>>,
) -> Code {
    give_text(reason, || with_match(handle, |it| Ok(it.inner.outcome_reason())))
}

/// What a [`Lineup`] points at.
#[derive(Default)]
struct KeptLineup {
    picks: Vec<*const c_char>,
    names: Vec<*const c_char>,
    labels: Vec<Pair>,
    _texts: Texts,
}

impl KeptLineup {
    fn replace(&mut self, lineup: &facade::Lineup) -> Lineup {
        let mut texts = Texts::default();
        let labels = lineup.labels.iter();
        *self = Self {
            picks: lineup.picks.iter().map(|pick| texts.keep(pick)).collect(),
            names: lineup.names.iter().map(|name| texts.keep(name)).collect(),
            labels: labels
                .map(|(name, value)| Pair { name: texts.keep(name), value: texts.keep(value) })
                .collect(),
            _texts: texts,
        };
        Lineup {
            seed: lineup.seed.unwrap_or(0),
            picks: self.picks.as_ptr(),
            names: self.names.as_ptr(),
            player_count: self.picks.len(),
            labels: self.labels.as_ptr(),
            label_count: self.labels.len(),
        }
    }
}

impl From<&facade::Frame> for Frame {
    fn from(frame: &facade::Frame) -> Self {
        Self {
            status: frame.status,
            round: frame.round,
            bodies: frame.bodies.as_ptr(),
            body_count: frame.bodies.len(),
            bench: frame.bench.as_ptr(),
            bench_count: frame.bench.len(),
            shapes: frame.shapes.as_ptr(),
            shape_count: frame.shapes.len(),
            actors: frame.actors.as_ptr(),
            actor_count: frame.actors.len(),
            cues: frame.cues.as_ptr(),
            cue_count: frame.cues.len(),
            events: frame.events.as_ptr(),
            event_count: frame.events.len(),
            members: frame.members.as_ptr(),
            member_count: frame.members.len(),
        }
    }
}

impl From<&facade::Sheet> for Sheet {
    fn from(sheet: &facade::Sheet) -> Self {
        Self {
            attributes: sheet.attributes.as_ptr(),
            attribute_count: sheet.attributes.len(),
            tags: sheet.tags.as_ptr(),
            tag_count: sheet.tags.len(),
            effects: sheet.effects.as_ptr(),
            effect_count: sheet.effects.len(),
            abilities: sheet.abilities.as_ptr(),
            ability_count: sheet.abilities.len(),
        }
    }
}
