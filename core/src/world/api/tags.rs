//! The tags that an actor holds.

use crate::{ActorId, Tag, TagQuery, World};

impl World {
    /// Whether an actor holds a tag or a descendant of it.
    pub fn has_tag(&self, actor: ActorId, tag: Tag) -> bool {
        self.actors.live(actor).is_some_and(|actor| actor.has(self.tables().names.tags.family(tag)))
    }

    /// How many times an actor holds exactly this tag.
    pub fn tag_count(&self, actor: ActorId, tag: Tag) -> u32 {
        self.actors.live(actor).map_or(0, |actor| actor.counts_of(tag).count)
    }

    /// Each exact tag that an actor holds, and how many times, in tag order.
    pub fn tags(&self, actor: ActorId) -> impl Iterator<Item = (Tag, u32)> {
        self.actors
            .live(actor)
            .into_iter()
            .flat_map(|actor| &actor.tags)
            .map(|held| (held.tag, held.count))
    }

    /// Whether an actor is there and its tags satisfy a query.
    pub fn matches(&self, actor: ActorId, query: &TagQuery) -> bool {
        self.actors.live(actor).is_some_and(|actor| actor.satisfies(query))
    }

    /// Adds one count of a loose tag, which stays until the game removes it.
    pub fn add_tag(&mut self, actor: ActorId, tag: Tag) {
        self.with_actor(actor, |engine, slot| engine.updater.change_loose_tag(slot, tag, true));
    }

    /// Removes one count of a loose tag, if there is one. Granted counts are left alone.
    pub fn remove_tag(&mut self, actor: ActorId, tag: Tag) {
        self.with_actor(actor, |engine, slot| engine.updater.change_loose_tag(slot, tag, false));
    }
}
