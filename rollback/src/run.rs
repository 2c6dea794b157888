//! The frames of a match, offline or online: when they run, and what becomes of the final ones.

use std::time::Duration;

use hitstop_core::{Content, Input, Player, Setup, Simulation, SimulationExt};
use hitstop_replay::{Ending, Note, Recording, Signing};

use crate::engine::Engine;
use crate::inputs::Inputs;
use crate::machines::Machine;
use crate::pacer::Pacer;
use crate::settings::Timing;
use crate::shared::Shared;
use crate::tape::Tape;
use crate::timeline::{FinalState, Output, Timeline};
use crate::{Settings, StartError, Stats};

pub(crate) type Recorder<G> = hitstop_replay::Recorder<G, Vec<u8>>;

/// What stays the same for all of a session's matches.
pub(crate) struct Plan<G: Simulation> {
    pub(crate) content: Content,
    pub(crate) rules: G::Rules,
    pub(crate) settings: Settings,
}

/// What a match starts from.
pub(crate) struct Fixture {
    pub(crate) setup: Setup,
    /// In slot order.
    pub(crate) names: Vec<String>,
    pub(crate) frame_limit: Option<u32>,
    /// Online.
    pub(crate) signing: Option<Signing>,
}

/// This machine's own part in a match.
#[derive(Clone, Copy)]
pub(crate) struct Part {
    pub(crate) machine: Machine,
    pub(crate) timing: Timing,
    /// How many frames can have run with true inputs, and still wait to be final.
    pub(crate) unstable_frames: u32,
}

/// What the other machines allow, for now.
#[derive(Clone, Copy)]
pub(crate) struct Pace {
    /// The first frame that cannot be final yet.
    pub(crate) stable: u32,
    pub(crate) frames_ahead: i32,
    /// The frames before this are overdue, and run at once.
    pub(crate) overdue: u32,
    pub(crate) is_paused: bool,
}

/// Whoever needs the final frames, beside the game and the replay.
pub(crate) trait Witness {
    /// Every note so far. Each goes in the replay just before its frame.
    fn notes(&self) -> &[Note];

    fn keep(&mut self, inputs: &[impl Input], state: &FinalState<'_>);
}

/// Where final frames go.
pub(crate) struct Sink<'a, G: Simulation, W> {
    pub(crate) shared: &'a mut Shared<G>,
    pub(crate) recorder: &'a mut Recorder<G>,
    pub(crate) witness: &'a mut W,
}

pub(crate) struct Run<G: Simulation> {
    pub(crate) timeline: Timeline<G>,
    engine: Engine<G::Input>,
    part: Part,
    tick_rate: u32,
    /// From the first tick on.
    pacer: Option<Pacer>,
    is_stalled: bool,
    stats: Stats,
}

impl<G: Simulation> Plan<G> {
    pub(crate) fn new(content: &Content, settings: &Settings) -> Result<Self, StartError> {
        settings.check()?;
        let rules = G::load(content)?;
        let players = G::players(&rules);
        if !(1..=Player::MAX_COUNT).contains(&players) {
            return Err(StartError::Settings(format!("a match cannot have {players} players")));
        }
        Ok(Self { content: content.clone(), rules, settings: settings.clone() })
    }

    pub(crate) fn players(&self) -> u8 {
        G::players(&self.rules)
    }

    pub(crate) fn game(&self, setup: &Setup) -> Result<G, StartError> {
        let mut game = G::new(&self.rules, setup)?;
        if let Some(state) = &self.settings.start_state {
            game.load_state(state)?;
        }
        Ok(game)
    }
}

impl Pace {
    pub(crate) const FREE: Self =
        Self { stable: u32::MAX, frames_ahead: 0, overdue: 0, is_paused: false };
}

impl Witness for () {
    fn notes(&self) -> &[Note] {
        &[]
    }

