//! The one type that a game's loop talks to.

mod online;
mod run;

use std::io::{self, Write};
use std::time::Duration;

use hitstop_core::{Content, Cue, Outcome, Player, Setup, Simulation};

use self::online::Online;
use self::run::{Plan, Run};
use crate::controls::Controls;
use crate::cues::CueTracker;
use crate::pacer::Pacer;
use crate::spectate::Spectator;
use crate::tape::Tape;
use crate::timeline::Output;
use crate::wire::Port;
use crate::{
    Address, CueAction, CueEvent, FinalFrame, Phase, SessionEnd, Settings, StartError, Stats,
    Transport,
};

/// One match: offline, against another machine, or watched.
///
/// Give it input, [`update`](Self::update) it once for each picture drawn, and read the game and
/// the cues. It has no clock and no thread, never blocks, and records a replay. Dropping it
/// [leaves](Self::leave).
pub struct Session<G: Simulation> {
    mode: Mode<G>,
    shared: Shared<G>,
    now: Duration,
}

enum Mode<G: Simulation> {
    Offline(Box<Run<G>>),
    Online(Box<Online<G>>),
    Watching(Box<Spectator<G>>),
}

/// What every mode reads from the game, and leaves for it.
pub(crate) struct Shared<G: Simulation> {
    controls: Controls<G>,
    pub(crate) output: Output<G>,
    pub(crate) tape: Tape,
    end: Option<SessionEnd>,
}

impl<G: Simulation> Session<G> {
    /// A match with every player on this machine.
    pub fn offline(
        content: &Content,
        setup: &Setup,
        settings: &Settings,
    ) -> Result<Self, StartError> {
        let mut shared = Shared::new(settings);
        let plan = Plan::new(content, setup, settings)?;
        let run = Run::start(&plan, [settings.offline_timing(); 2], &mut shared.tape)?;
        Ok(Self { mode: Mode::Offline(Box::new(run)), shared, now: Duration::ZERO })
    }

    /// A match between `locals` and the players on the `remote` machine.
    ///
    /// The seed is that of player 1's machine, and each player's pick is their own machine's. The
    /// rest of the setup must be the same on both.
    pub fn online(
        content: &Content,
        setup: &Setup,
        settings: &Settings,
        transport: impl Transport,
        remote: Address,
        locals: &[Player],
    ) -> Result<Self, StartError> {
        let plan = Plan::new(content, setup, settings)?;
        let online = Online::new(plan, locals, Port::new(transport), remote)?;
        let mode = Mode::Online(Box::new(online));
        Ok(Self { mode, shared: Shared::new(settings), now: Duration::ZERO })
    }

    /// Watches the match of a machine that [serves spectators](Settings::with_spectators), a
    /// second or two behind. The content arrives with the stream. Joining late skips ahead, with
    /// no one-shot cues on the way.
    pub fn watch(settings: &Settings, transport: impl Transport, host: Address) -> Self {
        let mode = Mode::Watching(Box::new(Spectator::new(settings, Port::new(transport), host)));
        Self { mode, shared: Shared::new(settings), now: Duration::ZERO }
    }

    /// Sets what a local player holds from now on. A press that is let go before a frame takes it
    /// still counts, for that one frame, and never runs into the press before it.
    pub fn set_input(&mut self, player: Player, input: G::Input) {
        self.shared.controls.set_input(player, input);
    }

    /// Hands a local player to the game's [bot](Simulation::bot), or to random buttons if it has
    /// none, until the next [`set_input`](Self::set_input).
    pub fn set_bot(&mut self, player: Player, seed: u64) {
        self.shared.controls.set_bot(player, seed);
    }

    /// Talks to the network and runs the ticks that are due, which may be none or several. It
    /// replaces the [cues](Self::cues) and the [final frames](Self::final_frames).
    ///
    /// `now` is the time since any fixed moment, real or simulated. Offline, holding it still is a
    /// pause. After a jump, at most a quarter of a second is made up.
    pub fn update(&mut self, now: Duration) {
        self.now = self.now.max(now);
        self.shared.clear_output();
        match &mut self.mode {
            Mode::Online(online) => online.update(self.now, &mut self.shared),
            _ if self.shared.end.is_some() => {}
            Mode::Watching(spectator) => spectator.update(self.now, &mut self.shared),
            Mode::Offline(run) => {
                run.play(self.now, &mut self.shared, |_| {});
                if run.timeline.is_finished() {
                    run.stop(run.natural_ending(), &mut self.shared.tape);
                    self.shared.stop(SessionEnd::Finished);
                }
            }
        }
    }

    /// Says goodbye, and ends the match and its replay at the last final frame. Like an update, it
    /// replaces the [cues](Self::cues) and the [final frames](Self::final_frames).
    pub fn leave(&mut self) {
        self.shared.clear_output();
        match &mut self.mode {
            _ if self.shared.end.is_some() => {}
            Mode::Online(online) => online.stop(self.now, SessionEnd::Stopped, &mut self.shared),
            Mode::Watching(_) => self.shared.stop(SessionEnd::Stopped),
            Mode::Offline(run) => {
                run.stop(run.natural_ending(), &mut self.shared.tape);
                self.shared.stop(SessionEnd::Stopped);
            }
        }
    }

