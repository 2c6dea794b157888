//! The limits that keep a tick finite, whatever the content.
//!
//! Steps are what the content's `budget` counts. Fuel is a finer measure, roughly a nanosecond or
//! two, that stops a few very heavy steps from taking for ever. When either runs out is part of how
//! the game plays, so no charge may depend on a cache.

use super::{Part, World};
use crate::rules::Tables;
use crate::{ActorId, Event, Fault};

/// How deep applications can nest, and how deep abilities can.
pub(super) const MAX_DEPTH: u8 = 16;
/// How deep reactions can nest. This bounds the stack where removals cause each other.
const MAX_REACTION_DEPTH: u8 = 48;
const STEPS_PER_ACTOR: u64 = 100;
const FUEL_PER_STEP: u64 = 2000;
const MAX_FUEL: u64 = 200_000_000;
const MAX_EVENTS: usize = 1 << 20;
pub(super) const MAX_CUES: usize = 1 << 15;
/// The fuel in one unit of [`World::work`].
const FUEL_PER_WORK: u64 = 32;

#[derive(Debug)]
pub(super) struct Meter {
    allowed_steps: u64,
    allowed_fuel: u64,
    steps: u64,
    fuel: u64,
    /// Whether this tick has had its `budget` fault.
    reported: bool,
    /// Whether every actor has been told that the fuel ran out.
    dry: bool,
    depths: [u8; 3],
}

/// What nests.
#[derive(Clone, Copy)]
pub(super) enum Nesting {
    Application,
    Ability,
    Reaction,
}

impl Meter {
    pub(super) fn new(rules: &Tables, actors: usize) -> Self {
        let mut meter = Self {
            allowed_steps: 0,
            allowed_fuel: 0,
            steps: 0,
            fuel: 0,
            reported: false,
            dry: false,
            depths: [0; 3],
        };
        meter.allow(u64::from(rules.capacity.budget) + STEPS_PER_ACTOR * actors as u64);
        meter
    }

    pub(super) fn allow_actor(&mut self) {
        self.allow(STEPS_PER_ACTOR);
    }

    #[inline]
    pub(super) fn is_nested(&self) -> bool {
        self.depths != [0; 3]
    }

    fn allow(&mut self, steps: u64) {
        self.allowed_steps += steps;
        self.allowed_fuel = (self.allowed_steps * FUEL_PER_STEP).min(MAX_FUEL);
    }

    #[inline]
    pub(super) fn burn(&mut self, fuel: u64) {
        self.fuel += fuel;
    }

    #[inline]
    pub(super) fn has_fuel_for(&self, fuel: u64) -> bool {
        self.fuel + fuel <= self.allowed_fuel
    }
}

impl World {
    /// The work done in this tick, for [`Simulation::work`](crate::Simulation::work).
    pub fn work(&self) -> u64 {
        let records = (self.actors.len() + self.events.len()) as u64;
        1 + self.meter.steps + (self.meter.fuel + records * 4) / FUEL_PER_WORK
    }

    /// Takes one step from the budget, and the fuel to look through the actor's records.
    #[inline]
    pub(super) fn spend(&mut self, slot: usize) -> Result<(), Fault> {
        if self.meter.steps >= self.meter.allowed_steps || self.events.len() >= MAX_EVENTS {
            return Err(self.fault(slot, Fault::Budget));
        }
        self.meter.steps += 1;
        let actor = &self.actors[slot];
        self.burn(slot, (actor.instances.len() + actor.runs.len() + actor.threads.len()) as u64)
    }

    #[inline]
    pub(super) fn burn(&mut self, slot: usize, fuel: u64) -> Result<(), Fault> {
        self.meter.burn(fuel);
        if self.meter.has_fuel_for(0) { Ok(()) } else { Err(self.run_dry(slot)) }
    }

    /// Without fuel no value is recomputed, and which ones needed it is not known.
    #[cold]
    fn run_dry(&mut self, slot: usize) -> Fault {
        let told = std::mem::replace(&mut self.meter.dry, true);
        for slot in if told { slot..slot + 1 } else { 0..self.actors.len() } {
            self.fall_behind(slot);
        }
        self.fault(slot, Fault::Budget)
    }

    /// Has the next tick work out an actor's values and inhibitions from scratch.
    pub(super) fn fall_behind(&mut self, slot: usize) {
        if !self.actors[slot].is_gone() {
            self.edit(slot).head.behind = true.into();
            self.wake_within(slot, 0);
        }
    }

    #[cold]
    pub(super) fn catch_up(&mut self, rules: &Tables, slot: usize) {
        if self.actors[slot].is_gone() || !self.meter.has_fuel_for(0) {
            return;
        }
        self.edit(slot).head.behind = false.into();
        let attributes = &rules.templates[self.actors[slot].head.template.index()].attributes;
        self.meter.burn(attributes.len() as u64);
        self.reacting(rules, |world| {
            world.recompute(rules, slot, attributes, Part::Base, false);
            world.finish_settling(rules, slot);
        });
    }

    /// Runs `body` one level deeper, unless that is too deep.
    #[inline]
    pub(super) fn nested<T>(
        &mut self,
        slot: usize,
        what: Nesting,
        body: impl FnOnce(&mut Self) -> T,
    ) -> Result<T, Fault> {
        let most = if matches!(what, Nesting::Reaction) { MAX_REACTION_DEPTH } else { MAX_DEPTH };
        if self.meter.depths[what as usize] >= most {
            return Err(self.fault(slot, Fault::Depth));
        }
        self.meter.depths[what as usize] += 1;
        let result = body(self);
        self.meter.depths[what as usize] -= 1;
        Ok(result)
    }

    /// A serial for a new record in a pool that holds `len` and has `room`.
    #[inline]
    pub(super) fn claim(&mut self, slot: usize, len: usize, room: usize) -> Result<u32, Fault> {
        match self.actors[slot].head.last_serial.checked_add(1).filter(|_| len < room) {
            Some(serial) => {
                self.edit(slot).head.last_serial = serial;
                Ok(serial)
            }
            None => Err(self.fault(slot, Fault::Capacity)),
        }
    }

    /// Reports a fault, and hands it back.
    pub(super) fn fault(&mut self, slot: usize, fault: Fault) -> Fault {
        self.fault_of(Some(self.id(slot)), fault)
    }

    #[cold]
    pub(super) fn fault_of(&mut self, actor: Option<ActorId>, fault: Fault) -> Fault {
        match fault {
            Fault::Budget if std::mem::replace(&mut self.meter.reported, true) => {}
            Fault::Budget => self.events.push(Event::Fault { actor, fault }),
            _ => self.emit(Event::Fault { actor, fault }),
        }
        fault
    }

    /// Reports an event. A tick that has filled its list has no budget left, and reports no more.
    #[inline]
    pub(super) fn emit(&mut self, event: Event) {
        if self.events.len() < MAX_EVENTS {
            self.events.push(event);
        }
    }
}
