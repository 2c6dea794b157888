//! Snapshots share actors and hashing reuses bytes, and neither may ever show.

use hitstop_core::def::{
    Ability, Actor, Attribute, Capacity, Definitions, Effect, Game, Modifier, Op,
};
use hitstop_core::extend::ActorData;
use hitstop_core::{
    ActorId, Behaviour, BuildError, Content, DecodeError, Decoder, Digest, Encoder, Event,
    FrameHasher, Outcome, Rng, Rules, RulesBuilder, Setup, Simulation, SimulationExt, Snapshot,
    World,
};

/// A world that does one random thing for each input.
struct Yard(World, ActorData<u64>);

impl Yard {
    fn start() -> Self {
        Self::new(&Self::load(&Content::new()).unwrap(), &Setup::new(1)).unwrap()
    }

    fn bytes_of(&self, snapshot: &Snapshot) -> Vec<u8> {
        let mut out = Encoder::new();
        self.encode(snapshot, &mut out);
        out.bytes().to_vec()
    }

    /// The live state, read without a snapshot.
    fn dump(&self) -> String {
        let speed = self.0.rules().attribute("Speed").unwrap();
        let actor = |id| {
            let effects: Vec<_> = self.0.effects(id).collect();
            let (base, current) = (self.0.base(id, speed), self.0.current(id, speed));
            format!("{id:?} {base} {current} {effects:?} {:?}\n", self.0.data(self.1, id))
        };
        self.0.actors().map(actor).collect()
    }
}

impl Simulation for Yard {
    const NAME: &'static str = "yard";
    type Rules = (Rules, ActorData<u64>);
    type Input = u64;
    type Snapshot = Snapshot;
    type Event = Event;

    fn load(_: &Content) -> Result<Self::Rules, BuildError> {
        let haste = Effect::new().duration("40").modifiers([Modifier::of("Speed", Op::Add, "3")]);
        let definitions = Definitions::new()
            .game(Game::new().capacity(Capacity::new().actors(6u32)))
            .attributes("Movement", [("Speed".into(), Attribute::from(600))])
            .actor("hen", Actor::new().attributes(["Movement"]))
            .effect("haste", haste);
        let mut builder = RulesBuilder::new(definitions);
        let eggs = builder.actor_data("eggs");
        Ok((builder.build().unwrap(), eggs))
    }

    fn rules_id((rules, _): &Self::Rules) -> Digest {
        rules.id()
    }

    fn players(_: &Self::Rules) -> u8 {
        1
    }

    fn new((rules, eggs): &Self::Rules, setup: &Setup) -> Result<Self, BuildError> {
        Ok(Self(World::new(rules, setup.seed), *eggs))
    }

    fn step(&mut self, inputs: &[u64]) {
        let (world, mut rng) = (&mut self.0, Rng::new(inputs[0]));
        world.advance();
        let (rules, actors) = (world.rules().clone(), world.actors().collect::<Vec<_>>());
        match (rng.below(10), rng.pick(&actors).copied()) {
            (0 | 1, _) | (_, None) => _ = world.spawn(rules.template("hen").unwrap()),
            (2, Some(hen)) => world.despawn(hen),
            (3, Some(hen)) => {
                world.set_base(hen, rules.attribute("Speed").unwrap(), rng.below(999))
            }
            // Its encoding takes from 1 to 10 bytes.
            (4 | 5, Some(hen)) => *world.data_mut(self.1, hen).unwrap() = 1 << rng.below(64),
            (_, Some(hen)) => {
                // The source may have despawned, or be yet to spawn.
                let source = ActorId::from_serial((hen.serial() + 2).saturating_sub(rng.below(8)));
                _ = world.apply_effect(rules.effect("haste").unwrap(), source, hen);
            }
        }
    }

    fn save(&self, snapshot: &mut Snapshot) {
        self.0.save(snapshot);
    }

    fn restore(&mut self, snapshot: &Snapshot) {
        self.0.restore(snapshot);
    }

    fn encode(&self, snapshot: &Snapshot, out: &mut Encoder) {
        self.0.encode(snapshot, out);
    }

    fn decode(&mut self, input: &mut Decoder<'_>) -> Result<(), DecodeError> {
        self.0.decode(input)
    }

    fn outcome(&self) -> Option<Outcome> {
        None
    }
}

/// A snapshot, and what it was when it was saved.
#[derive(Clone)]
struct Kept {
    snapshot: Snapshot,
    bytes: Vec<u8>,
    dump: String,
}

