//! A match as a [`Simulation`], and its content as [`Authored`].

use hitstop_content::Authored;
use hitstop_core::view::{ActorView, EventView, Scene};
use hitstop_core::{
    Bot, BuildError, Content, Cue, DecodeError, Decoder, Digest, Encoder, Mirror, Outcome, Player,
    Problem, RulesBuilder, Setup, Simulation, Snapshot, Tags,
};

use crate::def::Tables;
use crate::scenario::Bout;
use crate::{FightEvent, Fighter, Kit, RoundPhase, bot, input, invariants, kit, mirror, report};

/// The content that is built in.
const FILES: [(&str, &str); 5] = [
    ("fighter.toml", include_str!("../content/fighter.toml")),
    ("briar.toml", include_str!("../content/briar.toml")),
    ("ember.toml", include_str!("../content/ember.toml")),
    ("gale.toml", include_str!("../content/gale.toml")),
    ("wick.toml", include_str!("../content/wick.toml")),
];

impl Fighter {
    /// A small, commented game with one character, which `hitstop new --fighter` writes.
    pub fn starter_content() -> Content {
        Content::new()
            .with_file("game.toml", include_str!("../starter/game.toml"))
            .with_file("rookie.toml", include_str!("../starter/rookie.toml"))
            .with_file("scenarios.toml", include_str!("../starter/scenarios.toml"))
    }
}

impl Authored for Fighter {
    type Tables = Tables;
    type Stage = Bout;

    fn compile(builder: RulesBuilder, tables: Tables, problems: &mut Vec<Problem>) -> Option<Kit> {
        kit::compile(builder, tables, |_, _| None, problems)
    }
}

impl Simulation for Fighter {
    const NAME: &'static str = "fighter";
    type Rules = Kit;
    /// The bits of [`input`](crate::input).
    type Input = u16;
    type Snapshot = Snapshot;
    type Event = FightEvent;

    fn load(content: &Content) -> Result<Kit, BuildError> {
        Ok(hitstop_content::load::<Self>(content)?)
    }

    fn rules_id(kit: &Kit) -> Digest {
        kit.rules().id()
    }

    fn players(_: &Kit) -> u8 {
        2
    }

    fn new(kit: &Kit, setup: &Setup) -> Result<Self, BuildError> {
        Self::start(kit, setup)
    }

    fn step(&mut self, inputs: &[u16]) {
        self.begin_tick();
        self.finish_tick([0, 1].map(|side| inputs.get(side).copied().unwrap_or(0)));
    }

    fn save(&self, snapshot: &mut Snapshot) {
        self.world.save(snapshot);
    }

    fn restore(&mut self, snapshot: &Snapshot) {
        self.world.restore(snapshot);
        self.buffers.clear();
    }

    fn encode(&self, snapshot: &Snapshot, out: &mut Encoder) {
        self.world.encode(snapshot, out);
    }

    fn decode(&mut self, input: &mut Decoder<'_>) -> Result<(), DecodeError> {
        self.buffers.clear();
        self.world.decode(input)?;
        self.seats.refresh(&self.kit.0, &mut self.world);
        invariants::check_state(self).map_err(|cause| input.error(cause))
    }

    fn outcome(&self) -> Option<Outcome> {
        self.result_in(RoundPhase::Over)
    }

    fn decision(&self) -> Option<Outcome> {
        self.outcome().or_else(|| self.result_in(RoundPhase::Outro))
    }

    fn events(&self) -> &[FightEvent] {
        &self.buffers.events
    }

    fn cues(&self) -> &[Cue] {
        self.world.cues()
    }

    fn lasting_cues(&self, out: &mut Vec<Cue>) {
        self.world.lasting_cues(out);
    }

    fn tags(&self) -> Option<&Tags> {
        Some(self.kit.rules().tags())
    }

    fn default_content() -> Content {
        FILES.into_iter().fold(Content::new(), |all, (name, text)| all.with_file(name, text))
    }

    fn tick_rate(kit: &Kit) -> u32 {
        kit.rules().tick_rate()
    }

    fn behaviour(kit: &Kit) -> Option<hitstop_core::Behaviour> {
        Some(kit.rules().behaviour())
    }

    fn work(&self) -> u64 {
        self.world.work()
    }

    fn bot(&self, player: Player, seed: u64) -> Option<Box<dyn Bot<Self>>> {
        Some(Box::new(bot::Sparrer::new(self, player, seed)))
    }

    fn choices(kit: &Kit) -> Vec<String> {
        kit.characters().iter().map(|character| character.name().to_owned()).collect()
    }

    /// A pick must have `[fighter] ranked_team` characters, all different.
    fn is_legal_pick(kit: &Kit, _: Player, pick: &str) -> bool {
        crate::seats::is_ranked(kit, pick)
    }

    fn check_invariants(&self) -> Result<(), String> {
        self.world.check_invariants()?;
        invariants::check_state(self)?;
        invariants::check_spacing(self)
    }

    fn mirror() -> Option<Box<dyn Mirror<Self>>> {
        Some(Box::new(mirror::Reflection))
    }

    fn features(kit: &Kit) -> Vec<String> {
        kit.rules().features()
    }

    fn describe(&self, event: &FightEvent) -> EventView {
        report::describe(self, event)
    }

    fn describe_input(&self, input: u16) -> String {
        report::describe_input(&self.kit, input)
    }

    fn describe_input_of(&self, player: Player, input: u16) -> String {
        self.describe_input(input::relative(input, self.body(player).pose.body.facing))
    }

    fn scene(&self) -> Option<Scene> {
        Some(report::scene(self))
    }

    fn actors(&self) -> Vec<ActorView> {
        report::actors(self)
    }
}
