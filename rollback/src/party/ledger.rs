//! Comparing every final state with the other members'.
//!
//! States are counted by the frames before them, so state 0 is the start. Each has a mark: 8 bytes
//! of its hash. The last state's mark also covers the outcome and the fact that it is the last, so
//! machines that agree on every mark agree on how the match ended.

use std::collections::VecDeque;

use hitstop_core::Digest;
use serde::{Deserialize, Serialize};

use crate::machines::{Machine, Machines, PerMachine};
use crate::timeline::FinalState;

const MAX_MARKS_PER_MESSAGE: u32 = 48;
/// Marks travel with inputs, so an honest machine is never this far behind.
const MAX_BACKLOG: usize = 256;
/// A machine that has just returned can be this far behind.
const KEPT_MARKS: u32 = 1024;
/// Only one message in this many repeats marks. Nothing waits for them, unlike inputs.
const MESSAGES_PER_REPEAT: u32 = 4;

pub(super) type Mark = [u8; 8];

/// Marks that the other machine lacks, and how far this one has come with the other's.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Marks<'a> {
    first: u32,
    pub(super) bytes: &'a [u8],
    received: u32,
    verified: u32,
}

/// The first state on which the members differ.
#[derive(Clone, Copy, Debug)]
pub(super) struct Dispute {
    /// A member whose state is not this machine's.
    pub(super) opponent: Machine,
    /// Those outside the majority, if there is one.
    pub(super) minority: Machines,
}

#[derive(Debug)]
pub(super) struct Ledger {
    /// How many states are known to match.
    verified: u32,
    /// The encodings of our states from the first unverified one on.
    states: VecDeque<Vec<u8>>,
    spare_buffers: Vec<Vec<u8>>,
    /// Our latest marks, by state.
    ring: Vec<Mark>,
    has_last: bool,
    accounts: PerMachine<Account>,
    dispute: Option<Dispute>,
}

#[derive(Debug, Default)]
struct Account {
    /// Their marks from state `first` on. No state before it is compared.
    first: u32,
    marks: VecDeque<Mark>,
    /// How many of ours they have, and how many states they have verified.
    acknowledged: u32,
    verified: u32,
    /// The next of ours to send.
    cursor: u32,
    messages: u32,
}

impl Ledger {
    pub(super) fn new() -> Self {
        Self {
            verified: 0,
            states: VecDeque::new(),
            spare_buffers: Vec::new(),
            ring: vec![Mark::default(); KEPT_MARKS as usize],
            has_last: false,
            accounts: PerMachine::default(),
            dispute: None,
        }
    }

    pub(super) fn add(&mut self, state: &FinalState<'_>) {
        let index = self.count() % KEPT_MARKS;
        self.ring[index as usize] = mark(state);
        let mut bytes = self.spare_buffers.pop().unwrap_or_default();
        state.bytes.clone_into(&mut bytes);
        self.states.push_back(bytes);
        self.has_last = state.is_last;
    }

    /// Takes every state but the newest on trust, as a machine that is catching up does.
    pub(super) fn trust(&mut self) {
        while self.states.len() > 1 {
            self.pass();
        }
    }

    /// Starts afresh with a machine, from that state on.
    pub(super) fn open_account(&mut self, machine: Machine, first: u32) {
        self.accounts[machine] = Account { first, acknowledged: first, ..Account::default() };
    }

    pub(super) fn receive(&mut self, from: Machine, message: &Marks<'_>) {
        let account = &mut self.accounts[from];
        account.forget_before(self.verified);
        account.acknowledged = account.acknowledged.max(message.received);
        account.verified = message.verified;
        if let Some(known) = account.received().checked_sub(message.first) {
            let room = KEPT_MARKS as usize - account.marks.len();
            account
                .marks
                .extend(message.bytes.as_chunks().0.iter().skip(known as usize).take(room));
        }
    }

