//! Where a world's snapshots keep their actors: one copy of each revision, however many hold it.
//!
//! The lock is there only because a snapshot may outlive its world, or go to another thread.

use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::actor::{Actor, ActorRef, PoolSizes, prefetch};
use super::roster::reserve_in_all;
use super::scan::each_where;
use crate::MAX_STATE_BYTES;

/// A handle to the saved actors of one world.
#[derive(Clone, Debug)]
pub(super) struct Store(Arc<Mutex<Contents>>);

impl Store {
    pub(super) fn new(sizes: &PoolSizes) -> Self {
        let slab = Slab {
            spans: vec![Range::default()],
            references: vec![1],
            actor_bytes: sizes.bytes(),
            ..Slab::default()
        };
        Self(Arc::new(Mutex::new(Contents { slab, latest: Vec::new(), revisions: Vec::new() })))
    }

    /// Whether the latest copy of a slot, if it claims this revision, is the same as `actor`.
    pub(super) fn agrees(&self, index: usize, revision: u64, actor: &Actor) -> bool {
        let contents = self.lock();
        contents.revisions.get(index) != Some(&revision)
            || actor.is_same_as(contents.slab.get(contents.latest[index]))
    }

    /// Only a game's own encoding can panic under the lock, and that changes nothing here.
    #[inline]
    fn lock(&self) -> MutexGuard<'_, Contents> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The copies, and which of them the next save will share.
#[derive(Debug)]
struct Contents {
    slab: Slab,
    /// By slot, the copy that was last saved or restored, and its revision.
    latest: Vec<EntryId>,
    revisions: Vec<u64>,
}

/// One snapshot's actors.
#[derive(Debug, Default)]
pub(super) struct Copies {
    store: Option<Store>,
    /// By slot.
    ids: Vec<EntryId>,
}

impl Copies {
    /// Makes these the copies of `actors`. Only one that `store` lacks at its revision is copied.
    #[inline]
    pub(super) fn save(&mut self, store: &Store, actors: &[Actor], revisions: &[u64]) {
        if !self.is_in(store) {
            self.release_all();
            self.store = Some(store.clone());
        }
        let (mut contents, slots) = (store.lock(), revisions.len());
        let Contents { slab, latest, revisions: copied } = &mut *contents;
        if latest.len() < slots {
            slab.resize(latest, slots);
            copied.resize(slots, 0);
        }
        if self.ids.len() != slots {
            slab.resize(&mut self.ids, slots);
        }
        let differ = |one, other| one != other;
        each_where((revisions, copied), differ, |index| {
            slab.release(latest[index]);
            latest[index] = slab.copy(&actors[index]);
        });
        copied[..slots].copy_from_slice(revisions);
        let differ = |one, other| one != other;
        let (old, new) = (&self.ids[..], &latest[..slots]);
        let (references, free) = (&mut slab.references[..], &mut slab.free);
        each_where(
            (old, new),
            differ,
            #[inline(always)]
            |index| {
                references[new[index] as usize] += 1;
                release(references, free, old[index]);
            },
        );
        self.ids.copy_from_slice(&latest[..slots]);
    }

    /// `None` if nothing was ever saved in it.
    #[inline]
    pub(super) fn read(&self) -> Option<CopyReader<'_>> {
        Some(CopyReader { contents: self.store.as_ref()?.lock(), ids: &self.ids })
    }

    #[inline]
    fn is_in(&self, store: &Store) -> bool {
        self.store.as_ref().is_some_and(|own| Arc::ptr_eq(&own.0, &store.0))
    }

    fn release_all(&mut self) {
        if let Some(store) = self.store.take() {
            store.lock().slab.resize(&mut self.ids, 0);
        }
    }
}

impl Clone for Copies {
    fn clone(&self) -> Self {
        let mut ids = Vec::new();
        if let Some(mut contents) = self.store.as_ref().map(Store::lock) {
            contents.slab.resize(&mut ids, self.ids.len());
            ids.iter_mut().zip(&self.ids).for_each(|(id, &new)| contents.slab.assign(id, new));
        }
        Self { store: self.store.clone(), ids }
    }
}

