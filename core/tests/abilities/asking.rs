//! Questions whose answers depend on the state alone, and what `check` foresees.

use hitstop_content::arena::Arena;
use hitstop_core::{
    Activation, Content, Encoder, Event, Fault, Refusal, Setup, Simulation, SimulationExt, Snapshot,
};

use crate::play::{Play, world, world_with};

#[test]
fn can_activate_is_right_after_a_tick_that_ran_out_of_fuel() {
    let answers = |behaviour| {
        let slow = ["sqrt(2)"; 100].join(" + ");
        let mut world = world(&format!(
            r#"game = {{ behaviour = {behaviour}, capacity.budget = 10 }}
            attributes.Stats.Mana = 5
            actor.hero = {{ attributes = ["Stats"], abilities = ["spin", "ready", "dear"] }}
            effect.price.modifiers = [{{ attribute = "Mana", magnitude = "-2 * source.Mana" }}]
            [ability]
            spin.script = [{{ repeat = [], until = "{slow} < 0" }}]
            ready.condition = "self.Mana > 0"
            dear.cost = "price""#
        ));
        let [hero] = world.spawn_all("hero");
        world.start("spin", hero, hero).unwrap();
        assert_eq!(world.faults(), [Fault::Budget]);
        ["ready", "dear"]
            .map(|name| world.can_activate(hero, world.ability_id(name), &Activation::new()))
    };
    assert_eq!(answers(2), [Ok(()), Err(Refusal::Cost)]);
    assert_eq!(answers(1), [Err(Refusal::Condition), Ok(())]);
}

#[test]
fn a_default_snapshot_is_an_empty_world() {
    let mut score = None;
    let mut world =
        world_with("[actor.hero]", |builder| score = Some(builder.world_data::<u64>("score")));
    let ([_], score) = (world.spawn_all("hero"), score.unwrap());
    *world.world_data_mut(score) = 7;
    world.pass(2);
    let mut encoded = Encoder::new();
    world.encode(&Snapshot::default(), &mut encoded);

    world.restore(&Snapshot::default());
    assert_eq!((*world.world_data(score), world.tick(), world.actors().count()), (0, 0, 0));
    assert_eq!(world.bytes(), encoded.bytes());
    let [_] = world.spawn_all("hero");
    world.pass(1);
}

fn arena(text: &str) -> Arena {
    let rules = Arena::load(&Content::new().with_file("test.toml", text)).unwrap();
    Arena::new(&rules, &Setup::new(1).with_endless(true)).unwrap()
}

const DUEL: &str = r#"
game = { players = ["hero", "hero"], capacity.actors = 2 }
arena.time_limit = 10
attributes.Vitals.Health = 100
actor.hero.attributes = ["Vitals"]
"#;

#[test]
fn an_arena_goes_on_from_a_default_snapshot() {
    let mut arena = arena(DUEL);
    arena.restore(&Default::default());
    let bytes = arena.state_bytes();
    arena.load_state(&bytes).unwrap();
    _ = (arena.scene(), arena.outcome());
    arena.step(&[1, 1]);
    assert_eq!(arena.check_invariants(), Ok(()));
}

#[test]
fn an_arena_with_room_for_just_its_players_plays_round_after_round() {
    let mut arena = arena(DUEL);
    for _ in 0..100 {
        arena.step(&[0, 0]);
        assert!(!arena.events().iter().any(|event| matches!(event, Event::Fault { .. })));
        assert_eq!(arena.world().actors().count(), 2);
    }
    assert!(arena.world().actors().all(|actor| actor.serial() > 10));
}

fn warnings(text: &str) -> Vec<String> {
    world(text).rules().warnings().iter().map(ToString::to_string).collect()
}

#[test]
fn check_warns_of_a_cost_that_an_actor_cannot_pay() {
    let content = |actors| {
        format!(
            r#"attributes.Magic.Mana = 40
            effect.price.modifiers = [{{ attribute = "Mana", magnitude = -15 }}]
            effect.teach = {{ duration = "infinite", granted_abilities = ["spark"] }}
            ability.spark.cost = "price"
            actor = {{ {actors} }}"#
        )
    };
    let mage = r#"mage = { attributes = ["Magic"], abilities = ["spark"] }"#;
    assert_eq!(warnings(&content(mage.to_owned())), [""; 0]);
    for (actors, words) in [
        (format!(r#"{mage}, golem.abilities = ["spark"]"#), "which this actor lacks"),
        (format!(r#"{mage}, golem.effects = ["teach"]"#), "which this actor lacks"),
        ("golem = {}".to_owned(), "which no actor starts with"),
    ] {
        let warnings = warnings(&content(actors));
        assert!(matches!(&warnings[..], [one] if one.contains(words)), "{warnings:?}");
    }
}

#[test]
fn check_warns_of_a_loop_that_no_search_reaches() {
    let count = |script| warnings(&format!("ability.act.script = [{script}]")).len();
    assert_eq!(count(r#"{ race = [[{ wait_targets = "all" }]] }, { for_each_target = [] }"#), 1);
    assert_eq!(count(r#"{ wait_targets = "all" }, { race = [[{ for_each_target = [] }]] }"#), 0);
    assert_eq!(
        count(r#"{ repeat = [{ for_each_target = [] }, { wait_targets = "all" }], times = 2 }"#),
        0
    );
}
