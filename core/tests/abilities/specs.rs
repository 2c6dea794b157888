//! Specs, contexts and live instances.

use hitstop_core::def::{Op, Query};
use hitstop_core::{Context, Fault, Num, Refusal, Vec2, Which};

use crate::play::{Play, num, world, world_with};

const CONTENT: &str = r#"
tags = ["Data.Amount", "Effect.Fire", "Hit.Head", "State.Burning", "Slot.A", "Slot.B", "Slot.C", "Slot.D", "Slot.E", "Slot.F", "Slot.G", "Slot.H"]
[attributes.Stats]
Health = { initial = 1000, min = 0 }
Damage = { drains = ["Health"] }
Power = 10
X = 0
[actor.hero]
attributes = ["Stats"]
[effect]
might = { duration = "infinite", modifiers = [{ attribute = "Power", magnitude = 10 }] }
arrow = { modifiers = [{ attribute = "Damage", magnitude = "snapshot(source.Power) * 10 + snapshot(target.Power) + caller(Data.Amount)" }] }
shot = { modifiers = [{ attribute = "Damage", magnitude = "if(context(Hit.Head), 100, 20) + hit.y * normal.x" }] }
buff = { duration = 10, modifiers = [{ attribute = "X", magnitude = "level * caller(Data.Amount, 1)" }] }
stack = { duration = 10, asset_tags = ["Effect.Fire"], granted_tags = ["State.Burning"], stacking = {} }
fireproof = { duration = "infinite", immunity = { effect = { all = ["Effect.Fire"] } } }
coin = { chance = 0.25, condition = "level == 1" }
"#;

#[test]
fn a_spec_is_carried_across_ticks_and_rollbacks_with_its_source_snapshots() {
    let mut quiver = None;
    let mut world = world_with(CONTENT, |builder| quiver = Some(builder.pool("arrow", 4)));
    let ([archer, foe], quiver) = (world.spawn_all("hero"), quiver.unwrap());
    let spec = world.spec_of("arrow", archer).with_value(world.tag_id("Data.Amount"), 3);
    let arrow = world.add_record(quiver, archer, spec).unwrap();
    let loosed = world.snapshot();

    world.remove_record(quiver, arrow).unwrap();
    world.restore(&loosed);
    world.hold("might", archer, archer);
    world.hold("might", foe, foe);
    world.pass(30);
    let spec = world.remove_record(quiver, arrow).unwrap();
    world.apply(&spec, foe).unwrap();
    // The source as it was when the spec was made, and the target as it is now.
    assert_eq!(world.get(foe, "Health"), Num::from(1000 - 100 - 20 - 3));
}

#[test]
fn a_headshot_is_read_from_the_context() {
    let mut world = world(CONTENT);
    let [archer, foe] = world.spawn_all("hero");
    let mut context = Context::new().with_hit(Vec2::new(0, 7), Vec2::new(1, 0));
    world.apply(&world.spec_of("shot", archer).with_context(context), foe).unwrap();
    assert_eq!(world.get(foe, "Health"), Num::from(973));

    context.set_value(world.tag_id("Hit.Head"), Num::ONE);
    world.apply(&world.spec_of("shot", archer).with_context(context), foe).unwrap();
    assert_eq!(world.get(foe, "Health"), Num::from(973 - 107));
}

#[test]
fn an_instance_keeps_its_whole_context() {
    let mut world = world(CONTENT);
    let [owner, turret, foe] = world.spawn_all("hero");
    let context = Context::new().with_instigator(owner).with_causer(turret).with_payload([7u32, 9]);
    let spec = world.spec_of("buff", turret).with_context(context);
    let handle = world.apply(&spec, foe).unwrap().unwrap();
    world.pass(1);
    let kept = *world.effect(handle).unwrap().context();
    assert_eq!((kept.instigator(), kept.causer()), (Some(owner), Some(turret)));
    assert_eq!(kept.payload::<[u32; 2]>(), [7, 9]);
}

#[test]
fn a_spec_adds_tags_and_overrides_the_duration() {
    let mut world = world(CONTENT);
    let [hero] = world.spawn_all("hero");
    let (fire, burning) = (world.tag_id("Effect.Fire"), world.tag_id("State.Burning"));
    let spec = world.spec_of("buff", hero).with_asset_tag(fire).with_granted_tag(burning);
    world.apply(&spec.with_duration(25), hero).unwrap();
    world.hold("fireproof", hero, hero);
    assert_eq!(world.apply(&spec, hero), Err(Refusal::Immune));

    world.pass(24);
    assert!(world.has_tag(hero, burning));
    world.pass(1);
    assert!(!world.has_tag(hero, burning));
}

#[test]
fn a_further_application_replaces_the_extra_tags_and_counts_granted_ones_once() {
    let mut world = world(CONTENT);
    let [hero] = world.spawn_all("hero");
    let [a, b, burning] = ["Slot.A", "Slot.B", "State.Burning"].map(|name| world.tag_id(name));
    let first = world.apply(&world.spec_of("stack", hero).with_granted_tag(a), hero);
    let second = world.apply(&world.spec_of("stack", hero).with_granted_tag(b), hero);
    assert_eq!(first, second);
    assert_eq!(world.tags(hero).collect::<Vec<_>>(), [(b, 1), (burning, 1)]);
}

