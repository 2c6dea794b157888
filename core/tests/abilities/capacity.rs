//! Sizes that follow `[game.capacity]`, and the messages that name the key.

use hitstop_core::extend::{ExecutionCall, StepCall};
use hitstop_core::{Content, Event, Fault, Limit, Num, World};

use crate::play::{Play, world, world_with};

const HERO: &str = r#"
attributes.Stats = { X = 0, Y = 0 }
actor.hero = { attributes = ["Stats"], abilities = ["act"] }
effect.count.modifiers = [{ attribute = "X", magnitude = "level" }]
"#;
const NOVA: &str = r#"
ability.act.script = [{ wait_targets = "others" }, { for_each_target = [{ wait = 1 }, { apply = "count" }] }]
"#;

fn refusal(text: &str) -> String {
    let content = Content::new().with_file("test.toml", text);
    hitstop_content::load_rules(&content).unwrap_err().to_string()
}

fn fault_lines(world: &World) -> Vec<String> {
    let faults = world.events().iter().filter(|event| matches!(event, Event::Fault { .. }));
    faults.map(|event| world.describe(event).text).collect()
}

fn joined(count: u32, separator: &str, item: impl Fn(u32) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(separator)
}

/// How many of a crowd a nova reaches, and its faults.
fn nova(game: &str) -> (usize, Vec<String>) {
    let mut world = world(&format!("{game}{HERO}{NOVA}"));
    let crowd: [_; 41] = world.spawn_all("hero");
    world.start("act", crowd[0], crowd[0]).unwrap();
    let faults = fault_lines(&world);
    world.pass(40);
    (crowd.iter().filter(|&&actor| world.get(actor, "X") == Num::ONE).count(), faults)
}

#[test]
fn a_search_keeps_as_many_targets_as_there_is_room_for() {
    assert_eq!(nova(""), (40, vec![]));
    let full =
        "capacity on hero 1: its pool of found targets is full; raise `[game.capacity] targets`";
    assert_eq!(nova("game.capacity.targets = 39"), (39, vec![full.to_owned()]));
    let (reached, faults) = nova("game.behaviour = 1");
    assert!(reached == 16 && faults[0].contains("behaviour 2"), "{reached} {faults:?}");
    let text = format!("game = {{ behaviour = 1, capacity.targets = 40 }}{HERO}{NOVA}");
    assert!(refusal(&text).contains("`targets` needs behaviour 2"));
}

#[test]
fn a_loop_that_was_saved_under_behaviour_1_goes_on_under_2() {
    let mut old = world(&format!("game.behaviour = 1{HERO}{NOVA}"));
    let crowd: [_; 5] = old.spawn_all("hero");
    old.start("act", crowd[0], crowd[0]).unwrap();
    old.pass(2);
    let mut new =
        crate::play::decode(world(&format!("{HERO}{NOVA}")).rules(), &old.bytes()).unwrap();
    assert_eq!(new.bytes(), old.bytes());
    new.pass(3);
    assert_eq!(crowd.map(|actor| new.get(actor, "X")), [0, 1, 1, 1, 1].map(Num::from));
}

#[test]
fn the_game_s_steps_see_the_target_of_their_loop() {
    let script = r#"ability.act.script = [{ wait_targets = "others" }, { for_each_target = [{ call = "mark" }] }]"#;
    let mut world = world_with(&format!("{HERO}{script}"), |builder| {
        builder.step("mark", |lookup| {
            let x = lookup.attribute("X");
            move |call: &mut StepCall| {
                let target = call.target();
                call.world_mut().set_base(target, x, 7);
            }
        });
    });
    let crowd: [_; 3] = world.spawn_all("hero");
    world.start("act", crowd[0], crowd[0]).unwrap();
    assert_eq!(crowd.map(|actor| world.get(actor, "X")), [0, 7, 7].map(Num::from));
}

/// Content with the caller values `V0` to `V19`, in which `SUM` is all of them and `SET` makes each
/// its number times the level. Their sum at level 1 is 190.
fn twenty_values(body: &str) -> String {
    let tags = joined(20, ", ", |n| format!("\"V{n}\""));
    let body =
        body.replace("SUM", &format!("({})", joined(20, " + ", |n| format!("caller(V{n})"))));
    let body = body.replace("SET", &joined(20, ", ", |n| format!("V{n} = \"{n} * level\"")));
    let row = joined(20, ", ", |n| format!("V{n} = {n}"));
    format!("tags = [{tags}]\nrow.all = {{ {row} }}{HERO}{body}")
}

