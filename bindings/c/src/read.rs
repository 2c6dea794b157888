//! The calls that only read a match.

use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;
use std::ptr;

use hitstop_facade as facade;
use hitstop_facade::records::{
    ActiveEffect, Actor, AttributeValue, Body, Code, Cue, GameEvent, GrantedAbility, Round, Shape,
    Status, TagCount,
};

use crate::call::{c_string, give};
use crate::handles::{open_game, with_match};
use crate::{Bytes, GameHandle, Hash, MatchHandle};

/// What to draw and sound. Its lists last until a call moves or frees the match.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
#[non_exhaustive]
pub struct Frame {
    /// Where the match stands.
    pub status: Status,
    /// Where its round stands.
    pub round: Round,
    /// Everything to draw.
    pub bodies: *const Body,
    /// How many bodies there are.
    pub body_count: usize,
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

/// Why the match is over, as a sentence, or null. It lasts until this is called again, or the match
/// is freed.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_match_end_message(
    handle: *mut MatchHandle,
    message: Option<&mut MaybeUninit<*const c_char>>,
) -> Code {
    give(message, || with_match(handle, |it| Ok(keep(it.inner.end_message(), &mut it.end_message))))
}

/// What decided the match, such as `KO`, or null. It lasts until this is called again, or the match
/// is freed.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_match_outcome_reason(
    handle: *mut MatchHandle,
    reason: Option<&mut MaybeUninit<*const c_char>>,
) -> Code {
    give(reason, || {
        with_match(handle, |it| Ok(keep(it.inner.outcome_reason(), &mut it.outcome_reason)))
    })
}

fn keep(text: Option<String>, place: &mut Option<CString>) -> *const c_char {
    *place = text.as_deref().map(c_string);
    place.as_ref().map_or(ptr::null(), |text| text.as_ptr())
}

impl From<&facade::Frame> for Frame {
    fn from(frame: &facade::Frame) -> Self {
        Self {
            status: frame.status,
            round: frame.round,
            bodies: frame.bodies.as_ptr(),
            body_count: frame.bodies.len(),
            shapes: frame.shapes.as_ptr(),
            shape_count: frame.shapes.len(),
            actors: frame.actors.as_ptr(),
            actor_count: frame.actors.len(),
            cues: frame.cues.as_ptr(),
            cue_count: frame.cues.len(),
            events: frame.events.as_ptr(),
            event_count: frame.events.len(),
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
