//! The game's own data.

use std::ops::Range;

use crate::extend::{ActorData, Data, Pool, WorldData, view, view_mut};
use crate::world::state::actors::Slot;
use crate::world::state::game_data::{game_records, record_header};
use crate::{ActorId, Limit, RecordHandle, World};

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
    #[inline]
    pub fn data<T: Data>(&self, key: ActorData<T>, actor: ActorId) -> Option<&T> {
        self.actors.slot(actor).map(|slot| view(&self.actors.data(slot)[key.0..]))
    }

    /// An actor's `T`, to change, if the actor is there.
    #[inline]
    pub fn data_mut<T: Data>(&mut self, key: ActorData<T>, actor: ActorId) -> Option<&mut T> {
        self.actors.slot(actor).map(|slot| view_mut(&mut self.actors.edit_data(slot)[key.0..]))
    }

    /// Adds a record to an actor's share of a pool. If that is full, it is a `capacity` fault.
    pub fn add_record<T: Data>(
        &mut self,
        pool: Pool<T>,
        actor: ActorId,
        value: T,
    ) -> Option<RecordHandle> {
        let (slot, len) = (self.actors.slot(actor)?, self.records(pool, actor).count());
        let (kind, capacity) = &self.tables().extensions.layout.pools[pool.0];
        let (size, capacity) = (kind.words.len(), usize::from(*capacity));
        let serial = self.with_engine(|engine| match len < capacity {
            true => engine.updater.next_serial(slot),
            false => Err(engine.updater.exceeded(slot, Limit::GamePool(pool.0 as u16))),
        });
        let serial = serial.ok()?;
        let words = &mut self.actors.edit(slot).records;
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
        let words = self.actors.live(actor).map_or(&[][..], |actor| &actor.records);
        let mine = game_records(self.tables(), words).filter(move |record| record.pool == pool.0);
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
            .map(|(slot, words)| view_mut(&mut self.actors.edit(slot).records[words]))
    }

    /// Takes a record out of its pool, if it is still there.
    pub fn remove_record<T: Data>(&mut self, pool: Pool<T>, handle: RecordHandle) -> Option<T> {
        let (slot, words) = self.find_record(pool.0, handle)?;
        let value = *view(&self.actors[slot].records[words.clone()]);
        self.actors.edit(slot).records.drain(words.start - 1..words.end);
        Some(value)
    }

    fn find_record(&self, pool: usize, handle: RecordHandle) -> Option<(Slot, Range<usize>)> {
        let slot = self.actors.slot(handle.actor)?;
        let mut all = game_records(self.tables(), &self.actors[slot].records);
        all.find(|record| record.pool == pool && record.serial == handle.serial)
            .map(|record| (slot, record.words))
    }
}
