//! The lobby of a session that hosts or joins, and identities.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::ptr;

use hitstop_facade::records::Code;
use hitstop_facade::{Digest, Lobby, PublicKey, Result, new_identity, read_identity};

use crate::call::{call, give, give_text, slice, text};
use crate::handles::with_match;
use crate::{Frame, Hash, MatchHandle};

/// What another machine has sent. It is untrusted, and lasts until the next is taken.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
#[non_exhaustive]
pub struct Message {
    /// The sender's place.
    pub from: u32,
    /// Its bytes, or null if nothing is waiting.
    pub data: *const u8,
    /// How many there are: at most 1,024.
    pub length: usize,
}

/// Makes a secret identity, as the text of an identity file.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_identity_new(identity: Option<&mut MaybeUninit<*const c_char>>) -> Code {
    give_text(identity, || Ok(Some(new_identity()?.to_secret_text())))
}

/// The public key by which others know an identity.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitstop_identity_key(
    identity: *const c_char,
    key: Option<&mut MaybeUninit<Hash>>,
) -> Code {
    // SAFETY: the header's rule for pointers.
    give(key, || Ok(spell(read_identity(unsafe { text(identity, "the identity") }?)?.public_key())))
}

/// Says whether this machine is ready. It is not, once a match has started.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_lobby_set_ready(handle: *mut MatchHandle, is_ready: bool) -> Code {
    change(handle, |lobby| {
        lobby.set_ready(is_ready);
        Ok(())
    })
}

/// Claims these players. With none, this machine takes a share of those that nobody claims.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitstop_lobby_set_players(
    handle: *mut MatchHandle,
    players: *const u32,
    count: usize,
) -> Code {
    // SAFETY: the header's rule for pointers.
    change(handle, |lobby| lobby.set_players(unsafe { slice(players, count, "the players") }?))
}

/// Sets a player's pick, which counts if the player is this machine's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitstop_lobby_set_pick(
    handle: *mut MatchHandle,
    player: u32,
    pick: *const c_char,
) -> Code {
    // SAFETY: the header's rule for pointers.
    change(handle, |lobby| lobby.set_pick(player, unsafe { text(pick, "the pick") }?))
}

/// Sets a player's name, which counts if the player is this machine's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitstop_lobby_set_name(
    handle: *mut MatchHandle,
    player: u32,
    name: *const c_char,
) -> Code {
    // SAFETY: the header's rule for pointers.
    change(handle, |lobby| lobby.set_name(player, unsafe { text(name, "the name") }?))
}

/// Sets a label. Of two machines' with one name, that of the earlier place is kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitstop_lobby_set_label(
    handle: *mut MatchHandle,
    name: *const c_char,
    value: *const c_char,
) -> Code {
    // SAFETY: the header's rule for pointers.
    change(handle, |lobby| unsafe {
        lobby.set_label(text(name, "the label's name")?, text(value, "the label")?)
    })
}

/// Sets the seed, which counts if this machine has player 0.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_lobby_set_seed(handle: *mut MatchHandle, seed: u64) -> Code {
    change(handle, |lobby| {
        lobby.set_seed(seed);
        Ok(())
    })
}

/// Sets how long this machine's input waits before it acts, from the next match on.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_lobby_set_delay_ticks(handle: *mut MatchHandle, ticks: u32) -> Code {
    change(handle, |lobby| lobby.set_delay_ticks(ticks))
}

/// Sends up to 1,024 bytes, and 4 KiB a second, to every other machine, in a match too. Each gets
/// them once and in order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitstop_lobby_send(
    handle: *mut MatchHandle,
    data: *const u8,
    length: usize,
) -> Code {
    // SAFETY: the header's rule for pointers.
    change(handle, |lobby| lobby.send(unsafe { slice(data, length, "the message") }?))
}

/// Takes the next message from another machine.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_lobby_receive(
    handle: *mut MatchHandle,
    message: Option<&mut MaybeUninit<Message>>,
) -> Code {
    give(message, || {
        with_match(handle, |it| {
            Ok(match it.inner.lobby()?.receive() {
                Some((from, bytes)) => Message { from, data: bytes.as_ptr(), length: bytes.len() },
                None => Message { from: 0, data: ptr::null(), length: 0 },
            })
        })
    })
}

/// The public key of the machine in a place.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_lobby_key(
    handle: *mut MatchHandle,
    place: u32,
    key: Option<&mut MaybeUninit<Hash>>,
) -> Code {
    give(key, || with_match(handle, |it| it.inner.lobby()?.key(place).map(spell)))
}

/// Goes back to the lobby for another match, and forgets this one and its replay. The frame is
/// still in the phase that it had if the session is not over, lacks the option `lobby`, or has left.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_match_rematch(
    handle: *mut MatchHandle,
    frame: Option<&mut MaybeUninit<Frame>>,
) -> Code {
    give(frame, || with_match(handle, |it| it.inner.rematch().map(|_| it.inner.frame().into())))
}

fn change(handle: *mut MatchHandle, body: impl FnOnce(&mut Lobby<'_>) -> Result<()>) -> Code {
    call(|| with_match(handle, |it| body(&mut it.inner.lobby()?)))
}

fn spell(key: PublicKey) -> Hash {
    Digest::from_bytes(*key.as_bytes()).into()
}
