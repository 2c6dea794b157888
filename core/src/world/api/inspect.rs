//! An actor, and how its values came about, for people to read.

use crate::formula::truth;
use crate::rules::tables::Modifier;
use crate::view::{AbilityView, ActorView, AttributeView, EffectView};
use crate::world::evaluator::formula::Tally;
use crate::world::evaluator::modifier::{Channel, Term};
use crate::world::persist::encode::label;
use crate::world::state::records::{Grant, Instance, Value};
use crate::{ActorId, AttributeId, EffectInfo, Event, Num, World};

impl World {
    /// What reports call an actor: `player 2`, or its template and serial number.
    pub fn name(&self, actor: ActorId) -> String {
        match self.actors.remembered(actor) {
            Some(actor) => label(self.tables(), &actor.head).to_string(),
            None if actor.some().is_none() => "nobody".to_owned(),
            None => format!("actor {}", actor.0),
        }
    }

    /// An attribute's whole sum, modifier by modifier, if the actor has it.
    pub fn explain(&self, actor: ActorId, attribute: AttributeId) -> Option<AttributeView> {
        let (rules, slot) = (self.tables(), self.actors.slot(actor)?);
        let value = self.actors[slot].values[self.actors[slot].place(rules, attribute)?];
        let (mut lines, mut explained) = (Vec::new(), 0);
        let held = self.evaluator().aggregate(
            slot,
            (attribute, value.base),
            &mut Tally::unmetered(),
            |term| match term {
                Term::Modifier { instance, modifier, magnitude } => {
                    lines.push(self.explain_modifier(instance, modifier, magnitude))
                }
                Term::Channel { number, base, channel } if lines.len() > explained => {
                    lines.push(explain_channel(
                        number,
                        base,
                        channel,
                        rules.attributes[attribute.index()].strongest_only,
                    ));
                    explained = lines.len();
                }
                Term::Channel { .. } => {}
            },
        );
        if held.settle() != value.current {
            let clamped = self.evaluator().clamp(slot, attribute, held.settle()) == value.current;
            lines.push(format!(
                "{} to {}",
                if clamped { "clamped" } else { "adjusted" },
                value.current
            ));
        }
        let name = rules.names.attributes.name(attribute.index()).to_owned();
        Some(AttributeView { name, base: value.base, current: value.current, explanation: lines })
    }

    /// Everything on an actor, if it is there. It displays as a dump.
    pub fn inspect(&self, id: ActorId) -> Option<ActorView> {
        let (rules, slot) = (self.rules(), self.actors.slot(id)?);
        let actor = &self.actors[slot];
        let attributes = &self.tables().templates[actor.head.template.index()].attributes;
        let effect = |info: EffectInfo<'_>| EffectView {
            name: rules.effect_name(info.effect).to_owned(),
            source: self.name(info.source),
            level: info.level,
            stacks: info.stacks,
            remaining_ticks: info.remaining_ticks,
            inhibited: info.inhibited,
        };
        let ability = |grant: &Grant| AbilityView {
            name: rules.ability_name(grant.ability).to_owned(),
            level: self.evaluator().grant_level(slot, grant),
            active: actor.active_runs().any(|run| run.grant == grant.serial),
            started: self
                .events()
                .contains(&Event::AbilityStarted { actor: id, ability: grant.ability }),
            cooldown_ticks: self
                .cooldown(id, grant.ability)
                .map_or(0, |cooldown| cooldown.remaining_ticks),
        };
        let modified = self.evaluator().held_attributes(slot);
        let attribute = |(&attribute, &Value { base, current })| {
            actor.place(self.tables(), attribute)?;
            if current != base.settle() || modified.binary_search(&attribute).is_ok() {
                return self.explain(id, attribute);
            }
            let name = rules.attribute_name(attribute).to_owned();
            Some(AttributeView { name, base, current, explanation: Vec::new() })
        };
        let mut views = Vec::with_capacity(attributes.len());
        views.extend(attributes.iter().zip(&actor.values).filter_map(attribute));
        Some(ActorView {
            name: self.name(id),
            owner: self.player(id),
            attributes: views,
            tags: self
                .tags(id)
                .map(|(tag, count)| (rules.tags().name(tag).to_owned(), count))
                .collect(),
            effects: self.effects(id).map(effect).collect(),
            abilities: actor.grants.iter().map(ability).collect(),
        })
    }

    fn explain_modifier(&self, instance: &Instance, modifier: &Modifier, magnitude: Num) -> String {
        let stacks =
            if instance.stacks == 1 { String::new() } else { format!(" x{}", instance.stacks) };
        let (effect, source) =
            (self.rules().effect_name(instance.effect), self.name(instance.source));
        format!("{} {}: {effect}{stacks} from {source}", modifier.op, magnitude.settle())
    }
}

fn explain_channel(number: u8, base: Num, channel: &Channel, strongest_only: bool) -> String {
    let Channel { add, multiply, divide, compound, add_final, overridden } = *channel;
    let mut sum = base.settle().to_string();
    let signed = |value: Num| {
        format!("{} {}", if value.is_negative() { '-' } else { '+' }, value.abs().settle())
    };
    if add != Num::ZERO {
        sum = format!("({sum} {})", signed(add));
    }
    for (symbol, factor) in
        [('*', multiply), ('/', if truth(divide) { divide } else { Num::ONE }), ('*', compound)]
    {
        if factor != Num::ONE {
            sum += &format!(" {symbol} {}", factor.settle());
        }
    }
    if add_final != Num::ZERO {
        sum += &format!(" {}", signed(add_final));
    }
    let sum = if overridden.is_some() { "overridden" } else { &sum };
    let note = if strongest_only { " (only the strongest reduction counts)" } else { "" };
    format!("channel {number}: {sum} = {}{note}", channel.result(base).settle())
}
