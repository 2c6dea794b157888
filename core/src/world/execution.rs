//! Executing an effect: its modifiers, its calculations and its cues.

use super::World;
use super::calls::ExecutionCall;
use super::cue::CueParts;
use super::eval::{Scope, Scoped};
use super::meter::Nesting;
use super::modifier::stacked;
use crate::def::Op;
use crate::extend::{Change, MAX_ARGUMENTS};
use crate::formula::{Compiled, Who, truth};
use crate::rules::Tables;
use crate::rules::tables::{
    CalculationAction, CalculationStep, Effect, EffectCue, Execution, MAX_EFFECT_CUES, MAX_LOCALS,
    MAX_SCOPED,
};
use crate::spec::{Details, SpecRef};
use crate::{ActorId, AttributeId, Context, CuePhase, EffectId, Event, Fault, Num, Refusal, Tag};

/// A modifier to execute: attribute, op and magnitude.
type Write = (AttributeId, Op, Num);

/// An execution in progress.
pub(super) struct Executing {
    pub(super) slot: usize,
    pub(super) effect: Option<EffectId>,
    pub(super) source: ActorId,
    /// For each cue, the change to its attribute so far, less that attribute's base at the start.
    changes: [Num; MAX_EFFECT_CUES],
    cues_replaced: bool,
}

impl Executing {
    #[inline]
    fn cues<'r>(&self, rules: &'r Tables) -> &'r [EffectCue] {
        self.effect.map_or(&[], |effect| &rules.effects[effect.index()].cues)
    }
}

/// A calculation in progress.
pub(super) struct Calculating<'a> {
    pub(super) executing: &'a mut Executing,
    /// Its `details` are stale; the field below has the context as written.
    spec: SpecRef<'a>,
    pub(super) details: &'a mut Details,
    locals: [Num; MAX_LOCALS],
    scoped: [Scoped; MAX_SCOPED],
    scoped_count: usize,
}

impl Calculating<'_> {
    pub(super) fn spec(&self) -> SpecRef<'_> {
        SpecRef { details: Some(self.details), ..self.spec }
    }

    pub(super) fn scope(&self, world: &World) -> Scope<'_> {
        let scope = world.spec_scope(self.executing.slot, &self.spec());
        Scope { locals: &self.locals, scoped: &self.scoped[..self.scoped_count], ..scope }
    }
}

impl World {
    /// Executes an instant effect that is assembled at run time from attributes, ops and
    /// magnitudes. It has no tags, checks or cues; hooks, bounds and thresholds apply as usual.
    pub fn execute(
        &mut self,
        source: ActorId,
        target: ActorId,
        modifiers: &[(AttributeId, Op, Num)],
        context: &Context,
    ) -> Result<(), Refusal> {
        let executed = self.act(target, |world, rules, slot| {
            world.nested(slot, Nesting::Application, |world| {
                world.spend(slot)?;
                world.executing(rules, slot, None, source, |world, executing| {
                    for &(attribute, op, magnitude) in modifiers {
                        world.execute_write(
                            rules,
                            executing,
                            slot,
                            (attribute, op, magnitude.settle()),
                            context,
                        );
                    }
                });
                Ok::<_, Fault>(())
            })?
        });
        Ok(executed.ok_or(Refusal::Absent)??)
    }

    /// Executes the instance at `place`, unless it is inhibited.
    #[inline(always)]
    pub(super) fn execute_instance(&mut self, rules: &Tables, slot: usize, place: usize) {
        let instance = self.actors[slot].instances[place];
        if instance.inhibited.get() || self.spend(slot).is_err() {
            return;
        }
        match self.actors[slot].details_of(instance.serial) {
            None => self.execute_spec(rules, slot, &instance.spec(None), instance.closed_gates),
            Some(&details) => self.execute_spec(
                rules,
                slot,
                &instance.spec(Some(&details)),
                instance.closed_gates,
            ),
        }
    }

