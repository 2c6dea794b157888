//! Telling when two lines of play have come to the same thing, whatever their clocks say.

use std::hash::{Hash, Hasher};

use hitstop_core::{ActorId, AttributeId, World};
use hitstop_fighter::Fighter;
use xxhash_rust::xxh3::xxh3_64;

/// Makes fingerprints in a reused buffer.
#[derive(Default)]
pub(super) struct Fingerprinter(Vec<u8>);

impl Hasher for Fingerprinter {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        xxh3_64(&self.0)
    }
}

impl Fingerprinter {
    /// Of the bodies, effects, tags and abilities: all that comes back in each round of a loop.
    pub(super) fn shape(&mut self, game: &Fighter) -> u64 {
        self.0.clear();
        game.hash_bodies(self);
        let world = game.world();
        for actor in world.actors() {
            for held in world.effects(actor) {
                (held.effect, held.level, held.stacks, held.remaining_ticks).hash(self);
            }
            world.tags(actor).for_each(|tag| tag.hash(self));
            world.running(actor).for_each(|ability| ability.hash(self));
            self.write_u8(u8::MAX);
        }
        self.finish()
    }

    /// Of the shape and the attributes.
    pub(super) fn whole(&mut self, game: &Fighter) -> u64 {
        self.shape(game);
        let world = game.world();
        attributes(world).for_each(|(actor, attribute)| world.base(actor, attribute).hash(self));
        self.finish()
    }
}

/// Every attribute of every actor, whether it has it or not.
pub(super) fn attributes(world: &World) -> impl Iterator<Item = (ActorId, AttributeId)> {
    world.actors().flat_map(|actor| world.rules().attributes().map(move |id| (actor, id)))
}
