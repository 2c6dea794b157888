//! A replay that is played back.

use std::time::Duration;

use hitstop_core::{Digest, Outcome, Simulation};
use hitstop_replay::{Playback, Replay};

use super::certain_cues::CertainCues;
use super::{Driver, State, tick_fraction};
use crate::observed::Observed;
use crate::records::{self, Code, End, Phase, Status};
use crate::{Error, Exposed, Frame, Lineup, Result};

/// As in a session, the rest of a longer hitch is lost rather than caught up.
const MAX_DEBT: Duration = Duration::from_millis(250);

pub(crate) struct PlaybackDriver<G: Exposed> {
    playback: Playback<Observed<G>>,
    file: Vec<u8>,
    cues: CertainCues,
    /// When the next frame is due, from the first update on.
    next: Option<Duration>,
    now: Duration,
}

impl<G: Exposed> PlaybackDriver<G> {
    pub(crate) fn new(replay: Replay, file: &[u8], frame: &mut Frame) -> Result<Self> {
        let (playback, file, cues) =
            (Playback::new(replay)?, file.to_vec(), CertainCues::default());
        let driver = Self { playback, file, cues, next: None, now: Duration::ZERO };
        driver.show(frame);
        Ok(driver)
    }

    fn show(&self, frame: &mut Frame) {
        frame.forget_positions();
        frame.follow(self.playback.game());
        let (frames, outcome, is_over) = (self.playback.position(), self.outcome(), self.is_over());
        let next = self.next.filter(|_| !is_over);
        frame.status = Status {
            phase: if is_over { Phase::Over } else { Phase::Playing },
            end: if is_over { End::Finished } else { End::NotYet },
            frames,
            final_frames: frames,
            total_frames: self.playback.replay().frames(),
            has_outcome: outcome.is_some(),
            winners: records::winners(outcome.as_ref()),
            tick_fraction: next.map_or(1.0, |next| tick_fraction(self.now, next, self.tick_rate())),
            ..Status::alone()
        };
    }

    fn play_what_is_due(&mut self, frame: &mut Frame) -> Result<()> {
        let tick = Duration::from_secs(1) / self.tick_rate();
        let next = self.next.get_or_insert(self.now);
        *next = self.now.saturating_sub(MAX_DEBT).max(*next);
        while *next <= self.now && self.playback.step()? {
            *next += tick;
            check(&self.playback)?;
            let (game, number) = (self.playback.game(), self.playback.position() - 1);
            self.cues.play(game, number, &mut frame.cues);
            frame.add_events::<G>(number, game.events());
        }
        let last = self.playback.frame().unwrap_or(0);
        frame.cues.iter_mut().for_each(|cue| cue.age_ticks = last - cue.frame);
        Ok(())
    }

    fn is_over(&self) -> bool {
        self.playback.position() == self.playback.replay().frames()
    }

    fn tick_rate(&self) -> u32 {
        self.playback.replay().header().tick_rate
    }
}

/// Nobody is shown a match that was not the one played.
fn check<G: Simulation>(playback: &Playback<G>) -> Result<()> {
    match playback.frame() {
        Some(frame) if !playback.matches() => {
            let message =
                format!("diverged: frame {frame} does not have the hash that was recorded");
            Err(Error::new(Code::Replay, message))
        }
        _ => Ok(()),
    }
}

impl<G: Exposed> Driver for PlaybackDriver<G> {
    fn state(&self) -> Option<&dyn State> {
        Some(self.playback.game())
    }

    fn outcome(&self) -> Option<Outcome> {
        self.playback.game().outcome()
    }

    fn end_message(&self) -> Option<String> {
        let ending = self.playback.replay().ending();
        let words = || ending.map_or("the replay is cut short".into(), |it| it.to_string());
        self.is_over().then(words)
    }

    fn replay(&mut self) -> Result<&[u8]> {
        Ok(&self.file)
    }

    fn lineup(&self) -> Option<Lineup> {
        Some(Lineup::of_replay(self.playback.replay().header()))
    }

    fn hash(&mut self) -> Option<Digest> {
        Some(self.playback.hash())
    }

    fn update(&mut self, now: Duration, frame: &mut Frame) -> Result<()> {
        self.now = self.now.max(now);
        frame.begin();
        let played = self.play_what_is_due(frame);
        self.show(frame);
        played
    }

    fn seek(&mut self, position: u32, frame: &mut Frame) -> Result<()> {
        let arrived = self.playback.seek(position);
        // A clock that is held still then stays on this frame.
        self.next = self.next.map(|_| self.now + Duration::from_nanos(1));
        frame.begin();
        self.cues.follow(self.playback.game(), self.playback.frame().unwrap_or(0), &mut frame.cues);
        self.show(frame);
        arrived?;
        check(&self.playback)
    }
}
