//! `extends`: a character takes all that it leaves out from another, under its own name.

use std::collections::BTreeMap;

use hitstop_core::def::{Formula, Step};
use hitstop_core::{Problem, nearest};

use super::MAX_MOVES;
use super::uses::each_step_mut;
use crate::def::{Character, Move, Reaction, Tables};

const MAX_GENERATIONS: usize = 16;

/// The formulas among the keys of a hit, which a move, its `hits` and a reaction all have.
macro_rules! hit_formulas {
    ($keys:ident) => {
        [&mut $keys.launch, &mut $keys.wall_bounce, &mut $keys.ground_bounce]
            .into_iter()
            .flatten()
            .flat_map(|velocity| velocity.written.formulas.values_mut())
            .chain($keys.written.formulas.values_mut())
    };
}

/// By name, those that a character or a body descends from, the nearest first.
pub(super) type Ancestry = BTreeMap<String, Vec<String>>;

/// Fills in what each character and body inherits, and leaves no `extends`.
pub(super) fn resolve(tables: &mut Tables, most: usize, problems: &mut Vec<Problem>) -> Ancestry {
    let mut ancestry = Ancestry::new();
    for (key, table) in [("character", &mut tables.character), ("body", &mut tables.body)] {
        let heirs = table.iter().take(most).filter(|(_, own)| own.extends.is_some());
        let lines = heirs.map(|(name, _)| (name.clone(), ancestors(key, table, name)));
        let mut lines: Vec<_> = lines
            .filter_map(|(name, line)| Some((name, line.map_err(|why| problems.push(*why)).ok()?)))
            .collect();
        lines.sort_by_key(|(_, line)| line.len());
        for (name, line) in lines {
            let parent = table[&line[0]].clone();
            table.entry(name.clone()).and_modify(|heir| inherit(heir, &name, parent, &line[0]));
            ancestry.insert(name, line);
        }
        table.values_mut().for_each(|own| own.extends = None);
    }
    // What flies does not fall, unless it says so.
    for body in tables.body.values_mut().filter(|body| body.projectile) {
        if !body.written.has("gravity") && body.gravity == Character::new().gravity {
            body.gravity = 0.into();
        }
    }
    ancestry
}

fn ancestors(
    key: &str,
    table: &BTreeMap<String, Character>,
    name: &str,
) -> Result<Vec<String>, Box<Problem>> {
    let error = |message: String| Box::new(Problem::error([key, name, "extends"], message));
    let (mut line, mut next) = (Vec::new(), table[name].extends.as_ref());
    while let Some(parent) = next {
        match table.get(parent) {
            None if line.is_empty() => {
                let mut problem = error(format!("unknown {key} `{}`", parent.escape_debug()));
                problem.nearest = nearest(parent, table.keys().map(String::as_str)).map(Into::into);
                return Err(problem);
            }
            // The one that names it has the error.
            None => break,
            Some(_) if parent == name || line.contains(parent) => {
                return Err(error(format!("this leads round in a circle, to `{parent}` again")));
            }
            Some(_) if line.len() == MAX_GENERATIONS => {
                let mut problem =
                    error(format!("this is past the limit of {MAX_GENERATIONS} ancestors"));
                problem.past_limit = true;
                return Err(problem);
            }
            Some(found) => next = found.extends.as_ref(),
        }
        line.push(parent.clone());
    }
    Ok(line)
}

fn inherit(heir: &mut Character, name: &str, mut parent: Character, parent_name: &str) {
    let mut moves = std::mem::take(&mut parent.r#move);
    let renames: Vec<_> = (moves.keys().take(MAX_MOVES))
        .map(|own| [parent_name, name].map(|owner| format!("{owner}.{own}")))
        .collect();
    moves.values_mut().take(MAX_MOVES).for_each(|own| rename(own, &renames));
    rename_reactions(&mut parent.reactions, &renames);
    for (own, inherited) in moves.into_iter().take(MAX_MOVES + 1) {
        heir.r#move.entry(own).and_modify(|own| own.inherit(&inherited)).or_insert(inherited);
    }
    for (attribute, value) in std::mem::take(&mut parent.initial) {
        heir.initial.entry(attribute).or_insert(value);
    }
    let own = (std::mem::take(&mut heir.r#move), std::mem::take(&mut heir.initial));
    heir.inherit(&parent);
    (heir.r#move, heir.initial) = own;
}

/// Makes an inherited move start and test the heir's moves where it did the parent's.
fn rename(of: &mut Move, renames: &[[String; 2]]) {
    let mut in_step = |step: &mut Step| {
        if let Some([_, new]) = renames.iter().find(|[old, _]| step.activate.as_ref() == Some(old))
        {
            step.activate = Some(new.clone());
        }
        let Step { when, level, stacks, magnitude, times, until, assign, set, with, .. } = step;
        rename_in([when, level, stacks, magnitude, times, until].into_iter().flatten(), renames);
        rename_in([assign, set, with].into_iter().flat_map(|it| it.values_mut()), renames);
    };
    of.notifies.iter_mut().for_each(|notify| each_step_mut(&mut notify.steps, &mut in_step));
    each_step_mut(&mut of.on_end, &mut in_step);
    rename_in(of.condition.iter_mut().chain(of.set.values_mut()), renames);
    rename_in(of.hold.iter_mut().flat_map(|hold| &mut hold.r#while), renames);
    rename_in(of.r#loop.iter_mut().flat_map(|own| &mut own.r#while), renames);
    rename_in(hit_formulas!(of), renames);
    rename_reactions(&mut of.reactions, renames);
    for hit in &mut of.hits {
        rename_in(hit_formulas!(hit), renames);
        rename_reactions(hit.reactions.as_deref_mut().unwrap_or_default(), renames);
    }
}

fn rename_reactions(reactions: &mut [Reaction], renames: &[[String; 2]]) {
    for reaction in reactions {
        rename_in(hit_formulas!(reaction).chain(&mut reaction.when), renames);
    }
}

fn rename_in<'a>(formulas: impl IntoIterator<Item = &'a mut Formula>, renames: &[[String; 2]]) {
    formulas.into_iter().for_each(|it| *it = renamed_tests(it.text(), renames).into());
}

/// Renames the ability in each `active(self, ...)` and `active(source, ...)`.
fn renamed_tests(text: &str, renames: &[[String; 2]]) -> String {
    let rename = |part: &str| {
        let (before, ability) = part.rsplit_once(',')?;
        let (function, who) = before.rsplit_once('(')?;
        let [_, new] = renames.iter().find(|[old, _]| old == ability.trim().trim_matches('\''))?;
        (function.trim_end().ends_with("active") && ["self", "source"].contains(&who.trim()))
            .then(|| format!("{before}, '{new}'"))
    };
    let parts = text.split(')').map(|part| rename(part).unwrap_or_else(|| part.to_owned()));
    parts.collect::<Vec<_>>().join(")")
}
