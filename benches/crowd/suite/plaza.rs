//! The crowd as a game of Hitstop's: ordinary content, played through the public API.

use hitstop::extend::{ActorData, WorldData};
use hitstop::{
    ActorId, AttributeId, BuildError, Content, DecodeError, Decoder, Digest, Encoder, Num, Outcome,
    Rules, Setup, Simulation, Snapshot, Spawn, TemplateId, Vec2, World,
};

use super::workload::{Activity, Crowd, EFFECTS, MAX_AGE, RESTLESS, Sums, age, first_base};

const CONTENT: &str = include_str!("crowd.toml");
const SPARKS: &str = include_str!("sparks.toml");

/// How the content is written.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Edition {
    Usual,
    /// It has sparks too, and each actor has a position.
    Staged,
    /// A held effect's duration restarts in place, as in the peers' loops. In the usual edition
    /// the effect is removed and applied anew, with every check, tag change and event.
    Restarting,
    TenfoldCapacity,
    TenfoldDefinitions,
}

pub(super) fn content(crowd: Crowd, edition: Edition) -> Content {
    let times = |what| if edition == what { 10 } else { 1 };
    let actors = crowd.actors * times(Edition::TenfoldCapacity);
    let actors = actors + u32::from(edition == Edition::Staged);
    let (instances, cues) =
        (EFFECTS.len() as u32 * times(Edition::TenfoldCapacity), times(Edition::TenfoldCapacity));
    let capacity = format!("actors = {actors}\ninstances = {instances}\ncues = {cues}");
    let text = if edition == Edition::Restarting { restarting_content() } else { CONTENT.into() };
    let mut content = Content::new()
        .with_file("crowd.toml", text)
        .with_file("game.toml", format!("[game.capacity]\n{capacity}"));
    if edition == Edition::Staged {
        content = content.with_file("sparks.toml", SPARKS);
    }
    (1..times(Edition::TenfoldDefinitions)).fold(content, |content, copy| {
        content.with_file(format!("unused{copy}.toml"), renamed_content(copy))
    })
}