impl Kept {
    fn of(yard: &Yard, mut snapshot: Snapshot) -> Self {
        yard.save(&mut snapshot);
        Self { bytes: yard.bytes_of(&snapshot), snapshot, dump: yard.dump() }
    }
}

#[test]
fn snapshots_keep_their_state_in_any_order_of_use_across_worlds() {
    for seed in 0..4 {
        let (mut rng, mut hasher) = (Rng::new(seed), FrameHasher::new());
        let mut yards = [Yard::start(), Yard::start()];
        let mut kept = vec![Kept::of(&yards[0], Snapshot::default()); 5];
        for _ in 0..2000 {
            let yard = &mut yards[usize::from(rng.chance(1, 5))];
            let [one, other] = [(); 2].map(|()| rng.below(5) as usize);
            match rng.below(40) {
                0 => *yard = Yard::start(),
                1 => kept[one] = kept[other].clone(),
                2 => yard.load_state(&kept[one].bytes).unwrap(),
                3..8 => {
                    yard.restore(&kept[one].snapshot);
                    assert_eq!(yard.dump(), kept[one].dump, "seed {seed}");
                    assert_eq!(yard.state_bytes(), kept[one].bytes, "seed {seed}");
                }
                8..20 => kept[one] = Kept::of(yard, std::mem::take(&mut kept[one].snapshot)),
                _ => yard.step(&[rng.next_u64()]),
            }
            assert_eq!(yard.0.check_invariants(), Ok(()), "seed {seed}");
            let hash = hasher.hash(yard, &kept[other].snapshot);
            assert_eq!(hash, Digest::of(&kept[other].bytes), "seed {seed}");
        }
    }
}

/// Decoding gives out slots in order, and play reuses those of the actors that it has forgotten.
#[test]
fn where_an_actor_is_kept_does_not_affect_play() {
    let (mut played, mut decoded, mut rng) = (Yard::start(), Yard::start(), Rng::new(1));
    for _ in 0..1500 {
        decoded.load_state(&played.state_bytes()).unwrap();
        let input = [rng.next_u64()];
        played.step(&input);
        decoded.step(&input);
        assert_eq!(played.0.events(), decoded.0.events());
        assert_eq!(played.state_bytes(), decoded.state_bytes());
    }
    assert!(played.0.actors().last().unwrap().serial() > 100);
}

#[test]
fn ten_thousand_actors_fit_with_the_default_pools_unless_memory_is_limited() {
    let builder = || {
        let definitions = Definitions::new()
            .game(Game::new().capacity(Capacity::new().actors(10_000u32)))
            .actor("hen", Actor::new())
            .effect("dust", Effect::new().duration("40"))
            .ability("peck", Ability::new());
        RulesBuilder::new(definitions).with_behaviour(Behaviour::LATEST)
    };
    let rules = builder().build().unwrap();
    let mut world = World::new(&rules, 0);
    let hens: Vec<_> = (0..10_001).map_while(|_| world.spawn(rules.template("hen")?)).collect();
    assert_eq!(hens.len(), 10_000);
    // A pool that starts with a share of its room still holds exactly its capacity.
    let dust =
        |_: &u32| world.apply_effect(rules.effect("dust").unwrap(), hens[0], hens[0]).is_ok();
    assert_eq!((0..100).filter(dust).count(), 64);

    let mut limited = builder();
    limited.limit_memory(96 << 20);
    assert!(format!("{:?}", limited.build().unwrap_err()).contains("limit of 96 MiB"));
}

#[test]
fn worlds_that_were_changed_equally_often_are_not_taken_for_each_other() {
    let (mut yards, mut hasher) = ([Yard::start(), Yard::start()], FrameHasher::new());
    for (yard, value) in yards.iter_mut().zip([1, 2]) {
        let rules = yard.0.rules().clone();
        let hen = yard.0.spawn(rules.template("hen").unwrap()).unwrap();
        yard.0.set_base(hen, rules.attribute("Speed").unwrap(), value);
    }
    let [first, second] = &mut yards;
    assert_ne!(hasher.hash_live(first), hasher.hash_live(second));
    first.restore(&second.snapshot());
    assert_eq!(first.dump(), second.dump());
}

#[test]
fn a_snapshot_can_outlive_its_world_and_cross_threads() {
    const fn shareable<T: Send + Sync>() {}
    const { shareable::<(World, Snapshot, Encoder)>() };
    let mut yard = Yard::start();
    yard.step(&[1]);
    let (kept, mut heir) = (Kept::of(&yard, Snapshot::default()), Yard::start());
    drop(yard);
    heir.restore(&kept.snapshot);
    assert_eq!(heir.dump(), kept.dump);
}
