//! The built-in fighting game: a tick, save, restore, hash and rollback, and verifying replays.
//! `docs/performance.md` has the figures.

mod cells;
#[path = "../common/mod.rs"]
mod common;
mod folder;
mod signed;

use hitstop::fighter::{Fighter, Kit};
use hitstop::replay::{Ending, Recording};
use hitstop::{Content, Player, Setup, Simulation, SimulationExt};
use serde_json::json;

use crate::common::Target::{AtLeast, AtMost};
use crate::common::{Options, Timed, best_times};

/// An operation's name, and a batch of it that gives its count.
struct Cell<'a>(&'static str, Box<dyn FnMut() -> u32 + 'a>);

impl Timed for Cell<'_> {
    fn batch(&mut self) -> u32 {
        self.1()
    }
}

/// A match between two bots, played to its result.
struct Match {
    kit: Kit,
    setup: Setup,
    inputs: Vec<[u16; 2]>,
    replay: Vec<u8>,
    mean_state_bytes: f64,
}

impl Match {
    fn play(content: &Content, kit: &Kit, seed: u64) -> Self {
        let setup = Setup::new(seed);
        let mut game = Fighter::new(kit, &setup).expect("the built-in game starts");
        let mut bots = [0, 1].map(|slot| game.bot_or_masher(Player::from_index(slot), seed));
        let mut replay = Vec::new();
        let mut recorder = Recording::new(content, &setup).start(&mut replay, kit, &game);
        let (mut inputs, mut bytes) = (Vec::new(), 0);
        while game.outcome().is_none() {
            let frame = bots.each_mut().map(|bot| bot.input(&game));
            game.step(&frame);
            recorder.record(&frame, &game);
            inputs.push(frame);
            bytes += game.state_bytes().len();
        }
        recorder.finish(Ending::Result).expect("memory can be written");
        let mean_state_bytes = bytes as f64 / inputs.len() as f64;
        Self { kit: kit.clone(), setup, inputs, replay, mean_state_bytes }
    }

    fn start(&self) -> Fighter {
        Fighter::new(&self.kit, &self.setup).expect("it started before")
    }
}

fn main() {
    let options = Options::from_args();
    let content = Fighter::default_content();
    let kit = Fighter::load(&content).expect("the built-in content loads");
    let played = Match::play(&content, &kit, 1);

    let mut times = time(cells::all(&played), &options, options.rounds);
    if folder::NAMES.iter().any(|name| options.wants(name)) {
        let folder = folder::Folder::record(&content, &kit);
        // A batch here is a whole process.
        times.extend(time(folder.cells(), &options, options.rounds.div_ceil(10)));
    }
    let wants_pair = signed::NAMES.iter().any(|name| options.wants(name));
    let pair = wants_pair.then(|| signed::Pair::record(&content, &kit));
    times.extend(pair.iter().flat_map(|pair| time(pair.cells(), &options, options.rounds)));
    if options.json {
        times.iter().for_each(|(name, us)| println!("{}", json!({ "operation": name, "us": us })));
        let (frames, bytes) = (played.inputs.len(), played.mean_state_bytes);
        println!("{}", json!({ "frames": frames, "mean_state_bytes": bytes }));
    } else {
        report(&played, &times);
        if let Some(pair) = pair {
            println!(
                "bytes a frame for signatures: {}",
                AtMost(3.0).judge(pair.added_bytes_a_frame())
            );
        }
    }
}

fn time(mut cells: Vec<Cell<'_>>, options: &Options, rounds: u32) -> Vec<(&'static str, f64)> {
    cells.retain(|cell| options.wants(cell.0));
    let times = best_times(&mut cells, rounds);
    cells.iter().map(|cell| cell.0).zip(times).collect()
}

fn report(played: &Match, times: &[(&str, f64)]) {
    println!("µs a frame, over a match of {} frames", played.inputs.len());
    times.iter().for_each(|(name, us)| println!("{name:<24}{us:>8.3}"));

    let time = |wanted| times.iter().find(|&&(name, _)| name == wanted).map(|&(_, us)| us);
    println!(
        "\nKiB in a frame's encoding: {}",
        AtMost(1.0).judge(played.mean_state_bytes / 1024.0)
    );
    if let Some((both, tick)) = time("tick_and_save").zip(time("tick")) {
        println!("µs for a save alone: {:.3}", both - tick);
    }
    if let Some((verify, hash)) = time("verify").zip(time("blake3_1024_bytes")) {
        println!("frames verified a second: {:.0}", 1e6 / verify);
        println!("verifying a frame / BLAKE3 of 1,024 bytes: {}", AtMost(3.0).judge(verify / hash));
    }
    if let [Some(plain), Some(signed)] = signed::NAMES.map(time) {
        println!("verifying with signatures / without: {}", AtMost(1.1).judge(signed / plain));
    }
    if let [Some(one), Some(two)] = folder::NAMES.map(time) {
        println!("times faster with two jobs: {}", AtLeast(1.7).judge(one / two));
    }
}
