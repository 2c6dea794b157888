//! The calls that move a match.

use std::mem::MaybeUninit;
use std::ptr;

use hitstop_facade::records::Code;
use hitstop_facade::{self as facade, Match, Result, seconds};

use crate::call::{call, give, slice};
use crate::handles::with_match;
use crate::{Frame, MatchHandle};

/// A datagram for the program to send. It lasts until the next is taken.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
#[non_exhaustive]
pub struct Datagram {
    /// The number of the machine that it is for.
    pub to: u64,
    /// Its bytes, or null if nothing is waiting.
    pub data: *const u8,
    /// How many there are: at most 1,200.
    pub length: usize,
}

/// Sets what a local player of a session holds from now on.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_match_set_input(
    handle: *mut MatchHandle,
    player: u32,
    input: u64,
) -> Code {
    change(handle, |it| it.set_input(player, input))
}

/// Hands a local player of a session to the game's bot, until the next input is set.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_match_set_bot(handle: *mut MatchHandle, player: u32, seed: u64) -> Code {
    change(handle, |it| it.set_bot(player, seed))
}

/// Runs the ticks of a session or a playback that are due, which may be none or several. The time
/// counts from any fixed moment.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_match_update(
    handle: *mut MatchHandle,
    now_seconds: f64,
    frame: Option<&mut MaybeUninit<Frame>>,
) -> Code {
    show(handle, frame, |it| it.update(seconds(now_seconds)?))
}

/// Says goodbye, and ends a session and its replay.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_match_leave(
    handle: *mut MatchHandle,
    frame: Option<&mut MaybeUninit<Frame>>,
) -> Code {
    show(handle, frame, Match::leave)
}

/// Gives a pumped session a datagram from the machine with this number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitstop_match_deliver(
    handle: *mut MatchHandle,
    from: u64,
    data: *const u8,
    length: usize,
) -> Code {
    // SAFETY: the header's rule for pointers.
    change(handle, |it| it.deliver(from, unsafe { slice(data, length, "the datagram") }?))
}

/// Takes the next datagram that a pumped session wants sent.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_match_outgoing(
    handle: *mut MatchHandle,
    datagram: Option<&mut MaybeUninit<Datagram>>,
) -> Code {
    give(datagram, || {
        with_match(handle, |it| {
            Ok(match it.inner.outgoing()? {
                Some((to, bytes)) => Datagram { to, data: bytes.as_ptr(), length: bytes.len() },
                None => Datagram { to: 0, data: ptr::null(), length: 0 },
            })
        })
    })
}

/// Runs one tick of a stepped match, with one input for each player.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitstop_match_step(
    handle: *mut MatchHandle,
    inputs: *const u64,
    count: usize,
    frame: Option<&mut MaybeUninit<Frame>>,
) -> Code {
    // SAFETY: the header's rule for pointers.
    show(handle, frame, |it| it.step(unsafe { slice(inputs, count, "the list of inputs") }?))
}

/// Runs a tick again during the host's own rollback, with no frame, cues or events.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitstop_match_resimulate(
    handle: *mut MatchHandle,
    inputs: *const u64,
    count: usize,
) -> Code {
    // SAFETY: the header's rule for pointers.
    change(handle, |it| it.resimulate(unsafe { slice(inputs, count, "the list of inputs") }?))
}

/// Copies a stepped match's state into a slot, from 0 to 1,023.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_match_save(handle: *mut MatchHandle, slot: u32) -> Code {
    change(handle, |it| it.save(slot))
}

/// Returns a stepped match to the state in a slot.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_match_restore(
    handle: *mut MatchHandle,
    slot: u32,
    frame: Option<&mut MaybeUninit<Frame>>,
) -> Code {
    show(handle, frame, |it| it.restore(slot))
}

/// Starts a stepped match again from the bytes of a state, at frame 0 and with empty slots.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitstop_match_load_state(
    handle: *mut MatchHandle,
    state: *const u8,
    length: usize,
    frame: Option<&mut MaybeUninit<Frame>>,
) -> Code {
    // SAFETY: the header's rule for pointers.
    show(handle, frame, |it| it.load_state(unsafe { slice(state, length, "the state") }?))
}

/// Takes a playback to where this many frames have been played, or to its end.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_match_seek(
    handle: *mut MatchHandle,
    frames: u32,
    frame: Option<&mut MaybeUninit<Frame>>,
) -> Code {
    show(handle, frame, |it| it.seek(frames))
}

fn change(handle: *mut MatchHandle, body: impl FnOnce(&mut Match) -> Result<()>) -> Code {
    call(|| with_match(handle, |it| body(&mut it.inner)))
}

fn show(
    handle: *mut MatchHandle,
    frame: Option<&mut MaybeUninit<Frame>>,
    body: impl FnOnce(&mut Match) -> Result<&facade::Frame>,
) -> Code {
    give(frame, || with_match(handle, |it| body(&mut it.inner).map(Frame::from)))
}
