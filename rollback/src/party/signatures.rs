//! Passing signatures between this machine's recorder and the others', and deciding when to sign.
//!
//! Each status has the sender's latest signature until the receiver has found it true. So a
//! signature arrives no later than the mark of its state, or than a goodbye, and nothing waits for it.
//!
//! A machine that signed only the matches that it had won would never lose. So once a member's
//! signatures fall further behind than an honest one's can, this machine plays on but signs no more.
//!
//! A machine that returns takes the frames that it missed on the others' word. Among three or more,
//! any honest one's signature keeps them true. But the other of a pair could invent a whole match, so
//! it must show this identity's own signature of nearly all of them, or this machine signs nothing.

use hitstop_core::Simulation;
use hitstop_replay::FrameSignature;
use serde::{Deserialize, Serialize};

use super::Party;
use super::talk::Report;
use crate::machines::{Machine, Machines, PerMachine};
use crate::run::Recorder;

/// How far a machine's latest signature can be behind its final frames, if one has been lost.
const UNSIGNED_SECONDS: u32 = 2;

/// The signatures in a status.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Signed {
    senders: Option<FrameSignature>,
    /// For a receiver that has returned, the latest that it made before.
    receivers: Option<FrameSignature>,
}

#[derive(Debug, Default)]
pub(super) struct Signatures {
    /// Each machine's latest that has proved true, this one's included.
    latest: PerMachine<Option<FrameSignature>>,
    /// What each has sent since the recorder was last told.
    arrived: PerMachine<Signed>,
    /// How many frames it had when it was last away, if it has been.
    caught_up_to: Option<u32>,
    /// Whether a member has played on without signing.
    has_lapsed: bool,
    /// Whether this machine lacks proof of the frames that it missed.
    wants_own: bool,
}

impl Signed {
    /// The most that they add to a status.
    pub(super) fn bytes(&self) -> usize {
        [self.senders, self.receivers].iter().flatten().count() * (FrameSignature::BYTES + 1)
    }
}

impl Signatures {
    pub(super) fn receive(&mut self, from: Machine, signed: Signed) {
        let Signed { senders, receivers } = &mut self.arrived[from];
        for (kept, new) in [(senders, signed.senders), (receivers, signed.receivers)] {
            *kept = kept.iter().copied().chain(new).max_by_key(FrameSignature::frames);
        }
    }

    /// What a machine lacks, by its latest report.
    pub(super) fn message(&self, me: Machine, to: Machine, theirs: Option<&Report>) -> Signed {
        let known = theirs.map_or(0, |report| report.signed);
        Signed {
            senders: self.latest[me].filter(|signature| signature.frames() > known),
            receivers: self.latest[to].filter(|_| theirs.is_some_and(|it| it.wants_own_signature)),
        }
    }

    /// How many frames a machine is known to have signed.
    pub(super) fn frames(&self, machine: Machine) -> u32 {
        self.latest[machine].map_or(0, |signature| signature.frames())
    }

    /// How many frames all of these machines are known to have signed.
    pub(super) fn frames_of_all(&self, machines: Machines) -> u32 {
        machines.iter().map(|machine| self.frames(machine)).min().unwrap_or(0)
    }

    pub(super) fn wants_own(&self) -> bool {
        self.wants_own
    }
}

impl Party {
    /// Gives the recorder what has arrived, says whether it may sign, and takes what it has. Call it
    /// after frames have run, and also before any that were missed.
    pub(crate) fn notarize<G: Simulation>(&mut self, recorder: &mut Recorder<G>) {
        let own_key = self.charter.key(self.me);
        for other in self.others().iter() {
            let Signed { senders, receivers } = std::mem::take(&mut self.signatures.arrived[other]);
            senders.inspect(|&it| recorder.add_signature(self.charter.key(other), it));
            receivers.inspect(|&it| recorder.add_signature(own_key, it));
        }
        if !self.is_member() {
            self.signatures.caught_up_to = Some(recorder.frames());
        }
        let has_caught_up = self.is_member() || self.archive.ledger.last_mark().is_some();
        let lead = self.most_unsigned_frames(recorder.header().tick_rate);
        let is_proven = self.is_past_proven(recorder.signed_frames(own_key), lead);
        self.signatures.wants_own = self.is_pair() && !(has_caught_up && is_proven);
        self.signatures.has_lapsed |= self.is_member()
            && self.membership.others().iter().any(|other| {
                let signed = recorder.signed_frames(self.charter.key(other));
                recorder.frames() > signed.max(self.first_owed(other)).saturating_add(lead)
            });
        recorder.withhold_signatures(!has_caught_up || !is_proven || self.signatures.has_lapsed);
        for machine in self.charter.machines().iter() {
            self.signatures.latest[machine] = recorder.signature(self.charter.key(machine));
        }
    }

    /// Whether the frames that this session did not play are true, if its identity has signed that
    /// many.
    fn is_past_proven(&self, signed: u32, lead: u32) -> bool {
        let Some(caught_up_to) = self.signatures.caught_up_to.filter(|_| self.is_pair()) else {
            return true;
        };
        signed > 0 && caught_up_to.max(self.inputs.entry(self.me)) <= signed + lead
    }

    /// The frame from which a member's signatures are expected here. One of a pair misses none.
    fn first_owed(&self, member: Machine) -> u32 {
        let theirs = if self.is_pair() { 0 } else { self.inputs.entry(member) };
        let ours = self.signatures.caught_up_to.unwrap_or(0).max(self.inputs.entry(self.me));
        ours.max(theirs)
    }

    /// How far the final frames can be past an honest member's signature. That comes with its
    /// inputs, which lead its own final frames by its delay and window, and by as much again among
    /// three or more. And it can have run as far again unheard.
    fn most_unsigned_frames(&self, tick_rate: u32) -> u32 {
        let trips = if self.is_pair() { 2 } else { 4 };
        UNSIGNED_SECONDS * tick_rate + trips * (self.charter.latency_ticks() + 2)
    }
}
