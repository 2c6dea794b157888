//! The machines of one match, as this one knows them: their inputs, their hashes, and which of them
//! are in it. It knows no game.

mod archive;
mod exchange;
mod ledger;
mod membership;
mod roll;
mod signatures;
mod talk;
mod verdict;

use std::time::Duration;

use hitstop_core::{MAX_STATE_BYTES, Player};
use hitstop_replay::{Note, NoteKind};

pub(crate) use self::archive::Archive;
use self::exchange::Outbox;
use self::ledger::Ledger;
use self::membership::{Change, Membership, Rejoin, Step};
use self::roll::Roll;
use self::signatures::Signatures;
use self::talk::Stance;
use crate::inputs::{Inputs, Journal, MAX_AHEAD_FRAMES, MAX_BEHIND_FRAMES, Seats, Sequel};
use crate::lobby::Charter;
use crate::machines::{Machine, Machines};
use crate::mesh::{Incarnation, Mesh};
use crate::run::Pace;
use crate::settings::Limits;
use crate::timeline::FinalState;
use crate::wire::Download;
use crate::{Settings, Stats};

/// A machine that returns has this long, beside one and a half round trips, to send its first input.
const ENTRY_MARGIN: Duration = Duration::from_millis(150);
const MAX_ENTRY_MARGIN_FRAMES: u32 = 120;
const MAX_START_WAIT: Duration = Duration::from_millis(250);

pub(crate) struct Party {
    pub(crate) charter: Charter,
    pub(crate) inputs: Inputs,
    pub(crate) archive: Archive,
    me: Machine,
    incarnation: Incarnation,
    seats: Seats,
    standing: Standing,
    membership: Membership,
    roll: Roll,
    outbox: Outbox,
    signatures: Signatures,
    /// The final frames that this machine has missed, for as long as it may need them.
    sequel: Option<Sequel>,
    their_state: Download,
    /// Each machine whose inputs have been changed from that frame on, since this was last asked.
    rewritten: Vec<(Machine, u32)>,
    tick: Duration,
    limits: Limits,
    started_at: Duration,
    progress_at: Duration,
}

/// Whether this machine is in the match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Standing {
    Member,
    /// Only a change after that epoch lets it back in.
    Away {
        since_epoch: u32,
    },
}

impl Party {
    /// The start state must be [added](Self::add_start) next. A session that the charter does not
    /// name is away.
    pub(crate) fn new(
        (charter, seats): (Charter, Seats),
        me: Machine,
        settings: &Settings,
        tick_rate: u32,
        mesh: &Mesh,
    ) -> Self {
        let (now, incarnation) = (mesh.now(), mesh.keys.credential.incarnation());
        let inputs = Inputs::new(&seats, 0);
        let membership = Membership::new(me, inputs.machines(), charter.incarnations());
        let journal = settings.rejoin.map(|_| Journal::new(inputs.player_count()));
        let is_member = membership.has(me, incarnation);
        Self {
            charter,
            inputs,
            me,
            incarnation,
            seats,
            standing: if is_member { Standing::Member } else { Standing::Away { since_epoch: 0 } },
            membership,
            roll: Roll::new(now, settings.timeout),
            outbox: Outbox::default(),
            signatures: Signatures::default(),
            sequel: journal.as_ref().filter(|_| !is_member).map(Journal::sequel),
            archive: Archive { ledger: Ledger::new(), journal, notes: Vec::new() },
            their_state: Download::new(MAX_STATE_BYTES as u64),
            rewritten: Vec::new(),
            tick: Duration::from_secs(1) / tick_rate.max(1),
            limits: settings.limits(),
            started_at: now,
            progress_at: now,
        }
    }

    pub(crate) fn add_start(&mut self, state: &FinalState<'_>) {
        self.archive.ledger.add(state);
    }

    pub(crate) fn me(&self) -> Machine {
        self.me
    }

    pub(crate) fn is_member(&self) -> bool {
        self.standing == Standing::Member
    }

