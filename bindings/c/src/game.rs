//! Loading content, and its names.

use std::cell::RefCell;
use std::ffi::c_char;
use std::mem::MaybeUninit;

use hitstop_facade::records::{Code, NameKind};
use hitstop_facade::{self as facade, Files, Game, Result, Severity};

use crate::call::{Texts, call, give, give_text, slice, text};
use crate::handles::{close_game, find_game, open_game};
use crate::{GameHandle, Hash, hitstop_games};

thread_local! {
    static DIAGNOSTICS: RefCell<(Vec<Diagnostic>, Texts)> = RefCell::default();
}

/// A file of content, as its author saved it.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
#[expect(clippy::exhaustive_structs, reason = "C fills it in")]
pub struct File {
    /// Its name, which ends in `.toml` or `.csv`.
    pub name: *const c_char,
    /// Its bytes.
    pub data: *const u8,
    /// How many there are.
    pub length: usize,
}

/// An error or a warning about content.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether it keeps the content from loading.
    pub is_error: bool,
    /// The line, from 1; 0 if it is about a whole file.
    pub line: u32,
    /// The column in characters, in the same way.
    pub column: u32,
    /// The file; empty if it is about the content as a whole.
    pub file: *const c_char,
    /// What is wrong, as one line.
    pub message: *const c_char,
    /// All of it with its source line, as a compiler prints it.
    pub text: *const c_char,
}

/// A list of diagnostics.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
#[non_exhaustive]
pub struct Diagnostics {
    /// The first of them.
    pub items: *const Diagnostic,
    /// How many there are.
    pub count: usize,
}

/// A list of names. A name's id is its place.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
#[non_exhaustive]
pub struct Names {
    /// The first of them.
    pub items: *const *const c_char,
    /// How many there are.
    pub count: usize,
}

/// Facts about a game. Its text lasts as long as the game.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
#[non_exhaustive]
pub struct GameInfo {
    /// Its name in replays and handshakes.
    pub name: *const c_char,
    /// How many players a match has.
    pub players: u32,
    /// Ticks a second.
    pub tick_rate: u32,
    /// A hash of everything in the content that can affect play.
    pub rules_id: Hash,
}

/// A game, and what C may point at for as long as it lasts.
pub(crate) struct OpenGame {
    pub(crate) inner: Game,
    info: GameInfo,
    /// By kind.
    names: Vec<Vec<*const c_char>>,
    _texts: Texts,
}

// SAFETY: its pointers lead into `_texts`, which it owns and never changes.
unsafe impl Send for OpenGame {}
// SAFETY: as for `Send`.
unsafe impl Sync for OpenGame {}

impl OpenGame {
    pub(crate) fn new(inner: Game) -> Self {
        let mut texts = Texts::default();
        let info = GameInfo {
            name: texts.keep(inner.name()),
            players: inner.players(),
            tick_rate: inner.tick_rate(),
            rules_id: inner.rules_id().into(),
        };
        let list = |&kind| inner.names(kind).iter().map(|name| texts.keep(name)).collect();
        Self { names: NameKind::ALL.iter().map(list).collect(), inner, info, _texts: texts }
    }
}

/// Loads the content that is built into the library.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_game_built_in(game: Option<&mut MaybeUninit<*mut GameHandle>>) -> Code {
    give(game, || load(|| hitstop_games().built_in()))
}

/// Loads a folder or a file of content.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitstop_game_read(
    path: *const c_char,
    game: Option<&mut MaybeUninit<*mut GameHandle>>,
) -> Code {
    // SAFETY: the header's rule for pointers.
    give(game, || load(|| hitstop_games().read(unsafe { text(path, "the path") }?)))
}

/// Loads content from memory, such as an engine's assets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitstop_game_load(
    files: *const File,
    count: usize,
    game: Option<&mut MaybeUninit<*mut GameHandle>>,
) -> Code {
    let gather = || {
        let mut all = Files::default();
        // SAFETY: the header's rule for pointers, which covers those inside each file.
        unsafe {
            for file in slice(files, count, "the list of files")? {
                all.add(
                    text(file.name, "a file's name")?,
                    slice(file.data, file.length, "a file")?,
                );
            }
        }
        hitstop_games().load(all)
    };
    give(game, || load(gather))
}

/// The errors and warnings of this thread's last load, whether or not it failed. They last until
/// the next.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_diagnostics(diagnostics: Option<&mut MaybeUninit<Diagnostics>>) -> Code {
    give(diagnostics, || {
        Ok(DIAGNOSTICS
            .with_borrow(|(list, _)| Diagnostics { items: list.as_ptr(), count: list.len() }))
    })
}

/// Frees a game. Its matches go on.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_game_free(game: *mut GameHandle) -> Code {
    call(|| close_game(game))
}

/// A game's name, players, tick rate and rules id.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_game_info(
    game: *mut GameHandle,
    info: Option<&mut MaybeUninit<GameInfo>>,
) -> Code {
    give(info, || Ok(find_game(game)?.info))
}

/// The names of one `HitstopNameKind`. They last as long as the game.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_game_names(
    game: *mut GameHandle,
    kind: u32,
    names: Option<&mut MaybeUninit<Names>>,
) -> Code {
    give(names, || {
        let list = &find_game(game)?.names[NameKind::try_from(kind)? as usize];
        Ok(Names { items: list.as_ptr(), count: list.len() })
    })
}

/// The id of a name of one `HitstopNameKind`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitstop_game_find(
    game: *mut GameHandle,
    kind: u32,
    name: *const c_char,
    id: Option<&mut MaybeUninit<i32>>,
) -> Code {
    // SAFETY: the header's rule for pointers.
    give(id, || find_game(game)?.inner.find(kind.try_into()?, unsafe { text(name, "the name") }?))
}

/// A fighter's characters with their moves and `presentation` tables, as JSON; otherwise null.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_game_roster(
    game: *mut GameHandle,
    json: Option<&mut MaybeUninit<*const c_char>>,
) -> Code {
    give_text(json, || Ok(find_game(game)?.inner.roster()))
}

/// Whether a tag is another or below it.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_game_is_under(
    game: *mut GameHandle,
    tag: i32,
    ancestor: i32,
    is_under: Option<&mut MaybeUninit<bool>>,
) -> Code {
    give(is_under, || Ok(find_game(game)?.inner.is_under(tag, ancestor)))
}

fn load(attempt: impl FnOnce() -> Result<Game>) -> Result<*mut GameHandle> {
    let loaded = attempt();
    let found = loaded.as_ref().map_or_else(facade::Error::diagnostics, Game::warnings);
    let mut texts = Texts::default();
    let list = found.iter().map(|diagnostic| {
        let (line, column) = diagnostic.position().unwrap_or_default();
        Diagnostic {
            is_error: diagnostic.severity() == Severity::Error,
            line: line as u32,
            column: column as u32,
            file: texts.keep(diagnostic.file().unwrap_or_default()),
            message: texts.keep(diagnostic.message()),
            text: texts.keep(&diagnostic.to_string()),
        }
    });
    DIAGNOSTICS.set((list.collect(), texts));
    loaded.map(open_game)
}
