//! The kit in the ability system's terms: its tags, attributes and effects, a template for each
//! character and an ability for each move.

use hitstop_core::def::{
    Actor, Attribute, CalculationStep, Definitions, Effect, Execution, Grant, Stacking,
};
use hitstop_core::{AttributeId, EffectId, Fix, Num, Problem, Rules, Segment, Tag};

use super::inherit::Ancestry;
use super::script::{self, ability_name};
use super::uses::Uses;
use crate::def::{Character, Settings, Tables};
use crate::event::Signal;
use crate::state::StunTags;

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
        power = "Power",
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

const GRAVITY: &str = "Gravity";
const WEIGHT: &str = "Weight";
const PARRY_CUES: [&str; 2] = ["GameplayCue.Parry", "GameplayCue.Parry.Reflect"];
const BOUNCE_CUES: [&str; 2] = ["GameplayCue.Bounce.Wall", "GameplayCue.Bounce.Ground"];
const TAG_CUE: &str = "GameplayCue.Tag";

/// What the kit declares only for content that uses it, resolved.
#[derive(Debug)]
pub(crate) struct Extras {
    pub(crate) gravity: Option<AttributeId>,
    pub(crate) weight: Option<AttributeId>,
    pub(crate) parry_cue: Option<Tag>,
    pub(crate) reflect_cue: Option<Tag>,
    pub(crate) wall_cue: Option<Tag>,
    pub(crate) ground_cue: Option<Tag>,
    pub(crate) tag_cue: Option<Tag>,
    /// By [`Signal`].
    pub(crate) signals: [Option<Tag>; Signal::TAGS.len()],
    /// The kit's effects that content has replaced with its own.
    pub(crate) replaced: Vec<EffectId>,
}

/// What [`declare`] found and did.
pub(super) struct Declared {
    pub(super) uses: Uses,
    /// The optional tags and attributes that it added.
    added: Vec<&'static str>,
    replaced: Vec<&'static str>,
}

impl Extras {
    pub(super) fn new(rules: &Rules, declared: &Declared) -> Self {
        let own = |name: &'static str| declared.added.contains(&name).then_some(name);
        let [parry_cue, reflect_cue] = PARRY_CUES.map(|name| rules.tag(name));
        let [wall_cue, ground_cue] = BOUNCE_CUES.map(|name| rules.tag(name));
        let sends_all = rules.behaviour().has(Fix::FightsSendEvents);
        let signal = |name| rules.tag(name).filter(|_| sends_all || own(name).is_some());
        Self {
            gravity: own(GRAVITY).and_then(|name| rules.attribute(name)),
            weight: own(WEIGHT).and_then(|name| rules.attribute(name)),
            parry_cue,
            reflect_cue,
            wall_cue,
            ground_cue,
            tag_cue: rules.tag(TAG_CUE).filter(|_| declared.uses.tags),
            signals: Signal::TAGS.map(signal),
            replaced: declared.replaced.iter().filter_map(|name| rules.effect(name)).collect(),
        }
    }
}

/// Adds the kit to the content's own definitions.
pub(super) fn declare(
    tables: &Tables,
    ancestry: &Ancestry,
    into: &mut Definitions,
    problems: &mut Vec<Problem>,
) -> Declared {
    let always = Ids::names("tag").iter().chain(&StunTags::NAMES).chain(&["Effect.Stun"]);
    into.tags.extend(always.map(|&name| name.into()));
    into.game.final_only.push("GameplayCue.KO".into());
    declare_attributes(into, problems);
    // Content may replace any of these, with its own formula for damage, say.
    let mut replaced = Vec::new();
    for (name, effect) in effects(&tables.fighter) {
        match into.effect.keys().find(|theirs| theirs.eq_ignore_ascii_case(name)) {
            None => _ = into.effect.insert(name.into(), effect),
            Some(theirs) if theirs == name => replaced.push(name),
            Some(theirs) => {
                let why = format!("this differs from the kit's effect `{name}` only in case");
                problems.push(taken(["effect", theirs], &why));
            }
        }
    }
    declare_cast(tables, into, problems);
    grant_to_heirs(tables, ancestry, into);
    let uses = Uses::find(tables, into);
    let mut added = declare_physics(tables, &uses, into, problems);
    added.extend(declare_tags(&uses, into));
    Declared { uses, added, replaced }
}

fn declare_cast(tables: &Tables, into: &mut Definitions, problems: &mut Vec<Problem>) {
    for (table, name, character) in tables.cast() {
        let mut template = template(name, character);
        if table == "body" && tables.character.contains_key(name) {
            problems.push(taken(["body", name], "a character has this name"));
            continue;
        } else if table == "body" {
            // It gets these anew each time that it is spawned.
            template.abilities.drain(..character.abilities.len());
            template.effects.clear();
        }
        if into.actor.insert(name.clone(), template).is_some() {
            problems.push(taken(["actor", name], &format!("a {table} has this name")));
        }
        for (move_name, definition) in &character.r#move {
            let ability = script::ability((name, character), definition, &tables.fighter);
            let name = ability_name(name, move_name);
            if into.ability.insert(name.clone(), ability).is_some() {
                problems.push(taken(["ability", &name], "a move has this name"));
            }
        }
    }
}

