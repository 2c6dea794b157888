//! The script steps that take no time.

use super::interpreter::Cursor;
use crate::def::Whom;
use crate::formula::Compiled;
use crate::rules::script::{Action, Removal};
use crate::spec::Spill;
use crate::world::access::Engine;
use crate::world::engine::calls::StepCall;
use crate::world::state::actors::Slot;
use crate::world::state::records::Run;
use crate::{Activation, CueParams, CuePhase, GameplayEvent, Tag, Which};

impl Engine<'_> {
    pub(super) fn perform_action(&mut self, cursor: Cursor, action: &Action) {
        let rules = self.rules;
        let slot = cursor.slot;
        let Some(run) = self.actor(slot).run(cursor.run) else { return };
        match *action {
            Action::Apply { effect, to, ref level, ref stacks, ref set } => {
                let mut spec = self.evaluator().run_spec(slot, run, effect);
                let (ability, mut spill) = (run.ability, Spill::None);
                self.updater.set_row((&mut spec, &mut spill), ability);
                spec.level =
                    level.as_ref().map_or(spec.level, |level| self.script_value(cursor, level));
                spec.stacks = self.script_count(cursor, stacks).unwrap_or(1);
                for (tag, formula) in set {
                    let value = self.script_value(cursor, formula);
                    self.updater.set_caller_value((&mut spec, &mut spill), *tag, value);
                }
                if let Some(target) = self.slot_of(cursor, to).filter(|_| spec.stacks > 0) {
                    _ = self.apply_spec(&spec, spill, target);
                }
                self.updater.release_spill(slot, spill);
            }
            Action::Remove { ref which, to, ref stacks } => {
                let stacks = self.script_count(cursor, stacks);
                let which = match which {
                    Removal::Effect(effect) => Which::Effect(*effect),
                    Removal::Tagged(query) => Which::Tagged(query),
                };
                if let Some(target) = self.slot_of(cursor, to) {
                    self.remove_all(target, which, stacks, None);
                }
            }
            Action::Cue { tag, to, ref magnitude } => {
                let cue = self.script_cue(slot, run, tag);
                let cue = cue.with_magnitude(self.script_value(cursor, magnitude));
                if let Some(target) = self.slot_of(cursor, to) {
                    self.updater.raise(target, CuePhase::Executed, cue.into());
                }
            }
            Action::AddCue { tag, ref magnitude } => {
                let cue = self.script_cue(slot, run, tag);
                let cue = cue.with_magnitude(self.script_value(cursor, magnitude));
                self.updater.add_manual_cue(slot, cue, cursor.run);
            }
            Action::RemoveCue(tag) => {
                self.updater.remove_manual_cues(slot, |cue| cue.run == cursor.run && cue.tag == tag)
            }
            Action::Send { tag, to, ref magnitude } => {
                let event = GameplayEvent::new(tag)
                    .with_source(self.id(slot))
                    .with_target(self.target(cursor, run));
                let event = event.with_context(self.evaluator().run_context(slot, run));
                let event = event.with_magnitude(self.script_value(cursor, magnitude));
                if let Some(target) = self.slot_of(cursor, to) {
                    self.deliver(target, &event);
                }
            }
            Action::Activate { ability, to, ref level } => {
                let mut activation =
                    Activation::new().with_target(self.whom(cursor, to)).with_context(run.context);
                activation.level = level.as_ref().map(|level| self.script_value(cursor, level));
                _ = self.start_ability(slot, ability, &activation);
            }
            Action::Assign(ref assignments) => self.assign(cursor, assignments),
            Action::Commit => {
                let run = *run;
                self.commit_run(slot, &run);
            }
            Action::Call { step, ref arguments } => {
                let arguments = self.script_arguments(cursor, arguments);
                if let Some(mut call) = StepCall::new(self, cursor, arguments) {
                    (rules.extensions.steps.get(step).run)(&mut call, &mut Default::default());
                }
            }
            Action::FindTargets { ref resolver, ref among, into } => {
                let count = self.find_targets(cursor, resolver, among);
                self.updater.store_variable(slot, cursor.run, into, count.into());
            }
        }
    }

    fn slot_of(&self, cursor: Cursor, whom: Whom) -> Option<Slot> {
        self.actors().slot(self.whom(cursor, whom))
    }

    fn script_count(&mut self, cursor: Cursor, formula: &Option<Compiled>) -> Option<u32> {
        formula.as_ref().map(|formula| self.script_value(cursor, formula).to_i32().max(0) as u32)
    }

    fn script_cue(&self, slot: Slot, run: &Run, tag: Tag) -> CueParams {
        CueParams::new(tag)
            .with_source(self.id(slot))
            .with_context(self.evaluator().run_context(slot, run))
    }

    fn assign(&mut self, cursor: Cursor, assignments: &[(u8, Compiled)]) {
        let start = self.scratch().magnitudes.len();
        for (_, formula) in assignments {
            let value = self.script_value(cursor, formula);
            self.scratch().magnitudes.push(value);
        }
        for (&(variable, _), index) in assignments.iter().zip(start..) {
            let value = self.scratch().magnitudes[index];
            self.updater.store_variable(cursor.slot, cursor.run, Some(variable), value);
        }
        self.scratch().magnitudes.truncate(start);
    }
}
