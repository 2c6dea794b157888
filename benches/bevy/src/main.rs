//! The crowd benchmark with `bevy_ggrs` among its peers, tuned as far as its API allows: one `Copy`
//! component, xxh3, single-threaded schedules and no default features.

#[path = "../../common/mod.rs"]
mod common;
#[path = "../../crowd/suite/mod.rs"]
mod suite;

use std::time::Duration;

use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use bevy_ggrs::prelude::*;
use bevy_ggrs::{LocalInputs, LocalPlayers};
use xxhash_rust::xxh3::xxh3_64;

use crate::suite::workload::{Crowd, Sums};
use crate::suite::{Contender, flat, sync_test};

type Settings = GgrsConfig<u8>;

/// One tick, as `bevy_ggrs` rounds it.
const TICK: Duration = Duration::from_nanos(1_000_000_000 / 60);

fn main() {
    suite::run(&[("bevy_ggrs", |crowd| Box::new(Bevy::new(crowd)))]);
}

#[derive(Clone, Copy, Component)]
struct Person(flat::Actor);

struct Bevy(App);

impl Bevy {
    fn new(crowd: Crowd) -> Self {
        let tick = move |mut people: Query<&mut Person>| {
            people.iter_mut().for_each(|mut person| person.0.tick(crowd.all_change()));
        };
        let mut app = App::empty();
        app.init_resource::<Time>()
            .init_resource::<Time<Virtual>>()
            .add_plugins(GgrsPlugin::<Settings>::default())
            .rollback_component_with_copy::<Person>()
            .checksum_component::<Person>(|person| xxh3_64(bytemuck::bytes_of(&person.0)))
            .insert_resource(Session::<Settings>::SyncTest(sync_test::start()))
            .add_systems(ReadInputs, read_inputs)
            .add_systems(GgrsSchedule, tick)
            .add_observer(fail_on_mismatch);
        let world = app.world_mut();
        for (_, schedule) in world.resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
        for number in 0..crowd.actors {
            world.spawn((Person(flat::Actor::new(number)), Rollback));
        }
        Self(app)
    }
}

impl Contender for Bevy {
    /// Only the schedule that drives GGRS runs, so the rest of an app's frame is not counted.
    fn frame(&mut self) {
        let world = self.0.world_mut();
        world.resource_mut::<Time>().advance_by(TICK);
        world.run_schedule(PreUpdate);
    }

    fn sums(&mut self) -> Sums {
        let world = self.0.world_mut();
        world.query::<&Person>().iter(world).map(|person| person.0.sums()).sum()
    }
}

fn read_inputs(mut commands: Commands, players: Res<LocalPlayers>) {
    let inputs = players.0.iter().map(|&player| (player, 0)).collect();
    commands.insert_resource(LocalInputs::<Settings>(inputs));
}

fn fail_on_mismatch(mismatch: On<SyncTestMismatch>) {
    panic!("frames {:?} came out differently after a rollback", mismatch.mismatched_frames);
}
