//! The caller values that do not fit in a spec.
//!
//! A spec is plain data with room for a few. A script's further values are *spilled*: an instance
//! keeps them in its actor's pool, and while no instance does, they wait in [`Spills`].

use std::ops::Range;

use super::actor::Actor;
use super::records::SpilledValue;
use crate::serial::InstanceSerial;
use crate::spec::Spill;
use crate::{ActorId, Num, Tag};

/// The spilled values of the applications and executions in progress, and of the instances whose
/// removal is.
#[derive(Debug)]
pub(crate) struct Spills {
    /// Each with its key, and the actor that a [`Spill::Instance`] was on.
    values: Vec<((Spill, ActorId), Tag, Num)>,
    last_pending: u32,
}

fn key(spill: Spill, holder: ActorId) -> (Spill, ActorId) {
    (spill, if matches!(spill, Spill::Instance(_)) { holder } else { ActorId::default() })
}

impl Spills {
    pub(crate) fn with_capacity(capacity: usize) -> Self {
        Self { values: Vec::with_capacity(capacity), last_pending: 0 }
    }

    /// Sets a value of an application. The first one makes `spill` pending.
    pub(crate) fn set(&mut self, spill: &mut Spill, tag: Tag, value: Num) {
        if !matches!(spill, Spill::Pending(_)) {
            self.last_pending = self.last_pending.wrapping_add(1);
            *spill = Spill::Pending(self.last_pending);
        }
        let key = key(*spill, ActorId::default());
        match self.values.iter_mut().rfind(|held| (held.0, held.1) == (key, tag)) {
            Some(held) => held.2 = value,
            None => self.values.push((key, tag, value)),
        }
    }

    /// A spilled value of a spec that is on `holder`, or on its way there.
    #[cold]
    pub(crate) fn get(&self, holder: &Actor, spill: Spill, tag: Tag) -> Option<Num> {
        let kept = match spill {
            Spill::Instance(serial) => value_in(holder.spilled_of(serial), tag),
            _ => None,
        };
        kept.or_else(|| {
            self.of(spill, holder.head.id).find(|held| held.0 == tag).map(|held| held.1)
        })
    }

    /// Gives an instance the values of an application, in place of those that it had.
    pub(crate) fn attach(&self, spill: Spill, actor: &mut Actor, instance: InstanceSerial) {
        let old = spilled_span(&actor.spilled, instance);
        actor.spilled.drain(old);
        let new = self.of(spill, actor.head.id);
        actor.spilled.extend(new.map(|(tag, value)| SpilledValue::new(instance, tag, value)));
        actor.spilled.sort_unstable_by_key(SpilledValue::key);
    }

    /// Takes over the values of an instance that leaves its pool.
    pub(crate) fn detach(&mut self, actor: &mut Actor, instance: InstanceSerial) {
        let key = key(Spill::Instance(instance), actor.head.id);
        let taken = actor.spilled.drain(spilled_span(&actor.spilled, instance));
        self.values.extend(taken.map(|held| (key, held.tag, held.value)));
    }

    /// Copies an instance's values, so that they outlast whatever becomes of it.
    pub(crate) fn copy(&mut self, actor: &Actor, instance: InstanceSerial) -> Spill {
        let mut spill = Spill::None;
        actor
            .spilled_of(instance)
            .iter()
            .for_each(|held| self.set(&mut spill, held.tag, held.value));
        spill
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    #[cold]
    pub(crate) fn release(&mut self, spill: Spill, holder: ActorId) {
        self.values.retain(|held| held.0 != key(spill, holder));
    }

    /// Drops those whose release was skipped with a fault.
    #[inline]
    pub(crate) fn clear(&mut self) {
        self.values.clear();
    }

    fn of(&self, spill: Spill, holder: ActorId) -> impl Iterator<Item = (Tag, Num)> {
        let wanted = key(spill, holder);
        self.values.iter().filter(move |held| held.0 == wanted).map(|&(_, tag, value)| (tag, value))
    }
}

impl SpilledValue {
    pub(crate) fn new(instance: InstanceSerial, tag: Tag, value: Num) -> Self {
        Self { instance, tag, padding: 0, value }
    }

    pub(crate) fn key(&self) -> (InstanceSerial, Tag) {
        (self.instance, self.tag)
    }
}

impl Actor {
    pub(crate) fn spilled_of(&self, instance: InstanceSerial) -> &[SpilledValue] {
        &self.spilled[spilled_span(&self.spilled, instance)]
    }

    /// Changes a spilled value, and says whether the instance has one under this tag.
    pub(crate) fn set_spilled(&mut self, instance: InstanceSerial, tag: Tag, value: Num) -> bool {
        let place = self.spilled.binary_search_by_key(&(instance, tag), SpilledValue::key);
        place.map(|place| self.spilled[place].value = value).is_ok()
    }
}

pub(crate) fn value_in(values: &[SpilledValue], tag: Tag) -> Option<Num> {
    values.iter().find(|held| held.tag == tag).map(|held| held.value)
}

fn spilled_span(all: &[SpilledValue], instance: InstanceSerial) -> Range<usize> {
    all.partition_point(|held| held.instance < instance)
        ..all.partition_point(|held| held.instance <= instance)
}
