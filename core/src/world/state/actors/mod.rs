//! All the actors, with what is cached about each.
//!
//! Saving and hashing skip an actor whose revision has not changed. The list is private to this
//! folder, and [`Actors::edit`] is the only way to a `&mut Actor`, so no change can be missed.

mod forget;
mod saved;

use std::ops::Index;

use self::forget::Forgetting;
pub(crate) use self::saved::SavedActors;
use super::actor::{Actor, PoolSizes};
use super::actor_data::DataColumn;
use super::records::{Head, NEVER};
use super::roster::{Despawned, Roster};
pub(crate) use super::roster::{Slot, Slots};
use super::scan::each_where;
use super::store::Store;
use crate::revisions::Reviser;
use crate::rules::Tables;
use crate::{ActorId, Fix, Limit};

/// How long a despawned actor's last values are kept after the last instance that names it, at most.
const MEMORY_TICKS: u32 = 600;
/// Room for the actors that spawn within one call, in a world too small to have much of its own.
const SPARE_SLOTS: usize = 256;

/// The living actors, and the despawned ones whose last values are still remembered.
#[derive(Debug)]
pub(crate) struct Actors {
    sizes: PoolSizes,
    /// The room that a new actor's pools start with.
    reserved: PoolSizes,
    roster: Roster,
    /// By slot. Any beyond the roster's slots are storage for the next actors to spawn.
    list: Vec<Actor>,
    data: DataColumn,
    /// A cache: by slot, a tick no later than the actor's next timer.
    wakes: Vec<u32>,
    /// By slot, what tells a copy of the actor that is up to date.
    revisions: Reviser,
    /// The copies that snapshots hold.
    store: Store,
    forgetting: Forgetting,
}

impl Index<Slot> for Actors {
    type Output = Actor;

    #[inline(always)]
    fn index(&self, slot: Slot) -> &Actor {
        &self.list[slot.index()]
    }
}

/// Finding and changing.
impl Actors {
    pub(crate) fn new(rules: &Tables) -> Self {
        let sizes = PoolSizes::new(rules);
        Self {
            sizes,
            reserved: sizes.reserved_among(rules.capacity.actors),
            roster: Roster::default(),
            list: Vec::new(),
            data: DataColumn::new(rules.extensions.layout.actor_words()),
            wakes: Vec::new(),
            revisions: Reviser::new(),
            store: Store::new(&sizes),
            forgetting: Forgetting::default(),
        }
    }

    /// An actor to change, which takes a new revision.
    #[inline(always)]
    pub(crate) fn edit(&mut self, slot: Slot) -> &mut Actor {
        let actor = &mut self.list[slot.index()];
        self.revisions.revise(slot.index());
        actor
    }

    /// The game's data of an actor.
    #[inline]
    pub(crate) fn data(&self, slot: Slot) -> &[u64] {
        self.data.get(slot)
    }

    /// The same to change, which takes a new revision of its own.
    #[inline]
    pub(crate) fn edit_data(&mut self, slot: Slot) -> &mut [u64] {
        self.data.edit(slot)
    }

    /// Notes whom one of an actor's instances now comes from, so that it is not forgotten.
    #[inline]
    pub(crate) fn note_source(&mut self, slot: Slot, source: ActorId) {
        if source != self[slot].head.id
            && source > self.roster.newest_sources[slot.index()]
            && self.roster.is_living(slot)
        {
            self.edit_roster().newest_sources[slot.index()] = source;
        }
    }

    #[inline(always)]
    pub(crate) fn sizes(&self) -> &PoolSizes {
        &self.sizes
    }

    /// How many there are, despawned ones included.
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.roster.len()
    }

    /// How many have not despawned.
    #[inline]
    pub(crate) fn living(&self) -> usize {
        self.len() - self.roster.despawned().len()
    }

    /// One more than the highest index of a slot.
    #[inline]
    pub(crate) fn slot_count(&self) -> usize {
        self.roster.slot_count()
    }

    /// Every actor's slot, oldest first.
    #[inline]
    pub(crate) fn slots(&self) -> impl Iterator<Item = Slot> {
        self.roster.slots()
    }

    /// The same, to go through with [`next`](Self::next) while the actors change.
    #[inline]
    pub(crate) fn everyone(&self) -> Slots {
        self.roster.everyone()
    }

    #[inline]
    pub(crate) fn next(&self, slots: &mut Slots) -> Option<Slot> {
        self.roster.next(slots)
    }

    /// The living actors, oldest first.
    #[inline]
    pub(crate) fn ids(&self) -> impl Iterator<Item = ActorId> {
        self.roster.ids()
    }

    /// The slot of a living actor.
    #[inline]
    pub(crate) fn slot(&self, id: ActorId) -> Option<Slot> {
        self.roster.living_slot(id)
    }

    /// A living actor.
    #[inline]
    pub(crate) fn live(&self, id: ActorId) -> Option<&Actor> {
        self.slot(id).map(|slot| &self[slot])
    }

    /// A living actor, or the last values of a despawned one.
    #[inline]
    pub(crate) fn remembered(&self, id: ActorId) -> Option<&Actor> {
        self.roster.remembered_slot(id).map(|slot| &self[slot])
    }

    /// The roster to change, which takes a new revision.
    fn edit_roster(&mut self) -> &mut Roster {
        self.roster.revision = self.revisions.next_number();
        &mut self.roster
    }
}

