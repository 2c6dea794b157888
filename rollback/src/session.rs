//! The one type that a game's loop talks to.

use std::io::{self, Write};
use std::time::Duration;

use hitstop_core::{Content, Cue, Outcome, Player, Setup, Simulation};
use hitstop_replay::Note;

use crate::offline::Offline;
use crate::pacer::Pacer;
use crate::peer::{Approach, Peer};
use crate::run::{Plan, Run};
use crate::shared::Shared;
use crate::spectate::Spectator;
use crate::tape::Tape;
use crate::wire::Port;
use crate::{
    Address, CueAction, CueEvent, FinalFrame, Lobby, Phase, SessionEnd, Settings, StartError,
    Stats, Transport, Waiting,
};

/// One match: offline, against other machines, or watched.
///
/// Give it input, [`update`](Self::update) it once for each picture drawn, and read the game and
/// the cues. It has no clock, an update never blocks, and it records a replay. Dropping it
/// [leaves](Self::leave). It is `Sync` if the game, its snapshots and its events are.
pub struct Session<G: Simulation> {
    mode: Mode<G>,
    shared: Shared<G>,
    stage: Stage,
    now: Duration,
}

enum Mode<G: Simulation> {
    Offline(Box<Offline<G>>),
    Online(Box<Peer<G>>),
    Watching(Box<Spectator<G>>),
}

/// What the game has been told of the end.
enum Stage {
    Running,
    /// The match is over, but the game may not rely on its replay until the writer has all of it.
    Saving(SessionEnd),
    Over(SessionEnd),
}

impl<G: Simulation> Session<G> {
    /// A match with every player on this machine.
    pub fn offline(
        content: &Content,
        setup: &Setup,
        settings: &Settings,
    ) -> Result<Self, StartError> {
        let mut shared = Shared::new(settings);
        let offline = Offline::new(&Plan::new(content, settings)?, setup, &mut shared.tape)?;
        Ok(Self::new(Mode::Offline(Box::new(offline)), shared))
    }

    /// A match between `locals` and the players on the `remote` machine, which is given this one's
    /// address in turn or is a [host](Self::host).
    ///
    /// The seed is that of player 1's machine, and each player's pick is their own machine's. The
    /// rest of the setup must be the same on both, but for its labels.
    pub fn online(
        content: &Content,
        setup: &Setup,
        settings: &Settings,
        transport: impl Transport,
        remote: Address,
        locals: &[Player],
    ) -> Result<Self, StartError> {
        if locals.is_empty() {
            return Err(StartError::Settings("this machine needs a player".into()));
        }
        Self::join(content, setup, settings, transport, remote, locals)
    }

    /// A match that waits for guests to [join](Self::join), until there are that many `machines`.
    ///
    /// Without `locals`, a machine takes a share of the players that no other claims: see
    /// [`local_players`](Self::local_players). The host has no other part once the match has begun.
    pub fn host(
        content: &Content,
        setup: &Setup,
        settings: &Settings,
        transport: impl Transport,
        machines: u8,
        locals: &[Player],
    ) -> Result<Self, StartError> {
        Self::connect(
            content,
            setup,
            settings,
            Port::new(transport),
            Approach::Host(machines),
            locals,
        )
    }

    /// Joins a [host](Self::host)'s match. It is [`online`](Self::online), except that `locals` may
    /// be empty. A guest takes the host's frame limit, unless its own setup is endless.
    ///
    /// To [rejoin](Settings::with_rejoin), the address may be that of any machine in the match.
    pub fn join(
        content: &Content,
        setup: &Setup,
        settings: &Settings,
        transport: impl Transport,
        host: Address,
        locals: &[Player],
    ) -> Result<Self, StartError> {
        Self::connect(content, setup, settings, Port::new(transport), Approach::Call(host), locals)
    }

    /// Watches the match of a machine that [serves spectators](Settings::with_spectators), a
    /// second or two behind. The content arrives with the stream. Joining late skips ahead, with
    /// no one-shot cues on the way.
    pub fn watch(settings: &Settings, transport: impl Transport, host: Address) -> Self {
        let mode = Mode::Watching(Box::new(Spectator::new(settings, Port::new(transport), host)));
        Self::new(mode, Shared::new(settings))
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
        self.clear_output();
        let end = match &mut self.mode {
            Mode::Online(peer) => peer.update(self.now, &mut self.shared),
            _ if !matches!(self.stage, Stage::Running) => None,
            Mode::Watching(spectator) => spectator.update(self.now, &mut self.shared),
            Mode::Offline(offline) => offline.update(self.now, &mut self.shared),
        };
        self.conclude(end);
    }

    /// Says goodbye, ends the match and its replay at the last final frame, and waits until that is
    /// [written](Self::record_to). Like an update, it replaces the [cues](Self::cues) and the
    /// [final frames](Self::final_frames).
    pub fn leave(&mut self) {
        self.clear_output();
        let end = match &mut self.mode {
            Mode::Online(peer) => peer.leave(&mut self.shared.tape),
            _ if !matches!(self.stage, Stage::Running) => None,
            Mode::Watching(_) => Some(SessionEnd::Stopped),
            Mode::Offline(offline) => {
                offline.stop(&mut self.shared.tape);
                Some(SessionEnd::Stopped)
            }
        };
        self.shared.tape.wait_until_written();
        self.conclude(end);
    }

    /// Goes back to the [lobby](Self::lobby) for another match on the same connection, and forgets
    /// this one and its replay. It says whether it could: the session must be over, have been
    /// [given a lobby](Settings::with_lobby), and not have left.
    pub fn rematch(&mut self) -> bool {
        let (Mode::Online(peer), Stage::Over(_)) = (&mut self.mode, &self.stage) else {
            return false;
        };
        let has_reopened = peer.reopen();
        if has_reopened {
            (self.stage, self.shared.tape) = (Stage::Running, Tape::default());
            self.shared.controls.restart_bots();
        }
        has_reopened
    }

