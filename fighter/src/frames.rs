//! Frame data, measured by playing each move against a dummy.

use hitstop_core::{Activation, BuildError, Num, Player, Setup, Simulation, Vec2};
use serde::Serialize;

use crate::def::Guard;
use crate::input::{BACK, DOWN, relative};
use crate::{Body, Character, FightEvent, Fighter, Kit, Move};

/// Longer than the longest move with its longest stun. Past it, something never ends.
const MAX_TICKS: u32 = 30_000;
/// For how long after its owner can act a spawned body's move is still followed.
const SPAWN_TICKS: u32 = 600;
const ATTACKER: Player = Player::from_index(0);

/// What one move was measured to do, in ticks. What does not apply to it is `None`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct FrameData {
    /// The character's name.
    pub character: String,
    /// The move's name.
    #[serde(rename = "move")]
    pub name: String,
    /// Its input, in numpad notation.
    pub input: String,
    /// The first tick with an attack box or a new projectile, counting the move's first as 1.
    pub startup: Option<u32>,
    /// From that tick to the last such, both included.
    pub active: Option<u32>,
    /// The ticks after those in which its owner cannot act.
    pub recovery: Option<u32>,
    /// All the ticks in which its owner cannot act, if it touches nothing.
    pub total: Option<u32>,
    /// How many ticks sooner the attacker can act than a defender who was hit.
    pub on_hit: Option<i32>,
    /// The same, for a defender who blocked.
    pub on_block: Option<i32>,
}

impl Kit {
    /// Plays every move against a standing dummy of the same character, whose centre is `distance`
    /// away or else as near as it can be. It fails if the distance is out of range.
    ///
    /// An air move's advantage depends on its height, so it has none here.
    pub fn frame_data(&self, distance: Num) -> Result<Vec<FrameData>, BuildError> {
        let mut all = Vec::new();
        for character in self.characters() {
            let setup = (Setup::new(0).with_picks([character.name(); 2]))
                .with_option(Fighter::TRAINING, "true")
                .with_option(Fighter::INTRO, "false")
                .with_option(Fighter::DISTANCE, distance.to_string());
            let mut game = Fighter::new(self, &setup)?;
            // Training fills the meter in its first tick.
            game.step(&[]);
            let mut fresh = Default::default();
            game.save(&mut fresh);
            for subject in character.moves() {
                game.restore(&fresh);
                all.push(measure(&mut game, character, subject));
            }
        }
        Ok(all)
    }
}

fn measure(game: &mut Fighter, character: &Character, subject: &Move) -> FrameData {
    let mut data = FrameData {
        character: character.name().into(),
        name: subject.name().into(),
        input: subject.input().into(),
        ..FrameData::default()
    };
    prepare(game, character, subject);
    let mut ready = Default::default();
    game.save(&mut ready);
    let mut trial = |dummy| {
        game.restore(&ready);
        play(game, subject, dummy)
    };
    let Some(whiff) = trial(Dummy::Absent) else { return data };
    data.total = Some(whiff.busy_until[0]);
    if let Some((first, last)) = whiff.active {
        (data.startup, data.active) = (Some(first), Some(last - first + 1));
        data.recovery = Some(whiff.busy_until[0].saturating_sub(last));
    }
    if !subject.is_aerial() {
        data.on_hit = trial(Dummy::Stands).and_then(Trial::advantage);
        data.on_block =
            trial(Dummy::Blocks).filter(|trial| !trial.landed).and_then(Trial::advantage);
    }
    data
}

/// Makes a move possible, if it needs a power-up: by playing that, or else by granting it.
fn prepare(game: &mut Fighter, character: &Character, subject: &Move) {
    let (actor, activation) = (game.body(ATTACKER).actor(), aimed(game));
    let possible =
        |game: &Fighter| game.world.can_activate(actor, subject.ability(), &activation).is_ok();
    if possible(game) {
        return;
    }
    let mut before = Default::default();
    game.save(&mut before);
    for power_up in character.moves().iter().filter(|other| !other.attacks()) {
        if play(game, power_up, Dummy::Stands).is_some() && possible(game) {
            return;
        }
        game.restore(&before);
    }
    game.world.grant(actor, subject.ability(), Default::default());
}

