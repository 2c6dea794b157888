//! A match, as a [`Simulation`].

use std::str::FromStr;

use hitstop_core::view::{ActorView, EventView, Scene};
use hitstop_core::{
    ActorId, Bot, BuildError, Content, Cue, DecodeError, Decoder, Digest, Encoder, Mirror, Num,
    Outcome, Player, Rng, Setup, Simulation, Snapshot, Spawn, Tags, World, nearest,
};

use crate::boxes::HALF;
use crate::tick::{self, Buffers, Tick};
use crate::{FightEvent, Kit, RoundPhase, bot, invariants, mirror, report};

/// The content that is built in.
const FILES: [(&str, &str); 3] = [
    ("fighter.toml", include_str!("../content/fighter.toml")),
    ("briar.toml", include_str!("../content/briar.toml")),
    ("ember.toml", include_str!("../content/ember.toml")),
];

/// A match between two fighters. Player 1 starts on the left.
///
/// A [`Setup`]'s picks name characters; by default the players take them in name order. Its
/// options are the constants of this type.
#[derive(Debug)]
pub struct Fighter {
    pub(crate) kit: Kit,
    pub(crate) seats: Seats,
    pub(crate) world: World,
    buffers: Buffers,
}

/// What the setup decides. Each pair is by slot.
#[derive(Debug)]
pub(crate) struct Seats {
    pub(crate) characters: [usize; 2],
    pub(crate) actors: [ActorId; 2],
    /// The slots in the order in which their actors spawned, which is drawn by lot.
    pub(crate) order: [usize; 2],
    /// How far from the middle a body's centre can be. It is the same for both, so that the
    /// narrower cannot get behind the wider in a corner.
    pub(crate) wall: Num,
    pub(crate) start_distance: Num,
    /// The slot that starts each round with its back to the wall.
    pub(crate) corner: Option<usize>,
    pub(crate) round_ticks: Option<u32>,
    pub(crate) endless: bool,
    pub(crate) training: bool,
}

impl Fighter {
    /// The option that, when `true`, does away with the timer and KOs, and refills health and meter.
    pub const TRAINING: &str = "training";
    /// The option that replaces `start_distance`. Bodies that would overlap start touching.
    pub const DISTANCE: &str = "distance";
    /// The option that, when `true`, gives each player the other's random stream.
    pub const SWAP_STREAMS: &str = "swap_streams";
    /// The option that, when `false`, skips the first round's intro.
    pub const INTRO: &str = "intro";
    /// The option that, when `false`, does away with the timer.
    pub const TIMER: &str = "timer";
    /// The option that names the player, `1` or `2`, who starts with their back to the wall.
    pub const CORNER: &str = "corner";
    /// The option that gives each player's starting meter, as in `100,0`.
    pub const METER: &str = "meter";

    /// The rules.
    pub fn kit(&self) -> &Kit {
        &self.kit
    }

    /// The ability system, which holds all of the state. [`World::player`] says whom an actor, such
    /// as a cue's target, stands for.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The ability system, for a tool that sets a situation up. A match that is changed through
    /// it no longer follows from its inputs, so it cannot be recorded or played over a network.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// Skips the first round's intro.
    pub(crate) fn start_at_once(&mut self) {
        self.world.world_data_mut(self.kit.0.round).enter(RoundPhase::Fight);
    }

    pub(crate) fn begin_tick(&mut self) {
        self.buffers.clear();
        tick::begin(&self.kit.0, &self.seats, &mut self.world);
    }

    pub(crate) fn finish_tick(&mut self, inputs: [u16; 2]) {
        self.change(|tick| tick.finish(inputs));
    }

