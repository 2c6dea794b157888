//! Fuzzes the fighter, the dungeon and generated content, a million frames of live play a round.
//!
//! Usage: `soak [ROUNDS [FIRST_ROUND]]`; by default 100 rounds from round 0. A round's number is
//! its seed.

#[path = "../../../examples/dungeon/game.rs"]
mod dungeon;

use std::error::Error;
use std::time::Instant;

use hitstop::Simulation;
use hitstop::content::arena::Arena;
use hitstop::fighter::Fighter;
use hitstop::fuzz::{Check, Fuzzer, SecondProcess, random_content};

const ROUND_FRAMES: u64 = 1_000_000;
/// Each game's share of a round's frames in percent. A frame of the other two costs many times
/// one of the fighter.
const SHARES: [u64; 3] = [94, 4, 2];
const CONTENT_SETS_PER_ROUND: u64 = 5;

fn main() -> Result<(), Box<dyn Error>> {
    let argument = |index, default| std::env::args().nth(index).map_or(Ok(default), |a| a.parse());
    let (rounds, first): (u64, u64) = (argument(1, 100)?, argument(2, 0)?);
    let (started, mut totals) = (Instant::now(), [0; 3]);
    for number in (first..).take(rounds.try_into()?) {
        let frames = round(number, ROUND_FRAMES, &SecondProcess::this_program());
        totals.iter_mut().zip(frames).for_each(|(total, more)| *total += more);
        let ([fighter, dungeon, generated], all) = (totals, totals.iter().sum::<u64>());
        eprintln!(
            "No failure in rounds {first} to {number}: {all} frames ({fighter} fighter, {dungeon} \
             dungeon, {generated} generated) in {} s",
            started.elapsed().as_secs()
        );
    }
    Ok(())
}

/// Returns each game's frames of live play, and panics on a failure.
fn round(number: u64, frames: u64, second: &SecondProcess) -> [u64; 3] {
    let [fighter, dungeon, generated] = SHARES.map(|share| frames * share / 100);
    let fighter = search(stock::<Fighter>().with_seed(number), fighter, second);
    let dungeon = search(stock::<dungeon::Dungeon>().with_seed(number), dungeon, second);
    let seeds = number * CONTENT_SETS_PER_ROUND..(number + 1) * CONTENT_SETS_PER_ROUND;
    let generated = seeds.map(|seed| {
        println!("random_content({seed})");
        let fuzzer = Fuzzer::<Arena>::new(random_content(seed)).unwrap_or_else(|e| panic!("{e}"));
        // It is meant to fill pools and divide by zero.
        let fuzzer = fuzzer.without(Check::Fault).with_seed(seed);
        search(fuzzer, generated / CONTENT_SETS_PER_ROUND, second)
    });
    [fighter, dungeon, generated.sum()]
}

fn stock<G: Simulation>() -> Fuzzer<G> {
    Fuzzer::new(G::default_content()).unwrap_or_else(|error| panic!("{error}"))
}

fn search<G: Simulation>(fuzzer: Fuzzer<G>, frames: u64, second: &SecondProcess) -> u64 {
    let run_frames = (frames / 10).clamp(60, 7200) as u32;
    let fuzzer = fuzzer.with_total_frames(frames).with_run_frames(run_frames);
    fuzzer.with_second_process(second.clone()).assert_passes().frames
}

#[test]
fn a_short_round_finds_nothing() {
    let frames = round(0, 6000, &SecondProcess::this_test().unwrap());
    assert!(frames.iter().sum::<u64>() >= 6000, "{frames:?}");
}
