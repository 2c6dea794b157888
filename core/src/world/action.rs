//! The script steps that take no time.

use super::World;
use super::ability::Activation;
use super::calls::{StepCall, Targeting};
use super::cue::CueParams;
use super::eval::Tally;
use super::records::{MAX_TARGETS, Run};
use super::removal::Which;
use super::script::Cursor;
use crate::def::Whom;
use crate::formula::Compiled;
use crate::rules::Tables;
use crate::rules::script::{Action, Removal, Resolver};
use crate::rules::tables::MAX_VARIABLES;
use crate::{ActorId, CuePhase, Fault, GameplayEvent, Num, Spec, Tag, TagQuery};

impl World {
    pub(super) fn perform_action(&mut self, rules: &Tables, cursor: Cursor, action: &Action) {
        let Some(place) = self.actors[cursor.slot].run_place(cursor.run) else { return };
        let (slot, run) = (cursor.slot, self.actors[cursor.slot].runs[place]);
        match *action {
            Action::Apply { effect, to, ref level, ref stacks, ref set } => {
                let spec = self.run_spec(rules, slot, &run, effect);
                let spec = self.fill_spec(rules, cursor, spec, (level, stacks), set);
                if let Some(target) = self.slot_of(cursor, to).filter(|_| spec.stacks > 0) {
                    _ = self.apply_spec(rules, &spec, target);
                }
            }
            Action::Remove { ref which, to, ref stacks } => {
                let stacks = self.script_count(rules, cursor, stacks);
                let which = match which {
                    Removal::Effect(effect) => Which::Effect(*effect),
                    Removal::Tagged(query) => Which::Tagged(query),
                };
                if let Some(target) = self.slot_of(cursor, to) {
                    self.remove_all(rules, target, which, stacks, None);
                }
            }
            Action::Cue { tag, to, ref magnitude } => {
                let cue = self.script_cue(rules, cursor, &run, tag, magnitude);
                if let Some(target) = self.slot_of(cursor, to) {
                    self.raise(rules, target, CuePhase::Executed, cue.into());
                }
            }
            Action::AddCue { tag, ref magnitude } => {
                let cue = self.script_cue(rules, cursor, &run, tag, magnitude);
                self.add_manual_cue(rules, slot, cue, run.serial);
            }
            Action::RemoveCue(tag) => {
                self.remove_manual_cues(rules, slot, |cue| cue.run == run.serial && cue.tag == tag)
            }
            Action::Send { tag, to, ref magnitude } => {
                let event =
                    GameplayEvent::new(tag).with_source(self.id(slot)).with_target(run.target);
                let event = event.with_context(self.run_context(slot, &run));
                let event = event.with_magnitude(self.script_value(rules, cursor, magnitude));
                if let Some(target) = self.slot_of(cursor, to) {
                    self.deliver(rules, target, &event);
                }
            }
            Action::Activate { ability, to, ref level } => {
                let mut activation = Activation::new()
                    .with_target(self.whom(slot, run.serial, to))
                    .with_context(run.context);
                activation.level =
                    level.as_ref().map(|level| self.script_value(rules, cursor, level));
                _ = self.start_ability(rules, slot, ability, &activation);
            }
            Action::Assign(ref assignments) => self.assign(rules, cursor, assignments),
            Action::Commit => _ = self.commit_run(rules, slot, &run),
            Action::Call { step, ref arguments } => {
                let arguments = self.script_arguments(rules, cursor, arguments);
                if let Some(mut call) = StepCall::new(self, rules, cursor, arguments) {
                    (rules.extensions.steps.get(step).run)(&mut call, &mut Default::default());
                }
            }
            Action::FindTargets { ref resolver, ref among, into } => {
                let count = self.find_targets(rules, cursor, resolver, among);
                self.store(rules, slot, run.serial, into, count.into());
            }
        }
    }

    fn slot_of(&self, cursor: Cursor, whom: Whom) -> Option<usize> {
        self.slot(self.whom(cursor.slot, cursor.run, whom))
    }

