//! What holds for any content. `HITSTOP_SOAK=100` tries a hundred times as many seeds.

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};

use hitstop_core::{ActorId, AttributeId, CuePhase, Event, LastingKey, Num, Rng, Tag, World};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::driver::{Driver, random_world};
use crate::play::{Play, decode, world};

fn soak() -> u32 {
    std::env::var("HITSTOP_SOAK").map_or(1, |factor| factor.parse().expect("a whole number"))
}

/// Runs `body` on each seed's content, and names the seed that fails.
fn for_seeds(count: u32, mut body: impl FnMut(World, Driver)) {
    for seed in 0..u64::from(count * soak()) {
        let run = AssertUnwindSafe(|| body(random_world(seed), Driver(Rng::new(seed))));
        assert!(catch_unwind(run).is_ok(), "with the content of seed {seed}");
    }
}

#[test]
fn values_equal_a_recomputation_and_tag_counts_their_grants_after_every_call() {
    for_seeds(40, |mut world, mut driver| {
        for _ in 0..100 {
            world.advance();
            for _ in 0..3 {
                world.check_invariants().unwrap();
                driver.call(&mut world);
            }
            world.check_invariants().unwrap();
        }
    });
}

/// What can be known of a world from its events and cues alone.
#[derive(Debug, Default, PartialEq)]
struct Hearsay {
    values: BTreeMap<(ActorId, AttributeId), Num>,
    tags: BTreeMap<(ActorId, Tag), u32>,
    running: usize,
    cues: BTreeSet<LastingKey>,
}

impl Hearsay {
    fn of(world: &World) -> Self {
        let (mut truth, mut cues) = (Self::default(), Vec::new());
        for actor in world.actors() {
            truth.values.extend(
                world.rules().attributes().map(|id| ((actor, id), world.current(actor, id))),
            );
            truth.tags.extend(world.tags(actor).map(|(tag, count)| ((actor, tag), count)));
            truth.running += world.running(actor).count();
        }
        world.lasting_cues(&mut cues);
        truth.cues.extend(cues.iter().map(|cue| cue.lasting_key()));
        truth
    }

    fn hear(&mut self, world: &World) {
        for event in world.events() {
            match *event {
                Event::AttributeChanged { actor, attribute, old, new, .. } => {
                    assert_eq!(self.values.insert((actor, attribute), new), Some(old));
                }
                Event::TagChanged { actor, tag, count: 0, .. } => {
                    _ = self.tags.remove(&(actor, tag))
                }
                Event::TagChanged { actor, tag, count, .. } => {
                    _ = self.tags.insert((actor, tag), count)
                }
                Event::AbilityStarted { .. } => self.running += 1,
                Event::AbilityEnded { .. } => self.running -= 1,
                _ => {}
            }
        }
        for cue in world.cues() {
            match cue.phase {
                CuePhase::Executed => {}
                CuePhase::Active => assert!(!self.cues.contains(&cue.lasting_key())),
                CuePhase::WhileActive => {
                    assert!(self.cues.insert(cue.lasting_key()) || cue.updates)
                }
                CuePhase::Removed => assert!(self.cues.remove(&cue.lasting_key())),
            }
        }
    }
}

#[test]
fn events_and_cues_tell_every_change_exactly_once() {
    for_seeds(40, |mut world, mut driver| {
        for _ in 0..100 {
            let (mut heard, cast) = (Hearsay::of(&world), world.actors().collect::<Vec<_>>());
            driver.tick(&mut world);
            // No event gives a new actor's first values.
            if world.actors().eq(cast) {
                heard.hear(&world);
                assert_eq!(heard, Hearsay::of(&world));
            }
        }
    });
}

#[test]
fn a_world_that_is_decoded_or_rolled_back_on_any_tick_plays_on_alike() {
    for_seeds(30, |mut world, mut driver| {
        let (mut rolled, mut astray) = (World::new(world.rules(), 0), Driver(Rng::new(99)));
        rolled.restore(&world.snapshot());
        for _ in 0..100 {
            let mut decoded = decode(world.rules(), &world.bytes()).unwrap();
            let saved = rolled.snapshot();
            astray.tick(&mut rolled);
            rolled.restore(&saved);

            let before = driver;
            driver.tick(&mut world);
            for twin in [&mut decoded, &mut rolled] {
                before.clone().tick(twin);
                assert_eq!((twin.events(), twin.cues()), (world.events(), world.cues()));
                assert_eq!((twin.bytes(), twin.work()), (world.bytes(), world.work()));
            }
        }
    });
}

fn mutate(bytes: &mut Vec<u8>, rng: &mut Rng) {
    let place = rng.below(bytes.len() as u32) as usize;
    match rng.below(8) {
        0 => _ = bytes.remove(place),
        1 => _ = bytes.splice(place..=place, [0xff, 0xff, 0xff, 0xff, 0x0f]),
        2 => bytes[place] = rng.below(256) as u8,
        3 | 4 => bytes[place] ^= 1 << rng.below(8),
        _ => bytes[place] = bytes[place].wrapping_add(rng.below(7) as u8).wrapping_sub(3),
    }
}

