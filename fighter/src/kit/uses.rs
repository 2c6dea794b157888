//! Which of the kit's optional parts content uses. Only those are declared, so that content without
//! them keeps its rules id and its bytes.

use std::collections::BTreeSet;

use hitstop_core::def::{Ability, Definitions, Effect, Formula, Grant, Step};

use super::{blow, vocabulary};
use crate::def::{self, Response, Tables};
use crate::event::Signal;

#[derive(Debug, Default)]
pub(super) struct Uses {
    /// The attributes that content names.
    pub(super) attributes: BTreeSet<String>,
    /// The tags of the kit's events that it sends or listens for, in lower case.
    pub(super) events: BTreeSet<String>,
    /// The abilities that some step starts.
    pub(super) activated: BTreeSet<String>,
    /// Those that a grant starts at once.
    pub(super) started: BTreeSet<String>,
    /// The input bits that abilities are bound to.
    pub(super) inputs: u64,
    /// Whether an ability or an effect may see or move bodies.
    pub(super) scripted: bool,
    /// The first function of a hit that each effect or ability calls, by its table and name.
    pub(super) out_of_place: Vec<([String; 2], &'static str)>,
    /// The same for the definition in hand.
    of_a_hit: Option<&'static str>,
    pub(super) parries: bool,
    pub(super) bounces: bool,
    pub(super) otg: bool,
    pub(super) tags: bool,
}

impl Uses {
    /// `definitions` already has the characters and their moves.
    pub(super) fn find(tables: &Tables, definitions: &Definitions) -> Self {
        let mut uses = Self::default();
        for (name, effect) in &definitions.effect {
            uses.effect(effect);
            uses.close(["effect", name]);
        }
        for (name, ability) in &definitions.ability {
            uses.ability(ability);
            uses.close(["ability", name]);
        }
        for attribute in definitions.attributes.values().flat_map(|set| set.values()) {
            let bounds = attribute.min.iter().chain(&attribute.max).map(|it| it.text().trim());
            uses.attributes.extend(bounds.map(String::from).chain(attribute.drains.clone()));
            attribute.thresholds.iter().for_each(|threshold| uses.event(threshold.send.as_ref()));
        }
        for actor in definitions.actor.values() {
            uses.attributes.extend(actor.initial.keys().cloned());
            uses.grants(&actor.abilities);
        }
        tables.body.values().for_each(|body| uses.grants(&body.abilities));
        // A hit's formulas are read by the kit itself, with the bodies in place.
        let scripted = uses.scripted;
        for (_, _, character) in tables.cast() {
            character.all_hit_keys().for_each(|keys| uses.hit(&keys));
            uses.tags |= character.r#move.values().any(|own| own.tag.is_some());
        }
        tables.fighter.reactions.iter().for_each(|keys| uses.hit(keys));
        Self { scripted, ..uses }
    }

    fn close(&mut self, path: [&str; 2]) {
        self.out_of_place.extend(self.of_a_hit.take().map(|name| (path.map(Into::into), name)));
    }

    fn hit(&mut self, keys: &def::Reaction) {
        blow::formulas(keys).for_each(|(_, formula)| self.formula(formula));
        self.parries |= matches!(keys.impact, Some(Response::Parry | Response::Reflect));
        self.bounces |= keys.wall_bounce.is_some() || keys.ground_bounce.is_some();
        self.otg |= keys.otg == Some(true);
    }