    pub(super) fn execute_spec(
        &mut self,
        rules: &Tables,
        slot: usize,
        spec: &SpecRef<'_>,
        closed_gates: u32,
    ) {
        let effect = &rules.effects[spec.effect.index()];
        self.executing(rules, slot, Some(spec.effect), spec.source, |world, executing| {
            world.execute_modifiers(rules, executing, effect, spec, closed_gates);
            if effect.executions.is_empty() {
                if !effect.cues.is_empty() {
                    world.raise_executed(rules, executing, spec);
                }
                return;
            }
            let mut details = *spec.details();
            for execution in &effect.executions {
                world.calculate(rules, executing, spec, &mut details, execution);
            }
            world.raise_executed(rules, executing, &SpecRef { details: Some(&details), ..*spec });
        });
    }

    /// Announces an execution, runs `body`, and then whatever reacts to the whole of it.
    #[inline]
    fn executing(
        &mut self,
        rules: &Tables,
        slot: usize,
        effect: Option<EffectId>,
        source: ActorId,
        body: impl FnOnce(&mut Self, &mut Executing),
    ) {
        self.emit(Event::Executed { effect, source, target: self.id(slot) });
        let mut executing = Executing {
            slot,
            effect,
            source,
            changes: [Num::ZERO; MAX_EFFECT_CUES],
            cues_replaced: false,
        };
        for (cue, change) in executing.cues(rules).iter().zip(&mut executing.changes) {
            *change = -self.cue_base(rules, slot, cue);
        }
        let outer = self.scratch.cause.replace(source);
        self.reacting(rules, |world| body(world, &mut executing));
        self.scratch.cause = outer;
    }

    #[inline]
    fn execute_modifiers(
        &mut self,
        rules: &Tables,
        executing: &mut Executing,
        effect: &Effect,
        spec: &SpecRef<'_>,
        closed_gates: u32,
    ) {
        let (slot, start) = (executing.slot, self.scratch.magnitudes.len());
        let counted = effect.executed.iter().filter(|modifier| modifier.gate & closed_gates == 0);
        for modifier in counted.clone() {
            let magnitude = self.compute(rules, slot, spec, &modifier.magnitude);
            self.scratch.magnitudes.push(stacked(
                rules,
                effect,
                modifier.op,
                magnitude,
                spec.stacks,
            ));
        }
        for (modifier, index) in counted.zip(start..) {
            let write = (modifier.attribute, modifier.op, self.scratch.magnitudes[index]);
            self.execute_write(rules, executing, slot, write, &spec.details().context);
        }
        self.scratch.magnitudes.truncate(start);
    }

    /// Executes one modifier on the actor in `slot`, between its attribute's hooks.
    #[inline(always)]
    pub(super) fn execute_write(
        &mut self,
        rules: &Tables,
        executing: &mut Executing,
        slot: usize,
        (attribute, op, magnitude): Write,
        context: &Context,
    ) {
        if self.burn(slot, 16).is_err() || self.actors[slot].place(rules, attribute).is_none() {
            return;
        }
        let drained = match rules.attributes[attribute.index()].hooks {
            None => self.write(rules, slot, attribute, op, magnitude),
            Some(hooks) => {
                let Executing { effect, source, .. } = *executing;
                let change = Change {
                    effect,
                    source,
                    target: self.id(slot),
                    attribute,
                    op,
                    magnitude,
                    context: *context,
                };
                self.write_hooked(rules, slot, hooks, change)
            }
        };
        for (cue, change) in executing.cues(rules).iter().zip(&mut executing.changes) {
            if slot == executing.slot && cue.attribute == Some(attribute) {
                *change += drained;
            }
        }
    }

    fn write_hooked(&mut self, rules: &Tables, slot: usize, hooks: u16, mut change: Change) -> Num {
        let (hooks, attribute) = (rules.extensions.hooks(hooks), change.attribute);
        if self.actors[slot].is_gone() || !hooks.before_execution(self, &mut change) {
            return Num::ZERO;
        }
        let drained = self.write(rules, slot, attribute, change.op, change.magnitude);
        _ = self.nested(slot, Nesting::Reaction, |world| hooks.after_execution(world, &change));
        drained
    }

