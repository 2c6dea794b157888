//! What the arena makes of content.

use std::collections::BTreeMap;
use std::sync::Arc;

use hitstop_core::def::{Definitions, Formula, Grant};
use hitstop_core::{
    AbilityId, AttributeId, Behaviour, Fix, Player, Problem, Rules, RulesBuilder, Segment,
    TemplateId, definition, nearest,
};

use super::ArenaGame;
use super::input::ABILITY_BITS;
use crate::build;

/// The attribute that is an actor's life, unless `life` names another.
const USUAL_LIFE: &str = "Health";

definition! {
    /// The arena's own tables.
    pub struct ArenaTables {
        /// How a match in the arena goes.
        val arena: ArenaSettings,
    }
}

definition! {
    /// How a match in the arena goes.
    pub struct ArenaSettings {
        /// The templates of computer-driven actors, against whom the players are one team.
        /// Without any, the players fight each other.
        list enemies: String,
        /// The attribute that puts an actor out at 0; by default `Health`, if there is one.
        opt life: String,
        /// How long a round lasts at most.
        val time_limit: Formula = "60s",
    }
}

/// The rules of an [`Arena`](super::Arena). Cloning shares them.
pub struct ArenaRules<G>(pub(super) Arc<Compiled<G>>);

pub(super) struct Compiled<G> {
    pub(super) rules: Rules,
    pub(super) game: G,
    /// Empty if the content has no templates.
    pub(super) players: Vec<TemplateId>,
    pub(super) enemies: Vec<TemplateId>,
    pub(super) life: Option<AttributeId>,
    pub(super) round_ticks: u32,
    /// The content names no players, so it is not a game yet, and input can apply any effect.
    pub(super) is_sandbox: bool,
    /// For each template, the ability that each input bit is likeliest to start.
    pub(super) bindings: Vec<Vec<(u8, AbilityId)>>,
}

impl<G> Clone for ArenaRules<G> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<G> AsRef<Rules> for ArenaRules<G> {
    fn as_ref(&self) -> &Rules {
        &self.0.rules
    }
}

pub(super) fn compile<G: ArenaGame>(
    mut builder: RulesBuilder,
    tables: &ArenaTables,
    problems: &mut Vec<Problem>,
) -> Option<ArenaRules<G>> {
    let game = G::register(&mut builder);
    bind_unbound(builder.definitions_mut());
    let (settings, definitions) = (&tables.arena, builder.definitions());
    check_names(settings, definitions, problems);
    check_inputs(definitions, builder.plays_under(), problems);
    let round_ticks =
        round_ticks(settings, definitions.game.tick_rate).map_err(|why| problems.push(why));
    let bound = bindings(definitions, builder.plays_under());
    let mut hashed = tables.clone();
    if builder.plays_under().has(Fix::CompiledRulesId) {
        // The attribute that it resolves to, or no name for none.
        let life = settings.life.as_deref().unwrap_or(USUAL_LIFE);
        let exists = definitions.attributes.values().any(|set| set.contains_key(life));
        hashed.arena.life = Some(if exists { life.into() } else { String::new() });
    } else {
        problems.extend(twin_of_life(settings, definitions));
    }
    builder.include("arena", &hashed);
    let rules = build(builder, problems)?;

    let mut players = rules.players().to_vec();
    if players.is_empty() {
        players = rules.templates().chain(rules.templates()).take(2).collect();
    }
    let resolve = |template| {
        let bits = bound.get(rules.template_name(template)).into_iter().flatten();
        bits.filter_map(|(&bit, name)| Some((bit, rules.ability(name)?))).collect()
    };
    Some(ArenaRules(Arc::new(Compiled {
        game,
        players,
        enemies: settings.enemies.iter().filter_map(|name| rules.template(name)).collect(),
        life: rules.attribute(settings.life.as_deref().unwrap_or(USUAL_LIFE)),
        round_ticks: round_ticks.ok()?,
        is_sandbox: rules.players().is_empty(),
        bindings: rules.templates().map(resolve).collect(),
        rules,
    })))
}

fn check_names(settings: &ArenaSettings, definitions: &Definitions, problems: &mut Vec<Problem>) {
    let mut check = |path: Vec<Segment>, kind: &str, name: &str, known: Vec<&str>| {
        if !known.contains(&name) {
            let mut problem = Problem::error(path, format!("unknown {kind} `{name}`"));
            problem.nearest = nearest(name, known).map(Into::into);
            problems.push(problem);
        }
    };
    let most = usize::from(Player::MAX_COUNT);
    for (index, name) in settings.enemies.iter().enumerate().take(most) {
        let known = definitions.actor.keys().map(String::as_str).collect();
        check(vec!["arena".into(), "enemies".into(), index.into()], "actor template", name, known);
    }
    if let Some(name) = &settings.life {
        let known = definitions.attributes.values().flat_map(BTreeMap::keys).map(String::as_str);
        check(vec!["arena".into(), "life".into()], "attribute", name, known.collect());
    }
    if settings.enemies.len() > most {
        let cause = format!("this is past the limit of {most} enemies");
        problems.push(Problem::error(["arena", "enemies"], cause));
    }
}

