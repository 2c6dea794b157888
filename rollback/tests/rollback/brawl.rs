//! A small game with every kind of cue, in which faults can be planted.

use std::cell::Cell;
use std::collections::BTreeMap;

use hitstop_core::{
    ActorId, BuildError, Content, Cue, CuePhase, DecodeError, Decoder, Digest, Encoder, Num,
    Outcome, Player, Rng, Setup, Simulation, Tag, Tags,
};

use crate::crowd::Party;
use crate::table::Table;

/// Hits the next player unless they guard, and now and then sets them alight.
pub(crate) const STRIKE: u16 = 1;
pub(crate) const GUARD: u16 = 2;
/// Sets the player alight for as long as it is held.
pub(crate) const FLARE: u16 = 4;
pub(crate) const PLAYERS: [Player; 2] = [Player::from_index(0), Player::from_index(1)];
const TAGS: [&str; 5] = ["Spark", "Burn", "Knockout", "Danger", "Wounds"];
const RECOVERY_TICKS: u32 = 9;

thread_local! {
    /// How many states this thread has encoded.
    pub(crate) static ENCODED: Cell<u32> = const { Cell::new(0) };
    /// How many it has saved.
    pub(crate) static SAVED: Cell<u32> = const { Cell::new(0) };
}

/// `rules` and `faults` are lists of `name=number`. Only the rules count towards the rules id.
///
/// | rule | meaning |
/// |---|---|
/// | `players`, `health`, `tick_rate` | 2, 100 and 60 unless given |
/// | `ballast` | that many more fields of state |
/// | `outro` | that many ticks between the deciding blow and the outcome |
/// | `wounds` | a lasting cue has a stack for each point of health that a body lacks of this |
/// | `work` | what each tick claims to cost |
///
/// | fault | meaning |
/// |---|---|
/// | `flip` | flips a bit of player 2's health in that frame |
/// | `flip_start` | the same before frame 0 |
/// | `spoil` | sets player 2's health to what `decode` refuses, in that frame |
/// | `unsaved` | from that frame on, a field that is not saved affects play |
/// | `first_run` | that frame is wrong the first time that it runs |
/// | `concede` | there is an outcome after that frame, with no trace in the state |
pub(crate) fn content(rules: &str, faults: &str) -> Content {
    Content::new().with_file("rules.csv", rules).with_file("faults.csv", faults)
}

/// Two bots with the usual rules.
pub(crate) fn table() -> Table<Brawl> {
    Table::new(&content("", ""))
}

/// That many machines with a bot each, for a match of that many frames.
pub(crate) fn party(machines: usize, frames: u32) -> Party<Brawl> {
    Party::new(&content(&format!("players={machines}"), ""), machines).frames(frames)
}

#[derive(Clone)]
pub(crate) struct Rules(BTreeMap<String, u32>);

impl Rules {
    fn get(&self, name: &str) -> Option<u32> {
        self.0.get(name).copied()
    }
}

#[derive(Clone, Default)]
pub(crate) struct Body {
    pub(crate) health: i32,
    ready_at: u32,
    burning_until: u32,
}
hitstop_core::fields!(Body { health, ready_at, burning_until });

#[derive(Clone, Default)]
pub(crate) struct State {
    pub(crate) tick: u32,
    rng: Rng,
    pub(crate) bodies: Vec<Body>,
    ballast: Vec<u64>,
}

pub(crate) struct Brawl {
    pub(crate) state: State,
    pub(crate) setup: Setup,
    rules: Rules,
    tags: [Tag; TAGS.len()],
    events: Vec<String>,
    cues: Vec<Cue>,
    steps: u32,
    furthest_tick: u32,
}

impl Brawl {
    pub(crate) fn tag(&self, name: &str) -> Tag {
        self.tags[TAGS.iter().position(|&it| it == name).unwrap()]
    }

    fn cue(&self, name: &str, slot: usize) -> Cue {
        Cue::new(self.tag(name), self.state.tick, ActorId::from_serial(slot as u32 + 1))
    }

    fn strike(&mut self, slot: usize, inputs: &[u16]) {
        let (tick, target) = (self.state.tick, (slot + 1) % inputs.len());
        if inputs[slot] & STRIKE == 0 || inputs[target] & GUARD != 0 {
            return;
        }
        if tick < self.state.bodies[slot].ready_at {
            return;
        }
        let damage = 3 + self.state.rng.below(8) as i32;
        self.state.bodies[slot].ready_at = tick + RECOVERY_TICKS;
        self.state.bodies[target].health -= damage;
        self.events.push(format!("{slot} hits for {damage}"));
        let mut spark = self.cue("Spark", target);
        spark.magnitude = Num::whole(damage);
        self.cues.extend(vec![spark; 1 + usize::from(damage > 8)]);
        if damage % 3 == 0 {
            self.ignite(target, 2 * damage as u32);
        }
    }

    fn ignite(&mut self, slot: usize, ticks: u32) {
        if self.state.bodies[slot].burning_until < self.state.tick.max(1) {
            self.cues.push(self.cue("Burn", slot).in_phase(CuePhase::Active));
        }
        self.state.bodies[slot].burning_until = self.state.tick + ticks;
    }

    fn plant_faults(&mut self) {
        let tick = self.state.tick;
        let is_first_run = tick >= self.furthest_tick;
        let is_now = |fault| self.rules.get(fault) == Some(tick);
        if is_now("flip") || is_first_run && is_now("first_run") {
            self.state.bodies[1].health ^= 1;
        }
        if is_now("spoil") {
            self.state.bodies[1].health = i32::MAX;
        }
        if self.rules.get("unsaved").is_some_and(|from| tick >= from) {
            self.state.rng = Rng::new(self.steps.into());
        }
        self.steps += 1;
        self.furthest_tick = self.furthest_tick.max(tick + 1);
    }

