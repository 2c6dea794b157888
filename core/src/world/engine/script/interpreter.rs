//! The script interpreter: control flow and branches.

use crate::Num;
use crate::formula::{Compiled, MAX_ARGUMENTS, Who, truth};
use crate::rules::script::{Address, Instruction};
use crate::serial::{RunSerial, TaskSerial};
use crate::world::access::Engine;
use crate::world::evaluator::formula::Tally;
use crate::world::fuel;
use crate::world::state::actors::Slot;
use crate::world::state::records::{NEVER, Task};

/// The task that is being executed.
#[derive(Clone, Copy)]
pub(crate) struct Cursor {
    pub(crate) slot: Slot,
    pub(crate) run: RunSerial,
    pub(crate) task: TaskSerial,
    round: u32,
}

/// What a task does after an instruction.
pub(super) enum Flow {
    Next,
    Goto(Address),
    Wait,
    /// It has ended, and the task with this serial goes on from an address.
    HandOver(TaskSerial, Address),
    Stop,
}

impl Engine<'_> {
    /// Runs a task until it waits or ends. `again` says that it stands at a wait that has begun.
    pub(crate) fn interpret(&mut self, slot: Slot, mut serial: TaskSerial, mut again: bool) {
        let rules = self.rules;
        while let Some(place) = self.actor(slot).task_place(serial) {
            let task = &mut self.edit(slot).tasks[place];
            (task.running, task.wakes, task.listening) = (true.into(), NEVER, false.into());
            task.round = task.round.wrapping_add(1);
            let cursor = Cursor { slot, run: task.run, task: serial, round: task.round };
            let (at, code) = (task.at, &rules.abilities[task.ability.index()].code);
            let instruction = &code[at as usize];
            let paid = if instruction.is_step() {
                self.updater.take_step(slot)
            } else {
                self.updater.try_charge(slot, fuel::JOINT)
            };
            if paid.is_err() {
                return self.end_run(slot, cursor.run, true);
            }
            let flow = self.reacting(|engine| engine.perform(cursor, instruction, again));
            again = false;
            match flow {
                Flow::HandOver(parent, next) => {
                    serial = parent;
                    self.updater.move_task(slot, parent, next);
                }
                // What the instruction set off may have ended the task, or moved it on.
                _ if self.task(cursor).is_none() => return,
                Flow::Next => self.updater.move_task(slot, serial, at + 1),
                Flow::Goto(to) => self.updater.move_task(slot, serial, to),
                Flow::Wait => return self.park(cursor),
                Flow::Stop => return,
            }
        }
    }

    /// Leaves a task waiting, unless its timeline's interruption came while it ran.
    fn park(&mut self, cursor: Cursor) {
        self.change_task(cursor, |task| task.running = false.into());
        if self.task(cursor).is_some_and(|task| self.evaluator().must_interrupt(cursor.slot, task))
        {
            self.interrupt(cursor.slot, cursor.task);
        }
    }

    pub(crate) fn task(&self, cursor: Cursor) -> Option<&Task> {
        let actor = self.actor(cursor.slot);
        actor
            .task_place(cursor.task)
            .map(|place| &actor.tasks[place])
            .filter(|task| task.round == cursor.round)
    }

    pub(super) fn change_task<T>(
        &mut self,
        cursor: Cursor,
        change: impl FnOnce(&mut Task) -> T,
    ) -> Option<T> {
        self.task(cursor)?;
        let actor = self.edit(cursor.slot);
        actor.task_place(cursor.task).map(|place| change(&mut actor.tasks[place]))
    }

    fn perform(&mut self, cursor: Cursor, instruction: &Instruction, again: bool) -> Flow {
        let slot = cursor.slot;
        match *instruction {
            Instruction::Act(ref action) => self.perform_action(cursor, action),
            Instruction::Wait(ref wait) => return self.wait(cursor, wait, again),
            Instruction::Jump(to) => return Flow::Goto(to),
            Instruction::JumpIf { ref test, on, to } => {
                if truth(self.script_value(cursor, test)) == on {
                    return Flow::Goto(to);
                }
            }
            Instruction::SetCounter { counter, ref value } => {
                let count = self.script_value(cursor, value).to_i32().max(0) as u32;
                self.change_task(cursor, |task| task.counters[usize::from(counter)] = count);
            }
            Instruction::CountDown { counter, exit } => {
                let lower = |task: &mut Task| {
                    let counter = &mut task.counters[usize::from(counter)];
                    counter.checked_sub(1).map(|left| *counter = left)
                };
                if self.change_task(cursor, lower).flatten().is_none() {
                    return Flow::Goto(exit);
                }
            }
            Instruction::NextTarget { counter, exit } => {
                if self.next_target(cursor, counter).is_none() {
                    return Flow::Goto(exit);
                }
            }
            Instruction::Fork { ref branches, race, next } => {
                return self.fork(cursor, branches, race, next);
            }
            Instruction::Join => return self.join_parent(cursor),
            Instruction::StartTimeline(_) => self.start_timeline(cursor),
            Instruction::Window { index, open } => self.switch_window(cursor, index, open),
            Instruction::EndTimeline => self.updater.leave_timeline(slot, cursor.task),
            Instruction::End { cancelled } => {
                self.end_run(slot, cursor.run, cancelled);
                return Flow::Stop;
            }
        }
        Flow::Next
    }

    /// Evaluates one of a script's formulas, and applies its tally.
    pub(super) fn script_value(&mut self, cursor: Cursor, formula: &Compiled) -> Num {
        if let Some(value) = formula.constant() {
            return value;
        }
        let (actor, mut tally) = (self.actor(cursor.slot), Tally::default());
        let Some(run) = actor.run(cursor.run) else { return Num::ZERO };
        let mut scope = self.evaluator().run_scope(cursor.slot, run);
        scope.actors[usize::from(Who::TARGET.0)] = self.target(cursor, run);
        let value = self.evaluator().value_of(&scope, formula, &mut tally);
        self.updater.apply_tally(cursor.slot, tally);
        value
    }

    pub(super) fn script_arguments(
        &mut self,
        cursor: Cursor,
        formulas: &[Compiled],
    ) -> [Num; MAX_ARGUMENTS] {
        let mut arguments = [Num::ZERO; MAX_ARGUMENTS];
        for (argument, formula) in arguments.iter_mut().zip(formulas) {
            *argument = self.script_value(cursor, formula);
        }
        arguments
    }

    /// Starts each branch in turn. While that goes on this task counts as running, so a branch
    /// that finishes at once leaves it to carry on here, and a loop does not deepen the stack.
    fn fork(&mut self, cursor: Cursor, branches: &[Address], race: bool, next: Address) -> Flow {
        let awaited = if race { branches.len().min(1) } else { branches.len() };
        let Some(ability) = self.change_task(cursor, |task| {
            task.branches = awaited as u16;
            task.ability
        }) else {
            return Flow::Stop;
        };
        for &at in branches {
            if self.task(cursor).is_none_or(|task| task.branches == 0) {
                break;
            }
            match self.updater.add_task(cursor.slot, (cursor.run, ability), cursor.task, at) {
                Ok(branch) => self.interpret(cursor.slot, branch, false),
                Err(_) => self.end_run(cursor.slot, cursor.run, true),
            }
        }
        match self.task(cursor) {
            Some(task) if task.branches == 0 => Flow::Goto(next),
            _ => Flow::Wait,
        }
    }

    fn join_parent(&mut self, cursor: Cursor) -> Flow {
        let rules = self.rules;
        let (slot, Some(&Task { parent, .. })) = (cursor.slot, self.task(cursor)) else {
            return Flow::Stop;
        };
        let Some(place) = self.actor(slot).task_place(parent) else {
            self.end_run(slot, cursor.run, false);
            return Flow::Stop;
        };
        let waiting = &mut self.edit(slot).tasks[place];
        waiting.branches = waiting.branches.saturating_sub(1);
        let (done, was_running) = (waiting.branches == 0, waiting.running.get());
        let fork = &rules.abilities[waiting.ability.index()].code[waiting.at as usize];
        // From here on nothing else may wake it.
        waiting.running = (was_running || done).into();
        if self
            .updater
            .stop_tasks(slot, |task| task.serial == cursor.task || (done && task.parent == parent))
        {
            self.updater.reconcile(slot, &[]);
        }
        match *fork {
            Instruction::Fork { next, .. } if done && !was_running => Flow::HandOver(parent, next),
            _ => Flow::Stop,
        }
    }
}