    fn effect(&mut self, effect: &Effect) {
        let scaling = effect.stacking.as_ref().map(|stacking| &stacking.scaling);
        let own = [&effect.duration, &effect.period, &effect.condition, &effect.chance];
        let live = [&effect.ongoing_if, &effect.removed_if];
        self.formulas(own.into_iter().chain(live).flatten().chain(scaling));
        for sent in &effect.sends {
            self.event(Some(&sent.event));
            self.formulas(sent.magnitude.iter().chain(&sent.condition));
        }
        let overflow = effect.stacking.iter().flat_map(|stacking| &stacking.overflow.apply);
        let lists = [&effect.on_applied, &effect.on_expired, &effect.on_removed, &effect.on_ended];
        self.formulas(lists.into_iter().flatten().chain(overflow).flat_map(|it| &it.condition));
        self.attributes.extend(effect.cues.iter().filter_map(|cue| cue.attribute.clone()));
        for modifier in &effect.modifiers {
            self.attributes.insert(modifier.attribute.clone());
            self.formulas(&modifier.magnitude);
        }
        for execution in &effect.executions {
            self.formulas(execution.with.values());
            self.attributes.extend(execution.dealt.values().cloned());
            for scoped in &execution.scoped {
                self.attributes.insert(scoped.attribute.clone());
                self.formulas(&scoped.magnitude);
            }
            for step in &execution.steps {
                self.attributes.extend(step.attribute.clone());
                self.event(step.send.as_ref());
                self.formulas(step.value.iter().chain(&step.when));
            }
        }
        self.grants(&effect.granted_abilities);
    }

    fn ability(&mut self, ability: &Ability) {
        self.formulas(ability.condition.iter().chain(&ability.charges).chain(ability.set.values()));
        ability.triggers.iter().for_each(|trigger| self.event(trigger.event.as_ref()));
        self.input(ability.input);
        self.steps(&ability.script);
        self.steps(&ability.on_end);
    }

    fn steps(&mut self, steps: &[Step]) {
        for step in steps {
            let Step { when, wait, wait_until, level, stacks, magnitude, times, until, .. } = step;
            let plain = [when, wait, wait_until, level, stacks, magnitude, times, until];
            let named =
                [&step.assign, &step.set, &step.with].into_iter().flat_map(|it| it.values());
            self.formulas(plain.into_iter().flatten().chain(named));
            self.event(step.send.as_ref());
            self.event(step.wait_event.as_ref());
            self.attributes.extend(step.wait_attribute.clone());
            self.activated.extend(step.activate.clone());
            self.scripted |= step.call.is_some();

            let branches = step.together.iter().chain(&step.race).flatten();
            let notifies = step.timeline.iter().flat_map(|it| &it.notifies).map(|it| &it.steps);
            let optional = [&step.otherwise, &step.repeat, &step.for_each_target];
            let inner = optional.into_iter().flatten().chain([&step.then]).chain(branches);
            inner.chain(notifies).for_each(|steps| self.steps(steps));
        }
    }

    fn grants(&mut self, grants: &[Grant]) {
        for grant in grants {
            self.input(grant.input);
            self.started.extend(grant.start.then(|| grant.ability.clone()));
        }
    }

    fn input(&mut self, bit: Option<u8>) {
        self.inputs |= bit.and_then(|bit| 1u64.checked_shl(bit.into())).unwrap_or(0);
    }

    fn event(&mut self, tag: Option<&String>) {
        let lower = tag.map(|tag| tag.to_ascii_lowercase());
        self.events
            .extend(lower.filter(|tag| tag.starts_with(&Signal::FAMILY.to_ascii_lowercase())));
    }

    fn formulas<'a>(&mut self, formulas: impl IntoIterator<Item = &'a Formula>) {
        formulas.into_iter().for_each(|formula| self.formula(formula));
    }

    fn formula(&mut self, formula: &Formula) {
        let ends_word = |c: char| !(c.is_alphanumeric() || c == '_' || c == '.');
        let mut called =
            formula.text().split_inclusive(ends_word).filter_map(|it| it.strip_suffix('('));
        self.of_a_hit = self.of_a_hit.or_else(|| called.find_map(vocabulary::function_of_a_hit));
        for word in formula.text().split(ends_word) {
            self.scripted |= vocabulary::is_function(word);
            if let Some(("target" | "source" | "self" | "instigator", name)) = word.split_once('.')
            {
                self.attributes.insert(name.to_owned());
            }
        }
    }
}

/// Visits the steps that a notify can have, and those inside them.
pub(super) fn each_step_mut(steps: &mut [Step], visit: &mut impl FnMut(&mut Step)) {
    for step in steps {
        visit(step);
        let optional = [&mut step.otherwise, &mut step.repeat, &mut step.for_each_target];
        for inner in optional.into_iter().flatten().chain([&mut step.then]) {
            each_step_mut(inner, visit);
        }
    }
}