    fn change(&mut self, body: impl FnOnce(&mut Tick<'_>)) {
        let mut tick = Tick::new(&self.kit.0, &self.seats, &mut self.world, &mut self.buffers);
        body(&mut tick);
        tick.commit();
    }
}

impl Seats {
    fn new(kit: &Kit, setup: &Setup) -> Result<Self, BuildError> {
        let known = [
            Fighter::TRAINING,
            Fighter::DISTANCE,
            Fighter::SWAP_STREAMS,
            Fighter::INTRO,
            Fighter::TIMER,
            Fighter::CORNER,
            Fighter::METER,
        ];
        if let Some(name) = setup.options.keys().find(|name| !known.contains(&name.as_str())) {
            return Err(unknown("option", name, &known));
        }
        if setup.picks.len() > 2 {
            return Err(BuildError::new(format!("{} picks for two players", setup.picks.len())));
        }
        let settings = kit.settings();
        let characters = [pick(kit, setup, 0)?, pick(kit, setup, 1)?];
        let [first, second] = characters.map(|place| kit.characters()[place].half_width);
        let training = option(setup, Fighter::TRAINING, "true or false")?.unwrap_or(false);
        let swapped = option(setup, Fighter::SWAP_STREAMS, "true or false")?.unwrap_or(false);
        let distance = option(setup, Fighter::DISTANCE, "a number")?;
        let most = settings.max_distance;
        if distance.is_some_and(|distance: Num| distance.is_negative() || distance > most) {
            return Err(BuildError::new(format!("the distance must be from 0 to {most}")));
        }
        let timed = option(setup, Fighter::TIMER, "true or false")?.unwrap_or(true);
        let corner = option(setup, Fighter::CORNER, "1 or 2")?.map(|Slot(slot)| slot);
        let round_ticks = u32::from(settings.round_seconds) * kit.rules().tick_rate();
        Ok(Self {
            characters,
            actors: [ActorId::default(); 2],
            order: if Rng::new(setup.seed).chance(1, 2) == swapped { [0, 1] } else { [1, 0] },
            wall: settings.stage_width * HALF - first.max(second),
            start_distance: distance.unwrap_or(settings.start_distance),
            corner,
            round_ticks: (round_ticks > 0 && timed && !training).then_some(round_ticks),
            endless: setup.endless,
            training,
        })
    }
}

/// A player's number in an option.
struct Slot(usize);

impl FromStr for Slot {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        ["1", "2"].iter().position(|&number| number == text).map(Self).ok_or(())
    }
}

/// A number for each player in an option.
struct Pair([Num; 2]);

impl FromStr for Pair {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let (first, second) = text.split_once(',').ok_or(())?;
        Ok(Self([first.parse().map_err(drop)?, second.parse().map_err(drop)?]))
    }
}

/// The place of a slot's character.
pub(crate) fn pick(kit: &Kit, setup: &Setup, slot: u8) -> Result<usize, BuildError> {
    let names: Vec<_> = kit.characters().iter().map(|character| character.name()).collect();
    let Some(name) = setup.pick(Player::from_index(slot)) else {
        return Ok(usize::from(slot) % names.len());
    };
    let place = names.iter().position(|known| known.eq_ignore_ascii_case(name));
    place.ok_or_else(|| unknown("character", name, &names))
}

fn option<T: FromStr>(setup: &Setup, name: &str, expected: &str) -> Result<Option<T>, BuildError> {
    let wrong =
        |text: &str| format!("the option `{name}` is {expected}, not `{}`", text.escape_debug());
    let parse = |text: &String| text.parse().map_err(|_| BuildError::new(wrong(text)));
    setup.options.get(name).map(parse).transpose()
}

fn unknown(what: &str, name: &str, known: &[&str]) -> BuildError {
    let remedy = match nearest(name, known.iter().copied()) {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("choose from {}", known.join(", ")),
    };
    BuildError::new(format!("unknown {what} `{}`; {remedy}", name.escape_debug()))
}

impl Simulation for Fighter {
    const NAME: &'static str = "fighter";
    type Rules = Kit;
    /// The bits of [`input`](crate::input).
    type Input = u16;
    type Snapshot = Snapshot;
    type Event = FightEvent;

    fn load(content: &Content) -> Result<Kit, BuildError> {
        Ok(hitstop_content::load::<Self>(content)?)
    }

    fn rules_id(kit: &Kit) -> Digest {
        kit.rules().id()
    }

    fn players(_: &Kit) -> u8 {
        2
    }

