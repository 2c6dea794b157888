//! What follows from an effect: further effects, and gameplay events.

use crate::def::Side;
use crate::formula::{Read, truth};
use crate::rules::tables::{FollowOn, SentEvent};
use crate::spec::SpecRef;
use crate::world::access::Engine;
use crate::world::fuel;
use crate::world::state::actors::Slot;
use crate::{ActorId, EffectId, GameplayEvent, Num, Tag};

impl Engine<'_> {
    /// Applies the effects that follow `spec`.
    #[inline]
    pub(super) fn apply_follow_ons(&mut self, slot: Slot, spec: &SpecRef<'_>, list: &[FollowOn]) {
        for follow_on in list {
            if follow_on
                .condition
                .as_ref()
                .is_none_or(|test| truth(self.updater.compute(slot, spec, test)))
            {
                self.apply_further(slot, spec, follow_on.to, follow_on.effect);
            }
        }
    }

    /// Applies an effect with the source, level and context of `spec`, to one of its ends.
    #[inline]
    pub(crate) fn apply_further(
        &mut self,
        slot: Slot,
        spec: &SpecRef<'_>,
        to: Side,
        effect: EffectId,
    ) {
        if let Some(slot) = self.evaluator().end_slot(slot, spec, to) {
            _ = self.apply_plain(
                effect,
                spec.source,
                spec.level,
                spec.details.map(|d| &d.context),
                slot,
            );
        }
    }

    pub(super) fn send_event(&mut self, slot: Slot, spec: &SpecRef<'_>, sent: &SentEvent) {
        if sent.condition.as_ref().is_none_or(|test| truth(self.updater.compute(slot, spec, test)))
        {
            let magnitude = self.updater.compute(slot, spec, &sent.magnitude);
            self.send_from(slot, spec, (sent.to, sent.event), magnitude);
        }
    }

    /// Sends an event with the source, target and context of `spec`, to one of its ends.
    pub(super) fn send_from(
        &mut self,
        slot: Slot,
        spec: &SpecRef<'_>,
        (to, tag): (Side, Tag),
        magnitude: Num,
    ) {
        let (source, target, context) =
            (spec.source.some(), Some(self.id(slot)), spec.details().context);
        if let Some(hearer) = self.evaluator().end_slot(slot, spec, to) {
            self.deliver(hearer, &GameplayEvent { tag, source, target, magnitude, context });
        }
    }

    /// Applies a stack threshold's effect with a source and a level, or takes it back.
    ///
    /// Neither the instance nor the effect remembers the other. The actor is to have one stack of
    /// the effect for each threshold that is reached, and the count moves only towards that. What is
    /// taken back is the oldest instance with this source and level, or with this source, or of all.
    pub(crate) fn follow_stack_threshold(
        &mut self,
        slot: Slot,
        effect: EffectId,
        (source, level): (ActorId, Num),
        reached: bool,
    ) {
        let (rules, actor) = (self.rules, self.actor(slot));
        let (mut wanted, mut tested) = (0u32, actor.instances.len());
        for instance in actor.uninhibited() {
            let thresholds = rules.effects[instance.effect.index()].stack_thresholds();
            let is_reached =
                |&&(stacks, id): &&(u32, EffectId)| id == effect && instance.stacks >= stacks;
            wanted += thresholds.iter().filter(is_reached).count() as u32;
            tested += thresholds.len();
        }
        let instances = actor.instances.iter().filter(|held| held.effect == effect);
        let nearest = instances
            .min_by_key(|held| (held.source != source, held.level != level))
            .map(|held| held.serial);
        let held = self.evaluator().read(self.id(slot), Read::Stacks(effect));
        self.charge(fuel::STACK_THRESHOLD * tested);
        match (reached, nearest) {
            (true, _) if held < Num::from(wanted) => {
                _ = self.apply_plain(effect, source, level, None, slot);
            }
            (false, Some(serial)) if held > Num::from(wanted) => {
                _ = self.remove_stacks(slot, serial, Some(1))
            }
            _ => {}
        }
    }
}
