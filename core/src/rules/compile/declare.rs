//! The first pass: which names exist, and whether the content is within its limits.

use std::collections::BTreeMap;

use crate::def::{Capacity, Definitions};
use crate::names::{Row, Rows, TableNotes};
use crate::rules::{NameList, Names, Report, Segment};
use crate::{Behaviour, Fix, Tags};

const MAX_DEFINITIONS: usize = 65_000;
const MAX_ATTRIBUTES: usize = 2048;
const MAX_TEMPLATES: usize = 2048;
const MAX_CALLER_VALUES: usize = 256;
const MAX_VARIABLES: usize = 255;
const MAX_LIST: usize = 4096;
const MAX_NAME_BYTES: usize = 256;

/// `None` if there is too much to go on with.
pub(super) fn names(
    from: &Definitions,
    behaviour: Behaviour,
    calculators: NameList,
    notes: &TableNotes,
    report: &mut Report,
) -> Option<Names> {
    let attributes: Vec<_> = from.attributes.values().flat_map(BTreeMap::keys).collect();
    let most_columns = from.row.values().map(BTreeMap::len).max().unwrap_or(0);
    let sizes = [
        ("attributes", "attributes", attributes.len(), MAX_ATTRIBUTES),
        ("actor", "actor templates", from.actor.len(), MAX_TEMPLATES),
        ("effect", "effects", from.effect.len(), MAX_DEFINITIONS),
        ("ability", "abilities", from.ability.len(), MAX_DEFINITIONS),
        ("curve", "curves", from.curve.len(), MAX_DEFINITIONS),
        ("row", "data-table rows", from.row.len(), MAX_DEFINITIONS),
        ("row", "columns", most_columns, MAX_DEFINITIONS),
    ];
    for (key, what, count, most) in sizes {
        at(report, [key]).limit(what, count, most);
    }
    if report.has_errors() {
        return None;
    }

    if !(1..=1000).contains(&from.game.tick_rate) {
        at(report, ["game", "tick_rate"]).error("the tick rate must be from 1 to 1000");
    }
    if from.game.behaviour.is_some_and(|number| Behaviour::new(number).is_none()) {
        let (first, latest) = (Behaviour::FIRST, Behaviour::LATEST);
        at(report, ["game", "behaviour"])
            .error(format!("this build plays behaviour versions {first} to {latest}"));
    }
    distinct(at(report, ["attributes"]), from.attributes.keys());
    let curves = distinct(at(report, ["curve"]), from.curve.keys());
    let alias = |(alias, name): &(String, String)| {
        Some((alias.to_ascii_lowercase(), curves.get_any_case(name)?))
    };
    let names = Names {
        behaviour,
        tick_rate: from.game.tick_rate.clamp(1, 1000),
        capacity: capacities(&from.game.capacity, behaviour, report),
        tags: tags(from, report)?,
        attributes: attribute_names(from, report),
        templates: distinct(at(report, ["actor"]), from.actor.keys()),
        effects: distinct(at(report, ["effect"]), from.effect.keys()),
        abilities: distinct(at(report, ["ability"]), from.ability.keys()),
        curve_aliases: notes.curve_aliases.iter().filter_map(alias).collect(),
        curves,
        rows: rows(from, notes, report),
        calculators,
        functions: BTreeMap::new(),
    };
    report.path.clear();
    Some(names)
}

/// Sorts the keys of the table at the report's path, and refuses those that are unfit as names.
pub(super) fn distinct<'a>(
    report: &mut Report,
    names: impl IntoIterator<Item = &'a String>,
) -> NameList {
    let list = NameList::new(names);
    let mut before = None;
    for name in list.iter() {
        if let Some(flaw) = flaw(name, before.replace(name)).filter(|_| !report.is_full()) {
            report.path.push(name.into());
            report.error(flaw).in_key = true;
            report.path.pop();
        }
    }
    list
}

fn flaw(name: &str, before: Option<&str>) -> Option<String> {
    if name.is_empty() || name.len() > MAX_NAME_BYTES || name.contains(char::is_control) {
        return Some(format!("a name has 1 to {MAX_NAME_BYTES} bytes and no control characters"));
    }
    let twin = before.filter(|before| before.eq_ignore_ascii_case(name))?;
    Some(format!("`{name}` differs from `{twin}` only in case; rename one of them"))
}

