//! Hearing and making [`Talk`].

use std::time::Duration;

use super::ledger::Marks;
use super::membership::{Suspicion, ViewId};
use super::talk::{Body, Report, Stance, Status, Talk};
use super::{Party, Standing};
use crate::inputs::{MAX_AHEAD_FRAMES, MAX_BEHIND_FRAMES};
use crate::machines::{Machine, Machines};
use crate::mesh::{Heard, Incarnation, MAX_SEND_INTERVAL, Mesh};
use crate::wire::Chunk;

/// For the inputs, marks, changes and signatures of one status.
const MAX_PAYLOAD_BYTES: usize = 832;
const MAX_CHANGE_BYTES: usize = 64;
const MAX_CHANGES_PER_STATUS: usize = 4;
/// Many players whose inputs all change on every frame need several datagrams a tick.
const MAX_STATUSES_PER_TICK: usize = 6;

/// What decides when and to whom to speak next.
#[derive(Default)]
pub(super) struct Outbox {
    next_status: Duration,
    /// What the last statuses had. Any news is sent at once.
    said: (u32, ViewId, Suspicion),
    /// Those who have spoken since this machine's session ended, and so missed its last word.
    owed: Machines,
    journal_requests: usize,
    /// The latest epoch of any machine that has sent part of the journal.
    pub(super) journal_epoch: u32,
    inputs: Vec<u8>,
    marks: Vec<u8>,
}

impl Party {
    /// Says whether it was sound. A party that `is_over` only answers.
    pub(crate) fn receive(
        &mut self,
        heard: Heard<Talk<'_>>,
        is_over: bool,
        mesh: &mut Mesh,
    ) -> bool {
        let Heard { from, incarnation, sequence, talk } = heard;
        if talk.round != self.charter.round || !self.others().contains(from) {
            return true;
        }
        match talk.body {
            Body::Status(status) => {
                self.outbox.owed = self.outbox.owed.with(from);
                self.signatures.receive(from, status.signed);
                let before = self.roll.report(from, mesh).map(|(report, _)| report.acknowledged);
                if self.roll.hear((from, incarnation, sequence), status.report) && !is_over {
                    // A machine that has paused waits for as long as the other is catching up.
                    if self.membership.others().is_empty()
                        && before < Some(status.report.acknowledged)
                    {
                        self.progress_at = mesh.now();
                    }
                    return self.receive_status((from, incarnation), &status, mesh.now());
                }
            }
            Body::WantState(offsets) => {
                if let Some((_, state)) = self.archive.ledger.dispute() {
                    self.serve(from, &offsets, state, Body::State, mesh);
                }
            }
            Body::WantJournal(offsets) => {
                if let Some(journal) = self.archive.journal.as_ref().filter(|_| self.is_member()) {
                    let body = |chunk| Body::Journal(self.membership.id(), chunk);
                    self.serve(from, &offsets, journal.bytes(), body, mesh);
                }
            }
            Body::State(chunk) => {
                if self.their_state.accept(&chunk) {
                    self.progress_at = mesh.now();
                }
            }
            Body::Journal(view, chunk) => {
                let is_understood = view == self.membership.id() || self.is_member();
                if let Some(sequel) = self.sequel.as_mut().filter(|_| is_understood) {
                    self.outbox.journal_epoch = self.outbox.journal_epoch.max(view.epoch);
                    sequel.accept(&chunk);
                }
            }
        }
        true
    }

    /// Sends the statuses and requests that are due.
    pub(crate) fn send(&mut self, mesh: &mut Mesh) {
        let now = mesh.now();
        let news = (self.inputs.end(self.me), self.membership.id(), *self.membership.suspicion());
        let has_input = news.0 != self.outbox.said.0;
        if news != self.outbox.said || now >= self.outbox.next_status {
            // Longer than any tick, so that only a stall or an ending sends without new input.
            self.outbox.next_status = now + (self.tick * 5 / 4).min(MAX_SEND_INTERVAL);
            self.outbox.said = news;
            let stance = self.stance(mesh);
            // One that has finished can still tell a latecomer how.
            let listens = |other| !self.is_member() || !self.roll.is_gone(other, mesh);
            for other in self.others().filter(listens).iter() {
                self.send_status(other, stance, !has_input, mesh);
            }
        }
        self.ask_for_state(mesh);
        self.ask_for_journal(mesh);
    }

