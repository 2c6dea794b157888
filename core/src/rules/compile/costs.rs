//! Costs that an actor has no attribute to pay.

use std::collections::BTreeSet;

use super::declare::at;
use crate::def::Op;
use crate::rules::tables::{Ability, Modifier, Tables, Template};
use crate::rules::{Report, Segment};
use crate::{AbilityId, AttributeId, Fix};

/// Warns where a template gets such an ability, and about those that no template could pay for.
pub(super) fn check(tables: &Tables, report: &mut Report) {
    let names = &tables.names;
    let outcome = match names.behaviour.has(Fix::CostOfMissingAttribute) {
        true => "it is refused",
        false => "it is free",
    };
    let mut reported = BTreeSet::new();
    for (template, actor) in tables.templates.iter().zip(names.templates.iter()) {
        for (key, index, id) in abilities_of(tables, template) {
            if report.is_full() {
                return;
            }
            let has = |id: AttributeId| template.attributes.binary_search(&id).is_ok();
            let Some(lacked) = lacked(tables, &tables.abilities[id.index()], &has) else {
                continue;
            };
            reported.insert(id.index());
            let (ability, lacked) =
                (names.abilities.name(id.index()), names.attributes.name(lacked.index()));
            at(report, ["actor", actor, key]).path.push(Segment::Index(index));
            report.warn(format!(
                "`{ability}` costs `{lacked}`, which this actor lacks, so {outcome}; \
                 add the set that has `{lacked}` to the actor's `attributes`"
            ));
        }
    }
    let anywhere: BTreeSet<_> = tables.templates.iter().flat_map(|all| &all.attributes).collect();
    for (index, ability) in tables.abilities.iter().enumerate() {
        if !tables.templates.is_empty()
            && !reported.contains(&index)
            && let Some(lacked) = lacked(tables, ability, &|id| anywhere.contains(&id))
        {
            let lacked = names.attributes.name(lacked.index());
            at(report, ["ability", names.abilities.name(index), "cost"]).warn(format!(
                "this costs `{lacked}`, which no actor starts with, so {outcome}; \
                 add the set that has `{lacked}` to an actor's `attributes`"
            ));
        }
    }
}

/// A template's abilities, and those of its starting effects, each with its key and index there.
fn abilities_of<'a>(
    tables: &'a Tables,
    template: &'a Template,
) -> impl Iterator<Item = (&'static str, usize, AbilityId)> {
    let own = template.abilities.iter().enumerate();
    let given = template.effects.iter().enumerate().flat_map(|(index, effect)| {
        let grants = tables.effects[effect.index()].granted_abilities.iter();
        grants.map(move |grant| ("effects", index, grant.ability))
    });
    own.map(|(index, grant)| ("abilities", index, grant.ability)).chain(given)
}

/// The first attribute that an ability's cost may take from, and that an actor does not have.
fn lacked(
    tables: &Tables,
    ability: &Ability,
    has: &dyn Fn(AttributeId) -> bool,
) -> Option<AttributeId> {
    // A modifier with requirements may be meant for other actors.
    let certain = tables.effects[ability.cost?.index()].executed.iter().filter(|m| m.gate == 0);
    certain.filter(|modifier| may_take(tables, modifier)).find_map(|modifier| {
        let last_drain = tables.attributes[modifier.attribute.index()].drains.last().copied();
        [modifier.attribute].into_iter().chain(last_drain).find(|&id| !has(id))
    })
}

/// Whether a modifier may take anything from an attribute that reads 0.
fn may_take(tables: &Tables, modifier: &Modifier) -> bool {
    let is_meta = tables.attributes[modifier.attribute.index()].is_meta();
    let takes =
        |amount| if is_meta { amount > crate::Num::ZERO } else { amount < crate::Num::ZERO };
    matches!(modifier.op, Op::Add | Op::AddFinal | Op::Override)
        && modifier.magnitude.constant().is_none_or(takes)
}
