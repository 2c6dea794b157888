//! Starting, ending and asking about abilities.

use crate::world::evaluator::formula::Tally;
use crate::world::state::records::NEVER;
use crate::world::state::variables::variables;
use crate::{
    AbilityHandle, AbilityId, ActorId, Context, Fix, GameplayEvent, Num, Refusal, Tag, World,
};

/// What an ability starts with. By default its target is its owner, and its level its grant's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Activation {
    pub(crate) target: Option<ActorId>,
    pub(crate) instigator: Option<ActorId>,
    pub(crate) level: Option<Num>,
    pub(crate) magnitude: Num,
    pub(crate) context: Context,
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

    pub(crate) fn by(event: &GameplayEvent) -> Self {
        let GameplayEvent { target, source, magnitude, context, .. } = *event;
        Self { target, instigator: source, level: None, magnitude, context }
    }
}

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
    /// Starts an ability that the actor has. Its script runs at once, up to its first wait.
    pub fn activate(
        &mut self,
        actor: ActorId,
        ability: AbilityId,
        activation: &Activation,
    ) -> Result<(), Refusal> {
        self.with_actor(actor, |engine, slot| engine.start_ability(slot, ability, activation))
            .ok_or(Refusal::Absent)?
    }

    /// Starts one grant of an ability.
    pub fn activate_handle(
        &mut self,
        handle: AbilityHandle,
        activation: &Activation,
    ) -> Result<(), Refusal> {
        self.with_actor(handle.actor, |engine, slot| {
            engine.start_grant(slot, handle.serial, activation)
        })
        .ok_or(Refusal::Absent)?
    }

    /// Tries each of an actor's abilities whose asset tags satisfy `tag`, and counts those that start.
    pub fn activate_tagged(&mut self, actor: ActorId, tag: Tag, activation: &Activation) -> u32 {
        let mut started = 0;
        self.with_actor(actor, |engine, slot| {
            let (abilities, range) =
                (&engine.rules.abilities, [engine.rules.names.tags.family(tag)]);
            engine.for_each_grant(
                slot,
                |grant| abilities[grant.ability.index()].is_among(&range),
                |engine, serial| {
                    started += u32::from(engine.start_grant(slot, serial, activation).is_ok())
                },
            );
        });
        started
    }

    /// The abilities that are running on an actor, oldest first, once for each run.
    pub fn running(&self, actor: ActorId) -> impl Iterator<Item = AbilityId> {
        self.actors
            .live(actor)
            .into_iter()
            .flat_map(|actor| actor.active_runs())
            .map(|run| run.ability)
    }

    /// Whether an ability is running on an actor.
    pub fn is_active(&self, actor: ActorId, ability: AbilityId) -> bool {
        self.running(actor).any(|running| running == ability)
    }

    /// Cancels each run of an ability.
    pub fn cancel(&mut self, actor: ActorId, ability: AbilityId) {
        self.with_actor(actor, |engine, slot| {
            engine.cancel_where(slot, |run| run.ability == ability)
        });
    }

    /// Cancels the running abilities whose asset tags satisfy `tag`.
    pub fn cancel_tagged(&mut self, actor: ActorId, tag: Tag) {
        self.with_actor(actor, |engine, slot| {
            engine.cancel_among(slot, &[engine.rules.names.tags.family(tag)], None)
        });
    }

    /// Cancels all of an actor's running abilities.
    pub fn cancel_all(&mut self, actor: ActorId) {
        self.with_actor(actor, |engine, slot| engine.cancel_where(slot, |_| true));
    }

    /// Ends each run of an ability, as if its script had run off its end.
    pub fn end(&mut self, actor: ActorId, ability: AbilityId) {
        self.with_actor(actor, |engine, slot| {
            engine.end_where(slot, false, |run| run.ability == ability)
        });
    }

    /// A variable of an ability: its oldest run's, or the one that it keeps between runs.
    pub fn variable(&self, actor: ActorId, ability: AbilityId, name: &str) -> Option<Num> {
        let definition = self.tables().abilities.get(ability.index())?;
        let index = definition.variable_names.iter().position(|known| known == name)?;
        let mut all = variables(self.tables(), &self.actors.live(actor)?.variables);
        let kept = all.find(|(owner, _)| owner.ability == ability);
        Some(kept.map_or(&definition.variables[..], |(_, values)| values)[index])
    }

    /// Says why an ability would not start now, without starting it or reporting anything.
    pub fn can_activate(
        &self,
        actor: ActorId,
        ability: AbilityId,
        activation: &Activation,
    ) -> Result<(), Refusal> {
        let slot = self.actors.slot(actor).ok_or(Refusal::Absent)?;
        let unmetered = self.rules.behaviour().has(Fix::UnmeteredCanActivate);
        let mut tally = if unmetered { Tally::unmetered() } else { Tally::default() };
        let grant = self.actors[slot]
            .grants
            .iter()
            .find(|grant| grant.ability == ability && !grant.leaving.get());
        self.evaluator()
            .check_activation(slot, grant.ok_or(Refusal::Absent)?, activation, &mut tally)
            .map(drop)
    }

    /// The longest of the effects that keep an ability cooling down, if there is one. Of spent
    /// [charges](Self::charges), only the next to come back counts, whether or not others are left.
    pub fn cooldown(&self, actor: ActorId, ability: AbilityId) -> Option<Cooldown> {
        let (slot, ability) =
            (self.actors.slot(actor)?, self.tables().abilities.get(ability.index())?);
        let cooldowns = |tags| {
            self.evaluator().granting(slot, tags).map(|instance| {
                let info = self.info(&self.actors[slot], instance);
                Cooldown {
                    remaining_ticks: info.remaining_ticks.unwrap_or(NEVER),
                    total_ticks: info.duration_ticks.unwrap_or(NEVER),
                }
            })
        };
        let remaining = |cooldown: &Cooldown| cooldown.remaining_ticks;
        let next_charge =
            ability.charges.as_ref().and_then(|it| cooldowns(&it.spent).min_by_key(remaining));
        cooldowns(&ability.cooling).chain(next_charge).max_by_key(remaining)
    }

    /// How many charges an ability has left, if the actor has it and it has `charges`.
    pub fn charges(&self, actor: ActorId, ability: AbilityId) -> Option<u32> {
        let (evaluator, slot) = (self.evaluator(), self.actors.slot(actor)?);
        let grant = self.actors[slot].grants.iter().find(|grant| grant.ability == ability)?;
        let charges = self.tables().abilities[ability.index()].charges.as_ref()?;
        let run = evaluator.plan_run(slot, grant, &Activation::default());
        Some(evaluator.charges_left(slot, charges, &run, &mut Tally::unmetered()))
    }
}
