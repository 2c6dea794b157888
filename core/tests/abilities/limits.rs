//! The default capacities, and content that tries to make a tick endless.

use hitstop_core::{Fault, Num, Refusal};

use crate::play::{Play, world};

const STATS: &str = r#"
[attributes.Stats]
X = 0
Speed = 600
[actor.hero]
attributes = ["Stats"]
abilities = ["act"]
"#;

#[test]
fn the_defaults_hold_64_instances_32_running_abilities_and_1024_tags() {
    let tags: Vec<_> = (0..1024).map(|index| format!("T{index}")).collect();
    let mut world = world(&format!(
        r#"tags = {tags:?}{STATS}
        [effect.buff]
        duration = 5
        modifiers = [{{ attribute = "X", magnitude = 1 }}]
        [ability.act]
        instancing = "per_execution"
        script = [{{ wait = 5 }}]"#
    ));
    let [hero] = world.spawn_all("hero");
    (0..64).for_each(|_| _ = world.hold("buff", hero, hero));
    (0..32).for_each(|_| world.start("act", hero, hero).unwrap());
    tags.iter().for_each(|tag| world.add_tag(hero, world.tag_id(tag)));
    assert_eq!(world.faults(), []);
    world.pass(1);
    let held = (world.get(hero, "X"), world.running(hero).count(), world.tags(hero).count());
    assert_eq!(held, (Num::from(64), 32, 1024));
}

#[test]
fn a_tick_allows_10000_applications_and_100_for_each_actor() {
    let mut world = world(&format!("{STATS}[effect.poke]\n[ability.act]"));
    let [hero, _, _] = world.spawn_all("hero");
    for _ in 0..2 {
        (0..10_300).for_each(|_| _ = world.cast("poke", hero, hero).unwrap());
        assert_eq!(world.cast("poke", hero, hero), Err(Refusal::Fault(Fault::Budget)));
        assert_eq!(world.faults(), [Fault::Budget]);
        world.pass(1);
    }
}

#[test]
fn effects_that_apply_each_other_in_a_branching_loop_end_with_the_budget() {
    let mut world = world(&format!(
        r#"{STATS}[ability.act]
        [effect]
        left = {{ modifiers = [{{ attribute = "X", magnitude = 1 }}], on_applied = ["right", "right", "right"] }}
        right = {{ modifiers = [{{ attribute = "X", magnitude = 1 }}], on_applied = ["left", "left", "left"] }}"#
    ));
    let [hero] = world.spawn_all("hero");
    world.cast("left", hero, hero).unwrap();
    assert_eq!(world.get(hero, "X"), Num::from(10_100));
    let faults = world.faults();
    assert!(faults.contains(&Fault::Depth) && faults.contains(&Fault::Budget));
}

#[test]
fn values_that_a_spent_tick_left_out_of_date_are_right_on_the_next() {
    let slow_formula = ["sqrt(2)"; 100].join(" + ");
    let mut world = world(&format!(
        r#"tags = ["State.Wet"]
        game.capacity.budget = 10{STATS}
        [effect.slow]
        duration = "infinite"
        modifiers = [{{ attribute = "Speed", magnitude = "-100 * level" }}]
        [effect.dry]
        duration = "infinite"
        removed_when = {{ all = ["State.Wet"] }}
        [ability.act]
        script = [{{ repeat = [], until = "{slow_formula} < 0" }}]"#
    ));
    let [hero, other] = world.spawn_all("hero");
    let (slow, dry) = (world.hold("slow", other, other), world.hold("dry", other, other));
    world.start("act", hero, hero).unwrap();
    assert_eq!(world.faults(), [Fault::Budget]);
    let explained = world.explain(other, world.attribute_id("Speed")).unwrap();
    assert_eq!(explained.explanation[0], "add -100: slow from hero 2");
    world.remove(slow, None);
    world.add_tag(other, world.tag_id("State.Wet"));
    world.set_base(other, world.attribute_id("X"), 5);

    world.pass(1);
    assert_eq!((world.get(other, "Speed"), world.get(other, "X")), (600.into(), 5.into()));
    assert!(world.effect(dry).is_none());
}

#[test]
fn the_deepest_nesting_fits_a_stack_of_one_mebibyte() {
    let formula = format!("{}self.X{}", "-(".repeat(30), ")".repeat(30));
    let mut steps = format!(r#"{{ when = "{formula} >= 0", then = [{{ apply = "relay" }}] }}"#);
    for _ in 0..14 {
        steps = format!("{{ together = [[{steps}]] }}");
    }
    let text = format!(
        r#"tags = ["Event.Go"]{STATS}
        [attributes.Relay]
        Y = {{ thresholds = [{{ rises_to = 1, send = "Event.Go" }}] }}
        [actor.relay]
        attributes = ["Stats", "Relay"]
        abilities = ["act"]
        [effect.relay]
        modifiers = [{{ attribute = "Y", op = "override", magnitude = 0 }}, {{ attribute = "Y", magnitude = 1 }}, {{ attribute = "X", magnitude = 1 }}]
        [game.capacity]
        tasks = 512
        [ability.act]
        instancing = "per_execution"
        triggers = [{{ event = "Event.Go" }}]
        script = [{steps}]"#
    );
    let mut world = world(&text);
    let [relay] = world.spawn_all("relay");
    let play = move || {
        world.start("act", relay, relay).unwrap();
        (world.get(relay, "X"), world.faults())
    };
    let thread = std::thread::Builder::new().stack_size(1 << 20).spawn(play).unwrap();
    assert_eq!(thread.join().unwrap(), (Num::from(16), vec![Fault::Depth]));
}
