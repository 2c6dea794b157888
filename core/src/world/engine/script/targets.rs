//! Finding targets, and going through them.

use super::interpreter::Cursor;
use crate::def::Whom;
use crate::extend::Argument;
use crate::formula::MAX_ARGUMENTS;
use crate::rules::script::Resolver;
use crate::world::access::Engine;
use crate::world::fuel;
use crate::world::state::records::{Run, SHARED_TARGETS};
use crate::{ActorId, Fix, Limit, Num, TagQuery, World};

impl Engine<'_> {
    /// Finds targets, aims at the first, and counts them. With nobody found the target is nobody, so
    /// that the steps after it do nothing.
    pub(super) fn find_targets(
        &mut self,
        cursor: Cursor,
        resolver: &Resolver,
        among: &TagQuery,
    ) -> u32 {
        let (slot, owner) = (cursor.slot, self.id(cursor.slot));
        let fuel = (fuel::TARGET_CANDIDATE + fuel::query(among)) * self.actors().len()
            + fuel::TARGET_SHIFT * self.actor(slot).targets.len();
        if self.updater.try_charge(slot, fuel).is_err() {
            return 0;
        }
        let formulas =
            if let Resolver::Game(_, formulas) = resolver { formulas.as_slice() } else { &[] };
        let arguments = self.script_arguments(cursor, formulas);
        let mut found = std::mem::take(&mut self.scratch().found);
        let mut search = Targeting {
            world: self.world(),
            owner,
            target: self.whom(cursor, Whom::Target),
            arguments,
            among,
            found: &mut found,
            room: self.room_for_targets(cursor),
            overflowed: false,
        };
        let everyone = || self.actors().ids();
        match *resolver {
            Resolver::All => everyone().for_each(|actor| search.add(actor)),
            Resolver::Others => everyone().filter(|&id| id != owner).for_each(|id| search.add(id)),
            Resolver::Game(index, _) => self.rules.extensions.resolvers.get(index)(&mut search),
        }
        if search.overflowed {
            self.updater.exceeded(slot, Limit::Targets);
        }
        self.keep_targets(cursor, &found);
        let count = found.len() as u32;
        found.clear();
        self.scratch().found = found;
        count
    }

    fn room_for_targets(&self, cursor: Cursor) -> usize {
        match self.task(cursor) {
            Some(task) if self.tasks_have_targets() => {
                self.sizes().targets - self.actor(cursor.slot).other_targets(task)
            }
            _ => SHARED_TARGETS,
        }
    }

    fn keep_targets(&mut self, cursor: Cursor, found: &[ActorId]) {
        if self.tasks_have_targets() {
            return self.edit(cursor.slot).set_found(cursor.task, found);
        }
        let actor = self.edit(cursor.slot);
        if let Some(place) = actor.run_place(cursor.run) {
            let run = &mut actor.runs[place];
            run.targets = Default::default();
            run.targets[..found.len()].copy_from_slice(found);
            (run.target_count, run.target) = (found.len() as u8, run.targets[0]);
        }
    }

    /// Starts a loop's next round, unless it has had every target.
    pub(super) fn next_target(&mut self, cursor: Cursor, counter: u8) -> Option<()> {
        let actor = self.actor(cursor.slot);
        let (run, place) = (actor.run_place(cursor.run)?, actor.task_place(cursor.task)?);
        let task = &actor.tasks[place];
        let next =
            actor.listed(&actor.runs[run], task, counter, task.counters[usize::from(counter)]);
        if task.found >> counter > 1 {
            self.charge(fuel::TARGET_SHIFT * actor.targets.len());
        }
        let (by_task, actor) = (self.tasks_have_targets(), self.edit(cursor.slot));
        if by_task {
            actor.start_round(place, counter);
            if next.is_none() {
                actor.end_loops(place, counter);
            }
        } else {
            actor.runs[run].target = next?;
        }
        next.map(|_| actor.tasks[place].counters[usize::from(counter)] += 1)
    }

    /// The target of the steps that a task is at.
    #[inline]
    pub(crate) fn target(&self, cursor: Cursor, run: &Run) -> ActorId {
        self.task(cursor).map_or(run.target, |task| self.actor(cursor.slot).target_of(run, task))
    }

    /// One of the actors in a run; nobody if the run is over.
    pub(super) fn whom(&self, cursor: Cursor, whom: Whom) -> ActorId {
        let actor = self.actor(cursor.slot);
        actor.run(cursor.run).map_or(ActorId::default(), |run| match whom {
            Whom::Target => self.target(cursor, run),
            Whom::Owner => actor.head.id,
            Whom::Instigator => run.instigator,
        })
    }

    /// Otherwise a run has one target and one list, which all its tasks overwrite.
    #[inline]
    fn tasks_have_targets(&self) -> bool {
        self.rules.names.behaviour.has(Fix::BranchTargets)
    }
}

/// A call from a script to a resolver, which adds the targets that it finds.
pub struct Targeting<'a> {
    world: &'a World,
    owner: ActorId,
    target: ActorId,
    arguments: [Num; MAX_ARGUMENTS],
    among: &'a TagQuery,
    found: &'a mut Vec<ActorId>,
    /// How many it can keep.
    room: usize,
    overflowed: bool,
}

impl<'a> Targeting<'a> {
    /// The world.
    pub fn world(&self) -> &'a World {
        self.world
    }

    /// Whose ability it is.
    pub fn owner(&self) -> ActorId {
        self.owner
    }

    /// The ability's target until now.
    pub fn target(&self) -> ActorId {
        self.target
    }

    /// An argument from the step's `with`.
    pub fn argument(&self, argument: Argument) -> Num {
        argument.among(&self.arguments)
    }

    /// Adds a target, if it is there and passes the step's `among`. Past
    /// `[game.capacity] targets` it is a `capacity` fault.
    pub fn add(&mut self, actor: ActorId) {
        if self.world.matches(actor, self.among) {
            if self.found.len() < self.room {
                self.found.push(actor);
            } else {
                self.overflowed = true;
            }
        }
    }
}
