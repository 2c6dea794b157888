//! What an effect's live tests say of it, as things stand.

use super::formula::Tally;
use super::scope::Scope;
use crate::formula::{Compiled, Who, truth};
use crate::rules::tables::LiveTests;
use crate::world::access::Evaluator;
use crate::world::fuel;
use crate::world::state::actors::Slot;
use crate::world::state::records::Instance;

/// What should become of an instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    On,
    Inhibited,
    Removed,
}

impl<'w> Evaluator<'w> {
    /// The scope of the formulas of an instance that is in its pool.
    pub(crate) fn instance_scope(self, slot: Slot, instance: &Instance) -> Scope<'w> {
        self.spec_scope(slot, &instance.spec(self.actor(slot).details_of(instance.serial)))
    }

    /// `is_on` says whether the instance is in its pool and uninhibited.
    pub(crate) fn standing(
        self,
        tests: &LiveTests,
        is_on: bool,
        scope: &Scope<'_>,
        tally: &mut Tally,
    ) -> Standing {
        let removed_when = tests.source_removed_when.as_ref();
        tally.fuel += fuel::query(&tests.source_ongoing) + fuel::optional_query(removed_when);
        let of_source = |query| self.remembered_satisfies(scope.actor(Who::SOURCE), query);
        let mut holds = |formula: &Compiled| truth(self.value_of(scope, formula, tally));
        let removed_if =
            tests.removed_if.as_ref().filter(|_| is_on || !tests.removal_reads_granted);
        if removed_when.is_some_and(of_source) || removed_if.is_some_and(&mut holds) {
            Standing::Removed
        } else if of_source(&tests.source_ongoing) && tests.ongoing_if.as_ref().is_none_or(holds) {
            Standing::On
        } else {
            Standing::Inhibited
        }
    }
}
