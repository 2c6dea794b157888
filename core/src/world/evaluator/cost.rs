//! Whether an actor can pay a cost.

use super::formula::Tally;
use super::modifier::execute_op;
use super::scope::Scope;
use crate::def::Op;
use crate::rules::tables::{Effect, MAX_COST_ATTRIBUTES};
use crate::world::access::Evaluator;
use crate::world::fuel;
use crate::world::state::actors::Slot;
use crate::{AttributeId, Fix, Num};

impl Evaluator<'_> {
    /// Runs a cost's modifiers on unclamped copies of the bases, and tests each write that lowers one.
    pub(super) fn can_pay(
        self,
        slot: Slot,
        cost: &Effect,
        scope: &Scope<'_>,
        tally: &mut Tally,
    ) -> bool {
        let closed_gates = self.test_gates(cost, self.id(slot), slot);
        let mut trial = CostTrial {
            evaluator: self,
            slot,
            bases: [Default::default(); CostTrial::CAPACITY],
            len: 0,
        };
        cost.executed.iter().filter(|modifier| modifier.gate & closed_gates == 0).all(|modifier| {
            tally.fuel += fuel::COST_MODIFIER;
            trial.pay(
                modifier.attribute,
                modifier.op,
                self.value_of(scope, &modifier.magnitude, tally),
            )
        })
    }
}

/// The bases that a cost has touched so far.
struct CostTrial<'a> {
    evaluator: Evaluator<'a>,
    slot: Slot,
    bases: [(AttributeId, Num); CostTrial::CAPACITY],
    len: usize,
}

impl CostTrial<'_> {
    const CAPACITY: usize = MAX_COST_ATTRIBUTES;

    fn pay(&mut self, id: AttributeId, op: Op, magnitude: Num) -> bool {
        let base = self.base(id);
        let value = execute_op(op, base.unwrap_or_default(), magnitude).settle();
        let drains = &self.evaluator.rules.attributes[id.index()].drains;
        let Some(base) = base else {
            return self.can_go_without(if drains.is_empty() { -value } else { value });
        };
        if drains.is_empty() {
            return self.write(id, base, value);
        }
        let mut amount = value.max(Num::ZERO);
        drains.iter().enumerate().all(|(index, &id)| {
            let is_last = index + 1 == drains.len();
            let Some(base) = self.base(id) else { return !is_last || self.can_go_without(amount) };
            let taken = self.evaluator.drain_share(self.slot, (id, base), amount, is_last);
            amount = (amount - taken).settle();
            self.write(id, base, (base - taken).settle())
        })
    }

    /// Whether `amount` can be taken from an attribute that the actor lacks, which reads 0.
    fn can_go_without(&self, amount: Num) -> bool {
        amount <= Num::ZERO
            || !self.evaluator.rules.names.behaviour.has(Fix::CostOfMissingAttribute)
    }

    fn base(&self, id: AttributeId) -> Option<Num> {
        let actor = self.evaluator.actor(self.slot);
        let touched = self.bases[..self.len].iter().find(|(touched, _)| *touched == id);
        touched
            .map(|&(_, base)| base)
            .or_else(|| Some(actor.values[actor.place(self.evaluator.rules, id)?].base))
    }

    fn write(&mut self, id: AttributeId, old: Num, new: Num) -> bool {
        let place = self.bases[..self.len]
            .iter()
            .position(|(touched, _)| *touched == id)
            .unwrap_or(self.len);
        self.bases[place] = (id, new);
        self.len = self.len.max(place + 1);
        new >= old || new >= self.evaluator.floor(self.slot, id)
    }
}