/// Makes an effect that grants a `granted` move also grant each heir's move of that name.
fn grant_to_heirs(tables: &Tables, ancestry: &Ancestry, into: &mut Definitions) {
    for grants in into.effect.values_mut().map(|effect| &mut effect.granted_abilities) {
        for grant in grants.clone() {
            let Some((parent, own)) = grant.ability.split_once('.') else { continue };
            let heirs = ancestry.iter().filter(|(_, line)| line.iter().any(|it| it == parent));
            for (heir, _) in heirs {
                let table = tables.character.get(heir).or_else(|| tables.body.get(heir));
                let waits = table.and_then(|it| it.r#move.get(own)).is_some_and(|it| it.granted);
                let name = ability_name(heir, own);
                if waits && grants.iter().all(|other| other.ability != name) {
                    grants.push(grant.clone().ability(name));
                }
            }
        }
    }
}

/// Declares `Gravity` and `Weight` where content names them, unless it has its own of that name.
fn declare_physics(
    tables: &Tables,
    uses: &Uses,
    into: &mut Definitions,
    problems: &mut Vec<Problem>,
) -> Vec<&'static str> {
    type Initial = fn(&Character) -> Num;
    let weighed = tables.cast().find(|(.., character)| character.weight.is_some());
    let both: [(&str, Initial); 2] =
        [(GRAVITY, |own| own.gravity), (WEIGHT, |own| own.weight.unwrap_or(Num::ONE))];
    let mut added = Vec::new();
    for (attribute, initial) in both {
        let asker = weighed.filter(|_| attribute == WEIGHT);
        let mut theirs = into.attributes.values().flat_map(|set| set.keys());
        if theirs.any(|name| name.eq_ignore_ascii_case(attribute)) {
            let why =
                "`weight` needs the kit's attribute `Weight`, and content has one of that name";
            problems
                .extend(asker.map(|(table, name, _)| Problem::error([table, name, "weight"], why)));
        } else if asker.is_some() || uses.attributes.contains(attribute) {
            let set = into.attributes.entry(ATTRIBUTE_SET.into()).or_default();
            set.insert(attribute.into(), Attribute::from(1).min(0));
            for (_, name, character) in tables.cast() {
                let template = into.actor.entry(name.clone()).or_default();
                template.initial.entry(attribute.into()).or_insert(initial(character));
            }
            added.push(attribute);
        }
    }
    added
}

/// Declares the cues that content can raise, and the events that it names and has not declared.
fn declare_tags(uses: &Uses, into: &mut Definitions) -> Vec<&'static str> {
    let is_declared = |name: &str| {
        let (name, parent) = (name.to_ascii_lowercase(), format!("{}.", name.to_ascii_lowercase()));
        let mut theirs = into.tags.iter().map(|tag| tag.to_ascii_lowercase());
        theirs.any(|tag| tag == name || tag.starts_with(&parent))
    };
    let is_missing =
        |name: &str| uses.events.contains(&name.to_ascii_lowercase()) && !is_declared(name);
    let all = is_missing(Signal::FAMILY);
    let mut added: Vec<_> = Signal::TAGS.into_iter().filter(|tag| all || is_missing(tag)).collect();
    added.extend(PARRY_CUES.into_iter().filter(|_| uses.parries));
    added.extend(BOUNCE_CUES.into_iter().filter(|_| uses.bounces));
    added.extend(uses.tags.then_some(TAG_CUE));
    into.tags.extend(added.iter().map(|&name| name.into()));
    added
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

/// Points a problem with a generated template or ability at the table that it was made from.
pub(super) fn relocate(tables: &Tables, problem: &mut Problem) {
    let [Segment::Key(kind), Segment::Key(name), rest @ ..] = &problem.path[..] else { return };
    let find = |name: &str| {
        let character = tables.character.get(name).map(|found| ("character", found));
        character.or_else(|| tables.body.get(name).map(|found| ("body", found)))
    };
    let relocated = match (kind.as_str(), name.split_once('.')) {
        ("actor", _) => find(name).map(|(table, _)| (vec![table, name], rest.to_vec())),
        ("ability", Some((owner, own))) => find(owner).and_then(|(table, character)| {
            Some((
                vec![table, owner, "move", own],
                script::relocate(character.r#move.get(own)?, rest),
            ))
        }),
        _ => None,
    };
    if let Some((start, rest)) = relocated {
        problem.path = start.into_iter().map(Segment::from).chain(rest).collect();
    }
}
