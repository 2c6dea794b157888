//! Cues under rollback: each plays once, and is then confirmed or cancelled.

use std::collections::{BTreeMap, VecDeque};
use std::mem;

use hitstop_core::{Cue, CuePhase, LastingKey};

/// A step in a cue's life.
///
/// A one-shot, or the `Active` start of a lasting cue, is played once and then either confirmed or
/// cancelled. `WhileActive` and `Removed` follow the state and are only ever played. Between the
/// two, a cue that [updates](Cue::updates) plays `WhileActive` again for each change.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CueEvent {
    /// What to do with it.
    pub action: CueAction,
    /// The same on a cue's play and its confirmation or cancellation, and on a `WhileActive`,
    /// its updates and its `Removed`. It means nothing outside this session.
    pub id: u64,
    /// The frame that raised it. A rollback can move that a little between play and confirmation.
    pub frame: u32,
    /// How many frames have run since. Above 0 on a play, the cue is late: start it part-way.
    pub age_ticks: u32,
    /// The cue. A confirmation has its final parameters.
    pub cue: Cue,
}

/// What a [`CueEvent`] asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(clippy::exhaustive_enums, reason = "handlers must cover a cue's whole life")]
pub enum CueAction {
    /// Show or sound it.
    Play,
    /// It really happened.
    Confirmed,
    /// It never happened: stop it, if it is still going.
    Cancelled,
}

/// With its frame and its place among its equals, a cue's identity.
type Kind = (LastingKey, CuePhase);

#[derive(Debug)]
struct Played {
    id: u64,
    frame: u32,
    cue: Cue,
}

/// A lasting cue that is playing.
#[derive(Debug)]
struct Lasting {
    id: u64,
    cue: Cue,
    /// Set only inside `follow_state`.
    is_wanted: bool,
}

/// Turns the cues of frames that may be run many times into [`CueEvent`]s.
#[derive(Debug, Default)]
pub(crate) struct CueTracker {
    tolerance_ticks: u32,
    /// The last frame run.
    present: u32,
    last_id: u64,
    /// Played, and part of the present prediction, in order.
    predicted: VecDeque<Played>,
    /// Played, and then undone by a rollback. Another may bring them back, so they are not
    /// cancelled until that is impossible.
    undone: BTreeMap<(Kind, u32, u64), Cue>,
    lasting: BTreeMap<LastingKey, Lasting>,
    events: Vec<CueEvent>,
}

impl CueTracker {
    pub(crate) fn new(tolerance_ticks: u32) -> Self {
        Self { tolerance_ticks, ..Self::default() }
    }

    pub(crate) fn events(&self) -> &[CueEvent] {
        &self.events
    }

    pub(crate) fn clear_events(&mut self) {
        self.events.clear();
    }

    pub(crate) fn lasting(&self) -> impl Iterator<Item = &Cue> {
        self.lasting.values().map(|lasting| &lasting.cue)
    }

    /// Sets the frame from which ages count.
    pub(crate) fn set_present(&mut self, frame: u32) {
        self.present = frame;
    }

    /// Replaces whatever was predicted from frame `first` on with `cues`, each with its frame.
    pub(crate) fn predict<'a>(
        &mut self,
        first: u32,
        cues: impl Iterator<Item = (u32, &'a Cue)> + Clone,
    ) {
        while let Some(played) = self.predicted.pop_back_if(|played| played.frame >= first) {
            self.undone.insert((kind(&played.cue), played.frame, played.id), played.cue);
        }
        let cues = cues.filter(|(_, cue)| starts(cue) && !cue.final_only);
        if cues.clone().next().is_none() {
            return;
        }
        // Cues that stayed where they were come first, or a new one could pass for one of them.
        let unmoved: Vec<_> = cues.clone().map(|(frame, cue)| self.revive(cue, frame, 0)).collect();
        for ((frame, cue), id) in cues.zip(unmoved) {
            let id = id.or_else(|| self.revive(cue, frame, self.tolerance_ticks));
            let id = id.unwrap_or_else(|| self.play(frame, cue));
            self.predicted.push_back(Played { id, frame, cue: cue.clone() });
        }
    }

    /// Confirms the cues of a frame that has become final, and plays those that waited for it.
    pub(crate) fn finalize(&mut self, frame: u32, cues: &[Cue]) {
        while let Some(played) = self.predicted.pop_front_if(|played| played.frame <= frame) {
            self.emit(CueAction::Confirmed, played);
        }
        for cue in cues.iter().filter(|cue| starts(cue) && cue.final_only) {
            let id = self.play(frame, cue);
            self.emit(CueAction::Confirmed, Played { id, frame, cue: cue.clone() });
        }
        if let Some(last) = frame.checked_sub(self.tolerance_ticks)
            && !self.undone.is_empty()
        {
            self.cancel_through(last);
        }
    }

