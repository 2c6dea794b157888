//! What must hold between calls, worked out from scratch.

use std::collections::BTreeMap;

use super::World;
use super::eval::Tally;
use crate::rules::Tables;

impl World {
    /// Checks that every tag count is the sum of its grants, and that every value is clamped and
    /// is what its modifiers give, for [`Simulation::check_invariants`](crate::Simulation::check_invariants).
    ///
    /// It leaves out the values that may depend on history: those in a live loop, those with hooks or
    /// calculators, and those that a tick with a `budget` fault has left for the next one.
    pub fn check_invariants(&self) -> Result<(), String> {
        let rules = self.tables();

        for slot in (0..self.actors.len()).filter(|&slot| !self.actors[slot].is_gone()) {
            let behind = self.actors[slot].head.behind.get();
            let values = if behind { Ok(()) } else { self.check_values(rules, slot) };
            let checked = values.and_then(|()| self.check_tags(rules, slot));
            checked.map_err(|flaw| format!("{}: {flaw}", self.name(self.id(slot))))?;
        }
        Ok(())
    }

    fn check_values(&self, rules: &Tables, slot: usize) -> Result<(), String> {
        let actor = &self.actors[slot];
        for (&id, value) in
            rules.templates[actor.head.template.index()].attributes.iter().zip(&actor.values)
        {
            if rules.attributes[id.index()].unpredictable {
                continue;
            }
            let name = rules.names.attributes.name(id.index());
            if value.base != self.clamp(rules, slot, id, value.base.settle()) {
                return Err(format!(
                    "the base of {name}, {}, is unsettled or out of bounds",
                    value.base
                ));
            }
            let held =
                self.aggregate(rules, slot, (id, value.base), &mut Tally::unmetered(), |_| {});
            let expected = self.finish_current(rules, slot, id, held);
            if value.current != expected {
                return Err(format!(
                    "{name} is {}, but its modifiers give {expected}",
                    value.current
                ));
            }
        }
        Ok(())
    }

    fn check_tags(&self, rules: &Tables, slot: usize) -> Result<(), String> {
        let actor = &self.actors[slot];
        let mut unexplained: BTreeMap<_, _> = actor
            .tags
            .iter()
            .map(|held| (held.tag, i64::from(held.count) - i64::from(held.loose)))
            .collect();
        actor.granted_tags(rules).for_each(|tag| *unexplained.entry(tag).or_default() -= 1);
        match unexplained.into_iter().find(|&(_, count)| count != 0) {
            Some((tag, count)) => {
                Err(format!("the count of {} is off by {count}", rules.names.tags.name(tag)))
            }
            None => Ok(()),
        }
    }
}
