//! The kit in the ability system's terms: its tags, attributes and effects, a template for each
//! character and an ability for each move.

use hitstop_core::def::{
    Ability, Actor, Attribute, CalculationStep, Definitions, Effect, Execution, Grant, Stacking,
    Step, Timeline,
};
use hitstop_core::{AttributeId, EffectId, Problem, Rules, Segment, Tag};

use crate::def::{Character, Move, Settings, Tables};

const ATTRIBUTE_SET: &str = "Fighter";
const DAMAGE: &str = "floor(caller(Data.Damage) * snapshot(source.Power) * target.Vulnerability)";

macro_rules! ids {
    ($($type:ident by $find:ident { $($field:ident = $name:literal,)* })*) => {
        /// What the kit declares, resolved.
        #[derive(Debug)]
        pub(crate) struct Ids {
            $($(pub(crate) $field: $type,)*)*
        }

        impl Ids {
            pub(super) fn new(rules: &Rules) -> Option<Self> {
                Some(Self { $($($field: rules.$find($name)?,)*)* })
            }

            fn names(kind: &str) -> &'static [&'static str] {
                $(if kind == stringify!($find) {
                    return &[$($name),*];
                })*
                &[]
            }
        }
    };
}

ids! {
    Tag by tag {
        stunned = "State.Stunned",
        in_hitstun = "State.Stunned.Hit",
        is_launched = "State.Stunned.Hit.Launched",
        in_blockstun = "State.Stunned.Block",
        is_down = "State.Stunned.Down",
        super_frozen = "State.SuperFrozen",
        invulnerable = "State.Invulnerable",
        invulnerable_to_strikes = "State.Invulnerable.Strike",
        invulnerable_to_air = "State.Invulnerable.Air",
        invulnerable_to_throws = "State.Invulnerable.Throw",
        invulnerable_to_projectiles = "State.Invulnerable.Projectile",
        damage_value = "Data.Damage",
        hit_cue = "GameplayCue.Hit",
        counter_cue = "GameplayCue.Hit.Counter",
        block_cue = "GameplayCue.Block",
        armour_cue = "GameplayCue.Armour",
        throw_cue = "GameplayCue.Throw",
        break_cue = "GameplayCue.ThrowBreak",
        clash_cue = "GameplayCue.Clash",
        super_cue = "GameplayCue.Super",
        knockout_cue = "GameplayCue.KO",
    }
    AttributeId by attribute {
        health = "Health",
        max_health = "MaxHealth",
        meter = "Meter",
        max_meter = "MaxMeter",
        shield = "Shield",
        speed = "Speed",
        stun_bonus = "StunBonus",
        combo = "Combo",
    }
    EffectId by effect {
        damage = "damage",
        hitstop = "hitstop",
        super_freeze = "super_freeze",
        hitstun = "hitstun",
        blockstun = "blockstun",
        launched = "launched",
        knockdown = "knockdown",
    }
}

/// Adds the kit to the content's own definitions.
pub(super) fn declare(tables: &Tables, into: &mut Definitions, problems: &mut Vec<Problem>) {
    into.tags.extend(Ids::names("tag").iter().chain(&["Effect.Stun"]).map(|&name| name.into()));
    into.game.final_only.push("GameplayCue.KO".into());
    declare_attributes(into, problems);
    // Content may replace any of these, with its own formula for damage, say.
    for (name, effect) in effects(&tables.fighter) {
        match into.effect.keys().find(|theirs| theirs.eq_ignore_ascii_case(name)) {
            None => _ = into.effect.insert(name.into(), effect),
            Some(theirs) if theirs == name => {}
            Some(theirs) => {
                let why = format!("this differs from the kit's effect `{name}` only in case");
                problems.push(taken(["effect", theirs], &why));
            }
        }
    }
    for (name, character) in &tables.character {
        if into.actor.insert(name.clone(), template(name, character)).is_some() {
            problems.push(taken(["actor", name], "a character has this name"));
        }
        for (move_name, definition) in &character.r#move {
            let name = ability_name(name, move_name);
            if into.ability.insert(name.clone(), ability(definition)).is_some() {
                problems.push(taken(["ability", &name], "a move has this name"));
            }
        }
    }
}

fn taken<const N: usize>(path: [&str; N], why: &str) -> Problem {
    let mut problem = Problem::error(path, format!("{why}; rename this one"));
    problem.in_key = true;
    problem
}