    /// Makes the lasting cues that are playing equal to `wanted`. Those that are gone stop first, and
    /// then those that are new or have [changed](Cue::is_change_from) play, in the order of their keys.
    pub(crate) fn follow_state<'a>(&mut self, wanted: impl Iterator<Item = &'a Cue>) {
        let mut news = Vec::new();
        for cue in wanted {
            let Some(playing) = self.lasting.get_mut(&cue.lasting_key()) else {
                news.push(cue);
                continue;
            };
            playing.is_wanted = true;
            if cue.is_change_from(&playing.cue) {
                news.push(cue);
            } else {
                playing.cue.clone_from(cue);
            }
        }
        let mut gone = Vec::new();
        for (&key, playing) in &mut self.lasting {
            gone.extend((!mem::take(&mut playing.is_wanted)).then_some(key));
        }
        gone.into_iter().for_each(|key| self.stop_lasting(key));
        news.sort_by_key(|cue| cue.lasting_key());
        for cue in news {
            match self.lasting.get_mut(&cue.lasting_key()) {
                None => self.start_lasting(self.present, cue),
                Some(playing) => {
                    let (id, earlier) = (playing.id, mem::replace(&mut playing.cue, cue.clone()));
                    if cue.is_change_from(&earlier) {
                        let update = Played { id, frame: self.present, cue: cue.clone() };
                        self.emit(CueAction::Play, update);
                    }
                }
            }
        }
    }

    /// Cancels what never became final, and removes every lasting cue.
    pub(crate) fn finish(&mut self) {
        self.cancel_through(u32::MAX);
        for played in mem::take(&mut self.predicted) {
            self.emit(CueAction::Cancelled, played);
        }
        self.follow_state(std::iter::empty());
    }

    /// The id of the nearest undone cue of this kind, if one is within `reach` frames.
    fn revive(&mut self, cue: &Cue, frame: u32, reach: u32) -> Option<u64> {
        let first_at = |frame: u32| {
            let mut equals =
                self.undone.range((kind(cue), frame, 0)..=(kind(cue), frame, u64::MAX));
            equals.next().map(|(&key, _)| key)
        };
        let nearest_first = (0..=reach).flat_map(|gap| [frame.saturating_sub(gap), frame + gap]);
        let key = nearest_first.into_iter().find_map(first_at)?;
        self.undone.remove(&key);
        Some(key.2)
    }

    fn cancel_through(&mut self, last: u32) {
        let lost: Vec<_> = self.undone.extract_if(.., |&(_, frame, _), _| frame <= last).collect();
        for ((_, frame, id), cue) in lost {
            self.emit(CueAction::Cancelled, Played { id, frame, cue });
        }
    }

    /// Handlers always hear a lasting cue's phases in order, even one that a rollback reveals when
    /// it is already over.
    fn play(&mut self, frame: u32, cue: &Cue) -> u64 {
        let id = self.next_id();
        let is_lasting = cue.phase == CuePhase::Active;
        if is_lasting {
            self.stop_lasting(cue.lasting_key());
        }
        self.emit(CueAction::Play, Played { id, frame, cue: cue.clone() });
        if is_lasting {
            self.start_lasting(frame, cue);
        }
        id
    }

    fn start_lasting(&mut self, frame: u32, cue: &Cue) {
        let (id, cue) = (self.next_id(), cue.clone().in_phase(CuePhase::WhileActive));
        self.lasting.insert(cue.lasting_key(), Lasting { id, cue: cue.clone(), is_wanted: false });
        self.emit(CueAction::Play, Played { id, frame, cue });
    }

    fn stop_lasting(&mut self, key: LastingKey) {
        if let Some(Lasting { id, cue, .. }) = self.lasting.remove(&key) {
            let cue = cue.in_phase(CuePhase::Removed);
            self.emit(CueAction::Play, Played { id, frame: self.present, cue });
        }
    }

    fn emit(&mut self, action: CueAction, Played { id, frame, cue }: Played) {
        let age_ticks = self.present.saturating_sub(frame);
        self.events.push(CueEvent { action, id, frame, age_ticks, cue });
    }

    fn next_id(&mut self) -> u64 {
        self.last_id += 1;
        self.last_id
    }
}

fn kind(cue: &Cue) -> Kind {
    (cue.lasting_key(), cue.phase)
}

fn starts(cue: &Cue) -> bool {
    matches!(cue.phase, CuePhase::Executed | CuePhase::Active)
}
