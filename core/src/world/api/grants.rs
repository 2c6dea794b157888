//! Giving abilities, and taking them back.

use crate::rules::tables;
use crate::{AbilityHandle, AbilityId, ActorId, Num, World};

/// How an ability is granted. The default takes the actor's level and the ability's own input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GrantOptions {
    pub(crate) level: Option<Num>,
    pub(crate) input: Option<u8>,
    pub(crate) start: bool,
}

impl GrantOptions {
    /// The default.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives it a level of its own.
    #[must_use]
    pub fn with_level(self, level: impl Into<Num>) -> Self {
        Self { level: Some(level.into()), ..self }
    }

    /// Binds it to an input bit, from 0 to 63.
    #[must_use]
    pub fn with_input(self, bit: u8) -> Self {
        Self { input: Some(bit), ..self }
    }

    /// Starts it at once.
    #[must_use]
    pub fn starting(self) -> Self {
        Self { start: true, ..self }
    }

    pub(crate) fn of(grant: &tables::Grant, level: Option<Num>) -> Self {
        Self { level: grant.level.or(level), input: grant.input, start: grant.start }
    }
}

impl World {
    /// Gives an actor an ability, unless its pool is full.
    pub fn grant(
        &mut self,
        actor: ActorId,
        ability: AbilityId,
        options: GrantOptions,
    ) -> Option<AbilityHandle> {
        self.tables().abilities.get(ability.index())?;
        let serial =
            self.with_actor(actor, |engine, slot| engine.add_grant(slot, ability, options, None))??;
        Some(AbilityHandle { actor, serial })
    }

    /// Cancels a granted ability and takes it away.
    pub fn revoke(&mut self, handle: AbilityHandle) {
        self.with_actor(handle.actor, |engine, slot| {
            engine.revoke_grant(slot, handle.serial, true)
        });
    }

    /// Cancels all of an actor's abilities and takes them away.
    pub fn revoke_all(&mut self, actor: ActorId) {
        self.with_actor(actor, |engine, slot| {
            engine.for_each_grant(
                slot,
                |_| true,
                |engine, serial| engine.revoke_grant(slot, serial, true),
            );
        });
    }

    /// The abilities that an actor can start, oldest first.
    pub fn abilities(&self, actor: ActorId) -> impl Iterator<Item = (AbilityHandle, AbilityId)> {
        let grants = self.actors.live(actor).into_iter().flat_map(|actor| &actor.grants);
        grants
            .filter(|grant| !grant.leaving.get())
            .map(move |grant| (AbilityHandle { actor, serial: grant.serial }, grant.ability))
    }
}
