//! The arena as replays, netplay, the fuzzer and the tools see it.

use hitstop_core::view::{ActorView, EventView, Rect, Scene, Shape, ShapeKind};
use hitstop_core::{
    Behaviour, Bot, BuildError, Content, Cue, DecodeError, Decoder, Digest, Encoder, Event, Num,
    Outcome, Player, Problem, Rng, Rules, RulesBuilder, Setup, Simulation, Snapshot, Tags,
    TemplateId, Vec2, World, nearest,
};

use super::input::{ArenaBot, Command};
use super::{Arena, ArenaGame, ArenaRules, ArenaTables, Seat, rules};
use crate::Authored;

/// The width that each seat has in the scene.
const SEAT_WIDTH: i32 = 240;

/// A copy of an [`Arena`]'s state.
#[derive(Clone, Debug, Default)]
pub struct ArenaSnapshot {
    world: Snapshot,
    seats: Vec<Seat>,
    round_start_tick: u32,
}

impl<G: ArenaGame> Authored for Arena<G> {
    type Tables = ArenaTables;
    type Stage = World;

    fn compile(
        builder: RulesBuilder,
        tables: ArenaTables,
        problems: &mut Vec<Problem>,
    ) -> Option<ArenaRules<G>> {
        rules::compile(builder, &tables, problems)
    }
}

impl<G: ArenaGame> Simulation for Arena<G> {
    const NAME: &'static str = G::NAME;
    const VERSION: u32 = G::VERSION;

    type Rules = ArenaRules<G>;
    type Input = u64;
    type Snapshot = ArenaSnapshot;
    type Event = Event;

    fn load(content: &Content) -> Result<Self::Rules, BuildError> {
        Ok(crate::load::<Self>(content)?)
    }

    fn rules_id(rules: &Self::Rules) -> Digest {
        rules.0.rules.id()
    }

    fn players(rules: &Self::Rules) -> u8 {
        rules.0.players.len().max(1) as u8
    }

    fn new(rules: &Self::Rules, setup: &Setup) -> Result<Self, BuildError> {
        let (world, seats) = (World::new(&rules.0.rules, setup.seed), seats(rules, setup)?);
        let (rules, endless) = (rules.clone(), setup.endless);
        let mut arena = Self { rules, world, seats, round_start_tick: 0, endless };
        arena.start_round();
        if arena.world.actors().count() < arena.seats.len() {
            return Err(BuildError::new("`[game.capacity] actors` leaves no room for every seat"));
        }
        Ok(arena)
    }

    fn step(&mut self, inputs: &[u64]) {
        self.tick(inputs);
    }

    fn save(&self, snapshot: &mut ArenaSnapshot) {
        self.world.save(&mut snapshot.world);
        snapshot.seats.clone_from(&self.seats);
        snapshot.round_start_tick = self.round_start_tick;
    }

    fn restore(&mut self, snapshot: &ArenaSnapshot) {
        self.world.restore(&snapshot.world);
        // A default snapshot has no seats, and stands for a match in which all are empty.
        if snapshot.seats.is_empty() {
            self.seats.iter_mut().for_each(|seat| (seat.actor, seat.held) = Default::default());
        } else {
            self.seats.clone_from(&snapshot.seats);
        }
        self.round_start_tick = snapshot.round_start_tick;
    }

    fn encode(&self, snapshot: &ArenaSnapshot, out: &mut Encoder) {
        out.field("round_start_tick", &snapshot.round_start_tick);
        for (seat, number) in snapshot.seats.iter().zip(1..) {
            out.group(format_args!("seat {number}"), |out| {
                out.field("actor", &seat.actor);
                out.field("held", &seat.held);
            });
        }
        self.world.encode(&snapshot.world, out);
    }

    fn decode(&mut self, input: &mut Decoder<'_>) -> Result<(), DecodeError> {
        self.round_start_tick = input.field()?;
        for seat in &mut self.seats {
            (seat.actor, seat.held) = (input.field()?, input.field()?);
        }
        self.world.decode(input)
    }

    fn outcome(&self) -> Option<Outcome> {
        if self.endless { None } else { self.result() }
    }

    fn events(&self) -> &[Event] {
        self.world.events()
    }

    fn cues(&self) -> &[Cue] {
        self.world.cues()
    }

    fn lasting_cues(&self, out: &mut Vec<Cue>) {
        self.world.lasting_cues(out);
    }

    fn tags(&self) -> Option<&Tags> {
        Some(self.world.rules().tags())
    }

    fn default_content() -> Content {
        G::default_content()
    }

    fn tick_rate(rules: &Self::Rules) -> u32 {
        rules.0.rules.tick_rate()
    }

