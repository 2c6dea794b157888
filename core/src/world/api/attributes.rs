//! Reading attributes, and writing their bases.

use crate::def::Op;
use crate::formula::Part;
use crate::{ActorId, AttributeId, Num, World};

impl World {
    /// An attribute's value with its held modifiers. It is 0 if the actor lacks it, and the last
    /// value if the actor has just despawned.
    pub fn current(&self, actor: ActorId, attribute: AttributeId) -> Num {
        self.actors
            .remembered(actor)
            .map_or(Num::ZERO, |actor| actor.value(self.tables(), attribute).current)
    }

    /// An attribute's value without its held modifiers, read as [`current`](Self::current) is.
    pub fn base(&self, actor: ActorId, attribute: AttributeId) -> Num {
        self.actors
            .remembered(actor)
            .map_or(Num::ZERO, |actor| actor.value(self.tables(), attribute).base)
    }

    /// Whether an actor is there and has an attribute.
    pub fn has_attribute(&self, actor: ActorId, attribute: AttributeId) -> bool {
        self.actors.live(actor).is_some_and(|actor| actor.place(self.tables(), attribute).is_some())
    }

    /// Writes a base value directly. It is clamped, and a meta attribute drains as usual.
    pub fn set_base(&mut self, actor: ActorId, attribute: AttributeId, value: impl Into<Num>) {
        let value = value.into();
        self.with_actor(actor, |engine, slot| {
            engine.updater.write_base(slot, attribute, Op::Override, value)
        });
    }

    /// Computes an actor's current values again. Call it after changing data that a hook or a
    /// held modifier's calculator reads, which the world cannot follow by itself.
    pub fn refresh(&mut self, actor: ActorId) {
        self.with_actor(actor, |engine, slot| {
            let attributes =
                &engine.rules.templates[engine.actor(slot).head.template.index()].attributes;
            engine.updater.recompute(slot, attributes, Part::Current, false);
        });
    }
}