#[test]
fn an_instance_keeps_twenty_caller_values_until_its_last_follow_on() {
    let mut world = world(&twenty_values(
        r#"ability.act.script = [{ apply = "aura", set = { SET } }]
        effect.aura = { duration = 3, stacking = { limit = 1 }, modifiers = [{ attribute = "Y", magnitude = "SUM" }], on_expired = [{ effect = "count", condition = "SUM == 381" }] }"#,
    ));
    let [hero] = world.spawn_all("hero");
    world.start("act", hero, hero).unwrap();
    world.pass(1);
    assert_eq!(world.get(hero, "Y"), Num::from(190));
    world.set_level(hero, 2);
    world.start("act", hero, hero).unwrap();
    let (handle, last) = (world.effects(hero).next().unwrap().handle, world.tag_id("V9"));
    assert_eq!(world.effect(handle).unwrap().value(last), Some(Num::from(18)));
    world.set_effect_value(handle, last, 19);
    assert_eq!((world.get(hero, "Y"), world.faults()), (Num::from(381), vec![]));
    world.pass(3);
    assert_eq!((world.get(hero, "X"), world.get(hero, "Y")), (Num::from(2), Num::ZERO));
    assert_eq!(world.faults(), []);
    world.pass(1);
}

#[test]
fn an_execution_keeps_its_caller_values_though_it_removes_its_instance() {
    let text = twenty_values(
        r#"ability.act = { row = "all", script = [{ apply = "burn" }] }
        effect.burn = { duration = 9, period = 2, executions = [{ call = "purge" }, { steps = [{ attribute = "X", value = "SUM" }] }] }"#,
    );
    let mut world = world_with(&text, |builder| {
        builder.execution("purge", |lookup| {
            let last = lookup.tag("V9");
            move |call: &mut ExecutionCall| {
                let target = call.target();
                call.world_mut().remove_effects(target, hitstop_core::Which::All, None);
                assert_eq!(call.value(last), Some(Num::from(9)));
            }
        });
    });
    let [hero] = world.spawn_all("hero");
    world.start("act", hero, hero).unwrap();
    world.pass(2);
    assert_eq!((world.get(hero, "X"), world.faults()), (Num::from(190), vec![]));
}

#[test]
fn a_cost_reads_a_row_of_twenty_columns() {
    let text = twenty_values(
        r#"ability.act = { row = "all", cost = "price", set = { V9 = 19 } }
        effect.price.modifiers = [{ attribute = "X", magnitude = "-SUM" }]"#,
    );
    let mut world = world(&text);
    let [hero] = world.spawn_all("hero");
    world.set_base(hero, world.attribute_id("X"), 399);
    world.start("act", hero, hero).unwrap();
    assert_eq!(world.get(hero, "X"), Num::from(199));
    assert!(world.start("act", hero, hero).is_err());
    let refusal = refusal(&format!("game.capacity.caller_values = 19\n{text}"));
    assert!(refusal.contains("`[game.capacity] caller_values`"), "{refusal}");
}

#[test]
fn an_ability_has_as_many_variables_as_the_capacity_allows() {
    let text = |count| {
        format!(
            "{HERO}ability.act = {{ variables = {{ {} }}, script = [{{ assign = {{ {} }} }}] }}",
            joined(count, ", ", |n| format!("v{n} = {n}")),
            joined(count, ", ", |n| format!("v{n} = \"v{}\"", (n + 1) % count)),
        )
    };
    let mut world = world(&format!("game.capacity.variables = 255{}", text(255)));
    let ([hero], act) = (world.spawn_all("hero"), world.ability_id("act"));
    for _ in 0..2 {
        world.start("act", hero, hero).unwrap();
        world.pass(1);
    }
    let values = ["v0", "v99", "v254"].map(|name| world.variable(hero, act, name).unwrap());
    assert_eq!(values, [2, 101, 1].map(Num::from));
    assert!(refusal(&text(65)).contains("`[game.capacity] variables`"));
}

