//! What is read from a match, in buffers that are used again.

use hitstop_core::{self as core, ActorId, World};
use hitstop_rollback as rollback;

use crate::Exposed;
use crate::observed::Observed;
use crate::records::{
    self, ActiveEffect, Actor, AttributeValue, Body, Cue, CueAction, CuePhase, GameEvent,
    GrantedAbility, Member, Point, Round, Shape, Status, TagCount, number,
};

/// What to draw and sound. Online it is a prediction, but for the events and the outcome.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Frame {
    /// Where the match stands.
    pub status: Status,
    /// Where its round stands.
    pub round: Round,
    /// Everything to draw. In the fighter, the first two are those that the players control.
    pub bodies: Vec<Body>,
    /// The members of teams who are off the stage.
    pub bench: Vec<Body>,
    /// The bodies' boxes.
    pub shapes: Vec<Shape>,
    /// Every actor. Its [`Sheet`] is read apart, since most frames need few.
    pub actors: Vec<Actor>,
    /// What to start, stop or keep since the last frame, in order.
    pub cues: Vec<Cue>,
    /// What has happened since the last frame. A session reports it once it is final.
    pub events: Vec<GameEvent>,
    /// The machines on an online session's connection, from the host on.
    pub members: Vec<Member>,
    /// The tick that the last [`follow`](Self::follow) saw, and where its bodies were.
    followed: (u64, Vec<Body>),
}

impl Frame {
    pub(crate) fn begin(&mut self) {
        self.cues.clear();
        self.events.clear();
    }

    /// Shows a state that has been played to, from the one shown before.
    pub(crate) fn follow<G: Exposed>(&mut self, game: &Observed<G>) {
        self.cut_to(game);
        let (trail, (tick, then)) = (&game.trail, &mut self.followed);
        let last_tick = trail.bodies(trail.now().wrapping_sub(1));
        for (place, body) in self.bodies.iter_mut().enumerate() {
            let position = |bodies| position_of(body.id, place, bodies);
            body.previous = position(last_tick).unwrap_or(body.position);
            if let Some((mended, drawn)) = position(trail.bodies(*tick)).zip(position(then)) {
                body.correction = Point { x: mended.x - drawn.x, y: mended.y - drawn.y };
            }
        }
        *tick = trail.now();
        then.clone_from(&self.bodies);
    }

    /// Shows a state that has been jumped to, in which nothing is on its way from anywhere.
    pub(crate) fn cut_to<G: Exposed>(&mut self, Observed { inner, trail, .. }: &Observed<G>) {
        self.round = inner.round();
        self.bodies.clear();
        let still =
            |body: &Body| Body { previous: body.position, correction: Point::default(), ..*body };
        self.bodies.extend(trail.bodies(trail.now()).iter().map(still));
        self.bench.clear();
        inner.bench(&mut self.bench);
        self.shapes.clear();
        inner.shapes(&mut self.shapes);
        self.actors.clear();
        if let Some(world) = inner.world() {
            self.actors.extend(world.actors().map(|actor| Actor {
                id: actor.serial(),
                template_id: world.template(actor).map_or(-1, |template| template.index() as i32),
                player: records::player(world.player(actor)),
            }));
        }
    }

    /// Shows no state, as between two matches.
    pub(crate) fn empty_stage(&mut self) {
        self.round = Round::default();
        self.bodies.clear();
        self.bench.clear();
        self.shapes.clear();
        self.actors.clear();
        self.forget_positions();
    }

    /// Makes the next [`follow`](Self::follow) report no correction.
    pub(crate) fn forget_positions(&mut self) {
        self.followed.1.clear();
    }

    pub(crate) fn add_events<G: Exposed>(&mut self, frame: u32, events: &[G::Event]) {
        let records = events.iter().filter_map(G::event);
        self.events.extend(records.map(|event| GameEvent { frame, ..event }));
    }
}

/// A body mostly keeps its place in the list, which spares a crowd the search.
fn position_of(id: u64, likely_place: usize, bodies: &[Body]) -> Option<Point> {
    let mut candidates = bodies.get(likely_place).into_iter().chain(bodies);
    candidates.find(|body| body.id == id).map(|body| body.position)
}

impl Cue {
    pub(crate) fn played(id: u32, frame: u32, cue: &core::Cue) -> Self {
        Self {
            id,
            action: CueAction::Play,
            phase: match cue.phase {
                core::CuePhase::Executed => CuePhase::Executed,
                core::CuePhase::Active => CuePhase::Active,
                core::CuePhase::WhileActive => CuePhase::WhileActive,
                core::CuePhase::Removed => CuePhase::Removed,
            },
            tag: cue.tag.index() as i32,
            frame,
            age_ticks: 0,
            source: cue.source.map_or(0, ActorId::serial),
            target: cue.target.serial(),
            stacks: cue.stacks,
            level: number(cue.level),
            magnitude: number(cue.magnitude),
            normalized: number(cue.normalized),
            point: cue.context.point().into(),
            normal: cue.context.normal().into(),
        }
    }

    pub(crate) fn of_session(event: &rollback::CueEvent) -> Self {
        let action = match event.action {
            rollback::CueAction::Play => CueAction::Play,
            rollback::CueAction::Confirmed => CueAction::Confirmed,
            rollback::CueAction::Cancelled => CueAction::Cancelled,
        };
        let played = Self::played(event.id as u32, event.frame, &event.cue);
        Self { action, age_ticks: event.age_ticks, ..played }
    }
}

/// Everything on one actor. Keep one and [read](crate::Match::read_sheet) into it again.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Sheet {
    /// Its attributes, in id order.
    pub attributes: Vec<AttributeValue>,
    /// The exact tags that it holds.
    pub tags: Vec<TagCount>,
    /// Its effects, oldest first.
    pub effects: Vec<ActiveEffect>,
    /// Its abilities, with their cooldowns.
    pub abilities: Vec<GrantedAbility>,
}

impl Sheet {
    pub(crate) fn read(&mut self, world: &World, actor: ActorId) {
        let attributes = world.rules().attributes().filter(|&id| world.has_attribute(actor, id));
        self.attributes.clear();
        self.attributes.extend(attributes.map(|id| AttributeValue {
            attribute: id.index() as i32,
            current: number(world.current(actor, id)),
            base: number(world.base(actor, id)),
        }));
        self.tags.clear();
        self.tags.extend(
            world.tags(actor).map(|(id, count)| TagCount { tag: id.index() as i32, count }),
        );
        self.effects.clear();
        self.effects.extend(world.effects(actor).map(|info| ActiveEffect {
            effect: info.effect.index() as i32,
            source: info.source.serial(),
            stacks: info.stacks,
            remaining_ticks: records::ticks(info.remaining_ticks),
            duration_ticks: records::ticks(info.duration_ticks),
            inhibited: info.inhibited,
            level: number(info.level),
        }));
        self.abilities.clear();
        self.abilities.extend(world.abilities(actor).map(|(_, id)| {
            let cooldown = world.cooldown(actor, id);
            let (left, total) = cooldown.map_or((0, 0), |it| (it.remaining_ticks, it.total_ticks));
            GrantedAbility {
                ability: id.index() as i32,
                active: world.is_active(actor, id),
                cooldown_ticks: records::ticks(Some(left)),
                cooldown_total_ticks: records::ticks(Some(total)),
            }
        }));
    }
}
