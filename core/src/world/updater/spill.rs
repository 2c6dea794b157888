//! Giving a spec any number of caller values, and keeping them with its instance.

use crate::serial::InstanceSerial;
use crate::spec::Spill;
use crate::world::access::Updater;
use crate::world::fuel;
use crate::world::state::actors::Slot;
use crate::{AbilityId, Num, Spec, Tag};

impl Updater<'_> {
    /// Sets a caller value: in the spec if there is room, and otherwise in `spill`.
    #[inline]
    pub(crate) fn set_caller_value(
        &mut self,
        (spec, spill): (&mut Spec, &mut Spill),
        tag: Tag,
        value: Num,
    ) {
        if !spec.details.values.set(tag, value) {
            self.charge(fuel::SPILLED_VALUE);
            self.spills().set(spill, tag, value);
        }
    }

    /// Sets the values of an ability's row that the spec's effect may read.
    #[inline]
    pub(crate) fn set_row(&mut self, (spec, spill): (&mut Spec, &mut Spill), ability: AbilityId) {
        for (tag, value) in self.rules.row_for(ability, spec.effect) {
            self.set_caller_value((spec, spill), tag, value);
        }
    }

    /// Gives an instance the spilled values of its newest application.
    #[inline]
    pub(crate) fn attach_spill(&mut self, slot: Slot, instance: InstanceSerial, spill: Spill) {
        let held = self.actor(slot).spilled.len();
        if spill != Spill::None || held > 0 {
            self.charge(fuel::SPILLED_SHIFT * held);
            let (spills, actor) = self.spills_and_actor(slot);
            spills.attach(spill, actor, instance);
        }
    }

    /// Says that nothing will read these values again.
    #[inline]
    pub(crate) fn release_spill(&mut self, slot: Slot, spill: Spill) {
        if !self.spills().is_empty() {
            let holder = self.id(slot);
            self.spills().release(spill, holder);
        }
    }
}