    fn new(kit: &Kit, setup: &Setup) -> Result<Self, BuildError> {
        let mut seats = Seats::new(kit, setup)?;
        let mut world = World::new(kit.rules(), setup.seed);
        for side in seats.order {
            let template = kit.characters()[seats.characters[side]].template;
            let spawn = Spawn::new(template).with_player(Player::from_index(side as u8));
            seats.actors[side] = (world.spawn(spawn))
                .ok_or_else(|| BuildError::new("`[game.capacity] actors` must be at least 2"))?;
        }
        if let Some(Pair(meter)) = option(setup, Fighter::METER, "two numbers, as in `100,0`")? {
            for side in seats.order {
                world.set_base(seats.actors[side], kit.0.ids.meter, meter[side]);
            }
        }
        let mut game = Self { kit: kit.clone(), seats, world, buffers: Buffers::new() };
        game.change(|tick| tick.set_up_round());
        if option(setup, Fighter::INTRO, "true or false")? == Some(false) {
            game.start_at_once();
        }
        Ok(game)
    }

    fn step(&mut self, inputs: &[u16]) {
        self.begin_tick();
        self.finish_tick([0, 1].map(|side| inputs.get(side).copied().unwrap_or(0)));
    }

    fn save(&self, snapshot: &mut Snapshot) {
        self.world.save(snapshot);
    }

    fn restore(&mut self, snapshot: &Snapshot) {
        self.world.restore(snapshot);
        self.buffers.clear();
    }

    fn encode(&self, snapshot: &Snapshot, out: &mut Encoder) {
        self.world.encode(snapshot, out);
    }

    fn decode(&mut self, input: &mut Decoder<'_>) -> Result<(), DecodeError> {
        self.buffers.clear();
        self.world.decode(input)?;
        invariants::check_state(self).map_err(|cause| input.error(cause))
    }

    fn outcome(&self) -> Option<Outcome> {
        let is_over = self.world.world_data(self.kit.0.round).phase() == RoundPhase::Over;
        is_over.then(|| self.decision()).flatten()
    }

    fn decision(&self) -> Option<Outcome> {
        let state = self.world.world_data(self.kit.0.round);
        let wins = |player| self.body(player).rounds_won();
        let has_match = |player| wins(player) >= u32::from(self.kit.settings().rounds);
        let is_decided = match state.phase() {
            RoundPhase::Outro => !self.seats.endless && Player::all(2).any(has_match),
            phase => phase == RoundPhase::Over,
        };
        is_decided.then(|| {
            let winner =
                Player::all(2).find(|&one| Player::all(2).any(|two| wins(one) > wins(two)));
            let reason = match (state.timed_out != 0, self.round().winner) {
                (true, _) => "time-out",
                (false, Some(_)) => "KO",
                (false, None) => "double KO",
            };
            Outcome::new(winner, reason)
        })
    }

    fn events(&self) -> &[FightEvent] {
        &self.buffers.events
    }

    fn cues(&self) -> &[Cue] {
        self.world.cues()
    }

    fn lasting_cues(&self, out: &mut Vec<Cue>) {
        self.world.lasting_cues(out);
    }

    fn tags(&self) -> Option<&Tags> {
        Some(self.kit.rules().tags())
    }

    fn default_content() -> Content {
        FILES.into_iter().fold(Content::new(), |all, (name, text)| all.with_file(name, text))
    }

    fn tick_rate(kit: &Kit) -> u32 {
        kit.rules().tick_rate()
    }

    fn behaviour(kit: &Kit) -> Option<hitstop_core::Behaviour> {
        Some(kit.rules().behaviour())
    }

    fn work(&self) -> u64 {
        self.world.work()
    }

    fn bot(&self, player: Player, seed: u64) -> Option<Box<dyn Bot<Self>>> {
        Some(Box::new(bot::Sparrer::new(self, player, seed)))
    }

    fn choices(kit: &Kit) -> Vec<String> {
        kit.characters().iter().map(|character| character.name().to_owned()).collect()
    }

    fn check_invariants(&self) -> Result<(), String> {
        self.world.check_invariants()?;
        invariants::check_state(self)?;
        invariants::check_spacing(self)
    }

    fn mirror() -> Option<Box<dyn Mirror<Self>>> {
        Some(Box::new(mirror::Reflection))
    }

    fn features(kit: &Kit) -> Vec<String> {
        kit.rules().features()
    }

    fn describe(&self, event: &FightEvent) -> EventView {
        report::describe(self, event)
    }

    fn describe_input(&self, input: u16) -> String {
        report::describe_input(&self.kit, input)
    }

    fn scene(&self) -> Option<Scene> {
        Some(report::scene(self))
    }

    fn actors(&self) -> Vec<ActorView> {
        Player::all(2).filter_map(|player| report::actor(self, player)).collect()
    }
}
