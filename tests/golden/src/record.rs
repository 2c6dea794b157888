//! Which matches are golden, and recording them.

use std::fs;
use std::path::Path;

use hitstop::content::arena::Arena;
use hitstop::fighter::Fighter;
use hitstop::fuzz::random_content;
use hitstop::replay::{Ending, Recording};
use hitstop::{Content, Input, Player, Rng, Setup, Simulation, SimulationExt};

use crate::dungeon::Dungeon;
use crate::summary::saved_position;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Between them, these use every key and function. A test holds the recorded files to that.
const GENERATED_SEEDS: [u64; 9] = [0, 1, 2, 3, 4, 5, 14, 18, 29];

/// Records the golden matches that `folder` lacks.
pub(crate) fn record(folder: &Path) -> Result<()> {
    let fighter = Fighter::default_content();
    let characters = Fighter::choices(&Fighter::load(&fighter)?);
    let dungeon = Dungeon::default_content();
    let mut matches = Vec::new();
    for (first, seed) in (0..characters.len()).zip(1..) {
        let picks = [first, (first + 1) % characters.len()].map(|index| &characters[index]);
        let setup = Setup::new(seed).with_picks(picks);
        matches.push((format!("fighter-{seed}"), play::<Fighter>(&fighter, &setup, 20_000)?));
    }
    for seed in 1..=2 {
        matches
            .push((format!("dungeon-{seed}"), play::<Dungeon>(&dungeon, &Setup::new(seed), 3000)?));
    }
    for seed in GENERATED_SEEDS {
        let files = play::<Arena>(&random_content(seed), &Setup::new(seed), 900)?;
        matches.push((format!("generated-{seed}"), files));
    }
    fs::create_dir_all(folder)?;
    for (name, [replay, state]) in matches {
        let path = folder.join(format!("{name}.hsr"));
        if !path.exists() {
            fs::write(path.with_extension("state"), state)?;
            fs::write(path, replay)?;
        }
    }
    Ok(())
}

/// A replay, and its saved state. Bots play, and someone leans on the buttons now and then.
fn play<G: Simulation>(content: &Content, setup: &Setup, max_frames: u32) -> Result<[Vec<u8>; 2]> {
    let rules = G::load(content)?;
    let mut game = G::new(&rules, setup)?;
    let players = Player::all(G::players(&rules));
    let mut bots: Vec<_> = players.map(|player| game.bot(player, setup.seed)).collect();
    let mut recorder = Recording::new(content, setup).start(Vec::new(), &rules, &game);
    let (mut rng, mut states) = (Rng::new(setup.seed), vec![game.state_bytes()]);
    while recorder.frames() < max_frames && game.outcome().is_none() {
        let mashing = recorder.frames() % 300 >= 270;
        let inputs: Vec<_> = (bots.iter_mut())
            .map(|bot| match bot {
                Some(bot) if !mashing => bot.input(&game),
                _ => G::Input::from_bits(rng.next_u64() & rng.next_u64()),
            })
            .collect();
        game.step(&inputs);
        recorder.record(&inputs, &game);
        states.push(game.state_bytes());
    }
    let state = states.swap_remove(saved_position(recorder.frames()) as usize);
    let ending = if game.outcome().is_some() { Ending::Result } else { Ending::Stopped };
    Ok([recorder.finish(ending)?, state])
}