#[test]
fn a_damaged_encoding_is_refused_or_plays_on_without_a_panic() {
    let (mut accepted, mut refused) = (0, 0);
    for_seeds(20, |mut world, mut driver| {
        for _ in 0..100 {
            driver.tick(&mut world);
            let mut bytes = world.bytes();
            (0..=driver.0.below(2)).for_each(|_| mutate(&mut bytes, &mut driver.0));
            let Ok(mut damaged) = decode(world.rules(), &bytes) else {
                refused += 1;
                continue;
            };
            accepted += 1;
            (0..10).for_each(|_| driver.tick(&mut damaged));
            damaged.actors().for_each(|actor| _ = damaged.inspect(actor));
            damaged.lasting_cues(&mut Vec::new());
            _ = (damaged.log(), damaged.bytes(), damaged.check_invariants());
        }
    });
    assert!(accepted > 200 && refused > 200, "{accepted} accepted, {refused} refused");
}

#[test]
fn adding_and_then_removing_a_held_effect_restores_every_unbounded_value() {
    let mut proofs = 0;
    for_seeds(40, |mut world, mut driver| {
        let rules = world.rules().clone();
        let unbounded = ["Power", "Armor", "MaxHealth"].map(|name| world.attribute_id(name));
        // A bounded base may have been clamped for good, and so move what follows it.
        let read = |world: &World| -> (Vec<_>, Vec<_>) {
            let each = |ids: Vec<_>| {
                world
                    .actors()
                    .flat_map(move |actor| ids.clone().into_iter().map(move |id| (actor, id)))
            };
            let bases = each(rules.attributes().collect()).map(|(actor, id)| world.base(actor, id));
            let values = each(unbounded.into()).map(|(actor, id)| world.current(actor, id));
            (bases.collect(), values.collect())
        };
        for _ in 0..100 {
            driver.tick(&mut world);
            world.advance();
            let (before, start, target) =
                (read(&world), world.events().len(), driver.actor(&world));
            let held: Vec<_> = world.effects(target).map(|info| info.handle).collect();
            let Ok(Some(handle)) = world.apply(&driver.spec(&world), target) else { continue };
            let moved = read(&world).1 != before.1;
            world.remove(handle, None);
            let after = read(&world);
            if !held.contains(&handle) && only_held(&world.events()[start..]) && after.0 == before.0
            {
                assert_eq!(after.1, before.1);
                proofs += u32::from(moved);
            }
        }
    });
    assert!(proofs >= 20, "only {proofs} effects moved a value");
}

/// Whether one instance came and went, and set nothing else off.
fn only_held(events: &[Event]) -> bool {
    let passing = |event: &&Event| {
        matches!(
            event,
            Event::AttributeChanged { .. } | Event::TagChanged { .. } | Event::Cue { .. }
        )
    };
    let rest: Vec<_> = events.iter().filter(|event| !passing(event)).collect();
    matches!(rest[..], [Event::Applied { .. }, Event::Removed { .. }])
}

const OPS: [&str; 6] = ["add", "multiply", "divide", "compound", "add_final", "override"];

/// An op, a magnitude, a channel and a stack count.
type Held = (&'static str, f64, u8, u32);

/// The documented formula, in floats and with none of the engine's code.
fn expected(base: f64, held: &[Held], product: bool) -> f64 {
    (0..10).fold(base, |base, channel| {
        let of = |op| {
            held.iter()
                .filter(move |held| (held.0, held.2) == (op, channel))
                .map(|held| (held.1, f64::from(held.3)))
        };
        let sum = |op| of(op).map(|(m, n)| n * m).sum::<f64>();
        let power = |op| of(op).map(|(m, n)| m.powf(n)).product::<f64>();
        let factor = |op| {
            if product { power(op) } else { 1.0 + of(op).map(|(m, n)| n * (m - 1.0)).sum::<f64>() }
        };
        let divisor = if factor("divide") == 0.0 { 1.0 } else { factor("divide") };
        let value = (base + sum("add")) * factor("multiply") / divisor * power("compound")
            + sum("add_final");
        of("override").next_back().map_or(value, |(m, _)| m)
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200 * soak(),
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn held_modifiers_give_the_documented_sum_as_they_come_and_go(
        base in -100..100i32,
        held in prop::collection::vec((prop::sample::select(&OPS[..]), (2..8).prop_map(|quarters| f64::from(quarters) / 4.0), 0..3u8, 1..3u32), 1..8),
        product: bool,
    ) {
        let mut text = format!(
            "game.multiply = {:?}\nattributes.Stats.X = {base}\nactor.hero.attributes = [\"Stats\"]\n",
            if product { "product" } else { "sum" }
        );
        for (index, (op, magnitude, channel, _)) in held.iter().enumerate() {
            let modifier = format!("{{ attribute = \"X\", op = {op:?}, magnitude = {magnitude}, channel = {channel} }}");
            text += &format!("effect.e{index} = {{ duration = {}, stacking = {{}}, modifiers = [{modifier}] }}\n", index + 1);
        }
        let mut world = world(&text);
        let [hero] = world.spawn_all("hero");
        for (index, held) in held.iter().enumerate() {
            world.apply(&world.spec_of(&format!("e{index}"), hero).with_stacks(held.3), hero).unwrap();
        }
        for expired in 0..=held.len() {
            let actual: f64 = world.get(hero, "X").to_string().parse().unwrap();
            let expected = expected(base.into(), &held[expired..], product);
            prop_assert!((actual - expected).abs() < 0.0001, "{actual} is not {expected}");
            world.advance();
        }
    }
}
