//! Arbitrary schedules of inputs and of machines that run alone, for any game.

use hitstop_core::{Input, Simulation};
use hitstop_rollback::Settings;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};

use super::table::{TICK, Table, soak_count};

/// For a few ticks each machine holds an input. One that is paused sends nothing, so the other
/// predicts that its last input goes on, and rolls back as far as the pause was long.
#[derive(Clone, Debug)]
struct Turn {
    ticks: u32,
    inputs: [u64; 2],
    paused: Option<usize>,
}

fn turn() -> impl Strategy<Value = Turn> {
    (1..12u32, any::<[u64; 2]>(), proptest::option::weighted(0.7, 0..2usize))
        .prop_map(|(ticks, inputs, paused)| Turn { ticks, inputs, paused })
}

/// Checks that each of that many schedules ends on the hashes, events and cues of a straight run.
pub(crate) fn assert_any_schedule_is_sound<G: Simulation>(
    cases: u64,
    table: impl Fn() -> Table<G>,
) {
    let mut runner = TestRunner::new(ProptestConfig {
        cases: soak_count(cases) as u32,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    });
    let rollbacks = std::cell::Cell::new(0);
    let schedule = (0..=Settings::MAX_WINDOW_TICKS, 0..4u32, vec(turn(), 1..30));
    let checked = runner.run(&schedule, |(window, delay, turns)| {
        let table = table()
            .frames(turns.iter().map(|turn| turn.ticks).sum())
            .settings(|it| it.with_window_ticks(window).with_delay_ticks(delay));
        rollbacks.set(rollbacks.get() + play(&table, &turns));
        Ok(())
    });
    checked.unwrap();
    assert!(u64::from(rollbacks.get()) > cases);
}

/// Returns the number of rollbacks.
fn play<G: Simulation>(table: &Table<G>, turns: &[Turn]) -> u32 {
    let mut pair = table.start();
    for turn in turns {
        for (index, machine) in pair.machines.iter_mut().enumerate() {
            machine.is_dead = turn.paused == Some(index);
            for (shift, &player) in (0..).step_by(16).zip(&table.sides[index].players) {
                machine.session.set_input(player, G::Input::from_bits(turn.inputs[index] >> shift));
            }
        }
        pair.run_for(TICK * turn.ticks);
    }
    pair.machines.iter_mut().for_each(|machine| machine.is_dead = false);
    pair.finish();
    pair.assert_sound();
    pair.machines.iter().map(|machine| machine.session.stats().rollbacks).sum()
}
