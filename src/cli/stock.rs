//! The games of the `hitstop` command.

use super::{Games, Job};
use crate::{
    Bot, BuildError, Content, DecodeError, Decoder, Digest, Encoder, Field, Outcome, Player, Rng,
    Setup, Simulation,
};

pub(super) struct Stock;

impl Games for Stock {
    const PROGRAM: &'static str = "hitstop";

    fn default_content() -> Content {
        Content::new()
    }

    fn for_content<J: Job>(_: &Content, job: J) -> J::Output {
        job.run::<Race>()
    }

    fn for_name<J: Job>(_: &str, job: J) -> J::Output {
        job.run::<Race>()
    }
}

/// Two runners, each of whom moves on by the lowest bits of their input.
#[derive(Clone, Default)]
struct Race {
    distance: [u32; 2],
    endless: bool,
}

crate::fields!(Race { distance, endless });

impl Simulation for Race {
    const NAME: &'static str = "race";
    type Rules = Digest;
    type Input = u8;
    type Snapshot = Self;
    type Event = ();

    fn load(content: &Content) -> Result<Digest, BuildError> {
        Ok(Digest::of(content.files().map(|(_, text)| text).collect::<String>().as_bytes()))
    }
    fn rules_id(rules: &Digest) -> Digest {
        *rules
    }
    fn players(_: &Digest) -> u8 {
        2
    }
    fn new(_: &Digest, setup: &Setup) -> Result<Self, BuildError> {
        Ok(Self { distance: [0; 2], endless: setup.endless })
    }
    fn step(&mut self, inputs: &[u8]) {
        if self.outcome().is_none() {
            for (distance, input) in self.distance.iter_mut().zip(inputs) {
                *distance = distance.saturating_add((input & 7).into());
            }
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
        input.field().map(|state| *self = state)
    }
    fn outcome(&self) -> Option<Outcome> {
        let home = |player: &Player| self.distance[player.index()] >= 5_000;
        (!self.endless && Player::all(2).any(|player| home(&player)))
            .then(|| Outcome::new(Player::all(2).filter(home), "finish"))
    }
    fn bot(&self, player: Player, seed: u64) -> Option<Box<dyn Bot<Self>>> {
        Some(Box::new(Rng::stream(seed, player.number().into())))
    }
}

impl Bot<Race> for Rng {
    fn input(&mut self, _: &Race) -> u8 {
        self.below(8) as u8
    }
}
