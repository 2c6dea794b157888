//! The tags that an actor holds, and the instances that depend on them.

use super::World;
use super::meter::MAX_DEPTH;
use super::reaction::Cause;
use super::recompute::Part;
use super::removal::Ended;
use crate::def::OnUninhibit;
use crate::rules::Tables;
use crate::spec::Details;
use crate::tag::TagRange;
use crate::{ActorId, AttributeId, EffectHandle, Event, Fault, Tag, TagQuery};

impl World {
    /// Whether an actor holds a tag or a descendant of it.
    pub fn has_tag(&self, actor: ActorId, tag: Tag) -> bool {
        self.live(actor).is_some_and(|actor| actor.has(self.tables().names.tags.family(tag)))
    }

    /// How many times an actor holds exactly this tag.
    pub fn tag_count(&self, actor: ActorId, tag: Tag) -> u32 {
        let held = self.live(actor).and_then(|actor| actor.tags.get(actor.tag_place(tag)));
        held.filter(|held| held.tag == tag).map_or(0, |held| held.count)
    }

    /// Each exact tag that an actor holds, and how many times, in tag order.
    pub fn tags(&self, actor: ActorId) -> impl Iterator<Item = (Tag, u32)> {
        self.live(actor)
            .into_iter()
            .flat_map(|actor| &actor.tags)
            .map(|held| (held.tag, held.count))
    }

    /// Whether an actor is there and its tags satisfy a query.
    pub fn matches(&self, actor: ActorId, query: &TagQuery) -> bool {
        self.slot(actor).is_some_and(|slot| self.satisfies(slot, query))
    }

    /// Adds one count of a loose tag, which stays until the game removes it.
    pub fn add_tag(&mut self, actor: ActorId, tag: Tag) {
        self.act(actor, |world, rules, slot| world.change_loose_tag(rules, slot, tag, true));
    }

    /// Removes one count of a loose tag, if there is one. Granted counts are left alone.
    pub fn remove_tag(&mut self, actor: ActorId, tag: Tag) {
        self.act(actor, |world, rules, slot| world.change_loose_tag(rules, slot, tag, false));
    }

    pub(super) fn change_loose_tag(&mut self, rules: &Tables, slot: usize, tag: Tag, add: bool) {
        let place = self.actors[slot].tag_place(tag);
        let loose = self.actors[slot]
            .tags
            .get(place)
            .filter(|held| held.tag == tag)
            .map_or(0, |held| held.loose);
        match (add, loose) {
            (false, 0) => return,
            (true, u16::MAX) => {
                self.fault(slot, Fault::Capacity);
                return;
            }
            (true, _) if tag.index() >= self.room.tags => return,
            (true, _) => {
                self.count_tags(slot, &[tag], true);
                self.edit(slot).tags[place].loose += 1;
            }
            (false, _) => {
                self.edit(slot).tags[place].loose -= 1;
                self.count_tags(slot, &[tag], false);
            }
        }
        self.settle(rules, slot, &[]);
    }

    #[inline]
    pub(super) fn count_tags(&mut self, slot: usize, tags: &[Tag], add: bool) {
        tags.iter().for_each(|&tag| self.count_tag(slot, tag, add));
    }

    #[inline(never)]
    fn count_tag(&mut self, slot: usize, tag: Tag, add: bool) {
        let actor = self.edit(slot);
        let count = actor.count_tag(tag, add);
        let (actor, held) = (actor.head.id, actor.tags.len());
        self.meter.burn(8 + held as u64 / 8);
        self.emit(Event::TagChanged { actor, tag, count });
    }

    #[inline]
    pub(super) fn satisfies(&self, slot: usize, query: &TagQuery) -> bool {
        query.holds(|range| self.actors[slot].has(range))
    }

    /// Tests the tags of an actor that may have vanished, or been forgotten and so have none.
    #[inline]
    pub(super) fn remembered_satisfies(&self, actor: ActorId, query: &TagQuery) -> bool {
        query.holds(|range: TagRange| self.remembered(actor).is_some_and(|actor| actor.has(range)))
    }

    /// Brings an actor into agreement after its tags or instances changed, and with them the held
    /// modifiers on `attributes`.
    #[inline]
    pub(super) fn settle(&mut self, rules: &Tables, slot: usize, attributes: &[AttributeId]) {
        self.recompute(rules, slot, attributes, Part::Current, true);
        self.finish_settling(rules, slot);
    }

    #[inline(always)]
    pub(super) fn finish_settling(&mut self, rules: &Tables, slot: usize) {
        if rules.uses.retests {
            self.retest(rules, slot);
        }
        self.queue_change(rules, slot);
    }

    /// Changes the oldest instance that its `removed_when` or `ongoing` says must, until none must.
    fn retest(&mut self, rules: &Tables, slot: usize) {
        let mut changes_left = usize::from(MAX_DEPTH) * self.actors[slot].instances.len();
        while let Ok(Some((place, remove))) = self.first_to_change(rules, slot) {
            if changes_left == 0 {
                self.fault(slot, Fault::Depth);
                return;
            }
            changes_left -= 1;
            if remove {
                let mut ended = Ended::new(self.actors[slot].instances[place], false);
                self.detach(rules, slot, place, &mut ended);
                self.queue(slot, Cause::End(ended));
            } else {
                self.toggle_inhibition(rules, slot, place);
            }
        }
    }

    /// An instance's place, and whether it is to be removed rather than switched.
    fn first_to_change(
        &mut self,
        rules: &Tables,
        slot: usize,
    ) -> Result<Option<(usize, bool)>, Fault> {
        if self.actors[slot].is_gone() {
            return Ok(None);
        }
        let mut fuel = 0;
        let found = self.actors[slot].instances.iter().enumerate().find_map(|(place, instance)| {
            let effect = &rules.effects[instance.effect.index()];
            fuel += u64::from(
                1 + effect.ongoing.cost
                    + effect.removed_when.as_ref().map_or(0, |query| query.cost),
            );
            let remove =
                effect.removed_when.as_ref().is_some_and(|query| self.satisfies(slot, query));
            (remove || self.satisfies(slot, &effect.ongoing) == instance.inhibited.get())
                .then_some((place, remove))
        });
        self.burn(slot, fuel + 256 * u64::from(found.is_some())).map(|()| found)
    }

    fn toggle_inhibition(&mut self, rules: &Tables, slot: usize, place: usize) {
        let instance = &mut self.edit(slot).instances[place];
        let inhibited = !instance.inhibited.get();
        instance.inhibited = inhibited.into();
        let instance = *instance;
        let (effect, serial) = (&rules.effects[instance.effect.index()], instance.serial);
        let handle = EffectHandle { actor: self.id(slot), serial };
        self.emit(Event::Inhibited { effect: instance.effect, handle, inhibited });

        let details = self.actors[slot].details_of(serial).copied();
        self.switch(rules, slot, &instance, details.as_ref().unwrap_or(Details::EMPTY), !inhibited);
        self.queue_switch(slot, effect, serial);
        if !inhibited && effect.on_uninhibit != OnUninhibit::Continue {
            self.restart_period(rules, slot, place);
            if effect.on_uninhibit == OnUninhibit::ExecuteAndReset {
                self.queue(slot, Cause::Resumption { serial });
            }
        }
    }
}