    /// Leaves, and returns the transport for a rematch on the same port. Offline there is none.
    pub fn into_transport(mut self) -> Option<Box<dyn Transport>> {
        self.leave();
        match &mut self.mode {
            Mode::Offline(_) => None,
            Mode::Online(online) => online.port.take_transport(),
            Mode::Watching(spectator) => spectator.port.take_transport(),
        }
    }

    /// The game to draw, once there is one: a prediction during play, and the last final state
    /// afterwards.
    pub fn game(&self) -> Option<&G> {
        match &self.mode {
            Mode::Watching(spectator) => spectator.game(),
            _ => self.run().map(|run| run.timeline.game()),
        }
    }

    /// The cues to play after the last update, in order, as a dispatcher takes them.
    pub fn cues(&self) -> impl Iterator<Item = &Cue> {
        let plays = self.cue_events().iter().filter(|event| event.action == CueAction::Play);
        plays.map(|event| &event.cue)
    }

    /// The same cues with their ages, and among them those that were confirmed or cancelled.
    pub fn cue_events(&self) -> &[CueEvent] {
        self.shared.output.cues.events()
    }

    /// The lasting cues that are playing, with their present parameters.
    pub fn lasting_cues(&self) -> impl Iterator<Item = &Cue> {
        self.shared.output.cues.lasting()
    }

    /// The frames that became final in the last update, each reported once. Act on their events
    /// for whatever cannot be taken back, such as an achievement.
    pub fn final_frames(&self) -> &[FinalFrame<G>] {
        &self.shared.output.frames
    }

    /// The outcome, once it is final. The game's own may be a prediction.
    pub fn outcome(&self) -> Option<Outcome> {
        match &self.mode {
            Mode::Watching(spectator) => spectator.game()?.outcome(),
            _ => self.run()?.timeline.outcome().cloned(),
        }
    }

    /// Where it is in its life.
    pub fn phase(&self) -> Phase {
        match &self.mode {
            _ if self.shared.end.is_some() => Phase::Over,
            Mode::Online(online) => online.phase(),
            _ if self.game().is_none() => Phase::Connecting,
            _ => Phase::Playing,
        }
    }

    /// Why it is over, once it is.
    pub fn end(&self) -> Option<&SessionEnd> {
        self.shared.end.as_ref()
    }

    /// Ping, rollbacks, stalls and progress.
    pub fn stats(&self) -> Stats {
        match &self.mode {
            Mode::Offline(run) => run.stats(),
            Mode::Online(online) => online.stats(self.now),
            Mode::Watching(spectator) => spectator.stats(self.now),
        }
    }

    /// When the next frame is due, once frames are running: for interpolating, or for stepping a
    /// paused match by one frame. During a stall it is in the past.
    pub fn next_tick_at(&self) -> Option<Duration> {
        match &self.mode {
            Mode::Watching(spectator) => spectator.pacer().map(Pacer::next),
            _ => self.run()?.pacer().map(Pacer::next),
        }
    }

    /// The replay so far, which grows about once a second. It is empty until the match starts, and
    /// whole once the session is over.
    pub fn replay(&self) -> &[u8] {
        self.shared.tape.bytes()
    }

    /// Writes the replay so far to `writer`, and the rest as it comes. A failure does not stop the
    /// match: see [`record_error`](Self::record_error), and call this again to try elsewhere.
    pub fn record_to(&mut self, writer: impl Write + Send + 'static) {
        self.shared.tape.copy_to(Box::new(writer));
    }

    /// Why the replay is no longer being written, if it is not.
    pub fn record_error(&self) -> Option<&io::Error> {
        self.shared.tape.error()
    }

    /// Whether a spectator still lacks part of the replay. Updating a session that is over for a
    /// few seconds more lets them see the end.
    pub fn is_serving_spectators(&self) -> bool {
        let Mode::Online(online) = &self.mode else { return false };
        online.broadcast().is_some_and(|broadcast| broadcast.is_serving(self.replay()))
    }

    #[cfg(feature = "fuzzing")]
    pub(crate) fn send_key(&self) -> Option<&crate::wire::Key> {
        let Mode::Online(online) = &self.mode else { return None };
        Some(online.connection()?.send_key())
    }

    fn run(&self) -> Option<&Run<G>> {
        match &self.mode {
            Mode::Offline(run) => Some(run),
            Mode::Online(online) => online.run(),
            Mode::Watching(_) => None,
        }
    }
}

impl<G: Simulation> Drop for Session<G> {
    fn drop(&mut self) {
        // A game that has panicked is in no state to be restored.
        if !std::thread::panicking() {
            self.leave();
        }
    }
}

impl<G: Simulation> Shared<G> {
    fn new(settings: &Settings) -> Self {
        Self {
            controls: Controls::new(settings.latched_bits),
            output: Output {
                cues: CueTracker::new(settings.cue_tolerance_ticks),
                frames: Vec::new(),
            },
            tape: Tape::default(),
            end: None,
        }
    }

    pub(crate) fn stop(&mut self, end: SessionEnd) {
        self.output.cues.finish();
        self.end = Some(end);
    }

    fn clear_output(&mut self) {
        self.output.cues.clear_events();
        self.output.frames.clear();
    }
}
