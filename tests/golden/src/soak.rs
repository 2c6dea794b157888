//! Fuzzes the fighter, the dungeon and generated content, 250,000 frames of live play a round.
//!
//! Usage: `soak [ROUNDS [FIRST_ROUND]]`; by default 100 rounds from round 0. A round's number is
//! its seed.

#[path = "../../../examples/dungeon/game.rs"]
mod dungeon;

use std::error::Error;
use std::time::Instant;

use hitstop::content::arena::Arena;
use hitstop::fighter::Fighter;
use hitstop::fuzz::{Check, Fuzzer, SecondProcess, random_arena_content, random_fighter_content};
use hitstop::{Behaviour, Content, Rng, Setup, Simulation};

const ROUND_FRAMES: u64 = 250_000;
/// How many sets of generated content a round plays, of each kind.
const SETS_PER_ROUND: u64 = 5;

/// A kind of game, its share of a round's frames in percent, and how to fuzz it.
type Part = (&'static str, u64, fn(&Round, u64) -> u64);

const PARTS: [Part; 5] = [
    ("built-in characters", 36, Round::characters),
    ("teams", 20, Round::teams),
    ("generated fighters", 8, Round::generated_fighters),
    ("dungeon", 28, Round::dungeon),
    ("generated arenas", 8, Round::generated_arenas),
];

fn main() -> Result<(), Box<dyn Error>> {
    let argument = |index, default| std::env::args().nth(index).map_or(Ok(default), |a| a.parse());
    let (rounds, first): (u64, u64) = (argument(1, 100)?, argument(2, 0)?);
    let (started, mut totals) = (Instant::now(), [0; PARTS.len()]);
    for number in (first..).take(rounds.try_into()?) {
        let frames = Round { number, second: SecondProcess::this_program() }.play(ROUND_FRAMES);
        totals.iter_mut().zip(frames).for_each(|(total, more)| *total += more);
        let parts = PARTS.iter().zip(totals).map(|((name, ..), total)| format!("{total} {name}"));
        eprintln!(
            "No failure in rounds {first} to {number}: {} frames ({}) in {} s",
            totals.iter().sum::<u64>(),
            parts.collect::<Vec<_>>().join(", "),
            started.elapsed().as_secs()
        );
    }
    Ok(())
}

/// Each of its parts takes how many frames to play, returns how many it did, and panics on a failure.
struct Round {
    number: u64,
    second: SecondProcess,
}

impl Round {
    fn play(&self, frames: u64) -> [u64; PARTS.len()] {
        PARTS.map(|(_, share, part)| part(self, frames * share / 100))
    }

    fn characters(&self, frames: u64) -> u64 {
        self.search(stock::<Fighter>().with_seed(self.number), frames)
    }

    fn teams(&self, frames: u64) -> u64 {
        let (fuzzer, mut rng) = (stock::<Fighter>(), Rng::new(self.number));
        let characters = Fighter::choices(fuzzer.rules());
        let picks = [2, 3].map(|size| {
            let members = (0..size).filter_map(|_| rng.pick(&characters).cloned());
            members.collect::<Vec<_>>().join("+")
        });
        let setup = Setup::new(self.number).with_picks(picks);
        self.search(fuzzer.with_setup(setup).with_seed(self.number), frames)
    }

    fn dungeon(&self, frames: u64) -> u64 {
        self.search(stock::<dungeon::Dungeon>().with_seed(self.number), frames)
    }

    fn generated_fighters(&self, frames: u64) -> u64 {
        self.generated::<Fighter>(random_fighter_content, frames)
    }

    fn generated_arenas(&self, frames: u64) -> u64 {
        self.generated::<Arena>(random_arena_content, frames)
    }

    fn generated<G: Simulation>(
        &self,
        generate: fn(u64, Behaviour) -> Content,
        frames: u64,
    ) -> u64 {
        let seeds = self.number * SETS_PER_ROUND..(self.number + 1) * SETS_PER_ROUND;
        let played = seeds.map(|seed| {
            println!("generated {} content, seed {seed}", G::NAME);
            let fuzzer = Fuzzer::<G>::new(generate(seed, Behaviour::LATEST));
            // It is meant to fill pools and divide by zero.
            let fuzzer = fuzzer.unwrap_or_else(|error| panic!("{error}")).without(Check::Fault);
            self.search(fuzzer.with_seed(seed), frames / SETS_PER_ROUND)
        });
        played.sum()
    }

    fn search<G: Simulation>(&self, fuzzer: Fuzzer<G>, frames: u64) -> u64 {
        let run_frames = (frames / 10).clamp(60, 7200) as u32;
        let fuzzer = fuzzer.with_total_frames(frames).with_run_frames(run_frames);
        fuzzer.with_second_process(self.second.clone()).assert_passes().frames
    }
}

fn stock<G: Simulation>() -> Fuzzer<G> {
    Fuzzer::new(G::default_content()).unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn a_short_round_finds_nothing() {
    let frames = Round { number: 0, second: SecondProcess::this_test().unwrap() }.play(2500);
    assert!(frames.iter().sum::<u64>() >= 2500, "{frames:?}");
}
