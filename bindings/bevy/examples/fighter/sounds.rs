//! A tone for each cue, in place of a sound designer's. One that a rollback cancels stops at once.

use std::time::Duration;

use bevy::audio::Volume;
use bevy::prelude::*;
use bevy_hitstop::records::{CueAction, CuePhase, NameKind};
use bevy_hitstop::{CueMessage, HitstopSystems};

use crate::Content;

/// A cue takes the first that it is under: a tag, hertz and milliseconds.
const TONES: [(&str, f32, u64); 6] = [
    ("GameplayCue.Hit.Counter", 330.0, 220),
    ("GameplayCue.Hit", 165.0, 140),
    ("GameplayCue.Block", 660.0, 70),
    ("GameplayCue.Super", 880.0, 600),
    ("GameplayCue.KO", 82.5, 1200),
    ("GameplayCue", 440.0, 90),
];

#[derive(Resource)]
struct Tones(Vec<(i32, Handle<Pitch>, Duration)>);

/// The sound of the cue with this id.
#[derive(Component)]
struct Sounding {
    cue: u32,
    until: Duration,
}

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, load).add_systems(Update, (play, stop).chain().after(HitstopSystems));
}

fn load(
    content: Res<Content>,
    mut pitches: ResMut<Assets<Pitch>>,
    mut commands: Commands,
) -> Result {
    let mut tones = Vec::new();
    for (tag, hertz, milliseconds) in TONES {
        let length = Duration::from_millis(milliseconds);
        tones.push((
            content.find(NameKind::Tag, tag)?,
            pitches.add(Pitch::new(hertz, length)),
            length,
        ));
    }
    commands.insert_resource(Tones(tones));
    Ok(())
}

fn play(
    mut cues: MessageReader<CueMessage>,
    (content, tones, time): (Res<Content>, Res<Tones>, Res<Time>),
    mut commands: Commands,
) {
    for cue in cues.read() {
        if cue.action == CueAction::Play
            && matches!(cue.phase, CuePhase::Executed | CuePhase::Active)
            && let Some((_, pitch, length)) =
                tones.0.iter().find(|it| content.is_under(cue.tag, it.0))
        {
            // A cue that a rollback revealed late starts part-way.
            let age = Duration::from_secs(cue.age_ticks.into()) / content.tick_rate();
            commands.spawn((
                AudioPlayer(pitch.clone()),
                PlaybackSettings::ONCE.with_volume(Volume::Linear(0.2)).with_start_position(age),
                Sounding { cue: cue.id, until: time.elapsed() + length.saturating_sub(age) },
            ));
        }
    }
}

/// Despawning an audio player silences it.
fn stop(
    mut cues: MessageReader<CueMessage>,
    sounds: Query<(Entity, &Sounding)>,
    time: Res<Time>,
    mut commands: Commands,
) {
    let cancelled = cues.read().filter(|cue| cue.action == CueAction::Cancelled);
    let cancelled: Vec<_> = cancelled.map(|cue| cue.id).collect();
    for (entity, sound) in &sounds {
        if cancelled.contains(&sound.cue) || time.elapsed() > sound.until {
            commands.entity(entity).despawn();
        }
    }
}

#[cfg(test)]
mod tests {
    use bevy::time::TimeUpdateStrategy;
    use bevy_hitstop::facade::{Games, Options, Route};
    use bevy_hitstop::{ActiveMatch, HitstopPlugin};

    use super::*;

    #[test]
    fn a_cancelled_cue_stops_its_sound() {
        let game = Games::stock().built_in().unwrap();
        let options =
            Options { simulated_latency: Duration::from_millis(90), endless: true, ..default() };
        let [here, mut there] = [0, 1].map(|player| {
            let mut bout = game.join(&options, Route::Pumped { remote: 0 }, &[player]).unwrap();
            bout.set_bot(player, player.into()).unwrap();
            bout
        });
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, HitstopPlugin, plugin))
            .init_resource::<Assets<Pitch>>()
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60))
            .insert_resource(Content(game))
            .insert_resource(ActiveMatch::new(here));
        let sounding = |app: &mut App| -> Vec<_> {
            let world = app.world_mut();
            world.query::<&Sounding>().iter(world).map(|it| (it.cue, it.until)).collect()
        };

        for _ in 0..20_000 {
            let before = sounding(&mut app);
            app.update();
            let (after, now) = (sounding(&mut app), app.world().resource::<Time>().elapsed());
            let mut here = app.world_mut().resource_mut::<ActiveMatch>();
            let mut cancelled =
                here.frame().cues.iter().filter(|it| it.action == CueAction::Cancelled);
            let was_playing = |id| before.iter().any(|&(cue, until)| cue == id && until > now);
            if let Some(cut) = cancelled.find(|cue| was_playing(cue.id)) {
                assert!(after.iter().all(|&(cue, _)| cue != cut.id));
                return;
            }
            there.update(now).unwrap();
            while let Some((_, datagram)) = there.outgoing().unwrap() {
                here.deliver(0, datagram).unwrap();
            }
            while let Some((_, datagram)) = here.outgoing().unwrap() {
                there.deliver(0, datagram).unwrap();
            }
        }
        panic!("no cue was cancelled while it sounded");
    }
}
