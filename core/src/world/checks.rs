//! Whether an ability can start, and what it pays. Checking changes nothing.

use super::World;
use super::ability::Activation;
use super::eval::{Scope, Tally};
use super::modifier::execute_op;
use super::records::{Grant, Instance, NEVER, Run};
use crate::def::Op;
use crate::formula::truth;
use crate::rules::Tables;
use crate::rules::tables::{Ability, Effect};
use crate::spec::{Details, SpecRef};
use crate::{AbilityId, ActorId, AttributeId, EffectId, Num, Refusal, Spec, Values};

/// How far an ability is through its cooldown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cooldown {
    /// The ticks left; `u32::MAX` if the effect is infinite.
    pub remaining_ticks: u32,
    /// The ticks that it had at the start; `u32::MAX` if the effect is infinite.
    pub total_ticks: u32,
}

impl World {
    /// Says why an ability would not start now, without starting it or reporting anything.
    pub fn can_activate(
        &self,
        actor: ActorId,
        ability: AbilityId,
        activation: &Activation,
    ) -> Result<(), Refusal> {
        let slot = self.slot(actor).ok_or(Refusal::Absent)?;
        let grant = self.actors[slot]
            .grants
            .iter()
            .find(|grant| grant.ability == ability && !grant.leaving.get());
        self.check(
            self.tables(),
            slot,
            grant.ok_or(Refusal::Absent)?,
            activation,
            &mut Tally::default(),
        )
        .map(drop)
    }

    /// The longest of the effects that keep an ability cooling down, if there is one.
    pub fn cooldown(&self, actor: ActorId, ability: AbilityId) -> Option<Cooldown> {
        let (rules, actor) = (self.tables(), self.live(actor)?);
        let cooling = &rules.abilities.get(ability.index())?.cooling;
        let cools = |instance: &&Instance| {
            let own = &rules.effects[instance.effect.index()].granted_tags;
            let extra =
                actor.details_of(instance.serial).unwrap_or(Details::EMPTY).granted_tags.as_slice();
            cooling.iter().any(|range| range.meets(own) || range.meets(extra))
        };
        let describe = |instance| {
            let info = self.info(actor, instance);
            Cooldown {
                remaining_ticks: info.remaining_ticks.unwrap_or(NEVER),
                total_ticks: info.duration_ticks.unwrap_or(NEVER),
            }
        };
        actor
            .uninhibited()
            .filter(cools)
            .map(describe)
            .max_by_key(|cooldown| cooldown.remaining_ticks)
    }

    /// Runs the checks in order, and gives the run that would start, still without a serial.
    pub(super) fn check(
        &self,
        rules: &Tables,
        slot: usize,
        grant: &Grant,
        activation: &Activation,
        tally: &mut Tally,
    ) -> Result<Run, Refusal> {
        let ability = &rules.abilities[grant.ability.index()];
        let mut run = self.plan_run(slot, grant, activation);
        let mut values = Values::default();
        for (tag, formula) in &ability.set {
            values
                .set(*tag, self.measure(rules, &self.run_scope(rules, slot, &run), formula, tally));
        }
        run.values = values;

        if !self.passes_tags(rules, slot, ability, activation, tally) {
            return Err(Refusal::Tags);
        }
        self.check_commit(rules, slot, &run, tally)?;
        let scope = self.run_scope(rules, slot, &run);
        if ability
            .condition
            .as_ref()
            .is_some_and(|test| !truth(self.measure(rules, &scope, test, tally)))
        {
            return Err(Refusal::Condition);
        }
        let overlaps = ability.per_execution || ability.retrigger;
        if !overlaps && self.actors[slot].active_runs().any(|other| other.ability == grant.ability)
        {
            return Err(Refusal::Active);
        }
        Ok(run)
    }

    fn plan_run(&self, slot: usize, grant: &Grant, activation: &Activation) -> Run {
        let actor = &self.actors[slot];
        Run {
            grant: grant.serial,
            target: activation.target.unwrap_or(actor.head.id),
            instigator: activation.instigator.unwrap_or(actor.head.id),
            level: activation.level.unwrap_or(self.grant_level(slot, grant)),
            magnitude: activation.magnitude,
            context: activation.context,
            input: grant.input,
            pressed: actor.now(self.head.tick),
            ..Run::usual(&actor.head, grant.ability)
        }
    }

    pub(super) fn grant_level(&self, slot: usize, grant: &Grant) -> Num {
        if grant.has_level.get() { grant.level } else { self.actors[slot].head.level }
    }

    fn passes_tags(
        &self,
        rules: &Tables,
        slot: usize,
        ability: &Ability,
        activation: &Activation,
        tally: &mut Tally,
    ) -> bool {
        let actor = &self.actors[slot];
        let by_runs = actor.active_runs().map(|run| &rules.abilities[run.ability.index()].blocks);
        let by_effects =
            actor.uninhibited().map(|instance| &rules.effects[instance.effect.index()].blocks);
        tally.fuel += u64::from(
            ability.requires.cost + ability.source_requires.cost + ability.target_requires.cost,
        );
        self.satisfies(slot, &ability.requires)
            && activation
                .instigator
                .is_none_or(|source| self.remembered_satisfies(source, &ability.source_requires))
            && activation
                .target
                .is_none_or(|target| self.remembered_satisfies(target, &ability.target_requires))
            && !by_runs.chain(by_effects).any(|blocks| {
                tally.fuel += 4 * blocks.len() as u64;
                ability.is_among(blocks)
            })
    }