    /// Says goodbye to everybody, or only to those who seem to have missed it.
    pub(crate) fn send_last_word(&mut self, is_repeat: bool, mesh: &mut Mesh) {
        let owed = std::mem::take(&mut self.outbox.owed).filter(|it| !self.roll.is_gone(it, mesh));
        let ledger = &self.archive.ledger;
        let stance = Stance::Over(ledger.last_mark().filter(|_| ledger.is_agreed()));
        let listeners = if is_repeat { owed } else { self.others() };
        listeners.iter().for_each(|other| self.send_status(other, stance, true, mesh));
    }

    /// Whether a machine is catching up, and may need this one's journal.
    pub(crate) fn is_serving(&self, mesh: &Mesh) -> bool {
        let is_away = |other| matches!(self.roll.stance(other, mesh), Some(Stance::Away { .. }));
        self.archive.journal.is_some() && self.roll.lively(self.others(), mesh).iter().any(is_away)
    }

    fn receive_status(
        &mut self,
        (from, incarnation): (Machine, Incarnation),
        status: &Status<'_>,
        now: Duration,
    ) -> bool {
        let Report { stance, view, members, .. } = status.report;
        if matches!(stance, Stance::Away { .. }) {
            return true;
        }
        let is_rival = |ours: ViewId| view != ours && view.epoch >= ours.epoch;
        let is_left_out = is_rival(self.membership.id()) && !members.contains(self.me);
        if is_left_out && self.is_member() && !self.is_desynced() {
            self.step_out(view.epoch);
        }
        match self.standing {
            Standing::Member => {
                let is_suspect = self.membership.suspicion().suspects.contains(from);
                let is_believed = self.membership.has(from, incarnation) && !is_suspect;
                // Nothing that keeps this machine in can be decided more than a step ahead of it.
                let next = status.changes.iter().find(|it| it.parent == self.membership.id());
                next.filter(|_| is_believed).inspect(|change| self.adopt(change, now));
            }
            Standing::Away { .. } => self.follow(status, now),
        }
        let is_understood = view.epoch <= self.membership.id().epoch;
        if !self.is_member()
            || !is_understood
            || self.roll.member_report(from, &self.membership).is_none()
        {
            return true;
        }
        let limit = self.archive.ledger.final_frames() + MAX_AHEAD_FRAMES;
        self.archive.ledger.receive(from, &status.marks);
        self.inputs.read(from, status.inputs.0, status.inputs.1, limit)
    }

    /// For a machine that is away: learns the changes from any member.
    fn follow(&mut self, status: &Status<'_>, now: Duration) {
        let ours = self.membership.id();
        let mut views = status.changes.iter().map(|it| it.parent).chain([status.report.view]);
        if views.any(|view| view.epoch == ours.epoch && view != ours) {
            return self.forget_changes();
        }
        for change in &status.changes {
            if !self.is_member() {
                self.adopt(change, now);
            }
        }
    }

    fn stance(&self, mesh: &Mesh) -> Stance {
        if self.is_member() {
            return Stance::Playing;
        }
        let others = self.membership.others();
        let is_spent = self.sequel.as_ref().is_some_and(|sequel| sequel.is_spent());
        Stance::Away { is_ready: is_spent && self.roll.lively(others, mesh) == others }
    }

