//! Which values can depend on which: indexes for the engine, and the search for loops.

use std::collections::{BTreeMap, BTreeSet};

use super::declare::at;
use crate::AttributeId;
use crate::def::Definitions;
use crate::formula::{LiveRead, Part, Read, Who};
use crate::rules::tables::{Duration, Effect, Followed, HeldSummary, Modifier, Tables};
use crate::rules::{Report, Segment};

type Node = (AttributeId, Part);
/// The second node is computed from the first.
type Edge = (Node, Node);

pub(super) fn link(definitions: &Definitions, tables: &mut Tables, report: &mut Report) {
    index(tables);
    let bounds = bound_edges(tables);
    let order = sorted(&bounds);
    if let Some(&(attribute, _)) = looping(&bounds).first() {
        let name = tables.names.attributes.name(attribute.index());
        let set = definitions.attributes.iter().find(|(_, set)| set.contains_key(name));
        let message = format!("dependency loop: `{name}` is bounded, in the end, by itself");
        at(report, ["attributes", set.map_or("", |(set, _)| set), name]).error(message).in_key =
            true;
        return;
    }
    let bounded = |&(id, part): &Node| {
        let attribute = &tables.attributes[id.index()];
        (part == Part::Base && (attribute.min.is_some() || attribute.max.is_some())).then_some(id)
    };
    let order: Vec<_> = order.iter().filter_map(bounded).collect();
    for template in &mut tables.templates {
        let has = |id: &AttributeId| template.attributes.binary_search(id).is_ok();
        template.clamp_order = order.iter().copied().filter(has).collect();
    }

    let live = tables.effects.iter().flat_map(|effect| reads(effect).flat_map(edges));
    let suspects = looping(&bounds.iter().copied().chain(live).collect());
    for (id, effect) in tables.effects.iter().enumerate() {
        if !report.is_full() {
            report_loop(tables, (id, effect), &bounds, &suspects, report);
        }
    }
    for (attribute, _) in suspects {
        tables.attributes[attribute.index()].unpredictable = true;
    }
}

/// Fills in what the engine needs in order to skip work.
fn index(tables: &mut Tables) {
    tables.held_summaries = tables.effects.iter().map(HeldSummary::of).collect();
    let Tables { attributes, effects, abilities, uses, .. } = tables;
    for id in 0..attributes.len() {
        attributes[id].unpredictable |= attributes[id].hooks.is_some();
        for bound in attributes[id].bounding_attributes().collect::<BTreeSet<_>>() {
            attributes[bound.index()].bounds.push(AttributeId(id as u16));
        }
    }
    uses.tag_triggers = abilities.iter().any(|ability| !ability.tag_triggers.is_empty());
    for effect in effects {
        effect.has_checks = !effect.requires.is_empty()
            || !effect.source_requires.is_empty()
            || effect.removed_when.is_some()
            || effect.live_tests.is_some()
            || effect.condition.is_some()
            || effect.chance.is_some()
            || effect.stacking.is_some();
        uses.immunity |= effect.immunity.is_some();
        let followed = followed_by_tests(effect);
        uses.live_tests.as_target |= followed.as_target;
        uses.live_tests.as_source |= followed.as_source;
        uses.retests |=
            !effect.ongoing.is_empty() || effect.removed_when.is_some() || followed.at_all();
        uses.granted_attributes |= !effect.granted_attributes.is_empty();
        uses.lasting_cues |= !effect.is_instant() && !effect.cues.is_empty();
        uses.stack_ends |= effect.has_stack_ends();
        for modifier in &effect.held {
            let attribute = &mut attributes[modifier.attribute.index()];
            if attribute.is_meta() {
                continue;
            }
            attribute.channels |= 1 << modifier.channel;
            attribute.has_complex_sum |= attribute.channels.count_ones() > 1
                || attribute.strongest_only
                || modifier.group.is_some()
                || modifier.magnitude.constant().is_none();
            if let Some(group) = modifier.group
                && let Err(place) = attribute.groups.binary_search(&group)
            {
                attribute.groups.insert(place, group);
            }
            attribute.unpredictable |= modifier.magnitude.calls_game;
            if !effect.held_attributes.contains(&modifier.attribute) {
                effect.held_attributes.push(modifier.attribute);
            }
            for live in &modifier.magnitude.reads {
                effect.follows = true;
                uses.live_cues |= effect.cues.iter().any(|cue| cue.updates);
                let followed = match live.read {
                    Read::Current(id) | Read::Base(id) | Read::Bonus(id) => {
                        &mut attributes[id.index()].followed
                    }
                    _ => &mut uses.presence,
                };
                followed.as_source |= live.who == Who::SOURCE;
                followed.as_target |= live.who == Who::TARGET;
            }
        }
    }
}

