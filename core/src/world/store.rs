//! Where a world's snapshots keep their actors: one copy of each revision, however many hold it.
//!
//! The lock is there only because a snapshot may outlive its world, or go to another thread.

use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::actor::{Actor, ActorRef, Room};
use crate::MAX_STATE_BYTES;

/// A handle to the saved actors of one world.
#[derive(Clone, Debug)]
pub(super) struct Store(Arc<Mutex<Shelves>>);

impl Store {
    pub(super) fn new(room: &Room) -> Self {
        Self(Arc::new(Mutex::new(Shelves { actor_bytes: room.bytes(), ..Shelves::default() })))
    }

    /// Only a game's own encoding can panic under the lock, and that changes nothing here.
    #[inline]
    fn lock(&self) -> MutexGuard<'_, Shelves> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One snapshot's actors.
#[derive(Debug, Default)]
pub(super) struct Holding {
    store: Option<Store>,
    /// By slot. A place is empty only while a save is under way.
    places: Vec<Option<ShelfId>>,
}

impl Holding {
    /// Makes it this many actors of `store`, keeping those that it already has there.
    #[inline]
    pub(super) fn write<'a>(&'a mut self, store: &'a Store, actors: usize) -> Writer<'a> {
        if !self.store.as_ref().is_some_and(|own| Arc::ptr_eq(&own.0, &store.0)) {
            self.leave();
            self.store = Some(store.clone());
        }
        let mut shelves = store.lock();
        if self.places.len() != actors {
            shelves.resize(&mut self.places, actors);
        }
        Writer { shelves, places: &mut self.places }
    }

    /// `None` if nothing was ever saved in it.
    #[inline]
    pub(super) fn read(&self) -> Option<Reader<'_>> {
        Some(Reader { shelves: self.store.as_ref()?.lock(), places: &self.places })
    }

    fn leave(&mut self) {
        if let Some(store) = self.store.take() {
            store.lock().resize(&mut self.places, 0);
        }
    }
}

impl Clone for Holding {
    fn clone(&self) -> Self {
        let mut places = Vec::new();
        if let Some(mut shelves) = self.store.as_ref().map(Store::lock) {
            shelves.resize(&mut places, self.places.len());
            places.copy_from_slice(&self.places);
            places.iter().flatten().for_each(|&id| shelves.all[id as usize].holders += 1);
        }
        Self { store: self.store.clone(), places }
    }
}

impl Drop for Holding {
    fn drop(&mut self) {
        self.leave();
    }
}

pub(super) struct Writer<'a> {
    shelves: MutexGuard<'a, Shelves>,
    places: &'a mut [Option<ShelfId>],
}

impl Writer<'_> {
    /// Replaces the actor in a slot.
    #[inline]
    pub(super) fn put(&mut self, slot: usize, revision: u64, actor: &Actor) {
        if let Some(old) = self.places[slot] {
            self.shelves.release(old);
        }
        self.places[slot] = Some(self.shelves.hold(slot, revision, actor));
    }
}

pub(super) struct Reader<'a> {
    shelves: MutexGuard<'a, Shelves>,
    places: &'a [Option<ShelfId>],
}

impl Reader<'_> {
    #[inline(always)]
    pub(super) fn get(&self, slot: usize) -> ActorRef<'_> {
        let id = self.places[slot].expect("a save fills every place");
        ActorRef::new(&self.shelves.words[self.shelves.all[id as usize].words.clone()])
    }

    /// Makes this the copy that the next save of the slot tries to share.
    #[inline]
    pub(super) fn prefer(&mut self, slot: usize) {
        self.shelves.latest[slot] = self.places[slot];
    }
}

type ShelfId = u32;

/// The place of one saved actor.
#[derive(Debug, Default)]
struct Shelf {
    /// The actor may use fewer.
    words: Range<usize>,
    revision: u64,
    holders: u32,
}

#[derive(Debug, Default)]
struct Shelves {
    words: Vec<u64>,
    all: Vec<Shelf>,
    /// Those with no holder. The last to be freed is the first to be used, while it is in the cache.
    free: Vec<ShelfId>,
    /// By slot, the shelf most likely to hold the live actor as it is.
    latest: Vec<Option<ShelfId>>,
    /// How many places all the snapshots have, which is the most shelves that can be in use.
    places: usize,
    /// The size of an actor whose pools are full.
    actor_bytes: u64,
}

impl Shelves {
    /// Gives a snapshot this many places, and makes room so that a busier frame allocates nothing.
    /// Room that is never used costs only address space.
    fn resize(&mut self, places: &mut Vec<Option<ShelfId>>, count: usize) {
        self.places = self.places - places.len() + count;
        places.iter().skip(count).flatten().for_each(|&id| self.release(id));
        places.resize(count, None);
        self.latest.resize(count.max(self.latest.len()), None);
        let bytes = (self.places as u64 * self.actor_bytes).min(MAX_STATE_BYTES as u64);
        reserve_in_all(&mut self.words, bytes as usize / 8);
        reserve_in_all(&mut self.all, self.places);
        reserve_in_all(&mut self.free, self.places);
    }

    /// Takes a hold on a copy of `actor`, which is made only if there is none.
    #[inline]
    fn hold(&mut self, slot: usize, revision: u64, actor: &Actor) -> ShelfId {
        if let Some(id) = self.latest[slot]
            && let shelf = &mut self.all[id as usize]
            && shelf.revision == revision
            && shelf.holders > 0
        {
            shelf.holders += 1;
            return id;
        }
        let id = self.copy(revision, actor);
        self.latest[slot] = Some(id);
        id
    }

    fn copy(&mut self, revision: u64, actor: &Actor) -> ShelfId {
        let id = self.free.pop().unwrap_or_else(|| {
            self.all.push(Shelf::default());
            self.all.len() as ShelfId - 1
        });
        let (shelf, needed) = (&mut self.all[id as usize], actor.saved_words());
        if needed > shelf.words.len() {
            // Doubling keeps the words that a shelf has left behind fewer than those that it has.
            let start = self.words.len();
            shelf.words = start..start + needed.max(2 * shelf.words.len());
            self.words.resize(shelf.words.end, 0);
        }
        (shelf.revision, shelf.holders) = (revision, 1);
        actor.save(&mut self.words[shelf.words.clone()]);
        id
    }

    #[inline]
    fn release(&mut self, id: ShelfId) {
        let shelf = &mut self.all[id as usize];
        shelf.holders -= 1;
        if shelf.holders == 0 {
            self.free.push(id);
        }
    }
}

fn reserve_in_all<T>(list: &mut Vec<T>, capacity: usize) {
    list.reserve(capacity.saturating_sub(list.len()));
}
