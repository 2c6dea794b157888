//! Live instances: switching what they hold, and reading and changing them from outside.

use super::World;
use super::actor::Actor;
use super::eval::Tally;
use super::reaction::Cause;
use super::recompute::Part;
use super::records::Instance;
use crate::formula::Read;
use crate::rules::Tables;
use crate::rules::tables::Effect;
use crate::spec::{Details, SpecRef};
use crate::{ActorId, Context, EffectHandle, EffectId, Event, Fault, Num, Tag};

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
}

impl EffectInfo<'_> {
    /// The newest application's context.
    pub fn context(&self) -> &Context {
        &self.details.context
    }

    /// A caller value, if it is set.
    pub fn value(&self, tag: Tag) -> Option<Num> {
        self.details.values.get(tag)
    }
}

impl World {
    /// An instance, if it is still there.
    pub fn effect(&self, handle: EffectHandle) -> Option<EffectInfo<'_>> {
        let actor = self.live(handle.actor)?;
        Some(self.info(actor, &actor.instances[actor.instance_place(handle.serial)?]))
    }

    /// An actor's instances, oldest first.
    pub fn effects(&self, actor: ActorId) -> impl Iterator<Item = EffectInfo<'_>> {
        self.live(actor)
            .into_iter()
            .flat_map(move |actor| actor.instances.iter().map(move |held| self.info(actor, held)))
    }

    /// The stacks of an effect on an actor, over all its instances.
    pub fn stacks(&self, actor: ActorId, effect: EffectId) -> u32 {
        self.slot(actor)
            .map_or(0, |_| self.read(self.tables(), actor, Read::Stacks(effect)).to_i32() as u32)
    }

    /// Makes an instance, and each of its stacks, end this many ticks from now, at least one.
    /// Returns whether it is still there.
    pub fn set_remaining(&mut self, handle: EffectHandle, ticks: u32) -> bool {
        self.change_instance(handle, |world, effect, slot, place| {
            let ends = world.timer(slot, effect, ticks.clamp(1, i32::MAX as u32));
            let actor = world.edit(slot);
            actor.instances[place].ends = ends;
            let stacks = actor.stack_ends_of(handle.serial);
            actor.stack_ends[stacks].iter_mut().for_each(|stack| stack.ends = ends);
        })
    }

    /// Changes an instance's level, which its modifiers follow. Returns whether it is still there.
    pub fn set_effect_level(&mut self, handle: EffectHandle, level: impl Into<Num>) -> bool {
        let level = level.into();
        self.change_instance(handle, |world, _, slot, place| {
            world.edit(slot).instances[place].level = level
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
        self.change_instance(handle, |world, _, slot, _| {
            let mut details =
                world.actors[slot].details_of(handle.serial).copied().unwrap_or_default();
            if !details.values.set(tag, value) {
                world.fault(slot, Fault::Capacity);
            }
            world.edit(slot).replace_details(handle.serial, Some(&details));
        })
    }

    fn change_instance(
        &mut self,
        handle: EffectHandle,
        change: impl FnOnce(&mut Self, &Effect, usize, usize),
    ) -> bool {
        let changed = self.act(handle.actor, |world, rules, slot| {
            let place = world.actors[slot].instance_place(handle.serial)?;
            let effect = &rules.effects[world.actors[slot].instances[place].effect.index()];
            change(world, effect, slot, place);
            world.recompute(rules, slot, &effect.held_attributes, Part::Current, false);
            Some(())
        });
        changed.flatten().is_some()
    }

    pub(super) fn info<'a>(&self, actor: &'a Actor, instance: &Instance) -> EffectInfo<'a> {
        EffectInfo {
            handle: EffectHandle { actor: actor.head.id, serial: instance.serial },
            effect: instance.effect,
            source: instance.source,
            level: instance.level,
            stacks: instance.stacks,
            remaining_ticks: self.remaining_of(self.tables(), actor, instance),
            duration_ticks: (instance.duration != 0).then_some(instance.duration),
            inhibited: instance.inhibited.get(),
            details: actor.details_of(instance.serial).unwrap_or(Details::EMPTY),
        }
    }

    /// Brings a new instance, which is in its pool, into effect.
    #[inline]
    pub(super) fn start_instance(
        &mut self,
        rules: &Tables,
        slot: usize,
        instance: &Instance,
        details: &Details,
    ) {
        if instance.inhibited.get() {
            let handle = EffectHandle { actor: self.id(slot), serial: instance.serial };
            self.emit(Event::Inhibited { effect: instance.effect, handle, inhibited: true });
            return self.settle(rules, slot, &[]);
        }
        self.switch(rules, slot, instance, details, true);
        self.queue_switch(slot, &rules.effects[instance.effect.index()], instance.serial);
        self.finish_settling(rules, slot);
    }

    /// Puts on, or takes off, an instance's tags, freeze, modifiers and cues, all together. The
    /// pool already shows it as holding them, or not.
    #[inline]
    pub(super) fn switch(
        &mut self,
        rules: &Tables,
        slot: usize,
        instance: &Instance,
        details: &Details,
        on: bool,
    ) {
        let effect = &rules.effects[instance.effect.index()];
        self.count_tags(slot, &effect.granted_tags, on);
        self.count_tags(slot, details.granted_tags.as_slice(), on);
        if effect.freezes {
            self.freeze(rules, slot, on);
        }
        self.recompute(rules, slot, &effect.held_attributes, Part::Current, true);
        for cue in &effect.cues {
            // The modifiers report their own faults, so only the fuel counts here.
            let mut tally = Tally::default();
            let parts = self.lasting_parts(rules, slot, cue, instance, details, &mut tally);
            self.meter.burn(tally.fuel + effect.held.len() as u64);
            self.switch_cue(rules, slot, parts, on);
        }
    }

    #[inline]
    pub(super) fn queue_switch(&mut self, slot: usize, effect: &Effect, serial: u32) {
        if !effect.granted_abilities.is_empty() || !effect.cancels.is_empty() {
            self.queue(slot, Cause::Switch { serial });
        }
    }
}

impl Instance {
    #[inline]
    pub(super) fn spec<'a>(&self, details: Option<&'a Details>) -> SpecRef<'a> {
        let Self { effect, source, stacks, level, .. } = *self;
        SpecRef { effect, source, stacks, duration: 0, level, details }
    }

    /// The source that identifies its lasting cues.
    pub(super) fn cue_source(&self) -> ActorId {
        self.first_source.checked_sub(1).map_or(self.source, ActorId)
    }

    pub(super) fn keep_cue_source(&mut self, first: ActorId) {
        self.first_source = if first == self.source { 0 } else { first.0.wrapping_add(1) };
    }
}
