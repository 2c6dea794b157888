//! Adding, moving and stopping tasks, which runs none of their steps.

use crate::rules::script::Address;
use crate::serial::{RunSerial, Serial, TaskSerial};
use crate::world::access::Updater;
use crate::world::fuel;
use crate::world::state::actor::Actor;
use crate::world::state::actors::Slot;
use crate::world::state::list::Place;
use crate::world::state::records::Task;
use crate::{AbilityId, Fault, Num};

impl Updater<'_> {
    /// Adds a task to a run. It counts as running until it is interpreted.
    pub(crate) fn add_task(
        &mut self,
        slot: Slot,
        (run, ability): (RunSerial, AbilityId),
        parent: TaskSerial,
        at: Address,
    ) -> Result<TaskSerial, Fault> {
        let serial = self.new_serial::<Task>(slot)?;
        self.edit(slot).tasks.push(Task {
            serial,
            run,
            parent,
            at,
            ability,
            running: true.into(),
            ..Task::usual()
        });
        Ok(serial)
    }

    /// Puts a task at an address, with nothing left of the wait that it was at.
    pub(crate) fn move_task(&mut self, slot: Slot, serial: TaskSerial, to: Address) {
        if let Some(place) = self.actor(slot).task_place(serial) {
            let task = &mut self.edit(slot).tasks[place];
            (task.at, task.since, task.watched) = (to, 0, Num::ZERO);
            (task.state, task.awaited, task.branches) = Default::default();
        }
    }

    pub(crate) fn store_variable(
        &mut self,
        slot: Slot,
        run: RunSerial,
        into: Option<u8>,
        value: Num,
    ) {
        let rules = self.rules;
        if let Some(index) = into {
            self.edit(slot).set_variable(rules, run, index, value);
        }
    }

    /// Removes tasks with their descendants, and says whether that closed a window.
    pub(crate) fn stop_tasks(&mut self, slot: Slot, test: impl Fn(&Task) -> bool) -> bool {
        // A parent is older than its branches, so it has gone by the time that they are reached.
        let stops = |actor: &Actor, task: &Task| {
            test(task)
                || (task.parent != TaskSerial::NONE && actor.task_place(task.parent).is_none())
        };
        let (mut start, mut closed) = (Place::FIRST, false);
        while let actor = self.actor(slot)
            && let Some(place) = actor.tasks.place_from(start, |task| stops(actor, task))
        {
            start = place;
            closed |= self.close_windows(slot, place);
            self.charge(fuel::TASK_STOP * self.actor(slot).tasks.len());
            let actor = self.edit(slot);
            if !actor.targets.is_empty() {
                actor.drop_lists(place);
            }
            actor.tasks.remove(place);
        }
        closed
    }

    pub(crate) fn leave_timeline(&mut self, slot: Slot, serial: TaskSerial) {
        if self.actor(slot).task_place(serial).is_some_and(|place| self.close_windows(slot, place))
        {
            self.reconcile(slot, &[]);
        }
    }

    /// Takes a task out of its timeline, and says whether a window was open.
    fn close_windows(&mut self, slot: Slot, place: Place<Task>) -> bool {
        let before = self.actor(slot).tasks[place];
        let task = &mut self.edit(slot).tasks[place];
        (task.timeline, task.timeline_since, task.open_windows) = (0, 0, 0);
        for tags in before.window_tags(self.rules) {
            self.count_tags(slot, tags, false);
        }
        before.open_windows != 0
    }
}
