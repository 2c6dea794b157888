//! One tick of a fight.
//!
//! No rule may favour a slot. Each phase reads both bodies before it changes either, and whatever
//! runs content, which can be made to depend on order, takes the fighters in the order that was
//! drawn by lot for the match.

mod contact;
mod control;
mod impact;
mod motion;
mod projectile;
mod round;

use hitstop_core::{ActorId, Context, CueParams, EffectHandle, EffectId, Num, Tag, Vec2, World};

use self::contact::Contact;
use crate::boxes::Pose;
use crate::game::Seats;
use crate::input::{self, STICK};
use crate::kit::{Character, Compiled, Move};
use crate::state::{BodyState, MAX_PROJECTILES, RoundState};
use crate::{FightEvent, RoundPhase};

/// A tick's output and working memory, which outlive it only to be reused.
#[derive(Debug)]
pub(crate) struct Buffers {
    pub(crate) events: Vec<FightEvent>,
    /// How many of the world's events are in `events`.
    copied: usize,
    contacts: Vec<Contact>,
    effects: Vec<EffectHandle>,
}

impl Buffers {
    pub(crate) fn new() -> Self {
        Self {
            events: Vec::with_capacity(512),
            copied: 0,
            contacts: Vec::with_capacity(2 * (MAX_PROJECTILES + 1)),
            effects: Vec::with_capacity(64),
        }
    }

    pub(crate) fn clear(&mut self) {
        self.events.clear();
        self.copied = 0;
    }
}

/// A fight while it changes. A `side` is a player's slot, and `1 - side` is the other's.
pub(crate) struct Tick<'a> {
    kit: &'a Compiled,
    seats: &'a Seats,
    characters: [&'a Character; 2],
    world: &'a mut World,
    buffers: &'a mut Buffers,
    /// Copies, which `commit` writes back.
    bodies: [BodyState; 2],
    round: RoundState,
}

/// Notes whose clock will stand still, and runs the ability system up to its input phase.
pub(crate) fn begin(kit: &Compiled, seats: &Seats, world: &mut World) {
    let mut paused = false;
    for actor in seats.actors {
        let frozen = world.is_frozen(actor);
        paused |= frozen && world.has_tag(actor, kit.ids.super_frozen);
        if let Some(body) = world.data_mut(kit.body, actor) {
            body.frozen = frozen.into();
        }
    }
    world.world_data_mut(kit.round).paused = paused.into();
    world.advance();
}

impl<'a> Tick<'a> {
    pub(crate) fn new(
        kit: &'a Compiled,
        seats: &'a Seats,
        world: &'a mut World,
        buffers: &'a mut Buffers,
    ) -> Self {
        let body = |side: usize| world.data(kit.body, seats.actors[side]).copied();
        Self {
            characters: seats.characters.map(|place| &kit.characters[place]),
            bodies: [body(0).unwrap_or_default(), body(1).unwrap_or_default()],
            round: *world.world_data(kit.round),
            kit,
            seats,
            world,
            buffers,
        }
    }

    /// Runs the rest of the tick that [`begin`] started.
    pub(crate) fn finish(&mut self, inputs: [u16; 2]) {
        if self.round.phase() == RoundPhase::Over {
            return;
        }
        self.start_round_if_due();
        let fighting = self.round.phase() == RoundPhase::Fight;
        let used = STICK | (input::button(self.kit.settings.buttons.len()).wrapping_sub(1) & 0xfff);
        for (side, input) in inputs.into_iter().enumerate() {
            let heard = self.characters[side].heard_edges;
            self.bodies[side].input.record(input & used, heard, &self.kit.settings);
        }
        for side in self.seats.order {
            self.follow_move(side);
            if !self.bodies[side].is_frozen() {
                self.control(side, fighting);
                self.bodies[side].input.drain();
            }
        }
        self.move_bodies();
        if fighting {
            self.move_projectiles();
            self.resolve_contacts();
        }
        self.judge_round();
    }

    pub(crate) fn commit(&mut self) {
        for (actor, body) in self.seats.actors.into_iter().zip(&self.bodies) {
            if let Some(kept) = self.world.data_mut(self.kit.body, actor) {
                *kept = *body;
            }
        }
        *self.world.world_data_mut(self.kit.round) = self.round;
        self.copy_events();
    }

    fn emit(&mut self, event: FightEvent) {
        self.copy_events();
        self.buffers.events.push(event);
    }

    fn copy_events(&mut self) {
        let new = &self.world.events()[self.buffers.copied..];
        self.buffers.events.extend(new.iter().copied().map(FightEvent::World));
        self.buffers.copied += new.len();
    }

    fn actor(&self, side: usize) -> ActorId {
        self.seats.actors[side]
    }

    fn pose(&self, side: usize) -> Pose<'_> {
        Pose { character: self.characters[side], body: &self.bodies[side] }
    }

    fn current_move(&self, side: usize) -> Option<&'a Move> {
        self.characters[side].numbered(self.bodies[side].move_number)
    }

    fn has(&self, side: usize, tag: Tag) -> bool {
        self.world.has_tag(self.actor(side), tag)
    }

    /// Applies one of the kit's lasting effects for so many ticks, if that is any.
    fn apply_for(&mut self, effect: EffectId, source: usize, target: usize, ticks: u32) {
        if ticks > 0 {
            let spec = self.world.spec(effect, self.actor(source)).with_duration(ticks);
            _ = self.world.apply(&spec, self.actor(target));
        }
    }

    /// Raises a cue on `target`, from the other side, with a normal that points at that side.
    fn cue(&mut self, tag: Tag, target: usize, point: Vec2, magnitude: Num) {
        let normal = Vec2::new(i32::from(self.bodies[target].toward), 0);
        let cue = (CueParams::new(tag).with_source(self.actor(1 - target)))
            .with_magnitude(magnitude)
            .with_context(Context::new().with_hit(point, normal));
        self.world.cue(self.actor(target), cue);
    }

    fn chest(&self, side: usize) -> Vec2 {
        let frame = self.pose(side).frame_box();
        (frame.min + frame.max) * crate::boxes::HALF
    }
}
