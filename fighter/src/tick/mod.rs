//! One tick of a fight.
//!
//! No rule may favour a slot. Each phase reads all bodies before it changes any, and whatever runs
//! content, which can be made to depend on order, takes the bodies in the order of their seats,
//! which was drawn by lot for the match.

mod contact;
mod control;
mod flight;
mod follow;
mod impact;
mod motion;
mod projectile;
mod round;
mod spawn;
mod start;
mod team;
mod throw;

use std::ops::Range;

use hitstop_core::extend::{Data, Pool};
use hitstop_core::{
    AbilityId, Activation, ActorId, Context, CueParams, EffectHandle, EffectId, Fix, GameplayEvent,
    Num, RecordHandle, Tag, Vec2, World,
};

use self::contact::Contact;
use self::projectile::Flying;
pub(crate) use self::projectile::Spent;
use crate::FightEvent;
use crate::boxes::{HALF, Pose};
use crate::event::Signal;
use crate::input::{self, STICK};
use crate::kit::{Character, Compiled, Move};
use crate::seats::Seats;
use crate::state::{BodyState, MAX_PROJECTILES, Role, RoundPhase, RoundState, State, Stuns};

/// A tick's output and working memory, which outlive it only to be reused.
#[derive(Debug)]
pub(crate) struct Buffers {
    pub(crate) events: Vec<FightEvent>,
    /// The projectiles that this tick used up.
    pub(crate) spent: Vec<Spent>,
    /// How many of the world's events are in `events`.
    copied: usize,
    contacts: Vec<Contact>,
    /// Each projectile, and where it has met one of the other side's.
    clashing: Vec<(Flying, Option<Vec2>)>,
    effects: Vec<EffectHandle>,
    abilities: Vec<AbilityId>,
    /// By seat, whether its move has spawned, ordered or called in this tick.
    acted: Vec<bool>,
}

impl Buffers {
    pub(crate) fn new(seats: usize) -> Self {
        let attacks = seats * (MAX_PROJECTILES + 1);
        Self {
            events: Vec::with_capacity(512),
            spent: Vec::with_capacity(attacks),
            copied: 0,
            contacts: Vec::with_capacity(attacks),
            clashing: Vec::with_capacity(attacks),
            effects: Vec::with_capacity(64),
            abilities: Vec::with_capacity(64),
            acted: vec![false; seats],
        }
    }

    pub(crate) fn clear(&mut self) {
        self.events.clear();
        self.spent.clear();
        self.copied = 0;
    }
}

/// A fight while it changes. A `seat` is a place in [`Seats::all`], and a `side` is a player's slot.
pub(crate) struct Tick<'a> {
    kit: &'a Compiled,
    seats: &'a Seats,
    /// Whatever may run content goes through [`run`](Self::run).
    world: &'a mut World,
    buffers: &'a mut Buffers,
    /// Copies by seat, which `write_back` writes back.
    bodies: &'a mut [BodyState],
    round: RoundState,
    /// By side, the seat of the fighter that the player controls.
    points: [usize; 2],
    /// Whether content has run since the bodies last followed their moves.
    ran: bool,
}

/// Notes whose clock will stand still, and runs the ability system up to its input phase.
pub(crate) fn begin(kit: &Compiled, seats: &Seats, world: &mut World) {
    let (mut paused, key) = (false, kit.keys.body);
    for actor in seats.all.iter().map(|seat| seat.actor) {
        let Some(body) = world.data(key, actor).filter(|body| !body.is_away()) else { continue };
        let frozen = world.is_frozen(actor);
        paused |= frozen && world.has_tag(actor, kit.ids.super_frozen);
        if body.frozen != u8::from(frozen)
            && let Some(body) = world.data_mut(key, actor)
        {
            body.frozen = frozen.into();
        }
    }
    world.world_data_mut(kit.keys.round).paused = paused.into();
    world.advance();
}

impl<'a> Tick<'a> {
    /// `bodies` has room for one for each seat.
    #[inline]
    pub(crate) fn new(
        (kit, seats): (&'a Compiled, &'a Seats),
        world: &'a mut World,
        buffers: &'a mut Buffers,
        bodies: &'a mut [BodyState],
    ) -> Self {
        let round = *world.world_data(kit.keys.round);
        let mut tick =
            Self { kit, seats, world, buffers, bodies, round, points: [0; 2], ran: false };
        tick.fetch();
        tick.points = [0, 1].map(|side| seats.point(side, |seat| Some(tick.bodies[seat].role())));
        tick
    }

