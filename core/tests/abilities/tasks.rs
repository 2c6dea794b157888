//! The game's steps, tasks, abilities and resolvers.

use hitstop_core::def::Ability;
use hitstop_core::extend::{Progress, StepCall, Targeting};
use hitstop_core::{Activation, GameplayEvent, Num, RulesBuilder, World};

use crate::play::{Play, world_with};

const STATS: &str = r#"
tags = ["Event.Hit.Hard", "State.Busy"]
[attributes.Stats]
X = 0
Mana = 10
[effect]
count = { modifiers = [{ attribute = "X", magnitude = "level" }] }
cost = { modifiers = [{ attribute = "Mana", magnitude = -6 }] }
hitstop = { duration = 5, freezes = true }
[actor.hero]
attributes = ["Stats"]
abilities = ["act"]
"#;

fn acting(ability: &str, extend: impl FnOnce(&mut RulesBuilder)) -> World {
    world_with(&format!("{STATS}[ability.act]\n{ability}"), extend)
}

/// A task that applies `count` a number of `times`, three ticks apart.
fn drum(builder: &mut RulesBuilder) {
    builder.task("drum", |lookup| {
        let (count, times) = (lookup.effect("count"), lookup.argument("times"));
        move |call: &mut StepCall, beats: &mut u32| {
            let (spec, target) = (call.spec(count), call.target());
            _ = call.world_mut().apply(&spec, target);
            *beats += 1;
            if Num::from(*beats) < call.argument(times) {
                Progress::Sleep(3)
            } else {
                Progress::Done
            }
        }
    });
}

/// A resolver that finds the others whose `X` is within `reach`.
fn near(builder: &mut RulesBuilder) {
    builder.resolver("near", |lookup| {
        let (x, reach) = (lookup.attribute("X"), lookup.argument("reach"));
        move |search: &mut Targeting| {
            let (world, owner, reach) = (search.world(), search.owner(), search.argument(reach));
            let found =
                world.actors().filter(|&actor| actor != owner && world.current(actor, x) <= reach);
            found.for_each(|actor| search.add(actor));
        }
    });
}

#[test]
fn a_step_gets_its_arguments_and_sets_variables() {
    let script = r#"variables = { sum = 0 }
        script = [{ call = "add", with = { a = "level * 2" } }, { apply = "count", level = "sum" }]"#;
    let mut world = acting(script, |builder| {
        builder.step("add", |lookup| {
            let (a, b) = (lookup.argument("a"), lookup.optional_argument("b", 100));
            move |call: &mut StepCall| {
                assert!(call.set_variable("sum", call.argument(a) + call.argument(b)))
            }
        });
    });
    let ([hero], act) = (world.spawn_all("hero"), world.ability_id("act"));
    world.activate(hero, act, &Activation::new().with_level(4)).unwrap();
    assert_eq!(world.get(hero, "X"), Num::from(108));
    assert_eq!(world.variable(hero, act, "sum"), Some(Num::from(108)));
}

#[test]
fn a_step_may_cancel_its_run_revoke_its_ability_or_despawn_its_owner() {
    let ends: [fn(&mut StepCall); 3] = [
        |call| call.cancel(),
        |call| {
            let owner = call.owner();
            call.world_mut().revoke_all(owner);
        },
        |call| {
            let owner = call.owner();
            call.world_mut().despawn(owner);
        },
    ];
    let script = r#"owned_tags = ["State.Busy"]
        script = [{ together = [[{ wait = 1 }], [{ call = "quit" }, { apply = "count" }]] }]
        on_end = [{ call = "quit" }, { apply = "count", level = 10 }]"#;
    for end in ends {
        let mut world = acting(script, |builder| _ = builder.step("quit", move |_| end));
        let [hero, foe] = world.spawn_all("hero");
        world.start("act", hero, foe).unwrap();
        assert_eq!(world.log().iter().filter(|line| line.ends_with("act is cancelled")).count(), 1);
        world.pass(2);
        assert_eq!((world.get(foe, "X"), world.tags(hero).count()), (Num::from(10), 0));
    }
}

