//! Bringing values up to date: each affected one once, after everything that it depends on.

use super::World;
use super::eval::Tally;
use super::meter::MAX_DEPTH;
use super::reaction::Cause;
pub(crate) use crate::formula::Part;
use crate::formula::{Read, Who};
use crate::rules::Tables;
use crate::rules::tables::{Bound, Followed};
use crate::{ActorId, AttributeId, Event, Fault, Num};

#[derive(Clone, Copy, Debug)]
struct Node {
    slot: usize,
    attribute: AttributeId,
    part: Part,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mark {
    Fresh,
    Stale,
    /// It is being computed, further up the stack.
    Busy,
}

/// The values that wait to be computed.
#[derive(Debug)]
pub(super) struct Stale {
    nodes: Vec<Node>,
    /// Two for each attribute that each actor can have.
    marks: Vec<Mark>,
}

impl Stale {
    pub(super) fn new() -> Self {
        Self { nodes: Vec::with_capacity(128), marks: Vec::new() }
    }

    pub(super) fn make_room(&mut self, values: usize) {
        self.marks.resize(self.marks.len().max(2 * values), Mark::Fresh);
    }
}

impl World {
    /// Updates what depends on the `part` of some attributes, and, if `presence`, on the actor's
    /// tags and stacks.
    #[inline]
    pub(super) fn recompute(
        &mut self,
        rules: &Tables,
        slot: usize,
        attributes: &[AttributeId],
        part: Part,
        presence: bool,
    ) {
        let presence = presence && rules.uses.presence.at_all();
        if presence
            || !attributes.iter().all(|attribute| rules.attributes[attribute.index()].is_leaf())
        {
            return self.recompute_in_order(rules, slot, attributes, part, presence);
        }
        for &attribute in attributes {
            self.compute_current(rules, slot, attribute);
        }
    }

    fn recompute_in_order(
        &mut self,
        rules: &Tables,
        slot: usize,
        attributes: &[AttributeId],
        part: Part,
        presence: bool,
    ) {
        for &attribute in attributes {
            self.mark(rules, Node { slot, attribute, part });
        }
        if presence {
            self.mark_followers(rules, slot, None, rules.uses.presence);
        }
        let mut next = 0;
        while let Some(&node) = self.scratch.stale.nodes.get(next) {
            self.mark_dependants(rules, node);
            next += 1;
        }
        for index in 0..next {
            self.resolve(rules, self.scratch.stale.nodes[index], 0);
        }
        self.scratch.stale.nodes.clear();
    }

    fn mark_of(&mut self, rules: &Tables, node: Node) -> Option<&mut Mark> {
        let place = self.actors[node.slot].place(rules, node.attribute)?;
        Some(
            &mut self.scratch.stale.marks
                [2 * (node.slot * self.room.values + place) + node.part as usize],
        )
    }

    fn mark(&mut self, rules: &Tables, node: Node) {
        if let Some(mark @ Mark::Fresh) = self.mark_of(rules, node) {
            *mark = Mark::Stale;
            self.scratch.stale.nodes.push(node);
        }
    }

    fn mark_dependants(&mut self, rules: &Tables, node: Node) {
        let attribute = &rules.attributes[node.attribute.index()];
        self.meter.burn(8 + attribute.bounds.len() as u64);
        match node.part {
            Part::Base => self.mark(rules, Node { part: Part::Current, ..node }),
            Part::Current => {
                for &bounded in &attribute.bounds {
                    self.mark(rules, Node { attribute: bounded, part: Part::Base, ..node });
                }
            }
        }
        self.mark_followers(
            rules,
            node.slot,
            Some((node.attribute, node.part)),
            attribute.followed,
        );
    }

    /// Marks the attributes whose held modifiers read `what` from the actor in `changed`.
    fn mark_followers(
        &mut self,
        rules: &Tables,
        changed: usize,
        what: Option<(AttributeId, Part)>,
        followed: Followed,
    ) {
        let slots = match followed {
            Followed { as_source: true, .. } => 0..self.actors.len(),
            Followed { as_target: true, .. } => changed..changed + 1,
            _ => return,
        };
        let actor = self.id(changed);
        for slot in slots {
            if self.actors[slot].is_gone() {
                continue;
            }
            let follows = |who: ActorId, read| who == actor && Part::read_by(read) == what;
            let scanned = self.each_live_read(rules, slot, |world, attribute, who, read| {
                if follows(who, read) {
                    world.mark(rules, Node { slot, attribute, part: Part::Current });
                }
            });
            if scanned.is_err() {
                return;
            }
        }
    }

    /// Visits what an actor's held modifiers read: the attribute modified, whom from, and what.
    fn each_live_read(
        &mut self,
        rules: &Tables,
        slot: usize,
        mut visit: impl FnMut(&mut Self, AttributeId, ActorId, Read),
    ) -> Result<(), Fault> {
        self.burn(slot, 1 + self.actors[slot].instances.len() as u64)?;
        for place in 0..self.actors[slot].instances.len() {
            let instance = self.actors[slot].instances[place];
            let effect = &rules.effects[instance.effect.index()];
            if !effect.follows || instance.inhibited.get() {
                continue;
            }
            for modifier in effect.held.iter().filter(|modifier| instance.counts(modifier)) {
                self.burn(slot, 1 + modifier.magnitude.reads.len() as u64)?;
                for live in &modifier.magnitude.reads {
                    let who = if live.who == Who::SOURCE { instance.source } else { self.id(slot) };
                    visit(self, modifier.attribute, who, live.read);
                }
            }
        }
        Ok(())
    }

