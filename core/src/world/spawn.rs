//! Actors coming and going.

use super::World;
use super::actor::Actor;
use super::grant::GrantOptions;
use super::records::{Head, NEVER, Value};
use crate::rules::Tables;
use crate::{ActorId, AttributeId, Event, Fault, Num, Player, TemplateId};

/// How long a vanished actor's last values are kept after the last instance that names it, at most.
const MEMORY_TICKS: u32 = 600;

/// How to make an actor.
#[derive(Clone, Copy, Debug)]
pub struct Spawn<'a> {
    template: TemplateId,
    player: Option<Player>,
    level: Option<Num>,
    stream: Option<u32>,
    initial: &'a [(AttributeId, Num)],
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
        self.with_rules(|world, rules| {
            let template = rules.templates.get(spawn.template.index())?;
            let slot = world.add_actor(rules, &spawn)?;
            let (actor, level) = (world.id(slot), world.actors[slot].head.level);
            world.emit(Event::Spawned { actor });
            world.reacting(rules, |world| {
                template
                    .tags
                    .iter()
                    .for_each(|&tag| world.change_loose_tag(rules, slot, tag, true));
            });
            for grant in &template.abilities {
                world.give(rules, slot, grant.ability, GrantOptions::of(grant, None), None);
            }
            for &effect in &template.effects {
                _ = world.apply_plain(rules, effect, actor, level, None, slot);
            }
            Some(actor)
        })
    }

    /// Cancels an actor's abilities, stops its cues and takes it out of play. No effect follows.
    ///
    /// Its last values stay readable as a source: for as long as an instance came from it, and for
    /// 600 ticks in any case. If more than half as many actors have vanished as the world has room
    /// for, the oldest are forgotten sooner, starting with those that no instance came from.
    pub fn despawn(&mut self, actor: ActorId) {
        self.act(actor, |world, rules, slot| {
            if std::mem::replace(&mut world.edit(slot).head.leaving, true.into()).get() {
                return;
            }
            world.cancel_where(rules, slot, |_| true);
            world.set_suppressed(rules, slot, true);
            world.edit(slot).head.remembered_until = world.head.tick.saturating_add(MEMORY_TICKS);
            world.edit(slot).head.leaving = false.into();
            world.wakes[slot] = NEVER;
            world.head.gone += 1;
            world.emit(Event::Despawned { actor });
        });
    }

    /// The actors that are there, oldest first.
    pub fn actors(&self) -> impl Iterator<Item = ActorId> {
        self.actors.iter().filter(|actor| !actor.is_gone()).map(|actor| actor.head.id)
    }

    /// An actor's template, if it is there.
    pub fn template(&self, actor: ActorId) -> Option<TemplateId> {
        self.live(actor).map(|actor| actor.head.template)
    }

    /// Whom an actor stands for.
    pub fn player(&self, actor: ActorId) -> Option<Player> {
        self.remembered(actor)?.head.player.checked_sub(1).map(Player::from_index)
    }

    /// An actor's level, or 0 if it is not there.
    pub fn level(&self, actor: ActorId) -> Num {
        self.live(actor).map_or(Num::ZERO, |actor| actor.head.level)
    }

    /// Changes an actor's level, and that of each ability that was granted without one.
    pub fn set_level(&mut self, actor: ActorId, level: impl Into<Num>) {
        if let Some(slot) = self.slot(actor) {
            self.edit(slot).head.level = level.into();
        }
    }

    fn add_actor(&mut self, rules: &Tables, spawn: &Spawn<'_>) -> Option<usize> {
        let (slot, capacity) = (self.actors.len(), rules.capacity.actors as usize);
        let has_room = slot - (self.head.gone as usize) < capacity && slot < 2 * capacity;
        let Some(serial) = self.head.last_actor.checked_add(1).filter(|_| has_room) else {
            self.fault_of(None, Fault::Capacity);
            return None;
        };
        self.head.last_actor = serial;
        if self.head.tick == 0 {
            self.meter.allow_actor();
        }
        let template = &rules.templates[spawn.template.index()];
        self.resize(slot + 1);
        let (data_words, actor) = (self.room.data, self.edit(slot));
        actor.head = Head {
            player: spawn
                .player
                .map_or(0, |player| player.number().min(Player::MAX_COUNT.into()) as u8),
            level: spawn.level.unwrap_or(template.level),
            stream: spawn.stream.unwrap_or(serial),
            suppress_cues: template.suppress_cues.into(),
            ..Head::usual(rules, ActorId(serial), spawn.template)
        };
        actor.data.resize(data_words, 0);
        actor
            .values
            .extend(template.initial.iter().map(|&value| Value { base: value, current: value }));
        self.set_initial(rules, slot, spawn);
        Some(slot)
    }

    fn set_initial(&mut self, rules: &Tables, slot: usize, spawn: &Spawn<'_>) {
        let set = |world: &mut Self, id: AttributeId, value| {
            if let Some(place) = world.actors[slot]
                .place(rules, id)
                .filter(|_| !rules.attributes[id.index()].is_meta())
            {
                world.edit(slot).values[place] = Value { base: value, current: value };
            }
        };
        for &(id, value) in spawn.initial {
            set(self, id, value.settle());
        }
        for &id in &rules.templates[spawn.template.index()].clamp_order {
            set(self, id, self.clamp(rules, slot, id, self.actors[slot].value(rules, id).base));
        }
    }

    /// Makes the list of actors this long, with empty ones, reusing storage.
    pub(super) fn resize(&mut self, count: usize) {
        if self.actors.len() > count {
            self.scratch.spare.extend(self.actors.drain(count..));
        }
        while self.actors.len() < count {
            let mut actor = self.scratch.spare.pop().unwrap_or_else(|| Actor::new(&self.room));
            actor.clear();
            self.actors.push(actor);
        }
        self.wakes.resize(count, NEVER);
        self.revisions.resize(count);
        self.scratch.stale.make_room(count * self.room.values);
        self.scratch.due.reserve(count.saturating_sub(self.scratch.due.len()));
        self.scratch.spare.reserve(count);
    }

    /// Drops the vanished actors whose time is up and that no instance came from. If too many are
    /// left it drops the oldest, and those that an instance came from last of all.
    pub(super) fn forget_vanished(&mut self) {
        let (tick, most) = (self.head.tick, self.tables().capacity.actors.div_ceil(2));
        let is_due = |actor: &Actor| actor.is_gone() && actor.head.remembered_until <= tick;
        if self.head.gone <= most && !self.actors.iter().any(is_due) {
            return;
        }
        self.each_vanished_source(|world, _, source| {
            if is_due(&world.actors[source]) {
                world.edit(source).head.remembered_until = tick.saturating_add(MEMORY_TICKS);
            }
            world.edit(source).head.needed = true.into();
        });
        self.forget(u32::MAX, is_due);
        self.forget(self.head.gone.saturating_sub(most), |actor| !actor.head.needed.get());
        if self.head.gone > most {
            self.each_vanished_source(|world, holder, _| world.fall_behind(holder));
            self.forget(self.head.gone - most, |_| true);
        }
        (0..self.actors.len()).for_each(|slot| self.edit(slot).head.needed = false.into());
    }

    /// Visits each instance whose source has vanished: the slots of its holder and of that source.
    fn each_vanished_source(&mut self, mut visit: impl FnMut(&mut Self, usize, usize)) {
        for slot in 0..self.actors.len() {
            let holder = &self.actors[slot];
            for place in 0..if holder.is_gone() { 0 } else { holder.instances.len() } {
                let source = self.remembered_slot(self.actors[slot].instances[place].source);
                if let Some(source) = source.filter(|&source| self.actors[source].is_gone()) {
                    visit(self, slot, source);
                }
            }
        }
    }

    /// Drops the oldest `count` of the vanished actors that `pick` likes.
    fn forget(&mut self, mut count: u32, pick: impl Fn(&Actor) -> bool) {
        let mut kept = 0;
        for slot in 0..self.actors.len() {
            if count > 0 && self.actors[slot].is_gone() && pick(&self.actors[slot]) {
                count -= 1;
                self.head.gone -= 1;
            } else {
                self.actors.swap(kept, slot);
                self.wakes.swap(kept, slot);
                self.revisions.swap(kept, slot);
                kept += 1;
            }
        }
        self.resize(kept);
    }
}

impl Head {
    /// A new actor's head, which is what encoding leaves unsaid.
    pub(super) fn usual(rules: &Tables, id: ActorId, template: TemplateId) -> Self {
        let level = rules.templates[template.index()].level;
        Self { id, template, level, stream: id.0, ..Self::default() }
    }
}
