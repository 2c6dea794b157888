//! What the game's executions and steps are handed.

use super::effect::calculation::Calculating;
use super::script::interpreter::Cursor;
use crate::def::{Op, Side};
use crate::extend::Argument;
use crate::formula::{MAX_ARGUMENTS, Who};
use crate::world::access::Engine;
use crate::world::state::actors::Slot;
use crate::world::state::records::Run;
use crate::{AbilityId, ActorId, AttributeId, Context, EffectId, Num, Spec, Tag, World};

/// A call from an effect to an execution calculation.
pub struct ExecutionCall<'a> {
    pub(crate) engine: Engine<'a>,
    pub(crate) state: Calculating<'a>,
    pub(crate) arguments: [Num; MAX_ARGUMENTS],
}

impl ExecutionCall<'_> {
    /// The world.
    pub fn world(&self) -> &World {
        self.engine.world()
    }

    /// The world, to change.
    pub fn world_mut(&mut self) -> &mut World {
        self.engine.world_mut()
    }

    /// The effect.
    pub fn effect(&self) -> EffectId {
        self.state.spec().effect
    }

    /// Whom it comes from.
    pub fn source(&self) -> ActorId {
        self.state.executing.source
    }

    /// Whom it is on.
    pub fn target(&self) -> ActorId {
        self.engine.id(self.state.executing.slot)
    }

    /// The level.
    pub fn level(&self) -> Num {
        self.state.spec().level
    }

    /// The stack count. What a calculation writes is not scaled by it.
    pub fn stacks(&self) -> u32 {
        self.state.spec().stacks
    }

    /// The circumstances.
    pub fn context(&self) -> &Context {
        &self.state.details.context
    }

    /// The circumstances, to change for this execution's cues and further effects.
    pub fn context_mut(&mut self) -> &mut Context {
        &mut self.state.details.context
    }

    /// A caller value, if it is set.
    pub fn value(&self, tag: Tag) -> Option<Num> {
        let evaluator = self.engine.evaluator();
        self.state.scope(evaluator).caller(evaluator, tag)
    }

    /// A temporary value or a local of the calculation.
    pub fn argument(&self, argument: Argument) -> Num {
        argument.among(&self.arguments)
    }

    /// One side's current value of an attribute, with the calculation's scoped modifiers.
    pub fn current(&self, side: Side, attribute: AttributeId) -> Num {
        let (scope, who) = (self.state.scope(self.engine.evaluator()), Who::of(side));
        scope.adjusted(who, attribute, self.engine.world().current(scope.actor(who), attribute))
    }

    /// Executes a modifier on one side, as part of this execution.
    pub fn write(&mut self, side: Side, attribute: AttributeId, op: Op, magnitude: Num) {
        if let Some(slot) =
            self.engine.evaluator().end_slot(self.state.executing.slot, &self.state.spec(), side)
        {
            let write = (attribute, op, magnitude.settle());
            self.engine.execute_write(
                self.state.executing,
                slot,
                write,
                &self.state.details.context,
            );
        }
    }

    /// Applies another effect to one side, with the same source, level and context.
    pub fn apply(&mut self, side: Side, effect: EffectId) {
        if effect.index() < self.engine.rules.effects.len() {
            self.engine.apply_further(self.state.executing.slot, &self.state.spec(), side, effect);
        }
    }

    /// Raises a cue now, in place of the effect's own.
    pub fn replace_cues(&mut self, tag: Tag, magnitude: Num) {
        self.engine.replace_cues(&mut self.state, tag, magnitude);
    }
}

/// A call from a script to a step or a task.
pub struct StepCall<'a> {
    engine: Engine<'a>,
    slot: Slot,
    /// As it was when the call began, with the target of the task that calls.
    run: Run,
    arguments: [Num; MAX_ARGUMENTS],
}

impl<'a> StepCall<'a> {
    pub(crate) fn new(
        engine: &'a mut Engine<'_>,
        cursor: Cursor,
        arguments: [Num; MAX_ARGUMENTS],
    ) -> Option<Self> {
        let mut run = *engine.actor(cursor.slot).run(cursor.run)?;
        run.target = engine.target(cursor, &run);
        Some(Self { engine: engine.reborrow(), slot: cursor.slot, run, arguments })
    }

    /// The world.
    pub fn world(&self) -> &World {
        self.engine.world()
    }

    /// The world, to change.
    pub fn world_mut(&mut self) -> &mut World {
        self.engine.world_mut()
    }

    /// The ability.
    pub fn ability(&self) -> AbilityId {
        self.run.ability
    }

    /// Whose ability it is.
    pub fn owner(&self) -> ActorId {
        self.engine.id(self.slot)
    }

    /// Its target, as the step's branch and loop see it.
    pub fn target(&self) -> ActorId {
        self.run.target
    }

    /// The source of the last event that it heard, or else the owner.
    pub fn instigator(&self) -> ActorId {
        self.run.instigator
    }

    /// The magnitude of the last event that it heard.
    pub fn magnitude(&self) -> Num {
        self.run.magnitude
    }

    /// Its level.
    pub fn level(&self) -> Num {
        self.run.level
    }

    /// The circumstances in which it started, or of the last event that it heard.
    pub fn context(&self) -> &Context {
        &self.run.context
    }

    /// An argument from the step's `with`.
    pub fn argument(&self, argument: Argument) -> Num {
        argument.among(&self.arguments)
    }

    /// Whether the ability's input is down.
    pub fn is_input_held(&self) -> bool {
        self.engine.actor(self.slot).head.input & self.run.input.mask() != 0
    }

    /// A spec from the owner, with the ability's level, context and row, as an `apply` step makes it.
    pub fn spec(&self, effect: EffectId) -> Spec {
        let spec = self.engine.evaluator().run_spec(self.slot, &self.run, effect);
        let row = self.engine.rules.row_for(self.run.ability, effect);
        row.fold(spec, |spec, (tag, value)| spec.with_value(tag, value))
    }

    /// Sets one of the ability's variables. Returns whether it has one of that name.
    pub fn set_variable(&mut self, name: &str, value: Num) -> bool {
        let index = self.engine.rules.abilities[self.run.ability.index()]
            .variable_names
            .iter()
            .position(|known| known == name);
        self.engine.updater.store_variable(
            self.slot,
            self.run.serial,
            index.map(|index| index as u8),
            value,
        );
        index.is_some()
    }

    /// Does what a `commit` step does, and returns whether the ability paid and goes on.
    pub fn commit(&mut self) -> bool {
        self.engine.actor(self.slot).is_running(self.run.serial)
            && self.engine.commit_run(self.slot, &self.run)
    }

    /// Cancels this run of the ability. The rest of its script does not run.
    pub fn cancel(&mut self) {
        self.engine.end_run(self.slot, self.run.serial, true);
    }
}
