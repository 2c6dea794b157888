//! The game's own data.

use std::ops::Range;

use super::World;
use crate::extend::{ActorData, Data, Kind, Pool, WorldData, view, view_mut};
use crate::rules::Tables;
use crate::{ActorId, RecordHandle};

/// A record of one of the game's pools, within an actor's words.
pub(super) struct Record<'r> {
    pub(super) pool: usize,
    pub(super) serial: u32,
    pub(super) kind: &'r Kind,
    /// Where its value lies. The word before holds its pool and serial.
    pub(super) words: Range<usize>,
}

pub(super) fn record_header(pool: usize, serial: u32) -> u64 {
    (pool as u64) << 32 | u64::from(serial)
}

/// The records in an actor's words, oldest first.
pub(super) fn records<'r>(rules: &'r Tables, words: &'r [u64]) -> impl Iterator<Item = Record<'r>> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let header = *words.get(next)?;
        let (pool, start) = ((header >> 32) as usize, next + 1);
        let kind = &rules.extensions.layout.pools[pool].0;
        next = start + kind.words.len();
        Some(Record { pool, serial: header as u32, kind, words: start..next })
    })
}

impl World {
    /// The world's `T`.
    pub fn world_data<T: Data>(&self, key: WorldData<T>) -> &T {
        view(&self.data[key.0..])
    }

    /// The world's `T`, to change.
    pub fn world_data_mut<T: Data>(&mut self, key: WorldData<T>) -> &mut T {
        view_mut(&mut self.data[key.0..])
    }

    /// An actor's `T`, if the actor is there.
    pub fn data<T: Data>(&self, key: ActorData<T>, actor: ActorId) -> Option<&T> {
        self.live(actor).map(|actor| view(&actor.data[key.0..]))
    }

    /// An actor's `T`, to change, if the actor is there.
    pub fn data_mut<T: Data>(&mut self, key: ActorData<T>, actor: ActorId) -> Option<&mut T> {
        self.slot(actor).map(|slot| view_mut(&mut self.edit(slot).data[key.0..]))
    }

    /// Adds a record to an actor's share of a pool. If that is full, it is a `capacity` fault.
    pub fn add_record<T: Data>(
        &mut self,
        pool: Pool<T>,
        actor: ActorId,
        value: T,
    ) -> Option<RecordHandle> {
        let (slot, len) = (self.slot(actor)?, self.records(pool, actor).count());
        let (kind, capacity) = &self.tables().extensions.layout.pools[pool.0];
        let size = kind.words.len();
        let serial = self.claim(slot, len, usize::from(*capacity)).ok()?;
        let words = &mut self.edit(slot).records;
        words.push(record_header(pool.0, serial));
        let start = words.len();
        words.resize(start + size, 0);
        *view_mut(&mut words[start..]) = value;
        Some(RecordHandle { actor, serial })
    }

    /// An actor's records in a pool, oldest first.
    pub fn records<T: Data>(
        &self,
        pool: Pool<T>,
        actor: ActorId,
    ) -> impl Iterator<Item = (RecordHandle, &T)> {
        let words = self.live(actor).map_or(&[][..], |actor| &actor.records);
        let mine = records(self.tables(), words).filter(move |record| record.pool == pool.0);
        mine.map(move |record| {
            (RecordHandle { actor, serial: record.serial }, view(&words[record.words]))
        })
    }

    /// A record, if it is still there.
    pub fn record<T: Data>(&self, pool: Pool<T>, handle: RecordHandle) -> Option<&T> {
        self.find_record(pool.0, handle)
            .map(|(slot, words)| view(&self.actors[slot].records[words]))
    }

    /// A record, to change, if it is still there.
    pub fn record_mut<T: Data>(&mut self, pool: Pool<T>, handle: RecordHandle) -> Option<&mut T> {
        self.find_record(pool.0, handle)
            .map(|(slot, words)| view_mut(&mut self.edit(slot).records[words]))
    }

    /// Takes a record out of its pool, if it is still there.
    pub fn remove_record<T: Data>(&mut self, pool: Pool<T>, handle: RecordHandle) -> Option<T> {
        let (slot, words) = self.find_record(pool.0, handle)?;
        let value = *view(&self.actors[slot].records[words.clone()]);
        self.edit(slot).records.drain(words.start - 1..words.end);
        Some(value)
    }

    fn find_record(&self, pool: usize, handle: RecordHandle) -> Option<(usize, Range<usize>)> {
        let slot = self.slot(handle.actor)?;
        let mut all = records(self.tables(), &self.actors[slot].records);
        all.find(|record| record.pool == pool && record.serial == handle.serial)
            .map(|record| (slot, record.words))
    }
}
