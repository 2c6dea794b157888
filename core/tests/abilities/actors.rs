//! What a game does to actors directly, and what is left of one that despawns.

use hitstop_core::{Activation, Fault, GrantOptions, Num, Refusal, World};

use crate::play::{Play, world};

const CONTENT: &str = r#"
tags = ["Ability.Spell.Fire", "Ability.Spell.Ice", "Cooldown.Fire", "State.Casting", "State.Wet"]
[game.capacity]
actors = 4
[attributes.Stats]
Health = { initial = 100, min = 0, max = 100 }
Power = 10
X = 0
[actor.hero]
attributes = ["Stats"]
abilities = ["fire", "ice", "stalk"]
[actor.peasant]
attributes = ["Stats"]
[effect]
wet = { duration = 5, granted_tags = ["State.Wet"] }
dry_buff = { duration = "infinite", ongoing = { none = ["State.Wet"] }, modifiers = [{ attribute = "X", magnitude = 1 }] }
might = { duration = 5, modifiers = [{ attribute = "Power", magnitude = 5 }], on_ended = [{ effect = "hit", to = "source" }] }
aura = { duration = "infinite", modifiers = [{ attribute = "X", magnitude = "source.Power" }] }
poison = { duration = "infinite", period = 700, modifiers = [{ attribute = "Health", magnitude = "-source.Power" }] }
hit = { modifiers = [{ attribute = "Health", magnitude = "-level" }] }
cost = { modifiers = [{ attribute = "Power", magnitude = "-caller(Ability.Spell)" }] }
cooldown = { duration = 20, granted_tags = ["Cooldown.Fire"] }
[ability]
fire = { asset_tags = ["Ability.Spell.Fire"], owned_tags = ["State.Casting"], cooldown = "cooldown", script = [{ wait = 5 }, { apply = "hit" }] }
ice = { asset_tags = ["Ability.Spell.Ice"], cost = "cost", set = { "Ability.Spell" = "6 + random()" }, script = [{ wait = 5 }] }
stalk = { script = [{ wait_tag_gained = "State.Wet", on = "target" }] }
"#;

#[test]
fn loose_tags_are_counted_beside_granted_ones() {
    let mut world = world(CONTENT);
    let [hero] = world.spawn_all("hero");
    let wet = world.tag_id("state.wet");
    world.hold("dry_buff", hero, hero);
    world.add_tag(hero, wet);
    assert_eq!(world.get(hero, "X"), Num::ZERO);
    world.add_tag(hero, wet);
    world.hold("wet", hero, hero);
    assert_eq!(world.tag_count(hero, wet), 3);

    (0..3).for_each(|_| world.remove_tag(hero, wet));
    assert_eq!(world.tag_count(hero, wet), 1);
    world.pass(5);
    assert_eq!((world.tag_count(hero, wet), world.get(hero, "X")), (0, Num::ONE));
}

#[test]
fn a_base_that_is_set_directly_is_clamped_and_followed() {
    let mut world = world(CONTENT);
    let [hero, ally] = world.spawn_all("hero");
    world.hold("aura", hero, ally);
    world.set_base(hero, world.attribute_id("Power"), 33);
    world.set_base(hero, world.attribute_id("Health"), 250);
    assert_eq!((world.get(ally, "X"), world.get(hero, "Health")), (33.into(), 100.into()));
}

#[test]
fn a_game_grants_starts_by_handle_and_clears_abilities() {
    let mut world = world(CONTENT);
    let [peasant] = world.spawn_all("peasant");
    assert_eq!(world.start("fire", peasant, peasant), Err(Refusal::Absent));
    let options = GrantOptions::new().with_level(7);
    let fire = world.grant(peasant, world.ability_id("fire"), options).unwrap();
    world.activate_handle(fire, &Activation::new()).unwrap();
    world.pass(5);
    assert_eq!(world.get(peasant, "Health"), Num::from(93));

    world.grant(peasant, world.ability_id("ice"), GrantOptions::new().starting()).unwrap();
    assert!(world.runs(peasant, "ice"));
    world.revoke_all(peasant);
    assert_eq!((world.running(peasant).count(), world.abilities(peasant).count()), (0, 0));
    assert_eq!(world.activate_handle(fire, &Activation::new()), Err(Refusal::Absent));
}

