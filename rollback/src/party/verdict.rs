//! Whether a match is over, and how.

use std::time::Duration;

use hitstop_core::Simulation;
use hitstop_replay::Ending;

use super::Party;
use super::talk::Stance;
use crate::machines::{Machine, Machines};
use crate::mesh::Mesh;
use crate::run::Run;
use crate::{Desync, SessionEnd, Waiting};

/// A shorter silence is not worth a message.
const WAIT_SHOWN_AFTER: Duration = Duration::from_millis(500);

impl Party {
    /// For a member. `is_closing` says that it will run no more frames.
    pub(crate) fn judge(&self, is_closing: bool, mesh: &Mesh) -> Option<SessionEnd> {
        let (others, ledger) = (self.membership.others(), &self.archive.ledger);
        let present = others.filter(|other| !self.roll.is_gone(other, mesh));
        let is_stuck = mesh.now() - self.progress_at >= self.limits.standstill;
        if self.is_settled(present) && !others.is_empty() {
            return Some(SessionEnd::Finished);
        }
        if let Some(leaver) = others.lowest().filter(|_| present.is_empty()) {
            // A leaver's last inputs are still played: they may hold the result.
            let last = others.iter().map(|other| self.inputs.end(other)).min();
            let is_played_out = is_closing || Some(ledger.final_frames()) >= last;
            return (is_played_out || is_stuck)
                .then(|| SessionEnd::Left(self.first_player(leaver)));
        }
        let Some(awaited) = self.awaited(mesh) else {
            return Some(SessionEnd::Left(
                self.first_player(self.latest_leaver(self.absentees())?),
            ));
        };
        let is_suspect = self.membership.suspicion().suspects.contains(awaited);
        let is_lost = !is_suspect && self.roll.silence(awaited, mesh) >= self.limits.patience;
        (is_lost || is_stuck).then(|| SessionEnd::TimedOut(self.first_player(awaited)))
    }

    /// For a machine that is away.
    pub(crate) fn judge_away(&mut self, mesh: &Mesh) -> Option<SessionEnd> {
        if self.sequel.is_none() {
            return Some(SessionEnd::TimedOut(self.first_player(self.me)));
        }
        let stances = || self.others().iter().filter_map(|other| self.roll.stance(other, mesh));
        let last_mark = self.archive.ledger.last_mark();
        if last_mark.is_some() && stances().any(|stance| stance == Stance::Over(last_mark)) {
            self.archive.ledger.trust();
            self.archive.ledger.pass();
            return Some(SessionEnd::Finished);
        }
        let others = self.membership.others();
        let first = self.first_player(others.lowest().unwrap_or(self.me));
        let has_finished = stances().any(|stance| matches!(stance, Stance::Over(Some(_))));
        let are_gone = !others.is_empty() && others.iter().all(|it| self.roll.is_gone(it, mesh));
        let silence = others.iter().map(|other| self.roll.silence(other, mesh)).min();
        let limit = if are_gone { self.limits.timeout } else { self.limits.patience };
        if are_gone && !has_finished {
            Some(SessionEnd::Left(first))
        } else {
            let is_stuck = mesh.now() - self.progress_at >= self.limits.standstill;
            (silence >= Some(limit) || is_stuck).then_some(SessionEnd::TimedOut(first))
        }
    }

    /// The session's end and the replay's. `end` gives way to what the hashes have already shown.
    pub(crate) fn conclude<G: Simulation>(
        &self,
        end: SessionEnd,
        run: &mut Run<G>,
    ) -> (SessionEnd, Ending) {
        if let Some(desync) = run.timeline.inspect(|game| self.desync(game)) {
            return (SessionEnd::Desync(Box::new(desync)), Ending::Desync);
        }
        let ending = match end {
            _ if self.archive.ledger.is_agreed() => {
                let is_proven = self.membership.is_proven();
                let ending = if is_proven { run.natural_ending() } else { Ending::Stopped };
                return (SessionEnd::Finished, ending);
            }
            SessionEnd::Left(player) => Ending::Left(player),
            SessionEnd::TimedOut(player) => Ending::TimedOut(player),
            _ => Ending::Left(self.first_player(self.me)),
        };
        (end, ending)
    }

    /// Whom a member has been waiting for, if that has been long enough to notice.
    pub(crate) fn waiting(&self, mesh: &Mesh) -> Option<Waiting> {
        let awaited = self.awaited(mesh)?;
        let (members, silence) = (self.membership.members(), self.roll.silence(awaited, mesh));
        let census = self.roll.census(&self.membership, mesh);
        let rest = self.roll.lively(members.without(awaited), mesh).with(self.me);
        let can_go_on = self.membership.is_quorum(rest, &census);
        let limit = if can_go_on { self.limits.timeout } else { self.limits.patience };
        let waiting = Waiting {
            player: self.first_player(awaited),
            remaining: limit.saturating_sub(silence),
        };
        (silence >= WAIT_SHOWN_AFTER || !members.contains(awaited)).then_some(waiting)
    }

    /// The machine that holds up the match, if any does. That is the member which has been silent
    /// longest or, for a member that is alone, the absentee that is likeliest to return.
    fn awaited(&self, mesh: &Mesh) -> Option<Machine> {
        let (others, suspects) = (self.membership.others(), self.membership.suspicion().suspects);
        let silence = |machine| self.roll.silence(machine, mesh);
        let present =
            |machines: Machines| machines.filter(|it| !self.roll.is_gone(it, mesh)).iter();
        if others.is_empty() {
            return present(self.absentees()).min_by_key(|&absentee| silence(absentee));
        }
        present(others).max_by_key(|&member| {
            let silence = Some(silence(member)).filter(|&silence| silence >= WAIT_SHOWN_AFTER);
            (!suspects.contains(member), silence, std::cmp::Reverse(self.inputs.end(member)))
        })
    }

    fn latest_leaver(&self, machines: Machines) -> Option<Machine> {
        machines.iter().max_by_key(|&machine| self.inputs.exit(machine))
    }

    /// Whether this machine and the members that are still there have all that they need of each
    /// other.
    fn is_settled(&self, present: Machines) -> bool {
        let ledger = &self.archive.ledger;
        let Some((dispute, _)) = ledger.dispute() else {
            return ledger.is_agreed() && present.iter().all(|it| ledger.is_settled_with(it));
        };
        let has_state =
            |other| self.roll.member_report(other, &self.membership).is_some_and(|it| it.has_state);
        (self.their_state.is_caught_up() || !present.contains(dispute.opponent))
            && present.iter().all(has_state)
    }

    /// The report, if the machines have desynced. It leaves `game` in any state.
    fn desync<G: Simulation>(&self, game: &mut G) -> Option<Desync> {
        let (dispute, here) = self.archive.ledger.dispute()?;
        let there = self.their_state.is_caught_up().then(|| self.their_state.bytes());
        let outliers = dispute.minority.iter().flat_map(|it| self.inputs.players(it)).copied();
        let frames = self.archive.ledger.verified_states();
        Some(Desync::explain(game, frames, here, there, outliers.collect()))
    }
}
