//! The script interpreter: control flow, waits and timelines.

use super::World;
use super::calls::StepCall;
use super::eval::Tally;
use super::records::{NEVER, Thread};
use crate::def::{InputEdge, Whom};
use crate::extend::{MAX_ARGUMENTS, Progress};
use crate::formula::{Compiled, truth, whole_ticks};
use crate::rules::Tables;
use crate::rules::script::{Address, Instruction, Timeline, Wait, Watched};
use crate::{AbilityId, ActorId, Fault, Num};

/// The thread that is being executed.
#[derive(Clone, Copy)]
pub(super) struct Cursor {
    pub(super) slot: usize,
    pub(super) run: u32,
    pub(super) thread: u32,
    round: u32,
}

/// What a thread does after an instruction.
enum Flow {
    Next,
    Goto(Address),
    Wait,
    /// It has ended, and the thread with this serial goes on from an address.
    HandOver(u32, Address),
    Stop,
}

impl World {
    /// Adds a thread to a run. It counts as running until it is interpreted.
    pub(super) fn add_thread(
        &mut self,
        slot: usize,
        (run, ability): (u32, AbilityId),
        parent: u32,
        at: Address,
    ) -> Result<u32, Fault> {
        let serial = self.claim(slot, self.actors[slot].threads.len(), self.room.threads)?;
        self.edit(slot).threads.push(Thread {
            serial,
            run,
            parent,
            at,
            ability,
            running: true.into(),
            ..Thread::usual()
        });
        Ok(serial)
    }

    /// Runs a thread until it waits or ends. `again` says that it stands at a wait that has begun.
    pub(super) fn interpret(
        &mut self,
        rules: &Tables,
        slot: usize,
        mut serial: u32,
        mut again: bool,
    ) {
        while let Some(place) = self.actors[slot].thread_place(serial) {
            let thread = &mut self.edit(slot).threads[place];
            (thread.running, thread.wakes, thread.listening) = (true.into(), NEVER, false.into());
            thread.round = thread.round.wrapping_add(1);
            let cursor = Cursor { slot, run: thread.run, thread: serial, round: thread.round };
            let (at, code) = (thread.at, &rules.abilities[thread.ability.index()].code);
            let instruction = &code[at as usize];
            let paid = if instruction.is_step() { self.spend(slot) } else { self.burn(slot, 16) };
            if paid.is_err() {
                return self.end_run(rules, slot, cursor.run, true);
            }
            let flow =
                self.reacting(rules, |world| world.perform(rules, cursor, instruction, again));
            again = false;
            match flow {
                Flow::HandOver(parent, next) => {
                    serial = parent;
                    self.move_thread(slot, parent, next);
                }
                // What the instruction set off may have ended the thread, or moved it on.
                _ if self.thread(cursor).is_none() => return,
                Flow::Next => self.move_thread(slot, serial, at + 1),
                Flow::Goto(to) => self.move_thread(slot, serial, to),
                Flow::Wait => return self.park(rules, cursor),
                Flow::Stop => return,
            }
        }
    }

    /// Leaves a thread waiting, unless its timeline's interruption came while it ran.
    fn park(&mut self, rules: &Tables, cursor: Cursor) {
        self.change_thread(cursor, |thread| thread.running = false.into());
        if self.thread(cursor).is_some_and(|thread| self.must_interrupt(rules, cursor.slot, thread))
        {
            self.interrupt(rules, cursor.slot, cursor.thread);
        }
    }

    /// Puts a thread at an address, with nothing left of the wait that it was at.
    pub(super) fn move_thread(&mut self, slot: usize, serial: u32, to: Address) {
        if let Some(place) = self.actors[slot].thread_place(serial) {
            let thread = &mut self.edit(slot).threads[place];
            (thread.at, thread.since, thread.watched) = (to, 0, Num::ZERO);
            (thread.state, thread.awaited, thread.branches) = Default::default();
        }
    }

    fn thread(&self, cursor: Cursor) -> Option<&Thread> {
        let actor = &self.actors[cursor.slot];
        actor
            .thread_place(cursor.thread)
            .map(|place| &actor.threads[place])
            .filter(|thread| thread.round == cursor.round)
    }

    fn change_thread<T>(
        &mut self,
        cursor: Cursor,
        change: impl FnOnce(&mut Thread) -> T,
    ) -> Option<T> {
        self.thread(cursor)?;
        let actor = self.edit(cursor.slot);
        actor.thread_place(cursor.thread).map(|place| change(&mut actor.threads[place]))
    }

