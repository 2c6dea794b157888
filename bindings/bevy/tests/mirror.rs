//! The entities follow the match.

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_hitstop::facade::{Game, Games, Match, Options, Route};
use bevy_hitstop::records::{BodyKind, NameKind};
use bevy_hitstop::{ActiveMatch, Actor, Body, Entities, HitstopPlugin, Sheet};

fn game() -> Game {
    Games::stock().built_in().unwrap()
}

fn app(bout: Match) -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, HitstopPlugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60))
        .insert_resource(ActiveMatch::new(bout));
    app
}

fn all<C: Component>(app: &mut App) -> Vec<Entity> {
    let world = app.world_mut();
    world.query_filtered::<Entity, With<C>>().iter(world).collect()
}

#[test]
fn every_actor_and_projectile_has_one_entity_for_as_long_as_it_lasts() {
    let mut bout = game().offline(&Options::default()).unwrap();
    (0..2).for_each(|player| bout.set_bot(player, 1).unwrap());
    let (mut app, health) = (app(bout), game().find(NameKind::Attribute, "Health").unwrap());
    let (mut known, mut projectiles) = (std::collections::BTreeMap::new(), 0);
    for _ in 0..1500 {
        app.update();
        let (count, world) = (all::<Body>(&mut app).len(), app.world());
        let bodies = &world.resource::<ActiveMatch>().frame().bodies;
        assert_eq!(count, bodies.len());
        for body in bodies {
            let entity = world.entity(world.resource::<Entities>().body(body).unwrap());
            assert_eq!(*known.entry(body.id).or_insert(entity.id()), entity.id());
            assert_eq!(**entity.get::<Body>().unwrap(), *body);
            match entity.get::<Sheet>() {
                Some(sheet) => {
                    assert!(
                        sheet
                            .attributes
                            .iter()
                            .any(|it| (it.attribute, it.current) == (health, body.health))
                    );
                }
                None => projectiles += u32::from(body.kind == BodyKind::Projectile),
            }
        }
    }
    assert!(projectiles > 0);
}

#[test]
fn replacing_or_removing_the_match_despawns_its_entities() {
    let mut app = app(game().offline(&Options::default()).unwrap());
    app.update();
    let first = all::<Actor>(&mut app);
    app.insert_resource(ActiveMatch::new(game().offline(&Options::default()).unwrap())).update();
    let second = all::<Actor>(&mut app);
    assert!(second.len() == 2 && !second.iter().any(|entity| first.contains(entity)));
    app.world_mut().remove_resource::<ActiveMatch>();
    app.update();
    assert_eq!(all::<Transform>(&mut app), []);
}

#[test]
fn a_rollback_s_jump_is_eased() {
    let options = Options { simulated_latency: Duration::from_millis(100), ..default() };
    let [here, mut there] =
        [0, 1].map(|player| game().join(&options, Route::Pumped { remote: 0 }, &[player]).unwrap());
    let (mut app, mut drawn, mut jump) = (app(here), Vec::new(), 0.0);
    for tick in 0..200 {
        app.update();
        there.set_input(1, if (120..140).contains(&tick) { 1 } else { 0 }).unwrap();
        there.update(app.world().resource::<Time>().elapsed()).unwrap();
        let mut here = app.world_mut().resource_mut::<ActiveMatch>();
        while let Some((_, datagram)) = there.outgoing().unwrap() {
            here.deliver(0, datagram).unwrap();
        }
        while let Some((_, datagram)) = here.outgoing().unwrap() {
            there.deliver(0, datagram).unwrap();
        }
        let Some(&walker) = here.frame().bodies.get(1) else { continue };
        let entity = app.world().resource::<Entities>().body(&walker).unwrap();
        drawn.push((
            app.world().get::<Transform>(entity).unwrap().translation.x,
            walker.position.x as f32,
        ));
        jump = walker.correction.x.abs().max(jump);
    }
    let stride = drawn.windows(2).map(|two| (two[1].0 - two[0].0).abs()).fold(0.0, f32::max);
    assert!(jump > 5.0 && stride < 0.75 * jump as f32, "{stride} of {jump}");
    assert!(drawn.last().is_some_and(|(shown, real)| (shown - real).abs() < 0.01));
}
