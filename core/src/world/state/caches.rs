//! What an actor caches, worked out from its state: to rebuild after decoding, and to check.

use super::actor::Actor;
use super::records::Task;
use crate::Tag;
use crate::rules::Tables;
use crate::spec::Details;

impl Actor {
    /// Adds the granted tags to the loose ones, and counts the freezes.
    pub(super) fn rebuild_caches(&mut self, rules: &Tables) {
        for tag in self.granted_tags(rules).collect::<Vec<_>>() {
            self.count_tag(tag, true);
        }
        self.head.freezes = self.freezes(rules);
    }

    pub(crate) fn check_caches(&self, rules: &Tables) -> Result<(), String> {
        self.check_tags(rules)?;
        let (cached, freezes) = (self.head.freezes, self.freezes(rules));
        if cached != freezes {
            return Err(format!("{freezes} effects freeze it, not {cached}"));
        }
        for instance in &self.instances {
            let ends = &self.stack_ends[self.stack_ends_of(instance.serial)];
            let has_ends = rules.effects[instance.effect.index()].has_stack_ends();
            if ends.len() != if has_ends { instance.stacks as usize } else { 0 }
                || ends.first().is_some_and(|first| first.ends != instance.ends)
            {
                return Err(format!("effect #{} disagrees with its stacks' ends", instance.serial));
            }
        }
        if self.spilled.iter().any(|held| self.details_of(held.instance).is_none()) {
            return Err("a caller value belongs to no effect".to_owned());
        }
        if !self.targets.iter().all(|found| self.holds_list(found)) {
            return Err("a list of targets belongs to no script".to_owned());
        }
        let ability_of = |task: &Task| self.run(task.run).map(|run| run.ability);
        match self.tasks.iter().find(|task| ability_of(task) != Some(task.ability)) {
            Some(task) => Err(format!("task #{} belongs to no run of its ability", task.serial)),
            None => Ok(()),
        }
    }

    fn check_tags(&self, rules: &Tables) -> Result<(), String> {
        let mut granted: Vec<_> = self.granted_tags(rules).collect();
        granted.sort_unstable();
        for tag in self.tags.iter().map(|held| held.tag).chain(granted.iter().copied()) {
            let held = self.counts_of(tag);
            let grants =
                granted.partition_point(|&it| it <= tag) - granted.partition_point(|&it| it < tag);
            let excess = i64::from(held.count) - i64::from(held.loose) - grants as i64;
            if excess != 0 {
                let name = rules.names.tags.name(tag);
                return Err(format!("the count of {name} is off by {excess}"));
            }
        }
        Ok(())
    }

    fn freezes(&self, rules: &Tables) -> u16 {
        self.uninhibited().filter(|held| rules.effects[held.effect.index()].freezes).count() as u16
    }

    /// Each count of a tag that comes from an effect, an ability or a window.
    fn granted_tags<'a>(&'a self, rules: &'a Tables) -> impl Iterator<Item = Tag> {
        let of_effects = self.uninhibited().flat_map(|instance| {
            let extra =
                self.details_of(instance.serial).unwrap_or(Details::EMPTY).granted_tags.as_slice();
            rules.effects[instance.effect.index()].granted_tags.iter().chain(extra)
        });
        let owned =
            self.active_runs().flat_map(|run| &rules.abilities[run.ability.index()].owned_tags);
        let of_windows = self.tasks.iter().flat_map(|task| task.window_tags(rules)).flatten();
        of_effects.chain(owned).chain(of_windows).copied()
    }
}
