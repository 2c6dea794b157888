//! Rules built in code, and the game's calculators, checks, executions, hooks and data.

use bytemuck::{Pod, Zeroable};
use hitstop_core::def::{Actor, Attribute, Definitions, Effect, Modifier, Op, Side};
use hitstop_core::extend::{Calculation, Change, ExecutionCall, Hooks};
use hitstop_core::{
    ActorId, AttributeId, Content, Context, EffectId, Fault, Num, Refusal, RulesBuilder, World,
    fields,
};

use crate::play::{Play, world, world_with};

const STATS: &str = r#"
tags = ["Data.Amount", "GameplayCue.Blocked", "GameplayCue.Hit", "Hit.Critical"]
[attributes.Stats]
Health = { initial = 100, min = 0, max = 100 }
Armor = 20
X = 0
[actor.hero]
attributes = ["Stats"]
[effect]
hit = { modifiers = [{ attribute = "Health", magnitude = "-level" }] }
count = { modifiers = [{ attribute = "X", magnitude = "level" }] }
plate = { duration = 5, modifiers = [{ attribute = "Armor", magnitude = 15 }] }
"#;

fn stats_with(effects: &str, extend: impl FnOnce(&mut RulesBuilder)) -> World {
    world_with(&format!("{STATS}{effects}"), extend)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
struct Score {
    kills: u32,
    deaths: u32,
}

fields!(Score { kills, deaths });

#[test]
fn rules_built_in_code_are_the_rules_written_as_data() {
    let slow = Effect::new().duration("2s").modifiers([Modifier::of("Speed", Op::Compound, "0.7")]);
    let definitions = Definitions::new()
        .attributes("Movement", [("Speed".into(), Attribute::from(600))])
        .actor("hero", Actor::new().attributes(["Movement"]))
        .effect("slow", slow);
    let written = world(
        r#"attributes.Movement.Speed = 600
        actor.hero.attributes = ["Movement"]
        effect.slow = { duration = 120, modifiers = [{ attribute = "Speed", op = "compound", magnitude = 0.7 }] }"#,
    );
    let builder = RulesBuilder::new(definitions).with_behaviour(written.rules().behaviour());
    assert_eq!(builder.build().unwrap().id(), written.rules().id());
}

#[test]
fn a_calculator_gets_the_spec_and_its_arguments_which_a_held_modifier_follows() {
    let effects = r#"aura = { duration = 9, stacking = { scaling = "none" }, modifiers = [{ attribute = "X", magnitude = "call(digits, source.Armor)" }] }"#;
    let mut world = stats_with(effects, |builder| {
        builder.calculator("digits", |lookup| {
            let amount = lookup.tag("Data.Amount");
            move |call: &Calculation| {
                let digits = [
                    call.argument(0),
                    call.value(amount),
                    Some(call.level()),
                    Some(call.stacks().into()),
                ];
                digits
                    .into_iter()
                    .fold(Num::ZERO, |sum, digit| sum * Num::from(10) + digit.unwrap())
            }
        });
    });
    let [hero, ally] = world.spawn_all("hero");
    let spec = world.spec_of("aura", hero).with_value(world.tag_id("Data.Amount"), 7);
    world.apply(&spec.with_level(8).with_stacks(9), ally).unwrap();
    assert_eq!(world.get(ally, "X"), Num::from(20_789));
    world.hold("plate", hero, hero);
    assert_eq!(world.get(ally, "X"), Num::from(35_789));
}

#[test]
fn a_check_reads_the_games_payload() {
    const HEAD: u32 = 3;
    let mut world = stats_with(r#"daze = { condition = "call(is_headshot)" }"#, |builder| {
        builder.check("is_headshot", |_| {
            |call: &Calculation| {
                call.context().payload::<u32>() == HEAD && call.source() != call.target()
            }
        });
    });
    let [hero, foe] = world.spawn_all("hero");
    let on =
        |bone: u32| world.spec_of("daze", hero).with_context(Context::new().with_payload(bone));
    let (head, foot) = (on(HEAD), on(9));
    assert_eq!(world.apply(&head, foe), Ok(None));
    assert_eq!(world.apply(&foot, foe), Err(Refusal::Condition));
    assert_eq!(world.apply(&head, hero), Err(Refusal::Condition));
}

