//! The three ways to work on a world, and all that each can reach.
//!
//! | type | may | may not |
//! |---|---|---|
//! | [`Evaluator`] | read, and evaluate formulas | change anything |
//! | [`Updater`] | change actors, charge fuel, report, and queue reactions | run content other than formulas |
//! | [`Engine`] | apply effects, run scripts and reactions, and call the game's code | |
//!
//! Their fields are private to this file, so the code in their folders has only the methods here.
//! Nothing leads from a weaker one to a stronger.

use std::sync::Arc;

use super::World;
use super::engine::scratch::Scratch;
use super::fuel::Fuel;
use super::state::actor::{Actor, PoolSizes};
use super::state::actors::{Actors, Slot};
use super::state::meter::Meter;
use super::state::output::Output;
use super::state::spill::Spills;
use super::updater::reactions::Reactions;
use super::updater::recompute::StaleValues;
use crate::rules::Tables;
use crate::{ActorId, Event};

/// Reads a world. What an evaluation would use up goes in a `Tally`, for an [`Updater`] to apply.
#[derive(Clone, Copy)]
pub(crate) struct Evaluator<'w> {
    pub(crate) rules: &'w Tables,
    world: &'w World,
}

/// Makes a change, and brings tags, attributes and inhibition into agreement with it. Whatever else
/// the change sets off, it can only queue, so no content ever sees a half-made state.
pub(crate) struct Updater<'w> {
    pub(crate) rules: &'w Tables,
    world: &'w mut World,
}

/// Runs content and the game's code. Either can add and remove records, so across a call of one of
/// its methods a record is held by its serial, never by its place.
pub(crate) struct Engine<'w> {
    pub(crate) rules: &'w Tables,
    pub(crate) updater: Updater<'w>,
}

impl World {
    #[inline(always)]
    pub(super) fn evaluator(&self) -> Evaluator<'_> {
        Evaluator { rules: &self.rules.0, world: self }
    }

    /// Runs `body` with the rules borrowed apart from the world.
    #[inline]
    pub(super) fn with_engine<T>(&mut self, body: impl FnOnce(&mut Engine<'_>) -> T) -> T {
        let outermost = !self.is_in_call();
        let shared = self.spare_rules.take().unwrap_or_else(|| Arc::clone(&self.rules));
        let rules = &*shared.0;
        let result = body(&mut Engine { rules, updater: Updater { rules, world: self } });
        if outermost {
            self.spare_rules = Some(shared);
        }
        result
    }

    /// Whether an engine is at work further up the stack, and so holds slots.
    #[inline]
    pub(super) fn is_in_call(&self) -> bool {
        self.spare_rules.is_none()
    }

    /// Runs `body` on a living actor, and then whatever reacts to it.
    #[inline]
    pub(super) fn with_actor<T>(
        &mut self,
        actor: ActorId,
        body: impl FnOnce(&mut Engine<'_>, Slot) -> T,
    ) -> Option<T> {
        let slot = self.actors.slot(actor)?;
        Some(self.with_engine(|engine| engine.reacting(|engine| body(engine, slot))))
    }
}

impl<'w> Evaluator<'w> {
    /// The world, as the game's code sees it.
    #[inline(always)]
    pub(crate) fn world(self) -> &'w World {
        self.world
    }

    #[inline(always)]
    pub(crate) fn actors(self) -> &'w Actors {
        &self.world.actors
    }

    #[inline(always)]
    pub(crate) fn actor(self, slot: Slot) -> &'w Actor {
        &self.world.actors[slot]
    }

    #[inline(always)]
    pub(crate) fn id(self, slot: Slot) -> ActorId {
        self.world.actors[slot].head.id
    }

    #[inline(always)]
    pub(crate) fn tick(self) -> u32 {
        self.world.tick
    }

    #[inline(always)]
    pub(crate) fn seed(self) -> u64 {
        self.world.seed
    }

    #[inline(always)]
    pub(crate) fn meter(self) -> &'w Meter {
        &self.world.meter
    }

    #[inline(always)]
    pub(crate) fn spills(self) -> &'w Spills {
        &self.world.spills
    }
}