impl Drop for Copies {
    fn drop(&mut self) {
        self.release_all();
    }
}

pub(super) struct CopyReader<'a> {
    contents: MutexGuard<'a, Contents>,
    ids: &'a [EntryId],
}

impl CopyReader<'_> {
    #[inline(always)]
    pub(super) fn get(&self, index: usize) -> ActorRef<'_> {
        self.contents.slab.get(self.ids[index])
    }

    #[inline]
    pub(super) fn prefetch(&self, index: usize) {
        let slab = &self.contents.slab;
        prefetch(&slab.words[slab.spans[self.ids[index] as usize].clone()]);
    }

    /// Makes this the copy that the next save of the slot shares, if the revision is still the same.
    #[inline]
    pub(super) fn prefer(&mut self, index: usize, revision: u64) {
        let Contents { slab, latest, revisions } = &mut *self.contents;
        slab.assign(&mut latest[index], self.ids[index]);
        revisions[index] = revision;
    }
}

/// Names the storage of one saved actor.
type EntryId = u32;

/// The entry of a slot that has not been saved yet. It holds nothing, and is never free.
const BLANK: EntryId = 0;

#[derive(Debug, Default)]
struct Slab {
    words: Vec<u64>,
    /// By entry, where its words are. The actor may use fewer.
    spans: Vec<Range<usize>>,
    /// By entry, how many lists of ids have it.
    references: Vec<u32>,
    /// Those with no reference. The last to be freed is the first to be used, while it is in the cache.
    free: Vec<EntryId>,
    /// How many slots all those lists have, which is the most entries that can be in use.
    slots: usize,
    /// The size of an actor whose pools are full.
    actor_bytes: u64,
}

impl Slab {
    #[inline(always)]
    fn get(&self, id: EntryId) -> ActorRef<'_> {
        ActorRef::new(&self.words[self.spans[id as usize].clone()])
    }

    /// Gives a list this many slots, and makes room so that a busier frame allocates nothing.
    /// Room that is never used costs only address space.
    fn resize(&mut self, ids: &mut Vec<EntryId>, count: usize) {
        self.slots = self.slots - ids.len() + count;
        ids.iter().skip(count).for_each(|&id| self.release(id));
        self.references[BLANK as usize] += count.saturating_sub(ids.len()) as u32;
        ids.resize(count, BLANK);
        let bytes = (self.slots as u64 * self.actor_bytes).min(MAX_STATE_BYTES as u64);
        reserve_in_all(&mut self.words, bytes as usize / 8);
        reserve_in_all(&mut self.spans, self.slots + 1);
        reserve_in_all(&mut self.references, self.slots + 1);
        reserve_in_all(&mut self.free, self.slots);
    }

    /// A new copy, with one reference.
    fn copy(&mut self, actor: &Actor) -> EntryId {
        let id = self.free.pop().unwrap_or_else(|| {
            self.spans.push(0..0);
            self.references.push(0);
            self.spans.len() as EntryId - 1
        });
        let (span, needed) = (&mut self.spans[id as usize], actor.saved_words());
        if needed > span.len() {
            // Doubling keeps the words that an entry has left behind fewer than those that it has.
            let start = self.words.len();
            *span = start..start + needed.max(2 * span.len());
            self.words.resize(span.end, 0);
        }
        self.references[id as usize] = 1;
        actor.save(&mut self.words[span.clone()]);
        id
    }

    #[inline]
    fn assign(&mut self, id: &mut EntryId, new: EntryId) {
        self.references[new as usize] += 1;
        self.release(std::mem::replace(id, new));
    }

    #[inline(always)]
    fn release(&mut self, id: EntryId) {
        release(&mut self.references, &mut self.free, id);
    }
}

#[inline(always)]
fn release(references: &mut [u32], free: &mut Vec<EntryId>, id: EntryId) {
    let references = &mut references[id as usize];
    debug_assert!(*references > 0, "a free entry is released");
    *references -= 1;
    if *references == 0 {
        free.push(id);
    }
}
