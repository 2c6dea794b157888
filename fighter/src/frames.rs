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
    /// The move's name; for a puppet's move, `body.move`.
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
    /// An air move's advantage depends on its height, so it has none here. A character's own moves
    /// are followed by those that its input starts in its puppets, measured from where it stands.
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
                let seat = game.seats.teams[ATTACKER.index()][0];
                prepare(&mut game, seat, subject);
                all.push(measure(&mut game, character, seat, subject));
            }
            let bodies = character.spawns.iter().map(|&place| &self.0.cast[place]);
            for puppet in bodies.filter(|body| body.def.controlled && !body.def.projectile) {
                for subject in puppet.moves().iter().filter(|own| !own.commands.is_empty()) {
                    game.restore(&fresh);
                    let Some(seat) = summon(&mut game, character, puppet) else { break };
                    prepare(&mut game, seat, subject);
                    let name = format!("{}.{}", puppet.name(), subject.name());
                    all.push(FrameData { name, ..measure(&mut game, character, seat, subject) });
                }
            }
        }
        Ok(all)
    }
}

/// Has the attacker spawn a puppet, puts that in the attacker's place, and gives its seat.
fn summon(game: &mut Fighter, character: &Character, puppet: &Character) -> Option<usize> {
    let spawns = |own: &&Move| own.spawns.iter().any(|&(body, _)| body == puppet.place);
    let (spawner, owner) =
        (character.moves().iter().find(spawns)?, game.seats.teams[ATTACKER.index()][0]);
    let (at, dummy) = (game.body_at(owner).position(), game.body_at(owner).opponent().actor());
    prepare(game, owner, spawner);
    play(game, owner, spawner, Dummy::Absent)?;
    game.world.remove_tag(dummy, game.kit.0.ids.invulnerable);
    let seat = (0..game.seats.all.len()).find(|&seat| {
        game.seats.all[seat].character == puppet.place && !game.state_of(seat).is_away()
    })?;
    let body = game.world.data_mut(game.kit.0.keys.body, game.seats.all[seat].actor)?;
    (body.position, body.facing, body.toward) = (at, 1, 1);
    Some(seat)
}

/// `seat` is the body that does the move.
fn measure(game: &mut Fighter, character: &Character, seat: usize, subject: &Move) -> FrameData {
    let mut data = FrameData {
        character: character.name().into(),
        name: subject.name().into(),
        input: subject.input().into(),
        ..FrameData::default()
    };
    let mut ready = Default::default();
    game.save(&mut ready);
    let mut trial = |dummy| {
        game.restore(&ready);
        play(game, seat, subject, dummy)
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
fn prepare(game: &mut Fighter, seat: usize, subject: &Move) {
    let (kit, actor, activation) = (game.kit.clone(), game.seats.all[seat].actor, aimed(game));
    let character = &kit.0.cast[game.seats.all[seat].character];
    let possible =
        |game: &Fighter| game.world.can_activate(actor, subject.ability(), &activation).is_ok();
    if possible(game) {
        return;
    }
    let mut before = Default::default();
    game.save(&mut before);
    for power_up in character.moves().iter().filter(|other| !other.attacks()) {
        if play(game, seat, power_up, Dummy::Stands).is_some() && possible(game) {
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
    fn observe(&mut self, game: &Fighter, seat: usize, tick: u32) -> bool {
        let attacker = game.body_at(seat);
        let is_other = |body: &Body<'_>| {
            body.is_spawned() && body.player() == ATTACKER && body.actor() != attacker.actor()
        };
        let others = || game.bodies().filter(is_other);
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
            *until = if body.can_act() || body.pose.body.is_away() { *until } else { tick };
        }
        // A trap may wait for ever.
        let awaited = tick < self.busy_until[0] + SPAWN_TICKS;
        !self.busy_until.contains(&tick)
            && game.projectiles().next().is_none()
            && !(awaited && others().any(|body| body.current_move().is_some()))
    }
}

/// `None` if the move does not start, or its consequences never end.
fn play(game: &mut Fighter, seat: usize, subject: &Move, dummy: Dummy) -> Option<Trial> {
    let (kit, activation) = (game.kit.clone(), aimed(game));
    let [actor, target] = [game.body_at(seat), game.body_at(seat).opponent()].map(Body::actor);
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
            let top = game.stage().max.y - game.body_at(seat).character().def.height;
            let height = if subject.repeats() { top } else { Num::whole(100_000_000) };
            let body = game.world.data_mut(kit.0.keys.body, actor)?;
            (body.position.y, body.velocity) = (height, Vec2::ZERO);
        }
        game.begin_tick();
        if tick == 1 {
            game.world.activate(actor, subject.ability(), &activation).ok()?;
        }
        let guard = if dummy == Dummy::Blocks { guard(game, seat, subject) } else { 0 };
        game.finish_tick([0, guard]);
        if trial.observe(game, seat, tick) {
            return Some(trial);
        }
    }
    None
}

/// The dummy's input that blocks the move's next hit.
fn guard(game: &Fighter, seat: usize, subject: &Move) -> u16 {
    let body = game.state_of(seat);
    let mut hits = subject.hits.iter().enumerate();
    let next =
        hits.find(|(place, hit)| body.spent_hits >> place & 1 == 0 && body.frame <= hit.frames[1]);
    let mut others = game.bodies().filter(|body| body.is_spawned());
    let usual = others.find_map(Body::current_move).unwrap_or(subject).def.guard;
    let low = next.map_or(usual, |(_, hit)| hit.blow.guard) == Guard::Low;
    relative(if low { BACK | DOWN } else { BACK }, -body.toward)
}
