//! The undisturbed run, and comparing another with it.

use std::collections::BTreeSet;
use std::fmt::Debug;
use std::time::Duration;

use hitstop_core::{
    Cue, Decoder, Difference, Encoder, FrameHasher, NamedState, Outcome, Setup, Simulation,
    SimulationExt,
};

use super::{Pad, Stop, Trial};
use crate::case::typed;
use crate::failure::Finding;
use crate::watch::catch;
use crate::{Case, Check, Error};

/// All that a game showed after one frame, or at the start.
pub(super) struct Seen<G: Simulation> {
    pub state: Vec<u8>,
    pub events: Vec<G::Event>,
    pub cues: Vec<Cue>,
    pub lasting: Vec<Cue>,
    pub outcome: Option<Outcome>,
    pub decision: Option<Outcome>,
}

/// What a straight run showed.
pub(crate) struct Trace<G: Simulation> {
    /// Item N is after N inputs.
    pub(super) seen: Vec<Seen<G>>,
    /// The frames that began before the match had ended.
    pub live_frames: u64,
    pub reached: BTreeSet<String>,
}

/// Encodes states in reused buffers.
pub(super) struct Reader<G: Simulation> {
    snapshot: G::Snapshot,
    encoder: FrameHasher<G>,
    lasting: Vec<Cue>,
}

impl<G: Simulation> Reader<G> {
    pub(super) fn new() -> Self {
        Self { snapshot: G::Snapshot::default(), encoder: FrameHasher::new(), lasting: Vec::new() }
    }

    pub(super) fn live(&mut self, game: &G) -> &[u8] {
        game.save(&mut self.snapshot);
        self.encoder.encode(game, &self.snapshot)
    }

    /// Like [`live`](Self::live), but it reuses no bytes of earlier frames, so that a fault in
    /// reusing them shows as a difference.
    fn live_afresh(&mut self, game: &G, encoder: &mut Encoder) -> Vec<u8> {
        game.save(&mut self.snapshot);
        encoder.clear();
        game.encode(&self.snapshot, encoder);
        encoder.bytes().to_vec()
    }

    pub(super) fn saved(&mut self, game: &G, snapshot: &G::Snapshot) -> &[u8] {
        self.encoder.encode(game, snapshot)
    }

    fn lasting(&mut self, game: &G) -> &[Cue] {
        self.lasting.clear();
        game.lasting_cues(&mut self.lasting);
        &self.lasting
    }
}

/// A straight run under way.
pub(crate) struct Straight<'a, G: Simulation> {
    trial: &'a Trial<'a, G>,
    game: G,
    reader: Reader<G>,
    encoder: Encoder,
    pad: Pad<G::Input>,
    trace: Trace<G>,
    bytes: usize,
}

impl<'a, G: Simulation> Straight<'a, G> {
    pub(crate) fn start(trial: &'a Trial<'a, G>, setup: &Setup) -> Result<Self, Stop> {
        trial.probe.begin(Check::Invariant, Duration::ZERO);
        let game = G::new(&trial.subject.rules, setup).map_err(Error::Build)?;
        let trace = Trace { seen: Vec::new(), live_frames: 0, reached: BTreeSet::new() };
        let (reader, encoder, pad) = (Reader::new(), Encoder::new(), Pad::default());
        let mut straight = Self { trial, game, reader, encoder, pad, trace, bytes: 0 };
        straight.look()?;
        Ok(straight)
    }

    pub(crate) fn step(&mut self, inputs: &[u64]) -> Result<(), Finding> {
        self.trial.probe.enter(self.trace.seen.len() - 1);
        self.trace.live_frames += u64::from(!self.has_ended());
        self.game.step(self.pad.load(inputs));
        self.look()
    }

    pub(crate) fn game(&self) -> &G {
        &self.game
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.trace.seen.last().is_some_and(|seen| seen.outcome.is_some())
    }

    /// Roughly the memory that the trace takes.
    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(crate) fn finish(self) -> Trace<G> {
        self.trace
    }

    fn look(&mut self) -> Result<(), Finding> {
        let seen = Seen::<G> {
            state: self.reader.live_afresh(&self.game, &mut self.encoder),
            events: self.game.events().to_vec(),
            cues: self.game.cues().to_vec(),
            lasting: self.reader.lasting(&self.game).to_vec(),
            outcome: self.game.outcome(),
            decision: self.game.decision(),
        };
        self.read_events(&seen.events)?;
        if self.trial.checks.enabled.contains(&Check::Invariant) {
            self.check_invariants(&seen)
                .map_err(|message| self.trial.probe.finding(Check::Invariant, message))?;
        }
        self.bytes += size_of_val(&seen) + seen.state.len() + size_of_val(&*seen.events);
        self.bytes += size_of_val(&*seen.cues) + size_of_val(&*seen.lasting);
        self.trace.seen.push(seen);
        Ok(())
    }

    fn read_events(&mut self, events: &[G::Event]) -> Result<(), Finding> {
        for event in events {
            let view = self.game.describe(event);
            if view.fault && self.trial.checks.enabled.contains(&Check::Fault) {
                return Err(self.trial.probe.finding(Check::Fault, view.text));
            }
            self.trace.reached.extend(view.reaches);
        }
        Ok(())
    }

    fn check_invariants(&self, seen: &Seen<G>) -> Result<(), String> {
        self.game.check_invariants()?;
        let Some(last) = self.trace.seen.last() else { return Ok(()) };
        let stands = |what, before: &Option<Outcome>, now: &Option<Outcome>| match before {
            Some(before) if now.as_ref() != Some(before) => Err(format!(
                "the {what} changed from \"{before}\" to {}",
                outcome_text(now.as_ref())
            )),
            _ => Ok(()),
        };
        stands("outcome", &last.outcome, &seen.outcome)?;
        stands("decision", &last.decision, &seen.decision)
    }
}