    fn calculate(
        &mut self,
        rules: &Tables,
        executing: &mut Executing,
        spec: &SpecRef<'_>,
        details: &mut Details,
        execution: &Execution,
    ) {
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
            state.locals[index] = self.compute_for(rules, &state, formula);
        }
        for (index, &(side, attribute, op, ref formula)) in execution.scoped.iter().enumerate() {
            let magnitude = self.compute_for(rules, &state, formula);
            state.scoped[index] = Scoped { who: Who::of(side), attribute, op, magnitude };
        }
        state.scoped_count = execution.scoped.len();
        for step in &execution.steps {
            if self.burn(state.executing.slot, 16).is_err() {
                return;
            }
            self.calculation_step(rules, &mut state, step);
        }
        if let Some((call, formulas)) = &execution.call {
            let mut arguments = [Num::ZERO; MAX_ARGUMENTS];
            for (argument, formula) in arguments.iter_mut().zip(formulas) {
                *argument = self.compute_for(rules, &state, formula);
            }
            _ = self.nested(state.executing.slot, Nesting::Reaction, |world| {
                rules.extensions.executions.get(*call)(&mut ExecutionCall {
                    world,
                    rules,
                    state,
                    arguments,
                });
            });
        }
    }

    fn compute_for(&mut self, rules: &Tables, state: &Calculating<'_>, formula: &Compiled) -> Num {
        self.compute_in(rules, &state.scope(self), formula)
    }

    fn calculation_step(
        &mut self,
        rules: &Tables,
        state: &mut Calculating<'_>,
        step: &CalculationStep,
    ) {
        if step.when.as_ref().is_some_and(|test| !truth(self.compute_for(rules, state, test))) {
            return;
        }
        let (slot, value) = (state.executing.slot, self.compute_for(rules, state, &step.value));
        match step.action {
            CalculationAction::Local(index) => state.locals[usize::from(index)] = value,
            CalculationAction::Write(side, attribute, op) => {
                if let Some(slot) = self.end_slot(slot, &state.spec, side) {
                    self.execute_write(
                        rules,
                        state.executing,
                        slot,
                        (attribute, op, value),
                        &state.details.context,
                    );
                }
            }
            CalculationAction::Context(tag) => self.note(state, tag, value),
            CalculationAction::Apply(side, effect) => {
                self.apply_further(rules, slot, &state.spec(), side, effect)
            }
            CalculationAction::Cue(tag) => self.replace_cues(rules, state, tag, value),
        }
    }

    pub(super) fn note(&mut self, state: &mut Calculating<'_>, tag: Tag, value: Num) {
        if !state.details.context.set_value(tag, value) {
            self.fault(state.executing.slot, Fault::Capacity);
        }
    }

    pub(super) fn replace_cues(
        &mut self,
        rules: &Tables,
        state: &mut Calculating<'_>,
        tag: Tag,
        magnitude: Num,
    ) {
        state.executing.cues_replaced = true;
        self.raise(
            rules,
            state.executing.slot,
            CuePhase::Executed,
            CueParts::of(tag, &state.spec(), magnitude),
        );
    }

    #[inline]
    fn raise_executed(&mut self, rules: &Tables, executing: &Executing, spec: &SpecRef<'_>) {
        for (cue, &change) in executing
            .cues(rules)
            .iter()
            .zip(&executing.changes)
            .filter(|_| !executing.cues_replaced)
        {
            let magnitude = (change + self.cue_base(rules, executing.slot, cue)).settle();
            self.raise(
                rules,
                executing.slot,
                CuePhase::Executed,
                CueParts::of_effect(cue, spec, magnitude),
            );
        }
    }

    fn cue_base(&self, rules: &Tables, slot: usize, cue: &EffectCue) -> Num {
        cue.attribute.map_or(Num::ZERO, |attribute| self.actors[slot].value(rules, attribute).base)
    }
}
