//! What the setup decides: who is in the match, and its options.

use std::collections::BTreeSet;
use std::str::FromStr;

use hitstop_core::{
    ActorId, AttributeId, BuildError, Num, Player, Rng, Setup, Spawn, World, nearest,
};

use crate::Kit;
use crate::boxes::HALF;
use crate::kit::Compiled;
use crate::state::{Role, Surroundings};

pub(crate) const TRAINING: &str = "training";
pub(crate) const DISTANCE: &str = "distance";
pub(crate) const SWAP_STREAMS: &str = "swap_streams";
pub(crate) const INTRO: &str = "intro";
pub(crate) const TIMER: &str = "timer";
pub(crate) const CORNER: &str = "corner";
pub(crate) const METER: &str = "meter";
const OPTIONS: [&str; 7] = [TRAINING, DISTANCE, SWAP_STREAMS, INTRO, TIMER, CORNER, METER];
pub(crate) const MAX_TEAM: usize = 3;

/// Each pair is by slot.
#[derive(Debug)]
pub(crate) struct Seats {
    /// One for every body that the match can ever have, in the order of their actors: the first
    /// fighter of each side, then their partners, then what all of those can spawn. So spawning
    /// allocates nothing, and a body keeps its place and its actor.
    pub(crate) all: Vec<Seat>,
    /// The places in `all` of each player's fighters.
    pub(crate) teams: [Vec<usize>; 2],
    /// The slots in the order in which they go, which is drawn by lot.
    pub(crate) order: [usize; 2],
    /// How far from the middle a body's centre can be. It is the same for all, so that the
    /// narrower cannot get behind the wider in a corner.
    pub(crate) wall: Num,
    pub(crate) start_distance: Num,
    /// The slot that starts with its back to the wall.
    pub(crate) corner: Option<usize>,
    pub(crate) meter: Option<[Num; 2]>,
    pub(crate) round_ticks: Option<u32>,
    pub(crate) intro: bool,
    pub(crate) endless: bool,
    pub(crate) training: bool,
}

#[derive(Debug)]
pub(crate) struct Seat {
    /// Its place in the kit's cast.
    pub(crate) character: usize,
    pub(crate) actor: ActorId,
    /// The slot of the player whom it belongs to.
    pub(crate) side: usize,
    /// The seat of the fighter whom it belongs to; its own, if it is one.
    pub(crate) owner: usize,
    /// For a spawned body, the base values that it starts each life with.
    pub(crate) initial: Vec<(AttributeId, Num)>,
}

impl Seats {
    /// Reads a setup, and spawns every actor into an empty world.
    pub(crate) fn new(kit: &Kit, setup: &Setup, world: &mut World) -> Result<Self, BuildError> {
        if let Some(name) = setup.options.keys().find(|name| !OPTIONS.contains(&name.as_str())) {
            return Err(unknown("option", name, &OPTIONS));
        }
        if setup.picks.len() > 2 {
            return Err(BuildError::new(format!("{} picks for two players", setup.picks.len())));
        }
        let (settings, picks) = (kit.settings(), [team(kit, setup, 0)?, team(kit, setup, 1)?]);
        let widest = picks.iter().flatten().map(|&place| kit.characters()[place].half_width).max();
        let flag = |name| option(setup, name, "true or false", |text| text.parse::<bool>().ok());
        let training = flag(TRAINING)?.unwrap_or(false);
        let swapped = flag(SWAP_STREAMS)?.unwrap_or(false);
        let distance = option(setup, DISTANCE, "a number", |text| text.parse::<Num>().ok())?;
        let most = settings.max_distance;
        if distance.is_some_and(|distance| distance.is_negative() || distance > most) {
            return Err(BuildError::new(format!("the distance must be from 0 to {most}")));
        }
        let round_ticks = u32::from(settings.round_seconds) * kit.rules().tick_rate();
        let is_timed = flag(TIMER)?.unwrap_or(true) && round_ticks > 0 && !training;
        let mut seats = Self {
            all: Vec::new(),
            teams: Default::default(),
            order: if Rng::new(setup.seed).chance(1, 2) == swapped { [0, 1] } else { [1, 0] },
            wall: settings.stage_width * HALF - widest.unwrap_or_default(),
            start_distance: distance.unwrap_or(settings.start_distance),
            corner: option(setup, CORNER, "1 or 2", |text| {
                ["1", "2"].iter().position(|it| *it == text)
            })?,
            meter: option(setup, METER, "two numbers, such as `100,0`", pair)?,
            round_ticks: is_timed.then_some(round_ticks),
            intro: flag(INTRO)?.unwrap_or(true),
            endless: setup.endless,
            training,
        };
        seats.fill(&kit.0, &picks);
        seats.spawn(&kit.0, world)?;
        Ok(seats)
    }

