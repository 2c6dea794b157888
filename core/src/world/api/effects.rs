//! Applying, reading, changing and removing effects.

use crate::def::Op;
use crate::formula::{Part, Read};
use crate::rules::tables::Effect;
use crate::spec::{Details, Spill};
use crate::world::access::Engine;
use crate::world::state::actor::Actor;
use crate::world::state::actors::Slot;
use crate::world::state::list::Place;
use crate::world::state::records::{Instance, SpilledValue};
use crate::world::state::spill::value_in;
use crate::{
    ActorId, AttributeId, Context, EffectHandle, EffectId, Limit, Num, Refusal, Spec, Tag,
    TagQuery, World,
};

/// A look at an instance of a lasting effect.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct EffectInfo<'a> {
    /// The instance.
    pub handle: EffectHandle,
    /// Its effect.
    pub effect: EffectId,
    /// The newest application's source.
    pub source: ActorId,
    /// The newest application's level.
    pub level: Num,
    /// Its stack count.
    pub stacks: u32,
    /// The ticks until it, or its last stack, ends; `None` if it is infinite.
    pub remaining_ticks: Option<u32>,
    /// The newest application's duration; `None` if it is infinite.
    pub duration_ticks: Option<u32>,
    /// Whether it is switched off for now.
    pub inhibited: bool,
    details: &'a Details,
    spilled: &'a [SpilledValue],
}

impl EffectInfo<'_> {
    /// The newest application's context.
    pub fn context(&self) -> &Context {
        &self.details.context
    }

    /// A caller value, if it is set.
    pub fn value(&self, tag: Tag) -> Option<Num> {
        self.details.values.get(tag).or_else(|| value_in(self.spilled, tag))
    }
}

/// Which of an actor's instances to remove.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Which<'a> {
    /// All of them.
    All,
    /// Those of an effect.
    Effect(EffectId),
    /// Those whose asset and granted tags satisfy a query, inhibited or not.
    Tagged(&'a TagQuery),
    /// Those whose newest application came from an actor.
    Source(ActorId),
}

impl World {
    /// Makes a spec at level 1, taking the effect's snapshots of `source` now.
    pub fn spec(&self, effect: EffectId, source: ActorId) -> Spec {
        self.evaluator().new_spec(effect, source)
    }

    /// Applies a spec. For a lasting effect it gives the instance that was made or joined, which
    /// what followed may already have removed.
    pub fn apply(&mut self, spec: &Spec, target: ActorId) -> Result<Option<EffectHandle>, Refusal> {
        let applied =
            self.with_actor(target, |engine, slot| engine.apply_spec(spec, Spill::None, slot));
        Ok(applied.ok_or(Refusal::Absent)??.map(|serial| EffectHandle { actor: target, serial }))
    }

    /// Applies an effect at level 1, with nothing else in its spec.
    pub fn apply_effect(
        &mut self,
        effect: EffectId,
        source: ActorId,
        target: ActorId,
    ) -> Result<Option<EffectHandle>, Refusal> {
        self.apply(&self.spec(effect, source), target)
    }

    /// Executes an instant effect that is assembled at run time from attributes, ops and
    /// magnitudes. It has no tags, checks or cues; hooks, bounds and thresholds apply as usual.
    pub fn execute(
        &mut self,
        source: ActorId,
        target: ActorId,
        modifiers: &[(AttributeId, Op, Num)],
        context: &Context,
    ) -> Result<(), Refusal> {
        let executed = self.with_actor(target, |engine, slot| {
            engine.execute_assembled(slot, source, modifiers, context)
        });
        Ok(executed.ok_or(Refusal::Absent)??)
    }

