//! All the actors, with what is cached about each.
//!
//! Saving and hashing skip an actor whose revision has not changed. The list is private to this
//! file, and [`Actors::edit`] is the only way to a `&mut Actor`, so no change can be missed.

use std::ops::{Index, Range};

use super::actor::{Actor, PoolSizes};
use super::records::{Head, NEVER};
use super::store::{Copies, Store};
use crate::revisions::{Reviser, Revisions};
use crate::rules::Tables;
use crate::{ActorId, Fix, Limit};

/// How long a despawned actor's last values are kept after the last instance that names it, at most.
const MEMORY_TICKS: u32 = 600;
/// Room for the actors that spawn within one call, in a world too small to have much of its own.
const SPARE_SLOTS: usize = 256;

/// Where an actor is among [`Actors`]. It is good for one call of the world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Slot(usize);

impl Slot {
    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        self.0
    }

    #[inline]
    pub(crate) fn alone(self) -> Slots {
        Slots(self.0..self.0 + 1)
    }
}

/// Some slots in order. It does not borrow the actors.
pub(crate) struct Slots(Range<usize>);

impl Iterator for Slots {
    type Item = Slot;

    #[inline(always)]
    fn next(&mut self) -> Option<Slot> {
        self.0.next().map(Slot)
    }
}

/// The living actors, and the despawned ones whose last values are still remembered.
#[derive(Debug)]
pub(crate) struct Actors {
    sizes: PoolSizes,
    /// In id order.
    list: Vec<Actor>,
    /// How many have ever spawned, which is the newest's id.
    spawned: u32,
    /// A cache: how many in the list have despawned.
    despawned: u32,
    /// A cache: for each actor, a tick no later than its next timer.
    wakes: Vec<u32>,
    /// For each actor, what tells a copy of it that is up to date.
    revisions: Reviser,
    /// The copies that snapshots hold.
    store: Store,
    /// Storage for the next actors to spawn.
    spare: Vec<Actor>,
}

/// What a snapshot keeps of [`Actors`].
#[derive(Clone, Debug, Default)]
pub(crate) struct SavedActors {
    pub(crate) spawned: u32,
    pub(crate) revisions: Revisions,
    pub(crate) copies: Copies,
    despawned: u32,
    wakes: Vec<u32>,
}

impl Index<Slot> for Actors {
    type Output = Actor;

    #[inline(always)]
    fn index(&self, slot: Slot) -> &Actor {
        &self.list[slot.0]
    }
}

/// Finding and changing.
impl Actors {
    pub(crate) fn new(rules: &Tables) -> Self {
        let sizes = PoolSizes::new(rules);
        Self {
            sizes,
            list: Vec::new(),
            spawned: 0,
            despawned: 0,
            wakes: Vec::new(),
            revisions: Reviser::new(),
            store: Store::new(&sizes),
            spare: Vec::new(),
        }
    }

    /// An actor to change, which takes a new revision.
    #[inline]
    pub(crate) fn edit(&mut self, slot: Slot) -> &mut Actor {
        self.revisions.revise(slot.0);
        &mut self.list[slot.0]
    }

    #[inline(always)]
    pub(crate) fn sizes(&self) -> &PoolSizes {
        &self.sizes
    }

    /// How many there are, despawned ones included.
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.list.len()
    }

    /// How many have not despawned.
    #[inline]
    pub(crate) fn living(&self) -> usize {
        self.list.len() - self.despawned as usize
    }

    #[inline]
    pub(crate) fn slots(&self) -> Slots {
        Slots(0..self.list.len())
    }

    /// The living actors, oldest first.
    #[inline]
    pub(crate) fn ids(&self) -> impl Iterator<Item = ActorId> {
        self.list.iter().filter(|actor| !actor.is_despawned()).map(|actor| actor.head.id)
    }

    /// The slot of a living actor.
    #[inline]
    pub(crate) fn slot(&self, id: ActorId) -> Option<Slot> {
        self.remembered_slot(id).filter(|&slot| !self[slot].is_despawned())
    }

    #[inline]
    fn remembered_slot(&self, id: ActorId) -> Option<Slot> {
        let unmoved = id.0.wrapping_sub(1) as usize;
        if self.list.get(unmoved).is_some_and(|found| found.head.id == id) {
            return Some(Slot(unmoved));
        }
        self.list.binary_search_by_key(&id, |found| found.head.id).ok().map(Slot)
    }

    /// A living actor.
    #[inline]
    pub(crate) fn live(&self, id: ActorId) -> Option<&Actor> {
        self.slot(id).map(|slot| &self[slot])
    }

    /// A living actor, or the last values of a despawned one.
    #[inline]
    pub(crate) fn remembered(&self, id: ActorId) -> Option<&Actor> {
        self.remembered_slot(id).map(|slot| &self[slot])
    }
}

