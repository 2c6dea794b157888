//! A match that a [`Session`] runs: offline, online or watched.

use std::time::Duration;

use hitstop_core::{Digest, FrameHasher, Outcome, Player};
use hitstop_replay::{Header, Note, NoteKind};
use hitstop_rollback::{self as rollback, Session, SessionEnd};

use super::{Driver, Live, State, narrow, tick_fraction, unsupported};
use crate::lobby::Inbox;
use crate::observed::Observed;
use crate::records::{self, Code, Cue, End, EventKind, GameEvent, Member, Phase, Status};
use crate::{Error, Exposed, Frame, Game, Lineup, Lobby, Result};

pub(crate) struct SessionDriver<G: Exposed> {
    session: Session<Observed<G>>,
    /// What it was started from. A spectator may be shown other content.
    game: Game,
    inbox: Inbox,
    hasher: FrameHasher<Observed<G>>,
    now: Duration,
}

impl<G: Exposed> SessionDriver<G> {
    pub(crate) fn new(session: Session<Observed<G>>, game: &Game, frame: &mut Frame) -> Self {
        let (game, inbox, hasher) = (game.clone(), Inbox::default(), FrameHasher::new());
        let mut driver = Self { session, game, inbox, hasher, now: Duration::ZERO };
        driver.take_output(frame);
        driver
    }

    /// Shows the state, and passes on what the session's last call raised.
    fn take_output(&mut self, frame: &mut Frame) {
        self.show(frame);
        frame.cues.extend(self.session.cue_events().iter().map(Cue::of_session));
        for done in self.session.final_frames() {
            frame.add_events::<G>(done.number, &done.events);
        }
        frame.events.extend(self.session.notes().iter().map(presence));
        if let Some(lobby) = self.session.lobby() {
            self.inbox.fill(lobby.messages());
        }
    }

    fn show(&self, frame: &mut Frame) {
        frame.begin();
        frame.status = self.status();
        match self.session.game() {
            Some(game) => frame.follow(game),
            None => frame.empty_stage(),
        }
        frame.members.clear();
        if let Some(lobby) = self.session.lobby() {
            frame.members.extend(lobby.members().iter().map(Member::from));
        }
    }

    fn status(&self) -> Status {
        let (session, stats, outcome) = (&self.session, self.session.stats(), self.outcome());
        let (lobby, waiting, phase) = (session.lobby(), session.waiting(), self.phase());
        let ticking =
            session.next_tick_at().zip(session.game()).filter(|_| phase == Phase::Playing);
        Status {
            phase,
            end: session.end().map_or(End::NotYet, end),
            frames: stats.frames,
            final_frames: stats.final_frames,
            total_frames: 0,
            has_outcome: outcome.is_some(),
            serving_spectators: session.is_serving_spectators(),
            winners: records::winners(outcome.as_ref()),
            local_players: records::mask(self.local_players().iter().copied()),
            machines: lobby.and_then(rollback::Lobby::machines).map_or(0, u32::from),
            suggested_delay_ticks: records::ticks(lobby.and_then(|it| it.suggested_delay_ticks())),
            rollbacks: stats.rollbacks,
            last_rollback_frames: stats.last_rollback_frames,
            stalls: stats.stalls,
            frames_ahead: stats.frames_ahead,
            spectators: stats.spectators,
            waiting_for: records::player(waiting.map(|it| it.player)),
            waiting_seconds: waiting.map_or(0.0, |it| it.remaining.as_secs_f64()),
            ping_seconds: records::seconds(stats.ping),
            silence_seconds: stats.silence.as_secs_f64(),
            tick_fraction: ticking
                .map_or(1.0, |(next, state)| tick_fraction(self.now, next, state.game.tick_rate())),
        }
    }

    fn phase(&self) -> Phase {
        match self.session.phase() {
            rollback::Phase::Lobby => Phase::Lobby,
            rollback::Phase::CatchingUp => Phase::CatchingUp,
            rollback::Phase::Playing => Phase::Playing,
            rollback::Phase::Closing => Phase::Closing,
            rollback::Phase::Over => Phase::Over,
            _ => Phase::Connecting,
        }
    }

