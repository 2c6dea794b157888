//! The fastest peer: `Copy` actors with 32-bit values, copied into reused buffers and hashed as
//! their bytes.

use bytemuck::{Pod, Zeroable};
use ggrs::GameStateCell;
use xxhash_rust::xxh3::xxh3_64;

use super::sync_test::{Game, WINDOW};
use super::workload::{
    ATTRIBUTES, Crowd, EFFECTS, Kind, ONE, PERMANENT_TAGS, RESTLESS, Sums, age, first_base,
};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Actor {
    base: [i32; ATTRIBUTES],
    current: [i32; ATTRIBUTES],
    tags: u64,
    effects: [Effect; EFFECTS.len()],
}

const _: () = assert!(size_of::<Actor>() == 168);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Effect {
    definition: u32,
    magnitude: i32,
    /// Until it expires, or next executes.
    remaining_ticks: u32,
}

impl Actor {
    pub(crate) fn new(number: u32) -> Self {
        let base = std::array::from_fn(|attribute| first_base(number, attribute) * ONE);
        let effects = std::array::from_fn(|index| Effect {
            definition: index as u32,
            magnitude: EFFECTS[index].magnitude,
            remaining_ticks: EFFECTS[index].ticks,
        });
        let mut actor = Self { base, current: base, tags: 0, effects };
        actor.recompute();
        (0..age(number)).for_each(|_| actor.tick(false));
        actor
    }

    #[inline]
    pub(crate) fn tick(&mut self, all_change: bool) {
        let mut changed = false;
        for effect in &mut self.effects {
            effect.remaining_ticks -= 1;
            if effect.remaining_ticks == 0 {
                let definition = &EFFECTS[effect.definition as usize];
                effect.remaining_ticks = definition.ticks;
                if definition.kind == Kind::Periodic {
                    self.base[definition.attribute] += effect.magnitude;
                }
                changed = true;
            }
        }
        if changed {
            self.recompute();
        }
        if all_change {
            self.base[RESTLESS] += ONE;
            self.current[RESTLESS] += ONE;
        }
    }

    fn recompute(&mut self) {
        let (mut sums, mut factors) = (self.base, [ONE; ATTRIBUTES]);
        self.tags = (1 << PERMANENT_TAGS) - 1;
        for effect in &self.effects {
            let definition = &EFFECTS[effect.definition as usize];
            self.tags |= 1 << PERMANENT_TAGS << effect.definition;
            match definition.kind {
                Kind::Add => sums[definition.attribute] += effect.magnitude,
                Kind::Multiply => factors[definition.attribute] += effect.magnitude - ONE,
                Kind::Periodic => {}
            }
        }
        self.current = std::array::from_fn(|attribute| {
            (i64::from(sums[attribute]) * i64::from(factors[attribute]) / i64::from(ONE)) as i32
        });
    }

    pub(crate) fn sums(&self) -> Sums {
        let held = |effect: &&Effect| EFFECTS[effect.definition as usize].kind != Kind::Periodic;
        let remaining = self.effects.iter().filter(held).map(|effect| effect.remaining_ticks);
        Sums {
            values: self.base.iter().chain(&self.current).map(|value| i64::from(value / ONE)).sum(),
            remaining_ticks: remaining.map(i64::from).sum(),
        }
    }
}

pub(super) struct Flat {
    actors: Vec<Actor>,
    saved: [Vec<Actor>; WINDOW],
    all_change: bool,
}

impl Flat {
    pub(super) fn new(crowd: Crowd) -> Self {
        let actors = (0..crowd.actors).map(Actor::new).collect();
        Self { actors, saved: Default::default(), all_change: crowd.all_change() }
    }
}

impl Game for Flat {
    type Saved = ();

    fn save(&mut self, frame: usize) -> (Option<()>, Option<u128>) {
        self.saved[frame % WINDOW].clone_from(&self.actors);
        (None, Some(xxh3_64(bytemuck::cast_slice(&self.actors)).into()))
    }

    fn load(&mut self, frame: usize, _: &GameStateCell<()>) {
        self.actors.clone_from(&self.saved[frame % WINDOW]);
    }

    fn step(&mut self) {
        self.actors.iter_mut().for_each(|actor| actor.tick(self.all_change));
    }

    fn sums(&self) -> Sums {
        self.actors.iter().map(Actor::sums).sum()
    }
}
