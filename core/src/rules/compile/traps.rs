//! Checks that need the whole content: what is legal but is known to surprise.

use std::collections::{BTreeMap, BTreeSet};

use super::declare::at;
use crate::def::{Definitions, FollowOn, Multiply, Op, Replaces, StackLevel};
use crate::formula::Need;
use crate::rules::tables::{Effect, MAX_COST_ATTRIBUTES, Modifier, Scaling, Tables, Template};
use crate::rules::{Report, Segment};
use crate::{AttributeId, MAX_STATE_BYTES, Num};

/// The most that a world can take with every pool of every actor full.
const MAX_WORLD_BYTES: u64 = 1 << 30;

/// Refuses capacities under which a world can reach too many `bytes`.
pub(super) fn state_size(bytes: u64, memory_limit: Option<u64>, report: &mut Report) {
    let most = memory_limit.unwrap_or(u64::MAX).clamp(MAX_STATE_BYTES as u64, MAX_WORLD_BYTES);
    if bytes > most {
        let message = format!(
            "these capacities allow {} MiB of state, which is past the limit of {} MiB; \
             lower `actors`, or what each actor can hold",
            bytes.div_ceil(1 << 20),
            most >> 20
        );
        at(report, ["game", "capacity"]).error(message).past_limit = true;
    }
}

pub(super) fn check(definitions: &Definitions, tables: &Tables, report: &mut Report) {
    for (effect, name) in tables.effects.iter().zip(tables.names.effects.iter()) {
        for modifier in
            effect.held.iter().filter(|held| tables.attributes[held.attribute.index()].is_meta())
        {
            at_modifier(report, name, modifier).warn(
                "a held modifier on a meta attribute is skipped; \
                 give the effect a `period`, or make it instant",
            );
        }
    }
    for (ability, name) in tables.abilities.iter().zip(tables.names.abilities.iter()) {
        let paid = ability.cost.iter().flat_map(|cost| &tables.effects[cost.index()].executed);
        let touched = paid.flat_map(|paid| {
            tables.attributes[paid.attribute.index()].drains.iter().chain([&paid.attribute])
        });
        let count = touched.collect::<BTreeSet<_>>().len();
        if count > MAX_COST_ATTRIBUTES && !report.is_full() {
            at(report, ["ability", name, "cost"]).limit(
                "attributes in one cost",
                count,
                MAX_COST_ATTRIBUTES,
            );
        }
    }
    unset_callers(definitions, tables, report);
    absent_bounds(tables, report);
}

/// Warns where an effect gives an attribute without its bound, which an actor may then lack.
fn absent_bounds(tables: &Tables, report: &mut Report) {
    let is_own = |template: &Template, id: AttributeId| {
        template.places.get(id.index()).is_some_and(Option::is_some)
    };
    for (effect, name) in tables.effects.iter().zip(tables.names.effects.iter()) {
        let granted = &effect.granted_attributes;
        let absent = granted.iter().find_map(|&id| {
            let mut bounds = tables.attributes[id.index()].bounding_attributes();
            let is_absent = |&bound: &AttributeId| {
                granted.binary_search(&bound).is_err()
                    && !tables.templates.iter().any(|template| is_own(template, bound))
            };
            bounds.find(is_absent).map(|bound| [id, bound])
        });
        if let Some(pair) = absent.filter(|_| !report.is_full()) {
            let [given, bound] = pair.map(|id| tables.names.attributes.name(id.index()));
            at(report, ["effect", name, "granted_attributes"]).warn(format!(
                "`{given}` is bounded by `{bound}`, which no actor starts with, so that bound is 0; \
                 give the set that has `{bound}` too"
            ));
        }
    }
}

fn at_modifier<'r>(report: &'r mut Report, effect: &str, modifier: &Modifier) -> &'r mut Report {
    at(report, ["effect", effect, "modifiers"]).path.push(Segment::Index(modifier.listed.into()));
    report
}

