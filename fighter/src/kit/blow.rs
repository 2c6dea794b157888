//! What a hit does: its plain keys, and the formulas and reactions that change them.

use hitstop_core::def::Formula;
use hitstop_core::{EffectId, Expression, Num, Rules, Vec2};

use crate::bodies::{MAX_LENGTH, bounded};
use crate::def::{self, Area, Guard, Response, Velocity};

/// The actors of a hit's formulas: the defender, and the attacker under both of its usual names.
pub(super) const ACTORS: [&str; 3] = ["target", "source", "self"];
pub(super) const MAX_TICKS: u16 = 3600;

/// The keys of one hit, as they stand for one contact. [`def::Move`] says what each means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Blow {
    /// What comes of the contact, if that is not left to the defender's guard and armour.
    pub impact: Option<Response>,
    /// The damage of a hit, before scaling.
    pub damage: Num,
    /// The damage when it is blocked.
    pub chip: Num,
    /// The ticks of stun on hit.
    pub hitstun: u16,
    /// The ticks of stun on block.
    pub blockstun: u16,
    /// The ticks for which contact freezes both sides.
    pub hitstop: u16,
    /// How it is blocked.
    pub guard: Guard,
    /// The speed at which it pushes the defender away.
    pub pushback: Num,
    /// The velocity with which it sends the defender flying; none if `y` is 0.
    pub launch: Vec2,
    /// Whether it knocks the defender down.
    pub knockdown: bool,
    /// The velocity off a wall; none if it is 0.
    pub wall_bounce: Vec2,
    /// The velocity off the floor; none unless `y` is above 0.
    pub ground_bounce: Vec2,
    /// Whether it can hit a body that is down.
    pub otg: bool,
    /// The ticks after which a launched defender can recover.
    pub air_recovery: Option<u16>,
    /// For how many ticks the defender stays down.
    pub down_time: Option<u16>,
    /// The meter that it gives.
    pub meter_gain: Num,
    /// Places in the kit's lists of effects.
    pub(crate) on_hit: usize,
    pub(crate) on_block: usize,
}

/// One hit, with everything that it takes from its move filled in.
#[derive(Debug)]
pub(crate) struct Hit {
    pub(crate) frames: [u16; 2],
    pub(crate) area: Area,
    /// Its keys, but for those in `formulas`.
    pub(crate) blow: Blow,
    pub(crate) formulas: Reaction,
    pub(crate) reactions: Vec<Reaction>,
}

/// Changes to a hit's keys.
#[derive(Debug, Default)]
pub(crate) struct Reaction {
    pub(crate) when: Option<Expression>,
    changes: Vec<Change>,
}