    fn fill(&mut self, kit: &Compiled, picks: &[Vec<usize>; 2]) {
        let seat = |character, side, owner| Seat {
            character,
            actor: ActorId::default(),
            side,
            owner,
            initial: Vec::new(),
        };
        for (member, side) in (0..MAX_TEAM).flat_map(|member| self.order.map(|side| (member, side)))
        {
            if let Some(&character) = picks[side].get(member) {
                self.teams[side].push(self.all.len());
                self.all.push(seat(character, side, self.all.len()));
            }
        }
        for owner in 0..self.all.len() {
            let Seat { character, side, .. } = self.all[owner];
            for &body in &kit.cast[character].spawns {
                self.all.extend((0..kit.cast[body].limit()).map(|_| seat(body, side, owner)));
            }
        }
    }

    fn spawn(&mut self, kit: &Compiled, world: &mut World) -> Result<(), BuildError> {
        let count = self.all.len();
        let no_room =
            || BuildError::new(format!("`[game.capacity] actors` must be at least {count}"));
        for (place, seat) in self.all.iter_mut().enumerate() {
            let spawn = Spawn::new(kit.cast[seat.character].template);
            let player = Player::from_index(seat.side as u8);
            let spawn = if place < 2 { spawn.with_player(player) } else { spawn };
            seat.actor = world.spawn(spawn).ok_or_else(no_room)?;
            if seat.owner != place {
                let own = kit.rules.attributes().filter(|&id| world.has_attribute(seat.actor, id));
                seat.initial = own.map(|id| (id, world.base(seat.actor, id))).collect();
            }
        }
        Ok(())
    }

    /// The seat of the fighter that a player controls, given each seat's role.
    #[inline]
    pub(crate) fn point(&self, side: usize, role: impl Fn(usize) -> Option<Role>) -> usize {
        let team = &self.teams[side];
        team[1..].iter().copied().find(|&seat| role(seat) == Some(Role::Point)).unwrap_or(team[0])
    }

    /// Rebuilds what the world holds of all this, which is not in the encoding.
    pub(crate) fn refresh(&self, kit: &Compiled, world: &mut World) {
        for seat in &self.all {
            if let Some(body) = world.data_mut(kit.keys.body, seat.actor) {
                body.more.side = seat.side as u8 ^ body.more.reflected & 1;
            }
        }
        let role =
            |seat: usize| world.data(kit.keys.body, self.all[seat].actor).map(|it| it.role());
        let points = [0, 1].map(|side| self.all[self.point(side, role)].actor);
        let (wall, revives) = (self.wall, self.training.into());
        *world.world_data_mut(kit.keys.surroundings) =
            Surroundings { wall, points, revives, ..Surroundings::default() };
    }

    /// What tells a seat from the others of its character and side: 1 for the first.
    pub(crate) fn ordinal(&self, seat: usize) -> usize {
        let Seat { character, side, .. } = self.all[seat];
        self.all[..=seat].iter().filter(|it| (it.character, it.side) == (character, side)).count()
    }
}

/// The places of the characters that a slot has picked, such as `ember+briar`.
pub(crate) fn team(kit: &Kit, setup: &Setup, slot: u8) -> Result<Vec<usize>, BuildError> {
    match setup.pick(Player::from_index(slot)) {
        Some(pick) => members(kit, pick),
        None => Ok(vec![usize::from(slot) % kit.characters().len()]),
    }
}

/// Whether a pick has as many characters as `ranked_team` asks for, and none twice.
pub(crate) fn is_ranked(kit: &Kit, pick: &str) -> bool {
    members(kit, pick).is_ok_and(|places| {
        places.len() == usize::from(kit.settings().ranked_team)
            && BTreeSet::from_iter(&places).len() == places.len()
    })
}

fn members(kit: &Kit, pick: &str) -> Result<Vec<usize>, BuildError> {
    let names: Vec<_> = kit.characters().iter().map(|character| character.name()).collect();
    if pick.split('+').nth(MAX_TEAM).is_some() {
        return Err(BuildError::new(format!("a team has at most {MAX_TEAM} characters")));
    }
    let find = |name: &str| {
        let place = names.iter().position(|known| known.eq_ignore_ascii_case(name));
        place.ok_or_else(|| unknown("character", name, &names))
    };
    pick.split('+').map(find).collect()
}

fn pair(text: &str) -> Option<[Num; 2]> {
    let (first, second) = text.split_once(',')?;
    Some([Num::from_str(first.trim()).ok()?, Num::from_str(second.trim()).ok()?])
}

fn option<T>(
    setup: &Setup,
    name: &str,
    expected: &str,
    parse: impl Fn(&str) -> Option<T>,
) -> Result<Option<T>, BuildError> {
    let wrong =
        |text: &str| format!("the option `{name}` is {expected}, not `{}`", text.escape_debug());
    let parse = |text: &String| parse(text).ok_or_else(|| BuildError::new(wrong(text)));
    setup.options.get(name).map(parse).transpose()
}

fn unknown(what: &str, name: &str, known: &[&str]) -> BuildError {
    let remedy = match nearest(name, known.iter().copied()) {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("choose from {}", known.join(", ")),
    };
    BuildError::new(format!("unknown {what} `{}`; {remedy}", name.escape_debug()))
}
