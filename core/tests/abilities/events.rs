//! What a tick reports, and `explain`.

use hitstop_core::{Event, Num, Refusal};

use crate::play::{Play, world};

const CONTENT: &str = r#"
tags = ["Effect.Control.Stun", "State.Casting", "State.Slowed", "State.Stunned"]
[attributes.Stats]
Health = { initial = 100, min = 0 }
Speed = { initial = 600, max = 700 }
[actor.hero]
attributes = ["Stats"]
abilities = ["bolt"]
[effect]
hit = { modifiers = [{ attribute = "Health", magnitude = -70 }] }
stun = { duration = 2, asset_tags = ["Effect.Control.Stun"], granted_tags = ["State.Stunned"] }
unstoppable = { duration = "infinite", immunity = { effect = { all = ["Effect.Control"] } } }
boots = { duration = "infinite", modifiers = [{ attribute = "Speed", magnitude = 200 }] }
haste = { duration = "infinite", modifiers = [{ attribute = "Speed", op = "compound", magnitude = 2, channel = 1 }] }
[effect.slow]
duration = 5
stacking = {}
granted_tags = ["State.Slowed"]
ongoing = { none = ["State.Stunned"] }
modifiers = [{ attribute = "Speed", op = "multiply", magnitude = 0.75 }]
[ability.bolt]
owned_tags = ["State.Casting"]
script = [{ wait = 1 }, { apply = "hit" }]
"#;

#[test]
fn an_instance_reports_its_whole_life_in_order() {
    let mut world = world(CONTENT);
    let [hero, foe] = world.spawn_all("hero");
    world.pass(1);
    world.hold("slow", foe, hero);
    world.hold("slow", foe, hero);
    world.hold("stun", foe, hero);
    let applied = [
        "hero 1 gets slow from hero 2",
        "hero 1 has State.Slowed",
        "hero 1's Speed goes from 600 to 450",
        "hero 1 gets slow from hero 2",
        "slow on hero 1 is at x2",
        "hero 1's Speed goes from 450 to 300",
        "hero 1 gets stun from hero 2",
        "hero 1 has State.Stunned",
        "slow on hero 1 is inhibited",
        "hero 1 loses State.Slowed",
        "hero 1's Speed goes from 300 to 600",
    ];
    assert_eq!(world.log(), applied);

    world.pass(1);
    assert!(world.events().is_empty());
    world.pass(4);
    let expired = [
        "slow on hero 1 expires",
        "hero 1 loses State.Slowed",
        "hero 1's Speed goes from 300 to 600",
    ];
    assert_eq!(world.log(), expired);
}

#[test]
fn an_ability_reports_its_start_refusal_and_one_end() {
    let mut world = world(CONTENT);
    let [hero, foe] = world.spawn_all("hero");
    world.pass(1);
    world.start("bolt", hero, foe).unwrap();
    world.start("bolt", hero, foe).unwrap_err();
    let started = [
        "hero 1 starts bolt",
        "hero 1 has State.Casting",
        "hero 1 cannot use bolt: active (it is running already)",
    ];
    assert_eq!(world.log(), started);

    world.pass(1);
    world.cancel_all(hero);
    let ended = [
        "hero 2 gets hit from hero 1",
        "hit executes on hero 2",
        "hero 2's Health goes from 100 to 30",
        "hero 1 loses State.Casting",
        "hero 1's bolt ends",
    ];
    assert_eq!(world.log(), ended);
}

#[test]
fn only_clamped_values_are_reported() {
    let mut world = world(CONTENT);
    let [hero] = world.spawn_all("hero");
    (0..3).for_each(|_| _ = world.cast("hit", hero, hero));
    let change = |event: &Event| match *event {
        Event::AttributeChanged { new, .. } => Some(new),
        _ => None,
    };
    let changes: Vec<_> = world.events().iter().filter_map(change).collect();
    assert_eq!(changes, [30, 0].map(Num::from));
}

#[test]
fn immunity_raises_an_event_of_its_own() {
    let mut world = world(CONTENT);
    let [boss, hero] = world.spawn_all("hero");
    world.hold("unstoppable", boss, boss);
    world.pass(1);
    assert_eq!(world.cast("stun", hero, boss), Err(Refusal::Immune));
    let &[Event::Immune { effect, source, target, by, .. }, Event::Refused { reason, .. }] =
        world.events()
    else {
        panic!("{:?}", world.log());
    };
    assert_eq!((effect, by), (world.effect_id("stun"), world.effect_id("unstoppable")));
    assert_eq!((source, target, reason), (hero, boss, Refusal::Immune));
}

#[test]
fn explain_gives_the_whole_sum() {
    let mut world = world(CONTENT);
    let [hero, foe] = world.spawn_all("hero");
    world.hold("haste", hero, hero);
    world.hold("boots", hero, hero);
    world.apply(&world.spec_of("slow", foe).with_stacks(2), hero).unwrap();
    let expected = "\
Speed = 700 (base 600)
  add 200: boots from hero 1
  multiply 0.5: slow x2 from hero 2
  channel 0: (600 + 200) * 0.5 = 400
  compound 2: haste from hero 1
  channel 1: 400 * 2 = 800
  clamped to 700";
    assert_eq!(world.explain(hero, world.attribute_id("Speed")).unwrap().to_string(), expected);
}

#[test]
fn an_actor_is_dumped_as_text_and_reading_changes_nothing() {
    let mut world = world(CONTENT);
    let [hero, foe] = world.spawn_all("hero");
    world.hold("slow", foe, hero);
    world.hold("stun", foe, hero);
    world.start("bolt", hero, foe).unwrap();
    let before = world.bytes();
    let expected = "\
hero 1
  Health = 100
  Speed = 600
  tag State.Casting
  tag State.Stunned
  effect slow from hero 2, level 1, 5 ticks left, inhibited
  effect stun from hero 2, level 1, 2 ticks left
  ability bolt, level 1, running
";
    assert_eq!(world.inspect(hero).unwrap().to_string(), expected);
    world.log();
    world.lasting_cues(&mut Vec::new());
    assert_eq!(world.bytes(), before);
}
