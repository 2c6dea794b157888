//! An entity for each actor, and for each body that is no actor's.

use std::time::Duration;

use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use crate::records::{self, Point};
use crate::{ActiveMatch, facade};

/// On the entity of each actor.
#[derive(Component, Clone, Copy, Debug, Deref, PartialEq)]
pub struct Actor(records::Actor);

/// An actor's attributes, tags, effects and cooldowns.
#[derive(Component, Clone, Debug, Default, Deref)]
pub struct Sheet(facade::Sheet);

/// On the entity of each character and projectile. The plugin sets its `Transform`'s x and y, in the
/// game's units: between its last two ticks, and easing out of a rollback's jump.
///
/// A team mate who leaves the stage keeps its entity, and loses this until it is back.
#[derive(Component, Clone, Copy, Debug, Deref)]
#[require(Transform)]
pub struct Body {
    #[deref]
    record: records::Body,
    /// How far it is still drawn from where it is.
    lag: Vec2,
}

/// The time in which half of a rollback's jump is made up. Zero shows the jump as it is.
#[derive(Resource, Clone, Copy, Debug)]
pub struct Smoothing(pub Duration);

impl Default for Smoothing {
    fn default() -> Self {
        Self(Duration::from_millis(35))
    }
}

/// Finds the entity that mirrors something.
#[derive(Resource, Debug, Default)]
pub struct Entities {
    /// Each with whether the present frame has it.
    mirrors: HashMap<Key, (Entity, bool)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Key {
    Actor(u32),
    Body(u64),
}

impl Key {
    fn of(body: &records::Body) -> Self {
        if body.actor == 0 { Self::Body(body.id) } else { Self::Actor(body.actor) }
    }
}

impl Entities {
    /// An actor's entity, which is its body's too.
    pub fn actor(&self, id: u32) -> Option<Entity> {
        self.mirrors.get(&Key::Actor(id)).map(|&(entity, _)| entity)
    }

    /// A body's entity.
    pub fn body(&self, body: &records::Body) -> Option<Entity> {
        self.mirrors.get(&Key::of(body)).map(|&(entity, _)| entity)
    }

    pub(crate) fn despawn_all(&mut self, commands: &mut Commands) {
        for (_, (entity, _)) in self.mirrors.drain() {
            commands.entity(entity).try_despawn();
        }
    }

    fn keep(&mut self, key: Key, commands: &mut Commands) -> Entity {
        let (entity, kept) =
            self.mirrors.entry(key).or_insert_with(|| (commands.spawn_empty().id(), true));
        *kept = true;
        *entity
    }

    fn despawn_unkept(&mut self, commands: &mut Commands) {
        for (_, (entity, _)) in self.mirrors.extract_if(|_, (_, kept)| !std::mem::take(kept)) {
            commands.entity(entity).try_despawn();
        }
    }
}

pub(crate) fn mirror(
    active: Res<ActiveMatch>,
    (time, smoothing): (Res<Time>, Res<Smoothing>),
    mut entities: ResMut<Entities>,
    mut actors: Query<(&mut Actor, &mut Sheet)>,
    mut bodies: Query<(Entity, &mut Body, &mut Transform)>,
    mut commands: Commands,
) -> Result {
    let frame = active.frame();
    for &record in &frame.actors {
        let entity = entities.keep(Key::Actor(record.id), &mut commands);
        if let Ok((mut actor, mut sheet)) = actors.get_mut(entity) {
            actor.set_if_neq(Actor(record));
            active.read_sheet(record.id, &mut sheet.0)?;
        } else {
            let mut sheet = Sheet::default();
            active.read_sheet(record.id, &mut sheet.0)?;
            commands.entity(entity).try_insert((Actor(record), sheet));
        }
    }

    // An actor can outlast its body, as a team mate does who leaves the stage.
    for (entity, body, _) in &bodies {
        if !frame.bodies.iter().any(|record| record.id == body.id) {
            commands.entity(entity).remove::<Body>();
        }
    }
    let half_lives = time.delta_secs() / smoothing.0.as_secs_f32();
    let left = if smoothing.0.is_zero() { 0.0 } else { 0.5_f32.powf(half_lives) };
    for &record in &frame.bodies {
        let entity = entities.keep(Key::of(&record), &mut commands);
        let place = vector(record.previous)
            .lerp(vector(record.position), frame.status.tick_fraction as f32);
        match bodies.get_mut(entity) {
            Ok((_, mut body, mut transform)) if body.id == record.id => {
                *body = Body { record, lag: (body.lag - vector(record.correction)) * left };
                transform.translation = (place + body.lag).extend(transform.translation.z);
            }
            _ => {
                let transform = Transform::from_translation(place.extend(0.0));
                commands.entity(entity).try_insert((Body { record, lag: Vec2::ZERO }, transform));
            }
        }
    }
    entities.despawn_unkept(&mut commands);
    Ok(())
}

fn vector(point: Point) -> Vec2 {
    Vec2::new(point.x as f32, point.y as f32)
}
