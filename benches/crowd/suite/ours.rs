//! Hitstop: the crowd as ordinary content, played through the public API.

use std::hint::black_box;

use ggrs::GameStateCell;
use hitstop::{
    ActorId, AttributeId, BuildError, Content, DecodeError, Decoder, Digest, Encoder, FrameHasher,
    Num, Outcome, Rules, Setup, Simulation, Snapshot, Spawn, World,
};

use super::session::{Game, WINDOW};
use super::workload::{Crowd, EFFECTS, MAX_AGE, RESTLESS, Sums, age, first_base};

const CONTENT: &str = include_str!("crowd.toml");

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Hashing {
    /// As in a match: the one frame that no later rollback reaches.
    Final,
    /// As the peers do.
    EverySave,
}

/// How the content is written.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Edition {
    Usual,
    /// A held effect's duration restarts in place, as in the peers' loops. In the usual edition
    /// the effect is removed and applied anew, with every check, tag change and event.
    Restarting,
    TenfoldCapacity,
    TenfoldDefinitions,
}

pub(super) struct Ours {
    game: Plaza,
    snapshots: [Snapshot; WINDOW],
    hasher: FrameHasher<Plaza>,
    hashing: Hashing,
}

impl Ours {
    pub(super) fn new(crowd: Crowd, hashing: Hashing, edition: Edition) -> Self {
        let rules = Plaza::load(&content(crowd, edition)).unwrap_or_else(|error| panic!("{error}"));
        let mut game = Plaza::new(&rules, &Setup::new(1)).expect("any setup will do");
        game.gather(crowd);
        Self { game, snapshots: Default::default(), hasher: FrameHasher::new(), hashing }
    }

    fn checksum(&mut self, frame: usize) -> u128 {
        let hash = self.hasher.hash(&self.game, &self.snapshots[frame % WINDOW]);
        u128::from_le_bytes(std::array::from_fn(|index| hash.as_bytes()[index]))
    }
}

impl Game for Ours {
    type Saved = ();

    fn save(&mut self, frame: usize) -> (Option<()>, Option<u128>) {
        self.game.save(&mut self.snapshots[frame % WINDOW]);
        (None, (self.hashing == Hashing::EverySave).then(|| self.checksum(frame)))
    }

    fn load(&mut self, frame: usize, _: &GameStateCell<()>) {
        if self.hashing == Hashing::Final {
            black_box(self.checksum(frame));
        }
        self.game.restore(&self.snapshots[frame % WINDOW]);
    }

    fn step(&mut self) {
        self.game.step(&[0, 0]);
    }

    fn sums(&self) -> Sums {
        self.game.world.actors().map(|actor| self.game.sums(actor)).sum()
    }
}

fn content(crowd: Crowd, edition: Edition) -> Content {
    let times = |what| if edition == what { 10 } else { 1 };
    // Ten times the pools of ten times 1,024 actors would be past the limit on the size of a state.
    let actors =
        crowd.actors * if crowd.actors < 1024 { times(Edition::TenfoldCapacity) } else { 1 };
    let (instances, cues) =
        (EFFECTS.len() as u32 * times(Edition::TenfoldCapacity), times(Edition::TenfoldCapacity));
    let capacity = format!("actors = {actors}\ninstances = {instances}\ncues = {cues}");
    let text = if edition == Edition::Restarting { restarting_content() } else { CONTENT.into() };
    let content = Content::new()
        .with_file("crowd.toml", text)
        .with_file("game.toml", format!("[game.capacity]\n{capacity}"));
    (1..times(Edition::TenfoldDefinitions)).fold(content, |content, copy| {
        content.with_file(format!("unused{copy}.toml"), renamed_content(copy))
    })
}

fn restarting_content() -> String {
    let restart = r#"stacking = { by = "target", expiry = "never" }"#;
    let lines =
        CONTENT.lines().map(|line| if line.starts_with("on_expired") { restart } else { line });
    lines.collect::<Vec<_>>().join("\n")
}

/// Every definition and tag again, under other names.
fn renamed_content(copy: u32) -> String {
    let prefixes = ["Kind", "Team", "State", "Crowd", "person", "\nA", "\"A", "effect.e", "[\"e"];
    let rename = |text: String, prefix| text.replace(prefix, &format!("{prefix}x{copy}_"));
    prefixes.into_iter().fold(CONTENT.to_owned(), rename)
}

/// The game that the crowd stands in.
struct Plaza {
    world: World,
    attributes: Vec<AttributeId>,
    /// The actors that it changes on every tick.
    restless: Vec<ActorId>,
}

impl Plaza {
    /// Spawns the actors, and ages them by starting each one's effects on the right tick.
    fn gather(&mut self, crowd: Crowd) {
        let rules = self.world.rules().clone();
        let actors: Vec<_> = (0..crowd.actors).map(|number| self.spawn(number)).collect();
        for ticks_left in (0..MAX_AGE).rev() {
            self.world.advance();
            for (&actor, _) in actors.iter().zip(0..).filter(|&(_, n)| age(n) == ticks_left) {
                for index in 0..EFFECTS.len() {
                    let effect = rules.effect(&format!("e{index}")).expect("it is in the content");
                    self.world.apply_effect(effect, actor, actor).expect("nothing refuses it");
                }
            }
        }
        if crowd.all_change {
            self.restless = actors;
        }
    }

    fn spawn(&mut self, number: u32) -> ActorId {
        let person = self.world.rules().template("person").expect("it is in the content");
        let bases = self.attributes.iter().enumerate();
        let initial: Vec<_> = bases.map(|(k, &id)| (id, first_base(number, k).into())).collect();
        self.world.spawn(Spawn::new(person).with_initial(&initial)).expect("there is room")
    }

    fn sums(&self, actor: ActorId) -> Sums {
        let both = |&id| [self.world.base(actor, id), self.world.current(actor, id)];
        let values = self.attributes.iter().flat_map(both).map(|value| value.floor().to_i32());
        let remaining = self.world.effects(actor).filter_map(|effect| effect.remaining_ticks);
        Sums {
            values: values.map(i64::from).sum(),
            remaining_ticks: remaining.map(i64::from).sum(),
        }
    }
}

impl Simulation for Plaza {
    const NAME: &'static str = "crowd";

    type Rules = Rules;
    type Input = u8;
    type Snapshot = Snapshot;
    type Event = hitstop::Event;

    fn load(content: &Content) -> Result<Rules, BuildError> {
        Ok(hitstop::content::load_rules(content)?)
    }

    fn rules_id(rules: &Rules) -> Digest {
        rules.id()
    }

    fn players(_: &Rules) -> u8 {
        2
    }

    fn new(rules: &Rules, setup: &Setup) -> Result<Self, BuildError> {
        let attributes = (0..).map_while(|k| rules.attribute(&format!("A{k}"))).collect();
        Ok(Self { world: World::new(rules, setup.seed), attributes, restless: Vec::new() })
    }

    fn step(&mut self, _: &[u8]) {
        self.world.advance();
        let attribute = self.attributes[RESTLESS];
        for &actor in &self.restless {
            self.world.set_base(actor, attribute, self.world.base(actor, attribute) + Num::ONE);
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
}
