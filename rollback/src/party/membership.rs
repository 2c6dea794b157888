//! Agreeing on which machines are in the match, and from which frames.
//!
//! A *view* is a set of members. Views form a chain, each made from the last by a [`Change`].
//!
//! **Leaving.** A member that misses another *suspects* it: it says so in every status, with the
//! frame at which the suspect's inputs end here, and acknowledges nothing past that frame. It also
//! takes up the suspicions of members that it does not suspect, and believes nothing from those that
//! it does. When all the rest have the same suspects and are a quorum, the first of them cuts each
//! suspect's inputs at the least of those frames. So every survivor has them, and no final frame is
//! touched, since a frame is final only when every member has acknowledged its inputs.
//!
//! Suspicions only grow, and two quorums share a member. So if two such changes are made from one
//! view, one removes every machine that the other does and every machine that took the other up.
//! Those are too few to go on, and can make no frame final.
//!
//! **Rejoining.** The first member alone lets a machine back in, at a frame that it has not
//! acknowledged. Until all are known to have that view, a quorum must also be one without the
//! newcomer, or the two of them could outvote members that never heard of it.

use hitstop_core::Digest;
use serde::{Deserialize, Serialize};

use crate::machines::{Machine, Machines, PerMachine};
use crate::mesh::Incarnation;

