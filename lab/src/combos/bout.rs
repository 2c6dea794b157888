//! One attacker's inputs against a defender who does their best to get out.

use hitstop_core::{
    AbilityId, BuildError, Event, Num, Player, Setup, Simulation, SimulationExt, Snapshot,
};
use hitstop_fighter::{Body, Character, FightEvent, Fighter, Kit, RoundPhase, input};

use super::Place;
use super::defence::{Defence, Habit};
use super::repertoire::Repertoire;

pub(super) const ATTACKER: Player = Player::from_index(0);
pub(super) const DEFENDER: Player = Player::from_index(1);

/// Who fights whom, where, and with what.
pub(super) struct Venue {
    pub kit: Kit,
    pub setup: Setup,
    pub place: Place,
    /// Each player's meter at the start.
    pub meter: [Num; 2],
    pub may_spend: bool,
    pub repertoire: Repertoire,
    defence: Defence,
    /// The attacker's place among the kit's characters.
    attacker: usize,
}

impl Venue {
    /// First with an empty meter, and then with a full one if the attacker has any.
    pub(super) fn with_and_without_meter(
        kit: &Kit,
        picks: [&str; 2],
        place: Place,
    ) -> Result<Vec<Self>, BuildError> {
        let options =
            [(Fighter::DISTANCE, "0"), (Fighter::INTRO, "false"), (Fighter::TIMER, "false")];
        let corner = (place == Place::Corner).then_some((Fighter::CORNER, "2"));
        let setup = (options.into_iter().chain(corner))
            .fold(Setup::new(0), |setup, (name, value)| setup.with_option(name, value));
        let game = Fighter::new(kit, &setup.clone().with_picks(picks))?;
        let [attacker, defender] = [ATTACKER, DEFENDER].map(|player| game.body(player));
        let names = [attacker, defender].map(|body| body.character().name());
        let venue = |meter: Num| Self {
            kit: kit.clone(),
            setup: (setup.clone().with_picks(names))
                .with_option(Fighter::METER, format!("{meter},{}", defender.meter())),
            place,
            meter: [meter, defender.meter()],
            may_spend: meter > Num::ZERO,
            repertoire: Repertoire::new(kit, attacker.character()),
            defence: Defence::new(defender.character()),
            attacker: kit.characters().iter().take_while(|it| it.name() != names[0]).count(),
        };
        let full = Some(attacker.max_meter()).filter(|&full| full > Num::ZERO);
        Ok([Num::ZERO].into_iter().chain(full).map(venue).collect())
    }

    pub(super) fn character(&self) -> &Character {
        &self.kit.characters()[self.attacker]
    }

    /// Every other way in which the defender may time and choose its recoveries.
    pub(super) fn other_habits(&self) -> impl Iterator<Item = Habit> {
        self.defence.other_habits()
    }
}

/// How a combo stands. All but `ticks` and `is_over` are as of its last hit.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Score {
    pub ticks: u32,
    /// The ticks up to and with the last hit.
    pub length: u32,
    pub hits: u32,
    pub starter: AbilityId,
    pub last_move: AbilityId,
    /// The health and shield that the defender has lost, by whatever means.
    pub damage: Num,
    pub spent: Num,
    /// Whether the defender has got out, or is knocked out.
    pub is_over: bool,
    pub is_knockout: bool,
}

/// A bout at one moment.
#[derive(Default)]
pub(super) struct Moment {
    snapshot: Snapshot,
    score: Score,
    spent: Num,
}

pub(super) struct Bout<'a> {
    pub venue: &'a Venue,
    game: Fighter,
    habit: Habit,
    /// The defender's health and shield at the start.
    whole: Num,
    score: Score,
    /// The meter spent so far, which the score learns of at the next hit.
    spent: Num,
    /// The last tick's inputs, each with 6 towards the other.
    pressed: [u16; 2],
    /// Every tick that was played, in every line.
    work: u64,
}

impl<'a> Bout<'a> {
    pub(super) fn new(venue: &'a Venue) -> Self {
        Self::against(venue, Habit::default())
    }

    pub(super) fn against(venue: &'a Venue, habit: Habit) -> Self {
        let game = Fighter::new(&venue.kit, &venue.setup).expect("the venue has started a match");
        let whole = stamina(game.body(DEFENDER));
        let (score, spent) = (Score::default(), Num::ZERO);
        Self { venue, game, habit, whole, score, spent, pressed: [0; 2], work: 0 }
    }

