use hitstop_core::RulesBuilder;
use hitstop_core::def::{
    Actor, Attribute, CalculationStep, Definitions, Effect, Execution, Modifier, Op, Overflow,
    Stacking, Threshold,
};

#[test]
fn each_place_that_applies_an_effect_without_its_caller_value_is_warned_of() {
    let carrier = Effect::new()
        .duration(60)
        .period(10)
        .on_expired(["hit"])
        .stacking(Stacking::new().limit(2u32).overflow(Overflow::new().apply(["hit"])))
        .executions([Execution::new().steps([CalculationStep::new().apply("hit")])]);
    let health = Attribute::from(10).thresholds([Threshold::new().falls_to(0).apply(["hit"])]);
    let definitions = Definitions::new()
        .tags(["Data.Amount"])
        .attributes("Vitals", [("Health".into(), health)])
        .actor("hero", Actor::new().effects(["hit"]))
        .effect(
            "hit",
            Effect::new().modifiers([Modifier::of("Health", Op::Add, "caller(Data.Amount)")]),
        )
        .effect("carrier", carrier);
    let rules = RulesBuilder::new(definitions).build().unwrap();

    let places = [
        "effect.carrier.on_expired[0]",
        "effect.carrier.stacking.overflow.apply[0]",
        "effect.carrier.executions[0].steps[0].apply",
        "actor.hero.effects[0]",
        "attributes.Vitals.Health.thresholds[0].apply[0]",
    ];
    let message =
        "`hit` reads the caller value `Data.Amount`, but gets none when it is applied from here";
    let warnings: Vec<_> = rules.warnings().iter().map(ToString::to_string).collect();
    assert_eq!(warnings, places.map(|place| format!("{place}: {message}")));
}