/// Far more than any honest match has.
const MAX_CHANGES: usize = 4096;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct ViewId {
    /// How many changes led to it.
    pub(super) epoch: u32,
    digest: [u8; 4],
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Change {
    pub(super) parent: ViewId,
    pub(super) step: Step,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Step {
    Leave {
        cuts: Vec<Cut>,
        /// False if those who leave were enough to have finished the match among themselves.
        is_proven: bool,
    },
    Rejoin(Rejoin),
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Cut {
    pub(super) machine: Machine,
    /// The first frame that is blank.
    pub(super) frame: u32,
    pub(super) said_goodbye: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Rejoin {
    pub(super) machine: Machine,
    pub(super) incarnation: Incarnation,
    /// The first frame that has its input again.
    pub(super) frame: u32,
    /// The first state whose hash is compared with its own.
    pub(super) first_state: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Suspicion {
    pub(super) suspects: Machines,
    /// For each suspect, where its inputs ended when it became one.
    pub(super) ends: PerMachine<u32>,
}

/// How the other members seem from here.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Census {
    /// In touch both ways, and for a while.
    pub(super) steady: Machines,
    /// Out of touch for the whole time-out.
    pub(super) lost: Machines,
    /// They said goodbye.
    pub(super) gone: Machines,
    /// Their identity has come back in another session.
    pub(super) replaced: Machines,
    /// Known to have this view.
    pub(super) in_view: Machines,
    /// Of those that are gone, the ones whose last word in this view is known.
    pub(super) testate: Machines,
    /// Empty for one that is not known to have this view.
    pub(super) suspicions: PerMachine<Suspicion>,
}

#[derive(Clone, Copy, Debug)]
struct View {
    id: ViewId,
    members: Machines,
    incarnations: PerMachine<Incarnation>,
    /// The epoch in which each member last took its place.
    since: PerMachine<u32>,
}

#[derive(Debug)]
pub(super) struct Membership {
    me: Machine,
    first: View,
    view: View,
    changes: Vec<Change>,
    /// Whether every member is known to have this view.
    is_established: bool,
    suspicion: Suspicion,
}

impl Suspicion {
    /// The first frame that its holder does not acknowledge.
    pub(super) fn limit(&self) -> u32 {
        self.suspects.iter().map(|suspect| self.ends[suspect]).min().unwrap_or(u32::MAX)
    }
}

impl Membership {
    pub(super) fn new(
        me: Machine,
        members: Machines,
        incarnations: PerMachine<Incarnation>,
    ) -> Self {
        let first =
            View { id: ViewId::default(), members, incarnations, since: Default::default() };
        let suspicion = Suspicion::default();
        Self { me, first, view: first, changes: Vec::new(), is_established: false, suspicion }
    }

    /// Forgets every change, to learn them again from a member.
    pub(super) fn reset(&mut self) {
        *self = Self::new(self.me, self.first.members, self.first.incarnations);
    }

    pub(super) fn id(&self) -> ViewId {
        self.view.id
    }

    pub(super) fn members(&self) -> Machines {
        self.view.members
    }

    pub(super) fn others(&self) -> Machines {
        self.view.members.without(self.me)
    }

    pub(super) fn has(&self, machine: Machine, incarnation: Incarnation) -> bool {
        self.view.members.contains(machine) && self.view.incarnations[machine] == incarnation
    }

    /// The epoch in which a member last took its place.
    pub(super) fn since(&self, machine: Machine) -> u32 {
        self.view.since[machine]
    }

    pub(super) fn changes(&self) -> &[Change] {
        &self.changes
    }

    pub(super) fn suspicion(&self) -> &Suspicion {
        &self.suspicion
    }

    /// Whether no other ending of this match can exist.
    pub(super) fn is_proven(&self) -> bool {
        !self.changes.iter().any(|it| matches!(it.step, Step::Leave { is_proven: false, .. }))
    }

    /// The view before this one and the change from it, if that let a machine back in.
    pub(super) fn last_rejoin(&self) -> Option<(ViewId, Rejoin)> {
        let Change { parent, step: Step::Rejoin(rejoin) } = self.changes.last()? else {
            return None;
        };
        Some((*parent, *rejoin))
    }

    /// Says whether the change fitted this view.
    pub(super) fn apply(&mut self, change: &Change) -> bool {
        let mut view = self.view;
        view.id.epoch += 1;
        let fits = match &change.step {
            Step::Leave { cuts, .. } => {
                view.members = view.members - cuts.iter().map(|cut| cut.machine).collect();
                !view.members.is_empty() && view.members.len() + cuts.len() == self.members().len()
            }
            &Step::Rejoin(Rejoin { machine, incarnation, frame, .. }) => {
                view.members = view.members.with(machine);
                (view.incarnations[machine], view.since[machine]) = (incarnation, view.id.epoch);
                (self.first.members - self.members()).contains(machine) && frame < u32::MAX / 2
            }
        };
        if !fits || change.parent != self.view.id || self.changes.len() == MAX_CHANGES {
            return false;
        }
        let digest = Digest::of(&postcard::to_stdvec(change).expect("a change is plain data"));
        view.id.digest = std::array::from_fn(|index| digest.as_bytes()[index]);
        (self.view, self.is_established, self.suspicion) = (view, false, Suspicion::default());
        self.changes.push(change.clone());
        true
    }

    /// Suspects whom it must. `end` says where a machine's inputs end here.
    pub(super) fn review(&mut self, census: &Census, end: impl Fn(Machine) -> u32) {
        self.is_established |= (self.others() - census.in_view).is_empty();
        let mut suspects = self.suspicion.suspects;
        for member in self.others().iter() {
            let theirs = census.suspicions[member].suspects & self.members();
            if !suspects.contains(member) && !theirs.contains(self.me) {
                suspects = suspects | theirs;
            }
        }
        let all = suspects | census.lost | census.gone | census.replaced;
        // A machine whose own link has just come back must not accuse those that it hears last.
        if self.is_quorum(census.steady.with(self.me) - all, census) || self.is_known(all, census) {
            suspects = all;
        }
        for suspect in (suspects - self.suspicion.suspects).iter() {
            self.suspicion.ends[suspect] = end(suspect);
        }
        self.suspicion.suspects = suspects;
    }

    /// The change that removes the suspects, if it is agreed and this machine's to make.
    pub(super) fn verdict(&self, census: &Census) -> Option<Change> {
        let suspects = Some(self.suspicion.suspects).filter(|suspects| !suspects.is_empty())?;
        let rest = self.members() - suspects;
        let theirs = || rest.without(self.me).iter().map(|member| &census.suspicions[member]);
        let is_quorum = self.is_quorum(rest, census);
        let is_agreed = theirs().all(|suspicion| suspicion.suspects == suspects);
        if rest.lowest() != Some(self.me) || !is_agreed {
            return None;
        }
        let cut = |machine| Cut {
            machine,
            frame: theirs().map(|it| it.ends[machine]).fold(self.suspicion.ends[machine], u32::min),
            said_goodbye: census.gone.contains(machine),
        };
        let voters = self.members() - abstainers(rest, census);
        let rivals = voters - rest;
        let step = Step::Leave {
            cuts: suspects.iter().map(cut).collect(),
            is_proven: is_quorum || rivals.len() < 2 || !outvotes(rivals, voters),
        };
        (is_quorum || self.is_known(suspects, census)).then(|| Change { parent: self.id(), step })
    }

    /// Whether this machine may let another back in now.
    pub(super) fn may_admit(&self) -> bool {
        self.members().lowest() == Some(self.me)
            && self.is_established
            && self.suspicion.suspects.is_empty()
    }

    /// Whether these members could go on without the others.
    pub(super) fn is_quorum(&self, group: Machines, census: &Census) -> bool {
        let voters = self.members() - abstainers(group, census);
        let newcomer = self.last_rejoin().filter(|_| !self.is_established);
        group.len() >= 2
            && outvotes(group, voters)
            && newcomer.is_none_or(|(_, it)| outvotes(group, voters.without(it.machine)))
    }

    /// Whether all these members are known to have stopped, and somebody is left to play against.
    fn is_known(&self, missing: Machines, census: &Census) -> bool {
        let has_company = missing != self.others() || !census.replaced.is_empty();
        (missing - census.gone - census.replaced).is_empty() && has_company
    }
}

/// Those who said goodbye without having taken sides against `group`.
fn abstainers(group: Machines, census: &Census) -> Machines {
    census.testate.filter(|member| (census.suspicions[member].suspects & group).is_empty())
}

/// More than half, or half with the first.
fn outvotes(group: Machines, voters: Machines) -> bool {
    let has_first = voters.lowest().is_some_and(|first| group.contains(first));
    2 * (group & voters).len() + usize::from(has_first) > voters.len()
}
