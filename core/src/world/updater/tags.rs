//! Counting tags.

use crate::world::access::Updater;
use crate::world::fuel;
use crate::world::state::actors::Slot;
use crate::{Event, Limit, Tag};

impl Updater<'_> {
    pub(crate) fn change_loose_tag(&mut self, slot: Slot, tag: Tag, add: bool) {
        let loose = self.actor(slot).counts_of(tag).loose;
        match (add, loose) {
            (false, 0) => return,
            (true, u16::MAX) => {
                self.exceeded(slot, Limit::LooseTag);
                return;
            }
            (true, _) if tag.index() >= self.sizes().tags => return,
            (true, _) => {
                self.count_tags(slot, &[tag], true);
                self.edit(slot).set_loose(tag, loose + 1);
            }
            (false, _) => {
                self.edit(slot).set_loose(tag, loose - 1);
                self.count_tags(slot, &[tag], false);
            }
        }
        self.reconcile(slot, &[]);
    }

    #[inline]
    pub(crate) fn count_tags(&mut self, slot: Slot, tags: &[Tag], add: bool) {
        tags.iter().for_each(|&tag| self.count_tag(slot, tag, add));
    }

    #[inline(never)]
    pub(crate) fn count_tag(&mut self, slot: Slot, tag: Tag, add: bool) {
        let actor = self.edit(slot);
        let count = actor.count_tag(tag, add);
        let (actor, held) = (actor.head.id, actor.tags.len());
        self.charge(fuel::TAG_CHANGE + fuel::TAG_SHIFT * (held / 8));
        self.emit(Event::TagChanged { actor, tag, count });
    }
}