    fn perform(
        &mut self,
        rules: &Tables,
        cursor: Cursor,
        instruction: &Instruction,
        again: bool,
    ) -> Flow {
        let slot = cursor.slot;
        match *instruction {
            Instruction::Act(ref action) => self.perform_action(rules, cursor, action),
            Instruction::Wait(ref wait) => return self.wait(rules, cursor, wait, again),
            Instruction::Jump(to) => return Flow::Goto(to),
            Instruction::Branch { ref test, on, to } => {
                if truth(self.script_value(rules, cursor, test)) == on {
                    return Flow::Goto(to);
                }
            }
            Instruction::SetCounter { counter, ref value } => {
                let count = self.script_value(rules, cursor, value).to_i32().max(0) as u32;
                self.change_thread(cursor, |thread| thread.counters[usize::from(counter)] = count);
            }
            Instruction::CountDown { counter, exit } => {
                let lower = |thread: &mut Thread| {
                    let counter = &mut thread.counters[usize::from(counter)];
                    counter.checked_sub(1).map(|left| *counter = left)
                };
                if self.change_thread(cursor, lower).flatten().is_none() {
                    return Flow::Goto(exit);
                }
            }
            Instruction::NextTarget { counter, exit } => {
                if self.next_target(cursor, counter.into()).is_none() {
                    return Flow::Goto(exit);
                }
            }
            Instruction::Fork { ref branches, race, next } => {
                return self.fork(rules, cursor, branches, race, next);
            }
            Instruction::Join => return self.join_parent(rules, cursor),
            Instruction::StartTimeline(_) => self.start_timeline(rules, cursor),
            Instruction::Window { index, open } => self.switch_window(rules, cursor, index, open),
            Instruction::EndTimeline => self.leave_timeline(rules, slot, cursor.thread),
            Instruction::End { cancelled } => {
                self.end_run(rules, slot, cursor.run, cancelled);
                return Flow::Stop;
            }
        }
        Flow::Next
    }

    fn next_target(&mut self, cursor: Cursor, counter: usize) -> Option<()> {
        let index = self.thread(cursor)?.counters[counter] as usize;
        let actor = self.edit(cursor.slot);
        let place = actor.run_place(cursor.run)?;
        let run = &mut actor.runs[place];
        run.target = *run.targets[..usize::from(run.target_count)].get(index)?;
        self.change_thread(cursor, |thread| thread.counters[counter] += 1)
    }

    /// Evaluates one of a script's formulas, and commits its draws and faults.
    pub(super) fn script_value(
        &mut self,
        rules: &Tables,
        cursor: Cursor,
        formula: &Compiled,
    ) -> Num {
        if let Some(value) = formula.constant() {
            return value;
        }
        let (actor, mut tally) = (&self.actors[cursor.slot], Tally::default());
        let Some(place) = actor.run_place(cursor.run) else { return Num::ZERO };
        let value = self.measure(
            rules,
            &self.run_scope(rules, cursor.slot, &actor.runs[place]),
            formula,
            &mut tally,
        );
        self.commit(cursor.slot, tally);
        value
    }

    pub(super) fn script_arguments(
        &mut self,
        rules: &Tables,
        cursor: Cursor,
        formulas: &[Compiled],
    ) -> [Num; MAX_ARGUMENTS] {
        let mut arguments = [Num::ZERO; MAX_ARGUMENTS];
        for (argument, formula) in arguments.iter_mut().zip(formulas) {
            *argument = self.script_value(rules, cursor, formula);
        }
        arguments
    }

    /// One of the actors in a run; nobody if the run is over.
    pub(super) fn whom(&self, slot: usize, run: u32, whom: Whom) -> ActorId {
        let actor = &self.actors[slot];
        actor.run_place(run).map_or(ActorId::default(), |place| match whom {
            Whom::Target => actor.runs[place].target,
            Whom::Owner => actor.head.id,
            Whom::Instigator => actor.runs[place].instigator,
        })
    }

    fn wait(&mut self, rules: &Tables, cursor: Cursor, wait: &Wait, again: bool) -> Flow {
        let slot = cursor.slot;
        match *wait {
            Wait::Delay(_) if again => Flow::Next,
            Wait::Delay(ref time) => {
                let ticks = whole_ticks(self.script_value(rules, cursor, time));
                self.sleep(cursor, ticks)
            }
            Wait::Until(ref test) if truth(self.script_value(rules, cursor, test)) => Flow::Next,
            Wait::Until(_) => self.sleep(cursor, 1),
            Wait::Event { .. } | Wait::Confirm { .. } => Flow::Wait,
            Wait::Input { edge, into } => {
                let actor = &self.actors[slot];
                let Some(run) = actor.run_place(cursor.run).map(|place| &actor.runs[place]) else {
                    return Flow::Stop;
                };
                if edge == InputEdge::Release && actor.head.input & run.input.mask() == 0 {
                    self.store(rules, slot, cursor.run, into, run.held.into());
                    return Flow::Next;
                }
                let now = actor.now(self.head.tick);
                self.change_thread(cursor, |thread| thread.since = now);
                Flow::Wait
            }
            Wait::Watch { on, condition } => self.watch(rules, cursor, on, condition, again),
            Wait::Task { task, ref arguments } => self.poll_task(rules, cursor, task, arguments),
        }
    }