    pub(crate) fn is_desynced(&self) -> bool {
        self.archive.ledger.dispute().is_some()
    }

    /// Whether a machine has said goodbye to this match.
    pub(crate) fn is_gone(&self, machine: Machine, mesh: &Mesh) -> bool {
        self.roll.is_gone(machine, mesh)
    }

    /// The machines other than this one, in the match or not.
    pub(crate) fn others(&self) -> Machines {
        self.inputs.machines().without(self.me)
    }

    pub(crate) fn absentees(&self) -> Machines {
        self.others() - self.membership.members()
    }

    /// A member's work before its frames run: it removes those who are missed, lets back those who
    /// are ready, and takes what it still lacks from the journal. It is at `frames`.
    pub(crate) fn confer(&mut self, frames: u32, mesh: &Mesh) {
        if !self.is_desynced() {
            let census = self.roll.census(&self.membership, mesh);
            let (inputs, entry) = (&self.inputs, self.inputs.entry(self.me));
            // The frames before this machine's entry were agreed without it.
            let end = |suspect| inputs.end(suspect).max(inputs.entry(suspect)).max(entry);
            self.membership.review(&census, end);
            let change = self.membership.verdict(&census).or_else(|| self.admission(frames, mesh));
            change.inspect(|change| self.adopt(change, mesh.now()));
        }
        let final_frames = self.archive.ledger.final_frames();
        self.sequel.take_if(|_| final_frames >= self.inputs.entry(self.me));
        if let Some(sequel) = &mut self.sequel {
            let end = self.inputs.entry(self.me).min(final_frames + MAX_AHEAD_FRAMES);
            for frame in sequel.frames()..end {
                let Some(inputs) = sequel.next() else { break };
                self.inputs.fill(frame, inputs);
            }
        }
    }

    pub(crate) fn take_rewritten(&mut self) -> impl Iterator<Item = (Machine, u32)> {
        self.rewritten.drain(..)
    }

    pub(crate) fn pace(&self, mesh: &Mesh) -> Pace {
        let others = self.membership.others();
        let is_alone = others.is_empty();
        Pace {
            stable: if is_alone { 0 } else { self.stable(mesh) },
            frames_ahead: self.roll.frames_ahead(others),
            overdue: self.overdue(mesh),
            is_paused: is_alone
                || self.is_desynced()
                || self.archive.ledger.is_full()
                || self.is_early(mesh),
        }
    }

    /// A member's work after its frames have run. `has_ticked` says whether any was new.
    pub(crate) fn review(&mut self, frames: u32, has_ticked: bool) {
        let others = self.membership.others();
        self.archive.ledger.compare(self.me, others);
        for other in others.iter().filter(|_| has_ticked) {
            let end = self.inputs.end(other);
            let entry = self.inputs.entry(other).max(self.inputs.entry(self.me));
            let advantage = i16::try_from(i64::from(end) - i64::from(frames)).ok();
            self.roll.sample_lead(other, advantage.filter(|_| end.min(frames) > entry));
        }
    }

    pub(crate) fn note_progress(&mut self, now: Duration) {
        self.progress_at = now;
    }

    /// For a machine that is away: the next frame that it has missed, and where that goes.
    pub(crate) fn next_missed(&mut self) -> Option<(&[u64], &mut Archive)> {
        self.archive.ledger.trust();
        let knows_changes = self.membership.id().epoch >= self.outbox.journal_epoch;
        Some((self.sequel.as_mut().filter(|_| knows_changes)?.next()?, &mut self.archive))
    }

    pub(crate) fn add_stats(&self, stats: &mut Stats, mesh: &Mesh) {
        let others = self.membership.others();
        stats.verified_frames = self.archive.ledger.verified_states().saturating_sub(1);
        stats.signed_frames = self.signatures.frames_of_all(self.charter.machines());
        stats.frames_ahead = self.roll.frames_ahead(others);
        stats.ping = worst_ping(others, mesh);
        stats.silence =
            others.iter().map(|it| self.roll.silence(it, mesh)).max().unwrap_or_default();
    }

