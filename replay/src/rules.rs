//! From a replay's header and content to a game that is ready for frame 0.

use std::fmt::Display;

use hitstop_core::{BuildError, Content, Input, Simulation, SimulationExt};

use crate::budget::Budget;
use crate::{Header, Rejection};

/// Refuses a replay of another game.
pub(crate) fn check_game<G: Simulation>(header: &Header) -> Result<(), Rejection> {
    if (header.game.as_str(), header.game_version) == (G::NAME, G::VERSION) {
        return Ok(());
    }
    let (game, version) = (&header.game, header.game_version);
    Err(Rejection::other_rules(format!(
        "it is a replay of `{game}` version {version}, and this is `{}` version {}",
        G::NAME,
        G::VERSION
    )))
}

pub(crate) fn compile<G: Simulation>(
    content: Content,
    budget: &Budget,
) -> Result<G::Rules, Rejection> {
    G::load(&budget.limit(content)).map_err(|error| reject("its content does not load", &error))
}

/// The match that the header describes, if the header is true to the rules.
pub(crate) fn new_game<G: Simulation>(header: &Header, rules: &G::Rules) -> Result<G, Rejection> {
    let (stated, actual) = (header.rules_id, G::rules_id(rules));
    if stated != actual {
        return Err(Rejection::other_rules(format!(
            "it was played under rules {stated:.16}, but its content gives {actual:.16} here"
        )));
    }
    let stated = (header.players.len(), header.tick_rate, header.input_bytes);
    if stated != (G::players(rules).into(), G::tick_rate(rules), G::Input::BYTES) {
        let message = "the header's players, tick rate or input size are not those of its rules";
        return Err(Rejection::corrupt(message));
    }
    G::new(rules, &header.setup).map_err(|error| reject("its setup does not start", &error))
}

pub(crate) fn load_declared_start<G: Simulation>(
    game: &mut G,
    state: &[u8],
) -> Result<(), Rejection> {
    game.load_state(state).map_err(|error| too_new("its start state does not load", error))
}

fn reject(what: &str, error: &BuildError) -> Rejection {
    match error.is_past_limit() {
        true => Rejection::unsupported(format!("{what}: {error}")),
        false => too_new(what, error),
    }
}

/// The checksums are good, so this is not damage. A later build may add a key, an option or a
/// field with no new version, and its files look like this here.
fn too_new(what: &str, cause: impl Display) -> Rejection {
    Rejection::unsupported(format!("{what}, and may need a newer build: {cause}"))
}