#[test]
fn a_list_is_as_long_as_the_capacity_allows() {
    let steps = joined(300, ", ", |_| r#"{ apply = "count" }"#.to_owned());
    let text = format!("{HERO}ability.act.script = [{steps}]");
    assert!(refusal(&text).contains("`[game.capacity] list`"));
    let mut world = world(&format!("game.capacity.list = 300{text}"));
    let [hero] = world.spawn_all("hero");
    world.start("act", hero, hero).unwrap();
    assert_eq!(world.get(hero, "X"), Num::from(300));
}

#[test]
fn each_full_pool_names_the_key_that_raises_it() {
    let cases = [
        ("actors", ""),
        ("instances", r#"script = [{ repeat = [{ apply = "buff" }], times = 2 }]"#),
        ("stacks", r#"script = [{ apply = "each", stacks = 2 }]"#),
        ("abilities", r#"script = [{ apply = "teach" }]"#),
        ("running", r#"instancing = "per_execution", script = [{ wait = 1 }]"#),
        ("tasks", "script = [{ together = [[{ wait = 1 }]] }]"),
        ("cues", r#"script = [{ repeat = [{ add_cue = "GameplayCue.Glow" }], times = 2 }]"#),
        ("targets", r#"script = [{ wait_targets = "all" }]"#),
        ("budget", "script = [{ repeat = [] }]"),
    ];
    for (key, ability) in cases {
        let mut world = world(&format!(
            r#"tags = ["GameplayCue.Glow"]
            game.capacity.{key} = 1{HERO}
            effect.buff.duration = 5
            effect.each = {{ duration = 5, stacking = {{ expiry = "each" }} }}
            effect.teach = {{ duration = 5, granted_abilities = ["act"] }}
            ability.act = {{ {ability} }}"#
        ));
        let [hero] = world.spawn_all("hero");
        world.spawn(world.rules().template("hero").unwrap());
        (0..2).for_each(|_| _ = world.start("act", hero, hero));
        let first = fault_lines(&world).into_iter().next().unwrap_or_default();
        assert!(first.ends_with(&format!("; raise `[game.capacity] {key}`")), "{key}: {first}");
    }
}

#[test]
fn a_full_pool_of_the_game_s_is_named() {
    let mut pool = None;
    let mut world = world_with(&format!("{HERO}[ability.act]"), |builder| {
        pool = Some(builder.pool::<u64>("arrows", 0));
    });
    let [hero] = world.spawn_all("hero");
    assert_eq!(world.add_record(pool.unwrap(), hero, 1), None);
    assert!(fault_lines(&world)[0].contains("its pool `arrows` is full"));
    let last = world.events().last();
    assert!(matches!(last, Some(Event::Fault { limit: Some(Limit::GamePool(0)), .. })));
}

#[test]
fn despawned_actors_leave_all_the_room_to_the_living() {
    let churn = |behaviour, rounds| {
        let game = format!("game = {{ behaviour = {behaviour}, capacity.actors = 2 }}");
        let mut world = world(&format!("{game}{HERO}[ability.act]"));
        let template = world.rules().template("hero").unwrap();
        for _ in 0..rounds {
            let pair = [world.spawn(template), world.spawn(template)];
            pair.into_iter().flatten().for_each(|actor| world.despawn(actor));
        }
        let faults = world.faults();
        world.pass(1);
        faults
    };
    assert_eq!(churn(2, 1000), []);
    assert_eq!(churn(1, 3), [Fault::Capacity; 2]);
}

#[test]
fn a_step_that_spawns_without_end_is_stopped_and_keeps_its_own_actor() {
    let script = r#"ability.act.script = [{ call = "churn" }, { apply = "count" }]"#;
    let mut world = world_with(&format!("game.capacity.actors = 3{HERO}{script}"), |builder| {
        builder.step("churn", |lookup| {
            let hero = lookup.template("hero");
            move |call: &mut StepCall| {
                while let Some(actor) = call.world_mut().spawn(hero) {
                    call.world_mut().despawn(actor);
                }
            }
        });
    });
    let [first, hero] = world.spawn_all("hero");
    world.despawn(first);
    world.start("act", hero, hero).unwrap();
    assert!(fault_lines(&world)[0].contains("too many actors have despawned"));
    assert_eq!(world.get(hero, "X"), Num::ONE);
    world.pass(1);
    let [_, _] = world.spawn_all("hero");
}
