use std::cmp::Reverse;

use super::Compiler;
use crate::def::{
    self, Clock, Definitions, Expiry, Formula, OnUninhibit, Op, Query, StackBy, StackPeriod,
    StackSource,
};
use crate::formula::{Compiled, Expr, Part, Place, Who};
use crate::rules::tables::{
    Duration, Effect, EffectCue, FollowOn, LiveTests, MAX_EFFECT_CUES, Modifier, Overflow, Scaling,
    SentEvent, Stacking,
};
use crate::{AttributeId, Num, nearest};

const MAX_CHANNEL: u8 = 9;

impl Compiler<'_> {
    pub(super) fn effect(&mut self, from: &def::Effect, all: &Definitions) -> Effect {
        self.check_kind(from);
        let timed = if from.live_duration { Place::Held } else { Place::Effect };
        let mut dealt = Vec::new();
        let granted_attributes =
            self.attributes_of_sets("granted_attributes", &from.granted_attributes, all);
        let mut effect = Effect {
            duration: self
                .optional("duration", &from.duration, |c, time| c.duration(time, timed))
                .unwrap_or_default(),
            live_duration: from.live_duration,
            period: self
                .optional("period", &from.period, |c, period| c.time(period, Place::Effect)),
            execute_on_application: from.execute_on_application,
            world_clock: from.clock == Clock::World || from.freezes,
            freezes: from.freezes,
            asset_tags: self.tags("asset_tags", &from.asset_tags),
            granted_tags: self.tags("granted_tags", &from.granted_tags),
            granted_abilities: self.effect_grants(&from.granted_abilities),
            blocks: self.families("blocks", &from.blocks),
            cancels: self.families("cancels", &from.cancels),
            executions: self
                .each("executions", &from.executions, |c, one| c.execution(one, &mut dealt)),
            replaces: from.replaces,
            stacking: self.optional("stacking", &from.stacking, |c, s| c.stacking(s, all)),
            immunity: self.optional("immunity", &from.immunity, |c, immunity| {
                [c.query("effect", &immunity.effect), c.query("source", &immunity.source)]
            }),
            requires: self.query("requires", &from.requires),
            source_requires: self.query("source_requires", &from.source_requires),
            condition: self.optional_formula("condition", &from.condition, Place::Effect),
            chance: self.optional("chance", &from.chance, Self::chance),
            ongoing: self.query("ongoing", &from.ongoing),
            on_uninhibit: from.on_uninhibit,
            removed_when: self.optional_query("removed_when", &from.removed_when),
            removes: self.optional_query("removes", &from.removes),
            on_applied: self.follow_ons("on_applied", &from.on_applied),
            on_expired: self.follow_ons("on_expired", &from.on_expired),
            on_removed: self.follow_ons("on_removed", &from.on_removed),
            on_ended: self.follow_ons("on_ended", &from.on_ended),
            cues: self.cues(&from.cues, from.duration.is_some()),
            live_tests: self.live_tests(from, &granted_attributes),
            granted_attributes,
            sends: self.each("sends", &from.sends, Self::sent_event),
            dealt,
            ..Effect::default()
        };
        if let Duration::Ticks(ticks) = &effect.duration {
            effect.plain_duration_ticks = ticks.plain_ticks();
        }
        let is_fixed =
            effect.plain_duration_ticks != 0 || matches!(effect.duration, Duration::Infinite);
        self.forbid(
            &[("live_duration", from.live_duration && is_fixed && !self.report.has_errors())],
            "needs a `duration` that is a formula",
        );
        self.forbid(
            &[("live_duration", from.live_duration && effect.has_stack_ends())],
            "does not go with stacks that each have an end of their own",
        );
        effect.plain_period_ticks = effect.period.as_ref().map_or(0, Compiled::plain_ticks);
        self.modifiers(from, &mut effect);
        effect.captures = std::mem::take(&mut self.captures);
        effect.callers = std::mem::take(&mut self.callers);
        effect.callers.sort_by_key(|used| (used.tag, Reverse(used.need)));
        effect.callers.dedup_by_key(|used| used.tag);
        effect.calls_game = self.calls_game;
        effect
    }

    /// Refuses the keys that mean nothing for this kind of effect.
    fn check_kind(&mut self, from: &def::Effect) {
        if from.duration.is_none() {
            let keys = [
                ("period", from.period.is_some()),
                ("stacking", from.stacking.is_some()),
                ("granted_tags", !from.granted_tags.is_empty()),
                ("granted_abilities", !from.granted_abilities.is_empty()),
                ("blocks", !from.blocks.is_empty()),
                ("immunity", from.immunity.is_some()),
                ("ongoing", from.ongoing != Query::default()),
                ("source_ongoing", from.source_ongoing != Query::default()),
                ("ongoing_if", from.ongoing_if.is_some()),
                ("live_duration", from.live_duration),
                ("granted_attributes", !from.granted_attributes.is_empty()),
                ("replaces", from.replaces.is_some()),
                ("freezes", from.freezes),
                ("on_expired", !from.on_expired.is_empty()),
                ("on_removed", !from.on_removed.is_empty()),
                ("on_ended", !from.on_ended.is_empty()),
            ];
            self.forbid(
                &keys,
                "needs a lasting effect, but this one is instant; give it a `duration`",
            );
        }
        if from.period.is_none() {
            let keys = [
                ("execute_on_application", from.execute_on_application),
                ("on_uninhibit", from.on_uninhibit != OnUninhibit::default()),
                ("executions", from.duration.is_some() && !from.executions.is_empty()),
            ];
            let why = "needs a `period`, as this effect has no periodic executions";
            self.forbid(&keys, why);
            let executes = from.stacking.as_ref().is_some_and(|stacking| stacking.execute);
            self.at("stacking", |c| c.forbid(&[("execute", executes)], why));
        }
        self.forbid(
            &[("replaces", from.replaces.is_some() && from.stacking.is_some())],
            "does not go with `stacking`, under which an application joins the older instance",
        );
    }

    fn live_tests(
        &mut self,
        from: &def::Effect,
        granted: &[AttributeId],
    ) -> Option<Box<LiveTests>> {
        let mut tests = LiveTests {
            source_ongoing: self.query("source_ongoing", &from.source_ongoing),
            ongoing_if: self.optional_formula("ongoing_if", &from.ongoing_if, Place::Held),
            source_removed_when: self
                .optional_query("source_removed_when", &from.source_removed_when),
            removed_if: self.optional_formula("removed_if", &from.removed_if, Place::Held),
            removal_reads_granted: false,
        };
        let reads_granted = |formula: &Option<Compiled>| {
            formula.iter().flat_map(|formula| &formula.reads).any(|live| {
                live.who == Who::TARGET
                    && Part::read_by(live.read).is_some_and(|(id, _)| granted.contains(&id))
            })
        };
        tests.removal_reads_granted = reads_granted(&tests.removed_if);
        if reads_granted(&tests.ongoing_if) {
            self.at("ongoing_if", |c| {
                c.report.warn(
                    "this reads an attribute that the effect gives, which is 0 until the effect is on; \
                     to end the effect by it, use `removed_if`",
                );
            });
        }
        let has_queries = !tests.source_ongoing.is_empty() || tests.source_removed_when.is_some();
        (has_queries || tests.ongoing_if.is_some() || tests.removed_if.is_some())
            .then(|| Box::new(tests))
    }

    fn sent_event(&mut self, from: &def::SentEvent) -> SentEvent {
        let condition = self.optional_formula("condition", &from.condition, Place::Effect);
        let magnitude = self.perhaps(condition.is_some(), |c| {
            c.formula_unless(&Expr::Number(Num::ZERO), "magnitude", &from.magnitude, Place::Effect)
        });
        SentEvent {
            event: self.at("event", |c| c.tag(&from.event)),
            magnitude: magnitude.unwrap_or(Compiled::number(Num::ZERO)),
            condition,
            to: from.to,
        }
    }

    fn duration(&mut self, formula: &Formula, place: Place) -> Duration {
        let text = formula.text().trim();
        if text.eq_ignore_ascii_case("infinite") {
            self.record(def::Text::Formula(formula.text()), || Some("infinite".into()));
            return Duration::Infinite;
        }
        if let Some(word) = nearest(text, ["infinite"]) {
            let message = format!("unknown duration `{}`", text.escape_debug());
            self.report.error(message).nearest = Some(word.to_owned());
            return Duration::Infinite;
        }
        Duration::Ticks(self.time(formula, place))
    }

    /// A formula that gives ticks.
    pub(super) fn time(&mut self, formula: &Formula, place: Place) -> Compiled {
        let time = self.formula(formula, place);
        if let Some(ticks) = time.constant().filter(|ticks| ticks.is_negative()) {
            self.report.warn(format!("a time of {ticks} ticks lasts one tick"));
        }
        time
    }

    fn chance(&mut self, formula: &Formula) -> Compiled {
        let chance = self.formula(formula, Place::Effect);
        if let Some(value) = chance.constant().filter(|v| v.is_negative() || *v > Num::ONE) {
            self.report
                .warn(format!("a chance is from 0 to 1, so {value} leaves nothing to chance"));
        }
        chance
    }

    fn modifiers(&mut self, from: &def::Effect, into: &mut Effect) {
        let mut listed = 0;
        self.each("modifiers", &from.modifiers, |c, modifier| {
            let held = from.duration.is_some() && (from.period.is_none() || modifier.held);
            c.forbid(
                &[("held", modifier.held && !held)],
                "needs a lasting effect; give it a `duration`",
            );
            if modifier.channel > MAX_CHANNEL {
                c.error_at("channel", format!("a channel is from 0 to {MAX_CHANNEL}"));
            }
            c.forbid(
                &[("group", modifier.group.is_some() && (!held || modifier.op == Op::Override))],
                "needs a held modifier that is no override",
            );
            let gate = c.gate(modifier, into);
            let place = if held { Place::Held } else { Place::Effect };
            let attribute = c.at("attribute", |c| c.known(c.names.attribute(&modifier.attribute)));
            let compiled = Modifier {
                attribute: attribute.unwrap_or_default(),
                op: modifier.op,
                channel: modifier.channel.min(MAX_CHANNEL),
                gate,
                group: c.optional("group", &modifier.group, |c, name| c.tag(name)),
                magnitude: c.perhaps(gate != 0, |c| {
                    c.required_formula("magnitude", &modifier.magnitude, place)
                }),
                listed,
            };
            listed += 1;
            if held { &mut into.held } else { &mut into.executed }
                .extend(attribute.map(|_| compiled));
        });
    }

    /// Adds a modifier's requirements to its effect's gates, and gives their bit.
    fn gate(&mut self, modifier: &def::Modifier, effect: &mut Effect) -> u32 {
        let gate = [
            self.query("requires", &modifier.requires),
            self.query("source_requires", &modifier.source_requires),
        ];
        let count = effect.gates.len() + 1;
        if gate.iter().all(|query| query.is_empty())
            || !self.report.limit("modifiers with requirements", count, 32)
        {
            return 0;
        }
        effect.gates.push(gate);
        1 << (count - 1)
    }

    fn stacking(&mut self, from: &def::Stacking, all: &Definitions) -> Stacking {
        let capacity = &all.game.capacity;
        match from.limit {
            Some(0) => self.error_at("limit", "a limit is at least 1; leave it out for none"),
            Some(limit) if from.expiry == Expiry::Each => self.at("limit", |c| {
                let what = "stacks with their own ends (see `[game.capacity] stacks`)";
                c.report.limit(what, limit as usize, capacity.stacks as usize);
            }),
            _ => {}
        }
        let overflows = from.overflow != def::Overflow::default();
        self.forbid(&[("overflow", overflows && from.limit.is_none())], "needs a `limit`");
        self.forbid(
            &[("source", from.by == StackBy::Source && from.source != StackSource::default())],
            "does not go with `by = \"source\"`, under which no other source joins an instance",
        );
        Stacking {
            by_source: from.by == StackBy::Source,
            limit: from.limit.unwrap_or(u32::MAX).min(i32::MAX as u32),
            duration: from.duration,
            reset_period: from.period == StackPeriod::Reset,
            expiry: from.expiry,
            scaling: self.at("scaling", |c| c.scaling(&from.scaling)),
            overflow: self.at("overflow", |c| Overflow {
                apply: c.follow_ons("apply", &from.overflow.apply),
                deny: from.overflow.deny,
                clear: from.overflow.clear,
                cue: c.optional("cue", &from.overflow.cue, |c, name| c.cue_tag(name)),
            }),
            repeat_cues: from.repeat_cues,
            level: from.level,
            source: from.source,
            execute: from.execute,
            thresholds: self.each("thresholds", &from.thresholds, |c, threshold| {
                if !(1..=from.limit.unwrap_or(u32::MAX)).contains(&threshold.stacks) {
                    c.error_at("stacks", "`stacks` must be from 1 to the stacking's `limit`");
                }
                (threshold.stacks, c.at("apply", |c| c.effect_id(&threshold.apply)))
            }),
        }
    }

    fn scaling(&mut self, from: &Formula) -> Scaling {
        match (from.text().trim(), from.constant(self.names.tick_rate)) {
            ("auto", _) => Scaling::Auto,
            ("none", _) => Scaling::None,
            (_, Ok(factor)) => Scaling::Factor(factor),
            (text, Err(_)) => {
                let problem =
                    self.report.error("scaling is \"auto\", \"none\" or a factor such as 1.2");
                problem.nearest = nearest(text, ["auto", "none"]).map(str::to_owned);
                Scaling::Auto
            }
        }
    }

    fn follow_ons(&mut self, key: &str, from: &[def::FollowOn]) -> Vec<FollowOn> {
        self.each(key, from, |c, follow_on| FollowOn {
            effect: c.at("effect", |c| c.effect_id(&follow_on.effect)),
            condition: c.perhaps(true, |c| {
                c.optional_formula("condition", &follow_on.condition, Place::Effect)
            }),
            to: follow_on.to,
        })
    }

    fn cues(&mut self, from: &[def::EffectCue], lasts: bool) -> Vec<EffectCue> {
        self.at("cues", |c| c.report.limit("cues", from.len(), MAX_EFFECT_CUES));
        let mut seen = std::collections::BTreeSet::new();
        self.each("cues", from, |c, cue| {
            if !seen.insert(cue.tag.to_ascii_lowercase()) {
                c.report.error("this effect has this cue already");
            }
            if cue.levels.is_some_and(|[low, high]| low >= high) {
                c.error_at("levels", "the first level must be below the second");
            }
            c.forbid(&[("updates", cue.updates && !lasts)], "needs a lasting effect");
            EffectCue {
                tag: c.at("tag", |c| c.cue_tag(&cue.tag)),
                attribute: c.optional("attribute", &cue.attribute, |c, name| c.attribute_id(name)),
                levels: cue.levels,
                updates: cue.updates,
            }
        })
    }
}
