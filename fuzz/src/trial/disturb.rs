//! The checks that play a case again in this process, each with one disturbance.

use std::hint::black_box;
use std::thread;
use std::time::Duration;

use hitstop_core::{Decoder, Player, Simulation, SimulationExt};

use super::straight::{Judge, Reader};
use super::{Pad, Stop, Trace, Trial};
use crate::case::Target;
use crate::failure::Finding;
use crate::watch::game_thread;
use crate::{Case, Check, Error};

/// Snapshots are reused in turn, so each save finds an older state in its buffer.
const RING: usize = 9;

/// The nosy observer makes its costly calls on one frame in this many,
const NOSY_STRIDE: usize = 32;
/// and on this many at the end, so that a case goes on failing while it is shrunk.
const NOSY_LAST: usize = 8;

impl<G: Simulation> Trial<'_, G> {
    /// Two matches take turns, so that one which shares anything with the other shows it.
    pub(super) fn second_run(&self, case: &Case, trace: &Trace<G>) -> Result<(), Finding> {
        let subject = self.subject;
        if G::rules_id(&subject.rules) != G::rules_id(&subject.rules_again) {
            return Err(self.finding("loading the content again gives another rules id"));
        }
        let pause = |index: usize| {
            let pause_ms = case.frames.get(index).map_or(0, |frame| frame.pause_ms);
            if pause_ms > 0 {
                thread::sleep(Duration::from_millis(pause_ms.into()));
            }
        };
        // The first pause comes before the match is built, which may read the clock too.
        pause(0);
        let (mut judge, mut pad) = (Judge::new(self, case, trace), Pad::default());
        let mut games = [
            self.build(&subject.rules_again, &case.setup)?,
            self.build(&subject.rules, &case.setup)?,
        ];
        let mut look = |game: &G, played| {
            judge.frame(game, played)?;
            // Whatever the straight run's observers changed is left to the check named for it.
            self.observe(game, &trace.seen[played].events);
            Ok::<_, Finding>(())
        };
        games.iter().try_for_each(|game| look(game, 0))?;
        for (index, frame) in case.frames.iter().enumerate() {
            self.probe.enter(index);
            for game in &mut games {
                game.step(pad.load(&frame.inputs));
                look(game, index + 1)?;
            }
            pause(index + 1);
        }
        Ok(())
    }

    /// The calls that the straight run makes beyond those of a [`Judge`].
    fn observe(&self, game: &G, events: &[G::Event]) {
        events.iter().for_each(|event| drop(black_box(game.describe(event))));
        if self.checks.enabled.contains(&Check::Invariant) {
            drop(black_box(game.check_invariants()));
        }
    }

    pub(super) fn observers(&self, case: &Case, trace: &Trace<G>) -> Result<(), Finding> {
        self.unobserved(case, trace)?;
        self.probe.begin(Check::Observer, Duration::ZERO);
        self.never_saved(case, trace)?;
        self.probe.begin(Check::Observer, Duration::ZERO);
        self.nosy(case, trace)
    }

    /// Reads nothing but the state.
    fn unobserved(&self, case: &Case, trace: &Trace<G>) -> Result<(), Finding> {
        let (mut judge, mut pad) = (Judge::new(self, case, trace), Pad::default());
        let mut game = self.build(&self.subject.rules, &case.setup)?;
        for (index, frame) in case.frames.iter().enumerate() {
            self.probe.enter(index);
            game.step(pad.load(&frame.inputs));
            judge.state(&game, index + 1, "the state differs when nobody reads the events")?;
        }
        Ok(())
    }

    /// Does not even save, until the end.
    fn never_saved(&self, case: &Case, trace: &Trace<G>) -> Result<(), Finding> {
        let mut pad = Pad::default();
        let mut game = self.build(&self.subject.rules, &case.setup)?;
        for (index, frame) in case.frames.iter().enumerate() {
            self.probe.enter(index);
            game.step(pad.load(&frame.inputs));
        }
        let what = "the state differs when no earlier frame is saved";
        Judge::new(self, case, trace).state(&game, case.frames.len(), what)
    }

    /// Calls every method that promises only to look.
    fn nosy(&self, case: &Case, trace: &Trace<G>) -> Result<(), Finding> {
        let (mut judge, mut pad) = (Judge::new(self, case, trace), Pad::default());
        let mut game = self.build(&self.subject.rules, &case.setup)?;
        let players = Player::all(self.subject.players as u8);
        let mut bots: Vec<_> = players.filter_map(|player| game.bot(player, 0)).collect();
        for (index, frame) in case.frames.iter().enumerate() {
            self.probe.enter(index);
            for bot in &mut bots {
                black_box(bot.input(&game));
            }
            black_box((game.work(), game.tags().is_some(), game.scene()));
            if index % NOSY_STRIDE == 0 || case.frames.len() - index <= NOSY_LAST {
                let inputs = pad.load(&frame.inputs).iter();
                black_box(inputs.map(|&input| game.describe_input(input)).collect::<Vec<_>>());
                black_box((game.actors(), game.named_state()));
            }
            game.step(pad.load(&frame.inputs));
            self.observe(&game, game.events());
            judge.state(&game, index + 1, "the state differs when everything is looked at")?;
            judge.frame(&game, index + 1)?;
        }
        Ok(())
    }

    /// A rollback session in virtual time. It saves every predicted frame, as GGRS does.
    pub(super) fn rollbacks(&self, case: &Case, trace: &Trace<G>) -> Result<(), Finding> {
        let (mut judge, mut pad) = (Judge::new(self, case, trace), Pad::default());
        let mut game = self.build(&self.subject.rules, &case.setup)?;
        let mut ring: [G::Snapshot; RING] = Default::default();
        for (index, frame) in case.frames.iter().enumerate() {
            self.probe.enter(index);
            if let Some(rollback) = &frame.rollback {
                let kept = index % RING;
                game.save(&mut ring[kept]);
                for (depth, row) in rollback.predicted.iter().enumerate() {
                    self.probe.beat();
                    game.step(pad.load(row));
                    game.save(&mut ring[(kept + 1 + depth % (RING - 1)) % RING]);
                }
                judge.snapshot(&game, &ring[kept], index)?;
                if rollback.into == Target::Fresh {
                    game = self.build(&self.subject.rules, &case.setup)?;
                }
                game.restore(&ring[kept]);
                judge.loaded(&game, index, "the restored state is not the one that was saved")?;
            }
            game.step(pad.load(&frame.inputs));
            judge.frame(&game, index + 1)?;
        }
        Ok(())
    }

    /// Hands the match on through its encoding, as a seek or a late spectator does.
    pub(super) fn decodings(&self, case: &Case, trace: &Trace<G>) -> Result<(), Finding> {
        let (mut judge, mut pad) = (Judge::new(self, case, trace), Pad::default());
        let mut game = self.build(&self.subject.rules, &case.setup)?;
        let (mut reader, mut used) = (Reader::new(), None);
        for (index, frame) in case.frames.iter().enumerate() {
            self.probe.enter(index);
            if let Some(target) = frame.decode_into {
                let mut next = match used.take() {
                    Some(used) if target == Target::Used => used,
                    _ => self.build(&self.subject.rules, &case.setup)?,
                };
                next.decode(&mut Decoder::new(reader.live(&game))).map_err(|error| {
                    self.finding(format!("the game refuses its own encoding: {error}"))
                })?;
                judge.loaded(&next, index, "the decoded state is not the one that was encoded")?;
                used = Some(std::mem::replace(&mut game, next));
            }
            game.step(pad.load(&frame.inputs));
            judge.frame(&game, index + 1)?;
        }
        Ok(())
    }

    /// The trace is borrowed mutably because events may be sent to a thread, but not shared.
    pub(super) fn other_thread(&self, case: &Case, trace: &mut Trace<G>) -> Result<(), Stop> {
        let (subject, checks, probe) = (self.subject, self.checks, self.probe);
        let play = move || {
            let trace = trace;
            Trial::new(subject, checks, probe).guarded(|trial| Ok(trial.plainly(case, trace)?))
        };
        thread::scope(|scope| {
            let thread = game_thread().spawn_scoped(scope, play).map_err(Error::thread)?;
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    fn plainly(&self, case: &Case, trace: &Trace<G>) -> Result<(), Finding> {
        let (mut judge, mut pad) = (Judge::new(self, case, trace), Pad::default());
        let mut game = self.build(&self.subject.rules, &case.setup)?;
        judge.frame(&game, 0)?;
        for (index, frame) in case.frames.iter().enumerate() {
            self.probe.enter(index);
            game.step(pad.load(&frame.inputs));
            judge.frame(&game, index + 1)?;
        }
        Ok(())
    }

    pub(super) fn mirrored(&self, case: &Case) -> Result<(), Finding> {
        let Some(mirror) = G::mirror() else { return Ok(()) };
        let rules = &self.subject.rules;
        let mut game = self.build(rules, &case.setup)?;
        let mut image = self.build(rules, &mirror.setup(rules, &case.setup))?;
        let compare =
            |game: &G, image: &G| mirror.compare(game, image).map_err(|m| self.finding(m));
        let mut pad = Pad::default();
        compare(&game, &image)?;
        for (index, frame) in case.frames.iter().enumerate() {
            self.probe.enter(index);
            let inputs = pad.load(&frame.inputs);
            game.step(inputs);
            mirror.inputs(inputs);
            image.step(inputs);
            compare(&game, &image)?;
        }
        Ok(())
    }
}
