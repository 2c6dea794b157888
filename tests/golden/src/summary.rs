//! Checks a golden replay and its saved state, with the same code on every target.

use std::error::Error;

use hitstop::content::arena::Arena;
use hitstop::fighter::Fighter;
use hitstop::replay::{Replay, verify};
use hitstop::{Simulation, SimulationExt};

use crate::dungeon::Dungeon;
use crate::entry::{entry, saved_position};
use crate::skirmish::Skirmish;

/// The saved state's continuation rolls back on one frame in this many.
const ROLLBACK_STRIDE: u32 = 7;

/// What playing a replay gives, as its entry in `expected.txt` has it after the name.
///
/// `state` is the canonical encoding after half of the replay's frames.
pub(crate) fn summary(replay: &[u8], state: &[u8]) -> String {
    let summary = Replay::read(replay).map_err(Into::into).and_then(|read| {
        match read.header().game.as_str() {
            Fighter::NAME => play::<Fighter>(replay, &read, state),
            Dungeon::NAME => play::<Dungeon>(replay, &read, state),
            Skirmish::NAME => play::<Skirmish>(replay, &read, state),
            _ => play::<Arena>(replay, &read, state),
        }
    });
    summary.unwrap_or_else(|error| format!("FAILED: {error}\n  no work"))
}

fn play<G: Simulation>(
    file: &[u8],
    replay: &Replay,
    state: &[u8],
) -> Result<String, Box<dyn Error>> {
    let report = verify::<G>(file)?;
    let Some(hash) = report.final_hash.filter(|_| report.is_valid()) else {
        let fields = report.divergence.iter().flat_map(|found| found.fields.iter().take(3));
        let fields: String = fields.map(|field| format!("; {field}")).collect();
        let message = report.message.unwrap_or_default();
        return Err(format!("the replay is {}: {message}{fields}", report.verdict).into());
    };
    let rules = G::load(replay.content())?;
    let start = || G::new(&rules, &replay.header().setup);
    let resumed = resume(start()?, replay, state)?.state_hash();
    if resumed != hash {
        return Err(format!("the saved state plays on to {resumed}, not to {hash}").into());
    }
    let mut game = start()?;
    let work = (0..replay.frames()).map(|frame| {
        game.step(&replay.inputs(frame).collect::<Vec<_>>());
        game.work()
    });
    let work: Vec<_> = work.collect();
    // A release gives no result before the outro is over, so the entry has the outcome alone.
    if report.result != game.decision() {
        return Err(format!("verifying gives the result {:?}", report.result).into());
    }
    Ok(entry(game.outcome(), hash, &work))
}

/// Plays from the saved state to the end, with a wrong prediction now and then.
fn resume<G: Simulation>(mut game: G, replay: &Replay, state: &[u8]) -> Result<G, Box<dyn Error>> {
    game.load_state(state)?;
    let inputs = |frame| replay.inputs(frame).collect::<Vec<G::Input>>();
    for frame in saved_position(replay.frames())..replay.frames() {
        if frame % ROLLBACK_STRIDE == 0 {
            let snapshot = game.snapshot();
            game.step(&inputs(frame / 2));
            game.restore(&snapshot);
        }
        game.step(&inputs(frame));
    }
    Ok(game)
}