    fn behaviour(rules: &Self::Rules) -> Option<Behaviour> {
        Some(rules.0.rules.behaviour())
    }

    fn work(&self) -> u64 {
        self.world.work()
    }

    fn bot(&self, player: Player, seed: u64) -> Option<Box<dyn Bot<Self>>> {
        // Apart from the actors' own streams, which are numbered from 1.
        let rng = Rng::stream(seed, u64::MAX - u64::from(player.number()));
        Some(Box::new(ArenaBot { player, rng }))
    }

    fn choices(rules: &Self::Rules) -> Vec<String> {
        let rules = &rules.0.rules;
        rules.templates().map(|template| rules.template_name(template).into()).collect()
    }

    /// Any template can be picked, to try it out, but only those of `[game] players` are legal.
    fn is_legal_pick(rules: &Self::Rules, _: Player, pick: &str) -> bool {
        rules.0.rules.template(pick).is_some_and(|template| rules.0.players.contains(&template))
    }

    fn check_invariants(&self) -> Result<(), String> {
        self.world.check_invariants()
    }

    fn features(rules: &Self::Rules) -> Vec<String> {
        rules.0.rules.features()
    }

    fn describe(&self, event: &Event) -> EventView {
        let mut view = self.world.describe(event);
        // A sandbox applies effects as no game would, so its faults say nothing of the content.
        view.fault &= !self.rules.0.is_sandbox;
        view.milestone = matches!(*event, Event::AttributeChanged { actor, attribute, old, new, .. }
            if Some(attribute) == self.rules.0.life
                && old > Num::ZERO
                && new <= Num::ZERO
                && self.seats.iter().any(|seat| seat.actor == actor));
        view
    }

    fn describe_input(&self, input: u64) -> String {
        self.command_in_words(Command(input))
    }

    fn scene(&self) -> Option<Scene> {
        let width = SEAT_WIDTH * self.seats.len().max(2) as i32;
        let mut scene = Scene::new(Rect { min: Vec2::ZERO, max: Vec2::new(width, 240) });
        let seconds = self.ticks_left().div_ceil(self.world.rules().tick_rate());
        scene.caption = format!("{seconds} s left");
        scene.shapes.extend(self.seats.iter().zip(0..).map(|(seat, place)| self.body(seat, place)));
        Some(scene)
    }

    fn actors(&self) -> Vec<ActorView> {
        self.world.actors().filter_map(|actor| self.world.inspect(actor)).collect()
    }
}

impl<G: ArenaGame> Arena<G> {
    /// The seats stand in a row, and whoever is out lies down.
    fn body(&self, seat: &Seat, place: i32) -> Shape {
        let (rules, middle) = (self.world.rules(), SEAT_WIDTH * place + SEAT_WIDTH / 2);
        let (half, height) = if self.is_in(seat) { (30, 160) } else { (80, 30) };
        let rect = Rect { min: Vec2::new(middle - half, 0), max: Vec2::new(middle + half, height) };
        let mut shape = Shape::new(ShapeKind::Body, rect);
        let doing = self.world.running(seat.actor).last().map(|id| rules.ability_name(id));
        shape.label = doing.unwrap_or(rules.template_name(seat.template)).into();
        shape.owner = seat.player;
        shape.faces_left = place > 0 && !self.is_ally(seat, &self.seats[0]);
        shape
    }
}

fn seats<G>(rules: &ArenaRules<G>, setup: &Setup) -> Result<Vec<Seat>, BuildError> {
    let compiled = &rules.0;
    if compiled.players.is_empty() {
        return Err(BuildError::new("there is nobody to play: the content has no `[actor.NAME]`"));
    }
    let seat = |player, template| Seat { player, template, actor: Default::default(), held: 0 };
    let players = Player::all(Player::MAX_COUNT).zip(&compiled.players).map(|(player, &usual)| {
        let template =
            setup.pick(player).map_or(Ok(usual), |name| picked(&compiled.rules, name))?;
        Ok(seat(Some(player), template))
    });
    players.chain(compiled.enemies.iter().map(|&template| Ok(seat(None, template)))).collect()
}

fn picked(rules: &Rules, name: &str) -> Result<TemplateId, BuildError> {
    rules.template(name).ok_or_else(|| {
        let known: Vec<_> =
            rules.templates().map(|template| rules.template_name(template)).collect();
        let help = match nearest(name, known.iter().copied()) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("the choices are {:.500}", known.join(", ")),
        };
        BuildError::new(format!(
            "unknown character `{:.80}`; {help}",
            name.escape_debug().to_string()
        ))
    })
}
