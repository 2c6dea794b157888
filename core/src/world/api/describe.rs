//! Events in words.

use crate::rules::Tables;
use crate::view::EventView;
use crate::{AbilityId, CuePhase, EffectId, Event, Fault, Fix, Limit, Num, Refusal, Rules, World};

impl Rules {
    /// Every effect and ability, named as [`World::describe`] says that play reached them, for
    /// [`Simulation::features`](crate::Simulation::features).
    pub fn features(&self) -> Vec<String> {
        let abilities = self.abilities().map(|ability| self.ability_feature(ability));
        abilities.chain(self.effects().map(|effect| self.effect_feature(effect))).collect()
    }

    fn effect_feature(&self, effect: EffectId) -> String {
        format!("effect {}", self.effect_name(effect))
    }

    fn ability_feature(&self, ability: AbilityId) -> String {
        format!("ability {}", self.ability_name(ability))
    }
}

impl World {
    /// An event in words, for [`Simulation::describe`](crate::Simulation::describe).
    pub fn describe(&self, event: &Event) -> EventView {
        let (kind, mut text) = self.words(event);
        let magnitude = match *event {
            Event::Cue { index, .. } => self.cues().get(index as usize).map(|cue| cue.magnitude),
            _ => None,
        };
        if let Some(magnitude) = magnitude.filter(|&magnitude| magnitude != Num::ZERO) {
            text += &format!(", magnitude {magnitude}");
        }
        let reaches = match *event {
            Event::Applied { effect, .. } => Some(self.rules().effect_feature(effect)),
            Event::AbilityStarted { ability, .. } => Some(self.rules().ability_feature(ability)),
            _ => None,
        };
        let fault = matches!(event, Event::Fault { .. });
        EventView { fault, reaches, magnitude, ..EventView::new(kind, text) }
    }

    fn words(&self, event: &Event) -> (&'static str, String) {
        let rules = self.rules();
        let (name, of, tag_name) = (
            |actor| self.name(actor),
            |effect| rules.effect_name(effect),
            |tag| rules.tags().name(tag),
        );
        match *event {
            Event::Spawned { actor } => ("spawned", format!("{} spawns", name(actor))),
            Event::Despawned { actor } => ("despawned", format!("{} vanishes", name(actor))),
            Event::Applied { effect, source, target } => {
                ("applied", format!("{} gets {} from {}", name(target), of(effect), name(source)))
            }
            Event::Refused { effect, source, target, reason } => (
                "refused",
                format!(
                    "{} refuses {} from {}: {}",
                    name(target),
                    of(effect),
                    name(source),
                    why(reason)
                ),
            ),
            Event::Immune { effect, target, by, .. } => (
                "immune",
                format!("{} is immune to {} through {}", name(target), of(effect), of(by)),
            ),
            Event::Executed { effect, target, .. } => (
                "executed",
                format!(
                    "{} executes on {}",
                    effect.map_or("an assembled effect", of),
                    name(target)
                ),
            ),
            Event::Stacked { effect, handle, stacks } => {
                ("stacked", format!("{} on {} is at x{stacks}", of(effect), name(handle.actor)))
            }
            Event::Inhibited { effect, handle, inhibited } => (
                "inhibited",
                format!(
                    "{} on {} {}",
                    of(effect),
                    name(handle.actor),
                    if inhibited { "is inhibited" } else { "resumes" }
                ),
            ),
            Event::Removed { effect, handle, expired } => (
                "removed",
                format!(
                    "{} on {} {}",
                    of(effect),
                    name(handle.actor),
                    if expired { "expires" } else { "is removed" }
                ),
            ),
            Event::AttributeChanged { actor, attribute, old, new } => (
                "attribute",
                format!(
                    "{}'s {} goes from {old} to {new}",
                    name(actor),
                    rules.attribute_name(attribute)
                ),
            ),
            Event::TagChanged { actor, tag, count: 0 } => {
                ("tag", format!("{} loses {}", name(actor), tag_name(tag)))
            }
            Event::TagChanged { actor, tag, count: 1 } => {
                ("tag", format!("{} has {}", name(actor), tag_name(tag)))
            }
            Event::TagChanged { actor, tag, count } => {
                ("tag", format!("{} has {} x{count}", name(actor), tag_name(tag)))
            }
            Event::AbilityStarted { actor, ability } => {
                ("started", format!("{} starts {}", name(actor), rules.ability_name(ability)))
            }
            Event::AbilityRefused { actor, ability, reason } => (
                "refused",
                format!(
                    "{} cannot use {}: {}",
                    name(actor),
                    rules.ability_name(ability),
                    why(reason)
                ),
            ),
            Event::AbilityEnded { actor, ability, cancelled } => (
                "ended",
                format!(
                    "{}'s {} {}",
                    name(actor),
                    rules.ability_name(ability),
                    if cancelled { "is cancelled" } else { "ends" }
                ),
            ),
            Event::Sent { actor, tag, magnitude } => {
                ("sent", format!("{} hears {} ({magnitude})", name(actor), tag_name(tag)))
            }
            Event::Cue { target, tag, phase, .. } => {
                ("cue", format!("{} {} on {}", tag_name(tag), verb(phase), name(target)))
            }
            Event::Fault { actor, fault, limit } => {
                let place = actor.map(|actor| format!(" on {}", name(actor))).unwrap_or_default();
                let cause = limit
                    .map_or_else(|| cause(fault).to_owned(), |limit| limit_words(&rules.0, limit));
                ("fault", format!("{fault}{place}: {cause}"))
            }
        }
    }
}

