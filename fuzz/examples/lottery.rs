//! A game with a planted `usize`, which only another build can show. Build it for a 32-bit target
//! too, and give that build's command line as the arguments:
//!
//! ```text
//! cargo build -p hitstop-fuzz --example lottery --target wasm32-wasip1
//! cargo run -p hitstop-fuzz --example lottery -- \
//!     node fuzz/examples/wasi.mjs target/wasm32-wasip1/debug/examples/lottery.wasm
//! ```

use std::env;
use std::process::ExitCode;

use hitstop_core::{
    BuildError, Content, DecodeError, Decoder, Digest, Encoder, Field, Outcome, Setup, Simulation,
    fields,
};
use hitstop_fuzz::{Error, Fuzzer};

const PRIZES: [u32; 3] = [1, 10, 100];

/// Each press of the button buys a ticket, whose number decides its prize.
#[derive(Clone, Default)]
struct Lottery {
    tickets: u32,
    winnings: u32,
}
fields!(Lottery { tickets, winnings });

impl Simulation for Lottery {
    const NAME: &'static str = "lottery";

    type Rules = ();
    type Input = u8;
    type Snapshot = Self;
    type Event = ();

    fn load(_: &Content) -> Result<(), BuildError> {
        Ok(())
    }

    fn rules_id(_: &()) -> Digest {
        Digest::default()
    }

    fn players(_: &()) -> u8 {
        1
    }

    fn new(_: &(), _: &Setup) -> Result<Self, BuildError> {
        Ok(Self::default())
    }

    fn step(&mut self, inputs: &[u8]) {
        if inputs[0] & 1 == 1 {
            self.tickets += 1;
            // The bug: from the fifth ticket on, this wraps where a `usize` has 32 bits.
            let scrambled = (self.tickets as usize).wrapping_mul(1_000_000_007);
            self.winnings += PRIZES[scrambled % PRIZES.len()];
        }
    }

    fn save(&self, snapshot: &mut Self) {
        snapshot.clone_from(self);
    }

    fn restore(&mut self, snapshot: &Self) {
        self.clone_from(snapshot);
    }

    fn encode(&self, snapshot: &Self, out: &mut Encoder) {
        Field::encode(snapshot, out);
    }

    fn decode(&mut self, input: &mut Decoder<'_>) -> Result<(), DecodeError> {
        *self = input.field()?;
        Ok(())
    }

    fn outcome(&self) -> Option<Outcome> {
        None
    }
}

fn main() -> Result<ExitCode, Error> {
    let fuzzer =
        Fuzzer::<Lottery>::new(Content::new())?.with_other_build(env::args_os().skip(1))?;
    let report = fuzzer.with_runs(10).run()?;
    println!("{report}");
    Ok(ExitCode::from(u8::from(report.failure.is_some())))
}
