use std::collections::BTreeMap;

use super::Compiler;
use crate::def::{self, Formula, OnMaxChange};
use crate::rules::tables::{Attribute, Bound, Line, MAX_DRAINS, Threshold};
use crate::{AttributeId, Num};

type Sets = BTreeMap<String, BTreeMap<String, def::Attribute>>;

impl Compiler<'_> {
    pub(super) fn attributes(&mut self, sets: &Sets) -> Vec<Attribute> {
        let homes: BTreeMap<_, _> = sets
            .iter()
            .flat_map(|(set, all)| all.iter().map(move |(name, one)| (name.as_str(), (set, one))))
            .collect();
        let is_meta = |name: &str| homes.get(name).is_some_and(|(_, one)| !one.drains.is_empty());
        let names = &self.names.attributes;
        let compile = |(name, id)| {
            let (set, attribute) = homes[name];
            let body = |c: &mut Self| c.attribute(AttributeId(id), attribute, &is_meta);
            self.at("attributes", |c| c.at(set.as_str(), |c| c.at(name, body)))
        };
        names.iter().zip(0..).map(compile).collect()
    }

    fn attribute(
        &mut self,
        id: AttributeId,
        from: &def::Attribute,
        is_meta: &dyn Fn(&str) -> bool,
    ) -> Attribute {
        let keep_ratio = from.on_max_change == OnMaxChange::KeepRatio;
        if !from.drains.is_empty() {
            let keys = [
                ("initial", from.initial != Num::ZERO),
                ("min", from.min.is_some()),
                ("max", from.max.is_some()),
                ("thresholds", !from.thresholds.is_empty()),
            ];
            self.forbid(&keys, "means nothing on a meta attribute, which is always 0 at rest");
        }
        let max = self.optional("max", &from.max, Self::bound);
        let fixed_max = from.max.as_ref().is_none_or(|max| max.constant(1).is_ok());
        self.forbid(
            &[("on_max_change", keep_ratio && fixed_max)],
            "needs a `max` that is an attribute",
        );
        self.at("drains", |c| c.report.limit("attributes", from.drains.len(), MAX_DRAINS));
        let drains = self.each("drains", &from.drains, |c, name| {
            if is_meta(name) {
                c.report.error("a meta attribute holds nothing to drain");
            }
            c.attribute_id(name)
        });
        Attribute {
            initial: from.initial.settle(),
            min: self.optional("min", &from.min, Self::bound),
            max,
            keep_ratio,
            strongest_only: from.strongest_only,
            drains,
            thresholds: self.each("thresholds", &from.thresholds, Self::threshold),
            hooks: self.extensions.hooks_of(id),
            ..Attribute::default()
        }
    }

    fn bound(&mut self, bound: &Formula) -> Bound {
        let text = bound.text().trim();
        if !text.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)) {
            let attribute = self.known(self.names.attribute(text));
            return attribute.map_or(Bound::Number(Num::ZERO), Bound::Attribute);
        }
        Bound::Number(bound.constant(self.names.tick_rate).unwrap_or_else(|error| {
            self.report.error(format!("a bound is a number or an attribute's name: {error}"));
            Num::ZERO
        }))
    }

    fn threshold(&mut self, from: &def::Threshold) -> Threshold {
        self.exactly_one(
            "a threshold",
            &[("falls_to", from.falls_to.is_some()), ("rises_to", from.rises_to.is_some())],
        );
        Threshold {
            line: line(from.falls_to, from.rises_to).unwrap_or(Line::FallsTo(Num::ZERO)),
            apply: self.each("apply", &from.apply, |c, name| c.effect_id(name)),
            send: self.optional("send", &from.send, |c, name| c.tag(name)),
        }
    }
}

pub(super) fn line(falls_to: Option<Num>, rises_to: Option<Num>) -> Option<Line> {
    falls_to
        .map(|line| Line::FallsTo(line.settle()))
        .or(rises_to.map(|line| Line::RisesTo(line.settle())))
}
