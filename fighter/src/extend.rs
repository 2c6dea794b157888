//! A game's own Rust on top of the kit.

use std::borrow::Borrow;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use hitstop_content::Authored;
use hitstop_core::view::{ActorView, EventView, Scene};
use hitstop_core::{
    ActorId, Behaviour, Bot, BuildError, Content, Cue, DecodeError, Decoder, Digest, Encoder,
    Mirror, Outcome, Player, Problem, RulesBuilder, Setup, Simulation, Snapshot, Tags, World,
};

use crate::def::Tables;
use crate::kit::{self, Extension};
use crate::mirror::Reflection;
use crate::scenario::Bout;
use crate::{Blow, Bodies, FightEvent, Fighter, Kit};

/// What a game adds to the kit, which makes it the [`Simulation`] `Extended<ItsGame>`.
///
/// Its value is part of the rules and never changes: it holds the keys that
/// [`register`](Self::register) got, and the world holds all state.
pub trait FighterGame: Sized + Send + Sync + 'static {
    /// The name in its replays and handshakes.
    const NAME: &'static str;
    /// Raise it when the game's Rust changes how it plays.
    const VERSION: u32 = 1;

    /// Registers the game's functions, steps, executions and data. `bodies` is how those see and
    /// move bodies. The hooks of `Health` are the kit's.
    fn register(builder: &mut RulesBuilder, bodies: Bodies) -> Self;

    /// The content to use when none is given.
    fn default_content() -> Content {
        Fighter::default_content()
    }

    /// Has the last word on a hit that has reached a body, after content's formulas and reactions.
    /// No contact of the tick has been applied yet.
    fn contact(&self, _world: &World, _attacker: ActorId, _defender: ActorId, _blow: &mut Blow) {}

    /// The game's own step, after a tick's contacts and before the round is judged. `fighters` are
    /// the two that the players control, in an order that is drawn by lot.
    fn step(&self, _world: &mut World, _fighters: [ActorId; 2]) {}
}

impl<G: FighterGame> Extension for G {
    fn contact(&self, world: &World, attacker: ActorId, defender: ActorId, blow: &mut Blow) {
        FighterGame::contact(self, world, attacker, defender, blow);
    }

    fn step(&self, world: &mut World, fighters: [ActorId; 2]) {
        FighterGame::step(self, world, fighters);
    }
}

/// A match of a [`FighterGame`]. It dereferences to the [`Fighter`] that a renderer reads.
pub struct Extended<G>(Fighter, PhantomData<G>);

impl<G> Deref for Extended<G> {
    type Target = Fighter;

    fn deref(&self) -> &Fighter {
        &self.0
    }
}

impl<G> Borrow<Fighter> for Extended<G> {
    fn borrow(&self) -> &Fighter {
        &self.0
    }
}

impl<G> fmt::Debug for Extended<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<G: FighterGame> Authored for Extended<G> {
    type Tables = Tables;
    type Stage = Bout;

    fn compile(builder: RulesBuilder, tables: Tables, problems: &mut Vec<Problem>) -> Option<Kit> {
        kit::compile(
            builder,
            tables,
            |builder, bodies| Some(Box::new(G::register(builder, bodies))),
            problems,
        )
    }
}

/// Implements methods of [`Simulation`] by those of [`Fighter`].
macro_rules! delegate {
    ($(fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {$(
        fn $name($($argument: $type),*) -> $result {
            Fighter::$name($($argument),*)
        }
    )*};
    ($(fn $name:ident(&self $(, $argument:ident: $type:ty)*) $(-> $result:ty)?;)*) => {$(
        fn $name(&self $(, $argument: $type)*) $(-> $result)? {
            self.0.$name($($argument),*)
        }
    )*};
}

impl<G: FighterGame> Simulation for Extended<G> {
    const NAME: &'static str = G::NAME;
    const VERSION: u32 = G::VERSION;
    type Rules = Kit;
    type Input = u16;
    type Snapshot = Snapshot;
    type Event = FightEvent;

    fn load(content: &Content) -> Result<Kit, BuildError> {
        Ok(hitstop_content::load::<Self>(content)?)
    }

    fn default_content() -> Content {
        G::default_content()
    }

    fn new(kit: &Kit, setup: &Setup) -> Result<Self, BuildError> {
        Ok(Self(Fighter::new(kit, setup)?, PhantomData))
    }

    fn step(&mut self, inputs: &[u16]) {
        self.0.step(inputs);
    }

    fn restore(&mut self, snapshot: &Snapshot) {
        self.0.restore(snapshot);
    }

    fn decode(&mut self, input: &mut Decoder<'_>) -> Result<(), DecodeError> {
        self.0.decode(input)
    }

    fn bot(&self, player: Player, seed: u64) -> Option<Box<dyn Bot<Self>>> {
        Some(Box::new(Inner(self.0.bot(player, seed)?)))
    }

    fn mirror() -> Option<Box<dyn Mirror<Self>>> {
        Some(Box::new(Inner(Reflection)))
    }

    delegate! {
        fn rules_id(kit: &Kit) -> Digest;
        fn players(kit: &Kit) -> u8;
        fn tick_rate(kit: &Kit) -> u32;
        fn behaviour(kit: &Kit) -> Option<Behaviour>;
        fn choices(kit: &Kit) -> Vec<String>;
        fn is_legal_pick(kit: &Kit, player: Player, pick: &str) -> bool;
        fn features(kit: &Kit) -> Vec<String>;
    }

    delegate! {
        fn save(&self, snapshot: &mut Snapshot);
        fn encode(&self, snapshot: &Snapshot, out: &mut Encoder);
        fn outcome(&self) -> Option<Outcome>;
        fn decision(&self) -> Option<Outcome>;
        fn events(&self) -> &[FightEvent];
        fn cues(&self) -> &[Cue];
        fn lasting_cues(&self, out: &mut Vec<Cue>);
        fn tags(&self) -> Option<&Tags>;
        fn work(&self) -> u64;
        fn check_invariants(&self) -> Result<(), String>;
        fn describe(&self, event: &FightEvent) -> EventView;
        fn describe_input(&self, input: u16) -> String;
        fn describe_input_of(&self, player: Player, input: u16) -> String;
        fn scene(&self) -> Option<Scene>;
        fn actors(&self) -> Vec<ActorView>;
    }
}

/// The kit's own bot or mirror, for the match inside an [`Extended`].
struct Inner<T>(T);

impl<G: FighterGame> Bot<Extended<G>> for Inner<Box<dyn Bot<Fighter>>> {
    fn input(&mut self, game: &Extended<G>) -> u16 {
        self.0.input(game)
    }
}

impl<G: FighterGame> Mirror<Extended<G>> for Inner<Reflection> {
    fn setup(&self, kit: &Kit, setup: &Setup) -> Setup {
        self.0.setup(kit, setup)
    }

    fn inputs(&self, inputs: &mut [u16]) {
        self.0.inputs(inputs);
    }

    fn compare(&self, game: &Extended<G>, mirrored: &Extended<G>) -> Result<(), String> {
        self.0.compare(game, mirrored)
    }
}
