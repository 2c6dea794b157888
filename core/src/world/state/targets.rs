//! The lists that searches have found, and whom each task's steps are for.
//!
//! A task has a *loop depth* for its own steps, and one more inside each `for_each_target`. A search
//! keeps its list at the depth where it ran, so nothing further in, and no other branch, can replace
//! it. A loop goes through the nearest list, looking outwards and then at the task's parents.

use std::ops::Range;

use super::actor::Actor;
use super::list::Place;
use super::records::{Found, Run, Task};
use crate::ActorId;
use crate::serial::{RunSerial, Serial, TaskSerial};

impl Task {
    /// 0 outside any loop over targets, and otherwise one more than the innermost one's counter.
    #[inline]
    pub(crate) fn loop_depth(&self) -> u8 {
        (u8::BITS - self.loops.leading_zeros()) as u8
    }

    /// Whose lists its own are filed under. Those of a run's first task outlast it, for `on_end`.
    fn list_owner(&self) -> TaskSerial {
        if self.parent == TaskSerial::NONE { TaskSerial::NONE } else { self.serial }
    }

    #[inline]
    fn list_key(&self, depth: u8) -> (RunSerial, TaskSerial, u32) {
        (self.run, self.list_owner(), depth.into())
    }
}

impl Found {
    #[inline]
    pub(crate) fn key(&self) -> (RunSerial, TaskSerial, u32) {
        (self.run, self.task, self.depth)
    }
}

impl Actor {
    /// Whom a task's steps are for: the first that its last search found, unless a loop has since
    /// gone through them; or else its loop's present target; or else its parent's, or its run's.
    pub(crate) fn target_of(&self, run: &Run, task: &Task) -> ActorId {
        let depth = task.loop_depth();
        if task.aims >> depth & 1 == 1 {
            return self.listed(run, task, depth, 0).unwrap_or_default();
        }
        if let Some(counter) = depth.checked_sub(1) {
            let index = task.counters[usize::from(counter)].wrapping_sub(1);
            return self.listed(run, task, counter, index).unwrap_or_default();
        }
        self.parent_of(task).map_or(run.target, |parent| self.target_of(run, parent))
    }

    /// One target of the list that a task sees at `depth`.
    pub(crate) fn listed(&self, run: &Run, task: &Task, depth: u8, index: u32) -> Option<ActorId> {
        let own = (task.found & ((2 << depth) - 1)).checked_ilog2().map(|depth| depth as u8);
        if let (None, Some(parent)) = (own, self.parent_of(task)) {
            return self.listed(run, parent, parent.loop_depth(), index);
        }
        let key = task.list_key(own.unwrap_or(0));
        let list = &self.targets[self.targets.partition_point(|found| found.key() < key)..];
        let nth = |index: u32| list.get(index as usize).filter(|found| found.key() == key);
        if own.is_none() && nth(0).is_none() {
            return run.shared_targets().get(index as usize).copied();
        }
        nth(index).map(|found| found.actor)
    }

    /// How many targets it holds, leaving out those that a search by `task` would replace.
    pub(crate) fn other_targets(&self, task: &Task) -> usize {
        self.targets.len() - self.lists(task, task.loop_depth()..u8::MAX).len()
    }

    /// Replaces the list at a task's present depth, and aims the task at the first in it.
    pub(crate) fn set_found(&mut self, serial: TaskSerial, actors: &[ActorId]) {
        let Some(place) = self.task_place(serial) else { return };
        let task = &mut self.tasks[place];
        let depth = task.loop_depth();
        (task.found, task.aims) = (task.found | 1 << depth, task.aims | 1 << depth);
        let (run, owner) = (task.run, task.list_owner());
        let old = self.lists(&self.tasks[place], depth..depth + 1);
        let entry = |&actor| Found { run, task: owner, depth: depth.into(), actor };
        self.targets.drain(old.clone());
        self.targets.extend(actors.iter().map(entry));
        self.targets[old.start..].rotate_right(actors.len());
    }

    /// Starts a round of the loop that uses this counter, without what the round before found.
    pub(crate) fn start_round(&mut self, place: Place<Task>, counter: u8) {
        self.leave_loops(place, counter);
        self.tasks[place].loops |= 1 << counter;
    }

    /// Leaves the loops that use this counter or a later one. One that had begun ends the aim of
    /// the search before it.
    pub(crate) fn end_loops(&mut self, place: Place<Task>, counter: u8) {
        if self.tasks[place].loops >> counter != 0 {
            self.leave_loops(place, counter);
            let task = &mut self.tasks[place];
            task.aims &= !(1 << task.loop_depth());
        }
    }

    #[inline]
    fn leave_loops(&mut self, place: Place<Task>, counter: u8) {
        let (task, kept_depths) = (&mut self.tasks[place], (2 << counter) - 1);
        task.loops &= (1 << counter) - 1;
        task.aims &= kept_depths;
        if task.found > kept_depths {
            task.found &= kept_depths;
            self.targets.drain(self.lists(&self.tasks[place], counter + 1..u8::MAX));
        }
    }

    /// Drops the lists of a task that stops, but for the one that `on_end` may go through.
    pub(crate) fn drop_lists(&mut self, place: Place<Task>) {
        let task = &self.tasks[place];
        let first = u8::from(task.parent == TaskSerial::NONE);
        self.targets.drain(self.lists(task, first..u8::MAX));
    }

    /// Whether the run and the task that found a target are still there.
    pub(crate) fn holds_list(&self, found: &Found) -> bool {
        let is_owner = |task: &Task| (task.run, task.list_owner()) == (found.run, found.task);
        self.tasks.iter().any(is_owner)
            || (found.task == TaskSerial::NONE && self.run(found.run).is_some())
    }

    fn parent_of(&self, task: &Task) -> Option<&Task> {
        self.task_place(task.parent).map(|place| &self.tasks[place])
    }

    /// Where a task's lists at some depths are, or would go.
    fn lists(&self, task: &Task, depths: Range<u8>) -> Range<usize> {
        let start_of = |depth: u8| {
            let key = task.list_key(depth);
            self.targets.partition_point(|found| found.key() < key)
        };
        start_of(depths.start)..start_of(depths.end)
    }
}

impl Run {
    /// The one list that all its tasks share, under the first behaviour version or in a state that
    /// was saved under it.
    pub(crate) fn shared_targets(&self) -> &[ActorId] {
        &self.targets[..usize::from(self.target_count)]
    }
}
