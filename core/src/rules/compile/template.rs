use std::collections::BTreeSet;

use super::Compiler;
use crate::def::{self, Definitions, OnEffectEnd};
use crate::rules::Unknown;
use crate::rules::tables::{Attribute, Grant, Template};
use crate::{AttributeId, Num};

impl Compiler<'_> {
    pub(super) fn template(
        &mut self,
        from: &def::Actor,
        all: &Definitions,
        attributes: &[Attribute],
        grantable: &BTreeSet<AttributeId>,
    ) -> Template {
        let own = self.attributes_of_sets("attributes", &from.attributes, all);
        let is_own = |id: &AttributeId| own.binary_search(id).is_ok();
        let ids: BTreeSet<_> = own.iter().chain(grantable).copied().collect();
        let ids: Vec<_> = ids.into_iter().collect();
        let mut places = vec![None; ids.last().map_or(0, |last| last.index() + 1)];
        ids.iter()
            .zip(0..)
            .for_each(|(id, place)| places[id.index()] = is_own(id).then_some(place));
        let place = |id: AttributeId| places.get(id.index()).copied().flatten().map(usize::from);

        let has_its_sets = from.attributes.iter().all(|set| all.attributes.contains_key(set));
        let lacking = |&id: &AttributeId| {
            attributes[id.index()]
                .bounding_attributes()
                .find(|&b| place(b).is_none())
                .map(|b| [id, b])
        };
        if let Some(pair) = own.iter().find_map(lacking).filter(|_| has_its_sets) {
            let [name, bound] = pair.map(|id| self.names.attributes.name(id.index()));
            self.error_at(
                "attributes",
                format!("`{name}` is bounded by `{bound}`, which is in none of these sets"),
            );
        }

        let first = |id| if is_own(id) { attributes[id.index()].initial } else { Num::ZERO };
        let mut initial: Vec<_> = ids.iter().map(first).collect();
        self.entries("initial", &from.initial, attributes.len().max(1), |c, name, value: &Num| {
            let why = match c.names.attribute(name) {
                Ok(id) => match place(id) {
                    Some(_) if attributes[id.index()].is_meta() => {
                        "is a meta attribute, which is always 0 at rest"
                    }
                    Some(place) => return initial[place] = value.settle(),
                    None => "is in none of this actor's attribute sets",
                },
                Err(unknown) => return c.resolve_key(Err(unknown)),
            };
            c.report.error(format!("`{name}` {why}")).in_key = true;
        });

        self.at("abilities", |c| {
            c.fits("abilities", from.abilities.len(), "abilities", all.game.capacity.abilities)
        });
        Template {
            attributes: ids,
            initial,
            places,
            clamp_order: Vec::new(),
            abilities: self.each("abilities", &from.abilities, |c, grant| {
                c.forbid(
                    &[("on_end", grant.on_end != OnEffectEnd::default())],
                    "is for an ability that an effect grants",
                );
                c.grant(grant)
            }),
            effects: self.each("effects", &from.effects, |c, name| c.effect_id(name)),
            tags: self.tags("tags", &from.tags),
            level: from.level,
            suppress_cues: from.suppress_cues,
        }
    }

    pub(super) fn attributes_of_sets(
        &mut self,
        key: &str,
        sets: &[String],
        all: &Definitions,
    ) -> Vec<AttributeId> {
        let mut ids = BTreeSet::new();
        let mut seen = BTreeSet::new();
        self.each(key, sets, |c, name| match all.attributes.get_key_value(name) {
            Some((name, _)) if !seen.insert(name) => {}
            Some((_, set)) => {
                ids.extend(set.keys().filter_map(|name| c.names.attributes.get(name)))
            }
            None => {
                let known = all.attributes.keys().map(String::as_str);
                c.report.unknown(Unknown::among("attribute set", name, known));
            }
        });
        ids.into_iter().map(AttributeId).collect()
    }

    /// A grant keeps its place in its effect's list in one byte.
    pub(super) fn effect_grants(&mut self, from: &[def::Grant]) -> Vec<Grant> {
        if self.names.capacity.list > 256 {
            self.at("granted_abilities", |c| c.report.limit("abilities", from.len(), 256));
        }
        self.each("granted_abilities", from, Self::grant)
    }

    fn grant(&mut self, from: &def::Grant) -> Grant {
        Grant {
            ability: self.at("ability", |c| c.resolve(c.names.ability(&from.ability))),
            level: from.level,
            input: self.input(from.input),
            start: from.start,
            on_end: from.on_end,
        }
    }

    pub(super) fn input(&mut self, bit: Option<u8>) -> Option<u8> {
        if bit.is_some_and(|bit| bit > 63) {
            self.error_at("input", "an input is a bit from 0 to 63");
        }
        bit
    }
}
