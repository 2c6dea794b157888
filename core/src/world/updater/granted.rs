//! Attributes that an actor has only while an effect gives them.

use crate::world::access::Updater;
use crate::world::fuel;
use crate::world::state::actors::Slot;
use crate::world::state::records::Value;
use crate::{AttributeId, Event, Num};

impl Updater<'_> {
    /// Gives first values to those of `granted` that only the instance which has just gone on gives.
    /// What depends on them is left stale.
    pub(super) fn add_attributes(&mut self, slot: Slot, granted: &[AttributeId]) {
        let rules = self.rules;
        let template = &rules.templates[self.actor(slot).head.template.index()];
        self.charge(
            fuel::GRANTED_ATTRIBUTE
                * (granted.len() + template.clamp_order.len())
                * self.actor(slot).instances.len(),
        );
        let is_new = |updater: &Self, id: &AttributeId| {
            granted.binary_search(id).is_ok()
                && updater.actor(slot).granted_by(rules, *id) == Some(1)
        };
        for id in granted {
            if is_new(self, id) {
                self.set_granted(slot, *id, rules.attributes[id.index()].initial);
            }
        }
        for id in &template.clamp_order {
            if is_new(self, id) {
                let first = self.evaluator().clamp(slot, *id, rules.attributes[id.index()].initial);
                self.set_granted(slot, *id, first);
            }
        }
        for id in granted {
            if is_new(self, id) {
                self.report_granted(
                    slot,
                    *id,
                    Num::ZERO,
                    self.actor(slot).value(rules, *id).current,
                );
                self.mark_stale(slot, *id);
            }
        }
    }

    /// Clears those of `granted` that no instance gives any more. What depends on them is left stale.
    pub(super) fn remove_attributes(&mut self, slot: Slot, granted: &[AttributeId]) {
        self.charge(fuel::GRANTED_ATTRIBUTE * granted.len() * self.actor(slot).instances.len());
        for &id in granted {
            if self.actor(slot).granted_by(self.rules, id) == Some(0) {
                let last = self.set_granted(slot, id, Num::ZERO);
                self.report_granted(slot, id, last, Num::ZERO);
                self.mark_stale(slot, id);
            }
        }
    }

    /// Sets both parts of a value, and gives the current value that it had.
    fn set_granted(&mut self, slot: Slot, id: AttributeId, value: Num) -> Num {
        let Some(place) = self.actor(slot).reserved_place(self.rules, id) else { return Num::ZERO };
        std::mem::replace(&mut self.edit(slot).values[place], Value { base: value, current: value })
            .current
    }

    /// Coming and going cross no threshold, as first values do not.
    fn report_granted(&mut self, slot: Slot, attribute: AttributeId, old: Num, new: Num) {
        if old != new {
            self.emit(Event::AttributeChanged { actor: self.id(slot), attribute, old, new });
        }
    }
}