/// Holds another run of a case to the straight one. `played` is always a count of inputs.
pub(super) struct Judge<'a, G: Simulation> {
    trial: &'a Trial<'a, G>,
    case: &'a Case,
    trace: &'a Trace<G>,
    reader: Reader<G>,
}

impl<'a, G: Simulation> Judge<'a, G> {
    pub(super) fn new(trial: &'a Trial<'a, G>, case: &'a Case, trace: &'a Trace<G>) -> Self {
        Self { trial, case, trace, reader: Reader::new() }
    }

    /// Compares everything, right after a step or at the start.
    pub(super) fn frame(&mut self, game: &G, played: usize) -> Result<(), Finding> {
        self.state(game, played, "the state differs")?;
        let seen = &self.trace.seen[played];
        self.lists("event", &seen.events, game.events(), |event| game.describe(event).text)?;
        self.lists("cue", &seen.cues, game.cues(), |cue| cue_text(game, cue))?;
        self.derived(game, played)
    }

    /// Compares all that must hold right after a restore or a decode.
    pub(super) fn loaded(&mut self, game: &G, played: usize, what: &str) -> Result<(), Finding> {
        self.state(game, played, what)?;
        self.derived(game, played)
    }

    pub(super) fn state(&mut self, game: &G, played: usize, what: &str) -> Result<(), Finding> {
        if self.reader.live(game) == self.trace.seen[played].state {
            return Ok(());
        }
        Err(self.differs(played, Some(game.named_state()), what))
    }

    /// Compares a snapshot that is no longer the live state, as a final frame's is.
    pub(super) fn snapshot(
        &mut self,
        game: &G,
        snapshot: &G::Snapshot,
        played: usize,
    ) -> Result<(), Finding> {
        let bytes = self.reader.saved(game, snapshot);
        if bytes == self.trace.seen[played].state {
            return Ok(());
        }
        let bytes = bytes.to_vec();
        let what = "a snapshot encodes differently once the game has moved on";
        Err(self.differs(played, self.name(&bytes), what))
    }

    /// A finding with the fields in which `other` differs from the straight run.
    pub(super) fn differs(&self, played: usize, other: Option<NamedState>, what: &str) -> Finding {
        let straight = self.name(&self.trace.seen[played].state).or_else(|| self.rerun(played));
        let fields: Option<Vec<Difference>> = straight.zip(other).map(|(a, b)| a.diff(&b));
        Finding { fields: fields.unwrap_or_default(), ..self.trial.finding(what) }
    }

    /// The fields of an encoded state, unless the game's decoder is itself at fault.
    pub(super) fn name(&self, bytes: &[u8]) -> Option<NamedState> {
        let named = catch(|| {
            let mut game = G::new(&self.trial.subject.rules, &self.case.setup).ok()?;
            game.decode(&mut Decoder::new(bytes)).ok()?;
            (game.state_bytes() == bytes).then(|| game.named_state())
        });
        named.ok().flatten()
    }

    fn rerun(&self, played: usize) -> Option<NamedState> {
        let mut game = G::new(&self.trial.subject.rules, &self.case.setup).ok()?;
        for frame in &self.case.frames[..played] {
            self.trial.probe.beat();
            game.step(&typed(&frame.inputs));
        }
        (game.state_bytes() == self.trace.seen[played].state).then(|| game.named_state())
    }

    /// Compares what a game works out from its state.
    fn derived(&mut self, game: &G, played: usize) -> Result<(), Finding> {
        let seen = &self.trace.seen[played];
        self.reader.lasting(game);
        self.lists("lasting cue", &seen.lasting, &self.reader.lasting, |cue| cue_text(game, cue))?;
        let outcome = game.outcome();
        if outcome == seen.outcome {
            return Ok(());
        }
        let [straight, other] = [&seen.outcome, &outcome].map(|o| outcome_text(o.as_ref()));
        Err(self.contrast("the outcome", &straight, &other))
    }

    fn lists<T: PartialEq + Debug>(
        &self,
        noun: &str,
        straight: &[T],
        other: &[T],
        text: impl Fn(&T) -> String,
    ) -> Result<(), Finding> {
        if straight == other {
            return Ok(());
        }
        let index = straight.iter().zip(other).take_while(|(a, b)| a == b).count();
        let items = [straight.get(index), other.get(index)];
        let mut texts = items.map(|item| item.map(&text));
        if texts[0] == texts[1] {
            texts = items.map(|item| item.map(|item| format!("{item:?}")));
        }
        let [straight, other] = texts.map(quoted_or_absent);
        Err(self.contrast(&format!("{noun} {}", index + 1), &straight, &other))
    }

    pub(super) fn contrast(&self, subject: &str, straight: &str, other: &str) -> Finding {
        let setting = self.trial.probe.during().setting();
        self.trial
            .finding(format!("{subject} is {straight} in the straight run, {other} {setting}"))
    }
}

pub(super) fn quoted_or_absent(text: Option<String>) -> String {
    text.map_or("absent".to_owned(), |text| format!("\"{text}\""))
}

fn outcome_text(outcome: Option<&Outcome>) -> String {
    outcome.map_or("none".to_owned(), |outcome| format!("\"{outcome}\""))
}

fn cue_text<G: Simulation>(game: &G, cue: &Cue) -> String {
    match game.tags() {
        Some(tags) => format!("{} {:?}, {}", tags.name(cue.tag), cue.phase, cue.magnitude),
        None => format!("{cue:?}"),
    }
}
