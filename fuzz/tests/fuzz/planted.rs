//! Ten games with one planted bug each. With every default, the fuzzer must catch each one, put
//! it down to the right check and shrink it; and the same game, mended, must pass.

use std::cell::Cell;
use std::collections::HashMap;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{SystemTime, UNIX_EPOCH};

use hitstop_core::{Content, DecodeError, Decoder, Encoder, Field, Mirror, Rng, Setup, fields};
use hitstop_fuzz::{Check, assert_deterministic};

use crate::toy::{self, A, B, Game, Toy, Turn, failure, fuzzer};

/// `shortest` is the least number of frames, predicted ones included, that can show the bug.
/// `names` is the start of a field's name, or else a part of the message.
fn assert_caught<T: Toy>(check: Check, shortest: u32, names: &str) {
    for seed in 1..=crate::soak() {
        let fuzzer = fuzzer::<T>().with_seed(seed);
        let failure = failure(&fuzzer);
        assert_eq!(failure.check(), check, "seed {seed}: {failure}");
        let length = failure.case().frames() + failure.case().predicted_frames();
        assert!((shortest..=2 * shortest).contains(&length), "seed {seed}: {failure}");
        assert_eq!(failure.frame(), Some(failure.case().frames() - 1), "seed {seed}: {failure}");
        let named = toy::fields(&failure).iter().any(|field| field.starts_with(names));
        assert!(named || failure.message().contains(names), "seed {seed}: {failure}");
        let again = fuzzer.check(failure.case()).unwrap().map(|again| again.check());
        assert_eq!(again, Some(check), "seed {seed}: {failure}");
        println!("seed {seed}: {length} frames, at best {shortest}\n{failure}");
    }
}

macro_rules! planted {
    ($($name:ident: $toy:ident, $check:ident, $shortest:literal, $names:literal;)*) => {$(
        mod $name {
            use super::*;

            #[test]
            fn is_caught_and_shrunk() {
                assert_caught::<$toy<false>>(Check::$check, $shortest, $names);
            }

            #[test]
            fn passes_once_mended() {
                let report = assert_deterministic::<Game<$toy<true>>>();
                assert_eq!(report.runs, 100);
                assert!(report.checks.contains(&Check::$check));
            }
        }
    )*};
}

planted! {
    field_left_out_of_the_snapshot: Archery, Rollback, 4, "arrows";
    field_left_out_of_the_encoding: Venom, Encoding, 4, "damage";
    static_counter: Turrets, SecondRun, 1, "newest";
    hash_map_order: Medic, SecondRun, 2, "wounds";
    wall_clock: Dice, SecondRun, 1, "score";
    stale_cache_after_restore: Boots, Rollback, 2, "distance";
    fault_in_a_first_run_only: Sparks, Rollback, 2, "rng";
    observer_that_writes: Quake, Observer, 2, "dice";
    slot_bias: Coin, Symmetry, 4, "coins";
    rare_input_sequence: Secret, Rollback, 6, "blasts";
}

/// Hold A for three ticks and let go to shoot. The bug: the draw is not in the snapshot.
#[derive(Default)]
pub(crate) struct Archery<const MENDED: bool> {
    draw: [u32; 2],
}

#[derive(Clone, Default)]
pub(crate) struct Archers {
    draw: [u32; 2],
    arrows: [u32; 2],
}
fields!(Archers { draw, arrows });

impl<const MENDED: bool> Toy for Archery<MENDED> {
    const NAME: &'static str = "archery";
    type State = Archers;

    fn step(&mut self, state: &mut Archers, turn: Turn<'_>) {
        let draws = if MENDED { &mut state.draw } else { &mut self.draw };
        for (player, draw) in draws.iter_mut().enumerate() {
            let held = turn.inputs[player] & A != 0;
            state.arrows[player] += u32::from(!held && *draw >= 3);
            *draw = if held { *draw + 1 } else { 0 };
        }
    }
}

/// A adds a dose, which hurts on every fourth tick. The bug: doses are not encoded.
#[derive(Default)]
struct Venom<const MENDED: bool>;

#[derive(Clone, Default)]
struct Victims {
    damage: [u32; 2],
    doses: [u32; 2],
}
fields!(Victims { damage, doses });

impl<const MENDED: bool> Toy for Venom<MENDED> {
    type State = Victims;

    fn step(&mut self, state: &mut Victims, turn: Turn<'_>) {
        turn.holding(A).for_each(|player| state.doses[1 - player] += 1);
        if turn.tick.is_multiple_of(4) {
            (0..2).for_each(|player| state.damage[player] += state.doses[player]);
        }
    }