/// When each is next looked at.
impl Actors {
    /// Fills `due` with the actors that may have a timer due at `tick`. It keeps room for all of
    /// them, so that a busier tick allocates nothing.
    #[inline]
    pub(crate) fn list_due(&self, tick: u32, due: &mut Vec<Slot>) {
        due.clear();
        due.reserve(self.len());
        for (index, &wake) in self.wakes.iter().enumerate() {
            if wake <= tick {
                due.push(Slot(index));
            }
        }
    }

    /// Makes sure that an actor is looked at no later than `tick`.
    #[inline]
    pub(crate) fn wake_by(&mut self, slot: Slot, tick: u32) {
        self.wakes[slot.0] = self.wakes[slot.0].min(tick);
    }

    /// Works out exactly when an actor next has something due, as things stand at `tick`.
    #[inline]
    pub(crate) fn reschedule(&mut self, rules: &Tables, slot: Slot, tick: u32) {
        self.wakes[slot.0] = self[slot].next_wake(rules, tick);
    }

    /// Has the tick after `tick` work out an actor's values and inhibitions from scratch.
    pub(crate) fn fall_behind(&mut self, slot: Slot, tick: u32) {
        if !self[slot].is_despawned() {
            self.edit(slot).head.behind = true.into();
            self.wake_by(slot, tick);
        }
    }
}

/// Coming and going.
impl Actors {
    /// Adds an actor that has nothing but an id, unless there is no room.
    pub(crate) fn spawn(&mut self, rules: &Tables) -> Result<Slot, Limit> {
        if self.living() >= rules.capacity.actors as usize {
            return Err(Limit::Actors);
        }
        if self.len() >= Self::most(rules) {
            return Err(Limit::Despawned);
        }
        self.spawned = self.spawned.checked_add(1).ok_or(Limit::Serials)?;
        let (slot, id) = (self.push_empty(), ActorId(self.spawned));
        self.edit(slot).head = Head { id, ..Head::default() };
        Ok(slot)
    }

    /// The most that there can be, despawned ones included. Forgetting moves slots, so this must
    /// last from one call of the world to the next.
    pub(crate) fn most(rules: &Tables) -> usize {
        let capacity = rules.capacity.actors as usize;
        if rules.names.behaviour.has(Fix::RoomForTheLiving) {
            3 * capacity + SPARE_SLOTS
        } else {
            2 * capacity
        }
    }

    /// Takes an actor out of play, and keeps its last values.
    pub(crate) fn despawn(&mut self, slot: Slot, tick: u32) {
        debug_assert!(!self[slot].is_despawned(), "an actor despawns twice");
        self.edit(slot).head.remembered_until = tick.saturating_add(MEMORY_TICKS);
        self.wakes[slot.0] = NEVER;
        self.despawned += 1;
    }

    /// Drops the despawned actors whose time is up and that no instance came from. If too many are
    /// left it drops the oldest, and those that an instance came from last of all.
    #[inline]
    pub(crate) fn forget_despawned(&mut self, rules: &Tables, tick: u32) {
        if self.despawned > 0 {
            self.forget_down_to(rules.capacity.actors.div_ceil(2), tick);
        }
    }

    fn forget_down_to(&mut self, most: u32, tick: u32) {
        let is_due = |actor: &Actor| actor.is_despawned() && actor.head.remembered_until <= tick;
        if self.despawned <= most && !self.list.iter().any(is_due) {
            return;
        }
        self.each_despawned_source(|actors, _, source| {
            if is_due(&actors[source]) {
                actors.edit(source).head.remembered_until = tick.saturating_add(MEMORY_TICKS);
            }
            actors.edit(source).head.needed = true.into();
        });
        self.forget(u32::MAX, is_due);
        self.forget(self.despawned.saturating_sub(most), |actor| !actor.head.needed.get());
        if self.despawned > most {
            self.each_despawned_source(|actors, holder, _| actors.fall_behind(holder, tick));
            self.forget(self.despawned - most, |_| true);
        }
        self.slots().for_each(|slot| self.edit(slot).head.needed = false.into());
    }

    /// Visits each instance whose source has despawned: the slots of its holder and of that source.
    fn each_despawned_source(&mut self, mut visit: impl FnMut(&mut Self, Slot, Slot)) {
        for slot in self.slots() {
            if self[slot].is_despawned() {
                continue;
            }
            for place in self[slot].instances.places() {
                let source = self.remembered_slot(self[slot].instances[place].source);
                if let Some(source) = source.filter(|&source| self[source].is_despawned()) {
                    visit(self, slot, source);
                }
            }
        }
    }

    /// Drops the oldest `count` of the despawned actors that pass `test`.
    fn forget(&mut self, mut count: u32, test: impl Fn(&Actor) -> bool) {
        let mut kept = 0;
        for (slot, index) in self.slots().zip(0..) {
            if count > 0 && self[slot].is_despawned() && test(&self[slot]) {
                count -= 1;
                self.despawned -= 1;
            } else {
                self.list.swap(kept, index);
                self.wakes.swap(kept, index);
                self.revisions.swap(kept, index);
                kept += 1;
            }
        }
        self.resize(kept);
    }

