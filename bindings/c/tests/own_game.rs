//! A library of a game with Rust of its own, called as C calls it.

#![expect(unsafe_code, reason = "it calls the C API, and counts allocations")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ffi::CStr;
use std::mem::MaybeUninit;

use hitstop_c::*;
use hitstop_content::arena::{Arena, ArenaGame, Plain, Seat};
use hitstop_core::{Content, RulesBuilder, World};
use hitstop_facade::records::Code;

const PANICS_AT: u32 = 700;

/// The arena's own duel, with a fault planted in it.
struct Faulty;

impl ArenaGame for Faulty {
    const NAME: &'static str = "faulty";

    fn register(_: &mut RulesBuilder) -> Self {
        Self
    }

    fn default_content() -> Content {
        Plain::default_content()
    }

    fn step(&self, world: &mut World, _: &[Seat]) {
        assert!(world.tick() < PANICS_AT, "planted");
    }
}

export!(Games::of::<Arena<Faulty>>());

#[test]
fn a_panic_is_an_error_and_only_its_match_is_lost() {
    let (broken, other) = (start(), start());
    let failure = (0..=PANICS_AT).find_map(|_| step(broken, 0).err());
    assert_eq!(failure, Some(Code::Panic));
    let message = unsafe { CStr::from_ptr(hitstop_error_message()) };
    assert_eq!(message, c"the library panicked: planted");
    assert_eq!(step(broken, 0).err(), Some(Code::Panic));
    assert_eq!(hitstop_match_free(broken), Code::Ok);
    assert_eq!(step(other, 0).unwrap().status.frames, 1);
}

#[test]
fn stepping_and_reading_allocate_nothing_once_warm() {
    let handle = start();
    assert_eq!(hitstop_match_save(handle, 0), Code::Ok);
    let play = || {
        let (before, mut seen) = (ALLOCATIONS.get(), [0; 3]);
        get(|out| hitstop_match_restore(handle, 0, out)).unwrap();
        for tick in 0..600 {
            let frame = step(handle, 1 << (tick / 20 % 4)).unwrap();
            let sheet = get(|out| hitstop_match_sheet(handle, 2, out)).unwrap();
            get(|out| hitstop_match_hash(handle, out)).unwrap();
            seen = [
                seen[0] + frame.cue_count,
                seen[1] + frame.event_count,
                seen[2] + sheet.effect_count,
            ];
        }
        assert!(!seen.contains(&0), "{seen:?}");
        ALLOCATIONS.get() - before
    };
    assert!(play() > 0);
    play();
    assert_eq!(play(), 0);
}

fn start() -> *mut MatchHandle {
    let game = get(|out| hitstop_game_built_in(out)).unwrap();
    let mut options = hitstop_options_default();
    options.endless = true;
    get(|out| unsafe { hitstop_match_stepped(game, Some(&options), out) }).unwrap()
}

fn step(handle: *mut MatchHandle, input: u64) -> Result<Frame, Code> {
    get(|out| unsafe { hitstop_match_step(handle, [input; 2].as_ptr(), 2, out) })
}

fn get<T>(call: impl FnOnce(Option<&mut MaybeUninit<T>>) -> Code) -> Result<T, Code> {
    let mut out = MaybeUninit::uninit();
    match call(Some(&mut out)) {
        Code::Ok => Ok(unsafe { out.assume_init() }),
        code => Err(code),
    }
}

thread_local! {
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

struct Counting;

unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}
