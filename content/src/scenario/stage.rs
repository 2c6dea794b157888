//! What a scenario runs on.

use hitstop_core::{ActorId, Encoder, Problem, Rules, Snapshot, World};

use crate::{Keys, NoKeys};

/// What a game's scenarios run on, given its rules `R`. A bare [`World`] is one; a game writes its
/// own to add steps, or to run them against a whole match.
///
/// A stage rests at a tick's input phase. The path of a problem starts at the scenario or the step
/// that it is about.
pub trait Stage<R>: Sized {
    /// Keys that the game adds to a `[[scenario]]`.
    type Options: Keys;
    /// Keys that the game adds to a step.
    type Action: Keys;
    /// A copy of everything that changes, including input that an action has queued.
    type Snapshot: Default;

    /// The stage at tick 0.
    fn start(rules: &R, options: &Self::Options, seed: u64) -> Result<Self, Problem>;

    /// The world that the standard steps act on.
    fn world(&mut self) -> &mut World;

    /// The actors that are there without the scenario naming them, with their names in steps.
    fn cast(&self) -> Vec<(String, ActorId)> {
        Vec::new()
    }

    /// Takes a step's action, if it has any of the game's keys, and says how many ticks pass before
    /// its `expect` is tested. A checker also calls it without letting time pass, so the only
    /// errors must be ones in the action itself.
    fn act(&mut self, _action: &Self::Action) -> Result<u32, Problem> {
        Ok(0)
    }

    /// Runs the rest of this tick: input, and the game's own step.
    fn finish_tick(&mut self) {}

    /// Runs the next tick up to its input phase.
    fn begin_tick(&mut self) {
        self.world().advance();
    }

    /// What has happened so far, as notes for the report of a step that fails.
    fn account(&self) -> Vec<String> {
        Vec::new()
    }

    /// Copies the state into `snapshot`.
    fn save(&self, snapshot: &mut Self::Snapshot);

    /// Returns to a saved state.
    fn restore(&mut self, snapshot: &Self::Snapshot);

    /// Writes a saved state, so that a run under rollback can be compared with a plain one.
    fn encode(&self, snapshot: &Self::Snapshot, out: &mut Encoder);
}

impl<R: AsRef<Rules>> Stage<R> for World {
    type Options = NoKeys;
    type Action = NoKeys;
    type Snapshot = Snapshot;

    fn start(rules: &R, _: &NoKeys, seed: u64) -> Result<Self, Problem> {
        Ok(World::new(rules.as_ref(), seed))
    }

    fn world(&mut self) -> &mut World {
        self
    }

    fn save(&self, snapshot: &mut Snapshot) {
        World::save(self, snapshot);
    }

    fn restore(&mut self, snapshot: &Snapshot) {
        World::restore(self, snapshot);
    }

    fn encode(&self, snapshot: &Snapshot, out: &mut Encoder) {
        World::encode(self, snapshot, out);
    }
}
