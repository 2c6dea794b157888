use hitstop_core::def::{Attribute, Definitions, Effect, Game, Modifier, Op, Query};
use hitstop_core::{Digest, RulesBuilder};

fn id(tags: &[&str], effect: Effect) -> Digest {
    let definitions = Definitions::new()
        .tags(tags.iter().copied())
        .attributes("Stats", [("Speed".into(), Attribute::from(100))])
        .effect("slow", effect);
    RulesBuilder::new(definitions).build().unwrap().id()
}

fn slow(duration: &str, magnitude: &str) -> Effect {
    Effect::new().duration(duration).modifiers([Modifier::of("Speed", Op::Compound, magnitude)])
}

#[test]
fn how_a_value_is_written_leaves_no_trace() {
    let plain = id(&["A.B", "C"], slow("120", "0.5 * level").granted_tags(["A.B", "C"]));
    let spelt =
        slow("2s", " 0.50*level").granted_tags(["c", "a.b"]).freezes(false).requires(Query::new());
    assert_eq!(id(&["C", "A", "a.b"], spelt), plain);
}

#[test]
fn whatever_can_affect_play_changes_it() {
    let ids = [
        id(&["A"], slow("120", "0.5")),
        id(&["A", "B"], slow("120", "0.5")),
        id(&["A"], slow("121", "0.5")),
        id(&["A"], slow("120", "0.5001")),
        id(&["A"], slow("120", "0.5").granted_tags(["A"])),
        id(&["A"], slow("120", "0.5").asset_tags(["A"])),
        id(&["A"], slow("120", "0.5").removes(Query::new())),
        id(&["A"], slow("120", "0.5").requires(Query::new().any(Vec::new()))),
    ];
    assert_eq!(std::collections::BTreeSet::from(ids).len(), ids.len());
}

#[test]
fn the_earlier_of_the_given_and_the_kept_behaviour_is_played() {
    use hitstop_core::Behaviour;
    let build = |given: Option<u32>, kept: Option<u32>| {
        let mut builder = RulesBuilder::default();
        builder.definitions_mut().game.behaviour = kept;
        given.map(|number| builder.behaviour(Behaviour::new(number).unwrap()));
        builder.build().map(|rules| (rules.behaviour().number(), rules.id()))
    };
    let [first, second] = [1, 2].map(|number| build(Some(number), None).unwrap());
    assert_eq!((first.0, second.0), (1, 2));
    assert_ne!(first.1, second.1);
    for (given, kept) in [(None, None), (None, Some(1)), (Some(2), Some(1)), (Some(1), Some(2))] {
        assert_eq!(build(given, kept).unwrap(), first);
    }
    for (given, kept) in [(None, Some(2)), (Some(2), Some(2))] {
        assert_eq!(build(given, kept).unwrap(), second);
    }
    for unknown in [0, 3] {
        let problems = build(None, Some(unknown)).unwrap_err().to_string();
        assert!(problems.contains("versions 1 to 2"), "{problems}");
    }
}

#[test]
fn a_games_own_tables_count() {
    let id = |table: Option<u32>| {
        let mut builder = RulesBuilder::new(Definitions::new().game(Game::new().tick_rate(60u32)));
        table.map(|table| builder.include("arena", &table));
        builder.build().unwrap().id()
    };
    assert_eq!(id(None), RulesBuilder::default().build().unwrap().id());
    assert_ne!(id(Some(1)), id(None));
    assert_ne!(id(Some(1)), id(Some(2)));
}