    /// Computes a value if it is stale. One that cannot be computed yet keeps its old value for now.
    fn resolve(&mut self, rules: &Tables, node: Node, depth: u8) {
        match self.mark_of(rules, node) {
            None | Some(Mark::Fresh) => return,
            Some(mark @ Mark::Stale) if depth <= MAX_DEPTH => *mark = Mark::Busy,
            Some(_) => {
                self.fault(node.slot, Fault::Depth);
                return;
            }
        }
        match node.part {
            Part::Base => self.resolve_base(rules, node, depth),
            Part::Current => self.resolve_current(rules, node, depth),
        }
        if let Some(mark) = self.mark_of(rules, node) {
            *mark = Mark::Fresh;
        }
    }

    fn resolve_base(&mut self, rules: &Tables, node: Node, depth: u8) {
        for bound in rules.attributes[node.attribute.index()].bounding_attributes() {
            self.resolve(rules, Node { attribute: bound, part: Part::Current, ..node }, depth + 1);
        }
        if let Some(place) = self.actors[node.slot].place(rules, node.attribute) {
            let base = self.clamp(
                rules,
                node.slot,
                node.attribute,
                self.actors[node.slot].values[place].base,
            );
            self.edit(node.slot).values[place].base = base;
        }
    }

    fn resolve_current(&mut self, rules: &Tables, node: Node, depth: u8) {
        self.resolve(rules, Node { part: Part::Base, ..node }, depth);
        if rules.attributes[node.attribute.index()].is_meta() {
            return;
        }
        _ = self.each_live_read(rules, node.slot, |world, modified, who, read| {
            if modified == node.attribute
                && let (Some(slot), Some((attribute, part))) =
                    (world.slot(who), Part::read_by(read))
            {
                world.resolve(rules, Node { slot, attribute, part }, depth + 1);
            }
        });
        self.compute_current(rules, node.slot, node.attribute);
    }

    /// Computes one current value from values that are up to date.
    fn compute_current(&mut self, rules: &Tables, slot: usize, id: AttributeId) {
        let Some(place) = self.actors[slot].place(rules, id) else { return };
        let old = self.actors[slot].values[place];
        let mut new = old.base;
        let attribute = &rules.attributes[id.index()];
        if attribute.channels != 0 {
            if self.burn(slot, 1).is_err() {
                return;
            }
            let mut tally = Tally::default();
            new = self.aggregate(rules, slot, (id, old.base), &mut tally, |_| {});
            self.commit(slot, tally);
        }
        let new = self.finish_current(rules, slot, id, new);
        if new != old.current && self.burn(slot, 0).is_ok() {
            self.edit(slot).values[place].current = new;
            self.changed(rules, slot, id, old.current, new);
        }
    }

    /// Settles, hooks and clamps what the held modifiers gave.
    #[inline(always)]
    pub(super) fn finish_current(
        &self,
        rules: &Tables,
        slot: usize,
        id: AttributeId,
        value: Num,
    ) -> Num {
        let attribute = &rules.attributes[id.index()];
        let value = match attribute.hooks.filter(|_| !attribute.is_meta()) {
            Some(hooks) => {
                rules.extensions.hooks(hooks).before_current(self, self.id(slot), value.settle())
            }
            None => value,
        };
        self.clamp(rules, slot, id, value.settle())
    }

    #[inline]
    fn changed(&mut self, rules: &Tables, slot: usize, id: AttributeId, old: Num, new: Num) {
        let (actor, attribute) = (self.id(slot), &rules.attributes[id.index()]);
        self.emit(Event::AttributeChanged { actor, attribute: id, old, new });
        for &bounded in &attribute.bounds {
            self.keep_ratio(rules, slot, bounded, (id, old, new));
        }
        for (threshold, crossed) in attribute.thresholds.iter().enumerate() {
            if crossed.line.is_reached_by(new)
                && !crossed.line.is_reached_by(old)
                && self.burn(slot, 1024).is_ok()
            {
                let source = self.scratch.cause.unwrap_or(actor);
                self.queue(slot, Cause::Crossing { attribute: id, threshold, value: new, source });
            }
        }
        self.queue_change(rules, slot);
    }

    /// Scales a base with its maximum, if it asks for that. It is stale, so its clamp follows.
    fn keep_ratio(
        &mut self,
        rules: &Tables,
        slot: usize,
        id: AttributeId,
        (max, old, new): (AttributeId, Num, Num),
    ) {
        let attribute = &rules.attributes[id.index()];
        if attribute.keep_ratio
            && attribute.max == Some(Bound::Attribute(max))
            && let Some(place) = self.actors[slot].place(rules, id)
            && let Some(scaled) = self.actors[slot].values[place].base.mul_div(new, old)
        {
            self.edit(slot).values[place].base = scaled.settle();
        }
    }
}
