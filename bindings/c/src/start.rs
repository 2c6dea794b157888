//! Starting and freeing matches.

use std::mem::MaybeUninit;

use hitstop_facade::records::Code;
use hitstop_facade::{Match, Result};

use crate::call::{call, give, slice};
use crate::handles::{close_match, find_game, open_match};
use crate::{GameHandle, MatchHandle, Options, Route, hitstop_games, options as given};

/// Starts a session with every player on this machine.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitstop_match_offline(
    game: *mut GameHandle,
    options: Option<&Options>,
    started: Option<&mut MaybeUninit<*mut MatchHandle>>,
) -> Code {
    // SAFETY: the header's rule for pointers.
    start(started, || find_game(game)?.inner.offline(&unsafe { given::options(options) }?))
}

/// Starts a session between the local players and those on one other machine.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitstop_match_online(
    game: *mut GameHandle,
    options: Option<&Options>,
    route: Option<&Route>,
    locals: *const u32,
    local_count: usize,
    started: Option<&mut MaybeUninit<*mut MatchHandle>>,
) -> Code {
    // SAFETY: the header's rule for pointers.
    start(started, || unsafe {
        let locals = slice(locals, local_count, "the list of local players")?;
        find_game(game)?.inner.online(&given::options(options)?, given::route(route)?, locals)
    })
}

/// Starts a session that watches a match of this game. Its content comes with the stream, so take
/// names from `hitstop_match_game`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitstop_match_watch(
    game: *mut GameHandle,
    options: Option<&Options>,
    route: Option<&Route>,
    started: Option<&mut MaybeUninit<*mut MatchHandle>>,
) -> Code {
    // SAFETY: the header's rule for pointers.
    start(started, || unsafe {
        find_game(game)?.inner.watch(&given::options(options)?, given::route(route)?)
    })
}

/// Starts a match that the host steps, saves and restores, for netcode of its own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitstop_match_stepped(
    game: *mut GameHandle,
    options: Option<&Options>,
    started: Option<&mut MaybeUninit<*mut MatchHandle>>,
) -> Code {
    // SAFETY: the header's rule for pointers.
    start(started, || find_game(game)?.inner.stepped(&unsafe { given::options(options) }?))
}

/// Opens a replay at its start. The bytes are copied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitstop_match_playback(
    replay: *const u8,
    length: usize,
    started: Option<&mut MaybeUninit<*mut MatchHandle>>,
) -> Code {
    // SAFETY: the header's rule for pointers.
    start(started, || hitstop_games().playback(unsafe { slice(replay, length, "the replay") }?))
}

/// Frees a match. A session on UDP says goodbye first.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_match_free(handle: *mut MatchHandle) -> Code {
    call(|| close_match(handle))
}

fn start(
    out: Option<&mut MaybeUninit<*mut MatchHandle>>,
    make: impl FnOnce() -> Result<Match>,
) -> Code {
    give(out, || make().map(open_match))
}