/// Whose changes an effect's live tests and live duration must follow.
fn followed_by_tests(effect: &Effect) -> Followed {
    let tests = effect.live_tests.as_deref();
    let duration = match &effect.duration {
        Duration::Ticks(ticks) if effect.live_duration => Some(ticks),
        _ => None,
    };
    let formulas =
        tests.into_iter().flat_map(|tests| tests.ongoing_if.iter().chain(&tests.removed_if));
    let mut reads = formulas.chain(duration).flat_map(|formula| &formula.reads);
    Followed {
        as_target: tests.is_some() || duration.is_some(),
        as_source: reads.any(|live| live.who == Who::SOURCE)
            || tests.is_some_and(|tests| {
                !tests.source_ongoing.is_empty() || tests.source_removed_when.is_some()
            }),
    }
}

fn bound_edges(tables: &Tables) -> BTreeSet<Edge> {
    let mut edges = BTreeSet::new();
    for (attribute, id) in tables.attributes.iter().zip((0..).map(AttributeId)) {
        edges.insert(((id, Part::Base), (id, Part::Current)));
        edges.extend(
            attribute.bounding_attributes().map(|bound| ((bound, Part::Current), (id, Part::Base))),
        );
    }
    edges
}

fn reads(effect: &Effect) -> impl Iterator<Item = (&Modifier, &LiveRead)> {
    let counted =
        effect.held.iter().filter(|held| effect.held_attributes.contains(&held.attribute));
    counted.flat_map(|modifier| modifier.magnitude.reads.iter().map(move |read| (modifier, read)))
}

fn edges((modifier, live): (&Modifier, &LiveRead)) -> Option<Edge> {
    Some((Part::read_by(live.read)?, (modifier.attribute, Part::Current)))
}

/// An error if the effect's reads of its target close a loop by themselves; a warning if other
/// effects, or a source that is also the target, could.
fn report_loop(
    tables: &Tables,
    (id, effect): (usize, &Effect),
    bounds: &BTreeSet<Edge>,
    suspects: &BTreeSet<Node>,
    report: &mut Report,
) {
    let within =
        |nodes: &BTreeSet<Node>, (from, to): &Edge| nodes.contains(from) && nodes.contains(to);
    let possible: Vec<_> =
        reads(effect).filter(|&read| edges(read).is_some_and(|e| within(suspects, &e))).collect();
    let Some(&first) = possible.first() else { return };
    let sure = || {
        possible
            .iter()
            .copied()
            .filter(|(modifier, live)| live.who == Who::TARGET && modifier.gate == 0)
    };
    let certain = looping(&reachable(sure().filter_map(edges).collect(), bounds));
    let culprit = sure().find(|&read| edges(read).is_some_and(|edge| within(&certain, &edge)));

    let (modifier, live) = culprit.unwrap_or(first);
    at(report, ["effect", tables.names.effects.name(id), "modifiers"]);
    report.path.extend([Segment::Index(modifier.listed.into()), "magnitude".into()]);
    let name = tables.names.attributes.name(modifier.attribute.index());
    let remedy = "read `base(...)` or `snapshot(...)` instead";
    match culprit {
        Some(_) => {
            let message =
                format!("dependency loop: `{name}` would be computed from itself; {remedy}");
            report.error(message).span = Some(live.span.clone());
        }
        None => report.warn(format!(
            "a dependency loop can form in play, where `{name}` is computed from itself; {remedy}"
        )),
    }
}

/// `edges`, with those of `others` that lead on from them.
fn reachable(mut edges: BTreeSet<Edge>, others: &BTreeSet<Edge>) -> BTreeSet<Edge> {
    let mut open: Vec<_> = edges.iter().map(|&(_, to)| to).collect();
    while let Some(node) = open.pop() {
        open.extend(leaving(others, node).filter(|&to| edges.insert((node, to))));
    }
    edges
}

fn leaving(edges: &BTreeSet<Edge>, node: Node) -> impl Iterator<Item = Node> {
    let first = (node, (AttributeId(0), Part::Base));
    edges.range(first..).take_while(move |(from, _)| *from == node).map(|&(_, to)| to)
}

/// The nodes that no loop leads to, each after those that it is computed from.
fn sorted(edges: &BTreeSet<Edge>) -> Vec<Node> {
    let mut waiting: BTreeMap<Node, u32> = edges.iter().map(|&(from, _)| (from, 0)).collect();
    edges.iter().for_each(|&(_, to)| *waiting.entry(to).or_default() += 1);
    let mut order: Vec<_> =
        waiting.iter().filter(|&(_, &count)| count == 0).map(|(&node, _)| node).collect();
    let mut next = 0;
    while let Some(&node) = order.get(next) {
        next += 1;
        for to in leaving(edges, node) {
            let count = waiting.entry(to).or_default();
            *count -= 1;
            order.extend((*count == 0).then_some(to));
        }
    }
    order
}

/// The nodes that are on a loop, or between two.
fn looping(edges: &BTreeSet<Edge>) -> BTreeSet<Node> {
    let mut nodes: BTreeSet<_> = edges.iter().map(|&(from, _)| from).collect();
    let reversed = edges.iter().map(|&(from, to)| (to, from)).collect();
    for node in sorted(edges).into_iter().chain(sorted(&reversed)) {
        nodes.remove(&node);
    }
    nodes
}
