//! An effect's execution calculations.

use super::execution::Executing;
use crate::def::Op;
use crate::formula::{Compiled, MAX_ARGUMENTS, Who, truth};
use crate::rules::tables::{CalculationAction, CalculationStep, Execution, MAX_LOCALS, MAX_SCOPED};
use crate::spec::{Details, SpecRef};
use crate::world::access::{Engine, Evaluator};
use crate::world::engine::calls::ExecutionCall;
use crate::world::evaluator::cue::CueParts;
use crate::world::evaluator::scope::{Scope, Scoped};
use crate::world::fuel;
use crate::world::state::meter::Nesting;
use crate::{AttributeId, CuePhase, Limit, Num, Tag};

/// A calculation in progress.
pub(crate) struct Calculating<'a> {
    pub(crate) executing: &'a mut Executing,
    /// Its `details` are stale; the field below has the context as written.
    spec: SpecRef<'a>,
    pub(crate) details: &'a mut Details,
    locals: [Num; MAX_LOCALS],
    scoped: [Scoped; MAX_SCOPED],
    scoped_count: usize,
}

impl Calculating<'_> {
    pub(crate) fn spec(&self) -> SpecRef<'_> {
        SpecRef { details: Some(self.details), ..self.spec }
    }

    pub(crate) fn scope(&self, evaluator: Evaluator<'_>) -> Scope<'_> {
        let scope = evaluator.spec_scope(self.executing.slot, &self.spec());
        Scope { locals: &self.locals, scoped: &self.scoped[..self.scoped_count], ..scope }
    }
}

impl Engine<'_> {
    pub(super) fn calculate(
        &mut self,
        executing: &mut Executing,
        spec: &SpecRef<'_>,
        details: &mut Details,
        execution: &Execution,
    ) {
        let rules = self.rules;
        let unused = Scoped {
            who: Who::TARGET,
            attribute: AttributeId::default(),
            op: Op::Add,
            magnitude: Num::ZERO,
        };
        let (locals, scoped) = ([Num::ZERO; MAX_LOCALS], [unused; MAX_SCOPED]);
        let mut state =
            Calculating { executing, spec: *spec, details, locals, scoped, scoped_count: 0 };
        for (index, formula) in execution.with.iter().enumerate() {
            state.locals[index] = self.compute_for(&state, formula);
        }
        self.measure_dealt(&mut state, execution);
        for (index, &(side, attribute, op, ref formula)) in execution.scoped.iter().enumerate() {
            let magnitude = self.compute_for(&state, formula);
            state.scoped[index] = Scoped { who: Who::of(side), attribute, op, magnitude };
        }
        state.scoped_count = execution.scoped.len();
        for step in &execution.steps {
            if self.updater.try_charge(state.executing.slot, fuel::CALCULATION_STEP).is_err() {
                return;
            }
            self.calculation_step(&mut state, step);
            self.measure_dealt(&mut state, execution);
        }
        if let Some((call, formulas)) = &execution.call {
            let mut arguments = [Num::ZERO; MAX_ARGUMENTS];
            for (argument, formula) in arguments.iter_mut().zip(formulas) {
                *argument = self.compute_for(&state, formula);
            }
            _ = self.nested(state.executing.slot, Nesting::Reaction, |engine| {
                rules.extensions.executions.get(*call)(&mut ExecutionCall {
                    engine: engine.reborrow(),
                    state,
                    arguments,
                });
            });
        }
    }

    #[inline]
    fn measure_dealt(&mut self, state: &mut Calculating<'_>, execution: &Execution) {
        for &(local, place) in &execution.dealt {
            let attribute = self.rules.effects[state.spec.effect.index()].dealt[usize::from(place)];
            self.charge(fuel::CALCULATION_STEP);
            let left = self.evaluator().reserve(state.executing.slot, attribute);
            state.locals[usize::from(local)] =
                (state.executing.reserves[usize::from(place)] - left).settle();
        }
    }

    fn compute_for(&mut self, state: &Calculating<'_>, formula: &Compiled) -> Num {
        self.updater.compute_in(&state.scope(self.evaluator()), formula)
    }

    fn calculation_step(&mut self, state: &mut Calculating<'_>, step: &CalculationStep) {
        if step.when.as_ref().is_some_and(|test| !truth(self.compute_for(state, test))) {
            return;
        }
        let (slot, value) = (state.executing.slot, self.compute_for(state, &step.value));
        match step.action {
            CalculationAction::Local(index) => state.locals[usize::from(index)] = value,
            CalculationAction::Write(side, attribute, op) => {
                if let Some(slot) = self.evaluator().end_slot(slot, &state.spec, side) {
                    self.execute_write(
                        state.executing,
                        slot,
                        (attribute, op, value),
                        &state.details.context,
                    );
                }
            }
            CalculationAction::Context(tag) => self.set_context_value(state, tag, value),
            CalculationAction::Apply(side, effect) => {
                self.apply_further(slot, &state.spec(), side, effect)
            }
            CalculationAction::Send(side, tag) => {
                self.send_from(slot, &state.spec(), (side, tag), value)
            }
            CalculationAction::Cue(tag) => self.replace_cues(state, tag, value),
        }
    }

    fn set_context_value(&mut self, state: &mut Calculating<'_>, tag: Tag, value: Num) {
        if !state.details.context.set_value(tag, value) {
            self.updater.exceeded(state.executing.slot, Limit::Notes);
        }
    }

    pub(crate) fn replace_cues(&mut self, state: &mut Calculating<'_>, tag: Tag, magnitude: Num) {
        state.executing.cues_replaced = true;
        self.updater.raise(
            state.executing.slot,
            CuePhase::Executed,
            CueParts::of(tag, &state.spec(), magnitude),
        );
    }
}
