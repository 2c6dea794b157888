//! Formulas and random numbers, for the game.

use crate::world::evaluator::formula::Tally;
use crate::world::evaluator::scope::Scope;
use crate::{ActorId, Expression, Fault, Num, Rng, World};

/// The result of [`World::evaluate`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Evaluation {
    /// The settled value. Anything but 0 is true.
    pub value: Num,
    /// Each thing that the formula can read from an actor, as written, and its value.
    pub reads: Vec<(String, Num)>,
    /// What went wrong on the way.
    pub faults: Vec<Fault>,
}

impl World {
    /// Evaluates a formula over `actors`, given in the order of its names. It changes nothing.
    pub fn evaluate(&self, expression: &Expression, actors: &[ActorId]) -> Evaluation {
        let scope = Scope::over(actors, self.actors.slots().next().unwrap_or_default());
        let mut tally = Tally::default();
        let value = self.evaluator().eval(&scope, &expression.compiled.expr, &mut tally).settle();
        let mut reads = Vec::new();
        for live in &expression.compiled.reads {
            let read = (
                expression.text[live.span.clone()].to_owned(),
                self.evaluator().read(scope.actor(live.who), live.read),
            );
            if !reads.contains(&read) {
                reads.push(read);
            }
        }
        Evaluation { value, reads, faults: tally.faults().collect() }
    }

    /// Evaluates a formula over `actors` as part of play. It allocates nothing, uses the tick's
    /// budget, and reports its faults on the first actor. It is 0 if that one is not there.
    pub fn read_formula(&mut self, expression: &Expression, actors: &[ActorId]) -> Num {
        let first = actors.first().copied().unwrap_or_default();
        self.with_actor(first, |engine, slot| {
            engine.updater.compute_in(&Scope::over(actors, slot), &expression.compiled)
        })
        .unwrap_or_default()
    }

    /// The next 64 bits of an actor's own random stream, as a generator for the game to draw from.
    /// An actor that is not there gives the same one each time.
    pub fn random(&mut self, actor: ActorId) -> Rng {
        Rng::new(
            self.with_actor(actor, |engine, slot| engine.updater.draw(slot).next_u64())
                .unwrap_or(0),
        )
    }
}
