//! Forgetting despawned actors.

use super::{Actors, MEMORY_TICKS};
use crate::rules::Tables;
use crate::world::state::roster::{Despawned, Slot, reserve_in_all};
use crate::world::state::scan::each_where;

/// The working memory. Despawned actors are known here by their place among those.
#[derive(Debug, Default)]
pub(super) struct Forgetting {
    /// Those that an instance came from.
    needed: Vec<usize>,
    /// Those to forget, in order.
    doomed: Vec<usize>,
    holders: Vec<Slot>,
    /// By place, whether it is in `needed`. All are false between calls.
    is_needed: Vec<bool>,
}

impl Forgetting {
    pub(super) fn make_room(&mut self, slots: usize) {
        reserve_in_all(&mut self.needed, slots);
        reserve_in_all(&mut self.doomed, slots);
        reserve_in_all(&mut self.holders, slots);
        self.is_needed.resize(slots, false);
    }
}

impl Actors {
    /// Drops the despawned actors whose time is up and that no instance came from. If too many are
    /// left it drops the oldest, and those that an instance came from last of all.
    #[inline]
    pub(crate) fn forget_despawned(&mut self, rules: &Tables, tick: u32) {
        if !self.roster.despawned().is_empty() {
            self.forget_down_to(rules.capacity.actors.div_ceil(2) as usize, tick);
        }
    }

    fn forget_down_to(&mut self, most: usize, tick: u32) {
        let despawned = self.roster.despawned();
        let is_any_due = despawned.iter().fold(false, |any, it| any | (it.until <= tick));
        if despawned.len() <= most && !is_any_due {
            return;
        }
        let mut work = std::mem::take(&mut self.forgetting);
        if is_any_due {
            self.find_needed(&mut work);
            work.needed.iter().for_each(|&place| self.prolong_if_due(place, tick));
            self.forget(&mut work, usize::MAX, |it, _| it.until <= tick);
        }
        let excess = |actors: &Self| actors.roster.despawned().len().saturating_sub(most);
        if excess(self) > 0 {
            self.find_needed(&mut work);
            self.forget(&mut work, excess(self), |_, is_needed| !is_needed);
        }
        if excess(self) > 0 {
            self.find_needed(&mut work);
            work.holders.iter().for_each(|&holder| self.fall_behind(holder, tick));
            self.forget(&mut work, excess(self), |_, _| true);
        }
        self.forgetting = work;
    }

    /// Lists the despawned actors that an instance came from, and the living that hold those.
    fn find_needed(&mut self, work: &mut Forgetting) {
        let Forgetting { needed, holders, is_needed, .. } = work;
        let (sources, oldest) = (&self.roster.newest_sources, self.roster.despawned()[0].id);
        holders.clear();
        each_where((sources, sources), |id, _| id >= oldest, |at| holders.push(Slot::new(at)));
        holders.retain(|&holder| {
            let (actor, mut holds) = (&self[holder], false);
            for source in actor.other_sources() {
                let found = self.roster.despawned().binary_search_by_key(&source, |it| it.id);
                holds |= found.is_ok();
                needed
                    .extend(found.ok().filter(|&at| !std::mem::replace(&mut is_needed[at], true)));
            }
            let newest = actor.other_sources().max().unwrap_or_default();
            if newest < self.roster.newest_sources[holder.index()] {
                self.edit_roster().newest_sources[holder.index()] = newest;
            }
            holds
        });
    }

    fn prolong_if_due(&mut self, place: usize, tick: u32) {
        let Despawned { slot, until, .. } = self.roster.despawned()[place];
        if until <= tick {
            let until = tick.saturating_add(MEMORY_TICKS);
            self.edit(slot).head.remembered_until = until;
            self.edit_roster().remember_until(place, until);
        }
    }

    /// Drops the oldest `count` of the despawned actors that pass `test`, which is told whether an
    /// instance came from one.
    fn forget(
        &mut self,
        Forgetting { needed, doomed, is_needed, .. }: &mut Forgetting,
        count: usize,
        test: impl Fn(&Despawned, bool) -> bool,
    ) {
        let despawned = self.roster.despawned().iter().zip(&*is_needed).enumerate();
        let passed = despawned.filter(|&(_, (it, &is_needed))| test(it, is_needed));
        doomed.clear();
        doomed.extend(passed.map(|(place, _)| place).take(count));
        needed.drain(..).for_each(|place| is_needed[place] = false);
        for &place in &*doomed {
            self.wakes[self.roster.despawned()[place].slot.index()] = super::NEVER;
        }
        self.edit_roster().forget(doomed);
    }
}
