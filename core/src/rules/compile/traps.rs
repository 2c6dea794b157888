//! Checks that need the whole content: what is legal but is known to surprise.

use std::collections::{BTreeMap, BTreeSet};

use super::declare::at;
use crate::def::{Multiply, Op};
use crate::formula::Need;
use crate::rules::tables::{Effect, MAX_COST_ATTRIBUTES, Modifier, Scaling, Tables};
use crate::rules::{Report, Segment};
use crate::{EffectId, MAX_STATE_BYTES, Num};

pub(super) fn check(tables: &Tables, report: &mut Report) {
    let bytes = crate::world::reserved_bytes(tables);
    if bytes > MAX_STATE_BYTES as u64 {
        let message = format!(
            "these capacities need {} MiB of state, which is past the limit of 64 MiB; \
             lower `actors`, or what each actor can hold",
            bytes.div_ceil(1 << 20)
        );
        at(report, ["game", "capacity"]).error(message).past_limit = true;
    }
    for (effect, name) in tables.effects.iter().zip(tables.names.effects.iter()) {
        for modifier in
            effect.held.iter().filter(|held| tables.attributes[held.attribute.index()].is_meta())
        {
            at_modifier(report, name, modifier).warn("a held modifier on a meta attribute is skipped; give the effect a `period`, or make it instant");
        }
        let lists = [
            ("on_applied", &effect.on_applied),
            ("on_expired", &effect.on_expired),
            ("on_removed", &effect.on_removed),
            ("on_ended", &effect.on_ended),
        ];
        for (key, list) in lists {
            unset_callers(
                tables,
                list.iter().map(|follow_on| follow_on.effect),
                ["effect", name, key],
                report,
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
    for (template, name) in tables.templates.iter().zip(tables.names.templates.iter()) {
        unset_callers(tables, template.effects.iter().copied(), ["actor", name, "effects"], report);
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
                group.push((effect, name, modifier));
            }
        }
    }
    for ((attribute, _), group) in reductions {
        if let [(effect, name, modifier), others @ ..] = &group[..]
            && (!others.is_empty() || can_repeat(effect))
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
    effect.stacking.as_ref().is_none_or(|stacking| {
        stacking.by_source || (stacking.limit > 1 && stacking.scaling == Scaling::Auto)
    })
}

/// Warns about effects that are applied without caller values, but read one.
fn unset_callers(
    tables: &Tables,
    effects: impl Iterator<Item = EffectId>,
    path: [&str; 3],
    report: &mut Report,
) {
    for (index, id) in effects.enumerate() {
        if let Some(used) =
            tables.effects[id.index()].callers.iter().find(|used| used.need != Need::Optional)
        {
            let (name, tag) =
                (tables.names.effects.name(id.index()), tables.names.tags.name(used.tag));
            at(report, path).path.push(index.into());
            report.warn(format!("`{name}` reads the caller value `{tag}`, but gets none when it is applied from here"));
        }
    }
}