#[test]
fn an_execution_reads_and_writes_both_sides_applies_effects_and_decides_its_cues() {
    let effects = r#"
        [effect.strike]
        cues = [{ tag = "GameplayCue.Hit", attribute = "Health" }]
        executions = [{ call = "damage", with = { power = "10 * level" }, scoped = [{ attribute = "Armor", op = "multiply", magnitude = 0.5 }] }]"#;
    let mut world = stats_with(effects, |builder| {
        builder.execution("damage", |lookup| {
            let (health, armor) = (lookup.attribute("Health"), lookup.attribute("Armor"));
            let (critical, blocked) =
                (lookup.tag("Hit.Critical"), lookup.tag("GameplayCue.Blocked"));
            let (power, recoil) = (lookup.argument("power"), lookup.optional_argument("recoil", 2));
            let count = lookup.effect("count");
            move |call: &mut ExecutionCall| {
                let damage = call.argument(power) - call.current(Side::Target, armor);
                if damage <= Num::ZERO {
                    return call.replace_cues(blocked, call.argument(power));
                }
                call.context_mut().set_value(critical, Num::ONE);
                call.write(Side::Target, health, Op::Add, -damage);
                call.write(Side::Source, health, Op::Add, -call.argument(recoil));
                call.apply(Side::Source, count);
            }
        });
    });
    let [hero, foe] = world.spawn_all("hero");
    world.apply(&world.spec_of("strike", hero).with_level(4), foe).unwrap();
    world.cast("strike", hero, foe).unwrap();
    let values = [world.get(foe, "Health"), world.get(hero, "Health"), world.get(hero, "X")];
    assert_eq!(values, [70, 98, 4].map(Num::from));

    let [hit, blocked] = world.cues() else { panic!("{:?}", world.log()) };
    assert_eq!(
        (hit.magnitude, hit.context.value(world.tag_id("Hit.Critical"))),
        (Num::from(-30), Num::ONE)
    );
    assert_eq!((blocked.tag, blocked.magnitude), (world.tag_id("GameplayCue.Blocked"), 10.into()));
}

#[test]
fn an_execution_may_despawn_its_target() {
    let effects = r#"doom = { duration = 4, period = 2, executions = [{ call = "banish" }], on_ended = [{ effect = "count", to = "source" }] }"#;
    let mut world = stats_with(effects, |builder| {
        builder.execution("banish", |lookup| {
            let health = lookup.attribute("Health");
            move |call: &mut ExecutionCall| {
                let target = call.target();
                call.world_mut().despawn(target);
                call.write(Side::Target, health, Op::Add, Num::from(-5));
                call.write(Side::Source, health, Op::Add, Num::from(-5));
            }
        });
    });
    let [victim, hero] = world.spawn_all("hero");
    (0..2).for_each(|_| _ = world.hold("doom", hero, victim));
    world.pass(5);
    let values = [world.get(victim, "Health"), world.get(hero, "Health"), world.get(hero, "X")];
    assert_eq!(values, [100, 95, 0].map(Num::from));
}

struct Doubling;

impl Hooks for Doubling {
    fn before_current(&self, _: &World, _: ActorId, value: Num) -> Num {
        value + value
    }
}

struct Undying;

impl Hooks for Undying {
    fn before_base(&self, _: &World, _: ActorId, value: Num) -> Num {
        value.max(Num::ONE)
    }
}

#[test]
fn a_hook_alters_a_current_value_before_the_clamp() {
    let mut world = stats_with("", |builder| _ = builder.hooks("Health", |_| Doubling));
    let [hero] = world.spawn_all("hero");
    let health = world.attribute_id("Health");
    world.set_base(hero, health, 30);
    assert_eq!((world.base(hero, health), world.current(hero, health)), (30.into(), 60.into()));
    world.set_base(hero, health, 70);
    assert_eq!(world.current(hero, health), Num::from(100));
}

#[test]
fn a_hook_alters_a_base() {
    let mut world = stats_with("", |builder| _ = builder.hooks("Health", |_| Undying));
    let [hero] = world.spawn_all("hero");
    world.apply(&world.spec_of("hit", hero).with_level(500), hero).unwrap();
    assert_eq!(world.base(hero, world.attribute_id("Health")), Num::ONE);
}

/// Vetoes self-harm, caps the rest at 10, and tells the attacker what is left.
struct Referee(AttributeId);

impl Hooks for Referee {
    fn before_execution(&self, _: &World, change: &mut Change) -> bool {
        change.magnitude = change.magnitude.max(Num::from(-10));
        change.source != change.target
    }

    fn after_execution(&self, world: &mut World, change: &Change) {
        world.set_base(change.source, self.0, world.current(change.target, change.attribute));
    }
}