/// What an [`Updater`] and an [`Engine`] both have.
macro_rules! shared_access {
    ($type:ident, $($world:ident).+) => {
        impl $type<'_> {
            #[inline(always)]
            pub(crate) fn evaluator(&self) -> Evaluator<'_> {
                Evaluator { rules: self.rules, world: self.$($world).+ }
            }

            #[inline(always)]
            pub(crate) fn actors(&self) -> &Actors {
                &self.$($world).+.actors
            }

            #[inline(always)]
            pub(crate) fn actors_mut(&mut self) -> &mut Actors {
                &mut self.$($world).+.actors
            }

            #[inline(always)]
            pub(crate) fn actor(&self, slot: Slot) -> &Actor {
                &self.$($world).+.actors[slot]
            }

            /// An actor to change, which takes a new revision.
            #[inline(always)]
            pub(crate) fn edit(&mut self, slot: Slot) -> &mut Actor {
                self.$($world).+.actors.edit(slot)
            }

            #[inline(always)]
            pub(crate) fn id(&self, slot: Slot) -> ActorId {
                self.$($world).+.actors[slot].head.id
            }

            #[inline(always)]
            pub(crate) fn sizes(&self) -> &PoolSizes {
                self.$($world).+.actors.sizes()
            }

            #[inline(always)]
            pub(crate) fn tick(&self) -> u32 {
                self.$($world).+.tick
            }

            #[inline(always)]
            pub(crate) fn meter(&mut self) -> &mut Meter {
                &mut self.$($world).+.meter
            }

            /// Charges fuel for work that goes ahead whether or not there is any left.
            #[inline(always)]
            pub(crate) fn charge(&mut self, fuel: Fuel) {
                self.$($world).+.meter.charge(fuel);
            }

            #[inline(always)]
            pub(crate) fn emit(&mut self, event: Event) {
                self.$($world).+.output.emit(event);
            }

            #[inline(always)]
            pub(crate) fn reactions(&mut self) -> &mut Reactions {
                &mut self.$($world).+.reactions
            }
        }
    };
}

shared_access!(Updater, world);
shared_access!(Engine, updater.world);

impl Updater<'_> {
    #[inline(always)]
    pub(crate) fn output(&mut self) -> &mut Output {
        &mut self.world.output
    }

    #[inline(always)]
    pub(crate) fn stale(&mut self) -> &mut StaleValues {
        &mut self.world.stale
    }

    #[inline(always)]
    pub(crate) fn spills(&mut self) -> &mut Spills {
        &mut self.world.spills
    }

    /// The spilled values together with an actor to change, to move some between them.
    #[inline(always)]
    pub(crate) fn spills_and_actor(&mut self, slot: Slot) -> (&mut Spills, &mut Actor) {
        (&mut self.world.spills, self.world.actors.edit(slot))
    }
}

impl Engine<'_> {
    #[inline(always)]
    pub(crate) fn scratch(&mut self) -> &mut Scratch {
        &mut self.updater.world.scratch
    }

    /// The working memory together with an actor, to list some of its records there.
    #[inline(always)]
    pub(crate) fn scratch_and_actor(&mut self, slot: Slot) -> (&mut Scratch, &Actor) {
        let world = &mut *self.updater.world;
        (&mut world.scratch, &world.actors[slot])
    }

    /// The world, for the game's code.
    #[inline(always)]
    pub(crate) fn world(&self) -> &World {
        self.updater.world
    }

    /// The world, for the game's code to change.
    #[inline(always)]
    pub(crate) fn world_mut(&mut self) -> &mut World {
        self.updater.world
    }

    /// The same engine, for a shorter time.
    #[inline(always)]
    pub(crate) fn reborrow(&mut self) -> Engine<'_> {
        let rules = self.rules;
        Engine { rules, updater: Updater { rules, world: self.updater.world } }
    }
}