    fn encode(state: &Victims, out: &mut Encoder) {
        out.field("damage", &state.damage);
        if MENDED {
            out.field("doses", &state.doses);
        }
    }

    fn decode(&mut self, input: &mut Decoder<'_>) -> Result<Victims, DecodeError> {
        Ok(Victims { damage: input.field()?, doses: if MENDED { input.field()? } else { [0; 2] } })
    }
}

/// A and B together build a turret. The bug: its id comes from a static.
#[derive(Default)]
struct Turrets<const MENDED: bool>;

#[derive(Clone, Default)]
struct Yard {
    built: u32,
    newest: [u32; 2],
}
fields!(Yard { built, newest });

impl<const MENDED: bool> Toy for Turrets<MENDED> {
    type State = Yard;

    fn step(&mut self, state: &mut Yard, turn: Turn<'_>) {
        static BUILT: AtomicU32 = AtomicU32::new(1);
        for player in turn.holding(A).filter(|&player| turn.inputs[player] & B != 0) {
            state.built += 1;
            let id = if MENDED { state.built } else { BUILT.fetch_add(1, Ordering::Relaxed) };
            state.newest[player] = id;
        }
    }
}

/// A wounds the other, and B heals the worst hurt. The bug: a hash map's order settles a tie.
#[derive(Default)]
struct Medic<const MENDED: bool>;

#[derive(Clone, Default)]
struct Ward {
    wounds: [u32; 2],
}
fields!(Ward { wounds });

impl<const MENDED: bool> Toy for Medic<MENDED> {
    type State = Ward;

    fn step(&mut self, state: &mut Ward, turn: Turn<'_>) {
        if turn.holding(B).next().is_some() {
            let hurt: HashMap<usize, u32> =
                state.wounds.into_iter().enumerate().filter(|&(_, wounds)| wounds > 0).collect();
            let urgency = |&(player, wounds): &(usize, u32)| (wounds, MENDED.then_some(player));
            if let Some((player, _)) = hurt.into_iter().max_by_key(urgency) {
                state.wounds[player] = 0;
            }
        }
        turn.holding(A).for_each(|player| state.wounds[1 - player] += 1);
    }
}

/// A rolls a die. The bug: the clock seeds it.
#[derive(Default)]
struct Dice<const MENDED: bool>;

#[derive(Clone, Default)]
struct Scores {
    score: [u32; 2],
}
fields!(Scores { score });

impl<const MENDED: bool> Toy for Dice<MENDED> {
    type State = Scores;

    fn step(&mut self, state: &mut Scores, turn: Turn<'_>) {
        for player in turn.holding(A) {
            let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap();
            let seed = if MENDED { turn.rng.next_u64() } else { now.as_nanos() as u64 };
            state.score[player] += 1 + Rng::new(seed).below(6);
        }
    }
}

/// B puts boots on or takes them off, and A walks. The bug: `restore` keeps the cached bonus.
#[derive(Default)]
struct Boots<const MENDED: bool> {
    bonus: [u32; 2],
}

#[derive(Clone, Default)]
struct Walkers {
    booted: [bool; 2],
    distance: [u32; 2],
}
fields!(Walkers { booted, distance });

impl<const MENDED: bool> Boots<MENDED> {
    fn refresh(&mut self, state: &Walkers) {
        self.bonus = state.booted.map(|booted| 2 * u32::from(booted));
    }
}

impl<const MENDED: bool> Toy for Boots<MENDED> {
    type State = Walkers;

    fn step(&mut self, state: &mut Walkers, turn: Turn<'_>) {
        turn.holding(A).for_each(|player| state.distance[player] += 1 + self.bonus[player]);
        for player in turn.holding(B) {
            state.booted[player] ^= true;
            self.refresh(state);
        }
    }

    fn restored(&mut self, state: &Walkers) {
        if MENDED {
            self.refresh(state);
        }
    }

    fn decode(&mut self, input: &mut Decoder<'_>) -> Result<Walkers, DecodeError> {
        input.field().inspect(|state| self.refresh(state))
    }
}

/// A strikes, with a sound the first time that its frame is played. The bug: the sound's pitch is
/// drawn from the game's generator. Every later run of the frame agrees with every other.
#[derive(Default)]
struct Sparks<const MENDED: bool> {
    newest_tick: u32,
    cosmetic: Rng,
    pitch: u32,
}

impl<const MENDED: bool> Toy for Sparks<MENDED> {
    type State = Scores;

