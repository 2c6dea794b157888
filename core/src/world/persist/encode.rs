//! The world's canonical encoding. `decode` reads it back, section by section.

use std::fmt;

use bytemuck::bytes_of;

use crate::codec::{Piece, Sparse};
use crate::rules::Tables;
use crate::rules::extensions::Kind;
use crate::serial::Serial;
use crate::world::state::actor::{ActorRef, details_of, stack_ends_of};
use crate::world::state::game_data::game_records;
use crate::world::state::records::{Grant, Head, Instance, ManualCue, Run, Task};
use crate::world::state::variables::variables;
use crate::{AbilityId, Encoder, Snapshot, World};

/// How many attributes share one mask of which current values differ from their base.
pub(super) const MASK_WIDTH: usize = 56;

/// The optional parts of an actor, in order. A mask says which are there, so a later part leaves
/// earlier encodings as they were.
#[derive(Clone, Copy)]
pub(super) enum Section {
    LooseTags,
    Instances,
    Grants,
    Runs,
    Tasks,
    Records,
    Details,
    Variables,
    Cues,
    Targets,
    Spilled,
}

impl World {
    /// Writes all of a snapshot's state, for [`Simulation::encode`](crate::Simulation::encode).
    pub fn encode(&self, snapshot: &Snapshot, out: &mut Encoder) {
        let rules = self.tables();
        out.field("tick", &snapshot.tick);
        out.field("seed", &snapshot.seed);
        out.field("actors spawned", &snapshot.actors.spawned());
        let kinds = &rules.extensions.layout.world;
        match &snapshot.data[..] {
            [] => encode_data(kinds, &vec![0; self.data.len()], out),
            words => encode_data(kinds, words, out),
        }
        let actors = &snapshot.actors;
        out.shape("actors", actors.len() as u64);
        let Some(saved) = &actors.read() else { return };
        let data = &rules.extensions.layout.actor;
        out.parts(actors.numbering(), actors.parts(), |index, piece, out| {
            let name =
                fmt::from_fn(move |f| write!(f, "{}", label(rules, saved.actor(index).head)));
            out.group(name, |out| match piece {
                Piece::Front => encode_front(rules, saved.actor(index), out),
                Piece::Inset => encode_data(data, saved.data(index), out),
                Piece::Back => encode_sections(rules, saved.actor(index), out),
            });
        });
    }
}

/// What reports call an actor.
pub(crate) fn label<'a>(rules: &'a Tables, head: &'a Head) -> impl fmt::Display {
    fmt::from_fn(move |f| match head.player {
        0 => write!(f, "{} {}", rules.names.templates.name(head.template.index()), head.id.0),
        player => write!(f, "player {player}"),
    })
}

/// What comes before the game's data.
fn encode_front(rules: &Tables, actor: ActorRef<'_>, out: &mut Encoder) {
    let head = actor.head;
    out.field("id", &head.id);
    out.choice(
        "template",
        head.template.0.into(),
        named(&rules.names.templates, head.template.index()),
    );
    head.encode_over(&Head::usual(rules, head.id, head.template), out);
    encode_attributes(rules, actor, out);
}

/// What comes after the game's data.
fn encode_sections(rules: &Tables, actor: ActorRef<'_>, out: &mut Encoder) {
    let head = actor.head;
    let counts = [
        actor.tags.iter().filter(|held| held.loose > 0).count(),
        actor.instances.len(),
        actor.grants.len(),
        actor.runs.len(),
        actor.tasks.len(),
        game_records(rules, actor.records).count(),
        actor.details.len(),
        variables(rules, actor.variables).count(),
        actor.cues.len(),
        actor.targets.len(),
        actor.spilled.len(),
    ];
    out.shape(
        "sections",
        counts.iter().rev().fold(0, |mask, &count| mask << 1 | u64::from(count > 0)),
    );
    for &count in counts.iter().filter(|&&count| count > 0) {
        out.shape("count", count as u64);
    }
    for held in actor.tags.iter().filter(|held| held.loose > 0) {
        out.shape("tag", held.tag.0.into());
        out.field(
            fmt::from_fn(|f| write!(f, "loose tag {}", rules.names.tags.name(held.tag))),
            &held.loose,
        );
    }
    encode_instances(rules, actor, out);
    encode_abilities(rules, actor, out);
    let mut serials = SerialDeltas::new(head);
    for record in game_records(rules, actor.records) {
        out.group(format_args!("{} #{}", record.kind.name, record.serial), |out| {
            serials.encode(record.serial, record.pool, out);
            (record.kind.encode)(&actor.records[record.words.clone()], out);
        });
    }
    let mut serials = SerialDeltas::new(head);
    for cue in actor.cues {
        out.group(format_args!("cue {} #{}", rules.names.tags.name(cue.tag), cue.serial), |out| {
            serials.encode(cue.serial, cue.tag.index(), out);
            cue.encode_over(&ManualCue::default(), out);
        });
    }
    for (index, found) in actor.targets.iter().enumerate() {
        out.group(format_args!("target [{index}]"), |out| {
            out.field("run", &found.run);
            out.field("task", &found.task);
            out.field("depth", &found.depth);
            out.field("actor", &found.actor);
        });
    }
    for held in actor.spilled {
        let name = fmt::from_fn(|f| f.write_str(rules.names.tags.name(held.tag)));
        out.group(numbered("caller value", name, held.instance), |out| {
            out.field("instance", &held.instance);
            out.field("tag", &held.tag);
            out.field("value", &held.value);
        });
    }
}

