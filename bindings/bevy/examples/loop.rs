//! The smallest loop, with no window.

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_hitstop::facade::{Games, Options};
use bevy_hitstop::records::{CueAction, NameKind, Phase};
use bevy_hitstop::{ActiveMatch, Body, CueMessage, HitstopPlugin, HitstopSystems};

fn main() -> Result {
    let game = Games::stock().built_in()?; // or .read("content"), or Games::of::<MyGame>()
    let hit = game.find(NameKind::Tag, "GameplayCue.Hit")?;
    let mut bout = game.offline(&Options { seed: 1, frame_limit: Some(600), ..default() })?;
    bout.set_bot(1, 1)?;

    let hear = move |mut cues: MessageReader<CueMessage>| {
        for cue in cues.read() {
            if cue.action == CueAction::Play && game.is_under(cue.tag, hit) {
                println!("hit for {}", cue.magnitude);
            }
        }
    };
    App::new()
        .add_plugins((MinimalPlugins, HitstopPlugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 144))
        .insert_resource(ActiveMatch::new(bout))
        .add_systems(Update, (control.before(HitstopSystems), (draw, hear).after(HitstopSystems)))
        .run();
    Ok(())
}

fn control(mut bout: ResMut<ActiveMatch>, mut exit: MessageWriter<AppExit>) -> Result {
    if bout.frame().status.phase == Phase::Over {
        exit.write(AppExit::Success);
    }
    Ok(bout.set_input(0, 2)?) // hold right
}

fn draw(bodies: Query<(&Body, &Transform)>) {
    for (body, transform) in &bodies {
        println!("draw {} at {:.1}", body.id, transform.translation.x);
    }
}
