//! Verifying replays.

use std::cell::RefCell;
use std::ffi::c_char;
use std::mem::MaybeUninit;

use hitstop_facade as facade;
use hitstop_facade::records::{Code, Summary};

use crate::call::{Texts, give, slice};
use crate::handles::find_game;
use crate::{GameHandle, Hash, hitstop_games};

thread_local! {
    static TEXTS: RefCell<Texts> = RefCell::default();
}

/// What verifying a replay found. Its text lasts until this thread verifies another.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
#[non_exhaustive]
pub struct Report {
    /// The verdict and the result.
    pub summary: Summary,
    /// The hash of the state after the frames that matched; zeros if not even the start did.
    pub final_hash: Hash,
    /// Why it is not valid, or empty. It may quote the file.
    pub message: *const c_char,
    /// All of it, as `hitstop verify --json` prints it.
    pub json: *const c_char,
}

/// Verifies a replay under the rules inside it. A bad replay is a verdict, not a failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitstop_verify(
    replay: *const u8,
    length: usize,
    report: Option<&mut MaybeUninit<Report>>,
) -> Code {
    give(report, || {
        // SAFETY: the header's rule for pointers.
        let replay = unsafe { slice(replay, length, "the replay") }?;
        Ok(keep(&hitstop_games().verify(replay)?))
    })
}

/// Verifies a replay by playing it with this game's content, whatever it holds itself.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitstop_game_verify(
    game: *mut GameHandle,
    replay: *const u8,
    length: usize,
    report: Option<&mut MaybeUninit<Report>>,
) -> Code {
    give(report, || {
        // SAFETY: the header's rule for pointers.
        let replay = unsafe { slice(replay, length, "the replay") }?;
        Ok(keep(&find_game(game)?.inner.verify(replay)?))
    })
}

fn keep(report: &facade::Report) -> Report {
    let mut texts = Texts::default();
    let kept = Report {
        summary: report.summary(),
        final_hash: report.final_hash().unwrap_or_default().into(),
        message: texts.keep(report.message().unwrap_or_default()),
        json: texts.keep(&report.to_json()),
    };
    TEXTS.set(texts);
    kept
}