    /// Verifies each state for which all of `others` have sent the same mark as ours.
    pub(super) fn compare(&mut self, me: Machine, others: Machines) {
        while self.dispute.is_none() && !self.states.is_empty() && !others.is_empty() {
            others.iter().for_each(|other| self.accounts[other].forget_before(self.verified));
            let due = others.filter(|other| self.accounts[other].first == self.verified);
            if due.iter().any(|other| self.accounts[other].marks.is_empty()) {
                return;
            }
            let all = due.with(me);
            let mark = |machine| match machine == me {
                true => self.own_mark(self.verified),
                false => self.accounts[machine].marks[0],
            };
            let Some(opponent) = due.iter().find(|&other| mark(other) != mark(me)) else {
                self.pass();
                continue;
            };
            let mut groups = all.iter().map(|one| all.filter(|other| mark(other) == mark(one)));
            let majority = groups.find(|group| 2 * group.len() > all.len());
            self.dispute = Some(Dispute { opponent, minority: all - majority.unwrap_or(all) });
        }
    }

    /// `is_urgent` repeats whatever has not been acknowledged.
    pub(super) fn message<'a>(
        &mut self,
        to: Machine,
        is_urgent: bool,
        buffer: &'a mut Vec<u8>,
    ) -> Marks<'a> {
        let (count, account) = (self.count(), &mut self.accounts[to]);
        account.messages += 1;
        let repeats = is_urgent || account.messages.is_multiple_of(MESSAGES_PER_REPEAT);
        let first = account.acknowledged.max(if repeats { 0 } else { account.cursor });
        let first = first.clamp(count.saturating_sub(KEPT_MARKS), count);
        account.cursor = count.min(first + MAX_MARKS_PER_MESSAGE);
        let (states, received) = (first..account.cursor, account.received().max(self.verified));
        buffer.clear();
        buffer.extend(states.flat_map(|state| self.own_mark(state)));
        Marks { first, bytes: buffer, received, verified: self.verified }
    }

    /// How many frames are final here.
    pub(super) fn final_frames(&self) -> u32 {
        self.count() - 1
    }

    pub(super) fn verified_states(&self) -> u32 {
        self.verified
    }

    pub(super) fn last_mark(&self) -> Option<Mark> {
        self.has_last.then(|| self.own_mark(self.final_frames()))
    }

    /// With our encoding of that state.
    pub(super) fn dispute(&self) -> Option<(Dispute, &[u8])> {
        Some((self.dispute?, self.states.front()?))
    }

    /// Whether the whole match is known to be the same on every member.
    pub(super) fn is_agreed(&self) -> bool {
        self.has_last && self.states.is_empty()
    }

    /// Whether that machine knows so too.
    pub(super) fn is_settled_with(&self, machine: Machine) -> bool {
        self.is_agreed() && self.accounts[machine].verified >= self.verified
    }

    /// Whether play must wait for the others' marks.
    pub(super) fn is_full(&self) -> bool {
        self.states.len() >= MAX_BACKLOG
    }

    /// Counts the oldest unverified state as verified.
    pub(super) fn pass(&mut self) {
        if let Some(bytes) = self.states.pop_front() {
            self.spare_buffers.push(bytes);
            self.verified += 1;
        }
    }

    fn count(&self) -> u32 {
        self.verified + self.states.len() as u32
    }

    fn own_mark(&self, state: u32) -> Mark {
        self.ring[(state % KEPT_MARKS) as usize]
    }
}

impl Marks<'_> {
    pub(super) const NONE: Self = Self { first: 0, bytes: &[], received: 0, verified: 0 };

    /// The same counts, for a further message of the same moment.
    pub(super) fn emptied(&self) -> Self {
        Self { bytes: &[], ..*self }
    }
}

impl Account {
    fn received(&self) -> u32 {
        self.first.saturating_add(self.marks.len() as u32)
    }

    fn forget_before(&mut self, state: u32) {
        let old = state.saturating_sub(self.first) as usize;
        self.marks.drain(..old.min(self.marks.len()));
        self.first = self.first.max(state);
    }
}

fn mark(state: &FinalState<'_>) -> Mark {
    let hash = match state.is_last {
        false => state.hash,
        true => {
            let end = (state.hash.as_bytes(), state.outcome);
            Digest::of(&postcard::to_stdvec(&end).expect("an outcome is plain data"))
        }
    };
    std::array::from_fn(|index| hash.as_bytes()[index])
}