#[derive(Debug)]
enum Change {
    Number(&'static Key, Num),
    Formula(&'static Key, Expression),
    Impact(Response),
    Guard(Guard),
    Knockdown(bool),
    Otg(bool),
    OnHit(usize),
    OnBlock(usize),
}

/// One of a hit's numbers.
#[derive(Debug)]
struct Key {
    name: &'static str,
    listed: fn(&def::Reaction) -> Option<Listed<'_>>,
    get: fn(&Blow) -> Num,
    set: fn(&mut Blow, Num),
}

/// A number as a table has it: its plain value, and any formula in place of that.
type Listed<'a> = (Num, Option<&'a Formula>);

macro_rules! keys {
    (amounts $($amount:ident)*; ticks $($ticks:ident)*; optional $($optional:ident)*;
        velocities $($velocity:ident . $part:ident)*;) => {
        &[
            $(keys!(@key $amount, |blow| blow.$amount, |blow, value| blow.$amount = amount(value)),)*
            $(keys!(@key $ticks, |blow| u32::from(blow.$ticks).into(),
                |blow, value| blow.$ticks = ticks(value)),)*
            $(keys!(@key $optional, |blow| u32::from(blow.$optional.unwrap_or(0)).into(),
                |blow, value| blow.$optional = Some(ticks(value))),)*
            $(Key {
                name: concat!(stringify!($velocity), ".", stringify!($part)),
                listed: |from| {
                    let part = |own: &Velocity| own.$part;
                    from.$velocity.as_ref().map(|own| (part(own), own.formula(stringify!($part))))
                },
                get: |blow| blow.$velocity.$part,
                set: |blow, value| blow.$velocity.$part = value.clamp(-MAX_LENGTH, MAX_LENGTH),
            },)*
        ]
    };
    (@key $key:ident, $get:expr, $set:expr) => {
        Key {
            name: stringify!($key),
            listed: |from| match (from.$key, from.formula(stringify!($key))) {
                (None, None) => None,
                (plain, formula) => Some((plain.map_or(Num::ZERO, Plain::number), formula)),
            },
            get: $get,
            set: $set,
        }
    };
}

const KEYS: &[Key] = keys! {
    amounts damage chip pushback meter_gain;
    ticks hitstun blockstun hitstop;
    optional air_recovery down_time;
    velocities launch.x launch.y wall_bounce.x wall_bounce.y ground_bounce.x ground_bounce.y;
};

trait Plain {
    fn number(self) -> Num;
}

impl Plain for Num {
    fn number(self) -> Num {
        self
    }
}

impl Plain for u16 {
    fn number(self) -> Num {
        u32::from(self).into()
    }
}

fn amount(value: Num) -> Num {
    value.clamp(Num::ZERO, MAX_LENGTH)
}

fn ticks(value: Num) -> u16 {
    value.to_i32().clamp(0, MAX_TICKS.into()) as u16
}

/// Each formula among a hit's keys, with the key's name, in which a dot leads into a table.
pub(super) fn formulas(of: &def::Reaction) -> impl Iterator<Item = (&'static str, &Formula)> {
    let numbers = KEYS.iter().filter_map(|key| Some((key.name, (key.listed)(of)?.1?)));
    of.when.iter().map(|when| ("when", when)).chain(numbers)
}

impl Blow {
    /// The same with every number in its range, after the game's code has had it.
    pub(crate) fn bounded(self) -> Self {
        let [damage, chip, pushback, meter_gain] =
            [self.damage, self.chip, self.pushback, self.meter_gain].map(amount);
        let [launch, wall_bounce, ground_bounce] =
            [self.launch, self.wall_bounce, self.ground_bounce].map(bounded);
        let hitstop = self.hitstop.min(MAX_TICKS);
        Self {
            damage,
            chip,
            pushback,
            meter_gain,
            launch,
            wall_bounce,
            ground_bounce,
            hitstop,
            ..self
        }
    }
}

impl Reaction {
    /// `None` if a formula has an error. Its lists of effects are added to `lists`.
    pub(super) fn new(
        rules: &Rules,
        from: &def::Reaction,
        lists: &mut Vec<Vec<EffectId>>,
    ) -> Option<Self> {
        let expression = |formula: &Formula| rules.expression(formula.text(), &ACTORS).ok();
        let mut changes = Vec::new();
        for key in KEYS {
            match (key.listed)(from) {
                Some((_, Some(formula))) => {
                    changes.push(Change::Formula(key, expression(formula)?))
                }
                Some((plain, None)) => changes.push(Change::Number(key, plain)),
                None => {}
            }
        }
        let mut list = |names: &Vec<String>| {
            lists.push(names.iter().filter_map(|name| rules.effect(name)).collect());
            lists.len() - 1
        };
        let others = [
            from.impact.map(Change::Impact),
            from.guard.map(Change::Guard),
            from.knockdown.map(Change::Knockdown),
            from.otg.map(Change::Otg),
            from.on_hit.as_ref().map(&mut list).map(Change::OnHit),
            from.on_block.as_ref().map(&mut list).map(Change::OnBlock),
        ];
        changes.extend(others.into_iter().flatten());
        let when = from.when.as_ref().map_or(Some(None), |when| expression(when).map(Some))?;
        Some(Self { when, changes })
    }

    /// Takes out the plain changes, and gives what they make.
    pub(super) fn split_off_plain(&mut self) -> Blow {
        let mut blow = Blow::default();
        self.apply(&mut blow, |_, listed| listed);
        self.changes.retain(|change| matches!(change, Change::Formula(..)));
        blow
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }

    /// `read` gives a formula's value, given the value that its key has so far.
    pub(crate) fn apply(&self, blow: &mut Blow, mut read: impl FnMut(&Expression, Num) -> Num) {
        for change in &self.changes {
            match *change {
                Change::Number(key, value) => (key.set)(blow, value),
                Change::Formula(key, ref formula) => {
                    let value = read(formula, (key.get)(blow));
                    (key.set)(blow, value);
                }
                Change::Impact(impact) => blow.impact = Some(impact),
                Change::Guard(guard) => blow.guard = guard,
                Change::Knockdown(knockdown) => blow.knockdown = knockdown,
                Change::Otg(otg) => blow.otg = otg,
                Change::OnHit(list) => blow.on_hit = list,
                Change::OnBlock(list) => blow.on_block = list,
            }
        }
    }
}

impl def::Move {
    /// The keys of one of its hits, with those that the hit leaves out filled in.
    pub(super) fn keys_of(&self, hit: &def::Hit) -> def::Reaction {
        let mut keys = hit.hit_keys();
        keys.inherit(&self.hit_keys());
        keys
    }
}

impl def::Character {
    /// Every table of a hit's keys that it has.
    pub(super) fn all_hit_keys(&self) -> impl Iterator<Item = def::Reaction> {
        let of_moves = self.r#move.values().flat_map(|own| {
            let reactions = own.hits.iter().flat_map(|hit| hit.reactions.iter().flatten());
            let hits = own.hits.iter().map(def::Hit::hit_keys).chain([own.hit_keys()]);
            hits.chain(reactions.chain(&own.reactions).cloned())
        });
        of_moves.chain(self.reactions.iter().cloned())
    }
}