    fn keep(&mut self, _: &[impl Input], _: &FinalState<'_>) {}
}

impl<G: Simulation> Run<G> {
    pub(crate) fn start(
        plan: &Plan<G>,
        fixture: &Fixture,
        part: Part,
        inputs: &Inputs,
        tape: &mut Tape,
    ) -> Result<(Self, Recorder<G>), StartError> {
        let game = plan.game(&fixture.setup)?;
        let mut recording = Recording::new(&plan.content, &fixture.setup)
            .with_names(&fixture.names)
            .with_every_state(plan.settings.every_state)
            .with_declared_start(plan.settings.start_state.is_some());
        if let Some(signing) = &fixture.signing {
            recording = recording.with_signing(signing.clone());
        }
        let mut recorder = recording.start(Vec::new(), &plan.rules, &game);
        if let Some(error) = recorder.error() {
            return Err(StartError::Settings(format!("the match cannot be recorded: {error}")));
        }
        drain(&mut recorder, tape);
        let most = recorder.header().max_frames();
        let frame_limit = fixture.frame_limit.map_or(most, |frames| frames.min(most));
        let window_ticks = part.timing.window_ticks;
        let run = Self {
            timeline: Timeline::new(game, window_ticks + part.unstable_frames, frame_limit),
            engine: Engine::new(inputs, part.machine, window_ticks, 0),
            part,
            tick_rate: G::tick_rate(&plan.rules),
            pacer: None,
            is_stalled: false,
            stats: Stats::default(),
        };
        Ok((run, recorder))
    }

    /// Runs every tick that is due, and says whether any new frame ran.
    pub(crate) fn play(
        &mut self,
        now: Duration,
        inputs: &mut Inputs,
        pace: Pace,
        sink: &mut Sink<'_, G, impl Witness>,
    ) -> bool {
        let before = self.timeline.frames();
        if self.engine.confirmed().min(pace.stable) > self.timeline.final_frames() {
            self.settle(pace.stable, sink);
        }
        if pace.is_paused {
            self.pacer.iter_mut().for_each(|pacer| pacer.wait_until(now));
            return false;
        }
        let mut pacer = self.pacer.take().unwrap_or_else(|| Pacer::new(self.tick_rate, now));
        while !self.timeline.is_finished() {
            let is_overdue = self.timeline.frames() < pace.overdue;
            if !is_overdue && !pacer.is_due(now) {
                break;
            }
            if !self.tick(inputs, pace.stable, sink) {
                pacer.wait_until(now);
                break;
            }
            if !is_overdue {
                pacer.ticked(pace.frames_ahead);
            }
        }
        self.pacer = Some(pacer);
        self.timeline.frames() > before
    }

    /// Runs a frame that the other machines made final while this one was away. Call
    /// [`end_skipping`](Self::end_skipping) after the last of an update.
    pub(crate) fn skip(&mut self, inputs: &[u64], sink: &mut Sink<'_, G, impl Witness>) {
        let (output, mut keeper) = sink.split();
        let inputs = inputs.iter().map(|&bits| G::Input::from_bits(bits));
        self.timeline.skip(inputs, output, |inputs, state| keeper.keep(inputs, &state));
        sink.gather();
    }

    pub(crate) fn end_skipping(&mut self, sink: &mut Sink<'_, G, impl Witness>) {
        self.settle(0, sink);
        self.pacer = None;
    }

    /// Whether a machine's inputs from that frame on can no longer be changed without a
    /// [restart](Self::restart).
    pub(crate) fn has_taken(&self, machine: Machine, frame: u32) -> bool {
        self.engine.has_taken(machine, frame)
    }

    /// Gives the match to a new GGRS session at its last final frame, and runs the frames since then
    /// again.
    pub(crate) fn restart(&mut self, inputs: &Inputs, sink: &mut Sink<'_, G, impl Witness>) {
        let (frames, first) = (self.timeline.frames(), self.timeline.final_frames());
        self.timeline.return_to_final();
        self.engine = Engine::new(inputs, self.part.machine, self.part.timing.window_ticks, first);
        for _ in first..frames {
            self.engine.advance(inputs, &mut self.timeline);
        }
        self.settle(0, sink);
    }

    /// Ends the match and its replay at the last final frame.
    pub(crate) fn stop(&mut self, recorder: Recorder<G>, ending: Ending, tape: &mut Tape) {
        self.timeline.return_to_final();
        match recorder.finish(ending) {
            Ok(bytes) => tape.append(&bytes),
            Err(error) => tape.fail(error),
        }
    }