    fn step(&mut self, state: &mut Scores, turn: Turn<'_>) {
        let first_run = turn.tick > self.newest_tick;
        self.newest_tick = self.newest_tick.max(turn.tick);
        for player in turn.holding(A) {
            state.score[player] += 1;
            if first_run {
                self.pitch = if MENDED { self.cosmetic.below(12) } else { turn.rng.below(12) };
            }
        }
    }
}

/// A shakes the ground for three ticks. The bug: drawing the shake advances the game's generator.
#[derive(Default)]
struct Quake<const MENDED: bool>;

#[derive(Clone, Default)]
struct Ground {
    shaking: u32,
    dice: SharedRng,
}
fields!(Ground { shaking, dice });

#[derive(Clone, Default)]
pub(crate) struct SharedRng(Cell<Rng>);

impl SharedRng {
    pub(crate) fn roll(&self) -> u32 {
        let mut rng = self.0.get();
        let roll = rng.below(6);
        self.0.set(rng);
        roll
    }
}

impl Field for SharedRng {
    fn encode(&self, out: &mut Encoder) {
        self.0.get().encode(out);
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        input.field().map(|rng| Self(Cell::new(rng)))
    }
}

impl<const MENDED: bool> Toy for Quake<MENDED> {
    type State = Ground;

    fn step(&mut self, state: &mut Ground, turn: Turn<'_>) {
        state.shaking = state.shaking.saturating_sub(1);
        turn.holding(A).for_each(|_| state.shaking = 3);
    }

    fn draw(state: &Ground) {
        if state.shaking > 0 {
            let _offset = if MENDED { state.dice.clone().roll() } else { state.dice.roll() };
        }
    }
}

/// A runs for a coin four steps away, and B backs off. The bug: player 1 wins a tie.
#[derive(Default)]
struct Coin<const MENDED: bool>;

#[derive(Clone, Debug, Default, PartialEq)]
struct Runners {
    steps: [u32; 2],
    coins: [u32; 2],
}
fields!(Runners { steps, coins });

impl<const MENDED: bool> Toy for Coin<MENDED> {
    type State = Runners;

    fn step(&mut self, state: &mut Runners, turn: Turn<'_>) {
        turn.holding(A).for_each(|player| state.steps[player] += 1);
        turn.holding(B).for_each(|p| state.steps[p] = state.steps[p].saturating_sub(1));
        let steps = state.steps;
        for player in (0..2).filter(|&player| steps[player] == 4).take(if MENDED { 2 } else { 1 }) {
            state.coins[player] += 1;
            state.steps = [0; 2];
        }
    }

    fn mirror() -> Option<Box<dyn Mirror<Game<Self>>>> {
        Some(Box::new(Self))
    }
}

impl<const MENDED: bool> Mirror<Game<Self>> for Coin<MENDED> {
    fn setup(&self, _: &Content, setup: &Setup) -> Setup {
        setup.clone()
    }

    fn inputs(&self, inputs: &mut [u8]) {
        inputs.reverse();
    }

    fn compare(&self, game: &Game<Self>, mirrored: &Game<Self>) -> Result<(), String> {
        let (state, mut image) = (&game.saved.state, mirrored.saved.state.clone());
        image.steps.reverse();
        image.coins.reverse();
        if *state == image { Ok(()) } else { Err(format!("{state:?} is mirrored as {image:?}")) }
    }
}

/// Five exact directions in a row light a fuse. The bug: the fuse is not in the snapshot. A
/// player with evenly random inputs enters the code about once in 600,000 ticks.
#[derive(Default)]
struct Secret<const MENDED: bool> {
    lit: bool,
}

#[derive(Clone, Default)]
struct Vault {
    entered: [u8; 2],
    lit: bool,
    blasts: u32,
}
fields!(Vault { entered, lit, blasts });

impl<const MENDED: bool> Toy for Secret<MENDED> {
    const TICKS: u32 = 1800;
    type State = Vault;

    fn step(&mut self, state: &mut Vault, turn: Turn<'_>) {
        const CODE: [u8; 5] = [2, 8, 2, 4, 1];
        let lit = if MENDED { &mut state.lit } else { &mut self.lit };
        state.blasts += u32::from(std::mem::take(lit));
        for (entered, input) in state.entered.iter_mut().zip(turn.inputs) {
            let (direction, done) = (input & 0xf, usize::from(*entered));
            if direction == CODE[done] {
                *entered += 1;
            } else if direction != 0 && CODE[..done].last() != Some(&direction) {
                *entered = u8::from(direction == CODE[0]);
            }
            if usize::from(*entered) == CODE.len() {
                (*entered, *lit) = (0, true);
            }
        }
    }
}
