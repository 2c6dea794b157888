//! Which actors there are, and where each is kept.
//!
//! An actor keeps its slot until it is forgotten, so one that comes or goes moves no other. Which
//! slot it has depends on history, and must never affect play: only the order of ids may.

use std::ops::Range;

use crate::ActorId;

/// Where an actor is kept. It is good for one call of the world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Slot(u32);

impl Slot {
    #[inline(always)]
    pub(super) fn new(index: usize) -> Self {
        Self(index as u32)
    }

    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub(crate) fn alone(self) -> Slots {
        Slots { first: Some(self), ranks: 0..0 }
    }
}

/// Some slots, oldest actor first. It does not borrow the actors.
pub(crate) struct Slots {
    first: Option<Slot>,
    ranks: Range<usize>,
}

/// An actor that is out of play, and still remembered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Despawned {
    pub(super) id: ActorId,
    pub(super) slot: Slot,
    /// A cache of its head's `remembered_until`.
    pub(super) until: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Roster {
    /// Like an actor's, for the whole of this.
    pub(super) revision: u64,
    /// How many have ever spawned, which is the newest's id.
    pub(super) spawned: u32,
    /// Every actor, despawned ones included, in id order.
    order: Vec<(ActorId, Slot)>,
    /// In id order.
    despawned: Vec<Despawned>,
    vacant: Vec<Slot>,
    /// By slot, the id of a living actor, or nobody's.
    living: Vec<ActorId>,
    /// By slot, an id no lower than that of any other actor that one of its instances came from.
    pub(super) newest_sources: Vec<ActorId>,
}

/// Reading.
impl Roster {
    /// How many actors there are, despawned ones included.
    #[inline]
    pub(super) fn len(&self) -> usize {
        self.order.len()
    }

    /// How many slots there are, vacant ones included.
    #[inline]
    pub(super) fn slot_count(&self) -> usize {
        self.living.len()
    }

    #[inline]
    pub(super) fn despawned(&self) -> &[Despawned] {
        &self.despawned
    }

    #[inline]
    pub(super) fn slots(&self) -> impl Iterator<Item = Slot> {
        self.order.iter().map(|&(_, slot)| slot)
    }

    #[inline]
    pub(super) fn everyone(&self) -> Slots {
        Slots { first: None, ranks: 0..self.order.len() }
    }

    #[inline]
    pub(super) fn next(&self, slots: &mut Slots) -> Option<Slot> {
        slots.first.take().or_else(|| slots.ranks.next().map(|rank| self.order[rank].1))
    }

    /// The living actors, oldest first.
    #[inline]
    pub(super) fn ids(&self) -> impl Iterator<Item = ActorId> {
        self.order.iter().filter(|&&(_, slot)| self.is_living(slot)).map(|&(id, _)| id)
    }

    #[inline]
    pub(super) fn is_living(&self, slot: Slot) -> bool {
        self.living[slot.index()] != ActorId::default()
    }

    #[inline]
    pub(super) fn living_slot(&self, id: ActorId) -> Option<Slot> {
        match self.usual_slot(id) {
            None => self.search(id).filter(|&slot| self.is_living(slot)),
            found => found,
        }
    }

    #[inline]
    pub(super) fn remembered_slot(&self, id: ActorId) -> Option<Slot> {
        self.usual_slot(id).or_else(|| self.search(id))
    }

    /// Until an actor has been forgotten, slots are given out in the order of ids.
    #[inline]
    fn usual_slot(&self, id: ActorId) -> Option<Slot> {
        let slot = Slot(id.0.wrapping_sub(1));
        (self.living.get(slot.index()) == Some(&id)).then_some(slot)
    }

    #[inline(never)]
    fn search(&self, id: ActorId) -> Option<Slot> {
        let rank = self.order.binary_search_by_key(&id, |&(id, _)| id).ok()?;
        Some(self.order[rank].1)
    }

