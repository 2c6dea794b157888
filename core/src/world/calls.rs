//! What the game's own code is handed when content calls it.

use super::World;
use super::eval::Scope;
use super::execution::Calculating;
use super::records::{MAX_TARGETS, Run};
use super::script::Cursor;
use crate::def::{Op, Side};
use crate::extend::{Argument, MAX_ARGUMENTS};
use crate::formula::Who;
use crate::rules::Tables;
use crate::{AbilityId, ActorId, AttributeId, Context, EffectId, Num, Spec, Tag, TagQuery};

/// A call from a formula to a calculator or a check.
pub struct Calculation<'a> {
    pub(super) world: &'a World,
    pub(super) scope: &'a Scope<'a>,
    pub(super) arguments: &'a [Num],
}

impl Calculation<'_> {
    /// The world.
    pub fn world(&self) -> &World {
        self.world
    }

    /// The effect's source, or the ability's owner.
    pub fn source(&self) -> ActorId {
        self.scope.actor(Who::SOURCE)
    }

    /// The target.
    pub fn target(&self) -> ActorId {
        self.scope.actor(Who::TARGET)
    }

    /// The level.
    pub fn level(&self) -> Num {
        self.scope.level
    }

    /// The stack count.
    pub fn stacks(&self) -> u32 {
        self.scope.stacks
    }

    /// The circumstances.
    pub fn context(&self) -> &Context {
        self.scope.context
    }

    /// A caller value, if it is set.
    pub fn value(&self, tag: Tag) -> Option<Num> {
        self.scope.caller(tag)
    }

    /// An argument after the name in `call(name, ...)`, from 0, if the formula gave it.
    pub fn argument(&self, index: usize) -> Option<Num> {
        self.arguments.get(index).copied()
    }
}

/// A call from an effect to an execution calculation.
pub struct ExecutionCall<'a> {
    pub(super) world: &'a mut World,
    pub(super) rules: &'a Tables,
    pub(super) state: Calculating<'a>,
    pub(super) arguments: [Num; MAX_ARGUMENTS],
}

impl ExecutionCall<'_> {
    /// The world.
    pub fn world(&self) -> &World {
        self.world
    }

    /// The world, to change.
    pub fn world_mut(&mut self) -> &mut World {
        self.world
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
        self.world.id(self.state.executing.slot)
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
        self.state.details.values.get(tag)
    }

    /// A temporary value or a local of the calculation.
    pub fn argument(&self, argument: Argument) -> Num {
        argument.among(&self.arguments)
    }

    /// One side's current value of an attribute, with the calculation's scoped modifiers.
    pub fn current(&self, side: Side, attribute: AttributeId) -> Num {
        let (scope, who) = (self.state.scope(self.world), Who::of(side));
        scope.adjusted(who, attribute, self.world.current(scope.actor(who), attribute))
    }

    /// Executes a modifier on one side, as part of this execution.
    pub fn write(&mut self, side: Side, attribute: AttributeId, op: Op, magnitude: Num) {
        if let Some(slot) = self.world.end_slot(self.state.executing.slot, &self.state.spec(), side)
        {
            let write = (attribute, op, magnitude.settle());
            self.world.execute_write(
                self.rules,
                self.state.executing,
                slot,
                write,
                &self.state.details.context,
            );
        }
    }

    /// Applies another effect to one side, with the same source, level and context.
    pub fn apply(&mut self, side: Side, effect: EffectId) {
        if effect.index() < self.rules.effects.len() {
            self.world.apply_further(
                self.rules,
                self.state.executing.slot,
                &self.state.spec(),
                side,
                effect,
            );
        }
    }

    /// Raises a cue now, in place of the effect's own.
    pub fn replace_cues(&mut self, tag: Tag, magnitude: Num) {
        self.world.replace_cues(self.rules, &mut self.state, tag, magnitude);
    }
}

/// A call from a script to a step or a task.
pub struct StepCall<'a> {
    world: &'a mut World,
    rules: &'a Tables,
    slot: usize,
    /// As it was when the call began.
    run: Run,
    arguments: [Num; MAX_ARGUMENTS],
}

impl<'a> StepCall<'a> {
    pub(super) fn new(
        world: &'a mut World,
        rules: &'a Tables,
        cursor: Cursor,
        arguments: [Num; MAX_ARGUMENTS],
    ) -> Option<Self> {
        let actor = &world.actors[cursor.slot];
        let run = actor.runs[actor.run_place(cursor.run)?];
        Some(Self { world, rules, slot: cursor.slot, run, arguments })
    }

    /// The world.
    pub fn world(&self) -> &World {
        self.world
    }

    /// The world, to change.
    pub fn world_mut(&mut self) -> &mut World {
        self.world
    }

    /// The ability.
    pub fn ability(&self) -> AbilityId {
        self.run.ability
    }

    /// Whose ability it is.
    pub fn owner(&self) -> ActorId {
        self.world.id(self.slot)
    }

    /// Its target.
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
        self.world.actors[self.slot].head.input & self.run.input.mask() != 0
    }

    /// A spec from the owner, with the ability's level, context and row, as an `apply` step makes it.
    pub fn spec(&self, effect: EffectId) -> Spec {
        self.world.run_spec(self.rules, self.slot, &self.run, effect)
    }

    /// Sets one of the ability's variables. Returns whether it has one of that name.
    pub fn set_variable(&mut self, name: &str, value: Num) -> bool {
        let index = self.rules.abilities[self.run.ability.index()]
            .variable_names
            .iter()
            .position(|known| known == name);
        self.world.store(
            self.rules,
            self.slot,
            self.run.serial,
            index.map(|index| index as u8),
            value,
        );
        index.is_some()
    }

    /// Does what a `commit` step does, and returns whether the ability paid and goes on.
    pub fn commit(&mut self) -> bool {
        self.world.is_running(self.slot, self.run.serial)
            && self.world.commit_run(self.rules, self.slot, &self.run)
    }

    /// Cancels this run of the ability. The rest of its script does not run.
    pub fn cancel(&mut self) {
        self.world.end_run(self.rules, self.slot, self.run.serial, true);
    }
}

/// A call from a script to a resolver, which adds the targets that it finds.
pub struct Targeting<'a> {
    pub(super) world: &'a World,
    pub(super) owner: ActorId,
    pub(super) target: ActorId,
    pub(super) arguments: [Num; MAX_ARGUMENTS],
    pub(super) among: &'a TagQuery,
    pub(super) found: [ActorId; MAX_TARGETS],
    /// It counts those that did not fit too.
    pub(super) count: usize,
}

impl<'a> Targeting<'a> {
    /// The world.
    pub fn world(&self) -> &'a World {
        self.world
    }

    /// Whose ability it is.
    pub fn owner(&self) -> ActorId {
        self.owner
    }

    /// The ability's target until now.
    pub fn target(&self) -> ActorId {
        self.target
    }

    /// An argument from the step's `with`.
    pub fn argument(&self, argument: Argument) -> Num {
        argument.among(&self.arguments)
    }

    /// Adds a target, if it is there and passes the step's `among`. Past 16 it is a `capacity` fault.
    pub fn add(&mut self, actor: ActorId) {
        if self.world.matches(actor, self.among) {
            if let Some(place) = self.found.get_mut(self.count) {
                *place = actor;
            }
            self.count += 1;
        }
    }
}