    fn send_status(&mut self, to: Machine, stance: Stance, is_urgent: bool, mesh: &mut Mesh) {
        let report = self.report(to, stance);
        let theirs = self.roll.report(to, mesh).map(|(report, _)| *report);
        let known = theirs.map_or(usize::MAX, |report| report.view.epoch as usize);
        let unknown = self.membership.changes().iter().skip(known).take(MAX_CHANGES_PER_STATUS);
        let mut changes: Vec<_> = unknown.filter(|_| self.is_member()).cloned().collect();
        let is_played = self.is_member() && self.membership.members().contains(to);
        let mut marks = match is_played {
            true => self.archive.ledger.message(to, is_urgent, &mut self.outbox.marks),
            false => Marks::NONE,
        };
        let signed = self.signatures.message(self.me, to, theirs.as_ref());
        let end = self.inputs.end(self.me);
        let oldest = end.saturating_sub(MAX_BEHIND_FRAMES).max(self.inputs.entry(self.me));
        let received = theirs.map_or(0, |report| report.received);
        let mut first = if is_played { received.max(oldest).min(end) } else { end };
        for _ in 0..MAX_STATUSES_PER_TICK {
            let taken = marks.bytes.len() + changes.len() * MAX_CHANGE_BYTES + signed.bytes();
            let room = MAX_PAYLOAD_BYTES - taken;
            self.outbox.inputs.clear();
            let next = self.inputs.write(self.me, first, room, &mut self.outbox.inputs);
            let (inputs, rest) = ((first, &self.outbox.inputs[..]), marks.emptied());
            let body = Body::Status(Status { report, changes, inputs, marks, signed });
            mesh.send(to, &Talk { round: self.charter.round, body });
            if next == end {
                break;
            }
            (first, changes, marks) = (next, Vec::new(), rest);
        }
    }

    fn report(&self, to: Machine, stance: Stance) -> Report {
        let (final_frames, suspicion) =
            (self.archive.ledger.final_frames(), *self.membership.suspicion());
        let is_member = self.is_member();
        // A machine that gives up while away must not pass for a member of the view that it learnt.
        let has_given_up = !is_member && matches!(stance, Stance::Over(_));
        Report {
            stance,
            view: if has_given_up { ViewId::default() } else { self.membership.id() },
            members: self.membership.members(),
            suspicion: Some(suspicion).filter(|it| !it.suspects.is_empty()),
            acknowledged: if is_member { self.acknowledged() } else { final_frames },
            received: if is_member { self.inputs.end(to) } else { final_frames },
            advantage: self.roll.advantage(to),
            has_state: self.their_state.is_caught_up(),
            signed: self.signatures.frames(to),
            wants_own_signature: self.signatures.wants_own(),
        }
    }

    fn ask_for_state(&mut self, mesh: &mut Mesh) {
        let Some((dispute, _)) = self.archive.ledger.dispute() else { return };
        if !self.their_state.is_caught_up() {
            let offsets = self.their_state.wants(mesh.now());
            self.ask(dispute.opponent, offsets, Body::WantState, mesh);
        }
    }

    /// Asks each member that keeps a journal in turn, so that none is relied on.
    fn ask_for_journal(&mut self, mesh: &mut Mesh) {
        if self.sequel.is_none() {
            return;
        }
        let serves = |other| {
            let report = self.roll.member_report(other, &self.membership);
            let is_in_view = report.is_some_and(|report| report.view == self.membership.id());
            is_in_view && self.charter.offer(other).allows_rejoining
        };
        let servers = self.roll.lively(self.membership.others(), mesh).filter(serves);
        let turn = self.outbox.journal_requests % servers.len().max(1);
        if let Some((server, sequel)) = servers.iter().nth(turn).zip(self.sequel.as_mut()) {
            let offsets = sequel.wants(mesh.now());
            self.outbox.journal_requests += usize::from(!offsets.is_empty());
            self.ask(server, offsets, Body::WantJournal, mesh);
        }
    }

    fn ask(
        &self,
        to: Machine,
        offsets: Vec<u64>,
        body: fn(Vec<u64>) -> Body<'static>,
        mesh: &mut Mesh,
    ) {
        if !offsets.is_empty() {
            mesh.send(to, &Talk { round: self.charter.round, body: body(offsets) });
        }
    }

    fn serve<'a>(
        &self,
        to: Machine,
        offsets: &[u64],
        bytes: &'a [u8],
        body: impl Fn(Chunk<'a>) -> Body<'a>,
        mesh: &mut Mesh,
    ) {
        for &offset in offsets.iter().take(Chunk::MAX_PER_REQUEST) {
            mesh.send(
                to,
                &Talk { round: self.charter.round, body: body(Chunk::of(bytes, offset)) },
            );
        }
    }
}
