//! What each other machine said last, and what follows from that and from its link.

use std::time::Duration;

use super::membership::{Census, Membership};
use super::talk::{Report, Stance};
use crate::machines::{Machine, Machines, PerMachine};
use crate::mesh::{Incarnation, Link, Mesh};

/// A link's goodbye can overtake the last status, which says more.
const LAST_WORD_WAIT: Duration = Duration::from_millis(250);
/// Half a second of ticks.
const LEAD_SAMPLES: usize = 30;

pub(super) struct Roll {
    remotes: PerMachine<Remote>,
    started_at: Duration,
    timeout: Duration,
}

#[derive(Default)]
struct Remote {
    /// With the session that sent it, and its place among that session's datagrams.
    latest: Option<(Report, Incarnation, u64)>,
    /// How far its inputs were ahead of this machine's frame, at the last tick.
    advantage: Option<i16>,
    /// Its advantage less ours, which is twice our lead: the latency cancels out.
    leads: [i32; LEAD_SAMPLES],
    samples: usize,
}

impl Roll {
    pub(super) fn new(now: Duration, timeout: Duration) -> Self {
        Self { remotes: PerMachine::default(), started_at: now, timeout }
    }

    /// Keeps a report unless a later one has come, and says whether it did.
    pub(super) fn hear(
        &mut self,
        (from, incarnation, sequence): (Machine, Incarnation, u64),
        report: Report,
    ) -> bool {
        let latest = &mut self.remotes[from].latest;
        let is_new = latest.is_none_or(|(_, of, at)| of != incarnation || at < sequence);
        if is_new {
            *latest = Some((report, incarnation, sequence));
        }
        is_new
    }

    /// The latest report of the session that has that place's link now.
    pub(super) fn report(&self, machine: Machine, mesh: &Mesh) -> Option<(&Report, Incarnation)> {
        let (report, incarnation, _) = self.remotes[machine].latest.as_ref()?;
        let is_current = |link: &Link| link.credential.incarnation() == *incarnation;
        mesh.to(machine).is_none_or(is_current).then_some((report, *incarnation))
    }

    pub(super) fn stance(&self, machine: Machine, mesh: &Mesh) -> Option<Stance> {
        self.report(machine, mesh).map(|(report, _)| report.stance)
    }

    /// The latest report that a machine made as the member that it is.
    pub(super) fn member_report(
        &self,
        machine: Machine,
        membership: &Membership,
    ) -> Option<&Report> {
        let (report, incarnation, _) = self.remotes[machine].latest.as_ref()?;
        let is_away = matches!(report.stance, Stance::Away { .. });
        let is_current = report.view.epoch >= membership.since(machine) && !is_away;
        (membership.has(machine, *incarnation) && is_current).then_some(report)
    }

    pub(super) fn silence(&self, machine: Machine, mesh: &Mesh) -> Duration {
        let now = mesh.now();
        mesh.to(machine).map_or(now - self.started_at, |link| link.pulse.silence(now))
    }

    pub(super) fn is_gone(&self, machine: Machine, mesh: &Mesh) -> bool {
        let has_left = mesh.to(machine).is_some_and(Link::has_left);
        matches!(self.stance(machine, mesh), Some(Stance::Over(_)))
            || has_left && self.silence(machine, mesh) >= LAST_WORD_WAIT
    }

    /// Those among `machines` that have been heard lately.
    pub(super) fn lively(&self, machines: Machines, mesh: &Mesh) -> Machines {
        machines.filter(|machine| {
            let has_heard = mesh.to(machine).is_some_and(|link| link.pulse.has_heard());
            has_heard && self.silence(machine, mesh) < self.timeout / 4
        })
    }

    pub(super) fn census(&self, membership: &Membership, mesh: &Mesh) -> Census {
        let (now, others, view) = (mesh.now(), membership.others(), membership.id());
        let pulse = |machine| mesh.to(machine).map(|link| &link.pulse);
        let outage = |machine| pulse(machine).map_or(now - self.started_at, |it| it.outage(now));
        let report = |machine| self.member_report(machine, membership);
        let is_replaced = |machine| {
            self.report(machine, mesh).is_some_and(|(report, incarnation)| {
                !membership.has(machine, incarnation)
                    && matches!(report.stance, Stance::Away { .. })
            })
        };
        let is_testate = |machine| {
            report(machine).is_some_and(|last| {
                let is_known = last.view == view || last.view.epoch < view.epoch;
                matches!(last.stance, Stance::Over(_)) && is_known
            })
        };
        let mut census = Census {
            steady: others.filter(|other| pulse(other).is_some_and(|it| it.is_steady(now))),
            lost: others.filter(|other| outage(other) >= self.timeout),
            gone: others.filter(|other| self.is_gone(other, mesh)),
            replaced: self.lively(others.filter(is_replaced), mesh),
            in_view: others.filter(|other| report(other).is_some_and(|it| it.view == view)),
            testate: others.filter(is_testate),
            suspicions: PerMachine::default(),
        };
        for member in census.in_view.iter() {
            census.suspicions[member] =
                report(member).and_then(|it| it.suspicion).unwrap_or_default();
        }
        census
    }

    /// Notes this machine's advantage over another, after a tick. `None` is for when the other's
    /// inputs say nothing of where it is.
    pub(super) fn sample_lead(&mut self, machine: Machine, advantage: Option<i16>) {
        let remote = &mut self.remotes[machine];
        let theirs = remote.latest.and_then(|(report, ..)| report.advantage);
        let lead = theirs.zip(advantage).map(|(theirs, ours)| i32::from(theirs) - i32::from(ours));
        remote.advantage = advantage;
        remote.leads[remote.samples % LEAD_SAMPLES] = lead.unwrap_or(0);
        remote.samples += 1;
    }

    pub(super) fn advantage(&self, machine: Machine) -> Option<i16> {
        self.remotes[machine].advantage
    }

    /// How many frames this machine runs ahead of the hindmost of `others`.
    pub(super) fn frames_ahead(&self, others: Machines) -> i32 {
        let lead =
            |other| self.remotes[other].leads.iter().sum::<i32>() / (2 * LEAD_SAMPLES as i32);
        others.iter().map(lead).max().unwrap_or(0)
    }
}
