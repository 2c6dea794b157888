//! Running out of steps, fuel or room, and the faults that say so.

use crate::Fault;
use crate::serial::Serial;
use crate::world::access::Updater;
use crate::world::fuel::{self, Fuel};
use crate::world::state::actors::Slot;

impl Updater<'_> {
    /// Takes one step from the budget, and the fuel to look through the actor's records.
    #[inline]
    pub(crate) fn take_step(&mut self, slot: Slot) -> Result<(), Fault> {
        if !self.output().has_room_for_event() || !self.meter().take_step() {
            return Err(self.fault(slot, Fault::Budget));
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
        for slot in if self.meter().run_out() { self.actors().slots() } else { slot.alone() } {
            self.actors_mut().fall_behind(slot, tick);
        }
        self.fault(slot, Fault::Budget)
    }

    /// A serial for a new record in a pool that holds `len` and has room for `size`.
    #[inline]
    pub(crate) fn new_serial<S: Serial>(
        &mut self,
        slot: Slot,
        len: usize,
        size: usize,
    ) -> Result<S, Fault> {
        match self.actor(slot).head.last_serial.checked_add(1).filter(|_| len < size) {
            Some(serial) => {
                self.edit(slot).head.last_serial = serial;
                Ok(S::new(serial))
            }
            None => Err(self.fault(slot, Fault::Capacity)),
        }
    }

    /// Reports a fault, and hands it back.
    #[cold]
    pub(crate) fn fault(&mut self, slot: Slot, fault: Fault) -> Fault {
        let actor = self.id(slot);
        self.output().fault(Some(actor), fault);
        fault
    }
}
