//! Which matches are golden, and recording them.
//!
//! Under behaviour 1, `charges` and `generated-fighter-N` are copies of what `release.rs` records.

use std::fs;
use std::path::Path;

use hitstop::content::arena::Arena;
use hitstop::fighter::Fighter;
use hitstop::fighter::input::{self, DOWN, LEFT, RIGHT, UP};
use hitstop::fuzz::{random_arena_content, random_fighter_content};
use hitstop::{Behaviour, Content, Setup, Simulation};

use crate::dungeon::Dungeon;
use crate::play::{Plan, play};
use crate::skirmish::Skirmish;
use crate::starve::starved;
use crate::{Result, path};

/// What is recorded under one behaviour version, beside the openings.
struct Series {
    behaviour: u32,
    /// What its files' names start with.
    prefix: &'static str,
    /// The picks of the built-in fighter's matches.
    fights: &'static [[&'static str; 2]],
    /// Between them, these use every key and function. A test holds the recorded files to that.
    arena_seeds: &'static [u64],
    starved_seeds: &'static [u64],
    fighter_seeds: &'static [u64],
}

const SERIES: [Series; 2] = [
    Series {
        behaviour: 1,
        prefix: "",
        fights: &[["briar", "ember"], ["ember", "briar"]],
        arena_seeds: &[0, 1, 2, 3, 4, 5, 14, 18, 29],
        starved_seeds: &[0, 1, 14, 29],
        fighter_seeds: &[0, 1, 2],
    },
    Series {
        behaviour: 2,
        prefix: "b2-",
        fights: &[["briar", "ember"], ["gale", "wick"], ["wick+ember", "briar+gale"]],
        arena_seeds: &[0, 1, 3, 4, 5, 6, 7, 8, 9, 10, 12, 30],
        starved_seeds: &[0, 1, 3],
        fighter_seeds: &[0, 1, 2, 3, 4, 5],
    },
];

const CONTENT: &str = "content/behaviour-1";
const TEN_PRESSES: &[u64] = &[1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1];

/// Content in [`CONTENT`] for the arena, and what player 1 holds on the first frames. Bits 32 to 39
/// name the target's seat.
const ARENA_OPENINGS: &[(&str, &[u64])] = &[
    ("free-cost", &[1]),
    ("hash-header", &[1]),
    ("limits", &[1, 2, 4, 8]),
    ("phases", &[1, 0, 0, 2]),
    ("respawn", &[]),
    ("same-id-life-a", TEN_PRESSES),
    ("same-id-life-b", TEN_PRESSES),
    ("same-id-row-a", &[1]),
    ("same-id-row-b", &[1]),
    ("same-id-variable-a", &[1]),
    ("same-id-variable-b", &[1]),
    ("searches", &[1, 4 | 3 << 32, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]),
    ("short-row", &[1]),
    ("twenty-targets", &[1]),
    ("two-tables", &[1]),
    ("value-before-max", &[1]),
];

/// Content in [`CONTENT`] for the fighter, the distance at the start, and what each player does first.
const FIGHTER_OPENINGS: &[(&str, u32, [&str; 2])] = &[
    ("ability-input", 0, ["5L 5*3 5H*20 5*3", "5"]),
    ("assist-in-corner", 0, ["4*300 5H 5*40", "6*300"]),
    ("bomb-crosses-rounds", 0, ["K 5*5 P 5*205", "5"]),
    ("borrowed-move", 0, ["5*7 5L 5*8", "5S 5*3 5M"]),
    ("fast-shot", 340, ["P 5*20", "5"]),
    ("heal-after-zero", 0, ["K 5*45 P 5*60", "5*45 R"]),
    ("held-first-step", 200, ["8 5*20 8 5*5", "2*20 8"]),
    ("held-health", 0, ["P 5*20", "5"]),
    ("hit-without-point", 0, ["5L 5*5", "5"]),
    ("pair-ignores-cancels", 0, ["P 5*9 236P+K 5*3", "5"]),
    ("pair-pays-twice", 0, ["236H 6L+H 5", "236H 6L+H 5"]),
    ("replaced-knockdown", 0, ["5H 5*60", "5"]),
    ("stunned-tech", 0, ["5L 5*3 5H 5*20", "5*9 5H"]),
];

/// For how many frames bots play on after an opening.
const FREE_FRAMES: u32 = 140;

/// Records the golden matches that `folder` lacks.
pub(crate) fn record(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)?;
    for series in &SERIES {
        let behaviour = Behaviour::new(series.behaviour).ok_or("no such behaviour")?;
        let goldens = Goldens { folder, series, behaviour };
        goldens.whole_games()?;
        goldens.guards()?;
        goldens.generated()?;
        goldens.openings()?;
    }
    Ok(())
}