#[test]
fn a_spec_with_too_many_values_is_refused_whole() {
    let mut world = world(CONTENT);
    let [hero] = world.spawn_all("hero");
    let slots = "ABCDEFGH".chars().map(|slot| world.tag_id(&format!("Slot.{slot}")));
    let spec = slots.fold(world.spec_of("buff", hero), |spec, tag| spec.with_value(tag, 1));
    assert_eq!(world.apply(&spec, hero), Err(Refusal::Fault(Fault::Capacity)));
    assert_eq!(world.faults(), [Fault::Capacity]);
}

#[test]
fn an_instant_effect_is_assembled_at_run_time() {
    let mut world = world(CONTENT);
    let [hero] = world.spawn_all("hero");
    let (damage, power) = (world.attribute_id("Damage"), world.attribute_id("Power"));
    let modifiers = [(damage, Op::Add, Num::from(40)), (power, Op::Multiply, num("1.25"))];
    world.execute(hero, hero, &modifiers, &Context::new()).unwrap();
    assert_eq!((world.get(hero, "Health"), world.base(hero, power)), (Num::from(960), num("12.5")));
}

#[test]
fn an_instance_has_its_time_level_and_values_read_and_changed() {
    let mut world = world(CONTENT);
    let [hero] = world.spawn_all("hero");
    let (buff, amount) = (world.hold("buff", hero, hero), world.tag_id("Data.Amount"));
    world.pass(4);
    assert_eq!(world.effect(buff).unwrap().remaining_ticks, Some(6));

    assert!(world.set_effect_level(buff, 3));
    assert_eq!(world.get(hero, "X"), Num::from(3));
    assert!(world.set_effect_value(buff, amount, 5));
    assert_eq!(world.get(hero, "X"), Num::from(15));
    let info = world.effect(buff).unwrap();
    assert_eq!((info.level, info.value(amount)), (Num::from(3), Some(Num::from(5))));

    assert!(world.set_remaining(buff, 2));
    world.advance();
    assert!(world.effect(buff).is_some());
    world.advance();
    assert!(world.effect(buff).is_none());
}

#[test]
fn a_stale_handle_finds_nothing() {
    let mut world = world(CONTENT);
    let [hero] = world.spawn_all("hero");
    let old = world.hold("buff", hero, hero);
    assert!(world.remove(old, None));
    let new = world.hold("buff", hero, hero);
    assert!(!world.remove(old, None) && !world.set_remaining(old, 1));
    assert!(world.effect(old).is_none() && world.effect(new).is_some());
}

#[test]
fn removal_goes_by_definition_source_or_query_and_takes_some_stacks_or_all() {
    let mut world = world(CONTENT);
    let [hero, foe] = world.spawn_all("hero");
    let (stack, buff) = (world.effect_id("stack"), world.effect_id("buff"));
    world.apply(&world.spec(stack, hero).with_stacks(5), hero).unwrap();
    for source in [hero, foe, foe] {
        world.hold("buff", source, hero);
    }
    let counts =
        |world: &hitstop_core::World| [stack, buff].map(|effect| world.stacks(hero, effect));

    assert_eq!(world.remove_effects(hero, Which::Source(foe), None), 2);
    assert_eq!(counts(&world), [5, 1]);
    let burning = world.rules().query(&Query::from("State.Burning")).unwrap();
    world.remove_effects(hero, Which::Tagged(&burning), Some(2));
    assert_eq!(counts(&world), [3, 1]);
    world.remove_effects(hero, Which::Effect(stack), None);
    assert_eq!(counts(&world), [0, 1]);
    world.remove_effects(hero, Which::All, None);
    assert_eq!(counts(&world), [0, 0]);
}

#[test]
fn a_chance_comes_up_that_often() {
    let mut world = world(CONTENT);
    let [hero] = world.spawn_all("hero");
    let hits = (0..4000).filter(|_| world.cast("coin", hero, hero).is_ok()).count();
    // The standard deviation is 27.
    assert!((880..1120).contains(&hits), "{hits}");
}

#[test]
fn only_the_chance_draws_and_only_from_its_targets_stream() {
    let flips = |disturbed: bool| {
        let mut world = world(CONTENT);
        let [hero, other] = world.spawn_all("hero");
        let flip = |_| {
            if disturbed {
                let refused = world.apply(&world.spec_of("coin", hero).with_level(2), hero);
                assert_eq!(refused, Err(Refusal::Condition));
                _ = world.cast("coin", hero, other);
            }
            world.cast("coin", hero, hero).is_ok()
        };
        (0..64).map(flip).collect::<Vec<_>>()
    };
    assert_eq!(flips(true), flips(false));
}

#[test]
fn charges_are_counted_and_the_cooldown_is_that_of_the_next_one() {
    let mut world = world(
        r#"tags = ["Cooldown.Dash"]
        actor.hero.abilities = ["dash", "wave"]
        effect.rest = { duration = 10, granted_tags = ["Cooldown.Dash"] }
        ability = { dash = { cooldown = "rest", charges = 2 }, wave = {} }"#,
    );
    let ([hero], dash) = (world.spawn_all("hero"), world.ability_id("dash"));
    let shown = |world: &hitstop_core::World| {
        (world.charges(hero, dash), world.cooldown(hero, dash).map(|it| it.remaining_ticks))
    };
    assert_eq!(shown(&world), (Some(2), None));
    world.start("dash", hero, hero).unwrap();
    world.pass(3);
    world.start("dash", hero, hero).unwrap();
    assert_eq!(shown(&world), (Some(0), Some(7)));
    world.pass(7);
    assert_eq!(shown(&world), (Some(1), Some(10)));
    assert_eq!(world.charges(hero, world.ability_id("wave")), None);
}
