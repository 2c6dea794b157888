//! Characters, and the bodies that their moves spawn.

use hitstop_core::def::Grant;
use hitstop_core::{Num, definition};

use super::written::{Written, written};
use super::{Move, Presentation, Reaction, Settings, Velocity};

definition! {
    /// What a fighting game adds to the top of a content set.
    pub struct Tables {
        /// Settings for the whole fight.
        val fighter: Settings,
        /// The characters.
        map character: Character,
        /// What moves can spawn: projectiles with a mind of their own, traps, helpers and puppets.
        map body: Character,
    }
}

definition! {
    /// A character, or a body that moves spawn. It is also an actor template of the same name.
    pub struct Character with written: Written {
        /// Another of its kind, from which it takes every key that it leaves out, moves included.
        opt extends: String,
        /// Its `MaxHealth`.
        val health: Num = 1000,
        /// Its `MaxMeter`.
        val meter: Num = 100,
        /// The body's width.
        val width: Num = 60,
        /// The body's height.
        val height: Num = 160,
        /// The body's height when crouching.
        val crouch_height: Num = 100,
        /// The speed of walking forward.
        val walk: Num = 4,
        /// The speed of walking back.
        val walk_back: Num = 3,
        /// The velocity of a forward jump.
        val jump: Velocity = Velocity::new().x(5).y(20),
        /// The ticks on the ground before a jump.
        val jump_startup: u8 = 3u8,
        /// The upward speed that it loses each tick in the air.
        val gravity: Num = 1,
        /// Its `Weight`, which divides the launches and the pushback that it takes.
        opt weight: Num,
        /// Attribute sets beside the kit's own.
        set attributes: String,
        /// Base values that replace the sets' own.
        map initial: Num,
        /// Abilities that are not moves, such as passives.
        list abilities: Grant,
        /// Effects that it applies to itself as the match starts.
        list effects: String,
        /// Its loose tags.
        set tags: String,
        /// Its moves. Each is an ability named `character.move`.
        map r#move: Move,
        /// Reactions for all of its hits.
        list reactions: Reaction,
        /// The move that it starts as it comes in, by a tag or by being spawned.
        opt entrance: String,
        /// For a character: the move that it does when a partner calls it.
        opt assist: String,
        /// For a body: for how many ticks it lasts; by default until the round ends.
        opt lifetime: u16,
        /// For a body: how many of it each fighter can have out; by default one.
        opt limit: u8,
        /// For a body: how many contacts or clashes it lasts for; by default one for a projectile.
        opt hits: u8,
        /// For a body: it attacks as a projectile, clashes, flies freely and ends with its move.
        val projectile: bool,
        /// For a body: whether attacks can hit it. It goes when it has no health left.
        val vulnerable: bool,
        /// For a body: whether its player's input starts its moves.
        val controlled: bool,
        /// Anything for a renderer. It is outside the rules id.
        val presentation: Presentation,
    }
}

written!(Character {});

impl Tables {
    /// Each character and then each body, with the name of its table and its own.
    pub(crate) fn cast(&self) -> impl Iterator<Item = (&'static str, &String, &Character)> {
        let characters = self.character.iter().map(|(name, own)| ("character", name, own));
        characters.chain(self.body.iter().map(|(name, own)| ("body", name, own)))
    }
}