/// Reports the inputs that the ability system has and that the arena uses for something else.
fn check_inputs(definitions: &Definitions, behaviour: Behaviour, problems: &mut Vec<Problem>) {
    // Content without players may be meant for another game, which has its own input.
    let refuses = behaviour.has(Fix::ArenaInputsInRange) && !definitions.game.players.is_empty();
    let mut check = |input: Option<u8>, mut path: Vec<Segment>| {
        let Some(bit) = input.filter(|bit| (ABILITY_BITS..64).contains(bit)) else { return };
        let cause = format!(
            "no player can press input {bit}: in the arena, abilities have bits 0 to {}, and the \
             rest aim and confirm; choose a lower bit",
            ABILITY_BITS - 1
        );
        path.push("input".into());
        problems.push(if refuses {
            Problem::error(path, cause)
        } else {
            Problem::warning(path, cause)
        });
    };
    for (name, ability) in &definitions.ability {
        check(ability.input, vec!["ability".into(), name.as_str().into()]);
    }
    let own = definitions
        .actor
        .iter()
        .map(|(name, actor)| (["actor", name, "abilities"], &actor.abilities));
    let granted = definitions
        .effect
        .iter()
        .map(|(name, effect)| (["effect", name, "granted_abilities"], &effect.granted_abilities));
    for (list, grants) in own.chain(granted) {
        for (index, grant) in grants.iter().enumerate() {
            check(grant.input, list.into_iter().map(Segment::from).chain([index.into()]).collect());
        }
    }
}

/// A warning if an attribute would be the life but for its case, which this rules id ignores.
fn twin_of_life(settings: &ArenaSettings, definitions: &Definitions) -> Option<Problem> {
    let is_twin = |name: &&String| *name != USUAL_LIFE && name.eq_ignore_ascii_case(USUAL_LIFE);
    let mut sets = definitions.attributes.iter().filter(|_| settings.life.is_none());
    let (set, name) = sets.find_map(|(set, all)| Some((set, all.keys().find(is_twin)?)))?;
    let cause = format!(
        "under behaviour 1 the rules id cannot tell `{name}` from `{USUAL_LIFE}`, so content in \
         which it knocks actors out has the same id; set `[arena] life`, or move to behaviour 2"
    );
    let mut problem = Problem::warning(["attributes", set, name], cause);
    problem.in_key = true;
    Some(problem)
}

fn round_ticks(settings: &ArenaSettings, tick_rate: u32) -> Result<u32, Problem> {
    let error = |cause: String| Problem::error(["arena", "time_limit"], cause);
    let ticks = settings.time_limit.constant(tick_rate).map_err(|why| error(why.message))?;
    let ticks = u32::try_from(ticks.round().to_i32()).ok();
    ticks
        .filter(|ticks| (1..=tick_rate.saturating_mul(24 * 60 * 60)).contains(ticks))
        .ok_or_else(|| error("a time limit is from one tick to 24 hours".into()))
}

/// Where a template binds no input at all, gives bits in order to its abilities that nothing
/// else starts, so that any content can be played.
fn bind_unbound(definitions: &mut Definitions) {
    let Definitions { actor, ability, .. } = definitions;
    let is_bound = |grant: &Grant| {
        grant.input.is_some() || ability.get(&grant.ability).is_some_and(|one| one.input.is_some())
    };
    let is_idle = |grant: &&mut Grant| {
        let ability = ability.get(&grant.ability);
        !grant.start && ability.is_some_and(|one| !one.start_on_grant && one.triggers.is_empty())
    };
    for template in actor.values_mut().filter(|one| !one.abilities.iter().any(is_bound)) {
        for (grant, bit) in template.abilities.iter_mut().filter(is_idle).zip(0..ABILITY_BITS) {
            grant.input = Some(bit);
        }
    }
}

/// For each template, an ability on each bit: its own, or else one that some effect grants.
fn bindings(
    definitions: &Definitions,
    behaviour: Behaviour,
) -> BTreeMap<String, BTreeMap<u8, String>> {
    let binding = |grant: &Grant| {
        let bit = grant.input.or(definitions.ability.get(&grant.ability)?.input)?;
        (bit < ABILITY_BITS).then(|| (bit, grant.ability.clone()))
    };
    let mut effects: Vec<_> = definitions.effect.iter().collect();
    if behaviour.has(Fix::CompiledRulesId) {
        // The last one wins, and the id ignores the case of their names.
        effects.sort_by_cached_key(|(name, _)| name.to_ascii_lowercase());
    }
    let grants =
        effects.into_iter().map(|(_, effect)| effect).flat_map(|effect| &effect.granted_abilities);
    let granted: BTreeMap<_, _> = grants.filter_map(binding).collect();
    let templates = definitions.actor.iter().map(|(name, template)| {
        let own = template.abilities.iter().rev().filter_map(binding);
        (name.clone(), granted.clone().into_iter().chain(own).collect())
    });
    templates.collect()
}