struct Goldens<'a> {
    folder: &'a Path,
    series: &'a Series,
    behaviour: Behaviour,
}

impl Goldens<'_> {
    fn whole_games(&self) -> Result<()> {
        for (picks, seed) in self.series.fights.iter().copied().zip(1..) {
            let setup = Setup::new(seed).with_picks(picks);
            let plan = Plan::new(Fighter::default_content(), setup, 20_000);
            self.keep::<Fighter>(&format!("fighter-{seed}"), plan)?;
        }
        for seed in 1..=2 {
            let plan = Plan::new(Dungeon::default_content(), Setup::new(seed), 3000);
            self.keep::<Dungeon>(&format!("dungeon-{seed}"), plan)?;
        }
        self.keep::<Skirmish>("skirmish", Plan::new(Content::new(), Setup::new(1), 200))?;
        Ok(())
    }

    fn guards(&self) -> Result<()> {
        let text = fs::read_to_string(path(CONTENT).join("guards.toml"))?;
        for opposites in ["last_wins", "up_wins"] {
            let text = text.replace("last_wins", opposites);
            let content = Content::new().with_file("guards.toml", text);
            let mut opening = both_inputs(&content, ["P 5*39 K 5*49 S 5*24", "1*20 6*20 1*75"])?;
            // Notation cannot hold opposite directions.
            let opposed = [LEFT, LEFT | RIGHT, RIGHT, LEFT | RIGHT, 0, DOWN, DOWN | UP];
            opening[0].extend(opposed.into_iter().flat_map(|bits| [u64::from(bits); 5]));
            let plan = Plan::new(content, Setup::new(1).with_option(Fighter::DISTANCE, "0"), 600);
            let plan = Plan { opening, mashing: (15, 60), ..plan };
            self.keep::<Fighter>(&format!("guards-{}", opposites.replace('_', "-")), plan)?;
        }
        Ok(())
    }

    fn generated(&self) -> Result<()> {
        let arena = |seed| random_arena_content(seed, self.behaviour);
        for &seed in self.series.arena_seeds {
            let plan = Plan::new(arena(seed), Setup::new(seed), 900);
            self.keep::<Arena>(&format!("generated-{seed}"), plan)?;
        }
        for &seed in self.series.starved_seeds {
            let plan = Plan::new(starved(&arena(seed)), Setup::new(seed), 240);
            self.keep::<Arena>(&format!("starved-{seed}"), plan.busy())?;
        }
        for &seed in self.series.fighter_seeds {
            let content = random_fighter_content(seed, self.behaviour);
            let plan = Plan::new(content, Setup::new(seed), 900);
            self.keep::<Fighter>(&format!("generated-fighter-{seed}"), plan.busy())?;
        }
        Ok(())
    }

    fn openings(&self) -> Result<()> {
        for &(name, held) in ARENA_OPENINGS {
            let plan = Plan::new(authored(name)?, Setup::new(1).with_endless(true), FREE_FRAMES);
            self.keep::<Arena>(name, Plan { opening: vec![held.to_vec()], ..plan })?;
        }
        for &(name, distance, inputs) in FIGHTER_OPENINGS {
            let setup = Setup::new(1).with_option(Fighter::DISTANCE, distance.to_string());
            let plan = Plan::new(authored(name)?, setup, FREE_FRAMES).busy();
            let opening = both_inputs(&plan.content, inputs)?;
            self.keep::<Fighter>(name, Plan { opening, ..plan })?;
        }
        Ok(())
    }

    /// Writes a replay and its saved state, unless they are there.
    fn keep<G: Simulation>(&self, name: &str, plan: Plan) -> Result<()> {
        let name = &format!("{}{name}", self.series.prefix);
        let plan = &Plan { content: plan.content.with_behaviour(self.behaviour), ..plan };
        if !self.folder.join(format!("{name}.hsr")).exists() {
            play::<G>(plan, self.folder, name).map_err(|error| format!("{name}: {error}"))?;
        }
        Ok(())
    }
}

/// The folder or the TOML file of this name in [`CONTENT`].
fn authored(name: &str) -> Result<Content> {
    let folder = path(CONTENT).join(name);
    Ok(hitstop::content::read(if folder.is_dir() {
        folder
    } else {
        folder.with_extension("toml")
    })?)
}

/// Two fighters' inputs from numpad notation, for as long as player 1 is on the left.
fn both_inputs(content: &Content, [left, right]: [&str; 2]) -> Result<Vec<Vec<u64>>> {
    let kit = Fighter::load(content)?;
    Ok(vec![
        kit.inputs(left)?.into_iter().map(u64::from).collect(),
        kit.inputs(right)?.into_iter().map(input::mirror).map(u64::from).collect(),
    ])
}
