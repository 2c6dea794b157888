//! From checked tables to a [`Kit`].

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use hitstop_core::{EffectId, Problem, Rules, RulesBuilder};

use super::check::{check, is_warning};
use super::declare::{ability_name, declare, relocate};
use super::{Character, Compiled, Hit, Ids, Kit, Move};
use crate::boxes::HALF;
use crate::def::{self, Area, Tables};
use crate::input::Command;
use crate::state::MAX_PROJECTILES;

pub(crate) fn compile(
    mut builder: RulesBuilder,
    tables: Tables,
    problems: &mut Vec<Problem>,
) -> Option<Kit> {
    declare(&tables, builder.definitions_mut(), problems);
    check(&tables, builder.definitions(), problems);
    builder.include("fighter", &tables);
    let (body, round) = (builder.actor_data("body"), builder.world_data("round"));
    let projectiles = builder.pool("projectile", MAX_PROJECTILES as u16);

    let own = problems.len();
    let rules = hitstop_content::build(builder, problems);
    problems[own..].iter_mut().for_each(|problem| relocate(&tables, problem));
    let rules = rules.filter(|_| problems.iter().all(is_warning))?;

    // Every name below has been checked, so nothing is missing.
    let Tables { fighter: settings, character } = tables;
    let compile = |(name, from)| Character::new(&rules, &settings.buttons, name, from);
    let characters = sorted(character).into_iter().map(compile).collect::<Option<_>>()?;
    let ids = Ids::new(&rules)?;
    Some(Kit(Arc::new(Compiled { rules, settings, characters, ids, body, round, projectiles })))
}

/// The rules id ignores letter case, so the order that numbers things must too.
fn sorted<T>(table: BTreeMap<String, T>) -> Vec<(String, T)> {
    let mut entries: Vec<_> = table.into_iter().collect();
    entries.sort_by_cached_key(|(name, _)| name.to_ascii_lowercase());
    entries
}

impl Character {
    fn new(
        rules: &Rules,
        buttons: &[String],
        name: String,
        mut def: def::Character,
    ) -> Option<Self> {
        let all = sorted(std::mem::take(&mut def.r#move));
        let targets = |cancel: &def::Cancel| {
            let follows = |(name, other): &(String, def::Move)| {
                let words = [name.as_str(), other.kind.word()];
                cancel
                    .into
                    .iter()
                    .any(|into| words.iter().any(|word| word.eq_ignore_ascii_case(into)))
            };
            all.iter().rev().fold(0, |bits, entry| bits << 1 | u128::from(follows(entry)))
        };
        let compile = |(number, (own, from)): (u16, &(String, def::Move))| {
            Some(Move {
                name: own.clone(),
                def: from.clone(),
                number,
                ability: rules.ability(&ability_name(&name, own))?,
                command: Command::parse(&from.input, buttons).ok()?,
                hits: hits(rules, from),
                shot: from.projectile.as_ref().map(|projectile| {
                    let effect = projectile.effect.as_ref().and_then(|name| rules.effect(name));
                    (hit(rules, from, &def::Hit::new(), &projectile.hitbox), effect)
                }),
                cancel_targets: from.cancel.iter().map(targets).collect(),
            })
        };
        let moves = (1..).zip(&all).map(compile).collect::<Option<Vec<_>>>()?;
        let mut by_priority: Vec<_> = (0..moves.len()).collect();
        by_priority.sort_by_key(|&place| {
            Reverse((moves[place].def.priority, moves[place].command.difficulty()))
        });
        Some(Self {
            template: rules.template(&name)?,
            half_width: def.width * HALF,
            heard_edges: moves.iter().fold(0, |edges, each| edges | each.command.edges()),
            name,
            def,
            moves,
            by_priority,
        })
    }
}

fn hits(rules: &Rules, from: &def::Move) -> Vec<Hit> {
    let only = [def::Hit::new()];
    let each = if from.hits.is_empty() { &only[..] } else { &from.hits };
    let compile = |own: &def::Hit| {
        let area = own.hitbox.as_ref().or(from.hitbox.as_ref()).or(from.throwbox.as_ref())?;
        Some(hit(rules, from, own, area))
    };
    each.iter().filter_map(compile).collect()
}

fn hit(rules: &Rules, from: &def::Move, own: &def::Hit, area: &Area) -> Hit {
    let effects = |names: &[String]| -> Vec<EffectId> {
        names.iter().filter_map(|name| rules.effect(name)).collect()
    };
    Hit {
        frames: own.frames.unwrap_or([from.startup, from.last_active()]),
        area: area.clone(),
        damage: own.damage.unwrap_or(from.damage),
        chip: own.chip.unwrap_or(from.chip),
        hitstun: own.hitstun.unwrap_or(from.hitstun),
        blockstun: own.blockstun.unwrap_or(from.blockstun),
        hitstop: own.hitstop.unwrap_or(from.hitstop),
        guard: own.guard.unwrap_or(from.guard),
        pushback: own.pushback.unwrap_or(from.pushback),
        launch: own.launch.clone().or_else(|| from.launch.clone()),
        knockdown: own.knockdown.unwrap_or(from.knockdown),
        on_hit: effects(own.on_hit.as_ref().unwrap_or(&from.on_hit)),
        on_block: effects(own.on_block.as_ref().unwrap_or(&from.on_block)),
    }
}
