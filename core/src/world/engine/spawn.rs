//! Actors coming and going.

use crate::world::access::Engine;
use crate::world::state::actors::Slot;
use crate::world::state::records::{Head, Value};
use crate::{ActorId, AttributeId, Event, Fault, GrantOptions, Num, Player, Spawn};

impl Engine<'_> {
    /// Makes an actor with its template's attributes, then its tags, abilities and effects.
    pub(crate) fn spawn(&mut self, spawn: &Spawn<'_>) -> Option<ActorId> {
        let template = self.rules.templates.get(spawn.template.index())?;
        let slot = self.add_actor(spawn)?;
        let (actor, level) = (self.id(slot), self.actor(slot).head.level);
        self.emit(Event::Spawned { actor });
        self.reacting(|engine| {
            template.tags.iter().for_each(|&tag| engine.updater.change_loose_tag(slot, tag, true));
        });
        for grant in &template.abilities {
            self.add_grant(slot, grant.ability, GrantOptions::of(grant, None), None);
        }
        for &effect in &template.effects {
            _ = self.apply_plain(effect, actor, level, None, slot);
        }
        Some(actor)
    }

    /// Cancels an actor's abilities, stops its cues and takes it out of play.
    pub(crate) fn despawn(&mut self, slot: Slot) {
        if std::mem::replace(&mut self.edit(slot).head.leaving, true.into()).get() {
            return;
        }
        self.cancel_where(slot, |_| true);
        self.updater.set_suppressed(slot, true);
        self.edit(slot).head.leaving = false.into();
        let tick = self.tick();
        self.actors_mut().despawn(slot, tick);
        self.emit(Event::Despawned { actor: self.id(slot) });
    }

    fn add_actor(&mut self, spawn: &Spawn<'_>) -> Option<Slot> {
        let rules = self.rules;
        let spawned = self.actors_mut().spawn(rules);
        let fault = |limit| self.updater.output().fault(None, Fault::Capacity, Some(limit));
        let slot = spawned.map_err(fault).ok()?;
        self.world_mut().fit_working_memory();
        if self.tick() == 0 {
            self.meter().allow_actor();
        }
        let template = &rules.templates[spawn.template.index()];
        let actor = self.edit(slot);
        let usual = Head::usual(rules, actor.head.id, spawn.template);
        actor.head = Head {
            player: spawn
                .player
                .map_or(0, |player| player.number().min(Player::MAX_COUNT.into()) as u8),
            level: spawn.level.unwrap_or(usual.level),
            stream: spawn.stream.unwrap_or(usual.stream),
            suppress_cues: template.suppress_cues.into(),
            ..usual
        };
        for &value in &template.initial {
            actor.values.extend_from_slice(&[Value { base: value, current: value }]);
        }
        for &(id, value) in spawn.initial {
            self.set_initial(slot, id, value.settle());
        }
        for &id in &template.clamp_order {
            let base = self.actor(slot).value(rules, id).base;
            self.set_initial(slot, id, self.evaluator().clamp(slot, id, base));
        }
        Some(slot)
    }

    fn set_initial(&mut self, slot: Slot, id: AttributeId, value: Num) {
        if let Some(place) = self.actor(slot).place(self.rules, id)
            && !self.rules.attributes[id.index()].is_meta()
        {
            self.edit(slot).values[place] = Value { base: value, current: value };
        }
    }
}