    /// An instance, if it is still there.
    pub fn effect(&self, handle: EffectHandle) -> Option<EffectInfo<'_>> {
        let actor = self.actors.live(handle.actor)?;
        Some(self.info(actor, &actor.instances[actor.instance_place(handle.serial)?]))
    }

    /// An actor's instances, oldest first.
    pub fn effects(&self, actor: ActorId) -> impl Iterator<Item = EffectInfo<'_>> {
        self.actors
            .live(actor)
            .into_iter()
            .flat_map(move |actor| actor.instances.iter().map(move |held| self.info(actor, held)))
    }

    /// The stacks of an effect on an actor, over all its instances.
    pub fn stacks(&self, actor: ActorId, effect: EffectId) -> u32 {
        self.actors
            .slot(actor)
            .map_or(0, |_| self.evaluator().read(actor, Read::Stacks(effect)).to_i32() as u32)
    }

    /// Makes an instance, and each of its stacks, end this many ticks from now, at least one.
    /// Returns whether it is still there.
    pub fn set_remaining(&mut self, handle: EffectHandle, ticks: u32) -> bool {
        self.change_instance(handle, |engine, effect, slot, place| {
            let ends = engine.updater.timer(slot, effect, ticks.clamp(1, i32::MAX as u32));
            let actor = engine.edit(slot);
            actor.instances[place].ends = ends;
            let stacks = actor.stack_ends_of(handle.serial);
            actor.stack_ends[stacks].iter_mut().for_each(|stack| stack.ends = ends);
        })
    }

    /// Changes an instance's level, which its modifiers follow. Returns whether it is still there.
    pub fn set_effect_level(&mut self, handle: EffectHandle, level: impl Into<Num>) -> bool {
        let level = level.into();
        self.change_instance(handle, |engine, _, slot, place| {
            engine.edit(slot).instances[place].level = level
        })
    }

    /// Changes a caller value, which the instance's modifiers follow. Returns whether it is still there.
    pub fn set_effect_value(
        &mut self,
        handle: EffectHandle,
        tag: Tag,
        value: impl Into<Num>,
    ) -> bool {
        let value = value.into();
        self.change_instance(handle, |engine, _, slot, _| {
            let mut details =
                engine.actor(slot).details_of(handle.serial).copied().unwrap_or_default();
            if !engine.edit(slot).set_spilled(handle.serial, tag, value)
                && !details.values.set(tag, value)
            {
                engine.updater.exceeded(slot, Limit::Spec);
            }
            engine.edit(slot).replace_details(handle.serial, Some(&details));
        })
    }

    fn change_instance(
        &mut self,
        handle: EffectHandle,
        change: impl FnOnce(&mut Engine<'_>, &Effect, Slot, Place<Instance>),
    ) -> bool {
        let changed = self.with_actor(handle.actor, |engine, slot| {
            let place = engine.actor(slot).instance_place(handle.serial)?;
            let effect = &engine.rules.effects[engine.actor(slot).instances[place].effect.index()];
            change(engine, effect, slot, place);
            engine.updater.recompute(slot, &effect.held_attributes, Part::Current, false);
            let instance = engine.actor(slot).instances[place];
            engine.updater.update_cues(slot, &instance, |_| true);
            if effect.live_tests.is_some() || effect.live_duration {
                engine.updater.finish_reconciling(slot);
            }
            Some(())
        });
        changed.flatten().is_some()
    }

    pub(crate) fn info<'a>(&self, actor: &'a Actor, instance: &Instance) -> EffectInfo<'a> {
        EffectInfo {
            handle: EffectHandle { actor: actor.head.id, serial: instance.serial },
            effect: instance.effect,
            source: instance.source,
            level: instance.level,
            stacks: instance.stacks,
            remaining_ticks: actor.remaining(self.tables(), instance, self.tick),
            duration_ticks: (instance.duration != 0).then_some(instance.duration),
            inhibited: instance.inhibited.get(),
            spilled: actor.spilled_of(instance.serial),
            details: actor.details_of(instance.serial).unwrap_or(Details::EMPTY),
        }
    }

    /// Removes an instance, whole or `stacks` of it. Returns whether it was there.
    pub fn remove(&mut self, handle: EffectHandle, stacks: Option<u32>) -> bool {
        self.with_actor(handle.actor, |engine, slot| {
            engine.remove_stacks(slot, handle.serial, stacks)
        }) == Some(true)
    }

    /// Removes instances, oldest first, whole or `stacks` of each. It picks them before it removes
    /// any, and returns how many it reached.
    pub fn remove_effects(&mut self, actor: ActorId, which: Which<'_>, stacks: Option<u32>) -> u32 {
        self.with_actor(actor, |engine, slot| engine.remove_all(slot, which, stacks, None))
            .unwrap_or(0)
    }
}
