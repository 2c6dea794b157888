//! Once its buffers exist, the rollback loop allocates nothing, however busy the match gets.

#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::hint::black_box;

use hitstop::content::arena::Arena;
use hitstop::fighter::Fighter;
use hitstop::fuzz::random_content;
use hitstop::{Content, FrameHasher, Player, Setup, Simulation, SimulationExt};

use crate::dungeon_game::Dungeon;

const WINDOW: usize = 8;
/// Long enough to fill each snapshot and roll back, and too short for anything to happen.
const WARM_UP_FRAMES: usize = 2 * WINDOW;

#[test]
fn the_fighter_allocates_nothing() {
    for seed in 0..3 {
        let mut fight = Match::<Fighter>::new(&Fighter::default_content(), &endless(seed));
        fight.play(WARM_UP_FRAMES);
        assert_eq!(fight.play(3000), [0; 4]);
    }
}

#[test]
fn nor_do_its_teams_and_spawned_bodies() {
    let setup = endless(1).with_picks(["wick+gale", "gale+wick+briar"]);
    let mut fight = Match::<Fighter>::new(&Fighter::default_content(), &setup);
    fight.play(WARM_UP_FRAMES);
    assert_eq!(fight.play(2500), [0; 4]);
}

#[test]
fn the_dungeon_allocates_nothing() {
    let mut raid = Match::<Dungeon>::new(&Dungeon::default_content(), &Setup::new(1));
    raid.play(WARM_UP_FRAMES);
    assert_eq!(raid.play(3000), [0; 4]);
}

/// These matches spawn actors and flood ticks with events. A buffer grows when it must hold more of
/// either than ever before, so they are warm only once they have been played through.
#[test]
fn generated_content_allocates_nothing_the_second_time() {
    for seed in 0..12 {
        let mut brawl = Match::<Arena>::new(&random_content(seed), &endless(seed));
        let start = brawl.game.snapshot();
        brawl.play(200);
        brawl.game.restore(&start);
        assert_eq!(brawl.play(200), [0; 4], "seed {seed}");
    }
}

#[test]
fn the_counter_sees_allocations_and_growth() {
    let (mut count, mut list) = (0, Vec::new());
    counting(&mut count, || black_box(&mut list).push(1u8));
    counting(&mut count, || black_box(&mut list).reserve(4096));
    assert_eq!(count, 2);
}

fn endless(seed: u64) -> Setup {
    Setup::new(seed).with_endless(true)
}

/// A bot match that rolls back on every eighth frame.
struct Match<G: Simulation> {
    game: G,
    players: u8,
    seed: u64,
    ring: [(G::Snapshot, Vec<G::Input>); WINDOW],
    hasher: FrameHasher<G>,
}

impl<G: Simulation> Match<G> {
    fn new(content: &Content, setup: &Setup) -> Self {
        let rules = G::load(content).unwrap();
        let (game, players) = (G::new(&rules, setup).unwrap(), G::players(&rules));
        Self {
            game,
            players,
            seed: setup.seed,
            ring: Default::default(),
            hasher: FrameHasher::new(),
        }
    }

    /// Counts the allocations in step, save, restore and hash.
    fn play(&mut self, frames: usize) -> [u64; 4] {
        let Self { game, ring, hasher, .. } = self;
        let bot = |player| game.bot_or_masher(player, self.seed);
        let mut bots: Vec<_> = Player::all(self.players).map(bot).collect();
        let [mut step, mut save, mut restore, mut hash] = [0; 4];
        for frame in 0..frames {
            let (snapshot, inputs) = &mut ring[frame % WINDOW];
            *inputs = bots.iter_mut().map(|bot| bot.input(game)).collect();
            counting(&mut save, || game.save(snapshot));
            counting(&mut hash, || _ = black_box(hasher.hash(game, snapshot)));
            counting(&mut step, || game.step(inputs));
            if frame % WINDOW == WINDOW - 1 {
                counting(&mut restore, || game.restore(&ring[0].0));
                for (snapshot, inputs) in ring.iter_mut() {
                    counting(&mut save, || game.save(snapshot));
                    counting(&mut step, || game.step(inputs));
                }
            }
        }
        [step, save, restore, hash]
    }
}

fn counting(count: &mut u64, work: impl FnOnce()) {
    let before = ALLOCATIONS.get();
    work();
    *count += ALLOCATIONS.get() - before;
}

thread_local! {
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
}

struct Counter;

#[global_allocator]
static COUNTER: Counter = Counter;

// SAFETY: every call is passed on to the system's allocator unchanged. Growth goes through `alloc`.
unsafe impl GlobalAlloc for Counter {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}