    fn push_empty(&mut self) -> Slot {
        self.resize(self.len() + 1);
        Slot(self.len() - 1)
    }

    /// Makes the list this long, with empty actors, reusing storage.
    fn resize(&mut self, count: usize) {
        if self.list.len() > count {
            self.spare.extend(self.list.drain(count..));
        }
        while self.list.len() < count {
            let mut actor = self.spare.pop().unwrap_or_else(|| Actor::new(&self.sizes));
            actor.clear();
            self.list.push(actor);
        }
        self.wakes.resize(count, NEVER);
        self.revisions.resize(count);
        self.spare.reserve(count);
    }
}

/// Saving, restoring and decoding.
impl Actors {
    /// Copies the actors that may differ from those in `saved`.
    #[inline]
    pub(crate) fn save(&self, saved: &mut SavedActors) {
        (saved.spawned, saved.despawned) = (self.spawned, self.despawned);
        saved.wakes.clone_from(&self.wakes);
        let mut copies = saved.copies.write(&self.store, self.len());
        saved.revisions.catch_up(self.revisions.current(), |index, revision| {
            copies.put(index, revision, &self.list[index]);
        });
    }

    /// Copies back the actors that may differ, each with the revision that it had.
    #[inline]
    pub(crate) fn restore(&mut self, saved: &SavedActors) {
        if self.len() != saved.wakes.len() {
            self.resize(saved.wakes.len());
        }
        (self.spawned, self.despawned) = (saved.spawned, saved.despawned);
        self.wakes.copy_from_slice(&saved.wakes);
        if let Some(mut copies) = saved.copies.read() {
            self.revisions.restore(&saved.revisions, |index| {
                self.list[index].restore(copies.get(index));
                copies.prefer(index);
            });
        }
    }

    /// Drops every actor, and sets how many have ever spawned.
    pub(crate) fn reset(&mut self, spawned: u32) {
        self.resize(0);
        (self.spawned, self.despawned) = (spawned, 0);
    }

    /// Adds an actor that `fill` makes from an empty one, and works out its caches at `tick`.
    pub(crate) fn load<E>(
        &mut self,
        rules: &Tables,
        tick: u32,
        fill: impl FnOnce(&mut Actor) -> Result<(), E>,
    ) -> Result<ActorId, E> {
        let slot = self.push_empty();
        fill(self.edit(slot))?;
        self.edit(slot).rebuild_caches(rules);
        self.despawned += u32::from(self[slot].is_despawned());
        self.reschedule(rules, slot, tick);
        Ok(self[slot].head.id)
    }
}

/// Checking the caches.
impl Actors {
    pub(crate) fn check_counts(&self) -> Result<(), String> {
        let despawned = self.list.iter().filter(|actor| actor.is_despawned()).count();
        if despawned != self.despawned as usize {
            return Err(format!("{despawned} actors have despawned, not {}", self.despawned));
        }
        let in_order = self.list.is_sorted_by(|one, next| one.head.id < next.head.id)
            && self.list.last().is_none_or(|newest| newest.head.id.0 <= self.spawned);
        if in_order { Ok(()) } else { Err("the actors are out of order".to_owned()) }
    }

    /// Checks an actor's wake and revision.
    pub(crate) fn check_slot(&self, rules: &Tables, slot: Slot, tick: u32) -> Result<(), String> {
        let (wake, needed) = (self.wakes[slot.0], self[slot].next_wake(rules, tick));
        if wake > needed.max(tick + 1) {
            return Err(format!("it sleeps until tick {wake}, with a timer due at {needed}"));
        }
        if !self.store.agrees(slot.0, self.revisions.number(slot.0), &self[slot]) {
            return Err("it has changed since it was saved, with no new revision".to_owned());
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::def::{self, Definitions, Effect};
    use crate::{RulesBuilder, Snapshot, World};

    /// What `check_invariants` says once `damage` is done to a saved world whose one actor has a timer.
    fn flaw(damage: impl FnOnce(&mut Actors)) -> String {
        let definitions = Definitions::new()
            .actor("hero", def::Actor::new().effects(["slow"]))
            .effect("slow", Effect::new().duration("5"));
        let rules = RulesBuilder::new(definitions).build().unwrap();
        let (mut world, mut snapshot) = (World::new(&rules, 0), Snapshot::default());
        world.spawn(rules.template("hero").unwrap());
        world.save(&mut snapshot);
        assert_eq!(world.check_invariants(), Ok(()));
        damage(&mut world.actors);
        world.check_invariants().unwrap_err()
    }

    #[test]
    fn each_broken_cache_is_named() {
        assert!(flaw(|actors| actors.wakes[0] = 6).contains("a timer due at 5"));
        assert!(flaw(|actors| actors.despawned = 1).contains("0 actors have despawned"));
        assert!(flaw(|actors| actors.spawned = 0).contains("out of order"));
        assert!(flaw(|actors| actors.list[0].head.input = 1).contains("no new revision"));
        assert!(flaw(|actors| actors.edit(Slot(0)).head.freezes = 1).contains("freeze"));
    }
}
