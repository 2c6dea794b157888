//! Finding targets, and going through them.

use super::interpreter::Cursor;
use crate::def::Whom;
use crate::extend::Argument;
use crate::formula::MAX_ARGUMENTS;
use crate::rules::script::Resolver;
use crate::serial::RunSerial;
use crate::world::access::Engine;
use crate::world::fuel;
use crate::world::state::actors::Slot;
use crate::world::state::records::MAX_TARGETS;
use crate::{ActorId, Fault, Num, TagQuery, World};

impl Engine<'_> {
    /// Fills a run's targets, aims at the first, and counts them.
    pub(super) fn find_targets(
        &mut self,
        cursor: Cursor,
        resolver: &Resolver,
        among: &TagQuery,
    ) -> u32 {
        let rules = self.rules;
        let (slot, owner) = (cursor.slot, self.id(cursor.slot));
        if self
            .updater
            .try_charge(slot, (fuel::TARGET_CANDIDATE + fuel::query(among)) * self.actors().len())
            .is_err()
        {
            return 0;
        }
        let formulas =
            if let Resolver::Game(_, formulas) = resolver { formulas.as_slice() } else { &[] };
        let arguments = self.script_arguments(cursor, formulas);
        let target = self.whom(slot, cursor.run, Whom::Target);
        let mut search = Targeting {
            world: self.world(),
            owner,
            target,
            arguments,
            among,
            found: [ActorId::default(); MAX_TARGETS],
            count: 0,
        };
        match *resolver {
            Resolver::All => self.actors().ids().for_each(|actor| search.add(actor)),
            Resolver::Others => self
                .actors()
                .ids()
                .filter(|&actor| actor != owner)
                .for_each(|actor| search.add(actor)),
            Resolver::Game(index, _) => rules.extensions.resolvers.get(index)(&mut search),
        }
        let Targeting { found, count, .. } = search;
        if count > MAX_TARGETS {
            self.updater.fault(slot, Fault::Capacity);
        }
        let (count, actor) = (count.min(MAX_TARGETS), self.edit(slot));
        if let Some(place) = actor.run_place(cursor.run) {
            let run = &mut actor.runs[place];
            // With nobody found the target is nobody, so that the steps after it do nothing.
            (run.targets, run.target_count, run.target) = (found, count as u8, found[0]);
        }
        count as u32
    }

    pub(super) fn next_target(&mut self, cursor: Cursor, counter: usize) -> Option<()> {
        let index = self.task(cursor)?.counters[counter] as usize;
        let actor = self.edit(cursor.slot);
        let place = actor.run_place(cursor.run)?;
        let run = &mut actor.runs[place];
        run.target = *run.targets[..usize::from(run.target_count)].get(index)?;
        self.change_task(cursor, |task| task.counters[counter] += 1)
    }

    /// One of the actors in a run; nobody if the run is over.
    pub(super) fn whom(&self, slot: Slot, run: RunSerial, whom: Whom) -> ActorId {
        let actor = self.actor(slot);
        actor.run_place(run).map_or(ActorId::default(), |place| match whom {
            Whom::Target => actor.runs[place].target,
            Whom::Owner => actor.head.id,
            Whom::Instigator => actor.runs[place].instigator,
        })
    }
}

/// A call from a script to a resolver, which adds the targets that it finds.
pub struct Targeting<'a> {
    pub(crate) world: &'a World,
    pub(crate) owner: ActorId,
    pub(crate) target: ActorId,
    pub(crate) arguments: [Num; MAX_ARGUMENTS],
    pub(crate) among: &'a TagQuery,
    pub(crate) found: [ActorId; MAX_TARGETS],
    /// It counts those that did not fit too.
    pub(crate) count: usize,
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

    /// Adds a target, if it is there and passes the step's `among`. Past 16 it is a `capacity` fault.
    pub fn add(&mut self, actor: ActorId) {
        if self.world.matches(actor, self.among) {
            if let Some(place) = self.found.get_mut(self.count) {
                *place = actor;
            }
            self.count += 1;
        }
    }
}
