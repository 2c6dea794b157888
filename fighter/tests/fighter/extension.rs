//! A game's own Rust on top of the kit.

use hitstop_content::Checked;
use hitstop_core::extend::{ActorData, Calculation, Operand, StepCall};
use hitstop_core::{ActorId, Content, Num, Player, RulesBuilder, Setup, Simulation, Vec2, World};
use hitstop_fighter::def::Response;
use hitstop_fighter::{Blow, Bodies, Extended, FighterGame};

/// Whoever stays in the air builds up lift, and with enough of it parries.
struct Kites {
    bodies: Bodies,
    lift: ActorData<u32>,
}

const CONTENT: &str = r#"
fighter.buttons = ["A", "B"]
[character.a.move]
poke = { input = "A", damage = "10 + lift(target, 2)", hitbox = { width = 300, height = 600 } }
hop = { input = "B", notifies = [{ frame = 1, steps = [{ call = "hop" }] }] }

[[scenario]]
name = "the game's function, step, data and contact all take part"
steps = [
  { p2 = "B 5*4", expect = "airborne(p2) and lift(p2, 1) == 5" },
  { p1 = "A", expect = "p2.Health == 980" },
  { p1 = "5*90", p2 = "5*70 B", expect = "lift(p2, 1) == 20" },
  { p1 = "A", expect = "p2.Health == 980 and in_state(p2, airborne)" },
]
"#;

impl FighterGame for Kites {
    const NAME: &'static str = "kites";

    fn register(builder: &mut RulesBuilder, bodies: Bodies) -> Self {
        let lift = builder.actor_data::<u32>("lift");
        builder.function("lift", [Operand::Actor, Operand::Number], move |_| {
            move |call: &Calculation<'_>| {
                let ticks = call.world().data(lift, call.actor(0).unwrap()).unwrap();
                Num::from(*ticks) * call.argument(1).unwrap()
            }
        });
        builder.step("hop", move |_| {
            move |call: &mut StepCall<'_>| {
                let owner = call.owner();
                bodies.set_velocity(call.world_mut(), owner, Vec2::new(1, 18));
            }
        });
        Self { bodies, lift }
    }

    fn default_content() -> Content {
        Content::new().with_file("kites.toml", CONTENT)
    }

    fn contact(&self, world: &World, _: ActorId, defender: ActorId, blow: &mut Blow) {
        if world.data(self.lift, defender) >= Some(&15) {
            blow.impact = Some(Response::Parry);
        }
    }

    fn step(&self, world: &mut World, fighters: [ActorId; 2]) {
        for actor in fighters {
            let flies = self.bodies.height(world, actor) > Num::ZERO;
            let lift = world.data_mut(self.lift, actor).unwrap();
            *lift = if flies { *lift + 1 } else { 0 };
        }
    }
}

#[test]
fn its_code_runs_in_scenarios_also_under_rollback() {
    let content = Kites::default_content();
    let checked = Checked::<Extended<Kites>>::new(&content);
    assert_eq!(checked.diagnostics().iter().len(), 0, "{}", checked.diagnostics());
    checked.scenarios().next().unwrap().run().unwrap_or_else(|why| panic!("{why}"));
}

#[test]
fn it_has_the_kits_bots_and_mirror() {
    type Game = Extended<Kites>;
    let (kit, setup) = (Game::load(&Game::default_content()).unwrap(), Setup::new(3));
    let mirror = Game::mirror().unwrap();
    let [mut game, mut image] =
        [mirror.setup(&kit, &setup), setup].map(|it| Game::new(&kit, &it).unwrap());
    let mut bots = [0, 1].map(|slot| game.bot(Player::from_index(slot), 3).unwrap());
    for _ in 0..400 {
        let mut inputs = bots.each_mut().map(|bot| bot.input(&game));
        game.step(&inputs);
        mirror.inputs(&mut inputs);
        image.step(&inputs);
        assert_eq!(mirror.compare(&game, &image), Ok(()));
    }
    assert!(game.bodies().any(|body| body.health() < body.max_health()));
}
