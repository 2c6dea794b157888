//! Starting, paying for and ending abilities.

use crate::rules::tables::Charges;
use crate::serial::{GrantSerial, InstanceSerial, RunSerial, Serial, TaskSerial};
use crate::spec::Spill;
use crate::tag::TagRange;
use crate::world::access::Engine;
use crate::world::evaluator::formula::Tally;
use crate::world::fuel;
use crate::world::state::actors::Slot;
use crate::world::state::list::Place;
use crate::world::state::meter::Nesting;
use crate::world::state::records::{Grant, Run};
use crate::{AbilityId, Activation, EffectId, Event, Fault, Refusal, Tag};

impl Engine<'_> {
    pub(crate) fn start_ability(
        &mut self,
        slot: Slot,
        ability: AbilityId,
        activation: &Activation,
    ) -> Result<(), Refusal> {
        let grants = &self.actor(slot).grants;
        match grants.iter().find(|grant| grant.ability == ability && !grant.leaving.get()) {
            Some(grant) => self.start_grant(slot, grant.serial, activation),
            None => Err(self.refuse(slot, ability, Refusal::Absent)),
        }
    }

    /// Starts the grant with this serial, if it passes the checks.
    pub(crate) fn start_grant(
        &mut self,
        slot: Slot,
        serial: GrantSerial,
        activation: &Activation,
    ) -> Result<(), Refusal> {
        let rules = self.rules;
        let grant = self.actor(slot).grants[self.startable(slot, serial)?];
        self.nested(slot, Nesting::Ability, |engine| {
            engine.updater.take_step(slot)?;
            let mut tally = Tally::default();
            let checked = engine.evaluator().check_activation(slot, &grant, activation, &mut tally);
            if checked.is_err() {
                tally.draws = 0;
            }
            engine.updater.apply_tally(slot, tally);
            let run = checked.map_err(|reason| engine.refuse(slot, grant.ability, reason))?;
            if rules.abilities[grant.ability.index()].retrigger {
                engine.cancel_where(slot, |other| other.ability == grant.ability);
                engine.startable(slot, serial)?;
                if engine.actor(slot).active_runs().any(|other| other.ability == grant.ability) {
                    return Err(engine.refuse(slot, grant.ability, Refusal::Active));
                }
            }
            Ok(engine.begin_run(slot, run)?)
        })?
    }

    fn startable(&self, slot: Slot, serial: GrantSerial) -> Result<Place<Grant>, Refusal> {
        let actor = self.actor(slot);
        let present = !actor.is_despawned() && !actor.head.leaving.get();
        actor
            .grant_place(serial)
            .filter(|&place| present && !actor.grants[place].leaving.get())
            .ok_or(Refusal::Absent)
    }

    fn refuse(&mut self, slot: Slot, ability: AbilityId, reason: Refusal) -> Refusal {
        self.emit(Event::AbilityRefused { actor: self.id(slot), ability, reason });
        reason
    }

    fn begin_run(&mut self, slot: Slot, mut run: Run) -> Result<(), Fault> {
        let ability = &self.rules.abilities[run.ability.index()];
        run.serial = self.updater.new_serial::<Run>(slot)?;
        let task = self.updater.add_task(slot, (run.serial, run.ability), TaskSerial::NONE, 0)?;
        self.edit(slot).runs.push(run);
        self.emit(Event::AbilityStarted { actor: self.id(slot), ability: run.ability });
        if !ability.owned_tags.is_empty() {
            self.reacting(|engine| {
                engine.updater.count_tags(slot, &ability.owned_tags, true);
                engine.updater.reconcile(slot, &[]);
            });
        }
        if self.actor(slot).is_running(run.serial) {
            self.cancel_among(slot, &ability.cancels, Some(run.ability));
        }
        if !ability.manual_commit && self.actor(slot).is_running(run.serial) {
            self.pay(slot, &run);
        }
        self.interpret(slot, task, false);
        Ok(())
    }

    /// Applies the cooldowns, then the cost. A refusal of any does not stop the ability.
    fn pay(&mut self, slot: Slot, run: &Run) {
        let ability = &self.rules.abilities[run.ability.index()];
        if let Some(cooldown) = ability.cooldown {
            let applied = self.apply_payment(slot, run, cooldown, &ability.cooldown_tags);
            if let (Some(serial), Some(charges @ Charges { in_turn: true, .. })) =
                (applied, &ability.charges)
            {
                self.queue_charge(slot, serial, charges);
            }
        }
        for &cooldown in &ability.cooldowns {
            self.apply_payment(slot, run, cooldown, &[]);
        }
        if let Some(cost) = ability.cost {
            self.apply_payment(slot, run, cost, &[]);
        }
    }

    /// Applies a cost or a cooldown to a run's owner, with the run's row and caller values.
    fn apply_payment(
        &mut self,
        slot: Slot,
        run: &Run,
        effect: EffectId,
        granted_tags: &[Tag],
    ) -> Option<InstanceSerial> {
        let spec = self.evaluator().run_spec(slot, run, effect);
        let mut spec = granted_tags.iter().fold(spec, |spec, &tag| spec.with_granted_tag(tag));
        let mut spill = Spill::None;
        self.updater.set_row((&mut spec, &mut spill), run.ability);
        for (tag, value) in run.values.iter() {
            self.updater.set_caller_value((&mut spec, &mut spill), tag, value);
        }
        let applied = self.apply_spec(&spec, spill, slot);
        self.updater.release_spill(slot, spill);
        applied.ok().flatten()
    }

    /// Puts off the end of a charge that has just been spent by the time that earlier ones have left.
    fn queue_charge(&mut self, slot: Slot, serial: InstanceSerial, charges: &Charges) {
        let actor = self.actor(slot);
        let Some(place) = actor.instance_place(serial) else { return };
        let earlier =
            self.evaluator().granting(slot, &charges.spent).filter(|other| other.serial != serial);
        let wait =
            earlier.filter_map(|other| actor.remaining(self.rules, other, self.tick())).max();
        let ends = &mut self.edit(slot).instances[place].ends;
        *ends = ends.saturating_add(wait.unwrap_or(0));
    }

    /// Cancels the running abilities that have an asset tag in `ranges`.
    #[inline]
    pub(crate) fn cancel_among(
        &mut self,
        slot: Slot,
        ranges: &[TagRange],
        except: Option<AbilityId>,
    ) {
        let rules = self.rules;
        if !ranges.is_empty() {
            self.charge(fuel::CANCEL_TEST * ranges.len() * self.actor(slot).runs.len());
            self.cancel_where(slot, |run| {
                Some(run.ability) != except && rules.abilities[run.ability.index()].is_among(ranges)
            });
        }
    }

    pub(crate) fn cancel_where(&mut self, slot: Slot, test: impl Fn(&Run) -> bool) {
        self.end_where(slot, true, test);
    }

    pub(crate) fn end_where(&mut self, slot: Slot, cancelled: bool, test: impl Fn(&Run) -> bool) {
        self.for_each_record(
            slot,
            |_, run: &Run| !run.ending.get() && test(run),
            |engine, serial| engine.end_run(slot, serial, cancelled),
        );
    }

    /// Ends a run, unless it has begun to end already.
    pub(crate) fn end_run(&mut self, slot: Slot, serial: RunSerial, cancelled: bool) {
        let rules = self.rules;
        let Some(place) =
            self.actor(slot).run_place(serial).filter(|_| self.actor(slot).is_running(serial))
        else {
            return;
        };
        let run = &mut self.edit(slot).runs[place];
        (run.ending, run.cancelled) = (true.into(), cancelled.into());
        let (id, grant) = (run.ability, run.grant);
        let ability = &rules.abilities[id.index()];

        self.reacting(|engine| {
            let had_windows = engine.updater.stop_tasks(slot, |task| task.run == serial);
            engine.updater.count_tags(slot, &ability.owned_tags, false);
            engine.updater.remove_manual_cues(slot, |cue| cue.run == serial);
            engine.emit(Event::AbilityEnded { actor: engine.id(slot), ability: id, cancelled });
            if had_windows || !ability.owned_tags.is_empty() {
                engine.updater.reconcile(slot, &[]);
            }
        });
        if let Some(at) = ability.on_end.filter(|_| !self.actor(slot).is_despawned()) {
            _ = self.nested(slot, Nesting::Ability, |engine| {
                engine
                    .updater
                    .add_task(slot, (serial, id), TaskSerial::NONE, at)
                    .map(|task| engine.interpret(slot, task, false))
            });
            self.updater.stop_tasks(slot, |task| task.run == serial);
            self.updater.remove_manual_cues(slot, |cue| cue.run == serial);
        }
        let actor = self.edit(slot);
        actor.runs.retain(|run| run.serial != serial);
        actor.targets.retain(|found| found.run != serial);
        actor.drop_variables(rules, |owner| owner.run == serial);
        self.drop_if_finished(slot, grant);
    }

    /// Checks cooldown and cost again, then pays them or cancels the run.
    pub(crate) fn commit_run(&mut self, slot: Slot, run: &Run) -> bool {
        let mut tally = Tally::default();
        let checked = self.evaluator().check_commit(slot, run, &mut tally);
        self.updater.apply_tally(slot, tally);
        match checked {
            Ok(()) => self.pay(slot, run),
            Err(reason) => {
                self.refuse(slot, run.ability, reason);
                self.end_run(slot, run.serial, true);
            }
        }
        checked.is_ok()
    }
}
