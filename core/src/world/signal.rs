//! What wakes a waiting script: time, input, gameplay events, changes and interruptions.

use super::World;
use super::ability::Activation;
use super::meter::Nesting;
use super::records::{Grant, Thread};
use crate::def::{InputEdge, Whom};
use crate::rules::Tables;
use crate::rules::script::{Address, Instruction, Wait};
use crate::{AbilityId, ActorId, Event, GameplayEvent};

/// A thread that is to be woken, unless it has moved on by then. These sort oldest run first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Waking {
    run: u32,
    at: Address,
    serial: u32,
    round: u32,
}

impl World {
    /// Gives an actor its input bits for this tick. From the lowest bit that changed, each press or
    /// release ends the waits for it, and a press that ended none starts the abilities bound to it.
    pub fn input(&mut self, actor: ActorId, bits: u64, activation: &Activation) {
        if self.live(actor).is_none_or(|actor| actor.head.input == bits) {
            return;
        }
        self.act(actor, |world, rules, slot| {
            let mut changed = world.actors[slot].head.input ^ bits;
            while changed != 0 && !world.actors[slot].is_gone() {
                let bit = changed & changed.wrapping_neg();
                changed ^= bit;
                world.input_edge(rules, slot, bit, bits & bit != 0, activation);
            }
        });
    }

    /// Sends a gameplay event to an actor: it ends the waits for it, then triggers abilities.
    pub fn send(&mut self, actor: ActorId, event: &GameplayEvent) {
        self.act(actor, |world, rules, slot| world.deliver(rules, slot, event));
    }

    /// Lets the scripts that wait for an actor to confirm their targets find them now.
    pub fn confirm_targets(&mut self, actor: ActorId) {
        self.act(actor, |world, rules, slot| world.answer_targeting(rules, slot, true));
    }

    /// Tells the scripts that wait for an actor to confirm their targets that it will not.
    pub fn cancel_targets(&mut self, actor: ActorId) {
        self.act(actor, |world, rules, slot| world.answer_targeting(rules, slot, false));
    }

    /// The ability whose timeline an actor is playing, and the frame, from 1.
    pub fn timeline(&self, actor: ActorId) -> Option<(AbilityId, u32)> {
        let actor = self.live(actor)?;
        let thread = actor.threads.iter().rfind(|thread| thread.timeline != 0)?;
        Some((
            thread.ability,
            actor.now(self.head.tick).saturating_sub(thread.timeline_since).saturating_add(1),
        ))
    }

    /// Interrupts the timeline that an actor is playing.
    pub fn interrupt_timeline(&mut self, actor: ActorId) {
        self.act(actor, |world, rules, slot| world.interrupt_timelines(rules, slot, None));
    }

    #[inline]
    pub(super) fn wake_scripts(&mut self, rules: &Tables, slot: usize) {
        if !self.actors[slot].threads.is_empty() {
            let now = self.actors[slot].now(self.head.tick);
            self.wake(
                slot,
                |_, thread| thread.wakes <= now,
                |world, thread| world.resume(rules, slot, thread, None),
            );
        }
    }

    pub(super) fn wake_watchers(&mut self, rules: &Tables, slot: usize) {
        let (actor, owner) = (&self.actors[slot], self.id(slot));
        let queries = actor
            .threads
            .iter()
            .filter_map(|thread| thread.timeline(rules)?.interrupted_by.as_ref());
        let fuel = (actor.threads.len() * (4 + actor.instances.len())) as u64
            + queries.map(|q| u64::from(q.cost)).sum::<u64>();
        if self.burn(slot, fuel).is_err() {
            return;
        }
        self.wake(
            slot,
            |world, thread| !thread.running.get() && world.must_interrupt(rules, slot, thread),
            |world, thread| world.interrupt(rules, slot, thread.serial),
        );
        let is_met = |world: &Self, thread: &Thread| match thread.waiting(rules) {
            Some(&Wait::Watch { on: Whom::Owner, condition }) => {
                world.is_met(rules, owner, condition, thread)
            }
            _ => false,
        };
        self.wake(slot, is_met, |world, thread| world.resume(rules, slot, thread, None));
    }

    fn input_edge(
        &mut self,
        rules: &Tables,
        slot: usize,
        bit: u64,
        down: bool,
        activation: &Activation,
    ) {
        let now = self.actors[slot].now(self.head.tick);
        let actor = self.edit(slot);
        actor.head.input = if down { actor.head.input | bit } else { actor.head.input & !bit };
        for run in actor.runs.iter_mut().filter(|run| run.input.mask() == bit) {
            (run.pressed, run.held) =
                if down { (now, 0) } else { (run.pressed, now.saturating_sub(run.pressed)) };
        }
        let wanted = if down { InputEdge::Press } else { InputEdge::Release };
        let listens = |world: &Self, thread: &Thread| {
            matches!(thread.waiting(rules), Some(&Wait::Input { edge, .. }) if edge == wanted)
                && world.actors[slot]
                    .runs
                    .iter()
                    .any(|run| run.serial == thread.run && run.input.mask() == bit)
        };
        let mut heard = false;
        self.wake(slot, listens, |world, thread| {
            heard = true;
            match thread.waiting(rules) {
                Some(&Wait::Input { into, .. }) if down => {
                    world.store(
                        rules,
                        slot,
                        thread.run,
                        into,
                        now.saturating_sub(thread.since).into(),
                    );
                    world.resume(rules, slot, thread, Some(thread.at + 1));
                }
                _ => world.resume(rules, slot, thread, None),
            }
        });
        if down && !heard {
            self.for_each_grant(
                slot,
                |grant| grant.input.mask() == bit,
                |world, serial| _ = world.start(rules, slot, serial, activation),
            );
        }
    }