fn declare_attributes(into: &mut Definitions, problems: &mut Vec<Problem>) {
    let at_least_zero = |initial: i32| Attribute::from(initial).min(0);
    let attributes = [
        ("MaxHealth", at_least_zero(0)),
        ("Health", at_least_zero(0).max("MaxHealth")),
        ("MaxMeter", at_least_zero(0)),
        ("Meter", at_least_zero(0).max("MaxMeter")),
        ("Shield", at_least_zero(0)),
        ("Damage", Attribute::new().drains(["Shield", "Health"])),
        ("Power", at_least_zero(1)),
        ("Vulnerability", at_least_zero(1)),
        ("Speed", at_least_zero(1)),
        ("StunBonus", Attribute::from(0)),
        ("Combo", at_least_zero(0)),
    ];
    for (set, theirs) in &mut into.attributes {
        theirs.retain(|name, _| {
            let clashes = attributes.iter().any(|(own, _)| own.eq_ignore_ascii_case(name));
            let why = "every fighter has an attribute of this name";
            problems.extend(clashes.then(|| taken(["attributes", set, name], why)));
            !clashes
        });
    }
    let set = into.attributes.entry(ATTRIBUTE_SET.into()).or_default();
    set.extend(attributes.map(|(name, attribute)| (name.into(), attribute)));
}

fn effects(settings: &Settings) -> [(&'static str, Effect); 8] {
    // The kit gives each application its own duration.
    let timed = || Effect::new().duration(1);
    let stun = |tag: &str| {
        (timed().asset_tags(["Effect.Stun"]).granted_tags([tag]))
            .removes("Effect.Stun")
            .stacking(Stacking::new().limit(1u32))
    };
    let damage = CalculationStep::new().attribute("Damage").value(DAMAGE);
    let knockdown = stun("State.Stunned.Down").duration(u32::from(settings.knockdown.max(1)));
    let wake_up = Effect::new().duration(u32::from(settings.wake_up.max(1)));
    [
        ("damage", Effect::new().executions([Execution::new().steps([damage])])),
        ("hitstop", timed().freezes(true)),
        ("super_freeze", timed().freezes(true).granted_tags(["State.SuperFrozen"])),
        ("hitstun", stun("State.Stunned.Hit")),
        ("blockstun", stun("State.Stunned.Block")),
        ("launched", stun("State.Stunned.Hit.Launched").duration("infinite")),
        ("knockdown", knockdown.on_expired((settings.wake_up > 0).then_some("wake_up"))),
        ("wake_up", wake_up.granted_tags(["State.Invulnerable.Throw"])),
    ]
}

fn template(name: &str, character: &Character) -> Actor {
    let mut actor = (Actor::new().attributes(&character.attributes).attributes([ATTRIBUTE_SET]))
        .initial("MaxHealth", character.health)
        .initial("Health", character.health)
        .initial("MaxMeter", character.meter)
        .abilities(character.abilities.clone())
        .effects(&character.effects)
        .tags(&character.tags);
    actor.initial.extend(character.initial.clone());
    let known = character.r#move.iter().filter(|(_, definition)| !definition.granted);
    actor.abilities(known.map(|(own, _)| Grant::new().ability(ability_name(name, own))))
}

fn ability(from: &Move) -> Ability {
    let timeline = (Timeline::new().frames(from.last_frame().max(1)))
        .windows(from.windows.clone())
        .notifies(from.notifies.clone())
        .interrupted_by("State.Stunned");
    let mut ability = (Ability::new().retrigger(true).script([Step::new().timeline(timeline)]))
        .asset_tags(&from.asset_tags)
        .owned_tags(&from.owned_tags)
        .requires(from.requires.clone())
        .cooldown_tags(&from.cooldown_tags)
        .on_end(from.on_end.clone());
    ability.condition.clone_from(&from.condition);
    ability.cost.clone_from(&from.cost);
    ability.cooldown.clone_from(&from.cooldown);
    ability.set.clone_from(&from.set);
    ability
}

pub(super) fn ability_name(character: &str, name: &str) -> String {
    format!("{character}.{name}")
}

/// Points a problem with a generated template or ability at the table that it was made from.
pub(super) fn relocate(tables: &Tables, problem: &mut Problem) {
    let [Segment::Key(table), Segment::Key(name), rest @ ..] = &problem.path[..] else { return };
    let (start, rest) = match (table.as_str(), name.split_once('.')) {
        ("actor", _) if tables.character.contains_key(name) => (vec!["character", name], rest),
        ("ability", Some((character, own)))
            if tables.character.get(character).is_some_and(|c| c.r#move.contains_key(own)) =>
        {
            let in_timeline = rest.first() == Some(&"script".into());
            let rest = if in_timeline { rest.get(3..).unwrap_or_default() } else { rest };
            (vec!["character", character, "move", own], rest)
        }
        _ => return,
    };
    problem.path = start.into_iter().map(Segment::from).chain(rest.iter().cloned()).collect();
}
