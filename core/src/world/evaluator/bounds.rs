//! An attribute's bounds, and its hook on the current value.

use crate::rules::tables::Bound;
use crate::world::access::Evaluator;
use crate::world::state::actors::Slot;
use crate::{AttributeId, Num};

impl Evaluator<'_> {
    /// How much of `amount` a drain takes from a base.
    pub(crate) fn drain_share(
        self,
        slot: Slot,
        (id, base): (AttributeId, Num),
        amount: Num,
        is_last: bool,
    ) -> Num {
        if is_last {
            amount
        } else {
            amount.min((base - self.floor(slot, id)).settle().max(Num::ZERO))
        }
    }

    /// An attribute's base, or for a meta attribute the sum of those that it drains.
    pub(crate) fn reserve(self, slot: Slot, id: AttributeId) -> Num {
        let base = |id: &AttributeId| self.actor(slot).value(self.rules, *id).base;
        self.rules.attributes[id.index()]
            .drains
            .iter()
            .map(base)
            .fold(base(&id), |sum, base| sum + base)
    }

    /// How low a drain or a cost may take a base.
    pub(super) fn floor(self, slot: Slot, id: AttributeId) -> Num {
        self.rules.attributes[id.index()].min.map_or(Num::ZERO, |min| self.bound(slot, min))
    }

    /// `min` beats `max`.
    #[inline(always)]
    pub(crate) fn clamp(self, slot: Slot, id: AttributeId, value: Num) -> Num {
        let attribute = &self.rules.attributes[id.index()];
        let capped = attribute.max.map_or(value, |max| value.min(self.bound(slot, max)));
        attribute.min.map_or(capped, |min| capped.max(self.bound(slot, min)))
    }

    #[inline]
    fn bound(self, slot: Slot, bound: Bound) -> Num {
        match bound {
            Bound::Number(value) => value,
            Bound::Attribute(id) => self.actor(slot).value(self.rules, id).current,
        }
    }

    /// Settles, hooks and clamps what the held modifiers gave.
    #[inline(always)]
    pub(crate) fn finish_current(self, slot: Slot, id: AttributeId, value: Num) -> Num {
        let attribute = &self.rules.attributes[id.index()];
        let value = match attribute.hooks.filter(|_| !attribute.is_meta()) {
            Some(hooks) => self.rules.extensions.hooks(hooks).before_current(
                self.world(),
                self.id(slot),
                value.settle(),
            ),
            None => value,
        };
        self.clamp(slot, id, value.settle())
    }
}
