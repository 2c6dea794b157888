//! What must hold between calls, worked out from scratch.

use crate::world::access::Evaluator;
use crate::world::evaluator::formula::Tally;
use crate::world::state::actors::Slot;
use crate::world::state::records::Value;
use crate::{Num, World};

impl World {
    /// Checks every cache against the state that it is worked out from, for
    /// [`Simulation::check_invariants`](crate::Simulation::check_invariants): current values, absent
    /// attributes, tag counts, freezes, the ends of stacks, when each actor next wakes, who has
    /// despawned, and the copies that snapshots share.
    ///
    /// It leaves out the values that may depend on history: those in a live loop, those with hooks or
    /// calculators, and those that a tick with a `budget` fault has left for the next one.
    pub fn check_invariants(&self) -> Result<(), String> {
        self.actors.check_roster()?;
        self.actors.slots().try_for_each(|slot| {
            let name = || self.name(self.actors[slot].head.id);
            check_actor(self.evaluator(), slot).map_err(|flaw| format!("{}: {flaw}", name()))
        })
    }
}

fn check_actor(evaluator: Evaluator<'_>, slot: Slot) -> Result<(), String> {
    let actor = evaluator.actor(slot);
    if !actor.is_despawned() && !actor.head.behind.get() {
        check_values(evaluator, slot)?;
    }
    actor.check_caches(evaluator.rules)?;
    evaluator.actors().check_slot(evaluator.rules, slot, evaluator.tick())
}

fn check_values(evaluator: Evaluator<'_>, slot: Slot) -> Result<(), String> {
    let (rules, actor) = (evaluator.rules, evaluator.actor(slot));
    let attributes = &rules.templates[actor.head.template.index()].attributes;
    let modified = evaluator.held_attributes(slot);
    for (&id, &Value { base, current }) in attributes.iter().zip(&actor.values) {
        let (name, is_absent) =
            (|| rules.names.attributes.name(id.index()), actor.place(rules, id).is_none());
        if is_absent && [base, current] != [Num::ZERO; 2] {
            return Err(format!("{} keeps a value, though no effect gives it", name()));
        }
        if is_absent || rules.attributes[id.index()].unpredictable {
            continue;
        }
        if base != evaluator.clamp(slot, id, base.settle()) {
            return Err(format!("the base of {}, {base}, is unsettled or out of bounds", name()));
        }
        let held = match modified.binary_search(&id) {
            Ok(_) => evaluator.aggregate(slot, (id, base), &mut Tally::unmetered(), |_| {}),
            Err(_) => base,
        };
        let expected = evaluator.finish_current(slot, id, held);
        if current != expected {
            return Err(format!("{} is {current}, but its modifiers give {expected}", name()));
        }
    }
    Ok(())
}
