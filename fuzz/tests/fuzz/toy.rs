//! The part that all the small games share, so that each is only its rules and its fault.

use hitstop_core::view::{EventView, Scene};
use hitstop_core::{
    Bot, BuildError, Content, DecodeError, Decoder, Digest, Encoder, Field, Mirror, Outcome,
    Player, Rng, Setup, Simulation,
};
use hitstop_fuzz::{Failure, Fuzzer};

pub(crate) const A: u8 = 1;
pub(crate) const B: u8 = 2;

/// A two-player game. `Self` is whatever it keeps outside its snapshot.
pub(crate) trait Toy: Default + Send + 'static {
    const NAME: &'static str = "toy";
    /// The match is a draw after this many ticks.
    const TICKS: u32 = 60;
    const FEATURES: &'static [&'static str] = &[];

    type State: Field + Clone + Default + Send;

    fn step(&mut self, state: &mut Self::State, turn: Turn<'_>);

    fn start(&mut self, _state: &mut Self::State, _content: &Content) {}

    fn restored(&mut self, _state: &Self::State) {}

    fn encode(state: &Self::State, out: &mut Encoder) {
        state.encode(out);
    }

    fn decode(&mut self, input: &mut Decoder<'_>) -> Result<Self::State, DecodeError> {
        input.field()
    }

    /// Runs whenever the scene is asked for.
    fn draw(_state: &Self::State) {}

    /// Runs whenever the events are asked for.
    fn listen(_state: &Self::State) {}

    fn invariants(_state: &Self::State) -> Result<(), String> {
        Ok(())
    }

    fn is_over(_state: &Self::State, tick: u32) -> bool {
        tick >= Self::TICKS
    }

    fn bot() -> Option<Box<dyn Bot<Game<Self>>>> {
        None
    }

    fn mirror() -> Option<Box<dyn Mirror<Game<Self>>>> {
        None
    }
}

/// What a tick has to work with.
pub(crate) struct Turn<'a> {
    pub(crate) inputs: [u8; 2],
    pub(crate) tick: u32,
    pub(crate) rng: &'a mut Rng,
    pub(crate) events: &'a mut Vec<&'static str>,
}

impl Turn<'_> {
    /// The players who hold a button.
    pub(crate) fn holding(&self, button: u8) -> impl Iterator<Item = usize> + use<> {
        let inputs = self.inputs;
        (0..2).filter(move |&player| inputs[player] & button != 0)
    }
}

pub(crate) struct Game<T: Toy> {
    pub(crate) saved: Saved<T::State>,
    outside: T,
    events: Vec<&'static str>,
}

#[derive(Clone, Default)]
pub(crate) struct Saved<S> {
    pub(crate) tick: u32,
    rng: Rng,
    pub(crate) state: S,
}

impl<T: Toy> Simulation for Game<T> {
    const NAME: &'static str = T::NAME;

    type Rules = Content;
    type Input = u8;
    type Snapshot = Saved<T::State>;
    type Event = &'static str;

    fn load(content: &Content) -> Result<Content, BuildError> {
        Ok(content.clone())
    }

    fn rules_id(_: &Content) -> Digest {
        Digest::default()
    }

    fn players(_: &Content) -> u8 {
        2
    }

    fn new(content: &Content, setup: &Setup) -> Result<Self, BuildError> {
        if setup.options.contains_key("refuse") {
            return Err(BuildError::new("there is no option `refuse`"));
        }
        let saved = Saved { rng: Rng::new(setup.seed), ..Saved::default() };
        let mut game = Self { saved, outside: T::default(), events: Vec::new() };
        game.outside.start(&mut game.saved.state, content);
        Ok(game)
    }

    fn step(&mut self, inputs: &[u8]) {
        self.events.clear();
        let Saved { tick, rng, state } = &mut self.saved;
        *tick += 1;
        let inputs = [inputs[0], inputs[1]];
        self.outside.step(state, Turn { inputs, tick: *tick, rng, events: &mut self.events });
    }

    fn save(&self, snapshot: &mut Self::Snapshot) {
        snapshot.clone_from(&self.saved);
    }

    fn restore(&mut self, snapshot: &Self::Snapshot) {
        self.saved.clone_from(snapshot);
        self.outside.restored(&self.saved.state);
    }

    fn encode(&self, snapshot: &Self::Snapshot, out: &mut Encoder) {
        out.field("tick", &snapshot.tick);
        out.field("rng", &snapshot.rng);
        T::encode(&snapshot.state, out);
    }

    fn decode(&mut self, input: &mut Decoder<'_>) -> Result<(), DecodeError> {
        let (tick, rng) = (input.field()?, input.field()?);
        self.saved = Saved { tick, rng, state: self.outside.decode(input)? };
        Ok(())
    }

    fn outcome(&self) -> Option<Outcome> {
        T::is_over(&self.saved.state, self.saved.tick).then(|| Outcome::new([], "time"))
    }

    fn events(&self) -> &[&'static str] {
        T::listen(&self.saved.state);
        &self.events
    }

    fn bot(&self, _: Player, _: u64) -> Option<Box<dyn Bot<Self>>> {
        T::bot()
    }

    fn check_invariants(&self) -> Result<(), String> {
        T::invariants(&self.saved.state)
    }

    fn mirror() -> Option<Box<dyn Mirror<Self>>> {
        T::mirror()
    }

    fn features(_: &Content) -> Vec<String> {
        T::FEATURES.iter().map(|&name| name.to_owned()).collect()
    }

    fn describe(&self, event: &&'static str) -> EventView {
        let mut view = EventView::new("event", *event);
        view.fault = event.starts_with("fault");
        view.reaches = Some((*event).to_owned());
        view
    }

    fn scene(&self) -> Option<Scene> {
        T::draw(&self.saved.state);
        None
    }
}

pub(crate) fn fuzzer<T: Toy>() -> Fuzzer<Game<T>> {
    Fuzzer::new(Content::new()).unwrap()
}

#[track_caller]
pub(crate) fn failure<T: Toy>(fuzzer: &Fuzzer<Game<T>>) -> Failure {
    let report = fuzzer.run().unwrap();
    report.failure.clone().unwrap_or_else(|| panic!("the fault was missed: {report}"))
}

/// The names of the fields that differ.
pub(crate) fn fields(failure: &Failure) -> Vec<&str> {
    failure.fields().iter().map(|difference| difference.field.as_str()).collect()
}