/// When each is next looked at.
impl Actors {
    /// Fills `due` with the actors that may have a timer due at `tick`, oldest first. It keeps room
    /// for all of them, so that a busier tick allocates nothing.
    #[inline]
    pub(crate) fn list_due(&self, tick: u32, due: &mut Vec<Slot>) {
        due.clear();
        due.reserve(self.slot_count());
        let wakes = (&*self.wakes, &*self.wakes);
        each_where(wakes, |wake, _| wake <= tick, |index| due.push(Slot::new(index)));
        due.sort_unstable_by_key(|&slot| self[slot].head.id);
    }

    /// Makes sure that an actor is looked at no later than `tick`.
    #[inline]
    pub(crate) fn wake_by(&mut self, slot: Slot, tick: u32) {
        self.wakes[slot.index()] = self.wakes[slot.index()].min(tick);
    }

    /// Works out exactly when an actor next has something due, as things stand at `tick`.
    #[inline]
    pub(crate) fn reschedule(&mut self, rules: &Tables, slot: Slot, tick: u32) {
        self.wakes[slot.index()] = self[slot].next_wake(rules, tick);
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
        let id = ActorId(self.roster.spawned.checked_add(1).ok_or(Limit::Serials)?);
        let slot = self.empty_next_slot();
        self.edit(slot).head = Head { id, ..Head::default() };
        self.edit_roster().spawned = id.0;
        self.roster.add(id);
        Ok(slot)
    }

    /// The most that there can be, despawned ones included. Forgetting frees slots, so this must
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
        let until = tick.saturating_add(MEMORY_TICKS);
        self.edit(slot).head.remembered_until = until;
        self.wakes[slot.index()] = NEVER;
        self.edit_roster().despawn(slot, until);
    }

    /// Drops every actor, and sets how many have ever spawned.
    pub(crate) fn reset(&mut self, spawned: u32) {
        self.resize(0);
        self.edit_roster().clear();
        self.roster.spawned = spawned;
    }

    /// Adds an actor that `fill` makes from an empty one and its data, and works out its caches at
    /// `tick`. After an error, the actors must be [reset](Self::reset).
    pub(crate) fn load<E>(
        &mut self,
        rules: &Tables,
        tick: u32,
        fill: impl FnOnce(&mut Actor, &mut [u64]) -> Result<(), E>,
    ) -> Result<ActorId, E> {
        let slot = self.empty_next_slot();
        fill(&mut self.list[slot.index()], self.data.edit(slot))?;
        self.edit(slot).rebuild_caches(rules);
        let Head { id, remembered_until, .. } = self[slot].head;
        self.edit_roster().add(id);
        self.note_source(slot, self[slot].other_sources().max().unwrap_or(id));
        if self[slot].is_despawned() {
            self.roster.despawn(slot, remembered_until);
        }
        self.reschedule(rules, slot, tick);
        Ok(id)
    }

    /// Makes ready the slot that the roster will give out next.
    fn empty_next_slot(&mut self) -> Slot {
        let slot = self.roster.next_slot();
        if slot.index() == self.slot_count() {
            self.resize(slot.index() + 1);
        }
        self.edit(slot).clear();
        self.data.edit(slot).fill(0);
        slot
    }

    /// Gives everything but the roster this many slots. New ones hold anything.
    fn resize(&mut self, slots: usize) {
        if self.list.len() < slots {
            self.list.resize_with(slots, || Actor::new(&self.reserved));
            self.forgetting.make_room(slots);
        }
        self.wakes.resize(slots, NEVER);
        self.data.resize(slots);
        self.revisions.resize(slots);
    }
}

/// Checking the caches.
impl Actors {
    pub(crate) fn check_roster(&self) -> Result<(), String> {
        if !self.roster.is_sound() {
            return Err("the actors are out of order".to_owned());
        }
        let listed = |slot| {
            let Head { id, remembered_until: until, .. } = self[slot].head;
            (until != 0).then_some(Despawned { id, slot, until })
        };
        let is_found = |slot| {
            self.slot(self[slot].head.id) == Some(slot).filter(|_| !self[slot].is_despawned())
        };
        if !self.slots().filter_map(listed).eq(self.roster.despawned().iter().copied())
            || !self.slots().all(is_found)
        {
            return Err("the list of who has despawned is wrong".to_owned());
        }
        Ok(())
    }

    /// Checks an actor's wake, sources and revision.
    pub(crate) fn check_slot(&self, rules: &Tables, slot: Slot, tick: u32) -> Result<(), String> {
        let (wake, needed) = (self.wakes[slot.index()], self[slot].next_wake(rules, tick));
        if wake > needed.max(tick + 1) {
            return Err(format!("it sleeps until tick {wake}, with a timer due at {needed}"));
        }
        let newest = self[slot].other_sources().max().filter(|_| !self[slot].is_despawned());
        if newest > Some(self.roster.newest_sources[slot.index()]) {
            return Err("the source of one of its effects could be forgotten".to_owned());
        }
        let revision = self.revisions.current().numbers()[slot.index()];
        if !self.store.agrees(slot.index(), revision, &self[slot]) {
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
        assert!(
            flaw(|actors| actors.roster.despawn(Slot::new(0), 9)).contains("who has despawned")
        );
        let hide_source = |actors: &mut Actors| {
            actors
                .edit(Slot::new(0))
                .instances
                .iter_mut()
                .for_each(|held| held.source = ActorId(7));
        };
        assert!(flaw(hide_source).contains("could be forgotten"));
        assert!(flaw(|actors| actors.roster.spawned = 0).contains("out of order"));
        assert!(flaw(|actors| actors.list[0].head.input = 1).contains("no new revision"));
        assert!(flaw(|actors| actors.edit(Slot::new(0)).head.freezes = 1).contains("freeze"));
    }
}
