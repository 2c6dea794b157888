//! Where the first release's largest limits fall. A verifier would refuse a replay that reached
//! some of them, so these are figures and not files.

use hitstop::content::load_rules;
use hitstop::{Activation, Behaviour, Content, Event, Fault, Num, World};

/// Starts the ability `go` of a lone actor on tick 1, and returns its `Count` and the first fault.
fn go(text: &str) -> (World, Num, Option<Fault>) {
    let basics = r#"
        attributes.Marks.Count = 0
        actor.hero = { attributes = ["Marks"], abilities = ["go"] }
        effect.count.modifiers = [{ attribute = "Count", magnitude = 1 }]
        game.capacity = { budget = 1000000, running = 128, tasks = 128 }"#;
    let content = Content::new().with_file("basics.toml", basics).with_file("go.toml", text);
    let rules = load_rules(&content.with_behaviour(Behaviour::FIRST)).unwrap();
    let mut world = World::new(&rules, 1);
    let hero = world.spawn(rules.template("hero").unwrap()).unwrap();
    world.advance();
    world.activate(hero, rules.ability("go").unwrap(), &Activation::new()).unwrap();
    let fault = world.events().iter().find_map(|event| match *event {
        Event::Fault { fault, .. } => Some(fault),
        _ => None,
    });
    let count = world.current(hero, rules.attribute("Count").unwrap());
    (world, count, fault)
}

#[test]
fn no_budget_buys_more_than_the_most_fuel() {
    let heavy = format!("true or min(0{})", ",ln(1)".repeat(600));
    let (world, count, fault) = go(&format!(
        r#"ability.go.script = [{{ repeat = [{{ when = "{heavy}", then = [{{ apply = "count" }}] }}] }}]"#
    ));
    assert_eq!((count, world.work(), fault), (4825.into(), 6_267_314, Some(Fault::Budget)));
}

#[test]
fn a_tick_holds_32768_cues() {
    let (world, _, fault) = go(r#"
        tags = ["GameplayCue.Spark"]
        ability.go.script = [{ repeat = [{ cue = "GameplayCue.Spark" }], times = 32769 }]"#);
    assert_eq!((world.cues().len(), fault), (32_768, Some(Fault::Budget)));
}

#[test]
fn a_chain_of_removals_stops_at_the_deepest_reaction() {
    // Each link's ability holds the tag that the next link needs.
    let link = |n: u32| {
        format!(
            r#"
            ability.hold{n} = {{ owned_tags = ["T{}"], script = [{{ wait = 9 }}] }}
            effect.link{n}.duration = 9
            effect.link{n}.removed_when.none = ["T{n}"]
            effect.link{n}.granted_abilities = [{{ ability = "hold{n}", start = true }}]
            effect.link{n}.on_removed = ["count"]"#,
            n + 1
        )
    };
    let tags: Vec<_> = (0..=60).map(|n| format!("T{n}")).collect();
    let applications: String = (0..60).map(|n| format!(r#"{{ apply = "link{n}" }}, "#)).collect();
    let links: String = (0..60).map(link).collect();
    let (_, count, fault) = go(&format!(
        r#"tags = {tags:?}
        ability.go = {{ owned_tags = ["T0"], script = [{applications}] }}
        {links}"#
    ));
    assert_eq!((count, fault), (48.into(), Some(Fault::Depth)));
}
