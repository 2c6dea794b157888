//! The functions and the steps with which content sees and moves bodies.

use hitstop_core::extend::{Argument, Calculation, Hooks, Lookup, Operand, StepCall};
use hitstop_core::{ActorId, AttributeId, Fix, Num, RulesBuilder, Vec2, World};

use crate::bodies::Bodies;
use crate::def::{Connection, Tables};
use crate::input::{self, BACK, DOWN, FORWARD, UP};
use crate::state::{BodyState, State, StunTags, Surroundings};

/// What `holding` calls the directions.
pub(super) const DIRECTIONS: [(&str, u16); 4] =
    [("forward", FORWARD), ("back", BACK), ("up", UP), ("down", DOWN)];

type OfBody = fn(&BodyState) -> Num;
const OF_A_BODY: [(&str, OfBody); 5] = [
    ("airborne", |body| body.is_airborne().into()),
    ("crouching", |body| (body.crouching != 0).into()),
    ("frame", |body| u32::from(body.frame).into()),
    ("laps", |body| u32::from(body.more.laps).into()),
    ("has_hit", |body| body.has_connected(Connection::Hit).into()),
];

type OfActor = fn(Bodies, &World, ActorId) -> Num;
const OF_AN_ACTOR: [(&str, OfActor); 6] = [
    ("height", Bodies::height),
    ("to_wall", Bodies::to_wall),
    ("velocity_x", |bodies, world, actor| bodies.velocity(world, actor).x),
    ("velocity_y", |bodies, world, actor| bodies.velocity(world, actor).y),
    ("opponent_x", |bodies, world, actor| to_opponent(bodies, world, actor).x),
    ("opponent_y", |bodies, world, actor| to_opponent(bodies, world, actor).y),
];

type OfHit = fn(&Surroundings) -> Num;
const OF_THE_HIT: [(&str, OfHit); 4] = [
    ("listed", |hit| hit.listed),
    ("blocked", |hit| (hit.blocked != 0).into()),
    ("countered", |hit| (hit.countered != 0).into()),
    ("by_projectile", |hit| (hit.by_projectile != 0).into()),
];

/// Whether a word of a formula names a function that reads bodies.
pub(super) fn is_function(word: &str) -> bool {
    ["distance", "holding", "in_state", "bodies"].contains(&word)
        || OF_A_BODY.iter().any(|(name, _)| *name == word)
        || OF_AN_ACTOR.iter().any(|(name, _)| *name == word)
}

/// The function that a word names, if it is one that means something only in a hit's formulas.
pub(super) fn function_of_a_hit(word: &str) -> Option<&'static str> {
    OF_THE_HIT.iter().map(|(name, _)| *name).find(|name| *name == word)
}

pub(super) fn register(builder: &mut RulesBuilder, bodies: Bodies, tables: &Tables) {
    register_functions(builder, bodies);
    register_choices(builder, bodies, tables);
    register_steps(builder, bodies);
    if builder.plays_under().has(Fix::NoHealthIsAKnockout) {
        builder.hooks("Health", move |lookup| StaysOut(bodies, lookup.attribute("Health")));
    }
}

fn register_functions(builder: &mut RulesBuilder, bodies: Bodies) {
    for (name, read) in OF_A_BODY {
        builder.function(name, [Operand::Actor], move |_| {
            move |call: &Calculation<'_>| {
                bodies.get(call.world(), who(call)).map_or(Num::ZERO, read)
            }
        });
    }
    for (name, read) in OF_AN_ACTOR {
        builder.function(name, [Operand::Actor], move |_| {
            move |call: &Calculation<'_>| read(bodies, call.world(), who(call))
        });
    }
    for (name, read) in OF_THE_HIT {
        builder.function(name, [], move |_| {
            move |call: &Calculation<'_>| read(call.world().world_data(bodies.0.surroundings))
        });
    }
    builder.function("distance", [], move |_| move |call: &Calculation<'_>| distance(bodies, call));
}

/// The functions whose second argument is one of some names.
fn register_choices(builder: &mut RulesBuilder, bodies: Bodies, tables: &Tables) {
    let buttons = tables.fighter.buttons.iter().map(String::as_str).zip((0..).map(input::button));
    let (names, bits): (Vec<_>, Vec<_>) = buttons.chain(DIRECTIONS).unzip();
    builder.function("holding", [Operand::Actor, Operand::one_of("button", names)], move |_| {
        move |call: &Calculation<'_>| {
            (bodies.input(call.world(), who(call)) & bits[choice(call)] != 0).into()
        }
    });

    let states = Operand::one_of("state", State::ALL.iter().map(|state| state.word()));
    builder.function("in_state", [Operand::Actor, states], move |lookup| {
        let (tags, health) = (StunTags::new(|name| lookup.tag(name)), lookup.attribute("Health"));
        move |call: &Calculation<'_>| {
            let state = bodies.shown_state(call.world(), who(call), &tags, health);
            (state as usize == choice(call)).into()
        }
    });

    let names: Vec<_> = tables.body.keys().cloned().collect();
    builder.function("bodies", [Operand::Actor, Operand::one_of("body", &names)], move |lookup| {
        let templates: Vec<_> = names.iter().map(|name| lookup.template(name)).collect();
        move |call: &Calculation<'_>| {
            let (world, template) = (call.world(), Some(templates[choice(call)]));
            let side = world.data(bodies.0.body, who(call)).map(BodyState::side);
            let of_kind = world.actors().filter(|&actor| world.template(actor) == template);
            let own =
                of_kind.filter(|&actor| bodies.get(world, actor).map(BodyState::side) == side);
            (own.count() as u32).into()
        }
    });
}

