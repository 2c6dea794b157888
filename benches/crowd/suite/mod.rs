//! The cells of the crowd benchmark. The Bevy package compiles this module too, and adds its peer.

pub(crate) mod flat;
mod ours;
mod plain;
mod report;
pub(crate) mod session;
pub(crate) mod workload;

use self::flat::Flat;
use self::ours::{Edition, Hashing, Ours};
use self::plain::Plain;
use self::session::SyncTest;
use self::workload::{Crowd, LARGE, SIZES, Sums};
use crate::common::{Options, Timed, best_times};

/// A system that is playing the crowd.
pub(crate) trait Contender {
    /// Plays one displayed frame: 1 load, 9 ticks, 8 saves, and its hashing.
    fn frame(&mut self);

    fn sums(&mut self) -> Sums;
}

/// A system's name, and how to start it.
pub(crate) type Variant = (&'static str, fn(Crowd) -> Box<dyn Contender>);

const HITSTOP: Variant = ("hitstop", |crowd| ours(crowd, Hashing::Final, Edition::Usual));
const HASH_ALL: Variant =
    ("hitstop_hash_all", |crowd| ours(crowd, Hashing::EverySave, Edition::Usual));
const RESTARTING: Variant =
    ("hitstop_restarting", |crowd| ours(crowd, Hashing::Final, Edition::Restarting));
const CAPACITY: Variant =
    ("hitstop_10x_capacity", |crowd| ours(crowd, Hashing::Final, Edition::TenfoldCapacity));
const DEFINITIONS: Variant =
    ("hitstop_10x_definitions", |crowd| ours(crowd, Hashing::Final, Edition::TenfoldDefinitions));
const PLAIN: Variant = ("plain_ggrs", |crowd| Box::new(SyncTest::new(Plain::new(crowd))));
const FLAT: Variant = ("flat_ggrs", |crowd| Box::new(SyncTest::new(Flat::new(crowd))));

fn ours(crowd: Crowd, hashing: Hashing, edition: Edition) -> Box<dyn Contender> {
    Box::new(SyncTest::new(Ours::new(crowd, hashing, edition)))
}

/// Checks, times and reports Hitstop, the GGRS baselines and `peers`.
pub(crate) fn run(peers: &[Variant]) {
    let options = Options::from_args();
    let wanted = plan(peers).filter(|&((name, _), crowd)| {
        options.wants(&format!("{}/{}", crowd.label(name), crowd.actors))
    });
    let mut cells: Vec<_> = wanted.map(|(variant, crowd)| Cell::start(variant, crowd)).collect();
    let times = best_times(&mut cells, options.rounds);
    cells.iter_mut().for_each(Cell::check);

    let figures = cells.iter().zip(times).map(|(cell, us_per_frame)| report::Figure {
        variant: cell.crowd.label(cell.name),
        actors: cell.crowd.actors,
        us_per_frame,
    });
    report::print(&figures.collect::<Vec<_>>(), options.json);
}

fn plan(peers: &[Variant]) -> impl Iterator<Item = (Variant, Crowd)> {
    let compared = [&[HITSTOP, HASH_ALL, PLAIN, FLAT], peers].concat();
    let cross = |variants: &[Variant], sizes: &[u32], all_change| -> Vec<_> {
        let crowds = sizes.iter().map(|&actors| Crowd { actors, all_change });
        crowds.flat_map(|crowd| variants.iter().map(move |&variant| (variant, crowd))).collect()
    };
    [
        cross(&[&compared[..], &[RESTARTING, CAPACITY, DEFINITIONS]].concat(), &SIZES, false),
        cross(&[HITSTOP, FLAT], &[LARGE], false),
        cross(&compared, &SIZES, true),
    ]
    .into_iter()
    .flatten()
}

struct Cell {
    name: &'static str,
    crowd: Crowd,
    contender: Box<dyn Contender>,
    frames: u32,
}

impl Cell {
    /// Starts a variant, and plays it to the tick of its check sums.
    fn start((name, start): Variant, crowd: Crowd) -> Self {
        let mut cell = Self { name, crowd, contender: start(crowd), frames: 0 };
        cell.play(crowd.check_ticks());
        cell.check();
        cell
    }

    fn play(&mut self, frames: u32) {
        (0..frames).for_each(|_| self.contender.frame());
        self.frames += frames;
    }

    fn check(&mut self) {
        assert_eq!(
            self.contender.sums(),
            self.crowd.sums_after(self.frames),
            "{} is wrong after {} ticks of {:?}",
            self.name,
            self.frames,
            self.crowd
        );
    }
}

impl Timed for Cell {
    fn batch(&mut self) -> u32 {
        let frames = self.crowd.batch_frames();
        self.play(frames);
        frames
    }
}
