//! A match with every player on this machine.

use std::time::Duration;

use hitstop_core::{Player, Setup, Simulation};

use crate::inputs::Inputs;
use crate::machines::Machine;
use crate::run::{Fixture, Pace, Part, Plan, Recorder, Run, Sink};
use crate::shared::Shared;
use crate::tape::Tape;
use crate::{SessionEnd, StartError};

pub(crate) struct Offline<G: Simulation> {
    pub(crate) run: Run<G>,
    inputs: Inputs,
    /// Until the match is over.
    recorder: Option<Recorder<G>>,
}

impl<G: Simulation> Offline<G> {
    pub(crate) fn new(plan: &Plan<G>, setup: &Setup, tape: &mut Tape) -> Result<Self, StartError> {
        let (settings, players) = (&plan.settings, Player::all(plan.players()).collect::<Vec<_>>());
        let names = players.iter().map(|&player| settings.name(player).into()).collect();
        let frame_limit = settings.frame_limit;
        let fixture = Fixture { setup: setup.clone(), names, frame_limit, signing: None };
        let timing = settings.offline_timing();
        let part = Part { machine: Machine::HOST, timing, unstable_frames: 0 };
        let inputs = Inputs::new(&vec![players], 0);
        let (run, recorder) = Run::start(plan, &fixture, part, &inputs, tape)?;
        Ok(Self { run, inputs, recorder: Some(recorder) })
    }

    /// Gives the end, in the update that reaches it.
    pub(crate) fn update(&mut self, now: Duration, shared: &mut Shared<G>) -> Option<SessionEnd> {
        let mut sink = Sink { shared, recorder: self.recorder.as_mut()?, witness: &mut () };
        self.run.play(now, &mut self.inputs, Pace::FREE, &mut sink);
        self.run.timeline.is_finished().then(|| {
            self.stop(&mut shared.tape);
            SessionEnd::Finished
        })
    }

    pub(crate) fn stop(&mut self, tape: &mut Tape) {
        if let Some(recorder) = self.recorder.take() {
            self.run.stop(recorder, self.run.natural_ending(), tape);
        }
    }

    pub(crate) fn players(&self) -> &[Player] {
        self.inputs.players(Machine::HOST)
    }
}
