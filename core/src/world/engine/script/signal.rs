//! What wakes a waiting script: time, input, gameplay events and changes.

use crate::def::{InputEdge, Whom};
use crate::rules::script::{Address, Wait};
use crate::serial::{RunSerial, TaskSerial};
use crate::world::access::Engine;
use crate::world::fuel;
use crate::world::state::actors::Slot;
use crate::world::state::meter::Nesting;
use crate::world::state::records::{Grant, Task};
use crate::{Activation, Event, GameplayEvent};

/// A task that is to be woken, unless it has moved on by then. These sort oldest run first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Wakeup {
    run: RunSerial,
    at: Address,
    serial: TaskSerial,
    round: u32,
}

impl Engine<'_> {
    #[inline]
    pub(crate) fn wake_due_tasks(&mut self, slot: Slot) {
        if !self.actor(slot).tasks.is_empty() {
            let now = self.actor(slot).now(self.tick());
            self.for_each_task(
                slot,
                |_, task| task.wakes <= now,
                |engine, task| engine.resume(slot, task, None),
            );
        }
    }

    pub(crate) fn wake_watchers(&mut self, slot: Slot) {
        let rules = self.rules;
        let (actor, owner) = (self.actor(slot), self.id(slot));
        let queries =
            actor.tasks.iter().filter_map(|task| task.timeline(rules)?.interrupted_by.as_ref());
        let fuel = (fuel::WATCHER + fuel::WATCHER_INSTANCE * actor.instances.len())
            * actor.tasks.len()
            + queries.map(fuel::query).sum();
        if self.updater.try_charge(slot, fuel).is_err() {
            return;
        }
        self.for_each_task(
            slot,
            |engine, task| !task.running.get() && engine.evaluator().must_interrupt(slot, task),
            |engine, task| engine.interrupt(slot, task.serial),
        );
        let is_met = |engine: &Self, task: &Task| match task.waiting(rules) {
            Some(&Wait::Watch { on: Whom::Owner, condition }) => {
                engine.evaluator().is_met(owner, condition, task)
            }
            _ => false,
        };
        self.for_each_task(slot, is_met, |engine, task| engine.resume(slot, task, None));
    }

    pub(crate) fn input_edge(&mut self, slot: Slot, bit: u64, down: bool, activation: &Activation) {
        let rules = self.rules;
        let now = self.actor(slot).now(self.tick());
        let actor = self.edit(slot);
        actor.head.input = if down { actor.head.input | bit } else { actor.head.input & !bit };
        for run in actor.runs.iter_mut().filter(|run| run.input.mask() == bit) {
            (run.pressed, run.held) =
                if down { (now, 0) } else { (run.pressed, now.saturating_sub(run.pressed)) };
        }
        let wanted = if down { InputEdge::Press } else { InputEdge::Release };
        let listens = |engine: &Self, task: &Task| {
            matches!(task.waiting(rules), Some(&Wait::Input { edge, .. }) if edge == wanted)
                && engine
                    .actor(slot)
                    .runs
                    .iter()
                    .any(|run| run.serial == task.run && run.input.mask() == bit)
        };
        let mut heard = false;
        self.for_each_task(slot, listens, |engine, task| {
            heard = true;
            match task.waiting(rules) {
                Some(&Wait::Input { into, .. }) if down => {
                    engine.updater.store_variable(
                        slot,
                        task.run,
                        into,
                        now.saturating_sub(task.since).into(),
                    );
                    engine.resume(slot, task, Some(task.at + 1));
                }
                _ => engine.resume(slot, task, None),
            }
        });
        if down && !heard {
            self.for_each_grant(
                slot,
                |grant| grant.input.mask() == bit,
                |engine, serial| _ = engine.start_grant(slot, serial, activation),
            );
        }
    }

    pub(crate) fn deliver(&mut self, slot: Slot, event: &GameplayEvent) {
        let rules = self.rules;
        if self.actor(slot).is_despawned() || self.updater.take_step(slot).is_err() {
            return;
        }
        self.emit(Event::Sent { actor: self.id(slot), tag: event.tag, magnitude: event.magnitude });
        let listens = |_: &Self, task: &Task| match task.waiting(rules) {
            Some(Wait::Event { tag, .. }) => tag.contains(event.tag),
            Some(Wait::Game { .. }) => {
                task.listening.get() && rules.names.tags.satisfies(event.tag, task.awaited)
            }
            _ => false,
        };
        self.for_each_task(slot, listens, |engine, task| engine.hear_event(slot, task, event));
        let triggered = |grant: &Grant| {
            rules.abilities[grant.ability.index()]
                .event_triggers
                .iter()
                .any(|tag| tag.contains(event.tag))
        };
        self.for_each_grant(slot, triggered, |engine, serial| {
            _ = engine.start_grant(slot, serial, &Activation::by(event))
        });
    }

    /// Gives a waiting task's run an event's payload, but for its target, and resumes it.
    fn hear_event(&mut self, slot: Slot, task: &Task, event: &GameplayEvent) {
        let actor = self.edit(slot);
        if let Some(place) = actor.run_place(task.run) {
            let run = &mut actor.runs[place];
            (run.instigator, run.magnitude, run.context) =
                (event.source.unwrap_or(actor.head.id), event.magnitude, event.context);
        }
        match task.waiting(self.rules) {
            Some(&Wait::Event { into, .. }) => {
                self.updater.store_variable(slot, task.run, into, event.magnitude);
                self.resume(slot, task, Some(task.at + 1));
            }
            _ => self.resume(slot, task, None),
        }
    }

    pub(crate) fn answer_targeting(&mut self, slot: Slot, confirmed: bool) {
        let rules = self.rules;
        let next = |task: &Task| match task.waiting(rules) {
            Some(&Wait::Confirm { cancelled }) => {
                Some(if confirmed { task.at + 1 } else { cancelled })
            }
            _ => None,
        };
        self.for_each_task(
            slot,
            |_, task| next(task).is_some(),
            |engine, task| engine.resume(slot, task, next(task)),
        );
    }

    /// Runs a task from an address, or from the wait that it stands at. If abilities are nested
    /// too deeply for that, its run is cancelled.
    pub(super) fn resume(&mut self, slot: Slot, task: &Task, from: Option<Address>) {
        if let Some(to) = from {
            self.updater.move_task(slot, task.serial, to);
        }
        let resumed = self.nested(slot, Nesting::Ability, |engine| {
            engine.interpret(slot, task.serial, from.is_none())
        });
        if resumed.is_err() {
            self.end_run(slot, task.run, true);
        }
    }

    /// Runs `body` on each task that passes `test` now and that has not moved on by its turn.
    pub(super) fn for_each_task(
        &mut self,
        slot: Slot,
        test: impl Fn(&Self, &Task) -> bool,
        mut body: impl FnMut(&mut Self, &Task),
    ) {
        let start = self.scratch().wakeups.len();
        for place in self.actor(slot).tasks.places() {
            let task = &self.actor(slot).tasks[place];
            if test(self, task) {
                let Task { run, at, serial, round, .. } = *task;
                self.scratch().wakeups.push(Wakeup { run, at, serial, round });
            }
        }
        self.scratch().wakeups[start..].sort_unstable();
        for index in start..self.scratch().wakeups.len() {
            let Wakeup { serial, round, .. } = self.scratch().wakeups[index];
            let tasks = &self.actor(slot).tasks;
            if let Some(&task) =
                tasks.iter().find(|task| task.serial == serial && task.round == round)
            {
                body(self, &task);
            }
        }
        self.scratch().wakeups.truncate(start);
    }
}