#[inline]
fn encode_attributes(rules: &Tables, actor: ActorRef<'_>, out: &mut Encoder) {
    let ids = &rules.templates[actor.head.template.index()].attributes;
    for (ids, values) in ids.chunks(MASK_WIDTH).zip(actor.values.chunks(MASK_WIDTH)) {
        out.shape(
            "modified",
            values
                .iter()
                .rev()
                .fold(0, |mask, value| mask << 1 | u64::from(value.current != value.base)),
        );
        for (id, value) in ids.iter().zip(values) {
            out.group(named(&rules.names.attributes, id.index()), |out| {
                out.field("base", &value.base);
                if value.current != value.base {
                    out.field("current", &value.current);
                }
            });
        }
    }
}

#[inline]
fn encode_instances(rules: &Tables, actor: ActorRef<'_>, out: &mut Encoder) {
    let mut serials = SerialDeltas::new(actor.head);
    for instance in actor.instances {
        let name = named(&rules.names.effects, instance.effect.index());
        out.group(numbered("effect", name, instance.serial), |out| {
            serials.encode(instance.serial, instance.effect.index(), out);
            instance.encode_over(&Instance::usual(rules, actor.head.id, instance.effect), out);
            if !actor.details.is_empty() {
                crate::Field::encode(&details_of(actor.details, instance.serial).copied(), out);
            }
            if !actor.stack_ends.is_empty() {
                for stack in &actor.stack_ends[stack_ends_of(actor.stack_ends, instance.serial)] {
                    out.field("a stack ends", &stack.ends);
                }
            }
        });
    }
}

fn encode_abilities(rules: &Tables, actor: ActorRef<'_>, out: &mut Encoder) {
    let name = |ability: AbilityId| named(&rules.names.abilities, ability.index());
    let template = actor.head.template;
    let matches = |(grant, innate): &(&Grant, Grant)| bytes_of(*grant) == bytes_of(innate);
    let innate =
        actor.grants.iter().zip(Grant::innate(rules, template)).take_while(matches).count();
    if !actor.grants.is_empty() {
        out.shape("innate abilities", innate as u64);
    }
    out.implied(actor.grants[..innate].iter().map(|grant| {
        let group = numbered("ability", name(grant.ability), grant.serial);
        (fmt::from_fn(move |f| write!(f, "{group}, serial")), grant.serial.number())
    }));
    let mut serials = SerialDeltas { previous: innate as u32, ..SerialDeltas::new(actor.head) };
    for grant in &actor.grants[innate..] {
        out.group(numbered("ability", name(grant.ability), grant.serial), |out| {
            serials.encode(grant.serial, grant.ability.index(), out);
            grant.encode_over(&Grant::usual(rules, grant.ability), out);
        });
    }
    let mut serials = SerialDeltas::new(actor.head);
    for run in actor.runs {
        out.group(numbered("running", name(run.ability), run.serial), |out| {
            serials.encode(run.serial, run.ability.index(), out);
            run.encode_over(&Run::usual(actor.head, run.ability), out);
        });
    }
    let mut serials = SerialDeltas::new(actor.head);
    for task in actor.tasks {
        out.group(numbered("script of", name(task.ability), task.serial), |out| {
            serials.encode(task.serial, task.ability.index(), out);
            task.encode_over(&Task::usual(), out);
        });
    }
    for (owner, values) in variables(rules, actor.variables) {
        out.group(format_args!("variables of {}", name(owner.ability)), |out| {
            out.shape("ability", owner.ability.0.into());
            out.field("run", &owner.run);
            let names = &rules.abilities[owner.ability.index()].variable_names;
            names.iter().zip(values).for_each(|(name, value)| out.field(name, value));
        });
    }
}

#[inline]
fn encode_data(kinds: &[Kind], words: &[u64], out: &mut Encoder) {
    for kind in kinds {
        out.group(&kind.name, |out| (kind.encode)(&words[kind.words.clone()], out));
    }
}

/// A name that is looked up only if it is shown.
#[inline]
fn named(names: &crate::rules::NameList, index: usize) -> impl fmt::Display {
    fmt::from_fn(move |f| f.write_str(names.name(index)))
}

/// What reports call a record. Unlike `format_args!`, it is put together only if it is shown.
#[inline]
fn numbered(kind: &str, name: impl fmt::Display, serial: impl Serial) -> impl fmt::Display {
    fmt::from_fn(move |f| write!(f, "{kind} {name} #{serial}"))
}

/// The serials of one pool, each written as the step from the one before.
pub(super) struct SerialDeltas {
    pub(super) previous: u32,
    pub(super) last: u32,
}

impl SerialDeltas {
    pub(super) fn new(head: &Head) -> Self {
        Self { previous: 0, last: head.last_serial }
    }

    /// Writes a record's serial, and which definition it is of.
    #[inline(always)]
    fn encode(&mut self, serial: impl Serial, definition: usize, out: &mut Encoder) {
        let serial = serial.number();
        out.choice("serial", (serial - self.previous).into(), serial);
        out.shape("definition", definition as u64);
        self.previous = serial;
    }
}
