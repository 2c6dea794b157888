//! The ability system's state, and everything that changes it.
//!
//! Internal methods take the rules as an argument, so that they can borrow a definition while they
//! change the world, and name an actor by its slot, which only `advance` and `restore` move.
//! Anything that can run content or the game's code can add and remove records, so across such a
//! call a record is held by its serial, never by its place.

mod ability;
mod action;
mod actor;
mod application;
mod attribute;
mod calls;
mod checks;
mod cue;
mod data;
mod decode;
mod describe;
mod encode;
mod eval;
mod execution;
mod grant;
mod inspect;
mod instance;
mod invariants;
mod meter;
mod modifier;
mod reaction;
mod recompute;
mod records;
mod removal;
mod script;
mod signal;
mod snapshot;
mod spawn;
mod stacking;
mod store;
mod tags;
mod tick;

use std::sync::Arc;

pub use ability::Activation;
pub(crate) use actor::reserved_bytes;
pub use calls::{Calculation, ExecutionCall, StepCall, Targeting};
pub use checks::Cooldown;
pub use cue::CueParams;
pub use eval::Evaluation;
pub use grant::GrantOptions;
pub use instance::EffectInfo;
pub(crate) use recompute::Part;
pub use removal::Which;
pub use snapshot::Snapshot;
pub use spawn::Spawn;

use self::actor::{Actor, Room};
use self::meter::Meter;
use self::reaction::Reaction;
use self::store::Store;
use crate::revisions::Reviser;
use crate::rules::Tables;
use crate::{ActorId, Cue, Event, Num, Rules};

/// Actors with their attributes, tags, effects and abilities, and the game's own data.
///
/// A game sets up its actors at tick 0. Each step then calls [`advance`](Self::advance) first, feeds
/// input, and does its own work; [`events`](Self::events) and [`cues`](Self::cues) hold what
/// happened until the next `advance`.
///
/// Nothing here panics on content, input or a stale handle: what cannot be done is skipped, with a
/// fault event where content is at fault.
#[derive(Debug)]
pub struct World {
    /// Counted apart from other worlds', so that threads do not contend for one count.
    rules: Arc<Rules>,
    room: Room,
    head: WorldHead,
    /// In id order, vanished ones included.
    actors: Vec<Actor>,
    /// A cache: for each actor, a tick no later than its next timer.
    wakes: Vec<u32>,
    /// For each actor, what tells a copy of it that is up to date.
    revisions: Reviser,
    store: Store,
    data: Vec<u64>,
    events: Vec<Event>,
    cues: Vec<Cue>,
    meter: Meter,
    scratch: Scratch,
}

#[derive(Clone, Copy, Debug, Default)]
struct WorldHead {
    seed: u64,
    tick: u32,
    last_actor: u32,
    /// A cache: how many of the actors have vanished.
    gone: u32,
}

/// Working memory. Each list is used as a stack, and is empty between calls.
#[derive(Debug)]
struct Scratch {
    reactions: Vec<Reaction>,
    /// Where the reactions of the innermost change start.
    first_reaction: usize,
    magnitudes: Vec<Num>,
    serials: Vec<u32>,
    wakings: Vec<signal::Waking>,
    due: Vec<usize>,
    stale: recompute::Stale,
    /// The source of the application or execution in progress.
    cause: Option<ActorId>,
    /// Storage for the next actors to spawn.
    spare: Vec<Actor>,
}

impl World {
    /// A world with no actors, at tick 0.
    pub fn new(rules: &Rules, seed: u64) -> Self {
        let room = Room::new(&rules.0);
        Self {
            rules: Arc::new(rules.clone()),
            room,
            head: WorldHead { seed, ..WorldHead::default() },
            actors: Vec::new(),
            wakes: Vec::new(),
            revisions: Reviser::new(),
            store: Store::new(&room),
            data: vec![0; rules.0.extensions.layout.world_words()],
            events: Vec::with_capacity(512),
            cues: Vec::with_capacity(64),
            meter: Meter::new(&rules.0, 0),
            scratch: Scratch {
                reactions: Vec::with_capacity(64),
                first_reaction: 0,
                magnitudes: Vec::with_capacity(256),
                serials: Vec::with_capacity(256),
                wakings: Vec::with_capacity(128),
                due: Vec::new(),
                stale: recompute::Stale::new(),
                cause: None,
                spare: Vec::new(),
            },
        }
    }

    /// The rules.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// How many times it has advanced.
    pub fn tick(&self) -> u32 {
        self.head.tick
    }

    /// What has happened in this tick, in order.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// The cues of this tick, in order.
    pub fn cues(&self) -> &[Cue] {
        &self.cues
    }

    #[inline]
    fn tables(&self) -> &Tables {
        &self.rules.0
    }

    /// Runs `body` with the rules borrowed apart from the world.
    #[inline]
    fn with_rules<T>(&mut self, body: impl FnOnce(&mut Self, &Tables) -> T) -> T {
        let rules = Arc::clone(&self.rules);
        body(self, &rules.0)
    }

    /// Runs `body` on an actor that is there, and then whatever reacts to it.
    #[inline]
    fn act<T>(
        &mut self,
        actor: ActorId,
        body: impl FnOnce(&mut Self, &Tables, usize) -> T,
    ) -> Option<T> {
        let slot = self.slot(actor)?;
        Some(
            self.with_rules(|world, rules| world.reacting(rules, |world| body(world, rules, slot))),
        )
    }

    /// The slot of an actor that is there.
    #[inline]
    fn slot(&self, actor: ActorId) -> Option<usize> {
        self.remembered_slot(actor).filter(|&slot| !self.actors[slot].is_gone())
    }

    /// The slot of an actor that is there, or whose last values are.
    #[inline]
    fn remembered_slot(&self, actor: ActorId) -> Option<usize> {
        let unmoved = actor.0.wrapping_sub(1) as usize;
        if self.actors.get(unmoved).is_some_and(|found| found.head.id == actor) {
            return Some(unmoved);
        }
        self.actors.binary_search_by_key(&actor, |found| found.head.id).ok()
    }

    #[inline]
    fn live(&self, actor: ActorId) -> Option<&Actor> {
        self.slot(actor).map(|slot| &self.actors[slot])
    }

    #[inline]
    fn remembered(&self, actor: ActorId) -> Option<&Actor> {
        self.remembered_slot(actor).map(|slot| &self.actors[slot])
    }

    #[inline]
    fn id(&self, slot: usize) -> ActorId {
        self.actors[slot].head.id
    }

    /// The only way to change an actor: saving and hashing skip those that have not been here.
    #[inline]
    fn edit(&mut self, slot: usize) -> &mut Actor {
        self.revisions.revise(slot);
        &mut self.actors[slot]
    }

    /// Runs `body` on each serial that `collect` lists, so that `body` may add and remove records.
    fn for_each_serial(
        &mut self,
        collect: impl FnOnce(&Self, &mut Vec<u32>),
        mut body: impl FnMut(&mut Self, u32),
    ) {
        let mut serials = std::mem::take(&mut self.scratch.serials);
        let start = serials.len();
        collect(self, &mut serials);
        let end = serials.len();
        self.scratch.serials = serials;
        for index in start..end {
            body(self, self.scratch.serials[index]);
        }
        self.scratch.serials.truncate(start);
    }
}
