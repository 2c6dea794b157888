//! Running formulas. Evaluation only reads; what it would change is tallied and committed after.

use super::World;
use super::actor::Actor;
use super::calls::Calculation;
use super::modifier::execute_op;
use super::records::{Instance, NEVER};
use crate::def::Op;
use crate::extend::MAX_ARGUMENTS;
use crate::formula::{Binary, Compiled, Expr, HitPart, Read, Who, truth};
use crate::rules::Tables;
use crate::spec::{Details, SpecRef};
use crate::tag::TagRange;
use crate::{ActorId, AttributeId, Context, Expression, Fault, Num, Rng, Tag, Values};

/// What a formula's names stand for.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    /// By [`Who`]: target, source and instigator.
    pub(super) actors: [ActorId; 3],
    /// Outside the simulation, the named actors, in place of `actors`.
    pub(super) named: &'a [ActorId],
    /// Whose random stream it draws from.
    pub(super) drawer: usize,
    pub(super) level: Num,
    pub(super) stacks: u32,
    pub(super) values: &'a Values,
    pub(super) context: &'a Context,
    pub(super) captures: &'a [Num],
    pub(super) locals: &'a [Num],
    pub(super) scoped: &'a [Scoped],
    /// An ability's row, behind its `values`.
    pub(super) row: &'a [(Tag, Num)],
    pub(super) magnitude: Num,
    pub(super) cancelled: bool,
}

/// A modifier on how one calculation reads a current value.
#[derive(Clone, Copy, Debug)]
pub(super) struct Scoped {
    pub(super) who: Who,
    pub(super) attribute: AttributeId,
    pub(super) op: Op,
    pub(super) magnitude: Num,
}

/// What evaluating has used and met.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tally {
    pub(super) fuel: u64,
    pub(super) draws: u64,
    divided_by_zero: bool,
    caller_unset: bool,
    unmetered: bool,
}

/// The result of [`World::evaluate`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Evaluation {
    /// The settled value. Anything but 0 is true.
    pub value: Num,
    /// Each thing that the formula can read from an actor, as written, and its value.
    pub reads: Vec<(String, Num)>,
    /// What went wrong on the way.
    pub faults: Vec<Fault>,
}

impl<'a> Scope<'a> {
    #[inline]
    pub(super) fn new(
        target: ActorId,
        source: ActorId,
        drawer: usize,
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
            context: &details.context,
            captures: &details.captures,
            locals: &[],
            scoped: &[],
            row: &[],
            magnitude: Num::ZERO,
            cancelled: false,
        }
    }

    pub(super) fn actor(&self, who: Who) -> ActorId {
        let actors = if self.named.is_empty() { &self.actors } else { self.named };
        actors.get(usize::from(who.0)).copied().unwrap_or_default()
    }

    pub(super) fn caller(&self, tag: Tag) -> Option<Num> {
        let in_row =
            || self.row.binary_search_by_key(&tag, |&(tag, _)| tag).ok().map(|i| self.row[i].1);
        self.values.get(tag).or_else(in_row)
    }

    /// A current value as this scope sees it.
    pub(super) fn adjusted(&self, who: Who, attribute: AttributeId, current: Num) -> Num {
        let scoped =
            self.scoped.iter().filter(|scoped| scoped.who == who && scoped.attribute == attribute);
        scoped
            .fold(current, |value, scoped| execute_op(scoped.op, value, scoped.magnitude).settle())
    }
}

impl Tally {
    /// For looking at the state from outside, which must not depend on how much fuel is left.
    pub(super) fn unmetered() -> Self {
        Self { unmetered: true, ..Self::default() }
    }

    fn faults(self) -> impl Iterator<Item = Fault> {
        let divided = self.divided_by_zero.then_some(Fault::DivisionByZero);
        divided.into_iter().chain(self.caller_unset.then_some(Fault::CallerUnset))
    }

    fn defined(&mut self, value: Option<Num>) -> Num {
        self.divided_by_zero |= value.is_none();
        value.unwrap_or_default()
    }
}

impl World {
    /// Evaluates a formula over `actors`, given in the order of its names. It changes nothing.
    pub fn evaluate(&self, expression: &Expression, actors: &[ActorId]) -> Evaluation {
        let (rules, nobody) = (self.tables(), ActorId::default());
        let scope =
            Scope { named: actors, ..Scope::new(nobody, nobody, 0, Num::ONE, Details::EMPTY) };
        let mut tally = Tally::default();
        let value = self.eval(rules, &scope, &expression.compiled.expr, &mut tally).settle();
        let mut reads = Vec::new();
        for live in &expression.compiled.reads {
            let read = (
                expression.text[live.span.clone()].to_owned(),
                self.read(rules, scope.actor(live.who), live.read),
            );
            if !reads.contains(&read) {
                reads.push(read);
            }
        }
        Evaluation { value, reads, faults: tally.faults().collect() }
    }

