//! Five games whose planted bug needs a state that unsteered inputs hardly ever reach. With every
//! default, the fuzzer must catch each one.

use std::collections::HashMap;
use std::num::NonZero;
use std::time::Duration;

use hitstop_core::{DecodeError, Decoder, Encoder, Rng, fields};
use hitstop_fuzz::Check;

use crate::toy::{self, Toy, Turn, fuzzer};

/// `names` is the start of a field's name, or else a part of the message. The default seed must
/// find the bug and, in a soak, three seeds of four.
fn assert_caught<T: Toy>(check: Check, names: &str) {
    let mut missed = Vec::new();
    for seed in 1..=crate::soak() {
        let Some(failure) = fuzzer::<T>().with_seed(seed).run().unwrap().failure else {
            missed.push(seed);
            continue;
        };
        assert_eq!(failure.check(), check, "seed {seed}: {failure}");
        let named = toy::fields(&failure).iter().any(|field| field.starts_with(names));
        assert!(named || failure.message().contains(names), "seed {seed}: {failure}");
    }
    println!("missed with the seeds {missed:?}");
    assert!(!missed.contains(&1) && missed.len() as u64 <= crate::soak().div_ceil(4));
}

#[test]
fn steering_does_not_depend_on_the_number_of_threads() {
    let report = |jobs| {
        let fuzzer = fuzzer::<Duet>().with_shrink_time(Duration::ZERO);
        fuzzer.with_jobs(NonZero::new(jobs).unwrap()).run().unwrap().to_string()
    };
    assert_eq!(report(1), report(5));
}

/// One of the four lowest buttons, in an order without a pattern.
fn cue(step: u32) -> u8 {
    1 << Rng::new(step.into()).below(4)
}

/// Follows a sequence of cues from `first` on: the right button goes a step on, none waits, and
/// any other starts again.
fn follow(step: &mut u32, first: u32, input: u8) {
    match input & 15 {
        0 => {}
        pressed if pressed == cue(first + *step) => *step += 1,
        _ => *step = 0,
    }
}

/// Two ships thrust left, right, up and down, and now and then a mine goes for the nearer. The
/// bug: a hash map settles a tie, which takes mirrored flight. The game declares no mirror.
#[derive(Default)]
struct Mine;

#[derive(Clone, Default)]
struct Ships {
    moved: [[i64; 2]; 2],
    velocity: [[i64; 2]; 2],
    victim: u8,
}
fields!(Ships { moved, velocity, victim });

impl Toy for Mine {
    type State = Ships;

    fn step(&mut self, state: &mut Ships, turn: Turn<'_>) {
        for (ship, axis) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let held = |bit| i64::from(turn.inputs[ship] >> (2 * axis + bit) & 1);
            state.velocity[ship][axis] += (held(1) - held(0)) * i64::from(100 + turn.tick);
            state.moved[ship][axis] += state.velocity[ship][axis];
        }
        let under_way = state.moved.as_flattened().iter().all(|moved| moved.abs() > 5000);
        if under_way && turn.tick.is_multiple_of(20) {
            let places = state.moved.iter().zip([-1_000_000, 1_000_000]);
            let distances = places.map(|([x, y], start)| (start + x).pow(2) + y.pow(2));
            let by_ship: HashMap<u8, i64> = (1..).zip(distances).collect();
            state.victim = by_ship.into_iter().min_by_key(|&(_, distance)| distance).unwrap().0;
        }
    }
}

#[test]
fn an_exact_tie_of_distances() {
    assert_caught::<Mine>(Check::SecondRun, "victim");
}

/// A rhythm game. The bug: the bonus for a streak of 12 is kept outside the snapshot.
#[derive(Default)]
struct Rhythm {
    bonus: bool,
}

#[derive(Clone, Default)]
struct Score {
    streak: u32,
    points: u32,
}
fields!(Score { streak, points });