    /// How the replay ends if nothing goes wrong.
    pub(crate) fn natural_ending(&self) -> Ending {
        if self.timeline.outcome().is_some() { Ending::Result } else { Ending::Stopped }
    }

    pub(crate) fn pacer(&self) -> Option<&Pacer> {
        self.pacer.as_ref()
    }

    pub(crate) fn stats(&self) -> Stats {
        Stats {
            frames: self.timeline.frames(),
            final_frames: self.timeline.final_frames(),
            verified_frames: self.timeline.final_frames(),
            ..self.stats.clone()
        }
    }

    /// Says whether a new frame ran.
    fn tick(
        &mut self,
        inputs: &mut Inputs,
        stable: u32,
        sink: &mut Sink<'_, G, impl Witness>,
    ) -> bool {
        let before = self.timeline.frames();
        self.take_inputs(inputs, sink.shared);
        if self.timeline.has_room() && inputs.end(self.part.machine) > before {
            self.engine.advance(inputs, &mut self.timeline);
            self.count_rollback(self.timeline.rollback_depth(before));
        }
        let has_run = self.timeline.frames() > before;
        self.stats.stalls += u32::from(!has_run && !self.is_stalled);
        self.is_stalled = !has_run;
        if self.timeline.has_run()
            || self.engine.confirmed().min(stable) > self.timeline.final_frames()
        {
            self.settle(stable, sink);
        }
        has_run
    }

    /// Takes the local inputs that act after the delay. A stalled frame keeps those that it took.
    fn take_inputs(&self, inputs: &mut Inputs, shared: &mut Shared<G>) {
        let Part { machine, timing, .. } = self.part;
        let acts_at = self.timeline.frames() + timing.delay_ticks;
        // Until then, what is missing was this machine's input before it went away.
        if inputs.end(machine) < inputs.entry(machine) {
            return;
        }
        while inputs.end(machine) < acts_at {
            inputs.push(machine, |_| 0);
        }
        if inputs.end(machine) == acts_at {
            let game = self.timeline.game();
            inputs.push(machine, |player| shared.controls.take(player, game).to_bits());
        }
    }

    fn settle(&mut self, stable: u32, sink: &mut Sink<'_, G, impl Witness>) {
        let final_frames = self.engine.confirmed().min(stable);
        let (output, mut keeper) = sink.split();
        self.timeline.settle(final_frames, output, |inputs, state| keeper.keep(inputs, &state));
        sink.gather();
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

/// The part of a [`Sink`] that the timeline does not write to itself.
struct Keeper<'a, G: Simulation, W> {
    recorder: &'a mut Recorder<G>,
    witness: &'a mut W,
    notes: &'a mut Vec<Note>,
}

impl<G: Simulation, W: Witness> Sink<'_, G, W> {
    fn split(&mut self) -> (&mut Output<G>, Keeper<'_, G, W>) {
        let Shared { output, notes, .. } = self.shared;
        (output, Keeper { recorder: self.recorder, witness: self.witness, notes })
    }

    fn gather(&mut self) {
        drain(self.recorder, &mut self.shared.tape);
    }
}

impl<G: Simulation, W: Witness> Keeper<'_, G, W> {
    fn keep(&mut self, inputs: &[G::Input], state: &FinalState<'_>) {
        let frame = self.recorder.frames();
        for &note in self.witness.notes().iter().filter(|note| note.frame == frame) {
            self.recorder.note(note);
            self.notes.push(note);
        }
        self.recorder.record_hashed(inputs, state.hash, state.bytes);
        if state.is_decided {
            self.recorder.decide();
        }
        // The first is what a machine that crashes at once is shown when it returns.
        if frame == 0 || state.is_last {
            self.recorder.sign();
        }
        self.witness.keep(inputs, state);
    }
}

fn drain<G: Simulation>(recorder: &mut Recorder<G>, tape: &mut Tape) {
    tape.append(recorder.get_ref());
    recorder.get_mut().clear();
}
