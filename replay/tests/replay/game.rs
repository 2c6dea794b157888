//! A race, and a harness that records it.

use hitstop_core::{
    ActorId, BuildError, Content, Cue, CuePhase, DecodeError, Decoder, Digest, Encoder, Outcome,
    Player, Rng, Setup, Simulation, Tags, fields,
};
use hitstop_replay::{Ending, Playback, Recording, Replay, Report, verify};

/// Input bit 0 runs, bit 1 starts a sprint, and the rest do nothing.
pub(crate) struct Race {
    rules: Rules,
    endless: bool,
    pub(crate) state: State,
    events: Vec<u32>,
    tags: Tags,
    /// How often it has been stepped, which is no part of the state.
    pub(crate) steps: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct Rules {
    goal: u32,
    rate: u32,
    /// The work that each tick claims.
    work: u32,
    /// The tick before which a race that is decided has no outcome.
    closes: u32,
}

#[derive(Clone, Default)]
pub(crate) struct State {
    pub(crate) tick: u32,
    pub(crate) luck: u64,
    pub(crate) distance: [u32; 2],
    pub(crate) sprint: [u8; 2],
}
fields!(State { tick, luck, distance, sprint });

impl Simulation for Race {
    const NAME: &'static str = "race";
    type Rules = Rules;
    type Input = u16;
    type Snapshot = State;
    type Event = u32;

    fn load(content: &Content) -> Result<Rules, BuildError> {
        let number = |key: &str| {
            let mut lines = content.files().flat_map(|(_, text)| text.lines());
            let value = lines.find_map(|line| line.strip_prefix(key)?.trim().parse().ok());
            value.ok_or_else(|| BuildError::new(format!("`{key}` is missing")))
        };
        let (rate, work) = (number("rate =").unwrap_or(60), number("work =").unwrap_or(1));
        Ok(Rules { goal: number("goal =")?, rate, work, closes: number("closes =").unwrap_or(0) })
    }

    fn rules_id(rules: &Rules) -> Digest {
        Digest::of(
            [rules.goal, rules.rate, rules.work, rules.closes].map(u32::to_le_bytes).as_flattened(),
        )
    }

    fn players(_: &Rules) -> u8 {
        2
    }

    fn new(rules: &Rules, setup: &Setup) -> Result<Self, BuildError> {
        let state = State { luck: setup.seed, ..State::default() };
        let tags = Tags::new(["GameplayCue.Dust"]).unwrap();
        Ok(Self {
            rules: *rules,
            endless: setup.endless,
            state,
            events: Vec::new(),
            tags,
            steps: 0,
        })
    }

    fn step(&mut self, inputs: &[u16]) {
        self.steps += 1;
        self.events.clear();
        let over = self.decision().is_some();
        let state = &mut self.state;
        state.tick = state.tick.wrapping_add(1);
        self.events.push(state.tick);
        if over {
            return;
        }
        state.luck = state.luck.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        for (slot, input) in inputs.iter().enumerate() {
            let sprint = &mut state.sprint[slot];
            *sprint = if input & 2 != 0 { 5 } else { sprint.saturating_sub(1) };
            let stride = u32::from(input & 1) + u32::from(*sprint > 0);
            state.distance[slot] = state.distance[slot].saturating_add(stride);
        }
    }

    fn save(&self, snapshot: &mut State) {
        snapshot.clone_from(&self.state);
    }

    fn restore(&mut self, snapshot: &State) {
        self.state.clone_from(snapshot);
    }

    fn encode(&self, snapshot: &State, out: &mut Encoder) {
        out.field("race", snapshot);
    }

    fn decode(&mut self, input: &mut Decoder<'_>) -> Result<(), DecodeError> {
        input.field().map(|state| self.state = state)
    }

    fn outcome(&self) -> Option<Outcome> {
        self.decision().filter(|_| self.state.tick >= self.rules.closes)
    }

