//! Evaluating for real: drawing random numbers, reporting faults and charging fuel.

use crate::formula::Compiled;
use crate::spec::SpecRef;
use crate::world::access::Updater;
use crate::world::evaluator::formula::Tally;
use crate::world::evaluator::scope::Scope;
use crate::world::state::actors::Slot;
use crate::{Fault, Num, Rng};

impl Updater<'_> {
    /// An actor's stream, which is good for one draw.
    pub(crate) fn draw(&mut self, slot: Slot) -> Rng {
        let stream = self.evaluator().stream(slot, 0);
        let mut tally = Tally::default();
        tally.draws = 1;
        self.apply_tally(slot, tally);
        stream
    }

    /// Evaluates one of an effect's formulas, and applies its tally.
    #[inline]
    pub(crate) fn compute(&mut self, slot: Slot, spec: &SpecRef<'_>, formula: &Compiled) -> Num {
        formula
            .constant()
            .unwrap_or_else(|| self.compute_in(&self.evaluator().spec_scope(slot, spec), formula))
    }

    pub(crate) fn compute_in(&mut self, scope: &Scope<'_>, formula: &Compiled) -> Num {
        let mut tally = Tally::default();
        let value = self.evaluator().value_of(scope, formula, &mut tally);
        self.apply_tally(scope.drawer, tally);
        value
    }

    #[inline(always)]
    pub(crate) fn apply_tally(&mut self, slot: Slot, tally: Tally) {
        _ = self.try_apply_tally(slot, tally);
    }

    /// It fails if the fuel ran out, in which case what was evaluated means nothing.
    #[inline]
    pub(super) fn try_apply_tally(&mut self, slot: Slot, tally: Tally) -> Result<(), Fault> {
        if tally.draws > 0 {
            let head = &mut self.edit(slot).head;
            head.draws = head.draws.wrapping_add(tally.draws);
        }
        if tally.has_faults() {
            self.report_faults(slot, tally);
        }
        self.try_charge(slot, tally.fuel)
    }

    #[cold]
    fn report_faults(&mut self, slot: Slot, tally: Tally) {
        tally.faults().for_each(|fault| _ = self.fault(slot, fault));
    }
}
