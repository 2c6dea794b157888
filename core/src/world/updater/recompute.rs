//! Bringing values up to date: each affected one once, after everything that it depends on.

use super::reactions::Reaction;
use crate::formula::{Part, Read, Who};
use crate::rules::tables::{Bound, Followed};
use crate::world::access::Updater;
use crate::world::evaluator::formula::Tally;
use crate::world::fuel::{self, Fuel};
use crate::world::state::actors::Slot;
use crate::world::state::list::Place;
use crate::world::state::meter::MAX_DEPTH;
use crate::world::state::records::Value;
use crate::{ActorId, AttributeId, Event, Fault, Num};

#[derive(Clone, Copy, Debug)]
struct Node {
    slot: Slot,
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
pub(crate) struct StaleValues {
    nodes: Vec<Node>,
    /// Two for each attribute that each actor can have.
    marks: Vec<Mark>,
    values_per_actor: usize,
}

impl StaleValues {
    pub(crate) fn new(values_per_actor: usize) -> Self {
        Self { nodes: Vec::with_capacity(128), marks: Vec::new(), values_per_actor }
    }

    pub(crate) fn make_room(&mut self, actors: usize) {
        self.marks.resize(self.marks.len().max(2 * actors * self.values_per_actor), Mark::Fresh);
    }

    #[inline]
    fn mark_at(&mut self, slot: Slot, place: Place<Value>, part: Part) -> &mut Mark {
        &mut self.marks[2 * (slot.index() * self.values_per_actor + place.index()) + part as usize]
    }
}

impl Updater<'_> {
    /// Updates what depends on the `part` of some attributes, and, if `presence`, on the actor's
    /// tags and stacks.
    #[inline]
    pub(crate) fn recompute(
        &mut self,
        slot: Slot,
        attributes: &[AttributeId],
        part: Part,
        presence: bool,
    ) {
        let rules = self.rules;
        let presence = presence && rules.uses.presence.at_all();
        if presence
            || !attributes.iter().all(|attribute| rules.attributes[attribute.index()].is_leaf())
        {
            return self.recompute_in_order(slot, attributes, part, presence);
        }
        for &attribute in attributes {
            self.compute_current(slot, attribute);
        }
    }

    /// Leaves stale all that depends on an attribute which has come or gone, for
    /// [`recompute_in_order`](Self::recompute_in_order) to follow.
    pub(super) fn mark_stale(&mut self, slot: Slot, attribute: AttributeId) {
        for part in [Part::Base, Part::Current] {
            self.mark_dependants(Node { slot, attribute, part });
        }
    }

    pub(super) fn recompute_in_order(
        &mut self,
        slot: Slot,
        attributes: &[AttributeId],
        part: Part,
        presence: bool,
    ) {
        for &attribute in attributes {
            self.mark(Node { slot, attribute, part });
        }
        if presence {
            self.mark_followers(slot, None, self.rules.uses.presence);
        }
        let mut next = 0;
        while let Some(&node) = self.stale().nodes.get(next) {
            self.mark_dependants(node);
            next += 1;
        }
        for index in 0..next {
            let node = self.stale().nodes[index];
            self.resolve(node, 0);
        }
        self.stale().nodes.clear();
    }

    fn mark_of(&mut self, node: Node) -> Option<&mut Mark> {
        let place = self.actor(node.slot).place(self.rules, node.attribute)?;
        Some(self.stale().mark_at(node.slot, place, node.part))
    }

    fn mark(&mut self, node: Node) {
        if let Some(mark @ Mark::Fresh) = self.mark_of(node) {
            *mark = Mark::Stale;
            self.stale().nodes.push(node);
        }
    }

