//! Actors coming and going.

use crate::world::state::actors::Actors;
use crate::{ActorId, AttributeId, Fix, Num, Player, TemplateId, World};

/// How to make an actor.
#[derive(Clone, Copy, Debug)]
pub struct Spawn<'a> {
    pub(crate) template: TemplateId,
    pub(crate) player: Option<Player>,
    pub(crate) level: Option<Num>,
    pub(crate) stream: Option<u32>,
    pub(crate) initial: &'a [(AttributeId, Num)],
}

impl<'a> Spawn<'a> {
    /// The template as it is.
    pub fn new(template: TemplateId) -> Self {
        Self { template, player: None, level: None, stream: None, initial: &[] }
    }

    /// Says whom it stands for, which is then its name in reports.
    #[must_use]
    pub fn with_player(self, player: Player) -> Self {
        Self { player: Some(player), ..self }
    }

    /// Replaces the template's level.
    #[must_use]
    pub fn with_level(self, level: impl Into<Num>) -> Self {
        Self { level: Some(level.into()), ..self }
    }

    /// Chooses which of the seed's random streams it draws from; by default, its serial number's.
    #[must_use]
    pub fn with_stream(self, stream: u32) -> Self {
        Self { stream: Some(stream), ..self }
    }

    /// Replaces some of the template's base values. They are clamped, not scaled.
    #[must_use]
    pub fn with_initial(self, initial: &'a [(AttributeId, Num)]) -> Self {
        Self { initial, ..self }
    }
}

impl From<TemplateId> for Spawn<'_> {
    fn from(template: TemplateId) -> Self {
        Self::new(template)
    }
}

impl World {
    /// Makes an actor with its template's attributes, then its tags, abilities and effects, unless
    /// there is no room.
    pub fn spawn<'a>(&mut self, spawn: impl Into<Spawn<'a>>) -> Option<ActorId> {
        let spawn = spawn.into();
        let rules = &self.rules.0;
        if rules.names.behaviour.has(Fix::RoomForTheLiving)
            && self.actors.len() >= Actors::most(rules)
            && !self.is_in_call()
        {
            self.actors.forget_despawned(rules, self.tick);
        }
        self.with_engine(|engine| engine.spawn(&spawn))
    }

    /// Cancels an actor's abilities, stops its cues and takes it out of play. No effect follows.
    ///
    /// Its last values stay readable as a source: for as long as an instance came from it, and for
    /// 600 ticks in any case. If more than half as many actors have despawned as the world has room
    /// for, the oldest are forgotten sooner, starting with those that no instance came from.
    pub fn despawn(&mut self, actor: ActorId) {
        self.with_actor(actor, |engine, slot| engine.despawn(slot));
    }

    /// The actors that are there, oldest first.
    pub fn actors(&self) -> impl Iterator<Item = ActorId> {
        self.actors.ids()
    }

    /// An actor's template, if it is there.
    pub fn template(&self, actor: ActorId) -> Option<TemplateId> {
        self.actors.live(actor).map(|actor| actor.head.template)
    }

    /// Whom an actor stands for.
    pub fn player(&self, actor: ActorId) -> Option<Player> {
        self.actors.remembered(actor)?.head.player.checked_sub(1).map(Player::from_index)
    }

    /// An actor's level, or 0 if it is not there.
    pub fn level(&self, actor: ActorId) -> Num {
        self.actors.live(actor).map_or(Num::ZERO, |actor| actor.head.level)
    }

    /// Changes an actor's level, and that of each ability that was granted without one.
    pub fn set_level(&mut self, actor: ActorId, level: impl Into<Num>) {
        if let Some(slot) = self.actors.slot(actor) {
            self.actors.edit(slot).head.level = level.into();
        }
    }
}
