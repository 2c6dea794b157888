//! What a formula's names stand for.

use super::modifier::execute_op;
use crate::def::Op;
use crate::formula::Who;
use crate::spec::{Details, SpecRef, Spill};
use crate::world::access::Evaluator;
use crate::world::state::actors::Slot;
use crate::{ActorId, AttributeId, Context, Num, Tag, Values};

/// What a formula's names stand for.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    /// By [`Who`]: target, source and instigator.
    pub(crate) actors: [ActorId; 3],
    /// Outside the simulation, the named actors, in place of `actors`.
    pub(crate) named: &'a [ActorId],
    /// Whose random stream it draws from: the effect's target, or the ability's owner.
    pub(crate) drawer: Slot,
    pub(crate) level: Num,
    pub(crate) stacks: u32,
    pub(crate) values: &'a Values,
    pub(crate) spill: Spill,
    pub(crate) context: &'a Context,
    pub(crate) captures: &'a [Num],
    pub(crate) locals: &'a [Num],
    pub(crate) scoped: &'a [Scoped],
    /// An ability's row, behind its `values`.
    pub(crate) row: &'a [(Tag, Num)],
    pub(crate) magnitude: Num,
    pub(crate) cancelled: bool,
}

/// A modifier on how one calculation reads a current value.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scoped {
    pub(crate) who: Who,
    pub(crate) attribute: AttributeId,
    pub(crate) op: Op,
    pub(crate) magnitude: Num,
}

impl<'a> Scope<'a> {
    #[inline]
    pub(crate) fn new(
        target: ActorId,
        source: ActorId,
        drawer: Slot,
        level: Num,
        details: &'a Details,
    ) -> Self {
        Self {
            actors: [target, source, source],
            named: &[],
            drawer,
            level,
            stacks: 1,
            values: &details.values,
            spill: Spill::None,
            context: &details.context,
            captures: &details.captures,
            locals: &[],
            scoped: &[],
            row: &[],
            magnitude: Num::ZERO,
            cancelled: false,
        }
    }

    /// The scope of a formula that names its own actors.
    pub(crate) fn over(named: &'a [ActorId], drawer: Slot) -> Self {
        let nobody = ActorId::default();
        Self { named, ..Self::new(nobody, nobody, drawer, Num::ONE, Details::EMPTY) }
    }

    pub(crate) fn actor(&self, who: Who) -> ActorId {
        let actors = if self.named.is_empty() { &self.actors } else { self.named };
        actors.get(usize::from(who.0)).copied().unwrap_or_default()
    }

    pub(crate) fn caller(&self, evaluator: Evaluator<'_>, tag: Tag) -> Option<Num> {
        let in_row =
            || self.row.binary_search_by_key(&tag, |&(tag, _)| tag).ok().map(|i| self.row[i].1);
        self.values
            .get(tag)
            .or_else(in_row)
            .or_else(|| evaluator.spilled(self.drawer, self.spill, tag))
    }

    /// A current value as this scope sees it.
    pub(crate) fn adjusted(&self, who: Who, attribute: AttributeId, current: Num) -> Num {
        let scoped =
            self.scoped.iter().filter(|scoped| scoped.who == who && scoped.attribute == attribute);
        scoped
            .fold(current, |value, scoped| execute_op(scoped.op, value, scoped.magnitude).settle())
    }
}

impl Evaluator<'_> {
    /// The scope of an effect on the actor in `slot`.
    #[inline]
    pub(crate) fn spec_scope<'a>(self, slot: Slot, spec: &SpecRef<'a>) -> Scope<'a> {
        Scope {
            stacks: spec.stacks,
            spill: spec.spill,
            ..Scope::new(self.id(slot), spec.source, slot, spec.level, spec.details())
        }
    }
}
