//! What `check` says of groups, live tests, stack policies, replacement, `dealt`, sent events,
//! charges and granted attributes.

use hitstop_core::Severity::{self, Error, Warning};

use crate::harness::{check, lines};

/// What the cases refer to.
const SHARED: &str = "
attributes.Barrier.Shell = 30
effect.wait = { duration = 5, granted_tags = ['Cooldown.Fire'] }
effect.bare.duration = 5
effect.blip = {}";

/// Checks that `text` gets one diagnostic, which points at `at` and has `words`.
#[track_caller]
fn assert_told(severity: Severity, text: &str, at: &str, words: &str) {
    let found = check(&format!("{text}{SHARED}"));
    let place = format!("a.toml:1:{}: ", text.find(at).unwrap() + 1);
    let told = lines(&found);
    let is_right = told.len() == 1 && told[0].starts_with(&place) && told[0].contains(words);
    assert!(is_right && found.count(severity) == 1, "{text}\nexpected {place}{words}\n{told:#?}");
}

#[test]
fn an_instant_effect_has_none_of_the_keys_of_a_lasting_one() {
    for (keys, at) in [
        ("source_ongoing = 'State'", "source_ongoing"),
        ("ongoing_if = 'target.Health > 0'", "ongoing_if"),
        ("live_duration = true", "live_duration"),
        ("granted_attributes = ['Barrier']", "granted_attributes"),
        ("replaces = 'any'", "replaces"),
        ("cues = [{ tag = 'GameplayCue.Hit', updates = true }]", "updates"),
    ] {
        assert_told(Error, &format!("effect.a = {{ {keys} }}"), at, "needs a lasting effect");
    }
}

#[test]
fn a_key_that_cannot_work_on_a_lasting_effect_is_refused() {
    let grouped = |keys| format!("modifiers = [{{ attribute = 'Speed', magnitude = 1, {keys} }}]");
    for (keys, at, words) in [
        ("live_duration = true", "live_duration", "a `duration` that is a formula"),
        ("replaces = 'any', stacking = {}", "replaces", "does not go with `stacking`"),
        ("ongoing_if = 'random() < 0.5'", "random", "a live formula cannot draw"),
        ("removed_if = 'remaining(target, wait) > 0'", "remaining", "a live formula cannot follow"),
        ("source_removed_when = 'State.Stuned'", "'State", "(State.Stunned?)"),
        ("granted_attributes = ['Barier']", "'Barier", "(Barrier?)"),
        ("sends = [{ event = 'Data.Valeu' }]", "'Data", "(Data.Value?)"),
        ("stacking = { execute = true }", "execute", "needs a `period`"),
        ("stacking = { by = 'source', source = 'keep' }", "source =", "no other source joins"),
        ("stacking = { limit = 2, thresholds = [{ stacks = 3, apply = 'bare' }] }", "3", "from 1"),
        ("stacking.thresholds = [{ stacks = 0, apply = 'bare' }]", "0", "from 1"),
        ("stacking.thresholds = [{ stacks = 1, apply = 'baer' }]", "'baer", "(bare?)"),
        (&grouped("op = 'override', group = 'State'"), "group", "no override"),
        (&format!("period = 1, {}", grouped("group = 'State'")), "group", "a held modifier"),
        (&grouped("group = 'Stat'"), "'Stat'", "(State?)"),
    ] {
        assert_told(Error, &format!("effect.a = {{ duration = 9, {keys} }}"), at, words);
    }
    let each = "effect.a = { duration = 'level', live_duration = true, stacking.expiry = 'each' }";
    assert_told(Error, each, "live_duration", "an end of their own");
}

#[test]
fn what_an_execution_dealt_needs_an_attribute_and_a_name_of_its_own() {
    for (keys, at, words) in [
        ("dealt.lost = 'Helth'", "'Helth", "(Health?)"),
        ("with = { lost = 1 }, dealt = { lost = 'Health' }", "lost = 'H", "has this name already"),
    ] {
        let steps = "steps = [{ send = 'Data.Value', value = 'lost' }]";
        assert_told(Error, &format!("effect.a.executions = [{{ {keys}, {steps} }}]"), at, words);
    }
}

#[test]
fn cooldowns_and_charges_that_would_stop_nothing_are_refused() {
    for (keys, at, words) in [
        ("cooldowns = ['blip']", "'blip", "must last"),
        ("cooldowns = ['bare']", "'bare", "grants no tag"),
        ("charges = 2", "charges", "needs a `cooldown`"),
        ("cooldown = 'wait', charges = 0", "0", "at least 1 charge"),
        ("cooldown = 'wait', recharge = 'together'", "recharge", "needs `charges`"),
    ] {
        assert_told(Error, &format!("ability.b = {{ {keys} }}"), at, words);
    }
    for (keys, words) in [
        ("stacking = {}", "without `stacking` or `replaces`"),
        ("replaces = 'any'", "without `stacking` or `replaces`"),
        ("live_duration = true", "needs `recharge = \"together\"`"),
    ] {
        let text = format!(
            "ability.b = {{ cooldown = 'a', cooldown_tags = ['State'], charges = 2 }}\n\
             effect.a = {{ duration = 'target.Speed', {keys} }}"
        );
        assert_told(Error, &text, "charges", words);
    }
}

#[test]
fn a_granted_attribute_that_can_only_be_0_is_warned_of() {
    let gives = |keys| format!("effect.a = {{ duration = 9, {keys} }}");
    let never_on = gives("granted_attributes = ['Barrier'], ongoing_if = 'target.Shell > 0'");
    assert_told(Warning, &never_on, "'target", "0 until the effect is on");

    let sets = "\nattributes.Ward.Glow = { initial = 5, max = 'Shell' }";
    let unbounded = gives("granted_attributes = ['Ward']") + sets;
    assert_told(Warning, &unbounded, "['Ward", "`Glow` is bounded by `Shell`");
    let whole = gives("granted_attributes = ['Ward', 'Barrier']") + sets;
    assert_eq!(lines(&check(&(whole + SHARED))), [""; 0]);
}

#[test]
fn reductions_of_different_groups_can_still_sum_to_zero() {
    let slows = |other: &str| {
        let slow = |group| {
            format!(
                "{{ attribute = 'Speed', op = 'multiply', magnitude = 0.5, group = '{group}' }}"
            )
        };
        format!("effect.a = {{ duration = 9, modifiers = [{}, {}] }}", slow("State"), slow(other))
    };
    assert_told(Warning, &slows("Data"), "{ attribute", "sum to zero");
    assert_eq!(lines(&check(&slows("State"))), [""; 0]);
}

#[test]
fn an_unknown_key_of_a_step_lists_each_key_once() {
    let shown = check("[[scenario]]\nname = 'x'\nsteps = [{ zzzzzz = 1 }]").to_string();
    assert_eq!(shown.matches("expect_cues").count(), 1, "{shown}");
}