#[test]
fn hooks_veto_alter_and_follow_an_execution() {
    let mut world = stats_with("", |builder| {
        _ = builder.hooks("Health", |lookup| Referee(lookup.attribute("X")))
    });
    let [hero, foe] = world.spawn_all("hero");
    let hit = world.spec_of("hit", hero).with_level(50);
    world.apply(&hit, hero).unwrap();
    assert_eq!((world.get(hero, "Health"), world.get(hero, "X")), (100.into(), 0.into()));
    world.apply(&hit, foe).unwrap();
    assert_eq!((world.get(foe, "Health"), world.get(hero, "X")), (90.into(), 90.into()));
}

struct Thorns(EffectId);

impl Hooks for Thorns {
    fn after_execution(&self, world: &mut World, change: &Change) {
        _ = world.apply_effect(self.0, change.target, change.source);
    }
}

#[test]
fn hooks_that_answer_each_other_are_cut_at_sixteen_applications() {
    let mut world = stats_with("", |builder| {
        _ = builder.hooks("Health", |lookup| Thorns(lookup.effect("hit")))
    });
    let [hero, foe] = world.spawn_all("hero");
    world.cast("hit", hero, foe).unwrap();
    assert_eq!([world.get(hero, "Health"), world.get(foe, "Health")], [Num::from(92); 2]);
    assert_eq!(world.faults(), [Fault::Depth]);
}

#[test]
fn game_data_is_in_the_snapshot_and_the_encoding() {
    let mut keys = None;
    let mut world = stats_with("", |builder| {
        keys = Some((
            builder.actor_data::<Score>("score"),
            builder.world_data::<u32>("round"),
            builder.pool::<Score>("past", 2),
        ));
    });
    let ([hero, foe], (score, round, past)) = (world.spawn_all("hero"), keys.unwrap());
    let (start, mut seen) = (world.snapshot(), vec![world.bytes()]);
    let mut differs = |world: &World| {
        assert!(!seen.contains(&world.bytes()));
        seen.push(world.bytes());
    };
    world.data_mut(score, hero).unwrap().deaths = 2;
    differs(&world);
    *world.world_data_mut(round) = 3;
    differs(&world);
    let record = world.add_record(past, foe, Score::default()).unwrap();
    differs(&world);
    world.record_mut(past, record).unwrap().kills = 4;
    differs(&world);

    let read = |world: &World| {
        (
            world.data(score, hero).unwrap().deaths,
            *world.world_data(round),
            world.record(past, record).map(|past| past.kills),
        )
    };
    world.pass(1);
    assert_eq!(read(&world), (2, 3, Some(4)));
    world.restore(&start);
    assert_eq!(read(&world), (0, 0, None));
}

#[test]
fn each_actor_has_its_own_share_of_a_pool() {
    let mut pool = None;
    let mut world = stats_with("", |builder| pool = Some(builder.pool::<u32>("shot", 2)));
    let ([hero, foe], pool) = (world.spawn_all("hero"), pool.unwrap());
    let [first, _, third] = [1, 2, 3].map(|shot| world.add_record(pool, hero, shot));
    assert_eq!((third, world.faults()), (None, vec![Fault::Capacity]));
    assert!(world.add_record(pool, foe, 4).is_some());

    assert_eq!(world.remove_record(pool, first.unwrap()), Some(1));
    world.add_record(pool, hero, 5).unwrap();
    assert_eq!(world.records(pool, hero).map(|(_, &shot)| shot).collect::<Vec<_>>(), [2, 5]);
    assert_eq!(world.record(pool, first.unwrap()), None);
}

#[test]
fn code_and_content_that_do_not_meet_fail_to_load() {
    let text = format!("{STATS}strike = {{ executions = [{{ call = \"damage\" }}] }}");
    let errors = |extend: fn(&mut RulesBuilder)| {
        let content = Content::new().with_file("test.toml", &text);
        hitstop_content::load_rules_with(&content, extend).unwrap_err().to_string()
    };
    assert!(errors(|_| {}).contains("unknown execution `damage`"));
    let needy = errors(|builder| {
        builder.execution("damage", |lookup| {
            _ = (lookup.attribute("Mana"), lookup.argument("power"));
            |_: &mut ExecutionCall| {}
        });
    });
    assert!(
        needy.contains("unknown attribute `Mana`") && needy.contains("must give `power`"),
        "{needy}"
    );
}
