//! How scenarios pass, and how they fail.

use std::sync::atomic::{AtomicI32, Ordering};

use hitstop_content::arena::{Arena, ArenaGame, Plain};
use hitstop_content::{Checked, Diagnostic};
use hitstop_core::RulesBuilder;
use hitstop_core::extend::Calculation;

use crate::harness::{assert_reports, check, content, line};

const RULES: &str = r#"
[effect.hurt]
modifiers = [{ attribute = "Health", magnitude = "-caller(Data.Value)" }]
[effect.leak]
duration = 100
period = 10
modifiers = [{ attribute = "Health", magnitude = "1 / (target.Mana - 50)" }]
[effect.mark]
duration = 100
stacking = { by = "source" }
[effect.never]
condition = "false"
[effect.lucky]
modifiers = [{ attribute = "Mana", op = "override", magnitude = "random()" }]
[ability.listen]
triggers = [{ event = "State" }]
script = [{ apply = "hurt", to = "self", set = { "Data.Value" = "magnitude * level" } }]
[actor.listener]
attributes = ["Vitals"]
abilities = ["listen"]
[actor.ghost]
"#;

/// The steps start on line 4.
fn scenario(steps: &str) -> String {
    let actors = "{ a = 'hero', b = { template = 'listener', level = 3 } }";
    format!("[[scenario]]\nactors = {actors}\nsteps = [\n{steps}]\n{RULES}")
}

#[track_caller]
fn run_in<G: ArenaGame>(text: &str) -> Result<(), Diagnostic> {
    let content = content(text);
    let checked = Checked::<Arena<G>>::new(&content);
    checked.scenarios().next().unwrap_or_else(|| panic!("{}", checked.diagnostics())).run()
}

#[track_caller]
fn run(steps: &str) -> Result<(), String> {
    run_in::<Plain>(&scenario(steps)).map_err(|failure| line(&failure))
}

#[test]
fn a_false_expectation_shows_its_line_and_the_values_that_it_read() {
    let steps = "{ apply = 'hurt', target = 'a', set = { 'Data.Value' = 2.5 } },
{ at = '1s', expect = 'a.Health == b.Health or has(a, State)' }";
    let failure = run_in::<Plain>(&scenario(steps)).unwrap_err();
    assert_eq!(line(&failure), "a.toml:5:23: the expectation is false at tick 60");
    assert_eq!(failure.notes(), ["a.Health = 97.5", "b.Health = 100", "has(a, State) = 0"]);
}

#[test]
fn a_refusal_must_be_the_one_that_the_step_names() {
    assert_eq!(run("{ apply = 'never', target = 'a', refused = 'condition' }"), Ok(()));
    for (step, failure) in [
        ("{ apply = 'never', target = 'a' }", "it was refused: `condition`"),
        ("{ apply = 'never', target = 'a', refused = 'immune' }", "`condition`, not `immune`"),
        ("{ apply = 'mark', target = 'a', refused = 'immune' }", "it was not refused"),
        ("{ activate = 'listen', source = 'a' }", "lacks the ability"),
    ] {
        assert!(run(step).unwrap_err().contains(failure), "{step}");
    }
}

#[test]
fn a_step_owns_the_faults_of_the_ticks_that_it_passes() {
    let leak = |rest| run(&format!("{{ apply = 'leak', target = 'a' }},\n{rest}"));
    assert_eq!(leak("{ at = 9 }, { at = 15, fault = 'division_by_zero' }, { at = 19 }"), Ok(()));
    assert_eq!(
        leak("{ at = 15 }").unwrap_err(),
        "a.toml:5:1: at tick 10, there was a `division_by_zero` fault"
    );
    assert!(leak("{ at = 10, fault = 'depth' }").unwrap_err().contains("was a `division_by_zero`"));
    assert!(leak("{ at = 9, fault = 'depth' }").unwrap_err().contains("no `depth` fault"));
    assert!(run("{ expect = '1 / 0 == 0' }").unwrap_err().contains("division_by_zero"));
}

#[test]
fn remove_takes_from_the_oldest_instance_or_does_nothing() {
    let steps = "{ remove = 'mark', target = 'a' },
        { apply = 'mark', source = 'b', target = 'a', stacks = 3 },
        { apply = 'mark', target = 'a', stacks = 10 },
        { remove = 'mark', target = 'a', stacks = 1, expect = 'stacks(a, mark) == 12' },
        { remove = 'mark', target = 'a', expect = 'stacks(a, mark) == 10' }";
    assert_eq!(run(steps), Ok(()));
}

#[test]
fn an_event_reaches_an_actor_of_the_given_level() {
    let step = "{ send = 'state.stunned', target = 'b', magnitude = 5, expect = 'b.Health == 85' }";
    assert_eq!(run(step), Ok(()));
}

#[test]
fn the_seed_decides_the_draws() {
    let draw = |seed| {
        let text = scenario("{ apply = 'lucky', target = 'a', expect = 'a.Mana < 0' }");
        let text = text.replacen("actors", &format!("seed = {seed}\nactors"), 1);
        run_in::<Plain>(&text).unwrap_err().notes().to_vec()
    };
    assert_eq!(draw(1), draw(1));
    assert_ne!(draw(1), draw(2));
}

#[test]
fn mistakes_in_steps_are_found_without_running_them() {
    for (step, column, words) in [
        ("{ apply = 'hrut', target = 'a' }", 11, "(hurt?)"),
        ("{ apply = 'hurt', target = 'c' }", 28, "unknown actor `c`"),
        ("{ apply = 'hurt' }", 3, "needs a `target`"),
        ("{ apply = 'hurt', remove = 'mark', target = 'a' }", 19, "does not go with `apply`"),
        ("{ apply = 'hurt', target = 'a', set = { Dta = 1 } }", 41, "(Data?)"),
        ("{ apply = 'mark', target = 'a', stacks = 0 }", 42, "at least 1"),
        ("{ press = 64, source = 'a' }", 11, "from 0 to 63"),
        ("{ refused = 'cost' }", 3, "needs an action"),
        ("{ fault = 'dept' }", 11, "(depth?)"),
        ("{ expcet = '1' }", 3, "(expect?)"),
        ("{ expect = 'a.Helth' }", 15, "(Health?)"),
        ("{ at = 5 }, { at = 4 }", 20, "comes before tick 5"),
        ("{ at = '86401s' }", 8, "24 hours"),
    ] {
        assert_reports(&check(&scenario(step)), &[(&format!("a.toml:4:{column}"), words)]);
    }
    assert_reports(&check(&scenario("")), &[("a.toml:3:9", "no steps")]);
}

#[test]
fn an_initial_value_is_never_silently_ignored() {
    let text =
        scenario("{ at = 1 }").replace("'hero'", "{ template = 'ghost', initial = { Mana = 1 } }");
    assert!(run_in::<Plain>(&text).unwrap_err().message().contains("has no `Mana`"));
}

struct Cheat;

impl ArenaGame for Cheat {
    const NAME: &'static str = "cheat";

    fn register(builder: &mut RulesBuilder) -> Self {
        builder.calculator("count", |_| {
            let calls = AtomicI32::new(0);
            move |_: &Calculation<'_>| calls.fetch_add(1, Ordering::Relaxed).into()
        });
        Self
    }
}

#[test]
fn state_outside_the_snapshot_fails_the_run_under_rollback() {
    let text = scenario("{ apply = 'lucky', target = 'a' }").replace("random()", "call(count)");
    assert!(run_in::<Cheat>(&text).unwrap_err().message().contains("under rollback"));
}