    /// The first frame whose inputs some member may lack. Between two machines there is none that
    /// matters, since neither can go on without the other.
    fn stable(&self, mesh: &Mesh) -> u32 {
        let others = self.membership.others();
        if self.is_pair() || others.iter().all(|other| self.roll.is_gone(other, mesh)) {
            return u32::MAX;
        }
        let acknowledged = |member| {
            let report = self.roll.member_report(member, &self.membership)?;
            match self.membership.last_rejoin() {
                _ if report.view == self.membership.id() => Some(report.acknowledged),
                // Up to the newcomer's entry, the view before means the same.
                Some((parent, rejoin)) if report.view == parent => {
                    Some(report.acknowledged.min(rejoin.frame))
                }
                _ => None,
            }
        };
        let counted = |member| acknowledged(member).unwrap_or(0).max(self.inputs.entry(member));
        others.iter().map(counted).fold(self.acknowledged(), u32::min)
    }

    /// The first frame that this machine does not acknowledge.
    fn acknowledged(&self) -> u32 {
        let limit = self.membership.suspicion().limit();
        self.inputs.complete().min(limit).max(self.inputs.entry(self.me))
    }

    /// Where the others are by now, for a machine that has yet to reach its entry.
    fn overdue(&self, mesh: &Mesh) -> u32 {
        let (others, entry) = (self.membership.others(), self.inputs.entry(self.me));
        if self.sequel.is_none() {
            return 0;
        }
        let frame = |other| {
            let delay = self.charter.offer(other).timing.delay_ticks;
            self.inputs.end(other).saturating_sub(delay)
        };
        let on_the_way = self.ticks_in(worst_ping(others, mesh).unwrap_or_default() / 2);
        others.iter().map(frame).min().unwrap_or(0).saturating_add(on_the_way).min(entry)
    }

    /// Whether the host, which learns of the start first, should wait for the news to arrive.
    fn is_early(&self, mesh: &Mesh) -> bool {
        let others = self.membership.others();
        let is_unaware = |other| {
            let ping = mesh.to(other).and_then(|link| link.pulse.ping());
            let wait = ping.map_or(MAX_START_WAIT, |ping| (ping / 2).min(MAX_START_WAIT));
            let is_on_its_way = mesh.now() < self.started_at + wait;
            is_on_its_way && self.roll.report(other, mesh).is_none()
        };
        self.me == Machine::HOST && self.inputs.end(self.me) == 0 && others.iter().any(is_unaware)
    }

    /// The change that lets back a machine which has caught up, if that is this one's to make.
    fn admission(&self, frames: u32, mesh: &Mesh) -> Option<Change> {
        let (parent, first_state) = (self.membership.id(), self.archive.ledger.final_frames());
        let absentees = Some(self.absentees()).filter(|_| self.membership.may_admit())?;
        let (machine, incarnation) =
            self.roll.lively(absentees, mesh).iter().find_map(|machine| {
                let (report, incarnation) = self.roll.report(machine, mesh)?;
                let is_near =
                    first_state.saturating_sub(report.acknowledged) < MAX_BEHIND_FRAMES / 2;
                let is_ready =
                    report.stance == Stance::Away { is_ready: true } && report.view == parent;
                (is_ready && is_near).then_some((machine, incarnation))
            })?;
        let others = self.membership.others();
        let ping = worst_ping(others.with(machine), mesh).unwrap_or_default();
        let margin = self.ticks_in(ping * 3 / 2 + ENTRY_MARGIN).min(MAX_ENTRY_MARGIN_FRAMES);
        let frame = match others.is_empty() {
            // It has paused, and there is nobody whom it has promised anything.
            true => first_state,
            false => self.acknowledged().max(frames + margin),
        };
        // It can get a leaver's last inputs only from the journal, so they must be final without it.
        let frame = self.others().iter().map(|other| self.inputs.exit(other)).fold(frame, u32::max);
        Some(Change {
            parent,
            step: Step::Rejoin(Rejoin { machine, incarnation, frame, first_state }),
        })
    }

