//! The script steps that wait.

use super::interpreter::{Cursor, Flow};
use crate::Num;
use crate::def::{InputEdge, Whom};
use crate::extend::Progress;
use crate::formula::{Compiled, truth, whole_ticks};
use crate::rules::script::{Wait, Watched};
use crate::world::access::Engine;
use crate::world::engine::calls::StepCall;

impl Engine<'_> {
    pub(super) fn wait(&mut self, cursor: Cursor, wait: &Wait, again: bool) -> Flow {
        let slot = cursor.slot;
        match *wait {
            Wait::Delay(_) if again => Flow::Next,
            Wait::Delay(ref time) => {
                let ticks = whole_ticks(self.script_value(cursor, time));
                self.sleep(cursor, ticks)
            }
            Wait::Until(ref test) if truth(self.script_value(cursor, test)) => Flow::Next,
            Wait::Until(_) => self.sleep(cursor, 1),
            Wait::Event { .. } | Wait::Confirm { .. } => Flow::Wait,
            Wait::Input { edge, into } => {
                let actor = self.actor(slot);
                let Some(run) = actor.run_place(cursor.run).map(|place| &actor.runs[place]) else {
                    return Flow::Stop;
                };
                if edge == InputEdge::Release && actor.head.input & run.input.mask() == 0 {
                    self.updater.store_variable(slot, cursor.run, into, run.held.into());
                    return Flow::Next;
                }
                let now = actor.now(self.tick());
                self.change_task(cursor, |task| task.since = now);
                Flow::Wait
            }
            Wait::Watch { on, condition } => self.watch(cursor, on, condition, again),
            Wait::Game { task, ref arguments } => self.call_game_task(cursor, task, arguments),
        }
    }

    fn sleep(&mut self, cursor: Cursor, ticks: u32) -> Flow {
        let wakes = self.actor(cursor.slot).now(self.tick()).saturating_add(ticks);
        self.updater.wake_within(cursor.slot, ticks);
        self.change_task(cursor, |task| task.wakes = wakes);
        Flow::Wait
    }

    fn watch(&mut self, cursor: Cursor, on: Whom, condition: Watched, again: bool) -> Flow {
        let watched = self.whom(cursor, on);
        let value = match condition {
            Watched::Attribute { attribute, .. } => self.world().current(watched, attribute),
            _ => Num::ZERO,
        };
        if !again {
            self.change_task(cursor, |task| task.watched = value);
        }
        if !self.task(cursor).is_some_and(|task| self.evaluator().is_met(watched, condition, task))
        {
            // The owner's own changes wake its tasks; anyone else is looked at once a tick.
            return if on == Whom::Owner { Flow::Wait } else { self.sleep(cursor, 1) };
        }
        if let Watched::Attribute { into, .. } = condition {
            self.updater.store_variable(cursor.slot, cursor.run, into, value);
        }
        Flow::Next
    }

    fn call_game_task(&mut self, cursor: Cursor, task: u16, arguments: &[Compiled]) -> Flow {
        let rules = self.rules;
        let arguments = self.script_arguments(cursor, arguments);
        let Some(mut state) = self.task(cursor).map(|task| task.state) else {
            return Flow::Stop;
        };
        let Some(mut call) = StepCall::new(self, cursor, arguments) else {
            return Flow::Stop;
        };
        let progress = (rules.extensions.steps.get(task).run)(&mut call, &mut state);
        self.change_task(cursor, |task| task.state = state);
        match progress {
            Progress::Done => Flow::Next,
            Progress::Sleep(ticks) => self.sleep(cursor, ticks.max(1)),
            Progress::AwaitEvent(tag) => {
                self.change_task(cursor, |task| {
                    (task.listening, task.awaited) = (true.into(), tag)
                });
                Flow::Wait
            }
        }
    }
}