    /// Whether the lists agree with each other.
    pub(super) fn is_sound(&self) -> bool {
        let is_listed = |it: &Despawned| self.search(it.id) == Some(it.slot);
        let mut slots: Vec<_> = self.slots().chain(self.vacant.iter().copied()).collect();
        slots.sort_unstable_by_key(|slot| slot.0);
        self.order.is_sorted_by(|one, next| one.0 < next.0)
            && self.order.last().is_none_or(|newest| newest.0.0 <= self.spawned)
            && self.despawned.is_sorted_by(|one, next| one.id < next.id)
            && self.despawned.iter().all(is_listed)
            && self.vacant.iter().all(|&slot| !self.is_living(slot))
            && slots.into_iter().eq((0..self.slot_count()).map(Slot::new))
    }
}

/// Changing.
impl Roster {
    /// The slot that the next actor will take, which may be a new one.
    pub(super) fn next_slot(&self) -> Slot {
        self.vacant.last().copied().unwrap_or(Slot::new(self.slot_count()))
    }

    /// Adds the newest actor, in the [next slot](Self::next_slot).
    pub(super) fn add(&mut self, id: ActorId) {
        let slot = self.next_slot();
        if self.vacant.pop().is_none() {
            self.make_room(self.slot_count() + 1);
            self.living.push(id);
            self.newest_sources.push(ActorId::default());
        }
        (self.living[slot.index()], self.newest_sources[slot.index()]) = (id, ActorId::default());
        self.order.push((id, slot));
    }

    pub(super) fn despawn(&mut self, slot: Slot, until: u32) {
        let id = std::mem::take(&mut self.living[slot.index()]);
        self.newest_sources[slot.index()] = ActorId::default();
        let place = self.despawned.partition_point(|other| other.id < id);
        self.despawned.insert(place, Despawned { id, slot, until });
    }

    /// Changes how long the despawned actor at this place among them is remembered.
    pub(super) fn remember_until(&mut self, place: usize, until: u32) {
        self.despawned[place].until = until;
    }

    /// Drops the despawned actors at these places among them, which are in order.
    pub(super) fn forget(&mut self, places: &[usize]) {
        let ids = places.iter().map(|&place| self.despawned[place].id);
        remove_each(&mut self.order, ids, |rest, _, id| rest.partition_point(|it| it.0 < id));
        self.vacant.extend(places.iter().map(|&place| self.despawned[place].slot));
        remove_each(&mut self.despawned, places.iter(), |_, start, place| place - start);
    }

    /// Drops every actor and slot.
    pub(super) fn clear(&mut self) {
        self.copy_from(&Self { revision: self.revision, ..Self::default() });
    }

    pub(super) fn copy_from(&mut self, source: &Self) {
        let Self { revision, spawned, order, despawned, vacant, living, newest_sources } = source;
        self.make_room(source.slot_count());
        (self.revision, self.spawned) = (*revision, *spawned);
        self.order.clone_from(order);
        self.despawned.clone_from(despawned);
        self.vacant.clone_from(vacant);
        self.living.clone_from(living);
        self.newest_sources.clone_from(newest_sources);
    }

    /// So that only a new slot ever allocates.
    fn make_room(&mut self, slots: usize) {
        reserve_in_all(&mut self.order, slots);
        reserve_in_all(&mut self.despawned, slots);
        reserve_in_all(&mut self.vacant, slots);
    }
}

/// Removes items in one pass, however many. `find` gives the offset of each in the rest of the
/// list, and is told the index at which that rest started out.
fn remove_each<T: Copy, K>(
    list: &mut Vec<T>,
    keys: impl Iterator<Item = K>,
    find: impl Fn(&[T], usize, K) -> usize,
) {
    let (mut next, mut removed) = (0, 0);
    for key in keys {
        let found = next + find(&list[next..], next, key);
        if removed > 0 {
            list.copy_within(next..found, next - removed);
        }
        (next, removed) = (found + 1, removed + 1);
    }
    list.drain(next - removed..next);
}

pub(super) fn reserve_in_all<T>(list: &mut Vec<T>, capacity: usize) {
    list.reserve(capacity.saturating_sub(list.len()));
}
