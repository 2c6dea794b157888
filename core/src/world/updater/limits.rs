//! Running out of steps, fuel or room, and the faults that say so.

use crate::serial::Serial;
use crate::world::access::Updater;
use crate::world::fuel::{self, Fuel};
use crate::world::state::actors::Slot;
use crate::world::state::list::Record;
use crate::{Fault, Limit};

impl Updater<'_> {
    /// Takes one step from the budget, and the fuel to look through the actor's records.
    #[inline]
    pub(crate) fn take_step(&mut self, slot: Slot) -> Result<(), Fault> {
        if !self.output().has_room_for_event() {
            return Err(self.exceeded(slot, Limit::Output));
        }
        if !self.meter().take_step() {
            return Err(self.exceeded(slot, Limit::Budget));
        }
        let actor = self.actor(slot);
        let records = actor.instances.len() + actor.runs.len() + actor.tasks.len();
        self.try_charge(slot, fuel::STEP_RECORD * records)
    }

    /// Charges fuel for work that must not go ahead without it.
    #[inline]
    pub(crate) fn try_charge(&mut self, slot: Slot, fuel: Fuel) -> Result<(), Fault> {
        self.charge(fuel);
        if self.meter().has_fuel_for(Fuel::NONE) { Ok(()) } else { Err(self.out_of_fuel(slot)) }
    }

    /// Without fuel no value is recomputed, and which ones needed it is not known.
    #[cold]
    fn out_of_fuel(&mut self, slot: Slot) -> Fault {
        let tick = self.tick();
        let mut slots =
            if self.meter().run_out() { self.actors().everyone() } else { slot.alone() };
        while let Some(slot) = self.actors().next(&mut slots) {
            self.actors_mut().fall_behind(slot, tick);
        }
        self.exceeded(slot, Limit::Budget)
    }

    /// A serial for a new record, if its pool has room.
    #[inline]
    pub(crate) fn new_serial<R: Record>(&mut self, slot: Slot) -> Result<R::Serial, Fault> {
        if R::of(self.actor(slot)).len() >= R::pool_size(self.sizes()) {
            return Err(self.exceeded(slot, R::LIMIT));
        }
        self.next_serial(slot)
    }

    #[inline]
    pub(crate) fn next_serial<S: Serial>(&mut self, slot: Slot) -> Result<S, Fault> {
        let Some(serial) = self.actor(slot).head.last_serial.checked_add(1) else {
            return Err(self.exceeded(slot, Limit::Serials));
        };
        self.edit(slot).head.last_serial = serial;
        Ok(S::new(serial))
    }

    /// Reports the `budget` or `capacity` fault of a limit, and hands it back.
    #[cold]
    pub(crate) fn exceeded(&mut self, slot: Slot, limit: Limit) -> Fault {
        let is_budget = matches!(limit, Limit::Budget | Limit::Output);
        let (actor, fault) =
            (self.id(slot), if is_budget { Fault::Budget } else { Fault::Capacity });
        self.output().fault(Some(actor), fault, Some(limit));
        fault
    }

    /// Reports any other fault, and hands it back.
    #[cold]
    pub(crate) fn fault(&mut self, slot: Slot, fault: Fault) -> Fault {
        debug_assert!(!matches!(fault, Fault::Budget | Fault::Capacity), "it must name its limit");
        let actor = self.id(slot);
        self.output().fault(Some(actor), fault, None);
        fault
    }
}