    /// The cooldown check, then the cost check.
    pub(super) fn check_commit(
        &self,
        rules: &Tables,
        slot: usize,
        run: &Run,
        tally: &mut Tally,
    ) -> Result<(), Refusal> {
        let ability = &rules.abilities[run.ability.index()];
        tally.fuel += 4 * ability.cooling.len() as u64;
        if ability.cooling.iter().any(|&range| self.actors[slot].has(range)) {
            return Err(Refusal::Cooldown);
        }
        let Some(cost) = ability.cost else { return Ok(()) };
        let mut spec = self.commit_spec(rules, slot, run, cost);
        let effect = &rules.effects[cost.index()];
        self.capture(rules, effect, crate::def::Side::Target, self.id(slot), &mut spec.details);
        // Paying evaluates the same formulas again, and reports their faults and draws then.
        let mut trial = Tally::default();
        (trial.fuel, trial.draws) = (tally.fuel, tally.draws);
        let affordable = self.can_pay(
            rules,
            slot,
            effect,
            &self.spec_scope(slot, &SpecRef::of(&spec)),
            &mut trial,
        );
        tally.fuel = trial.fuel;
        if affordable { Ok(()) } else { Err(Refusal::Cost) }
    }

    /// Runs a cost's modifiers on unclamped copies of the bases, and tests each write that lowers one.
    fn can_pay(
        &self,
        rules: &Tables,
        slot: usize,
        cost: &Effect,
        scope: &Scope<'_>,
        tally: &mut Tally,
    ) -> bool {
        let closed_gates = self.test_gates(cost, self.id(slot), slot);
        let mut purse = Purse {
            world: self,
            rules,
            slot,
            bases: [Default::default(); Purse::CAPACITY],
            len: 0,
        };
        cost.executed.iter().filter(|modifier| modifier.gate & closed_gates == 0).all(|modifier| {
            tally.fuel += 64;
            purse.pay(
                modifier.attribute,
                modifier.op,
                self.measure(rules, scope, &modifier.magnitude, tally),
            )
        })
    }

    /// The spec of a run's cost or cooldown.
    pub(super) fn commit_spec(
        &self,
        rules: &Tables,
        slot: usize,
        run: &Run,
        effect: EffectId,
    ) -> Spec {
        run.values.iter().fold(self.run_spec(rules, slot, run, effect), |spec, (tag, value)| {
            spec.with_value(tag, value)
        })
    }

    /// A spec with a run's level, context and row.
    pub(super) fn run_spec(
        &self,
        rules: &Tables,
        slot: usize,
        run: &Run,
        effect: EffectId,
    ) -> Spec {
        let spec = self
            .spec(effect, self.id(slot))
            .with_level(run.level)
            .with_context(self.run_context(slot, run));
        let reads =
            |tag| rules.effects.get(effect.index()).is_some_and(|effect| effect.may_read(tag));
        let row = rules.abilities[run.ability.index()].row.iter().filter(|&&(tag, _)| reads(tag));
        row.fold(spec, |spec, &(tag, value)| spec.with_value(tag, value))
    }

    pub(super) fn run_context(&self, slot: usize, run: &Run) -> crate::Context {
        run.context.with_instigator(self.id(slot)).with_ability(run.ability, run.level)
    }
}

/// The bases that a cost has touched so far.
struct Purse<'a> {
    world: &'a World,
    rules: &'a Tables,
    slot: usize,
    bases: [(AttributeId, Num); Purse::CAPACITY],
    len: usize,
}

impl Purse<'_> {
    const CAPACITY: usize = crate::rules::tables::MAX_COST_ATTRIBUTES;

    fn pay(&mut self, id: AttributeId, op: Op, magnitude: Num) -> bool {
        let Some(base) = self.base(id) else { return true };
        let value = execute_op(op, base, magnitude).settle();
        let drains = &self.rules.attributes[id.index()].drains;
        if drains.is_empty() {
            return self.write(id, base, value);
        }
        let mut amount = value.max(Num::ZERO);
        drains.iter().enumerate().all(|(index, &id)| {
            let Some(base) = self.base(id) else { return true };
            let taken = self.world.share(
                self.rules,
                self.slot,
                (id, base),
                amount,
                index + 1 == drains.len(),
            );
            amount = (amount - taken).settle();
            self.write(id, base, (base - taken).settle())
        })
    }

    fn base(&self, id: AttributeId) -> Option<Num> {
        let actor = &self.world.actors[self.slot];
        let touched = self.bases[..self.len].iter().find(|(touched, _)| *touched == id);
        touched
            .map(|&(_, base)| base)
            .or_else(|| Some(actor.values[actor.place(self.rules, id)?].base))
    }

    fn write(&mut self, id: AttributeId, old: Num, new: Num) -> bool {
        let place = self.bases[..self.len]
            .iter()
            .position(|(touched, _)| *touched == id)
            .unwrap_or(self.len);
        self.bases[place] = (id, new);
        self.len = self.len.max(place + 1);
        new >= old || new >= self.world.floor(self.rules, self.slot, id)
    }
}
