//! Two machines and the link between them, for any game.

#![allow(dead_code, reason = "the end-to-end tests share this file, and use less of it")]

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use hitstop_core::{
    Content, Cue, CuePhase, FrameHasher, LastingKey, Player, Rng, Setup, Simulation, SimulationExt,
};
use hitstop_replay::{Note, Report};
use hitstop_rollback::{
    Address, Conditions, CueAction, CueEvent, FinalFrame, Link, MemoryNetwork, Phase, Session,
    SessionEnd, Settings, Transport,
};

pub(crate) const TICK: Duration = Duration::from_nanos(1_000_000_000 / 60);
/// Of simulated time.
const PATIENCE: Duration = Duration::from_secs(3600);

pub(crate) fn ms(milliseconds: u32) -> Duration {
    Duration::from_millis(milliseconds.into())
}

pub(crate) fn lag(milliseconds: u32) -> Conditions {
    Conditions::new().with_latency(ms(milliseconds))
}

/// `usual`, or that many as HITSTOP_SOAK says.
pub(crate) fn soak_count(usual: u64) -> u64 {
    std::env::var("HITSTOP_SOAK").map_or(usual, |scale| usual * scale.parse::<u64>().unwrap())
}

/// What each machine is given.
#[derive(Clone)]
pub(crate) struct Side {
    pub(crate) content: Content,
    pub(crate) setup: Setup,
    pub(crate) settings: Settings,
    pub(crate) players: Vec<Player>,
    /// Of what it receives.
    pub(crate) conditions: Conditions,
}

impl Side {
    pub(crate) fn change(&mut self, change: impl FnOnce(Settings) -> Settings) {
        self.settings = change(self.settings.clone());
    }

    /// A session whose players are bots.
    pub(crate) fn start<G: Simulation>(
        &self,
        transport: impl Transport,
        to: Address,
    ) -> Machine<G> {
        let Self { content, setup, settings, players, .. } = self;
        let link = Link::new(transport, self.conditions.clone(), setup.seed ^ players.len() as u64);
        let mut session = Session::online(content, setup, settings, link, to, players).unwrap();
        players.iter().for_each(|&player| session.set_bot(player, setup.seed));
        Machine::new(session)
    }
}

/// A match that has not started.
pub(crate) struct Table<G> {
    pub(crate) sides: [Side; 2],
    game: std::marker::PhantomData<G>,
}

impl<G: Simulation> Table<G> {
    /// Half of the players on each machine, over a perfect link.
    pub(crate) fn new(content: &Content) -> Self {
        let players: Vec<_> = Player::all(G::players(&G::load(content).unwrap())).collect();
        let (first, second) = players.split_at(players.len() / 2);
        let side = |players: &[Player], seed| Side {
            content: content.clone(),
            setup: Setup::new(seed),
            settings: Settings::new(),
            players: players.to_vec(),
            conditions: Conditions::new(),
        };
        Self { sides: [side(first, 1), side(second, 2)], game: std::marker::PhantomData }
    }

    pub(crate) fn link(mut self, conditions: Conditions) -> Self {
        self.sides.iter_mut().for_each(|side| side.conditions = conditions.clone());
        self
    }

    pub(crate) fn settings(mut self, change: impl Fn(Settings) -> Settings) -> Self {
        self.sides.iter_mut().for_each(|side| side.change(&change));
        self
    }

    pub(crate) fn side(mut self, index: usize, change: impl FnOnce(&mut Side)) -> Self {
        change(&mut self.sides[index]);
        self
    }

    /// A match of exactly that many frames.
    pub(crate) fn frames(mut self, frames: u32) -> Self {
        self.sides.iter_mut().for_each(|side| side.setup.endless = true);
        self.settings(|settings| settings.with_frame_limit(frames))
    }

    /// Draws the setup, the settings and a bad link from one seed. Every fourth is lockstep.
    pub(crate) fn shuffled(mut self, seed: u64) -> Self {
        let mut rng = Rng::new(seed);
        let cut = ms(rng.below(4000));
        let (latency, loss) =
            if seed.is_multiple_of(3) { (150, 30) } else { (rng.below(151), rng.below(31)) };
        for side in &mut self.sides {
            let own_cut = ms(rng.below(8000));
            side.setup.seed = rng.next_u64();
            side.conditions = lag(latency)
                .with_jitter(ms(rng.below(60)))
                .with_loss_percent(loss)
                .with_duplicate_percent(rng.below(10))
                .with_partition(cut..cut + ms(700))
                .with_partition(own_cut..own_cut + ms(rng.below(1500)));
            let (window, delay) = match seed % 4 {
                0 => (0, rng.below(14)),
                _ => (1 + rng.below(16), rng.below(5)),
            };
            side.change(|settings| settings.with_window_ticks(window).with_delay_ticks(delay));
            side.change(|settings| settings.with_cue_tolerance_ticks(rng.below(3)));
        }
        self
    }

