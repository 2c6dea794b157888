//! Whether an ability can start.

use super::formula::Tally;
use super::scope::Scope;
use crate::def::Side;
use crate::formula::truth;
use crate::rules::tables::Ability;
use crate::spec::{Details, SpecRef};
use crate::world::access::Evaluator;
use crate::world::fuel;
use crate::world::state::actors::Slot;
use crate::world::state::records::{Grant, Run};
use crate::{Activation, Num, Refusal, Values};

impl<'w> Evaluator<'w> {
    /// The scope of a run's formulas.
    pub(crate) fn run_scope(self, slot: Slot, run: &'w Run) -> Scope<'w> {
        let (ability, owner) = (&self.rules.abilities[run.ability.index()], self.id(slot));

        Scope {
            actors: [run.target, owner, run.instigator],
            values: &run.values,
            context: &run.context,
            locals: self.actor(slot).variables_of(self.rules, run),
            row: &ability.row,
            magnitude: run.magnitude,
            cancelled: run.cancelled.get(),
            ..Scope::new(run.target, owner, slot, run.level, Details::EMPTY)
        }
    }

    /// Runs the checks in order, and gives the run that would start, still without a serial.
    pub(crate) fn check_activation(
        self,
        slot: Slot,
        grant: &Grant,
        activation: &Activation,
        tally: &mut Tally,
    ) -> Result<Run, Refusal> {
        let ability = &self.rules.abilities[grant.ability.index()];
        let mut run = self.plan_run(slot, grant, activation);
        let mut values = Values::default();
        for (tag, formula) in &ability.set {
            values.set(*tag, self.value_of(&self.run_scope(slot, &run), formula, tally));
        }
        run.values = values;

        if !self.passes_tags(slot, ability, activation, tally) {
            return Err(Refusal::Tags);
        }
        self.check_commit(slot, &run, tally)?;
        let scope = self.run_scope(slot, &run);
        if ability.condition.as_ref().is_some_and(|test| !truth(self.value_of(&scope, test, tally)))
        {
            return Err(Refusal::Condition);
        }
        let overlaps = ability.per_execution || ability.retrigger;
        if !overlaps && self.actor(slot).active_runs().any(|other| other.ability == grant.ability) {
            return Err(Refusal::Active);
        }
        Ok(run)
    }

    pub(crate) fn plan_run(self, slot: Slot, grant: &Grant, activation: &Activation) -> Run {
        let actor = self.actor(slot);
        Run {
            grant: grant.serial,
            target: activation.target.unwrap_or(actor.head.id),
            instigator: activation.instigator.unwrap_or(actor.head.id),
            level: activation.level.unwrap_or(self.grant_level(slot, grant)),
            magnitude: activation.magnitude,
            context: activation.context,
            input: grant.input,
            pressed: actor.now(self.tick()),
            ..Run::usual(&actor.head, grant.ability)
        }
    }

    pub(crate) fn grant_level(self, slot: Slot, grant: &Grant) -> Num {
        if grant.has_level.get() { grant.level } else { self.actor(slot).head.level }
    }

    fn passes_tags(
        self,
        slot: Slot,
        ability: &Ability,
        activation: &Activation,
        tally: &mut Tally,
    ) -> bool {
        let actor = self.actor(slot);
        let by_runs =
            actor.active_runs().map(|run| &self.rules.abilities[run.ability.index()].blocks);
        let by_effects =
            actor.uninhibited().map(|instance| &self.rules.effects[instance.effect.index()].blocks);
        tally.fuel += fuel::query(&ability.requires)
            + fuel::query(&ability.source_requires)
            + fuel::query(&ability.target_requires);
        self.actor(slot).satisfies(&ability.requires)
            && activation
                .instigator
                .is_none_or(|source| self.remembered_satisfies(source, &ability.source_requires))
            && activation
                .target
                .is_none_or(|target| self.remembered_satisfies(target, &ability.target_requires))
            && !by_runs.chain(by_effects).any(|blocks| {
                tally.fuel += fuel::BLOCK_TEST * blocks.len();
                ability.is_among(blocks)
            })
    }

    /// The cooldown check, then the cost check.
    pub(crate) fn check_commit(
        self,
        slot: Slot,
        run: &Run,
        tally: &mut Tally,
    ) -> Result<(), Refusal> {
        let ability = &self.rules.abilities[run.ability.index()];
        tally.fuel += fuel::COOLDOWN_TEST * ability.cooling.len();
        if ability.cooling.iter().any(|&range| self.actor(slot).has(range))
            || ability
                .charges
                .as_ref()
                .is_some_and(|charges| self.charges_left(slot, charges, run, tally) == 0)
        {
            return Err(Refusal::Cooldown);
        }
        let Some(cost) = ability.cost else { return Ok(()) };
        let mut spec = self.run_spec(slot, run, cost);
        spec.details.values = run.values;
        let effect = &self.rules.effects[cost.index()];
        self.capture(effect, Side::Target, self.id(slot), &mut spec.details);
        // Paying evaluates the same formulas again, and reports their faults and draws then.
        let mut trial = *tally;
        let scope = Scope { row: &ability.row, ..self.spec_scope(slot, &SpecRef::of(&spec)) };
        let affordable = self.can_pay(slot, effect, &scope, &mut trial);
        tally.fuel = trial.fuel;
        if affordable { Ok(()) } else { Err(Refusal::Cost) }
    }
}
