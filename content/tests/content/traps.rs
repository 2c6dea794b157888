//! What is known to catch out users of Unreal's ability system: errors where it is certain, and
//! warnings where it is only possible.

use hitstop_core::Severity::{self, Error, Warning};

use crate::harness::{assert_reports, check};

#[track_caller]
fn assert_trap(severity: Severity, text: &str, place: &str, words: &str) {
    let found = check(text);
    assert_reports(&found, &[(&format!("a.toml:{place}"), words)]);
    assert_eq!(found.count(severity), 1);
}

#[track_caller]
fn assert_clean(text: &str) {
    assert_reports(&check(text), &[]);
}

#[test]
fn an_instant_effect_cannot_grant_repeat_or_stack() {
    for key in
        ["granted_tags = ['State']", "granted_abilities = ['b']", "period = 5", "stacking = {}"]
    {
        assert_trap(Error, &format!("[effect.a]\n{key}\n[ability.b]"), "2:1", "instant");
        assert_clean(&format!("[effect.a]\n{key}\nduration = 9\n[ability.b]"));
    }
}

#[test]
fn a_cost_cannot_last() {
    assert_trap(Error, "ability.b.cost = 'a'\neffect.a.duration = 5", "1:18", "must be instant");
}

#[test]
fn a_cooldown_needs_a_duration_and_a_tag() {
    let untagged = "ability.b.cooldown = 'a'\neffect.a.duration = 5\n";
    assert_trap(Error, untagged, "1:22", "grants no tag");
    assert_trap(Error, "ability.b.cooldown = 'a'\n[effect.a]", "1:22", "must last");
    assert_clean(&format!("{untagged}ability.b.cooldown_tags = ['Cooldown.Fire']"));
}

#[test]
fn a_missing_curve_row_or_cell_is_never_zero() {
    let with = |formula| {
        format!("effect.a.chance = '{formula}'\ncurve.Fire.keys = [[1, 1]]\nrow.Axe.Cost = 1")
    };
    assert_trap(Error, &with("curve(Fier)"), "1:26", "unknown curve `Fier` (Fire?)");
    assert_trap(Error, &with("cell(Ax, Cost)"), "1:25", "row `Ax` (Axe?)");
    assert_trap(Error, &with("cell(Axe, Cots)"), "1:30", "column `Cots` (Cost?)");
    assert_clean(&with("curve(FIRE) * cell(axe, cost)"));
}

#[test]
fn a_cue_must_be_under_gameplay_cue() {
    assert_trap(Error, "effect.a.cues = ['State.Stunned']", "1:18", "under `GameplayCue`");
    assert_trap(Error, "ability.a.script = [{ cue = 'State' }]", "1:29", "under `GameplayCue`");
}

#[test]
fn a_script_must_set_the_caller_values_that_its_effect_reads() {
    let with = |options, magnitude| {
        format!(
            "ability.b.script = [{{ apply = 'a'{options} }}]
            effect.a.modifiers = [{{ attribute = 'Mana', magnitude = '{magnitude}' }}]"
        )
    };
    assert_trap(Error, &with("", "caller(Data.Value)"), "1:31", "`Data.Value`");
    assert_trap(Warning, &with("", "if(level > 1, caller(Data.Value), 0)"), "1:31", "may read");
    assert_clean(&with("", "caller(Data.Value, 0)"));
    assert_clean(&with(", set = { 'Data.Value' = 1 }", "caller(Data.Value)"));
}

#[test]
fn multipliers_that_can_sum_to_zero_are_a_warning() {
    let slow = "[effect.a]\nmodifiers = [{ attribute = 'Speed', op = 'multiply', magnitude = 0.5 }]\nduration = 5\n";
    assert_trap(Warning, slow, "2:14", "sum to zero");
    assert_clean(&format!("{slow}stacking.limit = 1"));
    assert_clean(&format!("{slow}[game]\nmultiply = 'product'"));
    assert_clean(&slow.replace("multiply", "compound"));
}

#[test]
fn a_dependency_loop_is_an_error_only_where_it_is_certain() {
    let follows = |name, attribute, read| {
        format!(
            "[effect.{name}]\nmodifiers = [{{ attribute = '{attribute}', magnitude = '{read}' }}]\nduration = 5\n"
        )
    };
    assert_trap(Error, &follows("a", "Mana", "target.Mana"), "2:49", "dependency loop");
    assert_trap(Error, "[attributes.S]\nA.max = 'B'\nB.max = 'A'", "2:1", "dependency loop");
    assert_trap(Warning, &follows("a", "Mana", "source.Mana"), "2:48", "can form in play");
    assert_clean(&follows("a", "Mana", "base(target.Mana) + snapshot(target.Mana)"));

    let pair =
        check(&(follows("a", "Mana", "target.Speed") + &follows("b", "Speed", "target.Mana")));
    assert_eq!((pair.count(Error), pair.count(Warning)), (0, 2));
}

#[test]
fn capacities_cannot_ask_for_more_than_1_gib_of_state() {
    assert_trap(Error, "[game.capacity]\nactors = 1000000", "1:7", "1024 MiB");
}

#[test]
fn the_arena_cannot_press_an_input_above_31() {
    let game = "game.players = ['hero']\n";
    for (text, place) in [
        ("ability.a.input = 32", "2:19"),
        ("ability.a = {}\nactor.b.abilities = [{ ability = 'a', input = 39 }]", "3:47"),
        (
            "ability.a = {}\n[effect.b]\nduration = 1\ngranted_abilities = [{ ability = 'a', input = 63 }]",
            "5:47",
        ),
    ] {
        assert_trap(Error, &format!("{game}{text}"), place, "no player can press");
        assert_trap(
            Warning,
            &format!("game = {{ behaviour = 1, players = ['hero'] }}\n{text}"),
            place,
            "no player",
        );
        assert_trap(Warning, &format!("\n{text}"), place, "no player can press");
    }
    assert_clean(&format!("{game}ability.a.input = 31"));
}

#[test]
fn what_is_held_above_a_base_cannot_be_taken() {
    let boost =
        "effect.a = { duration = 9, modifiers = [{ attribute = 'Health', magnitude = 50 }] }\n";
    assert_clean(boost);
    for taker in [
        "attributes.S.Harm.drains = ['Health']",
        "effect.b.modifiers = [{ attribute = 'Health', magnitude = '-2 * level' }]",
        "effect.b.executions = [{ steps = [{ attribute = 'Health', value = -1 }] }]",
    ] {
        assert_trap(Warning, &format!("{boost}{taker}"), "1:41", "can never be taken");
        assert_clean(&format!("{}{taker}", boost.replace("50", "-50")));
    }
}

#[test]
fn a_value_is_clamped_by_its_bound_as_it_stands() {
    let effect = |first: (&str, i32), second: (&str, i32)| {
        let [first, second] = [first, second]
            .map(|(name, by)| format!("{{ attribute = '{name}', magnitude = {by} }}"));
        format!("effect.a.modifiers = [{first}, {second}]
            attributes.S = {{ Low = 0, High = 9, Life = {{ initial = 9, min = 'Low', max = 'High' }} }}")
    };
    assert_trap(
        Warning,
        &effect(("Life", 5), ("High", 5)),
        "1:23",
        "put the change to `High` first",
    );
    assert_trap(Warning, &effect(("Life", -5), ("Low", -5)), "1:23", "before its minimum");
    assert_clean(&effect(("High", 5), ("Life", 5)));
    assert_clean(&effect(("Life", -5), ("High", -5)));
}
