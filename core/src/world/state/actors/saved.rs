//! Saving and restoring the actors. Both copy only what may differ.

use super::Actors;
use crate::codec::Part;
use crate::revisions::{Origin, Revisions};
use crate::world::state::actor::ActorRef;
use crate::world::state::actor_data::SavedData;
use crate::world::state::roster::{Roster, Slot};
use crate::world::state::store::{Copies, CopyReader};

/// How many actors are restored at a time.
const BATCH: usize = 16;

/// What a snapshot keeps of [`Actors`].
#[derive(Clone, Debug, Default)]
pub(crate) struct SavedActors {
    roster: Roster,
    revisions: Revisions,
    copies: Copies,
    data: SavedData,
    wakes: Vec<u32>,
}

impl Actors {
    #[inline]
    pub(crate) fn save(&self, saved: &mut SavedActors) {
        if !self.has_roster_of(saved) {
            saved.roster.copy_from(&self.roster);
        }
        saved.wakes.clone_from(&self.wakes);
        saved.revisions.set(self.revisions.current());
        saved.copies.save(&self.store, &self.list, saved.revisions.numbers());
        self.data.save(&mut saved.data);
    }

    /// What is copied back takes the revision that it had.
    #[inline]
    pub(crate) fn restore(&mut self, saved: &SavedActors) {
        if !self.has_roster_of(saved) {
            self.resize(saved.roster.slot_count());
            self.roster.copy_from(&saved.roster);
            if !self.has_roster_of(saved) {
                // Another world's revision means nothing here.
                self.edit_roster();
            }
        }
        self.wakes.copy_from_slice(&saved.wakes);
        self.data.restore(&saved.data);
        let Some(mut copies) = saved.copies.read() else { return };
        let mut copy = |batch: &[usize]| {
            // A large world's copies have left the cache. Asked for together, they arrive together.
            if batch.len() == BATCH {
                batch.iter().for_each(|&index| copies.prefetch(index));
            }
            for &index in batch {
                self.list[index].restore(copies.get(index));
                copies.prefer(index, saved.revisions.numbers()[index]);
            }
        };
        let (mut batch, mut count) = ([0; BATCH], 0);
        self.revisions.restore(&saved.revisions, |slots| {
            for index in slots {
                (batch[count], count) = (index, (count + 1) % BATCH);
                if count == 0 {
                    copy(&batch);
                }
            }
        });
        copy(&batch[..count]);
    }

    #[inline]
    fn has_roster_of(&self, saved: &SavedActors) -> bool {
        self.roster.revision == saved.roster.revision
            && self.revisions.current().origin() == saved.revisions.origin()
    }
}

impl SavedActors {
    /// How many have ever spawned.
    pub(crate) fn spawned(&self) -> u32 {
        self.roster.spawned
    }

    /// How many there are, despawned ones included.
    pub(crate) fn len(&self) -> usize {
        self.roster.len()
    }

    /// Whose revisions the [parts](Self::parts) have, and how many indices there can be.
    pub(crate) fn numbering(&self) -> (&Origin, usize) {
        (self.revisions.origin(), self.roster.slot_count())
    }

    /// The actors, oldest first, each with its data as the inset.
    #[inline]
    pub(crate) fn parts(&self) -> impl Iterator<Item = Part> {
        self.roster.slots().map(|slot| Part {
            index: slot.index(),
            revision: self.revisions.numbers()[slot.index()],
            inset_revision: self.data.revision(slot),
        })
    }

    /// `None` if nothing was ever saved here.
    #[inline]
    pub(crate) fn read(&self) -> Option<SavedReader<'_>> {
        Some(SavedReader { copies: self.copies.read()?, data: &self.data })
    }
}

/// Reads saved actors by the index of their [`Part`].
pub(crate) struct SavedReader<'a> {
    copies: CopyReader<'a>,
    data: &'a SavedData,
}

impl SavedReader<'_> {
    #[inline(always)]
    pub(crate) fn actor(&self, index: usize) -> ActorRef<'_> {
        self.copies.get(index)
    }

    #[inline(always)]
    pub(crate) fn data(&self, index: usize) -> &[u64] {
        self.data.get(Slot::new(index))
    }
}