fn aimed(game: &Fighter) -> Activation {
    Activation::new().with_target(game.body(ATTACKER).opponent().actor())
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Dummy {
    Absent,
    Stands,
    Blocks,
}

/// What was seen, in ticks from 1.
#[derive(Clone, Copy, Default)]
struct Trial {
    /// The first and the last tick of attack.
    active: Option<(u32, u32)>,
    /// The last tick in which the attacker, and the dummy, could not act.
    busy_until: [u32; 2],
    touched: bool,
    landed: bool,
}

impl Trial {
    fn advantage(self) -> Option<i32> {
        self.touched.then(|| self.busy_until[1] as i32 - self.busy_until[0] as i32)
    }

    /// Takes note of a tick, and says whether everything has come to rest.
    fn observe(&mut self, game: &Fighter, tick: u32) -> bool {
        let attacker = game.body(ATTACKER);
        let others = || game.bodies().filter(|body| body.is_spawned() && body.player() == ATTACKER);
        let launched = game.projectiles().any(|flying| flying.age_ticks == 0)
            || others().any(|body| body.pose.active_hits().next().is_some())
            || !game.buffers.spent.is_empty();
        if attacker.pose.attacks().next().is_some() || (launched && self.active.is_none()) {
            self.active = Some((self.active.map_or(tick, |(first, _)| first), tick));
        }
        for event in game.events() {
            if let FightEvent::Contact { impact, .. } = event {
                (self.touched, self.busy_until[1]) = (true, tick);
                self.landed |= impact.lands();
            }
        }
        for (until, body) in self.busy_until.iter_mut().zip([attacker, attacker.opponent()]) {
            *until = if body.can_act() { *until } else { tick };
        }
        // A trap may wait for ever.
        let awaited = tick < self.busy_until[0] + SPAWN_TICKS;
        !self.busy_until.contains(&tick)
            && game.projectiles().next().is_none()
            && !(awaited && others().any(|body| body.current_move().is_some()))
    }
}

/// `None` if the move does not start, or its consequences never end.
fn play(game: &mut Fighter, subject: &Move, dummy: Dummy) -> Option<Trial> {
    let (kit, activation) = (game.kit.clone(), aimed(game));
    let [actor, target] = [game.body(ATTACKER), game.body(ATTACKER).opponent()].map(Body::actor);
    match dummy {
        Dummy::Absent => game.world.add_tag(target, kit.0.ids.invulnerable),
        // Holding back must not also walk it out of reach.
        Dummy::Blocks => game.world.set_base(target, kit.0.ids.speed, 0),
        Dummy::Stands => {}
    }
    let mut trial = Trial::default();
    for tick in 1..=MAX_TICKS {
        // A move that may wait for the ground starts at the top of a jump. Any other never lands.
        if subject.is_aerial() && (tick == 1 || !subject.repeats()) {
            let top = game.stage().max.y - game.body(ATTACKER).character().def.height;
            let height = if subject.repeats() { top } else { Num::whole(100_000_000) };
            let body = game.world.data_mut(kit.0.keys.body, actor)?;
            (body.position.y, body.velocity) = (height, Vec2::ZERO);
        }
        game.begin_tick();
        if tick == 1 {
            game.world.activate(actor, subject.ability(), &activation).ok()?;
        }
        let guard = if dummy == Dummy::Blocks { guard(game, subject) } else { 0 };
        game.finish_tick([0, guard]);
        if trial.observe(game, tick) {
            return Some(trial);
        }
    }
    None
}

/// The dummy's input that blocks the move's next hit.
fn guard(game: &Fighter, subject: &Move) -> u16 {
    let body = game.body(ATTACKER).pose.body;
    let mut hits = subject.hits.iter().enumerate();
    let next =
        hits.find(|(place, hit)| body.spent_hits >> place & 1 == 0 && body.frame <= hit.frames[1]);
    let mut others = game.bodies().filter(|body| body.is_spawned());
    let usual = others.find_map(Body::current_move).unwrap_or(subject).def.guard;
    let low = next.map_or(usual, |(_, hit)| hit.blow.guard) == Guard::Low;
    relative(if low { BACK | DOWN } else { BACK }, -body.toward)
}
