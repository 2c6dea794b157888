//! Reading and moving bodies from code that sees only the world: formulas, steps and a game's Rust.

use hitstop_core::{AbilityId, ActorId, AttributeId, Num, Vec2, World};

use crate::state::{BodyState, Grip, Keys, Role, RoundPhase, State, StunTags, along, direction};

/// Far inside the range of `Num`, so that no sum of lengths saturates.
pub(crate) const MAX_LENGTH: Num = Num::whole(1_000_000);

/// The key to the bodies in a match's [`World`], for a [`FighterGame`](crate::FighterGame)'s code.
///
/// Every `x` is forward for the body that it is about, so nothing here can tell left from right. An
/// actor that is not on the stage reads as 0, and cannot be moved.
#[derive(Clone, Copy, Debug)]
pub struct Bodies(pub(crate) Keys);

impl Bodies {
    /// The fighter that the actor's opponent controls.
    pub fn opponent(self, world: &World, actor: ActorId) -> ActorId {
        let side = world.data(self.0.body, actor).map_or(0, BodyState::side);
        world.world_data(self.0.surroundings).points[1 - side]
    }

    /// Where `other`'s feet are from the actor's.
    pub fn offset(self, world: &World, actor: ActorId, other: ActorId) -> Vec2 {
        let both = self.get(world, actor).zip(self.get(world, other));
        both.map_or(Vec2::ZERO, |(own, other)| forward(own, other.position - own.position))
    }

    /// How far its feet are above the floor.
    pub fn height(self, world: &World, actor: ActorId) -> Num {
        self.get(world, actor).map_or(Num::ZERO, |body| body.position.y)
    }

    /// How far it can go back before the wall stops it.
    pub fn to_wall(self, world: &World, actor: ActorId) -> Num {
        let wall = world.world_data(self.0.surroundings).wall;
        self.get(world, actor).map_or(Num::ZERO, |body| wall + along(body.facing, body.position.x))
    }

    /// Its travel in a tick, without pushback.
    pub fn velocity(self, world: &World, actor: ActorId) -> Vec2 {
        self.get(world, actor).map_or(Vec2::ZERO, |body| forward(body, body.velocity))
    }

    /// Its player's [input](crate::input), in which right is forward.
    pub fn input(self, world: &World, actor: ActorId) -> u16 {
        self.get(world, actor).map_or(0, |body| body.input.held(body.facing))
    }

    /// Sets its velocity.
    pub fn set_velocity(self, world: &mut World, actor: ActorId, velocity: Vec2) {
        if let Some(body) = self.get_mut(world, actor) {
            (body.velocity, body.more.steered) = (forward(body, bounded(velocity)), 1);
        }
    }

    /// Puts it at an offset from where it is. The floor stops it at once; the walls, the greatest
    /// distance and the other fighter's pushbox do so before the tick ends.
    pub fn shift(self, world: &mut World, actor: ActorId, offset: Vec2) {
        if let Some(body) = self.get_mut(world, actor) {
            body.position += forward(body, bounded(offset));
            (body.position.y, body.more.moved) = (body.position.y.max(Num::ZERO), 1);
        }
    }

    /// Turns it round.
    pub fn turn(self, world: &mut World, actor: ActorId) {
        if let Some(body) = self.get_mut(world, actor) {
            (body.facing, body.more.moved) = (-body.facing, 1);
        }
    }

    /// Turns it towards its opponent.
    pub fn face(self, world: &mut World, actor: ActorId) {
        let other = self.get(world, self.opponent(world, actor)).map(|other| other.position.x);
        if let Some((body, other)) = self.get_mut(world, actor).zip(other) {
            (body.facing, body.more.moved) = (direction(body.position.x, other, body.toward), 1);
        }
    }

    /// Gives `other` pushback away from the actor, in place of any that either has.
    pub(crate) fn push(self, world: &mut World, [actor, other]: [ActorId; 2], speed: Num) {
        let Some(own) = self.get_mut(world, actor) else { return };
        (own.pushback, own.returns_pushback) = (Num::ZERO, 0);
        let (from, toward) = (own.position.x, own.toward);
        if let Some(body) = self.get_mut(world, other) {
            let away = direction(from, body.position.x, toward);
            body.pushback = along(away, speed.clamp(-MAX_LENGTH, MAX_LENGTH));
            body.returns_pushback = 0;
        }
    }

    /// A body's state for whoever looks on, to whom one without health is out at once.
    pub(crate) fn shown_state(
        self,
        world: &World,
        actor: ActorId,
        tags: &StunTags,
        health: AttributeId,
    ) -> State {
        let Some(body) = self.get(world, actor) else { return State::Away };
        if world.current(actor, health) <= Num::ZERO
            && world.world_data(self.0.surroundings).revives == 0
        {
            return State::KnockedOut;
        }
        let thrower = self.get(world, self.opponent(world, actor));
        let grabbed = body.role() == Role::Point && thrower.is_some_and(|it| it.grab_ticks > 0);
        State::of(body, tags.read(world, actor), grabbed)
    }

    /// Holds `victim` while `ability` runs, and takes it to `goal` in so many ticks.
    pub(crate) fn carry(
        self,
        world: &mut World,
        [actor, victim]: [ActorId; 2],
        ability: AbilityId,
        goal: Vec2,
        ticks: u16,
    ) {
        let (offset, goal) = (self.offset(world, actor, victim), bounded(goal));
        let offset = if ticks == 0 { goal } else { offset };
        self.release(world, actor);
        if let Some(body) = self.get_mut(world, actor) {
            body.more.gripping = 1;
            world.add_record(self.0.grips, actor, Grip { offset, goal, victim, ability, ticks });
        }
    }

    pub(crate) fn release(self, world: &mut World, actor: ActorId) {
        let held = world.records(self.0.grips, actor).next().map(|(handle, _)| handle);
        held.map(|handle| world.remove_record(self.0.grips, handle));
    }

    /// Makes a spawned body go as the tick ends.
    pub(crate) fn dismiss(self, world: &mut World, actor: ActorId) {
        if let Some(body) = self.get_mut(world, actor).filter(|body| body.role() == Role::Spawned) {
            body.more.leaving = 1;
        }
    }

    /// The body of an actor that is on the stage. One that the kit did not make faces nowhere.
    pub(crate) fn get(self, world: &World, actor: ActorId) -> Option<&BodyState> {
        world.data(self.0.body, actor).filter(|body| !body.is_away() && body.facing != 0)
    }

    fn get_mut(self, world: &mut World, actor: ActorId) -> Option<&mut BodyState> {
        let is_over = world.world_data(self.0.round).phase() == RoundPhase::Over;
        self.get(world, actor).filter(|_| !is_over)?;
        world.data_mut(self.0.body, actor)
    }
}

/// Turns a vector of the stage into one that is relative to a body's facing, or back again.
pub(crate) fn forward(body: &BodyState, vector: Vec2) -> Vec2 {
    Vec2 { x: along(body.facing, vector.x), y: vector.y }
}

pub(crate) fn bounded(vector: Vec2) -> Vec2 {
    let [x, y] = [vector.x, vector.y].map(|part| part.clamp(-MAX_LENGTH, MAX_LENGTH));
    Vec2 { x, y }
}
