//! Starting and freeing matches.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use hitstop_facade::records::Code;
use hitstop_facade::{Match, Port, Result};

use crate::call::{call, give, slice, text_or_null};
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

/// Starts a session that waits for guests until there are that many machines: on UDP at an address
/// such as `0.0.0.0:7000` or, if that is null, on queues that the program pumps. With no local
/// players, it takes a share of those that nobody claims.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitstop_match_host(
    game: *mut GameHandle,
    options: Option<&Options>,
    bind: *const c_char,
    machines: u32,
    locals: *const u32,
    local_count: usize,
    started: Option<&mut MaybeUninit<*mut MatchHandle>>,
) -> Code {
    // SAFETY: the header's rule for pointers.
    start(started, || unsafe {
        let locals = slice(locals, local_count, "the list of local players")?;
        let port = text_or_null(bind, "the address to listen on")?.map_or(Port::Pumped, Port::Udp);
        find_game(game)?.inner.host(&given::options(options)?, port, machines, locals)
    })
}

/// Starts a session that joins a host. Two machines that join each other need no host.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitstop_match_join(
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
        find_game(game)?.inner.join(&given::options(options)?, given::route(route)?, locals)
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
