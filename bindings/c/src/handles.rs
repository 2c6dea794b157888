//! Handles are keys that are never used twice, in the shape of pointers so that C checks their type.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::ptr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use hitstop_facade::records::Code;
use hitstop_facade::{Error, Game, Match, Result, Sheet};

use crate::game::OpenGame;

/// Content that has loaded. Any thread may use it.
#[derive(Debug)]
#[non_exhaustive]
pub struct GameHandle;

/// One match: a session, a stepped match or a playback. One thread at a time may use it.
#[derive(Debug)]
#[non_exhaustive]
pub struct MatchHandle;

/// A match, and what C may still point at.
pub(crate) struct OpenMatch {
    pub(crate) inner: Match,
    pub(crate) sheet: Sheet,
    pub(crate) state: Vec<u8>,
}

#[derive(Clone)]
enum Object {
    Game(Arc<OpenGame>),
    Match(Arc<Mutex<OpenMatch>>),
}

struct Table {
    last_key: usize,
    objects: BTreeMap<usize, Object>,
}

static TABLE: Mutex<Table> = Mutex::new(Table { last_key: 0, objects: BTreeMap::new() });

fn table() -> MutexGuard<'static, Table> {
    TABLE.lock().unwrap_or_else(PoisonError::into_inner)
}

fn open<H>(object: Object) -> *mut H {
    let mut table = table();
    if table.last_key == 0 {
        // A random start tells these keys from those of another game's library in the process.
        table.last_key = RandomState::new().hash_one(()) as usize >> 2;
    }
    table.last_key += 1;
    let key = table.last_key;
    table.objects.insert(key, object);
    ptr::without_provenance_mut(key)
}

fn find<H>(handle: *mut H) -> Option<Object> {
    table().objects.get(&handle.addr()).cloned()
}

/// The object is dropped after the table has been unlocked, since a session then says goodbye.
fn close<H>(handle: *mut H) {
    let object = table().objects.remove(&handle.addr());
    drop(object);
}

fn refuse<H>(handle: *mut H, kind: &str) -> Error {
    let cause = match handle.is_null() {
        true => format!("the {kind} is null"),
        false => format!("the {kind} has been freed, or is not a {kind} of this library"),
    };
    Error::new(Code::Handle, cause)
}

pub(crate) fn open_game(game: Game) -> *mut GameHandle {
    open(Object::Game(Arc::new(OpenGame::new(game))))
}

pub(crate) fn find_game(handle: *mut GameHandle) -> Result<Arc<OpenGame>> {
    match find(handle) {
        Some(Object::Game(game)) => Ok(game),
        _ => Err(refuse(handle, "game")),
    }
}

pub(crate) fn close_game(handle: *mut GameHandle) -> Result<()> {
    find_game(handle).map(|_| close(handle))
}

pub(crate) fn open_match(inner: Match) -> *mut MatchHandle {
    let opened = OpenMatch { inner, sheet: Sheet::default(), state: Vec::new() };
    open(Object::Match(Arc::new(Mutex::new(opened))))
}

fn find_match(handle: *mut MatchHandle) -> Result<Arc<Mutex<OpenMatch>>> {
    match find(handle) {
        Some(Object::Match(found)) => Ok(found),
        _ => Err(refuse(handle, "match")),
    }
}

pub(crate) fn with_match<T>(
    handle: *mut MatchHandle,
    body: impl FnOnce(&mut OpenMatch) -> Result<T>,
) -> Result<T> {
    let broken = || Error::new(Code::Panic, "an earlier call on this match panicked; free it");
    let found = find_match(handle)?;
    let mut opened = found.lock().map_err(|_| broken())?;
    body(&mut opened)
}

pub(crate) fn close_match(handle: *mut MatchHandle) -> Result<()> {
    find_match(handle).map(|_| close(handle))
}
