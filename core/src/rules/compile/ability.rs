use std::collections::BTreeMap;

use super::Compiler;
use super::script::Assembler;
use crate::def::{self, Commit, Formula, Instancing, Recharge, Text};
use crate::formula::{Compiled, Need, Place};
use crate::rules::tables::{Ability, Charges, Effect, MAX_EXTRA_TAGS, SPEC_VALUES, TagTrigger};
use crate::{EffectId, Num, Tag};

impl Compiler<'_> {
    pub(super) fn ability(&mut self, from: &def::Ability, effects: &[Effect]) -> Ability {
        let stateless = from.instancing == Instancing::Stateless;
        self.forbid(
            &[("variables", stateless && !from.variables.is_empty())],
            "does not go with a stateless ability",
        );
        let per_execution = from.instancing == Instancing::PerExecution;
        self.forbid(
            &[("retrigger", per_execution && from.retrigger)],
            "does not go with `per_execution`, where runs overlap",
        );
        let most = self.names.capacity.variables;
        self.at("variables", |c| c.fits("variables", from.variables.len(), "variables", most));
        let variables = self.entries("variables", &from.variables, usize::MAX, |c, name, value| {
            if c.locals.len() < most as usize {
                c.declare_local(name, most as usize);
            }
            value.settle()
        });
        let mut ability = Ability {
            asset_tags: self.tags("asset_tags", &from.asset_tags),
            requires: self.query("requires", &from.requires),
            source_requires: self.query("source_requires", &from.source_requires),
            target_requires: self.query("target_requires", &from.target_requires),
            condition: self.optional_formula("condition", &from.condition, Place::AbilityCheck),
            owned_tags: self.tags("owned_tags", &from.owned_tags),
            cancels: self.families("cancels", &from.cancels),
            blocks: self.families("blocks", &from.blocks),
            manual_commit: from.commit == Commit::Manual,
            set: self.own_caller_values(&from.set),
            row: self.optional("row", &from.row, |c, name| c.row_values(name)).unwrap_or_default(),
            input: self.input(from.input),
            start_on_grant: from.start_on_grant,
            per_execution,
            retrigger: from.retrigger,
            variable_names: self.locals.clone(),
            variables,
            ..Ability::default()
        };
        self.triggers(&from.triggers, &mut ability);
        self.cost_and_cooldown(from, effects, &mut ability);
        Assembler::assemble(self, from, &mut ability, effects);
        ability
    }

    /// A run keeps these in itself, so there is room for as many as in a spec.
    fn own_caller_values(&mut self, set: &BTreeMap<String, Formula>) -> Vec<(Tag, Compiled)> {
        let what = "values in an ability's own `set` (a `row`, or a step's `set`, can have more)";
        self.at("set", |c| c.report.limit(what, set.len(), SPEC_VALUES));
        self.caller_values(set)
    }

    pub(super) fn caller_values(
        &mut self,
        set: &BTreeMap<String, Formula>,
    ) -> Vec<(Tag, Compiled)> {
        self.entries("set", set, usize::MAX, |c, name, value| {
            (c.tag_key(name), c.formula(value, Place::Ability))
        })
    }

    fn row_values(&mut self, name: &str) -> Vec<(Tag, Num)> {
        let Some(row) = self.known(self.names.rows.find(name)) else { return Vec::new() };
        let most = self.names.capacity.list;
        if !self.fits("columns in an ability's row", row.cells.len(), "list", most) {
            return Vec::new();
        }
        let tags = &self.names.tags;
        for (_, why) in row.unreadable.iter().filter(|(column, _)| tags.get(column).is_some()) {
            self.report.error(why);
        }
        let cells = row.columns.iter().zip(&row.cells);
        let values: Vec<_> =
            cells.filter_map(|(column, &value)| Some((tags.get(column)?, value))).collect();
        let meaning = values.iter().map(|(tag, value)| format!("{}={value} ", tag.index()));
        self.record(Text::Name(name), || Some(meaning.collect()));
        values
    }

    fn triggers(&mut self, from: &[def::Trigger], into: &mut Ability) {
        self.at("triggers", |c| c.report.limit("triggers", from.len(), 16));
        self.each("triggers", from, |c, trigger| {
            let keys = [
                ("event", &trigger.event),
                ("tag_gained", &trigger.tag_gained),
                ("tag_present", &trigger.tag_present),
            ];
            let key = c.exactly_one("a trigger", &keys.map(|(key, name)| (key, name.is_some())))?;
            let name = keys.into_iter().find_map(|(_, name)| name.as_deref())?;
            let tag = c.at(key, |c| c.family(name));
            match key {
                "event" => into.event_triggers.push(tag),
                _ => {
                    into.tag_triggers.push(TagTrigger { tag, while_present: key == "tag_present" })
                }
            }
            Some(())
        });
    }

    fn cost_and_cooldown(&mut self, from: &def::Ability, effects: &[Effect], into: &mut Ability) {
        into.cooldown_tags = self.tags("cooldown_tags", &from.cooldown_tags);
        self.at("cooldown_tags", |c| {
            c.report.limit("tags", into.cooldown_tags.len(), MAX_EXTRA_TAGS)
        });
        let tags_alone = from.cooldown.is_none() && !from.cooldown_tags.is_empty();
        self.forbid(&[("cooldown_tags", tags_alone)], "needs a `cooldown`");

        into.cost = self.optional("cost", &from.cost, |c, name| {
            let id = c.known(c.names.effect(name))?;
            if !effects[id.index()].is_instant() {
                c.report.error(format!("a cost must be instant, but `{name}` has a duration, so it would be given back"));
            }
            let spilled = c.check_callers(id, effects, &into.row, &into.set);
into.spilled_values = into.spilled_values.max(spilled);
            Some(id)
        }).flatten();

        let own_tags = into.cooldown_tags.clone();
        into.cooldown = self
            .optional("cooldown", &from.cooldown, |c, name| {
                c.cooldown(name, Some(&own_tags), effects, into)
            })
            .flatten();
        self.charges(from, effects, into);
        let further = self
            .each("cooldowns", &from.cooldowns, |c, name| c.cooldown(name, None, effects, into));
        into.cooldowns = further.into_iter().flatten().collect();
    }

    /// Checks a cooldown, and adds its tags to those that keep the ability from starting. Only the
    /// ability's own cooldown has `extra_tags`.
    fn cooldown(
        &mut self,
        name: &str,
        extra_tags: Option<&[Tag]>,
        effects: &[Effect],
        into: &mut Ability,
    ) -> Option<EffectId> {
        let id = self.known(self.names.effect(name))?;
        let effect = &effects[id.index()];
        let tags = effect.granted_tags.iter().chain(extra_tags.unwrap_or_default());
        if effect.is_instant() {
            self.report.error(format!("a cooldown must last, but `{name}` has no `duration`"));
        } else if tags.clone().next().is_none() {
            let or_else = extra_tags.map_or("", |_| ", or the ability `cooldown_tags`");
            self.report.error(format!(
                "this cooldown would never stop the ability, as `{name}` grants no tag; \
                 give it `granted_tags`{or_else}"
            ));
        }
        into.cooling.extend(tags.map(|&tag| self.names.tags.family(tag)));
        let spilled = self.check_callers(id, effects, &into.row, &into.set);
        into.spilled_values = into.spilled_values.max(spilled);
        Some(id)
    }

    /// With charges, the tags of the ability's own cooldown are counted, and do not stop it by themselves.
    fn charges(&mut self, from: &def::Ability, effects: &[Effect], into: &mut Ability) {
        let Some(count) = self.optional_formula("charges", &from.charges, Place::AbilityCheck)
        else {
            return self
                .forbid(&[("recharge", from.recharge != Recharge::default())], "needs `charges`");
        };
        self.forbid(&[("charges", from.cooldown.is_none())], "needs a `cooldown`");
        let merges = |effect: &Effect| effect.stacking.is_some() || effect.replaces.is_some();
        self.forbid(
            &[("charges", into.cooldown.is_some_and(|id| merges(&effects[id.index()])))],
            "needs a cooldown without `stacking` or `replaces`, as each spent charge is an instance of it",
        );
        if count.constant().is_some_and(|count| count < Num::ONE) {
            self.error_at("charges", "an ability needs at least 1 charge to start");
        }
        let (spent, in_turn) =
            (std::mem::take(&mut into.cooling), from.recharge == Recharge::InTurn);
        let is_live = into.cooldown.is_some_and(|id| effects[id.index()].live_duration);
        self.forbid(
            &[("charges", in_turn && is_live)],
            "needs `recharge = \"together\"` when its cooldown has a `live_duration`, \
             as a charge's turn is fixed when it is spent",
        );
        into.charges = Some(Charges { count, spent, in_turn });
    }

    /// Checks that an effect gets the caller values that it reads, and has room for them. Gives
    /// how many do not fit in its spec.
    pub(super) fn check_callers(
        &mut self,
        id: EffectId,
        effects: &[Effect],
        row: &[(Tag, Num)],
        set: &[(Tag, Compiled)],
    ) -> usize {
        let effect = &effects[id.index()];
        let from_row = row.iter().map(|&(tag, _)| tag).filter(|&tag| effect.may_read(tag));
        let given: std::collections::BTreeSet<_> =
            from_row.chain(set.iter().map(|&(tag, _)| tag)).collect();
        self.fits(
            "caller values for one effect",
            given.len(),
            "caller_values",
            self.names.capacity.caller_values,
        );
        let unset = effect
            .callers
            .iter()
            .filter(|used| used.need != Need::Optional && !given.contains(&used.tag));
        for used in unset.take(SPEC_VALUES) {
            let (name, tag) = (self.names.effects.name(id.index()), self.names.tags.name(used.tag));
            let remedy = format!(
                "the caller value `{tag}`, which nothing sets here; add it to `set`, or give it a default"
            );
            match used.need {
                Need::Certain => _ = self.report.error(format!("`{name}` reads {remedy}")),
                _ => self.report.warn(format!("`{name}` may read {remedy}")),
            }
        }
        given.len().saturating_sub(SPEC_VALUES)
    }
}
