//! Starting and ending abilities.

use super::World;
use super::eval::{Scope, Tally};
use super::meter::Nesting;
use super::records::{Head, Run, Variables};
use crate::rules::Tables;
use crate::spec::Details;
use crate::tag::TagRange;
use crate::{
    AbilityHandle, AbilityId, ActorId, Context, Event, Fault, GameplayEvent, Num, Refusal, Tag,
};

/// What an ability starts with. By default its target is its owner, and its level its grant's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Activation {
    pub(super) target: Option<ActorId>,
    pub(super) instigator: Option<ActorId>,
    pub(super) level: Option<Num>,
    pub(super) magnitude: Num,
    pub(super) context: Context,
}

impl Activation {
    /// The default.
    pub fn new() -> Self {
        Self::default()
    }

    /// Aims it.
    #[must_use]
    pub fn with_target(self, target: ActorId) -> Self {
        Self { target: Some(target), ..self }
    }

    /// Replaces its level, for this run.
    #[must_use]
    pub fn with_level(self, level: impl Into<Num>) -> Self {
        Self { level: Some(level.into()), ..self }
    }

    /// Gives the circumstances, which it passes on to its effects and cues.
    #[must_use]
    pub fn with_context(self, context: Context) -> Self {
        Self { context, ..self }
    }

    pub(super) fn by(event: &GameplayEvent) -> Self {
        let GameplayEvent { target, source, magnitude, context, .. } = *event;
        Self { target, instigator: source, level: None, magnitude, context }
    }
}

impl World {
    /// Starts an ability that the actor has. Its script runs at once, up to its first wait.
    pub fn activate(
        &mut self,
        actor: ActorId,
        ability: AbilityId,
        activation: &Activation,
    ) -> Result<(), Refusal> {
        self.act(actor, |world, rules, slot| world.start_ability(rules, slot, ability, activation))
            .ok_or(Refusal::Absent)?
    }

    /// Starts one grant of an ability.
    pub fn activate_handle(
        &mut self,
        handle: AbilityHandle,
        activation: &Activation,
    ) -> Result<(), Refusal> {
        self.act(handle.actor, |world, rules, slot| {
            world.start(rules, slot, handle.serial, activation)
        })
        .ok_or(Refusal::Absent)?
    }

    /// Tries each of an actor's abilities whose asset tags satisfy `tag`, and counts those that start.
    pub fn activate_tagged(&mut self, actor: ActorId, tag: Tag, activation: &Activation) -> u32 {
        let mut started = 0;
        self.act(actor, |world, rules, slot| {
            let range = [rules.names.tags.family(tag)];
            world.for_each_grant(
                slot,
                |grant| rules.abilities[grant.ability.index()].is_among(&range),
                |world, serial| {
                    started += u32::from(world.start(rules, slot, serial, activation).is_ok())
                },
            );
        });
        started
    }

    /// The abilities that are running on an actor, oldest first, once for each run.
    pub fn running(&self, actor: ActorId) -> impl Iterator<Item = AbilityId> {
        self.live(actor).into_iter().flat_map(|actor| actor.active_runs()).map(|run| run.ability)
    }

    /// Whether an ability is running on an actor.
    pub fn is_active(&self, actor: ActorId, ability: AbilityId) -> bool {
        self.running(actor).any(|running| running == ability)
    }

    /// Cancels each run of an ability.
    pub fn cancel(&mut self, actor: ActorId, ability: AbilityId) {
        self.act(actor, |world, rules, slot| {
            world.cancel_where(rules, slot, |run| run.ability == ability)
        });
    }

    /// Cancels the running abilities whose asset tags satisfy `tag`.
    pub fn cancel_tagged(&mut self, actor: ActorId, tag: Tag) {
        self.act(actor, |world, rules, slot| {
            world.cancel_among(rules, slot, &[rules.names.tags.family(tag)], None)
        });
    }

    /// Cancels all of an actor's running abilities.
    pub fn cancel_all(&mut self, actor: ActorId) {
        self.act(actor, |world, rules, slot| world.cancel_where(rules, slot, |_| true));
    }

    /// Ends each run of an ability, as if its script had run off its end.
    pub fn end(&mut self, actor: ActorId, ability: AbilityId) {
        self.act(actor, |world, rules, slot| {
            world.end_where(rules, slot, false, |run| run.ability == ability)
        });
    }

    /// A variable of an ability: its oldest run's, or the one that it keeps between runs.
    pub fn variable(&self, actor: ActorId, ability: AbilityId, name: &str) -> Option<Num> {
        let definition = self.tables().abilities.get(ability.index())?;
        let index = definition.variable_names.iter().position(|known| known == name)?;
        let kept =
            self.live(actor)?.variables.iter().find(|variables| variables.ability == ability);
        Some(kept.map_or(&definition.variables, |kept| &kept.values)[index])
    }

