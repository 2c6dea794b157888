//! A game that remembers where its bodies were on each of its last ticks.
//!
//! A session runs many ticks in one update, some of them again. Only something inside it sees each
//! one, and so knows where a body was a tick ago, and where a rollback has now put it in the frame
//! that was last drawn.

use std::cell::RefCell;
use std::collections::BTreeMap;

use hitstop_core::view::{ActorView, EventView, Scene};
use hitstop_core::{
    Behaviour, Bot, BuildError, Content, Cue, DecodeError, Decoder, Digest, Encoder, Input, Mirror,
    Outcome, Player, Setup, Simulation, Tags,
};

use crate::records::Body;
use crate::{Exposed, Game};

/// More than the quarter of a second that an update makes up, at up to 240 ticks a second.
const REMEMBERED_TICKS: usize = 64;

/// It plays, encodes and hashes exactly as `G` does.
pub(crate) struct Observed<G> {
    pub(crate) inner: G,
    /// The content in play, which a spectator or a replay only learns from here.
    pub(crate) game: Game,
    pub(crate) trail: Trail,
    /// The bots that the host has asked for input. They last as long as this match.
    pub(crate) bots: RefCell<BTreeMap<Player, SeededBot<G>>>,
}

type SeededBot<G> = (u64, Box<dyn Bot<G>>);

/// What has been seen of the last ticks. They are counted from no particular start.
pub(crate) struct Trail {
    now: u64,
    sightings: Vec<Sighting>,
}

#[derive(Clone, Default)]
struct Sighting {
    tick: Option<u64>,
    bodies: Vec<Body>,
    inputs: Vec<u64>,
}

impl Trail {
    pub(crate) fn now(&self) -> u64 {
        self.now
    }

    /// The bodies after a tick that led to the present, or none if that is forgotten.
    pub(crate) fn bodies(&self, tick: u64) -> &[Body] {
        let sighting = &self.sightings[place(tick)];
        if sighting.tick == Some(tick) && tick <= self.now { &sighting.bodies } else { &[] }
    }

    /// The inputs that led to the present, unless they are forgotten.
    pub(crate) fn inputs(&self) -> &[u64] {
        &self.sightings[place(self.now)].inputs
    }

    fn see(&mut self, tick: u64, game: &impl Exposed) -> &mut Sighting {
        self.now = tick;
        let sighting = &mut self.sightings[place(tick)];
        if sighting.tick.replace(tick) != Some(tick) {
            sighting.inputs.clear();
        }
        sighting.bodies.clear();
        game.bodies(&mut sighting.bodies);
        sighting
    }
}

fn place(tick: u64) -> usize {
    (tick % REMEMBERED_TICKS as u64) as usize
}

// A method that `Simulation` gains must be passed on too, and not take its default.
#[deny(clippy::missing_trait_methods)]
impl<G: Exposed> Simulation for Observed<G> {
    const NAME: &'static str = G::NAME;
    const VERSION: u32 = G::VERSION;

    type Rules = (G::Rules, Game);
    type Input = G::Input;
    type Snapshot = (G::Snapshot, u64);
    type Event = G::Event;

    fn load(content: &Content) -> Result<Self::Rules, BuildError> {
        let rules = G::load(content)?;
        let game = Game::new::<G>(content.clone(), &rules, Default::default());
        Ok((rules, game))
    }

    fn new((rules, game): &Self::Rules, setup: &Setup) -> Result<Self, BuildError> {
        let inner = G::new(rules, setup)?;
        let mut trail = Trail { now: 0, sightings: vec![Sighting::default(); REMEMBERED_TICKS] };
        trail.see(0, &inner);
        Ok(Self { inner, game: game.clone(), trail, bots: RefCell::default() })
    }

    fn step(&mut self, inputs: &[G::Input]) {
        self.inner.step(inputs);
        let sighting = self.trail.see(self.trail.now + 1, &self.inner);
        sighting.inputs.clear();
        sighting.inputs.extend(inputs.iter().map(|input| input.to_bits()));
    }

    fn save(&self, (snapshot, tick): &mut Self::Snapshot) {
        self.inner.save(snapshot);
        *tick = self.trail.now;
    }

    fn restore(&mut self, (snapshot, tick): &Self::Snapshot) {
        self.inner.restore(snapshot);
        self.trail.see(*tick, &self.inner);
    }

    fn decode(&mut self, input: &mut Decoder<'_>) -> Result<(), DecodeError> {
        self.inner.decode(input)?;
        // Nothing that was seen led to this state.
        self.trail.sightings.iter_mut().for_each(|sighting| sighting.tick = None);
        self.trail.see(self.trail.now + 1, &self.inner);
        Ok(())
    }

    fn bot(&self, player: Player, seed: u64) -> Option<Box<dyn Bot<Self>>> {
        Some(Box::new(InnerBot(self.inner.bot(player, seed)?)))
    }

    /// Only the fuzzer asks, and it is given `G` itself.
    fn mirror() -> Option<Box<dyn Mirror<Self>>> {
        None
    }

    fn encode(&self, (snapshot, _): &Self::Snapshot, out: &mut Encoder) {
        self.inner.encode(snapshot, out);
    }

    fn rules_id((rules, _): &Self::Rules) -> Digest {
        G::rules_id(rules)
    }

    fn players((rules, _): &Self::Rules) -> u8 {
        G::players(rules)
    }

    fn tick_rate((rules, _): &Self::Rules) -> u32 {
        G::tick_rate(rules)
    }

    fn choices((rules, _): &Self::Rules) -> Vec<String> {
        G::choices(rules)
    }

    fn features((rules, _): &Self::Rules) -> Vec<String> {
        G::features(rules)
    }

    fn behaviour((rules, _): &Self::Rules) -> Option<Behaviour> {
        G::behaviour(rules)
    }

    fn is_legal_pick((rules, _): &Self::Rules, player: Player, pick: &str) -> bool {
        G::is_legal_pick(rules, player, pick)
    }

    fn default_content() -> Content {
        G::default_content()
    }

    fn outcome(&self) -> Option<Outcome> {
        self.inner.outcome()
    }

    fn decision(&self) -> Option<Outcome> {
        self.inner.decision()
    }

    fn events(&self) -> &[G::Event] {
        self.inner.events()
    }

    fn cues(&self) -> &[Cue] {
        self.inner.cues()
    }

    fn lasting_cues(&self, out: &mut Vec<Cue>) {
        self.inner.lasting_cues(out);
    }

    fn tags(&self) -> Option<&Tags> {
        self.inner.tags()
    }

    fn work(&self) -> u64 {
        self.inner.work()
    }

    fn check_invariants(&self) -> Result<(), String> {
        self.inner.check_invariants()
    }

    fn describe(&self, event: &G::Event) -> EventView {
        self.inner.describe(event)
    }

    fn describe_input(&self, input: G::Input) -> String {
        self.inner.describe_input(input)
    }

    fn describe_input_of(&self, player: Player, input: G::Input) -> String {
        self.inner.describe_input_of(player, input)
    }

    fn scene(&self) -> Option<Scene> {
        self.inner.scene()
    }

    fn actors(&self) -> Vec<ActorView> {
        self.inner.actors()
    }
}

struct InnerBot<G>(Box<dyn Bot<G>>);

impl<G: Exposed> Bot<Observed<G>> for InnerBot<G> {
    fn input(&mut self, game: &Observed<G>) -> G::Input {
        self.0.input(&game.inner)
    }
}