    fn is_down(&self) -> bool {
        !self.setup.endless && self.state.bodies.iter().any(|body| body.health <= 0)
    }
}

impl Simulation for Brawl {
    const NAME: &'static str = "brawl";
    type Rules = Rules;
    type Input = u16;
    type Snapshot = State;
    type Event = String;

    fn load(content: &Content) -> Result<Rules, BuildError> {
        let words = content.files().flat_map(|(_, text)| text.split_whitespace());
        let pairs = words.filter_map(|word| word.split_once('='));
        Ok(Rules(pairs.map(|(name, number)| (name.into(), number.parse().unwrap())).collect()))
    }

    fn rules_id(rules: &Rules) -> Digest {
        let values =
            ["players", "health", "tick_rate", "ballast", "outro"].map(|name| rules.get(name));
        Digest::of(format!("{values:?}").as_bytes())
    }

    fn players(rules: &Rules) -> u8 {
        rules.get("players").unwrap_or(2) as u8
    }

    fn tick_rate(rules: &Rules) -> u32 {
        rules.get("tick_rate").unwrap_or(60)
    }

    fn new(rules: &Rules, setup: &Setup) -> Result<Self, BuildError> {
        if setup.picks.iter().filter(|pick| *pick == "boss").count() > 1 {
            return Err(BuildError::new("there is only one boss"));
        }
        let body = Body { health: rules.get("health").unwrap_or(100) as i32, ..Body::default() };
        let mut rng = Rng::new(setup.seed);
        let ballast = (0..rules.get("ballast").unwrap_or(0)).map(|_| rng.next_u64()).collect();
        let mut bodies = vec![body; Self::players(rules).into()];
        bodies[1].health ^= rules.get("flip_start").unwrap_or(0) as i32;
        let tags = Tags::new(TAGS).unwrap();
        Ok(Self {
            state: State { tick: 0, rng, bodies, ballast },
            setup: setup.clone(),
            rules: rules.clone(),
            tags: TAGS.map(|name| tags.get(name).unwrap()),
            events: Vec::new(),
            cues: Vec::new(),
            steps: 0,
            furthest_tick: 0,
        })
    }

    fn step(&mut self, inputs: &[u16]) {
        self.events.clear();
        self.cues.clear();
        if !self.is_down() {
            for slot in 0..inputs.len() {
                self.strike(slot, inputs);
                if inputs[slot] & FLARE != 0 {
                    self.ignite(slot, 1);
                }
            }
            self.plant_faults();
            if self.is_down() {
                let mut knockout = self.cue("Knockout", 0);
                knockout.final_only = true;
                self.cues.push(knockout);
            }
        }
        self.state.tick += 1;
    }

    fn save(&self, snapshot: &mut State) {
        SAVED.set(SAVED.get() + 1);
        snapshot.clone_from(&self.state);
    }

    fn restore(&mut self, snapshot: &State) {
        self.state.clone_from(snapshot);
    }

    fn encode(&self, snapshot: &State, out: &mut Encoder) {
        ENCODED.set(ENCODED.get() + 1);
        out.field("tick", &snapshot.tick);
        out.field("rng", &snapshot.rng);
        out.field("ballast", &snapshot.ballast);
        for (player, body) in Player::all(Player::MAX_COUNT).zip(&snapshot.bodies) {
            out.field(player, body);
        }
    }

    fn decode(&mut self, input: &mut Decoder<'_>) -> Result<(), DecodeError> {
        let state = &mut self.state;
        (state.tick, state.rng, state.ballast) = (input.field()?, input.field()?, input.field()?);
        for body in &mut state.bodies {
            *body = input.field()?;
            input.require(body.health < i32::MAX, "the health is absurd")?;
        }
        Ok(())
    }

    fn outcome(&self) -> Option<Outcome> {
        let ready_at = self.state.bodies.iter().map(|body| body.ready_at).max()?;
        let has_passed = |outro| self.state.tick + RECOVERY_TICKS > ready_at + outro;
        self.decision().filter(|_| self.rules.get("outro").is_none_or(has_passed))
    }

    fn decision(&self) -> Option<Outcome> {
        if self.rules.get("concede").is_some_and(|frame| self.state.tick > frame) {
            return Some(Outcome::new([], "conceded"));
        }
        let players = Player::all(Player::MAX_COUNT).zip(&self.state.bodies);
        let standing = players.filter(|(_, body)| body.health > 0).map(|(player, _)| player);
        self.is_down().then(|| Outcome::new(standing, "KO"))
    }

    fn work(&self) -> u64 {
        self.rules.get("work").unwrap_or(0).into()
    }

    fn events(&self) -> &[String] {
        &self.events
    }

    fn cues(&self) -> &[Cue] {
        &self.cues
    }

    fn lasting_cues(&self, out: &mut Vec<Cue>) {
        for (slot, body) in self.state.bodies.iter().enumerate() {
            if body.burning_until >= self.state.tick.max(1) {
                out.push(self.cue("Burn", slot).in_phase(CuePhase::WhileActive));
            }
            if let Some(full) = self.rules.get("wounds") {
                let mut wounds = self.cue("Wounds", slot).in_phase(CuePhase::WhileActive);
                (wounds.stacks, wounds.updates) = (full.saturating_sub_signed(body.health), true);
                out.push(wounds);
            }
            if body.health < 30 {
                let mut danger = self.cue("Danger", slot).in_phase(CuePhase::WhileActive);
                danger.final_only = true;
                out.push(danger);
            }
        }
    }
}