    pub(super) fn start_ability(
        &mut self,
        rules: &Tables,
        slot: usize,
        ability: AbilityId,
        activation: &Activation,
    ) -> Result<(), Refusal> {
        let grants = &self.actors[slot].grants;
        match grants.iter().find(|grant| grant.ability == ability && !grant.leaving.get()) {
            Some(grant) => self.start(rules, slot, grant.serial, activation),
            None => Err(self.refuse(slot, ability, Refusal::Absent)),
        }
    }

    /// Starts the grant with this serial, if it passes the checks.
    pub(super) fn start(
        &mut self,
        rules: &Tables,
        slot: usize,
        serial: u32,
        activation: &Activation,
    ) -> Result<(), Refusal> {
        let grant = self.actors[slot].grants[self.startable(slot, serial)?];
        self.nested(slot, Nesting::Ability, |world| {
            world.spend(slot)?;
            let mut tally = Tally::default();
            let checked = world.check(rules, slot, &grant, activation, &mut tally);
            if checked.is_err() {
                tally.draws = 0;
            }
            world.commit(slot, tally);
            let run = checked.map_err(|reason| world.refuse(slot, grant.ability, reason))?;
            if rules.abilities[grant.ability.index()].retrigger {
                world.cancel_where(rules, slot, |other| other.ability == grant.ability);
                world.startable(slot, serial)?;
                if world.actors[slot].active_runs().any(|other| other.ability == grant.ability) {
                    return Err(world.refuse(slot, grant.ability, Refusal::Active));
                }
            }
            Ok(world.begin_run(rules, slot, run)?)
        })?
    }

    fn startable(&self, slot: usize, serial: u32) -> Result<usize, Refusal> {
        let actor = &self.actors[slot];
        let present = !actor.is_gone() && !actor.head.leaving.get();
        actor
            .grant_place(serial)
            .filter(|&place| present && !actor.grants[place].leaving.get())
            .ok_or(Refusal::Absent)
    }

    pub(super) fn refuse(&mut self, slot: usize, ability: AbilityId, reason: Refusal) -> Refusal {
        self.emit(Event::AbilityRefused { actor: self.id(slot), ability, reason });
        reason
    }

    fn begin_run(&mut self, rules: &Tables, slot: usize, mut run: Run) -> Result<(), Fault> {
        let ability = &rules.abilities[run.ability.index()];
        run.serial = self.claim(slot, self.actors[slot].runs.len(), self.room.runs)?;
        let thread = self.add_thread(slot, (run.serial, run.ability), 0, 0)?;
        self.edit(slot).runs.push(run);
        self.emit(Event::AbilityStarted { actor: self.id(slot), ability: run.ability });
        if !ability.owned_tags.is_empty() {
            self.reacting(rules, |world| {
                world.count_tags(slot, &ability.owned_tags, true);
                world.settle(rules, slot, &[]);
            });
        }
        if self.is_running(slot, run.serial) {
            self.cancel_among(rules, slot, &ability.cancels, Some(run.ability));
        }
        if !ability.manual_commit && self.is_running(slot, run.serial) {
            self.pay(rules, slot, &run);
        }
        self.interpret(rules, slot, thread, false);
        Ok(())
    }

    pub(super) fn is_running(&self, slot: usize, serial: u32) -> bool {
        self.actors[slot].active_runs().any(|run| run.serial == serial)
    }

    /// Applies the cooldown, then the cost. A refusal of either does not stop the ability.
    pub(super) fn pay(&mut self, rules: &Tables, slot: usize, run: &Run) {
        let ability = &rules.abilities[run.ability.index()];
        if let Some(cooldown) = ability.cooldown {
            let spec = self.commit_spec(rules, slot, run, cooldown);
            let spec =
                ability.cooldown_tags.iter().fold(spec, |spec, &tag| spec.with_granted_tag(tag));
            _ = self.apply_spec(rules, &spec, slot);
        }
        if let Some(cost) = ability.cost {
            _ = self.apply_spec(rules, &self.commit_spec(rules, slot, run, cost), slot);
        }
    }

    /// Cancels the running abilities that have an asset tag in `ranges`.
    #[inline]
    pub(super) fn cancel_among(
        &mut self,
        rules: &Tables,
        slot: usize,
        ranges: &[TagRange],
        except: Option<AbilityId>,
    ) {
        if !ranges.is_empty() {
            self.meter.burn((4 * ranges.len() * self.actors[slot].runs.len()) as u64);
            self.cancel_where(rules, slot, |run| {
                Some(run.ability) != except && rules.abilities[run.ability.index()].is_among(ranges)
            });
        }
    }

