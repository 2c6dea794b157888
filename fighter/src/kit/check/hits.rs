//! What a move's hits do, and the reactions that change it.

use hitstop_core::{Num, Problem, Segment};

use super::{Checker, MAX_FRAMES, TINY};
use crate::def::{Move, Projectile, Reaction, Velocity};
use crate::kit::blow;
use crate::state::MAX_PROJECTILES;

impl Checker<'_> {
    pub(super) fn attack(&mut self, from: &Move) {
        self.hit_keys(&from.hit_keys(), false);
        self.reactions(&from.reactions);
        self.optional("hitbox", &from.hitbox, Self::area);
        self.optional("throwbox", &from.throwbox, Self::area);
        self.optional("projectile", &from.projectile, Self::projectile);
        let strikes = from.hitbox.is_some() || !from.hits.is_empty();
        if from.throwbox.is_some() && (strikes || from.projectile.is_some()) {
            self.error("throwbox", "a throw cannot also have a `hitbox`, `hits` or a `projectile`");
        }
        if !from.attacks() && (from.damage > TINY || from.formula("damage").is_some()) {
            let message = "this move cannot hit; give it a `hitbox`, `throwbox` or `projectile`";
            self.report(Problem::warning(self.at("damage"), message));
        }
        self.each("hits", &from.hits, |c, hit| {
            c.frames(hit.frames, from.startup..=from.last_active(), "the active frames");
            c.optional("hitbox", &hit.hitbox, Self::area);
            if hit.hitbox.is_none() && from.hitbox.is_none() {
                c.error("hitbox", "a hit needs a `hitbox`, its own or the move's");
            }
            c.hit_keys(&hit.hit_keys(), true);
            c.reactions(hit.reactions.as_deref().unwrap_or_default());
        });
    }

    pub(super) fn reactions(&mut self, reactions: &[Reaction]) {
        let mut is_reached = true;
        self.each("reactions", reactions, |c, reaction| {
            if !std::mem::replace(&mut is_reached, reaction.when.is_some()) {
                let message = "the reaction before this one has no `when`, so this never applies";
                c.report(Problem::warning(c.path.clone(), message));
            }
            c.hit_keys(reaction, true);
        });
    }

    /// Where the keys replace others, `{}` takes a launch or a bounce away.
    fn hit_keys(&mut self, keys: &Reaction, replaces: bool) {
        let Reaction { damage, chip, pushback, meter_gain, hitstun, blockstun, hitstop, .. } =
            *keys;
        let amounts = ["damage", "chip", "pushback", "meter_gain"];
        for (key, value) in amounts.into_iter().zip([damage, chip, pushback, meter_gain]) {
            self.amount(key, value.unwrap_or_default());
        }
        let times = ["hitstun", "blockstun", "hitstop", "air_recovery"];
        for (key, ticks) in times.into_iter().zip([hitstun, blockstun, hitstop, keys.air_recovery])
        {
            self.range(key, ticks.unwrap_or(0), 0..=MAX_FRAMES);
        }
        self.range("down_time", keys.down_time.unwrap_or(1), 1..=MAX_FRAMES);
        let is_plain =
            |it: &Velocity| it.formula("y").is_none() && !(replaces && *it == Velocity::new());
        self.optional("launch", &keys.launch, |c, launch| {
            c.point(launch.x, launch.y);
            if is_plain(launch) && launch.y == Num::ZERO {
                c.error("y", "`y` must be above 0, or below 0 to slam the defender down");
            }
        });
        self.optional("wall_bounce", &keys.wall_bounce, |c, bounce| c.point(bounce.x, bounce.y));
        self.optional("ground_bounce", &keys.ground_bounce, |c, bounce| {
            c.point(bounce.x, Num::ZERO);
            if is_plain(bounce) {
                c.positive("y", bounce.y);
            }
        });
        self.effects("on_hit", keys.on_hit.as_deref().unwrap_or_default());
        self.effects("on_block", keys.on_block.as_deref().unwrap_or_default());
        for (key, formula) in blow::formulas(keys) {
            let path = self.path.iter().cloned().chain(key.split('.').map(Segment::from));
            self.formulas.push((path.collect(), formula.clone()));
        }
    }

    fn projectile(&mut self, from: &Projectile) {
        self.within("hitbox", |c| c.area(&from.hitbox));
        self.within("velocity", |c| c.plain(&from.velocity));
        self.range("lifetime", from.lifetime, 1..=MAX_FRAMES);
        self.range("hits", from.hits, 1..=u8::MAX);
        self.range("limit", from.limit.into(), 1..=MAX_PROJECTILES);
        self.optional("effect", &from.effect, |c, name| c.effect(name));
    }
}
