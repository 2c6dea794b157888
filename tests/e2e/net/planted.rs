//! Any game, with a fault planted in it.

use hitstop::{
    BuildError, Content, DecodeError, Decoder, Difference, Digest, Encoder, Outcome, Setup,
    Simulation, SimulationExt,
};

/// Names the fault in a file that is no part of the rules.
const FILE: &str = "fault";

/// One bit of the state flips after that frame.
pub(super) fn flip(content: &Content, frame: u32) -> Content {
    content.clone().with_file(FILE, format!("flip {frame}"))
}

/// From that frame on, the inputs depend on a counter that is never saved.
pub(super) fn unsaved(content: &Content, frame: u32) -> Content {
    content.clone().with_file(FILE, format!("unsaved {frame}"))
}

#[derive(Clone, Copy)]
pub(super) enum Fault {
    Flip(u32),
    Unsaved(u32),
}

pub(super) struct Planted<G> {
    game: G,
    fault: Option<Fault>,
    frames: u32,
    steps: u64,
}

/// Flips the first bit of the state that changes one field of health and nothing else.
pub(super) fn flip_health<G: Simulation>(game: &mut G) -> Difference {
    let (bytes, before) = (game.state_bytes(), game.named_state());
    for index in 0..bytes.len() {
        let mut flipped = bytes.clone();
        // The lowest bits of a number are its kind and its sign.
        flipped[index] ^= 1 << 3;
        if game.load_state(&flipped).is_ok()
            && let [field] = &before.diff(&game.named_state())[..]
            && field.field.contains("Health")
        {
            return field.clone();
        }
    }
    panic!("no bit is of health alone");
}

impl<G: Simulation> Simulation for Planted<G> {
    const NAME: &'static str = G::NAME;
    type Rules = (G::Rules, Option<Fault>);
    type Input = G::Input;
    type Snapshot = (G::Snapshot, u32);
    type Event = ();

    fn load(content: &Content) -> Result<Self::Rules, BuildError> {
        let (mut real, mut fault) = (Content::new(), None);
        for (name, text) in content.files() {
            match text.split_once(' ').filter(|_| name == FILE) {
                Some(("flip", frame)) => fault = frame.parse().ok().map(Fault::Flip),
                Some((_, frame)) => fault = frame.parse().ok().map(Fault::Unsaved),
                None => real = real.with_file(name, text),
            }
        }
        Ok((G::load(&real)?, fault))
    }

    fn rules_id((rules, _): &Self::Rules) -> Digest {
        G::rules_id(rules)
    }

    fn players((rules, _): &Self::Rules) -> u8 {
        G::players(rules)
    }

    fn new((rules, fault): &Self::Rules, setup: &Setup) -> Result<Self, BuildError> {
        Ok(Self { game: G::new(rules, setup)?, fault: *fault, frames: 0, steps: 0 })
    }

    fn step(&mut self, inputs: &[G::Input]) {
        let mut inputs = inputs.to_vec();
        if matches!(self.fault, Some(Fault::Unsaved(frame)) if self.frames >= frame) {
            inputs.fill(hitstop::Input::from_bits(self.steps));
        }
        self.game.step(&inputs);
        if matches!(self.fault, Some(Fault::Flip(frame)) if self.frames == frame) {
            flip_health(&mut self.game);
        }
        self.frames += 1;
        self.steps += 1;
    }

    fn save(&self, (snapshot, frames): &mut Self::Snapshot) {
        self.game.save(snapshot);
        *frames = self.frames;
    }

    fn restore(&mut self, (snapshot, frames): &Self::Snapshot) {
        self.game.restore(snapshot);
        self.frames = *frames;
    }

    fn encode(&self, (snapshot, _): &Self::Snapshot, out: &mut Encoder) {
        self.game.encode(snapshot, out);
    }

    fn decode(&mut self, input: &mut Decoder<'_>) -> Result<(), DecodeError> {
        self.game.decode(input)
    }

    fn outcome(&self) -> Option<Outcome> {
        self.game.outcome()
    }
}
