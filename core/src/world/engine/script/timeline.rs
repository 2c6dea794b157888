//! Timelines: their windows, and their interruption.

use super::interpreter::Cursor;
use crate::serial::TaskSerial;
use crate::world::access::Engine;
use crate::world::state::actors::Slot;

impl Engine<'_> {
    /// It counts as playing before the old one is interrupted, so that a timeline which that starts
    /// interrupts this one in turn, and only one is left.
    pub(super) fn start_timeline(&mut self, cursor: Cursor) {
        self.updater.leave_timeline(cursor.slot, cursor.task);
        let now = self.actor(cursor.slot).now(self.tick());
        self.change_task(cursor, |task| (task.timeline, task.timeline_since) = (task.at + 1, now));
        self.interrupt_timelines(cursor.slot, Some(cursor.task));
    }

    pub(super) fn switch_window(&mut self, cursor: Cursor, index: u8, open: bool) {
        let Some(task) = self.task(cursor) else { return };
        let Some(tags) =
            task.timeline(self.rules).and_then(|timeline| timeline.windows.get(usize::from(index)))
        else {
            return;
        };
        if (task.open_windows >> index & 1 == 1) != open {
            self.change_task(cursor, |task| task.open_windows ^= 1 << index);
            self.updater.count_tags(cursor.slot, tags, open);
            self.updater.reconcile(cursor.slot, &[]);
        }
    }

    pub(crate) fn interrupt_timelines(&mut self, slot: Slot, except: Option<TaskSerial>) {
        self.for_each_task(
            slot,
            |_, task| task.timeline != 0 && Some(task.serial) != except,
            |engine, task| engine.interrupt(slot, task.serial),
        );
    }

    /// Sends a task from its timeline to the steps for an interruption, even if it is running.
    pub(super) fn interrupt(&mut self, slot: Slot, serial: TaskSerial) {
        let rules = self.rules;
        let Some(place) = self.actor(slot).task_place(serial) else { return };
        let task = &mut self.edit(slot).tasks[place];
        let Some(timeline) = task.timeline(rules) else { return };
        (task.running, task.round) = (true.into(), task.round.wrapping_add(1));
        let task = *task;
        self.edit(slot).end_loops(place, timeline.counters);
        self.reacting(|engine| engine.updater.leave_timeline(slot, serial));
        self.resume(slot, &task, Some(timeline.interrupted));
    }
}