/// Warns where several multipliers below 1 can be held together, since their offsets add up.
pub(super) fn summed_reductions(tables: &Tables, report: &mut Report) {
    if tables.multiply != Multiply::Sum {
        return;
    }
    let mut reductions = BTreeMap::<_, Vec<_>>::new();
    for (effect, name) in tables.effects.iter().zip(tables.names.effects.iter()) {
        for modifier in &effect.held {
            let reduces = modifier.op == Op::Multiply
                && modifier.magnitude.constant().is_some_and(|m| m < Num::ONE);
            if reduces && !tables.attributes[modifier.attribute.index()].strongest_only {
                let group = reductions.entry((modifier.attribute, modifier.channel)).or_default();
                // Only one of a group counts.
                let is_rival = |(.., other): &(_, _, &Modifier)| other.group == modifier.group;
                if modifier.group.is_none() || !group.iter().any(is_rival) {
                    group.push((effect, name, modifier));
                }
            }
        }
    }
    for ((attribute, _), group) in reductions {
        if let [(effect, name, modifier), others @ ..] = &group[..]
            && (!others.is_empty() || (modifier.group.is_none() && can_repeat(effect)))
        {
            let attribute = tables.names.attributes.name(attribute.index());
            at_modifier(report, name, modifier).warn(format!(
                "several multipliers below 1 can be held on `{attribute}` at once, and their offsets \
                 add up: two of 0.5 sum to zero; use `op = \"compound\"`, `strongest_only` or a stacking limit of 1"
            ));
        }
    }
}

fn can_repeat(effect: &Effect) -> bool {
    effect.replaces != Some(Replaces::Any)
        && effect.stacking.as_ref().is_none_or(|stacking| {
            stacking.by_source
                || stacking.level == StackLevel::Separate
                || (stacking.limit > 1 && stacking.scaling == Scaling::Auto)
        })
}

/// Warns about effects that read a caller value, wherever they are applied without any.
fn unset_callers(definitions: &Definitions, tables: &Tables, report: &mut Report) {
    let mut check = |owner: &[&str], place: &[Segment], name: &str| {
        let Some(id) = tables.names.effects.get(name) else { return };
        let callers = &tables.effects[usize::from(id)].callers;
        if let Some(used) = callers.iter().find(|used| used.need != Need::Optional) {
            at(report, owner.iter().copied()).path.extend_from_slice(place);
            report.warn(format!(
                "`{name}` reads the caller value `{}`, but gets none when it is applied from here",
                tables.names.tags.name(used.tag)
            ));
        }
    };
    for (name, effect) in &definitions.effect {
        let overflow =
            effect.stacking.as_ref().map_or(&[][..], |stacking| &stacking.overflow.apply);
        let lists: [(&[&str], &[FollowOn]); 5] = [
            (&["effect", name, "on_applied"], &effect.on_applied),
            (&["effect", name, "on_expired"], &effect.on_expired),
            (&["effect", name, "on_removed"], &effect.on_removed),
            (&["effect", name, "on_ended"], &effect.on_ended),
            (&["effect", name, "stacking", "overflow", "apply"], overflow),
        ];
        for (owner, list) in lists {
            for (index, follow_on) in list.iter().enumerate() {
                check(owner, &[index.into()], &follow_on.effect);
            }
        }
        let thresholds = effect.stacking.iter().flat_map(|stacking| &stacking.thresholds);
        for (index, threshold) in thresholds.enumerate() {
            let place = [index.into(), "apply".into()];
            check(&["effect", name, "stacking", "thresholds"], &place, &threshold.apply);
        }
        for (index, execution) in effect.executions.iter().enumerate() {
            for (number, step) in execution.steps.iter().enumerate() {
                let place = [index.into(), "steps".into(), number.into(), "apply".into()];
                step.apply
                    .iter()
                    .for_each(|applied| check(&["effect", name, "executions"], &place, applied));
            }
        }
    }
    for (name, actor) in &definitions.actor {
        for (index, applied) in actor.effects.iter().enumerate() {
            check(&["actor", name, "effects"], &[index.into()], applied);
        }
    }
    for (set, attributes) in &definitions.attributes {
        for (name, attribute) in attributes {
            for (index, threshold) in attribute.thresholds.iter().enumerate() {
                for (number, applied) in threshold.apply.iter().enumerate() {
                    let place = [index.into(), "apply".into(), number.into()];
                    check(&["attributes", set, name, "thresholds"], &place, applied);
                }
            }
        }
    }
}
