//! A match that a [`Session`] runs: offline, online or watched.

use std::time::Duration;

use hitstop_core::{Digest, FrameHasher, Outcome, Player};
use hitstop_rollback::{self as rollback, Session, SessionEnd};

use super::{Driver, Live, State, narrow, tick_fraction};
use crate::observed::Observed;
use crate::records::{self, Code, Cue, End, Phase, Status};
use crate::{Error, Exposed, Frame, Result};

pub(crate) struct SessionDriver<G: Exposed> {
    session: Session<Observed<G>>,
    locals: Vec<Player>,
    hasher: FrameHasher<Observed<G>>,
    now: Duration,
}

impl<G: Exposed> SessionDriver<G> {
    pub(crate) fn new(
        session: Session<Observed<G>>,
        locals: Vec<Player>,
        frame: &mut Frame,
    ) -> Self {
        let driver = Self { session, locals, hasher: FrameHasher::new(), now: Duration::ZERO };
        driver.show(frame);
        driver
    }

    fn show(&self, frame: &mut Frame) {
        frame.status = self.status();
        frame.cues.extend(self.session.cue_events().iter().map(Cue::of_session));
        if let Some(game) = self.session.game() {
            frame.follow(game);
            for done in self.session.final_frames() {
                frame.add_events(&game.inner, done.number, &done.events);
            }
        }
    }

    fn status(&self) -> Status {
        let (session, stats, outcome) = (&self.session, self.session.stats(), self.outcome());
        let phase = match session.phase() {
            rollback::Phase::Closing => Phase::Closing,
            rollback::Phase::Over => Phase::Over,
            _ if session.game().is_some() => Phase::Playing,
            _ => Phase::Connecting,
        };
        let ticking =
            session.next_tick_at().zip(session.game()).filter(|_| phase == Phase::Playing);
        Status {
            phase,
            end: session.end().map_or(End::NotYet, end),
            frames: stats.frames,
            final_frames: stats.final_frames,
            total_frames: 0,
            has_outcome: outcome.is_some(),
            winners: records::winners(outcome.as_ref()),
            rollbacks: stats.rollbacks,
            last_rollback_frames: stats.last_rollback_frames,
            stalls: stats.stalls,
            frames_ahead: stats.frames_ahead,
            spectators: stats.spectators,
            ping_seconds: stats.ping.map_or(-1.0, |ping| ping.as_secs_f64()),
            silence_seconds: stats.silence.as_secs_f64(),
            tick_fraction: ticking
                .map_or(1.0, |(next, state)| tick_fraction(self.now, next, state.game.tick_rate())),
        }
    }

    fn local(&self, player: u32) -> Result<Player> {
        let found = self.locals.iter().find(|local| local.index() == player as usize);
        let absent = || format!("player {player}, counting from 0, does not play on this machine");
        found.copied().ok_or_else(|| Error::new(Code::Argument, absent()))
    }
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

    fn hash(&mut self) -> Option<Digest> {
        Some(self.hasher.hash_live(self.session.game()?))
    }

    fn update(&mut self, now: Duration, frame: &mut Frame) -> Result<()> {
        self.now = self.now.max(now);
        self.session.update(now);
        frame.begin();
        self.show(frame);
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
        frame.begin();
        self.show(frame);
    }
}
