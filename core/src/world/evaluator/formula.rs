//! Running formulas. What that would change is tallied, and applied after.

use super::calculation::Calculation;
use super::scope::Scope;
use crate::formula::{Binary, Compiled, Expr, HitPart, MAX_ARGUMENTS, Read, Who, truth};
use crate::tag::TagRange;
use crate::world::access::Evaluator;
use crate::world::fuel::{self, Fuel};
use crate::world::state::actors::Slot;
use crate::world::state::records::NEVER;
use crate::{ActorId, Fault, Num, Rng};

/// What evaluating has used and met.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    pub(crate) fuel: Fuel,
    pub(crate) draws: u64,
    divided_by_zero: bool,
    caller_unset: bool,
    unmetered: bool,
}

impl Tally {
    /// For looking at the state from outside, which must not depend on how much fuel is left.
    pub(crate) fn unmetered() -> Self {
        Self { unmetered: true, ..Self::default() }
    }

    #[inline]
    pub(crate) fn has_faults(self) -> bool {
        self.divided_by_zero || self.caller_unset
    }

    pub(crate) fn faults(self) -> impl Iterator<Item = Fault> {
        let divided = self.divided_by_zero.then_some(Fault::DivisionByZero);
        divided.into_iter().chain(self.caller_unset.then_some(Fault::CallerUnset))
    }

    fn defined(&mut self, value: Option<Num>) -> Num {
        self.divided_by_zero |= value.is_none();
        value.unwrap_or_default()
    }
}

impl Evaluator<'_> {
    pub(crate) fn stream(self, slot: Slot, pending_draws: u64) -> Rng {
        let head = &self.actor(slot).head;
        Rng::stream(self.seed(), head.stream.into()).after(head.draws.wrapping_add(pending_draws))
    }

    /// Whether the tick has the fuel for what has been tallied.
    #[inline]
    pub(super) fn can_afford(self, tally: &Tally) -> bool {
        tally.unmetered || self.meter().has_fuel_for(tally.fuel)
    }

    /// A formula's settled value, or 0 once the fuel has run out.
    #[inline]
    pub(crate) fn value_of(self, scope: &Scope<'_>, formula: &Compiled, tally: &mut Tally) -> Num {
        tally.fuel += fuel::formula(formula);
        match formula.constant() {
            Some(value) => value,
            None if self.can_afford(tally) => self.eval(scope, &formula.expr, tally).settle(),
            None => Num::ZERO,
        }
    }

    pub(crate) fn eval(self, scope: &Scope<'_>, expr: &Expr, tally: &mut Tally) -> Num {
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
                    let actor = self.actors().remembered(scope.actor(who));
                    tally.fuel += fuel::FORMULA_RECORD
                        * actor.map_or(0, |actor| actor.instances.len() + actor.runs.len());
                }
                seen(scope, who, read, self.read(scope.actor(who), read))
            }
            Expr::Captured(slot, side, read) => {
                seen(scope, Who::of(side), read, scope.captures[usize::from(slot)])
            }
            Expr::Caller(tag, ref default) => scope.caller(self, tag).unwrap_or_else(|| {
                tally.caller_unset |= default.is_none();
                default.as_ref().map_or(Num::ZERO, |default| self.eval(scope, default, tally))
            }),
            Expr::Curve(curve, ref at) => {
                self.rules.curves[usize::from(curve)].at(self.eval(scope, at, tally))
            }
            Expr::Series(ref series, ref at) => series.at(self.eval(scope, at, tally)),
            Expr::Unary(operator, ref operand) => {
                let operand = self.eval(scope, operand, tally);
                tally.defined(operator.apply(operand))
            }
            Expr::Chain(ref first, ref rest) => self.chain(scope, first, rest, tally),
            Expr::If(ref parts) => {
                let test = truth(self.eval(scope, &parts[0], tally));
                self.eval(scope, &parts[if test { 1 } else { 2 }], tally)
            }
            Expr::Function(calculator, ref call) => self.call(scope, calculator, &call.1, tally),
            Expr::Call(calculator, ref arguments) => self.call(scope, calculator, arguments, tally),
        }
    }

    fn chain(
        self,
        scope: &Scope<'_>,
        first: &Expr,
        rest: &[(Binary, Expr)],
        tally: &mut Tally,
    ) -> Num {
        let mut value = self.eval(scope, first, tally);
        for (operator, operand) in rest {
            match operator {
                Binary::And if !truth(value) => return Num::ZERO,
                Binary::Or if truth(value) => return Num::ONE,
                _ => {}
            }
            let operand = self.eval(scope, operand, tally);
            value = tally.defined(operator.apply(value, operand));
        }
        value
    }

    #[inline(never)]
    fn call(self, scope: &Scope<'_>, calculator: u16, given: &[Expr], tally: &mut Tally) -> Num {
        let mut arguments = [Num::ZERO; MAX_ARGUMENTS];
        for (argument, expr) in arguments.iter_mut().zip(given) {
            *argument = self.eval(scope, expr, tally);
        }
        let call = Calculation { world: self.world(), scope, arguments: &arguments[..given.len()] };
        self.rules.extensions.calculators.get(calculator)(&call)
    }

    /// Reads from an actor, or from the last values of one that has despawned.
    pub(crate) fn read(self, actor: ActorId, read: Read) -> Num {
        let rules = self.rules;
        let Some(actor) = self.actors().remembered(actor) else { return Num::ZERO };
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
                    |instance| actor.remaining(rules, instance, self.tick()).unwrap_or(NEVER);
                instances(effect).map(remaining).max().unwrap_or(0).into()
            }
            Read::Active(ability) => actor.active_runs().any(|run| run.ability == ability).into(),
        }
    }
}

fn seen(scope: &Scope<'_>, who: Who, read: Read, value: Num) -> Num {
    match read {
        Read::Current(attribute) => scope.adjusted(who, attribute, value),
        _ => value,
    }
}
