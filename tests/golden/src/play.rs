//! Records a match, with a saved state from its middle.

use std::error::Error;
use std::fs;
use std::path::Path;

use hitstop::replay::{Ending, Recording};
use hitstop::{Content, Input, Player, Rng, Setup, Simulation, SimulationExt};

use crate::entry::{entry, saved_position};

/// How a match is played.
pub(crate) struct Plan {
    pub(crate) content: Content,
    pub(crate) setup: Setup,
    /// Each player's first inputs. Whoever runs out before the others holds nothing.
    pub(crate) opening: Vec<Vec<u64>>,
    /// The most frames after the opening.
    pub(crate) frames: u32,
    /// Of each `.1` frames after the opening, the last `.0` are random bits in place of bots.
    pub(crate) mashing: (u32, u32),
}

impl Plan {
    pub(crate) fn new(content: Content, setup: Setup, frames: u32) -> Self {
        Self { content, setup, opening: Vec::new(), frames, mashing: (30, 300) }
    }

    /// With random bits for half of the time.
    pub(crate) fn busy(self) -> Self {
        Self { mashing: (20, 40), ..self }
    }
}

/// Writes `NAME.hsr` and `NAME.state`, and returns the match's entry.
pub(crate) fn play<G: Simulation>(
    plan: &Plan,
    folder: &Path,
    name: &str,
) -> Result<String, Box<dyn Error>> {
    let Plan { content, setup, opening, frames, mashing: (mashed, cycle) } = plan;
    let rules = G::load(content)?;
    let mut game = G::new(&rules, setup)?;
    let players = Player::all(G::players(&rules));
    let mut bots: Vec<_> = players.map(|player| game.bot(player, setup.seed)).collect();
    let mut recorder = Recording::new(content, setup).start(Vec::new(), &rules, &game);
    let (mut rng, mut states) = (Rng::new(setup.seed), vec![game.state_bytes()]);
    let mut work = Vec::new();
    let scripted = opening.iter().map(Vec::len).max().unwrap_or(0) as u32;
    while recorder.frames() < scripted + frames && game.outcome().is_none() {
        let frame = recorder.frames();
        let inputs: Vec<_> = (bots.iter_mut().enumerate())
            .map(|(slot, bot)| match bot {
                _ if frame < scripted => {
                    let held = opening.get(slot).and_then(|inputs| inputs.get(frame as usize));
                    G::Input::from_bits(held.copied().unwrap_or(0))
                }
                Some(bot) if (frame - scripted) % cycle < cycle - mashed => bot.input(&game),
                _ => G::Input::from_bits(rng.next_u64() & rng.next_u64()),
            })
            .collect();
        game.step(&inputs);
        recorder.record(&inputs, &game);
        work.push(game.work());
        states.push(game.state_bytes());
    }
    let state = states.swap_remove(saved_position(recorder.frames()) as usize);
    let ending = if game.outcome().is_some() { Ending::Result } else { Ending::Stopped };
    fs::write(folder.join(format!("{name}.state")), state)?;
    fs::write(folder.join(format!("{name}.hsr")), recorder.finish(ending)?)?;
    Ok(entry(game.outcome(), game.state_hash(), &work))
}