    pub(super) fn deliver(&mut self, rules: &Tables, slot: usize, event: &GameplayEvent) {
        if self.actors[slot].is_gone() || self.spend(slot).is_err() {
            return;
        }
        self.emit(Event::Sent { actor: self.id(slot), tag: event.tag, magnitude: event.magnitude });
        let listens = |_: &Self, thread: &Thread| match thread.waiting(rules) {
            Some(Wait::Event { tag, .. }) => tag.contains(event.tag),
            Some(Wait::Task { .. }) => {
                thread.listening.get() && rules.names.tags.satisfies(event.tag, thread.awaited)
            }
            _ => false,
        };
        self.wake(slot, listens, |world, thread| world.hear(rules, slot, thread, event));
        let triggered = |grant: &Grant| {
            rules.abilities[grant.ability.index()]
                .event_triggers
                .iter()
                .any(|tag| tag.contains(event.tag))
        };
        self.for_each_grant(slot, triggered, |world, serial| {
            _ = world.start(rules, slot, serial, &Activation::by(event))
        });
    }

    /// Gives a waiting thread's run an event's payload, but for its target, and resumes it.
    fn hear(&mut self, rules: &Tables, slot: usize, thread: &Thread, event: &GameplayEvent) {
        let actor = self.edit(slot);
        if let Some(place) = actor.run_place(thread.run) {
            let run = &mut actor.runs[place];
            (run.instigator, run.magnitude, run.context) =
                (event.source.unwrap_or(actor.head.id), event.magnitude, event.context);
        }
        match thread.waiting(rules) {
            Some(&Wait::Event { into, .. }) => {
                self.store(rules, slot, thread.run, into, event.magnitude);
                self.resume(rules, slot, thread, Some(thread.at + 1));
            }
            _ => self.resume(rules, slot, thread, None),
        }
    }

    fn answer_targeting(&mut self, rules: &Tables, slot: usize, confirmed: bool) {
        let next = |thread: &Thread| match thread.waiting(rules) {
            Some(&Wait::Confirm { cancelled }) => {
                Some(if confirmed { thread.at + 1 } else { cancelled })
            }
            _ => None,
        };
        self.wake(
            slot,
            |_, thread| next(thread).is_some(),
            |world, thread| world.resume(rules, slot, thread, next(thread)),
        );
    }

    pub(super) fn must_interrupt(&self, rules: &Tables, slot: usize, thread: &Thread) -> bool {
        thread
            .timeline(rules)
            .and_then(|timeline| timeline.interrupted_by.as_ref())
            .is_some_and(|query| self.satisfies(slot, query))
    }

    pub(super) fn interrupt_timelines(&mut self, rules: &Tables, slot: usize, except: Option<u32>) {
        self.wake(
            slot,
            |_, thread| thread.timeline != 0 && Some(thread.serial) != except,
            |world, thread| world.interrupt(rules, slot, thread.serial),
        );
    }

    /// Sends a thread from its timeline to the steps for an interruption, even if it is running.
    pub(super) fn interrupt(&mut self, rules: &Tables, slot: usize, serial: u32) {
        let Some(place) = self.actors[slot].thread_place(serial) else { return };
        let thread = &mut self.edit(slot).threads[place];
        let Some(timeline) = thread.timeline(rules) else { return };
        (thread.running, thread.round) = (true.into(), thread.round.wrapping_add(1));
        let thread = *thread;
        self.reacting(rules, |world| world.leave_timeline(rules, slot, serial));
        self.resume(rules, slot, &thread, Some(timeline.interrupted));
    }

    /// Runs a thread from an address, or from the wait that it stands at. If abilities are nested
    /// too deeply for that, its run is cancelled.
    fn resume(&mut self, rules: &Tables, slot: usize, thread: &Thread, from: Option<Address>) {
        if let Some(to) = from {
            self.move_thread(slot, thread.serial, to);
        }
        let resumed = self.nested(slot, Nesting::Ability, |world| {
            world.interpret(rules, slot, thread.serial, from.is_none())
        });
        if resumed.is_err() {
            self.end_run(rules, slot, thread.run, true);
        }
    }

    /// Runs `body` on each thread that `pick` likes now and that has not moved on by its turn.
    fn wake(
        &mut self,
        slot: usize,
        pick: impl Fn(&Self, &Thread) -> bool,
        mut body: impl FnMut(&mut Self, &Thread),
    ) {
        let start = self.scratch.wakings.len();
        for place in 0..self.actors[slot].threads.len() {
            let thread = &self.actors[slot].threads[place];
            if pick(self, thread) {
                let Thread { run, at, serial, round, .. } = *thread;
                self.scratch.wakings.push(Waking { run, at, serial, round });
            }
        }
        self.scratch.wakings[start..].sort_unstable();
        for index in start..self.scratch.wakings.len() {
            let Waking { serial, round, .. } = self.scratch.wakings[index];
            let threads = &self.actors[slot].threads;
            if let Some(&thread) =
                threads.iter().find(|thread| thread.serial == serial && thread.round == round)
            {
                body(self, &thread);
            }
        }
        self.scratch.wakings.truncate(start);
    }
}

impl Instruction {
    /// Whether a thread can stand here between calls.
    pub(super) fn can_hold_a_thread(&self) -> bool {
        matches!(self, Self::Wait(_) | Self::Fork { .. })
    }
}