    /// The lobby, while no match has started from it.
    fn gathering(&self) -> Option<&rollback::Lobby> {
        self.session.lobby().filter(|_| self.session.game().is_none())
    }

    fn local_players(&self) -> &[Player] {
        match self.gathering() {
            Some(lobby) => lobby.local().map_or(&[], rollback::Member::players),
            None => self.session.local_players(),
        }
    }

    /// Until the match starts, any player may turn out to be this machine's.
    fn local(&self, index: u32) -> Result<Player> {
        let player = self.game.player(index)?;
        if self.gathering().is_some() || self.session.local_players().contains(&player) {
            return Ok(player);
        }
        let message = format!("player {index}, counting from 0, does not play on this machine");
        Err(Error::new(Code::Argument, message))
    }
}

fn presence(note: &Note) -> GameEvent {
    let kind = match note.kind {
        NoteKind::Rejoined => EventKind::PlayerRejoined,
        NoteKind::TimedOut => EventKind::PlayerTimedOut,
        _ => EventKind::PlayerLeft,
    };
    GameEvent { frame: note.frame, ..GameEvent::new(kind).of(Some(note.player)) }
}

fn end(end: &SessionEnd) -> End {
    match end {
        SessionEnd::Finished => End::Finished,
        SessionEnd::Watched(report) if report.is_valid() => End::Finished,
        SessionEnd::Stopped => End::Stopped,
        SessionEnd::Left(_) => End::Left,
        SessionEnd::TimedOut(_) => End::TimedOut,
        SessionEnd::Desync(_) => End::Desync,
        SessionEnd::Absent(_) => End::Absent,
        SessionEnd::Refused(_) => End::Refused,
        _ => End::Failed,
    }
}

impl<G: Exposed> Driver for SessionDriver<G> {
    fn state(&self) -> Option<&dyn State> {
        Some(self.session.game()?)
    }

    fn outcome(&self) -> Option<Outcome> {
        self.session.outcome()
    }

    fn end_message(&self) -> Option<String> {
        self.session.end().map(ToString::to_string)
    }

    fn replay(&mut self) -> Result<&[u8]> {
        match self.session.record_error() {
            Some(cause) => Err(Error::new(Code::Replay, format!("recording failed: {cause}"))),
            None => Ok(self.session.replay()),
        }
    }

    fn lineup(&self) -> Option<Lineup> {
        match self.gathering() {
            Some(lobby) => Some(Lineup::of_lobby(self.game.players() as usize, lobby.members())),
            None => Some(Lineup::of_replay(&Header::parse(self.session.replay()).ok()??)),
        }
    }

    fn hash(&mut self) -> Option<Digest> {
        Some(self.hasher.hash_live(self.session.game()?))
    }

    fn update(&mut self, now: Duration, frame: &mut Frame) -> Result<()> {
        self.now = self.now.max(now);
        self.session.update(now);
        self.take_output(frame);
        Ok(())
    }

    fn session(&mut self) -> Result<&mut dyn Live> {
        Ok(self)
    }
}

impl<G: Exposed> Live for SessionDriver<G> {
    fn set_input(&mut self, player: u32, input: u64) -> Result<()> {
        self.session.set_input(self.local(player)?, narrow(input)?);
        Ok(())
    }

    fn set_bot(&mut self, player: u32, seed: u64) -> Result<()> {
        self.session.set_bot(self.local(player)?, seed);
        Ok(())
    }

    fn leave(&mut self, frame: &mut Frame) {
        self.session.leave();
        self.take_output(frame);
    }

    fn lobby(&mut self) -> Result<Lobby<'_>> {
        let absent = || unsupported("only a session that hosts or joins has a lobby");
        let inner = self.session.lobby_mut().ok_or_else(absent)?;
        Ok(Lobby { inner, game: &self.game, inbox: &mut self.inbox })
    }

    fn rematch(&mut self, frame: &mut Frame) -> bool {
        let has_reopened = self.session.rematch();
        if has_reopened {
            self.show(frame);
        }
        has_reopened
    }
}