    fn mark_dependants(&mut self, node: Node) {
        let attribute = &self.rules.attributes[node.attribute.index()];
        self.charge(fuel::STALE_VALUE + fuel::STALE_BOUND * attribute.bounds.len());
        match node.part {
            Part::Base => self.mark(Node { part: Part::Current, ..node }),
            Part::Current => {
                for &bounded in &attribute.bounds {
                    self.mark(Node { attribute: bounded, part: Part::Base, ..node });
                }
            }
        }
        self.mark_followers(node.slot, Some((node.attribute, node.part)), attribute.followed);
    }

    /// Marks the attributes whose held modifiers read `what` from the actor in `changed`.
    fn mark_followers(
        &mut self,
        changed: Slot,
        what: Option<(AttributeId, Part)>,
        followed: Followed,
    ) {
        let mut slots = match followed {
            Followed { as_source: true, .. } => self.actors().everyone(),
            Followed { as_target: true, .. } => changed.alone(),
            _ => return,
        };
        let actor = self.id(changed);
        while let Some(slot) = self.actors().next(&mut slots) {
            if self.actor(slot).is_despawned() {
                continue;
            }
            let follows = |who: ActorId, read| who == actor && Part::read_by(read) == what;
            let scanned = self.each_live_read(slot, |updater, attribute, who, read| {
                if follows(who, read) {
                    updater.mark(Node { slot, attribute, part: Part::Current });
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
        slot: Slot,
        mut visit: impl FnMut(&mut Self, AttributeId, ActorId, Read),
    ) -> Result<(), Fault> {
        self.try_charge(
            slot,
            fuel::READER_ACTOR + fuel::READER_INSTANCE * self.actor(slot).instances.len(),
        )?;
        for place in self.actor(slot).instances.places() {
            let instance = self.actor(slot).instances[place];
            let effect = &self.rules.effects[instance.effect.index()];
            if !effect.follows || instance.inhibited.get() {
                continue;
            }
            for modifier in effect.held.iter().filter(|modifier| instance.counts(modifier)) {
                self.try_charge(
                    slot,
                    fuel::READER_MODIFIER + fuel::READER_READ * modifier.magnitude.reads.len(),
                )?;
                for live in &modifier.magnitude.reads {
                    let who = if live.who == Who::SOURCE { instance.source } else { self.id(slot) };
                    visit(self, modifier.attribute, who, live.read);
                }
            }
        }
        Ok(())
    }

    /// Computes a value if it is stale. One that cannot be computed yet keeps its old value for now.
    fn resolve(&mut self, node: Node, depth: u8) {
        match self.mark_of(node) {
            None | Some(Mark::Fresh) => return,
            Some(mark @ Mark::Stale) if depth <= MAX_DEPTH => *mark = Mark::Busy,
            Some(_) => {
                self.fault(node.slot, Fault::Depth);
                return;
            }
        }
        match node.part {
            Part::Base => self.resolve_base(node, depth),
            Part::Current => self.resolve_current(node, depth),
        }
        if let Some(mark) = self.mark_of(node) {
            *mark = Mark::Fresh;
        }
    }

    fn resolve_base(&mut self, node: Node, depth: u8) {
        for bound in self.rules.attributes[node.attribute.index()].bounding_attributes() {
            self.resolve(Node { attribute: bound, part: Part::Current, ..node }, depth + 1);
        }
        if let Some(place) = self.actor(node.slot).place(self.rules, node.attribute) {
            let base = self.evaluator().clamp(
                node.slot,
                node.attribute,
                self.actor(node.slot).values[place].base,
            );
            self.edit(node.slot).values[place].base = base;
        }
    }

    fn resolve_current(&mut self, node: Node, depth: u8) {
        self.resolve(Node { part: Part::Base, ..node }, depth);
        if self.rules.attributes[node.attribute.index()].is_meta() {
            return;
        }
        _ = self.each_live_read(node.slot, |updater, modified, who, read| {
            if modified == node.attribute
                && let (Some(slot), Some((attribute, part))) =
                    (updater.actors().slot(who), Part::read_by(read))
            {
                updater.resolve(Node { slot, attribute, part }, depth + 1);
            }
        });
        self.compute_current(node.slot, node.attribute);
    }

    /// Computes one current value from values that are up to date.
    fn compute_current(&mut self, slot: Slot, id: AttributeId) {
        let Some(place) = self.actor(slot).place(self.rules, id) else { return };
        let mut new = self.actor(slot).values[place].base;
        let attribute = &self.rules.attributes[id.index()];
        if attribute.channels != 0 {
            if self.try_charge(slot, fuel::CURRENT_VALUE).is_err() {
                return;
            }
            if attribute.has_complex_sum {
                new = self.complex_sum(slot, id, new);
            } else {
                let fuel;
                (new, fuel) = self.evaluator().simple_sum(slot, (id, new));
                _ = self.try_charge(slot, fuel);
            }
        }
        let new = self.evaluator().finish_current(slot, id, new);
        self.set_current(slot, (id, place), new);
    }

    #[inline(never)]
    fn complex_sum(&mut self, slot: Slot, id: AttributeId, base: Num) -> Num {
        let mut tally = Tally::default();
        let sum = self.evaluator().aggregate(slot, (id, base), &mut tally, |_| {});
        self.apply_tally(slot, tally);
        sum
    }

    /// Stores a current value and reports it, if it is new and there is fuel left.
    #[inline(always)]
    pub(super) fn set_current(
        &mut self,
        slot: Slot,
        (id, place): (AttributeId, Place<Value>),
        new: Num,
    ) {
        let old = self.actor(slot).values[place].current;
        if new != old && self.try_charge(slot, Fuel::NONE).is_ok() {
            let actor = self.edit(slot);
            actor.values[place].current = new;
            let actor = actor.head.id;
            self.report_change((slot, actor), id, old, new);
        }
    }

    #[inline(always)]
    fn report_change(
        &mut self,
        (slot, actor): (Slot, ActorId),
        id: AttributeId,
        old: Num,
        new: Num,
    ) {
        let attribute = &self.rules.attributes[id.index()];
        self.emit(Event::AttributeChanged { actor, attribute: id, old, new });
        if !attribute.bounds.is_empty() || !attribute.thresholds.is_empty() {
            self.follow_change(slot, id, old, new);
        }
        if self.rules.uses.live_cues {
            self.queue(slot, Reaction::LiveCues { attribute: id });
        }
        self.queue_change(slot);
    }

    /// Scales the bases that a value bounds, and queues the thresholds that it has crossed.
    #[inline(never)]
    fn follow_change(&mut self, slot: Slot, id: AttributeId, old: Num, new: Num) {
        let (actor, attribute) = (self.id(slot), &self.rules.attributes[id.index()]);
        for &bounded in &attribute.bounds {
            self.keep_ratio(slot, bounded, (id, old, new));
        }
        for (threshold, crossed) in attribute.thresholds.iter().enumerate() {
            if crossed.line.is_reached_by(new)
                && !crossed.line.is_reached_by(old)
                && self.try_charge(slot, fuel::THRESHOLD).is_ok()
            {
                let source = self.reactions().source.unwrap_or(actor);
                self.queue(
                    slot,
                    Reaction::Crossing { attribute: id, threshold, value: new, source },
                );
            }
        }
    }

    /// Scales a base with its maximum, if it asks for that. It is stale, so its clamp follows.
    fn keep_ratio(
        &mut self,
        slot: Slot,
        id: AttributeId,
        (max, old, new): (AttributeId, Num, Num),
    ) {
        let attribute = &self.rules.attributes[id.index()];
        if attribute.keep_ratio
            && attribute.max == Some(Bound::Attribute(max))
            && let Some(place) = self.actor(slot).place(self.rules, id)
            && let Some(scaled) = self.actor(slot).values[place].base.mul_div(new, old)
        {
            self.edit(slot).values[place].base = scaled.settle();
        }
    }
}