fn who(call: &Calculation<'_>) -> ActorId {
    call.actor(0).unwrap_or_default()
}

fn choice(call: &Calculation<'_>) -> usize {
    call.argument(1).map_or(0, |place| place.to_i32() as usize)
}

fn to_opponent(bodies: Bodies, world: &World, actor: ActorId) -> Vec2 {
    bodies.offset(world, actor, bodies.opponent(world, actor))
}

/// Between the source and the target. Where those are not two bodies on the stage, the fighters
/// that the players control stand in.
fn distance(bodies: Bodies, call: &Calculation<'_>) -> Num {
    let (world, source, target) = (call.world(), call.source(), call.target());
    let is_there = |actor| bodies.get(world, actor).is_some();
    let [one, other] = match is_there(source) {
        true if is_there(target) && target != source => [source, target],
        true => [source, bodies.opponent(world, source)],
        false => world.world_data(bodies.0.surroundings).points,
    };
    bodies.offset(world, one, other).x.abs()
}

fn register_steps(builder: &mut RulesBuilder, bodies: Bodies) {
    builder.step("set_velocity", move |lookup| {
        let parts = Parts::new(lookup);
        move |call: &mut StepCall<'_>| {
            let owner = call.owner();
            let velocity = parts.over(call, bodies.velocity(call.world(), owner));
            bodies.set_velocity(call.world_mut(), owner, velocity);
        }
    });
    builder.step("set_position", move |lookup| {
        let parts = Parts::new(lookup);
        move |call: &mut StepCall<'_>| {
            let owner = call.owner();
            let here = Vec2 { x: Num::ZERO, y: bodies.height(call.world(), owner) };
            let offset = parts.over(call, here) - here;
            bodies.shift(call.world_mut(), owner, offset);
        }
    });
    builder.step("set_target_velocity", move |lookup| {
        let parts = Parts::new(lookup);
        move |call: &mut StepCall<'_>| {
            let (world, target) = (call.world(), call.target());
            let facing = |actor| bodies.get(world, actor).map(|body| body.facing);
            let sign = Num::from(if facing(call.owner()) == facing(target) { 1 } else { -1 });
            let turned = |vector: Vec2| Vec2 { x: vector.x * sign, y: vector.y };
            let velocity = turned(parts.over(call, turned(bodies.velocity(world, target))));
            bodies.set_velocity(call.world_mut(), target, velocity);
        }
    });
    builder.step("push", move |lookup| {
        let speed = lookup.argument("speed");
        move |call: &mut StepCall<'_>| {
            let (pair, speed) = ([call.owner(), call.target()], call.argument(speed));
            bodies.push(call.world_mut(), pair, speed);
        }
    });
    builder.step("carry", move |lookup| {
        let (parts, ticks) = (Parts::new(lookup), lookup.optional_argument("ticks", 0));
        move |call: &mut StepCall<'_>| {
            let (pair, ability) = ([call.owner(), call.target()], call.ability());
            let goal = parts.over(call, bodies.offset(call.world(), pair[0], pair[1]));
            let ticks = call.argument(ticks).to_i32().clamp(0, u16::MAX.into()) as u16;
            bodies.carry(call.world_mut(), pair, ability, goal, ticks);
        }
    });
    type Plain = fn(Bodies, &mut World, ActorId);
    let plain: [(&str, Plain); 4] = [
        ("turn", Bodies::turn),
        ("face", Bodies::face),
        ("release", Bodies::release),
        ("vanish", Bodies::dismiss),
    ];
    for (name, step) in plain {
        builder.step(name, move |_| {
            move |call: &mut StepCall<'_>| {
                let owner = call.owner();
                step(bodies, call.world_mut(), owner);
            }
        });
    }
}

/// A step's `x` and `y`, either of which may be left out.
#[derive(Clone, Copy)]
struct Parts([Argument; 2]);

impl Parts {
    /// Far below any length.
    const LEFT_OUT: Num = Num::whole(-2_000_000_000);

    fn new(lookup: &mut Lookup<'_>) -> Self {
        Self(["x", "y"].map(|name| lookup.optional_argument(name, Self::LEFT_OUT)))
    }

    fn over(self, call: &StepCall<'_>, usual: Vec2) -> Vec2 {
        let [x, y] = self.0.map(|part| Some(call.argument(part)).filter(|&v| v != Self::LEFT_OUT));
        Vec2 { x: x.unwrap_or(usual.x), y: y.unwrap_or(usual.y) }
    }
}

/// Keeps `Health` at 0 once it is there.
struct StaysOut(Bodies, AttributeId);

impl Hooks for StaysOut {
    fn before_base(&self, world: &World, actor: ActorId, value: Num) -> Num {
        let Self(bodies, health) = *self;
        let is_out = world.current(actor, health) <= Num::ZERO
            && world.world_data(bodies.0.surroundings).revives == 0;
        if is_out { value.min(Num::ZERO) } else { value }
    }
}
