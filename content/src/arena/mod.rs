//! The plain arena: a game without a map, in which any content can be recorded, played over the
//! network and fuzzed.
//!
//! `[game] players` names the actors, and input bits start their abilities. A game that needs some
//! Rust implements [`ArenaGame`], and is then the [`Simulation`](hitstop_core::Simulation)
//! `Arena<ItsGame>`.
//!
//! ```
//! use hitstop_content::arena::Arena;
//! use hitstop_core::{Setup, Simulation};
//!
//! let rules = <Arena>::load(&<Arena>::default_content())?;
//! let mut duel = <Arena>::new(&rules, &Setup::new(7))?;
//! duel.step(&[0b01, 0]); // Player 1 casts a fireball.
//! let (mana, caster) = (duel.world().rules().attribute("Mana").unwrap(), duel.seats()[0].actor());
//! assert_eq!(duel.world().current(caster, mana), 80.into());
//! # Ok::<(), hitstop_core::BuildError>(())
//! ```

mod input;
mod rules;
mod simulation;

use hitstop_core::{
    AbilityId, Activation, ActorId, Content, Num, Outcome, Player, RulesBuilder, Spawn, TemplateId,
    World,
};

use self::input::{ABILITY_BITS, Command};
pub use self::rules::{ArenaRules, ArenaSettings, ArenaTables};
pub use self::simulation::ArenaSnapshot;

/// What a game adds to the arena. Its value is part of the rules and never changes: it holds the
/// keys that [`register`](Self::register) got, and the world holds all state.
pub trait ArenaGame: Sized + Send + Sync + 'static {
    /// The name in its replays and handshakes.
    const NAME: &'static str;
    /// Raise it when the game's Rust changes how it plays.
    const VERSION: u32 = 1;

    /// Registers the game's executions, steps and data.
    fn register(builder: &mut RulesBuilder) -> Self;

    /// The content to use when none is given.
    fn default_content() -> Content {
        Content::new()
    }

    /// Whom an ability is for, when the input names nobody. `None` gives the next foe who is in.
    fn target(&self, _arena: &Arena<Self>, _seat: &Seat, _ability: AbilityId) -> Option<ActorId> {
        None
    }

    /// The game's own step, after input.
    fn step(&self, _world: &mut World, _seats: &[Seat]) {}

    /// A result of the game's own, which comes before the arena's. It must follow from the state.
    fn outcome(&self, _arena: &Arena<Self>) -> Option<Outcome> {
        None
    }
}

/// The arena with no Rust added. Its default content is a small duel, which `hitstop new` writes.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Plain;

impl ArenaGame for Plain {
    const NAME: &'static str = "arena";

    fn register(_: &mut RulesBuilder) -> Self {
        Self
    }

    fn default_content() -> Content {
        Content::new()
            .with_file("game.toml", include_str!("starter/game.toml"))
            .with_file("levels.csv", include_str!("starter/levels.csv"))
            .with_file("scenarios.toml", include_str!("starter/scenarios.toml"))
    }
}

/// A match in the arena.
pub struct Arena<G = Plain> {
    rules: ArenaRules<G>,
    world: World,
    seats: Vec<Seat>,
    round_start_tick: u32,
    endless: bool,
}

/// A place in the arena, for a player or an enemy.
#[derive(Clone, Copy, Debug)]
pub struct Seat {
    player: Option<Player>,
    template: TemplateId,
    actor: ActorId,
    /// The ability bits that are down.
    held: u32,
}

impl Seat {
    /// Whose it is; `None` for an enemy's.
    pub fn player(&self) -> Option<Player> {
        self.player
    }

    /// Who is in it for this round.
    pub fn actor(&self) -> ActorId {
        self.actor
    }
}

impl<G: ArenaGame> Arena<G> {
    /// The actors and everything on them.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The players' seats in order, then the enemies'.
    pub fn seats(&self) -> &[Seat] {
        &self.seats
    }

    /// Whether a seat's actor is there and has life left.
    pub fn is_in(&self, seat: &Seat) -> bool {
        self.world.template(seat.actor).is_some()
            && self.life(seat).is_none_or(|life| life > Num::ZERO)
    }

    fn life(&self, seat: &Seat) -> Option<Num> {
        let life = self.rules.0.life.filter(|&life| self.world.has_attribute(seat.actor, life))?;
        Some(self.world.current(seat.actor, life))
    }

    fn is_ally(&self, seat: &Seat, other: &Seat) -> bool {
        if self.rules.0.enemies.is_empty() {
            seat.player == other.player
        } else {
            seat.player.is_some() == other.player.is_some()
        }
    }