    pub(crate) fn start(&self) -> Pair<G> {
        let network = MemoryNetwork::new();
        let [first, second] = [network.join(), network.join()];
        let addresses = [first.address(), second.address()];
        let machines =
            [self.sides[0].start(first, addresses[1]), self.sides[1].start(second, addresses[0])];
        Pair { machines, network, addresses, now: Duration::ZERO }
    }

    pub(crate) fn play(&self) -> Pair<G> {
        let mut pair = self.start();
        pair.finish();
        pair
    }
}

/// A match in progress.
pub(crate) struct Pair<G: Simulation> {
    pub(crate) machines: [Machine<G>; 2],
    pub(crate) network: MemoryNetwork,
    pub(crate) addresses: [Address; 2],
    pub(crate) now: Duration,
}

impl<G: Simulation> Pair<G> {
    /// Half a tick passes.
    pub(crate) fn step(&mut self) {
        self.now += TICK / 2;
        assert!(self.now < PATIENCE, "the match hangs");
        self.machines.iter_mut().for_each(|machine| machine.update(self.now));
    }

    pub(crate) fn run_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        while !is_done(self) {
            self.step();
        }
    }

    pub(crate) fn run_for(&mut self, time: Duration) {
        let until = self.now + time;
        self.run_until(|pair| pair.now >= until);
    }

    pub(crate) fn finish(&mut self) {
        self.run_until(|pair| pair.machines.iter().all(|one| one.is_dead || one.is_over()));
    }

    pub(crate) fn ends(&self) -> [&SessionEnd; 2] {
        self.machines.each_ref().map(|machine| machine.session.end().unwrap())
    }

    /// Both machines finished the same match, and it is the one that a straight run gives.
    #[track_caller]
    pub(crate) fn assert_sound(&self) {
        assert_eq!(self.ends(), [&SessionEnd::Finished; 2]);
        let [first, second] = &self.machines;
        assert_same_but_for_signatures(first.session.replay(), second.session.replay());
        let report = first.verify();
        assert!(report.is_valid(), "{report:?}");
        for machine in &self.machines {
            let own = if std::ptr::eq(machine, first) { report.clone() } else { machine.verify() };
            assert!(own.signers.iter().all(|it| it.frames == report.frames), "{:?}", own.signers);
            assert!(own.sealed_by.is_some() && !own.was_changed());
            let stats = machine.session.stats();
            assert_eq!(
                [stats.frames, stats.final_frames, stats.verified_frames],
                [report.frames; 3]
            );
            assert_eq!(stats.rejected_datagrams, 0);
            assert_eq!(machine.session.outcome(), report.result);
            machine.assert_matches_straight_run();
        }
    }
}

/// A session, and all that it has said.
pub(crate) struct Machine<G: Simulation> {
    pub(crate) session: Session<G>,
    pub(crate) frames: Vec<FinalFrame<G>>,
    pub(crate) cues: Vec<CueEvent>,
    /// No longer updated, as if killed.
    pub(crate) is_dead: bool,
    /// The lasting cues that a handler would have going.
    pub(crate) playing: BTreeSet<LastingKey>,
    pub(crate) notes: Vec<Note>,
    /// The frames that it ran while catching up, whose cues are not played.
    skipped: BTreeSet<u32>,
}

impl<G: Simulation> Machine<G> {
    pub(crate) fn new(session: Session<G>) -> Self {
        let (frames, cues, playing, notes, skipped) = Default::default();
        Self { session, frames, cues, is_dead: false, playing, notes, skipped }
    }

    pub(crate) fn update(&mut self, now: Duration) {
        if !self.is_dead {
            let before = self.session.phase();
            self.session.update(now);
            if let (_, Phase::CatchingUp) | (Phase::CatchingUp, Phase::Over) =
                (before, self.session.phase())
            {
                self.skipped.extend(self.session.final_frames().iter().map(|frame| frame.number));
            }
            self.listen();
        }
    }

    pub(crate) fn leave(&mut self) {
        self.session.leave();
        self.listen();
    }

    pub(crate) fn is_over(&self) -> bool {
        self.session.end().is_some()
    }

    pub(crate) fn verify(&self) -> Report {
        hitstop_replay::verify::<G>(self.session.replay()).unwrap()
    }

    pub(crate) fn count(&self, action: CueAction) -> usize {
        self.cues.iter().filter(|event| event.action == action && starts(&event.cue)).count()
    }

