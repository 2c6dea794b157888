//! A whole game with a planted bug, for the walk through the fuzzer in `docs/fuzzing.md`.
//!
//! Two archers hold their button for three ticks to draw, and let go to shoot. Five arrows win.
//!
//! ```text
//! cargo run --example archery -- fuzz
//! ```

use std::process::ExitCode;

use hitstop::{
    BuildError, Content, DecodeError, Decoder, Digest, Encoder, Field, Outcome, Player, Setup,
    Simulation, fields,
};

const BOW: u8 = 1;
const FULL_DRAW_TICKS: u8 = 3;
const ARROWS_TO_WIN: u8 = 5;

#[derive(Default)]
struct Archery {
    state: State,
    draw: [u8; 2],
}

#[derive(Clone, Default)]
struct State {
    arrows: [u8; 2],
}
fields!(State { arrows });

impl Simulation for Archery {
    const NAME: &'static str = "archery";

    type Rules = ();
    type Input = u8;
    type Snapshot = State;
    type Event = ();

    fn load(_: &Content) -> Result<(), BuildError> {
        Ok(())
    }

    fn rules_id(_: &()) -> Digest {
        Digest::default()
    }

    fn players(_: &()) -> u8 {
        2
    }

    fn new(_: &(), _: &Setup) -> Result<Self, BuildError> {
        Ok(Self::default())
    }

    fn step(&mut self, inputs: &[u8]) {
        if self.outcome().is_some() {
            return;
        }
        for (player, input) in inputs.iter().enumerate() {
            let draw = &mut self.draw[player];
            if input & BOW != 0 {
                *draw = draw.saturating_add(1);
            } else if std::mem::take(draw) >= FULL_DRAW_TICKS {
                self.state.arrows[player] += 1;
            }
        }
    }

    fn save(&self, snapshot: &mut State) {
        snapshot.clone_from(&self.state);
    }

    fn restore(&mut self, snapshot: &State) {
        self.state.clone_from(snapshot);
    }

    fn encode(&self, snapshot: &State, out: &mut Encoder) {
        snapshot.encode(out);
    }

    fn decode(&mut self, input: &mut Decoder<'_>) -> Result<(), DecodeError> {
        self.state = input.field()?;
        Ok(())
    }

    fn outcome(&self) -> Option<Outcome> {
        let has_won = |player: &Player| self.state.arrows[player.index()] >= ARROWS_TO_WIN;
        let winners = || Player::all(2).filter(has_won);
        winners().next().map(|_| Outcome::new(winners(), "five arrows"))
    }

    fn describe_input(&self, input: u8) -> String {
        if input & BOW != 0 { "hold" } else { "-" }.to_owned()
    }
}

fn main() -> ExitCode {
    hitstop::cli::run::<Archery>()
}