    fn sleep(&mut self, cursor: Cursor, ticks: u32) -> Flow {
        let wakes = self.actors[cursor.slot].now(self.head.tick).saturating_add(ticks);
        self.wake_within(cursor.slot, ticks);
        self.change_thread(cursor, |thread| thread.wakes = wakes);
        Flow::Wait
    }

    fn watch(
        &mut self,
        rules: &Tables,
        cursor: Cursor,
        on: Whom,
        condition: Watched,
        again: bool,
    ) -> Flow {
        let watched = self.whom(cursor.slot, cursor.run, on);
        let value = match condition {
            Watched::Attribute { attribute, .. } => self.current(watched, attribute),
            _ => Num::ZERO,
        };
        if !again {
            self.change_thread(cursor, |thread| thread.watched = value);
        }
        if !self.thread(cursor).is_some_and(|thread| self.is_met(rules, watched, condition, thread))
        {
            // The owner's own changes wake its threads; anyone else is looked at once a tick.
            return if on == Whom::Owner { Flow::Wait } else { self.sleep(cursor, 1) };
        }
        if let Watched::Attribute { into, .. } = condition {
            self.store(rules, cursor.slot, cursor.run, into, value);
        }
        Flow::Next
    }

    /// Whether a watch is over. It always is once the watched actor has vanished.
    pub(super) fn is_met(
        &self,
        rules: &Tables,
        watched: ActorId,
        condition: Watched,
        thread: &Thread,
    ) -> bool {
        self.live(watched).is_none_or(|actor| match condition {
            Watched::Tag { tag, held } => actor.has(tag) == held,
            Watched::Attribute { attribute, line, .. } => {
                let value = actor.value(rules, attribute).current;
                line.map_or(value != thread.watched, |line| line.is_reached_by(value))
            }
            Watched::EffectEnded(effect) => {
                actor.instances.iter().all(|instance| instance.effect != effect)
            }
        })
    }

    fn poll_task(
        &mut self,
        rules: &Tables,
        cursor: Cursor,
        task: u16,
        arguments: &[Compiled],
    ) -> Flow {
        let arguments = self.script_arguments(rules, cursor, arguments);
        let Some(mut state) = self.thread(cursor).map(|thread| thread.state) else {
            return Flow::Stop;
        };
        let Some(mut call) = StepCall::new(self, rules, cursor, arguments) else {
            return Flow::Stop;
        };
        let progress = (rules.extensions.steps.get(task).run)(&mut call, &mut state);
        self.change_thread(cursor, |thread| thread.state = state);
        match progress {
            Progress::Done => Flow::Next,
            Progress::Sleep(ticks) => self.sleep(cursor, ticks.max(1)),
            Progress::AwaitEvent(tag) => {
                self.change_thread(cursor, |thread| {
                    (thread.listening, thread.awaited) = (true.into(), tag)
                });
                Flow::Wait
            }
        }
    }

    pub(super) fn store(
        &mut self,
        rules: &Tables,
        slot: usize,
        run: u32,
        into: Option<u8>,
        value: Num,
    ) {
        if let Some(index) = into {
            self.set_variable(rules, slot, run, index, value);
        }
    }

    /// Starts each branch in turn. While that goes on this thread counts as running, so a branch
    /// that finishes at once leaves it to carry on here, and a loop does not deepen the stack.
    fn fork(
        &mut self,
        rules: &Tables,
        cursor: Cursor,
        branches: &[Address],
        race: bool,
        next: Address,
    ) -> Flow {
        let awaited = if race { branches.len().min(1) } else { branches.len() };
        let Some(ability) = self.change_thread(cursor, |thread| {
            thread.branches = awaited as u16;
            thread.ability
        }) else {
            return Flow::Stop;
        };
        for &at in branches {
            if self.thread(cursor).is_none_or(|thread| thread.branches == 0) {
                break;
            }
            match self.add_thread(cursor.slot, (cursor.run, ability), cursor.thread, at) {
                Ok(branch) => self.interpret(rules, cursor.slot, branch, false),
                Err(_) => self.end_run(rules, cursor.slot, cursor.run, true),
            }
        }
        match self.thread(cursor) {
            Some(thread) if thread.branches == 0 => Flow::Goto(next),
            _ => Flow::Wait,
        }
    }