pub(super) fn at<'r, 'k>(
    report: &'r mut Report,
    path: impl IntoIterator<Item = &'k str>,
) -> &'r mut Report {
    report.path = path.into_iter().map(Segment::from).collect();
    report
}

/// Refuses the capacities that are too large, and gives those that the compiler goes by within bounds.
fn capacities(capacity: &Capacity, behaviour: Behaviour, report: &mut Report) -> Capacity {
    if !behaviour.has(Fix::BranchTargets) && capacity.targets != Capacity::default().targets {
        at(report, ["game", "capacity", "targets"])
            .error("`targets` needs behaviour 2; under behaviour 1 a search keeps 16");
    }
    let limits = [
        ("actors", capacity.actors, 1_000_000),
        ("instances", capacity.instances, 1024),
        ("stacks", capacity.stacks, 1024),
        ("abilities", capacity.abilities, 1024),
        ("running", capacity.running, 1024),
        ("tasks", capacity.tasks, 1024),
        ("cues", capacity.cues, 1024),
        ("targets", capacity.targets, 65_536),
        ("caller_values", capacity.caller_values, MAX_CALLER_VALUES),
        ("variables", capacity.variables, MAX_VARIABLES),
        ("list", capacity.list, MAX_LIST),
        ("tags", capacity.tags, Tags::MAX_COUNT),
        ("budget", capacity.budget, 1_000_000),
    ];
    for (key, size, most) in limits {
        at(report, ["game", "capacity", key]).limit(
            &format!("as the `{key}` capacity"),
            size as usize,
            most,
        );
    }
    Capacity {
        caller_values: capacity.caller_values.min(MAX_CALLER_VALUES as u32),
        variables: capacity.variables.min(MAX_VARIABLES as u32),
        list: capacity.list.min(MAX_LIST as u32),
        ..capacity.clone()
    }
}

fn tags(from: &Definitions, report: &mut Report) -> Option<Tags> {
    let mut good = Vec::new();
    for (index, name) in from.tags.iter().enumerate() {
        match Tags::check_name(name) {
            Ok(()) => good.push(name),
            Err(_) if report.is_full() => {}
            Err(error) => {
                report.path = vec!["tags".into(), index.into()];
                report.error(error.to_string());
            }
        }
    }
    let report = at(report, ["tags"]);
    let tags =
        Tags::new(good).map_err(|error| report.error(error.to_string()).past_limit = true).ok()?;
    let most = from.game.capacity.tags as usize;
    report.limit("tags (see `[game.capacity] tags`)", tags.iter().len(), most);
    Some(tags)
}

fn attribute_names(from: &Definitions, report: &mut Report) -> NameList {
    let mut homes = BTreeMap::new();
    for (set, attributes) in &from.attributes {
        distinct(at(report, ["attributes", set]), attributes.keys());
        for name in attributes.keys() {
            let &mut (home, _) = homes.entry(name.to_ascii_lowercase()).or_insert((set, name));
            if home != set {
                let message =
                    format!("the set `{}` has this attribute already", home.escape_debug());
                at(report, ["attributes", set, name]).error(message).in_key = true;
            }
        }
    }
    NameList::new(homes.into_values().map(|(_, name)| name))
}

fn rows(from: &Definitions, notes: &TableNotes, report: &mut Report) -> Rows {
    let mut rows = Rows::default();
    for name in distinct(at(report, ["row"]), from.row.keys()).iter() {
        let cells = &from.row[name];
        let columns = distinct(at(report, ["row", name]), cells.keys());
        let cells = columns.iter().map(|column| cells[column]).collect();
        rows.entry(name, || Row { columns, cells, ..Row::default() });
    }
    for (name, column, why) in &notes.unreadable {
        let row = rows.entry(name, Row::default);
        if row.get(column).is_none() {
            row.unreadable.insert(column.to_ascii_lowercase(), why.clone());
        }
    }
    for (alias, name, columns) in &notes.row_aliases {
        if let Some(part) = rows.get(name).map(|row| row.only(columns)) {
            rows.entry(alias, || part);
        }
    }
    rows
}
