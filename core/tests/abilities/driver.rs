//! Random calls on a world of random content.

use hitstop_content::arena::Arena;
use hitstop_core::def::Op;
use hitstop_core::{
    Activation, ActorId, Context, CueParams, GameplayEvent, GrantOptions, Num, Rng, Rules, Spec,
    Tag, Vec2, Which, World,
};

/// A seed's random content, with three actors in it.
pub(super) fn random_world(seed: u64) -> World {
    let loaded = hitstop_content::load::<Arena>(&hitstop_fuzz::random_content(seed)).unwrap();
    let rules: &Rules = loaded.as_ref();
    let mut world = World::new(rules, seed);
    rules.templates().chain(rules.template("hero")).for_each(|template| _ = world.spawn(template));
    world
}

/// Makes calls that depend only on its generator and on the world's state.
#[derive(Clone, Copy)]
pub(super) struct Driver(pub(super) Rng);

impl Driver {
    /// Advances, and makes a few calls.
    pub(super) fn tick(&mut self, world: &mut World) {
        world.advance();
        (0..self.0.below(4)).for_each(|_| self.call(world));
    }

    pub(super) fn call(&mut self, world: &mut World) {
        let actor = self.actor(world);
        match self.0.below(10) {
            0..3 => _ = world.apply(&self.spec(world), actor),
            3 => self.change_instance(world, actor),
            4 | 5 => world.input(actor, self.0.below(256).into(), &self.activation(world)),
            6 | 7 => self.use_ability(world, actor),
            _ => self.change_actor(world, actor),
        }
    }

    /// Now and then one that has vanished, or nobody.
    pub(super) fn actor(&mut self, world: &World) -> ActorId {
        let any = ActorId::from_serial(self.0.below(6));
        self.among(world.actors()).filter(|_| self.0.chance(19, 20)).unwrap_or(any)
    }

    pub(super) fn spec(&mut self, world: &World) -> Spec {
        let effect = self.among(world.rules().effects()).unwrap();
        let spec = world.spec(effect, self.actor(world)).with_level(1 + self.0.below(5));
        let spec = spec.with_value(self.tag(world, "Data"), self.number());
        match self.0.below(8) {
            0 => spec.with_stacks(self.0.below(6)),
            1 => spec.with_duration(self.0.below(20)),
            2 => spec.with_granted_tag(self.tag(world, "State")),
            3 => spec.with_asset_tag(self.tag(world, "Effect")),
            4 => spec.with_context(
                Context::new().with_hit(Vec2::new(self.number(), 1), Vec2::new(0, 1)),
            ),
            _ => spec,
        }
    }

    fn change_instance(&mut self, world: &mut World, actor: ActorId) {
        let Some(handle) = self.among(world.effects(actor).map(|info| info.handle)) else { return };
        match self.0.below(6) {
            0 => _ = world.remove(handle, None),
            1 => _ = world.remove(handle, Some(self.0.below(3))),
            2 => _ = world.remove_effects(actor, Which::Source(self.actor(world)), None),
            3 => _ = world.set_remaining(handle, self.0.below(10)),
            4 => _ = world.set_effect_level(handle, self.number()),
            _ => _ = world.set_effect_value(handle, self.tag(world, "Data"), self.number()),
        }
    }

    fn use_ability(&mut self, world: &mut World, actor: ActorId) {
        let ability = self.among(world.rules().abilities()).unwrap();
        match self.0.below(12) {
            0 => world.cancel(actor, ability),
            1 => world.end(actor, ability),
            2 => world.confirm_targets(actor),
            3 => world.cancel_targets(actor),
            4 => world.interrupt_timeline(actor),
            5 => _ = world.grant(actor, ability, GrantOptions::new().starting()),
            6 => self
                .among(world.abilities(actor))
                .into_iter()
                .for_each(|(handle, _)| world.revoke(handle)),
            7 | 8 => {
                let event =
                    GameplayEvent::new(self.tag(world, "Event")).with_source(self.actor(world));
                world.send(actor, &event.with_magnitude(self.number()));
            }
            _ => _ = world.activate(actor, ability, &self.activation(world)),
        }
    }

    fn change_actor(&mut self, world: &mut World, actor: ActorId) {
        let attribute = self.among(world.rules().attributes()).unwrap();
        match self.0.below(14) {
            0 => {
                world.despawn(actor);
                world.spawn(self.among(world.rules().templates()).unwrap());
            }
            1 | 2 => world.add_tag(actor, self.tag(world, "State")),
            3..8 => world.remove_tag(actor, self.tag(world, "State")),
            8 => {
                _ = world.add_cue(
                    actor,
                    CueParams::new(self.tag(world, "GameplayCue")).with_source(actor),
                )
            }
            9 => world.remove_cues(actor),
            10 => world.suppress_cues(actor, self.0.chance(1, 3)),
            11 => world.set_level(actor, 1 + self.0.below(5)),
            12 => world.set_base(actor, attribute, self.number()),
            _ => {
                _ = world.execute(
                    actor,
                    actor,
                    &[(attribute, Op::Add, self.number())],
                    &Context::new(),
                )
            }
        }
    }

    fn activation(&mut self, world: &World) -> Activation {
        Activation::new().with_target(self.actor(world))
    }

    fn tag(&mut self, world: &World, root: &str) -> Tag {
        let tags = world.rules().tags();
        let root = tags.get(root).unwrap();
        self.among(tags.iter().filter(|&tag| tag != root && tags.satisfies(tag, root))).unwrap()
    }

    fn number(&mut self) -> Num {
        Num::ratio(self.0.below(1000) as i32 - 200, 10)
    }

    fn among<T: Copy>(&mut self, items: impl Iterator<Item = T>) -> Option<T> {
        self.0.pick(&items.collect::<Vec<_>>()).copied()
    }
}
