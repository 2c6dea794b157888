//! The crowd as numbers, for the hand-written peers and the check sums. `crowd.toml` says the same
//! as content.

use std::iter::Sum;

use serde::{Deserialize, Serialize};

pub(crate) const SIZES: [u32; 3] = [2, 64, 1024];
/// The size that shows how the cost of an actor grows.
pub(crate) const LARGE: u32 = 10_240;
pub(crate) const ATTRIBUTES: usize = 8;
pub(crate) const PERMANENT_TAGS: usize = 2;
/// The attribute that rises by 1 on every tick when all actors change.
pub(crate) const RESTLESS: usize = 7;
/// Every actor is younger than this at the start, in ticks.
pub(crate) const MAX_AGE: u32 = 240;
/// The peers' fixed-point 1.
pub(crate) const ONE: i32 = 256;

/// Actors, ticks, and the sums after those ticks.
const CHECK_SUMS: [(u32, u32, Sums); 3] = [
    (2, 5140, Sums { values: 4479, remaining_ticks: 678 }),
    (64, 1360, Sums { values: 145_917, remaining_ticks: 22_818 }),
    (1024, 415, Sums { values: 2_335_369, remaining_ticks: 372_318 }),
];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    /// Held, and applied again as it expires.
    Add,
    /// Likewise.
    Multiply,
    /// Infinite, and added to the base once a period.
    Periodic,
}

pub(crate) struct Definition {
    pub(crate) kind: Kind,
    pub(crate) attribute: usize,
    pub(crate) magnitude: i32,
    /// The duration, or the period.
    pub(crate) ticks: u32,
}

/// Each of these also grants a tag of its own.
pub(crate) const EFFECTS: [Definition; 8] = [
    Definition { kind: Kind::Add, attribute: 2, magnitude: 5 * ONE, ticks: 30 },
    Definition { kind: Kind::Multiply, attribute: 2, magnitude: 5 * ONE / 4, ticks: 60 },
    Definition { kind: Kind::Add, attribute: 3, magnitude: 10 * ONE, ticks: 90 },
    Definition { kind: Kind::Multiply, attribute: 4, magnitude: 3 * ONE / 2, ticks: 120 },
    Definition { kind: Kind::Add, attribute: 5, magnitude: -3 * ONE, ticks: 180 },
    Definition { kind: Kind::Multiply, attribute: 6, magnitude: 3 * ONE / 4, ticks: 240 },
    Definition { kind: Kind::Periodic, attribute: 0, magnitude: -ONE, ticks: 15 },
    Definition { kind: Kind::Periodic, attribute: 0, magnitude: 2 * ONE, ticks: 30 },
];

pub(crate) fn first_base(actor: u32, attribute: usize) -> i32 {
    100 + 10 * attribute as i32 + (actor % 7) as i32
}

/// How many ticks an actor's effects have already run at the start.
pub(crate) fn age(actor: u32) -> u32 {
    7 * actor % MAX_AGE
}

/// What the game itself does on every tick. The effects alone change 1 actor in 15.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Activity {
    Still,
    /// It moves every actor.
    Moving,
    /// It despawns one actor and spawns another.
    Churning,
    /// It raises an attribute of every actor.
    AllChange,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Crowd {
    pub(crate) actors: u32,
    pub(crate) activity: Activity,
}

impl Crowd {
    pub(crate) fn all_change(self) -> bool {
        self.activity == Activity::AllChange
    }

    /// What a variant is called when it plays this crowd.
    pub(crate) fn label(self, variant: &str) -> String {
        let suffix = match self.activity {
            Activity::Still => "",
            Activity::Moving => "_moving",
            Activity::Churning => "_churning",
            Activity::AllChange => "_all_change",
        };
        format!("{variant}{suffix}")
    }

    /// Whole rounds of the crowd's timers, so that no batch is a quiet one. A small crowd needs all
    /// of its 720-tick cycle; a large one has actors of every age.
    pub(crate) fn batch_frames(self) -> u32 {
        match self.actors {
            0..64 => 720,
            64..1024 => 120,
            _ => 15,
        }
    }

    /// The tick of the known check sums, or else enough ticks to fill the rollback window.
    pub(crate) fn check_ticks(self) -> u32 {
        CHECK_SUMS.iter().find(|check| check.0 == self.actors).map_or(30, |check| check.1)
    }

    /// The known check sums at their tick, and at any other the closed form.
    pub(crate) fn sums_after(self, ticks: u32) -> Sums {
        let known = CHECK_SUMS.iter().find(|check| (check.0, check.1) == (self.actors, ticks));
        let sums = known.map_or_else(
            || (0..self.actors).map(|actor| closed_form(actor, age(actor) + ticks)).sum(),
            |check| check.2,
        );
        let rise = match self.activity {
            Activity::Still | Activity::Churning => 0,
            Activity::Moving => 1,
            Activity::AllChange => 2,
        };
        Sums { values: sums.values + rise * i64::from(self.actors) * i64::from(ticks), ..sums }
    }
}

fn closed_form(actor: u32, age: u32) -> Sums {
    let mut sums = Sums::default();
    for attribute in 0..ATTRIBUTES {
        let (mut base, mut add, mut multiply) = (first_base(actor, attribute) * ONE, 0, ONE);
        for effect in EFFECTS.iter().filter(|effect| effect.attribute == attribute) {
            match effect.kind {
                Kind::Add => add = effect.magnitude,
                Kind::Multiply => multiply = effect.magnitude,
                Kind::Periodic => base += effect.magnitude * (age / effect.ticks) as i32,
            }
        }
        sums.values += i64::from(base / ONE + (base + add) * multiply / ONE / ONE);
    }
    let held = EFFECTS.iter().filter(|effect| effect.kind != Kind::Periodic);
    sums.remaining_ticks = held.map(|effect| i64::from(effect.ticks - age % effect.ticks)).sum();
    sums
}

/// The check sums.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Sums {
    /// Of every attribute's floored base and floored current value, and of every coordinate.
    pub(crate) values: i64,
    /// Of the held effects.
    pub(crate) remaining_ticks: i64,
}

impl Sum for Sums {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |total, part| Self {
            values: total.values + part.values,
            remaining_ticks: total.remaining_ticks + part.remaining_ticks,
        })
    }
}
