//! The cells of the crowd benchmark. The Bevy package compiles this module too, and adds its peer.

pub(crate) mod flat;
mod ours;
mod plain;
mod plaza;
mod report;
mod session;
pub(crate) mod sync_test;
pub(crate) mod workload;

use self::flat::Flat;
use self::ours::{Hashing, Ours};
use self::plain::Plain;
use self::plaza::Edition;
use self::session::{Pair, Predictions};
use self::sync_test::SyncTest;
use self::workload::{Activity, Crowd, LARGE, SIZES, Sums};
use crate::common::{Options, Timed, best_times};

/// A system that is playing the crowd.
pub(crate) trait Contender {
    /// Plays one displayed frame, with its rollback and its hashing.
    fn frame(&mut self);

    /// How many machines play that frame, one after another.
    fn machines(&self) -> u32 {
        1
    }

    fn sums(&mut self) -> Sums;
}

/// A system's name, and how to start it.
pub(crate) type Variant = (&'static str, fn(Crowd) -> Box<dyn Contender>);

const SESSION: Variant = ("session", |crowd| Box::new(Pair::new(crowd, Predictions::Wrong)));
const CALM: Variant =
    ("session_no_rollback", |crowd| Box::new(Pair::new(crowd, Predictions::Right)));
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
    let cross = |variants: &[Variant], sizes: &[u32], activity| -> Vec<_> {
        let crowds = sizes.iter().map(|&actors| Crowd { actors, activity });
        crowds.flat_map(|crowd| variants.iter().map(move |&variant| (variant, crowd))).collect()
    };
    [
        cross(&[SESSION], &SIZES, Activity::Still),
        cross(&[SESSION], &SIZES, Activity::Moving),
        cross(&[SESSION], &SIZES, Activity::Churning),
        cross(&[CALM], &SIZES, Activity::Still),
        cross(&[CALM], &SIZES, Activity::Moving),
        cross(
            &[&compared[..], &[RESTARTING, CAPACITY, DEFINITIONS]].concat(),
            &SIZES,
            Activity::Still,
        ),
        cross(&[HITSTOP, FLAT], &[LARGE], Activity::Still),
        cross(&compared, &SIZES, Activity::AllChange),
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
        frames * self.contender.machines()
    }
}
