//! A game whose `load` builds its rules in Rust, and so never sees a behaviour version.
//!
//! It stands for a studio's released program, so this file never changes. Its spell has a cost
//! that a golem cannot be charged, and one search inside another.

use hitstop::def::{Ability, Actor, Attribute, Definitions, Effect, Modifier, Op, Step};
use hitstop::extend::{Calculation, Targeting};
use hitstop::{
    Activation, ActorId, BuildError, Content, DecodeError, Decoder, Digest, Encoder, Event, Num,
    Outcome, Rules, RulesBuilder, Setup, Simulation, Snapshot, World,
};

const CAST: [&str; 3] = ["mage", "golem", "mage"];

pub(crate) struct Skirmish {
    world: World,
    pub(crate) actors: Vec<ActorId>,
}

fn definitions() -> Definitions {
    let add = |attribute, magnitude: &str| {
        Effect::new().modifiers([Modifier::of(attribute, Op::Add, magnitude)])
    };
    let each = |steps: Vec<Step>| Step::new().for_each_target(steps);
    let splash = [Step::new().wait_targets("self_only"), each(vec![Step::new().apply("burn")])];
    let storm = Ability::new().input(0).cost("pay").script([
        Step::new().wait(5),
        Step::new().wait_targets("others"),
        each([Step::new().apply("hit")].into_iter().chain(splash).collect()),
    ]);
    let actor = |sets: &[&str]| Actor::new().attributes(sets.iter().copied()).abilities(["storm"]);
    Definitions::new()
        .attributes("Vitals", [("Health".into(), Attribute::from(1000).min(0))])
        .attributes("Magic", [("Mana".into(), Attribute::from(100))])
        .actor("mage", actor(&["Vitals", "Magic"]))
        .actor("golem", actor(&["Vitals"]))
        .effect("pay", add("Mana", "-15"))
        .effect("hit", add("Health", "-call(tide) - random()"))
        .effect("burn", add("Health", "-1").duration(20).period(4))
        .ability("storm", storm)
}

impl Simulation for Skirmish {
    const NAME: &'static str = "skirmish";

    type Rules = Rules;
    type Input = u8;
    type Snapshot = Snapshot;
    type Event = Event;

    fn load(_: &Content) -> Result<Rules, BuildError> {
        let mut builder = RulesBuilder::new(definitions());
        builder.calculator("tide", |_| {
            |call: &Calculation| Num::from((call.world().tick() % 7) as i32)
        });
        builder.resolver("self_only", |_| |search: &mut Targeting| search.add(search.owner()));
        Ok(builder.build()?)
    }

    fn rules_id(rules: &Rules) -> Digest {
        rules.id()
    }

    fn players(_: &Rules) -> u8 {
        CAST.len() as u8
    }

    fn new(rules: &Rules, setup: &Setup) -> Result<Self, BuildError> {
        let mut world = World::new(rules, setup.seed);
        let actors = CAST.iter().filter_map(|name| world.spawn(rules.template(name)?)).collect();
        Ok(Self { world, actors })
    }

    fn step(&mut self, inputs: &[u8]) {
        self.world.advance();
        for (&actor, &input) in self.actors.iter().zip(inputs) {
            self.world.input(actor, input.into(), &Activation::new());
        }
    }

    fn save(&self, snapshot: &mut Snapshot) {
        self.world.save(snapshot);
    }

    fn restore(&mut self, snapshot: &Snapshot) {
        self.world.restore(snapshot);
    }

    fn encode(&self, snapshot: &Snapshot, out: &mut Encoder) {
        self.world.encode(snapshot, out);
    }

    fn decode(&mut self, input: &mut Decoder<'_>) -> Result<(), DecodeError> {
        self.world.decode(input)
    }

    fn outcome(&self) -> Option<Outcome> {
        None
    }

    fn events(&self) -> &[Event] {
        self.world.events()
    }

    fn work(&self) -> u64 {
        self.world.work()
    }
}