#[test]
fn abilities_are_started_and_cancelled_by_tag() {
    let mut world = world(CONTENT);
    let [hero] = world.spawn_all("hero");
    assert_eq!(world.activate_tagged(hero, world.tag_id("Ability.Spell"), &Activation::new()), 2);
    world.cancel_tagged(hero, world.tag_id("Ability.Spell.Fire"));
    assert!(world.runs(hero, "ice") && !world.runs(hero, "fire"));
    world.pass(5);
    assert_eq!(world.get(hero, "Health"), Num::from(100));
}

#[test]
fn remaining_and_total_cooldown_are_read_per_ability() {
    let mut world = world(CONTENT);
    let [hero] = world.spawn_all("hero");
    let read = |world: &World, name| {
        let cooldown = world.cooldown(hero, world.ability_id(name))?;
        Some((cooldown.remaining_ticks, cooldown.total_ticks))
    };
    world.start("fire", hero, hero).unwrap();
    world.pass(8);
    assert_eq!((read(&world, "fire"), read(&world, "ice")), (Some((12, 20)), None));
    world.pass(12);
    assert_eq!(read(&world, "fire"), None);
}

#[test]
fn a_refusal_changes_no_byte_even_where_it_drew() {
    let mut world = world(CONTENT);
    let [hero] = world.spawn_all("hero");
    world.start("ice", hero, hero).unwrap();
    let before = world.bytes();
    let foreseen = world.can_activate(hero, world.ability_id("ice"), &Activation::new());
    assert_eq!([foreseen, world.start("ice", hero, hero)], [Err(Refusal::Cost); 2]);
    assert_eq!(world.bytes(), before);
}

#[test]
fn a_despawned_source_leaves_its_last_value() {
    let mut world = world(CONTENT);
    let [witch, hero] = world.spawn_all("hero");
    world.hold("might", witch, witch);
    world.hold("aura", witch, hero);
    world.hold("poison", witch, hero);
    world.despawn(witch);
    world.pass(1400);
    world.refresh(hero);
    assert_eq!((world.get(hero, "X"), world.get(hero, "Health")), (15.into(), 70.into()));
}

#[test]
fn a_source_that_is_in_use_outlasts_a_crowd_of_despawned_actors() {
    let mut world = world(CONTENT);
    let [witch, hero] = world.spawn_all("hero");
    world.hold("aura", witch, hero);
    world.despawn(witch);
    for _ in 0..20 {
        let [minion] = world.spawn_all("peasant");
        world.despawn(minion);
        world.pass(1);
    }
    world.refresh(hero);
    assert_eq!(world.get(hero, "X"), Num::from(10));
}

#[test]
fn values_stay_sound_when_sources_in_use_must_be_forgotten() {
    let mut world = world(CONTENT);
    let [hero] = world.spawn_all("hero");
    for _ in 0..5 {
        let [minion] = world.spawn_all("peasant");
        world.hold("aura", minion, hero);
        world.despawn(minion);
        world.pass(1);
    }
    // Half the capacity is remembered.
    assert_eq!(world.get(hero, "X"), Num::from(20));
}

#[test]
fn a_despawned_actor_ends_its_abilities_and_takes_part_in_nothing_more() {
    let mut world = world(CONTENT);
    let [victim, hero] = world.spawn_all("hero");
    world.hold("might", hero, victim);
    world.start("fire", victim, hero).unwrap();
    world.start("fire", hero, victim).unwrap();
    world.start("stalk", hero, victim).unwrap();
    world.despawn(victim);
    assert!(world.log().contains(&"hero 1's fire is cancelled".to_owned()));
    assert_eq!(world.cast("hit", hero, victim), Err(Refusal::Absent));

    world.pass(10);
    assert_eq!((world.get(hero, "Health"), world.running(hero).count()), (100.into(), 0));
    assert_eq!(world.actors().collect::<Vec<_>>(), [hero]);
}

#[test]
fn a_full_world_spawns_nobody_and_an_id_is_never_used_again() {
    let mut world = world(CONTENT);
    let all: [_; 4] = world.spawn_all("peasant");
    assert_eq!(world.spawn(world.rules().template("peasant").unwrap()), None);
    assert_eq!(world.faults(), [Fault::Capacity]);
    world.despawn(all[3]);
    let [next] = world.spawn_all("peasant");
    assert!(!all.contains(&next));
}