    /// The machines on the connection and their messages, before, during and after a match. There is
    /// none offline or for a spectator.
    pub fn lobby(&self) -> Option<&Lobby> {
        if let Mode::Online(peer) = &self.mode { Some(&peer.lobby) } else { None }
    }

    /// The [lobby](Self::lobby), to pick, get ready or send a message.
    pub fn lobby_mut(&mut self) -> Option<&mut Lobby> {
        if let Mode::Online(peer) = &mut self.mode { Some(&mut peer.lobby) } else { None }
    }

    /// The players of this machine, once there is a [game](Self::game).
    pub fn local_players(&self) -> &[Player] {
        match &self.mode {
            Mode::Offline(offline) => offline.players(),
            Mode::Online(peer) => {
                peer.contest().map_or(&[], |it| it.party.inputs.players(it.party.me()))
            }
            Mode::Watching(_) => &[],
        }
    }

    /// The players who left or came back in the last update's [final frames](Self::final_frames).
    /// While a player is away, their input is blank. A spectator finds these in its report.
    pub fn notes(&self) -> &[Note] {
        &self.shared.notes
    }

    /// The machine that the match has been waiting for, for half a second or more.
    pub fn waiting(&self) -> Option<Waiting> {
        if let Mode::Online(peer) = &self.mode { peer.waiting() } else { None }
    }

    /// Leaves, and returns the transport for a rematch on the same port. Offline there is none.
    pub fn into_transport(mut self) -> Option<Box<dyn Transport>> {
        self.leave();
        match &mut self.mode {
            Mode::Offline(_) => None,
            Mode::Online(peer) => peer.mesh.port.take_transport(),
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

    /// The outcome, once it is final. The game's own may be a prediction. For a match that was cut
    /// short during its outro, it is the [decision](Simulation::decision).
    pub fn outcome(&self) -> Option<Outcome> {
        match &self.mode {
            _ if self.end().is_some_and(|end| !matches!(end, SessionEnd::Desync(_))) => {
                self.game()?.decision()
            }
            Mode::Watching(spectator) => spectator.game()?.outcome(),
            _ => self.run()?.timeline.outcome().cloned(),
        }
    }

    /// Where it is in its life.
    pub fn phase(&self) -> Phase {
        match (&self.stage, &self.mode) {
            (Stage::Over(_), _) => Phase::Over,
            (Stage::Saving(_), _) => Phase::Closing,
            (_, Mode::Online(peer)) => peer.phase(),
            _ if self.game().is_none() => Phase::Connecting,
            _ => Phase::Playing,
        }
    }

    /// Why it is over, once it is.
    pub fn end(&self) -> Option<&SessionEnd> {
        if let Stage::Over(end) = &self.stage { Some(end) } else { None }
    }

    /// Ping, rollbacks, stalls and progress.
    pub fn stats(&self) -> Stats {
        match &self.mode {
            Mode::Offline(offline) => offline.run.stats(),
            Mode::Online(peer) => peer.stats(),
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
    ///
    /// A thread of its own does the writing, except on WebAssembly, so a slow disk stalls nothing. The
    /// session has no [end](Self::end) until all is written, and once it has one, this call waits.
    pub fn record_to(&mut self, writer: impl Write + Send + 'static) {
        self.shared.tape.copy_to(Box::new(writer));
        if self.end().is_some() {
            self.shared.tape.wait_until_written();
        }
    }

    /// Why the replay is no longer being written, if it is not.
    pub fn record_error(&self) -> Option<&io::Error> {
        self.shared.tape.error()
    }

    /// Whether a spectator, or a machine that is catching up, still lacks part of the match. Updating
    /// a session that is over for a few seconds more lets them see the end.
    pub fn is_serving_spectators(&self) -> bool {
        matches!(&self.mode, Mode::Online(peer) if peer.is_serving(self.replay()))
    }

    #[cfg(feature = "fuzzing")]
    pub(crate) fn mesh(&self) -> Option<&crate::mesh::Mesh> {
        if let Mode::Online(peer) = &self.mode { Some(&peer.mesh) } else { None }
    }

    fn new(mode: Mode<G>, shared: Shared<G>) -> Self {
        Self { mode, shared, stage: Stage::Running, now: Duration::ZERO }
    }

    fn connect(
        content: &Content,
        setup: &Setup,
        settings: &Settings,
        port: Port,
        approach: Approach,
        locals: &[Player],
    ) -> Result<Self, StartError> {
        let peer = Peer::new(Plan::new(content, settings)?, setup, locals, approach, port)?;
        Ok(Self::new(Mode::Online(Box::new(peer)), Shared::new(settings)))
    }

    fn clear_output(&mut self) {
        self.shared.clear_output();
        self.lobby_mut().into_iter().for_each(Lobby::clear_messages);
    }

    /// Takes a mode's end, and tells the game of it once the replay is written.
    fn conclude(&mut self, end: Option<SessionEnd>) {
        if let Some(end) = end {
            self.stage = Stage::Saving(end);
        }
        if let Stage::Saving(end) = &self.stage
            && self.shared.tape.is_written()
        {
            self.shared.output.cues.finish();
            self.stage = Stage::Over(end.clone());
        }
    }

    fn run(&self) -> Option<&Run<G>> {
        match &self.mode {
            Mode::Offline(offline) => Some(&offline.run),
            Mode::Online(peer) => peer.contest().map(|contest| &contest.run),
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
