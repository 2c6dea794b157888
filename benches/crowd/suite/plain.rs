//! The peer that most people would write: structs with `Vec`s, cloned into GGRS's cells, and hashed
//! through bincode.

use ggrs::GameStateCell;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use super::sync_test::Game;
use super::workload::{
    ATTRIBUTES, Crowd, EFFECTS, Kind, ONE, PERMANENT_TAGS, RESTLESS, Sums, age, first_base,
};

#[derive(Clone, Serialize)]
pub(super) struct Actor {
    attributes: Vec<Attribute>,
    tags: Vec<u16>,
    effects: Vec<Effect>,
}

#[derive(Clone, Copy, Serialize)]
struct Attribute {
    base: i32,
    current: i32,
}

#[derive(Clone, Copy, Serialize)]
struct Effect {
    definition: u16,
    magnitude: i32,
    /// Until it expires, or next executes.
    remaining_ticks: u32,
}

impl Actor {
    fn new(number: u32) -> Self {
        let bases = (0..ATTRIBUTES).map(|attribute| first_base(number, attribute) * ONE);
        let effects = EFFECTS.iter().zip(0..).map(|(effect, definition)| Effect {
            definition,
            magnitude: effect.magnitude,
            remaining_ticks: effect.ticks,
        });
        let mut actor = Self {
            attributes: bases.map(|base| Attribute { base, current: base }).collect(),
            tags: (0..PERMANENT_TAGS as u16).collect(),
            effects: effects.collect(),
        };
        actor.recompute();
        (0..age(number)).for_each(|_| actor.tick(false));
        actor
    }

    fn tick(&mut self, all_change: bool) {
        let mut changed = false;
        for effect in &mut self.effects {
            effect.remaining_ticks -= 1;
            if effect.remaining_ticks == 0 {
                let definition = &EFFECTS[usize::from(effect.definition)];
                effect.remaining_ticks = definition.ticks;
                if definition.kind == Kind::Periodic {
                    self.attributes[definition.attribute].base += effect.magnitude;
                }
                changed = true;
            }
        }
        if changed {
            self.recompute();
        }
        if all_change {
            self.attributes[RESTLESS].base += ONE;
            self.attributes[RESTLESS].current += ONE;
        }
    }

    fn recompute(&mut self) {
        let (mut adds, mut factors) = ([0; ATTRIBUTES], [ONE; ATTRIBUTES]);
        self.tags.truncate(PERMANENT_TAGS);
        for effect in &self.effects {
            let definition = &EFFECTS[usize::from(effect.definition)];
            self.tags.push(PERMANENT_TAGS as u16 + effect.definition);
            match definition.kind {
                Kind::Add => adds[definition.attribute] += effect.magnitude,
                Kind::Multiply => factors[definition.attribute] += effect.magnitude - ONE,
                Kind::Periodic => {}
            }
        }
        for ((attribute, add), factor) in self.attributes.iter_mut().zip(adds).zip(factors) {
            let product = i64::from(attribute.base + add) * i64::from(factor);
            attribute.current = (product / i64::from(ONE)) as i32;
        }
    }

    fn sums(&self) -> Sums {
        let held =
            |effect: &&Effect| EFFECTS[usize::from(effect.definition)].kind != Kind::Periodic;
        let remaining = self.effects.iter().filter(held).map(|effect| effect.remaining_ticks);
        Sums {
            values: self
                .attributes
                .iter()
                .map(|it| i64::from(it.base / ONE + it.current / ONE))
                .sum(),
            remaining_ticks: remaining.map(i64::from).sum(),
        }
    }
}

pub(super) struct Plain {
    actors: Vec<Actor>,
    bytes: Vec<u8>,
    all_change: bool,
}

impl Plain {
    pub(super) fn new(crowd: Crowd) -> Self {
        let actors = (0..crowd.actors).map(Actor::new).collect();
        Self { actors, bytes: Vec::new(), all_change: crowd.all_change() }
    }
}

impl Game for Plain {
    type Saved = Vec<Actor>;

    fn save(&mut self, _: usize) -> (Option<Vec<Actor>>, Option<u128>) {
        self.bytes.clear();
        bincode::serialize_into(&mut self.bytes, &self.actors).expect("actors can be serialized");
        (Some(self.actors.clone()), Some(xxh3_64(&self.bytes).into()))
    }

    fn load(&mut self, _: usize, cell: &GameStateCell<Vec<Actor>>) {
        self.actors = cell.load().expect("the frame was saved");
    }

    fn step(&mut self) {
        self.actors.iter_mut().for_each(|actor| actor.tick(self.all_change));
    }

    fn sums(&self) -> Sums {
        self.actors.iter().map(Actor::sums).sum()
    }
}