    /// The next 64 bits of an actor's own random stream, as a generator for the game to draw from.
    /// An actor that is not there gives the same one each time.
    pub fn random(&mut self, actor: ActorId) -> Rng {
        Rng::new(self.slot(actor).map_or(0, |slot| self.draw(slot).next_u64()))
    }

    /// An actor's stream, which is good for one draw.
    pub(super) fn draw(&mut self, slot: usize) -> Rng {
        let stream = self.stream(slot, 0);
        self.commit(slot, Tally { draws: 1, ..Tally::default() });
        stream
    }

    fn stream(&self, slot: usize, pending_draws: u64) -> Rng {
        let head = &self.actors[slot].head;
        Rng::stream(self.head.seed, head.stream.into())
            .after(head.draws.wrapping_add(pending_draws))
    }

    /// The scope of an effect on the actor in `slot`.
    #[inline]
    pub(super) fn spec_scope<'a>(&self, slot: usize, spec: &SpecRef<'a>) -> Scope<'a> {
        Scope {
            stacks: spec.stacks,
            ..Scope::new(self.id(slot), spec.source, slot, spec.level, spec.details())
        }
    }

    /// Evaluates one of an effect's formulas, and commits its draws and faults.
    #[inline]
    pub(super) fn compute(
        &mut self,
        rules: &Tables,
        slot: usize,
        spec: &SpecRef<'_>,
        formula: &Compiled,
    ) -> Num {
        formula
            .constant()
            .unwrap_or_else(|| self.compute_in(rules, &self.spec_scope(slot, spec), formula))
    }

    pub(super) fn compute_in(
        &mut self,
        rules: &Tables,
        scope: &Scope<'_>,
        formula: &Compiled,
    ) -> Num {
        let mut tally = Tally::default();
        let value = self.measure(rules, scope, formula, &mut tally);
        self.commit(scope.drawer, tally);
        value
    }

    /// A formula's settled value, or 0 once the fuel has run out.
    #[inline]
    pub(super) fn measure(
        &self,
        rules: &Tables,
        scope: &Scope<'_>,
        formula: &Compiled,
        tally: &mut Tally,
    ) -> Num {
        tally.fuel += u64::from(formula.cost);
        match formula.constant() {
            Some(value) => value,
            None if tally.unmetered || self.meter.has_fuel_for(tally.fuel) => {
                self.eval(rules, scope, &formula.expr, tally).settle()
            }
            None => Num::ZERO,
        }
    }

    #[inline]
    pub(super) fn commit(&mut self, slot: usize, tally: Tally) {
        if tally.draws > 0 {
            let head = &mut self.edit(slot).head;
            head.draws = head.draws.wrapping_add(tally.draws);
        }
        if tally.divided_by_zero || tally.caller_unset {
            tally.faults().for_each(|fault| _ = self.fault(slot, fault));
        }
        _ = self.burn(slot, tally.fuel);
    }

    fn eval(&self, rules: &Tables, scope: &Scope<'_>, expr: &Expr, tally: &mut Tally) -> Num {
        match *expr {
            Expr::Number(value) => value,
            Expr::Level => scope.level,
            Expr::Stacks => scope.stacks.into(),
            Expr::Magnitude => scope.magnitude,
            Expr::Cancelled => scope.cancelled.into(),
            Expr::Local(index) => scope.locals.get(usize::from(index)).copied().unwrap_or_default(),
            Expr::Context(tag) => scope.context.value(tag),
            Expr::Hit(HitPart::X) => scope.context.point().x,
            Expr::Hit(HitPart::Y) => scope.context.point().y,
            Expr::Hit(HitPart::NormalX) => scope.context.normal().x,
            Expr::Hit(HitPart::NormalY) => scope.context.normal().y,
            Expr::Random => {
                tally.draws += 1;
                self.stream(scope.drawer, tally.draws - 1).fraction()
            }
            Expr::Read(who, read) => {
                if let Read::Stacks(_) | Read::Remaining(_) | Read::Active(_) = read {
                    tally.fuel += self
                        .remembered(scope.actor(who))
                        .map_or(0, |a| a.instances.len() + a.runs.len())
                        as u64;
                }
                seen(scope, who, read, self.read(rules, scope.actor(who), read))
            }
            Expr::Captured(slot, side, read) => {
                seen(scope, Who::of(side), read, scope.captures[usize::from(slot)])
            }
            Expr::Caller(tag, ref default) => scope.caller(tag).unwrap_or_else(|| {
                tally.caller_unset |= default.is_none();
                default
                    .as_ref()
                    .map_or(Num::ZERO, |default| self.eval(rules, scope, default, tally))
            }),
            Expr::Curve(curve, ref at) => {
                rules.curves[usize::from(curve)].at(self.eval(rules, scope, at, tally))
            }
            Expr::Unary(operator, ref operand) => {
                let operand = self.eval(rules, scope, operand, tally);
                tally.defined(operator.apply(operand))
            }
            Expr::Chain(ref first, ref rest) => self.chain(rules, scope, first, rest, tally),
            Expr::If(ref parts) => {
                let test = truth(self.eval(rules, scope, &parts[0], tally));
                self.eval(rules, scope, &parts[if test { 1 } else { 2 }], tally)
            }
            Expr::Call(calculator, ref arguments) => {
                self.call(rules, scope, calculator, arguments, tally)
            }
        }
    }

    fn chain(
        &self,
        rules: &Tables,
        scope: &Scope<'_>,
        first: &Expr,
        rest: &[(Binary, Expr)],
        tally: &mut Tally,
    ) -> Num {
        let mut value = self.eval(rules, scope, first, tally);
        for (operator, operand) in rest {
            match operator {
                Binary::And if !truth(value) => return Num::ZERO,
                Binary::Or if truth(value) => return Num::ONE,
                _ => {}
            }
            let operand = self.eval(rules, scope, operand, tally);
            value = tally.defined(operator.apply(value, operand));
        }
        value
    }

    #[inline(never)]
    fn call(
        &self,
        rules: &Tables,
        scope: &Scope<'_>,
        calculator: u16,
        given: &[Expr],
        tally: &mut Tally,
    ) -> Num {
        let mut arguments = [Num::ZERO; MAX_ARGUMENTS];
        for (argument, expr) in arguments.iter_mut().zip(given) {
            *argument = self.eval(rules, scope, expr, tally);
        }
        let call = Calculation { world: self, scope, arguments: &arguments[..given.len()] };
        rules.extensions.calculators.get(calculator)(&call)
    }

    /// Reads from an actor, or from the last values of one that has vanished.
    pub(super) fn read(&self, rules: &Tables, actor: ActorId, read: Read) -> Num {
        let Some(actor) = self.remembered(actor) else { return Num::ZERO };
        let instances =
            |effect| actor.instances.iter().filter(move |instance| instance.effect == effect);
        match read {
            Read::Current(attribute) => actor.value(rules, attribute).current,
            Read::Base(attribute) => actor.value(rules, attribute).base,
            Read::Bonus(attribute) => {
                let value = actor.value(rules, attribute);
                (value.current - value.base).settle()
            }
            Read::Has(tag) => actor.has(rules.names.tags.family(tag)).into(),
            Read::HasExact(tag) => actor.has(TagRange::exact(tag)).into(),
            Read::Stacks(effect) => {
                instances(effect).fold(0u32, |sum, i| sum.saturating_add(i.stacks)).into()
            }
            Read::Remaining(effect) => {
                let remaining =
                    |instance| self.remaining_of(rules, actor, instance).unwrap_or(NEVER);
                instances(effect).map(remaining).max().unwrap_or(0).into()
            }
            Read::Active(ability) => actor.active_runs().any(|run| run.ability == ability).into(),
        }
    }

    /// The ticks until an instance's last stack ends, unless it is infinite.
    pub(super) fn remaining_of(
        &self,
        rules: &Tables,
        actor: &Actor,
        instance: &Instance,
    ) -> Option<u32> {
        let last_stack = actor.stack_ends[actor.stack_ends_of(instance.serial)].last();
        let ends = last_stack.map_or(instance.ends, |last| last.ends);
        let tick = self.head.tick;
        let now =
            if rules.effects[instance.effect.index()].world_clock { tick } else { actor.now(tick) };
        (ends != NEVER).then(|| ends.saturating_sub(now))
    }
}

fn seen(scope: &Scope<'_>, who: Who, read: Read, value: Num) -> Num {
    match read {
        Read::Current(attribute) => scope.adjusted(who, attribute, value),
        _ => value,
    }
}