    /// Moves on to the next view, if the change fits this one and touches no final frame.
    fn adopt(&mut self, change: &Change, now: Duration) {
        let notes = self.notes_of(change);
        let final_frames = self.archive.ledger.final_frames();
        let is_late = self.is_member() && notes.iter().any(|note| note.frame < final_frames);
        if is_late || !self.membership.apply(change) {
            return;
        }
        self.archive.notes.extend(notes);
        self.progress_at = now;
        let is_in = self.membership.has(self.me, self.incarnation);
        match self.standing {
            Standing::Member if is_in => self.carry_out(&change.step, 0),
            Standing::Member => self.step_out(self.membership.id().epoch),
            Standing::Away { since_epoch }
                if is_in && self.membership.since(self.me) > since_epoch =>
            {
                self.step_in();
            }
            Standing::Away { .. } => {}
        }
    }

    /// Changes the inputs and the ledger. No input before frame `first` is needed.
    fn carry_out(&mut self, step: &Step, first: u32) {
        match *step {
            Step::Leave { ref cuts, .. } => {
                for cut in cuts {
                    self.inputs.leave(cut.machine, cut.frame);
                    self.rewritten.push((cut.machine, cut.frame));
                }
            }
            Step::Rejoin(Rejoin { machine, frame, first_state, .. }) => {
                self.inputs.rejoin(machine, frame, first);
                self.rewritten.push((machine, frame));
                let affected =
                    if machine == self.me { self.others() } else { Machines::NONE.with(machine) };
                affected.iter().for_each(|it| self.archive.ledger.open_account(it, first_state));
            }
        }
    }

    /// The others have gone on without this machine, in that epoch.
    fn step_out(&mut self, epoch: u32) {
        // One of a pair cannot have, and would only be trying to play this machine's part for it.
        let may_return = !self.is_pair();
        self.standing = Standing::Away { since_epoch: if may_return { epoch } else { u32::MAX } };
        self.sequel = self.archive.journal.as_ref().filter(|_| may_return).map(Journal::sequel);
        self.forget_changes();
    }

    fn forget_changes(&mut self) {
        self.membership.reset();
        self.archive.notes.clear();
    }

    fn step_in(&mut self) {
        let first = self.archive.ledger.final_frames();
        (self.standing, self.inputs) = (Standing::Member, Inputs::new(&self.seats, first));
        for change in self.membership.changes().to_vec() {
            self.carry_out(&change.step, first);
        }
        self.rewritten.clear();
    }

    fn notes_of(&self, change: &Change) -> Vec<Note> {
        let notes = |kind, machine: Machine, frame| {
            let players = self.seats.get(machine.index()).into_iter().flatten();
            players.map(move |&player| Note::new(kind, player, frame))
        };
        match &change.step {
            Step::Leave { cuts, .. } => {
                let kind = |is_left| if is_left { NoteKind::Left } else { NoteKind::TimedOut };
                cuts.iter()
                    .flat_map(|it| notes(kind(it.said_goodbye), it.machine, it.frame))
                    .collect()
            }
            Step::Rejoin(it) => notes(NoteKind::Rejoined, it.machine, it.frame).collect(),
        }
    }

    fn is_pair(&self) -> bool {
        self.seats.len() == 2
    }

    /// The player by whom a machine is named.
    fn first_player(&self, machine: Machine) -> Player {
        self.inputs.players(machine)[0]
    }

    fn ticks_in(&self, time: Duration) -> u32 {
        time.as_nanos().div_ceil(self.tick.as_nanos().max(1)).min(u16::MAX.into()) as u32
    }
}

fn worst_ping(machines: Machines, mesh: &Mesh) -> Option<Duration> {
    machines.iter().filter_map(|machine| mesh.to(machine)?.pulse.ping()).max()
}
