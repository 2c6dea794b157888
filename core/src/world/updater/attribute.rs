//! Writing bases.

use crate::def::Op;
use crate::formula::Part;
use crate::world::access::Updater;
use crate::world::evaluator::modifier::execute_op;
use crate::world::state::actors::Slot;
use crate::{AttributeId, Num};

impl Updater<'_> {
    /// Executes an op on a base, and gives what a meta attribute passed on.
    #[inline(always)]
    pub(crate) fn write_base(
        &mut self,
        slot: Slot,
        id: AttributeId,
        op: Op,
        magnitude: Num,
    ) -> Num {
        let rules = self.rules;
        let actor = self.actor(slot);
        let Some(place) = actor.place(rules, id).filter(|_| !actor.is_despawned()) else {
            return Num::ZERO;
        };
        let attribute = &rules.attributes[id.index()];
        let mut value = execute_op(op, actor.values[place].base, magnitude).settle();
        if let Some(hooks) = attribute.hooks {
            value = rules
                .extensions
                .hooks(hooks)
                .before_base(self.evaluator().world(), actor.head.id, value)
                .settle();
        }
        if attribute.is_meta() {
            let amount = value.max(Num::ZERO);
            self.drain(slot, &attribute.drains, amount);
            return amount;
        }
        let value = self.evaluator().clamp(slot, id, value);
        if value == actor.values[place].base {
            return Num::ZERO;
        }
        self.edit(slot).values[place].base = value;
        if attribute.is_plain() && value == value.settle() {
            self.set_current(slot, (id, place), value);
        } else {
            self.recompute(slot, &[id], Part::Base, false);
            // A live test can read the base, which may have changed under the same current value.
            if rules.uses.live_tests.at_all() {
                self.queue_change(slot);
            }
        }
        Num::ZERO
    }

    #[inline(never)]
    fn drain(&mut self, slot: Slot, drains: &[AttributeId], mut amount: Num) {
        for (index, &id) in drains.iter().enumerate() {
            let Some(place) = self.actor(slot).place(self.rules, id) else { continue };
            let base = self.actor(slot).values[place].base;
            let taken =
                self.evaluator().drain_share(slot, (id, base), amount, index + 1 == drains.len());
            if taken > Num::ZERO {
                self.write_base(slot, id, Op::Add, -taken);
            }
            amount = (amount - taken).settle();
        }
    }
}