    pub(super) fn cancel_where(
        &mut self,
        rules: &Tables,
        slot: usize,
        pick: impl Fn(&Run) -> bool,
    ) {
        self.end_where(rules, slot, true, pick);
    }

    fn end_where(
        &mut self,
        rules: &Tables,
        slot: usize,
        cancelled: bool,
        pick: impl Fn(&Run) -> bool,
    ) {
        let collect = |world: &Self, serials: &mut Vec<u32>| {
            serials.extend(
                world.actors[slot].active_runs().filter(|run| pick(run)).map(|run| run.serial),
            );
        };
        self.for_each_serial(collect, |world, serial| {
            world.end_run(rules, slot, serial, cancelled)
        });
    }

    /// Ends a run, unless it has begun to end already.
    pub(super) fn end_run(&mut self, rules: &Tables, slot: usize, serial: u32, cancelled: bool) {
        let Some(place) =
            self.actors[slot].run_place(serial).filter(|_| self.is_running(slot, serial))
        else {
            return;
        };
        let run = &mut self.edit(slot).runs[place];
        (run.ending, run.cancelled) = (true.into(), cancelled.into());
        let (id, grant) = (run.ability, run.grant);
        let ability = &rules.abilities[id.index()];

        self.reacting(rules, |world| {
            let had_windows = world.stop_threads(rules, slot, |thread| thread.run == serial);
            world.count_tags(slot, &ability.owned_tags, false);
            world.remove_manual_cues(rules, slot, |cue| cue.run == serial);
            world.emit(Event::AbilityEnded { actor: world.id(slot), ability: id, cancelled });
            if had_windows || !ability.owned_tags.is_empty() {
                world.settle(rules, slot, &[]);
            }
        });
        if let Some(at) = ability.on_end.filter(|_| !self.actors[slot].is_gone()) {
            _ = self.nested(slot, Nesting::Ability, |world| {
                world
                    .add_thread(slot, (serial, id), 0, at)
                    .map(|thread| world.interpret(rules, slot, thread, false))
            });
            self.stop_threads(rules, slot, |thread| thread.run == serial);
            self.remove_manual_cues(rules, slot, |cue| cue.run == serial);
        }
        let actor = self.edit(slot);
        actor.runs.retain(|run| run.serial != serial);
        actor.variables.retain(|variables| variables.run != serial);
        self.drop_if_finished(slot, grant);
    }

    /// The scope of a run's formulas.
    pub(super) fn run_scope<'a>(
        &'a self,
        rules: &'a Tables,
        slot: usize,
        run: &'a Run,
    ) -> Scope<'a> {
        let (ability, owner) = (&rules.abilities[run.ability.index()], self.id(slot));
        let kept = self
            .variables_place(rules, slot, run)
            .ok()
            .map(|place| &self.actors[slot].variables[place].values);
        Scope {
            actors: [run.target, owner, run.instigator],
            values: &run.values,
            context: &run.context,
            locals: kept.unwrap_or(&ability.variables),
            row: &ability.row,
            magnitude: run.magnitude,
            cancelled: run.cancelled.get(),
            ..Scope::new(run.target, owner, slot, run.level, Details::EMPTY)
        }
    }

    /// Where a run's variables are, or would go. They take no room until one is written.
    fn variables_place(&self, rules: &Tables, slot: usize, run: &Run) -> Result<usize, usize> {
        let key = (run.ability, run.variables_owner(rules));
        self.actors[slot]
            .variables
            .binary_search_by_key(&key, |variables| (variables.ability, variables.run))
    }

    pub(super) fn set_variable(
        &mut self,
        rules: &Tables,
        slot: usize,
        serial: u32,
        index: u8,
        value: Num,
    ) {
        let Some(place) = self.actors[slot].run_place(serial) else { return };
        let run = &self.actors[slot].runs[place];
        let (ability, owner) = (run.ability, run.variables_owner(rules));
        let place = self.variables_place(rules, slot, run).unwrap_or_else(|place| {
            let values = rules.abilities[ability.index()].variables;
            self.edit(slot)
                .variables
                .insert(place, Variables { run: owner, ability, padding: 0, values });
            place
        });
        self.edit(slot).variables[place].values[usize::from(index)] = value.settle();
    }
}

impl Run {
    /// What encoding leaves unsaid.
    pub(super) fn usual(owner: &Head, ability: AbilityId) -> Self {
        Self {
            ability,
            target: owner.id,
            instigator: owner.id,
            level: owner.level,
            ..Self::default()
        }
    }

    fn variables_owner(&self, rules: &Tables) -> u32 {
        if rules.abilities[self.ability.index()].per_execution { self.serial } else { 0 }
    }
}
