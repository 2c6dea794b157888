//! From a failing run to the smallest case that fails the same way.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use hitstop_core::Simulation;

use crate::case::{Frame, Rollback, Target};
use crate::draw::LONG_PAUSE_MS;
use crate::failure::Finding;
use crate::trial::{Stop, Trial};
use crate::{Case, Check, Error};

/// How often a case is played to see whether the game is plainly nondeterministic.
const SECOND_RUNS: usize = 24;
/// How often a candidate is played before it counts as passing, where luck has a part.
const TRIES: usize = 6;
/// The widest span that the exhaustive passes look at.
const REACH: usize = 16;

/// A case and how it fails.
#[derive(Clone)]
pub(crate) struct Evidence {
    pub case: Case,
    pub finding: Finding,
}

impl Evidence {
    /// Drops the frames after the failing one, and the disturbances that the check ignores.
    pub(crate) fn trimmed(mut self) -> Self {
        let during = self.finding.during;
        // These checks do not say where they were when they stopped.
        let is_remote = matches!(during, Check::Process | Check::Against | Check::Replay);
        if self.finding.frame.is_some() || !is_remote {
            let paused = self.case.frames.first().is_some_and(|frame| frame.pause_ms > 0);
            self.case.frames.truncate(self.finding.frame.map_or(paused.into(), |at| at + 1));
        }
        for frame in &mut self.case.frames {
            frame.pause_ms *= u32::from(during == Check::SecondRun);
            frame.rollback.take_if(|_| during != Check::Rollback);
            frame.decode_into.take_if(|_| during != Check::Encoding);
        }
        self
    }
}

/// Plays a case for every check, the most basic first, so that a game which differs from run to
/// run is not blamed on its rollbacks.
pub(crate) fn diagnose<G: Simulation>(
    trial: &mut Trial<'_, G>,
    case: &Case,
) -> Result<Option<Finding>, Error> {
    let enabled = &trial.checks.enabled;
    let mut unpaused = case.clone();
    unpaused.frames.iter_mut().for_each(|frame| frame.pause_ms = 0);
    // Short cases are cheap to repeat, and give luck the fewest chances to show.
    let repeats = (SECOND_RUNS * 100 / case.frames.len().max(100)).max(2);
    let repeats = if enabled.contains(&Check::SecondRun) { repeats } else { 0 };
    let result = (0..repeats)
        .try_for_each(|_| trial.examine(&unpaused, &[Check::SecondRun]).map(drop))
        .and_then(|()| trial.examine(case, enabled));
    match result {
        Ok(_) => Ok(None),
        Err(Stop::Found(finding)) => Ok(Some(finding)),
        Err(Stop::Unable(error)) => Err(error),
    }
}

/// Makes the failure in `best` happen again and shrinks it there, where the result so far
/// survives a hang. Returns whether it did happen again.
pub(crate) fn shrink<G: Simulation>(
    trial: Trial<'_, G>,
    best: &Mutex<Evidence>,
    limit: Duration,
) -> Result<bool, Error> {
    let evidence = best.lock().unwrap_or_else(PoisonError::into_inner).clone();
    let mut shrinker = Shrinker { trial, evidence, best, started: Instant::now(), limit };
    if !shrinker.reproduce()? {
        return Ok(false);
    }
    shrinker.shrink();
    // The small case may show a more basic fault than the one that was chased.
    let case = with_a_rollback_at_each_decoding(shrinker.evidence.case.clone());
    if let Some(finding) = diagnose(&mut shrinker.trial, &case)?
        && finding.during < shrinker.evidence.finding.during
    {
        shrinker.accept(case, finding);
        shrinker.shrink();
    }
    Ok(true)
}

/// The encoding is made from a snapshot, so it also lacks whatever the snapshot does.
fn with_a_rollback_at_each_decoding(mut case: Case) -> Case {
    for frame in case.frames.iter_mut().filter(|frame| frame.decode_into.is_some()) {
        frame.rollback = Some(Rollback { predicted: Vec::new(), into: Target::Fresh });
    }
    case
}

struct Shrinker<'a, G: Simulation> {
    trial: Trial<'a, G>,
    evidence: Evidence,
    best: &'a Mutex<Evidence>,
    started: Instant,
    limit: Duration,
}

