//! The instances that are an ability's cooldowns, and its charges.

use super::formula::Tally;
use crate::rules::tables::Charges;
use crate::spec::Details;
use crate::tag::TagRange;
use crate::world::access::Evaluator;
use crate::world::fuel;
use crate::world::state::actors::Slot;
use crate::world::state::records::{Instance, Run};

impl<'w> Evaluator<'w> {
    /// The instances that grant any of these tags now.
    pub(crate) fn granting(
        self,
        slot: Slot,
        tags: &'w [TagRange],
    ) -> impl Iterator<Item = &'w Instance> {
        let actor = self.actor(slot);
        actor.uninhibited().filter(move |instance| {
            let own = &self.rules.effects[instance.effect.index()].granted_tags;
            let extra =
                actor.details_of(instance.serial).unwrap_or(Details::EMPTY).granted_tags.as_slice();
            tags.iter().any(|range| range.meets(own) || range.meets(extra))
        })
    }

    pub(crate) fn charges_left(
        self,
        slot: Slot,
        charges: &Charges,
        run: &Run,
        tally: &mut Tally,
    ) -> u32 {
        tally.fuel += fuel::COOLDOWN_TEST * charges.spent.len() * self.actor(slot).instances.len();
        let count =
            self.value_of(&self.run_scope(slot, run), &charges.count, tally).floor().to_i32();
        (count.max(0) as u32).saturating_sub(self.granting(slot, &charges.spent).count() as u32)
    }
}