    fn decision(&self) -> Option<Outcome> {
        let home = |player: &Player| self.state.distance[player.index()] >= self.rules.goal;
        let over = !self.endless && Player::all(2).any(|player| home(&player));
        over.then(|| Outcome::new(Player::all(2).filter(home), "goal"))
    }

    fn events(&self) -> &[u32] {
        &self.events
    }

    fn lasting_cues(&self, out: &mut Vec<Cue>) {
        let dust = self.tags.get("GameplayCue.Dust").unwrap();
        let sprinting = (1..).zip(self.state.sprint).filter(|&(_, ticks)| ticks > 0);
        let cue = |(serial, _)| Cue::new(dust, 0, ActorId::from_serial(serial));
        out.extend(sprinting.map(cue).map(|cue| cue.in_phase(CuePhase::WhileActive)));
    }

    fn choices(_: &Rules) -> Vec<String> {
        vec!["hare".into(), "tortoise".into()]
    }

    fn tick_rate(rules: &Rules) -> u32 {
        rules.rate
    }

    fn work(&self) -> u64 {
        self.rules.work.into()
    }
}

/// A match to record.
#[derive(Clone)]
pub(crate) struct Match {
    pub(crate) content: Content,
    pub(crate) setup: Setup,
    pub(crate) inputs: Vec<[u16; 2]>,
}

impl Match {
    /// A race with no end, in which each player holds a random input for a few frames.
    pub(crate) fn endless(frames: usize) -> Self {
        let (mut rng, mut held) = (Rng::new(7), [0; 2]);
        let next = |_| {
            held = held.map(|old| if rng.chance(1, 6) { rng.below(1024) as u16 } else { old });
            held
        };
        Self {
            content: content("goal = 200\n"),
            setup: Setup::new(3).with_endless(true),
            inputs: (0..frames).map(next).collect(),
        }
    }

    /// A race that player 1 wins on frame 199, its last.
    pub(crate) fn won() -> Self {
        Self { setup: Setup::new(3), inputs: vec![[1, 0]; 200], ..Self::endless(0) }
    }

    pub(crate) fn start(&self) -> (Rules, Race) {
        let rules = Race::load(&self.content).unwrap();
        (rules, Race::new(&rules, &self.setup).unwrap())
    }

    pub(crate) fn recording(&self) -> Recording<'_> {
        Recording::new(&self.content, &self.setup)
    }

    pub(crate) fn record(&self) -> Vec<u8> {
        self.record_with(self.recording(), |_, _, _| {})
    }

    /// Records while `meddle` may change each frame's state after its step, or the inputs that
    /// the file claims for it.
    pub(crate) fn record_with(
        &self,
        recording: Recording<'_>,
        mut meddle: impl FnMut(u32, &mut State, &mut [u16; 2]),
    ) -> Vec<u8> {
        let (rules, mut game) = self.start();
        let mut recorder = recording.start(Vec::new(), &rules, &game);
        for (frame, mut inputs) in (0..).zip(self.inputs.iter().copied()) {
            game.step(&inputs);
            meddle(frame, &mut game.state, &mut inputs);
            recorder.record(&inputs, &game);
        }
        let ending = if game.outcome().is_some() { Ending::Result } else { Ending::Stopped };
        recorder.finish(ending).unwrap()
    }

    /// What `observe` sees at each position of a straight run.
    pub(crate) fn straight<T>(&self, observe: impl Fn(&Race) -> T) -> Vec<T> {
        let (_, mut game) = self.start();
        let mut seen = vec![observe(&game)];
        for inputs in &self.inputs {
            game.step(inputs);
            seen.push(observe(&game));
        }
        seen
    }
}

pub(crate) fn content(text: &str) -> Content {
    Content::new().with_file("race.toml", text)
}

pub(crate) fn check(file: &[u8]) -> Report {
    verify::<Race>(file).unwrap()
}

pub(crate) fn open(file: &[u8]) -> Playback<Race> {
    Playback::new(Replay::read(file).unwrap()).unwrap()
}