pub(super) fn setup(crowd: Crowd) -> Setup {
    Setup::new(1).with_option("crowd", serde_json::to_string(&crowd).expect("it is plain data"))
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

/// The data of the [staged](Edition::Staged) edition.
#[derive(Clone, Copy)]
pub(super) struct Stage {
    position: ActorData<Vec2>,
    last_spark: WorldData<ActorId>,
}

/// The game that the crowd stands in.
pub(super) struct Plaza {
    world: World,
    attributes: Vec<AttributeId>,
    people: Vec<ActorId>,
    activity: Activity,
    /// With the template of a spark.
    stage: Option<(Stage, TemplateId)>,
}

impl Plaza {
    /// How many steps it has taken.
    pub(super) fn ticks(&self) -> u32 {
        self.world.tick() - MAX_AGE
    }

    pub(super) fn sums(&self) -> Sums {
        let sparks = usize::from(self.activity == Activity::Churning);
        assert_eq!(self.world.actors().count(), self.people.len() + sparks);
        self.people.iter().map(|&actor| self.sums_of(actor)).sum()
    }

    /// Spawns the actors, and ages them by starting each one's effects on the right tick.
    fn gather(&mut self, actors: u32) {
        let rules = self.world.rules().clone();
        self.people = (0..actors).map(|number| self.spawn(number)).collect();
        for ticks_left in (0..MAX_AGE).rev() {
            self.world.advance();
            for (&actor, _) in self.people.iter().zip(0..).filter(|&(_, n)| age(n) == ticks_left) {
                for index in 0..EFFECTS.len() {
                    let effect = rules.effect(&format!("e{index}")).expect("it is in the content");
                    self.world.apply_effect(effect, actor, actor).expect("nothing refuses it");
                }
            }
            // By the time that it is timed, the world forgets an actor on every tick too.
            if self.activity == Activity::Churning {
                self.replace_spark();
            }
        }
    }

    fn spawn(&mut self, number: u32) -> ActorId {
        let person = self.world.rules().template("person").expect("it is in the content");
        let bases = self.attributes.iter().enumerate();
        let initial: Vec<_> = bases.map(|(k, &id)| (id, first_base(number, k).into())).collect();
        self.world.spawn(Spawn::new(person).with_initial(&initial)).expect("there is room")
    }

    fn raise_all(&mut self) {
        let attribute = self.attributes[RESTLESS];
        for &actor in &self.people {
            self.world.set_base(actor, attribute, self.world.base(actor, attribute) + Num::ONE);
        }
    }

    /// The two parts of a stride are fractions that add up to 1.
    fn move_all(&mut self) {
        let (stage, _) = self.stage.expect("a crowd that moves is staged");
        let stride = Vec2::new(Num::from_bits(5 << 30), Num::from_bits(-1 << 30));
        for &actor in &self.people {
            *self.world.data_mut(stage.position, actor).expect("nobody leaves") += stride;
        }
    }

    fn replace_spark(&mut self) {
        let (stage, spark) = self.stage.expect("a crowd that churns is staged");
        self.world.despawn(*self.world.world_data(stage.last_spark));
        let spark = self.world.spawn(spark).expect("there is room");
        *self.world.world_data_mut(stage.last_spark) = spark;
    }

    fn sums_of(&self, actor: ActorId) -> Sums {
        let both = |&id| [self.world.base(actor, id), self.world.current(actor, id)];
        let position = self.stage.and_then(|(stage, _)| self.world.data(stage.position, actor));
        let values = self.attributes.iter().flat_map(both).chain(position.map(|it| it.x + it.y));
        let remaining = self.world.effects(actor).filter_map(|effect| effect.remaining_ticks);
        Sums {
            values: values.map(|value| i64::from(value.floor().to_i32())).sum(),
            remaining_ticks: remaining.map(i64::from).sum(),
        }
    }
}

impl Simulation for Plaza {
    const NAME: &'static str = "crowd";

    type Rules = (Rules, Option<Stage>);
    type Input = u8;
    type Snapshot = Snapshot;
    type Event = hitstop::Event;

    fn load(content: &Content) -> Result<Self::Rules, BuildError> {
        let is_staged = content.files().any(|(name, _)| name == "sparks.toml");
        Ok(hitstop::content::load_rules_with(content, |builder| {
            is_staged.then(|| Stage {
                position: builder.actor_data("position"),
                last_spark: builder.world_data("last spark"),
            })
        })?)
    }

    fn rules_id((rules, _): &Self::Rules) -> Digest {
        rules.id()
    }

    fn players(_: &Self::Rules) -> u8 {
        2
    }

    fn new((rules, stage): &Self::Rules, setup: &Setup) -> Result<Self, BuildError> {
        let crowd: Crowd = serde_json::from_str(&setup.options["crowd"]).expect("`setup` wrote it");
        let mut plaza = Self {
            world: World::new(rules, setup.seed),
            attributes: (0..).map_while(|k| rules.attribute(&format!("A{k}"))).collect(),
            people: Vec::new(),
            activity: crowd.activity,
            stage: stage.zip(rules.template("spark")),
        };
        plaza.gather(crowd.actors);
        Ok(plaza)
    }

    fn step(&mut self, _: &[u8]) {
        self.world.advance();
        match self.activity {
            Activity::Still => {}
            Activity::Moving => self.move_all(),
            Activity::Churning => self.replace_spark(),
            Activity::AllChange => self.raise_all(),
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

    fn events(&self) -> &[hitstop::Event] {
        self.world.events()
    }

    fn cues(&self) -> &[hitstop::Cue] {
        self.world.cues()
    }

    fn lasting_cues(&self, out: &mut Vec<hitstop::Cue>) {
        self.world.lasting_cues(out);
    }
}