    /// Runs the rest of the tick that [`begin`] started.
    pub(crate) fn finish(&mut self, inputs: [u16; 2]) {
        if self.round.phase() == RoundPhase::Over {
            return self.show_states();
        }
        self.start_round_if_due();
        let fighting = self.round.phase() == RoundPhase::Fight;
        self.take_inputs(inputs, fighting);
        for seat in self.all() {
            if !self.bodies[seat].is_away() {
                self.follow_move(seat);
                if !self.bodies[seat].is_frozen() {
                    self.control(seat, fighting);
                    self.bodies[seat].input.drain();
                }
            }
        }
        if fighting && self.has_company() {
            self.call_others();
        }
        self.catch_up();
        self.move_bodies();
        if fighting {
            if self.catch_up() {
                self.separate();
            }
            self.move_projectiles();
            self.resolve_contacts();
        }
        if let Some(extension) = &self.kit.extension {
            let fighters = self.seats.order.map(|side| self.actor(self.points[side]));
            self.run(|world| extension.step(world, fighters));
        }
        if self.has_company() {
            self.retire_others();
        }
        self.judge_round();
        if self.catch_up() || self.bodies.iter().any(|body| body.more.moved != 0) {
            self.separate();
        }
        self.show_states();
    }

    pub(crate) fn write_back(&mut self) {
        self.publish();
        self.copy_events();
    }

    fn take_inputs(&mut self, inputs: [u16; 2], fighting: bool) {
        let settings = &self.kit.settings;
        let used = STICK | (input::button(settings.buttons.len()).wrapping_sub(1) & 0xfff);
        let listens = self.kit.bound_inputs != 0;
        for seat in self.all() {
            if self.bodies[seat].is_away() {
                continue;
            }
            let heard = if self.obeys(seat) { self.character(seat).heard_edges } else { 0 };
            let body = &mut self.bodies[seat];
            let earlier = if listens { body.input.held(body.facing) } else { 0 };
            body.input.record(inputs[body.side()] & used, heard, settings);
            if listens {
                self.press_abilities(seat, earlier, fighting);
            }
        }
    }

    /// Counts the frames of each body's state, for the renderer.
    fn show_states(&mut self) {
        let encodes = self.kit.has(Fix::StateFramesAreSaved).into();
        let is_decided = matches!(self.round.phase(), RoundPhase::Outro | RoundPhase::Over);
        for seat in self.all() {
            if self.bodies[seat].is_away() {
                continue;
            }
            let state = match is_decided && self.health(seat) <= Num::ZERO {
                true => State::KnockedOut,
                false => State::of(&self.bodies[seat], self.stuns(seat), self.is_grabbed(seat)),
            };
            let BodyState { more, frozen, .. } = &mut self.bodies[seat];
            let goes_on = more.shown_state == state as u8 && more.state_frame > 0;
            let counted =
                if goes_on { more.state_frame.saturating_add((*frozen == 0).into()) } else { 1 };
            (more.shown_state, more.state_frame) = (state as u8, counted);
            (more.encodes_state, more.steered) = (encodes, 0);
        }
    }

    /// Calls the ability system. Content that it runs sees the bodies as they are, and may move them.
    #[inline]
    fn run<T>(&mut self, call: impl FnOnce(&mut World) -> T) -> T {
        self.expose();
        let result = call(self.world);
        if self.kit.scripted {
            self.fetch();
        }
        self.ran = true;
        result
    }

    /// Lets the formulas that are about to be read see the bodies as they are.
    #[inline]
    fn expose(&mut self) {
        if self.kit.scripted {
            self.publish();
        }
    }

    /// A body that stays away is left alone, so that saving and hashing can skip its actor.
    fn publish(&mut self) {
        let key = self.kit.keys.body;
        for (seat, body) in self.seats.all.iter().zip(&*self.bodies) {
            if !(body.is_away() && self.world.data(key, seat.actor) == Some(body))
                && let Some(kept) = self.world.data_mut(key, seat.actor)
            {
                *kept = *body;
            }
        }
        *self.world.world_data_mut(self.kit.keys.round) = self.round;
    }

    fn fetch(&mut self) {
        for (seat, body) in self.seats.all.iter().zip(&mut *self.bodies) {
            if let Some(kept) = self.world.data(self.kit.keys.body, seat.actor) {
                *body = *kept;
            }
        }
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

    #[inline]
    fn all(&self) -> Range<usize> {
        0..self.bodies.len()
    }

    /// Whether the match can have any body but the two fighters.
    #[inline]
    fn has_company(&self) -> bool {
        self.bodies.len() > 2
    }

    #[inline]
    fn actor(&self, seat: usize) -> ActorId {
        self.seats.all[seat].actor
    }

    #[inline]
    fn character(&self, seat: usize) -> &'a Character {
        &self.kit.cast[self.seats.all[seat].character]
    }

    /// The seat of the fighter that the other player controls.
    #[inline]
    fn foe(&self, seat: usize) -> usize {
        self.points[1 - self.bodies[seat].side()]
    }

    #[inline]
    fn is_point(&self, seat: usize) -> bool {
        self.bodies[seat].role() == Role::Point
    }

    /// Whether its player's input reaches it.
    #[inline]
    fn obeys(&self, seat: usize) -> bool {
        self.is_point(seat) || self.character(seat).def.controlled
    }

