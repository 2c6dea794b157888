//! What the game's calculators are handed.

use super::scope::Scope;
use crate::formula::Who;
use crate::{ActorId, Context, Num, Tag, World};

/// A call from a formula to a calculator or a check.
pub struct Calculation<'a> {
    pub(crate) world: &'a World,
    pub(crate) scope: &'a Scope<'a>,
    pub(crate) arguments: &'a [Num],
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
        self.scope.caller(self.world.evaluator(), tag)
    }

    /// The actor that an argument numbers, among those that the formula can name.
    pub fn actor(&self, argument: usize) -> Option<ActorId> {
        let who = self.argument(argument)?.to_i32().try_into().ok()?;
        self.scope.actor(Who(who)).some()
    }

    /// An argument after the name in `call(name, ...)`, from 0, if the formula gave it.
    pub fn argument(&self, index: usize) -> Option<Num> {
        self.arguments.get(index).copied()
    }
}