#[test]
fn a_task_keeps_its_state_in_the_snapshot_and_sleeps_on_its_owners_clock() {
    let script = r#"script = [{ call = "drum", with = { times = 3 } }, { call = "drum", with = { times = 2 } }]"#;
    let mut world = acting(script, drum);
    let [hero, foe] = world.spawn_all("hero");
    world.start("act", hero, foe).unwrap();
    world.pass(3);
    let second_beat = world.snapshot();
    world.pass(6);
    assert_eq!((world.get(foe, "X"), world.runs(hero, "act")), (Num::from(5), false));

    world.restore(&second_beat);
    world.hold("hitstop", hero, hero);
    world.pass(7);
    assert_eq!(world.get(foe, "X"), Num::from(2));
    world.pass(1);
    assert_eq!(world.get(foe, "X"), Num::from(4));
}

#[test]
fn a_task_that_loses_a_race_is_stopped() {
    let script = r#"script = [{ race = [[{ call = "drum", with = { times = 9 } }], [{ wait = 4 }]] }, { wait = 50 }]"#;
    let mut world = acting(script, drum);
    let [hero] = world.spawn_all("hero");
    world.start("act", hero, hero).unwrap();
    world.pass(20);
    assert_eq!(world.get(hero, "X"), Num::from(2));
}

#[test]
fn an_ability_in_rust_awaits_events_and_commits() {
    let mut world = world_with(STATS, |builder| {
        let definition = Ability::new()
            .owned_tags(["State.Busy"])
            .cost("cost")
            .commit(hitstop_core::def::Commit::Manual);
        builder.ability("act", definition, |lookup| {
            let (hit, count) = (lookup.tag("Event.Hit"), lookup.effect("count"));
            move |call: &mut StepCall, stored: &mut Num| {
                *stored += call.magnitude();
                if *stored < Num::from(10) {
                    return Progress::AwaitEvent(hit);
                }
                if call.commit() {
                    let (spec, attacker) =
                        (call.spec(count).with_level(*stored), call.instigator());
                    _ = call.world_mut().apply(&spec, attacker);
                }
                Progress::Done
            }
        });
    });
    let [hero, foe] = world.spawn_all("hero");
    let hit = GameplayEvent::new(world.tag_id("Event.Hit.Hard")).with_source(foe).with_magnitude(7);
    // The second time it cannot pay.
    for mana in [10, 5] {
        world.set_base(hero, world.attribute_id("Mana"), 10);
        world.start("act", hero, hero).unwrap();
        world.set_base(hero, world.attribute_id("Mana"), mana);
        for _ in 0..2 {
            assert!(world.has_tag(hero, world.tag_id("State.Busy")));
            world.pass(1);
            world.send(hero, &hit);
        }
        assert_eq!((world.get(foe, "X"), world.runs(hero, "act")), (Num::from(14), false));
    }
    assert_eq!(world.get(hero, "Mana"), Num::from(5));
}

const AIMED: &str = r#"script = [
    { wait_targets = "near", with = { reach = 5 }, confirm = true, then = [{ for_each_target = [{ apply = "cost" }] }] },
]"#;

#[test]
fn a_resolver_finds_the_targets_as_they_stand_at_the_confirmation() {
    let mut world = acting(AIMED, near);
    let [hero, stays, leaves] = world.spawn_all("hero");
    world.start("act", hero, hero).unwrap();
    world.pass(5);
    world.set_base(leaves, world.attribute_id("X"), 6);
    world.confirm_targets(hero);
    assert_eq!(
        [hero, stays, leaves].map(|actor| world.get(actor, "Mana")),
        [10, 4, 10].map(Num::from)
    );
}

#[test]
fn cancelled_targeting_cancels_the_ability() {
    let mut world = acting(AIMED, near);
    let [hero, foe] = world.spawn_all("hero");
    world.start("act", hero, hero).unwrap();
    world.cancel_targets(hero);
    world.confirm_targets(hero);
    assert_eq!(world.log().last().unwrap(), "hero 1's act is cancelled");
    assert_eq!(world.get(foe, "Mana"), Num::from(10));
}

#[test]
fn the_game_reads_and_interrupts_a_timeline() {
    let script = r#"script = [{ timeline = { frames = 9 }, otherwise = [{ apply = "count" }] }]"#;
    let mut world = acting(script, |_| {});
    let [hero] = world.spawn_all("hero");
    world.start("act", hero, hero).unwrap();
    world.pass(3);
    assert_eq!(world.timeline(hero), Some((world.ability_id("act"), 4)));
    world.interrupt_timeline(hero);
    assert_eq!((world.timeline(hero), world.get(hero, "X")), (None, Num::ONE));
}
