//! One match: its frames, and the machines that play them.

use hitstop_core::Simulation;

use crate::lobby::{Charter, Lobby};
use crate::machines::Machine;
use crate::mesh::Mesh;
use crate::party::Party;
use crate::run::{Part, Plan, Recorder, Run, Sink};
use crate::shared::Shared;
use crate::tape::Tape;
use crate::{Mismatch, SessionEnd};

/// A machine that is catching up runs at most this many frames in an update, or this much
/// [work](Simulation::work). Either takes a few milliseconds.
const MAX_SKIPPED_FRAMES: u32 = 1000;
const MAX_SKIPPED_WORK: u64 = 100_000;

pub(crate) struct Contest<G: Simulation> {
    pub(crate) party: Party,
    pub(crate) run: Run<G>,
}

/// A match that is not over, and so is being recorded.
pub(super) struct Live<G: Simulation> {
    pub(super) contest: Contest<G>,
    recorder: Recorder<G>,
}

impl<G: Simulation> Live<G> {
    pub(super) fn start(
        plan: &Plan<G>,
        (charter, me): (Charter, Machine),
        lobby: &mut Lobby,
        mesh: &Mesh,
        tape: &mut Tape,
    ) -> Result<Box<Self>, Mismatch> {
        let (seats, mut fixture) = lobby.begin(&charter, me)?;
        fixture.signing = plan.settings.identity.clone().map(|it| charter.signing(it, &seats));
        let timing = charter.offer(me).timing;
        // Acknowledgements take as long to come as inputs do, which each machine's timing covers.
        let unstable_frames = if seats.len() > 2 { charter.latency_ticks() + 2 } else { 0 };
        let mut party =
            Party::new((charter, seats), me, &plan.settings, G::tick_rate(&plan.rules), mesh);
        let part = Part { machine: me, timing, unstable_frames };
        let (mut run, mut recorder) = Run::start(plan, &fixture, part, &party.inputs, tape)
            .map_err(|error| {
                Mismatch::Setup(format!("it cannot start: {}", error.to_string().escape_debug()))
            })?;
        party.add_start(&run.timeline.final_state());
        party.notarize(&mut recorder);
        Ok(Box::new(Self { contest: Contest { party, run }, recorder }))
    }

    /// A member's update.
    pub(super) fn play(&mut self, mesh: &Mesh, shared: &mut Shared<G>) {
        let Contest { party, run } = &mut self.contest;
        let final_frames = run.timeline.final_frames();
        party.confer(run.timeline.frames(), mesh);
        let wrong =
            party.take_rewritten().filter(|&(machine, frame)| run.has_taken(machine, frame));
        let (must_restart, pace) = (wrong.count() > 0, party.pace(mesh));
        let mut sink = Sink { shared, recorder: &mut self.recorder, witness: &mut party.archive };
        if must_restart && !run.timeline.is_finished() {
            run.restart(&party.inputs, &mut sink);
        }
        let has_ticked = run.play(mesh.now(), &mut party.inputs, pace, &mut sink);
        party.review(run.timeline.frames(), has_ticked);
        party.notarize(&mut self.recorder);
        if run.timeline.final_frames() > final_frames {
            party.note_progress(mesh.now());
        }
    }

    /// The update of a machine that is away.
    pub(super) fn catch_up(&mut self, mesh: &Mesh, shared: &mut Shared<G>) {
        let (Contest { party, run }, recorder) = (&mut self.contest, &mut self.recorder);
        run.timeline.return_to_final();
        party.notarize(recorder);
        let (mut frames, mut work) = (0, 0u64);
        while frames < MAX_SKIPPED_FRAMES && work < MAX_SKIPPED_WORK && !run.timeline.is_finished()
        {
            let Some((inputs, witness)) = party.next_missed() else { break };
            run.skip(inputs, &mut Sink { shared, recorder, witness });
            (frames, work) = (frames + 1, work.saturating_add(run.timeline.game().work()));
            party.note_progress(mesh.now());
        }
        run.end_skipping(&mut Sink { shared, recorder, witness: &mut party.archive });
        party.notarize(recorder);
    }

    /// For a machine that has just been let back in.
    pub(super) fn resume(&mut self, shared: &mut Shared<G>) {
        let Contest { party, run } = &mut self.contest;
        let mut sink = Sink { shared, recorder: &mut self.recorder, witness: &mut party.archive };
        run.restart(&party.inputs, &mut sink);
    }

    /// Whether it will run no more frames.
    pub(super) fn is_closing(&self) -> bool {
        self.contest.run.timeline.is_finished() || self.contest.party.is_desynced()
    }

    /// Ends the match and its replay. `end` gives way to what the hashes have already shown.
    pub(super) fn stop(self, end: SessionEnd, tape: &mut Tape) -> (SessionEnd, Contest<G>) {
        let Self { mut contest, recorder } = self;
        let (end, ending) = contest.party.conclude(end, &mut contest.run);
        contest.run.stop(recorder, ending, tape);
        (end, contest)
    }
}