    fn script_count(
        &mut self,
        rules: &Tables,
        cursor: Cursor,
        formula: &Option<Compiled>,
    ) -> Option<u32> {
        formula
            .as_ref()
            .map(|formula| self.script_value(rules, cursor, formula).to_i32().max(0) as u32)
    }

    fn fill_spec(
        &mut self,
        rules: &Tables,
        cursor: Cursor,
        mut spec: Spec,
        (level, stacks): (&Option<Compiled>, &Option<Compiled>),
        set: &[(Tag, Compiled)],
    ) -> Spec {
        spec.level =
            level.as_ref().map_or(spec.level, |level| self.script_value(rules, cursor, level));
        spec.stacks = self.script_count(rules, cursor, stacks).unwrap_or(1);
        set.iter().fold(spec, |spec, (tag, value)| {
            spec.with_value(*tag, self.script_value(rules, cursor, value))
        })
    }

    fn script_cue(
        &mut self,
        rules: &Tables,
        cursor: Cursor,
        run: &Run,
        tag: Tag,
        magnitude: &Compiled,
    ) -> CueParams {
        let cue = CueParams::new(tag)
            .with_source(self.id(cursor.slot))
            .with_context(self.run_context(cursor.slot, run));
        cue.with_magnitude(self.script_value(rules, cursor, magnitude))
    }

    fn assign(&mut self, rules: &Tables, cursor: Cursor, assignments: &[(u8, Compiled)]) {
        let mut values = [Num::ZERO; MAX_VARIABLES];
        for (value, (_, formula)) in values.iter_mut().zip(assignments) {
            *value = self.script_value(rules, cursor, formula);
        }
        for (value, &(index, _)) in values.into_iter().zip(assignments) {
            self.set_variable(rules, cursor.slot, cursor.run, index, value);
        }
    }

    /// Checks cooldown and cost again, then pays them or cancels the run.
    pub(super) fn commit_run(&mut self, rules: &Tables, slot: usize, run: &Run) -> bool {
        let mut tally = Tally::default();
        let checked = self.check_commit(rules, slot, run, &mut tally);
        self.commit(slot, tally);
        match checked {
            Ok(()) => self.pay(rules, slot, run),
            Err(reason) => {
                self.refuse(slot, run.ability, reason);
                self.end_run(rules, slot, run.serial, true);
            }
        }
        checked.is_ok()
    }

    /// Fills a run's targets, aims at the first, and counts them.
    fn find_targets(
        &mut self,
        rules: &Tables,
        cursor: Cursor,
        resolver: &Resolver,
        among: &TagQuery,
    ) -> u32 {
        let (slot, owner) = (cursor.slot, self.id(cursor.slot));
        if self.burn(slot, self.actors.len() as u64 * u64::from(4 + among.cost)).is_err() {
            return 0;
        }
        let formulas =
            if let Resolver::Game(_, formulas) = resolver { formulas.as_slice() } else { &[] };
        let arguments = self.script_arguments(rules, cursor, formulas);
        let target = self.whom(slot, cursor.run, Whom::Target);
        let mut search = Targeting {
            world: self,
            owner,
            target,
            arguments,
            among,
            found: [ActorId::default(); MAX_TARGETS],
            count: 0,
        };
        match *resolver {
            Resolver::All => self.actors().for_each(|actor| search.add(actor)),
            Resolver::Others => {
                self.actors().filter(|&actor| actor != owner).for_each(|actor| search.add(actor))
            }
            Resolver::Game(index, _) => rules.extensions.resolvers.get(index)(&mut search),
        }
        let Targeting { found, count, .. } = search;
        if count > MAX_TARGETS {
            self.fault(slot, Fault::Capacity);
        }
        let (count, actor) = (count.min(MAX_TARGETS), self.edit(slot));
        if let Some(place) = actor.run_place(cursor.run) {
            let run = &mut actor.runs[place];
            // With nobody found the target is nobody, so that the steps after it do nothing.
            (run.targets, run.target_count, run.target) = (found, count as u8, found[0]);
        }
        count as u32
    }
}
