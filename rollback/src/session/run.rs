//! A match in progress, offline or online.

use std::time::Duration;

use hitstop_core::{Content, Player, Setup, Simulation, SimulationExt};
use hitstop_replay::{Ending, Recorder, Recording};

use super::Shared;
use crate::engine::{Engine, Timing};
use crate::pacer::Pacer;
use crate::tape::Tape;
use crate::timeline::{FinalState, Timeline};
use crate::{Settings, StartError, Stats};

/// What this machine asks for. Online, the handshake completes it.
pub(super) struct Plan<G: Simulation> {
    pub(super) content: Content,
    pub(super) rules: G::Rules,
    pub(super) setup: Setup,
    pub(super) settings: Settings,
    pub(super) locals: Vec<Player>,
    /// In slot order.
    pub(super) names: Vec<String>,
}

impl<G: Simulation> Plan<G> {
    /// With every player local.
    pub(super) fn new(
        content: &Content,
        setup: &Setup,
        settings: &Settings,
    ) -> Result<Self, StartError> {
        settings.check()?;
        let rules = G::load(content)?;
        let players = G::players(&rules);
        if !(1..=Player::MAX_COUNT).contains(&players) {
            return Err(StartError::Settings(format!("a match cannot have {players} players")));
        }
        Ok(Self {
            content: content.clone(),
            rules,
            setup: setup.clone(),
            settings: settings.clone(),
            locals: Player::all(players).collect(),
            names: Player::all(players).map(|player| settings.name(player).into()).collect(),
        })
    }

    pub(super) fn game(&self) -> Result<G, StartError> {
        let mut game = G::new(&self.rules, &self.setup)?;
        if let Some(state) = &self.settings.start_state {
            game.load_state(state)?;
        }
        Ok(game)
    }
}

pub(super) struct Run<G: Simulation> {
    pub(super) timeline: Timeline<G>,
    pub(super) engine: Engine<G::Input>,
    tick_rate: u32,
    /// From the first update on.
    pacer: Option<Pacer>,
    /// Until the match is over.
    recorder: Option<Recorder<G, Vec<u8>>>,
    /// The local inputs of a frame that has stalled.
    offered: Option<Vec<G::Input>>,
    stats: Stats,
}

impl<G: Simulation> Run<G> {
    pub(super) fn start(
        plan: &Plan<G>,
        [local, remote]: [Timing; 2],
        tape: &mut Tape,
    ) -> Result<Self, StartError> {
        let game = plan.game()?;
        let mut recorder = Recording::new(&plan.content, &plan.setup)
            .with_names(&plan.names)
            .with_every_state(plan.settings.every_state)
            .with_declared_start(plan.settings.start_state.is_some())
            .start(Vec::new(), &plan.rules, &game);
        if let Some(error) = recorder.error() {
            return Err(StartError::Settings(format!("the match cannot be recorded: {error}")));
        }
        drain(&mut recorder, tape);
        let most = recorder.header().max_frames();
        let frame_limit = plan.settings.frame_limit.map_or(most, |frames| frames.min(most));
        Ok(Self {
            timeline: Timeline::new(game, local.window_ticks, frame_limit),
            engine: Engine::new(G::players(&plan.rules), &plan.locals, local, remote),
            tick_rate: G::tick_rate(&plan.rules),
            pacer: None,
            recorder: Some(recorder),
            offered: None,
            stats: Stats::default(),
        })
    }

    /// Runs every tick that is due, and hands each state that becomes final to `keep`.
    pub(super) fn play(
        &mut self,
        now: Duration,
        shared: &mut Shared<G>,
        mut keep: impl FnMut(FinalState<'_>),
    ) {
        let mut pacer = self.pacer.take().unwrap_or_else(|| Pacer::new(self.tick_rate, now));
        while !self.timeline.is_finished() && pacer.is_due(now) {
            if !self.tick(shared, &mut keep) {
                pacer.wait_until(now);
                break;
            }
            pacer.ticked(self.engine.frames_ahead());
        }
        self.pacer = Some(pacer);
    }

    /// Ends the match at its last final frame.
    pub(super) fn stop(&mut self, ending: Ending, tape: &mut Tape) {
        self.timeline.return_to_final();
        match self.recorder.take().map(|recorder| recorder.finish(ending)) {
            Some(Ok(bytes)) => tape.append(&bytes),
            Some(Err(error)) => tape.fail(error),
            None => {}
        }
    }

    /// How the replay ends if nothing goes wrong.
    pub(super) fn natural_ending(&self) -> Ending {
        if self.timeline.outcome().is_some() { Ending::Result } else { Ending::Stopped }
    }

    pub(super) fn pacer(&self) -> Option<&Pacer> {
        self.pacer.as_ref()
    }

    pub(super) fn stats(&self) -> Stats {
        Stats {
            frames: self.timeline.frames(),
            final_frames: self.timeline.final_frames(),
            verified_frames: self.timeline.final_frames(),
            frames_ahead: self.engine.frames_ahead(),
            ..self.stats.clone()
        }
    }

    /// Says whether a new frame ran. GGRS reports a stall as a success.
    fn tick(&mut self, shared: &mut Shared<G>, keep: &mut impl FnMut(FinalState<'_>)) -> bool {
        let was_stalled = self.offered.is_some();
        let inputs = self.offered.take().unwrap_or_else(|| {
            let take = |&player| shared.controls.take(player, self.timeline.game());
            self.engine.locals().iter().map(take).collect()
        });
        let before = self.timeline.frames();
        let final_frames = self.engine.advance(&inputs, &mut self.timeline);
        self.count_rollback(self.timeline.rollback_depth(before));
        if self.timeline.frames() == before {
            self.offered = Some(inputs);
            self.stats.stalls += u32::from(!was_stalled);
        }
        let recorder = self.recorder.as_mut().expect("a match that has stopped is not played");
        self.timeline.settle(final_frames, &mut shared.output, |inputs, state| {
            recorder.record_hashed(inputs, state.hash, state.bytes);
            keep(state);
        });
        drain(recorder, &mut shared.tape);
        self.offered.is_none()
    }

    fn count_rollback(&mut self, frames: u32) {
        if frames > 0 {
            self.stats.rollbacks += 1;
            self.stats.rolled_back_frames += u64::from(frames);
            self.stats.last_rollback_frames = frames;
            self.stats.max_rollback_frames = self.stats.max_rollback_frames.max(frames);
        }
    }
}

fn drain<G: Simulation>(recorder: &mut Recorder<G, Vec<u8>>, tape: &mut Tape) {
    tape.append(recorder.get_ref());
    recorder.get_mut().clear();
}
