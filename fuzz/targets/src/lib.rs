//! What the targets share with each other and with the program that seeds them.

use hitstop::content::{arena::Arena, has_table};
use hitstop::fighter::Fighter;
use hitstop::replay::raw::Block;
use hitstop::{Content, Input, Rng, Setup, Simulation, SimulationExt};

/// The smallest game that the formula and CSV targets put their input into.
pub const STAGE: &str = include_str!("stage.toml");

/// The content of each game whose states the state target decodes. A state's first byte picks one.
pub fn state_games() -> Vec<Content> {
    let fixed = [Fighter::default_content(), <Arena>::default_content()];
    fixed.into_iter().chain((0..6).map(hitstop::fuzz::random_content)).collect()
}

pub fn is_fighter(content: &Content) -> bool {
    has_table(content, "fighter")
}

/// Loads content as the stock binary does, and plays whatever loads.
pub fn load_and_play(content: &Content) {
    fn run<G: Simulation>(content: &Content) {
        let Ok(rules) = G::load(content) else { return };
        if let Ok(mut game) = G::new(&rules, &Setup::new(1)) {
            play(&rules, &mut game, 24);
            game.check_invariants().unwrap();
            let mut fresh = G::new(&rules, &Setup::new(1)).unwrap();
            fresh.load_state(&game.state_bytes()).expect("a state that play reaches decodes");
        }
    }
    if is_fighter(content) { run::<Fighter>(content) } else { run::<Arena>(content) }
}

/// Plays random inputs twice from the present state, which must end the same, and looks at all of it.
pub fn play<G: Simulation>(rules: &G::Rules, game: &mut G, frames: u32) {
    let start = game.snapshot();
    let [first, second] = [(); 2].map(|()| {
        game.restore(&start);
        let (mut rng, mut work) = (Rng::new(1), 0);
        // Content may burn its whole budget on every tick. That is legal, but slow to fuzz.
        for _ in 0..frames {
            game.step(&inputs::<G>(rules, &mut rng));
            game.events().iter().take(8).for_each(|event| drop(game.describe(event)));
            work += game.work();
            if work > 20_000 {
                break;
            }
        }
        game.state_bytes()
    });
    assert!(first == second, "a rollback changed the state");
    game.lasting_cues(&mut Vec::new());
    drop((game.actors(), game.scene(), game.outcome()));
}

pub fn inputs<G: Simulation>(rules: &G::Rules, rng: &mut Rng) -> Vec<G::Input> {
    (0..G::players(rules)).map(|_| Input::from_bits(rng.next_u64() & rng.next_u64())).collect()
}

/// Blocks without checksums: a kind, two bytes of length, and the payload.
pub fn read_blocks(mut bytes: &[u8]) -> Vec<Block> {
    let mut blocks = Vec::new();
    while let Some((&[kind, low, high], rest)) = bytes.split_first_chunk() {
        let length = usize::from(u16::from_le_bytes([low, high])).min(rest.len());
        blocks.push(Block { kind, payload: rest[..length].to_vec() });
        bytes = &rest[length..];
    }
    blocks
}

/// The reverse of [`read_blocks`].
pub fn write_blocks(blocks: &[Block]) -> Vec<u8> {
    let framed = |Block { kind, payload }: &Block| {
        let length = u16::try_from(payload.len()).expect("a seed's blocks are small");
        [&[*kind], &length.to_le_bytes()[..], payload].concat()
    };
    blocks.iter().flat_map(framed).collect()
}