    /// The final frames and confirmed cues are those of a run with no predictions.
    #[track_caller]
    pub(crate) fn assert_matches_straight_run(&self) {
        let replay = hitstop_replay::Replay::read(self.session.replay()).unwrap();
        let rules = G::load(replay.content()).unwrap();
        let mut game = G::new(&rules, &replay.header().setup).unwrap();
        let (mut hasher, mut cues) = (FrameHasher::new(), Vec::new());
        assert_eq!(self.frames.len() as u32, replay.frames());
        for (number, frame) in (0..).zip(&self.frames) {
            assert_eq!(game.outcome(), None, "frame {number} follows the outcome");
            game.step(&frame.inputs);
            assert_eq!((frame.number, frame.hash), (number, hasher.hash_live(&game)));
            assert_eq!(frame.events, game.events());
            for final_only in [false, true] {
                let wanted = |cue: &&Cue| starts(cue) && cue.final_only == final_only;
                cues.extend(game.cues().iter().filter(wanted).map(|cue| (number, cue.clone())));
            }
        }
        assert_eq!(self.session.game().unwrap().state_hash(), game.state_hash());
        cues.retain(|(frame, _)| !self.skipped.contains(frame));
        assert!(self.confirmed_cues() == cues, "the confirmed cues are not the straight run's");
        assert_eq!(self.playing, BTreeSet::new());
    }

    /// Checks that each cue was played once, and then confirmed or cancelled once.
    fn confirmed_cues(&self) -> Vec<(u32, Cue)> {
        let mut lives = BTreeMap::<_, Vec<_>>::new();
        for event in self.cues.iter().filter(|event| starts(&event.cue)) {
            lives.entry(event.id).or_default().push(event.action);
        }
        for life in lives.values() {
            use CueAction::{Cancelled, Confirmed, Play};
            assert!(matches!(life[..], [Play, Confirmed | Cancelled]), "{life:?}");
        }
        let confirmed = self.cues.iter().filter(|event| event.action == CueAction::Confirmed);
        confirmed.map(|event| (event.frame, event.cue.clone())).collect()
    }

    fn listen(&mut self) {
        for cue in self.session.cues() {
            let key = cue.lasting_key();
            match cue.phase {
                CuePhase::Executed => {}
                CuePhase::Active => assert!(!self.playing.contains(&key), "{cue:?} starts twice"),
                CuePhase::WhileActive => {
                    assert!(self.playing.insert(key) || cue.updates, "{cue:?} is doubled");
                }
                CuePhase::Removed => assert!(self.playing.remove(&key), "{cue:?} was not playing"),
            }
        }
        assert!(self.session.lasting_cues().map(Cue::lasting_key).eq(self.playing.iter().copied()));
        self.cues.extend_from_slice(self.session.cue_events());
        self.notes.extend(self.session.notes());
        self.frames.extend(self.session.final_frames().iter().cloned());
        self.assert_lasting_cues_follow_the_state();
    }

    fn assert_lasting_cues_follow_the_state(&self) {
        let stats = self.session.stats();
        let is_skipping = stats.frames_ahead < -30;
        let Some(game) = self.session.game().filter(|_| !self.is_over() && !is_skipping) else {
            return;
        };
        let mut wanted = Vec::new();
        game.lasting_cues(&mut wanted);
        let predicted = |cue: &Cue| (!cue.final_only).then(|| cue.lasting_key());
        let playing: BTreeSet<_> = self.session.lasting_cues().filter_map(predicted).collect();
        assert!(stats.frames == 0 || playing == wanted.iter().filter_map(predicted).collect());
    }
}

/// Each machine writes signatures as they come, and seals its own file.
#[track_caller]
pub(crate) fn assert_same_but_for_signatures(one: &[u8], other: &[u8]) {
    let blocks = |file| {
        let blocks = hitstop_replay::raw::split(file).unwrap().into_iter();
        blocks.filter(|block| ![163, 164].contains(&block.kind))
    };
    assert!(blocks(one).eq(blocks(other)), "the replays differ");
}

fn starts(cue: &Cue) -> bool {
    matches!(cue.phase, CuePhase::Executed | CuePhase::Active)
}

/// Plays that many [shuffled](Table::shuffled) matches, from HITSTOP_SEED on, and checks each.
pub(crate) fn soak<G: Simulation>(matches: u64, table: impl Fn() -> Table<G>) {
    let (mut frames, mut rollbacks, mut results, mut confirmed, mut cancelled) = (0, 0, 0, 0, 0);
    let first = std::env::var("HITSTOP_SEED").map_or(1, |seed| seed.parse::<u64>().unwrap());
    for seed in first..first + matches {
        let played = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
            let pair = table().shuffled(seed).play();
            pair.assert_sound();
            pair
        }));
        let pair = played
            .unwrap_or_else(|_| panic!("a match failed: add HITSTOP_SEED={seed} to start with it"));
        frames += pair.machines[0].frames.len();
        results += u32::from(pair.machines[0].session.outcome().is_some());
        for machine in &pair.machines {
            rollbacks += machine.session.stats().rollbacks;
            confirmed += machine.count(CueAction::Confirmed);
            cancelled += machine.count(CueAction::Cancelled);
        }
    }
    println!(
        "{}: {matches} matches, {results} results, {frames} frames, {rollbacks} rollbacks, \
         {confirmed} cues confirmed, {cancelled} cancelled",
        G::NAME
    );
    assert!(rollbacks > 0 && confirmed > 0, "the matches were too quiet to show anything");
}