    fn join_parent(&mut self, rules: &Tables, cursor: Cursor) -> Flow {
        let (slot, Some(&Thread { parent, .. })) = (cursor.slot, self.thread(cursor)) else {
            return Flow::Stop;
        };
        let Some(place) = self.actors[slot].thread_place(parent) else {
            self.end_run(rules, slot, cursor.run, false);
            return Flow::Stop;
        };
        let waiting = &mut self.edit(slot).threads[place];
        waiting.branches = waiting.branches.saturating_sub(1);
        let (done, was_running) = (waiting.branches == 0, waiting.running.get());
        let fork = &rules.abilities[waiting.ability.index()].code[waiting.at as usize];
        // From here on nothing else may wake it.
        waiting.running = (was_running || done).into();
        if self.stop_threads(rules, slot, |thread| {
            thread.serial == cursor.thread || (done && thread.parent == parent)
        }) {
            self.settle(rules, slot, &[]);
        }
        match *fork {
            Instruction::Fork { next, .. } if done && !was_running => Flow::HandOver(parent, next),
            _ => Flow::Stop,
        }
    }

    /// Removes threads with their descendants, and says whether that closed a window.
    pub(super) fn stop_threads(
        &mut self,
        rules: &Tables,
        slot: usize,
        pick: impl Fn(&Thread) -> bool,
    ) -> bool {
        let (mut place, mut closed) = (0, false);
        while let Some(thread) = self.actors[slot].threads.get(place) {
            // A parent is older than its branches, so it has gone by the time that they are reached.
            if !pick(thread)
                && (thread.parent == 0 || self.actors[slot].thread_place(thread.parent).is_some())
            {
                place += 1;
                continue;
            }
            closed |= self.close_windows(rules, slot, place);
            self.meter.burn(4 * self.actors[slot].threads.len() as u64);
            self.edit(slot).threads.remove(place);
        }
        closed
    }

    /// It counts as playing before the old one is interrupted, so that a timeline which that starts
    /// interrupts this one in turn, and only one is left.
    fn start_timeline(&mut self, rules: &Tables, cursor: Cursor) {
        self.leave_timeline(rules, cursor.slot, cursor.thread);
        let now = self.actors[cursor.slot].now(self.head.tick);
        self.change_thread(cursor, |thread| {
            (thread.timeline, thread.timeline_since) = (thread.at + 1, now)
        });
        self.interrupt_timelines(rules, cursor.slot, Some(cursor.thread));
    }

    fn switch_window(&mut self, rules: &Tables, cursor: Cursor, index: u8, open: bool) {
        let Some(thread) = self.thread(cursor) else { return };
        let Some(tags) =
            thread.timeline(rules).and_then(|timeline| timeline.windows.get(usize::from(index)))
        else {
            return;
        };
        if (thread.open_windows >> index & 1 == 1) != open {
            self.change_thread(cursor, |thread| thread.open_windows ^= 1 << index);
            self.count_tags(cursor.slot, tags, open);
            self.settle(rules, cursor.slot, &[]);
        }
    }

    pub(super) fn leave_timeline(&mut self, rules: &Tables, slot: usize, serial: u32) {
        if self.actors[slot]
            .thread_place(serial)
            .is_some_and(|place| self.close_windows(rules, slot, place))
        {
            self.settle(rules, slot, &[]);
        }
    }

    /// Takes a thread out of its timeline, and says whether a window was open.
    fn close_windows(&mut self, rules: &Tables, slot: usize, place: usize) -> bool {
        let before = self.actors[slot].threads[place];
        let thread = &mut self.edit(slot).threads[place];
        (thread.timeline, thread.timeline_since, thread.open_windows) = (0, 0, 0);
        for tags in before.window_tags(rules) {
            self.count_tags(slot, tags, false);
        }
        before.open_windows != 0
    }
}

impl Thread {
    /// What encoding leaves unsaid.
    pub(super) fn usual() -> Self {
        Self { wakes: NEVER, ..Self::default() }
    }

    pub(super) fn timeline<'r>(&self, rules: &'r Tables) -> Option<&'r Timeline> {
        match rules.abilities[self.ability.index()]
            .code
            .get(self.timeline.checked_sub(1)? as usize)?
        {
            Instruction::StartTimeline(timeline) => Some(timeline),
            _ => None,
        }
    }

    /// The tags of each of its open windows.
    pub(super) fn window_tags<'r>(
        &self,
        rules: &'r Tables,
    ) -> impl Iterator<Item = &'r [crate::Tag]> + use<'r> {
        let (windows, open) = (
            self.timeline(rules).into_iter().flat_map(|timeline| &timeline.windows),
            self.open_windows,
        );
        windows
            .zip(0..64)
            .filter(move |&(_, index)| open >> index & 1 == 1)
            .map(|(tags, _)| tags.as_slice())
    }

    /// The wait that it stands at, unless it is running or waits for its branches.
    pub(super) fn waiting<'r>(&self, rules: &'r Tables) -> Option<&'r Wait> {
        match &rules.abilities[self.ability.index()].code[self.at as usize] {
            Instruction::Wait(wait) if !self.running.get() => Some(wait),
            _ => None,
        }
    }
}
