//! The ability system's state, and everything that changes it.
//!
//! [`state`] holds the data. Three types work on it, each with more power than the last, and each
//! with a folder of its own: [`evaluator`] reads, [`updater`] makes one change whole, and
//! [`engine`] runs content. [`access`] says what each of them can reach. [`api`] is the public face,
//! and [`persist`] saves and encodes. The manual's `architecture.md` has the glossary.

mod access;
mod api;
mod engine;
mod evaluator;
mod fuel;
mod persist;
mod state;
mod updater;

use std::sync::Arc;

pub use self::api::abilities::{Activation, Cooldown};
pub use self::api::actors::Spawn;
pub use self::api::cues::CueParams;
pub use self::api::effects::{EffectInfo, Which};
pub use self::api::formulas::Evaluation;
pub use self::api::grants::GrantOptions;
pub use self::engine::calls::{ExecutionCall, StepCall};
use self::engine::scratch::Scratch;
pub use self::engine::script::targets::Targeting;
pub use self::evaluator::calculation::Calculation;
pub use self::persist::snapshot::Snapshot;
pub(crate) use self::state::actor::reachable_bytes;
use self::state::actors::{Actors, Slot};
use self::state::meter::{MAX_DEPTH, Meter};
use self::state::output::Output;
use self::state::spill::Spills;
use self::updater::reactions::Reactions;
use self::updater::recompute::StaleValues;
use crate::rules::Tables;
use crate::{Cue, Event, Rules};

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
    /// A second reference, which the outermost call borrows without touching the count.
    spare_rules: Option<Arc<Rules>>,

    // The state.
    seed: u64,
    tick: u32,
    actors: Actors,
    /// The game's data.
    data: Vec<u64>,

    // What lasts for one tick.
    /// The actors that the tick looks at.
    due: Vec<Slot>,
    output: Output,
    meter: Meter,

    // What lasts for one call.
    stale: StaleValues,
    reactions: Reactions,
    spills: Spills,
    scratch: Scratch,
}

impl World {
    /// A world with no actors, at tick 0.
    pub fn new(rules: &Rules, seed: u64) -> Self {
        let (shared, actors) = (Arc::new(rules.clone()), Actors::new(&rules.0));
        Self {
            spare_rules: Some(Arc::clone(&shared)),
            rules: shared,
            seed,
            tick: 0,
            data: vec![0; rules.0.extensions.layout.world_words()],
            due: Vec::new(),
            output: Output::new(),
            meter: Meter::new(&rules.0, 0),
            stale: StaleValues::new(actors.sizes().values),
            reactions: Reactions::new(),
            spills: Spills::with_capacity(2 * usize::from(MAX_DEPTH) * rules.0.spilled_values()),
            scratch: Scratch::new(actors.sizes()),
            actors,
        }
    }

    /// The rules.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// How many times it has advanced.
    pub fn tick(&self) -> u32 {
        self.tick
    }

    /// What has happened in this tick, in order.
    pub fn events(&self) -> &[Event] {
        self.output.events()
    }

    /// The cues of this tick, in order.
    pub fn cues(&self) -> &[Cue] {
        self.output.cues()
    }

    /// The work done in this tick, for [`Simulation::work`](crate::Simulation::work).
    pub fn work(&self) -> u64 {
        self.meter.work(self.actors.len() + self.events().len())
    }

    #[inline]
    fn tables(&self) -> &Tables {
        &self.rules.0
    }

    /// Empties the tick's output and refills its budget.
    fn reset_tick(&mut self) {
        assert!(
            !self.meter.is_nested(),
            "an extension may not advance, restore or decode the world"
        );
        self.output.clear();
        self.spills.clear();
        self.meter = Meter::new(self.tables(), self.actors.living());
    }

    /// Grows the working memory with the number of actors, so that no tick has to.
    fn fit_working_memory(&mut self) {
        self.stale.make_room(self.actors.slot_count());
    }
}
