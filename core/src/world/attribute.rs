//! Reading attributes, and writing their bases.

use super::World;
use super::modifier::execute_op;
use super::recompute::Part;
use crate::def::Op;
use crate::rules::Tables;
use crate::rules::tables::Bound;
use crate::{ActorId, AttributeId, Num};

impl World {
    /// An attribute's value with its held modifiers. It is 0 if the actor lacks it, and the last
    /// value if the actor has just vanished.
    pub fn current(&self, actor: ActorId, attribute: AttributeId) -> Num {
        self.remembered(actor)
            .map_or(Num::ZERO, |actor| actor.value(self.tables(), attribute).current)
    }

    /// An attribute's value without its held modifiers, read as [`current`](Self::current) is.
    pub fn base(&self, actor: ActorId, attribute: AttributeId) -> Num {
        self.remembered(actor).map_or(Num::ZERO, |actor| actor.value(self.tables(), attribute).base)
    }

    /// Whether an actor is there and has an attribute.
    pub fn has_attribute(&self, actor: ActorId, attribute: AttributeId) -> bool {
        self.live(actor).is_some_and(|actor| actor.place(self.tables(), attribute).is_some())
    }

    /// Writes a base value directly. It is clamped, and a meta attribute drains as usual.
    pub fn set_base(&mut self, actor: ActorId, attribute: AttributeId, value: impl Into<Num>) {
        let value = value.into();
        self.act(actor, |world, rules, slot| {
            world.write(rules, slot, attribute, Op::Override, value)
        });
    }

    /// Computes an actor's current values again. Call it after changing data that a hook or a
    /// held modifier's calculator reads, which the world cannot follow by itself.
    pub fn refresh(&mut self, actor: ActorId) {
        self.act(actor, |world, rules, slot| {
            let attributes = &rules.templates[world.actors[slot].head.template.index()].attributes;
            world.recompute(rules, slot, attributes, Part::Current, false);
        });
    }

    /// Executes an op on a base, and gives what a meta attribute passed on.
    #[inline]
    pub(super) fn write(
        &mut self,
        rules: &Tables,
        slot: usize,
        id: AttributeId,
        op: Op,
        magnitude: Num,
    ) -> Num {
        let actor = &self.actors[slot];
        let Some(place) = actor.place(rules, id).filter(|_| !actor.is_gone()) else {
            return Num::ZERO;
        };
        let attribute = &rules.attributes[id.index()];
        let mut value = execute_op(op, actor.values[place].base, magnitude).settle();
        if let Some(hooks) = attribute.hooks {
            value = rules.extensions.hooks(hooks).before_base(self, actor.head.id, value).settle();
        }
        if attribute.is_meta() {
            let amount = value.max(Num::ZERO);
            self.drain(rules, slot, &attribute.drains, amount);
            return amount;
        }
        let value = self.clamp(rules, slot, id, value);
        if value != actor.values[place].base {
            self.edit(slot).values[place].base = value;
            self.recompute(rules, slot, &[id], Part::Base, false);
        }
        Num::ZERO
    }

    fn drain(&mut self, rules: &Tables, slot: usize, drains: &[AttributeId], mut amount: Num) {
        for (index, &id) in drains.iter().enumerate() {
            let Some(place) = self.actors[slot].place(rules, id) else { continue };
            let base = self.actors[slot].values[place].base;
            let taken = self.share(rules, slot, (id, base), amount, index + 1 == drains.len());
            if taken > Num::ZERO {
                self.write(rules, slot, id, Op::Add, -taken);
            }
            amount = (amount - taken).settle();
        }
    }

    /// How much of `amount` a drain takes from a base.
    pub(super) fn share(
        &self,
        rules: &Tables,
        slot: usize,
        (id, base): (AttributeId, Num),
        amount: Num,
        is_last: bool,
    ) -> Num {
        if is_last {
            amount
        } else {
            amount.min((base - self.floor(rules, slot, id)).settle().max(Num::ZERO))
        }
    }

    /// How low a drain or a cost may take a base.
    pub(super) fn floor(&self, rules: &Tables, slot: usize, id: AttributeId) -> Num {
        rules.attributes[id.index()].min.map_or(Num::ZERO, |min| self.bound(rules, slot, min))
    }

    /// `min` beats `max`.
    #[inline(always)]
    pub(super) fn clamp(&self, rules: &Tables, slot: usize, id: AttributeId, value: Num) -> Num {
        let attribute = &rules.attributes[id.index()];
        let capped = attribute.max.map_or(value, |max| value.min(self.bound(rules, slot, max)));
        attribute.min.map_or(capped, |min| capped.max(self.bound(rules, slot, min)))
    }

    #[inline]
    fn bound(&self, rules: &Tables, slot: usize, bound: Bound) -> Num {
        match bound {
            Bound::Number(value) => value,
            Bound::Attribute(id) => self.actors[slot].value(rules, id).current,
        }
    }
}
