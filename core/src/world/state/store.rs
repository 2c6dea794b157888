//! Where a world's snapshots keep their actors: one copy of each revision, however many hold it.
//!
//! The lock is there only because a snapshot may outlive its world, or go to another thread.

use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::actor::{Actor, ActorRef, PoolSizes};
use crate::MAX_STATE_BYTES;

/// A handle to the saved actors of one world.
#[derive(Clone, Debug)]
pub(crate) struct Store(Arc<Mutex<Slab>>);

impl Store {
    pub(crate) fn new(sizes: &PoolSizes) -> Self {
        Self(Arc::new(Mutex::new(Slab { actor_bytes: sizes.bytes(), ..Slab::default() })))
    }

    /// Whether the latest copy of a slot, if it claims this revision, is the same as `actor`.
    pub(crate) fn agrees(&self, index: usize, revision: u64, actor: &Actor) -> bool {
        let slab = self.lock();
        let latest = slab.latest.get(index).copied().flatten();
        let latest = latest.map(|id| &slab.entries[id as usize]);
        latest.filter(|entry| entry.revision == revision && entry.references > 0).is_none_or(
            |entry| {
                let mut words = vec![0; actor.saved_words()];
                actor.save(&mut words);
                slab.words[entry.words.clone()].starts_with(&words)
            },
        )
    }

    /// Only a game's own encoding can panic under the lock, and that changes nothing here.
    #[inline]
    fn lock(&self) -> MutexGuard<'_, Slab> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One snapshot's actors.
#[derive(Debug, Default)]
pub(crate) struct Copies {
    store: Option<Store>,
    /// By slot. An id is empty only while a save is under way.
    ids: Vec<Option<EntryId>>,
}

impl Copies {
    /// Makes it this many actors of `store`, keeping those that it already has there.
    #[inline]
    pub(crate) fn write<'a>(&'a mut self, store: &'a Store, actors: usize) -> CopyWriter<'a> {
        if !self.store.as_ref().is_some_and(|own| Arc::ptr_eq(&own.0, &store.0)) {
            self.release_all();
            self.store = Some(store.clone());
        }
        let mut slab = store.lock();
        if self.ids.len() != actors {
            slab.resize(&mut self.ids, actors);
        }
        CopyWriter { slab, ids: &mut self.ids }
    }

    /// `None` if nothing was ever saved in it.
    #[inline]
    pub(crate) fn read(&self) -> Option<CopyReader<'_>> {
        Some(CopyReader { slab: self.store.as_ref()?.lock(), ids: &self.ids })
    }

    fn release_all(&mut self) {
        if let Some(store) = self.store.take() {
            store.lock().resize(&mut self.ids, 0);
        }
    }
}

impl Clone for Copies {
    fn clone(&self) -> Self {
        let mut ids = Vec::new();
        if let Some(mut slab) = self.store.as_ref().map(Store::lock) {
            slab.resize(&mut ids, self.ids.len());
            ids.copy_from_slice(&self.ids);
            ids.iter().flatten().for_each(|&id| slab.entries[id as usize].references += 1);
        }
        Self { store: self.store.clone(), ids }
    }
}

impl Drop for Copies {
    fn drop(&mut self) {
        self.release_all();
    }
}

pub(crate) struct CopyWriter<'a> {
    slab: MutexGuard<'a, Slab>,
    ids: &'a mut [Option<EntryId>],
}

impl CopyWriter<'_> {
    /// Replaces the actor in a slot.
    #[inline]
    pub(crate) fn put(&mut self, index: usize, revision: u64, actor: &Actor) {
        if let Some(old) = self.ids[index] {
            self.slab.release(old);
        }
        self.ids[index] = Some(self.slab.acquire(index, revision, actor));
    }
}

pub(crate) struct CopyReader<'a> {
    slab: MutexGuard<'a, Slab>,
    ids: &'a [Option<EntryId>],
}

impl CopyReader<'_> {
    #[inline(always)]
    pub(crate) fn get(&self, index: usize) -> ActorRef<'_> {
        let id = self.ids[index].expect("a save fills every slot");
        ActorRef::new(&self.slab.words[self.slab.entries[id as usize].words.clone()])
    }

    /// Makes this the copy that the next save of the slot tries to share.
    #[inline]
    pub(crate) fn prefer(&mut self, index: usize) {
        self.slab.latest[index] = self.ids[index];
    }
}

type EntryId = u32;

/// The storage of one saved actor.
#[derive(Debug, Default)]
struct Entry {
    /// The actor may use fewer.
    words: Range<usize>,
    revision: u64,
    references: u32,
}

#[derive(Debug, Default)]
struct Slab {
    words: Vec<u64>,
    entries: Vec<Entry>,
    /// Those with no reference. The last to be freed is the first to be used, while it is in the cache.
    free: Vec<EntryId>,
    /// By slot, the entry most likely to hold the live actor as it is.
    latest: Vec<Option<EntryId>>,
    /// How many slots all the snapshots have, which is the most entries that can be in use.
    slots: usize,
    /// The size of an actor whose pools are full.
    actor_bytes: u64,
}

impl Slab {
    /// Gives a snapshot this many slots, and makes room so that a busier frame allocates nothing.
    /// PoolSizes that is never used costs only address space.
    fn resize(&mut self, ids: &mut Vec<Option<EntryId>>, count: usize) {
        self.slots = self.slots - ids.len() + count;
        ids.iter().skip(count).flatten().for_each(|&id| self.release(id));
        ids.resize(count, None);
        self.latest.resize(count.max(self.latest.len()), None);
        let bytes = (self.slots as u64 * self.actor_bytes).min(MAX_STATE_BYTES as u64);
        reserve_in_all(&mut self.words, bytes as usize / 8);
        reserve_in_all(&mut self.entries, self.slots);
        reserve_in_all(&mut self.free, self.slots);
    }

    /// Takes a reference to a copy of `actor`, which is made only if there is none.
    #[inline]
    fn acquire(&mut self, index: usize, revision: u64, actor: &Actor) -> EntryId {
        if let Some(id) = self.latest[index]
            && let entry = &mut self.entries[id as usize]
            && entry.revision == revision
            && entry.references > 0
        {
            entry.references += 1;
            return id;
        }
        let id = self.copy(revision, actor);
        self.latest[index] = Some(id);
        id
    }

    fn copy(&mut self, revision: u64, actor: &Actor) -> EntryId {
        let id = self.free.pop().unwrap_or_else(|| {
            self.entries.push(Entry::default());
            self.entries.len() as EntryId - 1
        });
        let (entry, needed) = (&mut self.entries[id as usize], actor.saved_words());
        if needed > entry.words.len() {
            // Doubling keeps the words that an entry has left behind fewer than those that it has.
            let start = self.words.len();
            entry.words = start..start + needed.max(2 * entry.words.len());
            self.words.resize(entry.words.end, 0);
        }
        (entry.revision, entry.references) = (revision, 1);
        actor.save(&mut self.words[entry.words.clone()]);
        id
    }

    #[inline]
    fn release(&mut self, id: EntryId) {
        let entry = &mut self.entries[id as usize];
        debug_assert!(entry.references > 0, "a free entry is released");
        entry.references -= 1;
        if entry.references == 0 {
            self.free.push(id);
        }
    }
}

fn reserve_in_all<T>(list: &mut Vec<T>, capacity: usize) {
    list.reserve(capacity.saturating_sub(list.len()));
}
