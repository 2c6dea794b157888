//! A canonical state of the game that its first byte picks. What decodes must be playable, and
//! what does not must change nothing.

#![no_main]

use std::sync::LazyLock;

use hitstop::content::arena::Arena;
use hitstop::fighter::Fighter;
use hitstop::{Content, Setup, Simulation, SimulationExt};
use hitstop_fuzz_targets::{is_fighter, play, state_games};

type Target = Box<dyn Fn(&[u8]) + Send + Sync>;

static GAMES: LazyLock<Vec<Target>> = LazyLock::new(|| {
    let pick = |content| {
        if is_fighter(content) { target::<Fighter>(content) } else { target::<Arena>(content) }
    };
    state_games().iter().map(pick).collect()
});

fn target<G: Simulation>(content: &Content) -> Target {
    let rules = G::load(content).unwrap();
    Box::new(move |state| {
        let mut game = G::new(&rules, &Setup::new(1)).unwrap();
        let before = game.state_bytes();
        if game.load_state(state).is_err() {
            return assert!(game.state_bytes() == before, "a refusal changed the state");
        }
        drop((game.named_state(), game.actors(), game.scene()));
        play(&rules, &mut game, 12);
    })
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some((&choice, state)) = bytes.split_first() {
        GAMES[usize::from(choice) % GAMES.len()](state);
    }
});
