//! The usual value of each record, which the encoding leaves unsaid.

use super::records::{Grant, Head, InputBit, Instance, NEVER, Run, Task};
use crate::rules::Tables;
use crate::serial::{GrantSerial, Serial};
use crate::{AbilityId, ActorId, EffectId, Num, TemplateId};

impl Instance {
    /// One stack at level 1 from the actor itself, with the effect's
    /// own times where those are plain numbers.
    #[inline]
    pub(crate) fn usual(rules: &Tables, actor: ActorId, id: EffectId) -> Self {
        let effect = &rules.effects[id.index()];
        Self {
            effect: id,
            source: actor,
            level: Num::ONE,
            stacks: 1,
            duration: effect.plain_duration_ticks,
            ends: NEVER,
            period: effect.plain_period_ticks,
            executes: NEVER,
            ..Self::default()
        }
    }
}

impl Grant {
    /// A template's abilities, as they are if nothing about them is unusual. An actor's grants
    /// mostly start with these, and then only their number is written.
    #[inline]
    pub(crate) fn innate(rules: &Tables, template: TemplateId) -> impl Iterator<Item = Self> {
        let granted =
            rules.templates[template.index()].abilities.iter().zip((1..).map(GrantSerial::new));
        granted.map(|(grant, serial)| Self { serial, ..Self::usual(rules, grant.ability) })
    }

    #[inline]
    pub(crate) fn usual(rules: &Tables, ability: AbilityId) -> Self {
        Self {
            ability,
            input: InputBit::new(rules.abilities[ability.index()].input),
            ..Self::default()
        }
    }
}

impl Head {
    /// A new actor's head.
    pub(crate) fn usual(rules: &Tables, id: ActorId, template: TemplateId) -> Self {
        let level = rules.templates[template.index()].level;
        Self { id, template, level, stream: id.0, ..Self::default() }
    }
}

impl Run {
    pub(crate) fn usual(owner: &Head, ability: AbilityId) -> Self {
        Self {
            ability,
            target: owner.id,
            instigator: owner.id,
            level: owner.level,
            ..Self::default()
        }
    }
}

impl Task {
    pub(crate) fn usual() -> Self {
        Self { wakes: NEVER, ..Self::default() }
    }
}
