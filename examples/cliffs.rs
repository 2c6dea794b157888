//! The built-in fighting game with one rule added in Rust: a hit on a cornered body hurts twice as
//! much. It has the whole command line.
//!
//! ```sh
//! cargo run --example cliffs -- demo --characters gale,wick
//! ```

use std::process::ExitCode;

use hitstop::fighter::{Blow, Bodies, FighterGame};
use hitstop::{ActorId, Num, RulesBuilder, World};

struct Cliffs(Bodies);

impl FighterGame for Cliffs {
    const NAME: &'static str = "cliffs";

    fn register(_: &mut RulesBuilder, bodies: Bodies) -> Self {
        Self(bodies)
    }

    fn contact(&self, world: &World, _attacker: ActorId, defender: ActorId, blow: &mut Blow) {
        if self.0.to_wall(world, defender) == Num::ZERO {
            blow.damage *= Num::from(2);
        }
    }
}

fn main() -> ExitCode {
    hitstop::cli::run_fighter::<Cliffs>()
}