    /// Whether `other` is against `seat` and still in.
    fn is_foe(&self, seat: &Seat, other: &Seat) -> bool {
        !self.is_ally(seat, other) && self.is_in(other)
    }

    fn start_round(&mut self) {
        self.seats.iter().for_each(|seat| self.world.despawn(seat.actor));
        for seat in &mut self.seats {
            let spawn = Spawn::new(seat.template);
            let spawn = seat.player.map_or(spawn, |player| spawn.with_player(player));
            (seat.actor, seat.held) = (self.world.spawn(spawn).unwrap_or_default(), 0);
        }
        self.round_start_tick = self.world.tick();
    }

    fn tick(&mut self, inputs: &[u64]) {
        let is_over = self.result().is_some();
        if is_over && !self.endless {
            return self.world.rest();
        }
        self.world.advance();
        if is_over {
            self.start_round();
        }
        // Whoever is in as input starts gets to act, so that two last blows both land.
        let acting = self
            .seats
            .iter()
            .rev()
            .fold(0u64, |bits, seat| bits << 1 | u64::from(self.is_in(seat)));
        for index in 0..self.seats.len() {
            let seat = self.seats[index];
            let command = match seat.player {
                _ if acting >> index & 1 == 0 => Command::default(),
                Some(player) => Command(inputs.get(player.index()).copied().unwrap_or(0)),
                None => {
                    let rng = self.world.random(seat.actor);
                    self.enemy_command(&seat, rng)
                }
            };
            self.obey(index, command);
        }
        self.rules.0.game.step(&mut self.world, &self.seats);
    }

    fn obey(&mut self, index: usize, command: Command) {
        let Seat { actor, held, .. } = self.seats[index];
        // Bit by bit, since each ability may have a target of its own.
        for bit in (0..ABILITY_BITS).filter(|bit| (held ^ command.abilities()) >> bit & 1 == 1) {
            let activation = Activation::new().with_target(self.target(index, command, Some(bit)));
            self.seats[index].held ^= 1 << bit;
            self.world.input(actor, self.seats[index].held.into(), &activation);
        }
        if command.confirms() {
            self.world.confirm_targets(actor);
        } else if command.cancels() {
            self.world.cancel_targets(actor);
        }
        if self.rules.0.is_sandbox
            && let Some(effect) = command.effect(self.world.rules())
        {
            // A refusal is an event, like any other.
            let _ = self.world.apply_effect(effect, actor, self.target(index, command, None));
        }
    }

    fn target(&self, index: usize, command: Command, bit: Option<u8>) -> ActorId {
        let (seat, compiled) = (&self.seats[index], &self.rules.0);
        let chosen_by_game = || {
            let bindings = &compiled.bindings[seat.template.index()];
            let &(_, ability) = bindings.iter().find(|&&(bound, _)| Some(bound) == bit)?;
            compiled.game.target(self, seat, ability)
        };
        let next_foe = || {
            let mut others = self.seats[index..].iter().chain(&self.seats[..index]);
            let first_opponent = others.clone().find(|other| !self.is_ally(seat, other));
            others.find(|other| self.is_foe(seat, other)).or(first_opponent).unwrap_or(seat).actor
        };
        command
            .target(&self.seats)
            .map(Seat::actor)
            .or_else(chosen_by_game)
            .unwrap_or_else(next_foe)
    }

    /// How the round has ended, if it has.
    fn result(&self) -> Option<Outcome> {
        self.rules.0.game.outcome(self).or_else(|| self.knockout()).or_else(|| self.time_out())
    }

    fn knockout(&self) -> Option<Outcome> {
        let Some(survivor) = self.seats.iter().find(|seat| self.is_in(seat)) else {
            return Some(Outcome::new([], "KO"));
        };
        let has_won =
            self.seats.len() > 1 && !self.seats.iter().any(|seat| self.is_foe(survivor, seat));
        let team = self.seats.iter().filter(|seat| self.is_ally(survivor, seat));
        has_won.then(|| Outcome::new(team.filter_map(Seat::player), "KO"))
    }

    /// Time favours whoever alone has the most life, and never a team against enemies.
    fn time_out(&self) -> Option<Outcome> {
        (self.ticks_left() == 0).then(|| {
            let most = self.seats.iter().filter_map(|seat| self.life(seat)).max();
            let mut leaders =
                self.seats.iter().filter(|seat| most.is_some() && self.life(seat) == most);
            let leader = leaders
                .next()
                .filter(|_| leaders.next().is_none() && self.rules.0.enemies.is_empty());
            Outcome::new(leader.and_then(Seat::player), "time")
        })
    }

    fn ticks_left(&self) -> u32 {
        self.rules
            .0
            .round_ticks
            .saturating_sub(self.world.tick().saturating_sub(self.round_start_tick))
    }
}