impl<G: Simulation> Shrinker<'_, G> {
    fn reproduce(&mut self) -> Result<bool, Error> {
        let mut case = self.evidence.case.clone();
        for attempt in 0..=TRIES {
            // Perhaps the clock happened to turn a second during the run.
            if let (TRIES, Some(first)) = (attempt, case.frames.first_mut()) {
                first.pause_ms = LONG_PAUSE_MS;
            }
            if let Some(finding) = diagnose(&mut self.trial, &case)? {
                self.accept(case, finding);
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn shrink(&mut self) {
        loop {
            let before = self.evidence.case.clone();
            self.simplify_setup();
            self.in_chunks(calm);
            self.in_chunks(|frames, start, end| drop(frames.drain(start..end)));
            self.in_chunks(remove_keeping_schedule);
            self.simplify_rollbacks();
            for player in 0..self.trial.subject.players {
                self.in_chunks(|frames, start, end| release(&mut frames[start..end], player));
            }
            self.release_buttons();
            if self.evidence.case == before {
                for player in 0..self.trial.subject.players {
                    self.in_chunks(|frames, start, end| {
                        hurry(&mut frames[start..], end - start, player)
                    });
                }
                self.merge_neighbours();
            }
            if self.evidence.case == before {
                self.remove_windows();
                self.remove_pairs();
            }
            if self.evidence.case == before {
                return;
            }
        }
    }

    fn simplify_setup(&mut self) {
        self.attempt(|case| case.setup.seed = 0);
        self.attempt(|case| case.setup.endless = false);
        self.attempt(|case| case.setup.picks.clear());
    }

    /// Tries `edit` on ever smaller spans of frames, from the last span to the first.
    fn in_chunks(&mut self, edit: impl Fn(&mut Vec<Frame>, usize, usize)) {
        let mut size = self.length();
        while size > 0 {
            let mut end = self.length();
            while end > 0 && !self.is_late() {
                let start = end.saturating_sub(size);
                self.attempt(|case| edit(&mut case.frames, start, end));
                end = start.min(self.length());
            }
            size = if size == 1 { 0 } else { size.div_ceil(2).min(self.length()) };
        }
    }

    fn simplify_rollbacks(&mut self) {
        for at in (0..self.length()).rev() {
            let rollback = self.evidence.case.frames.get(at).and_then(|f| f.rollback.as_ref());
            let Some(depth) = rollback.map(|rollback| rollback.predicted.len()) else { continue };
            let mut edit = |edit: &dyn Fn(&mut Rollback)| {
                self.attempt(|case| {
                    case.frames.get_mut(at).and_then(|frame| frame.rollback.as_mut()).map(edit);
                })
            };
            edit(&|rollback| rollback.into = Target::Used);
            for (start, end) in windows(depth) {
                edit(&|rollback| {
                    if end <= rollback.predicted.len() {
                        rollback.predicted.drain(start..end);
                    }
                });
            }
        }
    }

    /// Lets go of each button everywhere, and then in each input.
    fn release_buttons(&mut self) {
        let rows = self.evidence.case.frames.iter().flat_map(Frame::rows);
        for button in bits(rows.flatten().fold(0, |all, bits| all | bits)) {
            self.attempt(|case| inputs(&mut case.frames).for_each(|bits| *bits &= !button));
        }
        for at in (0..self.length()).rev() {
            let rows = self.evidence.case.frames.get(at).into_iter().flat_map(Frame::rows);
            let held: Vec<u64> = rows.flatten().copied().collect();
            for (slot, button) in held.into_iter().enumerate().flat_map(each_button) {
                self.attempt(|case| {
                    let frame = case.frames.get_mut(at..=at).unwrap_or_default();
                    inputs(frame).nth(slot).into_iter().for_each(|bits| *bits &= !button);
                });
            }
        }
    }

    /// Does in one frame what was done in two.
    fn merge_neighbours(&mut self) {
        for at in (1..self.length()).rev() {
            self.attempt(|case| {
                if let Some([first, second]) = case.frames.get_mut(at - 1..=at) {
                    second.inputs.iter_mut().zip(&first.inputs).for_each(|(a, b)| *a |= b);
                    remove_keeping_schedule(&mut case.frames, at - 1, at);
                }
            });
        }
    }

    /// Removes a whole period of something that repeats, which halving seldom hits.
    fn remove_windows(&mut self) {
        for (start, end) in windows(self.length()) {
            self.attempt(|case| {
                if end <= case.frames.len() {
                    remove_keeping_schedule(&mut case.frames, start, end);
                }
            });
        }
    }

    /// Removes two frames that undo each other, such as a step forward and a step back.
    fn remove_pairs(&mut self) {
        for second in (1..self.length()).rev() {
            for first in second.saturating_sub(REACH)..second {
                self.attempt(|case| {
                    if second < case.frames.len() {
                        remove_keeping_schedule(&mut case.frames, second, second + 1);
                        remove_keeping_schedule(&mut case.frames, first, first + 1);
                    }
                });
            }
        }
    }

    /// Keeps the edit if the case still fails the same check.
    fn attempt(&mut self, edit: impl FnOnce(&mut Case)) {
        if self.is_late() {
            return;
        }
        let mut case = self.evidence.case.clone();
        edit(&mut case);
        if case == self.evidence.case {
            return;
        }
        let Finding { check, during, .. } = self.evidence.finding;
        let lucky = matches!(during, Check::SecondRun | Check::Thread) && case.pause_ms() == 0;
        for _ in 0..if lucky { TRIES } else { 1 } {
            if let Err(Stop::Found(finding)) = self.trial.examine(&case, &[during])
                && (finding.check, finding.during) == (check, during)
            {
                return self.accept(case, finding);
            }
        }
    }

    fn accept(&mut self, case: Case, finding: Finding) {
        self.evidence = Evidence { case, finding }.trimmed();
        *self.best.lock().unwrap_or_else(PoisonError::into_inner) = self.evidence.clone();
    }

    fn length(&self) -> usize {
        self.evidence.case.frames.len()
    }

    fn is_late(&self) -> bool {
        self.started.elapsed() >= self.limit
    }
}

#[expect(clippy::ptr_arg, reason = "it has the type of the edits that remove frames")]
fn calm(frames: &mut Vec<Frame>, start: usize, end: usize) {
    for frame in &mut frames[start..end] {
        *frame = Frame::new(std::mem::take(&mut frame.inputs));
    }
}

/// Removes frames, and hands the last of their disturbances to the frame that follows.
fn remove_keeping_schedule(frames: &mut Vec<Frame>, start: usize, end: usize) {
    let removed: Vec<_> = frames.drain(start..end).collect();
    let Some(next) = frames.get_mut(start) else { return };
    for frame in removed.into_iter().rev() {
        next.pause_ms = next.pause_ms.max(frame.pause_ms);
        next.rollback = next.rollback.take().or(frame.rollback);
        next.decode_into = next.decode_into.or(frame.decode_into);
    }
}

/// Every span of up to [`REACH`] items, the widest and the latest first.
fn windows(length: usize) -> impl Iterator<Item = (usize, usize)> {
    let widths = (1..=length.min(REACH)).rev();
    widths.flat_map(move |width| (width..=length).rev().map(move |end| (end - width, end)))
}

fn release(frames: &mut [Frame], player: usize) {
    frames.iter_mut().flat_map(Frame::rows_mut).for_each(|row| row[player] = 0);
}

/// Drops a player's first `count` inputs, so that the later ones come sooner.
fn hurry(frames: &mut [Frame], count: usize, player: usize) {
    for at in 0..frames.len() {
        frames[at].inputs[player] = frames.get(at + count).map_or(0, |later| later.inputs[player]);
    }
}

fn inputs(frames: &mut [Frame]) -> impl Iterator<Item = &mut u64> {
    frames.iter_mut().flat_map(Frame::rows_mut).flatten()
}

fn each_button((slot, held): (usize, u64)) -> impl Iterator<Item = (usize, u64)> {
    bits(held).map(move |button| (slot, button))
}

fn bits(mask: u64) -> impl Iterator<Item = u64> {
    (0..u64::BITS).rev().map(|bit| 1 << bit).filter(move |bit| mask & bit != 0)
}