    /// Plays a tick, where 6 is towards the defender, and says whether the combo gained a hit.
    pub(super) fn step(&mut self, attack: u16) -> bool {
        let [attacker, defender] = [ATTACKER, DEFENDER].map(|player| self.game.body(player));
        let (meter, combo) = (attacker.meter(), defender.combo());
        let defence = match self.score.hits {
            0 => 0,
            _ => self.venue.defence.input(defender, self.habit, self.score.ticks),
        };
        self.pressed = [attack, defence];
        self.game.step(&[on_screen(attack, attacker), on_screen(defence, defender)]);
        self.work += 1;
        self.score.ticks += 1;
        self.spent += (meter - self.game.body(ATTACKER).meter()).max(Num::ZERO);
        self.judge(combo)
    }

    /// Plays inputs for as long as the combo lasts, and says whether it gained a hit.
    pub(super) fn play(&mut self, inputs: &[u16]) -> bool {
        let mut has_hit = false;
        for &input in inputs {
            has_hit |= !self.score.is_over && self.step(input);
        }
        has_hit
    }

    /// The game's own combo counter is the referee.
    fn judge(&mut self, combo_before: u32) -> bool {
        let (defender, score) = (self.game.body(DEFENDER), &mut self.score);
        let (first, last, count) = landed(&self.game)
            .fold((None, None, 0), |(first, _, count), it| {
                (first.or(Some(it)), Some(it), count + 1)
            });
        let is_dropped = score.hits > 0
            && if count > 0 { defender.combo() <= combo_before } else { defender.combo() == 0 };
        if is_dropped || (self.spent > Num::ZERO && !self.venue.may_spend) {
            score.is_over = true;
            return false;
        }
        score.is_knockout = defender.health() <= Num::ZERO;
        score.is_over = score.is_knockout || self.game.round().phase != RoundPhase::Fight;
        let Some((first, last)) = first.zip(last) else { return false };
        if score.hits == 0 {
            score.starter = first;
        }
        (score.hits, score.length, score.last_move) = (score.hits + count, score.ticks, last);
        (score.damage, score.spent) =
            ((self.whole - stamina(defender)).settle(), self.spent.settle());
        true
    }

    /// Whether the attacker's side started this ability in the last tick.
    pub(super) fn has_started(&self, wanted: AbilityId) -> bool {
        let is_own = |actor| self.game.body_of(actor).is_some_and(|it| it.player() == ATTACKER);
        self.game.events().iter().any(|event| {
            matches!(*event, FightEvent::World(Event::AbilityStarted { actor, ability, .. })
                if ability == wanted && is_own(actor))
        })
    }

    pub(super) fn save(&self, moment: &mut Moment) {
        self.game.save(&mut moment.snapshot);
        (moment.score, moment.spent) = (self.score, self.spent);
    }

    pub(super) fn moment(&self) -> Moment {
        Moment { snapshot: self.game.snapshot(), score: self.score, spent: self.spent }
    }

    pub(super) fn restore(&mut self, moment: &Moment) {
        self.game.restore(&moment.snapshot);
        (self.score, self.spent) = (moment.score, moment.spent);
    }

    pub(super) fn game(&self) -> &Fighter {
        &self.game
    }

    pub(super) fn game_mut(&mut self) -> &mut Fighter {
        &mut self.game
    }

    pub(super) fn score(&self) -> Score {
        self.score
    }

    pub(super) fn pressed(&self) -> [u16; 2] {
        self.pressed
    }

    pub(super) fn work(&self) -> u64 {
        self.work
    }
}

/// The moves with which the attacker hit in the last tick.
pub(super) fn landed(game: &Fighter) -> impl Iterator<Item = AbilityId> {
    game.events().iter().filter_map(|event| match *event {
        FightEvent::Contact { attacker: ATTACKER, ability, impact, .. } if impact.lands() => {
            Some(ability)
        }
        _ => None,
    })
}

/// Turns an input whose 6 is towards the opponent into one whose 6 is right.
pub(super) fn on_screen(bits: u16, body: Body<'_>) -> u16 {
    if body.opponent_is_left() { input::mirror(bits) } else { bits }
}

fn stamina(body: Body<'_>) -> Num {
    body.health().max(Num::ZERO) + body.shield()
}