fn why(reason: Refusal) -> String {
    let meaning = match reason {
        Refusal::Immune => "an effect on it gives immunity",
        Refusal::Requirements => "the tag requirements fail",
        Refusal::Condition => "the condition is false",
        Refusal::Chance => "the chance did not come up",
        Refusal::Overflow => "the stack is full",
        Refusal::Stacking => "the stack has a higher level, or another source",
        Refusal::Tags => "the tag requirements fail, or it is blocked",
        Refusal::Cooldown => "it is cooling down",
        Refusal::Cost => "the cost cannot be paid",
        Refusal::Active => "it is running already",
        Refusal::Absent => "it has not been granted",
        Refusal::Fault(fault) => cause(fault),
    };
    format!("{reason} ({meaning})")
}

fn cause(fault: Fault) -> &'static str {
    match fault {
        Fault::DivisionByZero => "a formula's result is undefined, and counts as 0",
        Fault::CallerUnset => "a caller value is not set, and counts as 0",
        Fault::Depth => "effects, abilities or dependencies loop, or nest beyond 16",
        Fault::Budget => "this tick has done too much work",
        Fault::Capacity => "a pool is full",
    }
}

/// What ran out, and what to do about it.
fn limit_words(rules: &Tables, limit: Limit) -> String {
    let what = match limit {
        Limit::Actors => "the pool of actors is full",
        Limit::Despawned => "too many actors have despawned in this tick",
        Limit::Instances => "its pool of effect instances is full",
        Limit::Stacks => "an effect has too many stacks with ends of their own",
        Limit::Abilities => "its pool of granted abilities is full",
        Limit::Running => "its pool of running abilities is full",
        Limit::Tasks => "its pool of script branches is full",
        Limit::Cues => "its pool of manual cues is full",
        Limit::Targets if !rules.names.behaviour.has(Fix::BranchTargets) => {
            return "a search keeps 16 targets; behaviour 2 has `[game.capacity] targets`"
                .to_owned();
        }
        Limit::Targets => "its pool of found targets is full",
        Limit::Budget => "this tick has done too much work",
        Limit::Output => "this tick has raised as many events or cues as any tick can",
        Limit::Spec => "Rust code can give a spec 7 caller values and 7 extra tags of each kind",
        Limit::Notes => "a context holds 7 notes",
        Limit::LooseTag => "a loose tag can be held 65,535 times",
        Limit::Serials => "all serial numbers have been used",
        Limit::GamePool(index) => {
            let pool = rules.extensions.layout.pools.get(usize::from(index));
            let name = pool.map_or("", |(kind, _)| &kind.name);
            return format!(
                "its pool `{name}` is full; the game sizes that in `RulesBuilder::pool`"
            );
        }
    };
    match limit.key() {
        Some(key) => format!("{what}; raise `[game.capacity] {key}`"),
        None => what.to_owned(),
    }
}

fn verb(phase: CuePhase) -> &'static str {
    match phase {
        CuePhase::Executed => "plays",
        CuePhase::Active => "starts",
        CuePhase::WhileActive => "is playing",
        CuePhase::Removed => "stops",
    }
}