impl Toy for Rhythm {
    type State = Score;

    fn step(&mut self, state: &mut Score, turn: Turn<'_>) {
        follow(&mut state.streak, 0, turn.inputs[0]);
        state.points += u32::from(self.bonus);
        self.bonus |= state.streak >= 12;
    }
}

#[test]
fn the_highest_value_of_a_field() {
    assert_caught::<Rhythm>(Check::Rollback, "points");
}

/// A diver sinks while holding the button for the present depth, and floats up fast otherwise.
/// The bug: the table of pressures is too short.
#[derive(Default)]
struct Diver;

#[derive(Clone, Default)]
struct Dive {
    height: i32,
}
fields!(Dive { height });

impl Toy for Diver {
    const TICKS: u32 = 120;
    type State = Dive;

    fn step(&mut self, state: &mut Dive, turn: Turn<'_>) {
        let zone = state.height.unsigned_abs() / 5;
        let sinks = turn.inputs[1] & 15 == cue(100 + zone);
        state.height = (state.height + if sinks { -1 } else { 3 }).min(0);
        assert!(zone < 8, "no pressure for this depth");
    }
}

#[test]
fn the_lowest_value_of_a_field() {
    assert_caught::<Diver>(Check::Panic, "no pressure");
}

/// Each room's door opens to two cues, and a slip leads back to the first room. The bug: the last
/// room's treasure is not encoded.
#[derive(Default)]
struct Vault;

#[derive(Clone, Default)]
struct Heist {
    step: u32,
    treasure: u32,
    alarms: u32,
}
fields!(Heist { step, treasure, alarms });

impl Toy for Vault {
    const FEATURES: &'static [&'static str] = &["hall", "stairs", "cellar", "tunnel", "vault"];
    type State = Heist;

    fn step(&mut self, state: &mut Heist, turn: Turn<'_>) {
        let room = state.step as usize / 2;
        state.alarms += state.treasure;
        follow(&mut state.step, 200, turn.inputs[0]);
        if state.step as usize / 2 > room {
            turn.events.extend(Self::FEATURES.get(room));
            state.treasure += u32::from(room == 4);
        }
    }

    /// Scrambled, so that no order of its values leads anywhere.
    fn encode(state: &Heist, out: &mut Encoder) {
        out.field("step", &state.step.reverse_bits());
        out.field("alarms", &state.alarms);
    }

    fn decode(&mut self, input: &mut Decoder<'_>) -> Result<Heist, DecodeError> {
        let step = input.field::<u32>()?.reverse_bits();
        Ok(Heist { step, treasure: 0, alarms: input.field()? })
    }
}

#[test]
fn a_chain_of_features() {
    assert_caught::<Vault>(Check::Encoding, "alarms");
}

/// Each player has a spell of four cues, which lasts ten ticks. The bug: both at once overdraw
/// the mana that they share.
#[derive(Default)]
struct Duet;

#[derive(Clone, Default)]
struct Casters {
    step: [u32; 2],
    lasts: [u32; 2],
}
fields!(Casters { step, lasts });

impl Toy for Duet {
    type State = Casters;

    fn step(&mut self, state: &mut Casters, turn: Turn<'_>) {
        for (player, (spell, first)) in [("fire", 300), ("ice", 400)].into_iter().enumerate() {
            state.lasts[player] = state.lasts[player].saturating_sub(1);
            follow(&mut state.step[player], first, turn.inputs[player]);
            if state.step[player] == 4 {
                (state.step[player], state.lasts[player]) = (0, 10);
                turn.events.push(spell);
            }
        }
    }

    fn invariants(state: &Casters) -> Result<(), String> {
        if state.lasts.contains(&0) { Ok(()) } else { Err("the mana is overdrawn".to_owned()) }
    }
}

#[test]
fn two_rare_features_at_once() {
    assert_caught::<Duet>(Check::Invariant, "overdrawn");
}
