//! Records matches for a later build to check. It is built against each release, so it and its
//! modules use only the first release's API.
//!
//! Usage: `release SETS REPLAYS COUNT`. It adds COUNT sets of its own generated arena content to
//! the folder SETS. Then it records each set there into REPLAYS, and prints what `golden play` must.
//!
//! `release REPLAY` verifies an arena's replay that a later build recorded.

mod entry;
mod play;
mod sets;
mod starve;

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;
use std::{env, fs};

use hitstop::Setup;
use hitstop::content::arena::Arena;
use hitstop::content::{has_table, read};
use hitstop::fighter::Fighter;
use hitstop::fuzz::random_content;

use crate::play::{Plan, play};

const ARENA_FRAMES: u32 = 120;
const FIGHTER_FRAMES: u32 = 480;
/// One arena set in this many is made to run out of fuel.
const STARVED_STRIDE: u64 = 4;

fn main() -> Result<(), Box<dyn Error>> {
    match &env::args().collect::<Vec<_>>()[1..] {
        [sets, replays, count] => record_all(Path::new(sets), Path::new(replays), count.parse()?),
        [replay] => {
            let report = hitstop::replay::verify::<Arena>(fs::File::open(replay)?)?;
            report.message.map_or(Ok(()), |why| Err(format!("{}: {why}", report.verdict).into()))
        }
        _ => Err("usage: release SETS REPLAYS COUNT, or release REPLAY".into()),
    }
}

fn record_all(sets: &Path, replays: &Path, count: usize) -> Result<(), Box<dyn Error>> {
    // The golden files have the first seeds.
    for seed in (100..).take(count) {
        let (kind, content) = match seed % STARVED_STRIDE {
            0 => ("starved", starve::starved(&random_content(seed))),
            _ => ("generated", random_content(seed)),
        };
        sets::write(&sets.join(format!("{kind}-{seed}")), &content)?;
    }

    let mut paths = BTreeMap::new();
    for entry in fs::read_dir(sets)? {
        let path = entry?.path();
        paths.insert(path.file_stem().unwrap_or_default().to_string_lossy().into_owned(), path);
    }
    fs::create_dir_all(replays)?;
    for ((name, path), seed) in paths.iter().zip(1..) {
        let entry = record(path, seed, replays, name).map_err(|why| format!("{name}: {why}"))?;
        println!("{name}: {entry}");
    }
    Ok(())
}

fn record(set: &Path, seed: u64, replays: &Path, name: &str) -> Result<String, Box<dyn Error>> {
    let content = read(set)?;
    // A third of the matches can end, so that results are checked too.
    let setup = Setup::new(seed).with_endless(!seed.is_multiple_of(3));
    if has_table(&content, "fighter") {
        let plan = Plan { mashing: (30, 120), ..Plan::new(content, setup, FIGHTER_FRAMES) };
        play::<Fighter>(&plan, replays, name)
    } else {
        play::<Arena>(&Plan::new(content, setup, ARENA_FRAMES).busy(), replays, name)
    }
}