    #[inline]
    fn pose(&self, seat: usize) -> Pose<'_> {
        Pose {
            character: self.character(seat),
            body: &self.bodies[seat],
            now: self.current_move(seat),
        }
    }

    #[inline]
    fn current_move(&self, seat: usize) -> Option<&'a Move> {
        self.kit.numbered(self.character(seat), self.bodies[seat].move_number)
    }

    #[inline]
    fn stuns(&self, seat: usize) -> Stuns {
        self.kit.stun_tags.read(self.world, self.actor(seat))
    }

    #[inline]
    fn is_grabbed(&self, seat: usize) -> bool {
        self.bodies[self.foe(seat)].grab_ticks > 0 && self.is_point(seat)
    }

    /// The state that decides what a body may do, and the stuns behind it.
    #[inline]
    fn status(&self, seat: usize) -> (State, Stuns) {
        let stuns = self.stuns(seat);
        let grabbed = self.is_grabbed(seat) && self.kit.has(Fix::StunnedBodiesDoNothing);
        (State::of(&self.bodies[seat], stuns, grabbed), stuns)
    }

    fn has(&self, seat: usize, tag: Tag) -> bool {
        self.world.has_tag(self.actor(seat), tag)
    }

    fn health(&self, seat: usize) -> Num {
        self.world.current(self.actor(seat), self.kit.ids.health)
    }

    /// How a body's abilities start: aimed at its foe.
    fn aim(&self, seat: usize) -> Activation {
        Activation::new().with_target(self.actor(self.foe(seat)))
    }

    /// A body's oldest record in a pool.
    fn first<T: Data>(&self, pool: Pool<T>, seat: usize) -> Option<(RecordHandle, T)> {
        self.world.records(pool, self.actor(seat)).next().map(|(handle, value)| (handle, *value))
    }

    fn empty<T: Data>(&mut self, pool: Pool<T>, seat: usize) {
        while let Some((handle, _)) = self.first(pool, seat) {
            self.world.remove_record(pool, handle);
        }
    }

    /// Applies one of the kit's lasting effects for so many ticks, if that is any.
    fn apply_for(&mut self, effect: EffectId, source: usize, target: usize, ticks: u32) {
        if ticks > 0 {
            self.apply(effect, [source, target], Some(ticks), None);
        }
    }

    /// Applies an effect from one seat to another, by default for its own duration.
    fn apply(
        &mut self,
        effect: EffectId,
        seats: [usize; 2],
        ticks: Option<u32>,
        context: Option<&Context>,
    ) {
        let [source, target] = seats.map(|seat| self.actor(seat));
        self.run(|world| {
            if ticks.is_none() && context.is_none() {
                _ = world.apply_effect(effect, source, target);
                return;
            }
            let spec = world.spec(effect, source);
            let spec = ticks.map_or(spec, |ticks| spec.with_duration(ticks));
            _ = world.apply(&context.map_or(spec, |context| spec.with_context(*context)), target);
        });
    }

    /// Raises a cue on `target`, from its foe, with a normal that points at that one.
    fn cue(&mut self, tag: Tag, target: usize, point: Vec2, magnitude: Num) {
        self.cue_of(tag, [self.foe(target), target], (point, magnitude), Context::new());
    }

    fn cue_of(
        &mut self,
        tag: Tag,
        seats: [usize; 2],
        (point, magnitude): (Vec2, Num),
        about: Context,
    ) {
        let normal = Vec2::new(i32::from(self.bodies[seats[1]].toward), 0);
        let cue = CueParams::new(tag).with_source(self.actor(seats[0])).with_magnitude(magnitude);
        self.world.cue(self.actor(seats[1]), cue.with_context(about.with_hit(point, normal)));
    }

    /// What a cue or an effect is told of the move behind it.
    fn about(&self, seat: usize, from: &Move) -> Context {
        if !self.kit.has(Fix::HitsHaveAContext) {
            return Context::new();
        }
        let (actor, owner) = (self.actor(seat), self.actor(self.seats.all[seat].owner));
        let context = Context::new().with_instigator(owner).with_causer(actor);
        context.with_ability(from.ability(), self.world.level(actor))
    }

    /// Sends one of the kit's gameplay events, if content listens for it.
    #[inline]
    fn signal(&mut self, signal: Signal, seat: usize, magnitude: Num) {
        if self.kit.extras.signals[signal as usize].is_some() {
            self.signal_of(signal, [self.foe(seat), seat], magnitude, Context::new());
        }
    }

    /// The same from another seat, which the abilities that it starts then have as their target.
    fn signal_of(&mut self, signal: Signal, seats: [usize; 2], magnitude: Num, context: Context) {
        if let Some(tag) = self.kit.extras.signals[signal as usize] {
            let [other, actor] = seats.map(|seat| self.actor(seat));
            let event = GameplayEvent::new(tag).with_source(other).with_target(other);
            self.run(|world| {
                world.send(actor, &event.with_magnitude(magnitude).with_context(context))
            });
        }
    }

    fn chest(&self, seat: usize) -> Vec2 {
        let frame = self.pose(seat).frame_box();
        (frame.min + frame.max) * HALF
    }
}
